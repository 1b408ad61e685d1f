/* The flags of turn-based play: points, and zones of control. */
#ifndef CLI_TURN_FLAGS_H
#define CLI_TURN_FLAGS_H

#include <tilelore/move_turns.h>

#include "movement.h"

extern const cli_flag cli_turn_flags[];

/* Reads cli_turn_flags, and marks the zones on the picture. Enemies become occupied in `rules`. */
tlr_turn_options cli_turn_options(cli_call *call, tlr_path_options *rules, tlr_cost *points);

#endif
