/** Mistakes are exceptions, and leave every world as it was. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import * as tl from 'tilelore';
import { sampleCalls } from './calls.js';
import { assertRefused, drawn } from './support.js';

assertRefused(() => new tl.World({ width: 1, height: 1 }), 'stale', /await init/);
await assert.rejects(tl.init(new Uint8Array(8)), WebAssembly.CompileError);
await tl.init();

const bystander = new tl.World({ shape: 'sphere', pattern: 'hex', radius: 6 });
tl.generateWorld(bystander, { landPercent: 80 });
const snapshot = () => [bystander.save(), tl.findPath(bystander, 200, 260, { nearest: true })];
const before = snapshot();

function misuse(name: string, body: () => void | Promise<void>): void {
  test(name, async () => {
    await body();
    assert.deepEqual(snapshot(), before);
  });
}

/** Each copy of `value` in which one part, at any depth, is replaced by `bad`. */
function* spoiled(value: unknown, bad: unknown): Generator<unknown> {
  yield bad;
  const plain = value?.constructor === Object || Array.isArray(value);
  for (const [key, part] of plain ? Object.entries(value as object) : []) {
    for (const one of spoiled(part, bad)) {
      yield Object.assign(Array.isArray(value) ? [...value] : { ...(value as object) }, {
        [key]: one,
      });
    }
  }
}

function assertSafe(call: () => unknown, what: string): void {
  try {
    call();
  } catch (error) {
    assert.ok(error instanceof tl.TileloreError, `${what}: ${String(error)}`);
  }
}

misuse('any wrong value, anywhere, is taken or refused', () => {
  const { calls, run, handles } = sampleCalls();
  const gone = sampleCalls().handles;
  for (const handle of gone) handle.dispose();
  const tiny = new tl.World({ width: 1, height: 1 });
  const foreign = [tiny, bystander].flatMap((world) => [
    new tl.CellSet(world),
    new tl.Mover(world),
    new tl.Field(world),
    new tl.Projector(world).view(0),
  ]);
  const plain = [
    undefined,
    null,
    -1,
    0.5,
    12,
    2 ** 31 - 1,
    2 ** 32 - 1,
    1e300,
    NaN,
    Infinity,
    '1',
    1n,
    true,
    {},
    [],
    [-1],
    { length: 1e9 },
    new Uint8Array(1),
  ];
  calls.forEach(run);
  for (const [owner, method, ...values] of calls) {
    for (const bad of [...plain, ...gone, ...foreign, ...handles, tiny]) {
      for (const wrong of [...spoiled(values, bad)].slice(1) as unknown[][]) {
        assertSafe(() => run([owner, method, ...wrong]), method);
      }
    }
  }
});

misuse('objects may be disposed in any order', () => {
  for (let first = 0; first < sampleCalls().handles.length; first++) {
    const { calls, run, handles } = sampleCalls();
    for (const handle of [...handles.slice(first), ...handles]) {
      handle.dispose();
      assert.ok(handle.disposed);
      for (const call of calls) assertSafe(() => run(call), call[1]);
    }
  }
});

misuse('errors name their cause', () => {
  const world = drawn(['...']);
  assertRefused(() => tl.findPath(world, 0, 3), 'off-map', /3/);
  assertRefused(() => tl.findPath(world, 0, 1.5), 'argument', /whole number .* not 1.5/);
  assertRefused(() => tl.findPath(world, 0, 1, { nerest: true } as never), 'argument', /"nerest"/);
  assertRefused(() => tl.findPath(world, 0, 1, { context: 8 } as never), 'argument', /"context"/);
  assertRefused(() => tl.findPath(world, 0, 1, { look: 'nice' as never }), 'argument', /few-turns/);
  assertRefused(
    () => tl.findPath(world, 0, 1, { mover: new tl.Mover(bystander) }),
    'argument',
    /world/,
  );
  assertRefused(() => world.setLayer('cost', [1, 2]), 'argument', /2 values for 3 cells/);
  assertRefused(() => world.layer('rivers'), 'argument', /no layer "rivers"/);
  assertRefused(() => world.cellAt(3, 0), 'off-map');
  assertRefused(() => bystander.coords(0), 'unsupported');
  assertRefused(() => new tl.World({ width: 0, height: 1 }), 'argument', /width/);
  assertRefused(() => tl.World.load(bystander.save().slice(0, -9)), 'format');
  assertRefused(() => tl.World.load(bystander.save(), { maxCells: 9 }), 'limit');
  world.dispose();
  assertRefused(() => world.surface.degree(0), 'stale', /world has been disposed/);
});

misuse('a callback can neither unwind a search nor pull its memory away', () => {
  const world = drawn(['.....']);
  const mover = new tl.Mover(world);
  const searching = (act: () => unknown) => () =>
    tl.findPath(world, 0, 4, { mover, stepCost: () => (act(), 1) });
  assert.throws(
    searching(() => assert.fail(new SyntaxError('mine'))),
    /mine/,
  );
  for (const act of [
    () => world.dispose(),
    () => mover.dispose(),
    () => world.setCost(1, 2),
    () => tl.findPath(world, 0, 1),
    () => tl.fieldOfView(world, 0, 1),
  ]) {
    assertRefused(searching(act), 'argument', /callback/);
  }
  assert.equal(searching(() => [world.layer('cost'), world.coords(1), bystander.save()])().cost, 4);
});

misuse('a callback cannot read what its own search is filling', () => {
  const world = drawn(['.....']);
  const [field, range, route] = [new tl.Field(world), new tl.MoveRange(world), new tl.Route(world)];
  const reading = (read: () => unknown) => ({ stepCost: () => (read(), 1) });
  assertRefused(
    () =>
      field.find(
        [0],
        reading(() => field.values()),
      ),
    'argument',
    /the field/,
  );
  assertRefused(
    () =>
      range.find(
        0,
        3,
        reading(() => range.pathTo(1)),
      ),
    'argument',
    /the range/,
  );
  assertRefused(
    () =>
      route.find(
        0,
        4,
        reading(() => route.save()),
      ),
    'argument',
    /the route/,
  );
  assert.equal(
    field.find([0]).step(
      3,
      reading(() => field.values()),
    ),
    2,
  );
});

misuse('a getter of an option cannot pull memory away from its call', () => {
  const world = drawn(['.....']);
  const mover = new tl.Mover(world);
  const rules = {
    mover,
    get nearest() {
      world.dispose();
      drawn(['#']);
      return false;
    },
  };
  assert.equal(tl.findPath(world, 0, 4, rules).cost, 4);
  assert.ok(world.disposed);
});

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc') as () => void;

misuse('new rules for each order do not pile up', async () => {
  using world = new tl.World({ width: 16, height: 16 });
  const [crowd, scene] = [new tl.Crowd(world), new tl.Scene(world)];
  const walkers = [scene.add({ cell: 34 }), scene.add({ cell: 68, body: { blocks: 'move' } })];
  const unit = crowd.add(0);
  crowd.send(unit, 15);
  const functions = Array.from({ length: 200 }, (_, i) => {
    using occupied = new tl.CellSet(world, 240 + (i % 5));
    const stepCost: tl.StepCost = (_from, _to, usual) => usual + (i % 2);
    const rules = { occupied, maxClimb: i, stepCost };
    crowd.change(unit, { rules });
    if (i % 3 === 0) scene.send(walkers, 45, { rules });
    else walkers[i % 2].walkTo({ x: 13.5, y: 2.5 }, { rules });
    crowd.tick();
    scene.update(0.05);
    return new WeakRef(stepCost);
  });
  await setTimeout(1);
  collect();
  assert.ok(functions.filter((each) => each.deref()).length < 10 && functions[199].deref());
  for (let tick = 0; tick < 200; tick++) crowd.tick();
  scene.update(10);
  assert.equal(crowd.unit(unit).cell, 15);
  assert.ok(walkers.every((walker) => walker.describe().cell % 16 > 10));
});

misuse('objects that are forgotten are freed', async () => {
  const furnished = drawn(['..']);
  new tl.Scene(furnished).add({ cell: 1, body: { blocks: 'move' } });
  // Each takes 32 MB of addresses, so together they would not fit.
  for (let i = 0; i < 80; i++) {
    new tl.World({ width: 4096, height: 2048 }).setElevation(0, 1 << 20);
    if (i % 4) continue;
    collect();
    await setTimeout(1);
  }
  assert.equal(furnished.blocks(1), 'move', 'a scene lasts as long as its world');
});

misuse('a world that is too large leaves the others alive', () => {
  assertRefused(() => new tl.World({ width: 1 << 20, height: 1 << 20 }), 'limit');
  using vast = new tl.World({ width: 1 << 15, height: 1 << 15 });
  assertRefused(() => vast.setElevation(0, 1 << 20), 'memory');
  assertRefused(() => vast.layer('cost'), 'memory');
  assertRefused(() => new tl.Field(vast), 'memory');
  assertRefused(() => new tl.World({ shape: 'sphere', pattern: 'hex', radius: 1e5 }), 'limit');
});

test('messages show their numbers', () => {
  const world = drawn(['...']);
  assertRefused(() => world.setCost(0, -1 / 3), 'argument', / -0\.333333\b/);
  assertRefused(() => tl.fieldOfView(world, 0, -7), 'argument', /^the radius .* is -7$/);
  assertRefused(
    () => tl.mergeFieldsOfView(world, [{ cell: 2 ** 32 - 2, radius: 1 }], {}),
    'off-map',
    /^viewers\[0\]: the viewer.* 4294967294/,
  );
  assertRefused(
    () => new tl.World({ width: 1 << 20, height: 1 << 20 }),
    'limit',
    /1099511627776|1048576/,
  );
});
