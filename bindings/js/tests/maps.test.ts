/** Maps from paths, servers and memory, with JavaScript's decoders in place of the C libraries. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import * as tl from 'tilelore';
import { loadMap, mapFormats, type Files } from 'tilelore/maps';
import { assertCells, CLI, ROOT, temporaryFolder } from './support.js';

const folder = temporaryFolder();
const EXAMPLES = join(ROOT, 'examples/maps');

const TILESET = `<tileset name="t" tilewidth="8" tileheight="8" tilecount="2" columns="2">
  <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>`;
const GIDS = Buffer.from(Uint32Array.of(1, 2, 1).buffer);

const tmx = (data: string, more = '') => `<?xml version="1.0"?>
<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="../tile sets/t.tsx"/><layer name="Ground" width="3" height="1">${data}</layer>${more}</map>`;
const packed = (compression: string, bytes: Buffer) =>
  tmx(`<data encoding="base64" compression="${compression}">${bytes.toString('base64')}</data>`);
const MAP = tmx('<data encoding="csv">1,2,1</data>');

const walls = async (...given: Parameters<typeof loadMap>) => [
  ...(await loadMap(...given)).world.layer('blocksMove'),
];

async function assertSameAsNative(path: string, flags: string[] = [], options = {}): Promise<void> {
  const saved = join(folder, 'native.tlw');
  execFileSync(CLI, ['convert', path, saved, '--force', ...flags], { stdio: 'pipe' });
  assert.ok(readFileSync(saved).equals((await loadMap(path, options)).world.save()), path);
}

test('the example maps give the same worlds as on the command line', async () => {
  const extensions = (await mapFormats()).map(({ extension }) => extension);
  const names = readdirSync(EXAMPLES).filter((name) =>
    extensions.some((end) => name.endsWith(end)),
  );
  assert.ok(names.length >= 4);
  for (const name of names) await assertSameAsNative(join(EXAMPLES, name));
});

function png(
  depth: number,
  colourType: number,
  rows: number[][],
  chunks: Record<string, number[]> = {},
  pack = (bytes: Buffer) => deflateSync(bytes),
): Buffer {
  const word = (value: number) => [value >>> 24, value >> 16, value >> 8, value];
  const all = {
    IHDR: [...word(3), ...word(rows.length), depth, colourType, 0, 0, 0],
    ...chunks,
    IDAT: pack(Buffer.from(rows.flatMap((row) => [0, ...row]))),
    IEND: [],
  };
  const parts = Object.entries(all).flatMap(([type, data]) => {
    const body = Buffer.from([...Buffer.from(type), ...data]);
    return [...word(data.length), ...body, ...word(crc32(body))];
  });
  return Buffer.from([137, 80, 78, 71, 13, 10, 26, 10, ...parts]);
}

test('each kind of PNG gives the same world as libpng', async () => {
  const images = [
    png(1, 0, [[0b1010_0000], [0b0110_0000]]),
    png(2, 0, [[0b0001_1100], [0b1110_0000]], { tRNS: [0, 3] }),
    png(
      4,
      3,
      [
        [0x01, 0x20],
        [0x21, 0x10],
      ],
      { PLTE: [0, 0, 0, 255, 255, 255, 9, 200, 9], tRNS: [0] },
    ),
    png(8, 2, [[0, 0, 0, 255, 255, 255, 255, 0, 255]], { tRNS: [0, 255, 0, 0, 0, 255] }),
    png(8, 4, [[0, 255, 255, 255, 0, 0]]),
    png(16, 0, [[0, 255, 255, 0, 18, 52]]),
    // The rows of the five passes that an interlaced image of 3 by 3 has.
    png(8, 0, [[0], [255], [9, 200], [255], [0], [255, 0, 255]], {
      IHDR: [0, 0, 0, 3, 0, 0, 0, 3, 8, 0, 0, 0, 1],
    }),
    png(16, 0, [[0, 255, 255, 0, 18, 52]], { tRNS: [18, 52] }),
  ];
  for (const [i, image] of images.entries()) {
    const path = join(folder, `${i}.png`);
    writeFileSync(path, image);
    await assertSameAsNative(path);
    await assertSameAsNative(path, ['--as', 'heights'], { grid: { meaning: 'heights' } });
  }
});

test('compressed layers', async () => {
  // One frame of one raw block.
  const zstd = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 12, (12 << 3) | 1, 0, 0, ...GIDS]);
  for (const [name, bytes] of Object.entries({
    zlib: deflateSync(GIDS),
    gzip: gzipSync(GIDS),
    zstd,
  })) {
    assertCells(await walls({ 'a.tmx': packed(name, bytes), 't.tsx': TILESET }), [0, 1, 0]);
  }
});

test('each frame of zstd must match its checksum', async () => {
  // The zstd program made these from 77 and 31 bytes, which between them take each branch of XXH64.
  const frames = [
    'KLUv/QRYlQAASAEAAAACAAAAAQIAepHgzB0BCyHktg==',
    'KLUv/QRYbQAAKAAAAAECAgAvSZw5In0k/cM=',
  ].map((text) => Buffer.from(text, 'base64'));
  const skippable = Buffer.of(0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 7);
  const load = (...parts: Buffer[]) =>
    walls({
      'a.tmx': packed('zstd', Buffer.concat(parts)).replaceAll('height="1"', 'height="9"'),
      't.tsx': TILESET,
    });
  assertCells(await load(frames[0], skippable, frames[1]), Array(9).fill([0, 1, 0]).flat());
  for (const [i, frame] of frames.entries()) {
    const parts = frames.map((each) => Buffer.from(each));
    parts[i][frame.length - 1] ^= 1;
    await assert.rejects(load(...parts), { code: 'format', message: /checksum/ });
  }
  await assert.rejects(load(frames[0], frames[1].subarray(0, -2)), { message: /ends early/ });
});

test('a map finds its tileset on the disk, on a server and among dropped files', async (context) => {
  const files = { 'maps/a.tmx': MAP, 'tile sets/t.tsx': TILESET };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const server = createServer(({ url = '' }, response) => {
    const text = files[decodeURI(url).slice(1) as keyof typeof files];
    response.writeHead(text ? 200 : 404).end(text);
  }).listen(0, '127.0.0.1');
  context.after(() => server.close());
  await once(server, 'listening');
  const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const dropped = [
    new File(['no image'], 'tiles.png'),
    new File([TILESET], 'T.TSX'),
    new File([MAP], 'a.tmx'),
  ];
  const path = join(folder, 'maps/a.tmx');
  for (const source of [
    path,
    pathToFileURL(path),
    `${site}/maps/a.tmx`,
    files,
    new Map(Object.entries(files)),
    dropped,
  ]) {
    const { world, warnings } = await loadMap(source);
    assert.deepEqual([[...world.layer('blocksMove')], warnings], [[0, 1, 0], []]);
  }
  await assert.rejects(loadMap(`${site}/b.tmx`), { code: 'file', message: /b\.tmx.*404/ });
  assert.match((await loadMap({ 'a.tmx': MAP })).warnings.join(), /t\.tsx/);
});

test('the choices of what blocks can be changed', async () => {
  const files = { 'glade.txt': '\ufeffT.~#\r\nT..#\r\n' };
  const { choices } = await loadMap(files);
  const wall = choices.find(({ text }) => text === '#');
  assert.deepEqual(wall, {
    kind: 'character',
    text: '#',
    selector: 'character:#',
    cellCount: 2,
    blocks: 'both',
  });
  assertCells(await walls(files, { solid: ['character:~'] }), [0, 0, 1, 0, 0, 0, 0, 0]);
  assertCells(await walls(files, { solid: [] }), Array(8).fill(0));
  assert.equal((await loadMap({ 'a.csv': '0,0\n0,0' })).needsChoice, true);
});

test("a Tiled map's layers, objects, properties and pixels", async () => {
  const things = `<objectgroup name="Things"><properties><property name="n" type="int" value="4"/></properties>
    <object id="7" name="chest" x="8" y="0" width="16" height="8"><properties>
    <property name="loot" type="class"><properties><property name="gold" type="float" value="1.5"/></properties></property>
    <property name="__proto__" value="&lt;b&gt;"/></properties></object></objectgroup>`;
  const files = { 'a.tmx': tmx('<data encoding="csv">1,2,1</data>', things), 't.tsx': TILESET };
  const { world, tiled } = await loadMap(files, {
    tiled: { subdivide: 3, rules: [{ effect: 'costly', what: 'layer:Things', cost: 5 }] },
  });
  assert.ok(tiled);
  const [chest] = tiled.objects;
  assert.equal(tiled.findObject('CHEST'), chest);
  assert.deepEqual(Object.entries(chest.properties), [
    ['__proto__', '<b>'],
    ['loot', { gold: 1.5 }],
  ]);
  assert.deepEqual(
    [chest.layer.properties, tiled.findTile(2)?.properties],
    [{ n: 4 }, { collides: true }],
  );
  assertCells(tiled.layers[0].chunks[0].gids, [1, 2, 1]);
  assert.deepEqual([tiled.footprint(chest).length, world.cost(8)], [18, 5]);
  assert.equal(new tl.Screen(world, tiled.screen).pixelToCell({ x: 23, y: 7 }), 26);
});

test('a bad file gets a message that names it', async () => {
  const alter = (bytes: Buffer) => deflateSync(bytes, { level: 0 }).fill(2, 8, 9);
  const cases: [Files, tl.ErrorCode, RegExp][] = [
    [{ 'a.tmx': MAP.replace('</layer>', '</player>') }, 'format', /a\.tmx: line 3/],
    [{ 'a.tmx': `<!DOCTYPE map [<!ENTITY a "b">]><map/>` }, 'format', /DOCTYPE/],
    [{ 'a.tmx': Buffer.from('<map name="caf\xe9"/>', 'latin1') }, 'format', /UTF-8/],
    [{ 'a.tmj': '{\n"width": 3,,}' }, 'format', /a\.tmj/],
    [{ 'a.tmx': packed('zlib', alter(GIDS)) }, 'format', /a\.tmx/],
    [{ 'a.tmx': packed('gzip', gzipSync(GIDS).subarray(0, -9)) }, 'format', /a\.tmx/],
    [{ 'a.tmx': packed('zlib', deflateSync(Buffer.alloc(1 << 24))) }, 'format', /a\.tmx/],
    [{ 'a.png': png(8, 0, [[0, 0, 0]]).subarray(0, -20) }, 'format', /a\.png/],
    [{ 'a.png': png(8, 0, [[0], [0]]) }, 'format', /a\.png/],
    [{ 'a.png': png(8, 0, [[9, 9, 9], [9]]) }, 'format', /fewer pixels/],
    [{ 'a.png': png(8, 0, [[9, 9, 9, 9]]) }, 'format', /more pixels/],
    [{ 'a.png': png(8, 0, [[9, 9, 9]], {}, alter) }, 'format', /data check/],
    [{ 'a.png': png(8, 3, [[0, 1, 0]], { PLTE: [9, 9, 9] }) }, 'format', /a\.png/],
    [{ 'a.sav.bz2': 'BZh9' }, 'unsupported', /bzip2/],
    [{ 'a.doc': '' }, 'unsupported', /\.tmx/],
    [[], 'argument', /no file/],
    [new Uint8Array(1) as never, 'argument', /files/],
  ];
  for (const [files, code, message] of cases)
    await assert.rejects(loadMap(files), { code, message });
  await assert.rejects(loadMap(join(folder, 'none.txt')), { code: 'file', message: /none\.txt/ });
  await assert.rejects(loadMap({ 'a.txt': '#..' }, { maxCells: 2 }), { code: 'limit' });
  await assert.rejects(loadMap({ 'a.txt': '#..' }, { host: 1 } as never), { code: 'argument' });
});
