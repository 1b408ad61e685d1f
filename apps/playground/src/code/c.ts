import type { Heights, Span } from 'tilelore';
import { TURN_RULES, type Rules } from '../model/questions.js';
import { given, listed, snakeCase, text, type Line, type Writer } from './writing.js';

const ENUM_PREFIXES: Record<string, string> = {
  holes: 'HOLES_',
  style: 'DUNGEON_',
  projection: 'VIEW_',
  rule: 'HEIGHTS_',
};

/** Options as a struct, whose names follow from JavaScript's. */
function struct(type: string, variable: string, options?: object): string {
  const rows = given(options).map(([name, value]) => {
    const constant = `TLR_${ENUM_PREFIXES[name] ?? ''}${value}`.toUpperCase().replace('-', '_');
    return `\n${variable}.${snakeCase(name)} = ${typeof value === 'string' ? constant : value};`;
  });
  return `${type} ${variable} = ${type.toUpperCase()};${rows.join('')}`;
}

const call = (name: string, ...values: (string | number)[]) =>
  listed(`${name}(`, values.map(String), ');');

const create = (type: string, name: string, ...values: string[]) =>
  `${type} *${name};\n${call(`${type}_create`, ...values, `&${name}`)}`;

const array = (name: string, cells: number[]) =>
  listed(`tlr_cell ${name}[] = {`, cells.map(String), '};');

function cellSet(name: string, cells?: number[]): Line {
  if (!cells?.length) return undefined;
  const add = call('tlr_cell_set_add', name, `(tlr_cell[]){${cells.join(', ')}}`, cells.length);
  return `${create('tlr_cell_set', name, 'world')}\n${add}\nrules.${name} = ${name};`;
}

function moveRules({ climbing, fog, allies, occupied }: Rules): Line[] {
  const { maxClimb, maxDrop, climbCost = 1 } = climbing ?? {};
  return [
    climbing && struct('tlr_mover_def', 'def', { maxClimb, maxDrop }),
    climbing && `def.climb_cost = TLR_COST_ONE${climbCost < 1 ? ` / ${1 / climbCost}` : ''};`,
    climbing && `${create('tlr_mover', 'mover', 'world', '&def')}\n`,
    struct('tlr_path_options', 'rules'),
    climbing && 'rules.mover = mover;',
    fog && 'rules.explored = explored;',
    cellSet('allies', allies),
    cellSet('occupied', occupied),
  ];
}

const pathRules = (rules: Rules) => [
  ...moveRules(rules),
  rules.fog && 'rules.unknown = TLR_UNKNOWN_OPEN;',
  'rules.nearest = true;',
];

const sightRule = (heights?: Heights) =>
  heights &&
  `${struct('tlr_heights', 'heights', heights)}\n${struct('tlr_sight_options', 'rule')}\nrule.heights = &heights;`;

const party = (name: string, { cell, z, height }: Span) =>
  listed(
    `tlr_party ${name} = {`,
    [`${cell}, ${z}, ${height}`, 'TLR_SPAN_CHARACTER', 'TLR_NO_ITEM'],
    '};',
  );

export const C: Writer = {
  make: ({ shape, continents, dungeon, afterwards }) => [
    struct('tlr_world_def', 'def', shape),
    create('tlr_world', 'world', '&def'),
    continents &&
      `${struct('tlr_gen_options', 'gen', continents)}\ntlr_generate_world(world, &gen);`,
    dungeon &&
      `${struct('tlr_dungeon_options', 'dig', dungeon)}\ntlr_generate_dungeon(world, &dig);`,
    afterwards && `/* ${afterwards} */`,
    create('tlr_query', 'query', 'world'),
  ],
  load: ({ name, solid }) => [
    solid && `${struct('tlr_load_options', 'load')}\nload.solid = ${text(solid.join('\n'))};`,
    'tlr_world *world;',
    call('tlr_load', text(name), solid ? '&load' : 'NULL', '&world'),
    create('tlr_query', 'query', 'world'),
  ],
  path: ({ from, to, rules }) => [
    ...pathRules(rules),
    'const tlr_path *path;',
    call('tlr_find_path', 'query', from, to, '&rules', '&path'),
  ],
  turns: ({ from, to, points, rules }) => [
    ...pathRules(rules),
    struct('tlr_turn_options', 'turn', TURN_RULES),
    'const tlr_turns *trip;',
    call(
      'tlr_find_turns',
      'query',
      from,
      to,
      `${points} * TLR_COST_ONE`,
      '&turn',
      '&rules',
      '&trip',
    ),
  ],
  range: ({ from, points, rules }) => [
    ...moveRules(rules),
    create('tlr_range', 'range', 'world'),
    call('tlr_find_range', 'query', from, `${points} * TLR_COST_ONE`, 'NULL', '&rules', 'range'),
  ],
  fov: ({ from, radius, heights }) => [
    sightRule(heights),
    heights && `${struct('tlr_fov_options', 'fov')}\nfov.sight = &rule;`,
    'const tlr_fov *seen;',
    call('tlr_field_of_view', 'query', from, radius, heights ? '&fov' : 'NULL', '&seen'),
  ],
  sight: ({ from, to, heights }) => [
    sightRule(heights),
    'const tlr_sight *why;',
    call('tlr_line_of_sight', 'query', from, to, heights ? '&rule' : 'NULL', '&why'),
  ],
  sight3d: ({ from, to }) => [
    party('from', from),
    party('to', to),
    'tlr_sight_3d_options rule = TLR_SIGHT_3D_OPTIONS;\nrule.ignore = TLR_IGNORE_WALLS;',
    'const tlr_sight_3d *why;',
    call('tlr_line_of_sight_3d', 'query', '&from', '&to', '&rule', '&why'),
  ],
  flow: ({ goal, rules }, { cellCount }) => [
    ...moveRules(rules),
    create('tlr_field', 'field', 'world'),
    `tlr_cell goal = ${goal};`,
    call('tlr_find_field', 'query', '&goal', 1, 'NULL', '&rules', 'field'),
    `static tlr_cell next[${cellCount}];`,
    call('tlr_field_flow', 'query', 'field', '&rules', 'next'),
  ],
  army: ({ soldiers, goal, rules }) => [
    ...moveRules(rules),
    `${struct('tlr_unit_def', 'soldier', { speed: 5 })}\nsoldier.rules = &rules;`,
    create('tlr_crowd', 'crowd', 'world', 'NULL'),
    `${array('camp', soldiers)}\ntlr_unit army[${soldiers.length}];`,
    `for (int i = 0; i < ${soldiers.length}; i++)\n  tlr_crowd_add(crowd, camp[i], &soldier,\n                &army[i]);`,
    call('tlr_crowd_send', 'crowd', 'army', soldiers.length, goal, 'TLR_FORMATION_GATHER'),
    'tlr_crowd_tick(crowd); /* 20 times a second */',
  ],
  shot: ({ from, to, heights }) => [
    sightRule(heights),
    `tlr_combatant soldier = {.cell = ${from}};\ntlr_combatant enemy = {.cell = ${to}};\ntlr_shot shot;`,
    call('tlr_find_shot', 'query', 'soldier', 'enemy', heights ? '&rule' : 'NULL', '&shot'),
  ],
  light: ({ torch }) => [
    create('tlr_light_map', 'lights', 'world'),
    struct('tlr_light', 'torch', torch),
    'tlr_light_map_set(lights, 0, &torch);\nconst tlr_light_changes *lit;',
    'tlr_light_map_update(query, lights, &lit);',
  ],
  borders: ({ cities, limit }) => [
    struct('tlr_field_options', 'claim', { outward: true }),
    `claim.limit = ${limit} * TLR_COST_ONE;\nclaim.flags = TLR_FIELD_OWNERS;`,
    create('tlr_field', 'field', 'world'),
    array('cities', cities),
    call('tlr_find_field', 'query', 'cities', cities.length, '&claim', 'NULL', 'field'),
    'const tlr_owners *land = tlr_field_owners(field);',
  ],
  view: ({ centre, options }) => [
    create('tlr_projector', 'projector', 'tlr_world_surface(world)', 'NULL'),
    struct('tlr_view_options', 'window', options),
    'const tlr_view *view;',
    call('tlr_view_create', 'projector', centre, '&window', '&view'),
  ],
};
