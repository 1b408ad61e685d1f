import { pathOptions, TURN_RULES, type Rules } from '../model/questions.js';
import { given, listed, text, type Writer } from './writing.js';

/** Code that is written as it is. */
class Raw {
  constructor(readonly code: string) {}
}

function literal(value: unknown): string {
  if (value instanceof Raw) return value.code;
  if (Array.isArray(value)) return listed('[', value.map(literal), ']');
  if (typeof value !== 'object') return typeof value === 'string' ? text(value) : String(value);
  const members = given(value ?? {}).map(([name, each]) =>
    literal(each) === name ? name : `${name}: ${literal(each)}`,
  );
  return listed('{ ', members, ' }');
}

/** An empty object of options is left out. */
function call(head: string, ...values: unknown[]): string {
  const words = values.map(literal).filter((word) => word !== '{  }');
  return listed(`${head}(`, words, ');');
}

const WORLD = new Raw('world');

const cellSet = (cells?: number[]) =>
  cells?.length ? new Raw(`new CellSet(world, ${literal(cells)})`) : undefined;

const moveRules = ({ climbing, fog, allies, occupied }: Rules) => ({
  ...climbing,
  explored: fog ? new Raw('explored') : undefined,
  allies: cellSet(allies),
  occupied: cellSet(occupied),
});

const pathRules = (rules: Rules) => ({ ...moveRules(rules), ...pathOptions(rules) });

export const JAVASCRIPT: Writer = {
  make: ({ shape, continents, dungeon, afterwards }) => [
    'await init();',
    call('const world = new World', shape),
    continents && call('generateWorld', WORLD, continents),
    dungeon && call('generateDungeon', WORLD, dungeon),
    afterwards && `// ${afterwards}`,
  ],
  load: ({ name, solid }) => [call('const { world } = await loadMap', name, { solid })],
  path: ({ from, to, rules }) => [call('const path = findPath', WORLD, from, to, pathRules(rules))],
  turns: ({ from, to, points, rules }) => [
    call('const trip = findTurns', WORLD, from, to, points, { ...pathRules(rules), ...TURN_RULES }),
  ],
  range: ({ from, points, rules }) => [
    'const range = new MoveRange(world);',
    call('range.find', from, points, moveRules(rules)),
  ],
  fov: ({ from, radius, heights }) => [
    call('const seen = fieldOfView', WORLD, from, radius, { heights }),
  ],
  sight: ({ from, to, heights }) => [call('const why = lineOfSight', WORLD, from, to, { heights })],
  sight3d: ({ from, to }) => [call('const why = sight3d', WORLD, from, to, { ignoreWalls: true })],
  flow: ({ goal, rules }) => [
    'const field = new Field(world);',
    call('field.find', [goal], moveRules(rules)),
    call('const next = field.flow', moveRules(rules)),
  ],
  army: ({ soldiers, goal, rules }) => [
    'const crowd = new Crowd(world);',
    `const soldier = ${literal({ speed: 5, rules: rules.climbing })};`,
    `const army = ${literal(soldiers)}.map(\n  (cell) => crowd.add(cell, soldier)\n);`,
    `crowd.send(army, ${goal});\ncrowd.tick(); // 20 times a second`,
  ],
  shot: ({ from, to, heights }) => [call('const shot = findShot', WORLD, from, to, { heights })],
  light: ({ torch }) => [
    'const lights = new LightMap(world);',
    call('lights.setLight', 0, torch),
    'const lit = lights.update();',
  ],
  borders: ({ cities, limit }) => [
    `const cities = ${literal(cities)};\nconst field = new Field(world);`,
    call('field.find', new Raw('cities'), { limit, outward: true, owners: true }),
    'const land = field.owners();',
  ],
  view: ({ centre, options }) => [
    'const projector = new Projector(world);',
    call('const view = projector.view', centre, options),
  ],
};
