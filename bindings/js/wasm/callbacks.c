/* The callbacks through which the core calls a game's own functions. */
#include <tilelore/move_index.h>
#include <tilelore/move_turns.h>

#include "javascript.h"

IMPORT("stepCost")
tlr_cost host_step_cost(void *context, tlr_cell from, tlr_cell to, tlr_cost usual);
IMPORT("score") tlr_cost host_score(void *context, tlr_cell cell);
IMPORT("progress") bool host_progress(void *context, size_t done, size_t total);

EXPORT("progressPointer") tlr_prepare_progress_fn progress_pointer(void);
EXPORT("stepCostPointer") tlr_step_cost_fn step_cost_pointer(void);
EXPORT("scorePointer") tlr_score_fn score_pointer(void);

tlr_step_cost_fn step_cost_pointer(void) {
    return host_step_cost;
}

tlr_score_fn score_pointer(void) {
    return host_score;
}

tlr_prepare_progress_fn progress_pointer(void) {
    return host_progress;
}
