/** Draws the cells of the map, and what is marked on them. */
import { GridTiles } from '../model/grid-tiles.js';
import { COLOURS, css, toPixel } from './colour.js';
import { drawBlocks } from './isometric.js';
import { drawBorders, drawCities, drawContours, drawHeights } from './marks.js';
import { drawLines, drawSymbol } from './marks.js';
import type { Painter } from './painter.js';
import { contextOf } from './shapes-2d.js';

/** Below this many pixels a step, a grid shows only its colours. */
const LEAST_DETAILED_SCALE = 7;

let bitmap: OffscreenCanvas | undefined;

/** A grid is a bitmap of one pixel for each cell, or for every few cells when they are that small. */
function drawGrid(painter: Painter, grid: GridTiles): void {
  const { context, scale, styles } = painter;
  const { left, top, right, bottom } = grid.clip(painter.camera.window());
  const stride = Math.max(1, Math.floor(1 / scale));
  const [width, height] = [right - left, bottom - top].map((cells) => Math.ceil(cells / stride));
  if (width <= 0 || height <= 0) return;
  const image = new ImageData(width, height);
  const pixels = new Int32Array(image.data.buffer);
  for (let y = top, at = 0; y < bottom; y += stride) {
    for (let x = left; x < right; x += stride)
      pixels[at++] = toPixel(styles.colours[painter.cellOf(y * grid.width + x)]);
  }
  bitmap = Object.assign(bitmap ?? new OffscreenCanvas(1, 1), { width, height });
  contextOf(bitmap).putImageData(image, 0, 0);
  const [x, y] = [painter.left + left * scale, painter.top + top * scale];
  const [across, down] = [width * stride * scale, height * stride * scale];
  context.imageSmoothingEnabled = scale * painter.density < 2;
  context.drawImage(bitmap, x, y, across, down);
  context.imageSmoothingEnabled = true;
  if (scale < LEAST_DETAILED_SCALE) return;
  context.fillStyle = '#12182322';
  for (let column = 1; column < width; column++)
    context.fillRect(x + column * scale - 0.5, y, 1, down);
  for (let row = 1; row < height; row++) context.fillRect(x, y + row * scale - 0.5, across, 1);
}

function drawPolygons(painter: Painter, tiles: number[]): void {
  const { context, board, styles } = painter;
  // Shrink squares a little, so that the background shows as a grid without any strokes.
  const share = 1 - (board.world.surface.info.pattern === 'square' ? 0.14 : 0) / painter.scale;
  let colour = -1;
  for (const tile of tiles) {
    const cell = painter.cellOf(tile);
    context.beginPath();
    painter.addPolygon(tile, 0, share);
    if (colour !== styles.colours[cell]) context.fillStyle = css((colour = styles.colours[cell]));
    context.fill();
  }
}

export function drawGround(painter: Painter, withHeights: boolean): void {
  const { context, camera, game, isometric } = painter;
  context.fillStyle = COLOURS.background;
  context.fillRect(0, 0, camera.viewport.width, camera.viewport.height);
  const grid = painter.tiles instanceof GridTiles ? painter.tiles : undefined;
  if (grid) drawGrid(painter, grid);
  if (grid && painter.scale < LEAST_DETAILED_SCALE) return;
  const tiles = painter.tiles.within(camera.window(isometric ? 3 : 1.1));
  const known = tiles.filter((tile) => !painter.styles.hidden[painter.cellOf(tile)]);
  if (isometric) drawBlocks(painter, tiles);
  else {
    if (!grid) drawPolygons(painter, tiles);
    for (const tile of known) drawSymbol(painter, tile, painter.cellOf(tile));
    drawContours(painter, known);
  }
  if (game.empire) drawBorders(painter, known);
  drawLines(painter, known);
  if (game.empire) drawCities(painter, game.empire.borders.value.cities);
  if (withHeights) drawHeights(painter, known);
}
