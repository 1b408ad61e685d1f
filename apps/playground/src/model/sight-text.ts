/** Describes a line of sight, and what blocks it, in a player's words. */
import { canSee, type Cover, type Sight3d } from 'tilelore';
import type { Board } from './board.js';
import { STOREY } from './maps/house.js';
import type { AnySight } from './sight-queries.js';
import { counted } from './words.js';

/** The cell that stopped a ray. In a building this is on the storey where the ray was stopped. */
export function blockerOf(board: Board, sight: AnySight): number | undefined {
  if (sight.blocker === undefined || !('span' in sight) || !sight.span) return sight.blocker;
  const level = Math.min(board.levels - 1, Math.max(0, Math.floor(sight.span.z / STOREY)));
  return sight.blocker + level * board.columns;
}

export const coverOf = (sight: AnySight): Cover | undefined =>
  'cover' in sight ? sight.cover : undefined;

/** Whether the tabletop rule allows a line that a true line would find blocked. */
export function passesByTabletopRule({ world, heightStep }: Board, sight: AnySight): boolean {
  if (!sight.visible || coverOf(sight)?.rule !== 'tabletop') return false;
  const heights = { rule: 'geometric', eye: heightStep, target: heightStep } as const;
  return !canSee(world, sight.cells[0], sight.cells[sight.cells.length - 1], { heights });
}

function wallName(board: Board, cell: number): string {
  return board.world.blocks(cell) === 'both'
    ? 'a wall'
    : `the ${board.terrain(cell)?.name ?? 'thicket'}`;
}

function spanName(board: Board, sight: Sight3d, cell: number): string {
  if (sight.span?.height === 0) return 'the floor';
  return board.terrain(cell)?.name === 'window' ? 'the frame of a window' : wallName(board, cell);
}

function featureName(cover: Cover | undefined): string {
  const last = cover?.intervening.findLast(({ blocks }) => blocks)?.feature;
  const name = typeof last?.kind === 'string' ? last.kind.replace('-', ' ') : 'obstacle';
  return !last || last.solid ? `the ${name}` : `the ${name}, too thick to see through`;
}

function obstacle(board: Board, sight: AnySight, cell: number): string {
  switch (sight.obstacle) {
    case 'edge':
      return 'a wall';
    case 'corner':
      return 'two walls that meet at a corner';
    case 'ground':
      return 'higher ground';
    case 'floor':
      return 'the floor';
    case 'feature':
      return featureName(coverOf(sight));
    case 'span':
      return 'span' in sight ? spanName(board, sight, cell) : 'an object';
    default:
      return wallName(board, cell);
  }
}

function describeClear(board: Board, sight: AnySight): string {
  const cover = coverOf(sight);
  const leaves = cover?.intervening.find(({ obscures }) => obscures)?.feature.kind;
  const through = cover?.obscurance
    ? `, through ${typeof leaves === 'string' ? leaves : 'haze'}`
    : '';
  const covered = cover?.targetCovered ? ' The target is partly covered.' : '';
  return passesByTabletopRule(board, sight)
    ? `Clear by the tabletop rule, though a true line is blocked.${covered}`
    : `Clear for ${counted(sight.cells.length - 1, 'tile')}${through}.${covered}`;
}

export function describeSight(board: Board, sight: AnySight): string {
  if (sight.visible) return describeClear(board, sight);
  const blocker = blockerOf(board, sight);
  if (blocker === undefined) return 'No line leads there, since it is on another level.';
  const away = counted(Math.max(1, sight.reached), 'tile');
  return `Blocked by ${obstacle(board, sight, blocker)}, ${away} away.`;
}

export const TABLETOP_RULE =
  'The tabletop rule of board games: a hill or a wood counts only if it is higher than both units, or higher than a unit that stands next to it.';
