/** Movers: the movement rules of one kind of unit, and its index. */
import * as abi from './abi.js';
import { useProgress, type Progress } from './callbacks.js';
import { list, real, record, refuse, TileloreError, uint } from './errors.js';
import { adopt, expect, Handle, takeOr } from './handle.js';
import { c, collectBytes, copyWords, data, out, putFile, putWords } from './memory.js';
import { scoped, scratch, type Bytes } from './memory.js';
import { check } from './status.js';
import { adoptWorld, createIn, edit, worldAddress, type World } from './world.js';

export type Diagonals = abi.tlr_diagonals;

/** A kind of door that a unit can open, and the cost of opening one, which is 0 by default. */
export interface DoorCost {
  kind: number;
  cost?: number;
}

export interface MoverOptions extends Omit<
  abi.tlr_mover_def_given,
  'diagonal' | 'terrainCount' | 'openCount'
> {
  /** When a step may cross a corner of squares. By default 'strict', which cuts none. */
  diagonals?: Diagonals;
  /** The game's own length of a straight step, such as 10. By default 1. */
  straight?: number;
  /** The length of a diagonal step, such as 14, or 'alternate' for the rule 5-10-5. */
  diagonal?: number | 'alternate';
  /** For each terrain from 0: a multiplier, Infinity where the unit cannot go, or 'port'. */
  terrainCosts?: ArrayLike<number | 'port'>;
  /** The kinds of shut door that the unit can pass. Any other shut door is a wall to the unit. */
  opens?: readonly DoorCost[];
}

export interface PrepareOptions {
  /**
   * For uniform squares that will not change. It asks for a static index, which the first edit
   * drops, and limits the memory of that index's tables.
   */
  tableBytes?: number;
  progress?: Progress;
}

function toTerrainCost(cost: number | 'port'): number {
  if (cost === 'port') return abi.TLR_PORT;
  return real(cost, 'a cost') === Infinity ? abi.TLR_IMPASSABLE : cost;
}

function putTerrainCosts(costs: ArrayLike<number | 'port'>): number {
  const address = scratch(8 * list(costs, 'terrainCosts').length);
  for (let i = 0; i < costs.length; i++)
    data().setFloat64(address + 8 * i, toTerrainCost(costs[i]), true);
  return address;
}

export function putMover(options: MoverOptions): number {
  const { terrainCosts, opens, diagonal = 0 } = record(options);
  const converted = {
    terrainCosts: terrainCosts === undefined ? 0 : putTerrainCosts(terrainCosts),
    opens: opens === undefined ? 0 : abi.tlr_door_cost.putAll(opens, 'opens'),
    diagonal: diagonal === 'alternate' ? abi.TLR_ALTERNATE_DIAGONALS : uint(diagonal, 'diagonal'),
  };
  const counts = { terrainCount: terrainCosts?.length, openCount: opens?.length };
  return abi.tlr_mover_def.put(options, converted, counts);
}

/**
 * The movement rules of one kind of unit on one world. It stays up to date as the world is edited.
 * A question may give these rules itself, so a Mover is only needed to prepare or save an index.
 */
export class Mover extends Handle {
  readonly #world: World;
  readonly #steps: MoverOptions;

  constructor(world: World, options: MoverOptions = {}) {
    const create = (address: number) => c.tlr_mover_create(address, putMover(options), out);
    super(
      'mover',
      takeOr(() => createIn(world, create)),
      c.tlr_mover_destroy,
    );
    this.#world = world;
    const { diagonals = 'strict', straight = 0, diagonal = 0 } = options;
    this.#steps = { diagonals, straight, diagonal };
  }

  /** @internal Wraps a clone of this mover. */
  adoptClone(world: World, address: number): Mover {
    return adopt(address, () => new Mover(world, this.#steps));
  }

  /** @internal Beside a mover, a question may only repeat the mover's own rules of steps. */
  refuseOthers(rules: MoverOptions): void {
    for (const [name, value] of Object.entries(rules)) {
      const own = this.#steps[name as keyof MoverOptions];
      if (own === undefined) {
        throw new TileloreError('argument', `give "${name}" to the mover, and not beside it`);
      }
      if (value !== own) refuse(`${name} beside a mover`, `the mover's own, ${own}`, value);
    }
  }

  /**
   * The number of connected components: groups of cells that the mover's steps and the world's
   * links join.
   */
  get islandCount(): number {
    return c.tlr_mover_island_count(this.address);
  }

  /** The number of cells that steps alone join to a cell, or 0 if the unit cannot stand there. */
  islandSize(cell: number): number {
    return c.tlr_mover_island_size(this.address, uint(cell));
  }

  /** Builds the mover's index, which makes long paths fast. Each edit of the world repairs it. */
  prepare(options: PrepareOptions = {}): void {
    edit(this.#world, () => {
      const { progress } = record(options);
      if (progress !== undefined) useProgress(progress);
      const converted = { progress: progress && c.progressPointer() };
      return c.tlr_mover_prepare_index(
        this.address,
        abi.tlr_prepare_options.put(options, converted),
      );
    });
  }

  /** Works like prepare(), but does nothing if there is an index or the world is too large for one. */
  prepareForRoutes(): void {
    edit(this.#world, () => c.tlr_mover_keep_regions(this.address));
  }

  /** The memory that the mover's index holds, or 0 if it has none. */
  get indexBytes(): number {
    return c.tlr_mover_index_bytes(this.address);
  }

  /** Frees the mover's index, if it has one. */
  dropIndex(): void {
    c.tlr_mover_drop_index(this.editable);
  }

  /** Returns the index as bytes. Only a static index loads faster than it is built. */
  saveIndex(): Uint8Array<ArrayBuffer> {
    return collectBytes((...to) => check(c.tlr_mover_save_index(this.editable, ...to)));
  }

  /** Loads an index. One that was saved for another world or other rules throws the code 'stale'. */
  loadIndex(bytes: Bytes): void {
    edit(this.#world, () => c.tlr_mover_load_index(this.address, ...putFile(bytes)));
  }
}

/**
 * Clones a world together with some of its movers, as for rollback. Their islands and indexes are
 * copied. The result's `movers` leads from each mover to its clone.
 */
export function cloneWithMovers(
  source: World,
  movers: readonly Mover[],
): { world: World; movers: Map<Mover, Mover> } {
  return scoped(() => {
    const unique = [...new Set(Array.from(list(movers, 'the movers')))];
    const addresses = putWords(unique.map((mover) => expect(Mover, mover, 'a mover').editable));
    const places = scratch(4 * unique.length);
    check(
      c.tlr_world_clone_with_movers(worldAddress(source), addresses, unique.length, out, places),
    );
    const clones = copyWords(places, unique.length);
    const world = adoptWorld();
    return {
      world,
      movers: new Map(unique.map((mover, i) => [mover, mover.adoptClone(world, clones[i])])),
    };
  });
}
