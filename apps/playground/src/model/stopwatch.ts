export interface Timed<Value> {
  value: Value;
  ms: number;
}

/** Browsers round their clocks to as much as a millisecond, so one measurement lasts this long. */
const LEAST_MS = 4;
/** An answer that takes this long is not timed twice. */
const SLOW_MS = 100;

export function timeOnce<Value>(work: () => Value): Timed<Value> {
  const start = performance.now();
  const value = work();
  return { value, ms: performance.now() - start };
}

function meanTime(work: () => unknown): number {
  const start = performance.now();
  for (let count = 1; ; count++) {
    work();
    const spent = performance.now() - start;
    if (spent >= LEAST_MS) return spent / count;
  }
}

/** The best mean of several tries, since the first may wait for the browser's compiler. */
export function time(work: () => unknown, tries = 2, slowMs = SLOW_MS): number {
  let best = meanTime(work);
  while (--tries > 0 && best < slowMs) best = Math.min(best, meanTime(work));
  return best;
}

/** An answer that is computed when it is first read, and timed only on request. */
export class Memo<Value> {
  ms: number | undefined;
  #known: { value: Value } | undefined;

  constructor(private readonly ask: () => Value) {}

  get value(): Value {
    return (this.#known ??= { value: this.ask() }).value;
  }

  /** Each call may lower the time, since the browser goes on optimising the code. */
  measure(): void {
    if ((this.ms ?? 0) < SLOW_MS) this.ms = Math.min(this.ms ?? Infinity, time(this.ask));
  }

  forget(): void {
    this.#known = this.ms = undefined;
  }
}

export function showTime(ms: number): string {
  if (ms === 0) return 'under 1 ms';
  if (ms >= 0.995) return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
  return `${(ms * 1000).toFixed(ms < 0.01 ? 1 : 0)} µs`;
}
