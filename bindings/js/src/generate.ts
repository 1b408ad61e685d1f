/** Worlds and dungeons from a seed: the same cells as on every other platform. */
import * as abi from './abi.js';
import { record, refuse } from './errors.js';
import { c, collectWords, copyWords, out, wordAt } from './memory.js';
import { Enum, type Blocks } from './struct.js';
import { ask, edit, worldAddress, type World } from './world.js';

export type Stage =
  'height' | 'continents' | 'climate' | 'terrain' | 'rivers' | 'specials' | 'starts';

/** A cell takes the first rule for its kind of ground that it fits. Rule n makes terrain n. */
export interface TerrainRule {
  name: string;
  ground: abi.tlr_ground;
  height: abi.tlr_percent_range;
  temperature: abi.tlr_percent_range;
  moisture: abi.tlr_percent_range;
  blocks: Blocks;
  cost: number;
  /** How good the terrain is for a player who starts nearby, from 0 to 100. */
  worth: number;
  /** How many kinds of special resource it may have. */
  specials: number;
}

export interface GenerateOptions extends Omit<abi.tlr_gen_options_given, 'stages' | 'ruleCount'> {
  /** The version of the generator. A seed and a version always give the same cells. */
  version?: number;
  /** The stages to run, by default all. Each stage reads what earlier ones left in the world. */
  stages?: readonly Stage[];
  rules?: readonly TerrainRule[];
}

export interface RoomTemplate extends Partial<abi.tlr_room_template> {
  rows: string;
}

export interface DungeonOptions extends Omit<abi.tlr_dungeon_options_given, 'templateCount'> {
  /** Rooms of the game's own design, which are placed first. Each is made once by default. */
  templates?: readonly RoomTemplate[];
}

export type Passage = abi.tlr_passage & { from: number; to: number };

/** A room, or a corridor, whose `room` is 0. */
export interface Region {
  room: number;
  /** The cell that is the most steps from the region's rim. */
  centre: number;
  cells: Uint32Array;
  passages: Passage[];
}

export interface FloorPlan {
  /** The rooms, and then the corridors. */
  regions: Region[];
  roomCount: number;
  /** For each cell, the index of its region, or NONE for rock. */
  regionOf: Uint32Array;
}

const STAGES = new Enum<Stage>([
  ['height', abi.TLR_GEN_HEIGHT],
  ['continents', abi.TLR_GEN_CONTINENTS],
  ['climate', abi.TLR_GEN_CLIMATE],
  ['terrain', abi.TLR_GEN_TERRAIN],
  ['rivers', abi.TLR_GEN_RIVERS],
  ['specials', abi.TLR_GEN_SPECIALS],
  ['starts', abi.TLR_GEN_STARTS],
]);

function stageBits(stages: readonly Stage[]): number {
  if (!Array.isArray(stages)) refuse('stages', 'an array', stages);
  return stages.reduce((bits: number, stage) => bits | STAGES.encode(stage, 'a stage'), 0);
}

/**
 * Generates continents. It writes terrain, elevation, cost, walls and named layers such as "start".
 */
export function generateWorld(world: World, options: GenerateOptions = {}): void {
  edit(world, (address) => {
    const { stages, rules } = record(options);
    const converted = {
      stages: stages === undefined ? undefined : stageBits(stages),
      rules: rules === undefined ? 0 : abi.tlr_terrain_rule.putAll(rules, 'the rules'),
    };
    const settings = abi.tlr_gen_options.put(options, converted, { ruleCount: rules?.length });
    return c.tlr_generate_world(address, settings);
  });
}

/** Generates rooms or caves, replacing the world's walls. Stairs join the levels. */
export function generateDungeon(world: World, options: DungeonOptions = {}): void {
  edit(world, (address) => {
    const { templates = [] } = record(options);
    const put = (template: RoomTemplate) =>
      abi.tlr_room_template.put({ ...template, count: template.count ?? 1 });
    const converted = { templates: abi.tlr_room_template.putAll(templates, 'the templates', put) };
    const settings = abi.tlr_dungeon_options.put(options, converted, {
      templateCount: templates.length,
    });
    return c.tlr_generate_dungeon(address, settings);
  });
}

/** Finds the graph of a dungeon's rooms and corridors, from its walls, links and layer "room". */
export function floorPlan(world: World): FloorPlan {
  ask(world, (query) => c.tlr_find_floor_plan(query, out));
  const plan = abi.tlr_floor_plan.read(wordAt(out));
  const passages = abi.tlr_passage.readAll(plan.passages, plan.passageCount) as Passage[];
  const regions = abi.tlr_region.readAll(plan.regions, plan.regionCount).map((region) => ({
    room: region.room,
    centre: region.centre as number,
    cells: copyWords(plan.cells + 4 * region.firstCell, region.cellCount),
    passages: passages.slice(region.firstPassage, region.firstPassage + region.passageCount),
  }));
  return {
    regions,
    roomCount: plan.roomCount,
    regionOf: copyWords(plan.regionOf, world.cellCount),
  };
}

/** The cells where the players of a generated world start, in rising order. */
export function starts(world: World): Uint32Array {
  return collectWords((...to) => c.tlr_world_starts(worldAddress(world), ...to));
}

/** Returns a copy of the default terrain rules, to change and pass to generateWorld(). */
export function defaultTerrainRules(): TerrainRule[] {
  return abi.tlr_terrain_rule.readAll(c.tlr_default_terrain_rules(out), wordAt(out));
}
