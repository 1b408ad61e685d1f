/* The label search towards goals: its heuristics, where it stops, and where `nearest` leads. */
#include "move/astar/slack.h"
#include "move/index/index.h"
#include "move/turns/turn_search.h"

/*
 * Makes the heuristics price no step above the time that it takes, which is its cost or else a
 * whole turn. With TLR_SHORTFALL_ALLOW a step can take next to no time, so none holds: it returns
 * false.
 */
static bool bound_steps_by_time(const tlri_turn_rules *turn_rules) {
    tlri_rules *rules = turn_rules->rules;
    if (!tlri_counts_points(turn_rules)) return true;
    if (turn_rules->options.shortfall == TLR_SHORTFALL_FIRST_STEP)
        rules->step_cap = turn_rules->points - turn_rules->has_free_roads;
    /* One part less prices a free road at 0, and allows for the unit of cost that a step gets back.
     */
    if (turn_rules->has_free_roads)
        rules->least_share = TLRI_MIN(rules->least_share, TLRI_FACTOR_ONE - 1);
    return turn_rules->options.shortfall != TLR_SHORTFALL_ALLOW;
}

/* The heuristics aim at the cells where the path may end if those are few, and else at the goals.
 */
static void aim_heuristics(tlri_turn_search *search, const tlri_unique_cells *ends,
                           const tlr_cell *goals, size_t count) {
    tlri_label_search *labels = &search->labels;
    tlri_rules *rules = &search->rules;
    if (!bound_steps_by_time(&labels->turn_rules)) return;
    if (ends->cells.count <= count) goals = ends->cells.items, count = ends->cells.count;
    if (!count || count > TLRI_MAX_HEURISTICS) return;
    for (size_t i = 0; i < count && rules->status == TLR_OK; i++)
        rules->status = tlri_heuristic_init(&search->heuristics[i], search->query, rules, goals[i]);
    if (rules->status < 0 || tlri_tree_guide(search->heuristics, search->query, rules, ends) < 0)
        return;
    labels->heuristic_count = search->heuristics->exact ? 1 : count;
    labels->slack = tlri_slack_of(search->heuristics, labels->heuristic_count, ends);
}

static tlr_cost time_of_label(const tlri_turn_search *search, uint32_t index) {
    return tlri_label_numbered(search, index)->arrival.time;
}

/* The label of the earliest end, or 0. */
static uint32_t run_to_ends(tlri_turn_search *search) {
    const tlr_path_options *options = &search->rules.options;
    bool by_cost = !tlri_counts_points(&search->labels.turn_rules);
    tlr_cost bound = by_cost && !options->nearest ? options->max_cost : TLR_COST_INFINITE;
    uint32_t best = 0;
    for (uint32_t index; (index = tlri_turn_search_next(search, bound));) {
        tlr_cell cell = tlri_label_numbered(search, index)->cell;
        if (!tlri_unique_cells_has(&search->ends.cells, cell)) continue;
        if (!best || cell < tlri_label_numbered(search, best)->cell) best = index;
        if (!by_cost || search->ends.cells.cells.count == 1) break;
        bound = time_of_label(search, best);
    }
    return best;
}

/* Runs until no side that is yet to be reached could score as well as one that has been. */
static void run_to_sides(tlri_turn_search *search) {
    const tlri_goal_sides *sides = &search->sides;
    tlr_cost bound = TLR_COST_INFINITE;
    for (uint32_t index; (index = tlri_turn_search_next(search, bound));) {
        tlr_cell cell = tlri_label_numbered(search, index)->cell;
        if (!tlri_unique_cells_has(&sides->cells, cell)) continue;
        tlr_cost score = time_of_label(search, index) + tlri_penalty_of_side(sides, cell);
        bound = TLRI_MIN(bound, score - sides->penalties.items[0]);
    }
}

/* The label of the reached side whose time plus penalty is least, or 0. The nearer side wins a tie.
 */
static uint32_t best_reached_side(const tlri_turn_search *search) {
    const tlri_goal_sides *sides = &search->sides;
    const tlri_node_pool *nodes = &search->labels.nodes;
    uint32_t best = 0;
    tlr_cost least = TLR_COST_INFINITE;
    for (size_t i = 0; i < sides->cells.cells.count; i++) {
        tlr_cell side = sides->cells.cells.items[i];
        if (!tlri_node_closed(nodes, tlri_node_of(nodes, side))) continue;
        uint32_t index = tlri_best_label(&search->labels, side);
        tlr_cost score = time_of_label(search, index) + sides->penalties.items[i];
        if (score < least) least = score, best = index;
    }
    return best;
}

/* The label of the reached cell nearest to any of the goals. Of equally near cells, the earliest
 * wins. */
static uint32_t nearest_reached_label(tlri_turn_search *search, const tlr_cell *goals,
                                      size_t count) {
    tlri_label_search *labels = &search->labels;
    tlri_nearest_reached(&search->nearest, &search->rules, goals, count, &labels->nodes,
                         TLR_COST_INFINITE);
    uint32_t best = 0;
    for (size_t i = 0; i < search->nearest.cells.count; i++) {
        uint32_t index = tlri_best_label(labels, search->nearest.cells.items[i]);
        if (!best || time_of_label(search, index) < time_of_label(search, best)) best = index;
    }
    return best ? best : tlri_best_label(labels, search->rules.start);
}

tlr_status tlri_turn_search_to_goals(tlri_turn_search *search, const tlr_cell *goals, size_t count,
                                     uint32_t *last) {
    tlri_rules *rules = &search->rules;
    const tlri_unique_cells *ends = &search->ends.cells;
    bool nearest = rules->options.nearest;
    *last = 0;
    if (!count || !tlri_can_stand(rules, rules->start) ||
        tlri_find_targets(&search->ends, rules, goals, count) < 0 ||
        tlri_list_ends_for_search(&search->ends, search->query, rules) < 0 ||
        (nearest ? tlri_find_sides(&search->sides, rules, goals, count) < 0 : !ends->cells.count))
        return TLR_UNREACHABLE;
    aim_heuristics(search, ends->cells.count ? ends : &search->sides.cells, goals, count);
    if (rules->status < 0) return TLR_UNREACHABLE;
    if (!nearest) tlri_goal_flood_begin(&search->goal_flood, TLR_NO_CELL, ends);
    tlri_turn_search_begin(search);
    if (ends->cells.count) {
        *last = run_to_ends(search);
    } else {
        run_to_sides(search);
    }
    if (*last) return TLR_FOUND;
    if (!nearest || rules->status < 0) return TLR_UNREACHABLE;
    *last = best_reached_side(search);
    if (!*last) *last = nearest_reached_label(search, goals, count);
    return TLR_PARTIAL;
}
