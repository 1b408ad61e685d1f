/** The tarball, installed in an empty folder, runs the README's example in each way of use. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { build, preview } from 'vite';
import { PACKAGE, ROOT, temporaryFolder } from './support.js';

const folder = temporaryFolder();
const run = (program: string, ...words: string[]) =>
  execFileSync(program, words, { cwd: folder, encoding: 'utf8' });
const write = (name: string, text: string) => writeFileSync(join(folder, name), text);

function blocks(page: string, language: string): string[] {
  const found = readFileSync(page, 'utf8').matchAll(
    new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'),
  );
  return [...found].map(([, code]) => code);
}

/** What the comments after its console.log() calls promise. */
const promised = (code: string) =>
  [...code.matchAll(/^console\.log.*\/\/ (.*)$/gm)].map(([, line]) => line);

const [example] = blocks(join(PACKAGE, 'README.md'), 'js');
write('package.json', '{ "type": "module" }');
write('example.js', example);
const tarball = run('npm', 'pack', '--silent', '--ignore-scripts', PACKAGE).trim();
run('npm', 'install', '--silent', '--offline', '--no-audit', `./${tarball}`);

test('in Node', () => {
  assert.deepEqual(run(process.execPath, 'example.js').trim().split('\n'), promised(example));
});

test("the manual's examples check against the installed types, and run", () => {
  const parts = blocks(join(ROOT, 'docs/javascript.md'), 'ts');
  write('manual.ts', parts.join('\n'));
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  run(
    process.execPath,
    tsc,
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--skipDefaultLibCheck',
    'manual.ts',
  );
  assert.deepEqual(run(process.execPath, 'manual.js').trim().split('\n'), parts.flatMap(promised));
});

test('in a browser, plain and bundled', async (context) => {
  const page = '<!doctype html><link rel="icon" href="data:,">';
  const script = '<script type="module" src="./example.js"></script>';
  const map = JSON.stringify({ imports: { tilelore: './node_modules/tilelore/dist/index.js' } });
  write('index.html', page + script);
  write('plain.html', `${page}<script type="importmap">${map}</script>${script}`);
  await build({ root: folder, base: './', logLevel: 'warn', build: { outDir: 'bundled' } });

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

  for (const name of ['plain.html', 'bundled/index.html']) {
    const tab = await browser.newPage();
    tab.setDefaultTimeout(180_000); // for a busy machine
    const lines: string[] = [];
    const done = new Promise<void>((resolve, reject) => {
      tab.on('pageerror', reject);
      tab.on('console', (message) => {
        if (message.type() === 'error') reject(new Error(message.text()));
        if (lines.push(message.text()) === promised(example).length) resolve();
      });
    });
    await Promise.all([tab.goto(`${server.resolvedUrls?.local[0]}${name}`), done]);
    const tight = (line: string) => line.replace(/ /g, '');
    assert.deepEqual(lines.map(tight), promised(example).map(tight), name);
  }
});
