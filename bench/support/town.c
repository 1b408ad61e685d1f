#include "support/town.h"

#include "support/measure.h"

enum { LOT = 16, STOREY = 20, MOST_STOREYS = 4, TALLNESS = 15 };

typedef struct builder {
    tlr_world *world;
    size_t spans_left;
    uint64_t seed;
} builder;

static int32_t below(builder *town, uint32_t bound) {
    return (int32_t)bench_random(&town->seed, bound);
}

static void build(builder *town, tlr_cell cell, int32_t z, int32_t height, uint32_t flags) {
    if (town->spans_left == 0) return;
    town->spans_left--;
    tlr_span span = {cell, z, height, flags, TLR_NO_ITEM};
    bench_check(tlr_world_add_spans(town->world, &span, 1));
}

static void build_column(builder *town, tlr_cell cell, int32_t storeys, bool is_wall) {
    for (int32_t z = 0; z < storeys * STOREY; z += STOREY) {
        if (!is_wall) {
            build(town, cell, z, 0, TLR_SPAN_OPAQUE);
            if (below(town, 8) == 0)
                build(town, cell, z, 3 + below(town, 12), (uint32_t)below(town, 2));
        } else if (below(town, 4) == 0) { /* a window */
            build(town, cell, z, 8, TLR_SPAN_OPAQUE);
            build(town, cell, z + 18, 2, TLR_SPAN_OPAQUE);
        } else {
            build(town, cell, z, STOREY, TLR_SPAN_OPAQUE);
        }
    }
    build(town, cell, storeys * STOREY, 0, TLR_SPAN_OPAQUE);
}

static void build_lot(builder *town, int32_t left, int32_t top) {
    town->seed = (uint64_t)left * 65536 + (uint64_t)top + 1;
    int32_t width = 7 + below(town, 6), depth = 7 + below(town, 6);
    int32_t storeys = below(town, MOST_STOREYS + 1);
    for (int32_t y = 0; y < LOT; y++) {
        for (int32_t x = 0; x < LOT; x++) {
            tlr_cell cell = tlr_cell_at(town->world, left + x, top + y);
            if (storeys && x < width && y < depth)
                build_column(town, cell, storeys, !x || !y || x == width - 1 || y == depth - 1);
            else if (below(town, 50) == 0)
                build(town, cell, 0, STOREY, TLR_SPAN_OPAQUE);
        }
    }
}

tlr_world *bench_town(int32_t width, int32_t height, size_t most_spans,
                      const tlr_allocator *allocator) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = width, def.height = height, def.allocator = allocator;
    builder town = {NULL, most_spans, 0};
    bench_check(tlr_world_create(&def, &town.world));
    for (int32_t top = 0; top < height && town.spans_left; top += LOT)
        for (int32_t left = 0; left < width; left += LOT) build_lot(&town, left, top);
    return town.world;
}

tlr_party bench_townsman(const tlr_world *world, tlr_cell cell, uint64_t *seed) {
    tlr_span spans[32];
    int32_t floors[32] = {0};
    uint32_t floor_count = 0;
    for (size_t i = tlr_world_spans(world, cell, spans, 32); i--;)
        if (spans[i].height == 0) floors[floor_count++] = spans[i].z;
    int32_t z = floor_count ? floors[bench_random(seed, floor_count)] : 0;
    return (tlr_party){cell, z, TALLNESS, TLR_SPAN_CHARACTER, TLR_NO_ITEM};
}
