/** A house at night, with windows, furniture and a fence to take cover behind. */
import { setLowWall, type World } from 'tilelore';
import type { Places } from '../work.js';
import { buildPlan, cellsMarked, shapeOfPlan, type Part } from './plan.js';

/** The layer that holds 1 for each torch. */
export const TORCHES = 'torch';

/** U is the unit, A an ally, E an enemy, * a torch, and f has a fence to its south. */
const PLAN = [
  ',,,,,,,,,,,,,,,,,,,,,',
  ',###oo######oo#####,,',
  ',#.....#....*....W#,,',
  ',#.*...#.......TE.o,,',
  ',o.TT....UT....T..o,,',
  ',o.....#..T.......#,,',
  ',#...A.#.....T...E#,,',
  ',###.###..........#,,',
  ',#.....#.....##.###,,',
  ',#.T.........#..*.#,,',
  ',#..A..#.....#....o,,',
  ',##oo####..####oo##,,',
  ',,,,,,,,,,,,,,,,,,,*,',
  ',ffff,*,,,,,C,E,ffff,',
  ',,,,,,,,,,,,,,,,,,,,,',
];

const PARTS: Record<string, Part> = {
  ',': { name: 'grass' },
  '.': { name: 'floor' },
  '#': { name: 'wall', blocks: 'both' },
  W: { name: 'wardrobe', blocks: 'both' },
  o: { name: 'window', blocks: 'move', low: true },
  T: { name: 'table', blocks: 'move', low: true },
  C: { name: 'crate', blocks: 'move', low: true },
};

const SOUTH = 2;

export const HIDEOUT_SHAPE = shapeOfPlan(PLAN);

export const HIDEOUT_PLACES: Places = {
  unit: cellsMarked(PLAN, 'U')[0],
  others: [...cellsMarked(PLAN, 'A'), ...cellsMarked(PLAN, 'E')],
};

export function buildHideout(world: World): void {
  buildPlan(world, PLAN, PARTS);
  world.addLayer(TORCHES);
  for (const cell of cellsMarked(PLAN, '*')) world.setValue(TORCHES, cell, 1);
  for (const cell of cellsMarked(PLAN, 'f')) {
    setLowWall(world, cell, SOUTH, { height: 1, seeThrough: true });
    world.setEdge(cell, SOUTH, 'move');
  }
}
