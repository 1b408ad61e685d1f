/** WebAssembly and the native command line give the same bytes, paths, sight and views. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as tl from 'tilelore';
import { CLI, temporaryFolder } from './support.js';

await tl.init();

const FILE = join(temporaryFolder(), 'world.tlw');

const SHAPES: tl.WorldOptions[] = [
  { shape: 'rectangle', width: 70, height: 40 },
  { shape: 'cylinder', width: 48, height: 30 },
  { shape: 'bicylinder', width: 36, height: 30 },
  { shape: 'block', width: 12, height: 10, depth: 8 },
  { shape: 'sphere', radius: 9 },
  { shape: 'donut', radius: 10, tube: 4 },
  { shape: 'mobius', width: 60, height: 12 },
  { shape: 'klein', width: 48, height: 24 },
];

/** A line for `tilelore batch`, and what its answer must hold. */
type Question = [line: string, expected: Record<string, unknown>];

function questions(world: tl.World, a: number, b: number): Question[] {
  const named = (cell: number) =>
    world.surface.info.flat ? [world.coords(cell).x, world.coords(cell).y] : cell;
  const all = (cells: Uint32Array) => [...cells].map(named);
  const near = tl.disc(world, a, 6).at(-1 - (b % 9)) ?? a;
  const path = (rules?: tl.MoveRules) => ({ cells: all(tl.findPath(world, a, b, rules).cells) });
  const fov = (radius: number, rules?: tl.FovRules) => ({
    cells: all(tl.fieldOfView(world, a, radius, rules)),
  });
  const sight = (rules?: tl.SightRules) => {
    const { visible, cells, blocker } = tl.lineOfSight(world, a, near, rules);
    return { visible, cells: all(cells), blocker: blocker === undefined ? null : named(blocker) };
  };
  const [from, to, close] = [a, b, near].map((cell) => String(named(cell)));
  return [
    [`path ${from} ${to}`, path()],
    [
      `path ${from} ${to} --nearest --diagonals always`,
      path({ nearest: true, diagonals: 'always' }),
    ],
    [`fov ${from} --radius 8`, fov(8)],
    [`fov ${from} --radius 20 --peek`, fov(20, { peek: true })],
    [`fov ${from} --radius 5 --heights geometric --eye 40`, fov(5, { heights: { eye: 40 } })],
    [`fov ${from} --radius 7 --facing 30 --arc 100`, fov(7, { facing: 30, arc: 100 })],
    [`los ${from} ${close}`, sight()],
    [`los ${from} ${close} --heights tabletop`, sight({ heights: { rule: 'tabletop' } })],
    [`line ${from} ${close}`, { cells: all(tl.line(world, a, near).cells) }],
    [`reach ${from} --budget 6`, { cells: all(new tl.MoveRange(world).find(a, 6).cells()) }],
  ];
}

function compareAnswers(world: tl.World): void {
  const open = [...world.layer('blocksMove').keys()].filter(
    (cell) => world.blocks(cell) === 'none',
  );
  const pick = (i: number) => open[(i * 7919) % open.length];
  const asked = [1, 2, 3].flatMap((i) => questions(world, pick(i), pick(i + 50)));
  const input = asked.map(([line]) => line).join('\n');
  const lines = execFileSync(CLI, ['batch', FILE], { input, encoding: 'utf8' }).split('\n');
  asked.forEach(([line, expected], i) => {
    const answer = JSON.parse(lines[i]) as Record<string, unknown>;
    assert.equal(answer.error, undefined, line);
    for (const key in expected) assert.deepEqual(answer[key], expected[key], `${key} of ${line}`);
  });
}

for (const { shape, ...usual } of SHAPES) {
  for (const pattern of ['square', 'hex', 'triangle'] as const) {
    // A band of hexes closes only at an odd length.
    const sizes = shape === 'mobius' && pattern === 'hex' ? { ...usual, width: 61 } : usual;
    for (const style of ['world', pattern === 'hex' ? 'caves' : 'rooms'] as const) {
      const keys = Object.entries({ pattern, ...sizes }).map((pair) => pair.join('='));
      test(`${style} on ${shape}:${keys.join()}`, () => {
        using world = new tl.World({ shape, pattern, ...sizes });
        const seed = 2n ** 40n + 7n;
        if (style === 'world') tl.generateWorld(world, { seed, landPercent: 60, players: 2 });
        else tl.generateDungeon(world, { seed, style });

        const flags = style === 'world' ? ['--land', '60', '--players', '2'] : ['--style', style];
        execFileSync(CLI, [
          'gen',
          `${shape}:${keys.join()}`,
          '--seed',
          `${seed}`,
          ...flags,
          '--json',
          '-o',
          FILE,
        ]);
        assert.ok(readFileSync(FILE).equals(world.save()), 'the files differ');
        compareAnswers(style === 'caves' ? tl.World.load(readFileSync(FILE)) : world);
      });
    }
  }
}
