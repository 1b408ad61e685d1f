/** What a Tiled or LDtk map holds besides its world: layers, tiles, objects and properties. */
import * as abi from '../abi.js';
import { refuse, uint } from '../errors.js';
import {
  c,
  collectWords,
  copyWords,
  out,
  putText,
  withModule,
  wordAt,
  type Module,
} from '../memory.js';
import type { ScreenOptions } from '../screen.js';
import { checkInReader } from './reader.js';
import type { Point } from '../surface.js';

export type Property = string | number | boolean | Property[] | Properties;

/** Custom properties by name, with the inherited ones. A class is an object, and a list an array. */
export interface Properties {
  [name: string]: Property | undefined;
}

type Replace<Struct, Members, Dropped extends keyof Struct = never> = Omit<
  Struct,
  keyof Members | Dropped
> &
  Members;

export type TiledTile = Replace<abi.tlr_tiled_tile, { properties: Properties }>;
export type TiledChunk = Replace<abi.tlr_tiled_chunk, { gids: Uint32Array }>;
export type TiledLayer = Replace<
  abi.tlr_tiled_layer,
  { group: TiledGroup | undefined; properties: Properties; chunks: TiledChunk[] },
  'chunkCount'
>;
// An interface lets the type of a layer refer to itself.
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
interface TiledGroup extends TiledLayer {}
export type TiledPart = Replace<abi.tlr_tiled_part, { group: TiledLayer }>;
export type TiledObject = Replace<
  abi.tlr_tiled_object,
  { layer: TiledLayer; properties: Properties; tile: TiledTile | undefined; outline: Point[] },
  'outlineCount'
>;

export interface TiledMap extends Omit<
  abi.tlr_tiled_map,
  'screen' | 'screenScale' | 'properties' | `${'layer' | 'object' | 'part'}${'s' | 'Count'}`
> {
  /** With `new Screen(world, screen)`, this converts between cells and the editor's pixels. */
  screen: ScreenOptions;
  properties: Properties;
  layers: TiledLayer[];
  objects: TiledObject[];
  /** The maps of a Tiled world, or the levels of an LDtk project. */
  parts: TiledPart[];
  /** The tile that a global tile id refers to, or undefined if it is 0 or in no tileset. */
  findTile(gid: number): TiledTile | undefined;
  /** The first object with a name. "id:12", an LDtk iid and "Cave/door" also find one. */
  findObject(name: string): TiledObject | undefined;
  /** The cells that an object covers, in rising order. */
  footprint(object: TiledObject): Uint32Array;
}

const addresses = (array: number, count: number) => [...copyWords(array, count)];

/** Reads each struct once, however many others point at it. */
function once<T>(read: (address: number) => T): (address: number) => T {
  const known = new Map<number, T>();
  return (address) => {
    if (!known.has(address)) known.set(address, read(address));
    return known.get(address) as T;
  };
}

class Reading {
  readonly #property = once((address): [string, Property] => {
    const { name, type, text, number, members } = abi.tlr_tiled_property.read(address);
    if (type === 'class') return [name, this.properties(members)];
    if (type === 'list') return [name, this.#own(members).map(([, value]) => value)];
    if (type === 'bool') return [name, number !== 0];
    return [name, type === 'int' || type === 'float' || type === 'object' ? number : text];
  });

  #own({ items, count }: abi.tlr_tiled_properties): [string, Property][] {
    return addresses(items, count).map(this.#property);
  }

  readonly #inherited = once((address): Properties =>
    this.properties(abi.tlr_tiled_properties.read(address)),
  );

  properties(all: abi.tlr_tiled_properties): Properties {
    const inherited = all.inherited ? this.#inherited(all.inherited) : {};
    return all.count ? { ...inherited, ...Object.fromEntries(this.#own(all)) } : inherited;
  }

  readonly tile = once((address): TiledTile | undefined => {
    if (!address) return undefined;
    const tile = abi.tlr_tiled_tile.read(address);
    return { ...tile, properties: this.properties(tile.properties) };
  });

  readonly layer = once((address): TiledLayer => {
    const { group, properties, chunks, chunkCount, ...rest } = abi.tlr_tiled_layer.read(address);
    return {
      ...rest,
      group: group ? this.layer(group) : undefined,
      properties: this.properties(properties),
      chunks: abi.tlr_tiled_chunk
        .readAll(chunks, chunkCount)
        .map((chunk) => ({ ...chunk, gids: copyWords(chunk.gids, chunk.width * chunk.height) })),
    };
  });

  readonly object = once((address): TiledObject => {
    const { layer, properties, tile, outline, outlineCount, ...rest } =
      abi.tlr_tiled_object.read(address);
    return {
      ...rest,
      layer: this.layer(layer),
      properties: this.properties(properties),
      tile: this.tile(tile),
      outline: abi.tlr_point.readAll(outline, outlineCount),
    };
  });

  readonly part = (address: number): TiledPart => {
    const part = abi.tlr_tiled_part.read(address);
    return { ...part, group: this.layer(part.group) };
  };
}

function readScreen(address: number, scale: number): ScreenOptions {
  const screen: Partial<abi.tlr_screen> = abi.tlr_screen.read(address);
  delete screen.error;
  return scale === 1 ? screen : { ...screen, scale };
}

/** Call this within withModule(). The result keeps `module` alive, for its three functions. */
export function readTiled(module: Module, address: number): TiledMap {
  const reading = new Reading();
  const { screen, screenScale, layerCount, objectCount, partCount, ...map } =
    abi.tlr_tiled_map.read(address);
  const objects = new Map(
    addresses(map.objects, objectCount).map((each) => [reading.object(each), each]),
  );
  return {
    ...map,
    screen: readScreen(screen, screenScale),
    properties: reading.properties(map.properties),
    layers: addresses(map.layers, layerCount).map(reading.layer),
    objects: [...objects.keys()],
    parts: addresses(map.parts, partCount).map(reading.part),
    findTile: (gid) =>
      withModule(module, () => reading.tile(c.tlr_tiled_find_tile(address, uint(gid, 'a gid')))),
    findObject: (name) =>
      withModule(module, () => {
        const found = c.tlr_tiled_find_object(address, putText(name, 'a name'));
        return found ? reading.object(found) : undefined;
      }),
    footprint: (object) =>
      withModule(module, () => {
        const found = objects.get(object) ?? refuse('the object', 'one of this map', object);
        return collectWords((...to) => {
          checkInReader(c.tlr_tiled_footprint(address, found, ...to, out));
          return wordAt(out);
        });
      }),
  };
}
