/*
 * Multi-agent pathfinding (MAPF): a whole plan of collision-free paths for many units at once, for
 * turn-based games, puzzles and warehouses. docs/crowd-plans.md shows how to use it.
 */
#ifndef TILELORE_CROWD_PLAN_H
#define TILELORE_CROWD_PLAN_H

#include <tilelore/move_batch.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How much work a plan may take. Start from TLR_CROWD_PLAN_OPTIONS. */
typedef struct tlr_crowd_plan_options {
    size_t struct_size;

    /*
     * The most work for finding a first plan. To try one step of the whole crowd costs 1 for each
     * unit, and 16 more. If any unit is big, up to half goes to planning the units one by one. The
     * search keeps about 4 bytes for each unit of work that it spends.
     */
    uint64_t search_budget;

    /*
     * The work to spend on lowering the cost of that plan, counted in the moves that single units
     * consider. All of it is spent, unless the cost comes down to the lower bound. To begin takes
     * as much work as the first plan costs, so a budget below that keeps the first plan.
     */
    uint64_t improve_budget;

    uint64_t seed; /* Another seed breaks ties in another way, and so gives another plan. */
} tlr_crowd_plan_options;

/* The default options: search for a few seconds at most, and improve for a few milliseconds. */
#define TLR_CROWD_PLAN_OPTIONS                                                                     \
    { sizeof(tlr_crowd_plan_options), 30000000, 50000, 0 }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_CROWD_PLAN_OPTIONS. */
TLR_API tlr_status tlr_crowd_plan_options_init(tlr_crowd_plan_options *options, size_t size);

/* Where one unit is at each step of a plan. The unit stays on its last cell from then on. */
typedef struct tlr_timed_path {
    const tlr_cell *cells; /* The unit's cell at step 0, 1, 2 and so on. A repeat is a wait. */
    size_t count;          /* The number of cells, which is at least 1. */
} tlr_timed_path;

/* Why a plan does not bring every unit to its goal. */
typedef enum tlr_plan_failure {
    TLR_PLAN_NO_FAILURE,    /* Every unit reaches its goal. */
    TLR_PLAN_START_BLOCKED, /* `unit` cannot stand at its start. */
    TLR_PLAN_GOAL_CUT_OFF,  /* `unit` could not reach its goal even if it were alone. */
    TLR_PLAN_GOALS_OVERLAP, /* `unit` and `other_unit` would overlap on their goals. */
    TLR_PLAN_IMPOSSIBLE,    /* Every arrangement was tried, and the units cannot get past. */
    TLR_PLAN_BUDGET_SPENT   /* The search budget ran out. A plan may exist or not. */
} tlr_plan_failure;

/* A plan. It belongs to the query, and lasts until that query's next question. */
typedef struct tlr_crowd_plan {
    const tlr_timed_path *paths; /* One path for each unit, in the order of the requests. */
    size_t count;                /* The number of paths, or 0 if no plan exists. */
    uint32_t steps;              /* The makespan: the step at which the last unit stops. */
    uint64_t cost;               /* The sum of the steps at which the units stop for good. */
    uint64_t lower_bound;        /* The sum of the fewest steps that each unit would need alone. */
    uint64_t search_work;        /* The part of the search budget that was spent. */
    uint64_t improve_work;       /* The part of the budget for improving that was spent. */
    tlr_plan_failure failure;    /* Why not every unit reaches its goal. */
    size_t unit, other_unit;     /* The indexes of the requests that `failure` names, or else 0. */
} tlr_crowd_plan;

/*
 * Plans paths for `count` units together. At each step every unit waits, or takes one step or link
 * that its own rules allow. No two units overlap, swap places or cross on diagonals. A plan counts
 * steps, so costs only break ties, and rules that need a cost or another goal are refused.
 * A unit whose goal has a range is given the cell in range that is fewest steps from its start, of
 * those that are left. `options` may be NULL for the defaults. Returns:
 *
 * TLR_FOUND           Every unit reaches its goal.
 * TLR_PARTIAL         The search budget ran out. The paths are free of collisions, and end in the
 *                     arrangement that had the most units on their goals.
 * TLR_UNREACHABLE     No plan exists, and the plan's `failure` says why.
 * TLR_ERROR_ARGUMENT  Two units overlap at their starts, or a rule is refused.
 */
TLR_API tlr_status tlr_plan_crowd(tlr_query *query, const tlr_path_request *requests, size_t count,
                                  const tlr_crowd_plan_options *options,
                                  const tlr_crowd_plan **plan);

#ifdef __cplusplus
}
#endif

#endif
