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

/* Square grids only: the last column up to `most` that the radius holds in row y, or -1. */
int32_t tlri_row_width(const tlri_outlook *outlook, int32_t y, int32_t most);

/* Whether the blockers are diamonds in a bit grid, with no seam within `reach` of the viewer. */
TLRI_INLINE bool tlri_has_plain_diamonds(const tlri_outlook *outlook, int32_t reach) {
    const tlr_surface_info *info = &outlook->world->surface->info;
    tlr_coords at = outlook->at;
    return outlook->world->walls[TLRI_SIGHT].rows.memory && !outlook->rule.whole_squares &&
           !(info->wraps_x && TLRI_MIN(at.x, info->width - 1 - at.x) < reach) &&
           !(info->wraps_y && TLRI_MIN(at.y, info->height - 1 - at.y) < reach);
}

/*
 * Each kernel adds the field of view to `seen`, and on a flat world leaves the cone to the caller.
 * All but the survey need a flat world with no walls on edges in reach, and a rule with no heights.
 * Those that cast fail only for memory. Those that try may decline.
 */

/* Boards of 8 by 8: diamonds, at a very short radius. */
bool tlri_try_boards(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen);

/* Slits of light, a row of cells at once: diamonds, at a short radius. */
bool tlri_try_slits(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen);

/* Shadow masks: squares in a grid, and hexes, at a short radius. */
bool tlri_masks_apply(const tlr_query *query, const tlri_outlook *outlook);
bool tlri_cast_masks(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen);

enum { TLRI_ALL_QUARTERS = 15 };

TLRI_INLINE unsigned tlri_quarter_bit(bool left, bool up) {
    return 1U << (2 * left + up);
}

/* Shafts of light: diamonds. Returns the quarters that it declined, or added only in part. */
unsigned tlri_try_shafts(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen);

/* Shadowcasting over bit rows: squares in a grid. */
bool tlri_rows_apply(const tlri_outlook *outlook);
bool tlri_cast_rows(tlr_query *query, const tlri_outlook *outlook, unsigned quarters,
                    tlri_seen *seen);

/* Any surface and any rule. */
tlr_status tlri_cast_survey(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen);

#endif
