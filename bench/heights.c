/* Sight with heights and cover on a published board. */
#include <tilelore/io.h>
#include <tilelore/sight_3d.h>
#include <tilelore/sight_fov.h>

#include "support/measure.h"

enum { PAIRS = 20000, VIEWS = 60, RADIUS = 17 };

typedef struct skirmish {
    tlr_query *query;
    const tlr_cell_pair *pairs;
    tlr_heights heights;
} skirmish;

static void ask_lines(void *context) {
    const skirmish *fight = context;
    tlr_sight_options options = TLR_SIGHT_OPTIONS;
    options.heights = &fight->heights;
    for (size_t i = 0; i < PAIRS; i++)
        bench_check(
            tlr_line_of_sight(fight->query, fight->pairs[i].a, fight->pairs[i].b, &options, NULL));
}

static void ask_views(void *context) {
    const skirmish *fight = context;
    tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    tlr_fov_options options = TLR_FOV_OPTIONS;
    rule.heights = &fight->heights, options.sight = &rule;
    const tlr_fov *seen;
    for (size_t i = 0; i < VIEWS; i++)
        bench_check(tlr_field_of_view(fight->query, fight->pairs[i].a, RADIUS, &options, &seen));
}

static void ask_in_3d(void *context) {
    const skirmish *fight = context;
    for (size_t i = 0; i < PAIRS; i++) {
        tlr_party from = tlr_party_at(fight->pairs[i].a, 3),
                  to = tlr_party_at(fight->pairs[i].b, 5);
        bench_check(tlr_line_of_sight_3d(fight->query, &from, &to, NULL, NULL));
    }
}

int main(void) {
    static tlr_cell_pair pairs[PAIRS];
    tlr_world *world;
    tlr_query *query;
    bench_check(tlr_load(bench_data_path("megamek/busy-city.board"), NULL, &world));
    bench_check(tlr_query_create(world, &query));
    uint64_t seed = 1;
    for (size_t i = 0; i < PAIRS; i++) {
        pairs[i].a = bench_random(&seed, tlr_world_cell_count(world));
        pairs[i].b = bench_random(&seed, tlr_world_cell_count(world));
    }
    skirmish geometric = {query, pairs, TLR_HEIGHTS}, tabletop = geometric;
    tabletop.heights.rule = TLR_HEIGHTS_TABLETOP;
    bench_work works[] = {{ask_lines, &geometric, 0},
                          {ask_lines, &tabletop, 0},
                          {ask_views, &tabletop, 0},
                          {ask_in_3d, &tabletop, 0}};
    bench_interleave(works, sizeof works / sizeof works[0], 7);
    bench_report("35x35 city board, any two hexes: geometric", works[0].seconds / PAIRS * 1e9, "ns",
                 BENCH_NO_TARGET, 0);
    bench_report("the same: tabletop", works[1].seconds / PAIRS * 1e9, "ns", BENCH_NO_TARGET, 0);
    bench_report("the same: three dimensions", works[3].seconds / PAIRS * 1e9, "ns",
                 BENCH_NO_TARGET, 0);
    bench_report("its field of view, radius 17, tabletop", works[2].seconds / VIEWS * 1e6, "us",
                 BENCH_NO_TARGET, 0);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
    return 0;
}
