/* Straight lines across a flat world: whether a unit may walk one, and what that costs. */
#ifndef TLRI_LEG_H
#define TLRI_LEG_H

#include "move/core/heading.h"
#include "surface/spacing.h"

/* A point strictly inside a cell. It is not wrapped, so a path across a seam runs on off the map.
 */
typedef struct tlri_stop {
    tlri_plane fine;
    tlri_place place;
    tlr_cell cell;
} tlri_stop;

typedef TLRI_ARRAY(tlri_stop) tlri_stops;

/* Above any cost that counts, and yet safe to add to another. */
#define TLRI_BARRED (TLR_MAX_COST + 1)

TLRI_INLINE tlri_stop tlri_centre_stop(const tlr_surface *surface, tlri_place place,
                                       tlr_cell cell) {
    tlri_plane centre = tlri_lattice_centre(&surface->lattice, place);
    return (tlri_stop){{centre.x * TLRI_FINE, centre.y * TLRI_FINE}, place, cell};
}

/* The same point of the same cell, in the copy of the map that holds `place`. */
TLRI_INLINE tlri_stop tlri_moved_stop(const tlr_surface *surface, tlri_stop stop,
                                      tlri_place place) {
    tlri_plane shift = tlri_plane_between(surface, stop.place, place);
    stop.fine = (tlri_plane){stop.fine.x + shift.x * TLRI_FINE, stop.fine.y + shift.y * TLRI_FINE};
    stop.place = place;
    return stop;
}

/* Whether a stop of an array lies halfway between the stops before and after it. */
TLRI_INLINE bool tlri_runs_straight_through(const tlri_stop *stop) {
    return stop[-1].fine.x + stop[1].fine.x == 2 * stop->fine.x &&
           stop[-1].fine.y + stop[1].fine.y == 2 * stop->fine.y;
}

/* A straight line from the stop before. The first leg of a path has only its stop. */
typedef struct tlri_leg {
    tlri_stop to;
    tlr_cost cost; /* without a turn cost */
} tlri_leg;

typedef TLRI_ARRAY(tlri_leg) tlri_legs;

/* Whether more than an edge wall may forbid or reprice a step between two open cells. */
TLRI_INLINE bool tlri_steps_have_own_rules(const tlri_rules *rules) {
    return rules->refuses_steps || rules->reads_edges || rules->reads_doors ||
           (tlri_reads_elevation(&rules->profile) && rules->world->elevation.count);
}

/* The length of a fine vector times `rate`, the cost of a length of 1. At most TLRI_BARRED. */
tlr_cost tlri_length_at_rate(const tlri_lattice *lattice, tlri_plane vector, tlr_cost rate);

TLRI_INLINE tlr_cost tlri_leg_at_rate(const tlri_lattice *lattice, const tlri_stop *from,
                                      const tlri_stop *to, tlr_cost rate) {
    tlri_plane vector = {to->fine.x - from->fine.x, to->fine.y - from->fine.y};
    return tlri_length_at_rate(lattice, vector, rate);
}

/*
 * The cost of a leg between stops where the unit can stand. It is TLRI_BARRED if the leg breaks a
 * rule, passes the corner of an obstacle within `clearance`, which is given in each axis, or opens
 * a door. So a step that opens a door stays a leg of its own.
 */
tlr_cost tlri_clear_leg_cost(tlri_rules *rules, const tlri_stop *from, const tlri_stop *to,
                             tlri_plane clearance);

/* Like tlri_clear_leg_cost(), but the leg needs no clearance and may open doors. */
tlr_cost tlri_leg_cost(tlri_rules *rules, const tlri_stop *from, const tlri_stop *to);

/* These two append to `legs`. A failure goes to rules->status. */
void tlri_add_leg(tlri_rules *rules, tlri_legs *legs, tlri_leg leg);
void tlri_add_legs_between(tlri_rules *rules, tlri_legs *legs, const tlri_stop *stops,
                           size_t count);

/* The sum of the legs' costs, with a turn cost for each. It stops growing far above TLRI_BARRED. */
tlr_cost tlri_cost_of_legs(const tlri_rules *rules, const tlri_leg *legs, size_t count);

#endif
