#include "world/walls.h"

#include "world/packing.h"
#include "world/parts.h"
#include "world/wall_bits.h"

bool tlri_walls_reserve(tlr_world *world, tlri_wall_kind kind) {
    return world->walls[kind].cells || tlri_wall_bits_create(&world->walls[kind], world);
}

static void put_wall(tlr_world *world, tlri_wall_kind kind, tlr_cell cell, bool blocked) {
    if (tlri_blocked(world, kind, cell) == blocked) return;
    tlri_wall_bits_flip(&world->walls[kind], world, cell);
    tlri_world_changed(world, (tlri_change)(1 << kind), cell, TLR_NO_CELL);
}

static void put_ground(tlr_world *world, tlri_wall_kind kind, tlr_cell cell, bool blocked) {
    uint32_t *stamps = tlri_map_find(&world->walls[kind].stamps, cell);
    if (stamps) {
        *stamps = (*stamps & ~1U) | blocked;
    } else {
        put_wall(world, kind, cell, blocked);
    }
}

static bool reserve_blocks(tlr_world *world, uint32_t blocks) {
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
    if (!reserve_blocks(world, blocks)) return TLRI_OUT_OF_MEMORY(&world->error);
    put_ground(world, TLRI_MOVE, cell, blocks & TLR_BLOCKS_MOVE);
    put_ground(world, TLRI_SIGHT, cell, blocks & TLR_BLOCKS_SIGHT);
    return TLR_OK;
}

uint32_t tlr_world_blocks(const tlr_world *world, tlr_cell cell) {
    if (cell >= tlr_world_cell_count(world)) return TLR_BLOCKS_BOTH;
    return (tlri_blocked(world, TLRI_MOVE, cell) ? TLR_BLOCKS_MOVE : 0U) |
           (tlri_blocked(world, TLRI_SIGHT, cell) ? TLR_BLOCKS_SIGHT : 0U);
}

/* Notes the new ground under each object, and lays the objects over it. */
static void restamp(tlri_map *stamps, uint64_t *cells) {
    for (size_t i = 0; i < stamps->capacity; i++) {
        tlri_map_entry *entry = &stamps->entries[i];
        if (entry->key == TLRI_NO_KEY) continue;
        entry->value = (entry->value & ~1U) | tlri_bit(cells, entry->key);
        tlri_set_bit(cells, entry->key);
    }
}

void tlri_walls_replace(tlr_world *world, tlri_wall_kind kind, uint64_t *cells) {
    tlri_walls *walls = &world->walls[kind];
    size_t word_count = tlri_words_for(world->cell_count);
    restamp(&walls->stamps, cells);
    uint64_t changes = 0;
    for (size_t i = 0; i < word_count; i++) {
        changes += (uint64_t)tlri_count_bits(cells[i] ^ walls->cells[i]);
    }
    if (tlri_is_small_edit(world, changes)) {
        for (size_t i = 0; i < word_count; i++) {
            for (uint64_t bits = cells[i] ^ walls->cells[i]; bits; bits &= bits - 1) {
                tlr_cell cell = (tlr_cell)(i * 64) + (tlr_cell)tlri_lowest_bit(bits);
                put_wall(world, kind, cell, tlri_bit(cells, cell));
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

bool tlri_stamps_reserve(tlr_world *world, uint32_t blocks, size_t more_cells) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        tlri_map *stamps = &world->walls[kind].stamps;
        if (blocks >> kind & 1 &&
            !tlri_map_reserve(stamps, &world->allocator, stamps->count + more_cells)) {
            return false;
        }
    }
    return reserve_blocks(world, blocks);
}

void tlri_stamp(tlr_world *world, tlr_cell cell, uint32_t blocks) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        if (!(blocks >> kind & 1)) continue;
        tlri_map *stamps = &world->walls[kind].stamps;
        const uint32_t *before = tlri_map_find(stamps, cell);
        tlri_map_put(stamps, cell, 2 + (before ? *before : tlri_blocked(world, kind, cell)));
        put_wall(world, kind, cell, true);
    }
}

void tlri_unstamp(tlr_world *world, tlr_cell cell, uint32_t blocks) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        if (!(blocks >> kind & 1)) continue;
        tlri_map *stamps = &world->walls[kind].stamps;
        uint32_t left = *tlri_map_find(stamps, cell) -= 2;
        if (left >= 2) continue;
        tlri_map_remove(stamps, cell);
        put_wall(world, kind, cell, left);
    }
}

static void destroy_walls(tlr_world *world) {
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        tlri_wall_bits_destroy(&world->walls[kind], world);
        tlri_map_destroy(&world->walls[kind].stamps, &world->allocator);
    }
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
    return true;
}

static bool reserve_walls_copy(tlr_world *world, const tlr_world *source, const tlr_cell *cells,
                               size_t count) {
    (void)cells, (void)count;
    return reserve_blocks(world, wall_kinds_in_use(source));
}

static void copy_walls(tlr_world *world, const tlr_world *source, const tlr_cell *cells,
                       size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_ground(world, TLRI_MOVE, cells[i], tlri_blocked(source, TLRI_MOVE, cells[i]));
        put_ground(world, TLRI_SIGHT, cells[i], tlri_blocked(source, TLRI_SIGHT, cells[i]));
    }
}

/* Objects are not saved, so neither is what they block. */
static uint64_t ground_word(const void *context, size_t index) {
    const tlri_walls *walls = context;
    uint64_t word = walls->cells[index];
    for (uint64_t bits = walls->stamps.count ? word : 0; bits; bits &= bits - 1) {
        int bit = tlri_lowest_bit(bits);
        const uint32_t *stamps =
            tlri_map_find(&walls->stamps, (uint32_t)(index * 64) + (uint32_t)bit);
        if (stamps && !(*stamps & 1)) word ^= UINT64_C(1) << bit;
    }
    return word;
}

static bool has_ground_walls(const tlr_world *world, tlri_wall_kind kind) {
    for (size_t i = 0; world->walls[kind].count && i < tlri_words_for(world->cell_count); i++) {
        if (ground_word(&world->walls[kind], i)) return true;
    }
    return false;
}

static void save_walls(const tlr_world *world, tlri_writer *writer) {
    uint32_t kinds = (has_ground_walls(world, TLRI_MOVE) ? TLR_BLOCKS_MOVE : 0U) |
                     (has_ground_walls(world, TLRI_SIGHT) ? TLR_BLOCKS_SIGHT : 0U);
    if (kinds) tlri_write_number(writer, kinds);
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS; kind++) {
        tlri_bit_source source = {ground_word, &world->walls[kind], world->cell_count};
        if (kinds >> kind & 1) tlri_pack_bits(writer, &source);
    }
}

static tlr_status load_walls(tlr_world *world, tlri_reader *reader) {
    uint64_t kinds = tlri_read_number(reader, TLR_BLOCKS_BOTH);
    for (tlri_wall_kind kind = 0; kind < TLRI_WALL_KINDS && !reader->failed; kind++) {
        if (!(kinds >> kind & 1)) continue;
        uint64_t *cells = tlri_new_cell_bits(world);
        if (cells) tlri_unpack_bits(reader, cells, world->cell_count);
        if (reader->failed) {
            tlri_free(&world->allocator, cells);
        } else if (!adopt_walls(world, kind, cells)) {
            return TLR_ERROR_MEMORY;
        }
    }
    return TLR_OK;
}

const tlri_part tlri_walls_part = {"WALL",     destroy_walls, clone_walls, reserve_walls_copy,
                                   copy_walls, save_walls,    load_walls};
