/** Takes a picture of the page: screenshot.ts FILE [#SETTINGS [phone]] */
import { DESKTOP, PHONE, startSite } from './browser.js';

const [path, hash, device] = process.argv.slice(2);
const site = await startSite();
try {
  const page = await site.open(hash, device === 'phone' ? PHONE : DESKTOP);
  await page.waitForFunction(() => location.hash.includes('unit='));
  await page.screenshot({ path });
} finally {
  await site.close();
}
