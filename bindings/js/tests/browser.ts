import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'node:test';
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { ROOT } from './support.js';

/** Serves a folder on loopback, and starts Chromium, until the test ends. */
export async function browse(context: TestContext, folder: string) {
  const server = await preview({
    root: ROOT,
    logLevel: 'warn',
    build: { outDir: folder },
    preview: { host: '127.0.0.1', port: 0 },
  });
  context.after(() => server.close());
  const onPath = process.env.PATH?.split(delimiter).map((place) => join(place, 'chromium'));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath?.find(existsSync),
  });
  context.after(() => browser.close());
  return { browser, site: server.resolvedUrls?.local[0] as string };
}
