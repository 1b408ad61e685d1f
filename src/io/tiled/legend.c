/* Terrain and players' starts, in the form in which a world is written as a map. */
#include <string.h>
#include <strings.h>

#include "io/tiled/rules.h"

/* Terrain 0 is left for cells without such a tile. */
static tlr_status number_terrain(tlr_world *world, tmx_tile *tile) {
    const tlr_tiled_properties *properties = &tile->shown.properties;
    const tlr_tiled_property *name = tlr_tiled_find_property(properties, "terrain");
    if (!name || !*name->text || strnlen(name->text, TLR_MAX_NAME_BYTES + 1) > TLR_MAX_NAME_BYTES)
        return TLR_OK;
    for (uint32_t terrain = 1; terrain < TLR_MAX_TERRAINS; terrain++) {
        const char *known = tlr_world_terrain_name(world, terrain);
        if (known && strcmp(known, name->text) != 0) continue;
        tile->terrain = (uint8_t)terrain;
        if (known) return TLR_OK;
        const tlr_tiled_property *water = tlr_tiled_find_property(properties, "water");
        return tlr_world_define_terrain(world, terrain, name->text,
                                        water && water->number != 0 ? TLR_TERRAIN_WATER : 0);
    }
    return TLR_OK;
}

static tlr_status mark_start(tlr_world *world, const tlr_tiled_object *object) {
    if (strcasecmp(object->class_name, "start") != 0 || object->cell == TLR_NO_CELL) return TLR_OK;
    const tlr_tiled_property *player = tlr_tiled_find_property(&object->properties, "player");
    if (!player || !(player->number >= 1 && player->number <= INT32_MAX)) return TLR_OK;
    tlr_layer layer;
    tlr_status status = tlr_world_add_layer(world, "start", &layer);
    if (status < 0) return status;
    return tlr_world_set_value(world, layer, object->cell, (int32_t)player->number);
}

tlr_status tlri_tmx_read_legend(tmx_reading *reading, tlr_world *world) {
    const tmx_map *map = reading->map;
    tlr_status status = TLR_OK;
    for (size_t index = 0; index < map->tilesets.count && status >= 0; index++) {
        tmx_tileset *tileset = map->tilesets.items[index];
        status = number_terrain(world, &tileset->plain);
        for (size_t tile = 0; tile < tileset->tile_count && status >= 0; tile++)
            status = number_terrain(world, &tileset->tiles[tile]);
    }
    for (size_t index = 0; index < map->shown.object_count && status >= 0; index++)
        status = mark_start(world, map->shown.objects[index]);
    return status;
}
