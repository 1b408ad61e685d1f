export type ErrorCode =
  'argument' | 'memory' | 'off-map' | 'limit' | 'unsupported' | 'format' | 'stale';

/** All that the library throws. The call that threw has changed nothing. */
export class TileloreError extends Error {
  override readonly name = 'TileloreError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function refuse(name: string, wanted: string, value: unknown): never {
  const kind = typeof value;
  const opaque = value !== null && (kind === 'object' || kind === 'function');
  const shown = opaque ? `this ${kind}` : kind === 'string' ? `"${String(value)}"` : String(value);
  throw new TileloreError('argument', `${name} must be ${wanted}, not ${shown}`);
}

// WebAssembly would round and wrap any value into a number without a word, so each is checked.

export function uint(value: unknown, name = 'a cell'): number {
  if (typeof value === 'number' && value >>> 0 === value) return value;
  return refuse(name, 'a whole number from 0 to 2^32 - 1', value);
}

export function int(value: unknown, name: string): number {
  if (typeof value === 'number' && (value | 0) === value) return value;
  return refuse(name, 'a whole number of 32 bits', value);
}

/** Takes Infinity for the largest, which is how C says "no limit". */
export function limit(value: unknown, name: string): number {
  return value === Infinity ? 0x7fffffff : int(value, name);
}

export function real(value: unknown, name: string): number {
  return typeof value === 'number' && !Number.isNaN(value)
    ? value
    : refuse(name, 'a number', value);
}

export function flag(value: unknown, name: string): boolean {
  return typeof value === 'boolean' ? value : refuse(name, 'true or false', value);
}

export function list<T>(value: ArrayLike<T>, name: string): ArrayLike<T> {
  const typed = ArrayBuffer.isView(value) && !(value instanceof DataView);
  return typed || Array.isArray(value) ? value : refuse(name, 'an array', value);
}

export function record<T extends object>(value: T, name = 'the options'): T {
  return typeof value === 'object' && value ? value : refuse(name, 'an object', value);
}
