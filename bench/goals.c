/*
 * What allies, a range round the goal and a limit add to the time of a path. Each figure is the
 * time with the rule over the time of a plain path, on the same game map and trips.
 */
#include "support/measure.h"

#include <stdio.h>
#include <tilelore/io.h>
#include <tilelore/tilelore.h>

enum { TRIPS = 40, UNITS = 300, PATCH = 8, ROUNDS = 3 };

typedef struct case_row {
    const char *work;
    uint32_t within;
    bool in_sight, has_allies, aims_at_rocks;
    tlr_cost max_cost;
} case_row;

static const case_row rows[] = {
    {"Within 1", .within = 1},
    {"Within 5", .within = 5},
    {"Within 10, in sight", .within = 10, .in_sight = true},
    {"300 allies", .has_allies = true},
    {"At most 100 steps", .max_cost = 100 * TLR_COST_ONE},
    {"A click on a rock", .aims_at_rocks = true},
};

typedef struct trips {
    tlr_query *query;
    tlr_path_options rules;
    tlr_cell from[TRIPS], to[TRIPS];
} trips;

static tlr_cell random_cell(const tlr_world *world, bool blocked, uint64_t *random) {
    for (;;) {
        tlr_cell cell = bench_random(random, tlr_world_cell_count(world));
        if ((tlr_world_blocks(world, cell) != 0) == blocked) return cell;
    }
}

static void lay_terrain(tlr_world *world) {
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_coords at = tlr_cell_coords(world, cell);
        uint64_t patch = (uint64_t)at.y / PATCH * 1000 + (uint64_t)at.x / PATCH;
        patch *= patch * 2654435761U;
        bench_check(tlr_world_set_cost(world, cell, 1 + bench_random(&patch, 3)));
    }
}

static void make_trips(void *context) {
    const trips *all = context;
    const tlr_path *path;
    for (size_t i = 0; i < TRIPS; i++)
        bench_check(tlr_find_path(all->query, all->from[i], all->to[i], &all->rules, &path));
}

static void run_row(const case_row *row, tlr_world *world, trips *plain, const char *ground) {
    trips ruled = *plain;
    uint64_t random = 2;
    tlr_cell_set *allies;
    bench_check(tlr_cell_set_create(world, &allies));
    for (int i = 0; i < UNITS; i++)
        bench_check(tlr_cell_set_add(allies, (tlr_cell[]){random_cell(world, false, &random)}, 1));
    for (size_t i = 0; row->aims_at_rocks && i < TRIPS; i++)
        ruled.to[i] = random_cell(world, true, &random);
    ruled.rules.within = row->within;
    ruled.rules.in_sight = row->in_sight;
    ruled.rules.nearest = row->aims_at_rocks;
    if (row->has_allies) ruled.rules.allies = allies;
    if (row->max_cost) ruled.rules.max_cost = row->max_cost;

    bench_work works[2] = {{make_trips, plain, 0}, {make_trips, &ruled, 0}};
    bench_interleave(works, 2, ROUNDS);
    char work[100];
    snprintf(work, sizeof work, "%s: %s", row->work, ground);
    bench_report(work, works[1].seconds / works[0].seconds, "times the time", BENCH_NO_TARGET, 0);
    tlr_cell_set_destroy(allies);
}

/* The map's walls, on cells of any pattern. */
static tlr_world *load_walls(tlr_pattern pattern) {
    tlr_world *map, *world;
    bench_check(tlr_load(bench_data_path("movingai/Aftershock.map"), NULL, &map));
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(map));
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = pattern, def.width = info->width, def.height = info->height;
    bench_check(tlr_world_create(&def, &world));
    for (tlr_cell cell = 0; cell < info->cell_count; cell++)
        bench_check(tlr_world_set_blocks(world, cell, tlr_world_blocks(map, cell)));
    tlr_world_destroy(map);
    return world;
}

static void run_rows(const char *ground, tlr_pattern pattern, bool has_terrain, bool is_prepared) {
    tlr_world *world = load_walls(pattern);
    tlr_mover *mover;
    if (has_terrain) lay_terrain(world);
    bench_check(tlr_mover_create(world, NULL, &mover));
    if (is_prepared) bench_check(tlr_mover_prepare_index(mover, NULL));
    trips plain = {.rules = TLR_PATH_OPTIONS};
    plain.rules.mover = mover;
    bench_check(tlr_query_create(world, &plain.query));
    uint64_t random = 1;
    for (size_t i = 0; i < TRIPS; i++) {
        plain.from[i] = random_cell(world, false, &random);
        plain.to[i] = random_cell(world, false, &random);
    }
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        run_row(&rows[i], world, &plain, ground);
    tlr_query_destroy(plain.query);
    tlr_mover_destroy(mover);
    tlr_world_destroy(world);
}

int main(void) {
    run_rows("uniform ground", TLR_SQUARE, false, false);
    run_rows("terrain", TLR_SQUARE, true, false);
    run_rows("prepared terrain", TLR_SQUARE, true, true);
    run_rows("uniform hexes", TLR_HEX, false, false);
    run_rows("terrain on hexes", TLR_HEX, true, false);
    return 0;
}
