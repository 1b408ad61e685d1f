/* Lists what a Tiled map holds and its world does not, so that a conversion can name it. */
#include <string.h>

#include "io/tiled/rules.h"

typedef struct quoted_names {
    char text[300];
    size_t count;
} quoted_names;

static void add_name(quoted_names *names, const char *name) {
    enum { MOST_LISTED = 6 };
    char quoted[48] = "...";
    if (names->count < MOST_LISTED) (void)snprintf(quoted, sizeof quoted, "\"%.40s\"", name);
    if (names->count++ <= MOST_LISTED) tlri_append_name(names->text, sizeof names->text, quoted);
}

static void note_names(tlri_details *details, const quoted_names *names, const char *noun,
                       const char *remark) {
    if (names->count)
        tlri_note_unread(details, "%zu %s%s (%s)%s", names->count, noun,
                         names->count == 1 ? "" : "s", names->text, remark);
}

/* A start point is carried over in the named layer "start". */
static bool is_plain_start(const tlr_tiled_object *object) {
    return strcmp(object->class_name, "start") == 0 && object->shape == TLR_TILED_POINT &&
           object->cell != TLR_NO_CELL && object->properties.count == 1 &&
           tlr_tiled_find_property(&object->properties, "player");
}

static bool is_written_layer(const tlr_tiled_layer *layer) {
    return tlri_find_word(tlri_text_of(layer->name), "ground rivers costs collision starts") >= 0;
}

static bool is_own_tileset(const tmx_tileset *tileset) {
    return strcmp(tileset->plain.api.tileset, "tilelore") == 0;
}

bool tlri_tmx_is_own_map(const tmx_map *map) {
    for (size_t index = 0; index < map->tilesets.count; index++)
        if (!is_own_tileset(map->tilesets.items[index])) return false;
    return map->tilesets.count > 0;
}

void tlri_tmx_note_unread(const tmx_map *map, tlri_details *details) {
    quoted_names objects = {0}, tilesets = {0}, layers = {0}, properties = {0};
    for (size_t index = 0; index < map->api.object_count; index++) {
        const tlr_tiled_object *object = map->api.objects[index];
        if (!is_plain_start(object))
            add_name(&objects, *object->name ? object->name : object->class_name);
    }
    for (size_t index = 0; index < map->tilesets.count; index++) {
        const tmx_tileset *tileset = map->tilesets.items[index];
        if (!is_own_tileset(tileset) && !tileset->is_int_grid)
            add_name(&tilesets, tileset->plain.api.tileset);
    }
    /* The tileset and layers that tilelore writes itself hold nothing but the world. */
    bool is_own_map = tlri_tmx_is_own_map(map);
    for (size_t index = 0; index < map->api.layer_count; index++) {
        const tlr_tiled_layer *layer = map->api.layers[index];
        if (!is_own_map || !is_written_layer(layer) || layer->properties.count)
            add_name(&layers, layer->name);
    }
    for (size_t index = 0; index < map->api.properties.count; index++)
        add_name(&properties, map->api.properties.items[index]->name);

    note_names(details, &objects, "object", "");
    note_names(details, &tilesets, "tileset",
               ", with all art, tile properties and collision shapes");
    note_names(details, &layers, "layer", ", now merged into walls, costs and terrain");
    if (properties.count) tlri_note_unread(details, "the map's properties (%s)", properties.text);
    if (map->grid.geometry.orientation == TMX_ISOMETRIC ||
        map->grid.geometry.orientation == TMX_OBLIQUE)
        tlri_note_unread(details, "the %s orientation", map->api.orientation);
    if (!is_own_map)
        tlri_note_unread(details, "the tile size of %d by %d pixels", map->api.tile_width,
                         map->api.tile_height);
}
