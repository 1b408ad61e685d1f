#include "move/core/searched_cells.h"

#include "move/core/node_pool.h"

void tlri_list_pooled_cells(const void *nodes, tlri_cell_output *output) {
    const tlri_node_pool *pool = nodes;
    for (size_t page = 0; page < pool->pages.count; page++) {
        tlr_cell first = pool->pages.items[page] << TLRI_PAGE_BITS;
        for (tlr_cell cell = first; cell < first + TLRI_PAGE_CELLS; cell++) {
            if (tlri_node_reached(pool, tlri_node_of(pool, cell))) tlri_output_cell(output, cell);
        }
    }
}
