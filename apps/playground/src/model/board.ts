import { hasFloor, Mover, spanCount, storeyHeight, type TerrainKind, type World } from 'tilelore';
import { CITIES } from './maps/empire.js';
import { TORCHES } from './maps/hideout.js';
import { AIR } from './maps/house.js';
import type { Climbing } from './questions.js';
import type { Tool } from './tools.js';

/** Neighbours that lie further apart in space than this are the two mouths of a tunnel. */
const LONGEST_STEP = 2.8;

function isGrid({ surface }: World): boolean {
  const { shape, pattern, layout } = surface.info;
  return shape === 'rectangle' && pattern === 'square' && layout === 'default';
}

/** A world, its mover, and the facts about it that the playground computes once. */
export class Board {
  /** The world as it was before any paint. */
  readonly ground: World;
  /**
   * The number of cells in one level. A view shows level 0, whose cells stand for whole columns.
   */
  readonly columns: number;
  readonly levels: number;
  /** Whether it is a plain rectangle of squares, whose cells can be placed by arithmetic. */
  readonly isGrid: boolean;
  /** Whether the levels are storeys that are also built from spans, for sight in 3D. */
  readonly hasVoxels: boolean;
  /** Whether the levels are storeys of either kind, which are drawn over each other. */
  readonly isBuilding: boolean;
  readonly hasCities: boolean;
  readonly hasTorches: boolean;
  readonly holes: 'paper' | 'tunnel' | undefined;
  readonly lowest: number;
  /** The elevation that one use of the Raise brush adds. A unit can climb twice this. */
  readonly heightStep: number;
  readonly legend: (TerrainKind | undefined)[];
  readonly climbing: Climbing | undefined;
  readonly mover: Mover;
  readonly #neighbours = new Map<number, Uint32Array>();

  constructor(readonly world: World) {
    const { info, topology } = world.surface;
    this.ground = world.clone();
    this.levels = Math.max(1, info.levels);
    this.columns = world.cellCount / this.levels;
    this.isGrid = isGrid(world);
    this.legend = Array.from({ length: 256 }, (_, terrain) => world.terrainKind(terrain));
    this.hasVoxels =
      this.levels > 1 && spanCount(world) > 0 && this.legend.some((kind) => kind?.name === AIR);
    this.isBuilding = this.hasVoxels || (this.levels > 1 && storeyHeight(world) > 0);
    this.hasCities = world.layerNames().includes(CITIES);
    this.hasTorches = world.layerNames().includes(TORCHES);
    const holed = (info.shape === 'mobius' || info.shape === 'klein') && topology.euler < 0;
    this.holes = holed ? (topology.orientable ? 'paper' : 'tunnel') : undefined;
    const heights = world.count('elevation') ? world.layer('elevation') : Int32Array.of(0);
    this.lowest = heights.reduce((a, b) => Math.min(a, b));
    const range = heights.reduce((a, b) => Math.max(a, b)) - this.lowest;
    this.heightStep = range <= 24 ? 1 : 2 ** Math.round(Math.log2(range / 4));
    const most = Math.min(2 * this.heightStep, 2 ** 30);
    // In a 4X game the terrain alone sets the cost.
    this.climbing = this.hasCities
      ? undefined
      : { maxClimb: most, maxDrop: most, climbCost: 1 / this.heightStep };
    this.mover = new Mover(world, this.climbing);
  }

  get tools(): Tool[] {
    if (this.hasCities) return ['plan', 'walk', 'road', 'city', 'wall', 'dig', 'erase'];
    if (this.hasTorches) return ['plan', 'walk', 'torch', 'wall', 'dig', 'erase'];
    if (this.isBuilding) return ['plan', 'walk', 'wall', 'mud', 'dig', 'erase'];
    return ['plan', 'walk', 'wall', 'mud', 'raise', 'lower', 'dig', 'erase'];
  }

  column(cell: number): number {
    return cell % this.columns;
  }

  level(cell: number): number {
    return Math.floor(cell / this.columns);
  }

  neighbours(cell: number): Uint32Array {
    let found = this.#neighbours.get(cell);
    if (!found) this.#neighbours.set(cell, (found = this.world.surface.neighbours(cell)));
    return found;
  }

  terrain(cell: number): TerrainKind | undefined {
    return this.legend[this.world.terrain(cell)];
  }

  isOpen(cell: number): boolean {
    return ['none', 'sight'].includes(this.world.blocks(cell));
  }

  isAir(cell: number): boolean {
    if (!this.isBuilding) return false;
    if (this.hasVoxels) return this.terrain(cell)?.name === AIR;
    return !hasFloor(this.world, cell) && !this.isOpen(cell);
  }

  /** The highest cell of a column that has a floor, at `level` or below. */
  topCell(column: number, level: number): number {
    let cell = column + level * this.columns;
    while (cell > column && this.isAir(cell)) cell -= this.columns;
    return cell;
  }

  /** Whether a cell lies on the back of a sheet of paper with holes. */
  isOnBack(cell: number): boolean {
    return this.holes === 'paper' && 2 * cell >= this.columns;
  }

  /** The neighbours that a step through a hole leads to. */
  throughHole(cell: number): number[] {
    if (!this.holes) return [];
    const { surface } = this.world;
    const others = [...surface.neighbours(cell)].filter((other) => other < this.columns);
    if (this.holes === 'paper')
      return others.filter((other) => this.isOnBack(other) !== this.isOnBack(cell));
    const here = surface.position(cell);
    return others.filter((other) => {
      const { x, y, z } = surface.position(other);
      return Math.hypot(x - here.x, y - here.y, z - here.z) > LONGEST_STEP;
    });
  }
}
