/* Seeded mixes of every layer and option that bears on sight. */
#ifndef TESTS_SIGHT_MIXES_H
#define TESTS_SIGHT_MIXES_H

#include "support/worlds.h"

#include <tilelore/sight_cover.h>

/* Walls are fewer by the factor `sparseness`. Returns the scale of the heights. */
int32_t fill_sight_layers(tlr_world *world, rng *random, uint32_t sparseness);

tlr_heights random_height_options(rng *random, int32_t scale);

void scatter_edge_walls(tlr_world *world, rng *random, uint32_t count);

/* Geysers, features with a threshold of their own, and several features in one cell. */
void scatter_rare_features(tlr_world *world, rng *random);

/* Adds water to some or most cells, with depths of 0 to 3 times `scale`. */
void flood_cells(tlr_world *world, rng *random, int32_t scale);

#endif
