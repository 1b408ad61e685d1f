/*
 * The kinds of doors. A door is a wall, in a cell or on an edge, that has a kind. The wall layers
 * say whether it is shut, so sight and the movers that cannot open it need not know of it.
 */
#ifndef TLRI_WORLD_DOORS_H
#define TLRI_WORLD_DOORS_H

#include "world/world.h"

#include <tilelore/world_edges.h>

TLRI_INLINE uint32_t tlri_cell_door(const tlr_world *world, tlr_cell cell) {
    return world->doors.cell_count ? world->doors.cells[cell] : 0;
}

TLRI_INLINE uint32_t tlri_edge_door(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    return world->doors.edge_count ? world->doors.edges[tlri_edge_index(world->surface, cell, slot)]
                                   : 0;
}

/* Makes room, so that setting any doors in cells, or on edges, cannot fail. */
bool tlri_doors_reserve(tlr_world *world, bool in_cells, bool on_edges);

#endif
