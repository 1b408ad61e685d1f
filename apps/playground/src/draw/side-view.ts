/** A line of sight from the side: the ground, what stands on it, and the ray. */
import { features, spans, type Extent, type HeightRule } from 'tilelore';
import type { Board } from '../model/board.js';
import type { AnySight } from '../model/sight-queries.js';
import { COLOURS } from './colour.js';
import {
  lerp,
  drawCross,
  drawUnit,
  contextOf,
  stroke,
  type Context,
  type Pixel,
} from './shapes-2d.js';

interface Box {
  bottom: number;
  top: number;
  colour: string;
}

const [EARTH, SOLID, LEAVES] = ['#a59c62', '#7d89a1', '#45824a'];

function boxesOf({ world, hasVoxels }: Board, cell: number): Box[] {
  const ground = world.elevation(cell);
  const endless = !hasVoxels && ['sight', 'both'].includes(world.blocks(cell));
  return [
    { bottom: -Infinity, top: ground, colour: EARTH },
    ...(endless ? [{ bottom: ground, top: Infinity, colour: SOLID }] : []),
    ...features(world, cell).map(({ height, solid }) => ({
      bottom: ground,
      top: ground + height,
      colour: solid ? SOLID : LEAVES,
    })),
    ...spans(world, cell).map(({ z, height }) => ({
      bottom: height ? z : z - 1,
      top: z + height,
      colour: SOLID,
    })),
  ];
}

/** A ray's heights at its two ends, and the share of its length that lies over each cell. */
interface Ray {
  eye: number;
  target: number;
  extents: Extent[];
  rule?: HeightRule;
}

/**
 * The line that an obstacle must rise above, as shares of the length and heights. Under the
 * tabletop rule it is level with the higher unit, but next to a unit it is level with that one.
 */
function lineOf({ eye, target, extents, rule }: Ray): [share: number, z: number][] {
  if (rule !== 'tabletop')
    return [
      [0, eye],
      [1, target],
    ];
  const last = extents.length - 1;
  const inner = extents.slice(1, last).flatMap(({ enter, leave }, at): [number, number][] => {
    const z = Math.min(
      Math.max(eye, target),
      at ? Infinity : eye,
      at + 2 < last ? Infinity : target,
    );
    return [
      [enter, z],
      [leave, z],
    ];
  });
  return [[0, eye], ...inner, [1, target]];
}

/** The line is solid up to `cut`, the pixel column where it is blocked, and dotted from there. */
function drawLine(context: Context, points: Pixel[], cut: number | undefined): void {
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.setLineDash([3, 10]);
  stroke(context, COLOURS.white, 3);
  context.setLineDash([]);
  const after = points.findIndex(([x]) => x >= (cut ?? Infinity));
  const [from, to] = [points[after - 1], points[after]];
  const stop = from && lerp(from, to, ((cut ?? 0) - from[0]) / (to[0] - from[0]));
  context.beginPath();
  for (const point of stop ? [...points.slice(0, after), stop] : points) context.lineTo(...point);
  stroke(context, COLOURS.white, 3);
  if (stop) drawCross(context, stop, 8);
  drawUnit(context, points[0], 8);
}

/** Returns false, and draws nothing, for sight that takes no heights into account. */
export function drawSideView(canvas: OffscreenCanvas, board: Board, sight: AnySight): boolean {
  const ray: Ray | undefined =
    'fromZ' in sight
      ? { eye: sight.fromZ + 0.5, target: sight.toZ + 0.5, extents: sight.extents }
      : sight.cover;
  if (!ray?.extents.length || sight.cells.length < 2) return false;
  const columns = [...sight.cells].map((cell) => boxesOf(board, cell));
  const heights = [ray.eye, ray.target, ...columns.flat().map(({ top }) => top)].filter(
    Number.isFinite,
  );
  const low = heights.reduce((a, b) => Math.min(a, b));
  const span = Math.max(heights.reduce((a, b) => Math.max(a, b)) - low, 3 * board.heightStep);
  const { width, height } = canvas;
  const x = (share: number) => 20 + share * (width - 40);
  const y = (z: number) =>
    Math.max(0, Math.min(height, height - 14 - ((z - low) / span) * (height - 32)));
  const context = contextOf(canvas);
  context.fillStyle = COLOURS.background;
  context.fillRect(0, 0, width, height);
  let stop = 1;
  ray.extents.forEach(({ enter, leave }, at) => {
    const [left, right] = [at ? x(enter) : 0, at + 1 < columns.length ? x(leave) : width];
    if (sight.cells[at] === sight.blocker) stop = (enter + leave) / 2;
    for (const { bottom, top, colour } of columns[at]) {
      context.fillStyle = colour;
      context.fillRect(left, y(top), right - left + 0.5, y(bottom) - y(top));
    }
  });
  const points = lineOf(ray).map(([share, z]): Pixel => [x(share), y(z)]);
  drawLine(context, points, sight.visible ? undefined : x(stop));
  return true;
}
