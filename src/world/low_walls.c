/* The layer of low walls. Each is stored on both of the half-edges that it joins. */
#include "world/buildings.h"
#include "world/layer_table.h"

static bool reserve_low_walls(tlr_world *world) {
    uint64_t count = tlri_edge_index_count(world->surface) + 1;
    if (!world->low_walls.edges && count <= SIZE_MAX)
        world->low_walls.edges =
            tlri_alloc_zero(&world->allocator, (size_t)count, sizeof(uint16_t));
    return world->low_walls.edges;
}

static void put_low_wall(tlr_world *world, tlr_cell cell, uint32_t slot, uint32_t stored) {
    tlri_low_walls *walls = &world->low_walls;
    uint32_t old = tlri_stored_low_wall(world, cell, slot);
    if (old == stored) return;
    tlr_step step = tlri_step(world->surface, cell, slot);
    walls->edges[tlri_edge_index(world->surface, cell, slot)] = (uint16_t)stored;
    if (step.cell != TLR_NO_CELL)
        walls->edges[tlri_edge_index(world->surface, step.cell, step.back)] = (uint16_t)stored;
    walls->count = walls->count + (stored != 0) - (old != 0);
    tlri_world_changed(world, TLRI_CHANGED_COVER, cell, step.cell);
}

tlr_status tlr_world_set_low_wall(tlr_world *world, tlr_cell cell, uint32_t slot,
                                  tlr_low_wall wall) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_edge(world, cell, slot, &world->error);
    if (status < 0) return status;
    if (wall.height < 0 || wall.height > TLR_MAX_LOW_WALL_HEIGHT) {
        return TLRI_FAIL(&world->error, wall.height < 0 ? TLR_ERROR_ARGUMENT : TLR_ERROR_LIMIT,
                         "a low wall's height must lie between 0 and %d, and is %ld",
                         TLR_MAX_LOW_WALL_HEIGHT, (long)wall.height);
    }
    if (wall.height && !reserve_low_walls(world)) return TLRI_OUT_OF_MEMORY(&world->error);
    put_low_wall(world, cell, slot,
                 (uint32_t)wall.height | (wall.height && wall.see_through ? TLRI_SEE_THROUGH : 0U));
    return TLR_OK;
}

tlr_low_wall tlr_world_low_wall(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    bool exists = slot < tlr_surface_degree(tlr_world_surface(world), cell);
    uint32_t stored = exists ? tlri_stored_low_wall(world, cell, slot) : 0;
    return (tlr_low_wall){(int32_t)(stored & TLR_MAX_LOW_WALL_HEIGHT), stored >= TLRI_SEE_THROUGH};
}

int32_t tlri_opaque_low_wall_top(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    int32_t top = INT32_MIN, deepest = tlri_storeys_below_edge(world, cell, slot);
    for (int32_t depth = 0; depth <= deepest; depth++, cell = tlri_cell_below(world, cell)) {
        uint32_t stored = tlri_stored_low_wall(world, cell, slot);
        if (!stored || (stored & TLRI_SEE_THROUGH)) continue;
        tlr_cell next = tlri_step(world->surface, cell, slot).cell;
        int32_t own = tlri_low_wall_top(world, stored, cell, next) - depth * world->storeys.height;
        if (depth == 0 || own > 0) top = TLRI_MAX(top, own);
    }
    return top;
}

static void destroy_low_walls(tlr_world *world) {
    tlri_free(&world->allocator, world->low_walls.edges);
}

static bool clone_low_walls(tlr_world *world, const tlr_world *source) {
    if (!source->low_walls.count) return true;
    if (!reserve_low_walls(world)) return false;
    memcpy(world->low_walls.edges, source->low_walls.edges,
           (size_t)tlri_edge_index_count(world->surface) * sizeof(uint16_t));
    world->low_walls.count = source->low_walls.count;
    return true;
}

static bool reserve_low_walls_copy(tlr_world *world, const tlri_cell_copy *copy) {
    return !copy->source->low_walls.count || reserve_low_walls(world);
}

static void copy_low_walls(tlr_world *world, const tlri_cell_copy *copy) {
    for (size_t i = 0; i < copy->count && (world->low_walls.count || copy->source->low_walls.count);
         i++) {
        for (uint32_t slot = 0; slot < tlri_degree(world->surface, copy->to[i]); slot++) {
            uint32_t stored = tlri_stored_low_wall(copy->source, copy->from[i], slot);
            if (stored || !copy->only_adds_edges) put_low_wall(world, copy->to[i], slot, stored);
        }
    }
}

/* One entry for each low wall, from the side that comes first. */
static void save_low_walls(const tlr_world *world, tlri_writer *writer) {
    tlr_cell last = 0;
    for (tlr_cell cell = 0; world->low_walls.count && cell < world->cell_count; cell++) {
        for (uint32_t slot = 0; slot < tlri_degree(world->surface, cell); slot++) {
            tlr_low_wall wall = tlr_world_low_wall(world, cell, slot);
            if (!wall.height || tlri_step(world->surface, cell, slot).cell < cell) continue;
            tlri_write_number(writer, cell - last);
            tlri_write_number(writer, 2 * slot + wall.see_through);
            tlri_write_number(writer, (uint64_t)wall.height);
            last = cell;
        }
    }
}

static tlr_status load_low_walls(tlr_world *world, tlri_reader *reader) {
    for (tlr_cell cell = 0; reader->left && !reader->failed;) {
        cell += (tlr_cell)tlri_read_number(reader, world->cell_count - 1 - cell);
        uint32_t edge = (uint32_t)tlri_read_number(reader, 2 * TLR_MAX_DEGREE);
        tlr_low_wall wall = {(int32_t)tlri_read_number(reader, TLR_MAX_LOW_WALL_HEIGHT), edge % 2};
        tlr_status status = tlr_world_set_low_wall(world, cell, edge / 2, wall);
        if (status == TLR_ERROR_MEMORY) return status;
        if (status < 0) reader->failed = true;
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_low_wall_layer_ops = {
    "LOWW",         destroy_low_walls, clone_low_walls, reserve_low_walls_copy,
    copy_low_walls, save_low_walls,    load_low_walls};
