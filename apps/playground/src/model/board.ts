import { Mover, spanCount, type TerrainKind, type World } from 'tilelore';
import { AIR } from './house.js';

/** A world, and what the playground works out about it once. */
export class Board {
  /** The cells of one level. Views show the first level, whose cells stand for whole columns. */
  readonly columns: number;
  readonly levels: number;
  /** Its levels are the storeys of a building, which see each other through its spans. */
  readonly storeyed: boolean;
  readonly lowest: number;
  /** The elevation that counts as one step up: what a brush adds, and half a unit's climb. */
  readonly rise: number;
  readonly legend: (TerrainKind | undefined)[];
  readonly climbing: { maxClimb: number; maxDrop: number; climbCost: number };
  readonly mover: Mover;
  readonly #neighbours: Uint32Array[];

  constructor(readonly world: World) {
    this.levels = Math.max(1, world.surface.info.levels);
    this.columns = world.cellCount / this.levels;
    this.legend = Array.from({ length: 256 }, (_, terrain) => world.terrainKind(terrain));
    this.storeyed =
      this.levels > 1 && spanCount(world) > 0 && this.legend.some((kind) => kind?.name === AIR);
    const heights = world.layer('elevation');
    this.lowest = heights.reduce((a, b) => Math.min(a, b));
    const range = heights.reduce((a, b) => Math.max(a, b)) - this.lowest;
    // A power of two, so that a little painting does not change it for a saved world.
    this.rise = range <= 24 ? 1 : 2 ** Math.round(Math.log2(range / 4));
    this.climbing = { maxClimb: 2 * this.rise, maxDrop: 2 * this.rise, climbCost: 1 / this.rise };
    this.mover = new Mover(world, this.climbing);
    this.#neighbours = new Array<Uint32Array>(world.cellCount);
  }

  column(cell: number): number {
    return cell % this.columns;
  }

  level(cell: number): number {
    return Math.floor(cell / this.columns);
  }

  neighbours(cell: number): Uint32Array {
    return (this.#neighbours[cell] ??= this.world.surface.neighbours(cell));
  }

  terrain(cell: number): TerrainKind | undefined {
    return this.legend[this.world.terrain(cell)];
  }

  isAir(cell: number): boolean {
    return this.storeyed && this.terrain(cell)?.name === AIR;
  }

  /** What one sees of a column from above, with all over `level` taken off. */
  topCell(column: number, level: number): number {
    let cell = column + level * this.columns;
    while (cell > column && this.isAir(cell)) cell -= this.columns;
    return cell;
  }

  /** Such as "12,7", or "cell 345" on a curved world. */
  label(cell: number): string {
    if (!this.world.surface.info.flat) return `cell ${cell}`;
    const { x, y, level } = this.world.coords(cell);
    return this.levels > 1 ? `${x},${y} on level ${level}` : `${x},${y}`;
  }

  dispose(): void {
    this.mover.dispose();
    this.world.dispose();
  }
}
