/// <reference lib="esnext.disposable" preserve="true" />
import { refuseInCallback } from './callbacks.js';
import { refuse, TileloreError } from './errors.js';
import { isInCall } from './memory.js';

// TypeScript compiles `using` to a look-up of this symbol on engines that lack Symbol.dispose.
const DISPOSE: typeof Symbol.dispose =
  (Symbol as Partial<SymbolConstructor>).dispose ?? (Symbol.for('Symbol.dispose') as never);

const finalizers = new FinalizationRegistry<() => void>((destroy) => destroy());

/** Counts the users of a C object, and destroys the object when the last has let go. */
class Holders {
  #count = 1;

  constructor(readonly destroy: () => void) {}

  readonly release = (): void => {
    if (--this.#count === 0) this.destroy();
  };

  hold(): () => void {
    this.#count++;
    return this.release;
  }
}

let adopted = 0;

/** Runs a handle's constructor on an object that C has already created, such as by loading it. */
export function adopt<T>(address: number, construct: () => T): T {
  adopted = address;
  return construct();
}

/** A constructor's first act: it takes the object that adopt() was given, or else creates one. */
export function takeOr(create: () => number): number {
  const address = adopted;
  adopted = 0;
  return address || create();
}

/** This is not a method, so that the function which it returns does not keep a handle alive. */
function ending(holders: Holders, held: Iterable<() => void>): () => void {
  return () => {
    holders.release();
    for (const release of held) release();
  };
}

/** An object that owns WebAssembly memory, which dispose() or garbage collection frees. */
export class Handle {
  #address: number;
  #isFilling = false;
  readonly #kind: string;
  readonly #holders: Holders;
  readonly #destroy: () => void;

  /** @internal `held` releases the other handles that this object's C keeps pointers to. */
  constructor(
    kind: string,
    address: number,
    destroy: (address: number) => void,
    held: Iterable<() => void> = [],
  ) {
    this.#address = address;
    this.#kind = kind;
    this.#holders = new Holders(destroy.bind(undefined, address));
    this.#destroy = ending(this.#holders, held);
    finalizers.register(this, this.#destroy, this);
  }

  /** @internal Keeps the C object alive, even past dispose(), until the result is called. */
  hold(): () => void {
    return this.#holders.hold();
  }

  /** @internal */
  get kind(): string {
    return this.#kind;
  }

  /** @internal */
  get address(): number {
    if (this.#isFilling) {
      throw new TileloreError(
        'argument',
        `a callback cannot read the ${this.#kind} that is being filled`,
      );
    }
    if (this.#address) return this.#address;
    throw new TileloreError('stale', `this ${this.#kind} has been disposed`);
  }

  /** @internal The address, for a call that changes the object. */
  get editable(): number {
    refuseInCallback();
    return this.address;
  }

  /** @internal Runs a search that fills the object, whose callbacks must not read it half made. */
  filling(call: (address: number) => number): number {
    const address = this.editable;
    this.#isFilling = true;
    try {
      return call(address);
    } finally {
      this.#isFilling = false;
    }
  }

  /** @internal Tells a handle from an object of options. */
  get [Symbol.toStringTag](): string {
    return this.#kind.replace(/(?:^| )(.)/g, (_, letter: string) => letter.toUpperCase());
  }

  /** Whether dispose() has been called. */
  get disposed(): boolean {
    return !this.#address;
  }

  /** Frees the object's memory now. Objects may be disposed in any order, and more than once. */
  dispose(): void {
    refuseInCallback();
    // A getter of an option may dispose an object whose address the running call has taken.
    this.close(isInCall());
  }

  /** @internal */
  close(later = false): void {
    if (!this.#address) return;
    this.#address = 0;
    finalizers.unregister(this);
    if (later) queueMicrotask(this.#destroy);
    else this.#destroy();
  }

  [DISPOSE](): void {
    this.dispose();
  }
}

type Class<T> = abstract new (...values: never[]) => T;

/** C trusts a pointer to be of the right type, so each object that it is given is checked. */
export function expect<T>(type: Class<T>, value: unknown, name: string): T {
  return value instanceof type ? value : refuse(name, `a ${type.name}`, value);
}

/** Checks an optional handle as expect() does, and returns its address, or 0 for undefined. */
export function addressOf(type: Class<Handle>, value: unknown, name: string): number {
  return value === undefined ? 0 : expect(type, value, name).address;
}
