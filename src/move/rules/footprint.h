/* Lists of the footprints of world/footprint.h, whose memory follows the cells that they hold. */
#ifndef TLRI_RULES_FOOTPRINT_H
#define TLRI_RULES_FOOTPRINT_H

#include "move/core/unique_cells.h"
#include "world/footprint.h"

/*
 * With TLRI_OUT, takes the listed cells as anchors and adds their footprints. With TLRI_IN, adds
 * the anchors whose footprints hold a listed cell. Here and below, false means that memory ran out.
 */
bool tlri_footprint_spread(tlri_unique_cells *footprint, const tlr_surface *surface, uint32_t size,
                           tlri_step_direction way);

/* Replaces the list with the cells that units cover when they stand on `anchors`. */
bool tlri_footprint_find_all(tlri_unique_cells *footprint, const tlr_allocator *allocator,
                             const tlr_surface *surface, uint32_t size, const tlr_cell *anchors,
                             size_t count);

TLRI_INLINE bool tlri_footprint_find(tlri_unique_cells *footprint, const tlr_allocator *allocator,
                                     const tlr_surface *surface, uint32_t size, tlr_cell anchor) {
    return tlri_footprint_find_all(footprint, allocator, surface, size, &anchor, 1);
}

#endif
