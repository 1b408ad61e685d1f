#include "support/worlds.h"

#include <string.h>

tlr_world *make_world(const tlr_world_def *def) {
    tlr_error error = {0};
    tlr_world_def told = *def;
    told.error = &error;
    tlr_world *world = NULL;
    if (tlr_world_create(&told, &world) < 0) fail_msg("no world: %s", error.message);
    return world;
}

tlr_query *make_query(const tlr_world *world) {
    tlr_query *query = NULL;
    assert_ok(tlr_query_create(world, &query));
    return query;
}

tlr_world *make_rectangle(int32_t width, int32_t height) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = width, def.height = height;
    return make_world(&def);
}

tlr_world *world_from_text(const char *rows) {
    size_t width = strcspn(rows, "\n");
    tlr_world *world = make_rectangle((int32_t)width, (int32_t)(strlen(rows) / (width + 1)));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        bool wall = rows[cell + cell / width] == '#';
        assert_ok(tlr_world_set_blocks(world, cell, wall ? TLR_BLOCKS_BOTH : 0));
    }
    return world;
}

tlr_world_def random_flat_def(rng *random, int32_t longest_side) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = (tlr_shape)rng_below(random, 4);
    def.pattern = (tlr_pattern)rng_below(random, 3);
    if (def.pattern == TLR_HEX || (def.pattern == TLR_SQUARE && rng_percent(random, 25))) {
        def.layout = (tlr_layout)rng_between(random, TLR_ODD_Q, TLR_EVEN_R);
    }
    def.levels = rng_percent(random, 20) ? 2 : 1;
    /* Some seams close only at even sizes, and staggered squares wrap from 6 on. */
    for (;;) {
        def.width = rng_between(random, 4, longest_side);
        def.height = rng_between(random, 4, longest_side);
        tlr_surface *surface;
        tlr_status status = tlr_surface_create(&def, &surface);
        tlr_surface_destroy(surface);
        if (status >= 0) return def;
        if (longest_side < 6) def.layout = TLR_LAYOUT_DEFAULT;
    }
}

void scatter_walls(tlr_world *world, rng *random, uint32_t percent) {
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        bool wall = rng_percent(random, percent);
        assert_ok(tlr_world_set_blocks(world, cell, wall ? TLR_BLOCKS_BOTH : 0));
    }
}
