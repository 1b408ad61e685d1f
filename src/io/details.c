/* Notes about a file, among them what a format leaves out of a world. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <tilelore/world_features.h>
#include <tilelore/world_spans.h>

#include "io/format.h"

tlri_details *tlri_details_create(const char *format) {
    tlri_details *details = calloc(1, sizeof *details);
    if (details) details->shown.format = format;
    return details;
}

void tlr_file_details_destroy(const tlr_file_details *details) {
    tlri_details *whole = (tlri_details *)details;
    if (!whole) return;
    for (size_t index = 0; index < details->note_count; index++) free(whole->notes[index]);
    free(whole->notes);
    tlri_tiled_map_destroy(details->tiled);
    free(whole);
}

void tlri_note(tlri_details *details, const char *format, ...) {
    size_t count = details->shown.note_count;
    if (!tlri_make_room(&details->notes, count, &details->note_capacity, sizeof(char *))) {
        details->out_of_memory = true;
        return;
    }
    details->shown.notes = (const char *const *)details->notes;

    char sentence[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    details->notes[count] = strdup(sentence);
    details->shown.note_count += details->notes[count] != NULL;
    details->out_of_memory |= !details->notes[count];
}

/* The parts that the world keeps no count of. */
static uint32_t parts_on_cells(const tlr_world *world) {
    const tlr_surface *surface = tlr_world_surface(world);
    uint32_t parts = 0;
    for (tlr_cell cell = 0, count = tlr_world_cell_count(world); cell < count; cell++) {
        uint32_t blocks = tlr_world_blocks(world, cell);
        if (blocks && blocks != TLR_BLOCKS_BOTH) parts |= TLRI_KEEPS_SIGHT_APART;
        if (tlr_world_links(world, cell, NULL, 0)) parts |= TLRI_KEEPS_LINKS;
        for (uint32_t slot = tlr_surface_degree(surface, cell); slot--;)
            if (tlr_world_edge_blocks(world, cell, slot)) parts |= TLRI_KEEPS_EDGES;
    }
    return parts;
}

static uint32_t parts_in_use(const tlr_world *world) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    tlr_coords origin = tlr_world_origin(world);
    uint32_t parts = parts_on_cells(world);
    if (tlr_world_count_in_layer(world, TLR_LAYER_BLOCKS_MOVE)) parts |= TLRI_KEEPS_WALLS;
    if (tlr_world_count_in_layer(world, TLR_LAYER_COST)) parts |= TLRI_KEEPS_COSTS;
    if (tlr_world_count_in_layer(world, TLR_LAYER_ELEVATION)) parts |= TLRI_KEEPS_ELEVATION;
    if (tlr_world_count_in_layer(world, TLR_LAYER_TERRAIN)) parts |= TLRI_KEEPS_TERRAIN;
    if (tlr_world_layer_name(world, TLR_LAYER_FIRST_NAMED)) parts |= TLRI_KEEPS_NAMED_LAYERS;
    if (info->wraps_x || info->wraps_y) parts |= TLRI_KEEPS_WRAP;
    if (tlr_world_feature_count(world)) parts |= TLRI_KEEPS_FEATURES;
    if (tlr_world_span_count(world)) parts |= TLRI_KEEPS_SPANS;
    if (info->flat) parts |= TLRI_KEEPS_COORDINATES;
    if (origin.x || origin.y) parts |= TLRI_KEEPS_ORIGIN;
    return parts;
}

void tlri_note_losses(tlri_details *details, const tlr_world *world, uint32_t keeps) {
    static const struct {
        uint32_t part;
        const char *name;
    } parts[] = {
        {TLRI_KEEPS_WALLS, "walls"},
        {TLRI_KEEPS_SIGHT_APART, "cells that block only movement or only sight"},
        {TLRI_KEEPS_WRAP, "the wrap"},
        {TLRI_KEEPS_COSTS, "costs"},
        {TLRI_KEEPS_ELEVATION, "elevation"},
        {TLRI_KEEPS_TERRAIN, "terrain"},
        {TLRI_KEEPS_NAMED_LAYERS, "named layers"},
        {TLRI_KEEPS_EDGES, "walls on edges"},
        {TLRI_KEEPS_LINKS, "links"},
        {TLRI_KEEPS_COORDINATES, "x and y: its cells go by number"},
        {TLRI_KEEPS_FEATURES, "features, such as woods and buildings"},
        {TLRI_KEEPS_SPANS, "spans and items"},
        {TLRI_KEEPS_ORIGIN, "the origin"},
    };
    if (keeps == TLRI_KEEPS_ALL) return;
    uint32_t lost = parts_in_use(world) & ~keeps;
    for (size_t index = 0; index < sizeof parts / sizeof parts[0]; index++)
        if (lost & parts[index].part)
            tlri_note(details, "the %s does not hold %s", details->shown.format, parts[index].name);
}

void tlri_details_hand_over(tlri_details *details, tlr_status status,
                            const tlr_file_details **taker) {
    if (taker && status >= 0)
        *taker = &details->shown;
    else
        tlr_file_details_destroy(&details->shown);
}
