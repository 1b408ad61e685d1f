/** Sight in three dimensions, through the ground, the features and the spans of each cell. */
import * as abi from './abi.js';
import { flag, record, refuseRest, uint } from './errors.js';
import { fromSpan, toSpan, type FoundSpan, type Span } from './heights.js';
import { bytesAt, c, NONE, out, scoped, scratch, wordAt } from './memory.js';
import { readSight, type Extent, type Sight } from './sight.js';
import { ask, type World } from './world.js';

/** A viewer or a target: a point, a span that need not be in the world, or an item that is. */
export type Party = Span | { item: number; character?: boolean; seesThrough?: boolean };

export interface Sight3dRules {
  method?: abi.tlr_sight_3d_method;
  /**
   * The greatest distance in steps over the map. By default it is 20 for the stepped method, and
   * otherwise unlimited.
   */
  range?: number;
  seeThrough?: boolean;
  ignoreGround?: boolean;
  ignoreWalls?: boolean;
  ignoreFeatures?: boolean;
}

export interface Sight3d extends Omit<Sight, 'cover'> {
  /** For each of the ray's cells, the first and the last voxel that it takes there. */
  passages: abi.tlr_ray_passage[];
  extents: Extent[];
  /** The heights of the two eyes, and of the voxel that stopped the ray. */
  fromZ: number;
  toZ: number;
  z: number;
  /** What stopped the ray, if that was a span or a feature. */
  span: FoundSpan | undefined;
}

function toParty(given: Party): Partial<abi.tlr_span> {
  const party = record(given, 'a viewer or a target');
  if ('cell' in party) return toSpan(party);
  const { item, character, seesThrough, ...rest } = party;
  refuseRest(rest);
  const span = { cell: NONE, z: 0, opaque: false, character, seesThrough };
  return toSpan({ ...span, item: uint(item, 'an item') });
}

const putParty = (party: Party) => abi.tlr_span.put(toParty(party));

function putRules(rules: Sight3dRules): number {
  const {
    ignoreGround = false,
    ignoreWalls = false,
    ignoreFeatures = false,
    method,
    range,
    seeThrough,
    ...rest
  } = record(rules);
  refuseRest(rest);
  const ignore =
    +flag(ignoreGround, 'ignoreGround') * abi.TLR_IGNORE_GROUND +
    +flag(ignoreWalls, 'ignoreWalls') * abi.TLR_IGNORE_WALLS +
    +flag(ignoreFeatures, 'ignoreFeatures') * abi.TLR_IGNORE_FEATURES;
  return abi.tlr_sight_3d_options.put({ method, range, seeThrough }, {}, { ignore });
}

function askSight(world: World, from: Party, to: Party, rules: Sight3dRules, why: number): boolean {
  const call = (query: number) =>
    c.tlr_line_of_sight_3d(query, putParty(from), putParty(to), putRules(rules), why);
  return ask(world, call) === 'visible';
}

/** Runs canSee3d() on many pairs. Each result is 1 or 0. */
export function canSeeEach3d(
  world: World,
  pairs: readonly { from: Party; to: Party }[],
  rules: Sight3dRules = {},
): Uint8Array {
  return scoped(() => {
    const all = abi.tlr_party_pair.putAll(pairs, 'the pairs', (pair) =>
      abi.tlr_party_pair.put({ ...pair, from: toParty(pair.from), to: toParty(pair.to) }),
    );
    const answers = scratch(pairs.length);
    ask(world, (query) =>
      c.tlr_lines_of_sight_3d(query, all, pairs.length, putRules(rules), answers),
    );
    return bytesAt(answers, pairs.length).slice();
  });
}

/** Whether there is line of sight in three dimensions. This is faster than sight3d(). */
export function canSee3d(world: World, from: Party, to: Party, rules: Sight3dRules = {}): boolean {
  return askSight(world, from, to, rules, 0);
}

/** Casts a ray through voxels, and returns its cells and what blocks it. */
export function sight3d(world: World, from: Party, to: Party, rules: Sight3dRules = {}): Sight3d {
  askSight(world, from, to, rules, out);
  const { sight, passages, extents, fromZ, toZ, z, span } = abi.tlr_sight_3d.read(wordAt(out));
  const ray = readSight(sight);
  return {
    ...ray,
    passages: abi.tlr_ray_passage.readAll(passages, passages ? ray.cells.length : 0),
    extents: abi.tlr_ray_extent.readAll(extents, extents ? ray.cells.length : 0),
    fromZ,
    toZ,
    z,
    span: ray.obstacle === 'span' || ray.obstacle === 'feature' ? fromSpan(span) : undefined,
  };
}
