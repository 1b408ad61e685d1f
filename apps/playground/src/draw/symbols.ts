/** The small pictures on cells, which tell terrains apart without their colours. */

import { contextOf } from './shapes-2d.js';

const tree = (x: number, y: number, size: number) =>
  `M${x} ${y - size}l${0.7 * size} ${1.8 * size}h${-1.4 * size}z`;

/** Each is a list of SVG paths and their colours, in a square from -10 to 10. */
const SYMBOLS = {
  tree: [[tree(0, 0, 5), '#1c5230']],
  trees: [[tree(-3.6, 2, 3.8) + tree(0, -2.6, 3.8) + tree(3.6, 2, 3.8), '#123d23']],
  mounds: [['M-7 2q3.5-7 7 0h-1.3q-2.2-4.4-4.4 0zM0 4q3.5-7 7 0h-1.3q-2.2-4.4-4.4 0z', '#5f5732']],
  peak: [
    ['M0-7l7 12h-14z', '#57504b'],
    ['M0-7l-.8 12h-6.2z', '#d8d2cb'],
  ],
  puddles: [['M-6-3.5h6v1.2h-6zM0-.5h6v1.2h-6zM-5 2.5h6v1.2h-6z', '#33291ecc']],
  house: [
    ['M-5.5-1h11v7h-11z', '#f4efe4'],
    ['M0-8l7.5 7.5h-15zM-1.5 2h3v4h-3z', '#54465e'],
  ],
  stairs: [['M-7 6v-4h4.5v-4h4.5v-4h5v12z', '#3d2c1a']],
  window: [
    ['M-10-3.5h20v7h-20z', '#f4f7fb'],
    ['M-9-2.2h8.4v4.4h-8.4zM.6-2.2h8.4v4.4h-8.4z', '#58b4ec'],
  ],
  sideWindow: [
    ['M-3.5-10h7v20h-7z', '#f4f7fb'],
    ['M-2.2-9h4.4v8.4h-4.4zM-2.2.6h4.4v8.4h-4.4z', '#58b4ec'],
  ],
  crate: [
    ['M-8-8h16v16h-16z', '#3a271466'],
    ['M-6.5-6.5h13v3.6h-13zM-6.5-1.8h13v3.6h-13zM-6.5 2.9h13v3.6h-13z', '#e8bd8055'],
  ],
  torch: [
    ['M-1.2 1h2.4l-.5 7h-1.4z', '#3d2c1a'],
    ['M0-8q6 6 3.5 8.5a4.6 4.6 0 0 1-7 0q-2.5-2.5 3.5-8.5z', '#f26a1b'],
    ['M0-3.6q3 3.2 1.7 4.5a2.3 2.3 0 0 1-3.4 0q-1.3-1.3 1.7-4.5z', '#ffe98a'],
  ],
  city: [['M-6 5v-10h2.6v2h2.1v-2h2.6v2h2.1v-2h2.6v10h-4.3v-4h-3.4v4z', '#ffffff']],
} satisfies Record<string, [path: string, colour: string][]>;

export type SymbolName = keyof typeof SYMBOLS;

const sprites = new Map<SymbolName, OffscreenCanvas>();

/** A symbol, drawn once at the size in pixels that is in use, so that it is only copied. */
export function sprite(name: SymbolName, size: number): OffscreenCanvas {
  let canvas = sprites.get(name);
  if (canvas?.width === size) return canvas;
  canvas = new OffscreenCanvas(size, size);
  const context = contextOf(canvas);
  context.setTransform(size / 20, 0, 0, size / 20, size / 2, size / 2);
  for (const [path, colour] of SYMBOLS[name]) {
    context.fillStyle = colour;
    context.fill(new Path2D(path));
  }
  sprites.set(name, canvas);
  return canvas;
}
