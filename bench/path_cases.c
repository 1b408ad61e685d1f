/*
 * The same trips on three game maps, under the rules that games really have. A case is a set of
 * features. Each case is timed against a textbook A* under the same rules, which also checks every
 * cost. Figures are geometric means over the maps.
 */
#include "support/measure.h"
#include "support/path_case.h"

#include <stdio.h>

enum { MAPS = 3 };

static const char *const maps[MAPS] = {"Aftershock", "brc202d", "16room_000"};

/* What a case's time is compared with. */
typedef enum baseline { TEXTBOOK_ASTAR, PLAIN_CASE, SAME_WITHOUT_EDGES } baseline;

typedef struct case_row {
    const char *work;
    uint32_t features;
    baseline baseline;
    double target;
} case_row;

/* The first row is the plain case. */
static const case_row rows[] = {
    {"Paths on uniform squares", 0, TEXTBOOK_ASTAR, 180},
    {"With one muddy cell", CASE_MUD, PLAIN_CASE, 1.5},
    {"With 40 edge walls", CASE_DOORS, PLAIN_CASE, 1.5},
    {"With a few railways and tolls in a corner", CASE_FAR_EDGES, PLAIN_CASE, 1.5},
    {"With a pause after each 2,000 nodes", CASE_PAUSED, PLAIN_CASE, 1.5},
    {"With a portal", CASE_PORTAL, PLAIN_CASE, 2},
    {"With one road cell", CASE_ROAD, PLAIN_CASE, 3},
    {"Among 300 units", CASE_UNITS, PLAIN_CASE, 3},
    {"Under fog", CASE_FOG, PLAIN_CASE, 3},
    {"Paths on uniform hexes", CASE_HEX, TEXTBOOK_ASTAR, 50},
    {"Paths on terrain", CASE_TERRAIN, TEXTBOOK_ASTAR, 8},
    {"Prepared paths on terrain", CASE_PREPARED | CASE_TERRAIN, TEXTBOOK_ASTAR, 150},
    {"Terrain with roads, rivers and doors", CASE_TERRAIN | CASE_EDGES, SAME_WITHOUT_EDGES, 1.5},
    {"Prepared, with roads, rivers and doors", CASE_PREPARED | CASE_TERRAIN | CASE_EDGES,
     SAME_WITHOUT_EDGES, 1.5},
    {"Terrain with those and free railways", CASE_TERRAIN | CASE_EDGES | CASE_RAILWAYS,
     SAME_WITHOUT_EDGES, 2},
    {"Prepared, with those and free railways",
     CASE_PREPARED | CASE_TERRAIN | CASE_EDGES | CASE_RAILWAYS, SAME_WITHOUT_EDGES, 2},
    {"Prepared, on hexes", CASE_PREPARED | CASE_TERRAIN | CASE_HEX, TEXTBOOK_ASTAR, 90},
    {"Prepared, with an edit and its repair before each path",
     CASE_PREPARED | CASE_TERRAIN | CASE_EDITS, TEXTBOOK_ASTAR, 60},
    {"Prepared, among 300 units", CASE_PREPARED | CASE_TERRAIN | CASE_UNITS, TEXTBOOK_ASTAR, 30},
    {"Prepared, on uniform squares", CASE_PREPARED, PLAIN_CASE, 1.2},
};

int main(void) {
    static const char *const units[] = {"times a textbook A*", "times the time on uniform squares",
                                        "times the time on that terrain alone"};
    double plain_seconds[MAPS] = {0};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const case_row *row = &rows[i];
        bool by_astar = row->baseline == TEXTBOOK_ASTAR;
        double ratios[MAPS], setups[MAPS];
        for (size_t map = 0; map < MAPS; map++) {
            path_case_times times = path_case_run(maps[map], row->features);
            setups[map] = times.setup;
            if (!row->features) plain_seconds[map] = times.ours;
            ratios[map] = by_astar ? times.textbook / times.ours : times.ours / plain_seconds[map];
            uint32_t without_edges = row->features & (CASE_PREPARED | CASE_TERRAIN);
            if (row->baseline == SAME_WITHOUT_EDGES)
                ratios[map] = times.ours / path_case_run(maps[map], without_edges).ours;
        }
        bench_report(row->work, bench_geometric_mean(ratios, MAPS), units[row->baseline],
                     by_astar ? BENCH_AT_LEAST : BENCH_AT_MOST, row->target);
        if (row->features == (CASE_PREPARED | CASE_TERRAIN))
            bench_report("Building that index", bench_geometric_mean(setups, MAPS), "s",
                         BENCH_AT_MOST, 0.15);
    }
    return 0;
}
