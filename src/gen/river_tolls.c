/* Stores the rivers on edges as tolls. The layer "river_edges" says which tolls are rivers. */
#include "gen/land.h"
#include "world/edge_costs.h"
#include "world/value_layers.h"

bool tlri_river_tolls_reserve(const tlri_land *land) {
    size_t sides = 0;
    for (tlr_cell cell = 0; land->options.river_toll > 0 && cell < land->gen.count; cell++) {
        int32_t edges = land->layers[TLRI_RIVER_EDGES][cell];
        if (edges) sides += (size_t)tlri_count_bits((uint32_t)edges);
    }
    /* Setting a toll reserves room for one more edge and one more cost, even if it needs neither.
     */
    return (!sides && !land->gen.world->edge_costs.pool.used) ||
           tlri_edge_costs_reserve(land->gen.world, sides / 2 + 1, 2);
}

static void set_tolls_of_edges(tlr_world *world, tlr_cell cell, uint32_t edges, double toll) {
    for (; edges; edges &= edges - 1) {
        tlr_cell next =
            tlr_surface_step(world->surface, cell, (uint32_t)tlri_lowest_bit(edges)).cell;
        if (next != TLR_NO_CELL && next > cell)
            (void)tlr_world_set_edge_toll(world, cell, next, toll);
    }
}

void tlri_river_tolls_store(const tlri_land *land, tlr_layer old_rivers) {
    tlr_world *world = land->gen.world;
    const int32_t *rivers = land->layers[TLRI_RIVER_EDGES];
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
        int32_t dried = tlri_value(world, old_rivers, cell) & ~rivers[cell];
        if (dried && tlri_has_edges(world, cell))
            set_tolls_of_edges(world, cell, (uint32_t)dried, 0);
    }
    for (tlr_cell cell = 0; cell < world->cell_count; cell++)
        set_tolls_of_edges(world, cell, (uint32_t)rivers[cell], land->options.river_toll);
}
