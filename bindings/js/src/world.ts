import * as abi from './abi.js';
import { rethrow } from './callbacks.js';
import { flag, int, real, record, refuseRest, TileloreError, uint } from './errors.js';
import { adopt, expect, Handle, takeOr } from './handle.js';
import { findLayer, findNamedLayer, ownName, readLayer, writeLayer } from './layers.js';
import type { LayerArray, LayerName } from './layers.js';
import { c, collectBytes, collectNames, out, putCells, putFile, putText } from './memory.js';
import { scoped, textAt, wordAt, type Bytes } from './memory.js';
import { change, check, fail, withError } from './status.js';
import { BLOCKS, collect, type Blocks } from './struct.js';
import { Surface, type Coords, type Layout, type Pattern, type Shape } from './surface.js';

/** docs/surfaces.md says which sizes each shape takes. */
export interface WorldOptions {
  shape?: Exclude<Shape, 'custom'>;
  pattern?: Exclude<Pattern, 'irregular'>;
  layout?: Layout;
  width?: number;
  height?: number;
  levels?: number;
  depth?: number;
  radius?: number;
  tube?: number;
  holeSize?: number;
  holeSpacing?: number;
  holes?: abi.tlr_holes;
}

export interface Link {
  to: number;
  length: number;
}

export interface TerrainKind {
  name: string;
  water: boolean;
}

function create(options: WorldOptions): number {
  return scoped(() => {
    withError((error) => c.tlr_world_create(abi.tlr_surface_def.put(options, {}, { error }), out));
    return wordAt(out);
  });
}

/**
 * A surface and its layers: walls, costs, elevation and terrain. Cells are numbers from 0. A cell
 * off the map reads as blocked, with values of 0.
 */
export class World extends Handle {
  readonly surface: Surface;
  readonly #query: Handle;
  /** @internal mover-cache.ts makes this at the first question of movement. */
  moverCache: Handle | undefined;
  /** @internal A scene's objects block cells, so the garbage collector must not take it alone. */
  readonly scenes = new Set<Handle>();

  constructor(options: WorldOptions) {
    const address = takeOr(() => create(options));
    super('world', address, c.tlr_world_destroy);
    const status = c.tlr_query_create(address, out);
    if (status < 0) fail(status);
    this.#query = new Handle('world', wordAt(out), c.tlr_query_destroy);
    this.surface = new Surface(this);
  }

  /**
   * Reads the bytes of a .tlw file. A world of more than `maxCells` cells is refused before it is
   * built.
   */
  static load(bytes: Bytes, options: { maxCells?: number } = {}): World {
    return scoped(() => {
      withError((error) => {
        const settings = abi.tlr_world_load_options.put(options, {}, { error });
        return c.tlr_world_load(...putFile(bytes), settings, out);
      });
      return adoptWorld();
    });
  }

  /** Returns the world as the bytes of a .tlw file. */
  save(): Uint8Array<ArrayBuffer> {
    return collectBytes((...to) => check(c.tlr_world_save(this.address, ...to)));
  }

  /** Returns a world of open ground that shares this world's surface. */
  blank(): World {
    check(c.tlr_world_create_on(this.surface.address, out));
    return adoptWorld();
  }

  /** Returns a copy of the world, without its movers. It remembers where scenes' objects stand. */
  clone(): World {
    check(c.tlr_world_clone(this.address, out));
    return adoptWorld();
  }

  /**
   * Copies everything on these cells from a world with the same surface, such as to update a
   * player's memory of the map.
   */
  copyCells(source: World, cells: ArrayLike<number>): void {
    const from = expect(World, source, 'the source').address;
    edit(this, (world) => c.tlr_world_copy_cells(world, from, putCells(cells), cells.length));
  }

  /** Removes the objects that a clone or a copy of cells remembers, and leaves the ground. */
  forgetObjects(): void {
    edit(this, c.tlr_world_forget_objects);
  }

  override dispose(): void {
    super.dispose();
    this.moverCache?.dispose();
    this.#query.dispose();
  }

  /** @internal */
  get query(): number {
    return this.#query.editable;
  }

  /** The number of cells in all levels. */
  get cellCount(): number {
    return this.surface.info.cellCount;
  }

  /**
   * The cell at a column and row of a flat world. Unlike surface.cellAt(), it throws off the map.
   */
  cellAt(x: number, y: number, level = 0): number {
    const cell = this.surface.cellAt(x, y, level);
    if (cell !== undefined) return cell;
    if (this.surface.info.flat) throw new TileloreError('off-map', `${x},${y} is off the map`);
    throw new TileloreError('unsupported', 'only the cells of flat worlds have coordinates');
  }

  /** The column, row and level of a cell of a flat world. */
  coords(cell: number): Coords {
    return this.surface.coords(cell);
  }

  /** Whether a cell blocks movement, sight, both or neither. */
  blocks(cell: number): Blocks {
    return BLOCKS.decode(c.tlr_world_blocks(this.address, uint(cell)));
  }

  /** What a cell's ground blocks, without the objects of scenes: the value to edit and write back. */
  groundBlocks(cell: number): Blocks {
    return BLOCKS.decode(c.tlr_world_ground_blocks(this.address, uint(cell)));
  }

  /** Makes a cell block movement, sight, both or neither. */
  setBlocks(cell: number, blocks: Blocks): void {
    edit(this, (world) =>
      c.tlr_world_set_blocks(world, uint(cell), BLOCKS.encode(blocks, 'blocks')),
    );
  }

  /** What the wall on one edge of a cell blocks. */
  edge(cell: number, slot: number): Blocks {
    return BLOCKS.decode(c.tlr_world_edge_blocks(this.address, uint(cell), uint(slot, 'a slot')));
  }

  /** Puts a door, window or fence on one edge of a cell. It blocks from both sides. */
  setEdge(cell: number, slot: number, blocks: Blocks): void {
    const bits = BLOCKS.encode(blocks, 'blocks');
    edit(this, (world) =>
      c.tlr_world_set_edge_blocks(world, uint(cell), uint(slot, 'a slot'), bits),
    );
  }

  /** The cost multiplier of each step into a cell. */
  cost(cell: number): number {
    return c.tlr_world_cost(this.address, uint(cell));
  }

  /** Sets the cost multiplier of each step into a cell, from 0.001 to 10,000. */
  setCost(cell: number, multiplier: number): void {
    edit(this, (world) => c.tlr_world_set_cost(world, uint(cell), real(multiplier, 'a cost')));
  }

  /** The height of a cell's ground. */
  elevation(cell: number): number {
    return c.tlr_world_elevation(this.address, uint(cell));
  }

  /** Sets the height of a cell's ground, which is a whole number. */
  setElevation(cell: number, elevation: number): void {
    const value = int(elevation, 'an elevation');
    edit(this, (world) => c.tlr_world_set_elevation(world, uint(cell), value));
  }

  /** A cell's terrain number. */
  terrain(cell: number): number {
    return c.tlr_world_terrain(this.address, uint(cell));
  }

  /** Sets a cell's terrain number, from 0 to 255. */
  setTerrain(cell: number, terrain: number): void {
    edit(this, (world) => c.tlr_world_set_terrain(world, uint(cell), uint(terrain, 'a terrain')));
  }

  /** The name of a terrain and whether it is water, or undefined if it has no name. */
  terrainKind(terrain: number): TerrainKind | undefined {
    const name = c.tlr_world_terrain_name(this.address, uint(terrain, 'a terrain'));
    const flags = c.tlr_world_terrain_flags(this.address, terrain);
    return name ? { name: textAt(name), water: (flags & abi.TLR_TERRAIN_WATER) !== 0 } : undefined;
  }

  /** Gives a terrain number a name, and says whether it is water. */
  nameTerrain(terrain: number, name: string, options: { water?: boolean } = {}): void {
    const { water = false, ...rest } = record(options);
    refuseRest(rest);
    const flags = flag(water, 'water') ? abi.TLR_TERRAIN_WATER : 0;
    edit(this, (world) =>
      c.tlr_world_define_terrain(world, uint(terrain, 'a terrain'), putText(name, 'a name'), flags),
    );
  }

  /** A copy of a whole layer, built in or named. */
  layer<Name extends LayerName>(name: Name): LayerArray<Name> {
    const [status, values] = scoped(() => readLayer(this.address, name));
    check(status);
    return values as LayerArray<Name>;
  }

  /**
   * Sets a whole layer from an array of any type, with a value for each cell. If any value is
   * invalid, nothing changes.
   */
  setLayer(name: LayerName, values: ArrayLike<number | boolean>): void {
    edit(this, (world) => writeLayer(world, name, values));
  }

  /** Runs `edits` as one batch, so that movers repair what they derive from the world only once. */
  batchEdits<T>(edits: () => T): T {
    edit(this, (world) => c.tlr_world_begin_edits(world));
    try {
      return edits();
    } finally {
      edit(this, (world) => c.tlr_world_end_edits(world));
    }
  }

  /** How many cells of a layer differ from open, plain ground. */
  count(name: LayerName): number {
    return scoped(() => c.tlr_world_count_in_layer(this.address, findLayer(this.address, name)[0]));
  }

  /** Adds a named layer of 32-bit integers for the game's own data, unless it exists. */
  addLayer(name: string): void {
    edit(this, (world) => c.tlr_world_add_layer(world, putText(ownName(name), 'a name'), out));
  }

  /** The names of the layers that are not built in, such as a generator's "river". */
  layerNames(): string[] {
    return collectNames((i) => c.tlr_world_layer_name(this.address, abi.TLR_LAYER_FIRST_NAMED + i));
  }

  /** A cell's value in a named layer. */
  value(name: string, cell: number): number {
    const world = this.address;
    return scoped(() => c.tlr_world_value(world, findNamedLayer(world, name), uint(cell)));
  }

  /** Sets a cell's value in a named layer. */
  setValue(name: string, cell: number, value: number): void {
    edit(this, (world) =>
      c.tlr_world_set_value(world, findNamedLayer(world, name), uint(cell), int(value, 'a value')),
    );
  }

  /** The links that lead out of a cell, such as stairs and portals. */
  links(from: number): Link[] {
    const fill = (to: number, most: number) =>
      c.tlr_world_links(this.address, uint(from), to, most);
    return collect(abi.tlr_link, fill) as Link[];
  }

  /** Adds a one-way step between any two cells. For stairs, add the reverse link too. */
  setLink(from: number, to: number, length = 1): void {
    edit(this, (world) =>
      c.tlr_world_set_link(world, uint(from), uint(to), real(length, 'length')),
    );
  }

  /** Removes the link from `from` to `to`. */
  removeLink(from: number, to: number): void {
    edit(this, (world) => c.tlr_world_remove_link(world, uint(from), uint(to)));
  }
}

/** Wraps the world that the last call wrote to `out`. */
export const adoptWorld = (): World => adopt(wordAt(out), () => new World({}));

// This instanceof sees only one class, so it is much faster than the shared one in expect().
const checked = (world: World) =>
  world instanceof World ? world : expect(World, world, 'the world');

export const worldAddress = (world: World) => checked(world).address;
export const surfaceOf = (world: World) => checked(world).surface.address;
export const queryOf = (world: World) => checked(world).query;

/** Makes a call that changes the world within scoped(), and throws on an error. */
export function edit(world: World, call: (world: number) => number): void {
  change(checked(world), c.tlr_world_error, call);
}

/**
 * Makes a call on the world's query within scoped(). It throws on an error, and otherwise returns
 * the status.
 */
export function ask(world: World, call: (query: number) => number): abi.tlr_status {
  const query = queryOf(world);
  const status = scoped(() => call(query));
  rethrow();
  if (status < 0) fail(status, c.tlr_query_error(query));
  return abi.tlr_status.decode(status);
}

/** Makes a call that writes a new object to `out` and counts as an edit, and returns the object. */
export function createIn(world: World, call: (world: number) => number): number {
  edit(world, call);
  return wordAt(out);
}
