/** Discs, rings, footprints, distances and areas of effect. */
import * as abi from './abi.js';
import { limit, record, uint } from './errors.js';
import { putFovRules, type FovRules } from './fov.js';
import { c, copyDoubles, copyWords, data, out, wordAt } from './memory.js';
import { ask, type World } from './world.js';

export type Metric = abi.tlr_metric;

export interface AreaRules extends FovRules {
  /** What the walls that block sight do to the area. By default 'in-sight'. */
  spread?: abi.tlr_spread;
}

export interface Area {
  /** The cells in rising order, with the centre and the walls that the area hits. */
  cells: Uint32Array;
  /** Each cell's distance from the centre in the metric, for falloff. */
  distances: Float64Array;
}

function askRings(world: World, call: (query: number) => number): Uint32Array {
  ask(world, call);
  const { cells, count } = abi.tlr_rings.read(wordAt(out));
  return copyWords(cells, count);
}

/** The cells at most `radius` steps from `centre`, nearest first. Walls are ignored. */
export function disc(world: World, centre: number, radius: number): Uint32Array {
  return askRings(world, (query) =>
    c.tlr_find_disc(query, uint(centre), uint(radius, 'the radius'), out),
  );
}

/** The cells exactly `radius` steps from `centre`. Walls are ignored. */
export function ring(world: World, centre: number, radius: number): Uint32Array {
  return askRings(world, (query) =>
    c.tlr_find_ring(query, uint(centre), uint(radius, 'the radius'), out),
  );
}

/** The cells that a unit of a size covers when it stands on `anchor`. */
export function footprint(world: World, anchor: number, size: number): Uint32Array {
  return askRings(world, (query) =>
    c.tlr_find_footprint(query, uint(anchor), uint(size, 'the size'), out),
  );
}

/**
 * The distance between two cells as a field of view measures it, ignoring walls. It is Infinity
 * between separate levels. The metric 'steps' counts steps across edges.
 */
export function distance(
  world: World,
  from: number,
  to: number,
  metric: Metric = 'default',
): number {
  const code = abi.tlr_metric.encode(metric, 'the metric');
  const status = ask(world, (query) =>
    c.tlr_measure_distance(query, uint(from), uint(to), code, out),
  );
  return status === 'found' ? data().getFloat64(out, true) : Infinity;
}

/** Finds an area of effect: a disc, or with `facing` a cone, such as a blast or a dragon's breath. */
export function findArea(
  world: World,
  centre: number,
  radius: number,
  rules: AreaRules = {},
): Area {
  const { spread = 'in-sight', ...fov } = record(rules);
  const code = abi.tlr_spread.encode(spread, 'spread');
  ask(world, (query) =>
    c.tlr_find_area(query, uint(centre), limit(radius, 'the radius'), code, putFovRules(fov), out),
  );
  const { cells, distances, count } = abi.tlr_area.read(wordAt(out));
  return { cells: copyWords(cells, count), distances: copyDoubles(distances, count) };
}
