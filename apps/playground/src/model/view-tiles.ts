import { NONE, type Point, type View } from 'tilelore';
import { nextCorner, type Box, type Tiles } from './tiles.js';

/** Tiles further apart than this many steps are not neighbours, though their cells may be. */
const NEIGHBOUR_DISTANCE = 2.6;
const UNKNOWN = -2;

/** The tiles of one of the library's views, indexed by cell and by shared edge. */
export class ViewTiles implements Tiles {
  readonly isometric: boolean;
  readonly #first = new Map<number, number>();
  readonly #next: Int32Array;
  readonly #across: Int32Array;

  constructor(readonly view: View) {
    const { cells } = view;
    this.isometric = view.isometric;
    this.#next = new Int32Array(cells.length);
    for (let tile = cells.length - 1; tile >= 0; tile--) {
      this.#next[tile] = this.#first.get(cells[tile]) ?? -1;
      this.#first.set(cells[tile], tile);
    }
    this.#across = new Int32Array(view.polygons.first[cells.length]).fill(UNKNOWN);
  }

  column(tile: number): number {
    return this.view.cells[tile];
  }

  x(tile: number): number {
    return this.view.centres[2 * tile];
  }

  y(tile: number): number {
    return this.view.centres[2 * tile + 1];
  }

  within({ left, top, right, bottom }: Box): number[] {
    const tiles = [];
    for (let tile = 0; tile < this.view.cells.length; tile++) {
      const x = this.x(tile);
      const y = this.y(tile);
      if (x > left && x < right && y > top && y < bottom) tiles.push(tile);
    }
    return this.isometric ? tiles.sort((a, b) => this.y(a) - this.y(b)) : tiles;
  }

  tilesOf(column: number): number[] {
    const tiles = [];
    for (let tile = this.#first.get(column) ?? -1; tile >= 0; tile = this.#next[tile])
      tiles.push(tile);
    return tiles;
  }

  nearest(column: number, x: number, y: number, within = Infinity): number {
    let found = -1;
    let least = within * within;
    for (let tile = this.#first.get(column) ?? -1; tile >= 0; tile = this.#next[tile]) {
      const distance = (this.x(tile) - x) ** 2 + (this.y(tile) - y) ** 2;
      if (distance < least) [found, least] = [tile, distance];
    }
    return found;
  }

  beside(tile: number, column: number): number {
    return this.nearest(column, this.x(tile), this.y(tile), NEIGHBOUR_DISTANCE);
  }

  at(point: Point): number {
    return this.view.tileAt(point) ?? -1;
  }

  towards(tile: number, direction: number): number {
    const next = this.view.tile(tile).moves[direction];
    return next === NONE ? -1 : next;
  }

  firstCorner(tile: number): number {
    return this.view.polygons.first[tile];
  }

  cornerX(corner: number): number {
    return this.view.polygons.points[2 * corner];
  }

  cornerY(corner: number): number {
    return this.view.polygons.points[2 * corner + 1];
  }

  across(tile: number, corner: number): number {
    if (this.#across[corner] === UNKNOWN) {
      const next = nextCorner(this, tile, corner);
      const x = 0.55 * (this.cornerX(corner) + this.cornerX(next)) - 0.1 * this.x(tile);
      const y = 0.55 * (this.cornerY(corner) + this.cornerY(next)) - 0.1 * this.y(tile);
      this.#across[corner] = this.at({ x, y });
    }
    return this.#across[corner];
  }
}
