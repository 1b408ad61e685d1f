/*
 * The outlines of a flat world's cells, written out afresh for the oracles of lines and sight.
 * Space is stretched along each axis until centres and corners are multiples of ORACLE_UNIT.
 */
#ifndef ORACLES_TILING_H
#define ORACLES_TILING_H

#include <tilelore/surface.h>

enum { ORACLE_UNIT = 4 };

typedef struct oracle_point {
    int64_t x, y;
} oracle_point;

/* A cell of the endless tiling, which may be off the map or beyond a wrap. */
typedef struct oracle_tile {
    int32_t x, y;
    oracle_point centre;
    int sides;
    oracle_point corner[7]; /* slot s runs from corner s to the next */
} oracle_tile;

oracle_tile oracle_tile_at(const tlr_surface_info *info, int32_t x, int32_t y);
oracle_tile oracle_tile_across(const tlr_surface_info *info, const oracle_tile *tile, int slot);

/* The tile that holds a point; on an edge, the one to the right or else below. */
oracle_tile oracle_tile_holding(const tlr_surface_info *info, oracle_point point);

/* From one column to the next, and from one row to the next. */
oracle_point oracle_pitch(const tlr_surface_info *info);

tlr_point oracle_world_point(const tlr_surface_info *info, oracle_point point);

/* The square of a length in world space, times 12 * ORACLE_UNIT^2. */
int64_t oracle_length(const tlr_surface_info *info, oracle_point from, oracle_point to);

/* The copies of `to` that are nearest to `from`, over all ways round the wraps. At most 4. */
int oracle_nearest_copies(const tlr_surface_info *info, oracle_point from, oracle_point to,
                          oracle_point *copies);

/* Positive if the point lies to the right of the line from `from` to `to`. */
static inline int64_t oracle_side(oracle_point from, oracle_point to, oracle_point point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

#endif
