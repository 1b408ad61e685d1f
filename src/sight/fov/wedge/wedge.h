/*
 * One wedge of a flat lattice, between two of its mirror lines: an octant of squares, or a sixth of
 * hexes or triangles. Its mirror images cover the plane, and rays in all of them meet the same
 * cells at the same fractions. So the kernels of this folder work on the one wedge, and give each
 * image a SIMD lane.
 *
 *        \ 7 | 0 /
 *       6  \ | /  1      lane 0 is the wedge itself, from its first axis clockwise to its last
 *       ---- @ ----
 *       5  / | \  2
 *        / 4 | 3 \
 *
 * The wedge lists each cell that it touches, nearest first. Every ray meets cells in that order.
 */
#ifndef TLRI_WEDGE_H
#define TLRI_WEDGE_H

#include "base/simd/simd.h"
#include "sight/fov/request.h"
#include "sight/ray/lattice_ray.h"

enum {
    TLRI_LANES = 8,
    TLRI_WEDGE_REACH = 257,   /* the greatest; cells are numbered in 16 bits */
    TLRI_WEDGE_TURN = 1 << 23 /* the direction of the last axis, where the first has 0 */
};

/* A wedge has a table of crossed cells for each of four rules, and then one of crossed edges. */
enum { TLRI_EDGE_CROSSINGS = 4, TLRI_CROSSING_TABLES };

typedef struct tlri_lanes32 {
    int32_t lane[TLRI_LANES];
} tlri_lanes32;

typedef struct tlri_wedge_cell {
    int16_t x, y;   /* its place, for a viewer at (0, 0) */
    bool is_target; /* its centre lies in the wedge */
    bool on_axis;   /* it touches an axis, so that other lanes may light it */
    /* On squares, for a cut of its first and its last corner: the cell beside, and that behind. */
    uint16_t beside[2], behind[2];
    uint8_t cut_exits[2];
    uint8_t first_exit, exit_count; /* the sides that face away from the viewer */
} tlri_wedge_cell;

/* Where the images lie around one kind of viewer, in a window of rows. */
typedef struct tlri_wedge_images {
    tlri_lanes32 edge_bits[2][6];             /* for each kind of cell and slot, the image's slot */
    tlri_offset extent[TLRI_WEDGE_REACH + 1]; /* in columns and rows, for each reach */
    tlri_lanes32 offsets[];                   /* for each cell, from the middle of the window */
} tlri_wedge_images;

typedef struct tlri_wedge {
    const tlri_lattice *lattice;
    tlri_plane origin, axes[2]; /* the two axes have the same depth */
    int32_t reach;
    uint32_t count; /* cell number `count` is a spare, which stands for all that are not listed */
    uint32_t ends[TLRI_WEDGE_REACH + 1]; /* how many cells lie within each distance */
    tlri_offset half;                    /* the window's columns and rows to each side */
    int32_t stride;
    tlri_wedge_cell *cells;
    uint16_t *numbers; /* of the cell at each place of the window */

    /* Each of these is one block, which is built on first use. */
    tlri_wedge_images *images[2];
    uint16_t *least_radii[TLR_METRIC_KING + 1];
    struct tlri_sector_table *sectors[2];
    struct tlri_crossing_table *crossings[TLRI_CROSSING_TABLES];
    struct tlri_bundle_table *bundles;
} tlri_wedge;

/* These three return NULL when memory runs out. */
tlri_wedge *tlri_wedge_create(const tlr_allocator *allocator, const tlri_lattice *lattice,
                              int32_t reach);
const tlri_wedge_images *tlri_build_wedge_images(tlri_wedge *wedge, const tlr_allocator *allocator,
                                                 int kind);

/* For each cell, the least radius that holds it under the request's metric. */
const uint16_t *tlri_build_least_radii(tlri_wedge *wedge, const tlr_allocator *allocator,
                                       const tlri_fov_request *request);

void tlri_wedge_destroy(tlri_wedge *wedge, const tlr_allocator *allocator);

TLRI_INLINE uint32_t tlri_lane_count(uint32_t degree) {
    return degree == 4 ? 8 : 6;
}

TLRI_INLINE tlri_place tlri_wedge_place(const tlri_wedge *wedge, uint32_t cell) {
    return (tlri_place){wedge->cells[cell].x, wedge->cells[cell].y};
}

/* From the viewer to a corner of a cell, or to its TLRI_CENTRE. */
TLRI_INLINE tlri_plane tlri_wedge_point(const tlri_wedge *wedge, tlri_place place,
                                        uint32_t corner) {
    return tlri_plane_minus(tlri_lattice_corner(wedge->lattice, place, corner), wedge->origin);
}

TLRI_INLINE uint16_t tlri_wedge_number(const tlri_wedge *wedge, tlri_place place) {
    return wedge->numbers[(place.y + wedge->half.y) * wedge->stride + place.x + wedge->half.x];
}

/* A measure of distance that is linear along every ray, and equal along each ring of cells. */
TLRI_INLINE int64_t tlri_wedge_depth(const tlri_wedge *wedge, tlri_plane point) {
    return tlri_plane_cross(point, tlri_plane_minus(wedge->axes[1], wedge->axes[0]));
}

/*
 * From 0 to TLRI_WEDGE_TURN, which is fine enough to keep distinct directions distinct. It is one
 * less or one more than those for a point outside the wedge.
 */
TLRI_INLINE int32_t tlri_wedge_direction(const tlri_wedge *wedge, tlri_plane point) {
    int64_t from_first = tlri_plane_cross(wedge->axes[0], point);
    int64_t to_last = tlri_plane_cross(point, wedge->axes[1]);
    if (to_last < 0) return TLRI_WEDGE_TURN + 1;
    return from_first < 0 ? -1 : (int32_t)(from_first * TLRI_WEDGE_TURN / (from_first + to_last));
}

/* Whether a diagonal step passes if either of its side cells lets it. */
TLRI_INLINE bool tlri_corners_count(const tlri_wedge *wedge, const tlr_sight_options *options) {
    return wedge->lattice->degree == 4 && !options->peek && !options->whole_squares;
}

/* No fraction of a ray within this reach has a greater denominator. */
TLRI_INLINE int64_t tlri_greatest_under(const tlri_wedge *wedge, int32_t reach) {
    return (wedge->lattice->degree == 3 ? 5 : 4) * (int64_t)reach;
}

/* Radix sort by bits 32 to 55. `spare` has room for as many items. */
void tlri_sort_by_high_bits(uint64_t *items, uint64_t *spare, size_t count);

#endif
