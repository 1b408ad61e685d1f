import { Field, NONE } from 'tilelore';
import type { Board } from './board.js';
import { Memo } from './stopwatch.js';

const UNITS = 1000;
/** How many random cells a monster tries in one frame, to find one from which it can chase. */
const TRIES = 30;

export interface Chaser {
  cell: number;
  /** How far it has come towards the next cell, from 0 up to 1. */
  progress: number;
  stepsPerSecond: number;
  /** Its offset within a cell, so that units on one cell do not hide each other. */
  offset: [x: number, y: number];
}

/** Units that follow one flow field. A unit that arrives or is cut off starts again elsewhere. */
export class Chasers {
  readonly units: Chaser[];
  /** The next cell from each cell. */
  readonly flow: Memo<Uint32Array>;
  readonly #field: Field;

  constructor(private readonly prey: { board: Board; unit: number }) {
    const { world, mover } = prey.board;
    this.#field = new Field(world);
    this.flow = new Memo(() => this.#field.find([prey.unit], { mover }).flow({ mover }));
    this.units = Array.from({ length: UNITS }, () => ({
      cell: this.#anyStart(),
      progress: Math.random(),
      stepsPerSecond: 3 + 3 * Math.random(),
      offset: [0.7 * (Math.random() - 0.5), 0.7 * (Math.random() - 0.5)],
    }));
  }

  advance(seconds: number): void {
    const flow = this.flow.value;
    for (const unit of this.units) {
      unit.progress += seconds * unit.stepsPerSecond;
      const next = flow[unit.cell];
      if (next === NONE || next === unit.cell) unit.cell = this.#anyStart();
      else if (unit.progress >= 1) unit.cell = next;
      unit.progress %= 1;
    }
  }

  dispose(): void {
    this.#field.dispose();
  }

  #anyStart(): number {
    const flow = this.flow.value;
    for (let tries = 0; tries < TRIES; tries++) {
      const cell = Math.floor(Math.random() * flow.length);
      if (flow[cell] !== NONE) return cell;
    }
    return this.prey.unit;
  }
}
