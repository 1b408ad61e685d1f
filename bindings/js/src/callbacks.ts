/** The game's functions, called from the middle of a search. */
import { fromCost, toCost } from './costs.js';
import { refuse, TileloreError } from './errors.js';

export type StepCost = (from: number, to: number, usual: number) => number;
export type Score = (cell: number) => number | undefined;

const FORBIDDEN = 2n ** 63n - 1n;
const NO_SCORE = -(2n ** 63n);

let stepCost: StepCost;
let score: Score;
let searching = false;
let thrown: { error: unknown } | undefined;

/** An exception must not unwind C's frames. It waits, while the search runs out of steps. */
function guarded(fallback: bigint, call: () => bigint): bigint {
  if (thrown) return fallback;
  searching = true;
  try {
    return call();
  } catch (error) {
    thrown = { error };
    return fallback;
  } finally {
    searching = false;
  }
}

export const host = {
  stepCost: (_context: number, from: number, to: number, usual: bigint) =>
    guarded(FORBIDDEN, () => toCost(stepCost(from, to, fromCost(usual)), "stepCost's answer")),
  score: (_context: number, cell: number) =>
    guarded(NO_SCORE, () => {
      const worth = score(cell);
      return worth === undefined ? NO_SCORE : toCost(worth, 'a score');
    }),
};

export function useStepCost(given: StepCost): void {
  stepCost = typeof given === 'function' ? given : refuse('stepCost', 'a function', given);
}

export function useScore(given: Score): void {
  score = typeof given === 'function' ? given : refuse('score', 'a function', given);
}

export function rethrow(): void {
  if (!thrown) return;
  const { error } = thrown;
  thrown = undefined;
  throw error;
}

/** Comes before all that could pull memory from under a running search. */
export function refuseInCallback(): void {
  if (!searching) return;
  throw new TileloreError('argument', 'a callback may read, but not ask, edit or dispose');
}
