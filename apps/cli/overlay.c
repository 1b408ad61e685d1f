#include "overlay.h"

#include <tilelore/move.h>
#include <tilelore/sight_fov.h>

const cli_flag cli_overlay_flags[] = {
    {"from", "CELL", "where the path and the field of view start"},
    {"to", "CELL", "draw the path to this cell, or as near as it gets"},
    {"sight", "R", "draw the field of view of this radius"},
    {0}};

static void show_path(cli_call *call, tlr_cell from, tlr_cell to) {
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.nearest = true;
    const tlr_path *path = NULL;
    if (!cli_check_query(call, tlr_find_path(call->query, from, to, &options, &path))) return;
    tlr_picture_route(call->picture, path->cells, path->count, TLR_INK_RED);
    tlr_picture_marker(call->picture, to, 'B', TLR_INK_PURPLE);
}

/* As an outline, since a tint would hide the terrain. */
static void show_sight(cli_call *call, tlr_cell from, int32_t radius) {
    const tlr_fov *seen = NULL;
    if (cli_check_query(call, tlr_field_of_view(call->query, from, radius, NULL, &seen)))
        tlr_picture_outline(call->picture, seen->cells, seen->count, TLR_INK_YELLOW);
}

void cli_draw_overlay(cli_call *call, tlr_cell from) {
    bool has_path = cli_has(call, "to"), has_sight = cli_has(call, "sight");
    if (!has_path && !has_sight) return;
    if (from == TLR_NO_CELL) cli_require(call, "from");
    if (cli_has(call, "from")) from = cli_flag_cell(call, "from");
    tlr_cell to = cli_flag_cell(call, "to");
    int32_t radius = (int32_t)cli_integer(call, "sight", 0, 0, INT32_MAX);
    if (cli_failed(call)) return;
    if (has_sight) show_sight(call, from, radius);
    if (has_path) show_path(call, from, to);
    tlr_picture_marker(call->picture, from, 'A', TLR_INK_GREEN);
}
