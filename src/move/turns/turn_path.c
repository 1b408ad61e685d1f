/*
 * Paths in turns. tlr_find_turns() is A* on time (astar/label_search.c), so it finds the fewest
 * turns and then the most points left. tlr_split_path() runs the same search along one fixed path,
 * so both price a step by the same rules.
 */
#include "move/straighten/straighten.h"
#include "move/turns/expand_runs.h"
#include "move/turns/turn_search.h"

typedef struct turn_answer {
    tlri_cell_array expanded; /* a path to split, with the cells between its turning points */
    TLRI_ARRAY(uint32_t) turn_of;
    tlr_turns turns;
} turn_answer;

static const tlr_turns no_turns = {.cost = TLR_COST_INFINITE};

static void release_turn_answer(void *scratch, const tlr_allocator *allocator) {
    turn_answer *answer = scratch;
    tlri_free(allocator, answer->expanded.items);
    tlri_free(allocator, answer->turn_of.items);
}

static const tlri_scratch_kind turn_answer_scratch = {sizeof(turn_answer), release_turn_answer};

static tlr_status open_turns(tlr_query *query, tlr_cell from, tlr_cost points,
                             const tlr_turn_options *options, const tlr_path_options *rules,
                             tlri_turn_search **search, turn_answer **answer) {
    tlr_status status = tlri_turn_search_open(query, from, rules, answer, search);
    if (status == TLR_OK) status = tlri_turn_search_count_points(*search, points, options);
    if (status != TLR_OK) return status;
    *answer = tlri_query_scratch(query, &turn_answer_scratch);
    return *answer ? TLR_OK : TLRI_OUT_OF_MEMORY(&query->error);
}

static void straighten_in_turns(tlri_turn_search *search) {
    tlri_rules *rules = &search->rules;
    /* Steps of one cost arrive at the same times in any order, unless some end the turn. */
    bool keeps_times = rules->factors.least == rules->factors.most && !rules->reads_edges &&
                       !rules->reads_doors && rules->profile.diagonals == TLR_DIAGONALS_NONE &&
                       !search->labels.turn_rules.options.zones &&
                       !search->labels.turn_rules.has_stops && !rules->options.allies &&
                       tlri_look_of(rules) == TLR_LOOK_STRAIGHT &&
                       tlri_can_straighten_on_lattice(rules);
    if (!keeps_times) {
        tlri_straighten_path(&search->raw, rules, &search->labels.turn_rules);
    } else if (!tlri_straighten_on_lattice(&search->raw, rules)) {
        tlri_rules_out_of_memory(rules);
    }
}

/* Gives `status` with the path to `last`, or TLR_UNREACHABLE if that is 0. */
static tlr_status answer_in_turns(turn_answer *answer, tlri_turn_search *search, uint32_t last,
                                  tlr_status status, const tlr_turns **turns) {
    tlri_rules *rules = &search->rules;
    const tlri_turn_rules *turn_rules = &search->labels.turn_rules;
    if (status != TLR_FOUND && search->labels.hit_limit) tlri_rules_overflow(rules);
    if (rules->status < 0) return rules->status;
    if (!last) return TLR_UNREACHABLE;
    const tlri_search_label *label = tlri_label_numbered(search, last);
    tlri_arrival end = label->arrival;
    if (end.cost > TLR_MAX_COST) return tlri_rules_overflow(rules);
    bool moves = label->parent || end.cost;
    int64_t taken = moves ? tlri_turn_at(turn_rules, end.time) + 1 : 0;
    if (taken > UINT32_MAX) {
        return TLRI_FAIL(rules->error, TLR_ERROR_LIMIT, "the path would take 2^32 turns or more");
    }
    tlri_raw_path *raw = &search->raw;
    if (!tlri_label_search_trace(&search->labels, last, &search->raw) ||
        !TLRI_RESERVE(rules->allocator, &answer->turn_of, raw->cells.count)) {
        return tlri_rules_out_of_memory(rules);
    }
    if (rules->options.look != TLR_LOOK_ANY && !search->labels.fixed_path)
        straighten_in_turns(search);
    uint32_t *turn_of = answer->turn_of.items;
    turn_of[0] = 0;
    for (size_t i = 1; i < raw->cells.count; i++)
        turn_of[i] = (uint32_t)tlri_turn_at(turn_rules, raw->arrivals.items[i].time);
    if (rules->options.turning_points) tlri_keep_turning_points(raw, rules, turn_of);
    if (rules->status < 0) return rules->status;
    answer->turns = (tlr_turns){.cells = raw->cells.items,
                                .turn_of = turn_of,
                                .count = raw->cells.count,
                                .turns = (uint32_t)taken,
                                .points_left = tlri_points_left(
                                    turn_rules, end.time, TLRI_MAX(taken, 1) * turn_rules->points),
                                .cost = end.cost};
    *turns = &answer->turns;
    return status;
}

tlr_status tlr_find_turns(tlr_query *query, tlr_cell from, tlr_cell to, tlr_cost points,
                          const tlr_turn_options *options, const tlr_path_options *rules,
                          const tlr_turns **turns) {
    tlri_turn_search *search = NULL;
    turn_answer *answer = NULL;
    if (!turns) return tlri_check_question(query, turns, "the answer");
    *turns = &no_turns;
    tlr_status status = open_turns(query, from, points, options, rules, &search, &answer);
    if (status == TLR_OK) status = tlri_check_cell(query->world, to, "the goal", &query->error);
    if (status != TLR_OK) return status;
    uint32_t last;
    status = tlri_turn_search_to_goals(search, &to, 1, &last);
    return answer_in_turns(answer, search, last, status, turns);
}

static tlr_status check_path_to_split(tlr_query *query, const tlr_cell *cells, size_t count) {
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

/* The target is whatever the unit covers at the path's end. */
static tlr_status attack_end_of_path(tlri_turn_search *search, tlr_cell end) {
    tlri_rules *rules = &search->rules;
    tlri_unique_cells *covered = &search->ends.targets;
    if (!tlri_footprint_find(covered, rules->allocator, rules->surface, rules->profile.size, end))
        return tlri_rules_out_of_memory(rules);
    tlri_rules_attack(rules, covered->cells.items, covered->cells.count);
    return rules->status;
}

tlr_status tlr_split_path(tlr_query *query, const tlr_cell *cells, size_t count, tlr_cost points,
                          const tlr_turn_options *options, const tlr_path_options *rules,
                          const tlr_turns **turns) {
    tlri_turn_search *search = NULL;
    turn_answer *answer = NULL;
    if (!turns) return tlri_check_question(query, turns, "the answer");
    *turns = &no_turns;
    tlr_status status = check_path_to_split(query, cells, count);
    if (status == TLR_OK) {
        status = open_turns(query, cells[0], points, options, rules, &search, &answer);
    }
    if (status != TLR_OK) return status;
    if (search->rules.options.turning_points) {
        if (!tlri_expand_runs(&search->rules, cells, count, &search->labels.successors,
                              &answer->expanded))
            return tlri_rules_out_of_memory(&search->rules);
        cells = answer->expanded.items, count = answer->expanded.count;
    }
    if (search->rules.options.attack && attack_end_of_path(search, cells[count - 1]) < 0)
        return search->rules.status;
    search->labels.fixed_path = cells;
    search->labels.fixed_count = count;
    tlri_turn_search_begin(search);
    uint32_t last = 0;
    for (uint32_t index; (index = tlri_turn_search_next(search, TLR_COST_INFINITE));) {
        if (!tlri_label_numbered(search, index)->arrival.on_ally) last = index;
    }
    bool is_whole = last && tlri_label_numbered(search, last)->node + 1 == count;
    return answer_in_turns(answer, search, last, is_whole ? TLR_FOUND : TLR_PARTIAL, turns);
}
