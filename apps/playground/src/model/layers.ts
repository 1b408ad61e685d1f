import type { World } from 'tilelore';

/** The cells whose value in a named layer is not 0. */
export function cellsWithValue(world: World, name: string): number[] {
  const values = world.layer(name);
  const cells = [];
  for (let cell = 0; cell < values.length; cell++) if (values[cell]) cells.push(cell);
  return cells;
}
