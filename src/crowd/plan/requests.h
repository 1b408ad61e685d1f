/* From the caller's requests to the units of a problem and their kinds of rules. */
#ifndef TLRI_PLAN_REQUESTS_H
#define TLRI_PLAN_REQUESTS_H

#include "crowd/plan/problem.h"
#include "move/goals/ends.h"

#include <tilelore/crowd_plan.h>

/* Zero it before its first use. */
typedef struct tlri_plan_ends {
    tlri_cell_array covered; /* the cells under all the units at their starts, or on their goals */
    tlri_map unit_of_cell;
    tlri_cell_array goals; /* for each unit, its goal or the cell in range of it that was chosen */

    /* Scratch for that choice. */
    tlri_goal_ends range;
    tlri_unique_cells reached;
    tlri_successors successors;
} tlri_plan_ends;

void tlri_plan_ends_release(tlri_plan_ends *ends, const tlr_allocator *allocator);

/*
 * Checks the requests, and compiles the problem up to its distances. Returns TLR_OK, an error, or
 * TLR_UNREACHABLE with the reason in `plan`.
 */
tlr_status tlri_plan_read_requests(tlri_plan_problem *problem, tlri_plan_ends *ends,
                                   tlr_query *query, const tlr_path_request *requests,
                                   tlr_crowd_plan *plan);

#endif
