/*
 * A plain Theta* (Nash, Daniel, Koenig and Felner) on a square world: a binary heap, eight
 * neighbours, and a line of sight checked cell by cell. Like tilelore's waypoints, it turns at the
 * centres of cells and touches no wall.
 */
#ifndef BENCH_THETA_STAR_H
#define BENCH_THETA_STAR_H

#include <tilelore/world.h>

typedef struct bench_theta bench_theta;

bench_theta *bench_theta_create(const tlr_world *world);
void bench_theta_destroy(bench_theta *theta);

/* The path's length, or -1 if there is none. */
double bench_theta_path(bench_theta *theta, tlr_cell from, tlr_cell to);

#endif
