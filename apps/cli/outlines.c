#include "outlines.h"

#include <tilelore/world_outlines.h>

static json_t *json_of_loop(const cli_call *call, const tlr_outline *outline,
                            tlr_outline_loop loop) {
    json_t *edges = json_array();
    for (uint32_t i = loop.first; i < loop.first + loop.count; i++) {
        tlr_outline_edge edge = outline->edges[i];
        json_array_append_new(edges,
                              json_pack("{sosisisi}", "cell", cli_json_cell(call, edge.cell),
                                        "slot", edge.slot, "start", edge.start, "end", edge.end));
    }
    return json_pack("{sbso}", "hole", loop.hole, "edges", edges);
}

json_t *cli_json_outline(cli_call *call, const tlr_cell *cells, size_t count) {
    const tlr_outline *outline;
    if (!cli_check_query(call, tlr_find_outline(call->query, cells, count, &outline))) return NULL;
    json_t *loops = json_array();
    for (size_t i = 0; i < outline->loop_count; i++)
        json_array_append_new(loops, json_of_loop(call, outline, outline->loops[i]));
    return loops;
}
