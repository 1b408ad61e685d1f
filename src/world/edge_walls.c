/* The layer of walls on edges. Each wall is a bit on both of the half-edges that it joins. */
#include "world/layer_table.h"
#include "world/walls.h"

static size_t edge_words(const tlr_world *world) {
    return tlri_words_for(tlri_edge_index_count(world->surface));
}

bool tlri_edge_walls_reserve(tlr_world *world, uint32_t blocks) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        tlri_edge_walls *edges = &world->edges[kind];
        if (!(blocks >> kind & 1) || edges->bits) continue;
        edges->bits = tlri_alloc_zero(&world->allocator, edge_words(world), sizeof(uint64_t));
        if (!edges->bits) return false;
    }
    return true;
}

static void put_edge(tlr_world *world, tlr_cell cell, uint32_t slot, uint32_t blocks) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        bool blocked = blocks >> kind & 1;
        if (tlri_edge_blocked(world, kind, cell, slot) == blocked) continue;
        tlri_edge_walls *edges = &world->edges[kind];
        tlr_step step = tlri_step(world->surface, cell, slot);
        tlri_flip_bit(edges->bits, tlri_edge_index(world->surface, cell, slot));
        if (step.cell != TLR_NO_CELL) {
            tlri_flip_bit(edges->bits, tlri_edge_index(world->surface, step.cell, step.back));
        }
        edges->count = blocked ? edges->count + 1 : edges->count - 1;
        tlri_world_changed(world, (tlri_change)(TLRI_CHANGED_MOVE_EDGE << kind), cell, step.cell);
    }
}

tlr_status tlri_check_edge(const tlr_world *world, tlr_cell cell, uint32_t slot, tlr_error *error) {
    tlr_status status = tlri_check_cell(world, cell, "the cell", error);
    if (status < 0 || slot < tlri_degree(world->surface, cell)) return status;
    return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                     "the cell has %u slots, counted from 0, so it has no slot %u",
                     tlri_degree(world->surface, cell), slot);
}

tlr_status tlr_world_set_edge_blocks(tlr_world *world, tlr_cell cell, uint32_t slot,
                                     uint32_t blocks) {
    tlr_status status = tlri_check_blocks(world, cell, blocks);
    if (status == TLR_OK) status = tlri_check_edge(world, cell, slot, &world->error);
    if (status < 0) return status;
    if (!tlri_edge_walls_reserve(world, blocks)) return TLRI_OUT_OF_MEMORY(&world->error);
    put_edge(world, cell, slot, blocks);
    return TLR_OK;
}

uint32_t tlr_world_edge_blocks(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    if (slot >= tlr_surface_degree(tlr_world_surface(world), cell)) return TLR_BLOCKS_BOTH;
    return (tlri_edge_blocked(world, TLRI_MOVE, cell, slot) ? TLR_BLOCKS_MOVE : 0U) |
           (tlri_edge_blocked(world, TLRI_SIGHT, cell, slot) ? TLR_BLOCKS_SIGHT : 0U);
}

static void destroy_edges(tlr_world *world) {
    tlri_free(&world->allocator, world->edges[TLRI_MOVE].bits);
    tlri_free(&world->allocator, world->edges[TLRI_SIGHT].bits);
}

static uint32_t edge_kinds_in_use(const tlr_world *world) {
    return (world->edges[TLRI_MOVE].count ? TLR_BLOCKS_MOVE : 0U) |
           (world->edges[TLRI_SIGHT].count ? TLR_BLOCKS_SIGHT : 0U);
}

static bool clone_edges(tlr_world *world, const tlr_world *source) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        const tlri_edge_walls *edges = &source->edges[kind];
        if (!edges->count) continue;
        uint64_t *bits =
            tlri_duplicate(&world->allocator, edges->bits, edge_words(world), sizeof *bits);
        if (!bits) return false;
        world->edges[kind] = (tlri_edge_walls){bits, edges->count};
    }
    return true;
}

static bool reserve_edges_copy(tlr_world *world, const tlri_cell_copy *copy) {
    return tlri_edge_walls_reserve(world, edge_kinds_in_use(copy->source));
}

static void copy_edges(tlr_world *world, const tlri_cell_copy *copy) {
    if (!edge_kinds_in_use(world) && !edge_kinds_in_use(copy->source)) return;
    for (size_t i = 0; i < copy->count; i++) {
        for (uint32_t slot = 0; slot < tlri_degree(world->surface, copy->to[i]); slot++) {
            uint32_t blocks = tlr_world_edge_blocks(copy->source, copy->from[i], slot);
            if (blocks || !copy->only_adds_edges) put_edge(world, copy->to[i], slot, blocks);
        }
    }
}

/* One entry for each walled edge, from the side that comes first. */
static void save_edges(const tlr_world *world, tlri_writer *writer) {
    if (!edge_kinds_in_use(world)) return;
    tlr_cell last = 0;
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
        for (uint32_t slot = 0; slot < tlri_degree(world->surface, cell); slot++) {
            uint32_t blocks = tlr_world_edge_blocks(world, cell, slot);
            if (!blocks) continue;
            tlr_step step = tlri_step(world->surface, cell, slot);
            if (step.cell < cell) continue;
            tlri_write_number(writer, cell - last);
            tlri_write_number(writer, slot * 4 + blocks);
            last = cell;
        }
    }
}

static tlr_status load_edges(tlr_world *world, tlri_reader *reader) {
    for (tlr_cell cell = 0; reader->left && !reader->failed;) {
        cell += (tlr_cell)tlri_read_number(reader, world->cell_count - 1 - cell);
        uint32_t wall = (uint32_t)tlri_read_number(reader, TLR_MAX_DEGREE * 4);
        tlr_status status = tlr_world_set_edge_blocks(world, cell, wall / 4, wall % 4);
        if (status == TLR_ERROR_MEMORY) return status;
        if (status < 0) reader->failed = true;
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_edge_layer_ops = {
    "EDGE", destroy_edges, clone_edges, reserve_edges_copy, copy_edges, save_edges, load_edges};
