/**
 * Builds dist/: the low-level layer, then the WebAssembly modules, then the JavaScript. If
 * TILELORE_WASM names a folder, the modules are taken from there, and are not compiled.
 */
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { lowLevelLayer } from './abi.js';
import type { Api } from './api.js';

const PACKAGE = join(import.meta.dirname, '..');
const ROOT = join(PACKAGE, '../..');
const [SOURCE, DIST] = [join(PACKAGE, 'src'), join(PACKAGE, 'dist')];
const MODULES = ['tilelore.wasm', 'tilelore-maps.wasm'];
const NEEDS = 'Python 3.11, CMake, Ninja, clang, lld, wasi-libc and binaryen';

function run(command: string[], output: 'inherit' | 'pipe' = 'inherit'): string {
  const stdio = ['ignore', output, 'inherit'] as ['ignore', 'pipe', 'inherit'];
  const options = { cwd: ROOT, stdio, encoding: 'utf8', maxBuffer: 1 << 26 } as const;
  try {
    return execFileSync(command[0], command.slice(1), options);
  } catch {
    console.error(`"${command.join(' ')}" failed. Building tilelore needs ${NEEDS}.`);
    console.error('On Debian, scripts/needs web installs them. A packed tarball needs none.');
    process.exit(1);
  }
}

function writeLowLevelLayer(): void {
  // The committed api.json may lag behind an edited header, and a stale layout would corrupt memory.
  const api = JSON.parse(run(['python3', '-B', 'api/generate.py', '--draft'], 'pipe')) as Api;
  const source = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && !name.startsWith('abi'))
    .map((name) => readFileSync(join(SOURCE, name), 'utf8'))
    .join('\n');
  for (const [name, text] of Object.entries(lowLevelLayer(api, source))) {
    writeFileSync(join(SOURCE, name), text);
  }
}

/** Returns the folder that holds the modules. */
function compileModules(): string {
  run(['cmake', '--preset', 'wasm'], 'pipe');
  run(['cmake', '--build', '--preset', 'wasm', '--', '--quiet']);
  return join(ROOT, 'build/wasm');
}

/** A worker has no import map, so the decoders' libraries are bundled, and their licences with them. */
function bundleDecoders(): void {
  const file = join(DIST, 'maps/decoders.js');
  const { metafile } = buildSync({
    entryPoints: [file],
    outfile: file,
    absWorkingDir: ROOT,
    allowOverwrite: true,
    bundle: true,
    format: 'esm',
    minify: true,
    metafile: true,
  });
  for (const name of ['zstd.js', 'zstd.d.ts']) rmSync(join(DIST, 'maps', name));
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /.*node_modules\/[^/]+/.exec(path) ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => licenceOf(join(ROOT, folder)));
  writeFileSync(join(DIST, 'maps/LICENSES.txt'), notices.join('\n\n'));
}

function licenceOf(folder: string): string {
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  const by = author ? `, by ${author.name ?? author}` : '';
  return [`==== ${name} ${version}${by}: ${license}`, ...texts.map(read)].join('\n\n');
}

// npm runs `prepare` twice when it installs from git.
if (!process.argv.includes('--unless-built') || !existsSync(join(DIST, MODULES[1]))) {
  writeLowLevelLayer();
  const folder = process.env.TILELORE_WASM ?? compileModules();
  rmSync(DIST, { recursive: true, force: true });
  run(['tsc', '--project', join(PACKAGE, 'tsconfig.build.json')]);
  bundleDecoders();
  copyFileSync(join(ROOT, 'LICENSE'), join(PACKAGE, 'LICENSE'));
  for (const name of MODULES) copyFileSync(join(folder, name), join(DIST, name));
}
