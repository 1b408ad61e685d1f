/* Random hills, features and spans for the tests of heights and of three dimensions. */
#ifndef TESTS_TERRAINS_H
#define TESTS_TERRAINS_H

#include "support/worlds.h"

#include <tilelore/world_features.h>
#include <tilelore/world_spans.h>

enum { SCATTERED_ITEMS = 6 };

tlr_cell random_cell(const tlr_world *world, rng *random);

/* A cell of a flat world from which no ray to another such cell grazes the map's border. */
tlr_cell random_inner_cell(const tlr_world *world, rng *random);

/* A flat world with sides of at least 6. Half of them are square grids. */
tlr_world *random_roomy_world(rng *random, int32_t longest_side);

/* Heights lie from about 0 to `top`. A span in four belongs to one of SCATTERED_ITEMS items. */
tlr_span random_span(const tlr_world *world, rng *random, int32_t top);
void scatter_spans(tlr_world *world, rng *random, int32_t top, uint32_t percent);
void scatter_hills(tlr_world *world, rng *random, int32_t top, uint32_t percent);
void scatter_features(tlr_world *world, rng *random, int32_t top, uint32_t percent);

#endif
