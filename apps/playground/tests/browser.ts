/** Serves the built playground on loopback, and opens it in headless Chromium or Firefox. */
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { launch, type Browser, type LaunchOptions, type Page, type Viewport } from 'puppeteer-core';
import { preview } from 'vite';
import type {} from '../src/main.js';

export const DESKTOP: Viewport = { width: 1280, height: 800 };
export const PHONE: Viewport = { width: 390, height: 720, deviceScaleFactor: 2, hasTouch: true };
export const PHONE_ON_SIDE: Viewport = { ...PHONE, width: 844, height: 390 };

/** Every wait is for a condition, so this timeout only ends a test that has already failed. */
const TIMEOUT_MS = Number(process.env.PLAYGROUND_TIMEOUT_MS ?? 120_000);

export type BrowserName = 'chromium' | 'firefox';

const located = (given: string | undefined, program: string) =>
  given ?? execFileSync('which', [program], { encoding: 'utf8' }).trim();

/**
 * Both browsers have their background networking off. Neither looks up any name but loopback's, and
 * Firefox has the site's own server as its proxy, so nothing that is left can leave the machine.
 */
const LAUNCHES: Record<BrowserName, (port: number) => LaunchOptions> = {
  chromium: () => ({
    executablePath: located(process.env.CHROMIUM, 'chromium'),
    args: [
      ...['--disable-gpu', '--disable-quic', '--disable-component-update', '--no-pings'],
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  }),
  firefox: (port) => ({
    browser: 'firefox',
    executablePath: located(process.env.FIREFOX, 'firefox-esr'),
    extraPrefsFirefox: {
      'network.proxy.type': 1,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': port,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': port,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'dom.ipc.processPrelaunch.enabled': false,
    },
  }),
};

export interface Site {
  browser: Browser;
  /** Opens the page in a new tab, with `hash` as the rest of its address, and waits for its world. */
  open(hash?: string, viewport?: Viewport): Promise<Page>;
  /** All that any page has thrown, or logged as an error. */
  errors: string[];
  closePages(): Promise<void>;
  close(): Promise<void>;
}

export const started = (page: Page) =>
  page.waitForFunction(() => 'playground' in globalThis, { polling: 50 });

export async function startSite(name: BrowserName = 'chromium'): Promise<Site> {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const server = await preview({ root, logLevel: 'error', preview: { port: 0 } });
  const address = new URL(server.resolvedUrls?.local[0] ?? '');
  const options = { ...LAUNCHES[name](Number(address.port)), timeout: TIMEOUT_MS };
  const browser = await launch(options).catch(async (error: unknown) => {
    await server.close();
    throw error;
  });
  const [errors, pages]: [string[], Page[]] = [[], []];
  return {
    browser,
    errors,
    async open(hash = '', { hasTouch, ...size } = DESKTOP) {
      const page = await browser.newPage();
      pages.push(page);
      page.setDefaultTimeout(TIMEOUT_MS);
      page.on('pageerror', (error) => errors.push(String(error)));
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      page.on('dialog', (dialog) => void dialog.accept());
      await page.setViewport(
        name === 'chromium' ? { ...size, hasTouch, isMobile: hasTouch } : size,
      );
      // tsx wraps named functions in a helper of its own, even those that are sent to the page.
      await page.evaluateOnNewDocument('globalThis.__name = (named) => named');
      await page.goto(address + hash);
      await started(page);
      return page;
    },
    async closePages() {
      for (const page of pages.splice(0)) await page.close();
    },
    async close() {
      await Promise.all([browser.close(), server.close()]);
    },
  };
}
