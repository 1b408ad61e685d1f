#include "load.h"

#include "choices.h"
#include "flags.h"
#include "tiled.h"

const cli_flag cli_load_flags[] = {
    {"open-water", NULL, "leave water open instead of blocking movement"},
    {"pattern", "square|hex|triangle", "the cells of a .png, .csv, .txt or .map (default square)"},
    {"layout", "odd-q|even-q|odd-r|even-r", "which columns or rows of that grid are shifted"},
    {"wrap", "none|x|y|both", "which sides of that grid wrap round"},
    {"as", "walls|costs|heights", "what a .png or .csv holds (default walls)"},
    {"walls-at", "N",
     "block numbers and heights of N or more, or pixels with a brightness of N or less"},
    {"invert", NULL, "swap dark and light; in a table, swap walls and ground, or high and low"},
    {"value-scale", "N",
     "multiply heights or a table's costs; for an image of costs, the highest cost (default 10)"},
    {"sea-level", "N", "cells below this elevation become water"},
    {"cell-pixels", "N", "the side of a cell in an image (default 1)"},
    {"solid", "WHAT",
     "what blocks: a text map's characters, a table's values, an image's colours, a terrain, or a "
     "Tiled or LDtk map's NAME, layer:NAME, class:NAME, property:NAME[=VALUE], name:NAME, "
     "tile:[SET:]IDS, value:[LAYER:]VALUES or shapes; also usual, none "
     "or not:WHAT. 'info' lists the choices"},
    {"impassable", "WHAT", "in a Tiled or LDtk map, what blocks only movement"},
    {"opaque", "WHAT", "what blocks only sight"},
    {"passable", "WHAT", "what is walkable whatever else is there, such as a bridge"},
    {"floor", "WHAT", "what is floor; cells without floor block movement"},
    {"costly", "WHAT[=COST]",
     "what has a movement cost; without COST, the property's value is the cost"},
    {"subdivide", "N", "split each tile into N by N cells, to follow its collision shapes"},
    {0}};

static void read_grid_flags(cli_call *call, tlr_load_options *options) {
    const double most = 1e15;
    tlr_grid_options grid = TLR_GRID_OPTIONS;
    grid.shape = (tlr_shape)cli_choice(call, "wrap", TLR_RECTANGLE);
    grid.pattern = (tlr_pattern)cli_choice(call, "pattern", TLR_SQUARE);
    grid.layout = (tlr_layout)(TLR_ODD_Q + cli_choice(call, "layout", -1));
    grid.meaning = (tlr_grid_meaning)cli_choice(call, "as", TLR_GRID_WALLS);
    grid.invert = cli_has(call, "invert");
    grid.walls_at = cli_decimal(call, "walls-at", TLR_GRID_UNSET, -most, most);
    grid.scale = cli_decimal(call, "value-scale", TLR_GRID_UNSET, 1 / most, most);
    grid.sea_level = cli_decimal(call, "sea-level", TLR_GRID_UNSET, -most, most);
    grid.cell_pixels = (uint32_t)cli_integer(call, "cell-pixels", 1, 1, INT32_MAX);
    tlr_grid_options *lasting = cli_allocate(call, 1, sizeof grid);
    if (lasting) *lasting = grid;
    options->grid = lasting;
}

static void read_load_flags(cli_call *call, tlr_load_options *options) {
    options->open_water = cli_has(call, "open-water");
    options->solid = cli_solid_option(call);
    read_grid_flags(call, options);
    options->tiled = cli_tiled_options(call);
}

void cli_session_open(cli_session *session, cli_call *call, const char *source) {
    session->source = source;
    tlr_error error;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error;
    options.details = &session->file;
    read_load_flags(call, &options);
    if (cli_failed(call)) return;
    if (!cli_check(call, tlr_load(source, &options, &session->world), error.message)) return;
    cli_print_warnings(session->file, source);
    (void)cli_check(call, tlr_query_create(session->world, &session->query), NULL);
}
