/* The flags, object names and summary that apply to Tiled maps. */
#ifndef CLI_TILED_H
#define CLI_TILED_H

#include <tilelore/io_tiled.h>

#include "verb.h"

/* Builds the options from the flags, or returns NULL if none of the flags is given. */
const tlr_tiled_options *cli_tiled_options(cli_call *call);

/* The cell of the object with that name. */
tlr_cell cli_object_cell(cli_call *call, const char *name);

void cli_describe_tiled(cli_call *call);

/* Gives the name of the map or LDtk level that has this layer, or NULL in a lone Tiled map. */
const char *cli_part_of(const tlr_tiled_map *map, const tlr_tiled_layer *layer);

#endif
