import type { Point } from 'tilelore';
import { filmRace, type RaceFilm } from '../draw/race-film.js';
import type { Layout } from '../draw/renderer.js';
import { saveFile } from '../model/saved-file.js';
import type { Task } from '../model/search/graphs.js';
import { race } from '../model/search/race.js';
import type { Progress } from '../model/session.js';
import type { Settings } from '../model/settings.js';
import type { Tool } from '../model/tools.js';
import { Hand } from './hand.js';
import type { Report } from './protocol.js';
import type { Stage } from './stage.js';

/** Long work stops this often, to report its progress and to hear whether it is still wanted. */
const SLICE_MS = 50;

/** All that the page can ask of its world. */
export class Commands {
  readonly #stage: Stage;
  readonly #progress: Progress;
  readonly #hand: Hand;
  #races = 0;

  constructor(stage: Stage, progress: Progress) {
    this.#stage = stage;
    this.#progress = progress;
    this.#hand = new Hand(stage);
  }

  resize(layout: Layout): void {
    this.#stage.resize(layout);
  }

  report(): Report {
    return this.#stage.report();
  }

  setTool(tool: Tool): void {
    this.#stage.tool = tool;
  }

  setSettings(settings: Settings): void {
    this.#stage.camera.setSettings(settings);
    this.#stage.game.setSettings(settings);
  }

  hover(at: Point): boolean {
    return this.#hand.hover(at);
  }

  leave(): void {
    this.#stage.pointing = false;
  }

  press(at: Point, isFinger: boolean): void {
    this.#hand.press(at, isFinger);
  }

  tap(at: Point): void {
    this.#hand.tap(at);
  }

  drag(from: Point, to: Point, plain: boolean): void {
    this.#hand.drag(from, to, plain);
  }

  /** Ends a gesture, so that Undo takes it back on its own. */
  release(): void {
    this.#stage.game.history.close();
  }

  zoom(factor: number, about?: Point): void {
    this.#stage.camera.zoom(factor, about);
    this.#stage.renderer.insetsStale ||= this.#stage.game.board.isGrid;
    this.#stage.steerCamera();
  }

  showTrip(): void {
    this.#stage.frameTrip();
    this.#stage.steerCamera();
  }

  showLevel(level: number): void {
    this.#stage.camera.level = level;
    this.#stage.steerCamera();
  }

  /** Moves the map to a point of an inset, whose x and y run from 0 to 1. */
  visit(inset: 'view3d' | 'minimap', { x, y }: Point): void {
    const cell = this.#stage.renderer[inset]?.cellAt(x, y);
    if (cell !== undefined) this.#lookAt(cell);
  }

  turnView3d(right: number, down: number): void {
    this.#stage.renderer.view3d?.turnBy(right, down);
    this.#stage.renderer.insetsStale = true;
  }

  /** Steps in one of the eight directions, which run clockwise from up, or else takes the stairs. */
  steer(direction: number | undefined): void {
    const { game } = this.#stage;
    const to = direction === undefined ? undefined : this.#cellTowards(game.unit, direction);
    if (direction === undefined) game.climb();
    else if (to !== undefined) game.steer(to);
    if (!this.#stage.showsWholeMap || game.board.levels > 1) this.#stage.steerCamera('unit');
  }

  movePointer(direction: number): void {
    const stage = this.#stage;
    const { game } = stage;
    const from = (stage.pointing || game.settings.sight ? game.pointer : undefined) ?? game.unit;
    game.point(this.#cellTowards(from, direction) ?? from);
    stage.pointing = true;
    if (!stage.showsWholeMap) stage.steerCamera('pointer');
  }

  useAtPointer(): void {
    const { game, pointing } = this.#stage;
    if (game.pointer === undefined || !(pointing || game.settings.sight)) return;
    game.history.close();
    this.#hand.use([game.pointer]);
    game.history.close();
  }

  undo(): void {
    this.#stage.game.undo();
  }

  redo(): void {
    this.#stage.game.redo();
  }

  save(): Uint8Array<ArrayBuffer> {
    return saveFile(this.#stage.game.board, this.#stage.work);
  }

  /** Returns undefined if endRace() came first. */
  async race(): Promise<RaceFilm | undefined> {
    const { game, camera, renderer } = this.#stage;
    const { board, unit, target } = game;
    if (target === undefined || target === unit) throw new Error('Plant the flag first.');
    this.#stage.paused = true;
    const result = await this.#finish(race(board, unit, target), ++this.#races);
    const colours = renderer.styles.plain;
    return result && filmRace(board, camera.projector, colours, result, [unit, target]);
  }

  endRace(): void {
    this.#races++;
    this.#stage.paused = false;
  }

  /** For the console and the tests: the camera, and where cells are drawn. */
  inspect(cells: number[] = []) {
    const { game, camera, renderer, frames } = this.#stage;
    const painter = renderer.painter();
    const pixels = cells.map((cell) => painter.pixelOf(camera.tileOf(cell), cell));
    const { centre, viewport } = camera;
    const { cellCount } = game.board.world;
    return { centre, scale: viewport.scale, frames, cellCount, pixels, walking: game.walking };
  }

  async #finish<Result>(task: Task<Result>, number: number): Promise<Result | undefined> {
    for (let since = performance.now(); number === this.#races;) {
      const step = task.next();
      if (step.done) return step.value;
      if (performance.now() - since < SLICE_MS) continue;
      this.#progress('Preparing the race', step.value);
      await new Promise((resume) => setTimeout(resume));
      since = performance.now();
    }
    return undefined;
  }

  #lookAt(cell: number): void {
    this.#stage.camera.jumpTo(cell);
    this.showLevel(this.#stage.game.board.level(cell));
  }

  #cellTowards(cell: number, direction: number): number | undefined {
    const { camera, game } = this.#stage;
    const isOnScreen = (tile: number) => {
      const { left, top, right, bottom } = camera.window();
      const [x, y] = [camera.tiles.x(tile), camera.tiles.y(tile)];
      return tile >= 0 && x > left && x < right && y > top && y < bottom;
    };
    if (!isOnScreen(camera.tileOf(cell))) this.#lookAt(cell);
    const tile = camera.tiles.towards(camera.tileOf(cell), direction);
    const { board } = game;
    return tile < 0 ? undefined : camera.tiles.column(tile) + board.level(cell) * board.columns;
  }
}
