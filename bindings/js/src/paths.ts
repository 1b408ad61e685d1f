import * as abi from './abi.js';
import { useScore, type Score } from './callbacks.js';
import { fromCost, toCost } from './costs.js';
import { uint } from './errors.js';
import { c, copyWords, data, orNothing, out, putCells, textAt, wordAt } from './memory.js';
import { putRules, type MoveRules } from './rules.js';
import { levelOf, putPoint, type Place } from './surface.js';
import { ask, queryOf, type World } from './world.js';

/** 'partial' comes only with the rule `nearest`. */
export type Outcome = 'found' | 'partial' | 'unreachable';

export interface Path {
  status: Outcome;
  /** Both ends included; empty when there is no path. */
  cells: Uint32Array;
  /** In straight steps; Infinity when there is no path. */
  cost: number;
}

export type Waypoint = abi.tlr_waypoint & { cell: number };

export interface Waypoints {
  status: Outcome;
  points: Waypoint[];
  cost: number;
}

/** A shut door that a path opens, by the step from `from` to `to`. */
export interface OpenedDoor {
  from: number;
  to: number;
  cell: number;
  /** The edge of `cell` that has the door, or undefined if the door fills the cell. */
  slot: number | undefined;
  kind: number;
}

const [CELLS, COUNT, COST] = (['cells', 'count', 'cost'] as const).map((name) =>
  abi.tlr_path.offset(name),
);

/** A short path takes under a microsecond, so this avoids the general Struct.read(). */
export function readPath(address: number): Omit<Path, 'status'> {
  const cells = copyWords(wordAt(address + CELLS), wordAt(address + COUNT));
  return { cells, cost: fromCost(data().getBigInt64(address + COST, true)) };
}

export function askPath(world: World, call: (query: number) => number): Path {
  const status = ask(world, call) as Outcome;
  const { cells, cost } = readPath(wordAt(out));
  return { status, cells, cost };
}

function askWaypoints(world: World, call: (query: number) => number): Waypoints {
  const status = ask(world, call) as Outcome;
  const { items, count, cost } = abi.tlr_waypoints.read(wordAt(out));
  return { status, points: abi.tlr_waypoint.readAll(items, count) as Waypoint[], cost };
}

/** The kernel that answered a query's last question, and the nodes that it expanded. */
export function searchOf(query: number): { kernel: string; expanded: number } {
  const kernel = c.tlr_query_kernel(query, out);
  const expanded = Number(data().getBigUint64(out, true));
  return { kernel: textAt(c.tlr_kernel_name(kernel)), expanded };
}

/** Finds a cheapest path, with A* or a faster search if the rules allow one. */
export function findPath(world: World, from: number, to: number, rules?: MoveRules): Path {
  return askPath(world, (query) =>
    c.tlr_find_path(query, uint(from), uint(to), putRules(world, rules), out),
  );
}

/** Finds a cheapest path to whichever goal is cheapest to reach. */
export function findPathToAny(
  world: World,
  from: number,
  goals: ArrayLike<number>,
  rules?: MoveRules,
): Path {
  return askPath(world, (query) =>
    c.tlr_find_path_to_any(
      query,
      uint(from),
      putCells(goals),
      goals.length,
      putRules(world, rules),
      out,
    ),
  );
}

/**
 * Finds a cheapest path to the cell with the highest score minus path cost. No score may exceed
 * `top`.
 */
export function findBest(
  world: World,
  from: number,
  score: Score,
  top: number,
  rules?: MoveRules,
): Path {
  return askPath(world, (query) => {
    useScore(score);
    const most = toCost(top, 'the top score');
    return c.tlr_find_best(
      query,
      uint(from),
      c.scorePointer(),
      0,
      most,
      putRules(world, rules),
      out,
    );
  });
}

/** Finds an any-angle path on a flat world: a few waypoints joined by straight lines. */
export function findWaypoints(
  world: World,
  from: number,
  to: number,
  rules?: MoveRules,
): Waypoints {
  return askWaypoints(world, (query) =>
    c.tlr_find_waypoints(query, uint(from), uint(to), putRules(world, rules), out),
  );
}

/** Finds an any-angle path between any two points of a flat world. */
export function findWaypointsBetween(
  world: World,
  from: Place,
  to: Place,
  rules?: MoveRules,
): Waypoints {
  return askWaypoints(world, (query) =>
    c.tlr_find_waypoints_between(
      query,
      putPoint(from),
      levelOf([from]),
      putPoint(to),
      levelOf([to]),
      putRules(world, rules),
      out,
    ),
  );
}

/** The shut doors that a path opens under these rules, in order. */
export function openedDoors(
  world: World,
  cells: ArrayLike<number>,
  rules?: MoveRules,
): OpenedDoor[] {
  ask(world, (query) =>
    c.tlr_find_opened_doors(query, putCells(cells), cells.length, putRules(world, rules), out),
  );
  const { items, count } = abi.tlr_opened_doors.read(wordAt(out));
  const doors = abi.tlr_opened_door.readAll(items, count);
  return doors.map((door) => ({ ...door, slot: orNothing(door.slot) }) as OpenedDoor);
}

/** Whether any path leads from `from` to `to`. This usually needs no search. */
export function canReach(world: World, from: number, to: number, rules?: MoveRules): boolean {
  const call = (query: number) =>
    c.tlr_check_reach(query, uint(from), uint(to), putRules(world, rules));
  return ask(world, call) === 'found';
}

/** The algorithm that answered the world's last path query, and the nodes it expanded. */
export function lastSearch(world: World): { kernel: string; expanded: number } {
  return searchOf(queryOf(world));
}

/**
 * The cost of one step or link from `from` to `to`, or Infinity if the rules forbid it. Use it when
 * a player presses a direction key.
 */
export function checkStep(world: World, from: number, to: number, rules?: MoveRules): number {
  ask(world, (query) => c.tlr_check_step(query, uint(from), uint(to), putRules(world, rules), out));
  return fromCost(data().getBigInt64(out, true));
}

/** The nearest cell where the unit can stand, or undefined if there is none. */
export function nearestOpen(world: World, cell: number, rules?: MoveRules): number | undefined {
  const status = ask(world, (query) =>
    c.tlr_find_nearest_open(query, uint(cell), putRules(world, rules), out),
  );
  return status === 'found' ? orNothing(wordAt(out)) : undefined;
}

/** The cell where the unit can stand that is nearest to a point of a flat world, such as a click. */
export function nearestOpenToPoint(
  world: World,
  point: Place,
  rules?: MoveRules,
): number | undefined {
  const status = ask(world, (query) =>
    c.tlr_find_nearest_open_to_point(
      query,
      putPoint(point),
      levelOf([point]),
      putRules(world, rules),
      out,
    ),
  );
  return status === 'found' ? orNothing(wordAt(out)) : undefined;
}
