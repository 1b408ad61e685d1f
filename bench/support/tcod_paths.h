/* libtcod's A* and Dijkstra on a square world, through the cost callback so that no corner is cut.
 */
#ifndef BENCH_TCOD_PATHS_H
#define BENCH_TCOD_PATHS_H

#include <tilelore/world.h>

typedef struct bench_tcod bench_tcod;

/* Copies the walls and costs of the world's first level. */
bench_tcod *bench_tcod_create(const tlr_world *world);
void bench_tcod_destroy(bench_tcod *peer);

bool bench_tcod_path(bench_tcod *peer, tlr_cell from, tlr_cell to);

/* Fills the whole field. Distances are in steps, and negative where it does not reach. */
void bench_tcod_field(bench_tcod *peer, tlr_cell source);
double bench_tcod_distance(const bench_tcod *peer, tlr_cell cell);

#endif
