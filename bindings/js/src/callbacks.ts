/** Calls the game's own functions from within C. */
import { fromCost, toCost } from './costs.js';
import { callable, TileloreError } from './errors.js';
import { defer, useSpareOut } from './memory.js';

/** Gives the cost of a step that would otherwise cost `usual`, or Infinity to forbid the step. */
export type StepCost = (from: number, to: number, usual: number) => number;
/** Gives what a cell is worth, in straight steps, or undefined if it is no goal. */
export type Score = (cell: number) => number | undefined;
/** Is told how far some long work has come. Returning false stops the work. */
export type Progress = (done: number, total: number) => unknown;

/** The stepCost functions of a crowd, a scene or a search, by their contexts. */
export type KeptStepCosts = Map<number, { stepCost: StepCost; uses: number }>;

const FORBIDDEN = 2n ** 63n - 1n;
const NO_SCORE = -(2n ** 63n);

// C knows each stepCost function by a number, which is its context.
const contexts = new WeakMap<StepCost, number>();
const stepCosts = new Map<number, StepCost>();
let keptStepCosts: KeptStepCosts | undefined;
let lastContext = 0;

let score: Score;
let progress: Progress;
let searching = false;
let thrown: { error: unknown } | undefined;

/**
 * An exception must not unwind C's stack. It is kept for rethrow(), and every later call returns
 * `fallback`, so the search soon ends.
 */
function guarded<T>(fallback: T, call: () => T): T {
  if (thrown) return fallback;
  searching = true;
  useSpareOut(true);
  try {
    return call();
  } catch (error) {
    thrown = { error };
    return fallback;
  } finally {
    searching = false;
    useSpareOut(false);
  }
}

export const host = {
  stepCost: (context: number, from: number, to: number, usual: bigint) =>
    guarded(FORBIDDEN, () => {
      const stepCost = (stepCosts.get(context) ??
        keptStepCosts?.get(context)?.stepCost) as StepCost;
      return toCost(stepCost(from, to, fromCost(usual)), "stepCost's answer");
    }),
  progress: (_context: number, done: number, total: number) =>
    guarded(0, () => +(progress(done, total) !== false)),
  score: (_context: number, cell: number) =>
    guarded(NO_SCORE, () => {
      const worth = score(cell);
      return worth === undefined ? NO_SCORE : toCost(worth, 'a score');
    }),
};

/** Lets C call a function until the innermost scoped() ends, and returns its context. */
export function useStepCost(given: StepCost): number {
  const context =
    contexts.get(callable(given, 'stepCost')) ?? (lastContext = (lastContext + 1) | 0);
  contexts.set(given, context);
  if (!stepCosts.has(context)) defer(() => stepCosts.delete(context));
  stepCosts.set(context, given);
  return context;
}

/** Lets C call these functions until the innermost scoped() ends. */
export function useKeptStepCosts(kept: KeptStepCosts): void {
  const before = keptStepCosts;
  defer(() => (keptStepCosts = before));
  keptStepCosts = kept;
}

export function useScore(given: Score): void {
  score = callable(given, 'score');
}

export function useProgress(given: Progress): void {
  progress = callable(given, 'progress');
}

/** Throws the exception that a callback threw during the last call into C, if there was one. */
export function rethrow(): void {
  if (!thrown) return;
  const { error } = thrown;
  thrown = undefined;
  throw error;
}

/** Call this before anything that could free or change memory that a running search uses. */
export function refuseInCallback(): void {
  if (!searching) return;
  throw new TileloreError(
    'argument',
    'a callback may read a world, but not query, edit or dispose one',
  );
}
