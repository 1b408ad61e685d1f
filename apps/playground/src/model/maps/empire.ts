/** Founds cities on a generated world, shares them among nations, and joins them by roads. */
import { disc, Field, findPath, Mover, setRoad, setToll, type World } from 'tilelore';
import { randomAt } from '../random.js';

/** The layer that holds, for each city, its nation from 1. */
export const CITIES = 'city';
export const NATIONS = 6;
/** The nation of the cities that the user founds. */
export const OWN_NATION = NATIONS + 1;

/** In steps: the least distance between cities, and between capitals, and the longest road. */
const SPACING = { cities: 5, capitals: 11, roads: 8 };

/** A road costs a third of a step, and bridges a river. */
export function buildRoad(world: World, from: number, to: number): void {
  setRoad(world, from, to, 1 / 3);
  setToll(world, from, to, 0);
}

/** Takes each cell in turn that is more than `spacing` steps from those already taken. */
function spreadOut(world: World, cells: number[], spacing: number): number[] {
  const crowded = new Uint8Array(world.cellCount);
  return cells.filter((cell) => {
    if (crowded[cell]) return false;
    for (const near of disc(world, cell, spacing)) crowded[near] = 1;
    return true;
  });
}

function joinByRoads(world: World, cities: number[]): void {
  const terrainCosts = Array.from({ length: 256 }, (_, terrain) =>
    world.terrainKind(terrain)?.water ? Infinity : 1,
  );
  const mover = new Mover(world, { terrainCosts, diagonals: 'none' });
  const waiting = new Set(cities);
  for (const city of cities) {
    waiting.delete(city);
    for (const other of disc(world, city, SPACING.roads).filter((cell) => waiting.has(cell))) {
      const { cells } = findPath(world, city, other, { mover, maxCost: 2 * SPACING.roads });
      for (let at = 1; at < cells.length; at++) buildRoad(world, cells[at - 1], cells[at]);
    }
  }
  mover.dispose();
}

export function foundEmpires(world: World, seed: number): void {
  const fertile = Array.from({ length: 256 }, (_, terrain) =>
    /grass|plain|hill|forest/.test(world.terrainKind(terrain)?.name ?? ''),
  );
  const terrain = world.layer('terrain');
  const sites = [...terrain.keys()]
    .filter((cell) => fertile[terrain[cell]])
    .sort((a, b) => randomAt(seed, a) - randomAt(seed, b) || a - b);
  const cities = spreadOut(world, sites, SPACING.cities);
  world.addLayer(CITIES);
  if (!cities.length) return;
  const field = new Field(world).find(spreadOut(world, cities, SPACING.capitals), { owners: true });
  const capitalOf = field.owners()?.ofCell ?? [];
  field.dispose();
  for (const city of cities) world.setValue(CITIES, city, 1 + (capitalOf[city] % NATIONS));
  joinByRoads(world, cities);
}
