/* Exact lines on flat worlds, by testing the segment against every outline near it. */
#ifndef ORACLES_LINES_H
#define ORACLES_LINES_H

#include "oracles/tiling.h"

#include <tilelore/sight.h>

/*
 * Fails the test unless `line` is the exact line from `from` to `to`, which may lie beyond a wrap.
 * Ties must go to the greater elevation, then to the greater number.
 */
void assert_is_exact_line(const tlr_world *world, oracle_point from, oracle_point to, int32_t level,
                          const tlr_line *line);

#endif
