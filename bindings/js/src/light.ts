import * as abi from './abi.js';
import { CellSet } from './cells.js';
import { list, record, uint } from './errors.js';
import { putFovRules, type FovRules } from './fov.js';
import { addressOf, adopt, Handle, takeOr } from './handle.js';
import {
  c,
  collectBytes,
  copyWords,
  heap,
  orNothing,
  out,
  putFile,
  wordAt,
  type Bytes,
} from './memory.js';
import { change, check } from './status.js';
import { ask, createIn, type World } from './world.js';

/** A light. By default it is white, at 255, and has a radius of 8. */
export interface Light extends abi.tlr_light_given {
  cell: number;
  /** A cone, a metric and the rules of sight. */
  rules?: FovRules;
}

/** The sum of the lights that reach one place. It is not clamped. */
export type Brightness = abi.tlr_brightness;

/** What one update of a light map changed. */
export interface LightChanges {
  /** The cells on which, or on whose faces, the light changed, in rising order. */
  cells: Uint32Array;
  /** The number of fields of view that the update computed. */
  recomputed: number;
}

const [RED, GREEN, BLUE] = (['red', 'green', 'blue'] as const).map((name) =>
  abi.tlr_brightness.offset(name),
);

/** The coloured light on each cell. An update recomputes only the lights that a change affects. */
export class LightMap extends Handle {
  readonly #world: World;

  constructor(world: World) {
    const create = () => createIn(world, (address) => c.tlr_light_map_create(address, out));
    super('light map', takeOr(create), c.tlr_light_map_destroy);
    this.#world = world;
  }

  /** Creates a light map from the bytes that save() returned. */
  static load(world: World, bytes: Bytes): LightMap {
    const map = createIn(world, (address) => c.tlr_light_map_load(address, ...putFile(bytes), out));
    return adopt(map, () => new LightMap(world));
  }

  /** Adds or changes the light with an id below 65,535. The change shows after update(). */
  setLight(id: number, light: Light): void {
    change(this, c.tlr_light_map_error, (map) => {
      const { rules, ...rest } = record(light, 'the light');
      const written = abi.tlr_light.put(
        rest,
        { cell: uint(rest.cell) },
        { options: putFovRules(rules) },
      );
      return c.tlr_light_map_set(map, uint(id, 'an id'), written);
    });
  }

  /** Removes a light, if there is one with this id. */
  removeLight(id: number): void {
    change(this, c.tlr_light_map_error, (map) => c.tlr_light_map_set(map, uint(id, 'an id'), 0));
  }

  /** A light's cell, or undefined if there is no such light. */
  lightCell(id: number): number | undefined {
    return orNothing(c.tlr_light_map_light_cell(this.address, uint(id, 'an id')));
  }

  /** Brings the map up to date with its lights and with the world. */
  update(): LightChanges {
    ask(this.#world, (query) => c.tlr_light_map_update(query, this.address, out));
    const { cells, count, recomputed } = abi.tlr_light_changes.read(wordAt(out));
    return { cells: copyWords(cells, count), recomputed };
  }

  /** The light on a cell. With `visible`, it is the light that a player who sees those cells is shown. */
  at(cell: number, visible?: CellSet): Brightness {
    c.tlr_light_map_at(out, this.address, uint(cell), addressOf(CellSet, visible, 'visible'));
    return abi.tlr_brightness.read(out);
  }

  /** Runs at() on many cells, and returns the red, green and blue of each cell in turn. */
  atEach(cells: ArrayLike<number>, visible?: CellSet): Uint32Array {
    const [map, set] = [this.address, addressOf(CellSet, visible, 'visible')];
    const colours = new Uint32Array(3 * list(cells, 'the cells').length);
    for (let i = 0; i < cells.length; i++) {
      c.tlr_light_map_at(out, map, uint(cells[i]), set);
      const words = heap();
      colours[3 * i] = words[(out + RED) >> 2];
      colours[3 * i + 1] = words[(out + GREEN) >> 2];
      colours[3 * i + 2] = words[(out + BLUE) >> 2];
    }
    return colours;
  }

  /** The light on one face of a cell that blocks sight. */
  face(cell: number, slot: number): Brightness {
    c.tlr_light_map_face(out, this.address, uint(cell), uint(slot, 'a slot'));
    return abi.tlr_brightness.read(out);
  }

  /** Returns the light map as bytes, with its lights. */
  save(): Uint8Array<ArrayBuffer> {
    return collectBytes((...to) => check(c.tlr_light_map_save(this.address, ...to)));
  }
}
