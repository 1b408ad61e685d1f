/** Roads, tolls, one-way edges and doors. The first three lie between a cell and a neighbour. */
import * as abi from './abi.js';
import { flag, real, uint } from './errors.js';
import { c, out } from './memory.js';
import { collect } from './struct.js';
import { edit, worldAddress, type World } from './world.js';

/** What lies between a cell and the neighbour `to`. */
export interface Edge extends Omit<abi.tlr_edge, 'to' | 'cost'> {
  to: number;
  /** The road's multiplier, or undefined if there is no road. */
  road: number | undefined;
}

export type EdgeCounts = Record<keyof abi.tlr_edge_counts, number>;

const slotOrCell = (slot?: number) =>
  slot === undefined ? abi.TLR_WHOLE_CELL : uint(slot, 'a slot');

/** Builds a road. A step along it, either way, uses `multiplier` in place of the ground's. */
export function setRoad(world: World, cell: number, neighbour: number, multiplier: number): void {
  edit(world, (address) =>
    c.tlr_world_set_edge_cost(
      address,
      uint(cell),
      uint(neighbour),
      real(multiplier, 'the multiplier'),
    ),
  );
}

/** Removes the road between two neighbours, if there is one. */
export function removeRoad(world: World, cell: number, neighbour: number): void {
  setRoad(world, cell, neighbour, abi.TLR_NO_ROAD);
}

/** Sets a toll in straight steps, such as a river's, that each step between two neighbours pays. */
export function setToll(world: World, cell: number, neighbour: number, toll: number): void {
  edit(world, (address) =>
    c.tlr_world_set_edge_toll(address, uint(cell), uint(neighbour), real(toll, 'the toll')),
  );
}

/** Forbids the step from `to` back to its neighbour `from`. With false, allows both steps again. */
export function setOneWay(world: World, from: number, to: number, oneWay = true): void {
  edit(world, (address) =>
    c.tlr_world_set_one_way(address, uint(from), uint(to), +flag(oneWay, 'oneWay')),
  );
}

/** Those edges of a cell that have a road or a toll, or are one-way. */
export function edges(world: World, cell: number): Edge[] {
  const all = collect(abi.tlr_edge, (...to) =>
    c.tlr_world_edges(worldAddress(world), uint(cell), ...to),
  );
  return all.map(
    ({ cost, ...rest }) => ({ ...rest, road: cost === abi.TLR_NO_ROAD ? undefined : cost }) as Edge,
  );
}

/**
 * Puts a shut door of a kind from 1 to 255 in a cell or, with `slot`, on one of its edges. The kind
 * 0 removes it. Open and shut a door with the world's setBlocks() or setEdge().
 */
export function setDoor(world: World, cell: number, kind: number, slot?: number): void {
  edit(world, (address) =>
    c.tlr_world_set_door(address, uint(cell), slotOrCell(slot), uint(kind, 'the kind')),
  );
}

/** The kind of the door, open or shut, in a cell or on one of its edges. It is 0 for no door. */
export function door(world: World, cell: number, slot?: number): number {
  return c.tlr_world_door(worldAddress(world), uint(cell), slotOrCell(slot));
}

/** Counts a world's roads, tolls, one-way edges and doors. */
export function countEdges(world: World): EdgeCounts {
  c.tlr_world_count_edges(out, worldAddress(world));
  return abi.tlr_edge_counts.read(out) as EdgeCounts;
}
