/* Where a path leads under `nearest`, when its goal cannot be reached. */
#include "move/astar/astar.h"
#include "move/path_question.h"

/* ---- The near side of a blocked goal ---- */

void tlri_aim_at_sides(tlri_path_question *question, tlr_cost below) {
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
    job->max_cost = TLRI_MIN(job->max_cost, tlri_limit_for_kernels(rules, most));
    tlri_aim_at_ends(question);
    tlri_watch_ends(question);
}

tlr_status tlri_search_sides(tlri_path_question *question) {
    tlri_raw_path *trial = &question->trial;
    tlr_status status;
    while ((status = tlri_search_ends(question, trial)) == TLR_FOUND) {
        tlr_cost penalty =
            tlri_penalty_of_side(&question->sides, trial->cells.items[trial->cells.count - 1]);
        tlr_cost score = tlri_true_cost(&question->rules, trial->cost) + penalty;
        if (score <= question->best_score) {
            question->best_score = score;
            if (!tlri_raw_path_copy(&question->best, trial, question->rules.allocator))
                return tlri_rules_out_of_memory(&question->rules);
        }
        tlri_aim_at_sides(question, penalty);
    }
    return status == TLR_UNREACHABLE && question->best_score != TLR_COST_INFINITE ? TLR_PARTIAL
                                                                                  : status;
}

/* ---- The nearest cell in reach ---- */

static bool may_be_reached(void *context, tlr_cell cell) {
    tlri_path_question *question = context;
    return tlri_reachable_islands_may_hold(&question->islands, cell) &&
           !(question->shut_in && tlri_unique_cells_has(&question->goal_flood.reached, cell)) &&
           tlri_can_stop(&question->rules, cell);
}

void tlri_aim_at_nearest_cells(tlri_path_question *question) {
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
        tlri_aim_at_ends(question);
    } else {
        tlri_rules_out_of_memory(rules);
    }
}

tlr_status tlri_path_to_nearest_reached(tlri_path_question *question) {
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

tlr_status tlri_flood_for_nearest(tlri_path_question *question) {
    tlri_path_job *job = &question->job;
    job->goal = question->goal;
    (question->flood_has_begun ? tlri_astar_resume : tlri_astar_flood)(job);
    question->flood_has_begun = true;
    tlri_note_kernel(job->query, TLR_KERNEL_ASTAR);
    return job->status == TLR_UNREACHABLE ? tlri_path_to_nearest_reached(question) : job->status;
}
