/** Endless maps: each flat world's origin says where on the map it lies. */
import * as abi from './abi.js';
import { int, list } from './errors.js';
import { c, out, putWords } from './memory.js';
import type { Point } from './surface.js';
import { edit, worldAddress, type World } from './world.js';

/** The coordinates that the map's author gave a flat world's top left cell. */
export function origin(world: World): Point {
  c.tlr_world_origin(out, worldAddress(world));
  const { x, y } = abi.tlr_coords.read(out);
  return { x, y };
}

/** Sets a flat world's origin. It changes no cell's number or coordinates. */
export function setOrigin(world: World, x: number, y: number): void {
  edit(world, (address) => c.tlr_world_set_origin(address, int(x, 'x'), int(y, 'y')));
}

/** Copies from `source` all the cells in which two flat worlds overlap. */
export function paste(world: World, source: World): void {
  edit(world, (address) => c.tlr_world_paste(address, worldAddress(source)));
}

/** Moves a rectangle's origin. The cells that come into view are taken from `chunks`, or are open. */
export function scroll(world: World, dx: number, dy: number, chunks: readonly World[] = []): void {
  edit(world, (address) => {
    const all = putWords(Array.from(list(chunks, 'the chunks'), worldAddress));
    return c.tlr_world_scroll(address, int(dx, 'dx'), int(dy, 'dy'), all, chunks.length);
  });
}
