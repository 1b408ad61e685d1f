#include "support/worlds.h"

#include "surface/surface.h"

#include <string.h>
#include <tilelore/world_edges.h>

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

static void copy_roads_and_doors(tlr_world *twin, const tlr_world *world, tlr_cell cell) {
    tlr_edge edges[8];
    for (size_t i = tlr_world_edges(world, cell, edges, COUNT_OF(edges)); i-- > 0;) {
        assert_ok(tlr_world_set_edge_cost(twin, cell, edges[i].to, edges[i].cost));
        assert_ok(tlr_world_set_edge_toll(twin, cell, edges[i].to, edges[i].toll));
        if (edges[i].no_entry) assert_ok(tlr_world_set_one_way(twin, cell, edges[i].to, true));
    }
    for (uint32_t slot = 0; slot < tlr_surface_degree(tlr_world_surface(world), cell); slot++)
        assert_ok(tlr_world_set_door(twin, cell, slot, tlr_world_door(world, cell, slot)));
    assert_ok(tlr_world_set_door(twin, cell, TLR_WHOLE_CELL,
                                 tlr_world_door(world, cell, TLR_WHOLE_CELL)));
}

tlr_world *stored_twin(const tlr_world *world) {
    tlr_surface *surface = NULL;
    tlr_world *twin = NULL;
    assert_ok(tlri_surface_create_stored(tlr_world_surface(world), &surface));
    assert_ok(tlr_world_create_on(surface, &twin));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++)
        copy_roads_and_doors(twin, world, cell);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        assert_ok(tlr_world_set_blocks(twin, cell, tlr_world_blocks(world, cell)));
        assert_ok(tlr_world_set_cost(twin, cell, tlr_world_cost(world, cell)));
        assert_ok(tlr_world_set_elevation(twin, cell, tlr_world_elevation(world, cell)));
        assert_ok(tlr_world_set_terrain(twin, cell, tlr_world_terrain(world, cell)));
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            assert_ok(tlr_world_set_edge_blocks(twin, cell, slot,
                                                tlr_world_edge_blocks(world, cell, slot)));
        }
        tlr_link links[64];
        size_t count = tlr_world_links(world, cell, links, COUNT_OF(links));
        assert_true(count <= COUNT_OF(links));
        for (size_t i = 0; i < count; i++) {
            assert_ok(tlr_world_set_link(twin, cell, links[i].to, links[i].length));
        }
    }
    tlr_surface_destroy(surface);
    return twin;
}
