/* The JSON keys that describe a path, for every verb that finds paths. */
#include "footprint.h"
#include "movement.h"

static json_t *describe_path(cli_call *call, const tlr_cell *cells, size_t count, tlr_cost cost,
                             bool found) {
    if (!call->json) return NULL;
    return json_pack("{sb sb so so}", "found", found, "partial", count && !found, "length",
                     count ? json_real(tlr_cost_to_steps(cost)) : json_null(), "cells",
                     cli_json_cells(call, cells, count));
}

json_t *cli_json_path(cli_call *call, const tlr_cell *cells, size_t count, tlr_cost cost,
                      bool found) {
    tlr_picture_route(call->picture, cells, count, TLR_INK_BLUE);
    return describe_path(call, cells, count, cost, found);
}

void cli_put_undrawn_path(cli_call *call, const tlr_cell *cells, size_t count, tlr_cost cost,
                          bool found) {
    (void)json_object_update_new(call->json, describe_path(call, cells, count, cost, found));
}

void cli_put_path(cli_call *call, const tlr_cell *cells, size_t count, tlr_cost cost, bool found) {
    (void)json_object_update_new(call->json, cli_json_path(call, cells, count, cost, found));
}

void cli_draw_trip_ends(cli_call *call, tlr_cell from, tlr_cell to) {
    uint32_t size = (uint32_t)cli_integer(call, "size", 1, 1, TLR_MAX_UNIT_SIZE);
    cli_draw_footprint(call, from, size, TLR_INK_GREEN);
    cli_draw_footprint(call, to, size, TLR_INK_PURPLE);
    tlr_picture_marker(call->picture, from, 'A', TLR_INK_GREEN);
    tlr_picture_marker(call->picture, to, 'B', TLR_INK_PURPLE);
}
