/* Copying cells between worlds, by way of the table of layers. */
#include "world/cell_copy.h"

#include "world/columns.h"
#include "world/layer_table.h"
#include "world/named_layers.h"

static void copy_all_layers(tlr_world *world, const tlri_cell_copy *copy) {
    tlri_observer *observers = world->observers;
    uint64_t revision = world->revision;
    if (copy->is_large) world->observers = NULL;
    for (const tlri_layer_ops *const *ops = tlri_layer_table; *ops; ops++) {
        if ((*ops)->copy_cells) (*ops)->copy_cells(world, copy);
    }
    world->observers = observers;
    if (copy->is_large && world->revision != revision)
        tlri_world_changed(world, TLRI_CHANGED_ALL, TLR_NO_CELL, TLR_NO_CELL);
}

tlr_status tlri_copy_cells(tlr_world *world, const tlri_cell_copy *copy) {
    tlr_status status = tlri_named_check_copy(world, copy->source);
    if (status >= 0) status = tlri_spans_check_copy(world, copy);
    if (status < 0) return status;
    for (const tlri_layer_ops *const *ops = tlri_layer_table; *ops; ops++) {
        if (!(*ops)->reserve_copy || (*ops)->reserve_copy(world, copy)) continue;
        tlri_named_cancel(world);
        return TLRI_OUT_OF_MEMORY(&world->error);
    }
    tlr_world_begin_edits(world);
    copy_all_layers(world, copy);
    return tlr_world_end_edits(world);
}

tlr_status tlr_world_copy_cells(tlr_world *world, const tlr_world *source, const tlr_cell *cells,
                                size_t count) {
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!source || (count && !cells)) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the source or the cells are NULL");
    }
    if (!tlri_surface_equal(world->surface, source->surface)) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "cells can be copied only between worlds of the same surface");
    }
    for (size_t i = 0; i < count; i++) {
        if (tlri_check_cell(world, cells[i], "a cell to copy", &world->error) < 0)
            return TLR_ERROR_OFF_MAP;
    }
    if (world == source || !count) return TLR_OK;
    return tlri_copy_cells(
        world, &(tlri_cell_copy){.source = source, .from = cells, .to = cells, .count = count});
}

tlr_status tlri_check_parity(tlr_world *world, tlri_offset move, const char *role) {
    tlri_offset parity = world->surface->lattice.parity;
    if (!((move.x & parity.x) ^ (move.y & parity.y))) return TLR_OK;
    return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "on this pattern, %s needs an even %s",
                     role,
                     !parity.y   ? "x"
                     : !parity.x ? "y"
                                 : "sum of x and y");
}

tlr_cell tlri_scrolled_cell(const tlr_surface *surface, tlr_cell cell, tlri_offset by) {
    tlr_coords at = tlri_coords(surface, cell);
    int64_t x = (int64_t)at.x - by.x, y = (int64_t)at.y - by.y;
    if (x < 0 || y < 0 || x >= surface->info.width || y >= surface->info.height) return TLR_NO_CELL;
    return tlri_cell_at(surface, (tlri_place){(int32_t)x, (int32_t)y}, at.level);
}
