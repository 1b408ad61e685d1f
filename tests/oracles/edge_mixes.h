#ifndef TESTS_ORACLE_EDGE_MIXES_H
#define TESTS_ORACLE_EDGE_MIXES_H

#include "support/worlds.h"

#include <tilelore/move.h>

/* No mover of draw_door_costs() opens doors of this kind. */
enum { LOCKED_DOOR = 255 };

/* Sets or removes a road, a toll or a one-way edge, across an edge or a corner of the cell. */
void edit_random_road(tlr_world *world, rng *random, tlr_cell cell);

/* Makes a copy of a world in which no edge is one-way. */
tlr_world *two_way_twin(const tlr_world *world);

/* Shuts, opens or removes a door in the cell, or on one of its edges. */
void edit_random_door(tlr_world *world, rng *random, tlr_cell cell, uint32_t locked_percent);

/* Lets the mover open the doors of kinds 1 and 2. */
void draw_door_costs(tlr_mover_def *def, rng *random);

#endif
