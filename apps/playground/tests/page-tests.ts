/** Uses the page as a person would, and reads the answers off it. Both browsers run these tests. */
import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { decode } from 'fast-png';
import type { KeyInput, Page } from 'puppeteer-core';
import { SCENES } from '../src/model/scenes.js';
import { PHONE, PHONE_ON_SIDE, started, startSite, type BrowserName } from './browser.js';

const VILLAGE = fileURLToPath(new URL('../../../examples/maps/village.tmx', import.meta.url));

/** An open cylinder of squares, 26 by 14, where the path crosses the seam. */
const at = (x: number, y: number) => 26 * y + x;
const CYLINDER = `#shape=cylinder&pattern=square&fill=empty&size=19&unit=${at(23, 7)}&goal=${at(3, 7)}`;
const [DIRECT, ROUND_WALL] = ['6 steps, at a cost of 6.', '8 steps, at a cost of 9.7.'];

async function shows(page: Page, selector: string, text: string): Promise<void> {
  const read = (css: string) => document.querySelector(css)?.textContent ?? '';
  const has = `(${read})(${JSON.stringify(selector)}).includes(${JSON.stringify(text)})`;
  await page.waitForFunction(has, { polling: 30 }).catch(async () => {
    assert.fail(`${selector} shows “${await page.evaluate(read, selector)}”, not “${text}”`);
  });
}

const says = (page: Page, answer: string, text: string) => shows(page, `#${answer} .words`, text);

/** Waits until the world is open, and has acted on all that it has been sent. */
async function settled(page: Page) {
  await page.waitForFunction(() => !playground.isOpening, { polling: 30 });
  return page.evaluate(async () => ({ ...(await playground.call('inspect')), ...playground.work }));
}

const unitOf = async (page: Page) => (await settled(page)).places?.unit;

/** The pixels of the page at which cells are drawn. */
function pixelsOf(page: Page, ...cells: number[]): Promise<[number, number][]> {
  return page.evaluate(async (all) => {
    const { pixels } = await playground.call('inspect', all);
    const { left = 0, top = 0 } = document.querySelector('#map')?.getBoundingClientRect() ?? {};
    return pixels.map(([x, y]): [number, number] => [Math.round(x + left), Math.round(y + top)]);
  }, cells);
}

async function drag(page: Page, fromCell: number, toCell: number): Promise<void> {
  const [from, to] = await pixelsOf(page, fromCell, toCell);
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

async function buildWall(page: Page): Promise<void> {
  await page.click('#tools [value=wall]');
  await drag(page, at(0, 5), at(0, 9));
}

async function chord(page: Page, modifier: KeyInput, key: KeyInput): Promise<void> {
  await page.keyboard.down(modifier);
  await page.keyboard.press(key);
  await page.keyboard.up(modifier);
}

async function reload(page: Page): Promise<void> {
  await page.reload();
  await started(page);
}

const go = (page: Page, entries: number) => page.evaluate((by) => history.go(by), entries);

async function choose(page: Page, paths: string[], input = '#file'): Promise<void> {
  await (await page.$(`input${input}` as 'input'))?.uploadFile(...paths);
}

function drop(page: Page, files: Record<string, string>): Promise<void> {
  return page.evaluate((all) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(all)) dataTransfer.items.add(new File([text], name));
    const event = new Event('drop', { bubbles: true, cancelable: true });
    document.body.dispatchEvent(Object.assign(event, { dataTransfer }));
  }, files);
}

/** Clicks Save, and takes the file in place of the browser's download folder. */
async function save(page: Page): Promise<[name: string, bytes: Uint8Array]> {
  const [name, bytes] = await page.evaluate(async () => {
    const { download, href } = await new Promise<HTMLAnchorElement>((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(this);
      };
      document.querySelector<HTMLElement>('#save')?.click();
    });
    return [download, [...new Uint8Array(await (await fetch(href)).arrayBuffer())]] as const;
  });
  return [name, Uint8Array.from(bytes)];
}

const CAVE = `<map orientation="orthogonal" width="3" height="3" tilewidth="8" tileheight="8">
  <tileset firstgid="1" source="../art/rock.tsx"/>
  <layer name="&lt;img src=x&gt;" width="3" height="3"><data encoding="csv">1,2,1,1,2,1,1,1,1</data></layer></map>`;
const ROCK = `<tileset name="rock" tilewidth="8" tileheight="8" tilecount="2" columns="2">
  <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>`;

/** Counts the colours on the screen in the middle of the map. */
async function coloursOfMap(page: Page): Promise<number> {
  const clip = { x: 110, y: 310, width: 170, height: 170 };
  const { data, channels } = decode(await page.screenshot({ clip, captureBeyondViewport: false }));
  const pixels = Array.from({ length: data.length / channels }, (_, at) =>
    data.subarray(at * channels, (at + 1) * channels).join(),
  );
  return new Set(pixels).size;
}

/** The parts of the stage that lie off the screen, are cut short, or cover one another. */
function faultsOfLayout(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const wanted = '#hint, #insets > *, #pad, #tools button, #camera, #history, #result > *';
    const parts = [...document.querySelectorAll(wanted)].filter((part) => part.checkVisibility());
    const box = (part: Element) => part.getBoundingClientRect();
    const meet = (a: DOMRect, b: DOMRect) =>
      a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    const others = (part: Element, at: number) =>
      part.id === 'pad'
        ? [...parts.slice(0, at), ...document.querySelectorAll('#map')]
        : parts.slice(0, at);
    return parts.flatMap((part, at) => {
      const name = part.id || part.textContent;
      const isOff = box(part).right > innerWidth + 1 || box(part).bottom > innerHeight + 1;
      const isCut = part.matches('p') && part.scrollHeight > part.clientHeight + 2;
      const covered = others(part, at).filter((other) => meet(box(part), box(other)));
      return [
        ...(isOff || isCut ? [`${name} is cut off`] : []),
        ...covered.map(({ id }) => `${name} meets ${id}`),
      ];
    });
  });
}

export async function testPage(browser: BrowserName): Promise<void> {
  const site = await startSite(browser);
  const folder = mkdtempSync(join(tmpdir(), 'playground-'));
  const written = (name: string, bytes: string | Uint8Array) => {
    writeFileSync(join(folder, name), bytes);
    return join(folder, name);
  };
  after(async () => {
    rmSync(folder, { recursive: true });
    await site.close();
  });
  afterEach(async () => {
    await site.closePages();
    assert.deepEqual(site.errors.splice(0), []);
  });

  test(`${browser}: paint survives undo, a reload, Back and Forward`, async () => {
    const page = await site.open(`${CYLINDER}&fog=1&radius=9`);
    await says(page, 'path', DIRECT);
    await buildWall(page);
    await says(page, 'path', ROUND_WALL);
    await chord(page, 'Control', 'z');
    await says(page, 'path', DIRECT);
    await page.click('#redo');
    await drag(page, at(23, 7), at(20, 2));
    await drag(page, at(20, 2), at(23, 7));
    const before = await settled(page);
    await reload(page);
    await says(page, 'path', ROUND_WALL);
    const { steps, explored, places } = await settled(page);
    assert.equal(
      JSON.stringify([steps, explored, places]),
      JSON.stringify([before.steps, before.explored, before.places]),
    );

    await page.click('#scenes [value=dungeon]');
    await says(page, 'path', 'a guess');
    await reload(page);
    await go(page, -1);
    await says(page, 'path', ROUND_WALL);
    for (let step = 0; step < 3; step++) await page.click('#undo');
    await says(page, 'path', DIRECT);
    await go(page, 1);
    await says(page, 'world', '2,240 squares');
    await go(page, -1);
    await says(page, 'path', DIRECT);
    assert.equal((await settled(page)).steps.length, 3, 'all can still be redone');
  });

  test(`${browser}: the keys steer after each kind of control`, async () => {
    const page = await site.open(CYLINDER);
    const pick = async (name: string, value: string) => {
      await page.focus(`[name=${name}]`);
      await page.select(`[name=${name}]`, value);
    };
    const controls: Record<string, () => Promise<unknown>> = {
      tool: () => page.click('#tools [value=mud]'),
      language: () => page.click('#languages [value=python]'),
      answer: () => page.click('#world summary'),
      switch: () => page.click('[name=range]'),
      zoom: () => page.click('#zoom-out'),
      inset: () => page.click('#view-3d', { offset: { x: 4, y: 90 } }),
      'list, with nothing chosen': () => page.focus('[name=shape]'),
      list: () => pick('shape', 'bicylinder'),
      async number() {
        await page.click('[name=size]', { count: 3 });
        await page.keyboard.type('20');
        await page.keyboard.press('Enter');
      },
      button: () => page.click('#shuffle'),
      scene: () => page.click('#scenes [value=dungeon]'),
    };
    for (const [name, use] of Object.entries(controls)) {
      await use();
      const { settings, places } = await settled(page);
      const focused = await page.evaluateHandle(() => document.activeElement as HTMLElement);
      await page.keyboard.press('d');
      assert.equal(await unitOf(page), (places?.unit ?? 0) + 1, `D after a ${name}`);
      await focused.evaluate((control) => control.focus());
      await page.keyboard.press('ArrowLeft');
      assert.equal(await unitOf(page), places?.unit, `an arrow after a ${name}`);
      assert.deepEqual((await settled(page)).settings, settings);
    }
    assert.equal((await settled(page)).settings.fill, 'rooms');

    await page.focus('[name=shape]');
    await page.keyboard.press('Tab');
    await page.keyboard.press('ArrowDown');
    await says(page, 'world', 'hexes');
  });

  test(`${browser}: a map opens, takes another choice of what blocks, and is kept`, async () => {
    const page = await site.open(CYLINDER);
    await choose(page, [VILLAGE]);
    await shows(page, '#notes', 'Taken as blocking: layer "Collision"');
    await says(page, 'path', 'steps');
    const wordsNow = () =>
      page.evaluate(async () => (await playground.call('report')).answers.path?.words);
    const blocked = await wordsNow();
    await page.click('#choices [value="layer:Collision"]');
    await settled(page);
    const open = await wordsNow();
    assert.notEqual(open, blocked);
    await page.evaluate(() => history.replaceState(null, '')); // as a reload can in Chromium
    await reload(page);
    await shows(page, '#about', 'village.tmx');
    assert.equal(await wordsNow(), open);

    await drop(page, { 'cave.tmx': CAVE });
    await shows(page, '#warnings', 'rock.tsx');
    await shows(page, '#choices', '<img src=x>');
    await choose(page, [written('rock.tsx', ROCK)], '#more-files');
    await shows(page, '#notes', 'collides');
    assert.equal(await page.$$eval('img', (all) => all.length), 1);
    await go(page, -1);
    await shows(page, '#about', 'village.tmx');
    await drop(page, { 'kinds.csv': '0,1,0\n0,2,0\n0,0,0\n' });
    await shows(page, '#warnings', 'taken as walls. Tick what blocks below.');
  });

  test(`${browser}: a saved file comes back whole, and what is bad leaves the world as it was`, async () => {
    const page = await site.open(`${CYLINDER}&points=9&range=1`);
    await buildWall(page);
    const before = await settled(page);
    const [name, saved] = await save(page);
    assert.equal(name, 'empty-7.tlw');
    await choose(page, [written('<b>.tlw', saved.subarray(0, 200))]);
    await shows(page, '#notice', '“<b>.tlw” cannot be opened.');
    await drop(page, { 'cut.tmx': readFileSync(VILLAGE, 'utf8').slice(0, 700) });
    await shows(page, '#notice', '“cut.tmx” cannot be opened.');
    await page.evaluate(() => (location.hash = 'shape=<img src=x>'));
    await shows(page, '#notice', 'There is no shape “<img src=x>”');
    await page.waitForFunction(() => location.hash.includes('strokes='));
    await says(page, 'path', ROUND_WALL);

    await page.evaluate(() => (location.hash = 'scene=squad'));
    await says(page, 'shot', 'in sight');
    await choose(page, [written('mine.tlw', saved)]);
    await says(page, 'path', ROUND_WALL);
    const { settings, places } = await settled(page);
    assert.deepEqual(
      [settings, places?.unit, places?.goal],
      [before.settings, at(23, 7), at(3, 7)],
    );
    await page.click('#undo');
    await says(page, 'path', DIRECT);
  });

  test(`${browser}: a map of 1024 by 1024 opens, and its search is raced`, async () => {
    const page = await site.open(CYLINDER);
    const row = (y: number) => (y === 40 ? '.'.repeat(9) + '@'.repeat(1015) : '.'.repeat(1024));
    const rows = Array.from({ length: 1024 }, (_, y) => row(y)).join('\n');
    await choose(page, [
      written('big.map', `type octile\nheight 1024\nwidth 1024\nmap\n${rows}\n`),
    ]);
    await says(page, 'world', '1,048,576 squares');
    await says(page, 'path', 'steps, at a cost of');
    await go(page, -1);
    await says(page, 'path', DIRECT);
    await buildWall(page);
    await page.click('#watch');
    await shows(page, '#verdict', 'Both paths cost 9.7.');
    await page.click('#close-race');
    await page.keyboard.press('ArrowUp');
    assert.equal(await unitOf(page), at(23, 6));
  });

  test(`${browser}: each scene fits a phone either way up, even after a damaged link`, async () => {
    const page = await site.open('#size=many', { ...PHONE, deviceScaleFactor: 1 });
    await shows(page, '#notice', 'This link cannot be opened, so here is the globe.');
    await page.click('#dismiss');
    const names = browser === 'chromium' ? Object.keys(SCENES).slice(1) : ['house'];
    for (const name of names) {
      await page.$eval(`#scenes button[value=${name}]` as 'button', (button) => button.click());
      await settled(page);
      await page.evaluate(() => playground.call('report'));
      assert.deepEqual(await faultsOfLayout(page), [], name);
      assert.ok((await coloursOfMap(page)) > 20, `${name} is drawn`);
    }
    await page.$eval('button#show-pad', (button) => button.click());
    assert.deepEqual(await faultsOfLayout(page), []);
    await page.setViewport({
      ...page.viewport(),
      width: PHONE_ON_SIDE.width,
      height: PHONE_ON_SIDE.height,
    });
    assert.deepEqual(await faultsOfLayout(page), []);
  });

  if (browser === 'firefox') return;

  test('fingers drag the flag and zoom, long work can be cancelled, and the manual is there', async () => {
    const page = await site.open(CYLINDER, { ...PHONE, deviceScaleFactor: 1 });
    const [flag, next] = await pixelsOf(page, at(3, 7), at(1, 7));
    const finger = await page.touchscreen.touchStart(...flag);
    await finger.move(...next);
    await finger.end();
    await says(page, 'path', '4 steps');
    await page.tap('#tools [value=walk]');
    await shows(page, '#hint', 'Tap a tile');

    const { scale } = await settled(page);
    const fingers = [
      await page.touchscreen.touchStart(150, 300),
      await page.touchscreen.touchStart(200, 300),
    ];
    await fingers[1].move(260, 300);
    for (const each of fingers) await each.end();
    assert.ok((await settled(page)).scale > 1.9 * scale);

    await page.evaluate(async () => {
      location.hash = 'shape=donut&size=500';
      while (document.querySelector('#cancel')?.checkVisibility() !== true)
        await new Promise(requestAnimationFrame);
      document.querySelector<HTMLElement>('#cancel')?.click();
    });
    assert.equal((await settled(page)).cellCount, 26 * 14);

    for (const link of await page.$$eval('#tagline a' as 'a', (all) => all.map(({ href }) => href)))
      assert.match(await (await fetch(link)).text(), /<h1 id="(tilelore|installing)/);
  });

  test('a dropped folder opens, and work that the browser refuses to store is still kept', async () => {
    const page = await site.open(CYLINDER);
    for (const name of ['maps', 'art']) mkdirSync(join(folder, 'game', name), { recursive: true });
    written('game/maps/cave.tmx', CAVE);
    written('game/art/rock.tsx', ROCK);
    written('game/art/rock.png', 'The art is never read.');
    const tools = await page.createCDPSession();
    const data = { items: [], files: [join(folder, 'game')], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await tools.send('Input.dispatchDragEvent', { type, x: 400, y: 400, data });
    await shows(page, '#notes', 'collides');
    await go(page, -1);
    await says(page, 'world', '364 squares');

    await page.evaluate(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException('', 'QuotaExceededError');
      };
    });
    await buildWall(page);
    await shows(page, '#notice', 'Save it before you reload');
    await settled(page);
    await go(page, 1);
    await shows(page, '#about', 'cave.tmx');
    await go(page, -1);
    await says(page, 'path', ROUND_WALL);
  });
}
