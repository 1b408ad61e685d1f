import { Crowd, MoveRange, type CrowdFrame } from 'tilelore';
import type { Board } from './board.js';
import { timeOnce } from './stopwatch.js';
import type { Places } from './work.js';

const SOLDIERS = 200;
const TICKS_PER_SECOND = 20;
/** New orders wait for a tick of this period, so that a drag does not give them at every frame. */
const ORDER_TICKS = 5;
const REST_TICKS = 40;

/** Soldiers who never overlap. They march from the unit to the flag, rest, and march back. */
export class Army {
  /** The cells where the soldiers started. */
  readonly camp: Uint32Array;
  /** The mean time of the ticks of the last second in which the army marched. */
  ms: number | undefined;
  readonly #crowd: Crowd;
  readonly #soldiers: number[];
  #outward = true;
  #goal: number | undefined;
  #ordersAreStale = true;
  #ticks = 0;
  #rested = 0;
  #spentMs = 0;
  /** The share of a tick that has passed since the last one. */
  #fraction = 0;

  constructor(private readonly game: { board: Board; places: Places }) {
    const { world, mover } = game.board;
    const range = new MoveRange(world);
    const near = range.find(game.places.unit, 60, { mover }).cells();
    range.dispose();
    this.camp = near.slice(0, Math.min(SOLDIERS, Math.ceil(near.length / 4)));
    this.#crowd = new Crowd(world, { ticksPerSecond: TICKS_PER_SECOND });
    this.#soldiers = [...this.camp].map((cell) =>
      this.#crowd.add(cell, { speed: 5, rules: { mover } }),
    );
  }

  get frame(): CrowdFrame {
    return this.#crowd.frame(this.#fraction);
  }

  get counts(): { all: number; arrived: number; blocked: number } {
    const [arrived, blocked] = [this.#crowd.count('arrived'), this.#crowd.count('blocked')];
    return { all: this.#soldiers.length, arrived, blocked };
  }

  /** Call this after a change of the world or the places. A moved flag turns the army to it. */
  renewOrders(): void {
    if (this.game.places.goal !== this.#goal) this.#outward = true;
    this.#goal = this.game.places.goal;
    this.#ordersAreStale = true;
  }

  advance(seconds: number): void {
    for (this.#fraction += seconds * TICKS_PER_SECOND; this.#fraction >= 1; this.#fraction--)
      this.#tick();
  }

  dispose(): void {
    this.#crowd.dispose();
  }

  #tick(): void {
    const { unit, goal = unit } = this.game.places;
    if (this.#ordersAreStale && this.#ticks % ORDER_TICKS === 0) {
      this.#crowd.send(this.#soldiers, this.#outward ? goal : unit);
      this.#ordersAreStale = false;
    }
    this.#spentMs += timeOnce(() => this.#crowd.tick()).ms;
    const { all, arrived } = this.counts;
    this.#rested = arrived >= 0.97 * all ? this.#rested + 1 : 0;
    if (++this.#ticks % TICKS_PER_SECOND === 0) {
      if (!this.#rested) this.ms = this.#spentMs / TICKS_PER_SECOND;
      this.#spentMs = 0;
    }
    if (this.#rested === REST_TICKS) [this.#outward, this.#ordersAreStale] = [!this.#outward, true];
  }
}
