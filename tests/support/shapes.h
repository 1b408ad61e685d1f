/* Small definitions of every shape and pattern. Each function fails the test rather than fail. */
#ifndef TESTS_SHAPES_H
#define TESTS_SHAPES_H

#include "support/harness.h"

/* Nine shapes, and then the strip and the bottle with each kind of hole, in three patterns each. */
enum { SMALL_SHAPE_COUNT = 13 * 3 };

/* A fixed definition of 50 to 400 cells. The pattern is `index % 3`; the first 12 are flat. */
tlr_world_def small_shape_def(size_t index);

/*
 * The same shape, pattern and kind of hole at a random size that closes. Sides and girths are at
 * most about `longest_side` cells, or what the shape needs.
 */
tlr_world_def resized_shape_def(size_t index, rng *random, int32_t longest_side);

/* Any of them, or any that is not flat. */
tlr_world_def random_shape_def(rng *random, int32_t longest_side);
tlr_world_def random_curved_def(rng *random, int32_t longest_side);

tlr_surface *make_surface(const tlr_surface_def *def);

/* As the command line writes it, for messages. Valid until the next call. */
const char *shape_text(const tlr_surface_def *def);

#endif
