/* Walls of the kinds that real maps have, which scattered single cells do not stand for. */
#ifndef TESTS_OBSTACLES_H
#define TESTS_OBSTACLES_H

#include "support/harness.h"

/* Draws or erases blocks, slanted walls and specks on a flat world, cell by cell. */
void scatter_obstacles(tlr_world *world, rng *random);

#endif
