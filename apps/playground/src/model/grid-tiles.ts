import type { Point } from 'tilelore';
import type { Box, Tiles } from './tiles.js';

/** The eight directions, clockwise from up. */
const DX = [0, 1, 1, 1, 0, -1, -1, -1];
const DY = [-1, -1, 0, 1, 1, 1, 0, -1];

/** A rectangle of squares seen from above. It needs no view, so a million tiles can be on screen. */
export class GridTiles implements Tiles {
  readonly isometric = false;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {}

  column(tile: number): number {
    return tile;
  }

  x(tile: number): number {
    return (tile % this.width) + 0.5;
  }

  y(tile: number): number {
    return Math.floor(tile / this.width) + 0.5;
  }

  /** The whole columns and rows that meet a box. `right` and `bottom` lie one past the last. */
  clip({ left, top, right, bottom }: Box): Box {
    return {
      left: Math.max(0, Math.floor(left)),
      top: Math.max(0, Math.floor(top)),
      right: Math.min(this.width, Math.ceil(right)),
      bottom: Math.min(this.height, Math.ceil(bottom)),
    };
  }

  within(box: Box): number[] {
    const { left, top, right, bottom } = this.clip(box);
    const tiles = [];
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) tiles.push(y * this.width + x);
    }
    return tiles;
  }

  tilesOf(column: number): number[] {
    return [column];
  }

  nearest(column: number): number {
    return column;
  }

  beside(tile: number, column: number): number {
    const apart = Math.hypot(this.x(tile) - this.x(column), this.y(tile) - this.y(column));
    return apart < 2 ? column : -1;
  }

  at({ x, y }: Point): number {
    const inside = x >= 0 && y >= 0 && x < this.width && y < this.height;
    return inside ? Math.floor(y) * this.width + Math.floor(x) : -1;
  }

  towards(tile: number, direction: number): number {
    return this.at({ x: this.x(tile) + DX[direction], y: this.y(tile) + DY[direction] });
  }

  firstCorner(tile: number): number {
    return 4 * tile;
  }

  cornerX(corner: number): number {
    return this.x(corner >> 2) + DX[(2 * (corner & 3) + 7) % 8] / 2;
  }

  cornerY(corner: number): number {
    return this.y(corner >> 2) + DY[(2 * (corner & 3) + 7) % 8] / 2;
  }

  across(tile: number, corner: number): number {
    return this.towards(tile, 2 * (corner & 3));
  }
}
