import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { TileloreError, World, type ErrorCode, type WorldOptions } from 'tilelore';

export const PACKAGE = join(import.meta.dirname, '..');
export const ROOT = join(PACKAGE, '../..');
export const CLI = process.env.TILELORE_CLI ?? join(ROOT, 'build/dev/bin/tilelore');

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tilelore-'));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** A flat world with a wall for each #. */
export function drawn(rows: string[], options: WorldOptions = {}): World {
  const world = new World({ width: rows[0].length, height: rows.length, ...options });
  const walls = [...rows.join('')].map((sign) => sign === '#');
  world.setLayer('blocksMove', walls);
  world.setLayer('blocksSight', walls);
  return world;
}

export function assertCells(actual: Iterable<number>, expected: number[]): void {
  assert.deepEqual([...actual], expected);
}

export function assertRefused(call: () => unknown, code: ErrorCode, message = /./): void {
  assert.throws(call, (error) => {
    assert.ok(error instanceof TileloreError, String(error));
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  });
}
