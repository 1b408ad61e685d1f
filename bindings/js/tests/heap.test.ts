/** The module's own malloc, realloc and free, on a module that does nothing else. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

interface Heap {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  realloc(address: number, size: number): number;
  free(address: number): void;
}

function start(): Heap {
  const module = new WebAssembly.Module(
    readFileSync(new URL('../dist/tilelore.wasm', import.meta.url)),
  );
  const unused = WebAssembly.Module.imports(module).map(({ name }) => [name, () => assert.fail()]);
  const host = Object.fromEntries(unused) as WebAssembly.ModuleImports;
  return new WebAssembly.Instance(module, { host }).exports as unknown as Heap;
}

test('blocks keep their bytes, and all that is freed joins again', () => {
  const heap = start();
  const floor = heap.memory.buffer.byteLength;
  const bytes = (address: number, size: number) => Buffer.from(heap.memory.buffer, address, size);
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const noise = Buffer.from(Uint8Array.from({ length: 1 << 18 }, () => below(256)));
  const blocks = Array.from({ length: 200 }, () => ({ address: 0, held: noise.subarray(0, 0) }));
  for (let turn = 0; turn < 20_000; turn++) {
    const block = blocks[below(blocks.length)];
    assert.ok(bytes(block.address, block.held.length).equals(block.held));
    if (!below(3)) {
      heap.free(block.address);
      [block.address, block.held] = [0, noise.subarray(0, 0)];
    }
    const size = below(1 << below(18));
    const kept = block.held.subarray(0, size);
    block.address = heap.realloc(block.address, size);
    assert.ok(block.address > floor && block.address % 16 === 0);
    assert.ok(bytes(block.address, kept.length).equals(kept));
    block.held = noise.subarray(turn, turn + size);
    block.held.copy(bytes(block.address, size));
  }
  for (const { address } of blocks) heap.free(address);
  const top = heap.memory.buffer.byteLength;
  assert.ok(top - floor < 6e6, `${top - floor} bytes serve about 2 MB of blocks`);
  assert.equal(heap.malloc(top - floor - 24), floor + 16);
  assert.equal(heap.memory.buffer.byteLength, top);
});

test('the last block grows in place, and what cannot fit is refused', () => {
  const heap = start();
  const address = heap.malloc(100);
  assert.equal(heap.realloc(address, 1.5e9), address);
  for (const size of [1e9, 2 ** 31 - 1, 2 ** 32 - 1]) assert.equal(heap.malloc(size), 0);
  for (const size of [2 ** 31 - 2 ** 18, 2 ** 32 - 1]) assert.equal(heap.realloc(address, size), 0);
  heap.free(address);
  assert.equal(heap.malloc(2e9), address);
});
