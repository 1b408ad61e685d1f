/* Choosing a goal: the cheapest of many, or the best by its score less its cost. */
#include "move/islands.h"
#include "move/route.h"
#include "move/turns/march.h"

typedef struct choice {
    tlri_footprint goals;
    tlri_route route;
} choice;

static const tlr_path no_choice = {NULL, 0, TLR_COST_INFINITE, 0};

static void release_choice(void *scratch, const tlr_allocator *allocator) {
    choice *work = scratch;
    tlri_footprint_release(&work->goals);
    tlri_route_release(&work->route, allocator);
}

static const tlri_scratch_kind choice_scratch = {sizeof(choice), release_choice};

static tlr_status open_choice(tlr_query *query, tlr_cell from, const tlr_path_options *rules,
                              const tlr_path **path, tlri_march **march, choice **work) {
    if (path) *path = &no_choice;
    tlr_status status = tlri_march_open(query, from, TLR_MAX_COST, NULL, rules, path, march);
    if (status != TLR_OK) return status;
    *work = tlri_query_scratch(query, &choice_scratch);
    return *work ? TLR_OK : TLRI_OUT_OF_MEMORY(&query->error);
}

static tlr_status choose_best(choice *work, tlri_march *march, tlr_score_fn score, void *context,
                              tlr_cost top_score, const tlr_path **path) {
    tlri_rules *rules = &march->rules;
    uint32_t best = 0;
    tlr_cost bound = TLR_COST_INFINITE; /* how far the best falls short of the top score */
    tlri_march_start(march);
    for (uint32_t index; (index = tlri_march_next(march, bound));) {
        const tlri_arrival *arrivals = march->arrivals.items;
        tlr_cell cell = arrivals[index].cell;
        tlr_cost worth = score(context, cell);
        if (worth == TLR_NO_SCORE) continue;
        if (worth > top_score || worth < -TLR_MAX_COST) {
            return TLRI_FAIL(rules->error, TLR_ERROR_ARGUMENT, "cell %u has the score %lld, %s",
                             (unsigned)cell, (long long)worth,
                             worth > top_score ? "above the top score" : "below -TLR_MAX_COST");
        }
        tlr_cost short_by = top_score - worth + arrivals[index].time;
        if (short_by < bound || (short_by == bound && cell < arrivals[best].cell)) {
            best = index, bound = short_by;
        }
    }
    if (march->cut_short && bound > TLR_MAX_COST) tlri_rules_overflow(rules);
    if (best && tlri_march_trace(march, best, &work->route.cells)) {
        work->route.cost = march->arrivals.items[best].time;
        work->route.sparse = false;
    }
    return tlri_route_finish(&work->route, rules, best ? TLR_FOUND : TLR_UNREACHABLE, path);
}

tlr_status tlr_find_best(tlr_query *query, tlr_cell from, tlr_score_fn score, void *context,
                         tlr_cost top_score, const tlr_path_options *rules, const tlr_path **path) {
    tlri_march *march = NULL;
    choice *work = NULL;
    tlr_status status = open_choice(query, from, rules, path, &march, &work);
    if (status != TLR_OK) return status;
    if (!score || top_score > TLR_MAX_COST || top_score < -TLR_MAX_COST) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "%s",
                         score ? "the top score must lie within TLR_MAX_COST of 0"
                               : "the function that scores is NULL");
    }
    return choose_best(work, march, score, context, top_score, path);
}

static tlr_cost score_goal(void *goals, tlr_cell cell) {
    return tlri_footprint_has(goals, cell) ? 0 : TLR_NO_SCORE;
}

/* Leaves out the goals that are surely out of reach, so that none of them floods the world. */
static tlr_status gather_goals(tlr_query *query, tlri_rules *rules, const tlr_cell *goals,
                               size_t count, tlri_footprint *gathered) {
    if (count && !goals) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the goals are NULL");
    if (!tlri_footprint_begin(gathered, rules->allocator, rules->surface)) {
        return tlri_rules_out_of_memory(rules);
    }
    tlri_archipelago reach = {0};
    if (tlri_can_stand(rules, rules->start))
        reach = tlri_archipelago_from(query, rules, rules->start);
    for (size_t i = 0; i < count; i++) {
        tlr_status status = tlri_check_cell(query->world, goals[i], "a goal", &query->error);
        if (status < 0) return status;
        if (!tlri_can_stand(rules, goals[i]) || !tlri_archipelago_may_hold(&reach, goals[i]))
            continue;
        if (!tlri_footprint_add(gathered, goals[i])) return tlri_rules_out_of_memory(rules);
    }
    return rules->status;
}

tlr_status tlr_find_path_to_any(tlr_query *query, tlr_cell from, const tlr_cell *goals,
                                size_t count, const tlr_path_options *rules,
                                const tlr_path **path) {
    tlri_march *march = NULL;
    choice *work = NULL;
    tlr_status status = open_choice(query, from, rules, path, &march, &work);
    if (status == TLR_OK) status = gather_goals(query, &march->rules, goals, count, &work->goals);
    if (status != TLR_OK) return status;
    const tlri_cell_array *open = &work->goals.cells;
    if (!open->count) return TLR_UNREACHABLE;
    for (size_t i = 0; open->count <= TLRI_MAX_AIMS && i < open->count; i++) {
        status = tlri_estimate_init(&march->aims[march->aim_count++], query, &march->rules,
                                    open->items[i]);
        if (status < 0) return status;
    }
    return choose_best(work, march, score_goal, &work->goals, 0, path);
}
