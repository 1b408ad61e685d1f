/*
 * A world while it grows. Stages pass on only what a world's layers hold, so running them one at
 * a time gives the same as running them together. A stage that fails the job just returns.
 */
#ifndef TLRI_GEN_LAND_H
#define TLRI_GEN_LAND_H

#include "gen/noise.h"

enum { TLRI_HIGHEST_LAND = 1000 };

typedef enum tlri_land_layer {
    TLRI_TEMPERATURE,
    TLRI_MOISTURE,
    TLRI_RIVER,
    TLRI_SPECIAL,
    TLRI_START,
    TLRI_LAND_LAYERS
} tlri_land_layer;

typedef struct tlri_land {
    tlri_gen_job job;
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

/* Between the land and its world. Storing is all or nothing. */
void tlri_land_fetch(tlri_land *land);
bool tlri_land_store(tlri_land *land);

/* Each cell's tlr_ground, or NULL. */
uint8_t *tlri_land_grounds(tlri_land *land);

/* How near a cell is to a pole, from 0 at the equator to just under TLRI_RANK_ONE. */
int32_t tlri_gen_polarity(const tlri_gen_job *job, tlr_cell cell);

/* The rank of each land cell's height, or NULL. */
int32_t *tlri_land_height_ranks(tlri_land *land);

/* The rule that takes what fits no other of its ground. There is one for land and for ocean. */
size_t tlri_land_last_rule(const tlr_gen_options *options, tlr_ground ground);

tlr_status tlri_land_check_rules(tlr_world *world, const tlr_gen_options *options);

/* Whether the world may have the named layers that these stages add. */
tlr_status tlri_land_check_room(tlr_world *world, uint32_t stages);

#endif
