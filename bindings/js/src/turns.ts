/** Turn-based play: ranges, zones of control, and paths split into turns. */
import * as abi from './abi.js';
import { CellSet } from './cells.js';
import { fromCost, toCost } from './costs.js';
import { uint } from './errors.js';
import { expect, Handle } from './handle.js';
import { c, collectWords, copyWords, out, putCells, wordAt } from './memory.js';
import { putRules, type MoveRules } from './rules.js';
import type { Path } from './paths.js';
import { check } from './status.js';
import { ask, worldAddress, type World } from './world.js';

export interface TurnRules extends MoveRules, abi.tlr_turn_options_given {}

export interface Turns extends Path {
  /** The turn in which each cell is reached; the present one is 0. */
  turnOf: Uint32Array;
  turns: number;
  pointsLeft: number;
}

/** Converts the three arguments that all of C's queries about turns take. */
function putTurn(world: World, points: number, given: TurnRules): [bigint, number, number] {
  const [turn, rules] = abi.tlr_turn_options.split<abi.tlr_turn_options_given, MoveRules>(given);
  return [toCost(points, 'the points'), abi.tlr_turn_options.put(turn), putRules(world, rules)];
}

/** The movement range of one unit. Keep one object, and call find() again for each move. */
export class MoveRange extends Handle {
  readonly #world: World;
  #complete = true;

  constructor(world: World) {
    check(c.tlr_range_create(worldAddress(world), out));
    super('range', wordAt(out), c.tlr_range_destroy);
    this.#world = world;
  }

  /** Fills the range with the cells that a unit with `points` movement points a turn can reach. */
  find(from: number, points: number, rules: TurnRules = {}): this {
    const status = ask(this.#world, (query) => {
      const turn = putTurn(this.#world, points, rules);
      return this.filling((range) => c.tlr_find_range(query, uint(from), ...turn, range));
    });
    this.#complete = status !== 'partial';
    return this;
  }

  /** False if find() spent `maxExpanded`, so that the range has only its cheapest cells. */
  get complete(): boolean {
    return this.#complete;
  }

  /** The cells in the range by rising cost, the start first. */
  cells(): Uint32Array {
    return copyWords(c.tlr_range_cells(this.address), c.tlr_range_count(this.address));
  }

  /** The movement points spent on arriving at a cell, or Infinity outside the range. */
  cost(cell: number): number {
    return fromCost(c.tlr_range_cost(this.address, uint(cell)));
  }

  /** The path to a cell with both ends included, or an empty array outside the range. */
  pathTo(cell: number): Uint32Array {
    return collectWords((...to) => c.tlr_range_path(this.address, uint(cell), ...to));
  }

  /** Whether the world is unedited since find(). */
  get current(): boolean {
    return c.tlr_range_is_current(this.address) !== 0;
  }
}

function askTurns(world: World, call: (query: number) => number): Turns {
  const status = ask(world, call) as Turns['status'];
  const { cells, turnOf, count, ...rest } = abi.tlr_turns.read(wordAt(out));
  return { status, cells: copyWords(cells, count), turnOf: copyWords(turnOf, count), ...rest };
}

/** The path that arrives in the fewest turns, and then with the most points left. */
export function findTurns(
  world: World,
  from: number,
  to: number,
  points: number,
  rules: TurnRules = {},
): Turns {
  return askTurns(world, (query) =>
    c.tlr_find_turns(query, uint(from), uint(to), ...putTurn(world, points, rules), out),
  );
}

/** Splits a path into turns. It is 'partial' if it ends at a step that cannot be made now. */
export function splitPath(
  world: World,
  cells: ArrayLike<number>,
  points: number,
  rules: TurnRules = {},
): Turns {
  return askTurns(world, (query) =>
    c.tlr_split_path(query, putCells(cells), cells.length, ...putTurn(world, points, rules), out),
  );
}

/** Adds to `zones` the cells that these units could cover after one step. */
export function addZones(
  world: World,
  units: ArrayLike<number>,
  zones: CellSet,
  rules?: MoveRules,
): void {
  const set = expect(CellSet, zones, 'zones').editable;
  ask(world, (query) =>
    c.tlr_find_zones(query, putCells(units), units.length, putRules(world, rules), set),
  );
}
