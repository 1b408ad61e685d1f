/** The conversions of fog, light, tactics, roads, areas and geometry. The C tests check the logic. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as tl from 'tilelore';
import { assertCells, assertRefused, drawn } from './support.js';

await tl.init();

const open = (width: number, height: number, more: tl.WorldOptions = {}) =>
  new tl.World({ width, height, ...more });

test("a question may give a mover's rules itself", () => {
  const world = open(5, 5);
  assert.equal(tl.findPath(world, 0, 24, { diagonal: 'alternate', straight: 5 }).cost, 30);
  assert.equal(tl.findPath(world, 0, 4, { size: 2 }).status, 'unreachable');
  assert.equal(tl.findPath(world, 0, 4, { within: 2 }).cost, 2);
  assert.equal(tl.findPath(world, 0, 4, { maxCost: 3 }).status, 'unreachable');
  assert.equal(tl.findPath(world, 0, 2, { terrainCosts: ['port'] }).status, 'unreachable');
  assert.equal(tl.findTurns(world, 0, 1, 5, { stops: new tl.CellSet(world, 1) }).pointsLeft, 0);
  assert.equal(new tl.MoveRange(world).find(0, 9, { maxExpanded: 2 }).complete, false);
  assertRefused(
    () => tl.findPath(world, 0, 4, { mover: new tl.Mover(world), size: 2 }),
    'argument',
    /mover/,
  );
  assert.equal(
    tl.findWaypointsBetween(world, { x: 1, y: 0.25 }, { x: 4, y: 4.25 }).points.length,
    2,
  );
  assert.equal(tl.nearestOpenToPoint(world, { x: -3, y: 1.5 }), 5);
});

test('roads, tolls, one-way edges and doors', () => {
  const world = open(5, 1);
  tl.setRoad(world, 0, 1, 0.25);
  tl.setToll(world, 1, 2, 2);
  tl.setOneWay(world, 1, 2);
  tl.setDoor(world, 3, 7);
  tl.setDoor(world, 3, 8, 1);
  assert.deepEqual(tl.edges(world, 1), [
    { to: 0, noExit: false, noEntry: false, toll: 0, road: 0.25 },
    { to: 2, noExit: false, noEntry: true, toll: 2, road: undefined },
  ]);
  const rules = { opens: [{ kind: 7, cost: 10 }, { kind: 8 }] };
  const path = tl.findPath(world, 0, 4, rules);
  assert.deepEqual([path.cost, tl.canReach(world, 0, 4)], [15.25, false]);
  assert.deepEqual(
    tl.openedDoors(world, path.cells, rules).map(({ kind, slot }) => [kind, slot === undefined]),
    [
      [7, true],
      [8, false],
    ],
  );
  assert.deepEqual([tl.door(world, 3), tl.door(world, 4, 3)], [7, 8]);
  tl.removeRoad(world, 1, 0);
  assert.deepEqual(tl.countEdges(world), { roads: 0, tolls: 1, oneWays: 1, doors: 2, walls: 1 });
});

test('fog and light travel in a world file', () => {
  const world = drawn(['...#...']);
  const [fog, lights] = [new tl.Fog(world), new tl.LightMap(world)];
  fog.setViewer(5, { cell: 0, radius: Infinity });
  assertCells(fog.update().discovered, [0, 1, 2, 3]);
  lights.setLight(1, { cell: 5, red: 900, green: 0, blue: 7, falloff: 'none' });
  assertCells(lights.update().cells, [3, 4, 5, 6]);
  tl.attach(world, 'fog', fog.save());
  tl.attach(world, 'lights', lights.save());

  const copy = tl.World.load(world.save());
  assert.deepEqual(
    [tl.attachmentNames(copy), tl.attachment(copy, 'rain')],
    [['fog', 'lights'], undefined],
  );
  const loaded = tl.Fog.load(copy, tl.attachment(copy, 'fog') as Uint8Array);
  const lit = tl.LightMap.load(copy, tl.attachment(copy, 'lights') as Uint8Array);
  assert.deepEqual(
    [loaded.viewerCell(5), loaded.viewerCount(2), lit.lightCell(1), lit.lightCell(2)],
    [0, 1, 5, undefined],
  );
  assert.deepEqual(lit.face(3, 1), { red: 900, green: 0, blue: 7 });
  assertCells(lit.atEach([2, 3]), [0, 0, 0, 900, 0, 7]);
  assert.equal(lit.at(3, loaded.visible).red, 0);
  loaded.removeViewer(5);
  loaded.update();
  loaded.forget(new tl.CellSet(copy, [0, 1]));
  loaded.explore(new tl.CellSet(copy, 6));
  assertCells(loaded.explored, [2, 3, 6]);
  assertRefused(
    () => tl.mergeFieldsOfView(copy, [], { visible: loaded.visible }),
    'argument',
    /read-only/,
  );
  loaded.dispose();
  assertRefused(() => loaded.visible.size, 'stale', /fog/);
});

test('cover, threats and storeys', () => {
  const world = open(5, 1, { levels: 2 });
  tl.setLowWall(world, 4, 3, { height: 1 });
  assert.deepEqual(tl.lowWall(world, 3, 1), { height: 1, seeThrough: false });
  assert.deepEqual(tl.findShot(world, 0, { cell: 4, leans: true }), {
    visible: true,
    from: 0,
    to: 4,
    cover: 'half',
    coverCell: 4,
    coverSlot: 3,
  });
  assert.equal(tl.shelter(world, 4, 3), 'half');
  assertCells(
    tl.countThreats(
      world,
      [
        { cell: 0, radius: 2 },
        { cell: 1, radius: 2 },
      ],
      [2, 3, 4],
    ),
    [2, 1, 0],
  );
  world.setBlocks(3, 'both');
  assertCells(
    tl.exposure(world, 0, 9).filter((cell) => cell !== 3),
    [0, 1, 2],
  );
  tl.setStoreyHeight(world, 3);
  assert.equal(tl.canSee(world, 0, 5), false);
  tl.setFloor(world, 5, false);
  assert.deepEqual(
    [tl.canSee(world, 0, 5), tl.hasFloor(world, 5), tl.storeyHeight(world)],
    [true, false, 3],
  );
  const pairs = [2, 4].map((cell) => ({ from: { cell: 0, z: 1 }, to: { cell, z: 1 } }));
  assertCells(tl.canSeeEach3d(world, pairs), [1, 0]);
});

test('areas, outlines, masks and territories', () => {
  const world = drawn(['.#.', '...', '...']);
  assert.deepEqual(tl.findArea(world, 0, 1), {
    cells: Uint32Array.of(0, 1, 3),
    distances: Float64Array.of(0, 1, 1),
  });
  assert.deepEqual(
    (['in-sight', 'through-walls'] as const).map((spread) =>
      tl.findArea(world, 0, 2, { spread }).cells.includes(2),
    ),
    [false, true],
  );
  assert.deepEqual(
    [tl.distance(world, 0, 4).toFixed(3), tl.distance(world, 0, 4, 'steps')],
    ['1.414', 2],
  );
  assertCells(tl.footprint(world, 4, 2).sort(), [4, 5, 7, 8]);
  assert.deepEqual(
    tl.outline(world, [0, 1, 2, 3, 5, 6, 7, 8]).map(({ edges, hole }) => [edges.length, hole]),
    [
      [12, false],
      [4, true],
    ],
  );
  assertCells(
    tl.neighbourMasks(world, { cells: [1, 4], boundaryMatches: false }),
    [0, 0b0110_1110],
  );
  assertCells(tl.neighbourMasks(world, { layer: 'terrain' }), Array(9).fill(255));
  const field = new tl.Field(world).find([0, 8], { owners: true, limit: 1 });
  assert.deepEqual(
    field.owners()?.cells.map((cells) => [...cells].sort()),
    [
      [0, 3],
      [5, 7, 8],
    ],
  );
  assertCells(field.cells(), [0, 3, 5, 7, 8]);
  assert.deepEqual([field.findWallDistances().value(4), field.owners()], [1, undefined]);
});

test('sets', () => {
  const world = open(3, 2);
  const [set, other] = [new tl.CellSet(world, [1, 2]), new tl.CellSet(world)];
  other.fill();
  other.subtract(set);
  assertCells(other.mask(), [1, 0, 0, 1, 1, 1]);
  set.setMask(Uint8Array.of(9, 9, 0, 0, 0, 9));
  other.intersect(set);
  set.restore(other.save());
  assertCells(set.cells(), [0, 5]);
  set.scroll(world, 1, 0);
  other.copy(set);
  assertCells(other, [4]);
  assertRefused(() => set.restore(new Uint8Array(3)), 'argument', /8/);
});

test('chunks, templates and floor plans', () => {
  const [world, chunk] = [open(3, 1), drawn(['.#'])];
  tl.setOrigin(chunk, 3, 0);
  tl.scroll(world, 2, 0, [chunk]);
  assert.deepEqual([tl.origin(world), world.blocks(2)], [{ x: 2, y: 0 }, 'both']);
  tl.setOrigin(chunk, 1, 0);
  tl.paste(world, chunk);
  assert.deepEqual([world.count('blocksMove'), world.blank().count('blocksMove')], [2, 0]);

  const dungeon = open(40, 30);
  tl.generateDungeon(dungeon, { style: 'rooms', templates: [{ rows: '...\n.T.\n...' }] });
  const throne = dungeon.layer('marker').indexOf('T'.charCodeAt(0));
  const { regions, regionOf } = tl.floorPlan(dungeon);
  const room = regions[regionOf[throne]];
  assert.deepEqual([room.cells.length, room.centre], [9, throne]);
  assert.ok(room.passages.length && room.passages.every(({ from }) => room.cells.includes(from)));
});

test('pixels, hexes and walkers', () => {
  const world = open(4, 4, { pattern: 'hex' });
  const screen = new tl.Screen(world, { cellWidth: 40, cellHeight: 20, scale: 2 });
  assert.deepEqual(screen.cellToPixel(1), { x: 25, y: 10 });
  assert.deepEqual(screen.cornerToPixel(0, 0), { x: 5, y: 0 });
  assert.deepEqual(screen.bounds(), { least: { x: 0, y: 0 }, most: { x: 65, y: 45 } });
  assert.deepEqual(
    [screen.pixelToCell({ x: 25, y: 10 }), screen.pixelToCell({ x: -9, y: 5 })],
    [1, undefined],
  );
  assert.equal(screen.pixelToCell({ x: -9, y: 5 }, { clamp: true }), 0);
  assert.equal(
    world.surface.cellAtPoint(screen.pixelToPoint(screen.pointToPixel(world.surface.centre(6)))),
    6,
  );
  assertRefused(() => new tl.Screen(world, { cellWidth: 0 }), 'argument', /width/);

  const [hex, zero] = [tl.hexFromOffset('odd-q', 2, 3), tl.hexFromAxial(0, 0)];
  assert.deepEqual(
    [hex, tl.hexToOffset('odd-q', hex)],
    [
      { q: 2, r: 2, s: -4 },
      { x: 2, y: 3 },
    ],
  );
  assert.deepEqual(tl.rotateHex(hex, zero, 3), { q: -2, r: -2, s: 4 });
  assert.equal(tl.hexDistance(tl.reflectHex(hex, zero, 1), zero), 4);
  const sixth = { cell: 5, slot: 2 };
  assert.deepEqual(tl.sixthAtDot(world, tl.sixthDot(world, sixth)), sixth);
  assert.deepEqual(tl.sixthAtPoint(world, tl.sixthPoint(world, sixth)), sixth);
  assert.deepEqual(tl.lineOfSixths(world, { cell: 0, slot: 0 }, sixth).at(-1), sixth);
  assertCells(
    tl.lineBetween(world, world.surface.centre(0), world.surface.centre(8)).cells,
    [0, 4, 8],
  );

  assert.equal(tl.advanceWalker(world, { cell: 0 }), undefined);
  const south = tl.advanceWalker(world, tl.turnWalker(world, { cell: 0 }, 3)) as tl.Walker;
  assert.deepEqual([south.cell, tl.retreatWalker(world, south)?.cell], [4, 0]);
});

test("surfaces of the game's own, and the masks of a view", () => {
  const globe = new tl.World({ shape: 'sphere', pattern: 'hex', radius: 3 });
  const mesh = tl.toMesh(globe);
  assert.deepEqual(tl.worldFromMesh(mesh).surface.neighbours(7), globe.surface.neighbours(7));
  assertRefused(() => tl.worldFromMesh({ ...mesh, indices: [0] }), 'argument', /indices/);
  assert.equal(tl.findPath(tl.worldFromEdges({ ends: [0, 1, 2, 1] }), 0, 2).cost, 2);
  const graph = tl.worldFromGraph({
    first: [0, 1, 2],
    neighbours: [1, 0],
    positions: [0, 0, 0, 3, 4, 5],
  });
  assert.deepEqual(graph.surface.position(1), { x: 3, y: 4, z: 5 });

  const view = new tl.Projector(open(9, 9)).view(40, { width: 3, height: 3, pixelsPerStep: 2 });
  assert.deepEqual(
    [view.mask(0)?.x, view.mask(0)?.rows[1], view.tileAtPixel(3, 3)],
    [2, { begin: 0, end: 2 }, 0],
  );
});

test('a field or a route keeps its kind of unit', () => {
  const world = open(6, 6);
  const occupied = new tl.CellSet(world, 34);
  for (const rules of [
    { diagonals: 'none' as const },
    { mover: new tl.Mover(world, { diagonals: 'none' }) },
  ]) {
    const field = new tl.Field(world).find([0], rules);
    assert.ok([29, 34].includes(field.step(35) as number));
    assert.ok([29, 34].includes(field.flow()[35]));
    assert.equal(field.step(35, { occupied }), 29);
    assert.equal(field.step(35, { diagonals: 'strict' }), 28);
    assert.equal(field.settle().value(35), 10);
    assert.ok([8, 13].includes(field.flee().step(7) as number));
    assert.equal(field.find([0]).step(35), 28);
    assert.ok([29, 34].includes(field.scale(3).settle(rules).step(35) as number));

    const route = new tl.Route(world);
    route.find(0, 21, rules);
    assert.deepEqual([route.clone().nextLeg(0).cost, route.nextLeg(0).cost], [6, 6]);
  }
  const terrainCosts = [2];
  const field = new tl.Field(world).find([0], { terrainCosts, limit: 4 });
  assert.equal(field.value(3), Infinity);
  terrainCosts[0] = 1;
  assert.equal(field.settle({ diagonals: 'none' }).value(3), 6);
});
