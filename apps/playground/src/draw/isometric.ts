/** Draws cells as blocks, from back to front and storey by storey. */
import { NONE } from 'tilelore';
import { nextCorner } from '../model/tiles.js';
import { BACKGROUND, css, mix } from './colour.js';
import { drawSymbol } from './marks.js';
import type { Painter } from './painter.js';
import { lerp, stroke, type Context, type Pixel } from './shapes-2d.js';

/** In steps: the thickness of a floor, and the height of a window on the storey that is shown. */
const FLOOR_THICKNESS = 0.12;
const PANE_HEIGHT = 0.5;
const TREADS = 4;

/** Fills the upright face that stands on a line, between two heights above it. */
function fillFace(
  context: Context,
  [from, to]: Pixel[],
  low: number,
  high: number,
  fill: string,
): void {
  context.beginPath();
  context.moveTo(from[0], from[1] - high);
  context.lineTo(to[0], to[1] - high);
  context.lineTo(to[0], to[1] - low);
  context.lineTo(from[0], from[1] - low);
  context.closePath();
  context.fillStyle = fill;
  context.fill();
}

function drawPane(context: Context, [from, to]: Pixel[], low: number, high: number): void {
  for (const start of [0.08, 0.5]) {
    const half = [lerp(from, to, start), lerp(from, to, start + 0.42)];
    fillFace(context, half, low, high, '#8fd3ffb8');
    stroke(context, '#f4f7fb', 1.5);
  }
}

function drawSides(painter: Painter, tile: number, cell: number, isWindow: boolean): void {
  const { context, tiles, board, styles } = painter;
  const [lift, level] = [painter.lift(cell), board.level(cell)];
  const floor = Math.min(lift, painter.floor(level)) - FLOOR_THICKNESS * painter.scale;
  for (let corner = tiles.firstCorner(tile); corner < tiles.firstCorner(tile + 1); corner++) {
    const next = nextCorner(tiles, tile, corner);
    if (tiles.cornerX(next) > tiles.cornerX(corner) - 0.01) continue;
    // The tile in front hides all of the side that is below its own top.
    const across = tiles.across(tile, corner);
    const front = across < 0 ? NONE : tiles.column(across) + level * board.columns;
    const bottom = front === NONE || board.isAir(front) ? floor : painter.lift(front);
    if (bottom > lift - 0.5) continue;
    const line = [painter.corner(corner, 0), painter.corner(next, 0)];
    const shade = tiles.cornerY(next) > tiles.cornerY(corner) ? 0.42 : 0.24;
    fillFace(context, line, bottom, lift, css(mix(styles.colours[cell], BACKGROUND, shade)));
    if (isWindow && level < painter.camera.level)
      drawPane(context, line, bottom + 0.25 * (lift - bottom), lift - 0.15 * (lift - bottom));
  }
}

/** A line across a square tile, `share` of the way from the edge that starts at its `side`. */
function lineAcross(painter: Painter, tile: number, side: number, share: number): Pixel[] {
  const first = painter.tiles.firstCorner(tile);
  const corners = [0, 1, 2, 3].map((at) => painter.corner(first + at, 0));
  // Whichever corner the view lists first, count from the one at the back.
  const back = corners.findIndex(([, y]) => corners.every((other) => y <= other[1]));
  const [a, b, c, d] = [0, 1, 2, 3].map((at) => corners[(back + side + at) % 4]);
  return [lerp(a, d, share), lerp(b, c, share)];
}

/** A flight that rises from the floor, or whose treads darken as it sinks below the floor. */
function drawStairs(painter: Painter, tile: number, cell: number, rises: boolean): void {
  const { context, scale } = painter;
  const floor = painter.lift(cell);
  for (let tread = 0; tread < TREADS; tread++) {
    const [back, front] = [tread, tread + 1].map((at) => lineAcross(painter, tile, 0, at / TREADS));
    const top = floor + (rises ? 0.8 * scale * (1 - tread / TREADS) : 0);
    if (rises) {
      fillFace(context, front, floor, top, '#9a6a35');
      fillFace(context, [back[1], front[1]], floor, top, '#6f4a22');
    }
    context.beginPath();
    for (const [x, y] of [back[0], back[1], front[1], front[0]]) context.lineTo(x, y - top);
    context.closePath();
    context.fillStyle = css(mix(0xffe9bd, BACKGROUND, rises ? 0 : 0.85 - (0.85 * tread) / TREADS));
    context.fill();
    stroke(context, '#4a3216', 1);
  }
}

function drawBlock(painter: Painter, tile: number, cell: number): void {
  const { context, board, styles, tiles } = painter;
  const { symbol, link } = styles.details.of(cell);
  const isSquare = tiles.firstCorner(tile + 1) - tiles.firstCorner(tile) === 4;
  const isWindow = !styles.hidden[cell] && (symbol === 'window' || symbol === 'sideWindow');
  const lift = painter.lift(cell);
  drawSides(painter, tile, cell, isWindow);
  context.beginPath();
  painter.addPolygon(tile, lift);
  context.fillStyle = css(styles.colours[cell]);
  context.fill();
  if (styles.hidden[cell] || symbol === 'crate') return;
  if (link !== undefined && isSquare) return drawStairs(painter, tile, cell, link > cell);
  if (!isWindow) return drawSymbol(painter, tile, cell);
  if (!isSquare || board.level(cell) < painter.camera.level) return;
  const line = lineAcross(painter, tile, symbol === 'window' ? 0 : 1, 0.5);
  drawPane(context, line, lift, lift + PANE_HEIGHT * painter.scale);
}

export function drawBlocks(painter: Painter, tiles: number[]): void {
  const { board } = painter;
  for (const level of painter.levels) {
    for (const tile of tiles) {
      const cell = painter.tiles.column(tile) + level * board.columns;
      if (!board.isAir(cell)) drawBlock(painter, tile, cell);
    }
  }
}
