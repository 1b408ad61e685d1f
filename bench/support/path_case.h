/* One case of bench/path_cases.c: a Moving AI map with some features added, and trips across it. */
#ifndef BENCH_PATH_CASE_H
#define BENCH_PATH_CASE_H

#include <tilelore/world.h>

enum {
    CASE_MUD = 1 << 0,      /* one cell costs 2 */
    CASE_ROAD = 1 << 1,     /* one cell costs a third */
    CASE_TERRAIN = 1 << 2,  /* regions that cost 1, 2, 3 and 5, and roads that cost a third */
    CASE_DOORS = 1 << 3,    /* 40 edge walls; squares only */
    CASE_PORTAL = 1 << 4,   /* one link between two random cells */
    CASE_UNITS = 1 << 5,    /* 300 occupied cells */
    CASE_FOG = 1 << 6,      /* about a quarter of the map is unexplored, and counts as open */
    CASE_PAUSED = 1 << 7,   /* the search pauses after each 2,000 nodes */
    CASE_HEX = 1 << 8,      /* the same cells as hexes */
    CASE_PREPARED = 1 << 9, /* the mover has an index */
    CASE_EDITS = 1 << 10,   /* a cell is walled before each trip, and that time counts */

    /* These are for squares only. */
    CASE_EDGES =
        1 << 11, /* roads on edges, rivers with a toll, and 400 doors that the unit opens */
    CASE_RAILWAYS = 1 << 12, /* with that, a second network of roads that cost nothing */
    CASE_FAR_EDGES = 1 << 13 /* a few free railways and tolls in the map's first corner */
};

/* Processor seconds. */
typedef struct path_case_times {
    double ours, textbook; /* for one trip, on average */
    double setup;          /* to create the mover and prepare its index */
} path_case_times;

/* Exits if any of our costs differs from that of the textbook A*. */
path_case_times path_case_run(const char *map, uint32_t features);

/* The case's world alone, for other benchmarks. The caller destroys it. */
tlr_world *path_case_world(const char *map, uint32_t features);

#endif
