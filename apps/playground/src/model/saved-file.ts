/**
 * A saved file is the painted world, which any program can open. Two attachments add the user's
 * work and the unpainted ground, so that Undo and Erase still work after it is opened.
 */
import { attach, attachment, World } from 'tilelore';
import type { Board } from './board.js';
import { MAX_CELLS } from './settings.js';
import { isStroke, readWork, type Work } from './work.js';

const [WORK, GROUND] = ['playground/work', 'playground/ground'];

/** FNV-1a. */
function checksum(bytes: Uint8Array): number {
  return bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5 | 0);
}

function takeAttachment(world: World, name: string): Uint8Array | undefined {
  const bytes = attachment(world, name);
  if (bytes) attach(world, name, new Uint8Array());
  return bytes;
}

function parse(bytes: Uint8Array): Record<string, unknown> {
  try {
    return Object(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return {};
  }
}

export function saveFile(
  { world, ground }: Board,
  { source, ...work }: Work,
): Uint8Array<ArrayBuffer> {
  const copy = World.load(world.save());
  const notes = { work, generated: !source || !!source.generated, checksum: checksum(copy.save()) };
  attach(copy, WORK, new TextEncoder().encode(JSON.stringify(notes)));
  if (work.steps.some(isStroke)) attach(copy, GROUND, ground.save());
  const bytes = copy.save();
  copy.dispose();
  return bytes;
}

/** `world` is without the paint that `work` holds. */
export function loadFile(bytes: Uint8Array): { world: World; work?: Work; generated?: boolean } {
  const world = World.load(bytes, { maxCells: MAX_CELLS });
  const [notes, ground] = [WORK, GROUND].map((name) => takeAttachment(world, name));
  if (!notes) return { world };
  const saved = parse(notes);
  const work = readWork(saved.work);
  // Another program has edited the world, so replaying the paint would lose those edits.
  if (saved.checksum !== checksum(world.save()))
    return { world, work: { ...work, steps: [], done: 0 } };
  if (ground) world.dispose();
  const unpainted = ground ? World.load(ground, { maxCells: MAX_CELLS }) : world;
  return { world: unpainted, work, generated: saved.generated === true };
}
