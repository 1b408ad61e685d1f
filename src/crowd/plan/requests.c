#include "crowd/plan/requests.h"

#include "move/rules/diagonals.h"

/* ---- Kinds of rules ---- */

/* The name of a rule that has no meaning when steps are counted to fixed goals, or NULL. */
static const char *rule_without_meaning(const tlr_path_options *rules) {
    if (rules->turn_cost) return "turn_cost";
    if (rules->rotation_cost) return "rotation_cost";
    if (rules->nearest) return "nearest";
    if (rules->max_cost != TLR_COST_INFINITE) return "max_cost";
    return rules->turning_points ? "turning_points" : NULL;
}

static bool give_the_same_steps(const tlr_path_options *a, const tlr_path_options *b) {
    return a->mover == b->mover && a->diagonals == b->diagonals && a->straight == b->straight &&
           a->diagonal == b->diagonal && a->explored == b->explored && a->unknown == b->unknown &&
           a->occupied == b->occupied && a->step_cost == b->step_cost && a->context == b->context &&
           tlri_same_goal_rules(a, b);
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
    if (status == TLR_OK) status = tlri_refuse_attack_and_budget(rules, "a plan");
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

static tlri_rules *rules_of_plan_unit(const tlri_plan_problem *problem, uint32_t unit) {
    return &problem->units.items[unit].graph->rules;
}

/* The unit that has claimed a cell of this footprint, or TLRI_PLAN_NONE. It fills rules->footprint.
 */
static uint32_t claimant_under(const tlri_plan_ends *ends, tlri_rules *rules, tlr_cell anchor) {
    if (!tlri_footprint_find(&rules->footprint, rules->allocator, rules->surface,
                             rules->profile.size, anchor))
        tlri_rules_out_of_memory(rules);
    for (size_t i = 0; i < rules->footprint.cells.count; i++) {
        const uint32_t *other = tlri_map_find(&ends->unit_of_cell, rules->footprint.cells.items[i]);
        if (other) return *other;
    }
    return TLRI_PLAN_NONE;
}

/* Lists the cells under a unit at one of its ends. TLR_BLOCKED names two units that overlap in
 * `plan`. */
static tlr_status claim_plan_cells(tlri_plan_problem *problem, tlri_plan_ends *ends, uint32_t unit,
                                   tlr_cell anchor, tlr_crowd_plan *plan) {
    tlri_rules *rules = rules_of_plan_unit(problem, unit);
    uint32_t other = claimant_under(ends, rules, anchor);
    const tlri_cell_array *cells = &rules->footprint.cells;
    if (rules->status < 0 ||
        !TLRI_RESERVE(problem->allocator, &ends->covered, ends->covered.count + cells->count) ||
        !tlri_map_reserve(&ends->unit_of_cell, problem->allocator,
                          ends->covered.count + cells->count))
        return tlri_rules_out_of_memory(rules);
    if (other != TLRI_PLAN_NONE) {
        plan->unit = other, plan->other_unit = unit;
        return TLR_BLOCKED;
    }
    for (size_t i = 0; i < cells->count; i++) {
        tlri_map_put(&ends->unit_of_cell, cells->items[i], unit);
        ends->covered.items[ends->covered.count++] = cells->items[i];
    }
    return TLR_OK;
}

static void forget_claims(tlri_plan_ends *ends) {
    ends->covered.count = 0;
    tlri_map_clear(&ends->unit_of_cell);
}

/* Replaces `*set`, unless it is NULL, with a copy that lacks the starts. False when memory runs
 * out. */
static bool copy_without_starts(const tlr_cell_set **set, tlri_plan_set *copy,
                                const tlri_cell_array *starts, const tlr_allocator *allocator) {
    const tlr_cell_set *given = *set;
    if (!given) return true;
    size_t words = tlri_words_for(given->cell_count);
    if (!TLRI_RESERVE(allocator, &copy->words, words)) return false;
    copy->set = (tlr_cell_set){given->allocator, given->cell_count, copy->words.items, false};
    memcpy(copy->set.words, given->words, words * sizeof *given->words);
    for (size_t i = 0; i < starts->count; i++) tlri_clear_bit(copy->set.words, starts->items[i]);
    *set = &copy->set;
    return true;
}

/* The units of the plan move, so their starts are neither occupied nor allies, nor blocked by their
 * objects. */
static tlr_status free_start_cells(tlri_plan_graph *graph, const tlri_cell_array *starts) {
    tlri_rules *rules = &graph->rules;
    if (!copy_without_starts(&rules->options.occupied, &graph->occupied, starts,
                             rules->allocator) ||
        !copy_without_starts(&rules->options.allies, &graph->allies, starts, rules->allocator))
        return tlri_rules_out_of_memory(rules);
    tlri_rules_add_own_cells(rules, starts->items, starts->count);
    return rules->status;
}

static tlr_status fail_plan(tlr_crowd_plan *plan, tlr_plan_failure failure, uint32_t unit) {
    plan->failure = failure;
    plan->unit = unit;
    return TLR_UNREACHABLE;
}

static tlr_status check_units_can_stand(tlri_plan_problem *problem,
                                        const tlr_path_request *requests, tlr_crowd_plan *plan) {
    for (uint32_t unit = 0; unit < problem->unit_count; unit++) {
        tlri_rules *rules = rules_of_plan_unit(problem, unit);
        bool at_start = tlri_can_stand(rules, requests[unit].from);
        bool at_goal =
            tlri_has_goal_rules(&rules->options) || tlri_can_stop(rules, requests[unit].to);
        if (rules->status < 0) return rules->status;
        if (!at_start || !at_goal)
            return fail_plan(plan, at_start ? TLR_PLAN_GOAL_CUT_OFF : TLR_PLAN_START_BLOCKED, unit);
    }
    return TLR_OK;
}

/*
 * A breadth-first search for the first cell in range of the goal that no unit has claimed. If all
 * are claimed it gives the first of those, and if none is in reach TLR_NO_CELL.
 */
static tlr_cell choose_end_in_range(tlri_plan_ends *ends, tlr_query *query, tlri_rules *rules,
                                    const tlr_path_request *request) {
    tlri_unique_cells *reached = &ends->reached;
    if (tlri_find_targets(&ends->range, rules, &request->to, 1) < 0 ||
        tlri_list_all_ends(&ends->range, query, rules) < 0)
        return TLR_NO_CELL;
    tlr_cell claimed = TLR_NO_CELL;
    bool added =
        tlri_unique_cells_set(reached, rules->allocator, rules->surface, &request->from, 1);
    for (size_t i = 0; added && i < reached->cells.count; i++) {
        tlr_cell cell = reached->cells.items[i];
        if (tlri_unique_cells_has(&ends->range.cells, cell)) {
            if (claimant_under(ends, rules, cell) == TLRI_PLAN_NONE) return cell;
            if (claimed == TLR_NO_CELL) claimed = cell;
        }
        tlri_list_successors(rules, cell, TLRI_OUT, &ends->successors);
        for (size_t k = 0; added && k < ends->successors.count; k++)
            added = tlri_unique_cells_add(reached, ends->successors.items[k].cell);
    }
    if (!added) tlri_rules_out_of_memory(rules);
    return claimed;
}

/* Claims the goals of the units whose goals have a range, or else of the others. */
static tlr_status claim_plan_goals(tlri_plan_problem *problem, tlri_plan_ends *ends,
                                   tlr_query *query, const tlr_path_request *requests,
                                   bool with_range, tlr_crowd_plan *plan) {
    tlr_status status = TLR_OK;
    for (uint32_t unit = 0; status == TLR_OK && unit < problem->unit_count; unit++) {
        tlri_rules *rules = rules_of_plan_unit(problem, unit);
        if (tlri_has_goal_rules(&rules->options) != with_range) continue;
        tlr_cell goal = with_range ? choose_end_in_range(ends, query, rules, &requests[unit])
                                   : requests[unit].to;
        if (rules->status < 0) return rules->status;
        if (goal == TLR_NO_CELL) return fail_plan(plan, TLR_PLAN_GOAL_CUT_OFF, unit);
        status = claim_plan_cells(problem, ends, unit, ends->goals.items[unit] = goal, plan);
    }
    return status == TLR_BLOCKED ? fail_plan(plan, TLR_PLAN_GOALS_OVERLAP, (uint32_t)plan->unit)
                                 : status;
}

static tlr_status check_plan_ends(tlri_plan_problem *problem, tlri_plan_ends *ends,
                                  tlr_query *query, const tlr_path_request *requests,
                                  tlr_crowd_plan *plan) {
    if (!TLRI_RESERVE(problem->allocator, &ends->goals, problem->unit_count))
        return TLRI_OUT_OF_MEMORY(&query->error);
    tlr_status status = TLR_OK;
    forget_claims(ends);
    for (uint32_t unit = 0; status == TLR_OK && unit < problem->unit_count; unit++)
        status = claim_plan_cells(problem, ends, unit, requests[unit].from, plan);
    if (status == TLR_BLOCKED) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                         "units %zu and %zu overlap at their starts", plan->unit, plan->other_unit);
    }
    for (size_t i = 0; status == TLR_OK && i < problem->graphs.count; i++)
        status = free_start_cells(&problem->graphs.items[i], &ends->covered);
    if (status == TLR_OK) status = check_units_can_stand(problem, requests, plan);
    forget_claims(ends);
    if (status == TLR_OK) status = claim_plan_goals(problem, ends, query, requests, false, plan);
    return status == TLR_OK ? claim_plan_goals(problem, ends, query, requests, true, plan) : status;
}

void tlri_plan_ends_release(tlri_plan_ends *ends, const tlr_allocator *allocator) {
    tlri_map_destroy(&ends->unit_of_cell, allocator);
    tlri_goal_ends_release(&ends->range);
    tlri_unique_cells_release(&ends->reached);
    TLRI_FREE_ALL(allocator, ends->covered.items, ends->goals.items, ends->successors.items);
}

tlr_status tlri_plan_read_requests(tlri_plan_problem *problem, tlri_plan_ends *ends,
                                   tlr_query *query, const tlr_path_request *requests,
                                   tlr_crowd_plan *plan) {
    tlr_status status = read_plan_units(problem, query, requests);
    if (status == TLR_OK) status = check_plan_ends(problem, ends, query, requests, plan);
    if (status == TLR_OK) status = tlri_plan_compile(problem, &query->error);
    for (uint32_t i = 0; status == TLR_OK && i < problem->unit_count; i++) {
        problem->units.items[i].start = problem->vertex_of_cell.items[requests[i].from];
        problem->units.items[i].goal = problem->vertex_of_cell.items[ends->goals.items[i]];
    }
    return status;
}
