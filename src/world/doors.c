/* The layer of doors' kinds. The kind of a door on an edge is stored on both of its half-edges. */
#include "world/doors.h"

#include "world/layer_encoding.h"
#include "world/layer_table.h"
#include "world/walls.h"

static bool reserve_door_kinds(tlr_world *world, bool in_cells, bool on_edges) {
    tlri_doors *doors = &world->doors;
    uint64_t edge_count = tlri_edge_index_count(world->surface) + 1;
    if (!in_cells && !on_edges) return true;
    if (!doors->marked) doors->marked = tlri_new_cell_bits(world);
    if (in_cells && !doors->cells)
        doors->cells = tlri_alloc_zero(&world->allocator, world->cell_count, 1);
    if (on_edges && !doors->edges && edge_count <= SIZE_MAX)
        doors->edges = tlri_alloc_zero(&world->allocator, (size_t)edge_count, 1);
    return doors->marked && (!in_cells || doors->cells) && (!on_edges || doors->edges);
}

bool tlri_doors_reserve(tlr_world *world, bool in_cells, bool on_edges) {
    return reserve_door_kinds(world, in_cells, on_edges) &&
           (!in_cells || tlri_blocks_reserve(world, TLR_BLOCKS_BOTH)) &&
           (!on_edges || tlri_edge_walls_reserve(world, TLR_BLOCKS_BOTH));
}

uint32_t tlr_world_door(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    if (cell >= tlr_world_cell_count(world)) return 0;
    if (slot == TLR_WHOLE_CELL) return tlri_cell_door(world, cell);
    return slot < tlri_degree(world->surface, cell) ? tlri_edge_door(world, cell, slot) : 0;
}

static void mark_cell_of_doors(tlr_world *world, tlr_cell cell) {
    bool any = tlri_cell_door(world, cell);
    for (uint32_t slot = 0; slot < tlri_degree(world->surface, cell); slot++)
        any |= tlri_edge_door(world, cell, slot) != 0;
    if (tlri_bit(world->doors.marked, cell) != any) tlri_flip_bit(world->doors.marked, cell);
}

static void put_door_kind(tlr_world *world, tlr_cell cell, uint32_t slot, uint32_t kind) {
    tlri_doors *doors = &world->doors;
    uint32_t old = tlr_world_door(world, cell, slot);
    if (old == kind) return;
    tlr_step step = {TLR_NO_CELL, 0, false};
    if (slot == TLR_WHOLE_CELL) {
        doors->cells[cell] = (uint8_t)kind;
        doors->cell_count = doors->cell_count + (kind != 0) - (old != 0);
    } else {
        step = tlri_step(world->surface, cell, slot);
        doors->edges[tlri_edge_index(world->surface, cell, slot)] = (uint8_t)kind;
        doors->edge_count = doors->edge_count + (kind != 0) - (old != 0);
    }
    if (step.cell != TLR_NO_CELL) {
        doors->edges[tlri_edge_index(world->surface, step.cell, step.back)] = (uint8_t)kind;
        mark_cell_of_doors(world, step.cell);
    }
    mark_cell_of_doors(world, cell);
    tlri_world_changed(world, TLRI_CHANGED_DOOR, cell, step.cell);
}

tlr_status tlr_world_set_door(tlr_world *world, tlr_cell cell, uint32_t slot, uint32_t kind) {
    if (!world) return TLR_ERROR_ARGUMENT;
    bool in_cell = slot == TLR_WHOLE_CELL;
    tlr_status status = in_cell ? tlri_check_cell(world, cell, "the cell", &world->error)
                                : tlri_check_edge(world, cell, slot, &world->error);
    if (status < 0) return status;
    if (kind > TLR_MAX_DOOR_KIND) {
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                         "%u is no kind of door: the kinds are 1 to %d, and 0 removes a door",
                         (unsigned)kind, TLR_MAX_DOOR_KIND);
    }
    if (!kind && !tlr_world_door(world, cell, slot)) return TLR_OK;
    if (kind && !tlri_doors_reserve(world, in_cell, !in_cell))
        return TLRI_OUT_OF_MEMORY(&world->error);

    /* In this order, a mover that opens the door never meets a plain wall in between. */
    uint32_t blocks = kind ? TLR_BLOCKS_BOTH : 0;
    tlr_world_begin_edits(world);
    if (kind) put_door_kind(world, cell, slot, kind);
    (void)(in_cell ? tlr_world_set_blocks(world, cell, blocks)
                   : tlr_world_set_edge_blocks(world, cell, slot, blocks));
    put_door_kind(world, cell, slot, kind);
    return tlr_world_end_edits(world);
}

/* ---- Copying, saving and loading ---- */

static void destroy_doors(tlr_world *world) {
    TLRI_FREE_ALL(&world->allocator, world->doors.cells, world->doors.edges, world->doors.marked);
}

/* The first cell from `from` on that has a door in it or on an edge, or the number of cells. */
static tlr_cell next_cell_with_door(const tlr_world *world, tlr_cell from) {
    if (!world->doors.marked) return world->cell_count;
    return (tlr_cell)tlri_next_bit(world->doors.marked, from, world->cell_count);
}

static bool reserve_doors_copy(tlr_world *world, const tlri_cell_copy *copy) {
    return reserve_door_kinds(world, copy->source->doors.cell_count,
                              copy->source->doors.edge_count);
}

static void copy_doors(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    for (size_t i = 0; i < copy->count && (world->doors.marked || source->doors.marked); i++) {
        put_door_kind(world, copy->to[i], TLR_WHOLE_CELL, tlri_cell_door(source, copy->from[i]));
        for (uint32_t slot = 0; slot < tlri_degree(world->surface, copy->to[i]); slot++) {
            uint32_t kind = tlri_edge_door(source, copy->from[i], slot);
            if (kind || !copy->only_adds_edges) put_door_kind(world, copy->to[i], slot, kind);
        }
    }
}

static bool clone_doors(tlr_world *world, const tlr_world *source) {
    if (!reserve_door_kinds(world, source->doors.cell_count, source->doors.edge_count))
        return false;
    for (tlr_cell cell = 0; (cell = next_cell_with_door(source, cell)) < world->cell_count; cell++)
        copy_doors(world,
                   &(tlri_cell_copy){.source = source, .from = &cell, .to = &cell, .count = 1});
    return true;
}

/* The doors in cells, and then one entry for each door on an edge, from the side that comes first.
 */
static void save_doors(const tlr_world *world, tlri_writer *writer) {
    const tlri_doors *doors = &world->doors;
    if (!doors->cell_count && !doors->edge_count) return;
    tlri_write_number(writer, doors->cell_count != 0);
    if (doors->cell_count) tlri_encode_values(writer, doors->cells, 1, world->cell_count);
    tlr_cell last = 0;
    for (tlr_cell cell = 0; (cell = next_cell_with_door(world, cell)) < world->cell_count; cell++) {
        for (uint32_t slot = 0; slot < tlri_degree(world->surface, cell); slot++) {
            uint32_t kind = tlri_edge_door(world, cell, slot);
            if (!kind || tlri_step(world->surface, cell, slot).cell < cell) continue;
            tlri_write_number(writer, cell - last);
            tlri_write_number(writer, slot);
            tlri_write_number(writer, kind);
            last = cell;
        }
    }
}

static bool load_doors_in_cells(tlr_world *world, tlri_reader *reader) {
    tlri_doors *doors = &world->doors;
    if (!reserve_door_kinds(world, true, false)) return false;
    tlri_decode_values(reader, doors->cells, 1, world->cell_count, 0, TLR_MAX_DOOR_KIND);
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
        if (!doors->cells[cell]) continue;
        doors->cell_count++;
        tlri_set_bit(doors->marked, cell);
    }
    return true;
}

static tlr_status load_doors(tlr_world *world, tlri_reader *reader) {
    if (tlri_read_number(reader, 1) && !load_doors_in_cells(world, reader)) return TLR_ERROR_MEMORY;
    if (!reserve_door_kinds(world, false, reader->left)) return TLR_ERROR_MEMORY;
    for (tlr_cell cell = 0; reader->left && !reader->failed;) {
        cell += (tlr_cell)tlri_read_number(reader, world->cell_count - 1 - cell);
        uint32_t slot = (uint32_t)tlri_read_number(reader, TLR_MAX_DEGREE);
        uint32_t kind = (uint32_t)tlri_read_number(reader, TLR_MAX_DOOR_KIND);
        reader->failed |= slot >= tlri_degree(world->surface, cell);
        if (!reader->failed) put_door_kind(world, cell, slot, kind);
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_door_layer_ops = {
    "DOOR", destroy_doors, clone_doors, reserve_doors_copy, copy_doors, save_doors, load_doors};
