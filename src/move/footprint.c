#include "move/footprint.h"

bool tlri_footprint_begin(tlri_footprint *footprint, const tlr_allocator *allocator,
                          const tlr_surface *surface) {
    footprint->cells.count = 0;
    footprint->overhangs = false;
    return tlri_nodes_begin(&footprint->seen, allocator, surface->info.cell_count);
}

void tlri_footprint_release(tlri_footprint *footprint) {
    if (footprint->seen.allocator) tlri_free(footprint->seen.allocator, footprint->cells.items);
    tlri_nodes_release(&footprint->seen);
    *footprint = (tlri_footprint){0};
}

bool tlri_footprint_add(tlri_footprint *footprint, tlr_cell cell) {
    if (cell == TLR_NO_CELL) {
        footprint->overhangs = true;
        return true;
    }
    tlri_node *node = tlri_node_for(&footprint->seen, cell);
    if (!node) return false;
    return !tlri_node_improve(&footprint->seen, node, 0, TLR_NO_CELL) ||
           TLRI_PUSH(footprint->seen.allocator, &footprint->cells, cell);
}

static bool add_quadrant(tlri_footprint *footprint, const tlr_surface *surface, tlr_cell cell,
                         int32_t sign) {
    tlr_coords at = tlri_coords(surface, cell);
    for (int32_t corner = 1; corner < 4; corner++) {
        tlri_place place = {at.x + sign * (corner % 2), at.y + sign * (corner / 2)};
        if (!tlri_footprint_add(footprint, tlri_cell_at(surface, place, at.level))) return false;
    }
    return true;
}

static bool add_ring(tlri_footprint *footprint, const tlr_surface *surface, tlr_cell cell,
                     bool corners) {
    for (uint32_t slot = 0; slot < tlri_degree(surface, cell); slot++) {
        tlri_diagonal diagonal;
        if (!tlri_footprint_add(footprint, tlri_step(surface, cell, slot).cell)) return false;
        if (corners && tlri_find_diagonal(surface, cell, slot, &diagonal) &&
            !tlri_footprint_add(footprint, diagonal.across.cell)) {
            return false;
        }
    }
    return true;
}

bool tlri_footprint_spread(tlri_footprint *footprint, const tlr_surface *surface, uint32_t size,
                           tlri_way way) {
    bool square = tlri_is_square_grid(surface);
    size_t next = 0;
    for (uint32_t round = 1; round < size; round++) {
        for (size_t end = footprint->cells.count; next < end; next++) {
            tlr_cell cell = footprint->cells.items[next];
            if (!(square ? add_quadrant(footprint, surface, cell, way == TLRI_OUT ? 1 : -1)
                         : add_ring(footprint, surface, cell, false))) {
                return false;
            }
        }
    }
    return true;
}

bool tlri_footprint_surround(tlri_footprint *footprint, const tlr_surface *surface) {
    for (size_t i = 0, end = footprint->cells.count; i < end; i++) {
        if (!add_ring(footprint, surface, footprint->cells.items[i], true)) return false;
    }
    return true;
}

bool tlri_footprint_find(tlri_footprint *footprint, const tlr_allocator *allocator,
                         const tlr_surface *surface, uint32_t size, tlr_cell cell) {
    return tlri_footprint_begin(footprint, allocator, surface) &&
           tlri_footprint_add(footprint, cell) &&
           tlri_footprint_spread(footprint, surface, size, TLRI_OUT);
}
