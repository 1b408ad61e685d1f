/* fog: one side's fog of war, which a batch keeps from line to line and a world file carries. */
#include <string.h>

#include "fov_flags.h"
#include "saved_sight.h"

static const cli_flag fog_flags[] = {{"side", "NAME", "whose fog this is; each side keeps its own"},
                                     {0}};

static cli_side_fog *fog_of_side(cli_call *call) {
    const char *side = cli_text(call, "side");
    const char *name = side ? cli_cache_name(call, "fog/", side) : "fog";
    if (name && strlen(name) > TLR_MAX_NAME_BYTES)
        cli_usage_error(call, "--side has at most %d bytes",
                        TLR_MAX_NAME_BYTES - (int)strlen("fog/"));
    return cli_failed(call) ? NULL : cli_fog_named(call, name);
}

static void place_viewers(cli_call *call, cli_side_fog *side, const cli_fov *view) {
    uint32_t count = (uint32_t)call->argument_count, before = side->viewers;
    side->viewers = count > before ? count : before;
    for (uint32_t id = 0; id < side->viewers && !cli_failed(call); id++) {
        tlr_viewer viewer = {id < count ? cli_cell(call, id) : 0, view->radius, &view->options};
        cli_check(call, tlr_fog_set_viewer(side->fog, id, id < count ? &viewer : NULL),
                  tlr_fog_error(side->fog));
    }
}

static void draw_fog(cli_call *call, const cli_side_fog *side) {
    const tlr_fog *fog = side->fog;
    for (uint32_t id = 0; id < side->viewers; id++) {
        tlr_cell cell = tlr_fog_viewer_cell(fog, id);
        if (cell != TLR_NO_CELL) tlr_picture_marker(call->picture, cell, '@', TLR_INK_GREEN);
    }
    cli_cell_list explored = cli_cells_of_set(call, tlr_fog_explored(fog));
    cli_cell_list visible = cli_cells_of_set(call, tlr_fog_visible(fog));
    tlr_picture_light(call->picture, explored.cells, explored.count);
    tlr_picture_tint(call->picture, visible.cells, visible.count, TLR_INK_YELLOW);
}

static void run_fog(cli_call *call) {
    cli_fov view;
    cli_read_fov(call, &view, TLR_ANY_RADIUS);
    if (!call->argument_count) cli_forbid_fov(call, "needs the cells of the viewers");
    for (size_t i = 0; i < call->argument_count; i++) cli_cell(call, i);
    cli_side_fog *side = cli_failed(call) ? NULL : fog_of_side(call);
    if (side && call->argument_count) place_viewers(call, side, &view);
    const tlr_fog_changes *changes;
    if (!side || cli_failed(call) ||
        !cli_check_query(call, tlr_fog_update(call->query, side->fog, &changes))) {
        return;
    }
    uint32_t visible = tlr_cell_set_count(tlr_fog_visible(side->fog));
    uint32_t explored = tlr_cell_set_count(tlr_fog_explored(side->fog));
    cli_put_cells(call, "changed", changes->cells, changes->count);
    cli_put_cells(call, "discovered", changes->discovered, changes->discovered_count);
    cli_put_integer(call, "visible", visible);
    cli_put_integer(call, "explored", explored);
    cli_headline(call, "%u cells visible, %u explored, %zu changed", visible, explored,
                 changes->count);
    if (call->picture) draw_fog(call, side);
}

const cli_verb verb_fog = {
    .name = "fog",
    .arguments = "WORLD [A...]",
    .summary = "update a side's fog of war",
    .details =
        "Places a side's viewers on the given cells, and reports what they see. In a batch "
        "the fog lasts from line to line, so each answer lists the cells that became visible "
        "or hidden, and those that were discovered. -o FILE.tlw saves every side's fog with the "
        "world, and a later command goes on from there. With no cells, the viewers stay as they "
        "are.",
    .example = "examples/maps/keep.txt 20,10 40,12 --radius 9",
    .flags = {fog_flags, cli_fov_flags, cli_sight_flags, cli_heights_flags},
    .run = run_fog,
};
