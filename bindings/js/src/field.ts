import * as abi from './abi.js';
import { fromCost, toCost } from './costs.js';
import { flag, list, real, record, refuse, uint } from './errors.js';
import { expect, Handle } from './handle.js';
import { checkLength } from './layers.js';
import { c, copyDoubles, copyWords, orNothing, out, putBytes, putCells } from './memory.js';
import { collectWords, scoped, scratch, wordAt } from './memory.js';
import { unitOf, withUnit } from './remembered-unit.js';
import { putRules, type MoveRules } from './rules.js';
import { change, check } from './status.js';
import { ask, worldAddress, type World } from './world.js';

export interface FieldRules extends MoveRules {
  /** The starting value of each source. A lower value attracts units from further away. */
  headStarts?: ArrayLike<number>;
  /** Cells whose value would be higher than this get Infinity. */
  limit?: number;
  /** Measures the cost of travelling from the sources instead of towards them. */
  outward?: boolean;
  /** Records which source each cell's value comes from, for owners(). */
  owners?: boolean;
}

/** The territory of each source of a field. */
export interface Owners {
  /** For each cell of the world, the index of its source, or NONE. */
  ofCell: Uint32Array;
  /** For each source, the cells that it owns. */
  cells: Uint32Array[];
}

const putCosts = (values: ArrayLike<number>) =>
  putBytes(BigInt64Array.from(list(values, 'the values'), (value) => toCost(value, 'a value')));

/**
 * A Dijkstra map: a value for each cell, or Infinity. One search serves a whole crowd, whose units
 * walk downhill. It remembers the kind of unit of its last search, for step(), flow(), settle() and
 * flee().
 */
export class Field extends Handle {
  readonly #world: World;
  #unit: MoveRules | undefined;

  constructor(world: World) {
    check(c.tlr_field_create(worldAddress(world), out));
    super('field', wordAt(out), c.tlr_field_destroy);
    this.#world = world;
  }

  /** The rules are read first, because their getters may read this field. */
  #ask(
    rules: MoveRules | undefined,
    call: (query: number, field: number, rules: number) => number,
  ): this {
    ask(this.#world, (query) => {
      const written = putRules(this.#world, rules);
      return this.filling((field) => call(query, field, written));
    });
    this.#unit = unitOf(rules);
    return this;
  }

  #putRules(rules: MoveRules | undefined): number {
    return putRules(this.#world, withUnit(this.#unit, rules));
  }

  #change(call: (field: number) => number): this {
    change(this, c.tlr_field_error, call);
    return this;
  }

  /** Gives each cell the cost of its cheapest path to any source. */
  find(sources: ArrayLike<number>, given: FieldRules = {}): this {
    const { headStarts, limit, outward, owners = false, ...rules } = record(given);
    return this.#ask(rules, (query, field, written) => {
      const cells = putCells(sources);
      if (headStarts !== undefined && list(headStarts, 'headStarts').length !== sources.length) {
        refuse('the number of head starts', 'that of the sources', headStarts.length);
      }
      const own = {
        headStarts: headStarts ? putCosts(headStarts) : 0,
        flags: flag(owners, 'owners') ? abi.TLR_FIELD_OWNERS : 0,
      };
      const options = abi.tlr_field_options.put({ limit, outward }, own);
      return c.tlr_find_field(query, cells, sources.length, options, written, field);
    });
  }

  /** The territories that the last search found, or undefined unless it had `owners`. */
  owners(): Owners | undefined {
    const address = c.tlr_field_owners(this.address);
    if (!address) return undefined;
    const { ofCell, cells, firstOfSource, sourceCount } = abi.tlr_owners.read(address);
    const first = copyWords(firstOfSource, sourceCount + 1);
    const owned = (_: unknown, i: number) =>
      copyWords(cells + 4 * first[i], first[i + 1] - first[i]);
    return {
      ofCell: copyWords(ofCell, this.#world.cellCount),
      cells: Array.from({ length: sourceCount }, owned),
    };
  }

  /** Gives each cell its distance to the nearest place where the unit cannot stand. */
  findWallDistances(rules?: MoveRules): this {
    return this.#ask(rules, (query, field, written) =>
      c.tlr_find_wall_distances(query, written, field),
    );
  }

  /**
   * Searches again, with every cell that has a value as a source and that value as its head start.
   */
  settle(rules?: MoveRules): this {
    return this.#ask(withUnit(this.#unit, rules), c.tlr_field_settle);
  }

  /**
   * Turns distances into a flee map. With `daring` above 1, a cornered unit runs past its hunter.
   */
  flee(daring = 1.2, rules?: MoveRules): this {
    return this.#ask(withUnit(this.#unit, rules), (query, field, written) =>
      c.tlr_field_flee(query, field, real(daring, 'daring'), written),
    );
  }

  /** A cell's value in straight steps, or Infinity if it has none. */
  value(cell: number): number {
    return fromCost(c.tlr_field_value(this.address, uint(cell)));
  }

  /** The cells that have a value, in rising order. */
  cells(): Uint32Array {
    return collectWords((...to) => c.tlr_field_cells(this.address, ...to));
  }

  /** Returns a copy of every cell's value. */
  values(): Float64Array {
    return scoped(() => {
      const { cellCount } = this.#world;
      const steps = scratch(8 * cellCount);
      c.tlr_costs_to_steps(c.tlr_field_values(this.address), cellCount, steps);
      return copyDoubles(steps, cellCount);
    });
  }

  /** Replaces every cell's value. Infinity means no value. */
  setValues(values: ArrayLike<number>): this {
    checkLength(values, this.#world.cellCount);
    return this.#change((field) => c.tlr_field_set_values(field, putCosts(values)));
  }

  /** Multiplies every value by `weight`. */
  scale(weight: number): this {
    return this.#change((field) => c.tlr_field_scale(field, real(weight, 'the weight')));
  }

  /** Adds another field's values, multiplied by `weight`. */
  add(other: Field, weight = 1): this {
    const { address } = expect(Field, other, 'the other');
    return this.#change((field) => c.tlr_field_add(field, address, real(weight, 'the weight')));
  }

  /** Lowers every value above `most` to `most`, Infinity included. */
  cap(most: number): this {
    return this.#change((field) => c.tlr_field_cap(field, toCost(most, 'the cap')));
  }

  /**
   * The next cell downhill, or `cell` itself for a unit that has arrived. It is undefined for a
   * unit that cannot move: one that is blocked, or one that is cut off, whose value() is Infinity.
   */
  step(cell: number, rules?: MoveRules): number | undefined {
    const status = ask(this.#world, (query) =>
      c.tlr_field_step(query, this.address, uint(cell), this.#putRules(rules), out),
    );
    return status === 'blocked' ? undefined : orNothing(wordAt(out));
  }

  /** The flow field: the next cell for every cell, or NONE for a cell that has no value. */
  flow(rules?: MoveRules): Uint32Array {
    return scoped(() => {
      const next = scratch(4 * this.#world.cellCount);
      ask(this.#world, (query) =>
        c.tlr_field_flow(query, this.address, this.#putRules(rules), next),
      );
      return copyWords(next, this.#world.cellCount);
    });
  }

  /** Whether the world is unedited since the searches that made this field. */
  get current(): boolean {
    return c.tlr_field_is_current(this.address) !== 0;
  }
}
