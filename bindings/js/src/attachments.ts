/** Named bytes that a world carries in its .tlw file, such as a saved fog, light map or scene. */
import {
  bytesAt,
  c,
  collectNames,
  putFile,
  putText,
  scoped,
  scratch,
  type Bytes,
} from './memory.js';
import { edit, worldAddress, type World } from './world.js';

/** Keeps a copy of some bytes in the world under a name. An empty array removes the attachment. */
export function attach(world: World, name: string, bytes: Bytes): void {
  edit(world, (address) => c.tlr_world_attach(address, putText(name, 'a name'), ...putFile(bytes)));
}

/** A copy of the attachment with a name, or undefined if there is none. */
export function attachment(world: World, name: string): Uint8Array<ArrayBuffer> | undefined {
  return scoped(() => {
    const read = c.tlr_world_attachment.bind(
      undefined,
      worldAddress(world),
      putText(name, 'a name'),
    );
    const size = read(0, 0);
    const bytes = scratch(size);
    return read(bytes, size) ? bytesAt(bytes, size).slice() : undefined;
  });
}

/** The names of a world's attachments. */
export function attachmentNames(world: World): string[] {
  return collectNames((index) => c.tlr_world_attachment_name(worldAddress(world), index));
}
