/* Views: their time must not follow the size of the world. */
#include "support/measure.h"

#include <stdio.h>

#include <tilelore/view.h>

enum { VIEWS = 100, PICKS = 1000000 };

typedef struct viewing {
    tlr_projector *projector;
    tlr_view_options options;
    uint32_t cells, centres;
    uint64_t random, tiles;
} viewing;

static viewing start_viewing(int32_t radius, tlr_view_projection projection, size_t cache_bytes) {
    tlr_surface_def def = TLR_SURFACE_DEF;
    def.shape = TLR_SPHERE, def.pattern = TLR_HEX, def.radius = radius;
    tlr_surface *surface = NULL;
    bench_check(tlr_surface_create(&def, &surface));
    viewing work = {.options = TLR_VIEW_OPTIONS,
                    .cells = tlr_surface_describe(surface)->cell_count};
    work.centres = cache_bytes ? 16 : work.cells;
    work.options.width = 40, work.options.height = 26, work.options.projection = projection;
    tlr_projector_def projector_def = TLR_PROJECTOR_DEF;
    projector_def.cache_bytes = cache_bytes;
    bench_check(tlr_projector_create(surface, &projector_def, &work.projector));
    tlr_surface_destroy(surface);
    return work;
}

static void make_views(void *context) {
    viewing *work = context;
    work->tiles = 0;
    for (int i = 0; i < VIEWS; i++) {
        const tlr_view *view = NULL;
        bench_check(tlr_view_create(work->projector, bench_random(&work->random, work->centres),
                                    &work->options, &view));
        work->tiles += view->tile_count;
        tlr_view_destroy(view);
    }
}

static void compare_worlds(const char *name, tlr_view_projection projection) {
    viewing small = start_viewing(26, projection, 0), large = start_viewing(262, projection, 0);
    double start = bench_cpu_seconds();
    make_views(&large);
    double first = bench_cpu_seconds() - start;
    bench_work works[] = {{make_views, &small, 0}, {make_views, &large, 0}};
    bench_interleave(works, 2, 9);
    char work[160];
    snprintf(work, sizeof work, "%s of %u tiles, on 1,000,000 hexes against 10,000", name,
             (unsigned)(large.tiles / VIEWS));
    bench_report(work, works[1].seconds / works[0].seconds, "times the time", BENCH_AT_MOST, 1.5);
    bench_report("The same, on 1,000,000", works[1].seconds / VIEWS * 1e3, "ms", BENCH_AT_MOST, 2);
    if (projection == TLR_VIEW_GRAPH)
        bench_report("Its set-up, once", first - works[1].seconds, "s", BENCH_NO_TARGET, 0);
    tlr_projector_destroy(small.projector);
    tlr_projector_destroy(large.projector);
}

static void pick_pixels(void *context) {
    viewing *work = context;
    const tlr_view *view = NULL;
    bench_check(tlr_view_create(work->projector, 0, &work->options, &view));
    /* Both views are asked about a screen's worth of pixels in their middle. */
    int32_t left = (int32_t)(view->width - 36) * 8, top = (int32_t)(view->height - 24) * 8;
    for (int i = 0; i < PICKS; i++) {
        uint32_t pixel = bench_random(&work->random, 576 * 384);
        work->tiles += tlr_view_tile_at_pixel(view, left + (int32_t)(pixel % 576),
                                              top + (int32_t)(pixel / 576));
    }
    tlr_view_destroy(view);
}

static void compare_windows(void) {
    viewing small = start_viewing(120, TLR_VIEW_BEST, 1 << 30),
            large = start_viewing(120, TLR_VIEW_BEST, 1 << 30);
    large.options.width *= 4, large.options.height *= 4;
    small.options.pixels_per_step = large.options.pixels_per_step = 16;
    bench_work works[] = {{make_views, &small, 0},
                          {make_views, &large, 0},
                          {pick_pixels, &small, 0},
                          {pick_pixels, &large, 0}};
    bench_interleave(works, 4, 9);
    bench_report("A cached view", works[0].seconds / VIEWS * 1e9, "ns", BENCH_NO_TARGET, 0);
    bench_report("The same with 16 times the tiles", works[1].seconds / works[0].seconds,
                 "times the time", BENCH_AT_MOST, 1.5);
    bench_report("The tile under a pixel", works[2].seconds / PICKS * 1e9, "ns", BENCH_NO_TARGET,
                 0);
    bench_report("The same with 16 times the tiles", works[3].seconds / works[2].seconds,
                 "times the time", BENCH_AT_MOST, 1.5);
    tlr_projector_destroy(small.projector);
    tlr_projector_destroy(large.projector);
}

int main(void) {
    compare_worlds("A general view", TLR_VIEW_GRAPH);
    compare_worlds("A sphere's own view", TLR_VIEW_BEST);
    compare_windows();
    return 0;
}
