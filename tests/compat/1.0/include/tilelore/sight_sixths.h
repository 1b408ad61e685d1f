/*
 * The triangle method, for flat worlds of hexes. Each hex is cut into six triangles, its sixths,
 * which give positions within a hex. One dot at the middle of each triangle's height makes a
 * regular rectangular grid, and Bresenham's line runs over that.
 *
 *       flat tops        pointed tops
 *       NW  N  NE          NW  NE
 *       SW  S  SE           W  E
 *                          SW  SE
 */
#ifndef TILELORE_SIGHT_SIXTHS_H
#define TILELORE_SIGHT_SIXTHS_H

#include <tilelore/sight.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The triangle between a hex's centre and one of its edges. */
typedef struct tlr_sixth {
    tlr_cell cell;
    uint32_t slot;
} tlr_sixth;

/* Counted from 0 at the top left. A hex with a flat top is 3 dots wide and 2 high. */
typedef struct tlr_dot {
    int64_t x, y;
    int32_t level;
} tlr_dot;

TLR_API tlr_status tlr_sixth_dot(const tlr_surface *surface, tlr_sixth sixth, tlr_dot *dot);

/* Dots wrap where the surface does. TLR_ERROR_OFF_MAP includes the gaps of a ragged border. */
TLR_API tlr_status tlr_sixth_at_dot(const tlr_surface *surface, tlr_dot dot, tlr_sixth *sixth);

/* Where a sixth's dot lies in world space. */
TLR_API tlr_status tlr_sixth_point(const tlr_surface *surface, tlr_sixth sixth, tlr_point *point);

/* A point on an edge belongs to the sixth to its right or, failing that, below it. */
TLR_API tlr_status tlr_sixth_at_point(const tlr_surface *surface, tlr_point point, int32_t level,
                                      tlr_sixth *sixth);

typedef struct tlr_sixths {
    const tlr_sixth *sixths; /* in order, both ends included; dots off the map are left out */
    size_t count;
} tlr_sixths;

/*
 * The same sixths in both directions, the short way round a wrap. TLR_OK, or TLR_UNREACHABLE with
 * none if the ends lie on separate levels. For the hexes alone, see TLR_LINE_TRIANGLES.
 */
TLR_API tlr_status tlr_find_sixths(tlr_query *query, tlr_sixth from, tlr_sixth to,
                                   const tlr_sixths **line);

#ifdef __cplusplus
}
#endif

#endif
