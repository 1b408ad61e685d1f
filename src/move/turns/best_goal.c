/*
 * Choosing a goal: the nearest of many, or the cell whose score minus its cost is highest. Both run
 * one search outwards from the unit. For scores, it keeps the best cell so far, and ends once even
 * the top score could not make up for the cost of going further. turn_goals.c searches for goals.
 */
#include "move/turns/turn_search.h"

static const tlr_path no_goal_path = {NULL, 0, TLR_COST_INFINITE, 0};

/* Gives `status` with the path to `last`, or TLR_UNREACHABLE if that is 0. */
static tlr_status answer_with_path(tlri_turn_search *search, uint32_t last, tlr_status status,
                                   const tlr_path **path) {
    if (last) tlri_label_search_trace(&search->labels, last, &search->raw);
    return tlri_raw_path_finish(&search->raw, &search->rules, last ? status : TLR_UNREACHABLE,
                                path);
}

/* The label of the best cell, or 0 if no cell in reach has a score. Failures go to the rules. */
static uint32_t choose_best(tlri_turn_search *search, tlr_score_fn score, void *context,
                            tlr_cost top_score) {
    tlri_rules *rules = &search->rules;
    uint32_t best = 0;
    tlr_cost bound = TLR_COST_INFINITE; /* how far the best falls short of the top score */
    tlri_turn_search_begin(search);
    for (uint32_t index; (index = tlri_turn_search_next(search, bound));) {
        const tlri_search_label *label = tlri_label_numbered(search, index);
        tlr_cell cell = label->cell;
        tlr_cost worth = tlri_is_on_ally(rules, cell) ? TLR_NO_SCORE : score(context, cell);
        if (worth == TLR_NO_SCORE) continue;
        if (worth > top_score || worth < -TLR_MAX_COST) {
            rules->status =
                TLRI_FAIL(rules->error, TLR_ERROR_ARGUMENT, "cell %u has the score %lld, %s",
                          (unsigned)cell, (long long)worth,
                          worth > top_score ? "above the top score" : "below -TLR_MAX_COST");
            return 0;
        }
        tlr_cost short_by = top_score - worth + label->arrival.time;
        if (short_by < bound ||
            (short_by == bound && cell < tlri_label_numbered(search, best)->cell)) {
            best = index, bound = short_by;
        }
    }
    return best;
}

tlr_status tlr_find_best(tlr_query *query, tlr_cell from, tlr_score_fn score, void *context,
                         tlr_cost top_score, const tlr_path_options *rules, const tlr_path **path) {
    tlri_turn_search *search = NULL;
    if (path) *path = &no_goal_path;
    tlr_status status = tlri_turn_search_open(query, from, rules, path, &search);
    if (status != TLR_OK) return status;
    if (!score || top_score > TLR_MAX_COST || top_score < -TLR_MAX_COST) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "%s",
                         score ? "the top score must lie within TLR_MAX_COST of 0"
                               : "the function that scores is NULL");
    }
    if (tlri_has_goal_rules(&search->rules.options)) {
        return TLRI_FAIL(
            &query->error, TLR_ERROR_ARGUMENT,
            "scores say where the path may end, so it cannot obey within, footprints or attack");
    }
    uint32_t best = choose_best(search, score, context, top_score);
    return answer_with_path(search, best, search->labels.budget ? TLR_FOUND : TLR_PARTIAL, path);
}

tlr_status tlr_find_path_to_any(tlr_query *query, tlr_cell from, const tlr_cell *goals,
                                size_t count, const tlr_path_options *rules,
                                const tlr_path **path) {
    tlri_turn_search *search = NULL;
    if (path) *path = &no_goal_path;
    tlr_status status = tlri_turn_search_open(query, from, rules, path, &search);
    if (status != TLR_OK) return status;
    if (count && !goals) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the goals are NULL");
    for (size_t i = 0; i < count; i++) {
        status = tlri_check_cell(query->world, goals[i], "a goal", &query->error);
        if (status < 0) return status;
    }
    uint32_t last;
    status = tlri_turn_search_to_goals(search, goals, count, &last);
    return answer_with_path(search, last, status, path);
}
