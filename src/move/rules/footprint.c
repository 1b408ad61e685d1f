#include "move/rules/footprint.h"

static bool add_to_footprint(void *footprint, tlr_cell cell) {
    return tlri_unique_cells_add(footprint, cell);
}

bool tlri_footprint_spread(tlri_unique_cells *footprint, const tlr_surface *surface, uint32_t size,
                           tlri_step_direction way) {
    size_t grown = 0;
    for (uint32_t round = 1; round < size; round++) {
        if (!tlri_grow_footprints(surface, &footprint->cells, &grown, way, add_to_footprint,
                                  footprint))
            return false;
    }
    return true;
}

bool tlri_footprint_find_all(tlri_unique_cells *footprint, const tlr_allocator *allocator,
                             const tlr_surface *surface, uint32_t size, const tlr_cell *anchors,
                             size_t count) {
    return tlri_unique_cells_set(footprint, allocator, surface, anchors, count) &&
           tlri_footprint_spread(footprint, surface, size, TLRI_OUT);
}
