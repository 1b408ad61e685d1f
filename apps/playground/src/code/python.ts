import type { Span } from 'tilelore';
import { pathOptions, TURN_RULES, type Rules, type Sizes } from '../model/questions.js';
import { coordinates, given, listed, snakeCase, text, type Line, type Writer } from './writing.js';

const INDENT = '    ';

function literal(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value !== 'object') return typeof value === 'string' ? text(value) : String(value);
  const members = given(value ?? {}).map(
    ([name, each]) => `${text(snakeCase(name))}: ${literal(each)}`,
  );
  return listed('{', members, '}', INDENT);
}

const keywords = (options?: object) =>
  given(options).map(([name, value]) => `${snakeCase(name)}=${literal(value)}`);

const call = (head: string, ...values: Line[]) => listed(`${head}(`, values, ')', INDENT);

const cell = (number: number, sizes: Sizes) =>
  sizes.flat ? `(${coordinates(number, sizes).join(', ')})` : String(number);

const cells = (head: string, numbers: number[], sizes: Sizes) =>
  listed(
    `${head}[`,
    numbers.map((number) => cell(number, sizes)),
    ']',
    INDENT,
  );

const moveRules = ({ climbing, fog, allies, occupied }: Rules, sizes: Sizes): Line[] => [
  ...keywords(climbing),
  fog && 'explored=explored',
  !!allies?.length && cells('allies=', allies, sizes),
  !!occupied?.length && cells('occupied=', occupied, sizes),
];

const trip = (from: number, to: number, sizes: Sizes) => [cell(from, sizes), cell(to, sizes)];

const party = (name: string, { cell: number, z, height }: Span, sizes: Sizes) =>
  call(`${name} = tl.Span`, cell(number, sizes), `${z}, ${height}`, 'tl.SPAN_CHARACTER');

export const PYTHON: Writer = {
  make: ({ shape, continents, dungeon, afterwards }) => [
    'import tilelore as tl',
    call('world = tl.World', ...keywords(shape)),
    continents && call('world.generate_world', ...keywords(continents)),
    dungeon && call('world.generate_dungeon', ...keywords(dungeon)),
    afterwards && `# ${afterwards}`,
  ],
  load: ({ name, solid }) => [
    'import tilelore as tl',
    call('world = tl.load', text(name), ...keywords({ solid: solid?.join('\n') })),
  ],
  path: ({ from, to, rules }, sizes) => [
    call(
      'path = world.find_path',
      ...trip(from, to, sizes),
      ...moveRules(rules, sizes),
      ...keywords(pathOptions(rules)),
    ),
  ],
  turns: ({ from, to, points, rules }, sizes) => [
    call(
      'trip = world.find_turns',
      ...trip(from, to, sizes),
      `${points}`,
      ...moveRules(rules, sizes),
      ...keywords({ ...pathOptions(rules), ...TURN_RULES }),
    ),
  ],
  range: ({ from, points, rules }, sizes) => [
    call('reach = world.find_range', cell(from, sizes), `${points}`, ...moveRules(rules, sizes)),
  ],
  fov: ({ from, radius, heights }, sizes) => [
    call('seen = world.field_of_view', cell(from, sizes), `${radius}`, ...keywords({ heights })),
  ],
  sight: ({ from, to, heights }, sizes) => [
    call('why = world.explain_sight', ...trip(from, to, sizes), ...keywords({ heights })),
  ],
  sight3d: ({ from, to }, sizes) => [
    party('viewer', from, sizes),
    party('target', to, sizes),
    call('why = world.explain_sight_3d', 'viewer', 'target', 'ignore=tl.IGNORE_WALLS'),
  ],
  flow: ({ goal, rules }, sizes) => [
    call('field = world.find_field', cells('', [goal], sizes), ...moveRules(rules, sizes)),
    call('flow = field.flow', ...moveRules(rules, sizes)),
  ],
  army: ({ soldiers, goal, rules }, sizes) => [
    'crowd = tl.Crowd(world)',
    cells('camp = ', soldiers, sizes),
    call('soldier = dict', 'speed=5', ...moveRules(rules, sizes)),
    'army = [crowd.add(at, **soldier) for at in camp]',
    `crowd.send(army, ${cell(goal, sizes)})\ncrowd.tick()  # 20 times a second`,
  ],
  shot: ({ from, to, heights }, sizes) => [
    call(
      'shot = world.find_shot',
      ...trip(from, to, sizes).map((at) => `tl.Combatant(${at})`),
      ...keywords({ heights }),
    ),
  ],
  light: ({ torch: { cell: number, ...rest } }, sizes) => [
    'lights = tl.LightMap(world)',
    call('lights.set_light', '0', cell(number, sizes), ...keywords(rest)),
    'lit = lights.update()',
  ],
  borders: ({ cities, limit }, sizes) => [
    cells('cities = ', cities, sizes),
    call('field = world.find_field', 'cities', ...keywords({ limit, outward: true, owners: true })),
    'land = field.owners()',
  ],
  view: ({ centre, options }, sizes) => [
    'projector = tl.Projector(world.surface)',
    call('view = projector.view', cell(centre, sizes), ...keywords(options)),
  ],
};
