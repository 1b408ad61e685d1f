import type { Point } from 'tilelore';
import type { Board } from '../model/board.js';
import type { Camera } from '../model/camera.js';
import type { Game } from '../model/game.js';
import { nextCorner, type Tiles } from '../model/tiles.js';
import type { CellStyles } from './cell-styles.js';
import type { Context, Pixel } from './shapes-2d.js';
import { STOREY_LIFT, WALL_LIFT } from './terrains.js';

/** Converts between tiles and pixels for one frame, and adds tiles' outlines to the canvas path. */
export class Painter {
  readonly board: Board;
  readonly tiles: Tiles;
  readonly scale: number;
  /** The pixel of the tiles' origin. */
  readonly left: number;
  readonly top: number;
  readonly isometric: boolean;
  /** The levels that are drawn, from the bottom. */
  readonly levels: number[];

  /** `density` is the number of the canvas's own pixels across one pixel of the page. */
  constructor(
    readonly context: Context,
    readonly density: number,
    readonly game: Game,
    readonly camera: Camera,
    readonly styles: CellStyles,
  ) {
    const { viewport, offset, level } = camera;
    this.board = game.board;
    this.tiles = camera.tiles;
    this.scale = viewport.scale;
    this.left = viewport.width / 2 - offset.x * viewport.scale;
    this.top = viewport.height / 2 - offset.y * viewport.scale;
    this.isometric = this.tiles.isometric;
    this.levels = this.board.isBuilding
      ? Array.from({ length: level + 1 }, (_, at) => at)
      : [level];
  }

  /** The pixels by which a level's floor is raised. The level that is shown stays put. */
  floor(level: number): number {
    return this.isometric ? (level - this.camera.level) * STOREY_LIFT * this.scale : 0;
  }

  /** The pixels by which a cell's top is raised. Only the shown storey's walls are cut low. */
  lift(cell: number): number {
    if (!this.isometric) return 0;
    const level = this.board.level(cell);
    const lift = this.styles.hidden[cell] ? 0 : this.styles.lifts[cell];
    const whole = level < this.camera.level && lift >= WALL_LIFT;
    return this.floor(level) + (whole ? STOREY_LIFT : lift) * this.scale;
  }

  /** The cell that a tile shows. */
  cellOf(tile: number): number {
    return this.board.topCell(this.tiles.column(tile), this.camera.level);
  }

  /** Whether the cell is the one shown in its column. */
  isUncovered(cell: number): boolean {
    return this.board.topCell(this.board.column(cell), this.camera.level) === cell;
  }

  pixelOf(tile: number, cell: number): Pixel {
    const { tiles, scale } = this;
    return [this.left + tiles.x(tile) * scale, this.top + tiles.y(tile) * scale - this.lift(cell)];
  }

  /** The pixel of each tile of a cell. */
  pixelsOf(cell: number): Pixel[] {
    return this.tilesOf(cell).map((tile) => this.pixelOf(tile, cell));
  }

  corner(corner: number, lift: number): Pixel {
    const { tiles, scale } = this;
    return [
      this.left + tiles.cornerX(corner) * scale,
      this.top + tiles.cornerY(corner) * scale - lift,
    ];
  }

  tilesOf(cell: number): number[] {
    return this.tiles.tilesOf(this.board.column(cell));
  }

  beside(tile: number, cell: number): number {
    return this.tiles.beside(tile, this.board.column(cell));
  }

  /** Adds a tile's polygon to the canvas path, scaled by `share`. The polygon is left unclosed. */
  addPolygon(tile: number, lift: number, share = 1): void {
    const { context, tiles } = this;
    const scale = this.scale * share;
    const left = this.left + tiles.x(tile) * (this.scale - scale);
    const top = this.top + tiles.y(tile) * (this.scale - scale) - lift;
    const first = tiles.firstCorner(tile);
    for (let corner = first; corner < tiles.firstCorner(tile + 1); corner++) {
      const x = left + tiles.cornerX(corner) * scale;
      const y = top + tiles.cornerY(corner) * scale;
      if (corner === first) context.moveTo(x, y);
      else context.lineTo(x, y);
    }
  }

  /** The two ends of each edge of a tile that leads to a cell for which `other` returns true. */
  edgesOf(tile: number, cell: number, other: (cell: number) => boolean): [Pixel, Pixel][] {
    const { tiles } = this;
    const lift = this.lift(cell);
    const edges: [Pixel, Pixel][] = [];
    for (let corner = tiles.firstCorner(tile); corner < tiles.firstCorner(tile + 1); corner++) {
      const across = tiles.across(tile, corner);
      if (across < 0 || !other(this.cellOf(across))) continue;
      edges.push([this.corner(corner, lift), this.corner(nextCorner(tiles, tile, corner), lift)]);
    }
    return edges;
  }

  addEdges(tile: number, cell: number, other: (cell: number) => boolean): void {
    for (const [from, to] of this.edgesOf(tile, cell, other)) {
      this.context.moveTo(from[0], from[1]);
      this.context.lineTo(to[0], to[1]);
    }
  }

  /** The cell under a pixel. In the isometric view, that is the highest cell drawn there. */
  pick(pixel: Point): number | undefined {
    const { tiles } = this;
    const { x, y } = this.camera.toView(pixel);
    if (!this.isometric) {
      const tile = tiles.at({ x, y });
      return tile < 0 ? undefined : this.cellOf(tile);
    }
    for (const level of this.levels.toReversed()) {
      for (let height = 2.6; height > -0.4; height -= 0.05) {
        const lift = this.floor(level) + height * this.scale;
        const tile = tiles.at({ x, y: y + lift / this.scale });
        if (tile < 0) continue;
        const cell = tiles.column(tile) + level * this.board.columns;
        if (this.board.isAir(cell)) continue;
        if (lift <= this.lift(cell) + 0.5 && (height > -0.06 || this.styles.lifts[cell] < 0))
          return cell;
      }
    }
    return undefined;
  }
}
