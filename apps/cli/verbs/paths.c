/* paths: many paths at once, on several threads. */
#include <tilelore/move_batch.h>
#include <tilelore/threads.h>

#include "doors.h"
#include "goal_flags.h"

static const cli_flag paths_flags[] = {
    {"threads", "N", "how many threads (default: one for each processor)"},
    {"nearest", NULL, "where a goal cannot be reached, go to the nearest cell that can"},
    {0}};

static void report_paths(cli_call *call, const tlr_path_request *requests,
                         const tlr_path_answers *answers) {
    json_t *list = json_array();
    for (size_t i = 0; i < answers->count; i++) {
        const tlr_path *path = answers->paths[i];
        cli_cell_name from = cli_format_cell(call, requests[i].from);
        if (path->count) {
            cli_say(call, "%s to %s: length %.10g", from.text,
                    cli_format_cell(call, path->cells[path->count - 1]).text,
                    cli_rounded_steps(path->cost));
        } else {
            cli_say(call, "%s to %s: no path", from.text,
                    cli_format_cell(call, requests[i].to).text);
        }
        json_t *item = cli_json_path(call, path->cells, path->count, path->cost,
                                     answers->statuses[i] == TLR_FOUND);
        cli_report_doors(call, item, path->cells, path->count, requests[i].rules);
        json_array_append_new(list, item);
        tlr_picture_marker(call->picture, requests[i].from, 'A', TLR_INK_GREEN);
    }
    cli_put(call, "paths", list);
}

static void run_paths(cli_call *call) {
    if (call->argument_count % 2)
        cli_usage_error(call, "give the cells in pairs: a start and its goal");
    tlr_path_options options = cli_path_options(call);
    options.nearest = cli_has(call, "nearest");
    uint32_t workers = (uint32_t)cli_integer(call, "threads", 0, 1, TLR_MAX_WORKERS);
    size_t count = call->argument_count / 2;
    tlr_path_request *requests = cli_allocate(call, count + 1, sizeof *requests);
    for (size_t i = 0; requests && i < count; i++) {
        requests[i].from = cli_cell(call, 2 * i);
        requests[i].to = cli_cell(call, 2 * i + 1);
        requests[i].rules = &options;
    }
    if (!requests || cli_failed(call)) return;

    tlr_threads *threads;
    tlr_batch *batch = NULL;
    tlr_error error = {0};
    const tlr_path_answers *answers;
    if (cli_check(call, tlr_threads_create(workers, &threads, &error), error.message) &&
        cli_check(call, tlr_batch_create(call->world, tlr_threads_jobs(threads), &batch, &error),
                  error.message) &&
        cli_check(call, tlr_find_paths(batch, requests, count, &answers), tlr_batch_error(batch))) {
        report_paths(call, requests, answers);
    }
    tlr_batch_destroy(batch);
    tlr_threads_destroy(threads);
}

const cli_verb verb_paths = {
    .name = "paths",
    .arguments = "WORLD A B...",
    .summary = "find many paths at once, on several threads",
    .details = "Takes pairs of cells, and finds a cheapest path for each. The answers are the same "
               "on any number of threads.",
    .example = "examples/maps/keep.txt 2,2 38,18 10,5 2,2 --threads 2",
    .flags = {paths_flags, cli_goal_flags, cli_mover_flags, cli_question_flags, cli_sight_flags},
    .run = run_paths,
};
