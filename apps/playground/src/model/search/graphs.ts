/** Gives the plain A* the same steps and costs that the library's mover has. */
import { checkStep, countEdges, NONE } from 'tilelore';
import type { Board } from '../board.js';
import type { Graph } from './plain-astar.js';

/** Long work, which yields the share of it that is done. */
export type Task<Result> = Generator<number, Result>;

type Distance = (from: number, to: number) => number;

const CELLS_PER_YIELD = 512;

const octile = (dx: number, dy: number) =>
  dx > dy ? dx + (Math.SQRT2 - 1) * dy : dy + (Math.SQRT2 - 1) * dx;

/** Squares with only walls and costs, whose steps are read straight from two arrays. */
function gridGraph({ world }: Board): Graph {
  const { width, height } = world.surface.info;
  const [walls, costs] = [world.layer('blocksMove'), world.layer('cost')];
  const least = costs.reduce((a, b) => Math.min(a, b));
  return {
    cellCount: world.cellCount,
    steps(cell, visit) {
      const x = cell % width;
      const west = x > 0 && !walls[cell - 1];
      const east = x + 1 < width && !walls[cell + 1];
      if (west) visit(cell - 1, costs[cell - 1]);
      if (east) visit(cell + 1, costs[cell + 1]);
      for (let to = cell - width; to <= cell + width; to += 2 * width) {
        if (to < 0 || to >= width * height || walls[to]) continue;
        visit(to, costs[to]);
        if (west && !walls[to - 1]) visit(to - 1, Math.SQRT2 * costs[to - 1]);
        if (east && !walls[to + 1]) visit(to + 1, Math.SQRT2 * costs[to + 1]);
      }
    },
    estimate(from, to) {
      const dy = Math.abs(Math.floor(from / width) - Math.floor(to / width));
      return least * octile(Math.abs((from % width) - (to % width)), dy);
    },
  };
}

/** The straight distance on a flat world, the shorter way round where it wraps. */
function flatDistance({ world, columns }: Board): Distance {
  const { surface } = world;
  const { width, height, wrapsX, wrapsY, pattern, layout } = surface.info;
  const [xs, ys] = [new Float64Array(columns), new Float64Array(columns)];
  for (let cell = 0; cell < columns; cell++) ({ x: xs[cell], y: ys[cell] } = surface.centre(cell));
  const periodX = wrapsX && width > 2 ? ((xs[2] - xs[0]) * width) / 2 : Infinity;
  const periodY = wrapsY && height > 2 ? ((ys[2 * width] - ys[0]) * height) / 2 : Infinity;
  const upright = pattern === 'square' && layout === 'default';
  return (from, to) => {
    const across = Math.abs(xs[from % columns] - xs[to % columns]);
    const down = Math.abs(ys[from % columns] - ys[to % columns]);
    const [dx, dy] = [Math.min(across, periodX - across), Math.min(down, periodY - down)];
    return upright ? octile(dx, dy) : Math.sqrt(dx * dx + dy * dy);
  };
}

/** The straight distance through space. A graph that has no positions gives no estimate. */
function spatialDistance({ world }: Board): Distance {
  let points: Float32Array;
  try {
    points = world.surface.positions();
  } catch {
    return () => 0;
  }
  return (from, to) =>
    Math.sqrt(
      (points[3 * from] - points[3 * to]) ** 2 +
        (points[3 * from + 1] - points[3 * to + 1]) ** 2 +
        (points[3 * from + 2] - points[3 * to + 2]) ** 2,
    );
}

function candidates({ world }: Board, cell: number): number[] {
  const { surface } = world;
  const sides = [...surface.neighbours(cell)];
  const corners =
    sides.length === 4 ? sides.map((_, slot) => surface.diagonal(cell, slot).cell) : [];
  const linked = world.links(cell).map(({ to }) => to);
  return [...sides, ...corners, ...linked].filter((to): to is number => (to ?? NONE) !== NONE);
}

/** Lists every step in advance. The estimate is the distance, at the best price of any step. */
function* listedGraph(board: Board): Task<Graph> {
  const { world, mover } = board;
  const { cellCount } = world;
  const distance = world.surface.info.flat ? flatDistance(board) : spatialDistance(board);
  const first = new Uint32Array(cellCount + 1);
  const [targets, costs]: number[][] = [[], []];
  let price = Infinity;
  for (let cell = 0; cell < cellCount; cell++) {
    if (cell % CELLS_PER_YIELD === 0) yield cell / cellCount;
    for (const to of board.isOpen(cell) ? candidates(board, cell) : []) {
      const cost = checkStep(world, cell, to, { mover });
      if (cost === Infinity) continue;
      targets.push(to);
      costs.push(cost);
      price = Math.min(price, cost / distance(cell, to));
    }
    first[cell + 1] = targets.length;
  }
  if (!Number.isFinite(price)) price = 0;
  return {
    cellCount,
    steps(cell, visit) {
      for (let at = first[cell]; at < first[cell + 1]; at++) visit(targets[at], costs[at]);
    },
    estimate: (from, to) => price * distance(from, to),
  };
}

export function* graphOf(board: Board): Task<Graph> {
  const { world, columns } = board;
  let plain = board.isGrid && board.levels === 1 && !world.count('elevation');
  plain &&= Object.values(countEdges(world)).every((count) => !count);
  for (let cell = 0; plain && cell < columns; cell++) {
    if (cell % CELLS_PER_YIELD === 0) yield cell / columns;
    plain = !world.links(cell).length;
  }
  return plain ? gridGraph(board) : yield* listedGraph(board);
}
