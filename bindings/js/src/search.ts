import * as abi from './abi.js';
import { refuse, uint } from './errors.js';
import { Handle } from './handle.js';
import { KeptRules, putWritten, writeRules, type Written } from './kept-rules.js';
import { c, collectWords, data, out, scoped, wordAt } from './memory.js';
import { readPath, searchOf, type Path } from './paths.js';
import type { MoveRules } from './rules.js';
import { change, check } from './status.js';
import { worldAddress, type World } from './world.js';

/**
 * A search for a path that is spread over several frames. After an edit of the world it starts
 * again. Do not change the sets in its rules until it has ended.
 */
export class PathSearch extends Handle {
  readonly #ends: [from: number, to: number];
  readonly #rules: Written;
  readonly #kept: KeptRules;
  #started = false;
  #path: Path | undefined;

  constructor(world: World, from: number, to: number, rules: MoveRules = {}) {
    const kept = new KeptRules();
    check(c.tlr_query_create(worldAddress(world), out));
    super('search', wordAt(out), c.tlr_query_destroy, kept.held);
    this.#ends = [uint(from), uint(to)];
    this.#kept = kept;
    this.#rules = scoped(() => {
      const written = writeRules(world, rules);
      kept.keep(written, ['all']);
      return written;
    });
  }

  #advance(query: number, pauseAfter: bigint): number {
    this.#kept.useCallbacks();
    if (this.#started) return c.tlr_resume_path(query, pauseAfter, out);
    const rules = putWritten(this.#rules);
    data().setBigUint64(rules + abi.tlr_path_options.offset('pauseAfter'), pauseAfter, true);
    return c.tlr_find_path(query, ...this.#ends, rules, out);
  }

  /** Expands up to `nodes` more nodes. Returns the answer, or undefined if the search is not over. */
  run(nodes = Infinity): Path | undefined {
    if (nodes === 0) refuse('the number of nodes', 'above 0', nodes);
    const pauseAfter = nodes === Infinity ? 0n : BigInt(uint(nodes, 'the number of nodes'));
    if (this.#path) return this.#path;
    const status = change(this, c.tlr_query_error, (query) => {
      const result = this.#advance(query, pauseAfter);
      // A search that an exception has cut short starts again.
      this.#started = false;
      return result;
    });
    this.#started = status === 'paused';
    if (!this.#started) this.#path = { status: status as Path['status'], ...readPath(wordAt(out)) };
    return this.#path;
  }

  /** The algorithm that the search uses, and the nodes that it has expanded so far. */
  get progress(): { kernel: string; expanded: number } {
    return searchOf(this.address);
  }

  /** The cells that the search has given a cost so far, in no order, for drawing it. */
  searchedCells(): Uint32Array {
    return collectWords((...to) => c.tlr_query_searched_cells(this.editable, ...to));
  }
}
