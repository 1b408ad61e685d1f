/**
 * Runs the C readers. Each load has an instance of tilelore-maps.wasm to itself, so a damaged or
 * huge file takes none of the memory that worlds share.
 */
import * as abi from '../abi.js';
import { compile, type WasmSource } from '../load.js';
import {
  bytesAt,
  c,
  putBytes,
  putText,
  scoped,
  startModule,
  textAt,
  type Module,
} from '../memory.js';
import { fail } from '../status.js';
import { decoders, type Write } from './decoders.js';

/** The files that one load may read. Each function throws if there is no such file or folder. */
export interface FileSystem {
  read(path: string): Uint8Array;
  list(folder: string): string[];
}

const [FILE, FORMAT, UNSUPPORTED] = ['file', 'format', 'unsupported'].map((word) =>
  abi.tlr_status.encode(word, 'a status'),
);
const PIECE_BYTES = 1 << 24;

let compiling: Promise<WebAssembly.Module> | undefined;

function compiled(source?: WasmSource): Promise<WebAssembly.Module> {
  compiling ??= compile(source ?? new URL('../tilelore-maps.wasm', import.meta.url)).catch(
    (error) => {
      compiling = undefined;
      throw error;
    },
  );
  return compiling;
}

/** Loads tilelore-maps.wasm. loadMap() does this itself, so call it only to say where that file is. */
export async function initMaps(source?: WasmSource): Promise<void> {
  await compiled(source);
}

/** Runs one callback. An exception must not unwind C's stack, so it becomes the status `failure`. */
function answer(reply: number, failure: number, work: (write: Write) => void): number {
  try {
    work((bytes) => {
      const status = scoped(() => c.tlr_reply_write(reply, putBytes(bytes), bytes.length));
      if (status < 0) throw new Error('the reader refused it');
    });
    return 0;
  } catch (error) {
    const { line = 0, message } = error as Error & { line?: number };
    const cause = String(message)
      .slice(0, 400)
      .replace(/\p{Cc}/gu, ' ');
    scoped(() => c.tlr_reply_explain(reply, line, putText(cause, 'the cause')));
    return failure;
  }
}

function hostOf(files: FileSystem) {
  return {
    readFile: (_context: number, path: number, reply: number) =>
      answer(reply, FILE, (write) => {
        const bytes = files.read(textAt(path));
        for (let at = 0; at < bytes.length; at += PIECE_BYTES)
          write(bytes.subarray(at, at + PIECE_BYTES));
      }),
    listFolder: (_context: number, path: number, reply: number) =>
      answer(reply, FILE, (write) => {
        const names = files.list(textAt(path)).map((name) => `${name}\0`);
        write(new TextEncoder().encode(names.join('')));
      }),
    decode(
      _context: number,
      encoding: number,
      bytes: number,
      size: number,
      _limit: number,
      reply: number,
    ) {
      const decoder = decoders[abi.tlr_encoding.decode(encoding)];
      if (!decoder) return UNSUPPORTED;
      return answer(reply, FORMAT, (write) => decoder(bytesAt(bytes, size).slice(), write));
    },
  };
}

/** Starts an instance of the readers, for withModule(). */
export async function startReader(files: FileSystem): Promise<Module> {
  return startModule(await WebAssembly.instantiate(await compiled(), { host: hostOf(files) }));
}

/** The readers' module exports only what this folder calls, so check() cannot get its text there. */
export function checkInReader(status: number): void {
  if (status < 0) fail(status, c.tlr_status_text(status));
}
