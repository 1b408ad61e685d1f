#include "fov_flags.h"

const cli_flag cli_fov_flags[] = {
    {"radius", "R", "how far sight or light reaches"},
    {"metric", "euclidean|rounded|steps|king",
     "how the radius is measured; euclidean on flat squares, else steps"},
    {"facing", "DEGREES", "clockwise from north or, if the world is not flat, from slot 0"},
    {"arc", "DEGREES", "the width of the cone; 90 with --facing, else 360"},
    {0}};

void cli_read_fov(cli_call *call, cli_fov *view, int32_t usual_radius) {
    tlr_fov_options *options = &view->options;
    view->sight = cli_sight_options(call);
    view->sight.heights = cli_heights(call);
    *options = (tlr_fov_options)TLR_FOV_OPTIONS;
    options->sight = &view->sight;
    options->metric = (tlr_metric)(TLR_METRIC_EUCLIDEAN + cli_choice(call, "metric", -1));
    options->facing = cli_decimal(call, "facing", options->facing, -360, 360);
    options->arc = cli_decimal(call, "arc", options->arc, 0, 360);
    view->radius = (int32_t)cli_integer(call, "radius", usual_radius, 0, TLR_ANY_RADIUS);
}

cli_cell_list cli_cells_of_set(cli_call *call, const tlr_cell_set *set) {
    cli_cell_list list = {cli_allocate(call, tlr_cell_set_count(set), sizeof(tlr_cell)), 0};
    for (tlr_cell cell = 0; list.cells && (cell = tlr_cell_set_next(set, cell)) != TLR_NO_CELL;)
        list.cells[list.count++] = cell++;
    return list;
}

void cli_forbid_fov(cli_call *call, const char *reason) {
    cli_forbid(call, cli_fov_flags, reason);
    cli_forbid(call, cli_sight_flags, reason);
    cli_forbid(call, cli_heights_flags, reason);
}
