/** Builds a map of squares from rows of text. */
import { setFeatures, type Blocks, type World, type WorldOptions } from 'tilelore';

export interface Part {
  name: string;
  blocks?: Blocks;
  cost?: number;
  water?: boolean;
  /** It is solid up to a unit's eyes, so it gives half cover. */
  low?: boolean;
}

export function shapeOfPlan(rows: readonly string[]): WorldOptions {
  return { shape: 'rectangle', pattern: 'square', width: rows[0].length, height: rows.length };
}

/** The cells that have a sign, in reading order. */
export function cellsMarked(rows: readonly string[], sign: string): number[] {
  return [...rows.join('')].flatMap((each, cell) => (each === sign ? [cell] : []));
}

/** A sign that `parts` lacks marks a place, and takes the part to its left. */
export function buildPlan(
  world: World,
  rows: readonly string[],
  parts: Record<string, Part>,
): void {
  const signs = Object.keys(parts);
  signs.forEach((sign, terrain) =>
    world.nameTerrain(terrain, parts[sign].name, { water: parts[sign].water ?? false }),
  );
  let last = signs[0];
  [...rows.join('')].forEach((sign, cell) => {
    if (sign in parts) last = sign;
    const { blocks = 'none', cost = 1, low } = parts[last];
    world.setTerrain(cell, signs.indexOf(last));
    world.setBlocks(cell, blocks);
    world.setCost(cell, cost);
    if (low) setFeatures(world, cell, [{ kind: 'building', height: 1, solid: true }]);
  });
}
