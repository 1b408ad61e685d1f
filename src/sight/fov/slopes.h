/*
 * Directions in one quarter of a square grid, for shadowcasting. The viewer is at (0, 0), and x and
 * y count outward. A slope is x / y in fixed point, rounded down. Within TLRI_SLOPE_REACH, equal
 * fractions give equal slopes and others differ by more than TLRI_SLOPE_NUDGE, so all is exact.
 */
#ifndef TLRI_SLOPES_H
#define TLRI_SLOPES_H

#include "base/integers.h"

typedef int64_t tlri_slope;

enum { TLRI_SLOPE_BITS = 32, TLRI_SLOPE_NUDGE = 2, TLRI_SLOPE_REACH = 8190 };

/* Just outside the quarter's two edges. */
#define TLRI_SLOPE_LEAST INT64_C(-8)
#define TLRI_SLOPE_MOST (INT64_C(1) << 47)

TLRI_INLINE tlri_slope tlri_slope_of(int32_t over, int32_t under) {
    return over * (INT64_C(1) << TLRI_SLOPE_BITS) / under;
}

/* Where the shadow of a square begins. A diamond's edges are its corners of least and most slope.
 */
TLRI_INLINE tlri_slope tlri_shadow_start(int32_t x, int32_t y, bool whole) {
    int32_t shallow = x > y;
    if (whole) return tlri_slope_of(2 * x - 1, 2 * y + 1);
    return tlri_slope_of(2 * x - 1 + shallow, 2 * y + shallow);
}

/* Where it ends. Row 0 has no such place. */
TLRI_INLINE tlri_slope tlri_shadow_end(int32_t x, int32_t y, bool whole) {
    int32_t shallow = x >= y;
    if (whole) return tlri_slope_of(2 * x + 1, 2 * y - 1);
    return tlri_slope_of(2 * x + 1 - shallow, 2 * y - shallow);
}

/* (slope * half_rows + halves) / 2, rounded down. */
TLRI_INLINE int32_t tlri_column_at(tlri_slope slope, int32_t half_rows, int64_t halves) {
    return (int32_t)((slope * half_rows + (halves << TLRI_SLOPE_BITS)) >> (TLRI_SLOPE_BITS + 1));
}

/* The first and the last square of row y that a nudged ray meets. */
TLRI_INLINE int32_t tlri_first_met(tlri_slope ray, int32_t y, bool whole) {
    if (whole) return tlri_column_at(ray, 2 * y - 1, 1);
    return TLRI_MIN(tlri_column_at(ray, 2 * y, 1), tlri_column_at(ray, 2 * y - 1, 2));
}

TLRI_INLINE int32_t tlri_last_met(tlri_slope ray, int32_t y, bool whole) {
    if (whole) return tlri_column_at(ray, 2 * y + 1, 1);
    return TLRI_MAX(tlri_column_at(ray, 2 * y, 1), tlri_column_at(ray, 2 * y + 1, 0));
}

#endif
