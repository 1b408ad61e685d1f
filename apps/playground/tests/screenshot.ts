/**
 * Takes pictures of the page: screenshot.ts FILE SETTINGS [FILE SETTINGS ...]. The settings are those
 * of a link. They may also have the words "phone", "side" (a phone on its side) and "race".
 */
import { DESKTOP, PHONE, PHONE_ON_SIDE, startSite } from './browser.js';

const WORDS = ['phone', 'side', 'race'];
/** By then the answers have been timed, and an army is at the gate. */
const SETTLE_MS = { usual: 2200, army: 4500 };

const site = await startSite();
try {
  for (const jobs = process.argv.slice(2); jobs.length;) {
    const [path, settings = ''] = jobs.splice(0, 2);
    const words = settings.split('&');
    const hash = words.filter((word) => !WORDS.includes(word)).join('&');
    const viewport = words.includes('phone')
      ? PHONE
      : words.includes('side')
        ? PHONE_ON_SIDE
        : DESKTOP;
    const page = await site.open(`#${hash}`, viewport);
    await new Promise((go) => setTimeout(go, SETTLE_MS[hash.includes('army') ? 'army' : 'usual']));
    if (words.includes('race')) {
      await page.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }]);
      await page.click('#watch');
      await page.waitForSelector('#race:not(.preparing)');
    }
    await page.screenshot({ path });
    await site.closePages();
  }
} finally {
  await site.close();
}
if (site.errors.length) throw new Error(site.errors.join('\n'));
