/* Heights, cover and three dimensions, for the verbs that ask about sight. */
#ifndef CLI_HEIGHTS_H
#define CLI_HEIGHTS_H

#include <tilelore/sight_3d.h>

#include "verb.h"

extern const cli_flag cli_heights_flags[], cli_3d_flags[];

/* For tlr_sight_options.heights: what the flags ask for, or NULL if none is given. */
const tlr_heights *cli_heights(cli_call *call);

/* Adds what intervened to an answer that has heights, and the view from the side. */
void cli_report_cover(cli_call *call, const tlr_sight *sight);

/*
 * Asks in three dimensions if either argument has a z or names an item. NULL if neither does, or
 * if the call has failed.
 */
const tlr_sight_3d *cli_query_3d(cli_call *call);

/* Adds the heights and the span in the way to such an answer, and the view from the side. */
void cli_report_3d(cli_call *call, const tlr_sight_3d *why);

/* ---- The view from the side ---- */

typedef struct cli_profile {
    const tlr_sight *sight;
    const tlr_ray_extent *extents;
    double from_z, to_z;
    double stop;      /* how far the ray gets, from 0 to 1 */
    tlr_span blocker; /* cli_draw_profile() skips this, and all that the cover lists */
    int32_t level;    /* the storey from whose floor the heights count */
} cli_profile;

/* The `level` of a profile between two cells: their own if they share one, and otherwise 0. */
int32_t cli_level_of_heights(const cli_call *call, tlr_cell from, tlr_cell to);

/* The height in a profile of the floor of a cell's storey. */
double cli_floor_in_profile(const cli_call *call, const cli_profile *profile, tlr_cell cell);

/* Draws the ray, and all that stands in its cells. */
void cli_draw_profile(cli_call *call, const cli_profile *profile);

/* Draws one box, such as an entry that cli_draw_profile() skipped. */
void cli_mark_profile(cli_call *call, const cli_profile *profile, tlr_ray_extent extent,
                      double bottom, double top, tlr_ink ink, const char *text);

#endif
