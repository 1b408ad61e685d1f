import * as abi from './abi.js';
import { uint } from './errors.js';
import { expect, Handle } from './handle.js';
import { bytesAt, c, copyWords, out, putCells, scoped, wordAt } from './memory.js';
import { check } from './status.js';
import { ask, worldAddress, type World } from './world.js';

type Cells = number | ArrayLike<number>;

function change(set: number, cells: Cells, call: typeof c.tlr_cell_set_add): void {
  const all = typeof cells === 'number' ? [cells] : cells;
  check(scoped(() => call(set, putCells(all), all.length)));
}

/** What a player has explored, sees or occupies: one bit for each cell of a world. */
export class CellSet extends Handle implements Iterable<number> {
  readonly #cellCount: number;

  constructor(world: World, cells: Cells = []) {
    check(c.tlr_cell_set_create(worldAddress(world), out));
    super('cell set', wordAt(out), c.tlr_cell_set_destroy);
    this.#cellCount = world.cellCount;
    change(this.address, cells, c.tlr_cell_set_add);
  }

  get size(): number {
    return c.tlr_cell_set_count(this.address);
  }

  has(cell: number): boolean {
    return c.tlr_cell_set_has(this.address, uint(cell)) !== 0;
  }

  add(cells: Cells): void {
    change(this.editable, cells, c.tlr_cell_set_add);
  }

  delete(cells: Cells): void {
    change(this.editable, cells, c.tlr_cell_set_remove);
  }

  merge(other: CellSet): void {
    check(c.tlr_cell_set_merge(this.editable, expect(CellSet, other, 'the other').address));
  }

  clear(): void {
    c.tlr_cell_set_clear(this.editable);
  }

  /** A byte for each cell of the world: 1 for the members. */
  mask(): Uint8Array {
    const bits = bytesAt(c.tlr_cell_set_words(this.address));
    const mask = new Uint8Array(this.#cellCount);
    for (let cell = 0; cell < mask.length; cell++) mask[cell] = (bits[cell >> 3] >> (cell & 7)) & 1;
    return mask;
  }

  *[Symbol.iterator](): Iterator<number> {
    for (let cell = -1; (cell = c.tlr_cell_set_next(this.address, cell + 1)) >= 0;) yield cell;
  }
}

function rings(
  world: World,
  centre: number,
  radius: number,
  call: typeof c.tlr_find_disc,
): Uint32Array {
  ask(world, (query) => call(query, uint(centre), uint(radius, 'the radius'), out));
  const { cells, count } = abi.tlr_rings.read(wordAt(out));
  return copyWords(cells, count);
}

/** The cells at most `radius` steps away, ring by ring. Walls play no part. */
export function disc(world: World, centre: number, radius: number): Uint32Array {
  return rings(world, centre, radius, c.tlr_find_disc);
}

/** The cells exactly `radius` steps away. */
export function ring(world: World, centre: number, radius: number): Uint32Array {
  return rings(world, centre, radius, c.tlr_find_ring);
}
