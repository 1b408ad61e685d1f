/* A path as a kernel found it, and the post-processing that makes it the caller's path. */
#ifndef TLRI_CORE_RAW_PATH_H
#define TLRI_CORE_RAW_PATH_H

#include "move/straighten/digital_line.h"
#include "move/turns/turn_rules.h"

/* Where a cell of a path lies, for straighten_lattice.c. */
typedef struct tlri_path_point {
    tlri_place at; /* not wrapped, and doubled on hexes */
    int32_t edges; /* on squares, the steps so far, with each diagonal one counted twice */
} tlri_path_point;

/* Zero it at first. A kernel sets the first three members, and allocates with rules->allocator. */
typedef struct tlri_raw_path {
    tlri_cell_array cells; /* from start to goal, both included */
    tlr_cost cost;

    /*
     * On a square grid only: each cell lies along a row, column or diagonal from the one before,
     * and those between are left out. Where the grid wraps, a run is shorter than half the way
     * round.
     */
    bool sparse;

    bool styled; /* it has the look that was asked for already; finishing clears this */

    TLRI_ARRAY(tlri_arrival)
    arrivals; /* one for each cell; from the label search or tlri_replay_path() */
    tlri_cell_array spare;
    tlri_unfolded_path unfolded, undo;
    TLRI_ARRAY(tlri_place) bends;
    TLRI_ARRAY(tlri_path_point) points;
    tlri_successors successors;
    tlr_path path;
} tlri_raw_path;

void tlri_raw_path_release(tlri_raw_path *raw, const tlr_allocator *allocator);

/* Copies what a kernel sets. False when memory runs out. */
bool tlri_raw_path_copy(tlri_raw_path *raw, const tlri_raw_path *source,
                        const tlr_allocator *allocator);

/*
 * Walks a path that lists every cell, with no movement points, and writes its arrivals. Returns its
 * cost, or TLR_COST_INFINITE if a step is not legal or memory runs out.
 */
tlr_cost tlri_replay_path(tlri_raw_path *raw, tlri_rules *rules);

/*
 * Leaves out the cells that the path runs straight through. `turn_of`, unless NULL, has an entry
 * for each cell and is shortened alike, and the last cell of each turn stays too.
 */
void tlri_keep_turning_points(tlri_raw_path *raw, tlri_rules *rules, uint32_t *turn_of);

/*
 * Points *path at the answer, and returns `status` or a failure. After TLR_FOUND and TLR_PARTIAL
 * the path is straightened and listed as the options ask; otherwise the path is empty.
 */
tlr_status tlri_raw_path_finish(tlri_raw_path *raw, tlri_rules *rules, tlr_status status,
                                const tlr_path **path);

#endif
