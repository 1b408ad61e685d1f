import type { Polygons, Surface } from 'tilelore';
import type { Game } from '../model/game.js';
import { Inset } from './inset.js';
import type { Pixel } from './shapes-2d.js';

/** The direction of the light, which comes from the upper left. */
const LIGHT = [-0.35, 0.45, 0.82];

/** A cell whose radius is less than this many pixels is drawn as a dot. */
const DOT_RADIUS = 2.2;

/** Centres the points on their bounding box, and scales them into a ball of radius 1. */
function normalise(points: Float32Array): void {
  for (let axis = 0; axis < 3; axis++) {
    let [least, most] = [Infinity, -Infinity];
    for (let at = axis; at < points.length; at += 3) {
      least = Math.min(least, points[at]);
      most = Math.max(most, points[at]);
    }
    for (let at = axis; at < points.length; at += 3) points[at] -= (least + most) / 2;
  }
  let square = 0;
  for (let at = 0; at < points.length; at += 3)
    square = Math.max(square, points[at] ** 2 + points[at + 1] ** 2 + points[at + 2] ** 2);
  const radius = Math.sqrt(square) || 1;
  for (let at = 0; at < points.length; at++) points[at] /= radius;
}

/** Each polygon's centre and, by Newell's method, the unit normal of its clockwise side. */
function measure({ first, points }: Polygons): { centres: Float32Array; normals: Float32Array } {
  const centres = new Float32Array(3 * (first.length - 1));
  const normals = new Float32Array(centres.length);
  for (let cell = 0; cell + 1 < first.length; cell++) {
    for (
      let corner = first[cell], last = first[cell + 1] - 1;
      corner < first[cell + 1];
      last = corner++
    ) {
      for (let axis = 0; axis < 3; axis++) {
        const u = (axis + 1) % 3;
        const v = (axis + 2) % 3;
        centres[3 * cell + axis] += points[3 * corner + axis] / (first[cell + 1] - first[cell]);
        normals[3 * cell + axis] +=
          (points[3 * corner + u] - points[3 * last + u]) *
          (points[3 * corner + v] + points[3 * last + v]);
      }
    }
    const length = Math.hypot(normals[3 * cell], normals[3 * cell + 1], normals[3 * cell + 2]) || 1;
    for (let axis = 0; axis < 3; axis++) normals[3 * cell + axis] /= length;
  }
  return { centres, normals };
}

/** Each polygon's bounding radius. */
function radiiOf({ first, points }: Polygons, centres: Float32Array): Float32Array {
  return new Float32Array(first.length - 1).map((_, cell) => {
    let square = 0;
    for (let at = 3 * first[cell]; at < 3 * first[cell + 1]; at += 3) {
      square = Math.max(
        square,
        (points[at] - centres[3 * cell]) ** 2 +
          (points[at + 1] - centres[3 * cell + 1]) ** 2 +
          (points[at + 2] - centres[3 * cell + 2]) ** 2,
      );
    }
    return Math.sqrt(square);
  });
}

/** The world as a 3D model in orthographic projection, which can be turned and tilted. */
export class View3d extends Inset {
  #yaw = 0.45;
  #pitch = 0.62;
  /** The rotation matrix, with rows for the screen's x, y and z. */
  #rotation: number[] = [];
  readonly #corners: Polygons;
  readonly #centres: Float32Array;
  readonly #normals: Float32Array;
  readonly #radii: Float32Array;
  readonly #shape: Surface['info']['shape'];
  /** Whether the surface is closed, so that back faces can be culled. */
  readonly #closed: boolean;

  /** Throws for a graph that has no positions. */
  constructor(canvas: OffscreenCanvas, game: Game) {
    super(canvas, game);
    const { surface } = game.board.world;
    this.#corners = surface.corners();
    normalise(this.#corners.points);
    ({ centres: this.#centres, normals: this.#normals } = measure(this.#corners));
    this.#radii = radiiOf(this.#corners, this.#centres);
    this.#shape = surface.info.shape;
    this.#closed = ['sphere', 'block', 'donut'].includes(this.#shape);
  }

  turnBy(right: number, down: number): void {
    this.#yaw -= right;
    this.#pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.#pitch + down));
    this.stale = true;
  }

  /** Turns a cell to the front. */
  face(cell: number): void {
    // A bottle does not surround the vertical axis, so it would end up edge on.
    if (this.#shape === 'klein') return;
    const [x, y, z] = this.#centres.subarray(3 * cell);
    this.#yaw = Math.atan2(x, z);
    if (this.#shape === 'sphere' || this.#shape === 'block')
      this.#pitch = Math.atan2(y, Math.hypot(x, z));
    this.stale = true;
  }

  protected rasterise(): void {
    const [cy, sy, cp, sp] = [
      Math.cos(this.#yaw),
      Math.sin(this.#yaw),
      Math.cos(this.#pitch),
      Math.sin(this.#pitch),
    ];
    this.#rotation = [cy, 0, -sy, -sp * sy, cp, -sp * cy, cp * sy, sp, cp * cy];
    const [xx, , xz, yx, yy, yz, zx, zy, zz] = this.#rotation;
    const [lx, ly, lz] = [0, 1, 2].map((axis) =>
      LIGHT.reduce((sum, part, row) => sum + part * this.#rotation[3 * row + axis], 0),
    );
    const { image } = this;
    const { first, points } = this.#corners;
    const [normals, centres, closed] = [this.#normals, this.#centres, this.#closed];
    const [half, scale, radii] = [image.width / 2, this.#scale, this.#radii];
    const polygon = new Float32Array(2 * 256);
    for (let cell = 0; cell + 1 < first.length; cell++) {
      const nx = normals[3 * cell],
        ny = normals[3 * cell + 1],
        nz = normals[3 * cell + 2];
      const facing = zx * nx + zy * ny + zz * nz;
      if (closed && facing < 0) continue;
      const x = centres[3 * cell],
        y = centres[3 * cell + 1],
        z = centres[3 * cell + 2];
      // The two faces of a sheet of paper lie in one place, and the one that faces us wins.
      const depth = zx * x + zy * y + zz * z + (facing > 0 ? 0.004 : 0);
      const lit = (facing < 0 ? -1 : 1) * (lx * nx + ly * ny + lz * nz);
      const light = (120 + (lit > 0 ? 135 * lit : 0)) | 0;
      const reach = scale * radii[cell];
      if (reach < DOT_RADIUS) {
        image.dot(
          half + scale * (xx * x + xz * z),
          half - scale * (yx * x + yy * y + yz * z),
          reach,
          cell,
          depth,
          light,
        );
        continue;
      }
      let count = 0;
      for (let at = 3 * first[cell]; at < 3 * first[cell + 1]; at += 3, count++) {
        polygon[2 * count] = half + scale * (xx * points[at] + xz * points[at + 2]);
        polygon[2 * count + 1] =
          half - scale * (yx * points[at] + yy * points[at + 1] + yz * points[at + 2]);
      }
      image.fill(polygon, count, cell, depth, light);
    }
  }

  protected pixelOf(cell: number): Pixel | undefined {
    const { image } = this;
    const [x, y, z] = this.#centres.subarray(3 * cell);
    const [right, up, depth] = [0, 3, 6].map(
      (row) => this.#rotation[row] * x + this.#rotation[row + 1] * y + this.#rotation[row + 2] * z,
    );
    const pixel: Pixel = [
      image.width / 2 + this.#scale * right,
      image.width / 2 - this.#scale * up,
    ];
    return depth > image.depths[image.pixelAt(...pixel)] - 0.06 ? pixel : undefined;
  }

  get #scale(): number {
    return 0.475 * this.image.width;
  }
}
