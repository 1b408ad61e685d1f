/* How the time to build a surface grows with its cells, and the memory that it keeps. */
#include "support/measure.h"
#include "support/pages.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <tilelore/surface_custom.h>

static tlr_surface *create(const tlr_surface_def *def) {
    tlr_surface *surface;
    bench_check(tlr_surface_create(def, &surface));
    return surface;
}

static void build(void *def) {
    tlr_surface_destroy(create(def));
    bench_return_pages();
}

static uint32_t count_cells(const tlr_surface_def *def) {
    tlr_surface *surface = create(def);
    uint32_t count = tlr_surface_describe(surface)->cell_count;
    tlr_surface_destroy(surface);
    return count;
}

static tlr_surface_def scaled(tlr_surface_def def, double factor) {
    int32_t *lengths[] = {&def.width, &def.height, &def.depth, &def.radius, &def.tube};
    for (size_t i = 0; i < 5; i++) *lengths[i] = 2 * (int32_t)lround(*lengths[i] * factor / 2);
    def.struct_size = sizeof def;
    return def;
}

/* Sizes come only near to the round counts, so the ratio is corrected to exactly ten times. */
static void report_growth(const char *name, tlr_surface_def def) {
    tlr_surface_def sizes[] = {scaled(def, 1), scaled(def, sqrt(10))};
    double cells[] = {count_cells(&sizes[0]), count_cells(&sizes[1])};
    bench_work works[] = {{build, &sizes[0], 0}, {build, &sizes[1], 0}};
    bench_interleave(works, 2, 5);
    char work[128];
    (void)snprintf(work, sizeof work, "Building a %s, 1,000,000 cells against 100,000", name);
    bench_report(work, 10 * (works[1].seconds / cells[1]) / (works[0].seconds / cells[0]), "times",
                 BENCH_AT_MOST, 13);
    (void)snprintf(work, sizeof work, "Building a %s of %.0f cells", name, cells[1]);
    bench_report(work, works[1].seconds * 1e3, "ms", BENCH_NO_TARGET, 0);
}

typedef struct probe {
    const tlr_surface *sphere;
    uint64_t seed;
} probe;

enum { PROBES = 20000 };

static void find_cells(void *context) {
    probe *work = context;
    for (int i = 0; i < PROBES; i++) {
        tlr_sphere_cell_at(work->sphere, bench_random(&work->seed, 18000) / 100.0 - 90,
                           bench_random(&work->seed, 36000) / 100.0);
    }
}

static void report_kept_bytes(const tlr_surface *sphere) {
    uint32_t count = tlr_surface_describe(sphere)->cell_count, entry = 0;
    uint32_t *first_slot = calloc(count + 1, sizeof *first_slot);
    tlr_cell *neighbours = calloc(count, 6 * sizeof *neighbours);
    if (!first_slot || !neighbours) abort();
    for (tlr_cell cell = 0; cell < count; first_slot[++cell] = entry) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(sphere, cell); slot++) {
            neighbours[entry++] = tlr_surface_step(sphere, cell, slot).cell;
        }
    }
    bench_meter meter;
    bench_meter_init(&meter);
    tlr_graph_def def = TLR_GRAPH_DEF;
    def.cell_count = count, def.first_slot = first_slot, def.neighbours = neighbours;
    def.allocator = &meter.hook;
    tlr_surface *bare;
    bench_check(tlr_surface_create_graph(&def, &bare));
    bench_report("Stored adjacency of hexes, with latitudes", (double)meter.bytes / count,
                 "bytes a cell", BENCH_AT_MOST, 40);
    tlr_surface_destroy(bare);
    free(first_slot);
    free(neighbours);
}

static void report_large_sphere(void) {
    bench_meter meter;
    bench_meter_init(&meter);
    tlr_surface_def def = TLR_SURFACE_DEF;
    def.shape = TLR_SPHERE, def.pattern = TLR_HEX, def.radius = 263, def.allocator = &meter.hook;
    tlr_surface *sphere = create(&def);
    double count = tlr_surface_describe(sphere)->cell_count;
    report_kept_bytes(sphere);
    bench_report("A hex sphere with its geometry", (double)meter.bytes / count, "bytes a cell",
                 BENCH_NO_TARGET, 0);
    bench_report("The same while it is built", (double)meter.peak_bytes / count, "bytes a cell",
                 BENCH_NO_TARGET, 0);
    bench_work work = {find_cells, &(probe){sphere, 1}, 0};
    bench_interleave(&work, 1, 3);
    bench_report("The cell at a latitude and longitude, of 1,000,000", work.seconds / PROBES * 1e6,
                 "us", BENCH_NO_TARGET, 0);
    tlr_surface_destroy(sphere);
}

int main(void) {
    report_growth("hex sphere",
                  (tlr_surface_def){.shape = TLR_SPHERE, .pattern = TLR_HEX, .radius = 84});
    report_growth("square block",
                  (tlr_surface_def){.shape = TLR_BLOCK, .width = 130, .height = 130, .depth = 128});
    report_growth(
        "triangle donut",
        (tlr_surface_def){.shape = TLR_DONUT, .pattern = TLR_TRIANGLE, .radius = 92, .tube = 36});
    report_growth("square Klein bottle with holes",
                  (tlr_surface_def){.shape = TLR_KLEIN, .radius = 116, .hole_size = 3});
    report_large_sphere();
    return 0;
}
