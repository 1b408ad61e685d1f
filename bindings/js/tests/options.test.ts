/** Whatever is given as options, to any call, is obeyed or refused. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import * as tl from 'tilelore';
import { sampleCalls } from './calls.js';
import { assertRefused, drawn } from './support.js';

await tl.init();

type Options = Record<string, unknown>;

/** Each copy of `value` in which one object of options, at any depth, has been changed. */
function* variants(value: unknown, change: (options: Options) => unknown): Generator<unknown> {
  const isObject = value?.constructor === Object;
  if (!isObject && !Array.isArray(value)) return;
  const members = value as Options;
  const isPoint = Object.keys(members).every((key) => /^[xyz]$/.test(key));
  if (isObject && !isPoint) yield change(members);
  for (const [key, member] of Object.entries(members)) {
    for (const changed of variants(member, change)) {
      yield Object.assign(isObject ? { ...members } : [...(value as [])], { [key]: changed });
    }
  }
}

/** The calls that did not throw an error of the code 'argument' after such a change. */
function callsThatAccept(change: (options: Options) => unknown): string[] {
  const { calls, run } = sampleCalls();
  const accepted: string[] = [];
  let tried = 0;
  for (const [owner, method, ...values] of calls) {
    for (const changed of variants(values, change)) {
      tried++;
      try {
        run([owner, method, ...(changed as unknown[])]);
        accepted.push(method);
      } catch (error) {
        if ((error as tl.TileloreError).code !== 'argument') accepted.push(`${method}: ${error}`);
      }
    }
  }
  assert.ok(tried > 40);
  return accepted;
}

test('an object of the wrong kind is refused', () => {
  const { handles } = sampleCalls();
  const wrong = [
    ...handles,
    (handles[0] as tl.World).surface,
    null,
    [],
    new Uint32Array(0),
    new Map([['nearest', true]]),
    new Set([1]),
    new Date(),
    Promise.resolve({}),
    () => ({}),
    new (class Unit {
      move() {}
    })(),
  ];
  wrong.forEach((value, i) =>
    assert.deepEqual(
      callsThatAccept(() => value),
      [],
      `value ${i}`,
    ),
  );
});

test('a mover in place of options is told how to be passed', () => {
  const world = drawn(['..']);
  const mover = new tl.Mover(world);
  assertRefused(() => tl.findPath(world, 0, 1, mover as never), 'argument', /\{ mover \}.*Mover/);
});

test('an unknown member is refused, even if the C struct has it', () => {
  const inC =
    'error allocator context structSize terrainCount ruleCount pauseAfter openCount spanFlags';
  for (const key of `${inC} ignore flags sight options list nerest toString`.split(' ')) {
    assert.deepEqual(
      callsThatAccept((options) => ({ ...options, [key]: 1 })),
      [],
      key,
    );
  }
});

test('a member that belongs elsewhere, or is null, is refused', () => {
  const world = drawn(['...']);
  const visible = new tl.CellSet(world);
  tl.setItem(world, 1, [{ cell: 2, z: 0, height: 1 }]);
  for (const call of [
    () => tl.mergeFieldsOfView(world, [{ cell: 0, radius: 2, arc: 90 } as never], { visible }),
    () => tl.canSee3d(world, { cell: 0, z: 0 }, { item: 1, z: 9 }),
    () => new tl.Mover(world, { terrainCosts: null as never }),
    () => new tl.Field(world).find([0], { headStarts: null as never }),
  ]) {
    assertRefused(call, 'argument');
  }
});

test("step rules beside a mover must be the mover's own", () => {
  const world = drawn(['..', '..']);
  const mover = new tl.Mover(world, { diagonals: 'none' });
  for (const rules of [{ diagonals: 'strict' }, { straight: 10, diagonal: 14 }] as const) {
    assertRefused(() => tl.findPath(world, 0, 3, { mover, ...rules }), 'argument', /mover/);
  }
  assert.equal(tl.findPath(world, 0, 3, { mover, diagonals: 'none' }).cost, 2);
});

test('inherited members, getters and objects of other realms are obeyed', () => {
  class WithGetter {
    get diagonals() {
      return 'none';
    }
  }
  class WithMethod {
    #blocked = 3;
    stepCost(from: number, to: number, usual: number) {
      return from === 0 && to === this.#blocked ? Infinity : usual;
    }
  }
  const world = drawn(['..', '..']);
  for (const rules of [
    Object.create({ diagonals: 'none' }),
    Object.assign(Object.create(null), { diagonals: 'none' }),
    runInNewContext("({ diagonals: 'none' })"),
    new WithGetter(),
    new WithMethod(),
  ] as tl.MoveRules[]) {
    assert.equal(tl.findPath(world, 0, 3, rules).cost, 2);
    assert.equal(tl.findTurns(world, 0, 3, 9, rules).cost, 2);
    assert.equal(new tl.Field(world).find([3], rules).value(0), 2);
  }
});

test("a point's own level is obeyed", () => {
  const world = new tl.World({ width: 3, height: 1, levels: 2 });
  world.setBlocks(world.cellAt(1, 0, 1), 'both');
  const [from, to] = [0.5, 2.5].map((x) => ({ x, y: 0.5, level: 1 }));
  assert.equal(world.surface.cellAtPoint(from), world.cellAt(0, 0, 1));
  assert.equal(tl.sightBetween(world, from, to).visible, false);
  assertRefused(() => tl.sightBetween(world, from, to, { level: 0 }), 'argument', /level/);
});
