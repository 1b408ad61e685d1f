/** The WebAssembly modules themselves: what they import, and their sizes. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { PACKAGE } from './support.js';

// docs/javascript.md gives the reason for these limits.
for (const [name, most] of Object.entries({
  'tilelore.wasm': 500_000,
  'tilelore-maps.wasm': 160_000,
})) {
  const bytes = readFileSync(join(PACKAGE, 'dist', name));

  test(`${name} imports only the callbacks, and nothing of WASI`, () => {
    const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
    assert.deepEqual([...new Set(imports.map(({ module }) => module))], ['host']);
  });

  test(`${name} takes at most ${most / 1000} KB gzipped`, () => {
    const size = gzipSync(bytes, { level: 9 }).length;
    assert.ok(size <= most, `${size} bytes`);
  });
}
