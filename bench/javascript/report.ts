/** Prints a row as bench_report() does. */
export function report(
  work: string,
  figure: number,
  unit: string,
  target?: { atLeast: number } | { atMost: number },
): void {
  const row = `| ${work} | ${figure.toFixed(figure >= 100 ? 0 : figure >= 10 ? 1 : 2)} ${unit} |`;
  if (!target) return console.log(`${row} | |`);
  const [goal, met] =
    'atLeast' in target
      ? [`at least ${target.atLeast}`, figure >= target.atLeast]
      : [`at most ${target.atMost}`, figure <= target.atMost];
  console.log(`${row} ${goal} | ${met ? 'met' : '**missed**'} |`);
}

/** In microseconds. */
export function time(work: () => unknown): number {
  const start = performance.now();
  work();
  return (performance.now() - start) * 1000;
}

/** Times each work in turn, round after round, and gives each one's best: its compiled speed. */
export function interleave(works: (() => unknown)[], rounds: number): number[] {
  const times = works.map((): number[] => []);
  for (let round = 0; round < rounds; round++)
    works.forEach((work, i) => times[i].push(time(work)));
  return times.map((all) => Math.min(...all));
}

export const mean = (values: number[]) => values.reduce((sum, one) => sum + one) / values.length;
export const geometricMean = (values: number[]) => Math.exp(mean(values.map(Math.log)));
