import { Projector, type Point, type ViewOptions } from 'tilelore';
import type { Board } from './board.js';
import { GridTiles } from './grid-tiles.js';
import type { Settings } from './settings.js';
import { timeOnce } from './stopwatch.js';
import { boxAround, type Box, type Tiles } from './tiles.js';
import { ViewTiles } from './view-tiles.js';

/** The closest zoom, in pixels per step. */
const MOST_SCALE = 96;
/** A view of more tiles than this would be slow to make at each frame. */
const MOST_TILES = 6000;
/** How many steps a view extends beyond the canvas, so that tiles on its border are drawn. */
const MARGINS = { topDown: 4, isometric: 6 };

export interface Viewport {
  width: number;
  height: number;
  scale: number;
}

const clamp = (value: number, least: number, most: number) =>
  Math.min(most, Math.max(least, value));

/**
 * Scrolls over any surface. The map slides by `offset` until another tile is in the middle. The
 * camera then makes a view centred on that tile, which keeps the rotation of the previous view.
 * A grid that is seen from above needs no view, and `offset` then counts from its corner.
 */
export class Camera {
  tiles!: Tiles;
  readonly offset: Point = { x: 0, y: 0 };
  /** The level that is shown. */
  level: number;
  /** How long the last view took to make, and its options. */
  ms = 0;
  options: ViewOptions = {};
  /** It rises whenever `tiles` is replaced. */
  viewCount = 0;
  readonly projector: Projector;

  constructor(
    private readonly board: Board,
    private settings: Settings,
    public viewport: Viewport,
    cell: number,
  ) {
    this.projector = new Projector(board.world);
    this.level = board.level(cell);
    this.viewport = { ...viewport, scale: clamp(viewport.scale, this.#leastScale, MOST_SCALE) };
    this.jumpTo(cell);
  }

  /** The column in the middle of the screen. */
  get centre(): number {
    return this.tiles instanceof GridTiles ? this.tiles.at(this.offset) : this.tiles.column(0);
  }

  /** What the canvas shows, and `margin` steps more on each side. */
  window(margin = 0): Box {
    const { offset, viewport } = this;
    const [x, y] = [viewport.width, viewport.height].map(
      (side) => side / 2 / viewport.scale + margin,
    );
    return { left: offset.x - x, top: offset.y - y, right: offset.x + x, bottom: offset.y + y };
  }

  setSettings(settings: Settings): void {
    const { centre } = this;
    const turned = settings.isometric !== this.settings.isometric;
    this.settings = settings;
    this.viewport.scale = Math.max(this.viewport.scale, this.#leastScale);
    if (turned) this.jumpTo(centre);
    else this.resize({});
  }

  resize(change: Partial<Viewport>): void {
    this.viewport = { ...this.viewport, ...change };
    this.viewport.scale = clamp(this.viewport.scale, this.#leastScale, MOST_SCALE);
    if (!this.#showsGrid) this.#centreOn(this.centre, true);
  }

  /** Zooms, and keeps what lies under a pixel in its place. */
  zoom(factor: number, about?: Point): void {
    const before = about && this.toView(about);
    this.resize({ scale: factor * this.viewport.scale });
    const after = about && this.toView(about);
    if (before && after) this.pan(before.x - after.x, before.y - after.y);
  }

  /**
   * Centres on a cell with north up. On a Möbius strip or Klein bottle it keeps rows horizontal
   * instead.
   */
  jumpTo(cell: number): void {
    const { shape, width, height } = this.board.world.surface.info;
    const column = this.board.column(cell);
    if (this.#showsGrid) {
      this.#replaceTiles(new GridTiles(width, height));
      Object.assign(this.offset, { x: this.tiles.x(column), y: this.tiles.y(column) });
      return;
    }
    this.#centreOn(column, false);
    if (shape === 'mobius' || shape === 'klein') this.#centreOn(cell, false, -this.#rowAngle(cell));
    this.offset.x = this.offset.y = 0;
  }

  /**
   * Zooms and scrolls to show some cells, with `margin` steps round them. `covered` pixels on the
   * right are left for what floats over the map.
   */
  frame(cells: ArrayLike<number>, margin: number, mostScale: number, covered: number): void {
    this.viewport.scale = this.#leastScale;
    this.jumpTo(cells[cells.length >> 1]);
    const { tiles, offset, viewport } = this;
    const shown = Array.from(cells, (cell) => this.tileOf(cell)).filter((tile) => tile >= 0);
    const box = boxAround(shown.map((tile) => ({ x: tiles.x(tile), y: tiles.y(tile) })));
    const scale = Math.min(
      mostScale,
      (viewport.width - covered) / (box.right - box.left + 2 * margin),
      viewport.height / (box.bottom - box.top + 2 * margin),
    );
    const [x, y] = [(box.left + box.right) / 2 - offset.x, (box.top + box.bottom) / 2 - offset.y];
    this.resize({ scale });
    this.pan(x + covered / 2 / this.viewport.scale, y);
  }

  /** Moves by a number of steps, sliding along the world's edge if it meets one. */
  pan(x: number, y: number): void {
    const { tiles, offset } = this;
    if (tiles instanceof GridTiles) {
      offset.x = clamp(offset.x + x, 0.5, tiles.width - 0.5);
      offset.y = clamp(offset.y + y, 0.5, tiles.height - 0.5);
      return;
    }
    const pieces = Math.ceil(Math.hypot(x, y) / this.#longestPan);
    for (let piece = 0; piece < pieces; piece++) {
      if (this.#panOnce(x / pieces, y / pieces)) continue;
      const across = [1, 2, 4].some((part) => this.#panOnce(x / pieces / part, 0));
      const down = [1, 2, 4].some((part) => this.#panOnce(0, y / pieces / part));
      if (!across && !down) return;
    }
  }

  /** The cell's tile that is nearest to the middle of the screen, or -1. */
  tileOf(cell: number): number {
    return this.tiles.nearest(this.board.column(cell), this.offset.x, this.offset.y);
  }

  /** Pans a fraction of the way to bringing a cell well in view. Returns true once it is there. */
  approach(cell: number, share: number): boolean {
    const tile = this.tileOf(cell);
    if (tile < 0) {
      this.jumpTo(cell);
      return false;
    }
    const { width, height, scale } = this.viewport;
    const excess = (steps: number, pixels: number) =>
      Math.sign(steps) * Math.max(0, Math.abs(steps) - (0.25 * pixels) / scale);
    const x = excess(this.tiles.x(tile) - this.offset.x, width);
    const y = excess(this.tiles.y(tile) - this.offset.y, height);
    if (Math.hypot(x, y) < 0.1) return true;
    const before = { ...this.offset };
    this.pan(x * share, y * share);
    return share > 0 && before.x === this.offset.x && before.y === this.offset.y;
  }

  /** Converts pixels of the canvas to the tiles' coordinates, which are in steps. */
  toView({ x, y }: Point): Point {
    const { width, height, scale } = this.viewport;
    return {
      x: this.offset.x + (x - width / 2) / scale,
      y: this.offset.y + (y - height / 2) / scale,
    };
  }

  get #showsGrid(): boolean {
    return this.board.isGrid && !this.settings.isometric;
  }

  get #leastScale(): number {
    const { width, height } = this.viewport;
    const { info } = this.board.world.surface;
    if (this.#showsGrid) return Math.min(8, width / 2 / info.width, height / 2 / info.height);
    return Math.max(5, Math.sqrt((width * height) / MOST_TILES));
  }

  /**
   * A pan is split into pieces of at most this many steps. The old view then holds the new centre,
   * and on a small wrapped world the right copy of it.
   */
  get #longestPan(): number {
    const { width = 0, height = 0 } = this.options;
    return Math.max(2, Math.min(Math.sqrt(this.board.columns) / 16, width / 3, height / 3));
  }

  /** The angle of a cell's row, in degrees. Cells two apart in a row are level in every pattern. */
  #rowAngle(cell: number): number {
    for (const sign of [1, -1]) {
      const tile = this.tiles.beside(0, cell + 2 * sign);
      if (tile < 0) continue;
      const [x, y] = [sign * this.tiles.x(tile), sign * this.tiles.y(tile)];
      const angle = (Math.atan2(this.settings.isometric ? 2 * y : y, x) * 180) / Math.PI;
      return this.settings.isometric ? angle - 45 : angle;
    }
    return 0;
  }

  #panOnce(x: number, y: number): boolean {
    const { tiles, offset } = this;
    const to = { x: offset.x + x, y: offset.y + y };
    const tile = tiles.at(to);
    if (tile < 0 || (x === 0 && y === 0)) return false;
    offset.x = to.x - (tile ? tiles.x(tile) - tiles.x(0) : 0);
    offset.y = to.y - (tile ? tiles.y(tile) - tiles.y(0) : 0);
    if (tile) this.#centreOn(tiles.column(tile), true);
    return true;
  }

  #centreOn(cell: number, keepRotation: boolean, north = 0): void {
    const { width, height, scale } = this.viewport;
    const { projection, isometric } = this.settings;
    const steps = (pixels: number) =>
      Math.ceil(pixels / scale) + MARGINS[isometric ? 'isometric' : 'topDown'];
    this.options = { width: steps(width), height: steps(height), projection, isometric };
    const previous = keepRotation && this.tiles instanceof ViewTiles ? this.tiles.view : undefined;
    const made = timeOnce(() => this.projector.view(cell, { ...this.options, north, previous }));
    this.ms = made.ms;
    this.#replaceTiles(new ViewTiles(made.value));
  }

  #replaceTiles(tiles: Tiles): void {
    if (this.tiles instanceof ViewTiles) this.tiles.view.dispose();
    this.tiles = tiles;
    this.viewCount++;
  }
}
