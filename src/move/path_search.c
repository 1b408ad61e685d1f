/* One search of a path question: which cells it aims at, and how it runs in slices. */
#include "move/path_question.h"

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
static uint64_t run_slice(tlri_path_question *question, uint64_t allowance) {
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

tlr_status tlri_search_ends(tlri_path_question *question, tlri_raw_path *raw) {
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

void tlri_aim_at_ends(tlri_path_question *question) {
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

tlri_reach tlri_watch_ends(tlri_path_question *question) {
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

tlri_reach tlri_aim_at_goal(tlri_path_question *question) {
    tlri_rules *rules = &question->rules;
    tlri_path_job *job = &question->job;
    job->ends = NULL;
    job->goal = TLR_NO_CELL;
    if (!tlri_has_goal_rules(&rules->options)) {
        if (tlri_can_stop(rules, question->goal)) job->goal = question->goal;
    } else if (tlri_find_targets(&question->ends, rules, &question->goal, 1) == TLR_OK &&
               tlri_list_ends_for_search(&question->ends, job->query, rules) == TLR_OK) {
        tlri_aim_at_ends(question);
    }
    return tlri_watch_ends(question);
}
