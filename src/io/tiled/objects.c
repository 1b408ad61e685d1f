/* Reads objects, and applies their templates. */
#include <math.h>
#include <string.h>

#include "io/tiled/model.h"

static void *read_template(tmx_reading *reading, const tlri_json *root) {
    const tlri_json *node = tlri_json_get(root, "object"), *tiles = tlri_json_get(root, "tileset");
    if (!tlri_json_is(node, TLRI_JSON_OBJECT))
        TMX_BAD(reading->document, root, "the template has no object");
    tmx_numbered_tileset set = {0};
    if (tiles) set = reading->read_tileset(reading, tiles);
    tmx_object *object = tlri_tmx_allocate(reading, 1, sizeof *object);
    if (object) tlri_tmx_read_object(reading, node, &(tmx_numbering){&set, tiles != NULL}, object);
    return object;
}

static bool parse_point(tlri_text pair, tlr_point *point) {
    tlri_text x = tlri_take_until(&pair, ',');
    return tlri_parse_decimal(x, &point->x) && tlri_parse_decimal(pair, &point->y) &&
           fabs(point->x) <= 0x1p32 && fabs(point->y) <= 0x1p32;
}

/* JSON has a list of points, and XML has "x,y x,y". */
static void read_points(tmx_reading *reading, const tlri_json *node, const tlri_json *list,
                        tmx_object *object) {
    const tmx_document *document = reading->document;
    tlri_text text = tlri_text_of(tlri_tmx_text(list, "points", "")), pair;
    size_t count = tlri_json_count(list);
    for (tlri_text rest = text; tlri_take_word(&rest, "", &pair);) count++;
    tlr_point *points = tlri_tmx_allocate(reading, count, sizeof *points);
    object->points = points;
    object->point_count = points ? count : 0;
    for (size_t index = 0; index < object->point_count; index++) {
        const tlri_json *point = tlri_json_at(list, index);
        if (point)
            points[index] = (tlr_point){tlri_tmx_number(document, point, "x", 0),
                                        tlri_tmx_number(document, point, "y", 0)};
        else if (tlri_take_word(&text, "", &pair) && !parse_point(pair, &points[index]))
            TMX_BAD(document, node, "\"%.*s\" is not a point: write x,y", TLRI_QUOTE(pair));
    }
}

static void read_shape(tmx_reading *reading, const tlri_json *node, const tmx_numbering *numbering,
                       tmx_object *object) {
    const tmx_document *document = reading->document;
    tlr_tiled_object *api = &object->api;
    if (tlri_tmx_flag(document, node, "ellipse", false)) api->shape = TLR_TILED_ELLIPSE;
    if (tlri_tmx_flag(document, node, "capsule", false)) api->shape = TLR_TILED_CAPSULE;
    if (tlri_tmx_flag(document, node, "point", false)) api->shape = TLR_TILED_POINT;
    for (tlr_tiled_shape shape = TLR_TILED_POLYGON; shape <= TLR_TILED_POLYLINE; shape++) {
        const tlri_json *list =
            tlri_json_get(node, shape == TLR_TILED_POLYGON ? "polygon" : "polyline");
        if (!tlri_json_is(list, TLRI_JSON_ARRAY) && !tlri_json_is(list, TLRI_JSON_OBJECT)) continue;
        api->shape = shape;
        read_points(reading, node, list, object);
    }
    const tlri_json *text = tlri_json_get(node, "text");
    if (tlri_json_is(text, TLRI_JSON_OBJECT)) {
        api->shape = TLR_TILED_TEXT;
        if (tlri_json_get(text, "text"))
            api->text = tlri_tmx_copy_string(reading, tlri_tmx_text(text, "text", ""));
    }
    uint32_t gid = (uint32_t)tlri_tmx_integer(document, node, "gid", 0, 0, UINT32_MAX);
    if (!(gid & ~TLR_TILED_FLIPS)) return;
    const tmx_tile *tile = tlri_tmx_find_tile(numbering, gid, &api->tile_id);
    api->shape = TLR_TILED_TILE;
    api->tile = tile ? &tile->api : NULL;
    api->flips = gid & TLR_TILED_FLIPS;
}

/* An instance may use a different tile from its template, so it needs its own inheritance chain. */
static void inherit_properties(tmx_reading *reading, tmx_object *object) {
    const tlr_tiled_tile *tile = object->api.tile;
    tlr_tiled_properties *last = &object->api.properties;
    last->inherited = tile ? &tile->properties : NULL;
    for (const tmx_object *from = object->template; from; from = from->template)
        last = tlri_tmx_inherit(reading, last, &from->api.properties);
    /* What is set on the tile comes before the defaults of the object's class. */
    if (tile && *object->own_class) last = tlri_tmx_inherit(reading, last, &tile->properties);
    (void)tlri_tmx_inherit_class(reading, last, object->own_class);
}

static const tmx_object *find_template(tmx_reading *reading, const tlri_json *node) {
    static const tmx_file_kind kind = {"template", read_template,
                                       "its objects lack their shape, class and properties"};
    const char *source = tlri_tmx_text(node, "template", "");
    const tmx_object *template =
        *source ? tlri_tmx_read_external(reading, node, source, &kind) : NULL;
    int depth = 0;
    for (const tmx_object *from = template; from; from = from->template) depth++;
    if (depth <= TMX_MAX_FILE_DEPTH) return template;
    TMX_OVER_LIMIT(reading->document, node, "templates are nested more than %d deep",
                   TMX_MAX_FILE_DEPTH);
    return NULL;
}

void tlri_tmx_read_object(tmx_reading *reading, const tlri_json *node,
                          const tmx_numbering *numbering, tmx_object *object) {
    static const tmx_object blank = {.api = {.name = "", .text = "", .visible = true, .iid = ""},
                                     .own_class = ""};
    const tmx_document *document = reading->document;
    const tmx_object *template = find_template(reading, node);
    *object = template ? *template : blank;
    object->template = template;

    tlr_tiled_object *api = &object->api;
    api->id = (uint32_t)tlri_tmx_integer(document, node, "id", 0, 0, UINT32_MAX);
    const char *name = tlri_tmx_text(node, "name", "");
    if (*name) api->name = tlri_tmx_copy_string(reading, name);
    object->written = (tlr_point){tlri_tmx_number(document, node, "x", 0),
                                  tlri_tmx_number(document, node, "y", 0)};
    api->width = tlri_tmx_number(document, node, "width", api->width);
    api->height = tlri_tmx_number(document, node, "height", api->height);
    api->rotation = tlri_tmx_number(document, node, "rotation", api->rotation);
    api->visible = tlri_tmx_flag(document, node, "visible", api->visible);
    read_shape(reading, node, numbering, object);
    api->class_name = object->own_class = tlri_tmx_read_class(reading, node, object->own_class);
    if (!*api->class_name && api->tile) api->class_name = api->tile->class_name;
    api->properties = tlri_tmx_read_properties(reading, node);
    inherit_properties(reading, object);
}

static const tlr_tiled_object *find_among(const tlr_tiled_map *map, size_t first, size_t end,
                                          const char *name) {
    const tlr_tiled_object *const *objects = map->objects;
    if (!*name) return NULL;
    for (size_t index = first; index < end; index++)
        if (strcmp(objects[index]->name, name) == 0) return objects[index];
    for (size_t index = first; index < end; index++)
        if (tlri_casecmp(objects[index]->name, name) == 0) return objects[index];
    int64_t id;
    bool is_id = strncmp(name, "id:", 3) == 0 && tlri_parse_integer(tlri_text_of(name + 3), &id);
    for (size_t index = first; index < end; index++)
        if (is_id ? objects[index]->id == id : strcmp(objects[index]->iid, name) == 0)
            return objects[index];
    return NULL;
}

const tlr_tiled_object *tlr_tiled_find_object(const tlr_tiled_map *map, const char *name) {
    if (!map || !name) return NULL;
    const tlr_tiled_object *found = find_among(map, 0, map->object_count, name);
    const char *slash = strchr(name, '/');
    for (size_t index = 0; slash && !found && index < map->part_count; index++) {
        const tmx_part *part = (const tmx_part *)map->parts[index];
        const tmx_layer *last = (const tmx_layer *)map->layers[part->layer_end - 1];
        if (tlri_text_is((tlri_text){name, slash}, part->api.name))
            found = find_among(map, part->group->first_object,
                               last->first_object + last->object_count, slash + 1);
    }
    return found;
}
