/** Field of view on 80 by 50 squares, beside the fastest of rot-js. Both sides list the cells. */
import { FOV, RNG } from 'rot-js';
import { fieldOfView, fieldOfViewInto, generateDungeon, World } from 'tilelore';
import { geometricMean, interleave, mean, report } from './report.js';

const [WIDTH, HEIGHT, ROUNDS] = [80, 50, 21];

// Short batches give the slower side the same chance of an undisturbed round.
const [BATCHES, VIEWERS_IN_BATCH] = [32, 32];

type Look = (cell: number) => unknown;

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

function peers(walls: Uint8Array, radius: number): [name: string, look: Look][] {
  const inside = (x: number, y: number) => x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT;
  const passes = (x: number, y: number) => inside(x, y) && !walls[y * WIDTH + x];
  const seen = new Uint32Array(4 * walls.length);
  let count = 0;
  const note = (x: number, y: number) => void (seen[count++] = y * WIDTH + x);
  return Object.entries(FOV).map(([name, Algorithm]) => {
    const fov = new Algorithm(passes);
    const look = (cell: number) => {
      count = 0;
      fov.compute(cell % WIDTH, Math.floor(cell / WIDTH), radius, note);
    };
    return [name, look];
  });
}

/** The time of one view, for each way to look. */
function timeLooks(looks: Look[], batches: number[][]): number[] {
  const works = looks.flatMap((look) => batches.map((batch) => () => batch.forEach(look)));
  const times = interleave(works, ROUNDS);
  return looks.map(() => mean(times.splice(0, batches.length)) / VIEWERS_IN_BATCH);
}

function race(scenery: string, radius: number): number[] {
  using world = new World({ width: WIDTH, height: HEIGHT });
  RNG.setSeed(1);
  SCENERY[scenery](world);
  const walls = world.layer('blocksSight');
  const open = [...walls.keys()].filter((cell) => !walls[cell]);
  const batches = Array.from({ length: BATCHES }, () =>
    Array.from({ length: VIEWERS_IN_BATCH }, () => RNG.getItem(open) ?? 0),
  );

  const entrants = peers(walls, radius);
  const heat = timeLooks(
    entrants.map(([, look]) => look),
    batches.slice(0, 1),
  );
  const [name, peer] = entrants[heat.indexOf(Math.min(...heat))];
  const cells = new Uint32Array(world.cellCount);
  const reusing: Look = (cell) => fieldOfViewInto(cells, world, cell, radius);
  const fresh: Look = (cell) => fieldOfView(world, cell, radius);
  const [theirs, ...ours] = timeLooks([peer, reusing, fresh], batches);
  const work = `A field of view in Node, radius ${radius}, ${scenery}`;
  report(`${work} (rot-js's ${name}: ${theirs.toFixed(1)} us)`, ours[0], 'us');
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
