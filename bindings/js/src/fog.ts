import * as abi from './abi.js';
import { borrowSet, setAddress, type CellSet } from './cells.js';
import { uint } from './errors.js';
import { putViewer, type Viewer } from './fov.js';
import { adopt, Handle, takeOr } from './handle.js';
import {
  c,
  collectBytes,
  copyWords,
  orNothing,
  out,
  putFile,
  wordAt,
  type Bytes,
} from './memory.js';
import { change, check } from './status.js';
import { ask, createIn, type World } from './world.js';

/** What one update of a fog changed. */
export interface FogChanges {
  /** The cells that became visible or hidden, in rising order. */
  cells: Uint32Array;
  /** Those of `cells` that had never been explored. */
  discovered: Uint32Array;
  /** The number of fields of view that the update computed. */
  recomputed: number;
}

/**
 * One side's fog of war. An update recomputes only the viewers that moved or whose surroundings
 * changed.
 */
export class Fog extends Handle {
  /** The cells that some viewer saw at the last update. The set is read-only, and stays current. */
  readonly visible: CellSet;
  /** The cells that have ever been visible, for the rule `explored`. It too is read-only. */
  readonly explored: CellSet;
  readonly #world: World;

  constructor(world: World) {
    const create = () => createIn(world, (address) => c.tlr_fog_create(address, out));
    super('fog', takeOr(create), c.tlr_fog_destroy);
    this.#world = world;
    this.visible = borrowSet(world, this, c.tlr_fog_visible(this.address));
    this.explored = borrowSet(world, this, c.tlr_fog_explored(this.address));
  }

  /** Creates a fog from the bytes that save() returned. */
  static load(world: World, bytes: Bytes): Fog {
    const fog = createIn(world, (address) => c.tlr_fog_load(address, ...putFile(bytes), out));
    return adopt(fog, () => new Fog(world));
  }

  #change(call: (fog: number) => number): void {
    change(this, c.tlr_fog_error, call);
  }

  /** Adds or moves the viewer with an id below 65,535. The change shows after update(). */
  setViewer(id: number, viewer: Viewer): void {
    this.#change((fog) => c.tlr_fog_set_viewer(fog, uint(id, 'an id'), putViewer(viewer)));
  }

  /** Removes a viewer, if there is one with this id. */
  removeViewer(id: number): void {
    this.#change((fog) => c.tlr_fog_set_viewer(fog, uint(id, 'an id'), 0));
  }

  /** A viewer's cell, or undefined if there is no such viewer. */
  viewerCell(id: number): number | undefined {
    return orNothing(c.tlr_fog_viewer_cell(this.address, uint(id, 'an id')));
  }

  /** Brings the fog up to date with its viewers and with the world. */
  update(): FogChanges {
    ask(this.#world, (query) => c.tlr_fog_update(query, this.address, out));
    const changes = abi.tlr_fog_changes.read(wordAt(out));
    return {
      cells: copyWords(changes.cells, changes.count),
      discovered: copyWords(changes.discovered, changes.discoveredCount),
      recomputed: changes.recomputed,
    };
  }

  /** How many viewers saw a cell at the last update. */
  viewerCount(cell: number): number {
    return c.tlr_fog_viewer_count(this.address, uint(cell));
  }

  /** Marks cells as explored, as when a player finds a map. */
  explore(cells: CellSet): void {
    this.#change((fog) => c.tlr_fog_explore(fog, setAddress(cells, 'the cells')));
  }

  /** Marks cells as unexplored again, apart from those that are visible. */
  forget(cells: CellSet): void {
    this.#change((fog) => c.tlr_fog_forget(fog, setAddress(cells, 'the cells')));
  }

  /** Returns the fog as bytes, with its viewers. */
  save(): Uint8Array<ArrayBuffer> {
    return collectBytes((...to) => check(c.tlr_fog_save(this.address, ...to)));
  }
}
