/** Buildings: storeys that see each other, and low walls, fences and windows on edges. */
import * as abi from './abi.js';
import { flag, int, uint } from './errors.js';
import { c, out } from './memory.js';
import { edit, worldAddress, type World } from './world.js';

export type LowWall = abi.tlr_low_wall;

/** The height of a storey, or 0 if the world's levels are separate. */
export function storeyHeight(world: World): number {
  return c.tlr_world_storey_height(worldAddress(world));
}

/** Stacks the levels of a flat world as storeys, so that sight passes where a floor is missing. */
export function setStoreyHeight(world: World, height: number): void {
  edit(world, (address) => c.tlr_world_set_storey_height(address, int(height, 'the height')));
}

/** Whether a cell has a floor. */
export function hasFloor(world: World, cell: number): boolean {
  return c.tlr_world_has_floor(worldAddress(world), uint(cell)) !== 0;
}

/** Removes or restores the floor of a cell above level 0. A cell without one blocks movement. */
export function setFloor(world: World, cell: number, present: boolean): void {
  edit(world, (address) => c.tlr_world_set_floor(address, uint(cell), +flag(present, 'present')));
}

/** The low wall on one edge of a cell. Its height is 0 if there is none. */
export function lowWall(world: World, cell: number, slot: number): LowWall {
  c.tlr_world_low_wall(out, worldAddress(world), uint(cell), uint(slot, 'a slot'));
  return abi.tlr_low_wall.read(out);
}

/** Sets the low wall on one edge of a cell. It gives cover, but only setEdge() blocks movement. */
export function setLowWall(world: World, cell: number, slot: number, wall: Partial<LowWall>): void {
  edit(world, (address) =>
    c.tlr_world_set_low_wall(address, uint(cell), uint(slot, 'a slot'), abi.tlr_low_wall.put(wall)),
  );
}
