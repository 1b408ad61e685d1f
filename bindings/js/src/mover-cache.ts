/** Each world keeps a mover for each set of rules, and builds an index once that pays. */
import * as abi from './abi.js';
import { Handle } from './handle.js';
import { c, out, wordAt } from './memory.js';
import { putMover, type MoverOptions } from './mover.js';
import { fail } from './status.js';
import { createIn, worldAddress, type World } from './world.js';

export type MoverCacheLimits = abi.tlr_mover_cache_def_given;

/**
 * Replaces the movers that a world keeps with an empty cache that has these limits. Call it before
 * a crowd or a scene is given rules, or its save() will not recognise them.
 */
export function limitMoverCache(world: World, limits: MoverCacheLimits): void {
  const cache = createIn(world, (address) =>
    c.tlr_mover_cache_create(address, abi.tlr_mover_cache_def.put(limits), out),
  );
  world.moverCache?.dispose();
  world.moverCache = new Handle('world', cache, c.tlr_mover_cache_destroy);
}

/** The memory of the indexes that a world has built by itself. */
export function cachedIndexBytes(world: World): number {
  worldAddress(world);
  return world.moverCache ? c.tlr_mover_cache_index_bytes(world.moverCache.address) : 0;
}

/** Each question does this, so it makes no closure. Call it within scoped(). */
function lookUp(
  world: World,
  options: MoverOptions | undefined,
  call: typeof c.tlr_mover_cache_get,
): number {
  const address = worldAddress(world);
  if (!world.moverCache) limitMoverCache(world, {});
  const status = call((world.moverCache as Handle).editable, options ? putMover(options) : 0, out);
  return status < 0 ? fail(status, c.tlr_world_error(address)) : wordAt(out);
}

/** The address of the mover for these rules, which lasts for one question. */
export const borrowMover = (world: World, options?: MoverOptions) =>
  lookUp(world, options, c.tlr_mover_cache_get);

/** The address of the mover for these rules, which the caller destroys. */
export const holdMover = (world: World, options: MoverOptions) =>
  lookUp(world, options, c.tlr_mover_cache_hold);
