/*
 * Footprints: the cells that a big unit covers. The cell that names its position is its anchor.
 *
 *     A # #        . # .      On a square grid the footprint is a square of `size` cells a side,
 *     # # #        # A #      anchored at its top left. On any other surface it is a disc: the
 *     # # #        . # .      cells within size - 1 steps of the anchor.
 *    size 3       size 2
 */
#ifndef TLRI_WORLD_FOOTPRINT_H
#define TLRI_WORLD_FOOTPRINT_H

#include "world/links.h"

/* Lists the cells that one round of spreading adds for `cell`, with TLR_NO_CELL for a boundary. */
uint32_t tlri_footprint_growth(const tlr_surface *surface, tlr_cell cell, tlri_step_direction way,
                               tlr_cell next[TLR_MAX_DEGREE]);

/* Appends a cell, which may be TLR_NO_CELL, unless it is listed. False when memory runs out. */
typedef bool tlri_cell_adder(void *list, tlr_cell cell);

/*
 * One round of spreading, which makes footprints one size larger. `cells` is the array that `add`
 * appends to, and its first `*grown` have been spread from already.
 */
TLRI_INLINE bool tlri_grow_footprints(const tlr_surface *surface, const tlri_cell_array *cells,
                                      size_t *grown, tlri_step_direction way, tlri_cell_adder *add,
                                      void *list) {
    for (size_t end = cells->count; *grown < end; ++*grown) {
        tlr_cell next[TLR_MAX_DEGREE];
        uint32_t count = tlri_footprint_growth(surface, cells->items[*grown], way, next);
        for (uint32_t i = 0; i < count; i++) {
            if (!add(list, next[i])) return false;
        }
    }
    return true;
}

#endif
