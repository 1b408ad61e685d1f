/*
 * A list of cells without repeats, in the order in which they were added. Its memory follows the
 * cells that it holds, and emptying it takes no longer than filling it did.
 */
#ifndef TLRI_CORE_UNIQUE_CELLS_H
#define TLRI_CORE_UNIQUE_CELLS_H

#include "move/core/node_pool.h"
#include "surface/surface.h"

/* Zero it before its first use. */
typedef struct tlri_unique_cells {
    tlri_cell_array cells;
    tlri_node_pool seen; /* a node's parent is its cell's index in `cells` */
    bool met_boundary;   /* TLR_NO_CELL was added */
} tlri_unique_cells;

/* Empties the list. Here and below, false means that memory ran out. */
bool tlri_unique_cells_begin(tlri_unique_cells *list, const tlr_allocator *allocator,
                             const tlr_surface *surface);
void tlri_unique_cells_release(tlri_unique_cells *list);

bool tlri_unique_cells_add(tlri_unique_cells *list, tlr_cell cell);

/* Replaces the list with these cells. */
bool tlri_unique_cells_set(tlri_unique_cells *list, const tlr_allocator *allocator,
                           const tlr_surface *surface, const tlr_cell *cells, size_t count);

/* Adds the neighbours of the listed cells from `first` on, across both edges and corners. */
bool tlri_unique_cells_add_neighbours(tlri_unique_cells *list, const tlr_surface *surface,
                                      size_t first);

TLRI_INLINE bool tlri_unique_cells_has(const tlri_unique_cells *list, tlr_cell cell) {
    return tlri_node_reached(&list->seen, tlri_node_of(&list->seen, cell));
}

/* The cell's index in `cells`, or TLR_NO_CELL if it is not listed. */
TLRI_INLINE uint32_t tlri_unique_cells_position(const tlri_unique_cells *list, tlr_cell cell) {
    const tlri_node *node = tlri_node_of(&list->seen, cell);
    return tlri_node_reached(&list->seen, node) ? node->parent : TLR_NO_CELL;
}

#endif
