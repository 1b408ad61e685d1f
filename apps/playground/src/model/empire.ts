import { Field } from 'tilelore';
import type { Board } from './board.js';
import { cellsWithValue } from './layers.js';
import { CITIES } from './maps/empire.js';
import { Memo } from './stopwatch.js';

/** A city claims the cells that cost at most this much to reach. */
export const BORDER_LIMIT = 7;

export interface Borders {
  cities: number[];
  /** For each cell, the index of the city that owns it, or NONE. */
  ofCell: Uint32Array;
  owned: number;
}

/** The territory of each city. */
export class Empire {
  readonly borders: Memo<Borders>;

  constructor({ world, mover }: Board) {
    const field = new Field(world);
    this.borders = new Memo(() => {
      const cities = cellsWithValue(world, CITIES);
      const rules = { mover, owners: true, outward: true, limit: BORDER_LIMIT };
      const owners = cities.length ? field.find(cities, rules).owners() : undefined;
      const owned = owners?.cells.reduce((sum, cells) => sum + cells.length, 0) ?? 0;
      return { cities, ofCell: owners?.ofCell ?? new Uint32Array(), owned };
    });
  }
}
