/*
 * Points of the picture as complex numbers: with y down, a product turns clockwise. The core links
 * no libm, so the few functions that views need are here.
 */
#ifndef TLRI_VIEW_PLANE_H
#define TLRI_VIEW_PLANE_H

#include "base/integers.h"

#include <tilelore/surface.h>

#define TLRI_PI 3.14159265358979323846
#define TLRI_UP ((tlr_point){0, -1})

double tlri_root(double value);

/* The product that turns by so many degrees. Exact at quarter turns. */
tlr_point tlri_turn_by(double degrees);

/* The reverse, from -180 to 180. */
double tlri_degrees_of(tlr_point turn);

TLRI_INLINE tlr_point tlri_sum(tlr_point a, tlr_point b) {
    return (tlr_point){a.x + b.x, a.y + b.y};
}

TLRI_INLINE tlr_point tlri_less(tlr_point a, tlr_point b) {
    return (tlr_point){a.x - b.x, a.y - b.y};
}

TLRI_INLINE tlr_point tlri_stretched(tlr_point a, double factor) {
    return (tlr_point){a.x * factor, a.y * factor};
}

TLRI_INLINE tlr_point tlri_turned(tlr_point a, tlr_point turn) {
    return (tlr_point){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

/* Also the turn that takes the direction `turn` to the direction `a`. */
TLRI_INLINE tlr_point tlri_turned_back(tlr_point a, tlr_point turn) {
    return tlri_turned(a, (tlr_point){turn.x, -turn.y});
}

TLRI_INLINE tlr_point tlri_flipped(tlr_point a, bool mirrored) {
    return (tlr_point){mirrored ? -a.x : a.x, a.y};
}

TLRI_INLINE double tlri_along(tlr_point a, tlr_point b) {
    return a.x * b.x + a.y * b.y;
}

TLRI_INLINE double tlri_square_of(tlr_point a) {
    return tlri_along(a, a);
}

/* No direction gives no turn. */
TLRI_INLINE tlr_point tlri_unit(tlr_point a) {
    double square = tlri_square_of(a);
    return square > 1e-24 ? tlri_stretched(a, 1 / tlri_root(square)) : (tlr_point){1, 0};
}

#endif
