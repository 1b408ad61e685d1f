/** Turns one size into the lengths of any shape, so that it has about size × size cells. */
import type { WorldOptions } from 'tilelore';
import type { Settings } from '../settings.js';

/** The area of a cell, in square steps. */
const AREAS = { square: 1, hex: 0.866, triangle: 1.299 };

/** Every pattern can wrap round an even length. */
const even = (length: number) => 2 * Math.max(2, Math.round(length / 2));

function gridSize({ size, pattern }: Settings, aspect: number): { width: number; height: number } {
  // A triangle is narrower than it is high.
  const ratio = Math.sqrt(pattern === 'triangle' ? aspect * 1.73 : aspect);
  return { width: even(size * ratio), height: even(size / ratio) };
}

function strip(settings: Settings): WorldOptions {
  const [shape, holes] = settings.shape.split('-') as ['mobius' | 'klein', WorldOptions['holes']];
  const { pattern } = settings;
  // Paper with holes has two faces.
  const size = holes === 'paper' ? settings.size / Math.SQRT2 : settings.size;
  const { width, height } = gridSize({ ...settings, size }, shape === 'mobius' ? 5 : 3);
  const closed = { shape, pattern, width: width + (pattern === 'hex' ? 1 : 0), height };
  if (!holes) return closed;
  const holeSize = Math.max(1, Math.min(5, Math.floor(height / 5)));
  return { ...closed, holes, holeSize, holeSpacing: Math.max(holeSize + 2, Math.min(24, height)) };
}

export function shapeOptions(settings: Settings): WorldOptions {
  const { shape, pattern, size } = settings;
  const area = size * size * AREAS[pattern];
  switch (shape) {
    case 'sphere':
      return { shape, pattern, radius: Math.round(Math.sqrt(area / (4 * Math.PI))) };
    case 'donut': {
      const tube = Math.max(2, Math.round(Math.sqrt(area / 2.3) / (2 * Math.PI)));
      return {
        shape,
        pattern,
        radius: Math.max(tube + 1, Math.round(area / (4 * Math.PI ** 2 * tube))),
        tube,
      };
    }
    case 'block': {
      const { width, height } = gridSize({ ...settings, size: size / Math.sqrt(6) }, 1);
      return { shape, pattern, width, height, depth: width };
    }
    case 'rectangle':
    case 'cylinder-y':
      return { shape, pattern, ...gridSize(settings, 1.4) };
    case 'cylinder':
    case 'bicylinder':
      return { shape, pattern, ...gridSize(settings, 1.8) };
    default:
      return strip(settings);
  }
}
