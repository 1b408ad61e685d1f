/** The rules of one question of movement. */
import * as abi from './abi.js';
import { useStepCost, type StepCost } from './callbacks.js';
import type { CellSet } from './cells.js';
import { refuseOption } from './errors.js';
import { expect } from './handle.js';
import { c } from './memory.js';
import { borrowMover } from './mover-cache.js';
import { Mover, type MoverOptions } from './mover.js';
import type { SightRules } from './sight.js';
import type { World } from './world.js';

export interface PathRules extends Omit<
  abi.tlr_path_options_given,
  keyof MoverOptions | 'pauseAfter'
> {
  /** A mover in place of the rules of MoverOptions. Without one, the world keeps a mover for them. */
  mover?: Mover;
  /** For fog of war: the search reads nothing of the world outside this set. */
  explored?: CellSet;
  /**
   * Changes the cost of a step, or forbids it with Infinity. It may read a world, but not query or
   * edit one.
   */
  stepCost?: StepCost;
  /** The rules of sight for `inSight`. */
  sight?: SightRules;
}

export interface MoveRules extends MoverOptions, PathRules {}

/** Divides rules into those that choose a mover, and the rest. */
export function splitRules(given: MoveRules): [MoverOptions, PathRules] {
  const [unit, path] = abi.tlr_mover_def.split<MoverOptions, PathRules>(given);
  if ('pauseAfter' in path) refuseOption('pauseAfter');
  if (path.mover !== undefined) expect(Mover, path.mover, 'mover').refuseOthers(unit);
  return [unit, path];
}

/** `sight` is the address of the rules of sight, if they must outlast the scratch memory. */
export function putPathRules(rules: PathRules, mover: number, sight?: number): number {
  const context = rules.stepCost === undefined ? undefined : useStepCost(rules.stepCost);
  const converted = { mover, stepCost: rules.stepCost && c.stepCostPointer() };
  return abi.tlr_path_options.put(rules, sight ? { ...converted, sight } : converted, { context });
}

/** Writes the rules of one question to scratch memory. */
export function putRules(world: World, given: MoveRules | undefined): number {
  if (given === undefined) return abi.tlr_path_options.putDefaults('mover', borrowMover(world));
  const [unit, path] = splitRules(given);
  return putPathRules(path, path.mover?.address ?? borrowMover(world, unit));
}
