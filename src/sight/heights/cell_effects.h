/* What one cell does to a line between two units, under either height rule. */
#ifndef TLRI_CELL_EFFECTS_H
#define TLRI_CELL_EFFECTS_H

#include "sight/heights/heights.h"
#include "world/features.h"

enum { TLRI_VIEWER, TLRI_TARGET, TLRI_UNITS };

/*
 * Where a unit's head is, as in MegaMek's LosEffects.java. A submerged unit and one in the air do
 * not see each other. A unit at the surface may see both.
 *
 *      A                   A is in the air: on land, or taller than its water is deep
 *    ==+==\~~~B~~~~~~~~    B is at the surface
 *          \__|_    C      C is submerged
 *               \___|__
 */
typedef enum tlri_immersion { TLRI_IN_AIR, TLRI_AT_SURFACE, TLRI_SUBMERGED } tlri_immersion;

TLRI_INLINE tlri_immersion tlri_immersion_of(int32_t depth, int32_t unit_height) {
    if (depth == 0 || unit_height > depth) return TLRI_IN_AIR;
    return unit_height == depth ? TLRI_AT_SURFACE : TLRI_SUBMERGED;
}

/* What a line between two units passes through. */
typedef enum tlri_medium { TLRI_THROUGH_AIR, TLRI_THROUGH_WATER, TLRI_THROUGH_SURFACE } tlri_medium;

TLRI_INLINE tlri_medium tlri_medium_between(tlri_immersion one, tlri_immersion other) {
    if (one != TLRI_SUBMERGED && other != TLRI_SUBMERGED) return TLRI_THROUGH_AIR;
    return one == TLRI_IN_AIR || other == TLRI_IN_AIR ? TLRI_THROUGH_SURFACE : TLRI_THROUGH_WATER;
}

/* The line between two units. Their feet are on the ground, or on the bed of any water. */
typedef struct tlri_cover_line {
    const tlr_world *world;
    tlr_heights heights;
    int32_t feet[TLRI_UNITS], head[TLRI_UNITS];
    tlri_immersion immersion[TLRI_UNITS];
    tlri_medium medium;
    bool crosses_storeys; /* if true, heights count from the floor of level 0 */
    bool wants_cover;     /* if false, only visibility matters */
} tlri_cover_line;

/* Reads the options' heights, or the defaults, with the rule resolved to geometric or tabletop. */
TLRI_INLINE void tlri_read_heights(const tlr_world *world, const tlr_sight_options *options,
                                   tlr_heights *heights) {
    *heights = (tlr_heights)TLR_HEIGHTS;
    (void)TLRI_READ_OPTIONS(heights, options->heights, NULL);
    if (heights->rule != TLR_HEIGHTS_DEFAULT) return;
    bool is_tabletop = world->features && world->features->rule == TLR_HEIGHTS_TABLETOP;
    heights->rule = is_tabletop ? TLR_HEIGHTS_TABLETOP : TLR_HEIGHTS_GEOMETRIC;
}

tlri_cover_line tlri_start_cover_line(const tlr_world *world, const tlr_sight_options *options,
                                      bool wants_cover);
void tlri_place_units(tlri_cover_line *line, tlr_cell viewer, tlr_cell target);

/* A unit in water stands on the bed. */
TLRI_INLINE int32_t tlri_feet_on(const tlr_world *world, tlr_cell cell) {
    return tlri_elevation(world, cell) - tlri_water_depth(world, cell);
}

/* The part of a ray that lies over one cell. */
typedef struct tlri_cell_crossing {
    tlri_fraction enter, leave;
    bool next_to[TLRI_UNITS];
    bool is_on_one_side; /* the other nudged ray misses the cell; set only for a line through water
                          */
    bool looks_down;     /* things count that rise into the cell from the storeys below */
    int32_t depth;       /* how many storeys below the ray the cell lies */
} tlri_cell_crossing;

/* The things in one cell that block, obscure or cover a line. */
typedef struct tlri_cell_effects {
    /* At most one solid blocks, and one covers each unit. */
    tlr_intervening entries[TLR_MAX_FEATURES_IN_CELL + 1 + TLRI_UNITS];
    size_t count;
    uint32_t effects; /* the TLR_EFFECT_* of all entries */
    uint32_t points;  /* the obscurance of all entries, whichever sums they join */
} tlri_cell_effects;

/*
 * Lists the entries in the order in which they are named as the blocker: solid features, spans, the
 * ground, and then features that obscure.
 */
void tlri_find_cell_effects(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                            tlr_cell cell, tlri_cell_effects *effects);

/*
 * Lists the low wall on the edge `slot` of a cell, and any that rise there from the storeys below.
 * The crossing is the point at that edge.
 */
void tlri_find_low_wall_effects(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                                tlr_cell cell, uint32_t slot, tlri_cell_effects *effects);

/* Describes the water in which a unit stands, with the given TLR_EFFECT_*. */
tlr_intervening tlri_water_around(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                                  tlr_cell cell, int unit, uint32_t effects);

/*
 * In a unit's own cell only two things count: a geyser whose top is above the unit's head, and the
 * surface of water that parts the two units.
 */
void tlri_find_own_cell_effects(const tlri_cover_line *line, const tlri_cell_crossing *crossing,
                                tlr_cell cell, int unit, tlri_cell_effects *effects);

TLRI_INLINE bool tlri_has_geyser(const tlr_world *world, tlr_cell cell) {
    const tlri_feature_node *node = tlri_first_feature(world, cell);
    while (node && node->feature.kind != TLR_FEATURE_GEYSER) node = tlri_next_feature(world, node);
    return node != NULL;
}

/* Whether a geyser or deep water changes the lines of a unit that stands in the cell. */
TLRI_INLINE bool tlri_encloses_unit(const tlr_world *world, tlr_cell cell) {
    return tlri_has_geyser(world, cell) || tlri_water_depth(world, cell);
}

#endif
