import { TileloreError } from 'tilelore';
import type { Camera } from '../model/camera.js';
import type { Game } from '../model/game.js';
import { CellStyles } from './cell-styles.js';
import { wholeBox } from './charts.js';
import { drawGround } from './ground.js';
import { Minimap } from './minimap.js';
import { drawOverlays } from './overlays.js';
import { Painter } from './painter.js';
import { contextOf } from './shapes-2d.js';
import { drawSideView } from './side-view.js';
import { View3d } from './view-3d.js';

export type CanvasName = 'map' | 'view3d' | 'minimap' | 'sideView';
export type Canvases = Record<CanvasName, OffscreenCanvas>;

/** The sizes of things on the page, in its own pixels. */
export interface Layout {
  width: number;
  height: number;
  /** The number of the screen's pixels across one of the page's. */
  density: number;
  view3dWidth: number;
  minimapWidth: number;
}

export interface DrawOptions {
  withHeights: boolean;
  pointing: boolean;
}

/** An inset has more pixels than the page, for smooth edges, but no more than this across. */
const WIDEST_INSET = 720;
const MOST_CELLS_IN_3D = 300_000;
/** While the map moves, the insets are drawn at one frame in this many. */
const INSET_PERIOD = 4;

function setSize(canvas: OffscreenCanvas, width: number, height: number): void {
  const size = { width: Math.max(1, Math.round(width)), height: Math.max(1, Math.round(height)) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
}

function createView3d(canvas: OffscreenCanvas, game: Game): View3d | undefined {
  const { shape, cellCount } = game.board.world.surface.info;
  if (shape === 'rectangle' || cellCount > MOST_CELLS_IN_3D) return undefined;
  try {
    return new View3d(canvas, game);
  } catch (error) {
    // A graph need not have positions.
    if (error instanceof TileloreError && error.code === 'unsupported') return undefined;
    throw error;
  }
}

/** Draws the map, the 3D view, the minimap and the side view of one game. */
export class Renderer {
  readonly view3d: View3d | undefined;
  readonly minimap: Minimap;
  readonly styles: CellStyles;
  /** The insets must be drawn, though neither the game nor the map's centre has changed. */
  insetsStale = true;
  #density = 1;
  /** A copy of the ground, which is made once it has stayed the same for two frames. */
  readonly #ground = { canvas: new OffscreenCanvas(1, 1), key: '', isKept: false };
  #insets = { centre: -1, revision: -1, wait: 0 };

  constructor(
    private readonly canvases: Canvases,
    private readonly game: Game,
    private readonly camera: Camera,
  ) {
    this.styles = new CellStyles(game);
    this.view3d = createView3d(canvases.view3d, game);
    this.minimap = new Minimap(canvases.minimap, game, camera);
    this.minimap.follow();
  }

  /** A minimap would only repeat a map that shows about all of a rectangle. */
  get needsMinimap(): boolean {
    const { board } = this.game;
    if (board.world.surface.info.shape !== 'rectangle') return true;
    const [{ right, bottom }, { width, height, scale }] = [wholeBox(board), this.camera.viewport];
    return board.columns > 2500 && (right * scale > 1.1 * width || bottom * scale > 1.1 * height);
  }

  resize({ width, height, density, view3dWidth, minimapWidth }: Layout): void {
    const { map, view3d, minimap } = this.canvases;
    const inset = (side: number) => Math.min(WIDEST_INSET, side * Math.max(1.5, density));
    this.#density = density;
    setSize(map, width * density, height * density);
    setSize(view3d, inset(view3dWidth), inset(view3dWidth));
    setSize(minimap, inset(minimapWidth), (9 / 16) * inset(minimapWidth));
    this.insetsStale = true;
    this.#insets.wait = 0;
  }

  painter(context = contextOf(this.canvases.map, { alpha: false })): Painter {
    this.styles.update();
    context.setTransform(this.#density, 0, 0, this.#density, 0, 0);
    return new Painter(context, this.#density, this.game, this.camera, this.styles);
  }

  drawMap({ withHeights, pointing }: DrawOptions): void {
    const painter = this.painter();
    this.#drawGround(painter, withHeights);
    drawOverlays(painter, pointing);
  }

  /** Returns true if they are left for a later frame. */
  drawInsets(): boolean {
    const { game, camera, styles } = this;
    const centre = game.board.topCell(camera.centre, camera.level);
    const moved = centre !== this.#insets.centre;
    this.#insets.wait--;
    if (!moved && !this.insetsStale && game.revisions.any === this.#insets.revision) return false;
    if (this.#insets.wait > 0 && !this.insetsStale) return true;
    this.#insets = { centre, revision: game.revisions.any, wait: INSET_PERIOD };
    this.insetsStale = false;
    if (moved) this.view3d?.face(centre);
    this.view3d?.draw(styles.colours, centre);
    this.minimap.follow();
    if (this.needsMinimap) this.minimap.draw(styles.colours, centre);
    return false;
  }

  /** Returns false if there is no side view to show. */
  drawSideView(): boolean {
    const { board, settings, sight } = this.game;
    return settings.sight && drawSideView(this.canvases.sideView, board, sight.value);
  }

  #drawGround(painter: Painter, withHeights: boolean): void {
    const { camera, game } = this;
    const { map } = this.canvases;
    const ground = this.#ground;
    const place = [camera.centre, camera.level, camera.viewCount, painter.left, painter.top];
    const key = [
      place,
      painter.scale,
      map.width,
      map.height,
      game.revisions.ground,
      withHeights,
    ].join();
    if (key !== ground.key) {
      [ground.key, ground.isKept] = [key, false];
      return drawGround(painter, withHeights);
    }
    if (!ground.isKept) {
      setSize(ground.canvas, map.width, map.height);
      drawGround(this.painter(contextOf(ground.canvas, { alpha: false })), withHeights);
      ground.isKept = true;
    }
    painter.context.drawImage(
      ground.canvas,
      0,
      0,
      map.width / this.#density,
      map.height / this.#density,
    );
  }
}
