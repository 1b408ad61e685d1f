/* A vision cone: the range of directions that a viewer faces. */
#ifndef TLRI_CONE_H
#define TLRI_CONE_H

#include "base/trig.h"
#include "sight/fov/result.h"

typedef struct tlri_cone {
    tlri_angle facing;
    tlri_angle half_arc; /* TLRI_HALF_TURN where there is no cone */
} tlri_cone;

/* Checks a facing and an arc in degrees, either of which may be TLR_NO_ANGLE, and converts them. */
tlr_status tlri_make_cone(double facing, double arc, tlri_cone *cone, tlr_error *error);

TLRI_INLINE bool tlri_cone_is_full(tlri_cone cone) {
    return cone.half_arc == TLRI_HALF_TURN;
}

TLRI_INLINE bool tlri_cone_holds(tlri_cone cone, tlri_angle direction) {
    tlri_angle off = direction - cone.facing;
    return off <= cone.half_arc || 0 - off <= cone.half_arc;
}

/* A cone with its sines and cosines, which decide most directions without an arc tangent. */
typedef struct tlri_cone_filter {
    tlri_cone cone;
    double facing_x, facing_y, arc_x, arc_y;
} tlri_cone_filter;

TLRI_INLINE tlri_cone_filter tlri_filter_of_cone(tlri_cone cone) {
    const double unit = 1.0 / (double)TLRI_TRIG_ONE;
    return (tlri_cone_filter){cone, unit * tlri_cos(cone.facing), unit * tlri_sin(cone.facing),
                              unit * tlri_cos(cone.half_arc), unit * tlri_sin(cone.half_arc)};
}

/* Equals tlri_cone_holds() of the direction's angle, to which it leaves those near an edge. */
TLRI_INLINE bool tlri_cone_holds_direction(const tlri_cone_filter *filter, int64_t ahead,
                                           int64_t right) {
    double x = (double)ahead, y = (double)right;
    double along = x * filter->facing_x + y * filter->facing_y;
    double aside = y * filter->facing_x - x * filter->facing_y;
    double inside = along * filter->arc_y - TLRI_MAX(aside, -aside) * filter->arc_x;
    if (inside * inside > (x * x + y * y) * 1e-10) return inside > 0;
    return tlri_cone_holds(filter->cone, tlri_atan2(right, ahead));
}

/* Whether the cone holds any direction from `first` clockwise to a quarter turn further. */
TLRI_INLINE bool tlri_cone_meets_quadrant(tlri_cone cone, tlri_angle first) {
    enum { MARGIN = 1 << 12 }; /* more than the error of the trigonometry */
    tlri_cone wider = {cone.facing, cone.half_arc + TLRI_QUARTER_TURN / 2 + MARGIN};
    return tlri_cone_holds(wider, first + TLRI_QUARTER_TURN / 2);
}

/*
 * Whether light within an eighth of a turn of an axis of a square grid may show a cell of the cone.
 * Light on a diagonal shows the walls beside it, whose centres lie up to 19 degrees further round.
 */
TLRI_INLINE bool tlri_cone_needs_axis(tlri_cone cone, tlri_angle axis) {
    const tlri_angle reach = TLRI_QUARTER_TURN / 90 * (45 + 19);
    return cone.half_arc >= TLRI_HALF_TURN - reach ||
           tlri_cone_holds((tlri_cone){cone.facing, cone.half_arc + reach}, axis);
}

/* A cone on a flat world as two half-planes. Each holds the vectors whose dot product with its
 * normal is not negative. */
typedef struct tlri_cone_edges {
    tlri_plane normal[2];
    bool convex; /* the cone is their intersection, and otherwise their union */
    tlri_plane origin, period;
} tlri_cone_edges;

tlri_cone_edges tlri_edges_of_cone(const tlr_surface *surface, tlr_coords viewer, tlri_cone cone);

/* Which of the 64 columns from a place of the map lie in the cone. */
uint64_t tlri_row_in_cone(const tlri_cone_edges *edges, const tlri_lattice *lattice,
                          tlri_place from);

/*
 * On a flat world, removes all but the viewer and the cells in the cone. On a wrapped world a cell
 * stays if any of its shortest directions lies in the cone.
 */
void tlri_cut_to_cone(tlri_fov_result *seen, const tlr_query *query, tlr_cell viewer,
                      tlri_cone cone);

#endif
