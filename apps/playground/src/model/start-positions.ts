/** Places a new world's unit, flag and pointer so that the first picture shows something. */
import { canSee, disc, edges, Field, findPath, nearestOpen, ring } from 'tilelore';
import type { Board } from './board.js';
import { cellsWithValue } from './layers.js';
import { CITIES } from './maps/empire.js';
import { FORT_PLACES } from './maps/fort.js';
import { HIDEOUT_PLACES } from './maps/hideout.js';
import { HOUSE_POSITIONS } from './maps/house.js';
import { randomAt } from './random.js';
import type { Places, Work } from './work.js';

/** The most cells that the map can show at once, unless they are a grid. */
const MOST_ON_SCREEN = 6000;
const LARGE_GRID = 20_000;

function best(cells: Iterable<number>, score: (cell: number) => number): number | undefined {
  let winner: number | undefined;
  let top = -Infinity;
  for (const cell of cells) {
    const value = score(cell);
    if (value > top) [winner, top] = [cell, value];
  }
  return winner;
}

const sample = ({ columns }: Board, length: number) =>
  Array.from({ length }, (_, index) => Math.floor(randomAt(1, index) * columns));

/** The cost of reaching each cell, or Infinity. */
function costsFrom({ world, mover }: Board, from: number, limit?: number): Float64Array {
  const field = new Field(world).find([from], { mover, limit, outward: true });
  const values = field.values();
  field.dispose();
  return values;
}

function furthest(board: Board, from: number, costs = costsFrom(board, from)): number {
  return best(costs.keys(), (cell) => (costs[cell] < Infinity ? costs[cell] : -1)) ?? from;
}

/** The two ends of a long path on the largest island. */
function acrossTheMap(board: Board): Places {
  const open = sample(board, 200).filter((cell) => board.isOpen(cell));
  const inland = best(open, (cell) => board.mover.islandSize(cell));
  const goal = furthest(board, inland ?? nearestOpen(board.world, 0) ?? 0);
  const ends = [goal, furthest(board, goal)];
  return { unit: Math.min(...ends), goal: Math.max(...ends) };
}

/**
 * A trip that keeps the ends which a map's own objects name, as far as a path joins them. It is
 * undefined if they name none, or if the named end is walled in.
 */
export function namedTrip(board: Board, { unit, goal }: Partial<Places>): Places | undefined {
  const named = unit ?? goal;
  const from = named === undefined || board.isOpen(named) ? named : nearestOpen(board.world, named);
  if (from === undefined) return undefined;
  const costs = costsFrom(board, from);
  const isJoined = unit !== undefined && goal !== undefined && costs[goal] < Infinity;
  const other = isJoined && goal !== from ? goal : furthest(board, from, costs);
  if (other === from) return undefined;
  return unit === undefined ? { unit: other, goal: from } : { unit: from, goal: other };
}

function cellsNearHole(board: Board): Iterable<number> | undefined {
  for (let cell = board.columns >> 3; board.holes && cell < board.columns; cell++) {
    if (board.throughHole(cell).length) return ring(board.world, cell, 3);
  }
  return undefined;
}

/** Picks open, cheap ground among many kinds of terrain, near the middle if the world is flat. */
function pickUnit(board: Board): number {
  const { world } = board;
  const { flat, width, height } = world.surface.info;
  const middle = flat ? world.cellAt(width >> 1, height >> 1) : 0;
  const plain = (cell: number) => world.blocks(cell) === 'none' && world.cost(cell) <= 1;
  const interest = (cell: number) => {
    if (!plain(cell)) return board.holes && board.isOpen(cell) ? 0 : -Infinity;
    const kinds = new Set(disc(world, cell, 8).map((near) => world.terrain(near)));
    return kinds.size + disc(world, cell, 3).filter(plain).length / 5;
  };
  const candidates = flat
    ? disc(world, middle, Math.min(5, height >> 2))
    : (cellsNearHole(board) ?? sample(board, 60));
  return best(candidates, interest) ?? nearestOpen(world, middle) ?? middle;
}

/** The dearest trip nearby that keeps to dry land. */
function nearby(board: Board): Places {
  const { world, mover } = board;
  const unit = pickUnit(board);
  const costs = costsFrom(board, unit, 34);
  const isWet = (cell: number) => !!board.terrain(cell)?.water;
  const goal = disc(world, unit, 12)
    .filter((cell) => costs[cell] < Infinity && !isWet(cell))
    .sort((a, b) => costs[b] - costs[a])
    .find((cell) => !findPath(world, unit, cell, { mover }).cells.some(isWet));
  return { unit, goal };
}

/** Two cities whose path fits on the screen, and uses many roads. */
function betweenCities(board: Board): Places | undefined {
  const { world, mover } = board;
  const cities = cellsWithValue(world, CITIES);
  const isCity = new Set(cities);
  const trips = cities.slice(0, 80).flatMap((unit) => {
    const goals = [...disc(world, unit, 15)].filter((cell) => isCity.has(cell));
    return goals.slice(-2).map((goal) => ({ unit, goal }));
  });
  const onRoad = (cell: number) => edges(world, cell).some(({ road }) => road !== undefined);
  const index = best(trips.keys(), (at) => {
    const { cells } = findPath(world, trips[at].unit, trips[at].goal, { mover });
    const room = disc(world, trips[at].unit, 8).filter((cell) => !board.terrain(cell)?.water);
    return cells.length > 32 ? 0 : cells.filter(onRoad).length + room.length / 50;
  });
  return index === undefined ? undefined : trips[index];
}

function housePosition({ world }: Board, name: keyof typeof HOUSE_POSITIONS): number | undefined {
  const [x, y, level] = HOUSE_POSITIONS[name];
  return world.surface.cellAt(x, y, level);
}

export function startPlaces(board: Board, { settings, source }: Work): Places {
  if (!source && settings.fill === 'fort') return FORT_PLACES;
  if (!source && settings.fill === 'hideout') return HIDEOUT_PLACES;
  const inHouse = board.hasVoxels ? housePosition(board, 'unit') : undefined;
  if (inHouse !== undefined) return { unit: inHouse, goal: housePosition(board, 'goal') };
  const fits = board.isGrid || (board.world.surface.info.flat && board.columns < MOST_ON_SCREEN);
  if (fits && (source || board.columns > LARGE_GRID)) return acrossTheMap(board);
  return (board.hasCities && betweenCities(board)) || nearby(board);
}

/** An open cell in sight of the unit, away from the path. */
export function startPointer(board: Board, { unit, goal }: Places): number | undefined {
  const { world } = board;
  if (board.hasVoxels) return housePosition(board, 'pointer');
  const nearGoal = new Set(goal === undefined ? [] : disc(world, goal, 11));
  return best(
    ring(world, unit, 6),
    (cell) => +canSee(world, unit, cell) + 2 * +!nearGoal.has(cell) + 4 * +board.isOpen(cell),
  );
}
