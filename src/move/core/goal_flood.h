/*
 * A breadth-first flood backwards from a goal, which proves quickly that the goal is shut in. A
 * search from the start would learn that only after it had covered everything else in reach.
 *
 * The flood runs between slices of the search, one cell for every 16 nodes that the search
 * expands. So a goal in a pocket of n cells is settled in time proportional to n.
 */
#ifndef TLRI_CORE_GOAL_FLOOD_H
#define TLRI_CORE_GOAL_FLOOD_H

#include "move/rules/successors.h"

/* Zero it before its first use. */
typedef struct tlri_goal_flood {
    tlr_cell goal;
    const tlri_unique_cells *ends; /* if not NULL, the flood starts from all of these instead */
    uint64_t slice; /* the nodes in the search's current slice; 0 once the flood has stopped */
    uint64_t slice_left;
    tlri_unique_cells reached; /* the cells from which the goal can be reached */
    size_t expanded;
    tlri_successors predecessors;
} tlri_goal_flood;

void tlri_goal_flood_begin(tlri_goal_flood *flood, tlr_cell goal, const tlri_unique_cells *ends);
void tlri_goal_flood_release(tlri_goal_flood *flood, const tlr_allocator *allocator);

TLRI_INLINE void tlri_goal_flood_stop(tlri_goal_flood *flood) {
    flood->slice = 0;
}

/* How many nodes the search may expand, of its `budget`, before the flood's next turn. */
TLRI_INLINE uint64_t tlri_goal_flood_allowance(const tlri_goal_flood *flood, uint64_t budget) {
    return flood->slice ? TLRI_MIN(flood->slice_left, budget) : budget;
}

/*
 * Counts the nodes that the search has expanded, and floods on if its slice is over. Returns true
 * if the goal is shut in, and `reached` is then its whole pocket. Failures go to rules->status.
 */
bool tlri_goal_is_shut_in(tlri_goal_flood *flood, tlri_rules *rules, uint64_t expanded);

#endif
