/** Crowds: thousands of units that walk from cell to cell, queue and make way for each other. */
import * as abi from './abi.js';
import { asList, borrowSet, type Cells, type CellSet } from './cells.js';
import { real, record, uint } from './errors.js';
import { adopt, Handle, takeOr } from './handle.js';
import {
  KeptRules,
  moverAddress,
  putList,
  putWritten,
  writeList,
  writeRules,
} from './kept-rules.js';
import { c, collectBytes, collectWords, NONE, orNothing, out, putCells } from './memory.js';
import { heap, putFile, putWords, scoped, wordAt, type Bytes } from './memory.js';
import type { Mover } from './mover.js';
import type { MoveRules } from './rules.js';
import { change, check } from './status.js';
import { createIn, type World } from './world.js';

export type Formation = abi.tlr_formation;
export type UnitState = abi.tlr_unit_state;
export type UnitInfo = abi.tlr_unit_info & { cell: number; from: number };

export interface CrowdOptions extends abi.tlr_crowd_def_given {
  /** The nodes that one tick may expand, or Infinity. By default it grows with the crowd. */
  budget?: number;
}

export interface UnitOptions extends abi.tlr_unit_def_given {
  /** The unit's rules of movement, which also give its size. */
  rules?: MoveRules;
}

/** Unit `units[i]` is `progress[i]` of the way from the cell `from[i]` to the cell `to[i]`. */
export interface CrowdFrame {
  units: Uint32Array;
  from: Uint32Array;
  to: Uint32Array;
  progress: Float32Array;
}

const [CELL, FROM, ELAPSED, DURATION] = (['cell', 'from', 'elapsed', 'duration'] as const).map(
  (name) => abi.tlr_unit_info.offset(name),
);

function create(world: World, options: CrowdOptions): number {
  return createIn(world, (address) => {
    const unlimited = record(options).budget === Infinity ? { budget: NONE } : {};
    return c.tlr_crowd_create(address, abi.tlr_crowd_def.put(options, unlimited), out);
  });
}

/** The units on one world, which never overlap. Units are numbers from 0. */
export class Crowd extends Handle {
  /** The cells that units cover or are stepping onto, for the rule `occupied` of other questions. */
  readonly occupied: CellSet;
  readonly #world: World;
  readonly #kept: KeptRules;

  constructor(world: World, options: CrowdOptions = {}) {
    const kept = new KeptRules();
    super(
      'crowd',
      takeOr(() => create(world, options)),
      c.tlr_crowd_destroy,
      kept.held,
    );
    this.#world = world;
    this.#kept = kept;
    this.occupied = borrowSet(world, this, c.tlr_crowd_occupied(this.address));
  }

  /** Creates a crowd from the bytes that save() returned, and the same list of rules. */
  static load(world: World, bytes: Bytes, rules: readonly MoveRules[] = []): Crowd {
    return scoped(() => {
      const all = writeList(world, rules);
      const load = (target: number) =>
        c.tlr_crowd_load(target, ...putList(all), ...putFile(bytes), out);
      const crowd = adopt(createIn(world, load), () => new Crowd(world));
      for (const one of all) crowd.#kept.keep(one, ['all']);
      return crowd;
    });
  }

  #change(call: (crowd: number) => number): void {
    change(this, c.tlr_crowd_error, (crowd) => {
      this.#kept.useCallbacks();
      return call(crowd);
    });
  }

  /** Makes a call that takes a tlr_unit_def, and keeps its rules for the unit that `unit` gives. */
  #define(
    options: UnitOptions,
    call: (crowd: number, def: number) => number,
    unit: () => number,
  ): void {
    this.#change((crowd) => {
      const given = record(options).rules;
      const rules = given === undefined ? undefined : writeRules(this.#world, given);
      const status = call(crowd, abi.tlr_unit_def.put(options, { rules: putWritten(rules) }));
      if (status >= 0) this.#kept.assign(rules, [unit()], status);
      return status;
    });
  }

  /** Adds an idle unit on a free cell, and returns its number. */
  add(cell: number, options: UnitOptions = {}): number {
    this.#define(
      options,
      (crowd, def) => c.tlr_crowd_add(crowd, uint(cell), def, out),
      () => wordAt(out),
    );
    return wordAt(out);
  }

  /** Gives a unit new options from its next step on. It keeps its goal, and must keep its size. */
  change(unit: number, options: UnitOptions): void {
    this.#define(
      options,
      (crowd, def) => c.tlr_crowd_change(crowd, uint(unit, 'a unit'), def),
      () => unit,
    );
  }

  /** Removes a unit. A later unit may take its number. */
  remove(unit: number): void {
    this.#change((crowd) => c.tlr_crowd_remove(crowd, uint(unit, 'a unit')));
    this.#kept.drop(unit);
  }

  /** Puts a unit on a cell at once, and leaves it idle. */
  place(unit: number, cell: number): void {
    this.#change((crowd) => c.tlr_crowd_place(crowd, uint(unit, 'a unit'), uint(cell)));
  }

  /** Sends one unit, or an array of units, to a goal. The searches run in the ticks that follow. */
  send(units: Cells, goal: number, formation: Formation = 'gather'): void {
    const all = asList(units);
    const form = abi.tlr_formation.encode(formation, 'the formation');
    this.#change((crowd) => c.tlr_crowd_send(crowd, putCells(all), all.length, uint(goal), form));
  }

  /** Cancels a unit's order. The unit finishes the step that it is taking. */
  stop(unit: number): void {
    this.#change((crowd) => c.tlr_crowd_stop(crowd, uint(unit, 'a unit')));
  }

  /** Lets one tick pass. The world may be edited between ticks. */
  tick(): void {
    this.#change(c.tlr_crowd_tick);
  }

  /** Describes a unit as of the last tick. */
  unit(unit: number): UnitInfo {
    check(c.tlr_crowd_unit(this.address, uint(unit, 'a unit'), out));
    return abi.tlr_unit_info.read(out) as UnitInfo;
  }

  /** The numbers of all the units, in rising order. */
  units(): Uint32Array {
    const units: number[] = [];
    for (let unit = -1; (unit = c.tlr_crowd_next(this.address, unit + 1)) >= 0;) units.push(unit);
    return Uint32Array.from(units);
  }

  /** Where to draw every unit, in a frame that lies `fraction` of the way between the last two ticks. */
  frame(fraction = 1): CrowdFrame {
    const early = 1 - real(fraction, 'the fraction');
    const units = this.units();
    const [from, to] = [new Uint32Array(units.length), new Uint32Array(units.length)];
    const progress = new Float32Array(units.length);
    const words = heap();
    for (let i = 0; i < units.length; i++) {
      c.tlr_crowd_unit(this.address, units[i], out);
      from[i] = words[(out + FROM) >> 2];
      to[i] = words[(out + CELL) >> 2];
      progress[i] = (words[(out + ELAPSED) >> 2] - early) / words[(out + DURATION) >> 2];
    }
    return { units, from, to, progress };
  }

  /** Counts the units that are in a state. */
  count(state: UnitState): number {
    return c.tlr_crowd_count(this.address, abi.tlr_unit_state.encode(state, 'the state'));
  }

  /** The unit that covers a cell or is stepping onto it, or undefined if there is none. */
  unitAt(cell: number): number | undefined {
    return orNothing(c.tlr_crowd_unit_at(this.address, uint(cell)));
  }

  /** The cells that a unit has planned beyond its own. In a group it plans only a few. */
  route(unit: number): Uint32Array {
    return collectWords((...to) => c.tlr_crowd_route(this.editable, uint(unit, 'a unit'), ...to));
  }

  /** A hash of where the units are and where they are going, to check a lockstep game. */
  get hash(): bigint {
    return BigInt.asUintN(64, c.tlr_crowd_hash(this.address));
  }

  /** Returns the crowd as bytes. `rules` must list all the rules that its units were given. */
  save(rules: readonly MoveRules[] = []): Uint8Array<ArrayBuffer> {
    return scoped(() => {
      const all = putList(writeList(this.#world, rules));
      return collectBytes((...to) =>
        this.#change((crowd) => c.tlr_crowd_save(crowd, ...all, ...to)),
      );
    });
  }

  /**
   * Clones the crowd onto its own world, or onto a clone of that. If units have a Mover, pass the
   * `world` and the `movers` that cloneWithMovers() returns.
   */
  clone(world = this.#world, movers: ReadonlyMap<Mover, Mover> = new Map()): Crowd {
    return scoped(() => {
      const [before, after] = this.#kept.moveTo(this.#world, world, movers);
      const [from, to] = [before, after].map((all) => putWords(all.map(moverAddress)));
      const clone = (target: number) =>
        c.tlr_crowd_clone(this.address, target, from, to, before.length, out);
      const crowd = adopt(createIn(world, clone), () => new Crowd(world));
      for (const one of after) crowd.#kept.keep(one, one.users);
      return crowd;
    });
  }
}
