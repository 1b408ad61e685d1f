/*
 * One case of the benchmarks of sight: a world, its options and its units. It is named SHAPE/WORDS.
 *
 * SHAPE is what tlr_load() takes, or a board in the data folder. The words add to 8% of walls:
 *
 *     open, sparse, dense     0, 1 or 25% of walls        peek, both, whole   those options
 *     doors, door             walls on 2% of edges, or 1  cone                30 degrees
 *     hills, rolling          15% of cells, or smooth     level               heights, no ground
 *     woods                   in 20% of cells             tabletop, steps     that rule or metric
 *     fences                  low walls on 2% of edges    gdal                time GDAL too
 *     spans                   beams over 5% of cells
 *     storeys                 stacks the levels: blocks of houses, with open air over the streets
 *
 * TILELORE_SEED picks other maps.
 */
#ifndef BENCH_SIGHT_CASE_H
#define BENCH_SIGHT_CASE_H

#include <tilelore/sight_cover.h>
#include <tilelore/sight_fov.h>

#define SQUARES "rectangle:width=80,height=50"
#define HEXES SQUARES ",pattern=hex"
#define TRIANGLES SQUARES ",pattern=triangle"
#define GLOBE "sphere:radius=17,pattern=hex"
#define WIDE "rectangle:width=512,height=512"

enum { MOST_VIEWS = 200, LINES_A_VIEW = 16 };

typedef struct sight_case {
    const char *words;
    tlr_world *world;
    tlr_query *query;
    int32_t radius;
    size_t views;
    tlr_heights heights;
    tlr_sight_options sight;
    tlr_fov_options options;
    tlr_cell viewers[MOST_VIEWS], targets[MOST_VIEWS][LINES_A_VIEW];
    uint64_t seed;
} sight_case;

/* The name must outlast the case. Exits on any failure. */
void sight_case_open(sight_case *self, const char *name, int32_t radius);
void sight_case_close(sight_case *self);

bool sight_case_has(const sight_case *self, const char *word);

/* Computes one viewer's field of view. */
void sight_case_view(sight_case *self, size_t index);

/* Each takes a sight_case. They compute every viewer's field of view, or all of its lines. */
void sight_case_run_views(void *context);
void sight_case_run_lines(void *context);

#endif
