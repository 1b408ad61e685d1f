/** Line of sight and field of view. In a building of voxels both use sight in three dimensions. */
import {
  canSee3d,
  disc,
  featureCount,
  fieldOfView,
  heightRule,
  lineOfSight,
  sight3d,
  spanCount,
} from 'tilelore';
import type { Heights, Sight, Sight3d, Span } from 'tilelore';
import type { Board } from './board.js';
import { PERSON, STOREY } from './maps/house.js';
import type { Settings } from './settings.js';

export type AnySight = Sight | Sight3d;

/** A building's walls are also spans. Blocked cells are ignored, since they are infinitely high. */
export const SPANS_ONLY = { ignoreWalls: true };

export function heightsFor({ world, heightStep }: Board, settings: Settings): Heights | undefined {
  const level = !world.count('elevation') && !featureCount(world) && !spanCount(world);
  if (level || settings.heights === 'ignored')
    return heightRule(world) === 'ignored' ? undefined : { rule: 'ignored' };
  return { rule: settings.heights, eye: heightStep, target: heightStep };
}

export function personAt(board: Board, cell: number): Span {
  return {
    cell: board.column(cell),
    z: board.level(cell) * STOREY,
    height: PERSON,
    character: true,
  };
}

export function askSight(board: Board, settings: Settings, from: number, to: number): AnySight {
  if (board.hasVoxels)
    return sight3d(board.world, personAt(board, from), personAt(board, to), SPANS_ONLY);
  return lineOfSight(board.world, from, to, { heights: heightsFor(board, settings) });
}

export function askFov(board: Board, settings: Settings, from: number): Uint32Array {
  const { world } = board;
  if (!board.hasVoxels)
    return fieldOfView(world, from, settings.radius, { heights: heightsFor(board, settings) });
  const viewer = personAt(board, from);
  const seen: number[] = [];
  for (const column of disc(world, viewer.cell, settings.radius)) {
    for (let cell = column; cell < world.cellCount; cell += board.columns) {
      if (!board.isAir(cell) && canSee3d(world, viewer, personAt(board, cell), SPANS_ONLY))
        seen.push(cell);
    }
  }
  return Uint32Array.from(seen);
}
