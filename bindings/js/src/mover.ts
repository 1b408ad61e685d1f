/** The rules of movement: those that a mover keeps, and those that travel with a question. */
import * as abi from './abi.js';
import { useStepCost, type StepCost } from './callbacks.js';
import { CellSet } from './cells.js';
import { list, real } from './errors.js';
import { addressOf, Handle } from './handle.js';
import { c, out, putBytes, wordAt } from './memory.js';
import { edit, type World } from './world.js';

export type Diagonals = abi.tlr_diagonals;

interface StepOptions {
  /** When a step may cross a corner of squares. By default 'strict', which cuts none. */
  diagonals?: Diagonals;
  /** The game's own step lengths, such as 10 and 14. By default 1 and the square root of 2. */
  straight?: number;
  diagonal?: number;
}

export interface MoverOptions extends StepOptions {
  size?: number;
  /** A multiplier for each terrain from 0, or Infinity where it cannot go. */
  terrainCosts?: ArrayLike<number>;
  maxClimb?: number;
  maxDrop?: number;
  /** Added for each unit of elevation that a step gains. */
  climbCost?: number;
  /** Keep 4 bytes a cell, so that a goal that is cut off needs no search. True by default. */
  islands?: boolean;
}

export interface MoveRules extends StepOptions {
  mover?: Mover;
  /** Fog: nothing is read from the world outside this set. */
  explored?: CellSet;
  unknown?: abi.tlr_unknown;
  occupied?: CellSet;
  /** Reprices a step, or forbids it with Infinity. It may read the world, but not ask or edit. */
  stepCost?: StepCost;
  /** Promises that stepCost is at least this share of the usual cost; higher is faster. */
  leastShare?: number;
  turnCost?: number;
  /** If the goal cannot be reached, go to the nearest cell that can. */
  nearest?: boolean;
  /** Leave out the cells that a path runs straight through. */
  turningPoints?: boolean;
  /** Which of several equally cheap paths to prefer. 'any' is the fastest. */
  look?: abi.tlr_look;
}

function putMover(options: MoverOptions): number {
  const costs = Float64Array.from(list(options?.terrainCosts ?? [], 'terrainCosts'), (cost) =>
    real(cost, 'a cost') === Infinity ? abi.TLR_IMPASSABLE : cost,
  );
  const own = { terrainCosts: putBytes(costs), terrainCount: costs.length };
  return abi.tlr_mover_def.put(options, own);
}

/** One kind of unit on one world. It follows the world's edits. */
export class Mover extends Handle {
  constructor(world: World, options: MoverOptions = {}) {
    edit(world, (address) => c.tlr_mover_create(address, putMover(options), out));
    super('mover', wordAt(out), c.tlr_mover_destroy);
  }

  /** How many groups of cells its steps join, links aside. */
  get islandCount(): number {
    return c.tlr_mover_island_count(this.address);
  }
}

export function putRules(rules: MoveRules | undefined): number {
  if (rules === undefined) return 0;
  const stepCost = rules?.stepCost;
  if (stepCost !== undefined) useStepCost(stepCost);
  return abi.tlr_path_options.put(rules, {
    mover: addressOf(Mover, rules?.mover, 'mover'),
    explored: addressOf(CellSet, rules?.explored, 'explored'),
    occupied: addressOf(CellSet, rules?.occupied, 'occupied'),
    stepCost: stepCost ? c.stepCostPointer() : 0,
    pauseAfter: undefined,
  });
}
