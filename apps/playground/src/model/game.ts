import { CellSet, checkStep, findPath, findTurns, MoveRange, nearestOpen } from 'tilelore';
import type { MoveRules, Path, Turns } from 'tilelore';
import { Army } from './army.js';
import type { Board } from './board.js';
import { Chasers } from './chasers.js';
import { Empire } from './empire.js';
import type { History } from './history.js';
import { pathOptions, TURN_RULES } from './questions.js';
import type { Settings } from './settings.js';
import { askFov, askSight } from './sight-queries.js';
import { Squad } from './squad.js';
import { Memo } from './stopwatch.js';
import type { Brush } from './tools.js';
import { maskOf, runsOf, type Places, type Work } from './work.js';

const STEPS_PER_SECOND = 9;

/** Something that can be dragged: the unit, the flag, or one of the others, by its index. */
export type Marker = 'unit' | 'goal' | number;

export const isInTurns = (path: Path): path is Turns => 'turnOf' in path;

/** The player's unit and the answers about it, each of which is computed when it is next read. */
export class Game {
  settings: Settings;
  /** It is replaced and never changed, since the history keeps the old ones. */
  places: Places;
  pointer: number | undefined;
  /** The step that the unit is taking to its cell, for drawing. */
  currentStep: { from: number; progress: number } | undefined;
  walking = false;
  readonly explored: CellSet;
  readonly squad: Squad | undefined;
  readonly empire: Empire | undefined;
  chasers: Chasers | undefined;
  army: Army | undefined;

  readonly path = new Memo(() => this.#askPath());
  readonly range = new Memo(() =>
    this.#range.find(this.unit, this.settings.points, this.rules).cells(),
  );
  readonly seen = new Memo(() => askFov(this.board, this.settings, this.unit));
  readonly sight = new Memo(() =>
    askSight(this.board, this.settings, this.unit, this.pointer ?? this.unit),
  );

  /** These rise with any change, with one to the work, and with one to the look of the ground. */
  readonly revisions = { any: 0, work: 0, ground: 0 };
  readonly #range: MoveRange;

  constructor(
    readonly board: Board,
    readonly history: History,
    work: Work & { places: Places },
  ) {
    ({ settings: this.settings, places: this.places, pointer: this.pointer } = work);
    this.explored = new CellSet(board.world);
    if (work.explored) this.explored.setMask(maskOf(work.explored, board.world.cellCount));
    this.#range = new MoveRange(board.world);
    this.squad = board.hasTorches ? new Squad(this) : undefined;
    this.empire = board.hasCities ? new Empire(board) : undefined;
    this.#worldChanged();
  }

  get unit(): number {
    return this.places.unit;
  }

  /** Where the path leads: to the flag, or else to the pointer. */
  get target(): number | undefined {
    return this.places.goal ?? this.pointer;
  }

  get rules(): MoveRules {
    const explored = this.settings.fog ? this.explored : undefined;
    return { mover: this.board.mover, explored, ...this.squad?.rules };
  }

  /** Whether the picture depends on the field of view. */
  get showsSeen(): boolean {
    return this.settings.fov || this.settings.fog || this.board.isBuilding;
  }

  get work(): Work {
    const { settings, places, pointer, history, explored } = this;
    const runs = explored.size ? runsOf(explored.mask()) : undefined;
    return { settings, places, pointer, steps: history.steps, done: history.done, explored: runs };
  }

  setSettings(settings: Settings): void {
    this.settings = settings;
    this.#worldChanged();
  }

  point(cell: number | undefined): void {
    if (cell === undefined || cell === this.pointer) return;
    this.pointer = cell;
    this.sight.forget();
    if (this.places.goal === undefined) this.path.forget();
    this.revisions.any++;
  }

  /** Puts a marker on a cell. A unit goes only where it can stand. */
  place(marker: Marker, cell: number): void {
    const { goal, others } = this.places;
    if (marker === 'goal' ? cell === goal : !this.board.isOpen(cell) || this.#isTaken(cell)) return;
    const change = typeof marker === 'number' ? { others: others?.with(marker, cell) } : undefined;
    this.#move({ ...this.places, ...(change ?? { [marker]: cell }) });
  }

  /** Plants the flag and walks to it. On a soldier of the squad, it takes control of that one. */
  send(cell: number): void {
    const { unit, others } = this.places;
    const ally = this.squad?.allies.indexOf(cell) ?? -1;
    if (ally >= 0) return this.#move({ unit: cell, others: others?.with(ally, unit) });
    this.#move({ ...this.places, goal: cell });
    this.walking = true;
  }

  /** Steps at once to a cell next to the unit's, unless the rules forbid that step. */
  steer(to: number): boolean {
    const rules = { ...this.rules, explored: undefined };
    if (checkStep(this.board.world, this.unit, to, rules) === Infinity) return false;
    this.history.move(this.places);
    this.walking = false;
    this.#stepTo(to);
    return true;
  }

  /** Takes the stairs, if the unit stands on any. */
  climb(): boolean {
    const [link] = this.board.world.links(this.unit);
    return link !== undefined && this.steer(link.to);
  }

  paint(brush: Brush, cells: readonly number[]): void {
    this.history.paint(
      brush,
      cells.filter((cell) => brush !== 'wall' || !this.#isTaken(cell)),
    );
    this.#worldChanged();
  }

  undo(): void {
    this.#jumpTo(this.history.undo(this.places));
  }

  redo(): void {
    this.#jumpTo(this.history.redo(this.places));
  }

  /** Lets time pass, and says whether anything is moving. */
  advance(seconds: number): boolean {
    const moving = this.walking || !!this.currentStep || !!this.chasers || !!this.army;
    this.chasers?.advance(seconds);
    this.army?.advance(seconds);
    if (this.currentStep) this.currentStep.progress += seconds * STEPS_PER_SECOND;
    if (this.currentStep && this.currentStep.progress >= 1) this.currentStep = undefined;
    if (this.walking && !this.currentStep) this.#walk();
    return moving;
  }

  /** A soldier cannot stop on another, so it passes them in one go. */
  #walk(): void {
    const next = this.path.value?.cells.find((cell) => !this.#isTaken(cell));
    if (next !== undefined) this.#stepTo(next);
    this.walking = next !== undefined && this.places.goal !== undefined;
  }

  #isTaken(cell: number): boolean {
    return cell === this.unit || !!this.places.others?.includes(cell);
  }

  #move(places: Places): void {
    this.history.move(this.places);
    this.#stop(places);
    this.#placesChanged();
  }

  #jumpTo(places: Places): void {
    this.#stop(places);
    this.#worldChanged();
  }

  #stop(places: Places): void {
    this.places = places;
    this.walking = false;
    this.currentStep = undefined;
  }

  #stepTo(unit: number): void {
    const { goal, others } = this.places;
    this.currentStep = { from: this.unit, progress: 0 };
    this.places = { unit, goal: unit === goal ? undefined : goal, others };
    this.#placesChanged();
  }

  #askPath(): Path | Turns | undefined {
    const { board, unit, target, settings } = this;
    if (target === undefined) return undefined;
    const rules: MoveRules = { ...this.rules, ...pathOptions(settings) };
    if (!this.empire) return findPath(board.world, unit, target, rules);
    const points = Math.max(1, settings.points);
    return findTurns(board.world, unit, target, points, { ...rules, ...TURN_RULES });
  }

  #worldChanged(): void {
    const { board, settings, places } = this;
    // Undo, Erase or another choice of what blocks may have put a wall where a unit stands.
    const freed = (cell: number) =>
      board.isOpen(cell) ? cell : (nearestOpen(board.world, cell) ?? cell);
    this.places = { ...places, unit: freed(places.unit), others: places.others?.map(freed) };
    if (!settings.crowd) this.chasers?.dispose();
    this.chasers = settings.crowd ? (this.chasers ?? new Chasers(this)) : undefined;
    if (!settings.army) this.army?.dispose();
    this.army = settings.army ? (this.army ?? new Army(this)) : undefined;
    this.empire?.borders.forget();
    this.squad?.worldChanged();
    this.#placesChanged();
    this.revisions.ground++;
  }

  #placesChanged(): void {
    for (const memo of [this.path, this.range, this.seen, this.sight]) memo.forget();
    this.chasers?.flow.forget();
    this.army?.renewOrders();
    this.squad?.placesChanged();
    if (this.settings.fog) this.#explore();
    if (this.showsSeen || this.squad) this.revisions.ground++;
    this.revisions.any++;
    this.revisions.work++;
  }

  /** The unit's neighbours and the far ends of its stairs count as explored, even out of sight. */
  #explore(): void {
    const { board, unit, explored } = this;
    explored.add(this.seen.value);
    explored.add(board.neighbours(unit).filter((cell) => cell < board.world.cellCount));
    explored.add(board.world.links(unit).map(({ to }) => to));
  }
}
