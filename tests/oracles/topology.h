/* Topology from a surface's public steps, by merging sets. */
#ifndef TESTS_ORACLES_TOPOLOGY_H
#define TESTS_ORACLES_TOPOLOGY_H

#include <tilelore/surface_geometry.h>

typedef struct oracle_shape {
    tlr_topology topology;
    uint32_t fewest_meeting, most_meeting; /* cells at a corner that is on no boundary */
} oracle_shape;

/* Fails the test if a step cannot be stepped back. */
oracle_shape oracle_topology(const tlr_surface *surface);

void assert_topology_equal(const tlr_topology *found, const tlr_topology *expected);

#endif
