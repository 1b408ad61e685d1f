/* Reads layers of every kind into one flat list, with each group before its members. */
#include "io/tiled/model.h"

static int32_t read_place(const tmx_document *document, const tlri_json *node, const char *key) {
    return (int32_t)tlri_tmx_integer(document, node, key, 0, -TMX_FARTHEST, TMX_FARTHEST);
}

static size_t count_filled(const uint32_t *gids, size_t count) {
    uint32_t filled = 0;
    for (size_t index = 0; index < count; index++) filled += (gids[index] & ~TLR_TILED_FLIPS) != 0;
    return filled;
}

uint32_t *tlri_tmx_allocate_gids(tmx_reading *reading, const tlri_json *node,
                                 const tlr_tiled_chunk *chunk) {
    uint64_t count = (uint64_t)chunk->width * (uint64_t)chunk->height;
    if (count > TLR_MAX_TILED_CELLS || count > TMX_MAX_TILES - reading->tile_count) {
        TMX_OVER_LIMIT(reading->document, node,
                       "too many tiles: the limit is 2^28 a layer and 2^29 in all");
        return NULL;
    }
    reading->tile_count += (size_t)count;
    return tlri_tmx_allocate(reading, (size_t)count + 1, sizeof(uint32_t));
}

/* `holder` is a chunk, or the layer itself. */
static void read_chunk(tmx_reading *reading, const tlri_json *node, const tlri_json *holder,
                       tlr_tiled_chunk *chunk, tlr_tiled_layer *layer) {
    const tmx_document *document = reading->document;
    const tmx_box declared = reading->part->box;
    bool whole = holder == node;
    chunk->x =
        read_place(document, holder, "x") + read_place(document, node, whole ? "startx" : "x");
    chunk->y =
        read_place(document, holder, "y") + read_place(document, node, whole ? "starty" : "y");
    chunk->width = (int32_t)tlri_tmx_integer(document, holder, "width", whole ? declared.right : -1,
                                             0, TMX_FARTHEST);
    chunk->height = (int32_t)tlri_tmx_integer(document, holder, "height",
                                              whole ? declared.bottom : -1, 0, TMX_FARTHEST);
    uint32_t *gids = tlri_tmx_allocate_gids(reading, node, chunk);
    if (!gids) return;
    size_t count = (size_t)chunk->width * (size_t)chunk->height;
    tlri_tmx_decode(document, node, holder, gids, count);
    chunk->gids = gids;
    if (!tmx_failed(document)) layer->filled += count_filled(gids, count);
}

static void read_tiles(tmx_reading *reading, const tlri_json *node, tlr_tiled_layer *layer) {
    const tlri_json *list = tlri_tmx_list(reading->document, node, "chunks");
    size_t count = tlri_json_count(list);
    bool may_be_empty = reading->part->is_infinite || !tlri_json_get(node, "data");
    if (!count && may_be_empty && !tlri_tmx_has_data(reading->document, node)) return;
    layer->chunk_count = count ? count : 1;
    tlr_tiled_chunk *chunks = tlri_tmx_allocate(reading, layer->chunk_count, sizeof *chunks);
    layer->chunks = chunks;
    for (size_t index = 0; chunks && index < layer->chunk_count; index++)
        read_chunk(reading, node, count ? tlri_json_at(list, index) : node, chunks + index, layer);
}

static void read_objects(tmx_reading *reading, const tlri_json *node, tmx_layer *layer) {
    tmx_map *map = reading->map;
    const tlri_json *list = tlri_tmx_list(reading->document, node, "objects");
    for (; layer->object_count < tlri_json_count(list); layer->object_count++) {
        tmx_object *object = tlri_tmx_allocate(reading, 1, sizeof *object);
        if (!object || !tlri_tmx_append(reading, &map->objects, object)) return;
        tlri_tmx_read_object(reading, tlri_json_at(list, layer->object_count), &map->numbering,
                             object);
        object->api.layer = &layer->api;
    }
}

static void read_layer(tmx_reading *reading, const tlri_json *node, const tmx_layer *group) {
    static const char *const kinds[] = {"tilelayer", "objectgroup", "imagelayer", "group", NULL};
    const tmx_document *document = reading->document;
    tmx_layer *layer = tlri_tmx_add_layer(
        reading, tlri_tmx_text(node, "name", ""),
        (tlr_tiled_layer_kind)tlri_tmx_choice(document, node, "type", kinds), group);
    if (!layer) return;
    tlr_tiled_layer *api = &layer->api;
    api->class_name = tlri_tmx_copy_string(reading, tlri_tmx_text(node, "class", ""));
    api->visible = tlri_tmx_flag(document, node, "visible", true);
    api->offset = (tlr_point){tlri_tmx_number(document, node, "offsetx", 0),
                              tlri_tmx_number(document, node, "offsety", 0)};
    api->properties = tlri_tmx_read_properties(reading, node);
    if (group && group != reading->part->group) {
        api->visible &= group->api.visible;
        api->offset.x += group->api.offset.x;
        api->offset.y += group->api.offset.y;
        api->properties.inherited = &group->api.properties;
    }
    if (*api->class_name)
        layer->class_defaults = tlri_tmx_inherit_class(reading, &api->properties, api->class_name);
    if (api->kind == TLR_TILED_TILE_LAYER) read_tiles(reading, node, api);
    if (api->kind == TLR_TILED_OBJECT_LAYER) read_objects(reading, node, layer);
    if (api->kind == TLR_TILED_GROUP) tlri_tmx_read_layers(reading, node, layer);
}

void tlri_tmx_read_layers(tmx_reading *reading, const tlri_json *node, const tmx_layer *group) {
    const tlri_json *list = tlri_tmx_list(reading->document, node, "layers");
    for (size_t index = 0; index < tlri_json_count(list); index++)
        read_layer(reading, tlri_json_at(list, index), group);
}
