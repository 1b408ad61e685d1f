/* The inside of a field: a Dijkstra map, or any other value for each cell. */
#ifndef TLRI_FIELD_FIELD_H
#define TLRI_FIELD_FIELD_H

#include "move/field/owner_map.h"
#include "move/field/paged_values.h"
#include "move/rules/remembered_unit.h"
#include "world/world.h"

#include <tilelore/move_field.h>

struct tlr_field {
    tlr_world *world;
    tlri_paged_values values;
    tlri_owner_map owners;

    /*
     * Where a cell's cost depends on how the unit faces there, or on its count of diagonal steps,
     * the costs of one such state need not fall along a path. `costs` then holds what the game
     * reads, and `values` the least cost of any state, or the average, which a walk can follow
     * downhill.
     */
    tlri_paged_values costs;
    bool has_costs;

    uint64_t revision; /* the world's, at the field's oldest search; UINT64_MAX if it had none */
    bool outward;      /* downhill runs against the steps, back to the sources */
    bool settled;      /* no arithmetic has changed the values since the last search */

    /*
     * If settled, a bit for each source that nothing lowered: walks end there. Only live pages have
     * bits. A cell that has the background as its value is such a source.
     */
    uint64_t *minima;

    /*
     * If a `limit` left cells without a value: the factor by which the distances have been scaled
     * since, which is negative once the missing values would be the lowest. Otherwise 0.
     */
    int32_t limited_scale;
    tlr_cost max_cost;         /* of the search that last filled it */
    tlri_remembered_unit unit; /* of its last search */
    tlr_error error;
};

TLRI_INLINE const tlri_paged_values *tlri_shown_values(const tlr_field *field) {
    return field->has_costs ? &field->costs : &field->values;
}

/* Checks a weight, and converts it to a signed factor in parts of TLRI_FACTOR_ONE. */
tlr_status tlri_make_weight(double weight, int32_t *factor, tlr_error *error);

/* Multiplies and rounds. A product that is too large comes back finite, but past TLR_MAX_COST. */
tlr_cost tlri_apply_weight(tlr_cost value, int32_t factor);

TLRI_INLINE bool tlri_fits_field(tlr_cost value) {
    return value >= -TLR_MAX_COST && value <= TLR_MAX_COST;
}

#endif
