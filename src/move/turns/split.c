/* Paths in turns. */
#include "move/islands.h"
#include "move/nearest.h"
#include "move/turns/march.h"

typedef struct turn_answer {
    tlri_cell_array cells;
    TLRI_ARRAY(uint32_t) turn_of;
    tlri_nearest nearest;
    tlr_turns turns;
} turn_answer;

static const tlr_turns no_turns = {.cost = TLR_COST_INFINITE};

static void release_turn_answer(void *scratch, const tlr_allocator *allocator) {
    turn_answer *answer = scratch;
    tlri_free(allocator, answer->cells.items);
    tlri_free(allocator, answer->turn_of.items);
    tlri_nearest_release(&answer->nearest, allocator);
}

static const tlri_scratch_kind turn_answer_scratch = {sizeof(turn_answer), release_turn_answer};

/* Gives `status` with the way to `last`, or TLR_UNREACHABLE if that is 0. */
static tlr_status answer_in_turns(turn_answer *answer, tlri_march *march, uint32_t last,
                                  tlr_status status, const tlr_turns **turns) {
    tlri_rules *rules = &march->rules;
    if (status != TLR_FOUND && march->cut_short) tlri_rules_overflow(rules);
    if (rules->status < 0) return rules->status;
    if (!last) return TLR_UNREACHABLE;
    const tlri_arrival *arrivals = march->arrivals.items, *end = &arrivals[last];
    if (end->cost > TLR_MAX_COST) return tlri_rules_overflow(rules);
    int64_t taken = end->parent ? (end->time - 1) / march->points + 1 : 0;
    if (taken > UINT32_MAX) {
        return TLRI_FAIL(rules->error, TLR_ERROR_LIMIT, "the path would take 2^32 turns or more");
    }
    if (!tlri_march_trace(march, last, &answer->cells) ||
        !TLRI_RESERVE(rules->allocator, &answer->turn_of, answer->cells.count)) {
        return tlri_rules_out_of_memory(rules);
    }
    answer->turn_of.items[0] = 0;
    for (size_t place = answer->cells.count - 1; place; place--, last = arrivals[last].parent) {
        answer->turn_of.items[place] = (uint32_t)((arrivals[last].time - 1) / march->points);
    }
    answer->turns = (tlr_turns){.cells = answer->cells.items,
                                .turn_of = answer->turn_of.items,
                                .count = answer->cells.count,
                                .turns = (uint32_t)taken,
                                .points_left = TLRI_MAX(taken, 1) * march->points - end->time,
                                .cost = end->cost};
    *turns = &answer->turns;
    return status;
}

/* The march has reached all that it can. Of equally near cells, the earliest wins. */
static uint32_t nearest_arrival(turn_answer *answer, tlri_march *march, tlr_cell goal) {
    if (march->rules.status < 0 || march->arrivals.count == 1) return 0;
    tlri_nearest_reached(&answer->nearest, &march->rules, goal, &march->nodes);
    const tlri_arrival *arrivals = march->arrivals.items;
    uint32_t best = 0;
    for (size_t i = 0; i < answer->nearest.cells.count; i++) {
        uint32_t index = tlri_march_arrival_at(march, answer->nearest.cells.items[i]);
        if (!best || arrivals[index].time < arrivals[best].time) best = index;
    }
    return best ? best : tlri_march_arrival_at(march, march->rules.start);
}

tlr_status tlr_find_turns(tlr_query *query, tlr_cell from, tlr_cell to, tlr_cost points,
                          const tlr_turn_options *options, const tlr_path_options *rules,
                          const tlr_turns **turns) {
    tlri_march *march = NULL;
    if (!turns) return tlri_check_question(query, turns, "the answer");
    *turns = &no_turns;
    tlr_status status = tlri_march_open(query, from, points, options, rules, turns, &march);
    if (status == TLR_OK) status = tlri_check_cell(query->world, to, "the goal", &query->error);
    if (status != TLR_OK) return status;
    turn_answer *answer = tlri_query_scratch(query, &turn_answer_scratch);
    if (!answer) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_rules *resolved = &march->rules;
    if (!resolved->options.nearest &&
        (!tlri_can_stand(resolved, from) || !tlri_can_stand(resolved, to) ||
         tlri_islands_reach(query, resolved, from, to) == TLRI_CUT_OFF)) {
        return resolved->status < 0 ? resolved->status : TLR_UNREACHABLE;
    }
    /* Under the other rules a step can take less time than it costs, so no estimate holds. */
    if (march->options.shortfall == TLR_SHORTFALL_WAIT) {
        status = tlri_estimate_init(&march->aims[march->aim_count++], query, resolved, to);
        if (status < 0) return status;
    }
    tlri_march_start(march);
    for (uint32_t index; (index = tlri_march_next(march, TLR_COST_INFINITE));) {
        if (march->arrivals.items[index].cell != to) continue;
        return answer_in_turns(answer, march, index, TLR_FOUND, turns);
    }
    uint32_t last = resolved->options.nearest ? nearest_arrival(answer, march, to) : 0;
    return answer_in_turns(answer, march, last, TLR_PARTIAL, turns);
}

static tlr_status check_track(tlr_query *query, const tlr_cell *cells, size_t count) {
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!cells || !count) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the path is empty");
    if (count > TLR_MAX_CELLS) {
        return TLRI_FAIL(&query->error, TLR_ERROR_LIMIT, "a path may have at most 2^30 cells");
    }
    tlr_status status = TLR_OK;
    for (size_t i = 0; i < count && status == TLR_OK; i++) {
        status = tlri_check_cell(query->world, cells[i], "a cell of the path", &query->error);
    }
    return status;
}

tlr_status tlr_split_path(tlr_query *query, const tlr_cell *cells, size_t count, tlr_cost points,
                          const tlr_turn_options *options, const tlr_path_options *rules,
                          const tlr_turns **turns) {
    tlri_march *march = NULL;
    if (!turns) return tlri_check_question(query, turns, "the answer");
    *turns = &no_turns;
    tlr_status status = check_track(query, cells, count);
    if (status == TLR_OK) {
        status = tlri_march_open(query, cells[0], points, options, rules, turns, &march);
    }
    if (status != TLR_OK) return status;
    turn_answer *answer = tlri_query_scratch(query, &turn_answer_scratch);
    if (!answer) return TLRI_OUT_OF_MEMORY(&query->error);
    march->track = cells;
    march->track_length = count;
    tlri_march_start(march);
    uint32_t last = 0;
    size_t reached = 0;
    for (uint32_t index; (index = tlri_march_next(march, TLR_COST_INFINITE)); reached++)
        last = index;
    return answer_in_turns(answer, march, last, reached == count ? TLR_FOUND : TLR_PARTIAL, turns);
}
