/*
 * General shadowcasting: the field of view on any surface and with any options.
 *
 * It also defines which blockers are lit. A blocker is lit if it stops a beam of more than zero
 * width from the viewer's centre, with these details:
 *
 *   - A beam that stops in a cut square, where the other side cell blocks too, lights both squares
 *     and a blocker behind their corner.
 *   - A beam that cuts a square on its way off the map does not light it.
 *   - A beam that a wall on an edge stops lights nothing behind that wall.
 *   - On a wrapped world, only the nearest copies of a blocker can be lit.
 *   - A blocker that has no straight ray is lit if a neighbour that is one step nearer
 *     to the viewer is open and has sight.
 */
#ifndef TLRI_SHADOWCAST_GENERAL_H
#define TLRI_SHADOWCAST_GENERAL_H

#include "world/query.h"

#include <tilelore/sight.h>

typedef struct tlri_visible_cell {
    tlr_cell cell;
    bool has_sight;     /* false for a blocker that is only lit */
    tlri_angle bearing; /* clockwise from the middle of the viewer's slot 0, if asked for */
} tlri_visible_cell;

typedef struct tlri_visible_cells {
    const tlri_visible_cell *items; /* each cell once, the viewer first */
    size_t count;
} tlri_visible_cells;

/*
 * Finds what a valid viewer sees. On a flat surface it covers the cells whose centres lie within
 * `reach` in world space, which includes every cell within that many steps. Elsewhere it covers the
 * cells within `reach` steps. Fails only when memory runs out. The result lasts until the query's
 * next call of this function.
 */
tlr_status tlri_shadowcast_general(tlr_query *query, tlr_cell viewer, uint32_t reach,
                                   const tlr_sight_options *options, bool with_bearings,
                                   tlri_visible_cells *visible);

#endif
