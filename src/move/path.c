/*
 * tlr_find_path() and its relatives. This file settles what needs no search, and picks the cells to
 * search for. select.c picks the kernel for each search.
 */
#include "move/astar/astar.h"
#include "move/core/goal_flood.h"
#include "move/goals/ends.h"
#include "move/goals/sides.h"
#include "move/index/index.h"
#include "move/nearest.h"
#include "move/select.h"
#include "world/objects.h"

/* A question goes through these in order, until one finds a path. All but the first are `nearest`.
 */
typedef enum path_stage {
    TO_GOAL,    /* the goal's own ends */
    TO_SIDES,   /* the sides of a blocked goal */
    TO_NEAREST, /* the cells that tie as nearest to the goal, of those that may be in reach */
    FLOODING    /* all that is in reach */
} path_stage;

typedef struct path_question {
    tlri_rules rules;
    tlr_cell goal;
    path_stage stage;
    tlri_raw_path best, trial; /* `trial` leads to a side */

    tlri_goal_ends ends; /* its `cells` serve every stage */
    tlri_goal_sides sides;
    tlr_cost best_score; /* the cost of `best` plus its side's penalty */
    tlri_reachable_islands islands;
    tlri_nearest nearest;

    tlri_goal_flood goal_flood;
    bool shut_in;      /* the flood has found the pocket of the last search's ends */
    bool has_searched; /* the last search failed only after it had covered all that it could */

    tlri_path_job job;
    tlri_path_starter start_job;
    const tlri_path_kernel *paused_kernel; /* NULL unless a search for ends has paused */
    uint64_t nodes_left;                   /* of `max_expanded` */
    bool flood_has_begun, paused;
    uint64_t revision; /* from revision_seen_by(), at the pause */
} path_question;

static void release_path_question(void *scratch, const tlr_allocator *allocator) {
    path_question *question = scratch;
    tlri_rules_release(&question->rules);
    tlri_raw_path_release(&question->best, allocator);
    tlri_raw_path_release(&question->trial, allocator);
    tlri_goal_ends_release(&question->ends);
    tlri_goal_sides_release(&question->sides, allocator);
    tlri_nearest_release(&question->nearest, allocator);
    tlri_goal_flood_release(&question->goal_flood, allocator);
}

static const tlri_scratch_kind path_question_kind = {sizeof(path_question), release_path_question};

static const tlr_path no_path = {NULL, 0, TLR_COST_INFINITE, 0};

/* ---- One search ---- */

/* The kernels may price diagonal steps that alternate by their average. */
static tlr_cost limit_for_kernels(const tlri_rules *rules, tlr_cost limit) {
    return rules->pricing == TLRI_DIAGONALS_AVERAGED ? tlri_average_limit(rules, limit) : limit;
}

static tlr_cost true_cost(const tlri_rules *rules, tlr_cost cost) {
    return rules->pricing == TLRI_DIAGONALS_AVERAGED ? tlri_round_average(rules, cost) : cost;
}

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

/* Runs or resumes the search for the job's ends. A job with none has TLR_NO_CELL as its goal. */
static tlr_status search_ends(path_question *question, tlri_raw_path *raw) {
    tlri_path_job *job = &question->job;
    tlri_goal_flood *flood = &question->goal_flood;
    if (job->goal == TLR_NO_CELL) return TLR_UNREACHABLE;
    if (!job->ends && job->goal == question->rules.start &&
        !must_turn_on_the_spot(&question->rules))
        return path_of_one_cell(&question->rules, raw);
    job->raw = raw;
    do {
        uint64_t expanded = run_slice(question, tlri_goal_flood_allowance(flood, job->budget));
        if (job->status != TLR_PAUSED) break;
        if (tlri_goal_is_shut_in(flood, &question->rules, expanded)) {
            question->shut_in = true;
            question->has_searched = false;
            question->paused_kernel = NULL;
            return TLR_UNREACHABLE;
        }
    } while (job->budget);
    question->has_searched = job->status == TLR_UNREACHABLE;
    return job->status;
}

/* Makes the cells of question->ends those of the job. */
static void aim_at_ends(path_question *question) {
    const tlri_unique_cells *ends = &question->ends.cells;
    tlri_path_job *job = &question->job;
    tlr_cell start = question->rules.start;
    job->ends = NULL;
    if (tlri_unique_cells_has(ends, start) && !must_turn_on_the_spot(&question->rules)) {
        job->goal = start;
    } else if (ends->cells.count > 1) {
        job->goal = question->goal, job->ends = ends;
    } else {
        job->goal = ends->cells.count ? ends->cells.items[0] : TLR_NO_CELL;
    }
}

/* What the mover's islands tell of the job's ends. Unless they are joined, a flood watches them. */
static tlri_reach watch_ends(path_question *question) {
    tlri_path_job *job = &question->job;
    if (job->goal == TLR_NO_CELL) return TLRI_CUT_OFF;
    tlri_reach reach =
        tlri_islands_reach(job->query, job->rules, job->rules->start, tlri_ends_of(job).cells[0]);
    TLRI_ASSERT(reach != TLRI_CUT_OFF || !job->ends || job->rules->status < 0);
    if (reach == TLRI_CUT_OFF) job->goal = TLR_NO_CELL;
    question->shut_in = false;
    tlri_goal_flood_begin(&question->goal_flood, job->goal, job->ends);
    if (reach != TLRI_PERHAPS) tlri_goal_flood_stop(&question->goal_flood);
    return reach;
}

/* The unit can stand on the start. */
static tlri_reach aim_at_goal(path_question *question) {
    tlri_rules *rules = &question->rules;
    tlri_path_job *job = &question->job;
    job->ends = NULL;
    job->goal = TLR_NO_CELL;
    if (!tlri_has_goal_rules(&rules->options)) {
        if (tlri_can_stop(rules, question->goal)) job->goal = question->goal;
    } else if (tlri_find_targets(&question->ends, rules, &question->goal, 1) == TLR_OK &&
               tlri_list_ends_for_search(&question->ends, job->query, rules) == TLR_OK) {
        aim_at_ends(question);
    }
    return watch_ends(question);
}

/* ---- The near side of a blocked goal ---- */

/* Aims at the sides whose penalty is below `below`, and no further than could beat the best so far.
 */
static void aim_at_sides(path_question *question, tlr_cost below) {
    tlri_rules *rules = &question->rules;
    tlri_path_job *job = &question->job;
    const tlri_goal_sides *sides = &question->sides;
    tlri_unique_cells *ends = &question->ends.cells;
    tlri_reachable_islands islands = tlri_reachable_islands_from(job->query, rules, rules->start);
    bool listed = tlri_unique_cells_begin(ends, rules->allocator, rules->surface);
    for (size_t i = 0; listed && i < sides->cells.cells.count && sides->penalties.items[i] < below;
         i++) {
        tlr_cell side = sides->cells.cells.items[i];
        if (tlri_reachable_islands_may_hold(&islands, side))
            listed = tlri_unique_cells_add(ends, side);
    }
    job->goal = TLR_NO_CELL;
    if (!listed) tlri_rules_out_of_memory(rules);
    if (!listed || !ends->cells.count) return;
    tlr_cost most =
        tlri_limit_plus(question->best_score, -tlri_penalty_of_side(sides, ends->cells.items[0]));
    job->max_cost = TLRI_MIN(job->max_cost, limit_for_kernels(rules, most));
    aim_at_ends(question);
    watch_ends(question);
}

/* Each search finds the cheapest side that is left. Only a nearer side can then score better. */
static tlr_status search_sides(path_question *question) {
    tlri_raw_path *trial = &question->trial;
    tlr_status status;
    while ((status = search_ends(question, trial)) == TLR_FOUND) {
        tlr_cost penalty =
            tlri_penalty_of_side(&question->sides, trial->cells.items[trial->cells.count - 1]);
        tlr_cost score = true_cost(&question->rules, trial->cost) + penalty;
        if (score <= question->best_score) {
            question->best_score = score;
            if (!tlri_raw_path_copy(&question->best, trial, question->rules.allocator))
                return tlri_rules_out_of_memory(&question->rules);
        }
        aim_at_sides(question, penalty);
    }
    return status == TLR_UNREACHABLE && question->best_score != TLR_COST_INFINITE ? TLR_PARTIAL
                                                                                  : status;
}

/* ---- The nearest cell in reach ---- */

static bool may_be_reached(void *context, tlr_cell cell) {
    path_question *question = context;
    return tlri_reachable_islands_may_hold(&question->islands, cell) &&
           !(question->shut_in && tlri_unique_cells_has(&question->goal_flood.reached, cell)) &&
           tlri_can_stop(&question->rules, cell);
}

/* Looks round the goal, but not for longer than it would take to flood all that is in reach. */
static void aim_at_nearest_cells(path_question *question) {
    tlri_rules *rules = &question->rules;
    tlri_nearest *nearest = &question->nearest;
    question->islands = tlri_reachable_islands_from(question->job.query, rules, rules->start);
    bool closed_fog = rules->options.explored && rules->options.unknown == TLR_UNKNOWN_CLOSED;
    tlri_goal_flood_stop(&question->goal_flood);
    nearest->accepts = may_be_reached;
    nearest->context = question;
    nearest->max_tests = 4096 + (closed_fog ? 0 : 16 * question->islands.cell_count);
    tlri_nearest_to_cell(nearest, rules, question->goal);
    if (tlri_unique_cells_set(&question->ends.cells, rules->allocator, rules->surface,
                              nearest->cells.items, nearest->cells.count)) {
        aim_at_ends(question);
    } else {
        tlri_rules_out_of_memory(rules);
    }
}

/* The path goes to the cheapest of the nearest cells that A* has reached. */
static tlr_status path_to_nearest_reached(path_question *question) {
    tlri_astar *search = tlri_astar_of(question->job.query);
    tlri_node_pool *nodes = tlri_astar_nodes(search);
    tlri_nearest_reached(&question->nearest, &question->rules, &question->goal, 1, nodes,
                         question->job.max_cost);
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
    job->goal = question->goal;
    (question->flood_has_begun ? tlri_astar_resume : tlri_astar_flood)(job);
    question->flood_has_begun = true;
    tlri_note_kernel(job->query, TLR_KERNEL_ASTAR);
    return job->status == TLR_UNREACHABLE ? path_to_nearest_reached(question) : job->status;
}

/* ---- The whole question ---- */

static tlr_status run_stage(path_question *question) {
    if (question->stage == TO_SIDES) return search_sides(question);
    if (question->stage == FLOODING) return flood_for_nearest(question);
    tlr_status status = search_ends(question, &question->best);
    return status == TLR_FOUND && question->stage == TO_NEAREST ? TLR_PARTIAL : status;
}

/* Goes on to the stage after one that has failed. Returns TLR_OK, or else the answer. */
static tlr_status begin_next_stage(path_question *question) {
    tlri_rules *rules = &question->rules;
    if (rules->status < 0) return rules->status;
    if (question->stage == TO_GOAL) {
        question->stage = TO_SIDES;
        if (tlri_find_sides(&question->sides, rules, &question->goal, 1) == TLR_OK)
            aim_at_sides(question, TLR_COST_INFINITE);
    } else if (question->stage == TO_SIDES && !question->has_searched) {
        question->stage = TO_NEAREST;
        aim_at_nearest_cells(question);
    } else if (question->has_searched && rules->options.max_cost == TLR_COST_INFINITE &&
               tlr_query_kernel(question->job.query, NULL) == TLR_KERNEL_ASTAR) {
        return path_to_nearest_reached(question);
    } else {
        question->stage = FLOODING;
    }
    return rules->status;
}

static tlr_status run_stages(path_question *question) {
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
static tlr_status give_up_search(path_question *question) {
    if (!question->rules.options.nearest) return TLR_UNREACHABLE;
    if (question->best_score != TLR_COST_INFINITE) return TLR_PARTIAL;
    if (question->stage == FLOODING || tlri_kernel_keeps_astar_nodes(question->paused_kernel))
        return path_to_nearest_reached(question);
    question->stage = FLOODING;
    question->nodes_left = question->rules.options.max_expanded;
    return TLR_OK;
}

static tlr_status run_path_question(path_question *question, uint64_t pause_after) {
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

static tlr_status start_path_question(path_question *question, uint64_t pause_after) {
    if (!tlri_can_stand(&question->rules, question->rules.start)) return TLR_UNREACHABLE;
    aim_at_goal(question);
    return run_path_question(question, pause_after);
}

/* Rises with each change that makes a paused search start again. */
static uint64_t revision_seen_by(const tlri_rules *rules) {
    const tlr_world *world = rules->world;
    return world->index_revision +
           (rules->ignores_moving_objects ? tlri_terrain_revision(world) : world->revision);
}

static tlr_status finish_path(path_question *question, tlr_status status, const tlr_path **path) {
    bool found = status == TLR_FOUND || status == TLR_PARTIAL;
    if (found) question->best.cost = true_cost(&question->rules, question->best.cost);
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

/* Checks the start, the goal and the options. */
static tlr_status begin_path_question(path_question *question, tlr_cell from, tlr_cell to,
                                      const tlr_path_options *options) {
    tlr_query *query = question->job.query;
    question->paused = question->flood_has_begun = question->shut_in = question->has_searched =
        false;
    question->start_job = tlri_run_path_job;
    question->paused_kernel = NULL;
    question->job.searched.list = NULL;
    question->goal = to;
    question->stage = TO_GOAL;
    question->best_score = TLR_COST_INFINITE;
    tlr_status status = tlri_check_ends(query, from, to);
    if (status == TLR_OK) status = tlri_rules_resolve(&question->rules, query, options, from);
    if (status != TLR_OK) return status;
    if (may_search_by_average(&question->rules)) tlri_average_diagonals(&question->rules);
    options = &question->rules.options;
    question->job.max_cost = limit_for_kernels(&question->rules, options->max_cost);
    question->nodes_left = options->max_expanded ? options->max_expanded : UINT64_MAX;
    return TLR_OK;
}

tlr_status tlr_find_path(tlr_query *query, tlr_cell from, tlr_cell to,
                         const tlr_path_options *rules, const tlr_path **path) {
    path_question *question;
    tlr_status status = get_path_question(query, path, &question);
    if (status == TLR_OK) status = begin_path_question(question, from, to, rules);
    if (status != TLR_OK) return status;
    return finish_path(question, start_path_question(question, question->rules.options.pause_after),
                       path);
}

tlr_status tlr_resume_path(tlr_query *query, uint64_t pause_after, const tlr_path **path) {
    path_question *question;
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
    tlri_cell_output output = {cells, cells ? capacity : 0, 0};
    const path_question *question = query ? tlri_query_scratch(query, &path_question_kind) : NULL;
    if (question && question->job.searched.list && query->expanded)
        question->job.searched.list(question->job.searched.nodes, &output);
    return output.count;
}

/* Costs matter only under a limit on them. */
static tlr_status search_for_any_path(path_question *question) {
    tlr_path_options *options = &question->rules.options;
    if (!tlri_can_stand(&question->rules, question->rules.start)) return TLR_UNREACHABLE;
    options->nearest = false;
    options->look = TLR_LOOK_ANY;
    bool joined = aim_at_goal(question) == TLRI_JOINED;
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
    path_question *question;
    tlr_status status = get_path_question(query, &unused, &question);
    if (status == TLR_OK) status = begin_path_question(question, from, to, rules);
    if (status != TLR_OK) return status;
    status = search_for_any_path(question);
    return question->rules.status < 0 ? question->rules.status : status;
}
