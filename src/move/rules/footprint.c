#include "move/rules/footprint.h"

uint32_t tlri_footprint_growth(const tlr_surface *surface, tlr_cell cell, tlri_step_direction way,
                               tlr_cell next[TLR_MAX_DEGREE]) {
    if (!tlri_is_square_grid(surface)) {
        uint32_t degree = tlri_degree(surface, cell);
        for (uint32_t slot = 0; slot < degree; slot++)
            next[slot] = tlri_step(surface, cell, slot).cell;
        return degree;
    }
    tlr_coords at = tlri_coords(surface, cell);
    int32_t sign = way == TLRI_OUT ? 1 : -1;
    for (int32_t corner = 1; corner < 4; corner++) {
        tlri_place place = {at.x + sign * (corner % 2), at.y + sign * (corner / 2)};
        next[corner - 1] = tlri_cell_at(surface, place, at.level);
    }
    return 3;
}

bool tlri_footprint_spread(tlri_unique_cells *footprint, const tlr_surface *surface, uint32_t size,
                           tlri_step_direction way) {
    size_t grown = 0;
    for (uint32_t round = 1; round < size; round++) {
        for (size_t end = footprint->cells.count; grown < end; grown++) {
            tlr_cell next[TLR_MAX_DEGREE];
            uint32_t count =
                tlri_footprint_growth(surface, footprint->cells.items[grown], way, next);
            for (uint32_t i = 0; i < count; i++) {
                if (!tlri_unique_cells_add(footprint, next[i])) return false;
            }
        }
    }
    return true;
}

bool tlri_footprint_find_all(tlri_unique_cells *footprint, const tlr_allocator *allocator,
                             const tlr_surface *surface, uint32_t size, const tlr_cell *anchors,
                             size_t count) {
    return tlri_unique_cells_set(footprint, allocator, surface, anchors, count) &&
           tlri_footprint_spread(footprint, surface, size, TLRI_OUT);
}
