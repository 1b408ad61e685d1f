#include "world/walls.h"

#include "world/layer_encoding.h"
#include "world/layer_table.h"
#include "world/objects.h"
#include "world/wall_bits.h"

bool tlri_walls_reserve(tlr_world *world, tlri_wall_kind kind) {
    return world->walls[kind].cells || tlri_wall_bits_create(&world->walls[kind], world);
}

bool tlri_blocks_reserve(tlr_world *world, uint32_t blocks) {
    return (!(blocks & TLR_BLOCKS_MOVE) || tlri_walls_reserve(world, TLRI_MOVE)) &&
           (!(blocks & TLR_BLOCKS_SIGHT) || tlri_walls_reserve(world, TLRI_SIGHT));
}

tlr_status tlri_check_blocks(tlr_world *world, tlr_cell cell, uint32_t blocks) {
    if (!world) return TLR_ERROR_ARGUMENT;
    if (blocks > TLR_BLOCKS_BOTH) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "%u is not a mix of TLR_BLOCKS_MOVE and TLR_BLOCKS_SIGHT", blocks);
    }
    return tlri_check_cell(world, cell, "the cell", &world->error);
}

tlr_status tlr_world_set_blocks(tlr_world *world, tlr_cell cell, uint32_t blocks) {
    tlr_status status = tlri_check_blocks(world, cell, blocks);
    if (status < 0) return status;
    if (!tlri_blocks_reserve(world, blocks)) return TLRI_OUT_OF_MEMORY(&world->error);
    tlri_put_ground(world, cell, blocks);
    return TLR_OK;
}

uint32_t tlr_world_blocks(const tlr_world *world, tlr_cell cell) {
    if (cell >= tlr_world_cell_count(world)) return TLR_BLOCKS_BOTH;
    return tlri_wall_mix(world, cell) |
           (tlri_holds_moving_object(world, cell) ? TLR_BLOCKS_MOVE : 0U);
}

uint32_t tlr_world_ground_blocks(const tlr_world *world, tlr_cell cell) {
    return cell < tlr_world_cell_count(world) ? tlri_ground_blocks(world, cell) : TLR_BLOCKS_BOTH;
}

void tlri_walls_replace(tlr_world *world, tlri_wall_kind kind, uint64_t *cells) {
    tlri_walls *walls = &world->walls[kind];
    size_t word_count = tlri_words_for(world->cell_count);
    tlri_objects_overlay(world, kind, cells);
    uint64_t changes = 0;
    for (size_t i = 0; i < word_count; i++) {
        changes += (uint64_t)tlri_count_bits(cells[i] ^ walls->cells[i]);
    }
    if (tlri_is_small_edit(world, changes)) {
        for (size_t i = 0; i < word_count; i++) {
            for (uint64_t bits = cells[i] ^ walls->cells[i]; bits; bits &= bits - 1) {
                tlr_cell cell = (tlr_cell)(i * 64) + (tlr_cell)tlri_lowest_bit(bits);
                tlri_wall_bits_flip(walls, world, cell);
                tlri_world_changed(world, (tlri_change)(1 << kind), cell, TLR_NO_CELL);
            }
        }
        tlri_free(&world->allocator, cells);
        return;
    }
    tlri_free(&world->allocator, walls->cells);
    walls->cells = cells;
    tlri_wall_bits_replaced(walls, world);
    tlri_world_changed(world, (tlri_change)(1 << kind), TLR_NO_CELL, TLR_NO_CELL);
}

static void destroy_walls(tlr_world *world) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        tlri_wall_bits_destroy(&world->walls[kind], world);
    }
    tlri_objects_destroy(world);
}

/* Takes ownership of `cells`, which is NULL if memory ran out. */
static bool adopt_walls(tlr_world *world, tlri_wall_kind kind, uint64_t *cells) {
    if (!cells || !tlri_walls_reserve(world, kind)) {
        tlri_free(&world->allocator, cells);
        return false;
    }
    tlri_walls_replace(world, kind, cells);
    return true;
}

static uint32_t wall_kinds_in_use(const tlr_world *world) {
    return (world->walls[TLRI_MOVE].count ? TLR_BLOCKS_MOVE : 0U) |
           (world->walls[TLRI_SIGHT].count ? TLR_BLOCKS_SIGHT : 0U);
}

static bool clone_walls(tlr_world *world, const tlr_world *source) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        if (!source->walls[kind].count) continue;
        uint64_t *cells = tlri_duplicate(&world->allocator, source->walls[kind].cells,
                                         tlri_words_for(world->cell_count), sizeof *cells);
        if (!adopt_walls(world, kind, cells)) return false;
    }
    return tlri_objects_clone(world, source);
}

static bool reserve_walls_copy(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    return tlri_blocks_reserve(world, wall_kinds_in_use(source)) &&
           (!source->objects.moving_count || tlri_moving_objects_reserve(world)) &&
           tlri_objects_reserve(world, TLRI_MIN(copy->count, source->objects.record_of.count));
}

static void copy_walls(tlr_world *world, const tlri_cell_copy *copy) {
    for (size_t i = 0; i < copy->count; i++)
        tlri_copy_ground_and_objects(world, copy->source, copy->from[i], copy->to[i]);
}

typedef struct ground_layer {
    const tlr_world *world;
    tlri_wall_kind kind;
} ground_layer;

/* A word of the wall bits, without those that only objects set. */
static uint64_t ground_word(const void *context, size_t index) {
    const ground_layer *layer = context;
    const tlr_world *world = layer->world;
    uint64_t word = world->walls[layer->kind].cells[index];
    for (uint64_t bits = world->objects.blocked[layer->kind] ? word : 0; bits; bits &= bits - 1) {
        int bit = tlri_lowest_bit(bits);
        uint32_t ground = tlri_ground_blocks(world, (tlr_cell)(index * 64) + (tlr_cell)bit);
        if (!(ground >> layer->kind & 1)) word ^= UINT64_C(1) << bit;
    }
    return word;
}

static void save_walls(const tlr_world *world, tlri_writer *writer) {
    uint32_t kinds = (tlri_ground_wall_count(world, TLRI_MOVE) ? TLR_BLOCKS_MOVE : 0U) |
                     (tlri_ground_wall_count(world, TLRI_SIGHT) ? TLR_BLOCKS_SIGHT : 0U);
    if (kinds) tlri_write_number(writer, kinds);
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        ground_layer layer = {world, kind};
        tlri_bit_source source = {ground_word, &layer, world->cell_count};
        if (kinds >> kind & 1) tlri_encode_bits(writer, &source);
    }
}

static tlr_status load_walls(tlr_world *world, tlri_reader *reader) {
    uint64_t kinds = tlri_read_number(reader, TLR_BLOCKS_BOTH);
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS && !reader->failed; kind++) {
        if (!(kinds >> kind & 1)) continue;
        uint64_t *cells = tlri_new_cell_bits(world);
        if (cells) tlri_decode_bits(reader, cells, world->cell_count);
        if (reader->failed) {
            tlri_free(&world->allocator, cells);
        } else if (!adopt_walls(world, kind, cells)) {
            return TLR_ERROR_MEMORY;
        }
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_wall_layer_ops = {
    "WALL", destroy_walls, clone_walls, reserve_walls_copy, copy_walls, save_walls, load_walls};
