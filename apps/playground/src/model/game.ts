import { CellSet, findPath, MoveRange, type MoveRules, type Path } from 'tilelore';
import type { Board } from './board.js';
import { paint, type Dab } from './brushes.js';
import { Crowd } from './crowd.js';
import type { Places } from './opening.js';
import { askSeen, askSight, type AnySight } from './questions.js';
import type { Settings } from './settings.js';
import { time, type Timed } from './stopwatch.js';

const STEPS_PER_SECOND = 9;

/** A unit on a board, and the answers about it, which are current after every change. */
export class Game {
  unit: number;
  /** The step that the unit is taking to its cell, for drawing. */
  stride: { from: number; progress: number } | undefined;
  goal: number | undefined;
  pointer: number | undefined;
  walking = false;
  readonly dabs: Dab[] = [];
  readonly explored: CellSet;
  crowd: Crowd | undefined;

  path: (Timed<Path> & { to: number }) | undefined;
  range!: Timed<Uint32Array>;
  seen!: Timed<Uint32Array>;
  sight: Timed<AnySight> | undefined;

  /** Each rises with a change: of anything; and of the cells, or what is seen of them. */
  revision = 0;
  lighting = 0;
  readonly #range: MoveRange;

  constructor(
    readonly board: Board,
    public settings: Settings,
    places: Places,
  ) {
    this.unit = places.unit;
    this.goal = places.goal;
    this.pointer = places.pointer;
    this.explored = new CellSet(board.world);
    this.#range = new MoveRange(board.world);
    this.#askAll();
  }

  setSettings(settings: Settings): void {
    this.settings = settings;
    this.#askAll();
  }

  point(cell: number | undefined): void {
    if (cell === this.pointer) return;
    this.pointer = cell;
    this.#askSight();
    if (this.goal === undefined) this.#askPath();
  }

  plan(goal: number): void {
    this.goal = goal;
    this.walking = false;
    this.#askPath();
  }

  send(goal: number): void {
    this.plan(goal);
    this.walking = true;
  }

  /** Steps at once to a cell next to the unit's, unless the rules forbid that step. */
  steer(to: number): boolean {
    const { world, mover } = this.board;
    const stepCost = (from: number, next: number, usual: number) =>
      from === this.unit && next === to ? usual : Infinity;
    if (findPath(world, this.unit, to, { mover, stepCost }).status !== 'found') return false;
    this.walking = false;
    this.#stepTo(to);
    return true;
  }

  /** Takes the stairs, if the unit stands on any. */
  climb(): boolean {
    const [link] = this.board.world.links(this.unit);
    return link !== undefined && this.steer(link.to);
  }

  paint(dabs: readonly Dab[]): void {
    for (const dab of dabs) {
      if (dab.brush === 'wall' && dab.cell === this.unit) continue;
      paint(this.board, dab);
      this.dabs.push(dab);
    }
    this.#askAll();
  }

  /** Lets time pass, and says whether anything is moving. */
  advance(seconds: number): boolean {
    const moving = this.walking || !!this.stride || !!this.crowd;
    this.crowd?.advance(seconds);
    if (this.stride) this.stride.progress += seconds * STEPS_PER_SECOND;
    if (this.stride && this.stride.progress >= 1) this.stride = undefined;
    if (this.walking && !this.stride) {
      const next = this.path?.value.cells.at(1);
      if (next === undefined || !this.steer(next)) this.walking = false;
      else this.walking = this.goal !== undefined;
    }
    return moving;
  }

  dispose(): void {
    for (const owned of [this.explored, this.#range, this.crowd, this.board]) owned?.dispose();
  }

  #stepTo(cell: number): void {
    this.stride = { from: this.unit, progress: 0 };
    this.unit = cell;
    if (cell === this.goal) this.goal = undefined;
    this.#askAll();
  }

  #rules(): MoveRules {
    return { mover: this.board.mover, explored: this.settings.fog ? this.explored : undefined };
  }

  #askAll(): void {
    const { board, settings, unit } = this;
    this.seen = time(() => askSeen(board, settings, unit));
    this.explored.add(this.seen.value);
    // A unit feels what is next to it, and where its stairs lead, even when it cannot see them.
    this.explored.add(board.neighbours(unit).filter((cell) => cell < board.world.cellCount));
    this.explored.add(board.world.links(unit).map(({ to }) => to));
    this.range = time(() => this.#range.find(unit, settings.points, this.#rules()).cells());
    this.#askPath();
    this.#askSight();
    this.#askField();
    this.lighting++;
  }

  #askPath(): void {
    const to = this.goal ?? this.pointer;
    const rules: MoveRules = { ...this.#rules(), unknown: 'open', nearest: true };
    this.path =
      to === undefined
        ? undefined
        : { to, ...time(() => findPath(this.board.world, this.unit, to, rules)) };
    this.revision++;
  }

  #askSight(): void {
    const to = this.pointer;
    this.sight =
      to === undefined ? undefined : time(() => askSight(this.board, this.settings, this.unit, to));
    this.revision++;
  }

  #askField(): void {
    if (!this.settings.crowd) {
      this.crowd?.dispose();
      this.crowd = undefined;
    } else if (this.crowd) this.crowd.chase(this.unit);
    else this.crowd = new Crowd(this.board, this.unit);
  }
}
