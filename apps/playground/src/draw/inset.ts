import type { Game } from '../model/game.js';
import { CellImage } from './cell-image.js';
import { COLOURS } from './colour.js';
import {
  addCircle,
  addSegment,
  drawFlag,
  drawUnit,
  contextOf,
  strokeOutlined,
  type Context,
  type Pixel,
} from './shapes-2d.js';

/** A small picture of much of the world, with the unit, its path and the map's centre on it. */
export abstract class Inset {
  protected image = new CellImage(1, 1);
  /** Whether the image must be rasterised again. */
  protected stale = true;
  #groundRevision = -1;
  readonly #context: Context;

  constructor(
    private readonly canvas: OffscreenCanvas,
    protected readonly game: Game,
  ) {
    this.#context = contextOf(canvas);
  }

  /** Fills the image with cells. */
  protected abstract rasterise(): void;

  /** The pixel of a cell, unless the cell is hidden or outside the picture. */
  protected abstract pixelOf(cell: number): Pixel | undefined;

  /** The cell at a point, whose x and y run from 0 to 1. */
  cellAt(x: number, y: number): number | undefined {
    const { cells, width, height } = this.image;
    const pixel = this.image.pixelAt(x * width, y * height);
    return pixel >= 0 && cells[pixel] >= 0 ? cells[pixel] : undefined;
  }

  draw(colours: Uint32Array, centre: number): void {
    const { canvas, game } = this;
    const zoom = 1 + canvas.width / 500;
    const context = this.#context;
    if (canvas.width !== this.image.width || canvas.height !== this.image.height) {
      this.image = new CellImage(canvas.width, canvas.height);
      this.stale = true;
    }
    if (this.stale) {
      this.image.clear();
      this.rasterise();
    }
    if (this.stale || this.#groundRevision !== game.revisions.ground) this.image.recolour(colours);
    [this.stale, this.#groundRevision] = [false, game.revisions.ground];
    this.image.show(context);
    context.beginPath();
    let last: Pixel | undefined;
    for (const cell of game.path.value?.cells ?? []) {
      const pixel = this.pixelOf(cell);
      if (pixel && last && Math.hypot(pixel[0] - last[0], pixel[1] - last[1]) < canvas.width / 8)
        addSegment(context, last, pixel);
      last = pixel;
    }
    strokeOutlined(context, COLOURS.path, COLOURS.white, 1.5 * zoom);
    const [middle, unit] = [this.pixelOf(centre), this.pixelOf(game.unit)];
    context.beginPath();
    if (middle) addCircle(context, ...middle, canvas.width / 22);
    strokeOutlined(context, COLOURS.white, COLOURS.background, zoom);
    const flag = game.places.goal === undefined ? undefined : this.pixelOf(game.places.goal);
    if (flag) drawFlag(context, flag, 9 * zoom);
    if (unit) drawUnit(context, unit, 3 * zoom);
  }
}
