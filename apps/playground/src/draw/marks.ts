/** What is drawn on the ground: symbols, coasts, rivers, roads, walls on edges, borders and cities. */
import { NONE } from 'tilelore';
import type { LineKind } from './cell-details.js';
import { COLOURS, css, nationColour } from './colour.js';
import type { Painter } from './painter.js';
import { addSegment, drawLabel, lerp, stroke, type Pixel } from './shapes-2d.js';
import { sprite, type SymbolName } from './symbols.js';

/** In the order of drawing. Widths are in steps. */
const LINES: Record<LineKind, { colour: string; width: number; outline?: string }> = {
  stream: { colour: COLOURS.river, width: 0.14 },
  river: { colour: COLOURS.river, width: 0.17 },
  road: { colour: '#f3dfb2', width: 0.12, outline: '#5a3d1e' },
  fence: { colour: '#c89a62', width: 0.09, outline: '#3d2c1a' },
  door: { colour: '#c0692a', width: 0.18 },
  wall: { colour: COLOURS.background, width: 0.15 },
  rim: { colour: COLOURS.hole, width: 0.2, outline: COLOURS.background },
};

const MOST_LABELS = 6;
const LEAST_SIGNED_SCALE = 10;

function drawSprite(painter: Painter, symbol: SymbolName, [x, y]: Pixel, side: number): void {
  const { density } = painter;
  // Snap to whole pixels of the canvas, where drawImage() is a plain copy.
  const size = Math.round(side * density);
  const snap = (at: number) => Math.round(at * density - size / 2) / density;
  painter.context.drawImage(sprite(symbol, size), snap(x), snap(y), size / density, size / density);
}

export function drawSymbol(painter: Painter, tile: number, cell: number): void {
  const { symbol } = painter.styles.details.of(cell);
  if (!symbol) return;
  const [x, y] = painter.pixelOf(tile, cell);
  drawSprite(painter, symbol, [x, painter.isometric ? y - 0.14 * painter.scale : y], painter.scale);
}

export function drawContours(painter: Painter, tiles: number[]): void {
  const { contourLevels, hidden } = painter.styles;
  let level = 0;
  const lower = (other: number) => other !== NONE && contourLevels[other] < level && !hidden[other];
  painter.context.beginPath();
  for (const tile of tiles) {
    const cell = painter.cellOf(tile);
    level = contourLevels[cell];
    if (painter.board.neighbours(cell).some(lower)) painter.addEdges(tile, cell, lower);
  }
  stroke(painter.context, '#12182380', 1);
}

function addLine(painter: Painter, kind: LineKind, tile: number, to: number): void {
  const cell = painter.cellOf(tile);
  // Both cells list a line between them, so one of them draws it. A cut in the view may part a rim.
  if (to < cell && kind !== 'stream' && kind !== 'rim' && !painter.styles.hidden[to]) return;
  if (kind !== 'road' && kind !== 'stream')
    return painter.addEdges(tile, cell, (other) => other === to);
  const next = painter.beside(tile, to);
  if (next < 0) return;
  const [start, end] = [painter.pixelOf(tile, cell), painter.pixelOf(next, to)];
  addSegment(painter.context, start, lerp(start, end, painter.board.terrain(to)?.water ? 0.5 : 1));
}

export function drawLines(painter: Painter, tiles: number[]): void {
  const { context, styles, scale } = painter;
  const linesOf = (tile: number) => styles.details.of(painter.cellOf(tile)).lines;
  const all = tiles
    .filter((tile) => linesOf(tile).length)
    .flatMap((tile) => linesOf(tile).map((line) => ({ tile, ...line })));
  for (const [kind, { colour, width, outline }] of Object.entries(LINES)) {
    const lines = all.filter((line) => line.kind === kind);
    if (!lines.length) continue;
    context.beginPath();
    for (const line of lines) addLine(painter, line.kind, line.tile, line.to);
    if (outline) stroke(context, outline, width * scale + 2);
    stroke(context, colour, width * scale);
  }
}

/** Each nation's border lies a little inside its land, so that two neighbours' both show. */
export function drawBorders(painter: Painter, tiles: number[]): void {
  const { context, styles, scale } = painter;
  const nationOf = (tile: number) => styles.nations[painter.cellOf(tile)];
  for (const nation of new Set(tiles.map(nationOf))) {
    if (!nation) continue;
    const isForeign = (other: number) => styles.nations[other] !== nation;
    context.beginPath();
    for (const tile of tiles.filter((each) => nationOf(each) === nation)) {
      const cell = painter.cellOf(tile);
      if (!painter.board.neighbours(cell).some(isForeign)) continue;
      const centre = painter.pixelOf(tile, cell);
      for (const [from, to] of painter.edgesOf(tile, cell, isForeign)) {
        const middle = lerp(from, to, 0.5);
        const [dx, dy] = [0.1 * (centre[0] - middle[0]), 0.1 * (centre[1] - middle[1])];
        addSegment(context, [from[0] + dx, from[1] + dy], [to[0] + dx, to[1] + dy]);
      }
    }
    stroke(context, css(nationColour(nation)), Math.max(1.5, 0.1 * scale));
  }
}

export function drawCities(painter: Painter, cities: number[]): void {
  const radius = Math.max(5, 0.42 * painter.scale);
  for (const city of cities.filter((cell) => !painter.styles.hidden[cell])) {
    const colour = css(nationColour(painter.styles.nations[city]));
    for (const pixel of painter.pixelsOf(city)) {
      painter.context.beginPath();
      painter.context.roundRect(pixel[0] - radius, pixel[1] - radius, 2 * radius, 2 * radius, 4);
      painter.context.fillStyle = colour;
      painter.context.fill();
      stroke(painter.context, COLOURS.white, 1.5);
      drawSprite(painter, 'city', pixel, 2.2 * radius);
    }
  }
}

/** Names the stairs and the holes that are on screen. */
export function drawSigns(painter: Painter): void {
  const { board, styles, scale } = painter;
  if ((!board.holes && board.levels === 1) || scale < LEAST_SIGNED_SCALE) return;
  const placed: Pixel[] = [];
  for (const tile of painter.tiles.within(painter.camera.window(-1))) {
    const cell = painter.cellOf(tile);
    if (styles.hidden[cell]) continue;
    const { link, lines } = styles.details.of(cell);
    const isRim = lines.length > 0 && lines[0].kind === 'rim';
    if (!isRim && (link === undefined || board.level(link) === board.level(cell))) continue;
    const [x, y] = painter.pixelOf(tile, cell);
    const room = isRim ? 9 * scale : 0;
    if (placed.some((other) => Math.hypot(other[0] - x, other[1] - y) < room)) continue;
    if (placed.push([x, y]) > MOST_LABELS) return;
    const rises = link !== undefined && link > cell;
    const stairs = board.isBuilding ? `Stairs ${rises ? 'up' : 'down'}` : 'Stairs';
    const text = isRim ? (board.holes === 'paper' ? 'Hole' : 'Tunnel') : stairs;
    const above = painter.isometric && rises ? 1.05 : 0.5;
    drawLabel(painter.context, [x, y - above * scale - 11], text);
  }
}

/** Labels each cell with its elevation, in height steps. */
export function drawHeights(painter: Painter, tiles: number[]): void {
  const { context, board, scale } = painter;
  context.font = `700 ${0.4 * scale}px system-ui, sans-serif`;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  context.fillStyle = COLOURS.background;
  context.strokeStyle = '#ffffffb0';
  context.lineWidth = 2.5;
  for (const tile of tiles) {
    const cell = painter.cellOf(tile);
    const heightSteps = Math.round(board.world.elevation(cell) / board.heightStep);
    if (!heightSteps) continue;
    context.strokeText(String(heightSteps), ...painter.pixelOf(tile, cell));
    context.fillText(String(heightSteps), ...painter.pixelOf(tile, cell));
  }
}
