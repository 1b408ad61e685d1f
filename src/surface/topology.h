/*
 * The topology of a stored surface, from its steps alone: its corners (vertices), boundaries,
 * connected pieces, orientability and Euler number.
 */
#ifndef TLRI_TOPOLOGY_H
#define TLRI_TOPOLOGY_H

#include "base/bfs.h"
#include "base/memory.h"
#include "surface/surface.h"

/*
 * A walk round a corner: the edge `slot` of `cell`, and which end of that edge is the corner.
 *
 *         a | b      A step crosses the edge, and takes the next cell's other
 *        ---*---     edge at the corner *. So the walk visits a, b, c and d.
 *         d | c
 */
typedef struct tlri_corner_walk {
    tlr_cell cell;
    uint32_t slot;
    bool at_start; /* the corner is at the start of the edge, not at its end */
} tlri_corner_walk;

/* The other edge of the cell at the corner where `slot` starts or ends. */
TLRI_INLINE tlri_corner_walk tlri_other_edge_at_corner(const tlr_surface *surface, tlr_cell cell,
                                                       uint32_t slot, bool at_end) {
    uint32_t last = tlri_degree(surface, cell) - 1;
    if (at_end) return (tlri_corner_walk){cell, slot == last ? 0 : slot + 1, true};
    return (tlri_corner_walk){cell, slot ? slot - 1 : last, false};
}

/* Moves on to the next cell round the corner. Returns false at a boundary. */
bool tlri_corner_walk_step(const tlr_surface *surface, tlri_corner_walk *walk);

/* The half-edge of the walk's cell that starts at the walk's corner. */
TLRI_INLINE uint32_t tlri_corner_walk_edge(const tlr_surface *surface, tlri_corner_walk walk) {
    uint32_t edge = surface->first_edge[walk.cell] + walk.slot + !walk.at_start;
    return edge == surface->first_edge[walk.cell + 1] ? surface->first_edge[walk.cell] : edge;
}

/*
 * Returns the number of the corner at which each half-edge starts, or NULL when memory runs out.
 * Corners are numbered in order of first use.
 */
uint32_t *tlri_number_corners(const tlr_surface *surface, uint32_t *corner_count);

/*
 * Appends the cells along the boundary that has this gap, and marks its gaps in `walked`, a bit
 * for each half-edge. `cells` may be NULL. False when memory runs out.
 */
bool tlri_walk_boundary(const tlr_surface *surface, tlr_cell cell, uint32_t slot, uint64_t *walked,
                        tlri_cell_array *cells);

/* The steps of a stored surface, as a graph for tlri_bfs(). */
TLRI_INLINE tlri_graph tlri_stored_graph(const tlr_surface *surface) {
    return (tlri_graph){surface->info.cell_count, surface->first_edge, surface->neighbours};
}

enum { TLRI_UNVISITED, TLRI_SAME_ORIENTATION, TLRI_OPPOSITE_ORIENTATION };

/*
 * Lists the connected piece that holds `start` in `cells`, and returns its size. `sides` receives
 * each cell's orientation relative to `start`.
 */
uint32_t tlri_flood_fill_piece(const tlr_surface *surface, tlr_cell start, tlr_cell *cells,
                               uint8_t *sides, bool *orientable);

/* Fills surface->topology. False when memory runs out. */
bool tlri_derive_topology(tlr_surface *surface);

#endif
