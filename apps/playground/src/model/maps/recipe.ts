/** Makes the world that the settings describe. */
import { generateDungeon, generateWorld, World } from 'tilelore';
import type { DungeonOptions, GenerateOptions, WorldOptions } from 'tilelore';
import { generateBattlefield } from './battlefield.js';
import { foundEmpires } from './empire.js';
import { buildFort, FORT_SHAPE } from './fort.js';
import { buildHideout, HIDEOUT_SHAPE } from './hideout.js';
import { buildHouse, HOUSE_SHAPE } from './house.js';
import type { Settings } from '../settings.js';
import { shapeOptions } from './shapes.js';

export interface Recipe {
  shape: WorldOptions;
  continents?: GenerateOptions;
  dungeon?: DungeonOptions;
}

/** The sea is slow but open, so that a unit can go round any world. */
export const SEA_COST = 4;

const FIXED_SHAPES: Partial<Record<Settings['fill'], WorldOptions>> = {
  house: HOUSE_SHAPE,
  fort: FORT_SHAPE,
  hideout: HIDEOUT_SHAPE,
};

/** What is done to a world after its recipe. */
const FINISHES: Partial<Record<Settings['fill'], (world: World, seed: number) => void>> = {
  empire: foundEmpires,
  battlefield: generateBattlefield,
  house: buildHouse,
  fort: buildFort,
  hideout: buildHideout,
};

export function recipeFor(settings: Settings): Recipe {
  const { fill, seed } = settings;
  const shape = FIXED_SHAPES[fill] ?? shapeOptions(settings);
  const version = Number(settings.generator);
  if (fill === 'continents' || fill === 'empire')
    return { shape, continents: { version, seed, landPercent: 48, waterBlocks: false } };
  if (fill === 'rooms')
    return { shape, dungeon: { seed, style: 'rooms', openPercent: 50, loopPercent: 40 } };
  if (fill === 'caves') return { shape, dungeon: { seed, style: 'caves', openPercent: 70 } };
  return { shape };
}

function setSeaCost(world: World): void {
  const water = Array.from({ length: 256 }, (_, terrain) => world.terrainKind(terrain)?.water);
  const terrain = world.layer('terrain');
  world.setLayer(
    'cost',
    world.layer('cost').map((cost, cell) => (water[terrain[cell]] ? SEA_COST : cost)),
  );
}

export function makeWorld(settings: Settings, onShaped: () => void): World {
  const { shape, continents, dungeon } = recipeFor(settings);
  const world = new World(shape);
  onShaped();
  if (continents) {
    generateWorld(world, continents);
    setSeaCost(world);
  }
  if (dungeon) generateDungeon(world, dungeon);
  FINISHES[settings.fill]?.(world, settings.seed);
  return world;
}
