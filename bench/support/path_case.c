#include "support/path_case.h"

#include "support/measure.h"
#include "support/textbook_astar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <tilelore/io.h>
#include <tilelore/tilelore.h>

enum { TRIPS = 48, UNITS = 300, DOORS = 40, PAUSE_AFTER = 2000, EAST = 1 };
enum { DOORS_TO_OPEN = 400, DOOR_COST = 3, TOLL = 2, FAR_EDGES = 4 };

/* The library's world, and the same world as the textbook A* sees it. */
typedef struct path_case {
    uint32_t features, cell_count;
    uint64_t random;
    textbook_map map;
    const tlr_scenario *scenario;
    tlr_world *world;
    tlr_cell_set *occupied, *explored;
    tlr_path_options options;
} path_case;

/* An open cell whose eastern neighbour is open too. */
static tlr_cell random_open_cell(path_case *test) {
    for (;;) {
        tlr_cell cell = bench_random(&test->random, test->cell_count);
        if ((cell + 1) % (uint32_t)test->map.width && !test->map.blocked[cell] &&
            !test->map.blocked[cell + 1]) {
            return cell;
        }
    }
}

/* Value noise between 0 and 1, whose features are about `period` cells wide. */
static double value_noise(const path_case *test, tlr_cell cell, uint32_t period) {
    uint32_t x = cell % (uint32_t)test->map.width, y = cell / (uint32_t)test->map.width;
    double across = (double)(x % period) / period, down = (double)(y % period) / period, sum = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint64_t column = x / period + corner % 2, row = y / period + corner / 2;
        uint64_t seed = (column << 40 | row << 20 | period) * UINT64_C(0x9e3779b97f4a7c15);
        seed ^= seed >> 29;
        sum += (corner % 2 ? across : 1 - across) * (corner / 2 ? down : 1 - down) *
               bench_random(&seed, 1000) / 1000;
    }
    return sum;
}

static double terrain_cost(const path_case *test, tlr_cell cell) {
    if (fabs(value_noise(test, cell, 83) - 0.5) < 0.006) return 1.0 / 3;
    double roughness = 0.7 * value_noise(test, cell, 29) + 0.3 * value_noise(test, cell, 7);
    return roughness < 0.5 ? 1 : roughness < 0.62 ? 2 : roughness < 0.72 ? 3 : 5;
}

static void load_map(path_case *test, const char *name) {
    char file[64];
    tlr_world *loaded;
    snprintf(file, sizeof file, "movingai/%s.map", name);
    bench_check(tlr_load(bench_data_path(file), NULL, &loaded));
    snprintf(file, sizeof file, "movingai/%s.map.scen", name);
    bench_check(tlr_scenario_load(bench_data_path(file), loaded, &test->scenario, NULL));
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(loaded));
    test->cell_count = info->cell_count;
    test->map =
        (textbook_map){.width = info->width,
                       .height = info->height,
                       .hexes = test->features & CASE_HEX,
                       .blocked = malloc(info->cell_count),
                       .east_walls = calloc(info->cell_count, 1),
                       .costs = malloc(info->cell_count * sizeof(double)),
                       .least_cost = test->features & (CASE_ROAD | CASE_TERRAIN) ? 1.0 / 3 : 1,
                       .portal_from = -1};
    if (!test->map.blocked || !test->map.east_walls || !test->map.costs) abort();
    bench_check(
        tlr_world_get_layer(loaded, TLR_LAYER_BLOCKS_MOVE, TLR_U8, test->map.blocked, 0, 0));
    tlr_world_destroy(loaded);
}

/* Sets the road, or else the toll, between a square and a neighbour, in both worlds. */
static void set_edge(path_case *test, tlr_cell cell, int32_t dx, int32_t dy, double road,
                     double toll) {
    tlr_cell next = cell + (tlr_cell)(dy * test->map.width + dx);
    textbook_edges *own = &test->map.edges[cell], *other = &test->map.edges[next];
    int32_t out = 3 * dy + dx + 4;
    if (toll > 0) {
        own->tolls[out] = other->tolls[8 - out] = toll;
        bench_check(tlr_world_set_edge_toll(test->world, cell, next, toll));
    } else {
        own->roads[out] = other->roads[8 - out] = road = fmax(road, 1.0 / 36000);
        test->map.least_cost = fmin(test->map.least_cost, road);
        bench_check(tlr_world_set_edge_cost(test->world, cell, next, road));
    }
}

/* Whether a contour of the noise passes between two squares. */
static bool contour_divides(const path_case *test, tlr_cell a, tlr_cell b, uint32_t period) {
    return (value_noise(test, a, period) < 0.5) != (value_noise(test, b, period) < 0.5);
}

/* A road joins the squares on one side of a contour, across edges and corners. */
static void lay_roads(path_case *test, uint32_t period, double cost) {
    static const int32_t steps[4][2] = {{1, 0}, {-1, 1}, {0, 1}, {1, 1}};
    tlr_cell width = (tlr_cell)test->map.width, end = test->cell_count - width;
    bool *paved = calloc(test->cell_count, sizeof *paved);
    if (!paved) abort();
    for (tlr_cell cell = 0; cell < end; cell++) {
        paved[cell] = cell % width && (cell + 1) % width && !test->map.blocked[cell] &&
                      (contour_divides(test, cell, cell + 1, period) ||
                       contour_divides(test, cell, cell + width, period));
    }
    for (tlr_cell cell = 0; cell < end; cell++) {
        for (size_t i = 0; paved[cell] && i < 4; i++) {
            if (paved[cell + (tlr_cell)(steps[i][1] * test->map.width + steps[i][0])])
                set_edge(test, cell, steps[i][0], steps[i][1], cost, 0);
        }
    }
    free(paved);
}

static void lay_rivers(path_case *test, uint32_t period) {
    tlr_cell width = (tlr_cell)test->map.width;
    for (tlr_cell cell = 0; cell + width < test->cell_count; cell++) {
        if (test->map.blocked[cell] || (cell + 1) % width == 0) continue;
        if (contour_divides(test, cell, cell + 1, period)) set_edge(test, cell, 1, 0, 0, TOLL);
        if (contour_divides(test, cell, cell + width, period)) set_edge(test, cell, 0, 1, 0, TOLL);
    }
}

static void build_edges(path_case *test) {
    test->map.edges = calloc(test->cell_count, sizeof *test->map.edges);
    if (!test->map.edges) abort();
    for (tlr_cell cell = 0; test->features & CASE_FAR_EDGES && cell < FAR_EDGES; cell++) {
        set_edge(test, cell, 1, 0, 0, 0);
        set_edge(test, cell, 0, 1, 0, TOLL);
    }
    if (!(test->features & CASE_EDGES)) return;
    lay_roads(test, 67, 1.0 / 3);
    if (test->features & CASE_RAILWAYS) lay_roads(test, 151, 0);
    lay_rivers(test, 59);
    test->map.door_cost = DOOR_COST;
    for (int i = 0; i < DOORS_TO_OPEN; i++) {
        tlr_cell cell = random_open_cell(test);
        test->map.east_walls[cell] = true;
        bench_check(tlr_world_set_door(test->world, cell, EAST, 1));
    }
}

static void build_world(path_case *test) {
    textbook_map *map = &test->map;
    for (tlr_cell cell = 0; cell < test->cell_count; cell++)
        map->costs[cell] = test->features & CASE_TERRAIN ? terrain_cost(test, cell) : 1;
    if (test->features & CASE_MUD) map->costs[random_open_cell(test)] = 2;
    if (test->features & CASE_ROAD) map->costs[random_open_cell(test)] = 1.0 / 3;

    tlr_world_def def = TLR_WORLD_DEF;
    def.width = map->width, def.height = map->height;
    def.pattern = map->hexes ? TLR_HEX : TLR_SQUARE;
    bench_check(tlr_world_create(&def, &test->world));
    bench_check(
        tlr_world_set_layer(test->world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, map->blocked, 0, 0));
    bench_check(tlr_world_set_layer(test->world, TLR_LAYER_COST, TLR_F64, map->costs, 0, 0));
    for (int i = 0; test->features & CASE_DOORS && i < DOORS; i++) {
        tlr_cell cell = random_open_cell(test);
        map->east_walls[cell] = true;
        bench_check(tlr_world_set_edge_blocks(test->world, cell, EAST, TLR_BLOCKS_MOVE));
    }
    if (test->features & (CASE_EDGES | CASE_FAR_EDGES)) build_edges(test);
    if (test->features & CASE_PORTAL) {
        tlr_cell from = random_open_cell(test), to = random_open_cell(test);
        map->portal_from = (int32_t)from, map->portal_to = (int32_t)to;
        bench_check(tlr_world_set_link(test->world, from, to, 1));
    }
}

static void set_options(path_case *test) {
    test->options = (tlr_path_options)TLR_PATH_OPTIONS;
    if (test->features & CASE_PAUSED) test->options.pause_after = PAUSE_AFTER;
    bench_check(tlr_cell_set_create(test->world, &test->occupied));
    bench_check(tlr_cell_set_create(test->world, &test->explored));
    for (int i = 0; test->features & CASE_UNITS && i < UNITS; i++) {
        tlr_cell cell = random_open_cell(test);
        test->map.blocked[cell] = true;
        bench_check(tlr_cell_set_add(test->occupied, &cell, 1));
        test->options.occupied = test->occupied;
    }
    if (!(test->features & CASE_FOG)) return;
    test->options.explored = test->explored;
    test->options.unknown = TLR_UNKNOWN_OPEN;
    for (tlr_cell cell = 0; cell < test->cell_count; cell++) {
        if (value_noise(test, cell, 61) < 0.65) {
            bench_check(tlr_cell_set_add(test->explored, &cell, 1));
        } else {
            test->map.blocked[cell] = false;
            test->map.costs[cell] = 1;
        }
    }
}

static double our_cost(const path_case *test, tlr_query *query, tlr_cell from, tlr_cell to) {
    const tlr_path *path;
    tlr_status status = tlr_find_path(query, from, to, &test->options, &path);
    while (status == TLR_PAUSED) status = tlr_resume_path(query, PAUSE_AFTER, &path);
    bench_check(status);
    return status == TLR_FOUND ? path->length : -1;
}

/* The unit's own cell is never occupied. */
static double textbook_cost(path_case *test, const tlr_trip *trip, double *seconds) {
    uint8_t *start = &test->map.blocked[trip->from], was = *start;
    if (tlr_cell_set_has(test->occupied, trip->from)) *start = false;
    double cost = textbook_astar(&test->map, (int32_t)trip->from, (int32_t)trip->to, seconds);
    *start = was;
    return cost;
}

/* The trips are spread evenly over the scenario, which runs from short to long. */
static const tlr_trip *trip_of(const path_case *test, size_t i) {
    return &test->scenario->trips[(2 * i + 1) * test->scenario->count / (2 * (size_t)TRIPS)];
}

static void time_trips(path_case *test, path_case_times *times) {
    tlr_query *query;
    bench_check(tlr_query_create(test->world, &query));
    const tlr_trip *longest = &test->scenario->trips[test->scenario->count - 1];
    our_cost(test, query, longest->to, longest->from);
    bool edits = test->features & CASE_EDITS;
    tlr_cell walled[TRIPS];
    double costs[TRIPS];
    for (size_t i = 0; i < TRIPS; i++) walled[i] = random_open_cell(test);

    double began = bench_cpu_seconds();
    for (size_t i = 0; i < TRIPS; i++) {
        if (edits) bench_check(tlr_world_set_blocks(test->world, walled[i], TLR_BLOCKS_MOVE));
        costs[i] = our_cost(test, query, trip_of(test, i)->from, trip_of(test, i)->to);
    }
    times->ours = (bench_cpu_seconds() - began) / TRIPS;
    tlr_query_destroy(query);

    for (size_t i = 0; i < TRIPS; i++) {
        test->map.blocked[walled[i]] |= edits;
        double expected = textbook_cost(test, trip_of(test, i), &times->textbook);
        if (fabs(expected - costs[i]) < 1e-4) continue;
        fprintf(stderr, "trip %zu costs %f, and should cost %f\n", i, costs[i], expected);
        exit(EXIT_FAILURE);
    }
    times->textbook /= TRIPS;
}

static void release_map(path_case *test) {
    tlr_scenario_destroy(test->scenario);
    free(test->map.blocked), free(test->map.east_walls), free(test->map.costs),
        free(test->map.edges);
}

tlr_world *path_case_world(const char *map, uint32_t features) {
    path_case test = {.features = features, .random = 7};
    load_map(&test, map);
    build_world(&test);
    release_map(&test);
    return test.world;
}

path_case_times path_case_run(const char *map, uint32_t features) {
    path_case test = {.features = features, .random = 7};
    load_map(&test, map);
    build_world(&test);
    set_options(&test);

    path_case_times times = {0};
    tlr_mover *mover;
    tlr_mover_def def = TLR_MOVER_DEF;
    const tlr_door_cost key = {1, DOOR_COST * TLR_COST_ONE};
    if (features & CASE_EDGES) def.opens = &key, def.open_count = 1;
    double began = bench_cpu_seconds();
    bench_check(tlr_mover_create(test.world, &def, &mover));
    if (features & CASE_PREPARED) bench_check(tlr_mover_prepare_index(mover, NULL));
    times.setup = bench_cpu_seconds() - began;
    test.options.mover = mover;
    time_trips(&test, &times);

    tlr_mover_destroy(mover);
    tlr_cell_set_destroy(test.occupied);
    tlr_cell_set_destroy(test.explored);
    tlr_world_destroy(test.world);
    release_map(&test);
    return times;
}
