/* The options of turn-based movement, what a free road saves, and what ends a unit's turn. */
#include "move/turns/turn_rules.h"

#include "move/rules/edge_rules.h"

void tlri_turn_rules_init(tlri_turn_rules *turn_rules, tlri_rules *rules) {
    turn_rules->rules = rules;
    turn_rules->options = (tlr_turn_options)TLR_TURN_OPTIONS;
    turn_rules->points = TLR_COST_INFINITE;
    turn_rules->has_stops = turn_rules->has_free_roads = false;
}

static const char *turn_options_fault(const tlr_turn_options *options, tlr_cost points) {
    if (points < 0) return "a turn's points cannot be negative";
    if (options->spent < 0 || options->spent > points)
        return "the points spent must lie between 0 and a turn's points";
    if ((unsigned)options->shortfall > TLR_SHORTFALL_ALLOW)
        return "the rule for a shortfall of points is none of tlr_shortfall";
    if (!options->turns) return "a range must span at least one turn";
    if (options->zone_exit_cost < 0 || options->zone_exit_cost > TLR_MAX_COST)
        return "the cost of leaving a zone must lie between 0 and TLR_MAX_COST";
    return NULL;
}

tlr_status tlri_turn_rules_read(tlri_turn_rules *turn_rules, tlr_cost points,
                                const tlr_turn_options *options, tlr_query *query) {
    turn_rules->options = (tlr_turn_options)TLR_TURN_OPTIONS;
    turn_rules->points = TLRI_MIN(points, TLR_MAX_COST);
    tlr_status status = tlri_read_options(&turn_rules->options, options, &query->error);
    if (status < 0) return status;
    const char *fault = turn_options_fault(&turn_rules->options, turn_rules->points);
    if (fault) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "%s", fault);
    options = &turn_rules->options;
    turn_rules->has_stops =
        options->stops || options->embarking_stops || options->landing_stops || options->tolls_stop;
    /* A unit with unlimited points saves none, so its range holds the costs of paths. */
    turn_rules->has_free_roads =
        turn_rules->rules->least_road == TLRI_FREE_ROAD && points > 1 && points < TLR_MAX_COST;
    const tlr_world *world = query->world;
    if (options->zones)
        status = tlri_check_cell_set(world, options->zones, "the set of zones", &query->error);
    if (options->stops && status == TLR_OK)
        status = tlri_check_cell_set(world, options->stops, "the set of stops", &query->error);
    return status;
}

tlr_cost tlri_free_part_of_step(tlri_rules *rules, tlr_cell cell, const tlri_successor *move,
                                bool odd) {
    if (move->out == TLRI_BY_LINK ||
        tlri_effects_between(rules, cell, move->cell).road != TLRI_FREE_ROAD)
        return 0;
    const tlri_profile *profile = &rules->profile;
    int64_t diagonal = tlri_counts_diagonals(rules) ? profile->straight << odd : profile->diagonal;
    /* A callback may have lowered the cost. */
    return TLRI_MIN((move->out % 2 ? diagonal : profile->straight) * TLRI_FREE_ROAD, move->cost);
}

/* ---- What ends a turn ---- */

typedef bool (*cell_test)(const tlri_turn_rules *turn_rules, tlr_cell cell);

TLRI_INLINE bool unit_covers_any(tlri_turn_rules *turn_rules, tlr_cell cell, cell_test test) {
    tlri_rules *rules = turn_rules->rules;
    if (rules->profile.size == 1) return test(turn_rules, cell);
    if (!tlri_footprint_find(&turn_rules->footprint, rules->allocator, rules->surface,
                             rules->profile.size, cell)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    for (size_t i = 0; i < turn_rules->footprint.cells.count; i++) {
        if (test(turn_rules, turn_rules->footprint.cells.items[i])) return true;
    }
    return false;
}

static bool is_zone_cell(const tlri_turn_rules *turn_rules, tlr_cell cell) {
    return tlri_bit(turn_rules->options.zones->words, cell);
}

static bool is_stop_cell(const tlri_turn_rules *turn_rules, tlr_cell cell) {
    return tlri_bit(turn_rules->options.stops->words, cell);
}

/* An unexplored cell is taken for plain ground, and so for land. */
static bool is_known_water(const tlri_turn_rules *turn_rules, tlr_cell cell) {
    const tlr_world *world = turn_rules->rules->world;
    return world->terrain_kinds && tlri_is_explored(turn_rules->rules, cell) &&
           world->terrain_kinds[tlri_terrain(world, cell)].flags & TLR_TERRAIN_WATER;
}

bool tlri_unit_in_zone(tlri_turn_rules *turn_rules, tlr_cell cell) {
    return unit_covers_any(turn_rules, cell, is_zone_cell);
}

static bool shore_stops_unit(tlri_turn_rules *turn_rules, tlr_cell from, tlr_cell to) {
    const tlr_turn_options *options = &turn_rules->options;
    if (!options->embarking_stops && !options->landing_stops) return false;
    bool afloat = unit_covers_any(turn_rules, to, is_known_water);
    return (afloat ? options->embarking_stops : options->landing_stops) &&
           afloat != unit_covers_any(turn_rules, from, is_known_water);
}

bool tlri_step_stops_unit(tlri_turn_rules *turn_rules, tlr_cell cell, const tlri_successor *move) {
    return (turn_rules->options.stops && unit_covers_any(turn_rules, move->cell, is_stop_cell)) ||
           (turn_rules->options.tolls_stop && tlri_toll_of_step(turn_rules->rules, cell, move)) ||
           shore_stops_unit(turn_rules, cell, move->cell);
}

void tlri_turn_on_the_spot(const tlri_turn_rules *turn_rules, tlr_cell cell, uint32_t direction,
                           tlri_arrival *arrival) {
    int32_t veer;
    tlr_cost cost =
        tlri_cost_of_turning(turn_rules->rules, cell, arrival->heading, direction, &veer);
    if (!cost) return;
    arrival->cost = TLRI_MIN(arrival->cost + cost, TLR_MAX_COST + 1);
    arrival->time = turn_rules->points
                        ? tlri_time_after(turn_rules, arrival->time,
                                          tlri_turn_end(turn_rules, arrival->time), cost, false)
                        : TLR_COST_INFINITE;
}
