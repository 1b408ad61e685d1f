/*
 * 2D vectors and rotations. A rotation is a unit complex number, (cos, sin), and with y down it
 * turns clockwise. The core does not link libm, so the trigonometry is here too.
 */
#ifndef TLRI_VIEW_VECTOR2_H
#define TLRI_VIEW_VECTOR2_H

#include "base/integers.h"
#include "base/real_sqrt.h"

#include <tilelore/surface.h>

#define TLRI_PI 3.14159265358979323846
#define TLRI_UP ((tlr_point){0, -1})

/* The rotation by an angle in degrees. It is exact at multiples of 90. */
tlr_point tlri_rotation_by(double degrees);

/* The angle of a rotation or a direction, from -180 to 180 degrees. */
double tlri_degrees_of(tlr_point rotation);

TLRI_INLINE tlr_point tlri_point_add(tlr_point a, tlr_point b) {
    return (tlr_point){a.x + b.x, a.y + b.y};
}

TLRI_INLINE tlr_point tlri_point_sub(tlr_point a, tlr_point b) {
    return (tlr_point){a.x - b.x, a.y - b.y};
}

TLRI_INLINE tlr_point tlri_point_scale(tlr_point a, double factor) {
    return (tlr_point){a.x * factor, a.y * factor};
}

TLRI_INLINE tlr_point tlri_rotate(tlr_point a, tlr_point rotation) {
    return (tlr_point){a.x * rotation.x - a.y * rotation.y, a.x * rotation.y + a.y * rotation.x};
}

/* Rotates by the inverse. The result is also the rotation from direction `rotation` to `a`. */
TLRI_INLINE tlr_point tlri_unrotate(tlr_point a, tlr_point rotation) {
    return tlri_rotate(a, (tlr_point){rotation.x, -rotation.y});
}

TLRI_INLINE tlr_point tlri_mirror_if(tlr_point a, bool mirrored) {
    return (tlr_point){mirrored ? -a.x : a.x, a.y};
}

TLRI_INLINE double tlri_point_dot(tlr_point a, tlr_point b) {
    return a.x * b.x + a.y * b.y;
}

TLRI_INLINE double tlri_length_squared(tlr_point a) {
    return tlri_point_dot(a, a);
}

/* Returns (1, 0), which is no rotation, for the zero vector. */
TLRI_INLINE tlr_point tlri_normalize(tlr_point a) {
    double square = tlri_length_squared(a);
    return square > 1e-24 ? tlri_point_scale(a, 1 / tlri_real_sqrt(square)) : (tlr_point){1, 0};
}

#endif
