/** The work of a frame while the playground scrolls round a sphere, in Chromium with no GPU. */
import { startSite } from '../../apps/playground/tests/browser.js';
import { report } from '../javascript/report.js';

const WARM_UP = 60;
const FRAMES = 360;

/**
 * Runs in the page. Each frame scrolls a whole step, so it makes a new view and turns the solid.
 * Reading a pixel back makes the browser paint then and there, which it otherwise leaves to a GPU.
 */
async function scroll(frames: number): Promise<{ script: number[]; painted: number[] }> {
  const { camera, screen } = playground;
  const times = { script: [] as number[], painted: [] as number[] };
  for (let frame = 0; frame < frames; frame++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    camera.pan(0.3, -1);
    screen.draw(false);
    times.script.push(performance.now() - start);
    for (const canvas of document.querySelectorAll('canvas'))
      canvas.getContext('2d')?.getImageData(0, 0, 1, 1);
    times.painted.push(performance.now() - start);
  }
  return times;
}

const percentile = (times: number[], share: number) =>
  times.sort((a, b) => a - b)[Math.floor(share * times.length)];

const site = await startSite();
try {
  const page = await site.open('#scene=globe&size=200');
  const cells = await page.evaluate(() => playground.game.board.world.cellCount);
  await page.evaluate(scroll, WARM_UP);
  const { script, painted } = await page.evaluate(scroll, FRAMES);
  const work = `A frame while scrolling a sphere of ${cells.toLocaleString('en')} cells, at 1280 by 800`;
  report(`${work}, painted with no GPU: median`, percentile(painted, 0.5), 'ms', { atMost: 16.7 });
  report('The same: 95th percentile', percentile(painted, 0.95), 'ms', { atMost: 16.7 });
  report('The same, script alone: median', percentile(script, 0.5), 'ms');
} finally {
  await site.close();
}
if (site.errors.length) throw new Error(site.errors.join('\n'));
