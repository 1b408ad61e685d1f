/** Paths on the Moving AI maps, beside npm's `pathfinding`. Resetting its grid is not timed. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import PF from 'pathfinding';
import { findPath, World } from 'tilelore';
import { geometricMean, mean, report, time } from './report.js';

const MAPS = [
  'brc202d',
  'Aftershock',
  'maze512-8-0',
  '16room_000',
  'Berlin_0_1024',
  'random512-20-0',
];
const HEAT_TRIPS = 4;
const FINAL_TRIPS = 24;

type Trip = [x: number, y: number, toX: number, toY: number, length: number];

const options = { diagonalMovement: PF.DiagonalMovement.OnlyWhenNoObstacles };
const octile = { ...options, heuristic: PF.Heuristic.octile };
const SHORTEST = { 'A*': new PF.AStarFinder(octile), 'jump points': PF.JumpPointFinder(octile) };
const FINDERS: Record<string, PF.Finder> = {
  ...SHORTEST,
  'two-way A*': new PF.BiAStarFinder(octile),
  'best first': new PF.BestFirstFinder(octile),
  'two-way best first': new PF.BiBestFirstFinder(octile),
  'breadth first': new PF.BreadthFirstFinder(options),
  'two-way breadth first': new PF.BiBreadthFirstFinder(options),
};

function load(folder: string, name: string): { walls: number[][]; trips: Trip[] } {
  const lines = (file: string) =>
    readFileSync(join(folder, 'movingai', file), 'utf8')
      .trim()
      .split(/\r?\n/);
  return {
    walls: lines(`${name}.map`)
      .slice(4)
      .map((row) => [...row].map((sign) => +!'.GS'.includes(sign))),
    trips: lines(`${name}.map.scen`)
      .slice(1)
      .map((row) => row.split(/\s+/).slice(4).map(Number) as Trip),
  };
}

/** The middle of each of `count` equal shares. Scenarios are sorted by length. */
function sample(trips: Trip[], count: number): Trip[] {
  return Array.from(
    { length: count },
    (_, i) => trips[Math.floor(((i + 0.5) * trips.length) / count)],
  );
}

function timePeer(grid: PF.Grid, finder: string, trips: Trip[]): number {
  const { nodes } = grid as unknown as { nodes: Record<string, unknown>[][] };
  const one = ([x, y, toX, toY]: Trip) => {
    for (const row of nodes) {
      for (const node of row) {
        if (!node.opened) continue;
        node.opened = node.closed = false;
        node.parent = node.h = undefined;
      }
    }
    return time(() => {
      if (!FINDERS[finder].findPath(x, y, toX, toY, grid).length)
        throw new Error(`${finder} failed`);
    });
  };
  return mean(trips.map(one));
}

function timeOurs(world: World, trips: Trip[]): number {
  const one = ([x, y, toX, toY, length]: Trip) =>
    time(() => {
      const { cost } = findPath(world, world.cellAt(x, y), world.cellAt(toX, toY));
      if (Math.abs(cost - length) > 0.01) throw new Error(`a path of ${cost}, not ${length}`);
    });
  return mean(trips.map(one));
}

/** How many times faster than the fastest of all finders, and of those that find the shortest. */
function race(folder: string, name: string): [number, number] {
  const { walls, trips } = load(folder, name);
  const grid = new PF.Grid(walls);
  using world = new World({ width: walls[0].length, height: walls.length });
  world.setLayer('blocksMove', walls.flat());

  const heat = Object.keys(FINDERS)
    .map((finder) => ({ finder, time: timePeer(grid, finder, sample(trips, HEAT_TRIPS)) }))
    .sort((a, b) => a.time - b.time)
    .map(({ finder }) => finder);
  const final = sample(trips, FINAL_TRIPS);
  const exact = heat.find((finder) => finder in SHORTEST) ?? '';
  const times = new Map(
    [...new Set([...heat.slice(0, 2), exact])].map((finder) => [
      finder,
      timePeer(grid, finder, final),
    ]),
  );
  const [finder, fastest] = [...times].sort((a, b) => a[1] - b[1])[0];

  timeOurs(
    world,
    sample(trips, 300).filter((trip) => !final.includes(trip)),
  );
  const ours = timeOurs(world, final);
  report(
    `A path in Node on ${name} (pathfinding's ${finder}: ${fastest.toFixed(0)} us)`,
    ours,
    'us',
  );
  return [fastest / ours, (times.get(exact) ?? NaN) / ours];
}

export function benchPaths(): void {
  const folder = process.env.TILELORE_DATA;
  if (!folder)
    return console.error('skipped: TILELORE_DATA does not name the folder that holds movingai');
  const gains = MAPS.map((name) => race(folder, name));
  [
    "the fastest of pathfinding's finders on each map",
    'the fastest of those that find a shortest path',
  ].forEach((peer, i) => {
    const gain = geometricMean(gains.map((pair) => pair[i]));
    report(`Paths in Node, beside ${peer}`, gain, 'times faster', { atLeast: 30 });
  });
}
