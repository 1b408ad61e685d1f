import { addSpans, removeSpans, setFeatures, spans } from 'tilelore';
import type { Board } from './board.js';
import { STOREY } from './house.js';

/** What stands for each brush in a link. */
export const BRUSH_LETTERS = { wall: 'w', mud: 'm', raise: 'r', lower: 'l', erase: 'e' } as const;

export type Brush = keyof typeof BRUSH_LETTERS;

export interface Dab {
  brush: Brush;
  cell: number;
}

export const MUD_COST = 5;

function clearStorey(board: Board, cell: number): void {
  const inStorey = ({ z, height }: { z: number; height: number }) =>
    height > 0 && Math.floor(z / STOREY) === board.level(cell);
  removeSpans(board.world, spans(board.world, board.column(cell)).filter(inStorey));
}

function buildWall(board: Board, cell: number): void {
  board.world.setBlocks(cell, 'both');
  if (!board.storeyed) return;
  clearStorey(board, cell);
  addSpans(board.world, [
    { cell: board.column(cell), z: board.level(cell) * STOREY, height: STOREY },
  ]);
}

function erase(board: Board, cell: number): void {
  const { world } = board;
  const hindered = world.blocks(cell) !== 'none' || world.cost(cell) !== 1;
  const plain = board.legend.findLastIndex((kind) =>
    /^(grassland|clear|floor)$/.test(kind?.name ?? ''),
  );
  if (hindered && plain >= 0 && board.terrain(cell)?.name !== 'grass')
    world.setTerrain(cell, plain);
  world.setBlocks(cell, 'none');
  world.setCost(cell, 1);
  setFeatures(world, cell, []);
  board.neighbours(cell).forEach((_, slot) => {
    if (world.edge(cell, slot) !== 'none') world.setEdge(cell, slot, 'none');
  });
  if (board.storeyed) clearStorey(board, cell);
}

/** The floors of a building are level. */
export function suits(board: Board, brush: string): boolean {
  return !board.storeyed || (brush !== 'raise' && brush !== 'lower');
}

export function paint(board: Board, { brush, cell }: Dab): void {
  const { world } = board;
  if (board.isAir(cell) || !suits(board, brush)) return;
  if (brush === 'wall') buildWall(board, cell);
  else if (brush === 'mud') world.setCost(cell, MUD_COST);
  else if (brush === 'erase') erase(board, cell);
  else world.setElevation(cell, world.elevation(cell) + (brush === 'raise' ? 1 : -1) * board.rise);
}
