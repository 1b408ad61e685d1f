/* Reads tilesets, with their tiles and collision shapes. */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/model.h"

static void read_shapes(tmx_reading *reading, const tlri_json *node, tmx_tile *tile) {
    const tlri_json *list =
        tlri_tmx_list(reading->document, tlri_json_get(node, "objectgroup"), "objects");
    size_t count = tlri_json_count(list);
    if (count) tile->shapes = tlri_tmx_allocate(reading, count, sizeof *tile->shapes);
    for (size_t index = 0; tile->shapes && index < count; index++) {
        tmx_object *shape = &tile->shapes[tile->shape_count];
        tlri_tmx_read_object(reading, tlri_json_at(list, index), &(tmx_numbering){0}, shape);
        /* Points and text mark places on a tile, and collide with nothing. */
        if (tmx_is_point(&shape->api) || shape->api.shape >= TLR_TILED_TEXT) continue;
        tlri_tmx_place_shape(reading, tile, shape);
        tile->shape_count++;
    }
}

static void read_tile(tmx_reading *reading, const tlri_json *node, int64_t id,
                      tmx_tileset *tileset) {
    const tmx_document *document = reading->document;
    tmx_tile *tile = &tileset->tiles[tileset->tile_count++];
    *tile = tileset->plain;
    tile->id = (uint32_t)tlri_tmx_integer(document, node, "id", id, 0, ~TLR_TILED_FLIPS);
    tlr_tiled_tile *api = &tile->api;
    api->class_name = tlri_tmx_read_class(reading, node, "");
    const char *image = tlri_tmx_text(node, "image", NULL);
    if (image) api->image = tlri_tmx_copy_string(reading, image);
    api->width = tlri_tmx_number(document, node, "imagewidth", api->width);
    api->height = tlri_tmx_number(document, node, "imageheight", api->height);
    api->width = tlri_tmx_number(document, node, "width", api->width);
    api->height = tlri_tmx_number(document, node, "height", api->height);
    if (api->width < 1) api->width = tileset->plain.api.width;
    if (api->height < 1) api->height = tileset->plain.api.height;
    api->properties = tlri_tmx_read_properties(reading, node);
    api->properties.inherited = &tileset->plain.api.properties;
    read_shapes(reading, node, tile);
}

/* Before Tiled 1.2, JSON kept tiles and their properties in objects with the ids as keys. */
static void read_keyed_tiles(tmx_reading *reading, const tlri_json *node, tlri_json *keys,
                             tmx_tileset *tileset) {
    const tlri_json *tiles = tlri_json_get(node, "tiles");
    for (size_t index = 0; index < tlri_json_key_count(keys); index++) {
        const char *key = tlri_json_key_at(keys, index);
        if (keys != tiles && tlri_json_get(tiles, key)) continue;
        int64_t id = -1;
        if (!tlri_parse_integer(tlri_text_of(key), &id))
            TMX_BAD(reading->document, node, "\"%.40s\" is not a tile's id", key);
        read_tile(reading, tlri_json_get(tiles, key), id, tileset);
        const tlri_json *values = tlri_json_get(tlri_json_get(node, "tileproperties"), key);
        const tlri_json *types = tlri_json_get(tlri_json_get(node, "tilepropertytypes"), key);
        if (!values) continue;
        tlr_tiled_properties *own = &tileset->tiles[tileset->tile_count - 1].api.properties;
        *own = tlri_tmx_read_members(reading, values, types);
        own->inherited = &tileset->plain.api.properties;
    }
}

static void read_tiles(tmx_reading *reading, const tlri_json *node, tmx_tileset *tileset) {
    tlri_json *tiles = tlri_json_get(node, "tiles"), *old = tlri_json_get(node, "tileproperties");
    const tlri_json *list = tlri_json_is(tiles, TLRI_JSON_OBJECT)
                                ? NULL
                                : tlri_tmx_list(reading->document, node, "tiles");
    size_t most = tlri_json_count(list) + tlri_json_key_count(tiles) + tlri_json_key_count(old);
    tileset->tiles = tlri_tmx_allocate(reading, most, sizeof *tileset->tiles);
    if (!tileset->tiles) return;
    for (size_t index = 0; index < tlri_json_count(list); index++)
        read_tile(reading, tlri_json_at(list, index), -1, tileset);
    read_keyed_tiles(reading, node, tiles, tileset);
    read_keyed_tiles(reading, node, old, tileset);
    qsort(tileset->tiles, tileset->tile_count, sizeof *tileset->tiles, tlri_tmx_compare_tiles);
}

static double read_size(const tmx_document *document, const tlri_json *node, const char *key,
                        double absent) {
    double size = tlri_tmx_number(document, node, key, absent);
    return size < 1 ? absent : size;
}

static void read_drawing(const tmx_document *document, const tlri_json *node,
                         tmx_tileset *tileset) {
    static const char *const alignments[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    static const char *const sizes[] = {"tile", "grid", NULL};
    static const char *const fills[] = {"stretch", "preserve-aspect-fit", NULL};
    const tlri_json *offset = tlri_json_get(node, "tileoffset"),
                    *grid = tlri_json_get(node, "grid");
    tileset->offset = (tlr_point){tlri_tmx_number(document, offset, "x", 0),
                                  tlri_tmx_number(document, offset, "y", 0)};
    tileset->alignment = tlri_tmx_choice(document, node, "objectalignment", alignments);
    tileset->drawn_at_grid_size = tlri_tmx_choice(document, node, "tilerendersize", sizes);
    tileset->keeps_aspect = tlri_tmx_choice(document, node, "fillmode", fills);
    const tlr_tiled_tile *plain = &tileset->plain.api;
    if (tlri_text_is(tlri_text_of(tlri_tmx_text(grid, "orientation", "")), "isometric"))
        tileset->isometric_grid = (tlr_point){read_size(document, grid, "width", plain->width),
                                              read_size(document, grid, "height", plain->height)};
}

/* A tile inherits from its class, then from each of its terrains, and then from its tileset. */
static void inherit_properties(tmx_reading *reading, tmx_tile *tile) {
    tlr_tiled_properties *last =
        tlri_tmx_inherit_class(reading, &tile->api.properties, tile->api.class_name);
    for (size_t index = 0; index < tile->wang_count; index++) {
        last = tlri_tmx_inherit(reading, last, &tile->wang[index]->properties);
        last = tlri_tmx_inherit_class(reading, last, tile->wang[index]->class_name);
    }
}

tmx_tileset *tlri_tmx_add_tileset(tmx_reading *reading, const char *name, tlr_point tile_size) {
    tmx_tileset *tileset = tlri_tmx_allocate(reading, 1, sizeof *tileset);
    if (!tileset || !tlri_tmx_append(reading, &reading->map->tilesets, tileset)) return NULL;
    tileset->class_name = "";
    tileset->tiles = &tileset->plain; /* bsearch() takes no NULL, even with no tiles */
    tileset->plain.tileset = tileset;
    tileset->plain.api = (tlr_tiled_tile){.tileset = tlri_tmx_copy_string(reading, name),
                                          .class_name = "",
                                          .image = "",
                                          .width = tile_size.x,
                                          .height = tile_size.y};
    return tileset;
}

/* A tileset whose file is missing has the name of that file, and no data. */
static void *read_contents(tmx_reading *reading, const tlri_json *node) {
    const tmx_document *document = reading->document;
    const tlr_tiled_map *map = &reading->map->api;
    const char *source = tlri_tmx_text(node, "source", "");
    if (node == document->root && tlri_json_get(node, "source"))
        TMX_BAD(document, node, "a tileset's own file may not refer to another");
    tmx_tileset *tileset = tlri_tmx_add_tileset(
        reading, tlri_tmx_text(node, "name", source + tlri_folder_length(source)),
        (tlr_point){read_size(document, node, "tilewidth", map->tile_width),
                    read_size(document, node, "tileheight", map->tile_height)});
    if (!tileset) return NULL;
    tlr_tiled_tile *plain = &tileset->plain.api;
    tileset->class_name = tlri_tmx_copy_string(reading, tlri_tmx_text(node, "class", ""));
    plain->image = tlri_tmx_copy_string(reading, tlri_tmx_text(node, "image", ""));
    plain->properties = tlri_tmx_read_properties(reading, node);
    (void)tlri_tmx_inherit_class(reading, &plain->properties, tileset->class_name);
    read_drawing(document, node, tileset);
    read_tiles(reading, node, tileset);
    if (tmx_failed(document)) return NULL;
    tlri_tmx_read_wang_terrains(reading, node, tileset);
    for (size_t index = 0; index < tileset->tile_count; index++)
        inherit_properties(reading, &tileset->tiles[index]);
    return tileset;
}

tmx_numbered_tileset tlri_tmx_read_tileset(tmx_reading *reading, const tlri_json *node) {
    static const tmx_file_kind kind = {"tileset", read_contents,
                                       "its tiles have no properties or collision shapes"};
    const char *source = tlri_tmx_text(node, "source", "");
    bool built_in = strncmp(source, ":/", 2) == 0 || strncmp(source, "qrc:", 4) == 0;
    int64_t first = tlri_tmx_integer(reading->document, node, "firstgid", 1, 0, ~TLR_TILED_FLIPS);
    const tmx_tileset *tileset =
        *source && !built_in ? tlri_tmx_read_external(reading, node, source, &kind) : NULL;
    return (tmx_numbered_tileset){(uint32_t)first,
                                  tileset ? tileset : read_contents(reading, node)};
}

static int compare_first_gids(const void *one, const void *other) {
    const tmx_numbered_tileset *a = one, *b = other;
    return (a->first_gid > b->first_gid) - (a->first_gid < b->first_gid);
}

tmx_numbering tlri_tmx_read_tilesets(tmx_reading *reading, const tlri_json *map) {
    const tlri_json *list = tlri_tmx_list(reading->document, map, "tilesets");
    size_t count = tlri_json_count(list);
    tmx_numbered_tileset *sets = tlri_tmx_allocate(reading, count, sizeof *sets);
    for (size_t index = 0; sets && index < count; index++)
        sets[index] = tlri_tmx_read_tileset(reading, tlri_json_at(list, index));
    if (!sets || tmx_failed(reading->document)) return (tmx_numbering){0};
    qsort(sets, count, sizeof *sets, compare_first_gids);
    return (tmx_numbering){sets, count};
}
