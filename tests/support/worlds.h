/* Small worlds for tests. Each function fails the test rather than return NULL. */
#ifndef TESTS_WORLDS_H
#define TESTS_WORLDS_H

#include "support/harness.h"

tlr_world *make_world(const tlr_world_def *def);
tlr_query *make_query(const tlr_world *world);
tlr_world *make_rectangle(int32_t width, int32_t height);

/* Squares from rows that end in '\n', with '#' for a wall. */
tlr_world *world_from_text(const char *rows);

/* Any flat shape, pattern and layout, of one or two levels, with sides of 4 to `longest_side`. */
tlr_world_def random_flat_def(rng *random, int32_t longest_side);

void scatter_walls(tlr_world *world, rng *random, uint32_t percent);

/* The same world on the stored form of its surface: walls, edges, values and links. */
tlr_world *stored_twin(const tlr_world *world);

#endif
