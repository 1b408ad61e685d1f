#include "support/sight_mixes.h"

#include "support/terrains.h"
#include "world/world.h"

#include <tilelore/world_buildings.h>

void scatter_edge_walls(tlr_world *world, rng *random, uint32_t count) {
    while (count--) {
        tlr_cell cell = random_cell(world, random);
        uint32_t degree = tlr_surface_degree(tlr_world_surface(world), cell);
        if (!degree) continue;
        uint32_t slot = rng_below(random, degree);
        assert_ok(tlr_world_set_edge_blocks(world, cell, slot, TLR_BLOCKS_SIGHT));
    }
}

/* A bowl or a dome with a tilt and some noise, which leaves many lines barely clear or hidden. */
static void shape_ground(tlr_world *world, rng *random, int32_t scale) {
    int64_t tilt = rng_between(random, -40, 40), bend = rng_between(random, -1, 4);
    int32_t noise = rng_between(random, 0, 2), base = scale > 1 ? -TLR_MAX_ELEVATION / 2 : 0;
    uint32_t percent = rng_below(random, 30);
    tlr_coords middle = tlr_cell_coords(world, random_cell(world, random));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_coords at = tlr_cell_coords(world, cell);
        int64_t x = at.x - middle.x, y = at.y - middle.y;
        int64_t height = (8 * tilt * x + bend * (x * x + y * y)) * scale / 256 + base;
        if (rng_percent(random, percent)) height += rng_between(random, -noise, noise) * scale;
        height = TLRI_CLAMP(height, -TLR_MAX_ELEVATION, TLR_MAX_ELEVATION);
        assert_ok(tlr_world_set_elevation(world, cell, (int32_t)height));
    }
}

void scatter_rare_features(tlr_world *world, rng *random) {
    static const tlr_feature features[] = {{TLR_FEATURE_FIELDS, 4, false, 1, 2},
                                           {TLR_FEATURE_SMOKE, 2, false, 1, 0},
                                           {TLR_FEATURE_GEYSER, 3, false, 3, 0},
                                           {TLR_FEATURE_BUILDING, 1, true, 0, 0}};
    for (uint32_t left = tlr_world_cell_count(world) / 12; left--;) {
        assert_ok(tlr_world_set_features(world, random_cell(world, random),
                                         features + rng_below(random, 3),
                                         1 + rng_below(random, 2)));
    }
}

void flood_cells(tlr_world *world, rng *random, int32_t scale) {
    uint32_t percent = rng_percent(random, 50) ? 90 : rng_below(random, 50);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        if (!rng_percent(random, percent)) continue;
        tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
        size_t count = tlr_world_features(world, cell, features, 2);
        int32_t depth = rng_percent(random, 10) ? 0 : rng_between(random, 1, 3) * scale;
        count = TLRI_MIN(count, 2);
        features[count++] = (tlr_feature){TLR_FEATURE_WATER, depth, false, 0, 0};
        assert_ok(tlr_world_set_features(world, cell, features, count));
    }
}

static void scatter_low_walls(tlr_world *world, rng *random, uint32_t count) {
    while (count--) {
        tlr_low_wall wall = {rng_between(random, 1, 4), rng_percent(random, 20)};
        tlr_cell cell = random_cell(world, random);
        uint32_t degree = tlr_surface_degree(tlr_world_surface(world), cell);
        if (degree) assert_ok(tlr_world_set_low_wall(world, cell, rng_below(random, degree), wall));
    }
}

int32_t fill_sight_layers(tlr_world *world, rng *random, uint32_t sparseness) {
    static const int32_t scales[] = {1, 1, 1, 1, 37, 300, 5000, 70001, 1 << 21};
    int32_t scale = scales[rng_below(random, COUNT_OF(scales))];
    uint32_t cells = tlr_world_cell_count(world);
    if (rng_percent(random, 70)) scatter_walls(world, random, rng_below(random, 24 / sparseness));
    if (rng_percent(random, 50))
        scatter_edge_walls(world, random, rng_below(random, cells / 4 / sparseness));
    if (world->surface->info.flat && rng_percent(random, 50)) {
        shape_ground(world, random, scale);
    } else if (rng_percent(random, 80)) {
        scatter_hills(world, random, 3 * scale, rng_below(random, 40));
    }
    if (rng_percent(random, 30)) scatter_features(world, random, 3, rng_below(random, 40));
    if (rng_percent(random, 10)) scatter_rare_features(world, random);
    if (rng_percent(random, 15)) flood_cells(world, random, scale);
    if (rng_percent(random, 10)) scatter_spans(world, random, 4, rng_below(random, 15));
    if (rng_percent(random, 20)) scatter_low_walls(world, random, rng_below(random, cells / 3 + 1));
    return scale;
}

tlr_heights random_height_options(rng *random, int32_t scale) {
    tlr_heights heights = TLR_HEIGHTS;
    heights.rule = rng_percent(random, 35) ? TLR_HEIGHTS_TABLETOP : TLR_HEIGHTS_GEOMETRIC;
    if (rng_percent(random, 25)) heights.rule = TLR_HEIGHTS_IGNORED;
    heights.eye = rng_between(random, 0, 4 * scale);
    heights.target = rng_between(random, 0, 2) * scale;
    if (rng_percent(random, 30)) heights.threshold = rng_below(random, 6);
    if (rng_percent(random, 3)) heights.threshold = UINT32_MAX;
    return heights;
}
