/* reach: lists a unit's movement range, and gives the path to any cell in it. */
#include "doors.h"
#include "goal_flags.h"
#include "turn_flags.h"

static const cli_flag reach_flags[] = {{"turns", "N", "how many turns the range spans (default 1)"},
                                       {"to", "B", "also give the path to B"},
                                       {0}};

static void report_way(cli_call *call, const tlr_cell *cells, size_t count, tlr_cell to,
                       const tlr_path_options *rules) {
    cli_put_cells(call, "way", cells, count);
    if (count) {
        cli_say_cells(call, "way", cells, count);
    } else {
        cli_say(call, "%s is out of reach", cli_format_cell(call, to).text);
    }
    cli_report_doors(call, call->json, cells, count, rules);
    tlr_picture_route(call->picture, cells, count, TLR_INK_BLUE);
    tlr_picture_marker(call->picture, to, 'B', TLR_INK_PURPLE);
}

static void report_path(cli_call *call, const tlr_range *range, tlr_cell to,
                        const tlr_path_options *rules) {
    size_t count = tlr_range_path(range, to, NULL, 0);
    tlr_cell *cells = cli_allocate(call, count + 1, sizeof *cells);
    if (!cells) return;
    tlr_range_path(range, to, cells, count);
    report_way(call, cells, count, to, rules);
}

static void report_path_into_range(cli_call *call, tlr_cell from, tlr_cell to, tlr_cost points,
                                   const tlr_turn_options *options, const tlr_path_options *rules) {
    const tlr_turns *turns;
    if (cli_check_query(call,
                        tlr_find_turns(call->query, from, to, points, options, rules, &turns)))
        report_way(call, turns->cells, turns->turns <= options->turns ? turns->count : 0, to,
                   rules);
}

static void report_range(cli_call *call, const tlr_range *range, tlr_cell from) {
    size_t count = tlr_range_count(range);
    const tlr_cell *cells = tlr_range_cells(range);
    double *costs = cli_allocate(call, count + 1, sizeof *costs);
    if (!costs) return;
    json_t *list = call->json ? json_array() : NULL;
    for (size_t i = 0; i < count; i++) {
        costs[i] = tlr_cost_to_steps(tlr_range_cost(range, cells[i]));
        if (list) json_array_append_new(list, json_real(costs[i]));
    }
    cli_put_cells(call, "cells", cells, count);
    cli_put(call, "costs", list);
    if (count) {
        cli_headline(call, "%zu cell%s in reach of %s", count, count == 1 ? "" : "s",
                     cli_format_cell(call, from).text);
        cli_say_cells(call, "cells", cells, count);
    } else {
        cli_headline(call, "nothing is in reach: the unit cannot stand on %s",
                     cli_format_cell(call, from).text);
    }
    tlr_picture_shade(call->picture, cells, costs, count, TLR_INK_SKY);
    tlr_picture_marker(call->picture, from, 'A', TLR_INK_GREEN);
}

static void run_reach(cli_call *call) {
    tlr_cell from = cli_cell(call, 0);
    tlr_cell to = cli_flag_cell(call, "to");
    tlr_path_options rules = cli_path_options(call);
    if (cli_has_goal_flags(call)) cli_require(call, "to");
    tlr_cost points;
    tlr_turn_options options = cli_turn_options(call, &rules, &points);
    options.turns = (uint32_t)cli_integer(call, "turns", 1, 1, UINT32_MAX);
    tlr_range *range;
    if (cli_failed(call) || !cli_check(call, tlr_range_create(call->world, &range), NULL)) return;
    if (cli_check_query(call, tlr_find_range(call->query, from, points, &options, &rules, range))) {
        report_range(call, range, from);
        if (cli_has_goal_flags(call)) {
            report_path_into_range(call, from, to, points, &options, &rules);
        } else if (to != TLR_NO_CELL) {
            report_path(call, range, to, &rules);
        }
    }
    tlr_range_destroy(range);
}

const cli_verb verb_reach = {
    .name = "reach",
    .arguments = "WORLD A",
    .summary = "list a unit's movement range",
    .details = "Lists the cells that a unit on A can reach with --budget points, by rising cost "
               "and with A first.",
    .example = "examples/maps/keep.txt 2,2 --budget 8 --enemy 6,3 -o reach.png",
    .flags = {cli_turn_flags, reach_flags, cli_goal_flags, cli_mover_flags, cli_question_flags,
              cli_sight_flags},
    .run = run_reach,
};
