/** Where the cells and points of a flat world fall on a screen. */
import * as abi from './abi.js';
import { flag, int, real, record, refuse, refuseRest, uint } from './errors.js';
import { expect } from './handle.js';
import { c, orNothing, out, putWords, copyWords, heap, scoped, wordAt } from './memory.js';
import { withError } from './status.js';
import { levelOf, putPoint, type Place, type Point } from './surface.js';
import { World } from './world.js';

export interface ScreenOptions extends abi.tlr_screen_given {
  /** The other options count in pixels times this. It serves cells that are not whole pixels wide. */
  scale?: number;
}

const OFF_MAP = abi.tlr_status.encode('off-map', 'a status');

/** Converts between pixels and the cells or points of a flat world. Cells are 32 by 32 by default. */
export class Screen {
  readonly #world: World;
  readonly #words: number[];
  readonly #scale: number;

  constructor(world: World, options: ScreenOptions = {}) {
    const { scale = 1, ...rest } = record(options);
    this.#world = expect(World, world, 'the world');
    this.#scale =
      real(scale, 'scale') > 0 && scale < Infinity ? scale : refuse('scale', 'above 0', scale);
    this.#words = scoped(() => [...copyWords(abi.tlr_screen.put(rest), abi.tlr_screen.size / 4)]);
    this.bounds();
  }

  #call(call: (surface: number, screen: number) => number): void {
    scoped(() =>
      withError((error) => {
        const screen = putWords(this.#words);
        heap()[(screen + abi.tlr_screen.offset('error')) >> 2] = error;
        return call(this.#world.surface.address, screen);
      }),
    );
  }

  #readPixel(address = out): Point {
    const { x, y } = abi.tlr_point.read(address);
    return { x: x / this.#scale, y: y / this.#scale };
  }

  #putPixel(pixel: Point): number {
    return putPoint({ x: real(pixel?.x, 'x') * this.#scale, y: real(pixel.y, 'y') * this.#scale });
  }

  /** The pixel at a cell's centre. */
  cellToPixel(cell: number): Point {
    this.#call((...screen) => c.tlr_cell_to_pixel(...screen, uint(cell), out));
    return this.#readPixel();
  }

  /** The pixel at a cell's corner. Slot s is the edge from corner s to the next. */
  cornerToPixel(cell: number, corner: number): Point {
    this.#call((...screen) =>
      c.tlr_corner_to_pixel(...screen, uint(cell), uint(corner, 'a corner'), out),
    );
    return this.#readPixel();
  }

  /** The cell under a pixel. Off the map it is undefined or, with `clamp`, the nearest cell. */
  pixelToCell(pixel: Point, options: { level?: number; clamp?: boolean } = {}): number | undefined {
    const { level = 0, clamp = false, ...rest } = record(options);
    refuseRest(rest);
    let status = 0;
    this.#call((...screen) => {
      status = c.tlr_pixel_to_cell(
        ...screen,
        this.#putPixel(pixel),
        int(level, 'level'),
        +flag(clamp, 'clamp'),
        out,
      );
      return status === OFF_MAP ? 0 : status;
    });
    return status === OFF_MAP ? undefined : orNothing(wordAt(out));
  }

  /** The pixel of a point of the world's own space, such as a waypoint. */
  pointToPixel(point: Place): Point {
    this.#call((...screen) =>
      c.tlr_point_to_pixel(...screen, putPoint(point), levelOf([point]), out),
    );
    return this.#readPixel();
  }

  /** The point of the world's own space under a pixel. It may be off the map. */
  pixelToPoint(pixel: Point, level = 0): Point {
    this.#call((...screen) =>
      c.tlr_pixel_to_point(...screen, this.#putPixel(pixel), int(level, 'the level'), out),
    );
    return abi.tlr_point.read(out);
  }

  /** The top left and bottom right pixels of the box round all cells. */
  bounds(): { least: Point; most: Point } {
    const most = out + abi.tlr_point.size;
    this.#call((...screen) => c.tlr_screen_bounds(...screen, out, most));
    return { least: this.#readPixel(), most: this.#readPixel(most) };
  }
}
