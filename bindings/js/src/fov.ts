/** Field of view: the cells within a radius that have line of sight, and the walls that are lit. */
import * as abi from './abi.js';
import { CellSet } from './cells.js';
import { limit, record, refuse, refuseRest, TileloreError, uint } from './errors.js';
import { expect } from './handle.js';
import { buffer, c, heap, out, scoped } from './memory.js';
import { putSightRules, type SightRules } from './sight.js';
import { fail } from './status.js';
import { ask, queryOf, type World } from './world.js';

export interface FovRules extends SightRules {
  /** How the radius is measured. By default a circle on flat squares, and elsewhere steps. */
  metric?: abi.tlr_metric;
  /** The direction of a cone, in degrees: on a flat world, clockwise from north. */
  facing?: number;
  /** The width of the cone, in degrees: by default 90 with `facing`, and otherwise 360. */
  arc?: number;
}

export interface Viewer {
  cell: number;
  radius: number;
  rules?: FovRules;
}

const CELLS = abi.tlr_fov.offset('cells');
const COUNT = abi.tlr_fov.offset('count');

export function putFovRules(rules: FovRules | undefined): number {
  if (rules === undefined) return 0;
  const { metric, facing, arc, ...sight } = record(rules);
  return abi.tlr_fov_options.put({ metric, facing, arc }, { sight: putSightRules(sight) });
}

export function putViewer(viewer: Viewer): number {
  const { cell, radius, rules, ...rest } = record(viewer, 'a viewer');
  refuseRest(rest);
  const values = { cell: uint(cell), radius: limit(radius, 'the radius') };
  return abi.tlr_viewer.put(values, { options: putFovRules(rules) });
}

// Creating a typed array takes as long as a small field of view, so one is cached for each length.
const CACHED_VIEWS = 2048;
const views = new Array<Uint32Array | undefined>(CACHED_VIEWS).fill(undefined);
const viewAddresses = new Uint32Array(CACHED_VIEWS);

function viewOfList(address: number, count: number): Uint32Array {
  if (count >= CACHED_VIEWS) return new Uint32Array(buffer, address, count);
  const kept = views[count];
  // When the memory grows, the views of it become empty.
  if (kept?.length === count && viewAddresses[count] === address) return kept;
  viewAddresses[count] = address;
  return (views[count] = new Uint32Array(buffer, address, count));
}

/** A field of view can take under a microsecond, so without rules this avoids scoped(). */
function computeFov(
  world: World,
  from: number,
  radius: number,
  rules: FovRules | undefined,
): Uint32Array {
  const query = queryOf(world);
  const cell = uint(from);
  const wholeRadius = limit(radius, 'the radius');
  const status =
    rules === undefined
      ? c.tlr_field_of_view(query, cell, wholeRadius, 0, out)
      : computeFovWithRules(query, cell, wholeRadius, rules);
  if (status < 0) fail(status, c.tlr_query_error(query));
  const words = heap();
  const seen = words[out >> 2];
  return viewOfList(words[(seen + CELLS) >> 2], words[(seen + COUNT) >> 2]);
}

function computeFovWithRules(
  query: number,
  cell: number,
  wholeRadius: number,
  rules: FovRules,
): number {
  return scoped(() => c.tlr_field_of_view(query, cell, wholeRadius, putFovRules(rules), out));
}

/** The cells that are visible from `from`, in rising order. The radius may be Infinity. */
export function fieldOfView(
  world: World,
  from: number,
  radius: number,
  rules?: FovRules,
): Uint32Array {
  return computeFov(world, from, radius, rules).slice();
}

/**
 * Writes a field of view to the start of `cells`, and returns the number of cells. This is faster
 * than fieldOfView(), because allocating an array takes longer than a small field of view.
 */
export function fieldOfViewInto(
  cells: Uint32Array,
  world: World,
  from: number,
  radius: number,
  rules?: FovRules,
): number {
  if (!(cells instanceof Uint32Array)) refuse('the cells', 'a Uint32Array', cells);
  const seen = computeFov(world, from, radius, rules);
  if (seen.length > cells.length) {
    throw new TileloreError(
      'limit',
      `${seen.length} cells are seen, but the array holds ${cells.length}`,
    );
  }
  cells.set(seen);
  return seen.length;
}

/**
 * Computes fog of war for a team. `visible` becomes the union of the viewers' fields of view, and
 * the same cells are added to `explored`.
 */
export function mergeFieldsOfView(
  world: World,
  viewers: readonly Viewer[],
  sets: { visible?: CellSet; explored?: CellSet },
): void {
  ask(world, (query) => {
    const all = abi.tlr_viewer.putAll(viewers, 'the viewers', putViewer);
    const { visible, explored, ...rest } = record(sets, 'the sets');
    refuseRest(rest);
    const target = (set: CellSet | undefined, name: string) =>
      set === undefined ? 0 : expect(CellSet, set, name).editable;
    return c.tlr_merge_fields_of_view(
      query,
      all,
      viewers.length,
      target(visible, 'visible'),
      target(explored, 'explored'),
    );
  });
}
