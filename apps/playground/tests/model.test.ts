/** The playground without its page. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { attach, attachment, init, World } from 'tilelore';
import { answersOf } from '../src/model/answers.js';
import { Camera } from '../src/model/camera.js';
import type { Game } from '../src/model/game.js';
import { formatLink, parseLink } from '../src/model/link.js';
import { randomAt } from '../src/model/random.js';
import { saveFile } from '../src/model/saved-file.js';
import { race } from '../src/model/search/race.js';
import { openSession } from '../src/model/session.js';
import { CHOICES, DEFAULTS, LIMITS } from '../src/model/settings.js';
import { describeSight, passesByTabletopRule } from '../src/model/sight-text.js';
import { isBrush, type Brush } from '../src/model/tools.js';
import type { ViewTiles } from '../src/model/view-tiles.js';
import { newWork } from '../src/model/work.js';

await init();

const gameAt = async (hash: string) => (await openSession(parseLink(hash))).game;

function openFile(name: string, content: Uint8Array | string) {
  const bytes = typeof content === 'string' ? new TextEncoder().encode(content) : content;
  return openSession({ ...newWork(DEFAULTS), source: { key: '' } }, new Map([[name, bytes]]));
}

const bytesOf = ({ board }: Game) => Buffer.from(board.world.save()).toString('base64');

function stroke(game: Game, brush: Brush, cells: ArrayLike<number>): void {
  game.paint(brush, Array.from(cells));
  game.history.close();
}

async function cameraAt(hash: string, cell: number) {
  const { board, settings } = await gameAt(hash);
  const camera = new Camera(board, settings, { width: 400, height: 300, scale: 30 }, cell);
  return { camera, view: () => (camera.tiles as ViewTiles).view };
}

test('each shape and pattern makes a world of about its size, where both searches agree', async () => {
  const fills = ['continents', 'empire', 'battlefield', 'rooms', 'caves', 'empty', 'continents'];
  let [turn, raced] = [0, 0];
  for (const shape of Object.keys(CHOICES.shape)) {
    for (const pattern of Object.keys(CHOICES.pattern)) {
      for (const size of [LIMITS.size[0], 27]) {
        const hash = `shape=${shape}&pattern=${pattern}&size=${size}&fill=${fills[turn++ % fills.length]}`;
        const { board, unit, places, seen } = await gameAt(hash);
        const share = board.world.cellCount / size ** 2;
        assert.ok(share > 0.5 && share < 2.1, `${hash}: ${share}`);
        assert.ok(seen.value.includes(unit), hash);
        const hasRims = [...Array(board.columns).keys()].some(
          (cell) => board.throughHole(cell).length,
        );
        assert.equal(hasRims, /paper|tunnel/.test(shape), hash);
        if (places.goal === undefined || turn % 3) continue;
        const task = race(board, unit, places.goal);
        let step = task.next();
        while (!step.done) step = task.next();
        const { tilelore, plain } = step.value;
        assert.ok(
          Math.abs(tilelore.cost - plain.cost) < 1e-6,
          `${hash}: ${tilelore.cost}, ${plain.cost}`,
        );
        if (tilelore.kernel !== 'straight line') assert.ok(tilelore.reached.includes(unit), hash);
        raced++;
      }
    }
  }
  assert.ok(raced > 15);
});

test('scrolling carries the rotation over a pole, and the handedness round a strip', async () => {
  const globe = await cameraAt('fill=empty&size=60', 1500);
  const start = globe.view().north;
  globe.camera.pan(0, -48);
  assert.ok(Math.cos(((globe.view().north - start) * Math.PI) / 180) < -0.9, 'north is now down');

  const { camera, view } = await cameraAt('shape=mobius&pattern=square&fill=empty&size=19', 42);
  camera.pan(42, 0);
  assert.deepEqual([camera.centre, view().tile(0).mirrored], [6 * 42, true]);
  camera.pan(42, 0);
  assert.deepEqual([camera.centre, view().tile(0).mirrored], [42, false]);
  camera.pan(3, -30);
  assert.equal(camera.centre, 3, 'it slides along the rim');
});

test('undo, redo, Erase, a link and a file each give back exactly the world of the time', async () => {
  for (const hash of [
    'size=30',
    'scene=empire&size=40',
    'scene=battlefield',
    'scene=house',
    'scene=squad',
  ]) {
    const game = await gameAt(hash);
    const brushes = game.board.tools.filter(isBrush);
    const trip = [...(game.path.value?.cells ?? game.range.value)].flatMap((cell) => [
      cell,
      ...game.board.neighbours(cell),
    ]);
    const near = trip.filter((cell) => cell < game.board.world.cellCount);
    const worlds = [bytesOf(game)];
    for (let turn = 0; turn < 14; turn++) {
      const first = Math.floor(randomAt(3, turn) * (near.length - 12));
      stroke(game, brushes[turn % brushes.length], near.slice(first, first + 12));
      worlds.push(bytesOf(game));
    }
    assert.ok(new Set(worlds).size > 8, hash);
    assert.equal(bytesOf(await gameAt(formatLink(game.work).hash)), worlds[14], hash);

    const { game: copy } = await openFile('a.tlw', saveFile(game.board, game.work));
    assert.equal(JSON.stringify(copy.work), JSON.stringify(game.work), hash);
    for (const world of worlds.toReversed()) {
      assert.equal(bytesOf(copy), world, `${hash}: undo`);
      copy.undo();
    }
    for (const world of worlds) {
      assert.equal(bytesOf(copy), world, `${hash}: redo`);
      copy.redo();
    }
    stroke(copy, 'erase', near);
    assert.equal(bytesOf(copy), worlds[0], `${hash}: erase`);
  }
});

test('a move can be undone, and keeps the paint that can be redone', async () => {
  const game = await gameAt('scene=dungeon&fog=0');
  const { unit } = game;
  stroke(game, 'wall', [unit + 1]);
  game.undo();
  game.place('unit', unit + 1);
  game.redo();
  assert.ok(!game.board.isOpen(unit + 1) && game.board.isOpen(game.unit), 'the unit steps aside');
  game.undo();
  game.undo();
  assert.equal(game.unit, unit);
});

test('a saved file that another program has edited keeps those edits', async () => {
  const game = await gameAt('scene=dungeon');
  stroke(game, 'mud', [game.unit]);
  const edited = World.load(saveFile(game.board, game.work));
  edited.setCost(game.unit + 1, 7);
  const { game: copy } = await openFile('a.tlw', edited.save());
  const costs = [game.unit, game.unit + 1].map((cell) => copy.board.world.cost(cell));
  assert.deepEqual([costs, copy.unit, copy.settings.fog], [[5, 7], game.unit, true]);
});

test('links and files of version 1.0 open as they did', async () => {
  const game = await gameAt('#scene=globe&unit=4207&goal=6365');
  assert.deepEqual([game.path.value?.cells.length, game.path.value?.cost.toFixed(1)], [22, '32.4']);
  const { board } = await gameAt('#scene=dungeon&unit=1200&paint=e0_w1199_m1201_r1202_l1203');
  const { world } = board;
  const found = [
    world.blocks(0),
    world.blocks(1199),
    world.cost(1201),
    world.elevation(1202),
    world.elevation(1203),
  ];
  assert.deepEqual(found, ['none', 'both', 5, 1, -1]);
  assert.notEqual((await gameAt('#scene=dungeon&unit=0')).unit, 0, 'its paint was cut short');
  for (const name of ['flat', 'graph', 'klein', 'sphere']) {
    const bytes = readFileSync(
      new URL(`../../../tests/formats/version1/${name}.tlw`, import.meta.url),
    );
    const { game: stored } = await openFile(`${name}.tlw`, bytes);
    assert.deepEqual(stored.board.world.save(), World.load(bytes).save(), name);
  }
  const house = await gameAt('scene=house');
  const { game: copy } = await openFile('house-7.tlw', house.board.world.save());
  assert.deepEqual([copy.board.hasVoxels, copy.unit], [true, house.unit]);
});

test('the unit takes the stairs, and sees the garden only from the right side of a wall', async () => {
  const game = await gameAt('scene=house');
  const { board, places } = game;
  const look = (x: number, y: number, level: number) => {
    game.point(board.world.cellAt(x, y, level));
    return describeSight(board, game.sight.value);
  };
  assert.match(look(8, 16, 0), /^Clear/);
  assert.match(look(11, 12, 0), /^Blocked by the floor/);
  assert.match(look(11, 0, 0), /^Blocked by/);
  game.send(places.goal ?? -1);
  for (let frame = 0; frame < 200; frame++) game.advance(0.1);
  assert.deepEqual([game.unit, game.walking], [places.goal, false]);
});

test('a line that only the tabletop rule allows says so', async () => {
  const game = await gameAt('scene=battlefield');
  const special = [...game.seen.value].filter((cell) => {
    game.point(cell);
    return passesByTabletopRule(game.board, game.sight.value);
  });
  game.point(special[0]);
  assert.match(describeSight(game.board, game.sight.value), /^Clear by the tabletop rule/);
});

test('a thousand monsters run down their field', async () => {
  const { chasers } = await gameAt('scene=crowd');
  assert.equal(chasers?.units.length, 1000);
  const before = chasers.units.map(({ cell }) => cell);
  chasers.advance(0.34);
  const flowed = chasers.units.filter(({ cell }, at) => cell === chasers.flow.value[before[at]]);
  assert.ok(flowed.length > 980);
});

test('the army finds the back door when its gate is shut', async () => {
  const game = await gameAt('scene=army');
  for (let tick = 0; tick < 100; tick++) game.advance(0.05);
  stroke(
    game,
    'wall',
    [16, 17, 18].map((y) => game.board.world.cellAt(28, y)),
  );
  let most = 0;
  for (let tick = 0; tick < 2400 && most < 194; tick++) {
    game.advance(0.05);
    most = Math.max(most, game.army?.counts.arrived ?? 0);
  }
  assert.ok(most >= 194, `${most} arrived`);
});

test('a squad has cover from one side only, and roads and cities change an empire', async () => {
  const words = async (hash: string, change: (game: Game) => void) => {
    const session = await openSession(parseLink(hash));
    const { game } = session;
    change(game);
    const camera = new Camera(game.board, game.settings, { width: 99, height: 99, scale: 30 }, 0);
    return answersOf(session, camera);
  };
  assert.match(
    (await words('scene=squad', () => 0)).shot?.words ?? '',
    /1 flanked. You have half cover/,
  );
  const exposed = await words('scene=squad', (game) => game.place('unit', game.unit + 3));
  assert.match(exposed.shot?.words ?? '', /You have no cover/);

  const game = await gameAt('scene=empire&size=40');
  const { board, empire } = game;
  const site = [...game.range.value].findLast((cell) => !board.terrain(cell)?.water) ?? -1;
  const cities = empire?.borders.value.cities.length ?? 0;
  stroke(game, 'city', [site]);
  assert.equal(empire?.borders.value.cities.length, cities + 1);
  assert.equal(empire.borders.value.cities[empire.borders.value.ofCell[site]], site);
});

test('text and CSV maps open with a path, and obey a choice of what blocks', async () => {
  const { game } = await openFile('a.csv', '0,1,0\n0,1,0\n0,0,0\n');
  assert.equal(game.path.value?.cost, 6);
  const files = new Map([['a.txt', new TextEncoder().encode('.#.\n.~.\n...\n')]]);
  const work = { ...newWork(DEFAULTS), places: { unit: 0, goal: 2 } };
  const costWith = async (solid: string[]) =>
    (await openSession({ ...work, source: { key: '', solid } }, files)).game.path.value?.cost;
  assert.deepEqual([await costWith(['character:~']), await costWith(['not:character:#'])], [6, 2]);
});

test('a map opens with a path from its player or to its exit, even in a small room', async () => {
  const tripOf = async (objects: Record<string, number>) => {
    const points = Object.entries(objects).map(
      ([name, x], id) => `<object id="${id + 1}" name="${name}" x="${8 * x + 4}" y="4"/>`,
    );
    const { game } = await openFile(
      'a.tmx',
      `<map orientation="orthogonal" width="9" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="rock" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>
        <layer name="Collision" width="9" height="1"><data encoding="csv">0,0,0,1,0,0,0,0,0</data></layer>
        <objectgroup name="Places">${points.join('')}</objectgroup></map>`,
    );
    return [...(game.path.value?.cells ?? []), game.path.value?.status];
  };
  assert.deepEqual(await tripOf({ player: 0 }), [0, 1, 2, 'found']);
  assert.deepEqual(await tripOf({ exit: 0 }), [2, 1, 0, 'found']);
  assert.deepEqual(await tripOf({ player: 0, exit: 1 }), [0, 1, 'found']);
  assert.deepEqual(await tripOf({ player: 0, exit: 8 }), [0, 1, 2, 'found']);
});

test('a link reads back in any letter case, and leaves out paint that is too long', () => {
  const work = {
    settings: { ...DEFAULTS, shape: 'klein-paper' as const, fog: true },
    places: { unit: 3, goal: 0, others: [5, 6] },
    steps: [{ brush: 'raise' as const, cells: [1200, 12, 13] }],
    done: 1,
  };
  assert.deepEqual(parseLink(formatLink(work).hash.toUpperCase()), work);
  const cells = [...Array(9000).keys()];
  const { hash, whole } = formatLink({ ...work, steps: [{ brush: 'wall', cells }] });
  assert.deepEqual([whole, parseLink(hash).steps], [false, []]);
});

test('a bad link or file is refused with its cause', async () => {
  const refusals = {
    'scene=constructor': /no scene “constructor”/,
    'shape=__proto__': /no shape/,
    'colour=red': /no setting “colour”/,
    'size=501': /too large/,
    'size=1e2': /whole number from 12 to 500/,
    'seed=-1': /seed “-1”/,
    'fog=yes': /fog/,
    'paint=w1_x2': /paint “x2” is damaged/,
    'strokes=w1.-2': /paint “w1.-2” is damaged/,
    [`paint=${'w1_'.repeat(40_000)}w1`]: /longer than 100,000/,
    'scene=dungeon&goal=2240': /no tile 2240 in a world of 2240/,
  };
  for (const [hash, cause] of Object.entries(refusals)) await assert.rejects(gameAt(hash), cause);
  const huge = new World({ width: 4000, height: 4000 }).save();
  await assert.rejects(openFile('huge.tlw', huge), { code: 'limit' });
  const tower = new World({ width: 2, height: 2, levels: 65 }).save();
  await assert.rejects(openFile('tower.tlw', tower), /65 levels/);

  const game = await gameAt('scene=dungeon');
  const world = World.load(saveFile(game.board, game.work));
  const notes = new TextDecoder().decode(attachment(world, 'playground/work'));
  for (const damaged of [
    '{',
    notes.replace('"steps":[]', '"steps":[7]'),
    notes.replace(/"unit":\d+/, '"unit":9999'),
  ]) {
    attach(world, 'playground/work', new TextEncoder().encode(damaged));
    await assert.rejects(openFile('a.tlw', world.save()), /damaged|no tile 9999/);
  }
});
