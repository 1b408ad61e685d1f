/* One viewer's question, checked and with its defaults filled in, and the kernels that answer it.
 */
#ifndef TLRI_OUTLOOK_H
#define TLRI_OUTLOOK_H

#include "sight/fov/cone.h"

typedef struct tlri_outlook {
    const tlr_world *world;
    tlr_cell viewer;
    tlr_coords at; /* on a flat world */
    int32_t radius;
    tlr_metric metric; /* never TLR_METRIC_DEFAULT, and TLR_METRIC_KING on squares only */
    tlr_sight_options rule;
    tlri_cone cone;
} tlri_outlook;

/* Flat only: whether the centre `to` in the plane is within the radius of the centre `from`. */
bool tlri_within_radius(const tlri_outlook *outlook, tlri_plane from, tlri_plane to);

/* Flat only: a distance in world space that holds all of the radius. */
uint32_t tlri_outlook_reach(const tlri_outlook *outlook);

/*
 * Each kernel adds the field of view to `seen`, and fails only for memory. On a flat world they
 * leave the cone to the caller. The first two need a flat world with no walls on edges, and a rule
 * with no heights.
 */

/* Shadow masks: squares in a grid, and hexes, at a short radius. */
bool tlri_masks_apply(const tlr_query *query, const tlri_outlook *outlook);
bool tlri_cast_masks(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen);

/* Shadowcasting over bit rows: squares in a grid. */
bool tlri_rows_apply(const tlri_outlook *outlook);
bool tlri_cast_rows(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen);

/* Any surface and any rule. */
tlr_status tlri_cast_survey(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen);

#endif
