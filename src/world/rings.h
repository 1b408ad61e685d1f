/* Discs and distances by breadth-first search. With `corners`, a diagonal on squares is a step. */
#ifndef TLRI_WORLD_RINGS_H
#define TLRI_WORLD_RINGS_H

#include "world/query.h"

#include <tilelore/world_rings.h>

/* As tlr_find_disc(), for arguments that have been checked. */
tlr_status tlri_find_disc(tlr_query *query, tlr_cell centre, int32_t radius, bool corners,
                          const tlr_rings **disc);

/* Returns TLR_FOUND and the fewest steps between two cells, or TLR_UNREACHABLE. */
tlr_status tlri_search_discs(tlr_query *query, tlr_cell from, tlr_cell to, bool corners,
                             int32_t *steps);

#endif
