/* A surface as a whole: its topology, its place in space, and where its north is. */
#ifndef TILELORE_SURFACE_GEOMETRY_H
#define TILELORE_SURFACE_GEOMETRY_H

#include <tilelore/surface.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Topology ---- */

/* Each level of a flat surface is a sheet of its own. */
typedef struct tlr_topology {
    int64_t euler; /* corners - edges + cells */
    uint32_t boundaries;
    uint32_t pieces; /* parts that no steps join */
    bool orientable; /* no round trip comes back mirrored */
} tlr_topology;

/* Constant time. NULL for no surface. */
TLR_API const tlr_topology *tlr_surface_topology(const tlr_surface *surface);

/* ---- Space ---- */

/*
 * Space is right-handed, and north is up, along y. Slots run clockwise as seen from outside.
 * Neighbours' centres lie about 1 apart, except where the caller gave the positions.
 *
 * A rectangle hangs in the plane z = 0, its point (x, y) at (x, -y, level). Other flat surfaces are
 * rolled into a tube or a ring, and each level lies 1 further out.
 */
typedef struct tlr_vector {
    double x, y, z;
} tlr_vector;

/* All surfaces have positions, except a graph that was given none: TLR_ERROR_UNSUPPORTED. */
TLR_API tlr_status tlr_surface_position(const tlr_surface *surface, tlr_cell cell,
                                        tlr_vector *position);

/* A cell has as many corners as slots. Slot s is the edge from corner s to the next. */
TLR_API tlr_status tlr_surface_corner(const tlr_surface *surface, tlr_cell cell, uint32_t corner,
                                      tlr_vector *position);

/*
 * The cell nearest to a point, in logarithmic time. TLR_NO_CELL where there are no positions, or
 * for a point that is not a number.
 */
TLR_API tlr_cell tlr_surface_cell_near(const tlr_surface *surface, tlr_vector point);

/* ---- North ---- */

/*
 * Degrees, from 90 at the north pole to -90 at the south pole, on any surface. Flat surfaces run
 * from top to bottom. Spheres, blocks and donuts have their poles along y. Elsewhere the poles of
 * each piece are its two boundaries or, if it has not just two, two cells that are far apart.
 */
TLR_API tlr_status tlr_surface_latitude(const tlr_surface *surface, tlr_cell cell, double *degrees);

/*
 * Which way north lies, counted in slots: 0 is straight through slot 0, and 0.5 is the corner
 * between slots 0 and 1. It is less than the cell's degree. At a north pole it is 0.
 */
TLR_API tlr_status tlr_surface_north(const tlr_surface *surface, tlr_cell cell, double *slots);

/* Spheres only. Degrees east, from -180 to 180: 0 is along z, and 90 along x. */
TLR_API tlr_status tlr_sphere_longitude(const tlr_surface *sphere, tlr_cell cell, double *degrees);

/* Spheres only. Longitudes wrap. TLR_NO_CELL for a latitude past a pole. */
TLR_API tlr_cell tlr_sphere_cell_at(const tlr_surface *sphere, double latitude, double longitude);

#ifdef __cplusplus
}
#endif

#endif
