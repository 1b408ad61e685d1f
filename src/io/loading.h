/* The state of one tlr_load() call, which is given to the format's reader. */
#ifndef TILELORE_IO_LOADING_H
#define TILELORE_IO_LOADING_H

#include "io/details.h"
#include "io/solid.h"
#include "io/source.h"

typedef struct tlri_loading {
    tlri_source source;
    const tlr_load_options *options;
    tlri_details *details;
    tlr_grid_options grid; /* the caller's grid options, with defaults filled in */
    tlr_world *world;      /* set by the reader; tlr_load() destroys it after a failure */
    tlri_solid solid;      /* the option `solid`, parsed */
    bool expects_walls;    /* set by the reader if a world with no blocked cell needs a warning */
    const char *doubt;     /* set by the reader: why its guess at what blocks may be wrong */
} tlri_loading;

/* Creates loading->world. An error names the file. */
tlr_status tlri_loading_create(tlri_loading *loading, tlr_world_def def);

/* Returns the status of an edit of loading->world. An error names the file, and `line` unless 0. */
tlr_status tlri_loading_check_edit(tlri_loading *loading, size_t line, tlr_status status);

#endif
