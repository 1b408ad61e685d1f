/** The shape of a set of cells, for drawing: its outline, and the masks of autotiling. */
import * as abi from './abi.js';
import type { CellSet } from './cells.js';
import { record, refuse } from './errors.js';
import { findLayer, type LayerName } from './layers.js';
import { c, copyWords, out, putCells, scoped, scratch, wordAt } from './memory.js';
import { ask, worldAddress, type World } from './world.js';

/** The edge in `slot` of a cell inside the outline, which runs from its corner `start` to `end`. */
export type OutlineEdge = abi.tlr_outline_edge & { cell: number };

/** A closed loop that keeps the cells on its right. */
export interface OutlineLoop {
  edges: OutlineEdge[];
  /** The loop runs round a hole of a flat world. */
  hole: boolean;
}

export interface MaskOptions {
  /** The cells to find masks for. By default, all of the world's. */
  cells?: ArrayLike<number>;
  /** A neighbour matches if it has the cell's own value in this layer. By default 'blocksMove'. */
  layer?: LayerName;
  /** In place of `layer`: two cells match if both or neither are in this set. */
  set?: CellSet;
  /** Whether the space beyond a boundary matches. It does by default. */
  boundaryMatches?: boolean;
}

/** The loops of edges that surround some cells, such as a territory or a range. */
export function outline(world: World, cells: ArrayLike<number>): OutlineLoop[] {
  ask(world, (query) => c.tlr_find_outline(query, putCells(cells), cells.length, out));
  const found = abi.tlr_outline.read(wordAt(out));
  const edges = abi.tlr_outline_edge.readAll(found.edges, found.edgeCount) as OutlineEdge[];
  return abi.tlr_outline_loop
    .readAll(found.loops, found.loopCount)
    .map(({ first, count, hole }) => ({ edges: edges.slice(first, first + count), hole }));
}

/**
 * The neighbour mask of each cell. For a cell with n edges, bit s is set if the neighbour across
 * slot s matches, and bit n + s if all the cells round the corner after that slot match.
 */
export function neighbourMasks(world: World, options: MaskOptions = {}): Uint32Array {
  return scoped(() => {
    const { cells, layer, ...rest } = record(options);
    if (layer !== undefined && rest.set !== undefined)
      refuse('layer beside a set', 'left out', layer);
    const [number] = findLayer(worldAddress(world), layer === undefined ? 'blocksMove' : layer);
    const settings = abi.tlr_mask_options.put(rest, { layer: number });
    const [chosen, count] =
      cells === undefined ? [0, world.cellCount] : [putCells(cells), cells.length];
    const masks = scratch(4 * count);
    ask(world, (query) => c.tlr_find_neighbour_masks(query, chosen, count, settings, masks));
    return copyWords(masks, count);
  });
}
