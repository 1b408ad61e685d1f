import type { Heights, Span } from 'tilelore';
import { pathOptions, TURN_RULES, type Rules, type Sizes } from '../model/questions.js';
import { coordinates, given, listed, pascalCase, text, type Line, type Writer } from './writing.js';

const INDENT = '    ';

/** The enums whose names are not those of their options. */
const ENUMS: Record<string, string> = {
  style: 'DungeonStyle',
  projection: 'ViewProjection',
  rule: 'HeightRule',
};

function members(options?: object): string[] {
  return given(options).map(([name, value]) => {
    const constant = `${ENUMS[name] ?? pascalCase(name)}.${pascalCase(String(value))}`;
    return `${pascalCase(name)} = ${typeof value === 'string' ? constant : value}`;
  });
}

const object = (head: string, ...items: Line[]) => listed(`${head} { `, items, ' }', INDENT);

const declare = (name: string, type: string, ...items: Line[]) =>
  items.some(Boolean)
    ? `${object(`var ${name} = new ${type}`, ...items)};`
    : `var ${name} = new ${type}();`;

const call = (head: string, ...values: Line[]) => listed(`${head}(`, values, ');', INDENT);

const cell = (number: number, sizes: Sizes) =>
  `${sizes.flat ? '' : 'new Cell'}(${coordinates(number, sizes).join(', ')})`;

const cells = (name: string, numbers: number[], sizes: Sizes) =>
  listed(
    `Cell[] ${name} = [`,
    numbers.map((number) => cell(number, sizes)),
    '];',
    INDENT,
  );

const cellSet = (name: string, numbers: number[] | undefined, sizes: Sizes) =>
  !!numbers?.length &&
  object(`${name} = new CellSet(world)`, ...numbers.map((number) => cell(number, sizes)));

const moveRules = ({ climbing, fog, allies, occupied }: Rules, sizes: Sizes, more?: object) =>
  declare(
    'rules',
    'PathOptions',
    ...members(climbing),
    fog && 'Explored = explored',
    cellSet('Allies', allies, sizes),
    cellSet('Occupied', occupied, sizes),
    ...members(more),
  );

const sightRule = (heights?: Heights) =>
  heights && declare('rule', 'SightOptions', object('Heights = new()', ...members(heights)));

const trip = (from: number, to: number, sizes: Sizes) => [cell(from, sizes), cell(to, sizes)];

const party = (name: string, { cell: number, z, height }: Span, sizes: Sizes) =>
  call(
    `var ${name} = new HeightSpan`,
    cell(number, sizes),
    `${z}, ${height}`,
    'SpanFlags.Character',
    '0',
  );

export const CSHARP: Writer = {
  make: ({ shape, continents, dungeon, afterwards }) => [
    declare('def', 'SurfaceDef', ...members(shape)),
    'using var world = new World(def);',
    continents && call('world.GenerateWorld', object('new()', ...members(continents))),
    dungeon && call('world.GenerateDungeon', object('new()', ...members(dungeon))),
    afterwards && `// ${afterwards}`,
  ],
  load: ({ name, solid }) => [
    call(
      'using var world = World.Load',
      text(name),
      solid && object('new()', `Solid = ${text(solid.join('\n'))}`),
    ),
  ],
  path: ({ from, to, rules }, sizes) => [
    moveRules(rules, sizes, pathOptions(rules)),
    call('CellPath path = world.FindPath', ...trip(from, to, sizes), 'rules'),
  ],
  turns: ({ from, to, points, rules }, sizes) => [
    moveRules(rules, sizes, pathOptions(rules)),
    declare('turn', 'TurnOptions', ...members(TURN_RULES)),
    call('TurnPath trip = world.FindTurns', ...trip(from, to, sizes), `${points}`, 'turn', 'rules'),
  ],
  range: ({ from, points, rules }, sizes) => [
    moveRules(rules, sizes),
    call('MoveRange range = world.FindRange', cell(from, sizes), `${points}`, 'rules: rules'),
  ],
  fov: ({ from, radius, heights }, sizes) => [
    sightRule(heights),
    call(
      'Fov seen = world.FieldOfView',
      cell(from, sizes),
      `${radius}`,
      heights && 'new() { Sight = rule }',
    ),
  ],
  sight: ({ from, to, heights }, sizes) => [
    sightRule(heights),
    'var why = new Sight();',
    call('bool clear = world.LineOfSight', ...trip(from, to, sizes), heights && 'rule', 'why: why'),
  ],
  sight3d: ({ from, to }, sizes) => [
    party('viewer', from, sizes),
    party('target', to, sizes),
    'var why = new Sight3D();',
    call(
      'bool clear = world.LineOfSight3D',
      'viewer',
      'target',
      'new() { Ignore = IgnoredSolids.Walls }',
      'why',
    ),
  ],
  flow: ({ goal, rules }, sizes) => [
    moveRules(rules, sizes),
    call('Field field = world.FindField', `[${cell(goal, sizes)}]`, 'rules: rules'),
    'CellList next = field.Flow(rules);',
  ],
  army: ({ soldiers, goal, rules }, sizes) => [
    moveRules(rules, sizes),
    declare('soldier', 'UnitDef', 'Speed = 5', 'Rules = rules'),
    'var crowd = new Crowd(world);',
    cells('camp', soldiers, sizes),
    call('int[] army = Array.ConvertAll', 'camp', 'at => crowd.Add(at, soldier)'),
    `crowd.Send(army, ${cell(goal, sizes)});\ncrowd.Tick(); // 20 times a second`,
  ],
  shot: ({ from, to, heights }, sizes) => [
    sightRule(heights),
    call(
      'Shot shot = world.FindShot',
      ...trip(from, to, sizes).map((at) => `new() { Cell = ${at} }`),
      heights && 'rule',
    ),
  ],
  light: ({ torch: { cell: number, ...rest } }, sizes) => [
    declare('torch', 'LightDef', `Cell = ${cell(number, sizes)}`, ...members(rest)),
    'var lights = new LightMap(world);\nlights.Set(0, torch);\nLightChanges lit = lights.Update();',
  ],
  borders: ({ cities, limit }, sizes) => [
    cells('cities', cities, sizes),
    declare(
      'claim',
      'FieldOptions',
      ...members({ limit, outward: true }),
      'Flags = FieldFlags.Owners',
    ),
    'Field field = world.FindField(cities, claim);\nOwners? land = field.GetOwners();',
  ],
  view: ({ centre, options }, sizes) => [
    'var projector = new ViewProjector(world.Surface);',
    declare('window', 'ViewOptions', ...members(options)),
    call('var view = new SurfaceView', 'projector', cell(centre, sizes), 'window'),
  ],
};
