/*
 * Roads, tolls and one-way edges. Each cell has a list of its edges that have any of the three, and
 * each such edge is in the lists of both its cells. An edge may also cross a corner of four
 * squares.
 */
#ifndef TLRI_WORLD_EDGE_COSTS_H
#define TLRI_WORLD_EDGE_COSTS_H

#include "world/world.h"

#include <tilelore/world_edges.h>

/* The factor of a road whose multiplier is 0. Searches need every step to cost something. */
enum { TLRI_FREE_ROAD = 1 };

typedef struct tlri_edge_entry {
    uint32_t next; /* a list rises by `to`, and ends with 0 */
    tlr_cell to;
    int32_t road; /* its factor, or 0 if there is no road */
    int32_t toll; /* the toll costs this times TLRI_STRAIGHT */
    bool no_exit, no_entry;
} tlri_edge_entry;

/* Record 0 is all zeros, and so describes a plain edge. The world has edge costs. */
TLRI_INLINE const tlri_edge_entry *tlri_edge_numbered(const tlr_world *world, uint32_t index) {
    return (const tlri_edge_entry *)world->edge_costs.pool.records + index;
}

/* Loops over the edges of a cell, in a world that has edge costs. */
#define TLRI_FOR_EDGES(edge, world, cell)                                                          \
    for (const tlri_edge_entry *(edge) =                                                           \
             tlri_edge_numbered(world, (world)->edge_costs.first[cell]);                           \
         (edge) != tlri_edge_numbered(world, 0); (edge) = tlri_edge_numbered(world, (edge)->next))

TLRI_INLINE bool tlri_has_edges(const tlr_world *world, tlr_cell cell) {
    return world->edge_costs.pool.used && tlri_bit(world->edge_costs.marked, cell);
}

/* The edge between two cells, which is a plain one if they have none. */
TLRI_INLINE const tlri_edge_entry *tlri_edge_between(const tlr_world *world, tlr_cell from,
                                                     tlr_cell to) {
    static const tlri_edge_entry plain = {0};
    if (!tlri_has_edges(world, from)) return &plain;
    TLRI_FOR_EDGES(edge, world, from) {
        if (edge->to == to) return edge;
    }
    return &plain;
}

/* The first cell from `from` up to `end` that has edges, or `end`. It skips empty ground quickly.
 */
tlr_cell tlri_next_cell_with_edges(const tlr_world *world, tlr_cell from, tlr_cell end);

/*
 * Makes room for so many more edges, and so many more distinct costs of roads and of tolls, so that
 * setting them cannot fail.
 */
bool tlri_edge_costs_reserve(tlr_world *world, size_t more_edges, size_t more_costs);

#endif
