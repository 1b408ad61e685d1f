/* Owners and distances to walls beside a plain field, and outlines, masks and blasts. */
#include "support/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <tilelore/tilelore.h>

enum { SOURCES = 64, BLASTS = 1000 };

typedef struct area_work {
    tlr_query *query;
    tlr_field *field, *owned;
    tlr_cell sources[SOURCES];
    uint32_t *masks, cell_count;
} area_work;

static void run_field(void *context) {
    area_work *work = context;
    bench_check(tlr_find_field(work->query, work->sources, SOURCES, NULL, NULL, work->field));
}

static void run_owners(void *context) {
    area_work *work = context;
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.flags = TLR_FIELD_OWNERS;
    bench_check(tlr_find_field(work->query, work->sources, SOURCES, &options, NULL, work->owned));
}

static void run_walls(void *context) {
    area_work *work = context;
    bench_check(tlr_find_wall_distances(work->query, NULL, work->field));
}

static void run_outlines(void *context) {
    area_work *work = context;
    const tlr_owners *owners = tlr_field_owners(work->owned);
    for (size_t i = 0; i < SOURCES; i++) {
        const uint32_t *first = &owners->first_of_source[i];
        const tlr_outline *outline;
        bench_check(
            tlr_find_outline(work->query, owners->cells + first[0], first[1] - first[0], &outline));
    }
}

static void run_masks(void *context) {
    area_work *work = context;
    bench_check(tlr_find_neighbour_masks(work->query, NULL, work->cell_count, NULL, work->masks));
}

static void run_blasts(void *context) {
    area_work *work = context;
    const tlr_area *area;
    for (size_t i = 0; i < BLASTS; i++) {
        bench_check(tlr_find_area(work->query, work->sources[i % SOURCES], 6,
                                  TLR_SPREAD_ROUND_CORNERS, NULL, &area));
    }
}

static void report(const char *what, const char *where, double figure, const char *unit,
                   double most) {
    char work[128];
    snprintf(work, sizeof work, "%s, %s", what, where);
    bench_report(work, figure, unit, most > 0 ? BENCH_AT_MOST : BENCH_NO_TARGET, most);
}

/* The world is generated land, with its costs, or else caves. */
static void measure(const char *name, tlr_shape shape, tlr_pattern pattern, bool land) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = shape, def.pattern = pattern;
    if (shape == TLR_SPHERE) def.radius = 100;
    if (shape != TLR_SPHERE) def.width = def.height = 512;
    tlr_world *world;
    bench_check(tlr_world_create(&def, &world));
    tlr_gen_options continents = TLR_GEN_OPTIONS;
    tlr_dungeon_options caves = TLR_DUNGEON_OPTIONS;
    continents.land_percent = caves.open_percent = 75;
    bench_check(land ? tlr_generate_world(world, &continents)
                     : tlr_generate_dungeon(world, &caves));
    area_work work = {.cell_count = tlr_world_cell_count(world)};
    work.masks = calloc(work.cell_count, sizeof *work.masks);
    if (!work.masks) exit(1);
    bench_check(tlr_query_create(world, &work.query));
    bench_check(tlr_field_create(world, &work.field));
    bench_check(tlr_field_create(world, &work.owned));
    uint64_t random = 1;
    for (size_t i = 0; i < SOURCES; i += !tlr_world_blocks(world, work.sources[i]))
        work.sources[i] = bench_random(&random, work.cell_count);
    bench_work works[] = {{run_field, &work, 0},    {run_owners, &work, 0}, {run_walls, &work, 0},
                          {run_outlines, &work, 0}, {run_masks, &work, 0},  {run_blasts, &work, 0}};
    bench_interleave(works, 6, 5);
    report("A field from 64 sources", name, 1e3 * works[0].seconds, "ms", 0);
    report("That field with owners", name, works[1].seconds / works[0].seconds, "times the time",
           2.5);
    report("Distances to walls", name, works[2].seconds / works[0].seconds, "times the time", 2);
    report("The outlines of all 64", name, 1e3 * works[3].seconds, "ms", 0);
    report("A neighbour mask", name, 1e9 * works[4].seconds / work.cell_count, "ns", 0);
    report("A blast of radius 6 round corners", name, 1e6 * works[5].seconds / BLASTS, "us", 0);
    free(work.masks);
    tlr_field_destroy(work.owned);
    tlr_field_destroy(work.field);
    tlr_query_destroy(work.query);
    tlr_world_destroy(world);
}

int main(void) {
    measure("caves of squares", TLR_RECTANGLE, TLR_SQUARE, false);
    measure("caves of hexes", TLR_RECTANGLE, TLR_HEX, false);
    measure("land on a cylinder of squares", TLR_CYLINDER, TLR_SQUARE, true);
    measure("land on a globe of hexes", TLR_SPHERE, TLR_HEX, true);
    return 0;
}
