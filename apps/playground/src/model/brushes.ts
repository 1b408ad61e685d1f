/** What each brush does to the world. */
import { addSpans, lowWall, removeSpans, setFeatures, setLowWall, spans } from 'tilelore';
import type { Span, World } from 'tilelore';
import type { Board } from './board.js';
import { buildRoad, CITIES, OWN_NATION } from './maps/empire.js';
import { TORCHES } from './maps/hideout.js';
import { STOREY } from './maps/house.js';
import { MUD_COST, type Brush } from './tools.js';
import type { Stroke } from './work.js';

/** The spans of a cell's column that stand on its storey, or else all the others. */
function storeySpans(board: Board, world: World, cell: number, within = true): Span[] {
  return spans(world, board.column(cell)).filter(
    ({ z, height }) => (height > 0 && Math.floor(z / STOREY) === board.level(cell)) === within,
  );
}

function clearStorey(board: Board, cell: number): void {
  if (board.hasVoxels) removeSpans(board.world, storeySpans(board, board.world, cell));
}

function buildWall(board: Board, cell: number): void {
  board.world.setBlocks(cell, 'both');
  if (!board.hasVoxels) return;
  clearStorey(board, cell);
  addSpans(board.world, [
    { cell: board.column(cell), z: board.level(cell) * STOREY, height: STOREY },
  ]);
}

function dig(board: Board, cell: number): void {
  const { world } = board;
  const wasObstacle = world.blocks(cell) !== 'none' || world.cost(cell) !== 1;
  const plain = board.legend.findLastIndex((kind) =>
    /^(grassland|clear|floor)$/.test(kind?.name ?? ''),
  );
  if (wasObstacle && plain >= 0 && board.terrain(cell)?.name !== 'grass')
    world.setTerrain(cell, plain);
  world.setBlocks(cell, 'none');
  world.setCost(cell, 1);
  setFeatures(world, cell, []);
  board.neighbours(cell).forEach((_, slot) => {
    if (world.edge(cell, slot) !== 'none') world.setEdge(cell, slot, 'none');
    if (lowWall(world, cell, slot).height) setLowWall(world, cell, slot, { height: 0 });
  });
  if (board.hasTorches) world.setValue(TORCHES, cell, 0);
  clearStorey(board, cell);
}

/** Puts cells back as they were before any paint. */
export function restore(board: Board, cells: readonly number[]): void {
  const { world, ground } = board;
  if (!board.hasVoxels) return world.copyCells(ground, cells);
  for (const cell of cells) {
    // A cell of level 0 holds the spans of every storey above it too.
    const kept = [...storeySpans(board, world, cell, false), ...storeySpans(board, ground, cell)];
    world.copyCells(ground, [cell]);
    removeSpans(world, spans(world, board.column(cell)));
    addSpans(world, kept);
  }
}

function raise({ world, heightStep }: Board, cell: number, steps: number): void {
  const elevation = world.elevation(cell) + steps * heightStep;
  if (Math.abs(elevation) < 2 ** 30) world.setElevation(cell, elevation);
}

const isDryGround = (board: Board, cell: number) =>
  board.isOpen(cell) && !board.terrain(cell)?.water;

/** `last` is the cell before this one in the stroke. */
const BRUSHES: Record<Brush, (board: Board, cell: number, last?: number) => void> = {
  wall: buildWall,
  mud: ({ world }, cell) => world.setCost(cell, MUD_COST),
  raise: (board, cell) => raise(board, cell, 1),
  lower: (board, cell) => raise(board, cell, -1),
  road(board, cell, last) {
    if (last === undefined || !isDryGround(board, cell) || !isDryGround(board, last)) return;
    if (board.neighbours(cell).includes(last)) buildRoad(board.world, last, cell);
  },
  city(board, cell) {
    if (board.hasCities && isDryGround(board, cell)) board.world.setValue(CITIES, cell, OWN_NATION);
  },
  torch(board, cell) {
    if (board.hasTorches && board.world.blocks(cell) !== 'both')
      board.world.setValue(TORCHES, cell, 1 - Math.sign(board.world.value(TORCHES, cell)));
  },
  dig,
  erase: (board, cell) => restore(board, [cell]),
};

/** Paints a stroke, from its cell at the index `first`. */
export function paint(board: Board, { brush, cells }: Stroke, first = 0): void {
  if (board.isBuilding && (brush === 'raise' || brush === 'lower')) return;
  for (let at = first; at < cells.length; at++) {
    if (!board.isAir(cells[at])) BRUSHES[brush](board, cells[at], cells[at - 1]);
  }
}
