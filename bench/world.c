/* What a very large world of walls takes, in memory and as a file. */
#include "support/measure.h"

#include <tilelore/world_file.h>

enum { SIDE = 16384, WALLS = 4000000 };

int main(void) {
    bench_meter meter;
    bench_meter_init(&meter);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = SIDE, def.allocator = &meter.hook;
    tlr_world *world = NULL;
    bench_check(tlr_world_create(&def, &world));
    uint32_t count = tlr_world_cell_count(world);
    uint64_t random = 1;
    for (int wall = 0; wall < WALLS; wall++) {
        bench_check(tlr_world_set_blocks(world, bench_random(&random, count), TLR_BLOCKS_BOTH));
    }
    bench_report("A 16384x16384 world with walls only", (double)meter.peak_bytes / count,
                 "bytes a cell", BENCH_AT_MOST, 1);
    size_t size = 0;
    bench_check(tlr_world_save(world, NULL, 0, &size));
    bench_report("Its file, with 4,000,000 scattered walls", (double)size / 1e6, "MB",
                 BENCH_NO_TARGET, 0);
    tlr_world_destroy(world);
    return 0;
}
