/* Reads LDtk's entities as objects, and the fields of entities and levels as properties. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/ldtk/ldtk.h"

/* A point field, whose members `x` and `y` are set once its level has a place. */
typedef struct pending_point {
    const tmx_layer *layer;
    tlr_point cell; /* on the layer's grid */
    tlr_tiled_property *x, *y;
} pending_point;

/* A field's type, such as "Int", "LocalEnum.Item" or "Array<Point>", without the array. */
typedef struct field_type {
    const char *tiled_name;  /* as Tiled declares the type, or "" if the value tells */
    const char *custom_type; /* the name of an enum */
    const tmx_layer *layer;
} field_type;

static field_type read_type(tmx_reading *reading, const char *declared, const tmx_layer *layer) {
    static const char *const tiled_names[] = {"", "float", "color", "file"};
    if (strncmp(declared, "Array<", 6) == 0) declared += 6;
    tlri_text name = {declared, declared + strcspn(declared, ">")};
    field_type type = {tiled_names[1 + tlri_find_word(name, "Float Color FilePath")], "", layer};
    (void)tlri_take_until(&name, '.');
    char *custom =
        tlri_text_size(name) ? tlri_tmx_allocate(reading, tlri_text_size(name) + 1, 1) : NULL;
    if (custom) type.custom_type = memcpy(custom, name.start, tlri_text_size(name));
    return type;
}

static tlr_tiled_property *make_integer(tmx_reading *reading, const char *name, double number) {
    tlri_json value = {.kind = TLRI_JSON_INTEGER, .number = number};
    return tlri_tmx_read_property(reading, name, "", &value);
}

static tlr_tiled_property *read_point(ldtk_reader *job, const char *name, const tlri_json *value,
                                      const tmx_layer *layer) {
    tmx_reading *reading = job->reading;
    tlr_point cell = {tlri_tmx_number(reading->document, value, "cx", 0),
                      tlri_tmx_number(reading->document, value, "cy", 0)};
    tlr_tiled_property *property = tlri_tmx_read_property(reading, name, "class", NULL);
    pending_point *point = tlri_tmx_allocate(reading, 1, sizeof *point);
    const tlr_tiled_property **items = tlri_tmx_allocate_properties(reading, 4);
    if (!property || !point || !items) return NULL;
    *point =
        (pending_point){layer, cell, make_integer(reading, "x", 0), make_integer(reading, "y", 0)};
    items[0] = make_integer(reading, "cx", cell.x), items[1] = make_integer(reading, "cy", cell.y);
    items[2] = point->x, items[3] = point->y;
    property->custom_type = "Point";
    property->members = tlri_tmx_finish_properties(reading, items, 4, false);
    (void)tlri_tmx_append(reading, &job->points, point);
    return property;
}

static tlr_tiled_property *read_single(ldtk_reader *job, const char *name, const tlri_json *value,
                                       field_type type) {
    tmx_reading *reading = job->reading;
    if (tlri_json_get(value, "cx")) return read_point(job, name, value, type.layer);
    const tlri_json *iid = tlri_json_get(value, "entityIid");
    tlr_tiled_property *property =
        tlri_tmx_read_property(reading, name, iid ? "object" : type.tiled_name, iid ? iid : value);
    if (!property) return NULL;
    property->custom_type = type.custom_type;
    /* Unlike in Tiled, an empty string is a field that was not filled in, and marks nothing. */
    ((tmx_property *)property)->is_declared = true;
    if (iid) (void)tlri_tmx_append(reading, &job->references, property);
    return property;
}

static tlr_tiled_property *read_array(ldtk_reader *job, const char *name, const tlri_json *array,
                                      field_type type) {
    tmx_reading *reading = job->reading;
    size_t count = tlri_json_count(array);
    tlr_tiled_property *property = tlri_tmx_read_property(reading, name, "list", NULL);
    const tlr_tiled_property **items = tlri_tmx_allocate_properties(reading, count);
    for (size_t index = 0; items && index < count; index++)
        items[index] = read_single(job, "", tlri_json_at(array, index), type);
    if (property) property->members = tlri_tmx_finish_properties(reading, items, count, false);
    return property;
}

/* A field whose value is null is left out. */
tlr_tiled_properties tlri_ldtk_read_fields(ldtk_reader *job, const tlri_json *node,
                                           const tmx_layer *layer) {
    tmx_reading *reading = job->reading;
    const tlri_json *list = tlri_tmx_list(reading->document, node, "fieldInstances");
    const tlr_tiled_property **items = tlri_tmx_allocate_properties(reading, tlri_json_count(list));
    size_t count = 0;
    for (size_t index = 0; items && index < tlri_json_count(list); index++) {
        const tlri_json *field = tlri_json_at(list, index),
                        *value = tlri_json_get(field, "__value");
        if (!value || tlri_json_is(value, TLRI_JSON_NULL)) continue;
        const char *name = tlri_tmx_text(field, "__identifier", "");
        field_type type = read_type(reading, tlri_tmx_text(field, "__type", ""), layer);
        items[count++] = tlri_json_is(value, TLRI_JSON_ARRAY) ? read_array(job, name, value, type)
                                                              : read_single(job, name, value, type);
    }
    return tlri_tmx_finish_properties(reading, items, count, true);
}

/* Older versions keep the size and the pivot only in the definition, and the place as x and y. */
static void place_entity(const tmx_document *document, const tlri_json *node,
                         const ldtk_definition *definition, tmx_object *object) {
    tlr_tiled_object *api = &object->api;
    api->width = tlri_tmx_number(document, node, "width", definition->size.x);
    api->height = tlri_tmx_number(document, node, "height", definition->size.y);
    tlr_point old = {tlri_tmx_number(document, node, "x", 0),
                     tlri_tmx_number(document, node, "y", 0)};
    object->written = tlri_ldtk_read_pair(document, node, "px", old);
    object->pivot = tlri_ldtk_read_pair(document, node, "__pivot", definition->pivot);
    object->is_entity = true;
}

void tlri_ldtk_read_entity(ldtk_reader *job, const tlri_json *node, tmx_layer *layer) {
    static const ldtk_definition unknown = {.name = ""};
    tmx_reading *reading = job->reading;
    const tmx_document *document = reading->document;
    tmx_object *object = tlri_tmx_allocate(reading, 1, sizeof *object);
    if (!object || !tlri_tmx_append(reading, &reading->map->objects, object)) return;
    layer->object_count++;
    const ldtk_definition *found =
        tlri_ldtk_find(job, LDTK_ENTITY, tlri_tmx_number(document, node, "defUid", -1));
    const char *name = tlri_tmx_text(node, "__identifier", NULL);
    name = name ? tlri_tmx_copy_string(reading, name) : (found ? found : &unknown)->name;
    object->api =
        (tlr_tiled_object){.id = (uint32_t)reading->map->objects.count,
                           .name = name,
                           .class_name = name,
                           .text = "",
                           .layer = &layer->api,
                           .visible = true,
                           .properties = tlri_ldtk_read_fields(job, node, layer),
                           .iid = tlri_tmx_copy_string(reading, tlri_tmx_text(node, "iid", ""))};
    place_entity(document, node, found ? found : &unknown, object);
    tlr_tiled_properties tags =
        found ? found->tags : tlri_ldtk_read_tags(reading, tlri_json_get(node, "__tags"));
    (void)tlri_tmx_inherit(reading, &object->api.properties, &tags);
}

/* ---- Completing ---- */

static int compare_iids(const void *one, const void *other) {
    return strcmp((*(const tlr_tiled_object *const *)one)->iid,
                  (*(const tlr_tiled_object *const *)other)->iid);
}

static void complete_references(const ldtk_reader *job) {
    const tmx_list *objects = &job->reading->map->objects;
    void **sorted = tlri_tmx_allocate(job->reading, objects->count, sizeof *sorted);
    if (!sorted) return;
    if (objects->count) memcpy(sorted, objects->items, objects->count * sizeof *sorted);
    qsort(sorted, objects->count, sizeof *sorted, compare_iids);
    for (size_t index = 0; index < job->references.count; index++) {
        tlr_tiled_property *reference = job->references.items[index];
        const tlr_tiled_object *sought = &(tlr_tiled_object){.iid = reference->text};
        void **found = bsearch(&sought, sorted, objects->count, sizeof *sorted, compare_iids);
        reference->number = found ? ((const tlr_tiled_object *)*found)->id : 0;
    }
}

static void set_integer(tmx_reading *reading, tlr_tiled_property *property, double number) {
    char digits[32];
    tlri_print_decimal(property->number = number, digits);
    property->text = tlri_tmx_copy_string(reading, digits);
}

/* Gives the world's column or row under the middle of a cell of the point's layer. */
static double world_cell(const tmx_map *map, const tmx_layer *layer, double cell, double level,
                         double offset) {
    double side = map->api.tile_width, pixel = (cell + 0.5) * layer->api.tile_width + offset;
    return floor((floor(level / side + 0.5) + pixel / side) * map->api.subdivide);
}

void tlri_ldtk_complete_fields(ldtk_reader *job) {
    const tmx_map *map = job->reading->map;
    if (job->references.count) complete_references(job);
    for (size_t index = 0; index < job->points.count; index++) {
        const pending_point *point = job->points.items[index];
        const tmx_layer *layer = point->layer;
        tlr_point level = layer->part->position, offset = layer->api.offset;
        set_integer(job->reading, point->x,
                    world_cell(map, layer, point->cell.x, level.x, offset.x));
        set_integer(job->reading, point->y,
                    world_cell(map, layer, point->cell.y, level.y, offset.y));
    }
}
