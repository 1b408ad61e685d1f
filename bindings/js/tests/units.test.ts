/** Crowds, plans, scenes, routes and paused searches, and the rules that they keep. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as tl from 'tilelore';
import { assertCells, assertRefused, drawn } from './support.js';

await tl.init();

const GATE = ['.....#....', '.....#....', '..........', '.....#....', '.....#....'];

function ticks(crowd: tl.Crowd, count: number): bigint {
  for (let i = 0; i < count; i++) crowd.tick();
  return crowd.hash;
}

/** Fills freed memory with other bits, so that a pointer into it would show. */
const scribble = (world: tl.World) =>
  Array.from({ length: 50 }, () => [
    new tl.Mover(world, { size: 9 }),
    new tl.CellSet(world).fill(),
  ]);

test('a crowd goes through a gate, and can be drawn between ticks', () => {
  const crowd = new tl.Crowd(drawn(GATE), { ticksPerSecond: 8, budget: Infinity });
  const units = [0, 10, 20, 30].map((cell) => crowd.add(cell, { priority: -3, side: 2 }));
  crowd.send(units, 29);
  for (let i = 0; i < 20 && crowd.unit(2).cell === 20; i++) crowd.tick();
  const { cell, from, elapsed, duration } = crowd.unit(2);
  const frame = crowd.frame(0.5);
  assert.notEqual(from, cell);
  assert.deepEqual([frame.from[2], frame.to[2]], [from, cell]);
  assert.equal(frame.progress[2], Math.fround((elapsed - 0.5) / duration));
  assert.equal(crowd.unitAt(cell), 2);
  assert.ok(crowd.route(2).length > 0);
  ticks(crowd, 100);
  assert.equal(crowd.count('arrived'), 4);
  assert.ok(crowd.occupied.has(29));
  assertRefused(() => crowd.occupied.add(0), 'argument', /read-only/);
  crowd.remove(1);
  assertCells(crowd.units(), [0, 2, 3]);
  assertRefused(() => crowd.unit(1), 'stale');
  assertRefused(() => crowd.add(0, { priority: 1 << 15 }), 'argument', /32767/);
});

test('a unit keeps its rules, even those that the game disposes of', () => {
  const play = (disposes: boolean) => {
    const world = drawn(GATE);
    const [mover, occupied] = [
      new tl.Mover(world, { diagonals: 'none' }),
      new tl.CellSet(world, 21),
    ];
    const fog = new tl.Fog(world);
    fog.setViewer(0, { cell: 0, radius: 9 });
    fog.update();
    const crowd = new tl.Crowd(world);
    const asked = [0, 0];
    for (const i of [0, 1]) {
      const stepCost = (_from: number, _to: number, usual: number) => (asked[i]++, usual);
      const rules = { mover, occupied, stepCost, explored: fog.explored, unknown: 'open' } as const;
      crowd.send(crowd.add(20 * i, { rules }), 29);
    }
    if (disposes) for (const handle of [mover, occupied, fog]) handle.dispose();
    scribble(world);
    ticks(crowd, 5);
    world.setBlocks(23, 'both');
    crowd.route(0);
    const hash = ticks(crowd, 30);
    assert.ok(asked[0] && asked[1], 'each unit asks its own function');
    return hash;
  };
  assert.equal(play(true), play(false));
});

test('a saved or cloned crowd plays on as the original does', () => {
  const world = drawn(GATE);
  const mover = new tl.Mover(world, { diagonals: 'none' });
  const all = [
    { mover },
    { terrainCosts: [2], within: 2, inSight: true, sight: { heights: { eye: 2 } } },
  ];
  const crowd = new tl.Crowd(world);
  crowd.send(
    [undefined, ...all].map((rules, i) => crowd.add(10 * i, { rules })),
    49,
  );
  ticks(crowd, 7);
  assertRefused(() => crowd.save(), 'argument');
  const copy = tl.cloneWithMovers(world, [mover]);
  assertRefused(() => crowd.clone(copy.world), 'argument', /mover/);
  const loaded = tl.Crowd.load(world, crowd.save(all.map((rules) => ({ ...rules }))), all);
  const others = [loaded, crowd.clone(), crowd.clone(copy.world, copy.movers)];
  const hash = ticks(crowd, 25);
  crowd.dispose();
  scribble(world);
  assert.deepEqual(
    others.map((other) => ticks(other, 25)),
    [hash, hash, hash],
  );
});

test("a unit's stepCost can neither unwind a tick nor change the crowd", () => {
  const crowd = new tl.Crowd(drawn(GATE));
  crowd.send(crowd.add(0, { rules: { stepCost: () => (crowd.remove(0), 1) } }), 29);
  assertRefused(() => crowd.tick(), 'argument', /callback/);
});

test('a plan lets two units pass in a corridor', () => {
  const world = drawn(['.....', '##.##']);
  const plan = tl.planCrowd(world, [
    { from: 0, to: 4 },
    { from: 4, to: 0, rules: { diagonals: 'none' } },
  ]);
  assert.deepEqual(
    [plan.status, plan.lowerBound, plan.paths.map((path) => path.at(-1))],
    ['found', 8, [4, 0]],
  );
  assert.ok(plan.paths.some((path) => path.includes(7)));
  assert.equal(tl.planCrowd(world, [{ from: 0, to: 5 }]).failure, 'goal-cut-off');
});

test('the objects of a scene block, walk, sort and are picked', () => {
  const world = drawn(GATE);
  const scene = new tl.Scene<string>(world);
  const crate = scene.add({
    cell: 25,
    body: { blocks: 'both', height: 1, span: true },
    data: 'crate',
  });
  const hero = scene.add({ position: { x: 0.5, y: 0.5 }, data: 'hero' });
  assert.deepEqual([world.blocks(25), world.groundBlocks(25)], ['both', 'none']);
  assert.deepEqual(
    scene.order({}).map(({ object, pixel }) => [object.data, pixel.x]),
    [
      ['hero', 16],
      ['crate', 176],
    ],
  );
  assert.equal(scene.pick({ screen: { cellWidth: 10, cellHeight: 10 } }, { x: 55, y: 25 }), crate);
  assert.deepEqual(scene.objectsIn({ x: 4, y: 2 }, { x: 6, y: 3 }), [crate]);
  tl.addSpans(world, tl.spans(world, 25));
  assert.equal(hero.walkTo({ x: 9.5, y: 0.5 }), 'partial');
  crate.remove();
  assert.deepEqual([crate.exists, scene.size, tl.spanCount(world)], [false, 1, 0]);
  assertRefused(() => crate.stop(), 'stale');

  const rules: tl.MoveRules = { diagonals: 'none', stepCost: (_from, _to, usual) => usual };
  assert.equal(hero.walkTo({ x: 9.5, y: 0.5 }, { rules }), 'found');
  assert.equal(hero.way().at(-1)?.cell, 9);
  scene.update(0.5);
  world.setBlocks(23, 'both');
  const copies = [
    tl.Scene.load(world.clone(), scene.save([rules]), [rules]),
    scene.clone(world.clone()),
  ];
  for (const each of [scene, ...copies]) each.update(9);
  assert.deepEqual([hero.describe().walk, hero.describe().cell], ['arrived', 9]);
  assert.deepEqual(
    copies.map((copy) => [copy.hash, copy.get(hero.id)?.data]),
    [
      [scene.hash, undefined],
      [scene.hash, 'hero'],
    ],
  );
  assertRefused(() => copies[0].send([hero], 0), 'argument', /in this scene/);
  scene.send([hero], 40);
  scene.update(9);
  assert.equal(hero.describe().cell, 40);
});

test('a search in slices, a route and an index all give the cheapest path', () => {
  const world = new tl.World({ width: 80, height: 60 });
  world.setLayer(
    'cost',
    world.layer('cost').map((_, cell) => 1 + ((cell * 7919) % 5)),
  );
  const [from, to] = [0, world.cellCount - 1];
  const { cost } = tl.findPath(world, from, to);

  const search = new tl.PathSearch(world, from, to, { stepCost: (_a, _b, usual) => usual });
  let slices = 1;
  for (; !search.run(200); slices++) tl.findPath(world, 5, 6);
  assert.ok(slices > 5 && search.progress.expanded > 1000);
  assert.equal(search.run()?.cost, cost);

  const route = new tl.Route(world);
  assert.deepEqual([route.find(from, to), route.outline().cost], ['found', cost]);
  const copies = [tl.Route.load(world, route.save()), route.clone()];
  const leg = route.nextLeg(from);
  assert.deepEqual(
    copies.map((copy) => copy.nextLeg(from)),
    [leg, leg],
  );

  const [mover, other] = [new tl.Mover(world), new tl.Mover(world)];
  assertRefused(() => mover.prepare({ progress: () => false }), 'limit');
  mover.prepare();
  other.loadIndex(mover.saveIndex());
  assert.equal(tl.findPath(world, from, to, { mover: other }).cost, cost);
  assert.match(tl.lastSearch(world).kernel, /index/);
  other.dropIndex();
  assert.equal(other.indexBytes, 0);

  for (let i = 0; i < 500 && !tl.cachedIndexBytes(world); i++) tl.findPath(world, i % 80, to);
  assert.ok(tl.cachedIndexBytes(world) > 0, 'many long paths earn an index');
  tl.limitMoverCache(world, { maxIndexBytes: 0 });
  assert.deepEqual([tl.findPath(world, from, to).cost, tl.cachedIndexBytes(world)], [cost, 0]);
});
