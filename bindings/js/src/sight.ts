/** Lines and line of sight. Sight is symmetric, and the clear ray is a projectile's path. */
import * as abi from './abi.js';
import { record, refuse, uint } from './errors.js';
import { fromFeature, type Feature, type HeightRule } from './heights.js';
import { bytesAt, c, copyWords, out, putCells, scoped, scratch, wordAt } from './memory.js';
import { levelOf, putPoint, type Place } from './surface.js';
import { ask, type World } from './world.js';

export type Obstacle = abi.tlr_obstacle;

/** Where a ray is over a cell, from 0 at the viewer to 1 at the target. */
export type Extent = abi.tlr_ray_extent;

export interface Heights extends abi.tlr_heights_given {
  /** By default the world's own rule, or 'geometric' if the world has none. */
  rule?: HeightRule;
  /** The height of the viewer above its cell. It and `target` are 1 by default. */
  eye?: number;
  target?: number;
  /** How many points of obscurance block sight: 3 by default. With 0, obscurance never blocks. */
  threshold?: number;
}

export interface SightRules extends abi.tlr_sight_options_given {
  /** See between two squares that meet only at a corner. */
  peek?: boolean;
  /** Both nudged rays must be clear. */
  bothRays?: boolean;
  /** Squares block with their whole shape, not their diamond. */
  wholeSquares?: boolean;
  /** Takes in elevation, features and spans. Without it, the world's own height rule decides. */
  heights?: Heights;
}

/** Ground, a feature or a span that blocks, obscures or gives cover on a line of sight. */
export interface Intervening {
  cell: number;
  top: number;
  feature: Required<Feature>;
  item: number;
  extent: Extent;
  blocks: boolean;
  obscures: boolean;
  coversTarget: boolean;
  coversViewer: boolean;
}

export interface Cover {
  /** The rule that was applied. */
  rule: HeightRule;
  /** The heights of the eye and the target, including their cells' elevations. */
  eye: number;
  target: number;
  obscurance: number;
  targetCovered: boolean;
  viewerCovered: boolean;
  intervening: Intervening[];
  /** One for each of the ray's cells. */
  extents: Extent[];
}

/** Whether there is line of sight, and what blocks it if not. */
export interface Sight {
  visible: boolean;
  obstacle: Obstacle;
  blocker: number | undefined;
  /** The cell across the blocking edge or corner from `blocker`. */
  beside: number | undefined;
  slot: number;
  /** The ray taken, both ends included. */
  cells: Uint32Array;
  /** How many of its cells come before the obstacle. */
  reached: number;
  /** Details of heights and cover, or undefined if heights were not used. */
  cover: Cover | undefined;
}

export type LineOptions = abi.tlr_line_options_given;

export interface Line {
  /** Both ends included; empty if they lie on separate levels. */
  cells: Uint32Array;
  /** Pairs of cells whose shared edge the line runs along: one of `cells`, then the other. */
  ties: Uint32Array;
  /** Cells met only at a corner. */
  touched: Uint32Array;
}

export const putSightRules = (rules: SightRules | undefined) =>
  rules === undefined ? 0 : abi.tlr_sight_options.put(rules);

function fromIntervening({ cell, effects, feature, ...rest }: abi.tlr_intervening): Intervening {
  return {
    cell: cell as number,
    feature: fromFeature(feature),
    ...rest,
    blocks: (effects & abi.TLR_EFFECT_BLOCKS) !== 0,
    obscures: (effects & abi.TLR_EFFECT_OBSCURES) !== 0,
    coversTarget: (effects & abi.TLR_EFFECT_COVERS_TARGET) !== 0,
    coversViewer: (effects & abi.TLR_EFFECT_COVERS_VIEWER) !== 0,
  };
}

function readCover(address: number, cellCount: number): Cover {
  const { intervening, count, extents, rule, ...rest } = abi.tlr_cover.read(address);
  return {
    ...rest,
    rule: rule as HeightRule,
    intervening: abi.tlr_intervening.readAll(intervening, count).map(fromIntervening),
    extents: abi.tlr_ray_extent.readAll(extents, extents ? cellCount : 0),
  };
}

export function readSight(address: number): Sight {
  const { cells, count, cover, ...rest } = abi.tlr_sight.read(address);
  return {
    ...rest,
    cells: copyWords(cells, count),
    cover: cover ? readCover(cover, count) : undefined,
  };
}

/** Whether there is line of sight between two cells. This is faster than lineOfSight(). */
export function canSee(world: World, from: number, to: number, rules?: SightRules): boolean {
  const call = (query: number) =>
    c.tlr_line_of_sight(query, uint(from), uint(to), putSightRules(rules), 0);
  return ask(world, call) === 'visible';
}

/**
 * Runs canSee() on many pairs. `pairs` holds from, to, from, to and so on. Each result is 1 or 0.
 */
export function canSeeEach(world: World, pairs: ArrayLike<number>, rules?: SightRules): Uint8Array {
  return scoped(() => {
    const cells = putCells(pairs);
    if (pairs.length % 2) refuse('the number of cells in pairs', 'even', pairs.length);
    const count = pairs.length / 2;
    const answers = scratch(count);
    ask(world, (query) => c.tlr_lines_of_sight(query, cells, count, putSightRules(rules), answers));
    return bytesAt(answers, count).slice();
  });
}

/** Casts a ray between two cells, and returns its cells and what blocks it. */
export function lineOfSight(world: World, from: number, to: number, rules?: SightRules): Sight {
  ask(world, (query) =>
    c.tlr_line_of_sight(query, uint(from), uint(to), putSightRules(rules), out),
  );
  return readSight(wordAt(out));
}

/** Casts a ray between any two points on one level of a flat world. */
export function sightBetween(
  world: World,
  from: Place,
  to: Place,
  given: SightRules & { level?: number } = {},
): Sight {
  const { level, ...rules } = record(given);
  const floor = levelOf([from, to], level);
  ask(world, (query) =>
    c.tlr_line_of_sight_between(
      query,
      putPoint(from),
      putPoint(to),
      floor,
      putSightRules(rules),
      out,
    ),
  );
  return readSight(wordAt(out));
}

function askLine(world: World, call: (query: number) => number): Line {
  ask(world, call);
  const trace = abi.tlr_line.read(wordAt(out));
  return {
    cells: copyWords(trace.cells, trace.count),
    ties: copyWords(trace.ties, 2 * trace.tieCount),
    touched: copyWords(trace.touched, trace.touchedCount),
  };
}

/** The cells on a straight line, ignoring walls. They are the same in both directions. */
export function line(world: World, from: number, to: number, options: LineOptions = {}): Line {
  return askLine(world, (query) =>
    c.tlr_find_line(query, uint(from), uint(to), abi.tlr_line_options.put(options), out),
  );
}

/** The cells on a straight line between any two points on one level of a flat world. */
export function lineBetween(world: World, from: Place, to: Place, options: LineOptions = {}): Line {
  return askLine(world, (query) =>
    c.tlr_find_line_between(
      query,
      putPoint(from),
      putPoint(to),
      levelOf([from, to]),
      abi.tlr_line_options.put(options),
      out,
    ),
  );
}
