import { Projector, type Point, type ViewOptions } from 'tilelore';
import type { Board } from './board.js';
import type { Settings } from './settings.js';
import { Sheet } from './sheet.js';
import { timeOnce } from './stopwatch.js';

/** Pixels to a step. */
const SCALES = { least: 12, most: 96 };
/** Steps beyond the screen, for tiles that reach into it from outside. */
const MARGINS = { level: 4, tilted: 6 };
/** A carried view must still hold the new centre, and the right copy of it on a small world. */
const LONGEST_HOP = 2;

export interface Frame {
  width: number;
  height: number;
  scale: number;
}

/**
 * Scrolls without end. The picture slides by `offset` until another tile is in the middle, and
 * then a view of that one, which carries the rotation of the last, takes over.
 */
export class Camera {
  sheet!: Sheet;
  readonly offset: Point = { x: 0, y: 0 };
  /** The level that is shown. */
  level: number;
  /** The time of the last view, and what it was asked with. */
  ms = 0;
  options: ViewOptions = {};
  readonly projector: Projector;

  constructor(
    private readonly board: Board,
    private settings: Settings,
    public frame: Frame,
    cell: number,
  ) {
    this.projector = new Projector(board.world);
    this.level = board.level(cell);
    this.jumpTo(cell);
  }

  get centre(): number {
    return this.sheet.view.cells[0];
  }

  setSettings(settings: Settings): void {
    this.settings = settings;
    this.#centreOn(this.centre, true);
  }

  reframe(change: Partial<Frame>): void {
    this.frame = { ...this.frame, ...change };
    this.frame.scale = Math.min(SCALES.most, Math.max(SCALES.least, this.frame.scale));
    this.#centreOn(this.centre, true);
  }

  /** North is up afterwards, but the rows of a twisted sheet run from left to right. */
  jumpTo(cell: number): void {
    this.#centreOn(this.board.column(cell), false);
    const { shape } = this.board.world.surface.info;
    if (shape === 'mobius' || shape === 'klein') this.#centreOn(cell, false, -this.#rowSlant(cell));
    this.offset.x = this.offset.y = 0;
  }

  /** Moves part of the way from one cell that is in view to another, if that is too. */
  centreBetween(cell: number, other = cell): void {
    const [from, to] = [this.tileOf(cell), this.tileOf(other)];
    const { sheet } = this;
    if (to >= 0)
      this.pan(0.35 * (sheet.x(to) - sheet.x(from)), 0.35 * (sheet.y(to) - sheet.y(from)));
  }

  /** Moves by so many steps, sliding along the world's edge if it meets one. */
  pan(x: number, y: number): void {
    const hops = Math.ceil(Math.hypot(x, y) / LONGEST_HOP);
    for (let hop = 0; hop < hops; hop++) {
      if (this.#hop(x / hops, y / hops)) continue;
      const across = [1, 2, 4].some((part) => this.#hop(x / hops / part, 0));
      const down = [1, 2, 4].some((part) => this.#hop(0, y / hops / part));
      if (!across && !down) return;
    }
  }

  /** The cell's tile that is nearest to the middle of the screen, or -1. */
  tileOf(cell: number): number {
    return this.sheet.nearest(this.board.column(cell), this.offset.x, this.offset.y);
  }

  /** Goes a share of the way to having a cell well within the screen. True once it is. */
  approach(cell: number, share: number): boolean {
    const tile = this.tileOf(cell);
    if (tile < 0) {
      this.jumpTo(cell);
      return false;
    }
    const { width, height, scale } = this.frame;
    const excess = (steps: number, pixels: number) =>
      Math.sign(steps) * Math.max(0, Math.abs(steps) - (0.14 * pixels) / scale);
    const x = excess(this.sheet.x(tile) - this.offset.x, width);
    const y = excess(this.sheet.y(tile) - this.offset.y, height);
    if (Math.hypot(x, y) < 0.1) return true;
    const before = { ...this.offset };
    this.pan(x * share, y * share);
    return share > 0 && before.x === this.offset.x && before.y === this.offset.y;
  }

  /** From pixels of the screen to the view's steps. */
  toView({ x, y }: Point): Point {
    const { width, height, scale } = this.frame;
    return {
      x: this.offset.x + (x - width / 2) / scale,
      y: this.offset.y + (y - height / 2) / scale,
    };
  }

  dispose(): void {
    this.sheet.view.dispose();
    this.projector.dispose();
  }

  /** In degrees. Cells count along rows, and the next but one is level in every pattern. */
  #rowSlant(cell: number): number {
    for (const way of [1, -1]) {
      const tile = this.sheet.beside(0, cell + 2 * way);
      if (tile < 0) continue;
      const [x, y] = [way * this.sheet.x(tile), way * this.sheet.y(tile)];
      const slant = (Math.atan2(this.settings.isometric ? 2 * y : y, x) * 180) / Math.PI;
      return this.settings.isometric ? slant - 45 : slant;
    }
    return 0;
  }

  #hop(x: number, y: number): boolean {
    const { sheet, offset } = this;
    const to = { x: offset.x + x, y: offset.y + y };
    const tile = sheet.view.tileAt(to);
    if (tile === undefined || (x === 0 && y === 0)) return false;
    offset.x = to.x - (tile ? sheet.x(tile) - sheet.x(0) : 0);
    offset.y = to.y - (tile ? sheet.y(tile) - sheet.y(0) : 0);
    if (tile) this.#centreOn(sheet.view.cells[tile], true);
    return true;
  }

  #centreOn(cell: number, carry: boolean, north = 0): void {
    const { width, height, scale } = this.frame;
    const { projection, isometric } = this.settings;
    const steps = (pixels: number) =>
      Math.ceil(pixels / scale) + MARGINS[isometric ? 'tilted' : 'level'];
    this.options = { width: steps(width), height: steps(height), projection, isometric };
    const old = (this.sheet as Sheet | undefined)?.view;
    const made = timeOnce(() =>
      this.projector.view(cell, { ...this.options, north, previous: carry ? old : undefined }),
    );
    this.sheet = new Sheet(made.value);
    this.ms = made.ms;
    old?.dispose();
  }
}
