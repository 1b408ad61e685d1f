/*
 * A* (Hart, Nilsson and Raphael, 1968), under any rules and on any surface. It is the kernel that
 * answers when no faster one applies. It can pause after any expansion and go on later.
 */
#ifndef TLRI_ASTAR_ASTAR_H
#define TLRI_ASTAR_ASTAR_H

#include "move/astar/label_search.h"
#include "move/core/path_job.h"

/* Empty when zeroed. */
typedef struct tlri_astar {
    tlri_rules *rules;
    tlri_heuristic heuristic;
    tlr_cell goal;                 /* TLR_NO_CELL to reach all that can be reached */
    const tlri_unique_cells *ends; /* as in tlri_path_job */
    tlr_cell last;                 /* the cheapest end so far, or TLR_NO_CELL */
    tlr_cost slack, bound;         /* the search ends at a key above the bound */
    tlr_cost max_cost;             /* dearer cells are not expanded */
    uint64_t budget;               /* how many more cells it may expand before it pauses */
    tlri_node_pool nodes;
    tlri_open_list queue;
    tlri_successors successors;
    tlri_label_search labels; /* takes over where a node is more than a cell */
} tlri_astar;

void tlri_astar_release(tlri_astar *search, const tlr_allocator *allocator);

/* The path kernel, which never declines. It keeps its state in the query, where it can pause. */
bool tlri_astar_find(tlri_path_job *job);
bool tlri_astar_resume(tlri_path_job *job);

/* Like tlri_astar_find(), with distances from a prepared index as the heuristic. */
bool tlri_astar_find_guided(tlri_path_job *job, struct tlri_goal_distances *exact);

/*
 * The kernel for long trips over terrain (bucket_astar.c). It may decline even after a pause, and
 * does so if the goal is out of reach and the nearest cell is wanted.
 */
bool tlri_bucket_astar_find(tlri_path_job *job);
bool tlri_bucket_astar_resume(tlri_path_job *job);

/* For a job with one goal: breaks ties as the index does, and never pauses (canonical_astar.c). */
bool tlri_canonical_astar_find(tlri_path_job *job);

/* The width of a bucket for the bucket A* and the next kernel, as tlri_bucket_ring_begin() takes
 * it. */
unsigned tlri_bucket_width_bits(const tlri_rules *rules);

/*
 * The kernel for long trips on which turning costs or diagonal steps are counted
 * (departure_astar.c). It may decline after a pause, as the bucket A* does.
 */
bool tlri_departure_astar_find(tlri_path_job *job);
bool tlri_departure_astar_resume(tlri_path_job *job);

/* Whether that kernel would take the job. If so, it may be given distances from an index. */
bool tlri_departure_astar_applies(const tlri_path_job *job);
bool tlri_departure_astar_find_guided(tlri_path_job *job, struct tlri_goal_distances *exact);

/* Like tlri_astar_find(), but reaches all that `max_cost` allows. It ends with TLR_UNREACHABLE. */
bool tlri_astar_flood(tlri_path_job *job);

/* The query's search. */
tlri_astar *tlri_astar_of(tlr_query *query);

/* After TLR_UNREACHABLE, these nodes are the reachable cells. */
TLRI_INLINE tlri_node_pool *tlri_astar_nodes(tlri_astar *search) {
    return tlri_states_of(search->rules) ? &search->labels.nodes : &search->nodes;
}

/* The least cost of one of those cells. */
TLRI_INLINE tlr_cost tlri_astar_cost(const tlri_astar *search, tlr_cell cell) {
    const tlri_label_search *labels = &search->labels;
    return tlri_states_of(search->rules)
               ? labels->labels.items[tlri_best_label(labels, cell)].arrival.time
               : tlri_node_of(&search->nodes, cell)->cost;
}

/* Writes the cheapest path to the goal that was found, or to any cell once all are reached. */
tlr_status tlri_astar_trace(const tlri_astar *search, tlr_cell last, tlri_raw_path *raw);

#endif
