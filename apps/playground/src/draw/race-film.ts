/** Turns the two searches of a race into pixels on one picture, for the page to play back. */
import type { Projector } from 'tilelore';
import type { Board } from '../model/board.js';
import type { Race, Run } from '../model/search/race.js';
import { boxAround, type Box } from '../model/tiles.js';
import { ViewTiles } from '../model/view-tiles.js';
import { CellImage } from './cell-image.js';
import { flatChart, viewChart, type Chart } from './charts.js';
import type { Pixel } from './shapes-2d.js';

const [WIDTH, HEIGHT] = [720, 540];
/** The widest view of a curved world, in steps. */
const WIDEST = 240;

export interface FilmedRun extends Omit<Run, 'path' | 'reached'> {
  path: Pixel[];
  /** The x and y of each cell that the search reached, in turn. They are NaN outside the picture. */
  reached: Float32Array;
}

export interface RaceFilm extends Pick<Race, 'isShort' | 'index'> {
  ground: ImageData;
  /** The pixels of one step. */
  scale: number;
  ends: (Pixel | undefined)[];
  runs: Record<'tilelore' | 'plain', FilmedRun>;
}

function withMargin({ left, top, right, bottom }: Box): Box {
  const by = 2 + Math.max(right - left, bottom - top) / 25;
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}

/** Makes ever wider views until one holds all the cells, or is the widest. */
function viewAround(projector: Projector, centre: number, cells: number[]): ViewTiles {
  for (let width = 24; ; width *= 1.25) {
    const tiles = new ViewTiles(
      projector.view(centre, { width, height: (width * HEIGHT) / WIDTH }),
    );
    tiles.view.dispose();
    if (width > WIDEST || cells.every((cell) => tiles.nearest(cell, 0, 0) >= 0)) return tiles;
  }
}

function filmRun({ path, reached, ...rest }: Run, chart: Chart): FilmedRun {
  const points = new Float32Array(2 * reached.length).fill(NaN);
  reached.forEach((cell, at) => points.set(chart.pixelOf(cell) ?? [], 2 * at));
  const pixels = Array.from(path, (cell) => chart.pixelOf(cell));
  return { ...rest, path: pixels.filter((pixel) => pixel !== undefined), reached: points };
}

export function filmRace(
  board: Board,
  projector: Projector,
  colours: Uint32Array,
  { tilelore, plain, ...notes }: Race,
  ends: [from: number, to: number],
): RaceFilm {
  const { surface } = board.world;
  const image = new CellImage(WIDTH, HEIGHT);
  const all = [...plain.reached, ...tilelore.reached];
  const stride = Math.ceil(all.length / 5000);
  const cells = [...ends, ...all.filter((_, at) => at % stride === 0)];
  const middle = plain.path[plain.path.length >> 1] ?? ends[0];
  const chart = surface.info.flat
    ? flatChart(board, image, withMargin(boxAround(cells.map((cell) => surface.centre(cell)))))
    : viewChart(image, viewAround(projector, middle, cells));
  image.clear();
  chart.rasterise(board.level(ends[0]));
  image.recolour(colours);
  return {
    ...notes,
    ground: image.image,
    scale: chart.scale,
    ends: ends.map((cell) => chart.pixelOf(cell)),
    runs: { tilelore: filmRun(tilelore, chart), plain: filmRun(plain, chart) },
  };
}
