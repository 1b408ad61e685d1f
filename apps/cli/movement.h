/* The flags that say who moves and what it knows, for every verb of movement. */
#ifndef CLI_MOVEMENT_H
#define CLI_MOVEMENT_H

#include <tilelore/move.h>

#include "verb.h"

extern const cli_flag cli_mover_flags[];    /* --diagonals, --size, --terrain and the like */
extern const cli_flag cli_question_flags[]; /* fog, occupied cells and the cost of a turn */

/*
 * The mover that the call's flags describe, or NULL after a failure. A batch keeps it, with
 * whatever is prepared on it, for later lines with the same rules.
 */
tlr_mover *cli_mover(cli_call *call);

/* All that both lists of flags say. It has a mover if one is kept, needed, or likely to pay. */
tlr_path_options cli_path_options(cli_call *call);

/* Marks the two ends of a trip with A and B, and outlines a big unit's footprint on each. */
void cli_draw_trip_ends(cli_call *call, tlr_cell from, tlr_cell to);

/* A name in the world's legend, or a number. */
uint32_t cli_parse_terrain(cli_call *call, const char *text);

/* A decimal flag that counts straight steps, as a cost. 0 when absent. */
tlr_cost cli_cost(cli_call *call, const char *flag);
tlr_cost cli_parse_cost(cli_call *call, const char *what, const char *text);

/* "A" or "A=N", where N counts straight steps and may be negative. */
tlr_cell cli_parse_valued_cell(cli_call *call, const char *text, tlr_cost *value);

/* In straight steps, rounded for a sentence. */
double cli_rounded_steps(tlr_cost cost);

/*
 * The cells of a flag that may be repeated, each time with A or A..B: a rectangle or, on a world
 * that is not flat, a range of numbers. NULL when absent. It lasts until that flag is next read.
 */
const tlr_cell_set *cli_area(cli_call *call, const char *flag);

/* Adds the cells of one such A or A..B to a set. */
void cli_add_area(cli_call *call, tlr_cell_set *set, const char *text);

/* `found`, `partial`, `length` and `cells` of a path, and its route on the picture.
 */
json_t *cli_json_path(cli_call *call, const tlr_cell *cells, size_t count, tlr_cost cost,
                      bool found);
void cli_put_path(cli_call *call, const tlr_cell *cells, size_t count, tlr_cost cost, bool found);

/* Adds the keys of cli_put_path(), for a path that does not run through the centres of its cells.
 */
void cli_put_undrawn_path(cli_call *call, const tlr_cell *cells, size_t count, tlr_cost cost,
                          bool found);

#endif
