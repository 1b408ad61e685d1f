/*
 * A* towards several ends, with the heuristic of the one goal that they lie around. The slack is
 * the greatest value of that heuristic on any end. The heuristic less the slack is then a
 * consistent lower bound on the cost to the cheapest end, so a search may stop once its least
 * estimate is the cost of its best path plus the slack. No kernel's inner loop needs to know of the
 * ends' shape.
 */
#ifndef TLRI_ASTAR_SLACK_H
#define TLRI_ASTAR_SLACK_H

#include "move/astar/heuristic.h"

/* The slack of the least of `count` heuristics. `ends` is NULL if the goal is the only end. */
TLRI_INLINE tlr_cost tlri_slack_of(const tlri_heuristic *heuristics, size_t count,
                                   const tlri_unique_cells *ends) {
    tlr_cost slack = 0;
    for (size_t i = 0; ends && count && !heuristics->exact && i < ends->cells.count; i++) {
        tlr_cost least = TLR_MAX_COST;
        for (size_t k = 0; k < count; k++) {
            tlr_cost estimate = tlri_heuristic_at(&heuristics[k], ends->cells.items[i]);
            least = TLRI_MIN(least, estimate);
        }
        slack = TLRI_MAX(slack, least);
    }
    return slack;
}

#endif
