import * as abi from './abi.js';
import { int, real, refuse, TileloreError, uint } from './errors.js';
import type { Handle } from './handle.js';
import { c, data, NONE, orNothing, out, scoped } from './memory.js';
import { check } from './status.js';

export type Shape = abi.tlr_shape;
export type Pattern = abi.tlr_pattern;
export type Layout = abi.tlr_layout;
export type Point = abi.tlr_point;
/** A point of a flat world. It lies on level 0 unless it has a `level`. */
export type Place = Point & { level?: number };
export type Vector = abi.tlr_vector;
export type Coords = abi.tlr_coords;
export type Step = abi.tlr_step;
export type SurfaceInfo = abi.tlr_surface_info;
export type Topology = abi.tlr_topology;

/** Polygon i has the corners from `first[i]` up to `first[i + 1]`, clockwise. */
export interface Polygons {
  first: Uint32Array;
  /** The coordinates of each corner in turn: x, y, z on a surface, and x, y in a view. */
  points: Float32Array;
}

export const putPoint = (point: Point) =>
  abi.tlr_point.put({ x: real(point?.x, 'x'), y: real(point.y, 'y') });

/** The level that is given, or else that of the points, which may come from coords(). */
export function levelOf(points: Place[], given?: number): number {
  const levels = [given, ...points.map((point) => point?.level)];
  const [level = 0, ...others] = levels.filter((each) => each !== undefined);
  for (const other of others) if (other !== level) refuse("a point's level", `${level}`, other);
  return int(level, 'the level');
}

function copyVector(status: number, points: Float32Array, index: number): void {
  check(status);
  const memory = data();
  points[3 * index] = memory.getFloat64(out + X, true);
  points[3 * index + 1] = memory.getFloat64(out + Y, true);
  points[3 * index + 2] = memory.getFloat64(out + Z, true);
}

const [X, Y, Z] = (['x', 'y', 'z'] as const).map((axis) => abi.tlr_vector.offset(axis));

/** A world's shape: which cells are neighbours, and where they lie. It never changes. */
export class Surface {
  readonly #world: Handle;
  readonly info: Readonly<SurfaceInfo>;

  /** @internal */
  constructor(world: Handle) {
    this.#world = world;
    this.info = Object.freeze(abi.tlr_surface_info.read(c.tlr_surface_describe(this.address)));
  }

  /** @internal */
  get address(): number {
    return c.tlr_world_surface(this.#world.address);
  }

  /** @internal Tells a surface from an object of options. */
  get [Symbol.toStringTag](): string {
    return 'Surface';
  }

  /** The surface's Euler characteristic, boundaries, pieces and orientability. */
  get topology(): Topology {
    return abi.tlr_topology.read(c.tlr_surface_topology(this.address));
  }

  /** The number of a cell's edges, or slots; 0 off the map. */
  degree(cell: number): number {
    return c.tlr_surface_degree(this.address, uint(cell));
  }

  /**
   * The step across one edge. Slots run clockwise. At a boundary the step's `cell` is undefined.
   */
  step(cell: number, slot: number): Step {
    c.tlr_surface_step(out, this.address, uint(cell), uint(slot, 'a slot'));
    return abi.tlr_step.read(out);
  }

  /** The step across the corner between `slot` and the next, where four squares meet. */
  diagonal(cell: number, slot: number): Step {
    c.tlr_surface_diagonal(out, this.address, uint(cell), uint(slot, 'a slot'));
    return abi.tlr_step.read(out);
  }

  /** The cell through each slot, or NONE at a boundary. */
  neighbours(cell: number): Uint32Array {
    const length = this.degree(cell);
    return Uint32Array.from({ length }, (_, slot) => this.step(cell, slot).cell ?? NONE);
  }

  /**
   * The cell at a column and row of a flat world, or undefined off the map. Coordinates wrap where
   * the surface does.
   */
  cellAt(x: number, y: number, level = 0): number | undefined {
    return orNothing(
      c.tlr_surface_cell_at(this.address, int(x, 'x'), int(y, 'y'), int(level, 'the level')),
    );
  }

  /** The column, row and level of a cell of a flat world. */
  coords(cell: number): Coords {
    c.tlr_surface_coords(out, this.address, uint(cell));
    const coords = abi.tlr_coords.read(out);
    if (coords.x >= 0) return coords;
    if (this.info.flat) throw new TileloreError('off-map', `cell ${cell} is off the map`);
    throw new TileloreError('unsupported', 'only the cells of flat worlds have coordinates');
  }

  /** The centre of a cell of a flat world. Neighbours' centres lie 1 apart, and y runs down. */
  centre(cell: number): Point {
    check(c.tlr_surface_centre(this.address, uint(cell), out));
    return abi.tlr_point.read(out);
  }

  /** The cell under a point of a flat world, or undefined off the map. */
  cellAtPoint(point: Point, level?: number): number | undefined {
    return scoped(() =>
      orNothing(
        c.tlr_surface_cell_at_point(this.address, putPoint(point), levelOf([point], level)),
      ),
    );
  }

  /** Where a cell lies in space, which is right-handed with north along y. */
  position(cell: number): Vector {
    check(c.tlr_surface_position(this.address, uint(cell), out));
    return abi.tlr_vector.read(out);
  }

  /** The x, y and z of every cell, in the order of the cells. */
  positions(): Float32Array {
    const { address } = this;
    const points = new Float32Array(3 * this.info.cellCount);
    for (let cell = 0; cell < this.info.cellCount; cell++) {
      copyVector(c.tlr_surface_position(address, cell, out), points, cell);
    }
    return points;
  }

  /** Each cell's corners in space. Slot s is the edge from corner s to the next. */
  corners(): Polygons {
    const { address } = this;
    const count = this.info.cellCount;
    const first = new Uint32Array(count + 1);
    for (let cell = 0; cell < count; cell++) first[cell + 1] = first[cell] + this.degree(cell);
    const points = new Float32Array(3 * first[count]);
    for (let cell = 0; cell < count; cell++) {
      for (let i = first[cell]; i < first[cell + 1]; i++) {
        copyVector(c.tlr_surface_corner(address, cell, i - first[cell], out), points, i);
      }
    }
    return { first, points };
  }

  /** The cell nearest to a point in space. */
  cellNear(point: Vector): number | undefined {
    return scoped(() => {
      const [x, y, z] = [real(point?.x, 'x'), real(point.y, 'y'), real(point.z, 'z')];
      return orNothing(c.tlr_surface_cell_near(this.address, abi.tlr_vector.put({ x, y, z })));
    });
  }

  /** A cell's latitude on any surface, in degrees from 90 at the north pole to -90. */
  latitude(cell: number): number {
    check(c.tlr_surface_latitude(this.address, uint(cell), out));
    return data().getFloat64(out, true);
  }

  /** The longitude of a cell of a sphere, in degrees east. */
  longitude(cell: number): number {
    check(c.tlr_sphere_longitude(this.address, uint(cell), out));
    return data().getFloat64(out, true);
  }

  /** The cell of a sphere at a latitude and longitude. */
  cellAtDegrees(latitude: number, longitude: number): number | undefined {
    return orNothing(
      c.tlr_sphere_cell_at(this.address, real(latitude, 'latitude'), real(longitude, 'longitude')),
    );
  }

  /** Which way north lies, in slots: 0.5 is the corner between slots 0 and 1. */
  north(cell: number): number {
    check(c.tlr_surface_north(this.address, uint(cell), out));
    return data().getFloat64(out, true);
  }
}
