/** Draws the player's unit, a squad and its enemies, an army, and the monsters that chase. */
import { NONE } from 'tilelore';
import { COVER_WORDS } from '../model/answers.js';
import type { Army } from '../model/army.js';
import type { Chasers } from '../model/chasers.js';
import type { Squad } from '../model/squad.js';
import { COLOURS } from './colour.js';
import type { Painter } from './painter.js';
import { addCircle, addSegment, drawCross, drawLabel, drawUnit, lerp } from './shapes-2d.js';
import { stroke, strokeOutlined, type Pixel } from './shapes-2d.js';

export const unitRadius = ({ scale }: Painter): number => Math.max(7, 0.32 * scale);

/** Where a unit is drawn that has come `share` of the way from one cell to the next. */
function pixelsBetween(painter: Painter, from: number, to: number, share: number): Pixel[] {
  return painter.tilesOf(to).map((tile) => {
    const [last, pixel] = [painter.beside(tile, from), painter.pixelOf(tile, to)];
    return last < 0 ? pixel : lerp(painter.pixelOf(last, from), pixel, share);
  });
}

const isShown = (painter: Painter, cell: number) =>
  painter.isUncovered(cell) && !painter.styles.hidden[cell];

function drawDot({ context }: Painter, [x, y]: Pixel, radius: number, outline: string): void {
  context.beginPath();
  addCircle(context, x, y, radius);
  context.fill();
  stroke(context, outline, 1);
}

export function drawChasers(painter: Painter, { flow, units }: Chasers): void {
  const { scale } = painter;
  painter.context.fillStyle = COLOURS.crowd;
  for (const { cell, progress, offset } of units) {
    const next = flow.value[cell];
    if (next === NONE || !isShown(painter, cell)) continue;
    const [dx, dy] = [offset[0] * scale, offset[1] * scale * (painter.isometric ? 0.5 : 1)];
    for (const [x, y] of pixelsBetween(painter, cell, next, progress))
      drawDot(painter, [x + dx, y + dy], Math.max(2, 0.18 * scale), '#54233f');
  }
}

export function drawArmy(painter: Painter, { frame: { from, to, progress } }: Army): void {
  painter.context.fillStyle = '#2456c9';
  to.forEach((cell, at) => {
    if (!isShown(painter, cell)) return;
    const share = Math.min(1, Math.max(0, progress[at] || 0));
    for (const pixel of pixelsBetween(painter, from[at], cell, share))
      drawDot(painter, pixel, Math.max(2, 0.34 * painter.scale), COLOURS.white);
  });
}

function drawShield({ context, scale }: Painter, [x, y]: Pixel, isFull: boolean): void {
  const size = Math.max(4.5, 0.17 * scale);
  const outline = (top: number) => {
    context.beginPath();
    context.moveTo(x - size, y + top);
    context.lineTo(x + size, y + top);
    context.quadraticCurveTo(x + size, y + 0.8 * size, x, y + 1.3 * size);
    context.quadraticCurveTo(x - size, y + 0.8 * size, x - size, y + top);
  };
  outline(-size);
  context.fillStyle = COLOURS.background;
  context.fill();
  stroke(context, '#8fd3ff', 1.5);
  outline(isFull ? -size : 0);
  context.fillStyle = '#8fd3ff';
  context.fill();
}

/** A shield stands on each side of a cell that gives cover. It is half filled for half cover. */
function drawCover(painter: Painter, squad: Squad, cell: number): void {
  if (!painter.board.isOpen(cell)) return;
  const neighbours = painter.board.neighbours(cell);
  squad.coverAround(cell).forEach((cover, slot) => {
    if (cover === 'none' || neighbours[slot] === NONE) return;
    for (const pixel of pixelsBetween(painter, neighbours[slot], cell, 0.32))
      drawShield(painter, pixel, cover === 'full');
  });
}

export function drawSquad(painter: Painter, squad: Squad): void {
  const { context, game } = painter;
  const radius = unitRadius(painter);
  const [from] = painter.pixelsOf(game.unit);
  for (const cell of new Set([game.unit, game.target ?? game.unit]))
    drawCover(painter, squad, cell);
  for (const pixel of squad.allies.flatMap((cell) => painter.pixelsOf(cell)))
    drawUnit(context, pixel, 0.75 * radius, '#5fb89f');
  squad.enemies.forEach((enemy, index) => {
    const [pixel] = painter.pixelsOf(enemy);
    if (!pixel) return;
    const { visible, cover } = squad.shots.value[index];
    context.beginPath();
    if (visible && from) addSegment(context, from, pixel);
    strokeOutlined(context, cover === 'none' ? COLOURS.seen : COLOURS.white, '#12182399', 1.5);
    drawUnit(context, pixel, 0.9 * radius, COLOURS.enemy);
    if (!visible) return;
    drawCross(context, pixel, 0.3 * radius);
    const [words, ink] = cover === 'none' ? ['flanked', COLOURS.seen] : [COVER_WORDS[cover]];
    drawLabel(context, [pixel[0], pixel[1] - radius - 14], words, undefined, ink);
  });
}

export function drawPlayerUnit(painter: Painter): void {
  const { unit, currentStep: { from = unit, progress = 1 } = {} } = painter.game;
  painter.context.globalAlpha = painter.isUncovered(unit) ? 1 : 0.55;
  for (const pixel of pixelsBetween(painter, from, unit, progress))
    drawUnit(painter.context, pixel, unitRadius(painter));
  painter.context.globalAlpha = 1;
}
