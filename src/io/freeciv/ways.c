/* Turns the roads, railways and rivers of a Freeciv map's tiles into costs on edges. */
#include <tilelore/world_edges.h>

#include "io/freeciv/map.h"

/* The cost of the cheapest way that is in the mask, or TLR_NO_ROAD. */
static double cheapest_way(const tlri_freeciv_ruleset *ruleset, uint32_t ways, bool diagonal) {
    double least = TLR_NO_ROAD;
    for (int way = TLRI_WAY_ROAD; way < (diagonal ? TLRI_WAY_RIVER : TLRI_WAY_KINDS); way++) {
        double cost = ruleset->way_costs[way];
        if (ways >> way & 1 && cost != TLR_NO_ROAD && (least == TLR_NO_ROAD || cost < least))
            least = cost;
    }
    return least;
}

/* Ships gain nothing from a way, so none reaches water. */
static uint32_t ways_on_land(const tlr_world *world, const uint8_t *ways, tlr_cell cell) {
    if (cell == TLR_NO_CELL || !ways[cell]) return 0;
    bool is_water =
        tlr_world_terrain_flags(world, tlr_world_terrain(world, cell)) & TLR_TERRAIN_WATER;
    return is_water ? 0 : ways[cell];
}

tlr_status tlri_join_freeciv_ways(const tlri_freeciv_map *map, const uint8_t *ways) {
    tlr_world *world = map->loading->world;
    const tlr_surface *surface = tlr_world_surface(world);
    tlr_status status = TLR_OK;
    for (tlr_cell cell = 0; status >= 0 && cell < tlr_world_cell_count(world); cell++) {
        uint32_t own = ways_on_land(world, ways, cell);
        for (uint32_t out = 0; own && status >= 0 && out < 2 * tlr_surface_degree(surface, cell);
             out++) {
            tlr_cell next =
                (out % 2 ? tlr_surface_diagonal : tlr_surface_step)(surface, cell, out / 2).cell;
            double cost =
                cheapest_way(map->ruleset, own & ways_on_land(world, ways, next), out % 2);
            if (next > cell && cost != TLR_NO_ROAD)
                status = tlr_world_set_edge_cost(world, cell, next, cost);
        }
    }
    return tlri_loading_check_edit(map->loading, 0, status);
}
