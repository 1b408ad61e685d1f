/*
 * A world while it is generated. Stages pass on only what a world's layers can hold, so running
 * them one at a time gives the same result as running them together. A stage that runs out of
 * memory sets gen.failed and returns.
 */
#ifndef TLRI_GEN_LAND_H
#define TLRI_GEN_LAND_H

#include "gen/noise.h"
#include "gen/order_statistics.h"

enum { TLRI_HIGHEST_LAND = 1000 };

/* The elevation of land that rises by a share of TLRI_RANK_ONE. Lowlands are broad, and peaks
 * steep. */
TLRI_INLINE int32_t tlri_elevation_of_rise(int64_t rise) {
    rise = (rise + 2 * rise * rise / TLRI_RANK_ONE) / 3;
    return 1 + (int32_t)(rise * (TLRI_HIGHEST_LAND - 1) / TLRI_RANK_ONE);
}

typedef enum tlri_land_layer {
    TLRI_TEMPERATURE,
    TLRI_MOISTURE,
    TLRI_RIVER, /* through cells in version 1, and later beside them */
    TLRI_RIVER_EDGES,
    TLRI_SPECIAL,
    TLRI_START,
    TLRI_LAND_LAYERS
} tlri_land_layer;

typedef struct tlri_land {
    tlri_gen_context gen;
    tlr_gen_options options; /* its rules are never NULL */
    tlri_pyramid pyramid;    /* built only for the stages that draw noise */

    int32_t *elevation;
    uint8_t *water; /* 1 or 0 */
    uint8_t *terrain;
    uint8_t *blocks;
    int32_t *layers[TLRI_LAND_LAYERS];
    const tlr_terrain_rule *rule_of[TLR_MAX_TERRAINS]; /* NULL for a terrain that no rule names */
} tlri_land;

tlr_status tlri_gen_height(tlri_land *land);
tlr_status tlri_gen_continents(tlri_land *land);
tlr_status tlri_gen_climate(tlri_land *land);
tlr_status tlri_gen_terrain(tlri_land *land);
tlr_status tlri_gen_rivers(tlri_land *land);
tlr_status tlri_gen_specials(tlri_land *land);
tlr_status tlri_gen_starts(tlri_land *land);

/* In place of the stages, for a chunk of an endless map. */
void tlri_gen_endless_land(tlri_land *land);
tlr_status tlri_check_endless_land(tlr_world *world, const tlr_gen_options *options);

/* Gives each cell its terrain and walls, from its tlr_ground, its rank of height and its climate.
 */
void tlri_choose_terrains(tlri_land *land, const uint8_t *ground, const int32_t *height);

/* Storing replaces the tolls of the rivers that the layer `old_rivers` holds, and cannot fail. */
bool tlri_river_tolls_reserve(const tlri_land *land);
void tlri_river_tolls_store(const tlri_land *land, tlr_layer old_rivers);

/* These read the layers from the world, and write them back. Storing is all or nothing. */
void tlri_land_load(tlri_land *land);
bool tlri_land_store(tlri_land *land);

/* Returns each cell's tlr_ground, or NULL. */
uint8_t *tlri_land_grounds(tlri_land *land);

/* Returns how near a cell is to a pole, from 0 at the equator to just under TLRI_RANK_ONE. */
int32_t tlri_gen_abs_latitude(const tlri_gen_context *gen, tlr_cell cell);

/* Returns the rank of each land cell's height, or NULL. */
int32_t *tlri_land_height_ranks(tlri_land *land);

/*
 * Returns the last rule for a kind of ground, which takes the cells that fit no other, or SIZE_MAX.
 * Land and ocean always have one.
 */
size_t tlri_land_last_rule(const tlr_gen_options *options, tlr_ground ground);

tlr_status tlri_land_check_rules(tlr_world *world, const tlr_gen_options *options);

/* Fails if the named layers that these stages add would pass the world's limit. */
tlr_status tlri_land_check_layer_limit(tlr_world *world, const tlr_gen_options *options);

#endif
