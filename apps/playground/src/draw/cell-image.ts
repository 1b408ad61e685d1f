import type { Context } from './shapes-2d.js';

/**
 * An ID buffer with a depth buffer: each pixel holds a cell number. Its scanline rasteriser fills
 * 40,000 polygons in a frame, which a canvas cannot. It also gives cheap recolouring and picking.
 */
export class CellImage {
  /** -1 where there is no cell. */
  readonly cells: Int32Array;
  readonly depths: Float32Array;
  /** Each pixel's brightness, out of 256. */
  private readonly lights: Uint16Array;
  readonly image: ImageData;
  private readonly lefts: Float32Array;
  private readonly rights: Float32Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.cells = new Int32Array(width * height);
    this.depths = new Float32Array(width * height);
    this.lights = new Uint16Array(width * height);
    this.image = new ImageData(width, height);
    this.lefts = new Float32Array(height).fill(Infinity);
    this.rights = new Float32Array(height).fill(-Infinity);
  }

  clear(): void {
    this.cells.fill(-1);
    this.depths.fill(-Infinity);
  }

  /** Fills a convex polygon of `count` x, y pairs. A greater depth is nearer, and wins. */
  fill(points: Float32Array, count: number, cell: number, depth: number, light: number): void {
    const { lefts, rights, width, cells, depths, lights } = this;
    let top = this.height;
    let bottom = 0;
    let x0 = points[2 * count - 2];
    let y0 = points[2 * count - 1];
    for (let corner = 0; corner < count; corner++) {
      const x1 = points[2 * corner];
      const y1 = points[2 * corner + 1];
      const first = Math.max(0, Math.ceil((y0 < y1 ? y0 : y1) - 0.5)) | 0;
      const end = Math.min(this.height, Math.ceil((y0 < y1 ? y1 : y0) - 0.5)) | 0;
      if (first < end) {
        const slope = (x1 - x0) / (y1 - y0);
        for (let row = first; row < end; row++) {
          const x = x0 + (row + 0.5 - y0) * slope;
          if (x < lefts[row]) lefts[row] = x;
          if (x > rights[row]) rights[row] = x;
        }
        if (first < top) top = first;
        if (end > bottom) bottom = end;
      }
      x0 = x1;
      y0 = y1;
    }
    for (let row = top; row < bottom; row++) {
      // Slightly wider on each side, so that rounding leaves no gaps between neighbours.
      const end = row * width + (Math.min(width, Math.ceil(rights[row] - 0.49)) | 0);
      for (let at = row * width + (Math.max(0, Math.ceil(lefts[row] - 0.51)) | 0); at < end; at++) {
        if (depth <= depths[at]) continue;
        depths[at] = depth;
        cells[at] = cell;
        lights[at] = light;
      }
      lefts[row] = Infinity;
      rights[row] = -Infinity;
    }
  }

  /** Fills a square in place of a polygon that is too small for its shape to show. */
  dot(x: number, y: number, reach: number, cell: number, depth: number, light: number): void {
    const { width, cells, depths, lights } = this;
    const left = Math.max(0, (x - reach + 0.5) | 0);
    const right = Math.min(width, (x + reach + 0.5) | 0);
    const bottom = Math.min(this.height, (y + reach + 0.5) | 0);
    for (let row = Math.max(0, (y - reach + 0.5) | 0); row < bottom; row++) {
      for (let at = row * width + left; at < row * width + right; at++) {
        if (depth <= depths[at]) continue;
        depths[at] = depth;
        cells[at] = cell;
        lights[at] = light;
      }
    }
  }

  /** Gives each pixel the cell that `cellAt` finds at the pixel's centre, or -1. */
  sample(cellAt: (x: number, y: number) => number): void {
    this.lights.fill(256);
    for (let y = 0, at = 0; y < this.height; y++) {
      for (let x = 0; x < this.width; x++) this.cells[at++] = cellAt(x + 0.5, y + 0.5);
    }
  }

  /** The index of the pixel at a point, or -1 outside. */
  pixelAt(x: number, y: number): number {
    const inside = x >= 0 && y >= 0 && x < this.width && y < this.height;
    return inside ? Math.floor(y) * this.width + Math.floor(x) : -1;
  }

  show(context: Context): void {
    context.putImageData(this.image, 0, 0);
  }

  recolour(colours: Uint32Array): void {
    const { cells, lights } = this;
    const pixels = new Int32Array(this.image.data.buffer);
    for (let at = 0; at < pixels.length; at++) {
      if (cells[at] < 0) {
        pixels[at] = 0;
        continue;
      }
      const colour = colours[cells[at]];
      const redBlue = Math.imul(colour & 0xff00ff, lights[at]) >>> 8;
      const green = (((colour & 0xff00) * lights[at]) >>> 8) & 0xff00;
      pixels[at] = 0xff000000 | ((redBlue & 255) << 16) | green | (redBlue >>> 16);
    }
  }
}
