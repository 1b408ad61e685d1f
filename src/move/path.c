/*
 * tlr_find_path() and its relatives. This file settles what needs no search, and picks the target
 * when the goal is out of reach. select.c picks the kernel that searches for each target.
 */
#include "move/astar/astar.h"
#include "move/core/goal_flood.h"
#include "move/index/index.h"
#include "move/mover/island_links.h"
#include "move/nearest.h"
#include "move/select.h"
#include "world/objects.h"

/* If more cells than this tie as nearest to a goal, one flood is cheaper than a search for each. */
enum { MOST_TARGETS = 12 };

typedef struct path_question {
    tlri_rules rules;
    tlr_cell goal;
    tlri_raw_path best, trial; /* `trial` leads to a target after the first */

    /* The goal, or the cells that tie as nearest to it. With none, a flood finds those cells. */
    tlr_cell targets[MOST_TARGETS];
    size_t target_count, tried;
    tlri_reachable_islands islands;
    tlri_nearest nearest;

    tlri_goal_flood goal_flood;
    bool shut_in; /* the flood has found the goal's pocket */

    tlri_path_job job;
    tlri_path_starter start_job;
    const tlri_path_kernel *paused_kernel; /* NULL unless a search for a target has paused */
    bool flooding, paused;
    uint64_t revision; /* from revision_seen_by(), at the pause */
} path_question;

static void release_path_question(void *scratch, const tlr_allocator *allocator) {
    path_question *question = scratch;
    tlri_rules_release(&question->rules);
    tlri_raw_path_release(&question->best, allocator);
    tlri_raw_path_release(&question->trial, allocator);
    tlri_nearest_release(&question->nearest, allocator);
    tlri_goal_flood_release(&question->goal_flood, allocator);
}

static const tlri_scratch_kind path_question_kind = {sizeof(path_question), release_path_question};

static const tlr_path no_path = {NULL, 0, TLR_COST_INFINITE, 0};

/* ---- One target ---- */

static tlr_status path_of_one_cell(tlri_rules *rules, tlri_raw_path *raw) {
    raw->cells.count = 0;
    raw->cost = 0;
    raw->sparse = raw->styled = false;
    return TLRI_PUSH(rules->allocator, &raw->cells, rules->start) ? TLR_FOUND
                                                                  : tlri_rules_out_of_memory(rules);
}

/* Even a unit that is on its goal needs a search if it must turn, as a loop may be cheaper. */
static bool must_turn_on_the_spot(const tlri_rules *rules) {
    return tlri_prices_turning(rules) && rules->options.start_facing != TLR_ANY_FACING &&
           rules->options.end_facing != TLR_ANY_FACING;
}

/* Starts or resumes the job, for at most `allowance` nodes. Returns how many it expanded. */
static uint64_t run_slice(path_question *question, uint64_t allowance) {
    tlri_path_job *job = &question->job;
    uint64_t held_back = job->budget - allowance;
    job->budget = allowance;
    const tlri_path_kernel *kernel = question->paused_kernel;
    if (kernel) {
        kernel = tlri_resume_path_job(kernel, job);
    } else {
        kernel = question->start_job(job);
    }
    question->paused_kernel = job->status == TLR_PAUSED ? kernel : NULL;
    uint64_t expanded = allowance - job->budget;
    job->budget += held_back;
    return expanded;
}

static tlr_status search_target(path_question *question, tlr_cell target, tlri_raw_path *raw) {
    if (target == question->rules.start && !must_turn_on_the_spot(&question->rules))
        return path_of_one_cell(&question->rules, raw);
    tlri_path_job *job = &question->job;
    tlri_goal_flood *flood = &question->goal_flood;
    job->goal = target;
    job->raw = raw;
    do {
        uint64_t expanded = run_slice(question, tlri_goal_flood_allowance(flood, job->budget));
        if (job->status != TLR_PAUSED) break;
        if (tlri_goal_is_shut_in(flood, &question->rules, expanded)) {
            question->shut_in = true;
            question->paused_kernel = NULL;
            return TLR_UNREACHABLE;
        }
    } while (job->budget);
    return job->status;
}

/* ---- A goal out of reach ---- */

static bool may_be_reached(void *context, tlr_cell cell) {
    path_question *question = context;
    return tlri_reachable_islands_may_hold(&question->islands, cell) &&
           !(question->shut_in && tlri_unique_cells_has(&question->goal_flood.reached, cell)) &&
           tlri_can_stand(&question->rules, cell);
}

/* Looks round the goal, but not for longer than it would take to flood all that is in reach. */
static void choose_nearest_targets(path_question *question) {
    tlri_rules *rules = &question->rules;
    tlri_nearest *nearest = &question->nearest;
    question->islands = tlri_reachable_islands_from(question->job.query, rules, rules->start);
    bool closed_fog = rules->options.explored && rules->options.unknown == TLR_UNKNOWN_CLOSED;
    tlri_goal_flood_stop(&question->goal_flood);
    nearest->accepts = may_be_reached;
    nearest->context = question;
    nearest->max_tests = 4096 + (closed_fog ? 0 : 16 * question->islands.cell_count);
    tlri_nearest_to_cell(nearest, rules, question->goal);
    question->target_count = nearest->cells.count <= MOST_TARGETS ? nearest->cells.count : 0;
    for (size_t i = 0; i < question->target_count; i++)
        question->targets[i] = nearest->cells.items[i];
}

/* A* has reached every cell that it can. The path goes to the cheapest of the nearest ones. */
static tlr_status path_to_nearest_reached(path_question *question) {
    tlri_astar *search = tlri_astar_of(question->job.query);
    tlri_node_pool *nodes = tlri_astar_nodes(search);
    tlri_nearest_reached(&question->nearest, &question->rules, &question->goal, 1, nodes);
    const tlri_cell_array *ties = &question->nearest.cells;
    tlr_cell best = ties->count ? ties->items[0] : question->rules.start;
    for (size_t i = 1; i < ties->count; i++) {
        if (tlri_astar_cost(search, ties->items[i]) < tlri_astar_cost(search, best))
            best = ties->items[i];
    }
    question->best.styled = false;
    tlr_status status = tlri_astar_trace(search, best, &question->best);
    return status == TLR_FOUND ? TLR_PARTIAL : status;
}

static tlr_status flood_for_nearest(path_question *question) {
    tlri_path_job *job = &question->job;
    if (!question->target_count) job->goal = question->goal;
    (question->flooding ? tlri_astar_resume : tlri_astar_flood)(job);
    question->flooding = true;
    tlri_note_kernel(job->query, TLR_KERNEL_ASTAR);
    return job->status == TLR_UNREACHABLE ? path_to_nearest_reached(question) : job->status;
}

/* ---- The whole question ---- */

static tlr_status search_listed_targets(path_question *question) {
    for (; question->tried < question->target_count; question->tried++) {
        tlri_raw_path *raw = question->tried ? &question->trial : &question->best;
        tlr_status status = search_target(question, question->targets[question->tried], raw);
        if (status != TLR_FOUND) return status;
        if (raw->cost < question->best.cost &&
            !tlri_raw_path_copy(&question->best, raw, question->rules.allocator)) {
            return tlri_rules_out_of_memory(&question->rules);
        }
    }
    return question->targets[0] == question->goal ? TLR_FOUND : TLR_PARTIAL;
}

static tlr_status search_targets(path_question *question) {
    while (!question->flooding && question->target_count) {
        bool was_shut_in = question->shut_in;
        tlr_status status = search_listed_targets(question);
        if (status != TLR_UNREACHABLE || !question->rules.options.nearest) return status;
        if (question->shut_in != was_shut_in) {
            choose_nearest_targets(question);
        } else if (tlr_query_kernel(question->job.query, NULL) == TLR_KERNEL_ASTAR) {
            return path_to_nearest_reached(question);
        } else {
            break;
        }
    }
    return flood_for_nearest(question);
}

/* What passability and the mover's islands tell without a search. */
static tlri_reach check_reachable(path_question *question) {
    tlri_rules *rules = &question->rules;
    if (!tlri_can_stand(rules, rules->start) || !tlri_can_stand(rules, question->goal))
        return TLRI_CUT_OFF;
    tlri_reach reach = tlri_islands_reach(question->job.query, rules, rules->start, question->goal);
    if (reach == TLRI_JOINED) tlri_goal_flood_stop(&question->goal_flood);
    return reach;
}

static tlr_status start_search(path_question *question) {
    if (check_reachable(question) == TLRI_CUT_OFF) {
        tlri_rules *rules = &question->rules;
        if (!rules->options.nearest || !tlri_can_stand(rules, rules->start)) return TLR_UNREACHABLE;
        choose_nearest_targets(question);
    }
    return search_targets(question);
}

/* Rises with each change that makes a paused search start again. */
static uint64_t revision_seen_by(const tlri_rules *rules) {
    const tlr_world *world = rules->world;
    return world->index_revision +
           (rules->ignores_moving_objects ? tlri_terrain_revision(world) : world->revision);
}

static tlr_status finish_path(path_question *question, tlr_status status, const tlr_path **path) {
    bool found = status == TLR_FOUND || status == TLR_PARTIAL;
    if (found && question->rules.pricing == TLRI_DIAGONALS_AVERAGED)
        question->best.cost = tlri_round_average(&question->rules, question->best.cost);
    status = tlri_raw_path_finish(&question->best, &question->rules, status, path);
    question->paused = status == TLR_PAUSED;
    question->revision = revision_seen_by(&question->rules);
    return status;
}

static tlr_status get_path_question(tlr_query *query, const tlr_path **path,
                                    path_question **question) {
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

/* Checks the ends and the options, and makes the goal the only target. */
static tlr_status begin_path_question(path_question *question, tlr_cell from, tlr_cell to,
                                      const tlr_path_options *options) {
    tlr_query *query = question->job.query;
    question->paused = question->flooding = question->shut_in = false;
    question->start_job = tlri_run_path_job;
    tlri_goal_flood_begin(&question->goal_flood, to);
    question->paused_kernel = NULL;
    question->goal = question->targets[0] = to;
    question->target_count = 1;
    question->tried = 0;
    tlr_status status = tlri_check_ends(query, from, to);
    if (status == TLR_OK) status = tlri_rules_resolve(&question->rules, query, options, from);
    if (status == TLR_OK && may_search_by_average(&question->rules))
        tlri_average_diagonals(&question->rules);
    return status;
}

static void set_budget(path_question *question, uint64_t pause_after) {
    question->job.budget = pause_after ? pause_after : UINT64_MAX;
}

tlr_status tlr_find_path(tlr_query *query, tlr_cell from, tlr_cell to,
                         const tlr_path_options *rules, const tlr_path **path) {
    path_question *question;
    tlr_status status = get_path_question(query, path, &question);
    if (status == TLR_OK) status = begin_path_question(question, from, to, rules);
    if (status != TLR_OK) return status;
    set_budget(question, question->rules.options.pause_after);
    return finish_path(question, start_search(question), path);
}

tlr_status tlr_resume_path(tlr_query *query, uint64_t pause_after, const tlr_path **path) {
    path_question *question;
    tlr_status status = get_path_question(query, path, &question);
    if (status != TLR_OK) return status;
    if (!question->paused)
        return TLRI_FAIL(&query->error, TLR_ERROR_STALE, "the query has no paused search");
    set_budget(question, pause_after);
    if (question->revision == revision_seen_by(&question->rules))
        return finish_path(question, search_targets(question), path);
    tlri_rules *rules = &question->rules;
    status = begin_path_question(question, rules->start, question->goal, &rules->options);
    return status == TLR_OK ? finish_path(question, start_search(question), path) : status;
}

static tlr_status search_for_any_path(path_question *question) {
    tlr_path_options *options = &question->rules.options;
    options->pause_after = 0;
    options->turn_cost = options->rotation_cost = 0;
    if (!options->step_cost) tlri_average_diagonals(&question->rules);
    options->look = TLR_LOOK_ANY;
    set_budget(question, 0);
    question->start_job = tlri_run_reach_job;
    return search_target(question, question->goal, &question->best);
}

tlr_status tlr_check_reach(tlr_query *query, tlr_cell from, tlr_cell to,
                           const tlr_path_options *rules) {
    const tlr_path *unused;
    path_question *question;
    tlr_status status = get_path_question(query, &unused, &question);
    if (status == TLR_OK) status = begin_path_question(question, from, to, rules);
    if (status != TLR_OK) return status;
    tlri_reach reach = check_reachable(question);
    status = reach == TLRI_PERHAPS  ? search_for_any_path(question)
             : reach == TLRI_JOINED ? TLR_FOUND
                                    : TLR_UNREACHABLE;
    return question->rules.status < 0 ? question->rules.status : status;
}
