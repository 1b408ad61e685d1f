#include "footprint.h"

#include <tilelore/world_rings.h>

void cli_draw_footprint(cli_call *call, tlr_cell anchor, uint32_t size, tlr_ink ink) {
    tlr_query *query;
    const tlr_rings *footprint;
    if (size <= 1 || !call->picture ||
        !cli_check(call, tlr_query_create(call->world, &query), NULL))
        return;
    tlr_status status = tlr_find_footprint(query, anchor, size, &footprint);
    if (cli_check(call, status, tlr_query_error(query)))
        tlr_picture_outline(call->picture, footprint->cells, footprint->count, ink);
    tlr_query_destroy(query);
}
