#include "support/sight_case.h"

#include <tilelore/io.h>
#include <tilelore/world_buildings.h>

#include "support/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool sight_case_has(const sight_case *self, const char *word) {
    size_t length = strlen(word);
    for (const char *at = self->words; (at = strstr(at, word)); at++) {
        if (at[length] == '+' || !at[length]) return true;
    }
    return false;
}

static bool chance(sight_case *self, uint32_t percent) {
    return bench_random(&self->seed, 100) < percent;
}

/* Hills about 100 cells apart and 80 high, with smaller ones on them. */
static int32_t rolling_height(tlr_coords at, double phase) {
    double height = 0;
    for (int octave = 0; octave < 4; octave++) {
        double angle = phase + 2 * octave, scale = 1 << octave;
        double x = (at.x * cos(angle) + at.y * sin(angle)) * scale / 16;
        double y = (at.y * cos(angle) - at.x * sin(angle)) * scale / 19;
        height += 40 / scale * sin(x + phase) * sin(y + octave);
    }
    return (int32_t)height;
}

static void stack_storeys(tlr_world *world) {
    bench_check(tlr_world_set_storey_height(world, 3));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_coords at = tlr_cell_coords(world, cell);
        if (at.level == 0 || (at.x % 16 < 10 && at.y % 16 < 10)) continue;
        bench_check(tlr_world_set_blocks(world, cell, 0));
        bench_check(tlr_world_set_floor(world, cell, false));
    }
}

static void fill_cells(sight_case *self) {
    static const tlr_feature woods = {TLR_FEATURE_WOODS, 2, false, 1, 0};
    tlr_world *world = self->world;
    uint32_t walls = sight_case_has(self, "open")     ? 0
                     : sight_case_has(self, "sparse") ? 1
                     : sight_case_has(self, "dense")  ? 25
                                                      : 8;
    bool doors = sight_case_has(self, "doors"), hills = sight_case_has(self, "hills"),
         rolling = sight_case_has(self, "rolling");
    bool wooded = sight_case_has(self, "woods"), fenced = sight_case_has(self, "fences");
    bool spanned = sight_case_has(self, "spans");
    double phase = bench_random(&self->seed, 1000);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        uint32_t any = bench_random(&self->seed, 3);
        if (chance(self, walls)) bench_check(tlr_world_set_blocks(world, cell, TLR_BLOCKS_BOTH));
        if (doors && chance(self, 2))
            bench_check(tlr_world_set_edge_blocks(world, cell, any, TLR_BLOCKS_BOTH));
        if (hills && chance(self, 15))
            bench_check(tlr_world_set_elevation(world, cell, 1 + (int32_t)any));
        if (wooded && chance(self, 20)) bench_check(tlr_world_set_features(world, cell, &woods, 1));
        if (fenced && chance(self, 2))
            bench_check(tlr_world_set_low_wall(world, cell, any,
                                               (tlr_low_wall){1 + (int32_t)cell % 2, false}));
        if (spanned && chance(self, 5))
            bench_check(tlr_world_add_spans(
                world, &(tlr_span){cell, (int32_t)any, 1, TLR_SPAN_OPAQUE, TLR_NO_ITEM}, 1));
        if (!rolling) continue;
        int32_t height = rolling_height(tlr_cell_coords(world, cell), phase);
        bench_check(tlr_world_set_elevation(world, cell, height));
    }
    if (sight_case_has(self, "storeys")) stack_storeys(world);
    if (sight_case_has(self, "door"))
        bench_check(tlr_world_set_edge_blocks(world, 0, 2, TLR_BLOCKS_BOTH));
}

/* Each target ends a walk that mostly keeps its direction, and stays within the radius. */
static void place_units(sight_case *self) {
    const tlr_surface *surface = tlr_world_surface(self->world);
    const tlr_surface_info *info = tlr_surface_describe(surface);
    for (size_t i = 0; i < self->views; i++) {
        do self->viewers[i] = bench_random(&self->seed, tlr_world_cell_count(self->world));
        while (tlr_world_blocks(self->world, self->viewers[i]));
        for (size_t k = 0; k < LINES_A_VIEW; k++) {
            tlr_cell at = self->viewers[i], around[16];
            size_t way = bench_random(&self->seed, 6);
            for (int32_t step = 1; step < self->radius; step++, way += chance(self, 25))
                at = around[way % tlr_surface_neighbours(surface, at, around, 16)];
            /* With storeys, half of the targets stand on the next. */
            if (k % 2 && sight_case_has(self, "storeys"))
                at = (at + info->cell_count / (uint32_t)info->levels) % info->cell_count;
            self->targets[i][k] = at;
        }
    }
}

static void choose_options(sight_case *self) {
    self->heights = (tlr_heights)TLR_HEIGHTS;
    self->sight = (tlr_sight_options)TLR_SIGHT_OPTIONS;
    self->options = (tlr_fov_options)TLR_FOV_OPTIONS;
    self->heights.rule =
        sight_case_has(self, "tabletop") ? TLR_HEIGHTS_TABLETOP : TLR_HEIGHTS_GEOMETRIC;
    if (sight_case_has(self, "hills") || sight_case_has(self, "rolling") ||
        sight_case_has(self, "level") || sight_case_has(self, "woods") ||
        sight_case_has(self, "tabletop") || sight_case_has(self, "fences") ||
        sight_case_has(self, "spans")) {
        self->sight.heights = &self->heights;
    }
    self->sight.peek = sight_case_has(self, "peek"),
    self->sight.both_rays = sight_case_has(self, "both");
    self->sight.whole_squares = sight_case_has(self, "whole");
    self->options.sight = &self->sight;
    if (tlr_surface_describe(tlr_world_surface(self->world))->flat &&
        !sight_case_has(self, "steps"))
        self->options.metric = TLR_METRIC_EUCLIDEAN;
    if (sight_case_has(self, "cone")) self->options.arc = 30;
}

void sight_case_view(sight_case *self, size_t index) {
    const tlr_fov *seen;
    if (self->options.arc != TLR_NO_ANGLE) self->options.facing = 37 * (double)index;
    bench_check(
        tlr_field_of_view(self->query, self->viewers[index], self->radius, &self->options, &seen));
}

void sight_case_run_views(void *context) {
    sight_case *self = context;
    for (size_t i = 0; i < self->views; i++) sight_case_view(self, i);
}

void sight_case_run_lines(void *context) {
    sight_case *self = context;
    for (size_t i = 0; i < self->views; i++) {
        for (size_t k = 0; k < LINES_A_VIEW; k++) {
            tlr_cell from = self->viewers[i], to = self->targets[i][k];
            bench_check(tlr_line_of_sight(self->query, from, to, &self->sight, NULL));
        }
    }
}

void sight_case_open(sight_case *self, const char *name, int32_t radius) {
    const char *slash = strrchr(name, '/'), *seed = getenv("TILELORE_SEED");
    char shape[200];
    if (!slash) bench_check(TLR_ERROR_ARGUMENT);
    snprintf(shape, sizeof shape, "%.*s", (int)(slash - name), name);
    *self = (sight_case){.words = slash + 1, .radius = radius};
    self->seed = seed ? strtoull(seed, NULL, 10) : 1;
    self->views = radius > 100 ? 12 : radius > 30 ? 80 : MOST_VIEWS;
    bool is_board = strstr(shape, ".board");
    bench_check(tlr_load(is_board ? bench_data_path(shape) : shape, NULL, &self->world));
    bench_check(tlr_query_create(self->world, &self->query));
    if (!is_board) fill_cells(self);
    place_units(self);
    choose_options(self);
}

void sight_case_close(sight_case *self) {
    tlr_query_destroy(self->query);
    tlr_world_destroy(self->world);
}
