/**
 * A house in a garden. Each storey is a level to walk on, joined to the next by stairs. Levels do
 * not see each other, so the whole house is also built from spans on level 0, for sight in 3D.
 */
import { addSpans, type Blocks, type World, type WorldOptions } from 'tilelore';

/** The height of a storey and of a person, in voxels. */
export const STOREY = 10;
export const PERSON = 7;

/** The terrain of a cell that has no floor. */
export const AIR = 'air';

// prettier-ignore
const PLANS = [
  ['##o###oo###o##', '#W...#......^#', 'o....#..TT...o', '#.......TT...o', '#....#.......#', '###.####.#####', 'o............o', '#.TT.........#', 'o.TT.........o', '##oo##..##oo##'],
  ['##oo##oo###o##', '#...W#......v#', 'oTT..#.......o', '#....#...#####', '##.###.......o', '#^.......#..W#', 'o....T...##.##', '##oo##.oo#___=', '=____________=', '=============='],
  ['##oo##oo##    ', '#W.......#    ', 'o...TT...o    ', '#........o    ', '#.....#.##    ', '#v....#__=    ', '##oo###===    '],
];

interface Part {
  name: string;
  blocks: Blocks;
  /** The bottom and the height of each span, from the floor. */
  solids: [z: number, height: number][];
}

const open = (name: string): Part => ({ name, blocks: 'none', solids: [] });
const solid = (name: string, ...solids: Part['solids']): Part => ({ name, blocks: 'move', solids });

const PARTS: Record<string, Part> = {
  ',': open('grass'),
  ' ': solid(AIR),
  '.': open('floor'),
  _: open('terrace'),
  '^': open('stairs'),
  v: open('stairs'),
  '#': { ...solid('wall', [0, STOREY]), blocks: 'both' },
  o: solid('window', [0, 2], [9, 1]),
  '=': solid('railing', [0, 2]),
  T: solid('table', [0, 4]),
  W: solid('wardrobe', [0, 8]),
};

const MARGIN = 4;

export const HOUSE_SHAPE = {
  shape: 'rectangle',
  pattern: 'square',
  width: PLANS[0][0].length + 2 * MARGIN,
  height: PLANS[0].length + 2 * MARGIN,
  levels: PLANS.length,
} satisfies WorldOptions;

/** Where the unit starts, where it is to go, and what it looks at: x, y and level. */
export const HOUSE_POSITIONS = {
  unit: [11, 12, 1],
  goal: [19, 15, 0],
  pointer: [8, 16, 0],
} as const;

export function buildHouse(world: World): void {
  const signs = Object.keys(PARTS);
  signs.forEach((sign, terrain) => world.nameTerrain(terrain, PARTS[sign].name));
  for (let cell = 0; cell < world.cellCount; cell++) {
    const { x, y, level } = world.coords(cell);
    const sign = PLANS[level][y - MARGIN]?.[x - MARGIN] ?? (level ? ' ' : ',');
    const { blocks, solids } = PARTS[sign];
    world.setTerrain(cell, signs.indexOf(sign));
    world.setBlocks(cell, blocks);
    const [column, floor] = [world.cellAt(x, y), level * STOREY];
    addSpans(
      world,
      solids.map(([z, height]) => ({ cell: column, z: floor + z, height })),
    );
    if (level && sign !== ' ' && sign !== 'v') addSpans(world, [{ cell: column, z: floor }]);
    if (sign === '^') world.setLink(cell, world.cellAt(x, y, level + 1), 2);
    if (sign === 'v') world.setLink(cell, world.cellAt(x, y, level - 1), 2);
  }
}
