/* Line of sight as a player knows it, who has explored only some cells. */
#ifndef TLRI_LOS_IN_FOG_H
#define TLRI_LOS_IN_FOG_H

#include "sight/los.h"

typedef struct tlri_known_cells {
    const uint64_t *explored;
    bool unknown_blocks; /* an unexplored cell blocks sight; otherwise it is clear */
} tlri_known_cells;

/*
 * Like tlri_sight_between_cells(), for two cells of one level, but the answer depends on explored
 * cells alone. An edge wall is known if either of its cells is. Heights apply to the rays that meet
 * only explored cells, and any other ray is hidden by them if the unknown blocks.
 */
tlr_status tlri_sight_in_fog(tlr_query *query, tlr_cell_pair ends, const tlr_sight_options *options,
                             tlri_known_cells known);

#endif
