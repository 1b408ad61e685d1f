#include "move/core/unique_cells.h"

bool tlri_unique_cells_begin(tlri_unique_cells *list, const tlr_allocator *allocator,
                             const tlr_surface *surface) {
    list->cells.count = 0;
    list->met_boundary = false;
    return tlri_node_pool_begin(&list->seen, allocator, surface->info.cell_count);
}

void tlri_unique_cells_release(tlri_unique_cells *list) {
    if (list->seen.allocator) tlri_free(list->seen.allocator, list->cells.items);
    tlri_node_pool_release(&list->seen);
    *list = (tlri_unique_cells){0};
}

bool tlri_unique_cells_add(tlri_unique_cells *list, tlr_cell cell) {
    if (cell == TLR_NO_CELL) {
        list->met_boundary = true;
        return true;
    }
    tlri_node *node = tlri_node_for(&list->seen, cell);
    if (!node || !TLRI_RESERVE(list->seen.allocator, &list->cells, list->cells.count + 1))
        return false;
    if (tlri_node_improve(&list->seen, node, 0, (uint32_t)list->cells.count))
        list->cells.items[list->cells.count++] = cell;
    return true;
}

bool tlri_unique_cells_set(tlri_unique_cells *list, const tlr_allocator *allocator,
                           const tlr_surface *surface, const tlr_cell *cells, size_t count) {
    bool added = tlri_unique_cells_begin(list, allocator, surface);
    for (size_t i = 0; added && i < count; i++) added = tlri_unique_cells_add(list, cells[i]);
    return added;
}

bool tlri_unique_cells_add_neighbours(tlri_unique_cells *list, const tlr_surface *surface,
                                      size_t first) {
    for (size_t i = first, end = list->cells.count; i < end; i++) {
        tlr_cell cell = list->cells.items[i];
        for (uint32_t slot = 0; slot < tlri_degree(surface, cell); slot++) {
            tlri_diagonal diagonal;
            if (!tlri_unique_cells_add(list, tlri_step(surface, cell, slot).cell) ||
                (tlri_find_diagonal(surface, cell, slot, &diagonal) &&
                 !tlri_unique_cells_add(list, diagonal.across.cell))) {
                return false;
            }
        }
    }
    return true;
}
