import type { Game } from '../model/game.js';
import { CellImage } from './cell-image.js';
import { INK } from './colour.js';
import { addCircle, addSegment, drawUnit, penOf, strokeCased, type Pen, type Spot } from './pen.js';

/** A small picture of much of the world, with the unit, its path and the map's centre on it. */
export abstract class Inset {
  protected image = new CellImage(1, 1);
  /** The cells have moved since they were laid out. */
  protected stale = true;
  #lighting = -1;
  readonly #pen: Pen;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    protected readonly game: Game,
  ) {
    this.#pen = penOf(canvas);
  }

  /** Fills the image with cells. */
  protected abstract layOut(): void;

  /** The pixel of a cell, if it is in sight. */
  protected abstract spot(cell: number): Spot | undefined;

  /** The cell at a point, whose x and y run from 0 to 1. */
  cellAt(x: number, y: number): number | undefined {
    const { cells, width, height } = this.image;
    const pixel = this.image.pixelAt(x * width, y * height);
    return pixel >= 0 && cells[pixel] >= 0 ? cells[pixel] : undefined;
  }

  draw(colours: Uint32Array, centre: number): void {
    const { canvas, game } = this;
    const zoom = 1 + canvas.width / 500;
    const pen = this.#pen;
    if (canvas.width !== this.image.width || canvas.height !== this.image.height) {
      this.image = new CellImage(canvas.width, canvas.height);
      this.stale = true;
    }
    if (this.stale) {
      this.image.clear();
      this.layOut();
    }
    if (this.stale || this.#lighting !== game.lighting) this.image.recolour(colours);
    [this.stale, this.#lighting] = [false, game.lighting];
    this.image.show(pen);
    pen.beginPath();
    let last: Spot | undefined;
    for (const cell of game.path?.value.cells ?? []) {
      const spot = this.spot(cell);
      if (spot && last && Math.hypot(spot[0] - last[0], spot[1] - last[1]) < canvas.width / 8)
        addSegment(pen, last, spot);
      last = spot;
    }
    strokeCased(pen, INK.path, INK.white, 1.5 * zoom);
    const [middle, unit] = [this.spot(centre), this.spot(game.unit)];
    pen.beginPath();
    if (middle) addCircle(pen, ...middle, canvas.width / 22);
    strokeCased(pen, INK.white, INK.night, zoom);
    if (unit) drawUnit(pen, unit, 3 * zoom);
  }
}
