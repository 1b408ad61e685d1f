/* Nearest-neighbour search among the cells that pass a test. Nearness ignores walls. */
#ifndef TLRI_NEAREST_H
#define TLRI_NEAREST_H

#include "move/rules/successors.h"

/* Zero it before its first use, and set the first three members before each search. */
typedef struct tlri_nearest {
    bool (*accepts)(void *context, tlr_cell cell);
    void *context;
    uint64_t max_tests; /* the search gives up, with no cells, after about this many */

    tlri_cell_array cells; /* the answer: all that tie, in no order */
    tlri_unique_cells rings;
} tlri_nearest;

void tlri_nearest_release(tlri_nearest *nearest, const tlr_allocator *allocator);

/* Finds the accepted cells nearest to `cell`. A failure goes to rules->status. */
void tlri_nearest_to_cell(tlri_nearest *nearest, tlri_rules *rules, tlr_cell cell);

/*
 * Finds the cells nearest to any of the goals, of those where the unit may stop and that a search
 * has closed for at most `most`. It sets the first three members itself.
 */
void tlri_nearest_reached(tlri_nearest *nearest, tlri_rules *rules, const tlr_cell *goals,
                          size_t count, const tlri_node_pool *nodes, tlr_cost most);

#endif
