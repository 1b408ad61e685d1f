/* turns: a path split into turns. */
#include <stdio.h>

#include "doors.h"
#include "goal_flags.h"
#include "turn_flags.h"

static const cli_flag turns_flags[] = {
    {"nearest", NULL, "if B cannot be reached, go to the nearest cell that can"},
    {"split", NULL, "split a cheapest path, even if another would take fewer turns"},
    {0}};

static void report_turns(cli_call *call, const tlr_turns *turns) {
    json_t *turn_of = call->json ? json_array() : NULL;
    for (size_t i = 0, first = 1; i < turns->count; i++) {
        if (turn_of) json_array_append_new(turn_of, json_integer(turns->turn_of[i]));
        if (!i || (i + 1 < turns->count && turns->turn_of[i + 1] == turns->turn_of[i])) continue;
        char label[24];
        snprintf(label, sizeof label, "turn %u", (unsigned)turns->turn_of[i] + 1);
        cli_say_cells(call, label, turns->cells + first, i + 1 - first);
        tlr_picture_marker(call->picture, turns->cells[i],
                           (char)('0' + (turns->turn_of[i] + 1) % 10), TLR_INK_BLUE);
        first = i + 1;
    }
    cli_put(call, "turn_of", turn_of);
    cli_put_integer(call, "turns", turns->turns);
    cli_put_decimal(call, "points_left", tlr_cost_to_steps(turns->points_left));
}

static void run_turns(cli_call *call) {
    tlr_cell from = cli_cell(call, 0), to = cli_cell(call, 1);
    tlr_path_options rules = cli_path_options(call);
    rules.nearest = cli_has(call, "nearest");
    tlr_cost points;
    tlr_turn_options options = cli_turn_options(call, &rules, &points);
    if (cli_failed(call)) return;

    const tlr_path *path = NULL;
    const tlr_turns *turns;
    tlr_status whole =
        cli_has(call, "split") ? tlr_find_path(call->query, from, to, &rules, &path) : TLR_FOUND;
    if (!cli_check_query(call, whole)) return;
    tlr_status status = path && path->count ? tlr_split_path(call->query, path->cells, path->count,
                                                             points, &options, &rules, &turns)
                                            : tlr_find_turns(call->query, from, to, points,
                                                             &options, &rules, &turns);
    if (!cli_check_query(call, status)) return;
    tlr_cell end = turns->count ? turns->cells[turns->count - 1] : to;
    bool found = status == TLR_FOUND && whole != TLR_PARTIAL;
    cli_put_path(call, turns->cells, turns->count, turns->cost, found);
    if (turns->count) {
        cli_headline(call, "from %s to %s%s: %u turn%s, with %.10g left",
                     cli_format_cell(call, from).text, cli_format_cell(call, end).text,
                     !found      ? ", short of the goal"
                     : end == to ? ""
                                 : ", in range of the goal",
                     (unsigned)turns->turns, turns->turns == 1 ? "" : "s",
                     cli_rounded_steps(turns->points_left));
    } else {
        cli_headline(call, "no path from %s to %s", cli_format_cell(call, from).text,
                     cli_format_cell(call, to).text);
    }
    cli_draw_trip_ends(call, from, to);
    report_turns(call, turns);
    cli_report_doors(call, call->json, turns->cells, turns->count, &rules);
}

const cli_verb verb_turns = {
    .name = "turns",
    .arguments = "WORLD A B",
    .summary = "find the path that takes the fewest turns",
    .details =
        "Finds the path from A to B that takes the fewest turns of --budget points each, and "
        "then leaves the most points.",
    .example = "examples/maps/keep.txt 2,2 38,18 --budget 8 -o turns.png",
    .flags = {cli_turn_flags, turns_flags, cli_goal_flags, cli_mover_flags, cli_question_flags,
              cli_sight_flags},
    .run = run_turns,
};
