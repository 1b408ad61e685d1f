/* A unit's heading, what counts as a turn, and what a turn costs, on any surface. */
#ifndef TLRI_CORE_HEADING_H
#define TLRI_CORE_HEADING_H

#include "move/rules/successors.h"

/*
 * A cell with an odd number of edges, such as a triangle, has no edge straight ahead, so a unit
 * must veer left or right. Veering is a turn only when the step before veered to the same side.
 */
typedef struct tlri_heading {
    uint16_t back; /* the direction that it came from; TLRI_BY_LINK if it may face any way */
    int8_t veer;   /* -1, 0 or 1, clockwise as this cell sees it */
    bool odd;      /* the parity of its count of diagonal steps, if they are counted */
} tlri_heading;

TLRI_INLINE bool tlri_same_heading(tlri_heading a, tlri_heading b) {
    return a.back == b.back && a.veer == b.veer && a.odd == b.odd;
}

/* Rotates a direction clockwise by `by` half slots, which is less than a full circle either way. */
TLRI_INLINE uint32_t tlri_rotate_direction(uint32_t degree, uint32_t direction, int32_t by) {
    uint32_t rotated = direction + (uint32_t)(by < 0 ? by + 2 * (int32_t)degree : by);
    return rotated < 2 * degree ? rotated : rotated - 2 * degree;
}

/* The step across an edge or a corner, whatever stands in its way. `direction` is no link. */
TLRI_INLINE tlr_step tlri_step_towards(const tlr_surface *surface, tlr_cell cell,
                                       uint32_t direction) {
    return direction % 2 ? tlr_surface_diagonal(surface, cell, direction / 2)
                         : tlri_step(surface, cell, direction / 2);
}

/* The place on a flat surface that a step leads to. `direction` is no link. */
TLRI_INLINE tlri_place tlri_place_towards(const tlri_lattice *lattice, tlri_place place,
                                          uint32_t direction) {
    place = tlri_lattice_move(lattice, place, direction / 2);
    return direction % 2 ? tlri_lattice_move(lattice, place, (direction / 2 + 1) % 4) : place;
}

/* Whether clockwise changes its meaning over a step that exists. */
TLRI_INLINE bool tlri_step_mirrors(const tlr_surface *surface, tlr_cell cell, uint32_t direction) {
    return !surface->info.flat && tlri_step_towards(surface, cell, direction).mirrored;
}

/* The angle, in half slots clockwise, between entering by `back` and leaving by `out`. */
TLRI_INLINE int32_t tlri_turn_angle(uint32_t degree, uint32_t back, uint32_t out) {
    int32_t apart = (int32_t)out - (int32_t)back;
    return apart < 0 ? apart + (int32_t)degree : apart - (int32_t)degree;
}

/*
 * Whether `turning_points` keeps a cell that a path enters from `back` and leaves by `out`. `run`
 * counts the steps since the last cell that was kept. On a wrapped world a run is cut before its
 * two ends would no longer tell which way round it went.
 */
TLRI_INLINE bool tlri_is_turning_point(const tlr_surface *surface, tlr_cell cell, uint32_t back,
                                       uint32_t out, size_t *run) {
    const tlr_surface_info *info = &surface->info;
    ++*run;
    bool kept = back == TLRI_BY_LINK || out == TLRI_BY_LINK ||
                tlri_turn_angle(tlri_degree(surface, cell), back, out) ||
                (info->wraps_x && 2 * *run >= (size_t)info->width) ||
                (info->wraps_y && 2 * *run >= (size_t)info->height);
    if (kept) *run = 1;
    return kept;
}

/*
 * A facing of the options as a direction of the cell, or with `reversed` the opposite direction. It
 * is TLRI_BY_LINK if the unit may face any way, or can turn for free.
 */
TLRI_INLINE uint16_t tlri_direction_of_facing(const tlri_rules *rules, tlr_cell cell,
                                              int32_t facing, bool reversed) {
    if (facing == TLR_ANY_FACING || !tlri_prices_turning(rules)) return TLRI_BY_LINK;
    uint32_t degree = tlri_degree(rules->surface, cell);
    return degree ? (uint16_t)(((uint32_t)facing + (reversed ? degree : 0)) % (2 * degree))
                  : (uint16_t)TLRI_BY_LINK;
}

/* The cost of a turn by this many half slots, either way, in a cell with `degree` edges. */
TLRI_INLINE tlr_cost tlri_cost_of_angle(const tlri_rules *rules, uint32_t degree, int32_t angle) {
    const tlr_path_options *options = &rules->options;
    if (!angle) return 0;
    return options->turn_cost +
           (options->rotation_cost ? options->rotation_cost / degree * TLRI_ABS(angle) : 0);
}

/*
 * The cost of turning on `cell` to leave by `out`. A link is never a turn. `veer` is set to the
 * side that the unit veers to, or to 0. A second veer to one side turns the unit by 60 degrees,
 * which is the angle between two strips of triangles.
 */
TLRI_INLINE tlr_cost tlri_cost_of_turning(const tlri_rules *rules, tlr_cell cell,
                                          tlri_heading heading, uint32_t out, int32_t *veer) {
    *veer = 0;
    if (heading.back == TLRI_BY_LINK || out == TLRI_BY_LINK) return 0;
    uint32_t degree = tlri_degree(rules->surface, cell);
    int32_t angle = tlri_turn_angle(degree, heading.back, out);
    if (degree % 2 == 0 || TLRI_ABS(angle) != 1 || out == heading.back)
        return tlri_cost_of_angle(rules, degree, angle);
    *veer = angle;
    return tlri_cost_of_angle(rules, 3, angle == heading.veer);
}

/* Takes a move out of `cell`, and returns the cost of turning into it. */
TLRI_INLINE tlr_cost tlri_update_heading(const tlri_rules *rules, tlr_cell cell,
                                         const tlri_successor *move, tlri_heading *heading) {
    if (tlri_counts_diagonals(rules)) heading->odd ^= tlri_is_diagonal_step(move);
    if (!tlri_prices_turning(rules)) return 0;
    int32_t veer;
    tlr_cost cost = tlri_cost_of_turning(rules, cell, *heading, move->out, &veer);
    heading->back = move->back;
    heading->veer =
        (int8_t)(veer && tlri_step_mirrors(rules->surface, cell, move->out) ? -veer : veer);
    return cost;
}

#endif
