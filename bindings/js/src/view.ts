/**
 * A view is the neighbourhood of one cell, laid flat in a window. Its unit is the step, x runs
 * right and y down from the window's middle, and angles are degrees clockwise from up.
 */
import * as abi from './abi.js';
import { int, refuse, uint } from './errors.js';
import { Handle } from './handle.js';
import { bytesAt, c, copyWords, data, orNothing, out } from './memory.js';
import { collectWords, scoped, wordAt } from './memory.js';
import { fail, withError } from './status.js';
import { putPoint, type Point, type Polygons } from './surface.js';
import { surfaceOf, type World } from './world.js';

export type Projection = abi.tlr_view_projection;

export interface ProjectorOptions {
  /** How many bytes of recent views to cache. By default nothing is cached. */
  cacheBytes?: number;
  /** A view's centre may move by this many steps, so that a cache needs few views. */
  snap?: number;
}

export interface ViewOptions {
  width?: number;
  height?: number;
  projection?: Projection;
  /** Where north is to lie. */
  north?: number;
  /**
   * An earlier view whose rotation and mirroring are kept, so that scrolling over a pole does not
   * spin the picture.
   */
  previous?: View;
  isometric?: boolean;
  /** Makes a mask of pixels for each tile, at this scale. Pixel 0,0 is the window's top left. */
  pixelsPerStep?: number;
}

/** The pixels of a tile, whose top left is at x, y. Tiles with equal masks have the same `index`. */
export interface Mask {
  index: number;
  x: number;
  y: number;
  width: number;
  height: number;
  /** The pixels of each row, from `begin` up to but not including `end`. */
  rows: abi.tlr_mask_run[];
}

export interface Tile {
  cell: number;
  centre: Point;
  /** Where the cell's slot 0 points, before any tilt squashes it. */
  rotation: number;
  /** Its slots run anticlockwise. */
  mirrored: boolean;
  polygon: Point[];
  /** The tiles of its cell's neighbours, clockwise, and the slot that leads to each. */
  neighbours: Uint32Array;
  slots: Uint8Array;
  /** The tiles that the 8 direction keys lead to, clockwise from up; NONE for nowhere. */
  moves: Uint32Array;
  /** Another tile of the same cell. */
  nextOfCell: number | undefined;
}

const TILE = abi.tlr_tile;
const [X, Y] = [abi.tlr_point.offset('x'), abi.tlr_point.offset('y')];

function copyPoints(address: number, count: number, points: Float32Array, first: number): void {
  const memory = data();
  for (let i = first; i < first + count; i++, address += abi.tlr_point.size) {
    points[2 * i] = memory.getFloat64(address + X, true);
    points[2 * i + 1] = memory.getFloat64(address + Y, true);
  }
}

function readPolygons(tiles: number, count: number): Polygons {
  const corners = tiles + TILE.offset('cornerCount');
  const polygon = tiles + TILE.offset('polygon');
  const first = new Uint32Array(count + 1);
  for (let i = 0; i < count; i++) first[i + 1] = first[i] + wordAt(corners + i * TILE.size);
  const points = new Float32Array(2 * first[count]);
  for (let i = 0; i < count; i++) {
    copyPoints(wordAt(polygon + i * TILE.size), first[i + 1] - first[i], points, first[i]);
  }
  return { first, points };
}

/**
 * The surroundings of one cell, laid flat as tiles. Tile 0 is the centre's. The arrays stay valid
 * after dispose().
 */
export class View extends Handle {
  readonly width: number;
  readonly height: number;
  /** Where north lies at the centre. */
  readonly north: number;
  readonly isometric: boolean;
  /** The cell of each tile. */
  readonly cells: Uint32Array;
  /** The x and y of each tile in turn. */
  readonly centres: Float32Array;
  /** The region that is nearer to each tile than to any other. */
  readonly polygons: Polygons;

  /** @internal */
  constructor(address: number) {
    super('view', address, c.tlr_view_destroy);
    const view = abi.tlr_view.read(address);
    this.width = view.width;
    this.height = view.height;
    this.north = view.north;
    this.isometric = view.isometric;
    this.cells = new Uint32Array(view.tileCount);
    this.centres = new Float32Array(2 * view.tileCount);
    this.polygons = readPolygons(view.tiles, view.tileCount);
    const [cell, centre] = [TILE.offset('cell'), TILE.offset('centre')];
    for (let i = 0, tile = view.tiles; i < view.tileCount; i++, tile += TILE.size) {
      this.cells[i] = wordAt(tile + cell);
      copyPoints(tile + centre, 1, this.centres, i);
    }
  }

  #read(index: number): abi.tlr_tile {
    const { tiles, tileCount } = abi.tlr_view.read(this.address);
    if (uint(index, 'a tile') >= tileCount) refuse('a tile', `below ${tileCount}`, index);
    return TILE.read(tiles + index * TILE.size);
  }

  /** A tile's pixels, or undefined if the view was made without `pixelsPerStep`. */
  mask(tile: number): Mask | undefined {
    const { mask: index, maskX: x, maskY: y } = this.#read(tile);
    const { masks, maskCount } = abi.tlr_view.read(this.address);
    if (index >= maskCount) return undefined;
    const { width, height, rows } = abi.tlr_mask.read(masks + index * abi.tlr_mask.size);
    return { index, x, y, width, height, rows: abi.tlr_mask_run.readAll(rows, height) };
  }

  /** The tile whose mask holds a pixel, or undefined if there is none. */
  tileAtPixel(x: number, y: number): number | undefined {
    return orNothing(c.tlr_view_tile_at_pixel(this.address, int(x, 'x'), int(y, 'y')));
  }

  /** Everything about one tile: its cell, polygon, neighbours and direction keys. */
  tile(index: number): Tile {
    const tile = this.#read(index);
    return {
      cell: tile.cell as number,
      centre: tile.centre,
      rotation: tile.rotation,
      mirrored: tile.mirrored,
      polygon: abi.tlr_point.readAll(tile.polygon, tile.cornerCount),
      neighbours: copyWords(tile.neighbours, tile.neighbourCount),
      slots: bytesAt(tile.slots, tile.neighbourCount).slice(),
      moves: copyWords(tile.moves, 8),
      nextOfCell: orNothing(tile.nextOfCell),
    };
  }

  /** The cell's tile that is nearest to the middle. */
  tileOf(cell: number): number | undefined {
    return orNothing(c.tlr_view_tile_of(this.address, uint(cell)));
  }

  /** The tile under a point, for picking, or undefined if there is none. */
  tileAt(point: Point): number | undefined {
    return scoped(() => orNothing(c.tlr_view_tile_at(this.address, putPoint(point))));
  }

  /** The tiles of a cell and of those round it: what to redraw when it changes. */
  tilesToRedraw(cell: number): Uint32Array {
    return collectWords((...to) => c.tlr_view_tiles_to_redraw(this.address, uint(cell), ...to));
  }
}

/** Makes views of one world's surface. */
export class Projector extends Handle {
  constructor(world: World, options: ProjectorOptions = {}) {
    const surface = surfaceOf(world);
    const create = (error: number) =>
      c.tlr_projector_create(surface, abi.tlr_projector_def.put(options, {}, { error }), out);
    scoped(() => withError(create));
    super('projector', wordAt(out), c.tlr_projector_destroy);
  }

  /**
   * Makes a view centred on a cell. A game that scrolls should dispose each view when it is done
   * with it.
   */
  view(centre: number, options: ViewOptions = {}): View {
    return scoped(() => {
      const settings = abi.tlr_view_options.put(options);
      const status = c.tlr_view_create(this.address, uint(centre), settings, out);
      if (status < 0) fail(status, c.tlr_projector_error(this.address));
      return new View(wordAt(out));
    });
  }
}
