/* Where the cells of a stored surface lie in space. Flat surfaces have their lattice instead. */
#ifndef TLRI_GEOMETRY_H
#define TLRI_GEOMETRY_H

#include "base/space.h"

#include <tilelore/surface_geometry.h>

/*
 * The radius of every sphere. Its centres and corners lie on it, and each has its exact opposite.
 * Its edges are arcs of great circles. A hex is the region that is nearest to its centre.
 */
enum { TLRI_SPHERE_SCALE = 1 << 20 };

/* Each array has a spare position at its end, so that 16 bytes can be loaded from any other. */
typedef struct tlri_geometry {
    tlri_position *centres; /* NULL for a graph that was given no positions */

    /*
     * By half-edge: slot s runs from corner s to the next. Cells that share a corner have the very
     * same integers for it, except at a tunnel's two mouths and where the caller gave them.
     */
    tlri_position *corners;

    /* The caller sees origin + position * scale. */
    tlr_vector origin;
    double scale;

    /*
     * The mean and the greatest distance between neighbours' centres, each at least 1. A diagonal
     * counts as its distance over the square root of 2. So the straight distance divided by
     * `longest_step` is a lower bound on any path's length.
     */
    int64_t mean_step, longest_step;

    /* Whether lengths in space equal those on the surface. Bending a flat sheet changes them. */
    bool true_lengths;
} tlri_geometry;

TLRI_INLINE double tlri_spatial_dot(tlr_vector a, tlr_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TLRI_INLINE tlr_vector tlri_spatial_minus(tlr_vector a, tlr_vector b) {
    return (tlr_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

TLRI_INLINE tlr_vector tlri_spatial_cross(tlr_vector a, tlr_vector b) {
    return (tlr_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#define TLRI_LEAST_SCALE 0x1p-100

/* A bounding box. It is empty when zeroed. */
typedef struct tlri_extent {
    tlr_vector least, most;
    bool any;
} tlri_extent;

/* Whether each coordinate is a number within 10^30 of 0. */
bool tlri_is_position(tlr_vector point);
void tlri_extend(tlri_extent *extent, tlr_vector at);

/* Chooses the origin and scale at which the box's points can be snapped. */
void tlri_fit_geometry(tlri_geometry *geometry, const tlri_extent *extent);
tlri_position tlri_snap_position(const tlri_geometry *geometry, tlr_vector point);

/* Fills in the mean and the longest step. */
void tlri_measure_steps(tlr_surface *surface);

/* The position of a flat surface's corner or, for TLRI_CENTRE, of the cell's centre. */
tlr_vector tlri_flat_position(const tlr_surface *surface, tlr_cell cell, uint32_t corner);
tlr_cell tlri_flat_cell_near(const tlr_surface *surface, tlr_vector point);

#endif
