/** Draws the cells of the map, and what belongs to the land: coasts, contours, rivers and fences. */
import { NONE } from 'tilelore';
import { css, INK, mix, NIGHT } from './colour.js';
import { addSegment, between, stroke } from './pen.js';
import type { Stage } from './stage.js';
import { sprite } from './symbols.js';

/** The thickness of a floor, in steps. */
const SLAB = 0.12;

function drawSides(stage: Stage, tile: number, cell: number, lift: number): void {
  const { pen, sheet, board, looks } = stage;
  const { first, points } = sheet.view.polygons;
  const floor = Math.min(lift, stage.floor(board.level(cell))) - SLAB * stage.scale;
  for (let corner = first[tile]; corner < first[tile + 1]; corner++) {
    const next = sheet.nextCorner(tile, corner);
    if (points[2 * next] > points[2 * corner] - 0.01) continue;
    // The tile in front hides all of the side that is below its own top.
    const across = sheet.across(tile, corner);
    const front = across < 0 ? NONE : sheet.view.cells[across] + cell - board.column(cell);
    const bottom = front === NONE || board.isAir(front) ? floor : stage.lift(front);
    if (bottom > lift - 0.5) continue;
    pen.beginPath();
    pen.moveTo(...stage.corner(corner, lift));
    pen.lineTo(...stage.corner(next, lift));
    pen.lineTo(...stage.corner(next, bottom));
    pen.lineTo(...stage.corner(corner, bottom));
    pen.fillStyle = css(
      mix(looks.colours[cell], NIGHT, points[2 * next + 1] > points[2 * corner + 1] ? 0.42 : 0.24),
    );
    pen.fill();
  }
}

function drawSymbol(stage: Stage, tile: number, cell: number): void {
  const { symbol } = stage.looks.details(cell);
  if (!symbol || stage.looks.hidden[cell]) return;
  // On whole pixels of the device, where drawing is a plain copy.
  const size = Math.round(stage.scale * devicePixelRatio);
  const [x, y] = stage.spot(tile, cell);
  const snap = (at: number) => Math.round(at * devicePixelRatio - size / 2) / devicePixelRatio;
  const side = size / devicePixelRatio;
  stage.pen.drawImage(
    sprite(symbol, size),
    snap(x),
    snap(stage.tilted ? y - 0.14 * side : y),
    side,
    side,
  );
}

function drawCells(stage: Stage, tiles: number[]): void {
  const { pen, board, looks, sheet } = stage;
  // The dark ground shows between the tiles, as a grid that takes no strokes.
  const share =
    1 - (board.world.surface.info.pattern === 'square' && !stage.tilted ? 0.14 : 0) / stage.scale;
  let colour = -1;
  for (const level of stage.levels) {
    for (const tile of tiles) {
      const cell = sheet.view.cells[tile] + level * board.columns;
      if (board.isAir(cell)) continue;
      const lift = stage.lift(cell);
      if (stage.tilted) drawSides(stage, tile, cell, lift);
      pen.beginPath();
      stage.addPolygon(tile, lift, share);
      if (stage.tilted || colour !== looks.colours[cell])
        pen.fillStyle = css((colour = looks.colours[cell]));
      pen.fill();
      drawSymbol(stage, tile, cell);
    }
  }
}

function drawContours(stage: Stage, tiles: number[]): void {
  const { tiers } = stage.looks;
  stage.pen.beginPath();
  for (const tile of tiles) {
    const cell = stage.cellOf(tile);
    const lower = (other: number) => other !== NONE && tiers[other] < tiers[cell];
    if (stage.board.neighbours(cell).some(lower)) stage.addEdges(tile, cell, lower);
  }
  stroke(stage.pen, '#12182380', 1);
}

function drawRivers(stage: Stage, tiles: number[]): void {
  stage.pen.beginPath();
  for (const tile of tiles) {
    const cell = stage.cellOf(tile);
    const { river } = stage.looks.details(cell);
    if (river === undefined || river === NONE) continue;
    const next = stage.beside(tile, river);
    if (next < 0) continue;
    const [from, to] = [stage.spot(tile, cell), stage.spot(next, river)];
    addSegment(stage.pen, from, between(from, to, stage.board.terrain(river)?.water ? 0.55 : 1));
  }
  stroke(stage.pen, INK.river, 0.14 * stage.scale);
}

function drawFences(stage: Stage, tiles: number[]): void {
  stage.pen.beginPath();
  for (const tile of tiles) {
    const cell = stage.cellOf(tile);
    const { fenced } = stage.looks.details(cell);
    if (fenced.length) stage.addEdges(tile, cell, (other) => fenced.includes(other));
  }
  stroke(stage.pen, INK.night, 0.15 * stage.scale);
}

/** Returns the tiles on the screen that the fog does not hide. */
export function drawGround(stage: Stage): number[] {
  const { pen, sheet, camera } = stage;
  pen.fillStyle = INK.night;
  pen.fillRect(0, 0, camera.frame.width, camera.frame.height);
  const tiles = [...(stage.tilted ? sheet.order : sheet.view.cells.keys())].filter((tile) =>
    stage.onScreen(tile),
  );
  drawCells(stage, tiles);
  const known = tiles.filter((tile) => !stage.looks.hidden[stage.cellOf(tile)]);
  if (!stage.tilted) drawContours(stage, known);
  drawRivers(stage, known);
  drawFences(stage, known);
  return known;
}

/** Writes each cell's height on it, in steps up. */
export function drawHeights(stage: Stage, tiles: number[]): void {
  const { pen, board, scale } = stage;
  pen.font = `700 ${0.42 * scale}px system-ui, sans-serif`;
  pen.textAlign = 'center';
  pen.textBaseline = 'middle';
  pen.fillStyle = INK.night;
  pen.strokeStyle = '#ffffffb0';
  pen.lineWidth = 2.5;
  for (const tile of tiles) {
    const cell = stage.cellOf(tile);
    const rises = Math.round(board.world.elevation(cell) / board.rise);
    if (!rises) continue;
    pen.strokeText(String(rises), ...stage.spot(tile, cell));
    pen.fillText(String(rises), ...stage.spot(tile, cell));
  }
}
