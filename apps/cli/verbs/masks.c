/* masks: neighbour masks for autotiling. */
#include <string.h>

#include <tilelore/world_outlines.h>

#include "movement.h"

static const cli_flag mask_flags[] = {
    {"match", "LAYER",
     "the layer whose values must be equal: move (the default), sight, cost, elevation, terrain, "
     "or a named layer"},
    {"within", "AREA", "in place of a layer, match by being in these cells or not; repeatable"},
    {"rim", NULL, "the space beyond the map matches no cell"},
    {0}};

static tlr_layer read_matched_layer(cli_call *call) {
    static const char *const built_in[] = {"move", "sight", "cost", "elevation", "terrain"};
    const char *name = cli_text(call, "match");
    if (!name) return TLR_LAYER_BLOCKS_MOVE;
    if (cli_has(call, "within")) cli_usage_error(call, "give either --match or --within");
    for (tlr_layer layer = 0; layer <= TLR_LAYER_TERRAIN; layer++)
        if (strcmp(name, built_in[layer]) == 0) return layer;
    tlr_layer layer = tlr_world_find_layer(call->world, name);
    if (layer == TLR_NO_LAYER) cli_fail(call, "the world has no layer '%s'", name);
    return layer;
}

static void run_masks(cli_call *call) {
    enum { MOST_LABELS = 2500 };
    tlr_mask_options options = TLR_MASK_OPTIONS;
    options.layer = read_matched_layer(call);
    options.set = cli_area(call, "within");
    options.boundary_matches = !cli_has(call, "rim");
    size_t given = call->argument_count, count = given ? given : tlr_world_cell_count(call->world);
    tlr_cell *cells = cli_allocate(call, count, sizeof *cells);
    uint32_t *masks = cli_allocate(call, count, sizeof *masks);
    for (size_t i = 0; cells && i < count; i++) cells[i] = given ? cli_cell(call, i) : (tlr_cell)i;
    if (!cells || !masks || cli_failed(call) ||
        !cli_check_query(call,
                         tlr_find_neighbour_masks(call->query, cells, count, &options, masks)))
        return;
    cli_headline(call, "the neighbour masks of %zu cell%s", count, count == 1 ? "" : "s");
    json_t *list = call->json ? json_array() : NULL;
    for (size_t i = 0; i < count; i++) {
        char text[16];
        (void)snprintf(text, sizeof text, "%lu", (unsigned long)masks[i]);
        if (list) json_array_append_new(list, json_integer(masks[i]));
        if (given) cli_say(call, "%s: %s", cli_format_cell(call, cells[i]).text, text);
        if (count <= MOST_LABELS) tlr_picture_label(call->picture, cells[i], text);
    }
    cli_put(call, "masks", list);
}

const cli_verb verb_masks = {
    .name = "masks",
    .arguments = "WORLD [A...]",
    .summary = "give neighbour masks for autotiling",
    .details =
        "Gives the mask of each cell A, or of every cell in order. A mask has a bit for each "
        "neighbour that matches the cell, clockwise, and then a bit for each corner round "
        "which all cells match.",
    .example = "examples/maps/keep.txt 2,2 0,0",
    .flags = {mask_flags},
    .run = run_masks,
};
