#include "io/losses.h"

#include <stdlib.h>
#include <string.h>

#include <tilelore/world_buildings.h>
#include <tilelore/world_edges.h>
#include <tilelore/world_features.h>
#include <tilelore/world_file.h>
#include <tilelore/world_spans.h>

/* The parts that the world keeps no count of. */
static uint32_t parts_on_cells(const tlr_world *world) {
    const tlr_surface *surface = tlr_world_surface(world);
    uint32_t parts = 0;
    for (tlr_cell cell = 0, count = tlr_world_cell_count(world); cell < count; cell++) {
        uint32_t blocks = tlr_world_ground_blocks(world, cell);
        if (blocks && blocks != TLR_BLOCKS_BOTH) parts |= TLRI_KEEPS_PARTIAL_BLOCKS;
        if (tlr_world_links(world, cell, NULL, 0)) parts |= TLRI_KEEPS_LINKS;
        for (uint32_t slot = tlr_surface_degree(surface, cell); slot--;) {
            if (tlr_world_edge_blocks(world, cell, slot)) parts |= TLRI_KEEPS_EDGES;
            if (tlr_world_low_wall(world, cell, slot).height) parts |= TLRI_KEEPS_LOW_WALLS;
        }
        if (!tlr_world_has_floor(world, cell)) parts |= TLRI_KEEPS_STOREYS;
    }
    return parts;
}

static bool has_terrain(const tlr_world *world) {
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++)
        if (tlr_world_terrain_name(world, terrain)) return true;
    return tlr_world_count_in_layer(world, TLR_LAYER_TERRAIN) > 0;
}

/* No format holds the spans of a scene's objects, so leaving those out is no loss. */
static bool has_spans(const tlr_world *world) {
    if (!tlr_world_span_count(world)) return false;
    tlr_span *spans = malloc(TLR_MAX_SPANS_IN_CELL * sizeof *spans);
    bool found = !spans;
    for (tlr_cell cell = 0; !found && cell < tlr_world_cell_count(world); cell++)
        for (size_t i = tlr_world_spans(world, cell, spans, TLR_MAX_SPANS_IN_CELL); i--;)
            found |= !(spans[i].flags & (TLR_SPAN_UNSAVED | TLR_SPAN_OBJECT));
    free(spans);
    return found;
}

static uint32_t parts_in_use(const tlr_world *world) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    tlr_coords origin = tlr_world_origin(world);
    uint32_t parts = parts_on_cells(world);
    if (tlr_world_count_in_layer(world, TLR_LAYER_BLOCKS_MOVE)) parts |= TLRI_KEEPS_WALLS;
    if (tlr_world_count_in_layer(world, TLR_LAYER_COST)) parts |= TLRI_KEEPS_COSTS;
    if (tlr_world_count_in_layer(world, TLR_LAYER_ELEVATION)) parts |= TLRI_KEEPS_ELEVATION;
    if (has_terrain(world)) parts |= TLRI_KEEPS_TERRAIN;
    if (tlr_world_height_rule(world) != TLR_HEIGHTS_IGNORED) parts |= TLRI_KEEPS_HEIGHT_RULE;
    if (info->wraps_x || info->wraps_y) parts |= TLRI_KEEPS_WRAP;
    if (tlr_world_feature_count(world)) parts |= TLRI_KEEPS_FEATURES;
    if (has_spans(world)) parts |= TLRI_KEEPS_SPANS;
    if (tlr_world_storey_height(world)) parts |= TLRI_KEEPS_STOREYS;
    tlr_edge_counts edges = tlr_world_count_edges(world);
    if (edges.roads || edges.tolls || edges.one_ways) parts |= TLRI_KEEPS_EDGE_COSTS;
    if (edges.doors) parts |= TLRI_KEEPS_DOORS;
    if (info->flat) parts |= TLRI_KEEPS_COORDINATES;
    if (!info->flat && info->shape != TLR_CUSTOM) parts |= TLRI_KEEPS_SHAPE;
    if (origin.x || origin.y) parts |= TLRI_KEEPS_ORIGIN;
    return parts;
}

static bool has_values_within(const tlr_world *world, tlr_layer layer, int32_t least,
                              int32_t most) {
    for (tlr_cell cell = tlr_world_cell_count(world); cell--;) {
        int32_t value = tlr_world_value(world, layer, cell);
        if (value < least || value > most) return false;
    }
    return true;
}

static void note_named_layers(tlri_details *details, const tlr_world *world, uint32_t keeps) {
    const char *name;
    for (tlr_layer layer = TLR_LAYER_FIRST_NAMED; (name = tlr_world_layer_name(world, layer));
         layer++) {
        bool is_start = strcmp(name, "start") == 0, is_river = strcmp(name, "river") == 0;
        if (!(keeps & TLRI_KEEPS_STARTS_AND_RIVERS) || !(is_start || is_river))
            tlri_note(details, "the %s does not hold the named layer \"%s\"", details->api.format,
                      name);
        else if (!has_values_within(world, layer, is_start ? 0 : INT8_MIN,
                                    is_start ? INT32_MAX : INT8_MAX))
            tlri_note(details, "the %s does not hold every value of the named layer \"%s\"",
                      details->api.format, name);
    }
}

static void note_world_losses(tlri_details *details, const tlr_world *world, uint32_t keeps) {
    static const struct {
        uint32_t part;
        const char *name;
    } parts[] = {
        {TLRI_KEEPS_WALLS, "walls"},
        {TLRI_KEEPS_PARTIAL_BLOCKS, "cells that block only movement or only sight"},
        {TLRI_KEEPS_WRAP, "the wrap"},
        {TLRI_KEEPS_COSTS, "costs"},
        {TLRI_KEEPS_ELEVATION, "elevation"},
        {TLRI_KEEPS_TERRAIN, "terrain"},
        {TLRI_KEEPS_HEIGHT_RULE, "the height rule for line of sight"},
        {TLRI_KEEPS_SHAPE, "the name and dimensions of the shape: it loads as a custom surface"},
        {TLRI_KEEPS_EDGES, "walls on edges"},
        {TLRI_KEEPS_LOW_WALLS, "low walls"},
        {TLRI_KEEPS_EDGE_COSTS, "roads, tolls and one-way edges"},
        {TLRI_KEEPS_DOORS, "the kinds of doors"},
        {TLRI_KEEPS_STOREYS, "storeys and their floors"},
        {TLRI_KEEPS_LINKS, "links"},
        {TLRI_KEEPS_COORDINATES, "x and y: its cells go by number"},
        {TLRI_KEEPS_FEATURES, "features, such as woods and buildings"},
        {TLRI_KEEPS_SPANS, "spans and items"},
        {TLRI_KEEPS_ORIGIN, "the origin"},
    };
    uint32_t lost = parts_in_use(world) & ~keeps;
    for (size_t index = 0; index < sizeof parts / sizeof parts[0]; index++)
        if (lost & parts[index].part)
            tlri_note(details, "the %s does not hold %s", details->api.format, parts[index].name);
    note_named_layers(details, world, keeps);
    const char *name;
    for (size_t index = 0; (name = tlr_world_attachment_name(world, index)); index++)
        tlri_note(details, "the %s does not hold the attachment \"%s\"", details->api.format, name);
}

void tlri_note_losses(tlri_details *details, const tlr_world *world, uint32_t keeps,
                      const tlr_file_details *source) {
    if (keeps != TLRI_KEEPS_ALL) note_world_losses(details, world, keeps);
    if (!source) return;
    const tlri_string_list *unread = &((const tlri_details *)source)->unread;
    for (size_t index = 0; index < unread->count; index++)
        tlri_note(details, "left out of the source %s: %s", source->format, unread->items[index]);
    if (source->interleaved)
        tlri_note(details, "each tile x,y is now the cell 2x + y mod 2, y div 2");
}
