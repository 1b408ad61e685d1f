/** The module's functions and its memory. No view of that memory ever leaves the package. */
import type { Functions } from './abi.js';
import { list, refuse, TileloreError, uint } from './errors.js';

export interface Exports extends Functions {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(address: number): void;
  stepCostPointer(): number;
  scorePointer(): number;
  progressPointer(): number;
  hostPointer(): number;
}

/**
 * Means no cell, or no tile, in a typed array. A call that returns one cell uses `undefined`
 * instead.
 */
export const NONE = 0xffffffff;

const OUT_BYTES = 64;
const SCRATCH_BYTES = 1 << 16;

export let c = new Proxy({} as Exports, {
  get() {
    throw new TileloreError('stale', 'tilelore is not loaded yet: await init() first');
  },
});

/** Memory for what one call writes through a pointer. Read it before the next call. */
export let out = 0;

/** The memory, as of the last heap(). */
export let buffer = new ArrayBuffer(0);

let words = new Uint32Array(buffer);
let fields = new DataView(buffer);
let scratchTop = 0;
let scratchEnd = 0;
let scopeDepth = 0;
const cleanUps: (() => void)[] = [];

/** A running WebAssembly module, and the address of its scratch memory. */
export interface Module {
  exports: Exports;
  scratch: number;
}

export function startModule(instance: WebAssembly.Instance): Module {
  const exports = instance.exports as unknown as Exports;
  exports._initialize();
  return { exports, scratch: exports.malloc(SCRATCH_BYTES) };
}

/** Makes `c` and the memory those of a module. */
export function attach(module: Module): void {
  c = module.exports;
  out = module.scratch;
  scratchTop = out + 2 * OUT_BYTES;
  scratchEnd = out + SCRATCH_BYTES;
  words = new Uint32Array(0);
}

/** Runs `work` within scoped() on another module, such as that of the map readers. */
export function withModule<T>(module: Module, work: () => T): T {
  const before = [c, out, scratchTop, scratchEnd] as const;
  attach(module);
  try {
    return scoped(work);
  } finally {
    [c, out, scratchTop, scratchEnd] = before;
    words = new Uint32Array(0);
  }
}

/** A callback gets an `out` of its own, because the call that runs it may have written its result. */
export function useSpareOut(spare: boolean): void {
  out = scratchEnd - SCRATCH_BYTES + (spare ? OUT_BYTES : 0);
}

/**
 * The memory as 32-bit words. Any call into C may grow the memory and detach its views, so call
 * this again afterwards.
 */
export function heap(): Uint32Array<ArrayBuffer> {
  if (words.length === 0) {
    buffer = c.memory.buffer;
    words = new Uint32Array(buffer);
    fields = new DataView(buffer);
  }
  return words;
}

export function data(): DataView {
  heap();
  return fields;
}

export const wordAt = (address: number) => heap()[address >> 2];
export const bytesAt = (address: number, size?: number) =>
  new Uint8Array(heap().buffer, address, size);
export const orNothing = (index: number) => (index >>> 0 === NONE ? undefined : index);

/** Runs `work`, and then frees everything that it allocated with scratch(). */
export function scoped<T>(work: () => T): T {
  const top = scratchTop;
  const count = cleanUps.length;
  scopeDepth++;
  try {
    return work();
  } finally {
    scopeDepth--;
    scratchTop = top;
    while (cleanUps.length > count) cleanUps.pop()?.();
  }
}

/** Whether a call is converting its arguments, which runs any getters that they have. */
export const isInCall = () => scopeDepth > 0;

/** Runs `cleanUp` when the innermost scoped() ends. */
export function defer(cleanUp: () => void): void {
  cleanUps.push(cleanUp);
}

export function allocate(size: number): number {
  const block = size < 2 ** 31 ? c.malloc(size) : 0;
  if (!block) throw new TileloreError('memory', `there is no memory for ${size} bytes`);
  return block;
}

export function scratch(size: number): number {
  if (size < scratchEnd - scratchTop) {
    const address = scratchTop;
    scratchTop += (size + 7) & ~7;
    return address;
  }
  const block = allocate(size);
  defer(() => c.free(block));
  return block;
}

export function putBytes(view: ArrayBufferView): number {
  const address = scratch(view.byteLength);
  bytesAt(address).set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  return address;
}

/** The bytes of a file, or of something that was saved. */
export type Bytes = Uint8Array | ArrayBuffer;

/** Copies a caller's bytes to scratch memory, and returns their address and their number. */
export function putFile(bytes: Bytes): [address: number, size: number] {
  const view = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!ArrayBuffer.isView(view)) refuse('the bytes', 'a Uint8Array or an ArrayBuffer', bytes);
  return [putBytes(view), view.byteLength];
}

export const putWords = (values: number[]) => putBytes(Uint32Array.from(values));

export function putCells(cells: ArrayLike<number>): number {
  if (cells instanceof Uint32Array) return putBytes(cells);
  return putBytes(Uint32Array.from(list(cells, 'the cells'), (cell) => uint(cell)));
}

export function putText(text: string, name: string): number {
  if (typeof text !== 'string' || text.includes('\0')) refuse(name, 'text without NUL', text);
  return putBytes(new TextEncoder().encode(`${text}\0`));
}

export function copyWords(address: number, count: number): Uint32Array {
  return heap().slice(address >> 2, (address >> 2) + count);
}

export function copyDoubles(address: number, count: number): Float64Array {
  return new Float64Array(heap().buffer, address, count).slice();
}

/** Calls a C function that writes words up to a capacity and returns their total. */
export function collectWords(fill: (to: number, capacity: number) => number): Uint32Array {
  return scoped(() => {
    const count = fill(0, 0);
    const address = scratch(4 * count);
    fill(address, count);
    return copyWords(address, count);
  });
}

/** Calls a C function that saves something twice: to measure it, and then to write it. */
export function collectBytes(
  save: (bytes: number, capacity: number, size: number) => void,
): Uint8Array<ArrayBuffer> {
  return scoped(() => {
    save(0, 0, out);
    const size = wordAt(out);
    const bytes = scratch(size);
    save(bytes, size, out);
    return bytesAt(bytes, size).slice();
  });
}

/** Calls `nameAt` with 0, 1, 2 and so on, until it returns NULL. */
export function collectNames(nameAt: (index: number) => number): string[] {
  const names: string[] = [];
  for (let name; (name = nameAt(names.length));) names.push(textAt(name));
  return names;
}

export function textAt(address: number): string {
  const rest = bytesAt(address);
  return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
}
