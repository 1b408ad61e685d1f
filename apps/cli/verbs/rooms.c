/* rooms: a dungeon's rooms and corridors, and the passages between them. */
#include <tilelore/gen_rooms.h>

#include "verb.h"

static json_t *json_of_region(const cli_call *call, const tlr_floor_plan *plan, tlr_region region) {
    json_t *passages = json_array();
    for (uint32_t i = 0; i < region.passage_count; i++) {
        tlr_passage passage = plan->passages[region.first_passage + i];
        json_array_append_new(passages,
                              json_pack("{sososIsb}", "from", cli_json_cell(call, passage.from),
                                        "to", cli_json_cell(call, passage.to), "region",
                                        (json_int_t)passage.region, "link", passage.by_link));
    }
    int32_t made_from =
        tlr_world_value(call->world, tlr_world_find_layer(call->world, "template"), region.centre);
    return json_pack("{sisosososo}", "room", region.room, "template",
                     region.room && made_from ? json_integer(made_from - 1) : json_null(), "centre",
                     cli_json_cell(call, region.centre), "cells",
                     cli_json_cells(call, plan->cells + region.first_cell, region.cell_count),
                     "passages", passages);
}

static void draw_room(cli_call *call, const tlr_floor_plan *plan, tlr_region room) {
    char number[16];
    (void)snprintf(number, sizeof number, "%d", room.room);
    tlr_picture_tint(call->picture, plan->cells + room.first_cell, room.cell_count, TLR_INK_SKY);
    tlr_picture_label(call->picture, room.centre, number);
    for (uint32_t i = 0; i < room.passage_count; i++) {
        const tlr_passage *passage = &plan->passages[room.first_passage + i];
        if (!passage->by_link) tlr_picture_tint(call->picture, &passage->to, 1, TLR_INK_RED);
    }
}

static void run_rooms(cli_call *call) {
    const tlr_floor_plan *plan;
    if (!cli_check_query(call, tlr_find_floor_plan(call->query, &plan))) return;
    json_t *regions = call->json ? json_array() : NULL;
    for (size_t i = 0; i < plan->region_count; i++) {
        if (regions) json_array_append_new(regions, json_of_region(call, plan, plan->regions[i]));
        if (i < plan->room_count) draw_room(call, plan, plan->regions[i]);
    }
    cli_put_integer(call, "rooms", (int64_t)plan->room_count);
    cli_put(call, "regions", regions);
    cli_headline(call, "rooms: %zu, corridors: %zu", plan->room_count,
                 plan->region_count - plan->room_count);
}

const cli_verb verb_rooms = {
    .name = "rooms",
    .arguments = "WORLD",
    .summary = "list a dungeon's rooms, corridors and doorways",
    .details = "Divides the open cells into rooms, by the layer 'room' that gen writes, and the "
               "corridors between them. Gives the passages out of each, which form a graph.",
    .example = "examples/maps/keep.txt -o rooms.png",
    .run = run_rooms,
};
