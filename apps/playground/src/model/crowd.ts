import { Field, NONE } from 'tilelore';
import type { Board } from './board.js';
import { time } from './stopwatch.js';

const UNITS = 1000;

export interface Runner {
  cell: number;
  /** How far it has come towards the next cell, from 0 up to 1. */
  progress: number;
  stepsPerSecond: number;
  /** Its place within a cell, so that those who share one can be told apart. */
  aside: [x: number, y: number];
}

/** Units that run down one flow field. Each that arrives, or is cut off, starts again elsewhere. */
export class Crowd {
  readonly runners: Runner[];
  /** The next cell from each cell. */
  flow: Uint32Array = new Uint32Array();
  ms = 0;
  #starts: number[] = [];
  readonly #field: Field;

  constructor(
    private readonly board: Board,
    goal: number,
  ) {
    this.#field = new Field(board.world);
    this.chase(goal);
    this.runners = Array.from({ length: UNITS }, () => ({
      cell: this.#anyStart(),
      progress: Math.random(),
      stepsPerSecond: 3 + 3 * Math.random(),
      aside: [0.7 * (Math.random() - 0.5), 0.7 * (Math.random() - 0.5)],
    }));
  }

  /** How many cells have a way to the goal. */
  get reach(): number {
    return this.#starts.length;
  }

  chase(goal: number): void {
    const rules = { mover: this.board.mover };
    ({ value: this.flow, ms: this.ms } = time(() => this.#field.find([goal], rules).flow(rules)));
    this.#starts = [goal];
    this.flow.forEach((next, cell) => {
      if (next !== NONE && cell !== goal) this.#starts.push(cell);
    });
  }

  advance(seconds: number): void {
    for (const runner of this.runners) {
      runner.progress += seconds * runner.stepsPerSecond;
      const next = this.flow[runner.cell];
      if (next === NONE || next === runner.cell) runner.cell = this.#anyStart();
      else if (runner.progress >= 1) runner.cell = next;
      runner.progress %= 1;
    }
  }

  dispose(): void {
    this.#field.dispose();
  }

  #anyStart(): number {
    return this.#starts[Math.floor(Math.random() * this.#starts.length)];
  }
}
