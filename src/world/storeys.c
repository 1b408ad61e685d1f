/* The layer of storeys: their height, and a bit for each cell that has no floor. */
#include "world/buildings.h"
#include "world/layer_table.h"

static void put_storey_height(tlr_world *world, int32_t height) {
    if (world->storeys.height == height) return;
    world->storeys.height = height;
    tlri_world_changed(world, TLRI_CHANGED_COVER, TLR_NO_CELL, TLR_NO_CELL);
}

tlr_status tlr_world_set_storey_height(tlr_world *world, int32_t height) {
    if (!world) return TLR_ERROR_ARGUMENT;
    const tlr_surface_info *info = &world->surface->info;
    if (height < 0)
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "a storey's height cannot be negative");
    if (height && tlri_cells_of_a_level(world) == world->cell_count) {
        return TLRI_FAIL(&world->error, TLR_ERROR_UNSUPPORTED,
                         "storeys need a flat world of at least two levels");
    }
    if ((int64_t)height * info->levels > TLR_MAX_ELEVATION) {
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                         "%ld storeys of height %ld would pass the limit of %ld",
                         (long)info->levels, (long)height, (long)TLR_MAX_ELEVATION);
    }
    put_storey_height(world, height);
    return TLR_OK;
}

int32_t tlr_world_storey_height(const tlr_world *world) {
    return world ? world->storeys.height : 0;
}

static bool reserve_holes(tlr_world *world) {
    if (!world->storeys.holes) world->storeys.holes = tlri_new_cell_bits(world);
    return world->storeys.holes;
}

static void put_hole(tlr_world *world, tlr_cell cell, bool hole) {
    if (tlri_lacks_floor(world, cell) == hole) return;
    tlri_flip_bit(world->storeys.holes, cell);
    world->storeys.hole_count += hole ? 1 : UINT32_MAX;
    tlri_world_changed(world, TLRI_CHANGED_COVER, cell, TLR_NO_CELL);
}

tlr_status tlr_world_set_floor(tlr_world *world, tlr_cell cell, bool present) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_cell(world, cell, "the cell", &world->error);
    if (status < 0 || tlri_lacks_floor(world, cell) != present) return status;
    if (cell < tlri_cells_of_a_level(world)) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "only a cell above level 0 can be without a floor");
    }
    if (!reserve_holes(world)) return TLRI_OUT_OF_MEMORY(&world->error);
    uint32_t blocks = tlr_world_ground_blocks(world, cell);
    if (!present || blocks == TLR_BLOCKS_MOVE)
        status = tlr_world_set_blocks(world, cell, present ? 0 : blocks | TLR_BLOCKS_MOVE);
    if (status == TLR_OK) put_hole(world, cell, !present);
    return status;
}

bool tlr_world_has_floor(const tlr_world *world, tlr_cell cell) {
    return cell < tlr_world_cell_count(world) && !tlri_lacks_floor(world, cell);
}

static void destroy_storeys(tlr_world *world) {
    tlri_free(&world->allocator, world->storeys.holes);
}

static bool clone_storeys(tlr_world *world, const tlr_world *source) {
    world->storeys.height = source->storeys.height;
    if (!source->storeys.hole_count) return true;
    if (!reserve_holes(world)) return false;
    memcpy(world->storeys.holes, source->storeys.holes,
           tlri_words_for(world->cell_count) * sizeof(uint64_t));
    world->storeys.hole_count = source->storeys.hole_count;
    return true;
}

static bool reserve_storeys_copy(tlr_world *world, const tlri_cell_copy *copy) {
    return !copy->source->storeys.hole_count || reserve_holes(world);
}

/* A world that has no storeys takes the height of the source's, as a player's memory needs. */
static void copy_storeys(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    if (!world->storeys.height) put_storey_height(world, source->storeys.height);
    for (size_t i = 0; i < copy->count && (world->storeys.hole_count || source->storeys.hole_count);
         i++)
        put_hole(world, copy->to[i], tlri_lacks_floor(source, copy->from[i]));
}

/* The height, and then the lengths of the runs of floors and of holes in turn, above level 0. */
static void save_storeys(const tlr_world *world, tlri_writer *writer) {
    if (!world->storeys.height && !world->storeys.hole_count) return;
    tlri_write_number(writer, (uint64_t)world->storeys.height);
    bool holes = false;
    for (tlr_cell cell = tlri_cells_of_a_level(world); cell < world->cell_count; holes = !holes) {
        tlr_cell first = cell;
        while (cell < world->cell_count && tlri_lacks_floor(world, cell) == holes) cell++;
        tlri_write_number(writer, cell - first);
    }
}

static tlr_status load_storeys(tlr_world *world, tlri_reader *reader) {
    if (tlr_world_set_storey_height(world, (int32_t)tlri_read_number(reader, INT32_MAX)) < 0)
        reader->failed = true;
    bool holes = false;
    for (tlr_cell cell = tlri_cells_of_a_level(world); cell < world->cell_count && !reader->failed;
         holes = !holes) {
        tlr_cell end = cell + (tlr_cell)tlri_read_number(reader, world->cell_count - cell);
        if (holes && !reserve_holes(world)) return TLR_ERROR_MEMORY;
        for (; holes && cell < end; cell++) put_hole(world, cell, true);
        cell = end;
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_storey_layer_ops = {
    "STRY",       destroy_storeys, clone_storeys, reserve_storeys_copy,
    copy_storeys, save_storeys,    load_storeys};
