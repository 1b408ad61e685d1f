/**
 * Scrolls the playground round a sphere in Chromium with no GPU, so that the world's worker paints
 * every pixel itself. Processor times come from Linux's scheduler, and so do not include waiting.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { startSite } from '../../apps/playground/tests/browser.js';
import { report } from '../javascript/report.js';

const WARM_UP = 90;
const FRAMES = 300;

/** Runs in the page. It scrolls a whole step, so each frame makes a view and turns the 3D view. */
async function scroll(frames: number, waits: boolean): Promise<{ drawn: number; ms: number }> {
  const { scale, frames: before } = await playground.call('inspect');
  const start = performance.now();
  for (let frame = 0; frame < frames; frame++) {
    const drawn = playground.call('drag', { x: 0.3 * scale, y: 0 }, { x: 0, y: scale }, false);
    await (waits ? drawn : new Promise(requestAnimationFrame));
  }
  const ms = performance.now() - start;
  return { drawn: (await playground.call('inspect')).frames - before, ms };
}

const site = await startSite();
const tools = await site.browser.target().createCDPSession();

/** The milliseconds that the browser's workers, and all its threads, have run for. */
async function processorTime(): Promise<{ worker: number; all: number }> {
  const times = { worker: 0, all: 0 };
  for (const { id } of (await tools.send('SystemInfo.getProcessInfo')).processInfo) {
    for (const thread of readdirSync(`/proc/${id}/task`)) {
      const read = (name: string) => readFileSync(`/proc/${id}/task/${thread}/${name}`, 'utf8');
      const ms = parseInt(read('schedstat')) / 1e6;
      times.all += ms;
      if (read('comm').startsWith('DedicatedWorker')) times.worker += ms;
    }
  }
  return times;
}

try {
  const page = await site.open('#scene=globe&size=200');
  const { cellCount } = await page.evaluate(() => playground.call('inspect'));
  await page.evaluate(scroll, WARM_UP, true);
  const before = await processorTime();
  await page.evaluate(scroll, FRAMES, true);
  const after = await processorTime();
  const work = `Scrolling a sphere of ${cellCount.toLocaleString('en')} cells at 1280 by 800, with no GPU`;
  const worker = (after.worker - before.worker) / FRAMES;
  report(`${work}: the worker's time for a frame`, worker, 'ms', { atMost: 16.7 });
  report('The same: all threads of the browser', (after.all - before.all) / FRAMES, 'ms');
  const { drawn, ms } = await page.evaluate(scroll, FRAMES, false);
  report('The same: frames a second', (1000 * drawn) / ms, 'a second', { atLeast: 59 });
} finally {
  await site.close();
}
if (site.errors.length) throw new Error(site.errors.join('\n'));
