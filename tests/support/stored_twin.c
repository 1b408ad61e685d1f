/* Apart from worlds.c, because it calls an internal function, which a shared library hides. */
#include "support/worlds.h"

#include "surface/surface.h"

#include <tilelore/world_edges.h>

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
