import { host } from './callbacks.js';
import { attach, c, startModule, textAt } from './memory.js';

/** Where tilelore.wasm is, or the file itself. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** The files of this computer. Only Node has them, and its fetch() does not read them. */
export interface Disk {
  /** Whether this names a file, and not something on the web. */
  has(name: string | URL): boolean;
  pathOf(name: string | URL): string;
  read(name: string | URL): Uint8Array<ArrayBuffer>;
  list(folder: string): string[];
}

/** @internal */
export let disk: Disk | undefined;

/** @internal */
export function useDisk(given: Disk): void {
  disk = given;
}

let loading: Promise<void> | undefined;

/** @internal */
export async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return WebAssembly.compile(source);
  }
  if (!(source instanceof Response) && disk?.has(source)) return compile(disk.read(source));
  const response = source instanceof Response ? source : await fetch(source);
  if (!response.ok) throw new Error(`cannot load ${response.url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

async function start(source: WasmSource): Promise<void> {
  const instance = await WebAssembly.instantiate(await compile(source), { host });
  attach(startModule(instance));
}

/** Loads tilelore.wasm, by default from beside this file. Await it once, before any other call. */
export function init(source?: WasmSource): Promise<void> {
  loading ??= start(source ?? new URL('./tilelore.wasm', import.meta.url)).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** The version of the C library. */
export function version(): string {
  return textAt(c.tlr_version());
}
