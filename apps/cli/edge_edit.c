#include "edge_edit.h"

#include <string.h>
#include <tilelore/world_edges.h>

const cli_flag cli_edge_flags[] = {
    {"edge", "B", "edit the edge between A and its neighbour B; alone, put a plain wall there"},
    {"edge-blocks", "none|move|sight|both", "what the edge blocks (default both)"},
    {"low-wall", "H", "make that a low wall of height H, which blocks only --edge-blocks"},
    {"see-through", NULL, "the low wall gives cover but never blocks sight"},
    {"edge-cost", "N",
     "a road: a step across the edge or corner uses N in place of the cell's multiplier; or none"},
    {"edge-toll", "N", "a river: N is added to a step across the edge, either way"},
    {"one-way", "yes|no", "forbid the step from B back to A, or allow it again"},
    {"door", "KIND",
     "a shut door of a kind from 1 to 255, on the edge or else in the cell A; or none"},
    {0}};

static bool says_none(const cli_call *call, const char *flag) {
    return cli_has(call, flag) && strcmp(cli_text(call, flag), "none") == 0;
}

/* Finds the next slot that leads to `across`. A tiny wrapped world can have several. */
static uint32_t slot_towards(const cli_call *call, const cli_edge_edit *edit, uint32_t slot) {
    const tlr_surface *surface = tlr_world_surface(call->world);
    for (; slot < tlr_surface_degree(surface, edit->cell); slot++)
        if (tlr_surface_step(surface, edit->cell, slot).cell == edit->across) return slot;
    return TLR_MAX_DEGREE;
}

static bool meet_across_corner(const cli_call *call, const cli_edge_edit *edit) {
    const tlr_surface *surface = tlr_world_surface(call->world);
    for (uint32_t slot = 0; slot < tlr_surface_degree(surface, edit->cell); slot++)
        if (tlr_surface_diagonal(surface, edit->cell, slot).cell == edit->across) return true;
    return false;
}

static void check_neighbours(cli_call *call, const cli_edge_edit *edit, bool prices) {
    bool builds = edit->blocks != CLI_UNCHANGED || edit->door != CLI_UNCHANGED;
    bool share_edge = slot_towards(call, edit, 0) != TLR_MAX_DEGREE;
    cli_cell_name a = cli_format_cell(call, edit->cell), b = cli_format_cell(call, edit->across);
    if (builds && !share_edge) cli_fail(call, "%s and %s share no edge", a.text, b.text);
    if (prices && (edit->cell == edit->across || !(share_edge || meet_across_corner(call, edit))))
        cli_fail(call, "%s and %s are not neighbours: they share no edge or corner", a.text,
                 b.text);
}

cli_edge_edit cli_read_edge_edit(cli_call *call, tlr_cell cell) {
    cli_edge_edit edit = {.cell = cell, .across = cli_flag_cell(call, "edge"), .cost = TLR_NO_ROAD};
    if (!says_none(call, "edge-cost"))
        edit.cost = cli_decimal(call, "edge-cost", 1, 0, TLR_MAX_MULTIPLIER);
    edit.toll = cli_decimal(call, "edge-toll", 0, 0, TLR_MAX_TOLL);
    int choice = cli_choice(call, "one-way", CLI_UNCHANGED);
    edit.one_way = choice == CLI_UNCHANGED ? choice : choice == 0;
    if (!says_none(call, "door"))
        edit.door = (int)cli_integer(call, "door", CLI_UNCHANGED, 1, TLR_MAX_DOOR_KIND);
    edit.low_wall.height = (int32_t)cli_integer(call, "low-wall", 0, 0, TLR_MAX_LOW_WALL_HEIGHT);
    edit.low_wall.see_through = cli_has(call, "see-through");
    edit.blocks = cli_choice(call, "edge-blocks", CLI_UNCHANGED);

    bool prices =
        cli_has(call, "edge-cost") || cli_has(call, "edge-toll") || cli_has(call, "one-way");
    bool has_door = cli_has(call, "door"), low = cli_has(call, "low-wall");
    if (edit.low_wall.see_through) cli_require(call, "low-wall");
    if (prices || low || cli_has(call, "edge-blocks")) cli_require(call, "edge");
    if (edit.across == TLR_NO_CELL || cli_failed(call)) return edit;
    edit.sets_low_wall = low || !(prices || has_door);
    if (edit.blocks == CLI_UNCHANGED && edit.sets_low_wall && !has_door)
        edit.blocks = low ? 0 : TLR_BLOCKS_BOTH, edit.door = 0;
    check_neighbours(call, &edit, prices);
    return edit;
}

static tlr_status build_on_edge(tlr_world *world, const cli_edge_edit *edit, uint32_t slot) {
    tlr_status status = TLR_OK;
    if (edit->door != CLI_UNCHANGED)
        status = tlr_world_set_door(world, edit->cell, slot, (uint32_t)edit->door);
    if (status >= 0 && edit->blocks != CLI_UNCHANGED)
        status = tlr_world_set_edge_blocks(world, edit->cell, slot, (uint32_t)edit->blocks);
    if (status >= 0 && edit->sets_low_wall)
        status = tlr_world_set_low_wall(world, edit->cell, slot, edit->low_wall);
    return status;
}

tlr_status cli_apply_edge_edit(const cli_call *call, const cli_edge_edit *edit) {
    tlr_world *world = call->world;
    if (edit->across == TLR_NO_CELL) {
        if (edit->door == CLI_UNCHANGED) return TLR_OK;
        return tlr_world_set_door(world, edit->cell, TLR_WHOLE_CELL, (uint32_t)edit->door);
    }
    tlr_status status = TLR_OK;
    if (cli_has(call, "edge-cost"))
        status = tlr_world_set_edge_cost(world, edit->cell, edit->across, edit->cost);
    if (status >= 0 && cli_has(call, "edge-toll"))
        status = tlr_world_set_edge_toll(world, edit->cell, edit->across, edit->toll);
    if (status >= 0 && edit->one_way != CLI_UNCHANGED)
        status = tlr_world_set_one_way(world, edit->cell, edit->across, edit->one_way);
    for (uint32_t slot = 0; status >= 0 && (slot = slot_towards(call, edit, slot)) < TLR_MAX_DEGREE;
         slot++)
        status = build_on_edge(world, edit, slot);
    return status;
}
