/* The part of `set` that edits an edge, or a door in a cell. */
#ifndef CLI_EDGE_EDIT_H
#define CLI_EDGE_EDIT_H

#include <tilelore/world_buildings.h>

#include "verb.h"

extern const cli_flag cli_edge_flags[];

enum { CLI_UNCHANGED = -1 };

typedef struct cli_edge_edit {
    tlr_cell cell, across;     /* `across` is TLR_NO_CELL without --edge */
    int blocks, door, one_way; /* each may be CLI_UNCHANGED */
    bool sets_low_wall;
    tlr_low_wall low_wall;
    double cost, toll;
} cli_edge_edit;

/* Reads and checks the flags. */
cli_edge_edit cli_read_edge_edit(cli_call *call, tlr_cell cell);
tlr_status cli_apply_edge_edit(const cli_call *call, const cli_edge_edit *edit);

#endif
