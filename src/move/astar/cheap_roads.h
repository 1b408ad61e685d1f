/*
 * Finds the roads near a goal that are cheaper than the ground, so that a heuristic need allow for
 * them only where they lie. Under fog, only the roads that the unit knows of count.
 */
#ifndef TLRI_ASTAR_CHEAP_ROADS_H
#define TLRI_ASTAR_CHEAP_ROADS_H

#include "move/rules/rules.h"

/* Is told of a cell that a road with this factor leads into. Returns false to end the scan. */
typedef bool (*tlri_road_visitor)(void *context, tlr_cell cell, int32_t factor);

typedef struct tlri_road_scan {
    const tlri_rules *rules;
    int32_t below;      /* only the roads with a lower factor count */
    int64_t cells_left; /* how many more known cells with edges it may read */
    tlri_road_visitor visit;
    void *context;
} tlri_road_scan;

/* A distance that takes in the whole world. */
#define TLRI_ALL_STEPS ((int64_t)TLR_MAX_CELLS)

/*
 * Visits at least the ends of the roads within `steps` of a cell, on every level. Returns false if
 * the visitor ended the scan, or the cells were too many.
 */
bool tlri_scan_roads(tlri_road_scan *scan, tlr_cell centre, int64_t steps);

#endif
