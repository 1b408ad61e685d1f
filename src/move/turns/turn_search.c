/* Sets up the label search (astar/label_search.c) for a question of turn-based play. */
#include "move/turns/turn_search.h"

#include "move/core/search_stats.h"

static void release_turn_search(void *scratch, const tlr_allocator *allocator) {
    tlri_turn_search *search = scratch;
    tlri_rules_release(&search->rules);
    tlri_label_search_release(&search->labels, allocator);
    tlri_goal_flood_release(&search->goal_flood, allocator);
    tlri_goal_ends_release(&search->ends);
    tlri_goal_sides_release(&search->sides, allocator);
    tlri_nearest_release(&search->nearest, allocator);
    tlri_raw_path_release(&search->raw, allocator);
}

static const tlri_scratch_kind turn_search_kind = {sizeof(tlri_turn_search), release_turn_search};

tlr_status tlri_turn_search_open(tlr_query *query, tlr_cell from, const tlr_path_options *rules,
                                 const void *answer, tlri_turn_search **search) {
    tlr_status status = tlri_check_question(query, answer, "the answer");
    if (status < 0) return status;
    tlri_turn_search *opened = *search = tlri_query_scratch(query, &turn_search_kind);
    if (!opened) return TLRI_OUT_OF_MEMORY(&query->error);
    opened->query = query;
    tlri_goal_flood_stop(&opened->goal_flood);
    tlri_label_search_init(&opened->labels, &opened->rules);
    opened->labels.heuristics = opened->heuristics;
    status = tlri_check_cell(query->world, from, "the start", &query->error);
    if (status == TLR_OK) status = tlri_rules_resolve(&opened->rules, query, rules, from);
    opened->labels.max_cost = opened->rules.options.max_cost;
    if (opened->rules.options.max_expanded)
        opened->labels.budget = opened->rules.options.max_expanded;
    return status;
}

tlr_status tlri_turn_search_count_points(tlri_turn_search *search, tlr_cost points,
                                         const tlr_turn_options *options) {
    search->labels.limit = TLR_MAX_COST;
    return tlri_turn_rules_read(&search->labels.turn_rules, points, options, search->query);
}

void tlri_turn_search_begin(tlri_turn_search *search) {
    tlri_note_kernel(search->query,
                     search->labels.heuristic_count ? TLR_KERNEL_ASTAR : TLR_KERNEL_DIJKSTRA);
    tlri_label_search_begin(&search->labels);
}

uint32_t tlri_turn_search_next(tlri_turn_search *search, tlr_cost bound) {
    uint64_t budget = search->labels.budget;
    uint32_t index = tlri_label_search_next(&search->labels, bound);
    tlri_count_expanded(search->query, budget - search->labels.budget);
    return tlri_goal_is_shut_in(&search->goal_flood, &search->rules, budget - search->labels.budget)
               ? 0
               : index;
}
