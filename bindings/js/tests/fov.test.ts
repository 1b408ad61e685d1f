/** What field of view does only in WebAssembly: its own vector code, and views that are kept. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as tl from 'tilelore';

await tl.init();

const within = (radius: number, from: number, width: number) => (cell: number) =>
  ((cell % width) - (from % width)) ** 2 +
    (Math.floor(cell / width) - Math.floor(from / width)) ** 2 <=
  radius ** 2;

test('a short view is the middle of a long one, which another kernel casts', () => {
  const [width, height] = [27, 19];
  using world = new tl.World({ width, height });
  let seed = 1;
  const walls = world.layer('blocksSight').map(() => +((seed = (seed * 48271) % 65537) % 5 === 0));
  world.setLayer('blocksSight', walls);
  for (const rules of [undefined, { peek: true }, { bothRays: true }]) {
    for (let from = 0; from < width * height; from++) {
      const radius = 8 - (from % 2) * (from % 7);
      assert.deepEqual(
        tl.fieldOfView(world, from, radius, rules),
        tl.fieldOfView(world, from, 12, rules).filter(within(radius, from, width)),
      );
    }
  }
});

test('a view that ends in the dark is the middle of one that is cast by rows', () => {
  using world = new tl.World({ width: 80, height: 50 });
  for (const style of ['rooms', 'caves'] as const) {
    tl.generateDungeon(world, { seed: 1, style });
    for (const rules of [undefined, { peek: true }, { wholeSquares: true }]) {
      for (let from = 0; from < world.cellCount; from += 7) {
        assert.deepEqual(
          tl.fieldOfView(world, from, 20, rules),
          tl.fieldOfView(world, from, 45, rules).filter(within(20, from, 80)),
        );
      }
    }
  }
});

test('answers of one length stay right in two worlds, and after the memory grows', () => {
  using narrow = new tl.World({ width: 10, height: 10 });
  using wide = new tl.World({ width: 20, height: 10 });
  const cells = new Uint32Array(5);
  const first = tl.fieldOfView(narrow, 22, 1);
  assert.equal(tl.fieldOfViewInto(cells, wide, 22, 1), 5);
  assert.deepEqual([...cells], [2, 21, 22, 23, 42]);

  using large = new tl.World({ width: 3000, height: 3000 });
  large.setCost(0, 2);
  assert.equal(tl.fieldOfViewInto(cells, wide, 23, 1), 5);
  assert.deepEqual([...cells], [3, 22, 23, 24, 43]);
  assert.deepEqual([...first], [12, 21, 22, 23, 32]);
});
