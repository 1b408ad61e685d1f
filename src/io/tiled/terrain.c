/* Reads terrain, rivers and players' starts from the properties that the Tiled writer uses. */
#include <string.h>

#include "io/tiled/rules.h"
#include "io/tiled/words.h"

typedef struct terrain_legend {
    tlr_world *world;
    tlri_details *details;
    bool is_taken[TLR_MAX_TERRAINS];
    bool noted_conflict;
} terrain_legend;

/* The name of an LDtk IntGrid value is a terrain too. */
const char *tlri_tmx_terrain_name(const tmx_tile *tile) {
    const tlr_tiled_property *stated = tlr_tiled_find_property(&tile->api.properties, "terrain");
    const char *name = tile->tileset->is_int_grid ? tile->api.class_name
                       : stated                   ? stated->text
                                                  : "";
    return *name && tlri_length_within(name, TLR_MAX_NAME_BYTES + 1) <= TLR_MAX_NAME_BYTES ? name
                                                                                           : NULL;
}

static bool is_water(const tmx_tile *tile) {
    if (tile->tileset->is_int_grid) return tlri_tmx_keywords(tile->api.class_name) & TMX_WORD_WATER;
    const tlr_tiled_property *water = tlr_tiled_find_property(&tile->api.properties, "water");
    return water && water->number != 0;
}

static tlr_status assign_terrain(terrain_legend *legend, tmx_tile *tile, uint32_t terrain) {
    const char *name = tlri_tmx_terrain_name(tile);
    tile->terrain = (uint16_t)(1 + terrain);
    legend->is_taken[terrain] = true;
    if (!name || tlr_world_terrain_name(legend->world, terrain)) return TLR_OK;
    return tlr_world_define_terrain(legend->world, terrain, name,
                                    is_water(tile) ? TLR_TERRAIN_WATER : 0);
}

static tlr_status read_stated_terrain(terrain_legend *legend, tmx_tile *tile) {
    const tlr_tiled_property *stated =
        tlr_tiled_find_property(&tile->api.properties, "terrain_number");
    if (!stated) return TLR_OK;
    if (stated->type == TLR_TILED_INT && stated->number >= 0 && stated->number < TLR_MAX_TERRAINS) {
        const char *name = tlri_tmx_terrain_name(tile);
        const char *known = tlr_world_terrain_name(legend->world, (uint32_t)stated->number);
        if (!name || !known || strcmp(name, known) == 0)
            return assign_terrain(legend, tile, (uint32_t)stated->number);
    }
    if (!legend->noted_conflict)
        tlri_note(legend->details,
                  "skipped the terrain_number \"%.40s\": it must be an int from 0 to 255 that no "
                  "other terrain has",
                  stated->text);
    legend->noted_conflict = true;
    return TLR_OK;
}

/* A name without a number takes the lowest free number from 1. Terrain 0 is left for bare cells. */
static tlr_status number_named_terrain(terrain_legend *legend, tmx_tile *tile) {
    const char *name = tile->terrain ? NULL : tlri_tmx_terrain_name(tile);
    uint32_t lowest_free = 0;
    for (uint32_t terrain = 0; name && terrain < TLR_MAX_TERRAINS; terrain++) {
        const char *known = tlr_world_terrain_name(legend->world, terrain);
        if (known && strcmp(known, name) == 0) return assign_terrain(legend, tile, terrain);
        if (!lowest_free && !legend->is_taken[terrain]) lowest_free = terrain;
    }
    return lowest_free ? assign_terrain(legend, tile, lowest_free) : TLR_OK;
}

/* An int is the layer's value. A true flag is a river whose direction is unknown. */
static tlr_status read_river(terrain_legend *legend, tmx_tile *tile) {
    (void)legend;
    const tlr_tiled_property *river = tlr_tiled_find_property(&tile->api.properties, "river");
    if (!river || river->number == 0) return TLR_OK;
    bool is_value =
        river->type == TLR_TILED_INT && river->number >= INT8_MIN && river->number <= INT8_MAX;
    tile->river = (int8_t)(is_value ? river->number : -1);
    return TLR_OK;
}

static tlr_status visit_tiles(const tmx_map *map, terrain_legend *legend,
                              tlr_status (*visit)(terrain_legend *, tmx_tile *)) {
    tlr_status status = TLR_OK;
    for (size_t index = 0; index < map->tilesets.count && status >= 0; index++) {
        tmx_tileset *tileset = map->tilesets.items[index];
        status = visit(legend, &tileset->plain);
        for (size_t tile = 0; tile < tileset->tile_count && status >= 0; tile++)
            status = visit(legend, &tileset->tiles[tile]);
    }
    return status;
}

static tlr_status mark_start(tlr_world *world, const tlr_tiled_object *object) {
    if (tlri_casecmp(object->class_name, "start") != 0 || object->cell == TLR_NO_CELL)
        return TLR_OK;
    const tlr_tiled_property *player = tlr_tiled_find_property(&object->properties, "player");
    if (!player || !(player->number >= 1 && player->number <= INT32_MAX)) return TLR_OK;
    tlr_layer layer;
    tlr_status status = tlr_world_add_layer(world, "start", &layer);
    if (status < 0) return status;
    return tlr_world_set_value(world, layer, object->cell, (int32_t)player->number);
}

tlr_status tlri_tmx_read_terrain_and_starts(tmx_reading *reading, tlr_world *world) {
    const tmx_map *map = reading->map;
    terrain_legend legend = {.world = world, .details = reading->details};
    tlr_status status = visit_tiles(map, &legend, read_stated_terrain);
    if (status >= 0) status = visit_tiles(map, &legend, number_named_terrain);
    if (status >= 0) status = visit_tiles(map, &legend, read_river);
    for (size_t index = 0; index < map->api.object_count && status >= 0; index++)
        status = mark_start(world, map->api.objects[index]);
    return status;
}
