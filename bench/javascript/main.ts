/** The npm package in Node. Name parts (size, fov, paths) to run only those. */
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { init } from 'tilelore';
import { benchFov } from './fov.js';
import { benchPaths } from './paths.js';
import { report } from './report.js';

function benchSize(): void {
  for (const [name, atMost] of Object.entries({ tilelore: 500, 'tilelore-maps': 160 })) {
    const wasm = readFileSync(new URL(import.meta.resolve(`tilelore/${name}.wasm`)));
    report(`${name}.wasm, gzipped`, gzipSync(wasm, { level: 9 }).length / 1000, 'KB', { atMost });
  }
}

await init();
const wanted = process.argv.slice(2);
for (const [name, part] of Object.entries({ size: benchSize, fov: benchFov, paths: benchPaths })) {
  if (!wanted.length || wanted.includes(name)) part();
}
