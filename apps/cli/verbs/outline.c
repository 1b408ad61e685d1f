/* outline: the loops of edges round some cells. */
#include <tilelore/world_outlines.h>

#include "fov_flags.h"
#include "movement.h"
#include "outlines.h"

static const cli_flag outline_flags[] = {
    {"except", "AREA", "leave out this cell, or the cells A..B; repeatable"}, {0}};

static void run_outline(cli_call *call) {
    tlr_cell_set *set = cli_cache_new_set(call, "outlined cells");
    for (size_t i = 0; set && i < call->argument_count; i++)
        cli_add_area(call, set, call->arguments[i]);
    const tlr_cell_set *except = cli_area(call, "except");
    if (except && set) cli_check(call, tlr_cell_set_subtract(set, except), NULL);
    if (cli_failed(call)) return;
    cli_cell_list list = cli_cells_of_set(call, set);
    const tlr_outline *outline;
    if (!cli_check_query(call, tlr_find_outline(call->query, list.cells, list.count, &outline)))
        return;
    cli_headline(call, "an outline of %zu edges, in %zu loop%s", outline->edge_count,
                 outline->loop_count, outline->loop_count == 1 ? "" : "s");
    tlr_picture_tint(call->picture, list.cells, list.count, TLR_INK_SKY);
    tlr_picture_outline(call->picture, list.cells, list.count, TLR_INK_BLUE);
    if (call->json) cli_put(call, "outline", cli_json_outline(call, list.cells, list.count));
}

const cli_verb verb_outline = {
    .name = "outline",
    .arguments = "WORLD A...",
    .summary = "trace the outline of some cells",
    .details = "Gives the closed loops of edges round the cells, each in order. Write A..B for a "
               "rectangle or, on a world that is not flat, a range of numbers.",
    .example = "examples/maps/keep.txt 2,2..9,7 --except 4,4..5,5 -o outline.png",
    .flags = {outline_flags},
    .run = run_outline,
};
