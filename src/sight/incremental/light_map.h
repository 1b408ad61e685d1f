/* The inside of a light map. */
#ifndef TLRI_INCREMENTAL_LIGHT_MAP_H
#define TLRI_INCREMENTAL_LIGHT_MAP_H

#include "sight/incremental/changed_cells.h"
#include "sight/incremental/viewer_table.h"

#include <tilelore/sight_light.h>

/* A weight of TLRI_FULL_LIGHT is a light's whole colour. */
enum { TLRI_FULL_LIGHT = 1 << 16, TLRI_CACHED_WEIGHTS = 1 << 12 };

/* The weight at one distance from one kind of light, which is a radius and a falloff. */
typedef struct tlri_cached_weight {
    uint32_t remote, kind; /* a kind is never 0 */
    uint32_t weight;
} tlri_cached_weight;

/* The light on an open cell, or on one face of a wall. */
typedef struct tlri_light_sum {
    tlr_brightness now;
    tlr_brightness before; /* at the start of the present update, and otherwise the same */
    tlr_cell cell;
    bool touched; /* by the present update */
} tlri_light_sum;

/* What one light adds to one sum. */
typedef struct tlri_light_share {
    uint32_t sum, weight;
} tlri_light_share;

typedef TLRI_ARRAY(tlri_light_share) tlri_light_shares;

typedef struct tlri_tracked_light {
    tlr_brightness colour;  /* as it was last set */
    tlr_brightness applied; /* as it is in the sums */
    tlr_falloff falloff;
    int32_t height_of_a_step;
    tlri_light_shares shares;
} tlri_tracked_light;

struct tlr_light_map {
    tlri_viewer_table table;
    TLRI_ARRAY(tlri_tracked_light) lights; /* by id */

    /* A cell gets a sum once light falls on it, and a wall one for each face. Sum 0 stays dark. */
    TLRI_ARRAY(tlri_light_sum) sums;
    uint32_t *sum_of_cell, *first_face_of_cell;

    /* An update's new shares lie end to end, in the order of the table's queue. */
    tlri_light_shares new_shares;
    TLRI_ARRAY(size_t) new_ends;
    TLRI_ARRAY(uint32_t) touched;
    uint64_t *changed_bits; /* clear between calls */
    tlri_changed_cells changed;
    tlr_light_changes changes;

    tlri_cached_weight *weights;
    tlri_disc disc;  /* on a curved world, the cells round the light that is being cast */
    uint32_t *steps; /* and each one's steps from that light */
};

/* Checks an id, and makes room for its light. */
tlr_status tlri_light_map_reserve(tlr_light_map *map, uint32_t id);

/* A cell has a sum of its own, which is part 0, and a sum for each face, which is part 1 + slot. */
enum { TLRI_OWN_LIGHT = 0, TLRI_FIRST_FACE = 1 };

/* Returns the number of a sum, which it makes if need be, or 0 when memory runs out. */
uint32_t tlri_light_sum_for(tlr_light_map *map, tlr_cell cell, uint32_t part);

/* Adds a light's colour, as much of it as the share's weight, or with UINT32_MAX subtracts it. */
TLRI_INLINE void tlri_add_light(tlr_brightness *sum, tlr_brightness colour, uint32_t weight,
                                uint32_t sign) {
    sum->red += sign * (colour.red * weight / TLRI_FULL_LIGHT);
    sum->green += sign * (colour.green * weight / TLRI_FULL_LIGHT);
    sum->blue += sign * (colour.blue * weight / TLRI_FULL_LIGHT);
}

/* Appends to map->new_shares what a light adds to the cells that it reaches. */
tlr_status tlri_cast_light(tlr_light_map *map, tlr_query *query, uint32_t id);

#endif
