/*
 * The exact cost from any cell to one goal under a mover's own rules, worked out lazily from its
 * index. It is a perfect heuristic, and so a lower bound for any search that only forbids steps or
 * raises their costs. It depends on nothing but the world, the mover and the goal.
 */
#ifndef TLRI_INDEX_GOAL_DISTANCES_H
#define TLRI_INDEX_GOAL_DISTANCES_H

#include "move/index/tree_search.h"

/* Empty when zeroed. An edit of the world ends its use until it is begun again. */
typedef struct tlri_goal_distances {
    tlri_tree_search search;
    tlri_tree_question question;
    tlri_rules *rules; /* the caller's, which hear of a failure */

    /* For a cell, `cost` is an upper bound on its distance, found when `parent` was the epoch. */
    tlri_node_pool cells;
    uint32_t epoch;
    tlr_cost horizon; /* such a bound is exact if it and the cost to reach the cell sum to this */

    /* For a node, `cost` is the offset of its row, found when `parent` was its region's version. */
    tlri_node_pool nodes;
} tlri_goal_distances;

/*
 * `tree` is that of the mover in `rules`, and the unit can stand on the goal. With a `start`, the
 * work stays near the paths from there; with TLR_NO_CELL it spreads evenly, which suits many units.
 * Unless `ends` is NULL, the distances lead to the cheapest of those cells, which must outlast
 * them.
 */
tlr_status tlri_goal_distances_begin(tlri_goal_distances *distances, tlr_query *query,
                                     tlri_rules *rules, const tlri_separator_tree *tree,
                                     tlr_cell start, tlr_cell goal, const tlri_unique_cells *ends);
void tlri_goal_distances_release(tlri_goal_distances *distances, const tlr_allocator *allocator);

tlr_cost tlri_goal_distance_slowly(tlri_goal_distances *distances, tlr_cell cell, tlr_cost reached);

/*
 * The cost from `cell` to the goal, cut to TLR_MAX_COST, which also means that there is no path.
 * `reached` is the cost of some path from the start to `cell`, or 0 if there is no start. After a
 * failure, which goes to rules->status, it gives 0.
 */
TLRI_INLINE tlr_cost tlri_goal_distance(tlri_goal_distances *distances, tlr_cell cell,
                                        tlr_cost reached) {
    const tlri_node *known = tlri_node_of(&distances->cells, cell);
    if (tlri_node_reached(&distances->cells, known) && known->parent == distances->epoch &&
        reached + known->cost <= distances->horizon)
        return known->cost;
    return tlri_goal_distance_slowly(distances, cell, reached);
}

#endif
