#include "crowd/plan/requests.h"

#include "move/rules/diagonals.h"

/* ---- Kinds of rules ---- */

/* The name of a rule that has no meaning when steps are counted to fixed goals, or NULL. */
static const char *rule_without_meaning(const tlr_path_options *rules) {
    if (rules->turn_cost) return "turn_cost";
    if (rules->rotation_cost) return "rotation_cost";
    if (rules->nearest) return "nearest";
    return rules->turning_points ? "turning_points" : NULL;
}

static bool give_the_same_steps(const tlr_path_options *a, const tlr_path_options *b) {
    return a->mover == b->mover && a->diagonals == b->diagonals && a->straight == b->straight &&
           a->diagonal == b->diagonal && a->explored == b->explored && a->unknown == b->unknown &&
           a->occupied == b->occupied && a->step_cost == b->step_cost && a->context == b->context;
}

static bool reserve_spare_graph(tlri_plan_problem *problem) {
    size_t before = problem->graphs.capacity;
    if (!TLRI_RESERVE(problem->allocator, &problem->graphs, problem->graphs.count + 1))
        return false;
    memset(problem->graphs.items + before, 0,
           (problem->graphs.capacity - before) * sizeof *problem->graphs.items);
    return true;
}

/* Resolves the rules in a spare graph, which is kept unless an earlier graph has the same steps. */
static tlr_status find_kind_of_rules(tlri_plan_problem *problem, tlr_query *query,
                                     const tlr_path_options *given, uint32_t *kind) {
    if (!reserve_spare_graph(problem)) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_rules *rules = &problem->graphs.items[problem->graphs.count].rules;
    tlr_status status = tlri_rules_resolve(rules, query, given, TLR_NO_CELL);
    if (status < 0) return status;
    const char *refused = rule_without_meaning(&rules->options);
    if (refused) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                         "a plan counts steps to fixed goals, so it cannot obey %s", refused);
    }
    status = tlri_refuse_trip_state(rules, "a plan");
    if (status < 0) return status;
    tlri_average_diagonals(rules);
    *kind = 0;
    while (!give_the_same_steps(&problem->graphs.items[*kind].rules.options, &rules->options))
        ++*kind;
    problem->graphs.count += *kind == problem->graphs.count;
    return TLR_OK;
}

static tlr_status read_plan_units(tlri_plan_problem *problem, tlr_query *query,
                                  const tlr_path_request *requests) {
    if (!TLRI_PLAN_FILL(problem->allocator, &problem->units, problem->unit_count, 0))
        return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_plan_unit *units = problem->units.items;
    problem->graphs.count = 0;
    for (uint32_t i = 0; i < problem->unit_count; i++) {
        uint32_t cells = query->world->cell_count;
        if (requests[i].from >= cells || requests[i].to >= cells) {
            return TLRI_FAIL(&query->error, TLR_ERROR_OFF_MAP, "the %s of unit %u is off the map",
                             requests[i].from >= cells ? "start" : "goal", (unsigned)i);
        }
        if (i > 0 && requests[i].rules == requests[i - 1].rules) {
            units[i].kind = units[i - 1].kind;
            continue;
        }
        tlr_status status = find_kind_of_rules(problem, query, requests[i].rules, &units[i].kind);
        if (status < 0) return status;
    }
    for (uint32_t i = 0; i < problem->unit_count; i++)
        units[i].graph = &problem->graphs.items[units[i].kind];
    return TLR_OK;
}

/* ---- Starts and goals ---- */

/* Lists the cells under the units at one end. TLR_BLOCKED names two that overlap in `plan`. */
static tlr_status list_covered_cells(tlri_plan_problem *problem, tlri_plan_ends *ends,
                                     const tlr_path_request *requests, bool at_goals,
                                     tlr_crowd_plan *plan) {
    ends->covered.count = 0;
    tlri_map_clear(&ends->unit_of_cell);
    for (uint32_t unit = 0; unit < problem->unit_count; unit++) {
        tlri_rules *rules = &problem->units.items[unit].graph->rules;
        const tlri_cell_array *cells = &rules->footprint.cells;
        if (!tlri_footprint_find(&rules->footprint, problem->allocator, problem->surface,
                                 rules->profile.size,
                                 at_goals ? requests[unit].to : requests[unit].from) ||
            !TLRI_RESERVE(problem->allocator, &ends->covered, ends->covered.count + cells->count) ||
            !tlri_map_reserve(&ends->unit_of_cell, problem->allocator,
                              ends->covered.count + cells->count))
            return tlri_rules_out_of_memory(rules);
        for (size_t i = 0; i < cells->count; i++) {
            const uint32_t *other = tlri_map_find(&ends->unit_of_cell, cells->items[i]);
            if (other) {
                plan->unit = *other;
                plan->other_unit = unit;
                return TLR_BLOCKED;
            }
            tlri_map_put(&ends->unit_of_cell, cells->items[i], unit);
            ends->covered.items[ends->covered.count++] = cells->items[i];
        }
    }
    return TLR_OK;
}

/* The units of the plan move, so neither `occupied` nor their own objects block their starts. */
static tlr_status free_start_cells(tlri_plan_graph *graph, const tlri_cell_array *starts) {
    tlri_rules *rules = &graph->rules;
    const tlr_cell_set *occupied = rules->options.occupied;
    if (occupied) {
        size_t words = tlri_words_for(occupied->cell_count);
        if (!TLRI_RESERVE(rules->allocator, &graph->occupied_words, words))
            return tlri_rules_out_of_memory(rules);
        graph->occupied = (tlr_cell_set){occupied->allocator, occupied->cell_count,
                                         graph->occupied_words.items, false};
        memcpy(graph->occupied.words, occupied->words, words * sizeof *occupied->words);
        for (size_t i = 0; i < starts->count; i++)
            tlri_clear_bit(graph->occupied.words, starts->items[i]);
        rules->options.occupied = &graph->occupied;
    }
    tlri_rules_add_own_cells(rules, starts->items, starts->count);
    return rules->status;
}

static tlr_status check_units_can_stand(tlri_plan_problem *problem,
                                        const tlr_path_request *requests, tlr_crowd_plan *plan) {
    for (uint32_t unit = 0; unit < problem->unit_count; unit++) {
        tlri_rules *rules = &problem->units.items[unit].graph->rules;
        bool at_start = tlri_can_stand(rules, requests[unit].from);
        bool at_goal = tlri_can_stand(rules, requests[unit].to);
        if (rules->status < 0) return rules->status;
        if (at_start && at_goal) continue;
        plan->failure = at_start ? TLR_PLAN_GOAL_CUT_OFF : TLR_PLAN_START_BLOCKED;
        plan->unit = unit;
        return TLR_UNREACHABLE;
    }
    return TLR_OK;
}

static tlr_status check_plan_ends(tlri_plan_problem *problem, tlri_plan_ends *ends,
                                  const tlr_path_request *requests, tlr_crowd_plan *plan,
                                  tlr_error *error) {
    tlr_status status = list_covered_cells(problem, ends, requests, false, plan);
    if (status == TLR_BLOCKED) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "units %zu and %zu overlap at their starts",
                         plan->unit, plan->other_unit);
    }
    for (size_t i = 0; status == TLR_OK && i < problem->graphs.count; i++)
        status = free_start_cells(&problem->graphs.items[i], &ends->covered);
    if (status == TLR_OK) status = check_units_can_stand(problem, requests, plan);
    if (status == TLR_OK) status = list_covered_cells(problem, ends, requests, true, plan);
    if (status != TLR_BLOCKED) return status;
    plan->failure = TLR_PLAN_GOALS_OVERLAP;
    return TLR_UNREACHABLE;
}

tlr_status tlri_plan_read_requests(tlri_plan_problem *problem, tlri_plan_ends *ends,
                                   tlr_query *query, const tlr_path_request *requests,
                                   tlr_crowd_plan *plan) {
    tlr_status status = read_plan_units(problem, query, requests);
    if (status == TLR_OK) status = check_plan_ends(problem, ends, requests, plan, &query->error);
    if (status == TLR_OK) status = tlri_plan_compile(problem, &query->error);
    for (uint32_t i = 0; status == TLR_OK && i < problem->unit_count; i++) {
        problem->units.items[i].start = problem->vertex_of_cell.items[requests[i].from];
        problem->units.items[i].goal = problem->vertex_of_cell.items[requests[i].to];
    }
    return status;
}
