/* set: edit one cell. All flags are read and checked before anything changes. */
#include "edge_edit.h"
#include "movement.h"

static const cli_flag set_flags[] = {
    {"blocked", "yes|no", "block both movement and sight"},
    {"blocks", "none|move|sight|both", "block movement and sight separately"},
    {"cost", "N", "the cost multiplier of each step into A"},
    {"elevation", "N", "the height of the ground"},
    {"terrain", "NAME", "a terrain's name, or a number from 0 to 255"},
    {"hole", "yes|no", "remove or restore the floor of A, above level 0"},
    {"storey-height", "H", "stack all the levels as storeys that see each other"},
    {"link", "B", "add a one-way step from A to any cell B: a portal or a ledge"},
    {"length", "N", "the link's length (default 1)"},
    {"unlink", "B", "remove the link from A to B"},
    {"both-ways", NULL, "link or unlink from B to A too: stairs"},
    {0}};

enum { UNCHANGED = -1, YES, NO };

typedef struct cell_edit {
    tlr_cell cell, link, unlink;
    int blocks, terrain, hole;
    cli_edge_edit edge;
    int32_t storey_height;
    double cost, length;
    int32_t elevation;
} cell_edit;

static cell_edit read_edit(cli_call *call) {
    cell_edit edit = {.cell = cli_cell(call, 0)};
    int blocked = cli_choice(call, "blocked", UNCHANGED);
    edit.blocks = cli_choice(call, "blocks", UNCHANGED);
    if (blocked != UNCHANGED && edit.blocks != UNCHANGED)
        cli_usage_error(call, "give --blocked or --blocks, not both");
    if (blocked != UNCHANGED) edit.blocks = blocked == YES ? TLR_BLOCKS_BOTH : 0;
    edit.cost = cli_decimal(call, "cost", 1, TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);
    edit.elevation =
        (int32_t)cli_integer(call, "elevation", 0, -TLR_MAX_ELEVATION, TLR_MAX_ELEVATION);
    edit.terrain = cli_has(call, "terrain")
                       ? (int)cli_parse_terrain(call, cli_text(call, "terrain"))
                       : UNCHANGED;
    edit.edge = cli_read_edge_edit(call, edit.cell);
    edit.hole = cli_choice(call, "hole", UNCHANGED);
    edit.storey_height =
        (int32_t)cli_integer(call, "storey-height", UNCHANGED, 0, TLR_MAX_ELEVATION);
    edit.link = cli_flag_cell(call, "link");
    edit.unlink = cli_flag_cell(call, "unlink");
    edit.length = cli_decimal(call, "length", 1, TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);

    if (edit.hole == YES && !cli_failed(call) && tlr_cell_coords(call->world, edit.cell).level == 0)
        cli_fail(call, "only a cell above level 0 can be without a floor");
    if (cli_has(call, "length") || (cli_has(call, "both-ways") && edit.unlink == TLR_NO_CELL))
        cli_require(call, "link");
    if (edit.link == edit.cell || edit.unlink == edit.cell)
        cli_fail(call, "a link cannot lead from a cell to itself");
    return edit;
}

static tlr_status edit_links(const cli_call *call, const cell_edit *edit) {
    bool both_ways = cli_has(call, "both-ways");
    tlr_status status = TLR_OK;
    if (edit->unlink != TLR_NO_CELL) {
        status = tlr_world_remove_link(call->world, edit->cell, edit->unlink);
        if (status >= 0 && both_ways)
            status = tlr_world_remove_link(call->world, edit->unlink, edit->cell);
    }
    if (status >= 0 && edit->link != TLR_NO_CELL) {
        status = tlr_world_set_link(call->world, edit->cell, edit->link, edit->length);
        if (status >= 0 && both_ways)
            status = tlr_world_set_link(call->world, edit->link, edit->cell, edit->length);
    }
    return status;
}

static tlr_status apply_edit(const cli_call *call, const cell_edit *edit) {
    tlr_world *world = call->world;
    tlr_status status = TLR_OK;
    if (edit->storey_height != UNCHANGED)
        status = tlr_world_set_storey_height(world, edit->storey_height);
    if (status >= 0) status = edit_links(call, edit);
    if (status >= 0 && edit->hole != UNCHANGED)
        status = tlr_world_set_floor(world, edit->cell, edit->hole == NO);
    if (status >= 0) status = cli_apply_edge_edit(call, &edit->edge);
    if (status >= 0 && edit->blocks != UNCHANGED)
        status = tlr_world_set_blocks(world, edit->cell, (uint32_t)edit->blocks);
    if (status >= 0 && cli_has(call, "cost"))
        status = tlr_world_set_cost(world, edit->cell, edit->cost);
    if (status >= 0 && cli_has(call, "elevation"))
        status = tlr_world_set_elevation(world, edit->cell, edit->elevation);
    if (status >= 0 && edit->terrain != UNCHANGED)
        status = tlr_world_set_terrain(world, edit->cell, (uint32_t)edit->terrain);
    return status;
}

static void run_set(cli_call *call) {
    cell_edit edit = read_edit(call);
    if (cli_failed(call) || !cli_check_world(call, apply_edit(call, &edit))) return;
    cli_say(call, "set %s", cli_format_cell(call, edit.cell).text);
    tlr_picture_marker(call->picture, edit.cell, 'A', TLR_INK_GREEN);
}

const cli_verb verb_set = {
    .name = "set",
    .arguments = "WORLD A",
    .summary = "edit a cell, an edge, a door or a link",
    .details = "Edits the cell A. If any flag is wrong, nothing changes. In a batch the edit holds "
               "for the lines after it; as a command, -o saves the edited world.",
    .example = "examples/maps/keep.txt 10,5 --cost 2.5 -o keep.tlw",
    .flags = {set_flags, cli_edge_flags},
    .traits = CLI_EDITS,
    .run = run_set,
};
