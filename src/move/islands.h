/* The groups of cells that a mover's steps join, kept current through edits. */
#ifndef TLRI_ISLANDS_H
#define TLRI_ISLANDS_H

#include "move/mover.h"

typedef enum tlri_reach { TLRI_CUT_OFF, TLRI_PERHAPS, TLRI_JOINED } tlri_reach;

/* What is known without a search, under any rules. The unit can stand on both cells. */
tlri_reach tlri_islands_reach(tlr_query *query, const tlri_rules *rules, tlr_cell from,
                              tlr_cell to);

#endif
