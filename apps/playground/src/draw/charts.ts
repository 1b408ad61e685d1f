/** Small flat pictures of much of a world, for the minimap and for watching a search. */
import type { Board } from '../model/board.js';
import { GridTiles } from '../model/grid-tiles.js';
import type { Box } from '../model/tiles.js';
import type { ViewTiles } from '../model/view-tiles.js';
import type { CellImage } from './cell-image.js';
import type { Pixel } from './shapes-2d.js';

export interface Chart {
  /** The pixels of one step. */
  scale: number;
  rasterise(level: number): void;
  pixelOf(cell: number): Pixel | undefined;
}

/** The whole of a flat world. */
export function wholeBox({ world }: Board): Box {
  const { width, height } = world.surface.info;
  const far = world.surface.centre(world.cellAt(width - 1, height - 1));
  return { left: -0.5, top: -0.5, right: far.x + 1, bottom: far.y + 1 };
}

/** A box of a flat world, centred in the image. Each pixel asks which cell it lies on. */
export function flatChart(board: Board, image: CellImage, box: Box): Chart {
  const { surface } = board.world;
  const scale = Math.min(
    image.width / (box.right - box.left),
    image.height / (box.bottom - box.top),
  );
  const left = (box.left + box.right - image.width / scale) / 2;
  const top = (box.top + box.bottom - image.height / scale) / 2;
  const grid = board.isGrid ? new GridTiles(surface.info.width, surface.info.height) : undefined;
  const whole = wholeBox(board);
  const columnAt = (x: number, y: number) => {
    if (grid) return grid.at({ x, y });
    const inside = x > whole.left && x < whole.right && y > whole.top && y < whole.bottom;
    return (inside ? surface.cellAtPoint({ x, y }) : undefined) ?? -1;
  };
  return {
    scale,
    rasterise: (level) =>
      image.sample((x, y) => {
        const column = columnAt(left + x / scale, top + y / scale);
        return column < 0 ? -1 : board.topCell(column, level);
      }),
    pixelOf(cell) {
      const column = board.column(cell);
      const { x, y } = grid ? { x: grid.x(column), y: grid.y(column) } : surface.centre(column);
      return [(x - left) * scale, (y - top) * scale];
    },
  };
}

/** One of the library's views, as wide as the image. */
export function viewChart(image: CellImage, tiles: ViewTiles): Chart {
  const { cells, polygons, width } = tiles.view;
  const scale = image.width / width;
  return {
    scale,
    rasterise() {
      const { first, points } = polygons;
      const polygon = new Float32Array(2 * 256);
      for (let tile = 0; tile < cells.length; tile++) {
        const count = Math.min(256, first[tile + 1] - first[tile]);
        for (let corner = 0, at = 2 * first[tile]; corner < count; corner++, at += 2) {
          polygon[2 * corner] = image.width / 2 + scale * points[at];
          polygon[2 * corner + 1] = image.height / 2 + scale * points[at + 1];
        }
        image.fill(polygon, count, cells[tile], 0, 256);
      }
    },
    pixelOf(cell) {
      const tile = tiles.nearest(cell, 0, 0);
      if (tile < 0) return undefined;
      return [image.width / 2 + scale * tiles.x(tile), image.height / 2 + scale * tiles.y(tile)];
    },
  };
}
