/*
 * What tlr_query_searched_cells() reports. A kernel only notes where its nodes are, and they are
 * read afterwards, so a search that nobody watches pays nothing.
 */
#ifndef TLRI_CORE_SEARCHED_CELLS_H
#define TLRI_CORE_SEARCHED_CELLS_H

#include "base/platform.h"

#include <tilelore/surface.h>

/* The caller's array. `count` goes on rising after the array is full. */
typedef struct tlri_cell_output {
    tlr_cell *cells;
    size_t capacity, count;
} tlri_cell_output;

TLRI_INLINE void tlri_output_cell(tlri_cell_output *output, tlr_cell cell) {
    if (output->count < output->capacity) output->cells[output->count] = cell;
    output->count++;
}

/* `nodes` lies in the query's scratch memory. `list` is NULL if no search has run. */
typedef struct tlri_searched_cells {
    void (*list)(const void *nodes, tlri_cell_output *output);
    const void *nodes;
} tlri_searched_cells;

/* The `list` of a tlri_node_pool whose nodes are cells. */
void tlri_list_pooled_cells(const void *nodes, tlri_cell_output *output);

#endif
