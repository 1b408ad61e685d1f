/* The flags that price turning, and those that give a unit's state at the ends of its trip. */
#ifndef CLI_FACING_H
#define CLI_FACING_H

#include "movement.h"

/* Reads the costs of turning, the facings and --diagonals-taken. The step lengths must be set. */
void cli_read_turning(cli_call *call, tlr_path_options *options);

#endif
