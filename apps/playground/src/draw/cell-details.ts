/** What stands on a cell and on its edges. It is read only for cells that come on screen. */
import { countEdges, door, edges, featureCount, features, lowWall, NONE } from 'tilelore';
import { spanCount, spans } from 'tilelore';
import type { Board } from '../model/board.js';
import { TORCHES } from '../model/maps/hideout.js';
import { MUD_COST } from '../model/tools.js';
import type { SymbolName } from './symbols.js';
import type { Look } from './terrains.js';

/** A line along an edge, or a line from the cell's centre to a neighbour's. */
export type LineKind = 'river' | 'wall' | 'fence' | 'door' | 'rim' | 'road' | 'stream';

export interface Details {
  symbol: SymbolName | undefined;
  /** Where the cell's stairs or portal lead. */
  link: number | undefined;
  lines: { kind: LineKind; to: number }[];
}

/** Details are dropped when more cells than this have come on screen. */
const MOST_KEPT = 200_000;

export class CellDetails {
  readonly #known = new Map<number, Details>();
  /** The first generator's rivers run through cells. This holds 1 + the slot of each outflow. */
  readonly #streams: Int32Array | undefined;
  /** What the world has anywhere, so that no cell is asked about the rest. */
  #has = { edges: false, walls: false, features: false, spans: false };

  constructor(
    private readonly board: Board,
    private readonly looks: (Look | undefined)[],
  ) {
    const { world } = board;
    this.#streams = world.layerNames().includes('river') ? world.layer('river') : undefined;
  }

  of(cell: number): Details {
    let details = this.#known.get(cell);
    if (details) return details;
    if (this.#known.size > MOST_KEPT) this.#known.clear();
    const link = this.board.world.links(cell).at(0)?.to;
    details = { symbol: this.#symbol(cell, link), link, lines: this.#lines(cell) };
    this.#known.set(cell, details);
    return details;
  }

  /** Call this before the first read, and after each edit with the cells that it changed. */
  forget(cells: Iterable<number>): void {
    const { board } = this;
    const { world } = board;
    const { walls, ...others } = countEdges(world);
    this.#has = {
      edges: Object.values(others).some(Boolean),
      walls: walls > 0 || others.doors > 0 || board.isBuilding,
      features: featureCount(world) > 0,
      spans: spanCount(world) > 0,
    };
    for (const cell of cells) {
      for (const near of [cell, ...board.neighbours(cell)]) this.#known.delete(near);
    }
  }

  #symbol(cell: number, link: number | undefined): SymbolName | undefined {
    const { board } = this;
    const { world } = board;
    if (world.blocks(cell) === 'both') return undefined;
    if (board.hasTorches && world.value(TORCHES, cell)) return 'torch';
    if (link !== undefined) return 'stairs';
    if (world.cost(cell) === MUD_COST) return 'puddles';
    const symbol = this.looks[world.terrain(cell)]?.symbol;
    if (symbol === 'window' && !board.isOpen(board.neighbours(cell)[0])) return 'sideWindow';
    if (symbol || board.hasVoxels) return symbol;
    const [feature] = this.#has.features ? features(world, cell) : [];
    if (feature && feature.kind !== 'water') return feature.solid ? 'house' : 'tree';
    return this.#has.spans && spans(world, cell).length ? 'house' : undefined;
  }

  #wallKind(cell: number, slot: number): LineKind | undefined {
    const { world } = this.board;
    const blocks = world.edge(cell, slot);
    if (door(world, cell, slot)) return 'door';
    if (blocks === 'both') return 'wall';
    return blocks !== 'none' || lowWall(world, cell, slot).height ? 'fence' : undefined;
  }

  #lines(cell: number): Details['lines'] {
    const { board } = this;
    const lines: Details['lines'] = board.throughHole(cell).map((to) => ({ kind: 'rim', to }));
    for (const { to, road, toll } of this.#has.edges ? edges(board.world, cell) : []) {
      if (road !== undefined) lines.push({ kind: 'road', to });
      if (toll || (road !== undefined && this.#isBridge(cell, to)))
        lines.push({ kind: 'river', to });
    }
    if (this.#has.walls) {
      board.neighbours(cell).forEach((to, slot) => {
        const kind = to === NONE ? undefined : this.#wallKind(cell, slot);
        if (kind) lines.push({ kind, to });
      });
    }
    // Such a river keeps its value through a lake, where there is nothing to draw.
    const outflow = board.terrain(cell)?.water ? 0 : (this.#streams?.[cell] ?? 0);
    const to = outflow > 0 ? (board.neighbours(cell)[outflow - 1] ?? NONE) : NONE;
    return to === NONE ? lines : [...lines, { kind: 'stream', to }];
  }

  /** A bridge takes away a river's toll, but the river still runs under it. */
  #isBridge(cell: number, to: number): boolean {
    const { board } = this;
    if (!board.world.layerNames().includes('river_edges')) return false;
    const slot = board.neighbours(cell).indexOf(to);
    return slot >= 0 && !!((board.world.value('river_edges', cell) >> slot) & 1);
  }
}
