/** Hexes on flat worlds: cube coordinates, and the six triangles, or sixths, of each hex. */
import * as abi from './abi.js';
import { int, record, uint } from './errors.js';
import { c, out, scoped, wordAt } from './memory.js';
import { check } from './status.js';
import { levelOf, putPoint, type Layout, type Place, type Point } from './surface.js';
import { ask, surfaceOf, type World } from './world.js';

/** A hex in cube coordinates, with q + r + s = 0. */
export type Hex = abi.tlr_hex;
/** Calls read only a hex's axial coordinates. */
export type Axial = Pick<Hex, 'q' | 'r'>;
/** The triangle between a hex's centre and the edge in one of its slots. */
export type Sixth = abi.tlr_sixth & { cell: number };
/** A sixth's place in the grid of dots, from 0 at the top left. */
export type Dot = abi.tlr_dot;

const putHex = (hex: Axial) => abi.tlr_hex.put({ q: int(hex?.q, 'q'), r: int(hex.r, 'r') });
const toLayout = (layout: Layout) => abi.tlr_layout.encode(layout, 'the layout');
const putSixth = (sixth: Sixth) =>
  abi.tlr_sixth.put(sixth, { cell: uint(record(sixth, 'a sixth').cell) });

function hexFrom(call: () => void): Hex {
  scoped(call);
  return abi.tlr_hex.read(out);
}

/** Converts a flat world's column and row to cube coordinates. */
export function hexFromOffset(layout: Layout, x: number, y: number): Hex {
  return hexFrom(() => c.tlr_hex_from_offset(out, toLayout(layout), int(x, 'x'), int(y, 'y')));
}

/** Converts axial coordinates to cube coordinates. */
export function hexFromAxial(q: number, r: number): Hex {
  return hexFrom(() => c.tlr_hex_from_axial(out, int(q, 'q'), int(r, 'r')));
}

/** Converts a hex to a flat world's column and row. */
export function hexToOffset(layout: Layout, hex: Axial): Point {
  scoped(() => c.tlr_hex_to_offset(out, toLayout(layout), putHex(hex)));
  const { x, y } = abi.tlr_coords.read(out);
  return { x, y };
}

/** The number of steps between two hexes, ignoring walls and wrapping. */
export function hexDistance(a: Axial, b: Axial): number {
  return scoped(() => c.tlr_hex_distance(putHex(a), putHex(b)) >>> 0);
}

/** Rotates a hex clockwise about `centre`, by `sixths` times 60 degrees. */
export function rotateHex(hex: Axial, centre: Axial, sixths: number): Hex {
  return hexFrom(() => c.tlr_hex_rotate(out, putHex(hex), putHex(centre), int(sixths, 'sixths')));
}

/** Reflects a hex in a line through `centre`. Each line lies 30 degrees on from the one before. */
export function reflectHex(hex: Axial, centre: Axial, line: number): Hex {
  return hexFrom(() => c.tlr_hex_reflect(out, putHex(hex), putHex(centre), int(line, 'the line')));
}

/** The dot of a sixth. */
export function sixthDot(world: World, sixth: Sixth): Dot {
  check(scoped(() => c.tlr_sixth_dot(surfaceOf(world), putSixth(sixth), out)));
  return abi.tlr_dot.read(out);
}

/** The sixth at a dot. It throws off the map. */
export function sixthAtDot(world: World, dot: Place): Sixth {
  check(scoped(() => c.tlr_sixth_at_dot(surfaceOf(world), abi.tlr_dot.put(dot), out)));
  return abi.tlr_sixth.read(out) as Sixth;
}

/** Where a sixth's dot lies in the world's own space. */
export function sixthPoint(world: World, sixth: Sixth): Point {
  check(scoped(() => c.tlr_sixth_point(surfaceOf(world), putSixth(sixth), out)));
  return abi.tlr_point.read(out);
}

/** The sixth that holds a point. It throws off the map. */
export function sixthAtPoint(world: World, point: Place): Sixth {
  check(
    scoped(() => c.tlr_sixth_at_point(surfaceOf(world), putPoint(point), levelOf([point]), out)),
  );
  return abi.tlr_sixth.read(out) as Sixth;
}

/** Bresenham's line between two sixths, with both ends. It is empty between separate levels. */
export function lineOfSixths(world: World, from: Sixth, to: Sixth): Sixth[] {
  ask(world, (query) => c.tlr_find_sixths(query, putSixth(from), putSixth(to), out));
  const { sixths, count } = abi.tlr_sixths.read(wordAt(out));
  return abi.tlr_sixth.readAll(sixths, count) as Sixth[];
}
