/* A whole plan: compile the requests, measure distances, find a first plan, and improve it. */
#include "base/defaults.h"
#include "crowd/plan/distances.h"
#include "crowd/plan/lacam.h"
#include "crowd/plan/lns.h"
#include "crowd/plan/prioritized.h"
#include "crowd/plan/requests.h"

typedef struct crowd_planner {
    tlri_plan_problem problem;
    tlri_plan_ends ends;
    tlri_plan_distances distances;
    tlri_lacam lacam;
    tlri_replanner replanner;
    tlri_prioritized prioritized;
    tlri_lns lns;
    tlri_plan_solution solution;
    TLRI_ARRAY(tlr_timed_path) paths;
    tlr_crowd_plan plan;
} crowd_planner;

static void release_crowd_planner(void *scratch, const tlr_allocator *allocator) {
    crowd_planner *planner = scratch;
    tlri_plan_problem_release(&planner->problem, allocator);
    tlri_plan_ends_release(&planner->ends, allocator);
    tlri_plan_distances_release(&planner->distances, allocator);
    tlri_lacam_release(&planner->lacam, allocator);
    tlri_replanner_release(&planner->replanner, allocator);
    tlri_lns_release(&planner->lns, allocator);
    TLRI_FREE_ALL(allocator, planner->solution.paths.items, planner->solution.vertices.items,
                  planner->paths.items, planner->prioritized.queue.items);
}

static const tlri_scratch_kind crowd_planner_scratch = {sizeof(crowd_planner),
                                                        release_crowd_planner};

tlr_status tlr_crowd_plan_options_init(tlr_crowd_plan_options *options, size_t size) {
    static const tlr_crowd_plan_options defaults = TLR_CROWD_PLAN_OPTIONS;
    return tlri_copy_defaults(options, size, &defaults);
}

/* Sums the units' distances. Returns false, with the reason in the plan, if a goal is cut off. */
static bool find_lower_bound(const tlri_plan_problem *problem, tlr_crowd_plan *plan) {
    for (uint32_t unit = 0; unit < problem->unit_count; unit++) {
        if (problem->units.items[unit].distance == TLRI_PLAN_NONE) {
            *plan = (tlr_crowd_plan){.failure = TLR_PLAN_GOAL_CUT_OFF, .unit = unit};
            return false;
        }
        plan->lower_bound += problem->units.items[unit].distance;
    }
    return true;
}

/* Turns the solution's vertices into cells, in place. */
static bool publish_timed_paths(crowd_planner *planner) {
    const tlri_plan_problem *problem = &planner->problem;
    tlr_crowd_plan *plan = &planner->plan;
    if (!TLRI_RESERVE(problem->allocator, &planner->paths, problem->unit_count)) return false;
    for (uint32_t unit = 0; unit < problem->unit_count; unit++) {
        tlri_plan_path path = planner->solution.paths.items[unit];
        uint32_t *cells = planner->solution.vertices.items + path.first;
        for (uint32_t time = 0; time <= path.arrival; time++)
            cells[time] = problem->cell_of_vertex.items[cells[time]];
        planner->paths.items[unit] = (tlr_timed_path){cells, (size_t)path.arrival + 1};
        plan->steps = TLRI_MAX(plan->steps, path.arrival);
        plan->cost += path.arrival;
    }
    plan->paths = planner->paths.items;
    plan->count = problem->unit_count;
    return true;
}

/* Big units get prioritized planning first, with up to half of the budget. */
static tlr_status find_first_plan(crowd_planner *planner, uint64_t budget) {
    tlri_plan_problem *problem = &planner->problem;
    uint64_t *work = &planner->plan.search_work;
    if (problem->has_big_units) {
        if (!tlri_replanner_begin(&planner->replanner, problem, &planner->solution, budget / 2))
            return TLR_ERROR_MEMORY;
        tlr_status status = tlri_prioritized_search(&planner->prioritized, &planner->replanner);
        *work = budget / 2 - planner->replanner.sipp.work_left;
        if (status != TLR_UNREACHABLE) return status;
    }
    tlr_status status =
        tlri_lacam_search(&planner->lacam, problem, budget - *work, &planner->solution);
    *work += planner->lacam.work;
    return status;
}

static bool improve_plan(crowd_planner *planner, uint64_t budget) {
    uint64_t cost = 0;
    for (uint32_t unit = 0; unit < planner->problem.unit_count; unit++)
        cost += planner->solution.paths.items[unit].arrival;
    if (cost == planner->plan.lower_bound || cost >= budget) return true;
    if (!tlri_replanner_begin(&planner->replanner, &planner->problem, &planner->solution, budget) ||
        !tlri_lns_improve(&planner->lns, &planner->replanner))
        return false;
    planner->plan.improve_work = budget - planner->replanner.sipp.work_left;
    return true;
}

/* The only error is a lack of memory, which the caller reports. */
static tlr_status solve_crowd_plan(crowd_planner *planner, const tlr_crowd_plan_options *options) {
    tlri_plan_problem *problem = &planner->problem;
    tlr_crowd_plan *plan = &planner->plan;
    problem->random = tlri_mix(options->seed);
    if (!tlri_plan_measure_distances(&planner->distances, problem)) return TLR_ERROR_MEMORY;
    if (!find_lower_bound(problem, plan)) return TLR_UNREACHABLE;
    tlr_status status = find_first_plan(planner, options->search_budget);
    if (status == TLR_UNREACHABLE) plan->failure = TLR_PLAN_IMPOSSIBLE;
    if (status == TLR_PARTIAL) plan->failure = TLR_PLAN_BUDGET_SPENT;
    if (status != TLR_FOUND && status != TLR_PARTIAL) return status;
    if (status == TLR_FOUND && !improve_plan(planner, options->improve_budget))
        return TLR_ERROR_MEMORY;
    return publish_timed_paths(planner) ? status : TLR_ERROR_MEMORY;
}

tlr_status tlr_plan_crowd(tlr_query *query, const tlr_path_request *requests, size_t count,
                          const tlr_crowd_plan_options *options, const tlr_crowd_plan **plan) {
    static const tlr_crowd_plan empty = {0};
    if (plan) *plan = &empty;
    tlr_crowd_plan_options chosen = TLR_CROWD_PLAN_OPTIONS;
    tlr_status status = tlri_check_question(query, plan, "the plan");
    if (status == TLR_OK) status = tlri_read_options(&chosen, options, &query->error);
    if (status < 0) return status;
    if (count == 0) return TLR_FOUND;
    if (!requests) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the requests are NULL");
    if (count > query->world->cell_count)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "there are more units than cells");
    crowd_planner *planner = tlri_query_scratch(query, &crowd_planner_scratch);
    if (!planner) return TLRI_OUT_OF_MEMORY(&query->error);

    planner->plan = empty;
    planner->problem.allocator = &query->allocator;
    planner->problem.surface = query->world->surface;
    planner->problem.unit_count = (uint32_t)count;
    status =
        tlri_plan_read_requests(&planner->problem, &planner->ends, query, requests, &planner->plan);
    if (status < 0) return status;
    if (status == TLR_OK) status = solve_crowd_plan(planner, &chosen);
    if (status < 0) return TLRI_OUT_OF_MEMORY(&query->error);
    *plan = &planner->plan;
    return status;
}
