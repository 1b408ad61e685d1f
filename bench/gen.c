/* World generation: how its time grows with the world. */
#include "support/measure.h"
#include "support/pages.h"

#include <stdio.h>

#include <tilelore/gen.h>

static void generate(void *context) {
    tlr_world *world = NULL;
    bench_check(tlr_world_create_on(context, &world));
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.players = 8;
    bench_check(tlr_generate_world(world, &options));
    tlr_world_destroy(world);
    bench_return_pages();
}

static void compare_sizes(const char *name, tlr_surface_def small, tlr_surface_def large) {
    tlr_surface *surfaces[2] = {NULL, NULL};
    bench_check(tlr_surface_create(&small, &surfaces[0]));
    bench_check(tlr_surface_create(&large, &surfaces[1]));
    bench_work works[] = {{generate, surfaces[0], 0}, {generate, surfaces[1], 0}};
    bench_interleave(works, 2, 7);
    double cells[2];
    for (int i = 0; i < 2; i++) {
        cells[i] = tlr_surface_describe(surfaces[i])->cell_count;
        tlr_surface_destroy(surfaces[i]);
    }
    char work[128];
    snprintf(work, sizeof work, "Generating 1,000,000 cells against 100,000, %s", name);
    double ratio = works[1].seconds / works[0].seconds * 10 * cells[0] / cells[1];
    bench_report(work, ratio, "times the time", BENCH_AT_MOST, 13);
    snprintf(work, sizeof work, "Generating 1,000,000 cells, %s", name);
    bench_report(work, works[1].seconds * 1e9 / cells[1], "ms", BENCH_NO_TARGET, 0);
}

int main(void) {
    tlr_surface_def small = TLR_SURFACE_DEF, large = TLR_SURFACE_DEF;
    small.shape = large.shape = TLR_CYLINDER;
    small.width = 400, small.height = 250;
    large.width = 1250, large.height = 800;
    compare_sizes("a cylinder of squares", small, large);

    small = large = (tlr_surface_def)TLR_SURFACE_DEF;
    small.shape = large.shape = TLR_SPHERE;
    small.pattern = large.pattern = TLR_HEX;
    small.radius = 83, large.radius = 262;
    compare_sizes("a sphere of hexes", small, large);
    return 0;
}
