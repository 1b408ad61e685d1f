/* What the verbs of turns and crowds share: points, zones of control, and cells with values. */
#ifndef CLI_TURN_FLAGS_H
#define CLI_TURN_FLAGS_H

#include <tilelore/move_turns.h>

#include "movement.h"

extern const cli_flag cli_turn_flags[];

/* Reads cli_turn_flags, and marks the zones on the picture. Enemies become occupied in `rules`. */
tlr_turn_options cli_turn_options(cli_call *call, tlr_path_options *rules, tlr_cost *points);

/* "A" or "A=N", where N counts straight steps and may be negative. */
tlr_cell cli_parse_valued_cell(cli_call *call, const char *text, tlr_cost *value);

/* In straight steps, and rounded for a sentence. */
double cli_steps(tlr_cost cost);
double cli_shown_steps(tlr_cost cost);

/* `found`, `length` and `cells`, and the route on the picture. */
void cli_put_path(cli_call *call, const tlr_cell *cells, size_t count, tlr_cost cost);

#endif
