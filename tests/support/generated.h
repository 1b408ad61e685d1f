/* What the tests of worlds and of dungeons share. */
#ifndef TESTS_GENERATED_H
#define TESTS_GENERATED_H

#include "support/layers.h"

/* Every shape in every pattern, and both kinds of hole, with a few thousand cells. */
enum { ROOMY_SHAPES = 30 };
tlr_world_def roomy_shape(size_t index);

/*
 * Each cell's steps and links from the nearest source, or UINT32_MAX, for the caller to free().
 * `shut` may be NULL.
 */
uint32_t *steps_from(const tlr_world *world, const tlr_cell *sources, uint32_t count,
                     bool (*shut)(const tlr_world *, tlr_cell));

#endif
