/**
 * Crowds, scenes and paused searches copy their rules, and go on using what the rules point at.
 * This keeps those movers, sets and functions alive, even if the game disposes of them.
 */
import * as abi from './abi.js';
import { useKeptStepCosts, type KeptStepCosts } from './callbacks.js';
import { list, refuse } from './errors.js';
import { expect, Handle } from './handle.js';
import { allocate, c, copyWords, defer, heap, putWords } from './memory.js';
import { holdMover } from './mover-cache.js';
import { Mover, type MoverOptions } from './mover.js';
import { putPathRules, splitRules, type MoveRules, type PathRules } from './rules.js';
import type { SightRules } from './sight.js';
import type { World } from './world.js';

/** A unit's number, an object's id, or 'all' for rules that last as long as their keeper. */
export type User = number | bigint | 'all';

/** Rules as C has them, with what is needed to make the same rules for a cloned world. */
export interface Written {
  /** The words of the tlr_path_options. */
  words: number[];
  unit: MoverOptions;
  path: PathRules;
  mover: Handle;
}

export interface Kept extends Written {
  users: Set<User>;
  release: () => void;
}

const wordsOf = (address: number, struct: { size: number }) => [
  ...copyWords(address, struct.size / 4),
];

/** Games have few rules of sight, so each is written once and never freed. */
const lastingStructs = new Map<string, number>();

function makeLasting(address: number, struct: { size: number }): number {
  const words = wordsOf(address, struct);
  const lasting = lastingStructs.get(words.join()) ?? allocate(struct.size);
  heap().set(words, lasting >> 2);
  lastingStructs.set(words.join(), lasting);
  return lasting;
}

function lastingSight(rules: SightRules): number {
  const address = abi.tlr_sight_options.put(rules);
  const { heights } = abi.tlr_sight_options.read(address);
  const lasting = heights && makeLasting(heights, abi.tlr_heights);
  heap()[(address + abi.tlr_sight_options.offset('heights')) >> 2] = lasting;
  return makeLasting(address, abi.tlr_sight_options);
}

function cachedMover(world: World, unit: MoverOptions): Handle {
  const mover = new Handle('mover', holdMover(world, unit), c.tlr_mover_destroy);
  defer(() => mover.close());
  return mover;
}

/** Converts rules, which stay valid until the innermost scoped() ends. */
export function writeRules(world: World, given: MoveRules): Written {
  const [unit, path] = splitRules(given);
  const mover = path.mover ?? cachedMover(world, unit);
  const sight = path.sight === undefined ? 0 : lastingSight(path.sight);
  const words = wordsOf(putPathRules(path, mover.address, sight), abi.tlr_path_options);
  return { words, unit, path, mover };
}

export const writeList = (world: World, all: readonly MoveRules[]) =>
  Array.from(list(all, 'the list of rules'), (rules) => writeRules(world, rules));

export const putWritten = (rules: Written | undefined) => (rules ? putWords(rules.words) : 0);

/** Writes an array of pointers to rules, and returns its address and its length. */
export const putList = (all: Written[]): [number, number] => [
  putWords(all.map(putWritten)),
  all.length,
];

const MOVER_WORD = abi.tlr_path_options.offset('mover') / 4;
const CONTEXT_WORD = abi.tlr_path_options.offset('context') / 4;
export const moverAddress = (rules: Written) => rules.words[MOVER_WORD];

/** The caller may change its arrays later. */
export const copyOfUnit = ({ terrainCosts, opens, ...rest }: MoverOptions): MoverOptions => ({
  ...rest,
  terrainCosts: terrainCosts && Array.from(terrainCosts),
  opens: opens?.map(({ kind, cost }) => ({ kind, cost })),
});

/** The result refers to no handle, so a finalizer may keep it. */
function releaserOf(releases: (() => void)[]): () => void {
  return () => releases.forEach((release) => release());
}

export class KeptRules {
  /** Pass this to the constructor of Handle, which releases them all at its end. */
  readonly held = new Set<() => void>();
  readonly #byWords = new Map<string, Kept>();
  readonly #ofUser = new Map<User, Set<Kept>>();
  readonly #stepCosts: KeptStepCosts = new Map();

  /** Keeps rules for these users, beside any that they have already. */
  keep(rules: Written | undefined, users: Iterable<User>): Kept | undefined {
    if (!rules) return undefined;
    let kept = this.#byWords.get(rules.words.join());
    for (const user of users) {
      (kept ??= this.#add(rules)).users.add(user);
      this.#ofUser.set(user, (this.#ofUser.get(user) ?? new Set<Kept>()).add(kept));
    }
    return kept;
  }

  /** Records an order with its C status. After a failure, a user may have it or still its old one. */
  assign(rules: Written | undefined, users: readonly User[], status: number): void {
    const kept = this.keep(rules, users);
    if (status >= 0) for (const user of users) this.drop(user, kept);
  }

  /** Lets go of a user's rules, except `latest`. */
  drop(user: User, latest?: Kept): void {
    const all = this.#ofUser.get(user);
    for (const kept of all ?? []) {
      if (kept === latest) continue;
      all?.delete(kept);
      kept.users.delete(user);
      if (!kept.users.size) this.#remove(kept);
    }
    if (!all?.size) this.#ofUser.delete(user);
  }

  #add(rules: Written): Kept {
    const handles = Object.values({ ...rules.path, mover: rules.mover }).filter(
      (one) => one instanceof Handle,
    );
    const release = releaserOf(handles.map((handle) => handle.hold()));
    const kept = { ...rules, unit: copyOfUnit(rules.unit), users: new Set<User>(), release };
    this.held.add(release);
    this.#byWords.set(rules.words.join(), kept);
    this.#countStepCost(kept, 1);
    return kept;
  }

  #remove(kept: Kept): void {
    this.#countStepCost(kept, -1);
    this.#byWords.delete(kept.words.join());
    this.held.delete(kept.release);
    kept.release();
  }

  #countStepCost({ words, path: { stepCost } }: Kept, change: number): void {
    if (!stepCost) return;
    const context = words[CONTEXT_WORD] | 0;
    const uses = (this.#stepCosts.get(context)?.uses ?? 0) + change;
    if (uses) this.#stepCosts.set(context, { stepCost, uses });
    else this.#stepCosts.delete(context);
  }

  /** Lets C call the rules' functions until the innermost scoped() ends. */
  useCallbacks(): void {
    if (this.#stepCosts.size) useKeptStepCosts(this.#stepCosts);
  }

  /**
   * Lists the rules, and then the same rules for `world`, which is `own` or a clone of it. `movers`
   * leads from the game's own movers to their clones. Call this within scoped().
   */
  moveTo(
    own: World,
    world: World,
    movers: ReadonlyMap<Mover, Mover>,
  ): [before: Kept[], after: Kept[]] {
    expect(Map, movers, 'the movers');
    this.useCallbacks();
    const before = [...this.#byWords.values()];
    return [
      before,
      world === own ? before : before.map((rules) => moveRules(rules, world, movers)),
    ];
  }
}

function moveRules(rules: Kept, world: World, movers: ReadonlyMap<Mover, Mover>): Kept {
  const given = rules.path.mover;
  if (given && !movers.has(given)) refuse('the movers', 'a Map that has each mover in use', movers);
  const clone = given && expect(Mover, movers.get(given), "a mover's clone");
  const mover = clone ?? cachedMover(world, rules.unit);
  const words = rules.words.map((word, i) => (i === MOVER_WORD ? mover.address : word));
  return { ...rules, words, path: { ...rules.path, mover: clone }, mover };
}
