/** Plays examples/phaser in Chromium. With SCREENSHOT=FILE it saves a picture of the game. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'vite';
import { browse } from './browser.js';
import { ROOT, temporaryFolder } from './support.js';

const folder = temporaryFolder();

test('the hero walks, and new walls change the view and bar the way', async (context) => {
  const root = join(ROOT, 'examples/phaser');
  await build({ root, logLevel: 'error', build: { outDir: folder, minify: false } });
  const { browser, site } = await browse(context, folder);
  const tab = await browser.newPage({ viewport: { width: 800, height: 570 } });
  tab.setDefaultTimeout(60_000);
  const errors: string[] = [];
  tab.on('pageerror', (error) => errors.push(error.message));
  tab.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  const click = (x: number, y: number, ...modifiers: 'Shift'[]) =>
    tab.locator('canvas').click({ position: { x: 32 * x + 16, y: 32 * y + 16 }, modifiers });
  const reach = (text: string | RegExp) => tab.getByText(text).waitFor();

  await tab.goto(site);
  await reach('At 2,4');
  const before = await tab.getByRole('status').innerText();
  await click(8, 4, 'Shift');
  await click(4, 7, 'Shift');
  await tab.getByText(before).waitFor({ state: 'detached' });
  await click(12, 4);
  await reach('At 7,4');
  await click(4, 7, 'Shift');
  await click(12, 4);
  await reach('At 12,4');
  await click(21, 11);
  if (process.env.SCREENSHOT) {
    await tab.waitForTimeout(200);
    await tab.screenshot({ path: process.env.SCREENSHOT });
  }
  await reach('At 21,11');
  assert.deepEqual(errors, []);
});
