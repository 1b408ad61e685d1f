import type { Point } from 'tilelore';

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/**
 * The columns of a world, laid flat as tiles for drawing. Lengths are in steps, and -1 means no
 * tile. The corners of all the tiles are numbered in one run, clockwise round each tile.
 */
export interface Tiles {
  readonly isometric: boolean;
  column(tile: number): number;
  x(tile: number): number;
  y(tile: number): number;
  /** The tiles whose centres lie in a box. Isometric ones come from back to front. */
  within(box: Box): number[];
  /** All tiles of a column. A small wrapped world shows a column many times. */
  tilesOf(column: number): number[];
  /** The column's tile that is nearest to a point. */
  nearest(column: number, x: number, y: number): number;
  /** The tile of a neighbouring column that lies next to this one. */
  beside(tile: number, column: number): number;
  at(point: Point): number;
  /** The tile that a direction key leads to. The directions run clockwise from up. */
  towards(tile: number, direction: number): number;
  /** A tile's corners end where those of the next tile begin. */
  firstCorner(tile: number): number;
  cornerX(corner: number): number;
  cornerY(corner: number): number;
  /** The tile on the far side of the edge that starts at a corner. */
  across(tile: number, corner: number): number;
}

export function nextCorner(tiles: Tiles, tile: number, corner: number): number {
  return corner + 1 < tiles.firstCorner(tile + 1) ? corner + 1 : tiles.firstCorner(tile);
}

export function boxAround(points: Iterable<Point>): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
  }
  return box;
}
