/** Draws the answers over the map. Each has its own shape, so none depends on colour alone. */
import type { Turns } from 'tilelore';
import { firstGuess } from '../model/answers.js';
import { isInTurns } from '../model/game.js';
import type { AnySight } from '../model/sight-queries.js';
import { blockerOf, passesByTabletopRule } from '../model/sight-text.js';
import { COLOURS } from './colour.js';
import { drawSigns } from './marks.js';
import type { Painter } from './painter.js';
import { addCircle, addSegment, drawCross, drawFlag, drawLabel, lerp } from './shapes-2d.js';
import { stroke, strokeOutlined, type Pixel } from './shapes-2d.js';
import { drawArmy, drawChasers, drawPlayerUnit, drawSquad } from './units.js';

/** The most steps that a gap in a drawn path may skip, and the most tiles that it may span. */
const GAP = { steps: 8, width: 3 };

export const flagSize = ({ scale }: Painter): number => Math.max(22, 0.9 * scale);

function drawFov(painter: Painter): void {
  const { seen } = painter.styles;
  const unseen = (cell: number) => !seen[cell];
  painter.context.beginPath();
  for (const cell of painter.game.seen.value) {
    if (!painter.isUncovered(cell)) continue;
    for (const tile of painter.tilesOf(cell)) painter.addEdges(tile, cell, unseen);
  }
  strokeOutlined(painter.context, COLOURS.seen, '#12182390', 2);
}

/** A dot is larger, and red, where an enemy would see the unit. */
function drawRange(painter: Painter): void {
  const { context, game } = painter;
  const threats = game.squad?.threats.value;
  game.range.value.forEach((cell, at) => {
    if (!painter.isUncovered(cell)) return;
    context.fillStyle = threats?.[at] ? COLOURS.enemy : COLOURS.range;
    const radius = Math.max(Math.min(2.5, 0.2 * painter.scale), 0.1 * painter.scale);
    for (const [x, y] of painter.pixelsOf(cell)) {
      context.beginPath();
      if (threats?.[at]) context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
      else addCircle(context, x, y, radius);
      context.fill();
      stroke(context, COLOURS.white, 1);
    }
  });
}

/** Adds the steps into those cells of a path whose index `isWanted` accepts. */
function addSteps(painter: Painter, cells: Uint32Array, isWanted: (at: number) => boolean): void {
  const { context } = painter;
  let pen = -1;
  context.beginPath();
  for (let at = 1; at < cells.length; at++) {
    const [from, to] = [cells[at - 1], cells[at]];
    for (const tile of isWanted(at) ? painter.tilesOf(from) : []) {
      const next = painter.beside(tile, to);
      if (next < 0) continue;
      if (tile !== pen) context.moveTo(...painter.pixelOf(tile, from));
      context.lineTo(...painter.pixelOf((pen = next), to));
    }
  }
}

/** A view that is laid flat round a hole leaves cells out. This adds a line over each such gap. */
function addGaps(painter: Painter, cells: Uint32Array): void {
  for (let at = 1; at < cells.length; at++) {
    for (const tile of painter.tilesOf(cells[at - 1])) {
      if (painter.beside(tile, cells[at]) >= 0) continue;
      const [x, y] = painter.pixelOf(tile, cells[at - 1]);
      const end = [...cells.subarray(at, at + GAP.steps)]
        .flatMap((cell) => painter.pixelsOf(cell))
        .find((pixel) => Math.hypot(pixel[0] - x, pixel[1] - y) < GAP.width * painter.scale);
      if (end) addSegment(painter.context, [x, y], end);
    }
  }
}

/** The path is dotted on another storey. From where the fog hides it, it is a thin, dashed guess. */
function drawPath(painter: Painter, cells: Uint32Array): void {
  const { context } = painter;
  const width = Math.max(2.5, 0.13 * painter.scale);
  const guess = firstGuess(painter.game, cells);
  const isUncovered = (at: number) =>
    painter.isUncovered(cells[at - 1]) && painter.isUncovered(cells[at]);
  addSteps(painter, cells, (at) => at >= guess);
  context.setLineDash([6, 8]);
  stroke(context, '#f0a56b', 2);
  addSteps(painter, cells, (at) => at < guess && !isUncovered(at));
  if (painter.board.holes) addGaps(painter, cells.subarray(0, guess));
  context.setLineDash([0, 2.4 * width]);
  strokeOutlined(context, COLOURS.path, COLOURS.white, 0.8 * width);
  context.setLineDash([]);
  addSteps(painter, cells, (at) => at < guess && isUncovered(at));
  strokeOutlined(context, COLOURS.path, COLOURS.white, width);
  if (cells.length - guess < 4) return;
  for (const pixel of painter.pixelsOf(cells[(guess + cells.length - 1) >> 1]))
    drawLabel(context, pixel, 'a guess', COLOURS.background, '#f0a56b');
}

function drawTurnEnds(painter: Painter, { cells, turnOf }: Turns): void {
  for (let at = 1; at + 1 < cells.length; at++) {
    if (turnOf[at + 1] === turnOf[at]) continue;
    for (const pixel of painter.pixelsOf(cells[at]))
      drawLabel(painter.context, pixel, String(turnOf[at] + 1), COLOURS.path);
  }
}

/** Follows the ray back from its target, so that it takes the right way round a wrapped world. */
function drawRay(painter: Painter, sight: AnySight, target: number, tile: number): void {
  const { context, game, board } = painter;
  const blocker = blockerOf(board, sight);
  const eye = board.isBuilding && painter.isometric ? 0.3 * painter.scale : 0;
  const raised = ([x, y]: Pixel): Pixel => [x, y - eye];
  const end = raised(painter.pixelOf(tile, target));
  let [start, stop]: [Pixel, Pixel | undefined] = [end, undefined];
  for (let at = sight.cells.length - 1; at >= 0; at--) {
    tile = painter.beside(tile, sight.cells[at]);
    if (tile < 0) break;
    start = raised(painter.pixelOf(tile, at ? sight.cells[at] : game.unit));
    if (blocker !== undefined && sight.cells[at] === sight.blocker)
      stop = painter.pixelOf(tile, blocker);
  }
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const along = stop
    ? ((stop[0] - start[0]) * dx + (stop[1] - start[1]) * dy) / (dx * dx + dy * dy || 1)
    : +sight.visible;
  const cut = lerp(start, end, Math.max(0, Math.min(1, along)));
  context.beginPath();
  addSegment(context, cut, end);
  context.setLineDash([2, 7]);
  strokeOutlined(context, COLOURS.white, COLOURS.background, 1.5);
  context.setLineDash([]);
  context.beginPath();
  addSegment(context, start, cut);
  strokeOutlined(context, COLOURS.white, COLOURS.background, 2);
  if (stop) drawCross(context, cut, Math.max(4, 0.17 * painter.scale));
}

/** While line of sight is shown, the pointer is a ring that a finger can drag. */
function drawTarget(painter: Painter, cell: number, sight: AnySight): void {
  const { context } = painter;
  const radius = Math.max(9, 0.36 * painter.scale);
  const note = passesByTabletopRule(painter.board, sight) && 'seen by the tabletop rule';
  for (const tile of painter.tilesOf(cell)) {
    const [x, y] = painter.pixelOf(tile, cell);
    drawRay(painter, sight, cell, tile);
    context.beginPath();
    addCircle(context, x, y, radius);
    strokeOutlined(context, COLOURS.white, COLOURS.background, 2.5);
    if (note) drawLabel(context, [x, y - radius - 14], note);
  }
}

function drawHover(painter: Painter, cell: number): void {
  for (const tile of painter.tilesOf(cell)) {
    painter.context.beginPath();
    painter.addPolygon(tile, painter.lift(cell), 0.92);
    painter.context.closePath();
    strokeOutlined(painter.context, COLOURS.white, COLOURS.background, 1.5);
  }
}

/** `pointing` says that a mouse or the keys have put the pointer where it is. */
export function drawOverlays(painter: Painter, pointing: boolean): void {
  const { game, board, context } = painter;
  const { settings, pointer, places } = game;
  const path = game.path.value;
  if (settings.fov && !(board.isBuilding && painter.isometric)) drawFov(painter);
  if (settings.range) drawRange(painter);
  if (path && !game.army) drawPath(painter, path.cells);
  if (path && isInTurns(path)) drawTurnEnds(painter, path);
  drawSigns(painter);
  if (game.chasers) drawChasers(painter, game.chasers);
  if (game.army) drawArmy(painter, game.army);
  if (game.squad) drawSquad(painter, game.squad);
  if (pointer !== undefined && pointer !== game.unit) {
    if (settings.sight) drawTarget(painter, pointer, game.sight.value);
    else if (pointing) drawHover(painter, pointer);
  }
  for (const pixel of places.goal === undefined ? [] : painter.pixelsOf(places.goal))
    drawFlag(context, pixel, flagSize(painter));
  drawPlayerUnit(painter);
}
