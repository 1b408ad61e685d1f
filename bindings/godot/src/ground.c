/* Combines the tiles of several layers, and writes the result into the world. */
#include <math.h>
#include <stdlib.h>

#include "tile_map.h"

/* A layer's tile_map_data is a 16-bit version, and six 16-bit numbers for each cell. */
enum { HEADER_BYTES = 2, CELL_BYTES = 12 };

static void note_failure(tlg_tile_map *map, tlr_status status) {
    if (status < 0) map->error = (tlr_error){status, ""};
}

bool tlg_is_in_region(gd_rect2i region, gd_vector2i coords) {
    int64_t x = (int64_t)coords.x - region.position.x, y = (int64_t)coords.y - region.position.y;
    return x >= 0 && x < region.size.x && y >= 0 && y < region.size.y;
}

/* ---- Combining ---- */

/* Walls add up, except under a bridge. Of the other values, the highest that is not 0 counts. */
static void lay_over(tlg_ground *ground, const tlg_ground *tile) {
    if (tile->flags & TLG_BRIDGES && !(ground->flags & TLG_OVERHANGS))
        ground->blocks &= (uint8_t)~TLR_BLOCKS_MOVE;
    ground->blocks |= tile->blocks;
    ground->move_edges |= tile->move_edges;
    ground->sight_edges |= tile->sight_edges;
    ground->flags |= tile->flags;
    if (tile->cost > 0) ground->cost = tile->cost;
    if (tile->terrain) ground->terrain = tile->terrain;
    if (tile->elevation) ground->elevation = tile->elevation;
}

static void spread_overhangs(const tlg_frame *frame, const tlg_tile *tile, tlr_cell cell,
                             tlg_ground *all) {
    for (size_t i = 0; i < tile->overhang_count; i++) {
        tlr_point at;
        tlr_surface_centre(frame->surface, cell, &at);
        at.x += tile->overhangs[i].leg.x, at.y += tile->overhangs[i].leg.y;
        tlr_cell covered = tlr_surface_cell_at_point(frame->surface, at, 0);
        if (covered == TLR_NO_CELL) continue;
        all[covered].blocks |= tile->overhangs[i].blocks;
        all[covered].flags |= TLG_OVERHANGS;
    }
}

/* ---- Writing ---- */

static uint32_t edge_blocks(const tlg_ground *ground, uint32_t slot) {
    return (ground->move_edges >> slot & 1 ? TLR_BLOCKS_MOVE : 0) |
           (ground->sight_edges >> slot & 1 ? TLR_BLOCKS_SIGHT : 0);
}

/* An edge has the walls of the tiles on both of its sides. */
static void write_edges(tlg_world *world, tlr_cell cell, unsigned slots) {
    tlg_tile_map *map = world->tile_map;
    for (uint32_t slot = 0; slots >> slot; slot++) {
        tlr_step step = tlr_surface_step(world->frame.surface, cell, slot);
        if (!(slots >> slot & 1) || step.cell == TLR_NO_CELL) continue;
        uint32_t blocks = edge_blocks(&map->applied[cell], slot) |
                          edge_blocks(&map->applied[step.cell], step.back);
        note_failure(map, tlr_world_set_edge_blocks(world->world, cell, slot, blocks));
    }
}

static void write_ground(tlg_world *world, tlr_cell cell, tlg_ground now) {
    tlg_tile_map *map = world->tile_map;
    tlr_world *target = world->world;
    if (!(now.flags & TLG_HAS_TILE) &&
        (map->empty_blocks || !tlg_is_in_region(map->region, tlg_coords_of(&world->frame, cell))))
        now.blocks |= TLR_BLOCKS_MOVE;
    tlg_ground was = map->applied[cell];
    map->applied[cell] = now;
    if (now.blocks != was.blocks) note_failure(map, tlr_world_set_blocks(target, cell, now.blocks));
    if (now.cost != was.cost) {
        double cost = now.cost > 0 ? fmax(now.cost, TLR_MIN_MULTIPLIER) : 1;
        note_failure(map, tlr_world_set_cost(target, cell, cost));
    }
    if (now.terrain != was.terrain)
        note_failure(map, tlr_world_set_terrain(target, cell, now.terrain));
    if (now.elevation != was.elevation)
        note_failure(map, tlr_world_set_elevation(target, cell, now.elevation));
    write_edges(world, cell,
                (now.move_edges ^ was.move_edges) | (now.sight_edges ^ was.sight_edges));
}

/* ---- Reading ---- */

static const tlg_tile *find_tile(tlg_world *world, tlg_layer *layer, gd_vector2i coords,
                                 tlg_tile_id id) {
    tlg_tile_map *map = world->tile_map;
    if (id.source == TLG_NO_SOURCE) return NULL;
    const tlg_tile *tile =
        tlg_tile_of(&layer->tiles, &world->frame, &layer->node, coords, id, &map->error);
    if (!tile) note_failure(map, TLR_ERROR_MEMORY);
    return tile;
}

static uint16_t number_at(const unsigned char *bytes, size_t index) {
    return (uint16_t)(bytes[2 * index] | bytes[2 * index + 1] << 8);
}

/* Restores a coordinate that has lost its high bits, given the layer's lowest coordinate. */
static int32_t widen(uint16_t coordinate, int32_t least) {
    return (int32_t)((uint32_t)least + (uint16_t)(coordinate - (uint16_t)least));
}

static void read_layer(tlg_world *world, tlg_layer *layer, tlg_ground *all) {
    gd_pool pool = {0};
    gd_rect2i used = {{0, 0}, {0, 0}};
    gd_copy_out(GD_GET(&pool, &layer->node, "get_used_rect"), GD_TYPE(RECT2I), &used);
    const gd_variant *data = GD_GET(&pool, &layer->node, "get_tile_map_data_as_array");
    const unsigned char *bytes = gd_items(data);
    size_t size = gd_length(data);
    if (used.size.x > UINT16_MAX + 1 || used.size.y > UINT16_MAX + 1) {
        world->tile_map->error = (tlr_error){TLR_ERROR_LIMIT, "a layer spans over 65536 cells"};
        size = 0;
    }
    for (size_t at = HEADER_BYTES; at + CELL_BYTES <= size; at += CELL_BYTES) {
        const unsigned char *entry = bytes + at;
        gd_vector2i coords = {widen(number_at(entry, 0), used.position.x),
                              widen(number_at(entry, 1), used.position.y)};
        if (!tlg_is_in_region(world->tile_map->region, coords)) continue;
        tlg_tile_id id = {number_at(entry, 2), number_at(entry, 3), number_at(entry, 4),
                          number_at(entry, 5)};
        tlr_cell cell = tlg_cell_of(&world->frame, coords);
        const tlg_tile *tile = cell == TLR_NO_CELL ? NULL : find_tile(world, layer, coords, id);
        if (!tile) continue;
        lay_over(&all[cell], &tile->ground);
        spread_overhangs(&world->frame, tile, cell, all);
    }
    gd_drain(&pool);
}

void tlg_read_all_ground(tlg_world *world) {
    tlg_tile_map *map = world->tile_map;
    uint32_t count = world->frame.info->cell_count;
    tlg_ground *all = calloc(count, sizeof *all);
    if (!all) {
        note_failure(map, TLR_ERROR_MEMORY);
        return;
    }
    for (size_t i = 0; i < map->layer_count; i++)
        if (map->layers[i].is_read) read_layer(world, &map->layers[i], all);
    tlr_world_begin_edits(world->world);
    for (tlr_cell cell = 0; cell < count; cell++) write_ground(world, cell, all[cell]);
    tlr_world_end_edits(world->world);
    free(all);
}

static tlg_tile_id id_at(const gd_variant *layer, gd_vector2i coords) {
    gd_pool pool = {0};
    const gd_variant *cell = gd_value(&pool, GD_TYPE(VECTOR2I), &coords);
    int32_t source = (int32_t)gd_number(GD_CALL(&pool, layer, "get_cell_source_id", cell));
    int32_t alternative =
        (int32_t)gd_number(GD_CALL(&pool, layer, "get_cell_alternative_tile", cell));
    gd_vector2i atlas = {0, 0};
    gd_copy_out(GD_CALL(&pool, layer, "get_cell_atlas_coords", cell), GD_TYPE(VECTOR2I), &atlas);
    gd_drain(&pool);
    return (tlg_tile_id){(uint16_t)source, (uint16_t)atlas.x, (uint16_t)atlas.y,
                         (uint16_t)alternative};
}

bool tlg_read_ground_at(tlg_world *world, gd_vector2i coords) {
    tlg_tile_map *map = world->tile_map;
    tlr_cell cell = tlg_cell_of(&world->frame, coords);
    if (cell == TLR_NO_CELL || !tlg_is_in_region(map->region, coords))
        return !map->grows || map->has_outgrown;
    tlg_ground ground = {0};
    for (size_t i = 0; i < map->layer_count; i++) {
        tlg_layer *layer = &map->layers[i];
        if (!layer->is_read) continue;
        const tlg_tile *tile = find_tile(world, layer, coords, id_at(&layer->node, coords));
        if (tile) lay_over(&ground, &tile->ground);
    }
    if ((ground.flags | map->applied[cell].flags) & TLG_OVERHANGS) return false;
    write_ground(world, cell, ground);
    return true;
}
