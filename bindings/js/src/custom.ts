/** Worlds on surfaces of the game's own, and any surface as a mesh. */
import * as abi from './abi.js';
import { between, flag, list, real, record, refuse, refuseRest, uint } from './errors.js';
import {
  c,
  copyDoubles,
  copyWords,
  defer,
  out,
  putBytes,
  putCells,
  scoped,
  wordAt,
} from './memory.js';
import { check, withError } from './status.js';
import { adoptWorld, surfaceOf, type World } from './world.js';

/** Slot s of cell c is entry `first[c] + s` of each array but `positions`. Slots run clockwise. */
export interface Graph {
  /** One more entry than there are cells, rising from 0. */
  first: ArrayLike<number>;
  /** The cell across each slot, or NONE at a boundary. */
  neighbours: ArrayLike<number>;
  /** The neighbour's slot that leads back. It is needed if two cells share several edges. */
  backs?: ArrayLike<number>;
  mirrored?: ArrayLike<boolean>;
  /** The x, y and z of the corner at which each slot starts. */
  corners?: ArrayLike<number>;
  /** The x, y and z of each cell. */
  positions?: ArrayLike<number>;
}

export interface EdgeList {
  /** Two cells for each edge, in any order. */
  ends: ArrayLike<number>;
  /** By default, the highest cell in `ends` plus 1. */
  cellCount?: number;
  /** The x, y and z of each cell. */
  positions?: ArrayLike<number>;
}

/** Face f, which is cell f, has the vertices from `indices[first[f]]` up to `indices[first[f + 1]]`. */
export interface Mesh {
  /** The x, y and z of each vertex. */
  vertices: ArrayLike<number>;
  first: ArrayLike<number>;
  /** Each face's vertices, anticlockwise as seen from outside. */
  indices: ArrayLike<number>;
}

/** C reads as many values as the counts say, so each array's length is checked here. */
function sized<T>(values: ArrayLike<T>, count: number, name: string): ArrayLike<T> {
  const { length } = list(values, name);
  return length === count ? values : refuse(`the length of ${name}`, `${count}`, length);
}

function putVectors(values: ArrayLike<number> | undefined, count: number, name: string): number {
  if (values === undefined) return 0;
  return putBytes(Float64Array.from(sized(values, 3 * count, name), (one) => real(one, name)));
}

function countGroups(values: ArrayLike<number>, size: number, name: string): number {
  const { length } = list(values, name);
  return length % size
    ? refuse(`the length of ${name}`, `a multiple of ${size}`, length)
    : length / size;
}

/** Checks an array of starts, and returns the number of groups and of their entries. */
function measure(first: ArrayLike<number>): [groups: number, entries: number] {
  let entries = uint(list(first, 'first')[0], 'first[0]');
  for (let i = 1; i < first.length; i++)
    entries = between(first[i], entries, 2 ** 31 - 1, `first[${i}]`);
  return [first.length - 1, entries];
}

/** `create` writes a surface to `out`. */
function worldOn(create: (error: number) => number): World {
  return scoped(() => {
    withError(create);
    const surface = wordAt(out);
    defer(() => c.tlr_surface_destroy(surface));
    check(c.tlr_world_create_on(surface, out));
    return adoptWorld();
  });
}

/** Creates a world from each cell's neighbours, in clockwise order. */
export function worldFromGraph(graph: Graph): World {
  const { first, neighbours, backs, mirrored, corners, positions, ...rest } = record(
    graph,
    'the graph',
  );
  refuseRest(rest);
  const [cellCount, slots] = measure(first);
  const putPerSlot = <T>(
    values: ArrayLike<T> | undefined,
    name: string,
    convert: (value: T) => number,
  ) => (values === undefined ? 0 : putBytes(Uint8Array.from(sized(values, slots, name), convert)));
  return worldOn((error) => {
    const def = abi.tlr_graph_def.put(
      { cellCount },
      {
        firstSlot: putCells(first),
        neighbours: putCells(sized(neighbours, slots, 'neighbours')),
        backs: putPerSlot(backs, 'backs', (slot) => between(slot, 0, 255, 'a slot')),
        mirrored: putPerSlot(mirrored, 'mirrored', (one) => +flag(one, 'mirrored')),
        corners: putVectors(corners, slots, 'corners'),
        positions: putVectors(positions, cellCount, 'positions'),
        error,
      },
    );
    return c.tlr_surface_create_graph(def, out);
  });
}

/** Creates a world from pairs of neighbours. The order of each cell's edges is recovered. */
export function worldFromEdges(edges: EdgeList): World {
  const { ends, cellCount, positions, ...rest } = record(edges, 'the edges');
  refuseRest(rest);
  const edgeCount = countGroups(ends, 2, 'ends');
  return worldOn((error) => {
    const located = positions === undefined ? 0 : countGroups(positions, 3, 'positions');
    const count = cellCount === undefined ? located : uint(cellCount, 'cellCount');
    const points =
      located || positions === undefined
        ? putVectors(positions, count, 'positions')
        : refuse('positions', 'given for each cell', positions);
    const def = abi.tlr_edge_list_def.put(
      { cellCount: count, edgeCount },
      { ends: putCells(ends), positions: points, error },
    );
    return c.tlr_surface_create_edge_list(def, out);
  });
}

/** Creates a world whose cells are the faces of a mesh. */
export function worldFromMesh(mesh: Mesh): World {
  const { vertices, first, indices, ...rest } = record(mesh, 'the mesh');
  refuseRest(rest);
  const [faceCount, indexCount] = measure(first);
  const vertexCount = countGroups(vertices, 3, 'vertices');
  return worldOn((error) => {
    const def = abi.tlr_mesh_def.put(
      { vertexCount, faceCount },
      {
        vertices: putVectors(vertices, vertexCount, 'vertices'),
        firstIndex: putCells(first),
        indices: putCells(sized(indices, indexCount, 'indices')),
        error,
      },
    );
    return c.tlr_surface_create_mesh(def, out);
  });
}

/** A world's surface as a mesh, in which cells share a vertex wherever they share a corner. */
export function toMesh(world: World): {
  vertices: Float64Array;
  first: Uint32Array;
  indices: Uint32Array;
} {
  return scoped(() => {
    withError((error) => c.tlr_mesh_create(surfaceOf(world), out, error));
    const address = wordAt(out);
    defer(() => c.tlr_mesh_destroy(address));
    const mesh = abi.tlr_mesh.read(address);
    const first = copyWords(mesh.firstIndex, mesh.faceCount + 1);
    return {
      vertices: copyDoubles(mesh.vertices, 3 * mesh.vertexCount),
      first,
      indices: copyWords(mesh.indices, first[mesh.faceCount]),
    };
  });
}
