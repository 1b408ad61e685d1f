/* Scenes for tests. Each function fails the test rather than return an error. */
#ifndef TESTS_SCENES_H
#define TESTS_SCENES_H

#include "support/worlds.h"

#include <tilelore/scene_draw.h>
#include <tilelore/scene_walk.h>

tlr_scene *make_scene(tlr_world *world);
tlr_body make_body(double width, double depth, int32_t z, int32_t height, uint32_t blocks);
tlr_object add_object(tlr_scene *scene, tlr_point position, int32_t level, tlr_body body);
tlr_object_info object_info(tlr_scene *scene, tlr_object object);
void assert_at(tlr_scene *scene, tlr_object object, double x, double y);

/* A centre, or any point near enough to it to lie in the same cell. */
tlr_point random_point_in(const tlr_world *world, tlr_cell cell, rng *random);

/* How far apart the copies of a world are; 0 along an axis that does not wrap. */
tlr_point world_period(const tlr_world *world);

/* From one point to the nearest copy of another. */
tlr_point shortest_gap(const tlr_world *world, tlr_point from, tlr_point to);

#endif
