/* Restores the cells that `turning_points` left out of a path. */
#ifndef TLRI_TURNS_EXPAND_RUNS_H
#define TLRI_TURNS_EXPAND_RUNS_H

#include "move/rules/successors.h"

/* A straight run of a path. */
typedef struct tlri_straight_run {
    tlr_cell first, second, last;
    size_t steps;
} tlri_straight_run;

/* Whether a run's ends would be taken for another straight line, round a curved surface. */
bool tlri_run_has_rival(const tlr_surface *surface, tlr_diagonals diagonals, tlri_straight_run run);

/*
 * Replaces `cells` with the points and the straight runs between them. Two points that neither a
 * step nor a run joins stay next to each other. Returns false when memory runs out.
 */
bool tlri_expand_runs(tlri_rules *rules, const tlr_cell *points, size_t count,
                      tlri_successors *scratch, tlri_cell_array *cells);

#endif
