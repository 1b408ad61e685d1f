import type { ViewOptions } from 'tilelore';
import type { Camera } from '../model/camera.js';
import type { Game } from '../model/game.js';
import { ViewTiles } from '../model/view-tiles.js';
import { flatChart, viewChart, wholeBox, type Chart } from './charts.js';
import { Inset } from './inset.js';
import type { Pixel } from './shapes-2d.js';

/** The widest window that follows the map, in steps. */
const WIDEST = 96;
const MOST_CELLS_OF_WHOLE_SPHERE = 300_000;

/** Shows all of a flat world or a sphere. On other worlds it is a wide view that follows the map. */
export class Minimap extends Inset {
  #tiles: ViewTiles | undefined;
  #chart: Chart | undefined;
  #level = 0;

  constructor(
    canvas: OffscreenCanvas,
    game: Game,
    private readonly camera: Camera,
  ) {
    super(canvas, game);
  }

  /** Makes a new view if the map's centre has moved too far from the middle of the minimap. */
  follow(): void {
    const { centre, level, projector, tiles } = this.camera;
    const { surface, cellCount } = this.game.board.world;
    if (level !== this.#level) [this.#level, this.stale] = [level, true];
    const isWhole = surface.info.shape === 'sphere' && cellCount <= MOST_CELLS_OF_WHOLE_SPHERE;
    const old = this.#tiles;
    if (surface.info.flat || !(tiles instanceof ViewTiles)) return;
    if (old && (isWhole || old.nearest(centre, 0, 0, old.view.height / 3) >= 0)) return;
    const across = Math.sqrt((16 / 9) * cellCount);
    const width = isWhole ? across : Math.max(8, Math.min(WIDEST, 0.8 * across));
    // A minimap that follows the map also takes its rotation.
    const options: ViewOptions = isWhole
      ? { projection: 'equirectangular' }
      : { previous: tiles.view };
    const middle = (isWhole ? surface.cellAtDegrees(0, 0) : undefined) ?? centre;
    this.#tiles = new ViewTiles(
      projector.view(middle, { width, height: (9 / 16) * width, ...options }),
    );
    old?.view.dispose();
    this.stale = true;
  }

  protected rasterise(): void {
    const { board } = this.game;
    this.#chart = this.#tiles
      ? viewChart(this.image, this.#tiles)
      : flatChart(board, this.image, wholeBox(board));
    this.#chart.rasterise(this.#level);
  }

  protected pixelOf(cell: number): Pixel | undefined {
    return this.#chart?.pixelOf(cell);
  }
}
