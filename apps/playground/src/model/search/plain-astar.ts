/** A* as a textbook gives it (Hart, Nilsson and Raphael, 1968), with a binary heap. */

export interface Graph {
  cellCount: number;
  /** Calls `visit` for each step out of a cell. */
  steps(cell: number, visit: (to: number, cost: number) => void): void;
  /** A cost that no path between two cells is cheaper than. */
  estimate(from: number, to: number): number;
}

/** Costs that differ by less than this differ only by rounding. */
const ROUNDING = 1e-9;

class Heap {
  readonly #keys: number[] = [];
  readonly #cells: number[] = [];

  get size(): number {
    return this.#cells.length;
  }

  push(key: number, cell: number): void {
    const keys = this.#keys;
    const cells = this.#cells;
    let at = keys.length;
    for (let parent; at > 0 && keys[(parent = (at - 1) >> 1)] >= key; at = parent) {
      keys[at] = keys[parent];
      cells[at] = cells[parent];
    }
    keys[at] = key;
    cells[at] = cell;
  }

  pop(): number {
    const keys = this.#keys;
    const cells = this.#cells;
    const first = cells[0];
    const key = keys.pop() as number;
    const cell = cells.pop() as number;
    if (!keys.length) return first;
    let at = 0;
    for (let child; (child = 2 * at + 1) < keys.length; at = child) {
      if (child + 1 < keys.length && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      keys[at] = keys[child];
      cells[at] = cells[child];
    }
    keys[at] = key;
    cells[at] = cell;
    return first;
  }
}

/** Its arrays are allocated once, and a search clears only the cells that the last one reached. */
export class PlainAstar {
  /** The cells that the last search gave a cost, in order. */
  readonly reached: number[] = [];
  readonly #costs: Float64Array;
  readonly #parents: Uint32Array;
  readonly #closed: Uint8Array;

  constructor(private readonly graph: Graph) {
    this.#costs = new Float64Array(graph.cellCount).fill(Infinity);
    this.#parents = new Uint32Array(graph.cellCount);
    this.#closed = new Uint8Array(graph.cellCount);
  }

  find(start: number, goal: number): { cells: number[]; cost: number } {
    const { graph, reached } = this;
    const [costs, parents, closed] = [this.#costs, this.#parents, this.#closed];
    for (const cell of reached) {
      costs[cell] = Infinity;
      closed[cell] = 0;
    }
    reached.length = 0;
    const open = new Heap();
    let cell = start;
    const reach = (to: number, cost: number) => {
      if (cost > costs[to] - ROUNDING) return;
      if (costs[to] === Infinity) reached.push(to);
      costs[to] = cost;
      parents[to] = cell;
      open.push(cost + graph.estimate(to, goal), to);
    };
    const relax = (to: number, cost: number) => reach(to, costs[cell] + cost);
    for (reach(start, 0); open.size;) {
      cell = open.pop();
      if (cell === goal) return { cells: this.#trace(start, goal), cost: costs[goal] };
      if (closed[cell]) continue;
      closed[cell] = 1;
      graph.steps(cell, relax);
    }
    return { cells: [], cost: Infinity };
  }

  #trace(start: number, goal: number): number[] {
    const cells = [goal];
    for (let cell = goal; cell !== start;) cells.push((cell = this.#parents[cell]));
    return cells.reverse();
  }
}
