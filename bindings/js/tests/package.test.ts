/** The package, installed outside the checkout, runs the manual's examples in each way of use. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'vite';
import { browse } from './browser.js';
import { PACKAGE, ROOT, temporaryFolder } from './support.js';

const MANUAL = join(ROOT, 'docs/javascript.md');

// Each install builds the package again. The modules take a minute, so those are reused.
const env = { ...process.env, TILELORE_WASM: join(PACKAGE, 'dist') };
const runIn = (cwd: string, program: string, ...words: string[]) =>
  execFileSync(program, words, { cwd, env, encoding: 'utf8' });

const folder = temporaryFolder();
const run = (program: string, ...words: string[]) => runIn(folder, program, ...words);
const write = (name: string, text: string) => writeFileSync(join(folder, name), text);

/** A repository with the checkout's files as they are now, and nothing built. */
function freshClone(): string {
  const clone = temporaryFolder();
  const files = runIn(ROOT, 'git', 'ls-files', '-zco', '--exclude-standard').split('\0');
  for (const file of files.filter(
    (name) => name && name !== 'node_modules' && existsSync(join(ROOT, name)),
  )) {
    cpSync(join(ROOT, file), join(clone, file));
  }
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost'];
  for (const words of [
    ['init', '-q'],
    ['add', '.'],
    [...author, 'commit', '-qm', 'All'],
  ])
    runIn(clone, 'git', ...words);
  return clone;
}

function blocks(page: string, language: string): string[] {
  const found = readFileSync(page, 'utf8').matchAll(
    new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'),
  );
  return [...found].map(([, code]) => code);
}

/** What the comments after its console.log() calls promise. */
const promised = (code: string) =>
  [...code.matchAll(/^ *console\.log.*\/\/ (.*)$/gm)].map(([, line]) => line);

const [example] = blocks(join(PACKAGE, 'README.md'), 'js');
write('package.json', '{ "type": "module" }');
write('example.js', example);
const clone = freshClone();
symlinkSync(join(ROOT, 'node_modules'), join(clone, 'node_modules'));
runIn(join(clone, 'bindings/js'), 'npm', 'pack', '--silent', '--pack-destination', folder);
const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz'));
run('npm', 'install', '--silent', '--offline', '--no-audit', `./${tarball}`);

test('from a git URL', () => {
  const game = temporaryFolder();
  const parts = blocks(MANUAL, 'ts').filter((code) => code.startsWith('import'));
  writeFileSync(join(game, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(game, 'example.js'), parts.join('\n'));
  runIn(
    game,
    'npm',
    'install',
    '--loglevel=error',
    '--prefer-offline',
    '--no-audit',
    `git+file://${clone}`,
  );
  assert.deepEqual(
    runIn(game, process.execPath, 'example.js').trim().split('\n'),
    parts.flatMap(promised),
  );
});

test("the workspace's manifest, which git installs use, mirrors the package's", () => {
  const [root, own] = [ROOT, PACKAGE].map((place) =>
    JSON.parse(
      readFileSync(join(place, 'package.json'), 'utf8').replace(/bindings\/js\/dist/g, 'dist'),
    ),
  );
  for (const key of [
    'name',
    'version',
    'files',
    'sideEffects',
    'types',
    'exports',
    'dependencies',
  ]) {
    assert.deepEqual(root[key], own[key], key);
  }
});

test("the project's README", () => {
  const [first] = blocks(join(ROOT, 'README.md'), 'js');
  write('first.js', first);
  assert.deepEqual(run(process.execPath, 'first.js').trim().split('\n'), promised(first));
});

test('in Node', () => {
  assert.deepEqual(run(process.execPath, 'example.js').trim().split('\n'), promised(example));
});

test("the manual's examples check against the installed types, and run", () => {
  const parts = blocks(MANUAL, 'ts');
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

test('in a page and in a worker, plain and bundled', async (context) => {
  const [worker, sender] = blocks(MANUAL, 'js');
  const page = (script: string, head = '') =>
    `<!doctype html><link rel="icon" href="data:,">${head}<script type="module" src="./${script}"></script>`;
  const dist = './node_modules/tilelore/dist';
  const map = `<script type="importmap">${JSON.stringify({ imports: { tilelore: `${dist}/index.js` } })}</script>`;
  write('index.html', page('example.js', map));
  write('sender.html', page('sender.js'));
  write('sender.js', sender);
  write('worker.js', worker);
  for (const name of ['index', 'sender']) {
    const rollupOptions = { input: join(folder, `${name}.html`) };
    await build({
      root: folder,
      base: './',
      logLevel: 'warn',
      build: { outDir: name, rollupOptions },
    });
  }
  assert.deepEqual(
    readdirSync(join(folder, 'index/assets')).filter((name) => name.includes('maps')),
    [],
  );
  write(
    'worker.js',
    worker
      .replace("'tilelore'", `'${dist}/index.js'`)
      .replace("'tilelore/maps'", `'${dist}/maps/index.js'`),
  );

  const { browser, site } = await browse(context, folder);
  const pages = {
    'index.html': example,
    'index/index.html': example,
    'sender.html': sender,
    'sender/sender.html': sender,
  };
  for (const [name, code] of Object.entries(pages)) {
    const tab = await browser.newPage();
    const lines: string[] = [];
    const done = new Promise<void>((resolve, reject) => {
      setTimeout(reject, 60_000, new Error(`${name} printed only: ${lines}`)).unref();
      tab.on('pageerror', reject);
      tab.on('console', (message) => {
        if (message.type() === 'error') reject(new Error(message.text()));
        if (lines.push(message.text()) === promised(code).length) resolve();
      });
    });
    await Promise.all([tab.goto(site + name), done]);
    const tight = (line: string) => line.replace(/ /g, '');
    assert.deepEqual(lines.map(tight), promised(code).map(tight), name);
  }
});
