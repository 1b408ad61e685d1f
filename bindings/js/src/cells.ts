import { int, refuse, TileloreError, uint } from './errors.js';
import { adopt, expect, Handle, takeOr } from './handle.js';
import { checkLength } from './layers.js';
import { bytesAt, c, collectWords, out, putBytes, putCells, putFile } from './memory.js';
import { scoped, scratch, wordAt, type Bytes } from './memory.js';
import { check } from './status.js';
import { worldAddress, type World } from './world.js';

export type Cells = number | ArrayLike<number>;

export const asList = (cells: Cells) => (typeof cells === 'number' ? [cells] : cells);
export const setAddress = (set: CellSet, name = 'the other') => expect(CellSet, set, name).address;

function change(set: number, cells: Cells, call: typeof c.tlr_cell_set_add): void {
  const all = asList(cells);
  check(scoped(() => call(set, putCells(all), all.length)));
}

/**
 * A set of a world's cells, stored as one bit each: explored cells for fog of war, occupied cells,
 * or zones of control.
 */
export class CellSet extends Handle implements Iterable<number> {
  readonly #cellCount: number;

  constructor(world: World, cells: Cells = []) {
    const borrowed = takeOr(() => 0);
    if (!borrowed) check(c.tlr_cell_set_create(worldAddress(world), out));
    super('cell set', borrowed || wordAt(out), borrowed ? () => undefined : c.tlr_cell_set_destroy);
    this.#cellCount = world.cellCount;
    if (!borrowed) change(this.address, cells, c.tlr_cell_set_add);
  }

  /** The number of cells in the set. */
  get size(): number {
    return c.tlr_cell_set_count(this.address);
  }

  /** Whether the set holds a cell. */
  has(cell: number): boolean {
    return c.tlr_cell_set_has(this.address, uint(cell)) !== 0;
  }

  /** Adds one cell or an array of cells. */
  add(cells: Cells): void {
    change(this.editable, cells, c.tlr_cell_set_add);
  }

  /** Removes one cell or an array of cells. */
  delete(cells: Cells): void {
    change(this.editable, cells, c.tlr_cell_set_remove);
  }

  /** Adds every cell of another set of the same world. */
  merge(other: CellSet): void {
    check(c.tlr_cell_set_merge(this.editable, setAddress(other)));
  }

  /** Removes the cells that another set lacks. */
  intersect(other: CellSet): void {
    check(c.tlr_cell_set_intersect(this.editable, setAddress(other)));
  }

  /** Removes the cells of another set. */
  subtract(other: CellSet): void {
    check(c.tlr_cell_set_subtract(this.editable, setAddress(other)));
  }

  /** Makes this set equal to another. */
  copy(other: CellSet): void {
    check(c.tlr_cell_set_copy(this.editable, setAddress(other)));
  }

  /** Adds every cell of the world. */
  fill(): void {
    c.tlr_cell_set_fill(this.editable);
  }

  /** Moves the cells as scroll() moves those of the world. */
  scroll(world: World, dx: number, dy: number): void {
    check(c.tlr_cell_set_scroll(this.editable, worldAddress(world), int(dx, 'dx'), int(dy, 'dy')));
  }

  /** Returns the cells in rising order. */
  cells(): Uint32Array {
    return collectWords((...to) => c.tlr_cell_set_list(this.address, ...to));
  }

  /** Removes every cell. */
  clear(): void {
    c.tlr_cell_set_clear(this.editable);
  }

  /** Returns a byte for each cell of the world: 1 if the set holds the cell, and otherwise 0. */
  mask(): Uint8Array {
    return scoped(() => {
      const mask = scratch(this.#cellCount);
      check(c.tlr_cell_set_get_mask(this.address, mask, this.#cellCount));
      return bytesAt(mask, this.#cellCount).slice();
    });
  }

  /** Makes the set hold exactly the cells whose bytes are not 0. */
  setMask(mask: Uint8Array): void {
    checkLength(expect(Uint8Array, mask, 'the mask'), this.#cellCount);
    check(scoped(() => c.tlr_cell_set_load_mask(this.editable, putBytes(mask), mask.length)));
  }

  /** Returns the set as one bit for each cell, for a saved game. */
  save(): Uint8Array<ArrayBuffer> {
    const { address } = this;
    return bytesAt(c.tlr_cell_set_words(address), 8 * c.tlr_cell_set_word_count(address)).slice();
  }

  /** Replaces the cells with those that save() returned. */
  restore(bytes: Bytes): void {
    scoped(() => {
      const [words, size] = putFile(bytes);
      const expected = 8 * c.tlr_cell_set_word_count(this.address);
      if (size !== expected) refuse('the number of bytes', `${expected}`, size);
      check(c.tlr_cell_set_load_words(this.editable, words, size / 8));
    });
  }

  *[Symbol.iterator](): Iterator<number> {
    for (let cell = -1; (cell = c.tlr_cell_set_next(this.address, cell + 1)) >= 0;) yield cell;
  }
}

/** A set that a fog or a crowd owns and keeps current. It can only be read. */
class BorrowedSet extends CellSet {
  readonly #owner: Handle;

  constructor(world: World, owner: Handle) {
    super(world);
    this.#owner = owner;
  }

  /** @internal */
  override get address(): number {
    return this.#owner.address && super.address;
  }

  /** @internal */
  override get editable(): number {
    throw new TileloreError(
      'argument',
      `this set belongs to a ${this.#owner.kind}, so it is read-only`,
    );
  }

  /** @internal */
  override hold(): () => void {
    return this.#owner.hold();
  }

  override get disposed(): boolean {
    return this.#owner.disposed;
  }

  override dispose(): void {
    // The set lasts as long as its owner.
  }
}

export const borrowSet = (world: World, owner: Handle, address: number): CellSet =>
  adopt(address, () => new BorrowedSet(world, owner));
