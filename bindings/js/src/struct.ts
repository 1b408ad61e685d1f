/** Converts between objects and C structs, using the layouts from the API's description. */
import { TLR_BLOCKS_BOTH, TLR_BLOCKS_MOVE, TLR_BLOCKS_SIGHT } from './abi-basics.js';
import { fromCost, toCost } from './costs.js';
import { between, flag, int, limit, list, real, record, uint } from './errors.js';
import { refuse, refuseOption } from './errors.js';
import { Handle } from './handle.js';
import { data, heap, orNothing, putText, scoped, scratch, textAt, wordAt } from './memory.js';

/** Converts between the constants of a C enum and their strings. */
export class Enum<Word extends string> {
  readonly #values: Map<unknown, number>;
  readonly #words: Map<number, Word>;

  constructor(entries: [Word, number][]) {
    this.#values = new Map(entries);
    this.#words = new Map(entries.map(([word, value]) => [value, word]));
  }

  encode(word: unknown, name: string): number {
    const value = this.#values.get(word);
    return value ?? refuse(name, `one of ${[...this.#values.keys()].join(', ')}`, word);
  }

  decode(value: number): Word {
    return this.#words.get(value) as Word;
  }
}

export type Blocks = 'none' | 'move' | 'sight' | 'both';

export const BLOCKS = new Enum<Blocks>([
  ['none', 0],
  ['move', TLR_BLOCKS_MOVE],
  ['sight', TLR_BLOCKS_SIGHT],
  ['both', TLR_BLOCKS_BOTH],
]);

type Integer = 'u8' | 'i16' | 'u16' | 'i32' | 'u32' | 'i64' | 'u64';
type Scalar = Integer | 'bool' | 'cell' | 'cost' | 'f64';
type Kind = Scalar | 'text' | 'pointer' | 'array' | Enum<string> | Nested;
type Field = [offset: number, kind: Kind];
type Words<T> = { [Name in keyof T]?: number };
type Values<T> = { [Name in keyof T]?: unknown };

interface Nested {
  read(address: number): unknown;
  write(address: number, values: unknown, name: string): void;
}

/** `word` is computed first, because computing it may grow the memory. */
function writeWord(address: number, word: number): void {
  heap()[address >> 2] = word;
}

/** A member that points at the C object of a handle of this kind. */
export const handle = (kind: string): Nested => ({
  read: wordAt,
  write(address, value, name) {
    const fits = value instanceof Handle && value.kind === kind;
    writeWord(address, fits ? value.address : refuse(name, `a ${kind}`, value));
  },
});

/** A member that points at another struct of options. */
export const pointerTo = (struct: Nested & { size: number }): Nested => ({
  read: wordAt,
  write(address, values, name) {
    const target = scratch(struct.size);
    struct.write(target, values, name);
    writeWord(address, target);
  },
});

function readField(address: number, kind: Kind): unknown {
  if (kind instanceof Enum) return kind.decode(data().getInt32(address, true));
  switch (kind) {
    case 'bool':
      return data().getUint8(address) !== 0;
    case 'u8':
      return data().getUint8(address);
    case 'i16':
      return data().getInt16(address, true);
    case 'u16':
      return data().getUint16(address, true);
    case 'i32':
      return wordAt(address) | 0;
    case 'u32':
    case 'pointer':
      return wordAt(address);
    case 'cell':
      return orNothing(wordAt(address));
    case 'i64':
    case 'u64':
      return Number(data().getBigInt64(address, true));
    case 'cost':
      return fromCost(data().getBigInt64(address, true));
    case 'f64':
      return data().getFloat64(address, true);
    case 'text':
      return wordAt(address) ? textAt(wordAt(address)) : '';
    case 'array':
      return address;
    default:
      return kind.read(address);
  }
}

function toUint64(value: unknown, name: string): bigint {
  const wide = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof wide === 'bigint' && BigInt.asUintN(64, wide) === wide) return wide;
  return refuse(name, 'a whole number from 0 to 2^53, or a bigint below 2^64', value);
}

function writeField(address: number, kind: Kind, value: unknown, name: string): void {
  if (kind instanceof Enum) return data().setInt32(address, kind.encode(value, name), true);
  if (typeof kind === 'object') return kind.write(address, value, name);
  switch (kind) {
    case 'bool':
      return data().setUint8(address, +flag(value, name));
    case 'u8':
      return data().setUint8(address, between(value, 0, 0xff, name));
    case 'i16':
      return data().setInt16(address, between(value, -0x8000, 0x7fff, name), true);
    case 'u16':
      return data().setUint16(address, between(value, 0, 0xffff, name), true);
    case 'i64':
      return data().setBigInt64(address, BigInt(int(value, name)), true);
    case 'text':
      return writeWord(address, putText(value as string, name));
    case 'i32':
      return data().setInt32(address, limit(value, name), true);
    case 'u32':
    case 'cell':
      return data().setUint32(address, uint(value, name), true);
    case 'u64':
      return data().setBigUint64(address, toUint64(value, name), true);
    case 'cost':
      return data().setBigInt64(address, toCost(value, name), true);
    case 'f64':
      return data().setFloat64(address, real(value, name), true);
    default:
      return refuseOption(name);
  }
}

export class Struct<T> {
  readonly #fields: Map<string, Field>;
  readonly #defaults: Uint32Array;

  constructor(
    readonly size: number,
    fields: Record<keyof T, Field>,
    defaults: number[],
  ) {
    this.#fields = new Map(Object.entries(fields));
    this.#defaults = Uint32Array.from({ length: Math.ceil(size / 4) }, (_, i) => defaults[i] ?? 0);
  }

  offset(name: keyof T & string): number {
    return (this.#fields.get(name) as Field)[0];
  }

  /** Divides a caller's options into those that are members of this struct, and the rest. */
  split<Own, Rest>(options: Own & Rest & object): [Own, Rest] {
    const given = record(options) as Record<string, unknown>;
    const own: typeof given = {};
    const rest: typeof given = {};
    for (const key in given) {
      if (key === '__proto__') refuseOption(key);
      if (given[key] !== undefined) (this.#fields.has(key) ? own : rest)[key] = given[key];
    }
    return [own as Own, rest as Rest];
  }

  read(address: number): T {
    const values: Record<string, unknown> = {};
    for (const [name, [offset, kind]] of this.#fields) {
      values[name] = readField(address + offset, kind);
    }
    return values as T;
  }

  readAll(address: number, count: number): T[] {
    return Array.from({ length: count }, (_, i) => this.read(address + i * this.size));
  }

  /** Writes the defaults, and then the caller's values, except those named in `converted`. */
  write(address: number, values: unknown, name: string, converted: object = {}): void {
    heap().set(this.#defaults, address >> 2);
    const given = record(values as Record<string, unknown>, name);
    for (const key in given) {
      const value = given[key];
      if (value === undefined || Object.hasOwn(converted, key)) continue;
      const [offset, kind] = this.#fields.get(key) ?? refuseOption(key);
      writeField(address + offset, kind, value, key);
    }
  }

  /**
   * Writes a struct to scratch memory, and returns its address. `converted` holds the caller's
   * options that the package has turned into 32-bit words, such as pointers. `internal` holds the
   * members that are not options in JavaScript, so the caller may not give them. In both,
   * `undefined` keeps the default.
   */
  put(values: Values<T>, converted?: Words<T>, internal?: Words<T>): number {
    const address = scratch(this.size);
    for (const key in internal)
      if ((values as Values<T> | null)?.[key] !== undefined) refuseOption(key);
    this.write(address, values, 'the options', converted);
    this.#writeWords(address, converted);
    this.#writeWords(address, internal);
    return address;
  }

  /** Writes the defaults and one 32-bit member to scratch memory. It is quicker than put(). */
  putDefaults(name: keyof T & string, word: number): number {
    const address = scratch(this.size);
    heap().set(this.#defaults, address >> 2);
    writeWord(address + this.offset(name), word);
    return address;
  }

  #writeWords(address: number, words: Words<T> | undefined): void {
    for (const key in words) {
      const word = words[key];
      if (word !== undefined) writeWord(address + this.offset(key), word);
    }
  }

  /** Writes an array of structs. `put` writes one item to scratch memory, and returns its address. */
  putAll<V extends object>(
    items: ArrayLike<V>,
    name: string,
    put: (item: V) => number = (item) => this.put(item),
  ): number {
    const count = list(items, name).length;
    const address = scratch(count * this.size);
    for (let i = 0; i < count; i++) {
      const one = put(record(items[i], `each of ${name}`));
      heap().copyWithin((address + i * this.size) >> 2, one >> 2, (one + this.size) >> 2);
    }
    return address;
  }
}

/**
 * Calls a C function that writes up to a capacity and returns the total, and reads all its items.
 */
export function collect<T>(struct: Struct<T>, fill: (to: number, capacity: number) => number): T[] {
  return scoped(() => {
    const count = fill(0, 0);
    const address = scratch(count * struct.size);
    fill(address, count);
    return struct.readAll(address, count);
  });
}
