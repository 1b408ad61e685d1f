/** Whole layers of a world, as typed arrays. */
import * as abi from './abi.js';
import { list, real, refuse, TileloreError } from './errors.js';
import { bytesAt, c, putBytes, putText, scratch } from './memory.js';

export interface Layers {
  blocksMove: Uint8Array;
  blocksSight: Uint8Array;
  cost: Float64Array;
  elevation: Int32Array;
  terrain: Uint8Array;
}

/** The array that holds a layer. Named layers hold 32-bit integers. */
export type LayerArray<Name extends string> = Name extends keyof Layers ? Layers[Name] : Int32Array;
export type LayerName = keyof Layers | (string & {});

const ARRAYS = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  f32: Float32Array,
  f64: Float64Array,
};

const BUILT_IN = new Map<string, [layer: number, element: abi.tlr_element]>([
  ['blocksMove', [abi.TLR_LAYER_BLOCKS_MOVE, 'u8']],
  ['blocksSight', [abi.TLR_LAYER_BLOCKS_SIGHT, 'u8']],
  ['cost', [abi.TLR_LAYER_COST, 'f64']],
  ['elevation', [abi.TLR_LAYER_ELEVATION, 'i32']],
  ['terrain', [abi.TLR_LAYER_TERRAIN, 'u8']],
]);

// Call the functions below within scoped().

export function findLayer(world: number, name: string): [layer: number, element: abi.tlr_element] {
  const found = BUILT_IN.get(name) ?? [
    c.tlr_world_find_layer(world, putText(name, 'a name')),
    'i32',
  ];
  if (found[0] < 0) throw new TileloreError('argument', `the world has no layer "${name}"`);
  return found;
}

export function findNamedLayer(world: number, name: string): number {
  return findLayer(world, ownName(name))[0];
}

export function ownName(name: string): string {
  return BUILT_IN.has(name) ? refuse('the name', "that of a layer of the game's own", name) : name;
}

export function checkLength(values: ArrayLike<unknown>, cellCount: number): void {
  if (list(values, 'the values').length === cellCount) return;
  throw new TileloreError('argument', `there are ${values.length} values for ${cellCount} cells`);
}

export function writeLayer(
  world: number,
  name: string,
  values: ArrayLike<number | boolean>,
): number {
  checkLength(values, c.tlr_world_cell_count(world));
  const [layer] = findLayer(world, name);
  const element = Object.entries(ARRAYS).find(([, type]) => values instanceof type)?.[0];
  const typed = element
    ? (values as Uint8Array)
    : Float64Array.from(values, (one) => (typeof one === 'boolean' ? +one : real(one, 'a value')));
  const code = abi.tlr_element.encode(element ?? 'f64', 'the element');
  return c.tlr_world_set_layer(world, layer, code, putBytes(typed), 0, 0);
}

export function readLayer(world: number, name: string): [status: number, values: ArrayBufferView] {
  const [layer, element] = findLayer(world, name);
  const size = c.tlr_world_cell_count(world) * ARRAYS[element].BYTES_PER_ELEMENT;
  const address = scratch(size);
  const code = abi.tlr_element.encode(element, 'the element');
  const status = c.tlr_world_get_layer(world, layer, code, address, 0, 0);
  return [status, new ARRAYS[element](bytesAt(address, size).slice().buffer)];
}
