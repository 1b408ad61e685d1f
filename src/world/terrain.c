#include "world/terrain.h"

#include "world/layer_encoding.h"
#include "world/layer_table.h"
#include "world/names.h"

bool tlri_terrain_reserve(tlr_world *world) {
    if (world->terrain) return true;
    uint8_t *cells = tlri_alloc_zero(&world->allocator, world->cell_count, 1);
    tlri_terrain_kind *kinds =
        cells ? tlri_alloc_zero(&world->allocator, TLR_MAX_TERRAINS, sizeof *kinds) : NULL;
    if (!kinds) {
        tlri_free(&world->allocator, cells);
        return false;
    }
    kinds[0].count = world->cell_count;
    world->terrain = cells;
    world->terrain_kinds = kinds;
    return true;
}

void tlri_put_terrain(tlr_world *world, tlr_cell cell, uint32_t terrain) {
    if (tlri_terrain(world, cell) == terrain) return;
    world->terrain_kinds[world->terrain[cell]].count--;
    world->terrain_kinds[terrain].count++;
    world->terrain[cell] = (uint8_t)terrain;
    tlri_world_changed(world, TLRI_CHANGED_TERRAIN, cell, TLR_NO_CELL);
}

void tlri_terrain_replaced(tlr_world *world) {
    tlri_terrain_kind *kinds = world->terrain_kinds;
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) kinds[terrain].count = 0;
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) kinds[world->terrain[cell]].count++;
    tlri_world_changed(world, TLRI_CHANGED_TERRAIN, TLR_NO_CELL, TLR_NO_CELL);
}

static tlr_status check_terrain_number(tlr_world *world, uint32_t terrain) {
    if (!world) return TLR_ERROR_ARGUMENT;
    if (terrain < TLR_MAX_TERRAINS) return TLR_OK;
    return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT, "the terrain is %u, and must be below %d",
                     terrain, TLR_MAX_TERRAINS);
}

tlr_status tlr_world_set_terrain(tlr_world *world, tlr_cell cell, uint32_t terrain) {
    tlr_status status = check_terrain_number(world, terrain);
    if (status >= 0) status = tlri_check_cell(world, cell, "the cell", &world->error);
    if (status < 0) return status;
    if (terrain && !tlri_terrain_reserve(world)) return TLRI_OUT_OF_MEMORY(&world->error);
    tlri_put_terrain(world, cell, terrain);
    return TLR_OK;
}

uint32_t tlr_world_terrain(const tlr_world *world, tlr_cell cell) {
    return cell < tlr_world_cell_count(world) ? tlri_terrain(world, cell) : 0;
}

tlr_status tlr_world_define_terrain(tlr_world *world, uint32_t terrain, const char *name,
                                    uint32_t flags) {
    tlr_status status = check_terrain_number(world, terrain);
    if (status >= 0) status = tlri_check_name(world, name);
    if (status < 0) return status;
    if (flags > TLR_TERRAIN_WATER) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "%u is not a mix of TLR_TERRAIN_* flags", flags);
    }
    char *copy = tlri_terrain_reserve(world) ? tlri_copy_name(world, name) : NULL;
    if (!copy) return TLRI_OUT_OF_MEMORY(&world->error);
    tlri_terrain_kind *kind = &world->terrain_kinds[terrain];
    tlri_free(&world->allocator, kind->name);
    kind->name = copy;
    kind->flags = flags;
    return TLR_OK;
}

const char *tlr_world_terrain_name(const tlr_world *world, uint32_t terrain) {
    if (!world || !world->terrain || terrain >= TLR_MAX_TERRAINS) return NULL;
    return world->terrain_kinds[terrain].name;
}

uint32_t tlr_world_terrain_flags(const tlr_world *world, uint32_t terrain) {
    return tlr_world_terrain_name(world, terrain) ? world->terrain_kinds[terrain].flags : 0;
}

static void destroy_terrain(tlr_world *world) {
    if (!world->terrain) return;
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        tlri_free(&world->allocator, world->terrain_kinds[terrain].name);
        tlri_free(&world->allocator, world->terrain_kinds[terrain].reserved_name);
    }
    tlri_free(&world->allocator, world->terrain_kinds);
    tlri_free(&world->allocator, world->terrain);
}

static bool clone_terrain(tlr_world *world, const tlr_world *source) {
    if (!source->terrain) return true;
    if (!tlri_terrain_reserve(world)) return false;
    memcpy(world->terrain, source->terrain, world->cell_count);
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        tlri_terrain_kind kind = source->terrain_kinds[terrain];
        kind.reserved_name = NULL;
        if (kind.name) {
            kind.name = tlri_copy_name(world, kind.name);
            if (!kind.name) return false;
        }
        world->terrain_kinds[terrain] = kind;
    }
    return true;
}

static bool lacks_name(const tlr_world *world, const tlr_world *source, uint32_t terrain) {
    return source->terrain_kinds[terrain].name && !world->terrain_kinds[terrain].name;
}

static bool reserve_terrain_copy(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    if (!source->terrain) return true;
    if (!tlri_terrain_reserve(world)) return false;
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        if (!lacks_name(world, source, terrain)) continue;
        tlri_terrain_kind *kind = &world->terrain_kinds[terrain];
        tlri_free(&world->allocator, kind->reserved_name);
        kind->reserved_name = tlri_copy_name(world, source->terrain_kinds[terrain].name);
        if (!kind->reserved_name) return false;
    }
    return true;
}

static void copy_terrain(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    for (uint32_t terrain = 0; source->terrain && terrain < TLR_MAX_TERRAINS; terrain++) {
        if (!lacks_name(world, source, terrain)) continue;
        tlri_terrain_kind *kind = &world->terrain_kinds[terrain];
        kind->name = kind->reserved_name;
        kind->reserved_name = NULL;
        kind->flags = source->terrain_kinds[terrain].flags;
    }
    for (size_t i = 0; i < copy->count; i++) {
        tlri_put_terrain(world, copy->to[i], tlri_terrain(source, copy->from[i]));
    }
}

static void save_terrain(const tlr_world *world, tlri_writer *writer) {
    uint32_t named = 0;
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        named += tlr_world_terrain_name(world, terrain) != NULL;
    }
    if (!named && !tlri_terrain_count(world)) return;
    tlri_write_number(writer, named);
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        const tlri_terrain_kind *kind = &world->terrain_kinds[terrain];
        if (!kind->name) continue;
        tlri_write_number(writer, terrain);
        tlri_write_number(writer, kind->flags);
        tlri_encode_name(writer, kind->name);
    }
    tlri_encode_values(writer, world->terrain, 1, world->cell_count);
}

static tlr_status load_terrain(tlr_world *world, tlri_reader *reader) {
    if (!tlri_terrain_reserve(world)) return TLR_ERROR_MEMORY;
    for (uint64_t named = tlri_read_number(reader, TLR_MAX_TERRAINS); named; named--) {
        uint32_t terrain = (uint32_t)tlri_read_number(reader, TLR_MAX_TERRAINS - 1);
        uint32_t flags = (uint32_t)tlri_read_number(reader, TLR_TERRAIN_WATER);
        char name[TLR_MAX_NAME_BYTES + 1];
        tlri_decode_name(reader, name);
        if (reader->failed) return TLR_OK;
        tlr_status status = tlr_world_define_terrain(world, terrain, name, flags);
        if (status < 0) return status;
    }
    tlri_decode_values(reader, world->terrain, 1, world->cell_count, 0, TLR_MAX_TERRAINS - 1);
    tlri_terrain_replaced(world);
    return TLR_OK;
}

const tlri_layer_ops tlri_terrain_layer_ops = {
    "TERR",       destroy_terrain, clone_terrain, reserve_terrain_copy,
    copy_terrain, save_terrain,    load_terrain};
