#include "turn_flags.h"

#include <math.h>

const cli_flag cli_turn_flags[] = {
    {"budget", "N", "the movement points of one turn; a straight step on plain ground takes 1"},
    {"spent", "N", "points already spent in the first turn"},
    {"shortfall", "wait|first-step|allow",
     "a step dearer than the points left: waits, may take a whole turn (default), or is allowed"},
    {"enemy", "A", "a unit that occupies A and controls the cells one step away; repeatable"},
    {"zone", "AREA", "more cells in a zone of control. A or A..B; repeatable"},
    {"zone-stops", "yes|no", "whether a step into a zone ends the turn (default yes)"},
    {"zone-sliding", "yes|no|stops",
     "whether a step may lead from a zone into a zone (default yes), or ends the turn"},
    {"zone-exit-cost", "N", "added to each step that starts in a zone"},
    {"stop", "AREA",
     "cells, such as fords, that end the turn of a unit that enters. A or A..B; repeatable"},
    {"embarking-stops", NULL, "a step from land onto water ends the turn"},
    {"landing-stops", NULL, "a step from water onto land ends the turn"},
    {"tolls-stop", NULL, "a step that pays an edge's toll, as across a river, ends the turn"},
    {0}};

static tlr_cell_set *kept_copy(cli_call *call, const char *name, const tlr_cell_set *source) {
    tlr_cell_set *set = cli_cache_new_set(call, name);
    if (set && source) cli_check(call, tlr_cell_set_merge(set, source), NULL);
    return set;
}

/* An enemy is a unit of one cell, with the same rule for corners and the same fog. */
static const tlr_cell_set *read_zones(cli_call *call, tlr_path_options *rules) {
    const tlr_cell_set *given = cli_area(call, "zone");
    if (!cli_has(call, "enemy")) return given;
    tlr_cell_set *zones = kept_copy(call, "all zones", given);
    tlr_cell_set *occupied = kept_copy(call, "all occupied", rules->occupied);
    tlr_path_options enemy = TLR_PATH_OPTIONS;
    enemy.diagonals = rules->diagonals;
    enemy.explored = rules->explored, enemy.unknown = rules->unknown;
    const char *text;
    for (size_t i = 0; (text = cli_nth_text(call, "enemy", i)); i++) {
        tlr_cell cell = cli_parse_cell(call, text);
        if (cli_failed(call)) break;
        cli_check_query(call, tlr_find_zones(call->query, &cell, 1, &enemy, zones));
        cli_check(call, tlr_cell_set_add(occupied, &cell, 1), NULL);
        tlr_picture_marker(call->picture, cell, 'E', TLR_INK_RED);
    }
    rules->occupied = occupied;
    return zones;
}

tlr_turn_options cli_turn_options(cli_call *call, tlr_path_options *rules, tlr_cost *points) {
    tlr_turn_options options = TLR_TURN_OPTIONS;
    cli_require(call, "budget");
    /* A budget past the dearest path there can be simply means "everything". */
    double budget = cli_decimal(call, "budget", 0, 0, INFINITY);
    *points =
        budget < floor(tlr_cost_to_steps(TLR_MAX_COST)) ? cli_cost(call, "budget") : TLR_MAX_COST;
    options.spent = cli_cost(call, "spent");
    if (options.spent > *points) cli_usage_error(call, "--spent cannot be more than --budget");
    options.shortfall = (tlr_shortfall)cli_choice(call, "shortfall", (int)options.shortfall);
    options.zones_stop = cli_choice(call, "zone-stops", 0) == 0;
    int sliding = cli_choice(call, "zone-sliding", 0);
    options.zones_bar_sliding = sliding == 1;
    options.zones_stop_sliding = sliding == 2;
    options.stops = cli_area(call, "stop");
    options.embarking_stops = cli_has(call, "embarking-stops");
    options.landing_stops = cli_has(call, "landing-stops");
    options.tolls_stop = cli_has(call, "tolls-stop");
    options.zone_exit_cost = cli_cost(call, "zone-exit-cost");
    options.zones = read_zones(call, rules);
    for (tlr_cell cell = 0; call->picture && options.zones; cell++) {
        cell = tlr_cell_set_next(options.zones, cell);
        if (cell == TLR_NO_CELL) break;
        tlr_picture_tint(call->picture, &cell, 1, TLR_INK_ORANGE);
    }
    return options;
}
