/** Runs the library's search and a plain A* between the same two cells, and records both. */
import { findPath, Mover, PathSearch } from 'tilelore';
import type { Board } from '../board.js';
import { time, timeOnce } from '../stopwatch.js';
import { graphOf, type Task } from './graphs.js';
import { PlainAstar } from './plain-astar.js';

/** The library's search is paused about this many times, to see which cells it has reached. */
const PAUSES = 90;
/** Each search is timed this often, unless it takes longer than SLOW_MS. */
const TIMING_TRIES = 5;
const SLOW_MS = 500;
const SHORT_SEARCH = 2000;
/** An index of a larger world would take the browser too much memory. */
const MOST_INDEXED_CELLS = 300_000;

export interface Run {
  /** The library's name for the algorithm. */
  kernel: string;
  ms: number;
  cost: number;
  path: ArrayLike<number>;
  /** The cells that the search gave a cost, in the order in which it first did. */
  reached: number[];
}

export interface Race {
  tilelore: Run;
  plain: Run;
  /** The plain A* reached so few cells that no search could gain much. */
  isShort: boolean;
  /** For a long trip where jump point search does not apply: the time to prepare an index, and the time of the path with it. */
  index?: { buildMs: number; ms: number };
}

function timeIndex({ world, climbing }: Board, from: number, to: number): Race['index'] {
  const mover = new Mover(world, climbing);
  const buildMs = timeOnce(() => mover.prepare()).ms;
  const ms = time(() => findPath(world, from, to, { mover }), TIMING_TRIES, SLOW_MS);
  mover.dispose();
  return { buildMs, ms };
}

function* watchLibrary({ world, mover }: Board, from: number, to: number): Task<Run> {
  const whole = new PathSearch(world, from, to, { mover });
  whole.run();
  const { kernel, expanded } = whole.progress;
  whole.dispose();
  const search = new PathSearch(world, from, to, { mover });
  const isListed = new Uint8Array(world.cellCount);
  const reached: number[] = [];
  for (;;) {
    const path = search.run(Math.ceil((expanded + 1) / PAUSES));
    for (const cell of search.searchedCells()) {
      if (!isListed[cell]) reached.push(cell);
      isListed[cell] = 1;
    }
    if (!path) {
      yield 1;
      continue;
    }
    search.dispose();
    const ms = time(() => findPath(world, from, to, { mover }), TIMING_TRIES, SLOW_MS);
    return { kernel, ms, cost: path.cost, path: path.cells, reached };
  }
}

/** Only the searches are timed: not the plain A*'s list of steps, nor the library's mover. */
export function* race(board: Board, from: number, to: number): Task<Race> {
  const astar = new PlainAstar(yield* graphOf(board));
  const { cells, cost } = astar.find(from, to);
  yield 1;
  const ms = time(() => astar.find(from, to), TIMING_TRIES, SLOW_MS);
  const plain = { kernel: 'A*', ms, cost, path: cells, reached: astar.reached };
  const tilelore = yield* watchLibrary(board, from, to);
  const isShort = astar.reached.length < SHORT_SEARCH;
  const indexes =
    !isShort && tilelore.kernel === 'A*' && board.world.cellCount <= MOST_INDEXED_CELLS;
  return { tilelore, plain, isShort, index: indexes ? timeIndex(board, from, to) : undefined };
}
