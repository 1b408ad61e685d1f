/* area: a disc or a cone, such as a blast. */
#include <tilelore/sight_areas.h>

#include "fov_flags.h"
#include "outlines.h"

static const cli_flag area_flags[] = {
    {"walls", "ignore|stop|round",
     "pass through walls, stop at them (the default), or spread round their corners"},
    {0}};

static void run_area(cli_call *call) {
    cli_fov shape;
    cli_require(call, "radius");
    cli_read_fov(call, &shape, 0);
    tlr_cell centre = cli_cell(call, 0);
    tlr_spread spread = (tlr_spread)cli_choice(call, "walls", TLR_SPREAD_IN_SIGHT);
    const tlr_area *area;
    if (cli_failed(call) || !cli_check_query(call, tlr_find_area(call->query, centre, shape.radius,
                                                                 spread, &shape.options, &area)))
        return;
    cli_headline(call, "an area of %zu cell%s round %s", area->count, area->count == 1 ? "" : "s",
                 cli_format_cell(call, centre).text);
    tlr_picture_shade(call->picture, area->cells, area->distances, area->count, TLR_INK_ORANGE);
    tlr_picture_outline(call->picture, area->cells, area->count, TLR_INK_RED);
    tlr_picture_marker(call->picture, centre, 'A', TLR_INK_GREEN);
    if (!call->json) return;
    json_t *distances = json_array();
    for (size_t i = 0; i < area->count; i++)
        json_array_append_new(distances, json_real(area->distances[i]));
    cli_put_cells(call, "cells", area->cells, area->count);
    cli_put(call, "distances", distances);
    cli_put(call, "outline", cli_json_outline(call, area->cells, area->count));
}

const cli_verb verb_area = {
    .name = "area",
    .arguments = "WORLD A",
    .summary = "list a disc or a cone, such as a blast",
    .details = "Lists the cells of an area of effect round A, with each one's distance. The walls "
               "that count are those that block sight.",
    .example = "examples/maps/keep.txt 20,10 --radius 6 --walls round -o blast.png",
    .flags = {area_flags, cli_fov_flags, cli_sight_flags, cli_heights_flags},
    .run = run_area,
};
