/** The third dimension of a world: features on the ground, and spans above it. */
import * as abi from './abi.js';
import { flag, int, refuseOption, uint } from './errors.js';
import { c } from './memory.js';
import { Enum, collect } from './struct.js';
import { edit, worldAddress, type World } from './world.js';

export type HeightRule = Exclude<abi.tlr_height_rule, 'default'>;

/** 'ground' and 'span' appear only in answers. The game's own kinds are numbers from 256. */
export type FeatureKind =
  | 'ground'
  | 'span'
  | 'building'
  | 'fuel-tank'
  | 'woods'
  | 'jungle'
  | 'smoke'
  | 'industry'
  | 'fields'
  | 'screen'
  | 'geyser'
  | 'low-wall'
  | 'water';

export interface Feature {
  /** A label, except that a geyser also obscures a unit in its cell, and a unit stands under water. */
  kind: FeatureKind | number;
  /** The feature's height above its cell's elevation. */
  height: number;
  solid?: boolean;
  /** The points of obscurance that the feature adds to a line of sight, if it is not solid. */
  obscurance?: number;
  /**
   * If above 0, features of this kind have their own sum of points, which blocks sight at this
   * value.
   */
  threshold?: number;
}

/** Fills [z, z + height) of a cell. A height of 0 is a floor to stand on at z. */
export interface Span {
  cell: number;
  z: number;
  height?: number;
  /** Whether the span blocks sight. It does by default. */
  opaque?: boolean;
  /** Whether the span sees and is seen at its top instead of at half its height. */
  character?: boolean;
  seesThrough?: boolean;
  /** The id of the item that the span belongs to, or 0 for fixed scenery. */
  item?: number;
  /** True for the span of a scene's object, which edits of spans pass over. Otherwise it is absent. */
  object?: boolean;
}

/** A span that was read from a world. */
export type FoundSpan = Span & Required<Omit<Span, 'object'>>;

/** A span of a building, at the column and row that it has when the building stands on 0,0. */
export type PrefabSpan = Omit<Span, 'cell' | 'item' | 'object'> & { x: number; y: number };

const KINDS = new Enum<FeatureKind>([
  ['ground', abi.TLR_FEATURE_GROUND],
  ['span', abi.TLR_FEATURE_SPAN],
  ['building', abi.TLR_FEATURE_BUILDING],
  ['fuel-tank', abi.TLR_FEATURE_FUEL_TANK],
  ['woods', abi.TLR_FEATURE_WOODS],
  ['jungle', abi.TLR_FEATURE_JUNGLE],
  ['smoke', abi.TLR_FEATURE_SMOKE],
  ['industry', abi.TLR_FEATURE_INDUSTRY],
  ['fields', abi.TLR_FEATURE_FIELDS],
  ['screen', abi.TLR_FEATURE_SCREEN],
  ['geyser', abi.TLR_FEATURE_GEYSER],
  ['low-wall', abi.TLR_FEATURE_LOW_WALL],
  ['water', abi.TLR_FEATURE_WATER],
]);

export function fromFeature(feature: abi.tlr_feature): Required<Feature> {
  return { ...feature, kind: KINDS.decode(feature.kind) ?? feature.kind };
}

export const spanFlags = (opaque: boolean, character: boolean, seesThrough: boolean) =>
  +flag(opaque, 'opaque') * abi.TLR_SPAN_OPAQUE +
  +flag(character, 'character') * abi.TLR_SPAN_CHARACTER +
  +flag(seesThrough, 'seesThrough') * abi.TLR_SPAN_SEES_THROUGH;

function withFlags<T extends Partial<Span>>(span: T) {
  const { opaque = true, character = false, seesThrough = false, object = false, ...rest } = span;
  if ('flags' in rest) refuseOption('flags');
  const ofObject = +flag(object, 'object') * abi.TLR_SPAN_OBJECT;
  return { ...rest, flags: spanFlags(opaque, character, seesThrough) + ofObject };
}

export function toSpan(span: Span): Partial<abi.tlr_span> {
  return { ...withFlags(span), cell: uint(span.cell), z: int(span.z, 'z') };
}

export function fromSpan({ flags, cell, ...rest }: abi.tlr_span): FoundSpan {
  return {
    cell: cell as number,
    ...rest,
    opaque: (flags & abi.TLR_SPAN_OPAQUE) !== 0,
    character: (flags & abi.TLR_SPAN_CHARACTER) !== 0,
    seesThrough: (flags & abi.TLR_SPAN_SEES_THROUGH) !== 0,
    ...(flags & abi.TLR_SPAN_OBJECT ? { object: true } : {}),
  };
}

const putSpans = (spans: readonly Span[]) =>
  abi.tlr_span.putAll(spans, 'the spans', (span) => abi.tlr_span.put(toSpan(span)));

/** The features that stand on a cell, such as buildings and woods. */
export function features(world: World, cell: number): Required<Feature>[] {
  const fill = c.tlr_world_features.bind(undefined, worldAddress(world), uint(cell));
  return collect(abi.tlr_feature, fill).map(fromFeature);
}

/** Replaces a cell's features. */
export function setFeatures(world: World, cell: number, all: readonly Feature[]): void {
  edit(world, (address) => {
    const items = abi.tlr_feature.putAll(all, 'the features', ({ kind, ...rest }) =>
      abi.tlr_feature.put({
        ...rest,
        kind: typeof kind === 'number' ? kind : KINDS.encode(kind, 'kind'),
      }),
    );
    return c.tlr_world_set_features(address, uint(cell), items, all.length);
  });
}

/** The number of features in the whole world. */
export function featureCount(world: World): number {
  return c.tlr_world_feature_count(worldAddress(world));
}

/** The world's own height rule, which is saved with the world. */
export function heightRule(world: World): HeightRule {
  return abi.tlr_height_rule.decode(c.tlr_world_height_rule(worldAddress(world))) as HeightRule;
}

/**
 * Sets the height rule that line of sight and field of view follow unless they are given another.
 */
export function setHeightRule(world: World, rule: HeightRule): void {
  const value = abi.tlr_height_rule.encode(rule, 'the rule');
  edit(world, (address) => c.tlr_world_set_height_rule(address, value));
}

/** A cell's spans, from the lowest. */
export function spans(world: World, cell: number): FoundSpan[] {
  const fill = c.tlr_world_spans.bind(undefined, worldAddress(world), uint(cell));
  return collect(abi.tlr_span, fill).map(fromSpan);
}

/** The number of spans in the whole world. */
export function spanCount(world: World): number {
  return c.tlr_world_span_count(worldAddress(world));
}

/** Adds spans to the world. If any span is invalid, none is added. */
export function addSpans(world: World, all: readonly Span[]): void {
  edit(world, (address) => c.tlr_world_add_spans(address, putSpans(all), all.length));
}

/** Removes one equal span from the world for each span that is given. */
export function removeSpans(world: World, all: readonly Span[]): void {
  edit(world, (address) => c.tlr_world_remove_spans(address, putSpans(all), all.length));
}

/** The spans that belong to an item. */
export function itemSpans(world: World, item: number): FoundSpan[] {
  const fill = c.tlr_world_item_spans.bind(undefined, worldAddress(world), uint(item, 'an item'));
  return collect(abi.tlr_span, fill).map(fromSpan);
}

/**
 * Places or moves an item, whose id is any number from 1. These spans replace the item's old ones.
 */
export function setItem(world: World, item: number, all: readonly Span[]): void {
  const id = uint(item, 'an item');
  edit(world, (address) => c.tlr_world_set_item(address, id, putSpans(all), all.length));
}

/**
 * Places or moves an item on a flat world, with the prefab's 0,0 on `cell` and its z = 0 at `z`.
 */
export function placePrefab(
  world: World,
  item: number,
  prefab: readonly PrefabSpan[],
  cell: number,
  z = 0,
): void {
  const id = uint(item, 'an item');
  edit(world, (address) => {
    const parts = abi.tlr_prefab_span.putAll(prefab, 'the spans', (span) =>
      abi.tlr_prefab_span.put(withFlags(span)),
    );
    return c.tlr_world_place_prefab(address, id, parts, prefab.length, uint(cell), int(z, 'z'));
  });
}

/** Removes all of an item's spans. */
export function removeItem(world: World, item: number): void {
  edit(world, (address) => c.tlr_world_remove_item(address, uint(item, 'an item')));
}
