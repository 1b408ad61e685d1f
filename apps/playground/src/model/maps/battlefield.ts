/** Generates a battlefield of hills, woods, ponds and farms on any surface. */
import { generateWorld, setFeatures, setHeightRule, type Feature, type World } from 'tilelore';
import { randomAt } from '../random.js';

const GROUNDS = {
  clear: { cost: 1, features: [] },
  water: { cost: 3, features: [] },
  'light woods': { cost: 2, features: [{ kind: 'woods', height: 2, obscurance: 1 }] },
  'heavy woods': { cost: 3, features: [{ kind: 'woods', height: 2, obscurance: 2 }] },
  building: { cost: 1, features: [{ kind: 'building', height: 2, solid: true }] },
} satisfies Record<string, { cost: number; features: Feature[] }>;

type Ground = keyof typeof GROUNDS;

/** The share of the cells that lie below each level of the hills. */
const LEVELS = [0.55, 0.74, 0.87, 0.95];

/** Smooth noise, as each cell's rank from 0 up to 1. */
function ranks(world: World, seed: number, cellsEach: number): Float64Array {
  const continents = Math.min(1000, Math.ceil(world.cellCount / cellsEach));
  generateWorld(world, { seed, continents, stages: ['height'] });
  const heights = world.layer('elevation');
  const cells = Uint32Array.from(heights.keys()).sort((a, b) => heights[a] - heights[b] || a - b);
  const ranked = new Float64Array(cells.length);
  cells.forEach((cell, rank) => (ranked[cell] = rank / cells.length));
  return ranked;
}

function groundOf(height: number, growth: number, random: number): Ground {
  if (height < 0.05) return 'water';
  if (growth > 0.92) return 'heavy woods';
  if (growth > 0.79 || random > 0.97) return 'light woods';
  return random < 0.022 ? 'building' : 'clear';
}

export function generateBattlefield(world: World, seed: number): void {
  const heights = ranks(world, seed, 60);
  const growth = ranks(world, seed + 1, 20);
  world.setLayer(
    'elevation',
    heights.map((rank) => LEVELS.filter((share) => rank >= share).length),
  );
  const names = Object.keys(GROUNDS);
  names.forEach((name, terrain) => world.nameTerrain(terrain, name, { water: name === 'water' }));
  for (let cell = 0; cell < world.cellCount; cell++) {
    const ground = groundOf(heights[cell], growth[cell], randomAt(seed, cell));
    if (ground === 'clear') continue;
    world.setTerrain(cell, names.indexOf(ground));
    world.setCost(cell, GROUNDS[ground].cost);
    setFeatures(world, cell, GROUNDS[ground].features);
    if (ground === 'building') world.setBlocks(cell, 'move');
  }
  setHeightRule(world, 'tabletop');
}
