#include "io/tiled/canvas.h"

#include <stdlib.h>
#include <string.h>

#include <tilelore/world_edges.h>

#include "files/common.h"

bool tlri_tmx_prepare_canvas(tmx_canvas *canvas, tmx_effect effect) {
    size_t count = canvas->cell_count;
    canvas->all_flags |= effect.flags;
    if (effect.cost > 0 && !canvas->costs) canvas->costs = calloc(count, sizeof *canvas->costs);
    if (effect.terrain && !canvas->terrains) canvas->terrains = calloc(count, 1);
    if (effect.river && !canvas->rivers) canvas->rivers = calloc(count, 1);
    return (effect.cost == 0 || canvas->costs) && (!effect.terrain || canvas->terrains) &&
           (!effect.river || canvas->rivers);
}

bool tlri_tmx_add_edge_wall(tmx_canvas *canvas, tmx_edge_wall wall) {
    if (!tlri_make_room(&canvas->edges, canvas->edge_count, &canvas->edge_capacity, sizeof wall))
        return false;
    canvas->edges[canvas->edge_count++] = wall;
    return true;
}

void tlri_tmx_free_canvas(tmx_canvas *canvas) {
    free(canvas->flags);
    free(canvas->terrains);
    free(canvas->rivers);
    free(canvas->costs);
    free(canvas->edges);
}

static uint32_t slot_of(const tlr_surface *surface, tmx_edge_wall wall) {
    uint32_t slot = 0, degree = tlr_surface_degree(surface, wall.from);
    while (slot + 1 < degree && tlr_surface_step(surface, wall.from, slot).cell != wall.to) slot++;
    TLRI_ASSERT(tlr_surface_step(surface, wall.from, slot).cell == wall.to);
    return slot;
}

static bool is_shut_backwards(const tlr_world *world, tmx_edge_wall wall) {
    tlr_edge edges[6];
    size_t count = tlr_world_edges(world, wall.from, edges, 6);
    for (size_t index = 0; index < count; index++)
        if (edges[index].to == wall.to) return edges[index].no_entry;
    return false;
}

/*
 * An edge that is shut each way is a wall. An edge between two passable cells lets units through,
 * as on a bridge.
 */
static tlr_status write_edge(const tmx_canvas *canvas, tlr_world *world, tmx_edge_wall wall) {
    unsigned passable = canvas->flags[wall.from] & canvas->flags[wall.to] & 1 << TLR_TILED_PASSABLE;
    uint32_t blocks = tmx_blocks_of((wall.flags & TMX_STOPS) | passable);
    if (!blocks) return TLR_OK;
    if (wall.flags & TMX_ONE_WAY && !is_shut_backwards(world, wall))
        return tlr_world_set_one_way(world, wall.to, wall.from, true);
    uint32_t slot = slot_of(tlr_world_surface(world), wall);
    blocks |= tlr_world_edge_blocks(world, wall.from, slot);
    return tlr_world_set_edge_blocks(world, wall.from, slot, blocks);
}

/*
 * Writes the walls one by one, so that the space between an infinite map's chunks takes no memory.
 * Returns false, with only some of them written, if more than a 64th of the canvas is painted.
 */
static bool write_few_walls(const tmx_canvas *canvas, tlr_world *world, tlr_status *status) {
    static const uint8_t blank[4096];
    size_t spare = canvas->cell_count / sizeof blank / 64;
    for (size_t first = 0, end; first < canvas->cell_count; first = end) {
        end = canvas->cell_count - first < sizeof blank ? canvas->cell_count : first + sizeof blank;
        if (memcmp(canvas->flags + first, blank, end - first) == 0) continue;
        if (!spare--) return false;
        for (size_t cell = first; cell < end && *status >= 0; cell++)
            if (canvas->flags[cell])
                *status =
                    tlr_world_set_blocks(world, (tlr_cell)cell, tmx_blocks_of(canvas->flags[cell]));
    }
    return true;
}

static tlr_status write_walls(tmx_canvas *canvas, tlr_world *world, bool *out_of_memory) {
    tlr_status status = TLR_OK;
    bool is_blank_open = !canvas->needs_floor && !canvas->needs_tile;
    if (is_blank_open &&
        (!(canvas->all_flags & TMX_STOPS) || write_few_walls(canvas, world, &status)))
        return status;
    uint8_t blocks[256];
    for (unsigned flags = 0; flags < sizeof blocks; flags++) {
        bool lacks_floor = canvas->needs_floor && !(flags >> TLR_TILED_FLOOR & 1);
        blocks[flags] =
            (uint8_t)tmx_blocks_of(flags | (unsigned)lacks_floor << TLR_TILED_IMPASSABLE);
        if (canvas->needs_tile && !(flags & TMX_ON_A_TILE)) blocks[flags] = TLR_BLOCKS_BOTH;
    }
    size_t count = canvas->cell_count;
    uint8_t *flags = canvas->flags, *walls = malloc(count);
    *out_of_memory = !walls;
    if (!walls) return TLR_ERROR_MEMORY;
    for (size_t cell = 0; cell < count; cell++) {
        walls[cell] = blocks[flags[cell]] & TLR_BLOCKS_MOVE;
        flags[cell] = blocks[flags[cell]] & TLR_BLOCKS_SIGHT;
    }
    status = tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, walls, 0, 0);
    free(walls);
    if (status < 0) return status;
    return tlr_world_set_layer(world, TLR_LAYER_BLOCKS_SIGHT, TLR_U8, flags, 0, 0);
}

tlr_status tlri_tmx_write_canvas(tmx_canvas *canvas, tlr_world *world, bool *out_of_memory) {
    tlr_status status = TLR_OK;
    for (size_t index = 0; index < canvas->edge_count && status >= 0; index++)
        status = write_edge(canvas, world, canvas->edges[index]);
    if (status >= 0) status = write_walls(canvas, world, out_of_memory);
    if (status >= 0 && canvas->terrains)
        status = tlr_world_set_layer(world, TLR_LAYER_TERRAIN, TLR_U8, canvas->terrains, 0, 0);
    tlr_layer rivers = TLR_NO_LAYER;
    if (status >= 0 && canvas->rivers) status = tlr_world_add_layer(world, "river", &rivers);
    if (status >= 0 && canvas->rivers)
        status = tlr_world_set_layer(world, rivers, TLR_I8, canvas->rivers, 0, 0);
    if (status < 0 || !canvas->costs) return status;
    for (size_t cell = 0; cell < canvas->cell_count; cell++)
        if (canvas->costs[cell] == 0) canvas->costs[cell] = 1;
    return tlr_world_set_layer(world, TLR_LAYER_COST, TLR_F64, canvas->costs, 0, 0);
}
