/*
 * tlr_find_path() and its relatives. This file takes a question through its stages, and select.c
 * picks the kernel for each search.
 */
#include "move/astar/astar.h"
#include "move/index/index.h"
#include "move/path_question.h"
#include "world/objects.h"

static void release_path_question(void *scratch, const tlr_allocator *allocator) {
    tlri_path_question *question = scratch;
    tlri_rules_release(&question->rules);
    tlri_raw_path_release(&question->best, allocator);
    tlri_raw_path_release(&question->trial, allocator);
    tlri_goal_ends_release(&question->ends);
    tlri_goal_sides_release(&question->sides, allocator);
    tlri_nearest_release(&question->nearest, allocator);
    tlri_goal_flood_release(&question->goal_flood, allocator);
}

static const tlri_scratch_kind path_question_kind = {sizeof(tlri_path_question),
                                                     release_path_question};

static const tlr_path no_path = {NULL, 0, TLR_COST_INFINITE, 0};

static tlr_status run_stage(tlri_path_question *question) {
    if (question->stage == TLRI_TO_SIDES) return tlri_search_sides(question);
    if (question->stage == TLRI_FLOODING) return tlri_flood_for_nearest(question);
    tlr_status status = tlri_search_ends(question, &question->best);
    return status == TLR_FOUND && question->stage == TLRI_TO_NEAREST ? TLR_PARTIAL : status;
}

/* Goes on to the stage after one that has failed. Returns TLR_OK, or else the answer. */
static tlr_status begin_next_stage(tlri_path_question *question) {
    tlri_rules *rules = &question->rules;
    if (rules->status < 0) return rules->status;
    if (question->stage == TLRI_TO_GOAL) {
        question->stage = TLRI_TO_SIDES;
        if (tlri_find_sides(&question->sides, rules, &question->goal, 1) == TLR_OK)
            tlri_aim_at_sides(question, TLR_COST_INFINITE);
    } else if (question->stage == TLRI_TO_SIDES && !question->has_searched) {
        question->stage = TLRI_TO_NEAREST;
        tlri_aim_at_nearest_cells(question);
    } else if (question->has_searched && rules->options.max_cost == TLR_COST_INFINITE &&
               tlr_query_kernel(question->job.query, NULL) == TLR_KERNEL_ASTAR) {
        return tlri_path_to_nearest_reached(question);
    } else {
        question->stage = TLRI_FLOODING;
    }
    return rules->status;
}

static tlr_status run_stages(tlri_path_question *question) {
    tlr_status status = TLR_OK;
    while (status == TLR_OK) {
        status = run_stage(question);
        if (status == TLR_UNREACHABLE && question->rules.options.nearest)
            status = begin_next_stage(question);
    }
    return status;
}

/* The search has spent `max_expanded`. Returns TLR_OK if A* is to find a partial path with as many.
 */
static tlr_status give_up_search(tlri_path_question *question) {
    if (!question->rules.options.nearest) return TLR_UNREACHABLE;
    if (question->best_score != TLR_COST_INFINITE) return TLR_PARTIAL;
    if (question->stage == TLRI_FLOODING || tlri_kernel_keeps_astar_nodes(question->paused_kernel))
        return tlri_path_to_nearest_reached(question);
    question->stage = TLRI_FLOODING;
    question->nodes_left = question->rules.options.max_expanded;
    return TLR_OK;
}

static tlr_status run_path_question(tlri_path_question *question, uint64_t pause_after) {
    tlr_status status = TLR_OK;
    for (uint64_t slice = pause_after ? pause_after : UINT64_MAX; status == TLR_OK;) {
        uint64_t budget = question->job.budget = TLRI_MIN(slice, question->nodes_left);
        status = run_stages(question);
        slice -= budget - question->job.budget;
        question->nodes_left -= budget - question->job.budget;
        if (status == TLR_PAUSED && !question->nodes_left) status = give_up_search(question);
    }
    return status;
}

static tlr_status start_path_question(tlri_path_question *question, uint64_t pause_after) {
    if (!tlri_can_stand(&question->rules, question->rules.start)) return TLR_UNREACHABLE;
    tlri_aim_at_goal(question);
    return run_path_question(question, pause_after);
}

/* Rises with each change that makes a paused search start again. */
static uint64_t revision_seen_by(const tlri_rules *rules) {
    const tlr_world *world = rules->world;
    return world->index_revision +
           (rules->ignores_moving_objects ? tlri_terrain_revision(world) : world->revision);
}

static tlr_status finish_path(tlri_path_question *question, tlr_status status,
                              const tlr_path **path) {
    bool found = status == TLR_FOUND || status == TLR_PARTIAL;
    if (found) question->best.cost = tlri_true_cost(&question->rules, question->best.cost);
    status = tlri_raw_path_finish(&question->best, &question->rules, status, path);
    question->paused = status == TLR_PAUSED;
    question->revision = revision_seen_by(&question->rules);
    return status;
}

static tlr_status get_path_question(tlr_query *query, const tlr_path **path,
                                    tlri_path_question **question) {
    if (path) *path = &no_path;
    tlr_status status = tlri_check_question(query, path, "the path");
    if (status < 0) return status;
    *question = tlri_query_scratch(query, &path_question_kind);
    if (!*question) return TLRI_OUT_OF_MEMORY(&query->error);
    (*question)->job.query = query;
    (*question)->job.rules = &(*question)->rules;
    return TLR_OK;
}

/* Above the multiplier 1, an index holds only a bound on the average. */
static bool may_search_by_average(const tlri_rules *rules) {
    return tlri_can_average_diagonals(rules) &&
           (rules->factors.least <= TLRI_FACTOR_ONE || !tlri_tree_of(rules->options.mover));
}

/* Checks the start, the goal and the options. */
static tlr_status begin_path_question(tlri_path_question *question, tlr_cell from, tlr_cell to,
                                      const tlr_path_options *options) {
    tlr_query *query = question->job.query;
    question->paused = question->flood_has_begun = question->shut_in = question->has_searched =
        false;
    question->start_job = tlri_run_path_job;
    question->paused_kernel = NULL;
    question->job.searched.list = NULL;
    question->goal = to;
    question->stage = TLRI_TO_GOAL;
    question->best_score = TLR_COST_INFINITE;
    tlr_status status = tlri_check_ends(query, from, to);
    if (status == TLR_OK) status = tlri_rules_resolve(&question->rules, query, options, from);
    if (status != TLR_OK) return status;
    if (may_search_by_average(&question->rules)) tlri_average_diagonals(&question->rules);
    options = &question->rules.options;
    question->job.max_cost = tlri_limit_for_kernels(&question->rules, options->max_cost);
    question->nodes_left = options->max_expanded ? options->max_expanded : UINT64_MAX;
    return TLR_OK;
}

tlr_status tlr_find_path(tlr_query *query, tlr_cell from, tlr_cell to,
                         const tlr_path_options *rules, const tlr_path **path) {
    tlri_path_question *question;
    tlr_status status = get_path_question(query, path, &question);
    if (status == TLR_OK) status = begin_path_question(question, from, to, rules);
    if (status != TLR_OK) return status;
    return finish_path(question, start_path_question(question, question->rules.options.pause_after),
                       path);
}

tlr_status tlr_resume_path(tlr_query *query, uint64_t pause_after, const tlr_path **path) {
    tlri_path_question *question;
    tlr_status status = get_path_question(query, path, &question);
    if (status != TLR_OK) return status;
    if (!question->paused)
        return TLRI_FAIL(&query->error, TLR_ERROR_STALE, "the query has no paused search");
    if (question->revision == revision_seen_by(&question->rules))
        return finish_path(question, run_path_question(question, pause_after), path);
    tlri_rules *rules = &question->rules;
    status = begin_path_question(question, rules->start, question->goal, &rules->options);
    return status == TLR_OK
               ? finish_path(question, start_path_question(question, pause_after), path)
               : status;
}

size_t tlr_query_searched_cells(tlr_query *query, tlr_cell *cells, size_t capacity) {
    tlri_cell_output output = {NULL, cells ? capacity : 0, 0};
    output.cells = cells;
    const tlri_path_question *question =
        query ? tlri_query_scratch(query, &path_question_kind) : NULL;
    if (question && question->job.searched.list && query->expanded)
        question->job.searched.list(question->job.searched.nodes, &output);
    return output.count;
}

/* Costs matter only under a limit on them. */
static tlr_status search_for_any_path(tlri_path_question *question) {
    tlr_path_options *options = &question->rules.options;
    if (!tlri_can_stand(&question->rules, question->rules.start)) return TLR_UNREACHABLE;
    options->nearest = false;
    options->look = TLR_LOOK_ANY;
    bool joined = tlri_aim_at_goal(question) == TLRI_JOINED;
    if (options->max_cost == TLR_COST_INFINITE) {
        if (joined) return TLR_FOUND;
        options->turn_cost = options->rotation_cost = 0;
        if (!options->step_cost) tlri_average_diagonals(&question->rules);
        question->start_job = tlri_run_reach_job;
    }
    return run_path_question(question, 0);
}

tlr_status tlr_check_reach(tlr_query *query, tlr_cell from, tlr_cell to,
                           const tlr_path_options *rules) {
    const tlr_path *unused;
    tlri_path_question *question;
    tlr_status status = get_path_question(query, &unused, &question);
    if (status == TLR_OK) status = begin_path_question(question, from, to, rules);
    if (status != TLR_OK) return status;
    status = search_for_any_path(question);
    return question->rules.status < 0 ? question->rules.status : status;
}
