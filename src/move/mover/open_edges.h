/*
 * Tracks whether a mover's terrains let it cross any edge that has a road or a toll. If they do
 * not, as for a ship, the roads and rivers on land neither weaken its heuristic nor keep it from
 * JPS.
 */
#ifndef TLRI_MOVER_OPEN_EDGES_H
#define TLRI_MOVER_OPEN_EDGES_H

#include "move/mover/mover.h"

/* Updates mover->keeps_off_edges after an edit at `cell`, or anywhere if that is TLR_NO_CELL. */
void tlri_survey_edges(tlr_mover *mover, tlr_cell cell);

#endif
