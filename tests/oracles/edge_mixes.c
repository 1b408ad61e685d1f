/* Random roads, tolls, one-way edges and doors, for the mixes of path_mixes.c and for other tests.
 */
#include "oracles/edge_mixes.h"

void edit_random_road(tlr_world *world, rng *random, tlr_cell cell) {
    static const double costs[] = {TLR_NO_ROAD, 0, 1.0 / 3, 1.0 / 3, 0.5, 1, 4};
    static const double tolls[] = {0, 0.5, 1, 3};
    const tlr_surface *surface = tlr_world_surface(world);
    if (!tlr_surface_degree(surface, cell)) return;
    uint32_t slot = rng_below(random, tlr_surface_degree(surface, cell));
    tlr_cell next = tlr_surface_diagonal(surface, cell, slot).cell;
    if (next == TLR_NO_CELL || rng_percent(random, 70))
        next = tlr_surface_step(surface, cell, slot).cell;
    if (next == TLR_NO_CELL || next == cell) return;

    /* A world's size picks the kinds that it has, so that each also comes without the others. */
    uint32_t kinds = tlr_world_cell_count(world) % 11, kind = rng_below(random, 3);
    if (kinds < 8 && kinds && !(kinds >> kind & 1)) return;
    if (kind == 0) {
        assert_ok(tlr_world_set_edge_cost(world, cell, next, costs[rng_below(random, 7)]));
    } else if (kind == 1) {
        assert_ok(tlr_world_set_edge_toll(world, cell, next, tolls[rng_below(random, 4)]));
    } else {
        assert_ok(tlr_world_set_one_way(world, cell, next, rng_percent(random, 50)));
    }
}

tlr_world *two_way_twin(const tlr_world *world) {
    tlr_world *twin;
    assert_ok(tlr_world_clone(world, &twin));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_edge edges[2 * TLR_MAX_DEGREE];
        for (size_t i = tlr_world_edges(world, cell, edges, COUNT_OF(edges)); i-- > 0;)
            assert_ok(tlr_world_set_one_way(twin, cell, edges[i].to, false));
    }
    return twin;
}

void edit_random_door(tlr_world *world, rng *random, tlr_cell cell, uint32_t locked_percent) {
    const tlr_surface *surface = tlr_world_surface(world);
    uint32_t degree = tlr_surface_degree(surface, cell);
    uint32_t slot = !degree || rng_percent(random, 50) ? TLR_WHOLE_CELL : rng_below(random, degree);
    if (slot != TLR_WHOLE_CELL && tlr_surface_step(surface, cell, slot).cell == TLR_NO_CELL) return;
    uint32_t kind = rng_percent(random, locked_percent) ? LOCKED_DOOR : rng_below(random, 3);
    assert_ok(tlr_world_set_door(world, cell, slot, kind));
    if (!kind || rng_percent(random, 80)) return;
    assert_ok(slot == TLR_WHOLE_CELL ? tlr_world_set_blocks(world, cell, 0)
                                     : tlr_world_set_edge_blocks(world, cell, slot, 0));
}

void draw_door_costs(tlr_mover_def *def, rng *random) {
    static const tlr_door_cost keys[] = {
        {1, 0}, {2, TLR_COST_ONE / 2}, {1, 2 * TLR_COST_ONE}, {2, 7 * TLR_COST_ONE + 1}};
    def->opens = keys + rng_below(random, 3);
    def->open_count = 2;
}
