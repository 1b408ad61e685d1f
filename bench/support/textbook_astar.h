/* The A* that a programmer would write first: a binary heap, and arrays of doubles. */
#ifndef BENCH_TEXTBOOK_ASTAR_H
#define BENCH_TEXTBOOK_ASTAR_H

#include <tilelore/surface_geometry.h>

/* What lies between a square and its neighbours, by 3 * dy + dx + 4. A road of 0 is no road. */
typedef struct textbook_edges {
    double roads[9], tolls[9];
} textbook_edges;

/* Squares that may not cut corners, or hexes whose odd columns are shifted down. */
typedef struct textbook_map {
    int32_t width, height;
    bool hexes;
    uint8_t *blocked;
    uint8_t *east_walls; /* whether an edge wall lies east of each square */
    double *costs, least_cost;
    textbook_edges *edges; /* NULL for none */
    double door_cost;      /* if it is above 0, the edge walls are doors that cost this to open */
    int32_t portal_from, portal_to; /* -1 for none */

    /* A globe is one row of cells with these two. No step is longer than 1. NULL on a grid. */
    tlr_vector *positions;
    tlr_cell (*neighbours)[6];
} textbook_map;

/* Returns the least cost, or -1 if there is no path. Adds the time of the search to `seconds`. */
double textbook_astar(const textbook_map *map, int32_t from, int32_t to, double *seconds);

#endif
