import type { Span } from 'tilelore';
import { pathOptions, TURN_RULES, type Rules, type Sizes } from '../model/questions.js';
import { given, listed, snakeCase, text, type Line, type Writer } from './writing.js';

function members(options?: object): string[] {
  return given(options).map(([name, value]) => {
    const plain = typeof value === 'string' ? text(value) : String(value);
    return `${text(snakeCase(name))}: ${typeof value === 'object' ? dictionary(...members(value ?? {})) : plain}`;
  });
}

/** An empty Dictionary is left out. */
const dictionary = (...items: Line[]): Line => items.some(Boolean) && listed('{', items, '}', '\t');

const options = (all?: object) => dictionary(...members(all));

const call = (head: string, ...values: Line[]) => listed(`${head}(`, values, ')', '\t');

/** Levels follow each other as further rows, and a curved world is one row. */
const cell = (number: number, { flat, width }: Sizes) =>
  `Vector2i(${flat ? number % width : number}, ${flat ? Math.floor(number / width) : 0})`;

const cells = (head: string, numbers: number[], sizes: Sizes) =>
  listed(
    `${head}[`,
    numbers.map((number) => cell(number, sizes)),
    ']',
    '\t',
  );

const moveRules = ({ climbing, fog, allies, occupied }: Rules, sizes: Sizes, more?: object) =>
  dictionary(
    ...members(climbing),
    fog && '"explored": explored',
    !!allies?.length && cells('"allies": ', allies, sizes),
    !!occupied?.length && cells('"occupied": ', occupied, sizes),
    ...members(more),
  );

const trip = (from: number, to: number, sizes: Sizes) => [cell(from, sizes), cell(to, sizes)];

const party = (name: string, { cell: number, z, height }: Span, sizes: Sizes) =>
  `var ${name} := ${dictionary(`"cell": ${cell(number, sizes)}`, ...members({ z, height }), '"flags": Tilelore.SPAN_CHARACTER')}`;

export const GDSCRIPT: Writer = {
  make: ({ shape, continents, dungeon, afterwards }) => [
    call('var world := TileloreWorld.create', options(shape)),
    continents && call('world.generate_world', options(continents)),
    dungeon && call('world.generate_dungeon', options(dungeon)),
    afterwards && `# ${afterwards}`,
  ],
  load: ({ name, solid }) => [
    call(
      'var world := TileloreWorld.load_map',
      text(`res://${name}`),
      options({ solid: solid?.join('\n') }),
    ),
  ],
  path: ({ from, to, rules }, sizes) => [
    call(
      'var path := world.find_path_details',
      ...trip(from, to, sizes),
      moveRules(rules, sizes, pathOptions(rules)),
    ),
  ],
  turns: ({ from, to, points, rules }, sizes) => [
    call(
      'var trip := world.find_turns',
      ...trip(from, to, sizes),
      `${points}`,
      moveRules(rules, sizes, { ...pathOptions(rules), ...TURN_RULES }),
    ),
  ],
  range: ({ from, points, rules }, sizes) => [
    call('var reach := world.find_range', cell(from, sizes), `${points}`, moveRules(rules, sizes)),
  ],
  fov: ({ from, radius, heights }, sizes) => [
    call(
      'var seen := world.field_of_view',
      cell(from, sizes),
      `${radius}`,
      options({ sight: heights && { heights } }),
    ),
  ],
  sight: ({ from, to, heights }, sizes) => [
    call('var why := world.line_of_sight_details', ...trip(from, to, sizes), options({ heights })),
  ],
  sight3d: ({ from, to }, sizes) => [
    party('viewer', from, sizes),
    party('target', to, sizes),
    call(
      'var why := world.line_of_sight_3d_details',
      'viewer',
      'target',
      '{"ignore": Tilelore.IGNORE_WALLS}',
    ),
  ],
  flow: ({ goal, rules }, sizes) => [
    call('var field := world.find_field', cells('', [goal], sizes), moveRules(rules, sizes)),
    call('var flow := field.flow', moveRules(rules, sizes)),
  ],
  army: ({ soldiers, goal, rules }, sizes) => [
    'var crowd := world.create_crowd()',
    cells('var camp := ', soldiers, sizes),
    `var soldier := ${options({ speed: 5, rules: rules.climbing })}`,
    'var army := []\nfor at: Vector2i in camp:\n\tarmy.append(crowd.add(at, soldier))',
    `crowd.send(army, ${cell(goal, sizes)})\ncrowd.tick()  # 20 times a second`,
  ],
  shot: ({ from, to, heights }, sizes) => [
    call(
      'var shot := world.find_shot',
      ...trip(from, to, sizes).map((at) => `{"cell": ${at}}`),
      options({ heights }),
    ),
  ],
  light: ({ torch: { cell: number, ...rest } }, sizes) => [
    'var lights := world.create_light_map()',
    call('lights.set_light', '0', dictionary(`"cell": ${cell(number, sizes)}`, ...members(rest))),
    'var lit := lights.update()',
  ],
  borders: ({ cities, limit }, sizes) => [
    cells('var cities := ', cities, sizes),
    call(
      'var field := world.find_field',
      'cities',
      dictionary(...members({ limit, outward: true }), '"flags": Tilelore.FIELD_OWNERS'),
    ),
    'var land := field.owners()',
  ],
  view: ({ centre, options: window }, sizes) => [
    'var projector := world.create_projector()',
    call('var view := projector.create_view', cell(centre, sizes), options(window)),
  ],
};
