/* The flags of a field of view, which fog of war and lights share. */
#ifndef CLI_FOV_FLAGS_H
#define CLI_FOV_FLAGS_H

#include <stdlib.h>

#include <tilelore/sight_fov.h>

#include "heights.h"
#include "sight_flags.h"

extern const cli_flag cli_fov_flags[];

/* `options` points at `sight`, so do not copy this struct. */
typedef struct cli_fov {
    int32_t radius;
    tlr_fov_options options;
    tlr_sight_options sight;
} cli_fov;

/* Reads those flags, and the flags of sight and heights. */
void cli_read_fov(cli_call *call, cli_fov *view, int32_t usual_radius);

typedef struct cli_cell_list {
    tlr_cell *cells;
    size_t count;
} cli_cell_list;

/* Lists a set's cells in rising order, in memory that lasts for the call. */
cli_cell_list cli_cells_of_set(cli_call *call, const tlr_cell_set *set);

/* Records a usage error if any flag that cli_read_fov() reads is given. */
void cli_forbid_fov(cli_call *call, const char *reason);

#endif
