/* cell: describes one cell. */
#include <tilelore/surface_geometry.h>
#include <tilelore/world_edges.h>
#include <tilelore/world_features.h>
#include <tilelore/world_spans.h>

#include "terrain.h"
#include "verb.h"

static const char *const blocks_names[] = {"nothing", "movement", "sight", "movement and sight"};

/* Appends to a list in the JSON answer, and creates the list for its first item. */
static void put_item(cli_call *call, const char *key, json_t *item) {
    if (!json_object_get(call->json, key)) cli_put(call, key, json_array());
    if (json_array_append_new(json_object_get(call->json, key), item) != 0 && call->json)
        cli_fail(call, "out of memory");
}

static void describe_neighbours(cli_call *call, tlr_cell cell) {
    const tlr_surface *surface = tlr_world_surface(call->world);
    tlr_cell neighbours[TLR_MAX_DEGREE];
    size_t count = 0;
    for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
        tlr_cell other = tlr_surface_step(surface, cell, slot).cell;
        if (other == TLR_NO_CELL) continue;
        neighbours[count++] = other;
        uint32_t blocks = tlr_world_edge_blocks(call->world, cell, slot);
        if (!blocks) continue;
        put_item(call, "edges",
                 json_pack("{sosbsb}", "to", cli_json_cell(call, other), "blocks_move",
                           blocks & TLR_BLOCKS_MOVE, "blocks_sight", blocks & TLR_BLOCKS_SIGHT));
        cli_say(call, "the edge to %s blocks %s", cli_format_cell(call, other).text,
                blocks_names[blocks]);
    }
    cli_put_cells(call, "neighbours", neighbours, count);
    cli_say_cells(call, "neighbours, clockwise", neighbours, count);
    tlr_picture_tint(call->picture, neighbours, count, TLR_INK_SKY);
}

static void describe_ground(cli_call *call, tlr_cell cell) {
    const tlr_world *world = call->world;
    uint32_t blocks = tlr_world_blocks(world, cell), terrain = tlr_world_terrain(world, cell);
    cli_put_boolean(call, "blocks_move", blocks & TLR_BLOCKS_MOVE);
    cli_put_boolean(call, "blocks_sight", blocks & TLR_BLOCKS_SIGHT);
    cli_put_decimal(call, "cost", tlr_world_cost(world, cell));
    cli_put_integer(call, "elevation", tlr_world_elevation(world, cell));
    cli_headline(call, "%s blocks %s, costs %g and has elevation %d",
                 cli_format_cell(call, cell).text, blocks_names[blocks],
                 tlr_world_cost(world, cell), tlr_world_elevation(world, cell));
    if (!cli_has_terrain(call)) return;
    bool water = tlr_world_terrain_flags(world, terrain) & TLR_TERRAIN_WATER;
    cli_put_string(call, "terrain", cli_format_terrain(call, terrain).text);
    cli_put_boolean(call, "water", water);
    cli_say(call, "terrain: %s%s", cli_format_terrain(call, terrain).text, water ? " (water)" : "");
}

static void describe_place(cli_call *call, tlr_cell cell) {
    const tlr_surface *surface = tlr_world_surface(call->world);
    bool flat = tlr_surface_describe(surface)->flat;
    double degrees;
    if (tlr_surface_latitude(surface, cell, &degrees) >= 0) {
        cli_put_decimal(call, "latitude", degrees);
        if (!flat || cli_has_terrain(call)) cli_say(call, "latitude: %.2f", degrees);
    }
    if (tlr_sphere_longitude(surface, cell, &degrees) >= 0) {
        cli_put_decimal(call, "longitude", degrees);
        cli_say(call, "longitude: %.2f", degrees);
    }
    tlr_vector at;
    if (!flat && tlr_surface_position(surface, cell, &at) >= 0)
        cli_put(call, "position", json_pack("[fff]", at.x, at.y, at.z));
}

static void describe_links(cli_call *call, tlr_cell cell) {
    size_t count = tlr_world_links(call->world, cell, NULL, 0);
    tlr_link *links = cli_allocate(call, count, sizeof *links);
    if (!links) return;
    (void)tlr_world_links(call->world, cell, links, count);
    for (const tlr_link *link = links; link < links + count; link++) {
        put_item(call, "links",
                 json_pack("{sosf}", "to", cli_json_cell(call, link->to), "length", link->length));
        cli_say(call, "a link of length %g leads to %s", link->length,
                cli_format_cell(call, link->to).text);
    }
}

static void describe_roads(cli_call *call, tlr_cell cell) {
    tlr_edge edges[2 * TLR_MAX_DEGREE];
    size_t count = tlr_world_edges(call->world, cell, edges, sizeof edges / sizeof *edges);
    for (const tlr_edge *edge = edges; edge < edges + count; edge++) {
        bool has_road = edge->cost != TLR_NO_ROAD;
        put_item(call, "edge_costs",
                 json_pack("{sososfsbsb}", "to", cli_json_cell(call, edge->to), "cost",
                           has_road ? json_real(edge->cost) : json_null(), "toll", edge->toll,
                           "no_exit", edge->no_exit, "no_entry", edge->no_entry));
        cli_cell_name to = cli_format_cell(call, edge->to);
        if (has_road) cli_say(call, "a road of cost %g leads to %s", edge->cost, to.text);
        if (edge->toll > 0) cli_say(call, "the edge to %s has a toll of %g", to.text, edge->toll);
        if (edge->no_exit || edge->no_entry)
            cli_say(call, "the edge is one-way, %s %s", edge->no_entry ? "to" : "from", to.text);
    }
}

static void describe_door(cli_call *call, tlr_cell cell, uint32_t slot) {
    const tlr_world *world = call->world;
    uint32_t kind = tlr_world_door(world, cell, slot);
    if (!kind) return;
    bool in_cell = slot == TLR_WHOLE_CELL;
    bool shut = TLR_BLOCKS_MOVE & (in_cell ? tlr_world_ground_blocks(world, cell)
                                           : tlr_world_edge_blocks(world, cell, slot));
    tlr_cell across = tlr_surface_step(tlr_world_surface(world), cell, slot).cell;
    put_item(call, "doors",
             json_pack("{sisbso}", "kind", (int)kind, "shut", shut, "across",
                       cli_json_cell(call, across)));
    cli_say(call, "%s door of kind %u %s%s", shut ? "a shut" : "an open", kind,
            in_cell ? "fills the cell" : "leads to ",
            in_cell                 ? ""
            : across == TLR_NO_CELL ? "the map's edge"
                                    : cli_format_cell(call, across).text);
}

static void describe_spans(cli_call *call, tlr_cell cell) {
    size_t count = tlr_world_spans(call->world, cell, NULL, 0);
    tlr_span *spans = cli_allocate(call, count, sizeof *spans);
    if (!spans) return;
    (void)tlr_world_spans(call->world, cell, spans, count);
    for (const tlr_span *span = spans; span < spans + count; span++) {
        put_item(call, "spans",
                 json_pack("{sisisosb}", "z", span->z, "height", span->height, "item",
                           cli_json_item(span->item), "blocks_sight",
                           span->flags & TLR_SPAN_OPAQUE));
        cli_say(call, "a span of height %d at z = %d", span->height, span->z);
    }
}

static void describe_features(cli_call *call, tlr_cell cell) {
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    size_t count = tlr_world_features(call->world, cell, features, TLR_MAX_FEATURES_IN_CELL);
    for (const tlr_feature *feature = features; feature < features + count; feature++) {
        const char *name = tlr_feature_name(feature->kind);
        put_item(call, "features",
                 json_pack("{sosisbsi}", "kind", cli_json_feature_kind(feature->kind), "height",
                           feature->height, "solid", feature->solid, "obscurance",
                           (int)feature->obscurance));
        cli_say(call, "%s, %d %s", name ? name : "a feature of the game's own", feature->height,
                feature->kind == TLR_FEATURE_WATER ? "deep" : "high");
    }
}

static void describe_values(cli_call *call, tlr_cell cell) {
    const char *name;
    for (tlr_layer layer = TLR_LAYER_FIRST_NAMED; (name = tlr_world_layer_name(call->world, layer));
         layer++) {
        int32_t value = tlr_world_value(call->world, layer, cell);
        put_item(call, "layers",
                 json_pack("{sosi}", "name", cli_json_string(name), "value", value));
        if (value) cli_say(call, "%s: %d", name, value);
    }
}

static void run_cell(cli_call *call) {
    tlr_cell cell = cli_cell(call, 0);
    if (cli_failed(call)) return;
    describe_ground(call, cell);
    describe_neighbours(call, cell);
    describe_place(call, cell);
    describe_links(call, cell);
    describe_roads(call, cell);
    describe_door(call, cell, TLR_WHOLE_CELL);
    for (uint32_t slot = 0; slot < tlr_surface_degree(tlr_world_surface(call->world), cell); slot++)
        describe_door(call, cell, slot);
    describe_spans(call, cell);
    describe_features(call, cell);
    describe_values(call, cell);
    tlr_picture_marker(call->picture, cell, 'A', TLR_INK_GREEN);
}

const cli_verb verb_cell = {
    .name = "cell",
    .arguments = "WORLD A",
    .summary = "describe a cell and its neighbours",
    .details = "Gives the cells that share an edge with A, clockwise, and what A blocks, costs "
               "and holds.",
    .example = "examples/maps/keep.txt 38,18",
    .run = run_cell,
};
