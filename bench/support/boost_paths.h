/*
 * Boost.Graph's A* on a world's own graph, at its best: compressed rows, no search of the whole
 * graph to start with, and only the vertices that it touched reset afterwards.
 */
#ifndef BENCH_BOOST_PATHS_H
#define BENCH_BOOST_PATHS_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_boost bench_boost;

/* Copies the steps between open cells, with their costs. No diagonal step cuts a corner. */
bench_boost *bench_boost_create(const tlr_world *world);
void bench_boost_destroy(bench_boost *peer);

/* A lower bound on the length between two cells. */
typedef double (*bench_estimate)(void *context, tlr_cell from, tlr_cell to);

/* The path's length, or -1. With no `estimate` it uses the octile distance of a square grid. */
double bench_boost_path(bench_boost *peer, tlr_cell from, tlr_cell to, bench_estimate estimate,
                        void *context);

#ifdef __cplusplus
}
#endif

#endif
