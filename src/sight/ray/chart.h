/*
 * A chart is a surface's geometry around one origin, in integers, for the surfaces that have
 * straight rays: a flat world, a lattice that is unfolded into the plane across its seams, and a
 * sphere. It lets one ray traversal and one beam tracer serve all three.
 *
 * A direction from the origin is any vector along it. A ray is represented by its normal, whose dot
 * product with a vector is positive on the ray's right. On a lattice, vectors lie in the plane. On
 * a sphere they start at its centre, so that a ray is a great circle.
 */
#ifndef TLRI_CHART_H
#define TLRI_CHART_H

#include "surface/surface.h"

enum { TLRI_MOST_SIDES = 6 };

/*
 * One copy of a cell on the chart. Unfolding may place a cell several times, turned or mirrored. A
 * tile's sides are numbered as the lattice's slots are or, on a sphere, as the cell's own.
 */
typedef struct tlri_tile {
    tlr_cell cell; /* TLR_NO_CELL off the map */
    tlri_place place;
    uint8_t turn; /* the cell's slot that lies on side 0 */
    bool mirrored;
} tlri_tile;

typedef struct tlri_chart {
    const tlr_surface *surface;
    const tlri_lattice *lattice; /* NULL on a sphere */
    int64_t scale;               /* 1 if the origin is a cell's centre, else TLRI_FINE */
    tlri_plane origin;
    tlri_vector axis; /* perpendicular to the surface at the origin */
    int32_t level;
    tlri_tile start;
} tlri_chart;

/* The far end of a ray from the chart's origin. */
typedef struct tlri_ray_target {
    tlri_vector direction;
    tlr_cell cell;
    tlri_place place;
} tlri_ray_target;

/*
 * The nearest copies of a target on a flat world, which may wrap. The first crosses fewest seams.
 */
typedef struct tlri_flat_targets {
    tlri_ray_target items[4];
    size_t count;
} tlri_flat_targets;

/* A segment between two points of a flat world. */
typedef struct tlri_segment {
    tlri_chart chart;
    tlri_flat_targets targets;
    bool reversed; /* the chart's origin is the second point */
} tlri_segment;

/* Whether the surface has straight rays. The others have chains of cells. */
bool tlri_has_chart(const tlr_surface *surface);

TLRI_INLINE bool tlri_is_sphere(const tlr_surface *surface) {
    return surface->info.shape == TLR_SPHERE;
}

/*
 * Makes the chart around a cell's centre. A surface that is not flat has no lattice of its own, so
 * it uses `spare`, which must outlast the chart. That is zeroed at first, and may then be reused.
 */
void tlri_chart_cell(tlri_chart *chart, const tlr_surface *surface, tlr_cell cell,
                     tlri_lattice *spare);

/* Checks two points, and makes the segment from the one in the lower cell to the other. */
tlr_status tlri_segment_between(const tlr_surface *surface, tlr_point from, tlr_point to,
                                int32_t level, tlri_segment *segment, tlr_error *error);

/* Finds the nearest copies of a cell of a flat world. A cell on another level has none. */
void tlri_targets_of_cell(const tlri_chart *chart, tlr_cell cell, tlri_flat_targets *targets);

/* The period of a wrapped flat world along each axis, or 0 for an axis that does not wrap. */
tlri_plane tlri_wrap_period(const tlr_surface *surface);

/* Reduces `side`, which is below twice the lattice's degree, modulo that degree. */
TLRI_INLINE uint32_t tlri_wrap_side(const tlri_chart *chart, uint32_t side) {
    return TLRI_MIN(side, side - chart->lattice->degree);
}

TLRI_INLINE uint32_t tlri_tile_sides(const tlri_chart *chart, tlri_tile tile) {
    return chart->lattice ? chart->lattice->degree : tlri_degree(chart->surface, tile.cell);
}

TLRI_INLINE uint32_t tlri_tile_slot(const tlri_chart *chart, tlri_tile tile, uint32_t side) {
    if (!chart->lattice || (!tile.turn && !tile.mirrored)) return side;
    uint32_t degree = chart->lattice->degree;
    return tlri_wrap_side(chart, tile.mirrored ? tile.turn + degree - side : tile.turn + side);
}

TLRI_INLINE tlri_vector tlri_tile_centre(const tlri_chart *chart, tlri_tile tile) {
    if (!chart->lattice) return tlri_widen(chart->surface->geometry.centres[tile.cell]);
    tlri_plane centre = tlri_lattice_centre(chart->lattice, tile.place);
    return (tlri_vector){centre.x * chart->scale - chart->origin.x,
                         centre.y * chart->scale - chart->origin.y, 0};
}

/* Whether the tile is opposite the origin on a sphere, so that no one great circle leads to it. */
TLRI_INLINE bool tlri_is_antipode(const tlri_chart *chart, tlri_tile tile) {
    if (chart->lattice) return false;
    tlri_vector gap = tlri_minus(tlri_tile_centre(chart, tile), chart->axis);
    return !gap.x && !gap.y && !gap.z;
}

/* Writes the corners, and the first once more after them. Returns the number of sides. */
TLRI_INLINE uint32_t tlri_tile_outline(const tlri_chart *chart, tlri_tile tile,
                                       tlri_vector corners[TLRI_MOST_SIDES + 1]) {
    /* The do-while loops show the compiler that corners[0] is set. */
    uint32_t sides = tlri_tile_sides(chart, tile), i = 0;
    if (chart->lattice) {
        const tlri_offset *offsets = tlri_kind_at(chart->lattice, tile.place)->corner;
        tlri_vector centre = tlri_tile_centre(chart, tile);
        do {
            corners[i] = (tlri_vector){centre.x + offsets[i].x * chart->scale,
                                       centre.y + offsets[i].y * chart->scale, 0};
        } while (++i < sides);
    } else {
        const tlri_position *stored =
            &chart->surface->geometry.corners[chart->surface->first_edge[tile.cell]];
        do {
            corners[i] = tlri_widen(stored[i]);
        } while (++i < sides);
    }
    corners[sides] = corners[0];
    return sides;
}

/* The tile across a side. `entry` receives the side by which it is entered. */
TLRI_INLINE tlri_tile tlri_tile_step(const tlri_chart *chart, tlri_tile tile, uint32_t side,
                                     uint32_t *entry) {
    const tlr_surface *surface = chart->surface;
    tlri_tile next = {TLR_NO_CELL, {0, 0}, 0, false};
    if (chart->lattice) {
        next.place = tlri_lattice_move(chart->lattice, tile.place, side);
        *entry = tlri_kind_at(chart->lattice, tile.place)->back[side];
        if (surface->info.flat) {
            next.cell = tlri_cell_at(surface, next.place, chart->level);
            return next;
        }
    }
    tlr_step step = tlri_stored_step(surface, surface->first_edge[tile.cell] +
                                                  tlri_tile_slot(chart, tile, side));
    next.cell = step.cell;
    if (!chart->lattice) {
        *entry = step.back;
        return next;
    }
    uint32_t degree = chart->lattice->degree;
    next.mirrored = tile.mirrored != step.mirrored;
    next.turn = (uint8_t)tlri_wrap_side(chart, next.mirrored ? step.back + *entry
                                                             : step.back + degree - *entry);
    return next;
}

/*
 * Steps to the next tile around the corner at the start or the end of `side`, and sets `side` to
 * the next one to cross.
 */
tlri_tile tlri_tile_around_corner(const tlri_chart *chart, tlri_tile tile, uint32_t *side,
                                  bool at_its_end);

/*
 * Whether the corner at the start or the end of `side` is a cone point: one where too few or too
 * many cells meet for the lattice to lie flat.
 */
bool tlri_is_cone_point(const tlri_chart *chart, tlri_tile first, uint32_t side, bool at_its_end);

/* Sorts points by distance from the origin: 12 * length^2 on a lattice, and chord^2 on a sphere. */
TLRI_INLINE uint64_t tlri_chart_distance(const tlri_chart *chart, tlri_vector point) {
    if (!chart->lattice) {
        tlri_vector chord = tlri_plus(point, chart->axis);
        return (uint64_t)tlri_dot(chord, chord);
    }
    uint64_t x = (uint64_t)point.x, y = (uint64_t)point.y;
    return x * x * (uint64_t)chart->lattice->weight.x + y * y * (uint64_t)chart->lattice->weight.y;
}

/* Two axes of equal length: through the middle of the first tile's side 0, and to its right. */
typedef struct tlri_bearing_axes {
    tlri_vector ahead, right;
} tlri_bearing_axes;

tlri_bearing_axes tlri_chart_bearing_axes(const tlri_chart *chart);

TLRI_INLINE tlri_angle tlri_bearing_of(const tlri_bearing_axes *axes, tlri_vector direction) {
    return tlri_atan2(tlri_dot(axes->right, direction), tlri_dot(axes->ahead, direction));
}

/* The tlri_chart_distance() of a length on a lattice. Lengths are capped at 2^30. */
TLRI_INLINE uint64_t tlri_lattice_distance(uint64_t length) {
    length = TLRI_MIN(length, TLR_MAX_CELLS);
    return 12 * length * length;
}

TLRI_INLINE bool tlri_same_place(tlri_place a, tlri_place b) {
    return a.x == b.x && a.y == b.y;
}

TLRI_INLINE bool tlri_same_tile(tlri_tile a, tlri_tile b) {
    return a.cell == b.cell && tlri_same_place(a.place, b.place) && a.turn == b.turn &&
           a.mirrored == b.mirrored;
}

TLRI_INLINE tlri_ray_target tlri_target_of_tile(const tlri_chart *chart, tlri_tile tile) {
    return (tlri_ray_target){tlri_tile_centre(chart, tile), tile.cell, tile.place};
}

/*
 * Positive if `v` is to the right of the ray with this normal. On a long ray the terms overflow,
 * but their sum fits for any vector near the ray, so they are added modulo 2^64.
 */
TLRI_INLINE int64_t tlri_side_of(tlri_vector normal, tlri_vector v) {
    return (int64_t)((uint64_t)normal.x * (uint64_t)v.x + (uint64_t)normal.y * (uint64_t)v.y +
                     (uint64_t)normal.z * (uint64_t)v.z);
}

TLRI_INLINE tlri_vector tlri_ray_normal(const tlri_chart *chart, tlri_vector direction) {
    return tlri_cross(chart->axis, direction);
}

#endif
