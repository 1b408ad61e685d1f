/* info: describes a world. */
#include <inttypes.h>
#include <stdlib.h>

#include <tilelore/surface_geometry.h>
#include <tilelore/world_buildings.h>
#include <tilelore/world_edges.h>
#include <tilelore/world_file.h>

#include "choices.h"
#include "help.h"
#include "islands.h"
#include "terrain.h"
#include "tiled.h"
#include "verb.h"
#include "verbs/info.h"

static const char *const pattern_names[] = {"square", "hex", "triangle", "irregular"};
static const char *const layout_names[] = {NULL, "odd-q", "even-q", "odd-r", "even-r"};

/* Reports the size in the file's own coordinates. */
static void describe_size(cli_call *call, const tlr_surface_info *info) {
    int32_t width = info->width, height = info->height;
    const char *layout = layout_names[info->layout];
    if (call->file->interleaved) width /= 2, height *= 2, layout = "interleaved";
    if (call->file->tiled && !call->file->tiled->width) width = height = 0;
    tlr_coords origin = tlr_world_origin(call->world);
    cli_put_integer(call, "width", width);
    cli_put_integer(call, "height", height);
    cli_put_integer(call, "levels", info->levels);
    cli_put(call, "origin", json_pack("[ii]", origin.x, origin.y));
    cli_put_string(call, "layout", layout);
    if (width)
        cli_say(call, "size: %d by %d, from %s to %s", width, height, cli_format_cell(call, 0).text,
                cli_format_cell(call, info->cell_count - 1).text);
    if (layout) cli_say(call, "layout: %s", layout);
    int32_t storey_height = tlr_world_storey_height(call->world);
    if (!storey_height) return;
    cli_put_integer(call, "storey_height", storey_height);
    cli_say(call, "storeys: %d, each %d high", info->levels, storey_height);
}

static void describe_surface(cli_call *call) {
    const tlr_surface *surface = tlr_world_surface(call->world);
    const tlr_surface_info *info = tlr_surface_describe(surface);
    cli_put_integer(call, "cells", info->cell_count);
    cli_put_string(call, "pattern", pattern_names[info->pattern]);
    cli_put_string(call, "shape", cli_shape_names[info->shape]);
    cli_headline(call, "%s: %u %s cells", cli_shape_names[info->shape], info->cell_count,
                 pattern_names[info->pattern]);
    if (info->flat) describe_size(call, info);

    const tlr_topology *topology = tlr_surface_topology(surface);
    cli_put_integer(call, "euler", topology->euler);
    cli_put_boolean(call, "orientable", topology->orientable);
    cli_put_integer(call, "boundaries", topology->boundaries);
    cli_say(call, "topology: Euler number %" PRId64 ", %sorientable, %u %s", topology->euler,
            topology->orientable ? "" : "not ", topology->boundaries,
            topology->boundaries == 1 ? "boundary" : "boundaries");
}

static void describe_walls(cli_call *call) {
    uint32_t blocked = tlr_world_count_in_layer(call->world, TLR_LAYER_BLOCKS_MOVE);
    uint32_t islands = cli_count_islands(call);
    cli_put_integer(call, "blocked", blocked);
    cli_put_integer(call, "islands", islands);
    cli_say(call, "blocked: %u (%.1f%%)", blocked,
            100.0 * blocked / tlr_world_cell_count(call->world));
    cli_say(call, "islands: %u", islands);
}

static void describe_edges(cli_call *call) {
    tlr_edge_counts counts = tlr_world_count_edges(call->world);
    const struct {
        const char *key, *name;
        uint64_t count;
    } kinds[] = {{"roads", "edges with a road", counts.roads},
                 {"tolls", "edges with a toll", counts.tolls},
                 {"one_ways", "one-way edges", counts.one_ways},
                 {"doors", "doors", counts.doors},
                 {"edge_walls", "walls on edges", counts.walls}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (!kinds[i].count) continue;
        cli_put_integer(call, kinds[i].key, (int64_t)kinds[i].count);
        cli_say(call, "%s: %" PRIu64, kinds[i].name, kinds[i].count);
    }
}

typedef struct start {
    int32_t player;
    tlr_cell cell;
} start;

static int compare_starts(const void *one, const void *other) {
    const start *a = one, *b = other;
    if (a->player != b->player) return a->player < b->player ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

static void describe_starts(cli_call *call) {
    tlr_layer layer = tlr_world_find_layer(call->world, "start");
    size_t count = layer == TLR_NO_LAYER ? 0 : tlr_world_count_in_layer(call->world, layer),
           found = 0;
    start *starts = cli_allocate(call, count, sizeof *starts);
    tlr_cell *cells = cli_allocate(call, count, sizeof *cells);
    if (!starts || !cells) return;
    for (tlr_cell cell = 0; found < count; cell++) {
        int32_t player = tlr_world_value(call->world, layer, cell);
        if (player) starts[found++] = (start){player, cell};
    }
    qsort(starts, count, sizeof *starts, compare_starts);
    for (size_t index = 0; index < count; index++) cells[index] = starts[index].cell;
    cli_put_cells(call, "starts", cells, count);
    if (count) cli_say_cells(call, "starts", cells, count);
}

static void describe_terrain(cli_call *call) {
    const tlr_world *world = call->world;
    uint32_t counts[TLR_MAX_TERRAINS] = {0}, water = 0;
    for (tlr_cell cell = tlr_world_cell_count(world); cell--;)
        counts[tlr_world_terrain(world, cell)]++;
    json_t *terrains = json_array();
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        if (!counts[terrain]) continue;
        if (tlr_world_terrain_flags(world, terrain) & TLR_TERRAIN_WATER) water += counts[terrain];
        (void)json_array_append_new(
            terrains,
            json_pack("{sosI}", "name", cli_json_string(cli_format_terrain(call, terrain).text),
                      "cells", (json_int_t)counts[terrain]));
        cli_say(call, "%10u %s", counts[terrain], cli_format_terrain(call, terrain).text);
    }
    cli_put(call, "terrains", terrains);
    cli_put_integer(call, "water", water);
    cli_say(call, "water: %u (%.1f%%)", water, 100.0 * water / tlr_world_cell_count(world));
}

static void describe_attachments(cli_call *call) {
    if (!tlr_world_attachment_name(call->world, 0)) return;
    json_t *names = json_array();
    const char *name;
    for (size_t index = 0; (name = tlr_world_attachment_name(call->world, index)); index++) {
        (void)json_array_append_new(names, cli_json_string(name));
        cli_say(call, "attachment: %s", name);
    }
    cli_put(call, "attachments", names);
}

static void describe_file(cli_call *call) {
    json_t *notes = json_array();
    for (size_t index = 0; index < call->file->note_count; index++) {
        (void)json_array_append_new(notes, cli_json_string(call->file->notes[index]));
        cli_say(call, "note: %s", call->file->notes[index]);
    }
    cli_put_string(call, "format", call->file->format);
    cli_put(call, "notes", notes);
    cli_put_warnings(call);
    cli_describe_choices(call);
}

void cli_describe_world(cli_call *call) {
    describe_surface(call);
    describe_walls(call);
    describe_edges(call);
    bool has_terrain = cli_has_terrain(call);
    if (has_terrain) describe_terrain(call);
    if (has_terrain || tlr_world_find_layer(call->world, "start") != TLR_NO_LAYER)
        describe_starts(call);
    if (call->file->tiled) cli_describe_tiled(call);
    describe_attachments(call);
    describe_file(call);
}

const cli_verb verb_info = {
    .name = "info",
    .arguments = "WORLD",
    .summary = "describe a world's size, walls and islands",
    .details =
        "Describes the world. An island is a group of open cells that steps and links "
        "join. Notes say how the file was read, and the choices are what --solid can select.",
    .example = "klein:width=40,height=20,pattern=hex",
    .run = cli_describe_world,
};
