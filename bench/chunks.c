/* An endless map: generating chunks, and pasting and scrolling with a mover and a fog. */
#include "support/measure.h"

#include <stdio.h>
#include <tilelore/tilelore.h>

enum { SIDE = 256, STRIP = 32 };

typedef struct endless_map {
    tlr_world *world, *chunk;
    tlr_query *query;
    tlr_fog *fog;
    bool land;
    int32_t pasted;
} endless_map;

static tlr_world *make_flat(tlr_shape shape, int32_t width) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = shape, def.width = width, def.height = SIDE;
    tlr_world *world;
    bench_check(tlr_world_create(&def, &world));
    return world;
}

static void generate_at(tlr_world *chunk, int32_t x, bool land) {
    tlr_gen_options continents = TLR_GEN_OPTIONS;
    tlr_dungeon_options caves = TLR_DUNGEON_OPTIONS;
    continents.land_percent = 70, continents.endless_scale = 96, caves.endless_scale = 8;
    bench_check(tlr_world_set_origin(chunk, x, 0));
    bench_check(land ? tlr_generate_world(chunk, &continents)
                     : tlr_generate_dungeon(chunk, &caves));
}

static void generate_next(void *context) {
    endless_map *map = context;
    generate_at(map->chunk, SIDE + STRIP * map->pasted++, map->land);
}

static void take_chunk(void *context) {
    endless_map *map = context;
    bool wraps = tlr_surface_describe(tlr_world_surface(map->world))->wraps_x;
    bench_check(wraps
                    ? tlr_world_paste(map->world, map->chunk)
                    : tlr_world_scroll(map->world, STRIP, 0, (const tlr_world *[]){map->chunk}, 1));
    tlr_viewer viewer = {tlr_cell_at(map->world, SIDE / 2, SIDE / 2), 20, NULL};
    bench_check(tlr_fog_set_viewer(map->fog, 0, &viewer));
    bench_check(tlr_fog_update(map->query, map->fog, NULL));
}

static void measure(bool land, tlr_shape shape, bool prepared) {
    endless_map map = {make_flat(shape, SIDE), make_flat(TLR_RECTANGLE, STRIP), .land = land};
    tlr_world *start = make_flat(TLR_RECTANGLE, SIDE);
    generate_at(start, 0, land);
    bench_check(tlr_world_paste(map.world, start));
    tlr_mover *mover;
    bench_check(tlr_mover_create(map.world, NULL, &mover));
    if (prepared) bench_check(tlr_mover_prepare_index(mover, NULL));
    bench_check(tlr_query_create(map.world, &map.query));
    bench_check(tlr_fog_create(map.world, &map.fog));
    bench_work works[] = {{generate_next, &map, 0}, {take_chunk, &map, 0}};
    bench_interleave(works, 2, 9);
    char work[128];
    const char *kind = land ? "land" : "caves";
    snprintf(work, sizeof work, "Generating a cell of endless %s", kind);
    if (shape == TLR_RECTANGLE && !prepared)
        bench_report(work, 1e9 * works[0].seconds / (SIDE * STRIP), "ns", BENCH_NO_TARGET, 0);
    snprintf(work, sizeof work, "%s 32 columns of %s at 256x256, with a fog and a mover%s",
             shape == TLR_RECTANGLE ? "Scrolling by" : "Pasting", kind,
             prepared ? " that is prepared" : "");
    bench_report(work, 1e3 * works[1].seconds, "ms", BENCH_AT_MOST, 16);
    tlr_fog_destroy(map.fog);
    tlr_query_destroy(map.query);
    tlr_mover_destroy(mover);
    tlr_world_destroy(start);
    tlr_world_destroy(map.chunk);
    tlr_world_destroy(map.world);
}

int main(void) {
    for (int mix = 0; mix < 8; mix++)
        measure(mix < 4, mix / 2 % 2 ? TLR_CYLINDER : TLR_RECTANGLE, mix % 2);
    return 0;
}
