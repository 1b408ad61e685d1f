/* Chunks of an endless map, as other files. */
#ifndef CLI_CHUNKS_H
#define CLI_CHUNKS_H

#include "verb.h"

/* Parses X,Y, which may lie anywhere on an endless map. `what` names it in an error message. */
tlr_coords cli_parse_pair(cli_call *call, const char *what, const char *text);

/* Loads a map for the caller to destroy, or fails the call and returns NULL. */
tlr_world *cli_load_chunk(cli_call *call, const char *path);

/* Moves the origin of a world to the X,Y of --origin, if that is given. */
void cli_apply_origin(cli_call *call, tlr_world *world);

#endif
