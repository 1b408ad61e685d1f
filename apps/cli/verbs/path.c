/* path: finds a shortest path from A to B. */
#include "doors.h"
#include "goal_flags.h"
#include "index.h"
#include "path_styles.h"

static const cli_flag path_flags[] = {
    {"nearest", NULL, "if B cannot be reached, go to the nearest cell that can"},
    {"turning-points", NULL, "leave out the cells that the path runs straight through"},
    {"pause-after", "N", "time-slice the search into N cells at a time, and count the slices"},
    {"stats", NULL, "say which algorithm answered, and how many nodes it expanded"},
    {0}};

typedef struct path_request {
    tlr_cell from, to;
    tlr_path_options options;
} path_request;

static bool can_stand(const cli_call *call, const path_request *request, tlr_cell cell) {
    tlr_path_options options = request->options;
    options.occupied = options.footprints = NULL;
    options.within = 0, options.attack = false;
    options.max_cost = TLR_COST_INFINITE, options.max_expanded = 0;
    return tlr_check_reach(call->query, cell, cell, &options) == TLR_FOUND;
}

static bool is_limited(const tlr_path_options *options) {
    return options->max_cost != TLR_COST_INFINITE || options->max_expanded;
}

/* The reason must not reveal anything that fog of war hides. */
static const char *failure_reason(const cli_call *call, const path_request *request) {
    const tlr_path_options *options = &request->options;
    bool closed = options->explored && options->unknown == TLR_UNKNOWN_CLOSED;
    if (closed && !tlr_cell_set_has(options->explored, request->from))
        return "the start is unexplored";
    if (!can_stand(call, request, request->from)) return "the unit cannot stand on the start";
    if (options->within || options->footprints) {
        return is_limited(options) ? "no cell in range of the goal can be reached within the limit"
                                   : "no cell in range of the goal can be reached";
    }
    if (closed && !tlr_cell_set_has(options->explored, request->to))
        return "the goal is unexplored";
    if (!can_stand(call, request, request->to)) return "the unit cannot stand on the goal";
    if (!options->attack && tlr_cell_set_has(options->occupied, request->to))
        return "the goal is occupied";
    if (!options->attack && tlr_cell_set_has(options->allies, request->to))
        return "an ally stands on the goal";
    return is_limited(options) ? "no path was found within the limit" : "the goal is cut off";
}

static void report_path(cli_call *call, const path_request *request, tlr_status status,
                        const tlr_path *path) {
    cli_cell_name from = cli_format_cell(call, request->from),
                  to = cli_format_cell(call, request->to);
    (cli_has(call, "any-angle") ? cli_put_undrawn_path : cli_put_path)(
        call, path->cells, path->count, path->cost, status == TLR_FOUND);
    if (status == TLR_FOUND && path->cells[path->count - 1] != request->to) {
        cli_headline(call, "path from %s to %s, in range of %s: length %.10g", from.text,
                     cli_format_cell(call, path->cells[path->count - 1]).text, to.text,
                     cli_rounded_steps(path->cost));
    } else if (status == TLR_FOUND) {
        cli_headline(call, "path from %s to %s: length %.10g", from.text, to.text,
                     cli_rounded_steps(path->cost));
    } else if (status == TLR_PARTIAL) {
        cli_headline(call, "path from %s to %s, the nearest to %s: length %.10g", from.text,
                     cli_format_cell(call, path->cells[path->count - 1]).text, to.text,
                     cli_rounded_steps(path->cost));
    }
    if (path->count) cli_say_cells(call, "cells", path->cells, path->count);
    cli_report_doors(call, call->json, path->cells, path->count, &request->options);
    cli_draw_trip_ends(call, request->from, request->to);
    if (status == TLR_FOUND) return;
    const char *cause = failure_reason(call, request);
    cli_put_string(call, "reason", cause);
    if (!path->count) cli_headline(call, "no path from %s to %s: %s", from.text, to.text, cause);
}

static void report_stats(cli_call *call) {
    if (!cli_has(call, "stats")) return;
    uint64_t expanded;
    const char *kernel = tlr_kernel_name(tlr_query_kernel(call->query, &expanded));
    cli_put_string(call, "kernel", kernel);
    cli_put_integer(call, "expanded", (int64_t)expanded);
    cli_say(call, "kernel: %s, %llu nodes expanded", kernel, (unsigned long long)expanded);
}

static void find_cells(cli_call *call, const path_request *request) {
    const tlr_path *path;
    int64_t slices = 1;
    tlr_status status =
        tlr_find_path(call->query, request->from, request->to, &request->options, &path);
    for (; status == TLR_PAUSED; slices++)
        status = tlr_resume_path(call->query, request->options.pause_after, &path);
    if (!cli_check_query(call, status)) return;
    report_stats(call);
    report_path(call, request, status, path);
    if (!request->options.pause_after) return;
    cli_put_integer(call, "slices", slices);
    cli_say(call, "slices: %lld", (long long)slices);
}

static void find_styled(cli_call *call, const path_request *request) {
    tlr_path path;
    tlr_status status =
        cli_find_styled_path(call, request->from, request->to, &request->options, &path);
    if (status < 0) return;
    report_stats(call);
    report_path(call, request, status, &path);
}

static void run_path(cli_call *call) {
    path_request request;
    request.from = cli_cell(call, 0);
    request.to = cli_cell(call, 1);
    request.options = cli_path_options(call);
    cli_use_index(call, &request.options);
    request.options.nearest = cli_has(call, "nearest");
    request.options.turning_points = cli_has(call, "turning-points");
    request.options.clearance = cli_decimal(call, "clearance", request.options.clearance, 0, 0.5);
    if (cli_has(call, "clearance")) cli_require(call, "any-angle");
    request.options.pause_after = (uint64_t)cli_integer(call, "pause-after", 0, 1, INT64_MAX);
    if (cli_failed(call)) return;
    (cli_has_path_style(call) ? find_styled : find_cells)(call, &request);
}

const cli_verb verb_path = {
    .name = "path",
    .arguments = "WORLD A B",
    .summary = "find a shortest path",
    .details =
        "Finds a cheapest path from A to B. A straight step on plain ground has length 1, and "
        "the length includes all costs. That there is no path is an answer, not an error.",
    .example = "examples/maps/keep.txt 2,2 38,18 --diagonals one -o path.png",
    .flags = {path_flags, cli_path_style_flags, cli_goal_flags, cli_mover_flags, cli_question_flags,
              cli_sight_flags, cli_index_flags},
    .run = run_path,
};
