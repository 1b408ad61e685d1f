export type ErrorCode =
  'argument' | 'memory' | 'off-map' | 'limit' | 'unsupported' | 'format' | 'file' | 'stale';

/** The class of every error that the library throws. A call that throws has changed nothing. */
export class TileloreError extends Error {
  override readonly name = 'TileloreError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** 'Object' for object literals and the game's own classes; otherwise 'Map', 'Mover' and so on. */
const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

function describe(value: unknown): string {
  if (typeof value === 'string') return `"${value}"`;
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) {
    return String(value);
  }
  return tagOf(value) === 'Object' ? 'this object' : `this ${tagOf(value)}`;
}

export function refuse(name: string, wanted: string, value: unknown): never {
  throw new TileloreError('argument', `${name} must be ${wanted}, not ${describe(value)}`);
}

export function refuseOption(name: string): never {
  throw new TileloreError('argument', `there is no option "${name}"`);
}

// WebAssembly silently rounds and wraps any value into an integer, so each argument is checked.

export function uint(value: unknown, name = 'a cell'): number {
  if (typeof value === 'number' && value >>> 0 === value) return value;
  return refuse(name, 'a whole number from 0 to 2^32 - 1', value);
}

export function int(value: unknown, name: string): number {
  if (typeof value === 'number' && (value | 0) === value) return value;
  return refuse(name, 'a whole number of 32 bits', value);
}

/** Converts Infinity to INT32_MAX, which means "no limit" in C. */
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

/** Checks a whole number that must fit in a C type narrower than 32 bits. */
export function between(value: unknown, least: number, most: number, name: string): number {
  const whole = int(value, name);
  return whole >= least && whole <= most ? whole : refuse(name, `from ${least} to ${most}`, value);
}

export function callable<T>(value: T, name: string): T {
  return typeof value === 'function' ? value : refuse(name, 'a function', value);
}

export function list<T>(value: ArrayLike<T>, name: string): ArrayLike<T> {
  const typed = ArrayBuffer.isView(value) && !(value instanceof DataView);
  return typed || Array.isArray(value) ? value : refuse(name, 'an array', value);
}

const isRoot = (prototype: unknown) => !prototype || !Object.getPrototypeOf(prototype);

type Method = (...values: unknown[]) => unknown;
const boundMethods = new WeakMap<object, [method: Method, bound: Method]>();

/** A crowd tells rules apart by their functions, so an instance keeps one bound `stepCost`. */
function bind(method: Method, instance: object): Method {
  let known = boundMethods.get(instance);
  if (known?.[0] !== method) boundMethods.set(instance, (known = [method, method.bind(instance)]));
  return known[1];
}

/** Copies an instance's fields and getters, inherited ones included, and a `stepCost` method. */
function flatten(instance: object): Record<string, unknown> {
  const members: Record<string, unknown> = {};
  for (let owner = instance; owner; owner = Object.getPrototypeOf(owner) as object) {
    for (const [key, about] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      const isOption = about.enumerable || key === 'stepCost' || (about.get && !isRoot(owner));
      if (!isOption || key === '__proto__') continue;
      const value: unknown = Reflect.get(instance, key);
      members[key] = typeof value === 'function' ? bind(value as Method, instance) : value;
    }
  }
  return members;
}

/**
 * Checks an object of options, and returns it in a form that can be destructured without losing a
 * member. A mover, an array or a Map has no members to read, so it would pass for the defaults.
 */
export function record<T extends object>(value: T, name = 'the options'): T {
  if (typeof value === 'object' && value && Object.getPrototypeOf(value) === Object.prototype) {
    return value;
  }
  if (tagOf(value) === 'Object') {
    const members = flatten(value);
    if (isRoot(Object.getPrototypeOf(value)) || Object.keys(members).length) return members as T;
  }
  const example = tagOf(value) === 'Mover' ? ', such as { mover }' : '';
  return refuse(name, `an object with named members${example}`, value);
}

/** Refuses whatever is left of an object of options after its known members have been taken. */
export function refuseRest(rest: object): void {
  for (const [key, value] of Object.entries(rest)) if (value !== undefined) refuseOption(key);
}
