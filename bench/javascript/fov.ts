/** Field of view on 80 by 50 squares, beside the fastest of rot-js. Both sides list the cells. */
import { FOV, RNG } from 'rot-js';
import { fieldOfView, fieldOfViewInto, generateDungeon, World } from 'tilelore';
import { geometricMean, interleave, report } from './report.js';

const [WIDTH, HEIGHT, VIEWERS, ROUNDS] = [80, 50, 1024, 21];

const SCENERY: Record<string, (world: World) => void> = {
  open: () => undefined,
  pillars: (world) =>
    world.setLayer(
      'blocksSight',
      world.layer('blocksSight').map(() => +(RNG.getUniform() < 0.1)),
    ),
  rooms: (world) => generateDungeon(world, { seed: 1, style: 'rooms' }),
  caves: (world) => generateDungeon(world, { seed: 1, style: 'caves' }),
};

function peers(
  walls: Uint8Array,
  viewers: number[],
  radius: number,
): Map<string, (count: number) => void> {
  const inside = (x: number, y: number) => x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT;
  const passes = (x: number, y: number) => inside(x, y) && !walls[y * WIDTH + x];
  const seen = new Uint32Array(4 * walls.length);
  let count = 0;
  const note = (x: number, y: number) => void (seen[count++] = y * WIDTH + x);
  return new Map(
    Object.entries(FOV).map(([name, Algorithm]) => {
      const fov = new Algorithm(passes);
      const run = (most: number) => {
        for (const cell of viewers.slice(0, most)) {
          count = 0;
          fov.compute(cell % WIDTH, Math.floor(cell / WIDTH), radius, note);
        }
      };
      return [name, run];
    }),
  );
}

function race(scenery: string, radius: number): number[] {
  using world = new World({ width: WIDTH, height: HEIGHT });
  RNG.setSeed(1);
  SCENERY[scenery](world);
  const walls = world.layer('blocksSight');
  const open = [...walls.keys()].filter((cell) => !walls[cell]);
  const viewers = Array.from({ length: VIEWERS }, () => RNG.getItem(open) ?? 0);

  const entrants = [...peers(walls, viewers, radius)];
  const heat = interleave(
    entrants.map(
      ([, run]) =>
        () =>
          run(64),
    ),
    15,
  );
  const [name, run] = entrants[heat.indexOf(Math.min(...heat))];
  const fresh = () => viewers.forEach((cell) => fieldOfView(world, cell, radius));
  const cells = new Uint32Array(world.cellCount);
  const reusing = () => viewers.forEach((cell) => fieldOfViewInto(cells, world, cell, radius));
  const [theirs, ...ours] = interleave([() => run(VIEWERS), reusing, fresh], ROUNDS).map(
    (total) => total / VIEWERS,
  );
  const work = `A field of view in Node, radius ${radius}, ${scenery} (rot-js's ${name}: ${theirs.toFixed(1)} us)`;
  report(work, ours[0], 'us');
  return ours.map((one) => theirs / one);
}

export function benchFov(): void {
  for (const radius of [8, 20]) {
    const gains = Object.keys(SCENERY).map((scenery) => race(scenery, radius));
    ['into a reused array, as rot-js is run', 'as a new array'].forEach((form, i) => {
      const gain = geometricMean(gains.map((all) => all[i]));
      report(
        `Field of view in Node at radius ${radius} beside rot-js, ${form}`,
        gain,
        'times faster',
        { atLeast: 10 },
      );
    });
  }
}
