/* Random scenes for the tests of sight. */
#ifndef TESTS_SIGHTS_H
#define TESTS_SIGHTS_H

#include "support/worlds.h"

#include <tilelore/sight.h>

tlr_sight_options random_sight_rule(rng *random);

/* Blockers of any density, and in one world of three, walls on edges too. */
void scatter_blockers(tlr_world *world, rng *random);

/* The general field of view, as oracle_view() writes it. */
void survey_view(tlr_query *query, tlr_cell from, int32_t reach, const tlr_sight_options *options,
                 uint8_t *seen);

#endif
