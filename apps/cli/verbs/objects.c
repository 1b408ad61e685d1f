/* objects: the objects of a Tiled map, or the entities of an LDtk project. */
#include <math.h>

#include "tiled.h"

static const char *const shape_names[] = {"rectangle", "ellipse",  "capsule", "point",
                                          "polygon",   "polyline", "text",    "tile"};

static json_t *json_of_properties(const tlr_tiled_properties *properties);

static json_t *json_of_value(const tlr_tiled_property *property) {
    bool whole = property->type == TLR_TILED_INT || property->type == TLR_TILED_OBJECT;
    if (whole && fabs(property->number) < 0x1p53) return json_integer((json_int_t)property->number);
    if (whole || property->type == TLR_TILED_FLOAT) return json_real(property->number);
    if (property->type == TLR_TILED_BOOL) return json_boolean(property->number != 0);
    if (property->type == TLR_TILED_CLASS) return json_of_properties(&property->members);
    if (property->type != TLR_TILED_LIST) return cli_json_string(property->text);
    json_t *list = json_array();
    for (size_t index = 0; index < property->members.count; index++)
        (void)json_array_append_new(list, json_of_value(property->members.items[index]));
    return list;
}

static json_t *json_of_properties(const tlr_tiled_properties *properties) {
    json_t *object = json_object();
    for (; properties; properties = properties->inherited) {
        for (size_t index = 0; index < properties->count; index++) {
            const tlr_tiled_property *property = properties->items[index];
            if (!json_object_get(object, property->name))
                (void)json_object_set_new(object, property->name, json_of_value(property));
        }
    }
    return object;
}

static void add_details(cli_call *call, const tlr_tiled_object *object, json_t *entry) {
    const tlr_tiled_map *map = call->file->tiled;
    size_t count = 0;
    if (!cli_check(call, tlr_tiled_footprint(map, object, NULL, 0, &count), NULL)) return;
    tlr_cell *cells = cli_allocate(call, count, sizeof *cells);
    if (!cells || !cli_check(call, tlr_tiled_footprint(map, object, cells, count, &count), NULL))
        return;
    cli_say_cells(call, "footprint", cells, count);
    tlr_picture_tint(call->picture, cells, count, TLR_INK_ORANGE);
    if (!entry) return;
    (void)json_object_set_new(entry, "footprint", cli_json_cells(call, cells, count));
    (void)json_object_set_new(entry, "properties", json_of_properties(&object->properties));
}

static json_t *describe_object(cli_call *call, const tlr_tiled_object *object) {
    const char *part = cli_part_of(call->file->tiled, object->layer);
    cli_say(call, "id:%u \"%.200s\" at %s: %.200s%s%s on layer \"%.200s\"%s%.200s", object->id,
            object->name, cli_format_cell(call, object->cell).text, object->class_name,
            *object->class_name ? " " : "", shape_names[object->shape], object->layer->name,
            part ? " of " : "", part ? part : "");
    if (object->cell != TLR_NO_CELL)
        tlr_picture_marker(call->picture, object->cell, 'O', TLR_INK_GREEN);
    if (!call->json) return NULL;
    return json_pack("{sI so so ss so so s[ff] so* so*}", "id", (json_int_t)object->id, "name",
                     cli_json_string(object->name), "class", cli_json_string(object->class_name),
                     "shape", shape_names[object->shape], "layer",
                     cli_json_string(object->layer->name), "cell",
                     cli_json_cell(call, object->cell), "pixel", object->pixel.x, object->pixel.y,
                     "map", part ? cli_json_string(part) : NULL, "iid",
                     *object->iid ? cli_json_string(object->iid) : NULL);
}

static void run_objects(cli_call *call) {
    const tlr_tiled_map *map = call->file->tiled;
    const char *name = call->argument_count ? call->arguments[0] : NULL;
    const tlr_tiled_object *named = tlr_tiled_find_object(map, name);
    if (!map) cli_fail(call, "only a Tiled map or an LDtk project has objects");
    if (name && !named) cli_fail(call, "the map has no object '%s'", name);
    if (!map || cli_failed(call)) return;
    json_t *list = json_array();
    size_t count = named ? 1 : map->object_count;
    cli_headline(call, "%zu object%s", count, count == 1 ? "" : "s");
    for (size_t index = 0; index < count; index++) {
        json_t *entry = describe_object(call, named ? named : map->objects[index]);
        if (named) add_details(call, named, entry);
        (void)json_array_append_new(list, entry);
    }
    cli_put(call, "objects", list);
}

const cli_verb verb_objects = {
    .name = "objects",
    .arguments = "MAP [NAME]",
    .summary = "list the objects of a Tiled map or an LDtk project",
    .details = "Lists a Tiled map's objects, or LDtk's entities, and their cells. With a name, or "
               "id:N, it gives that "
               "object's footprint and properties too. Any verb takes such a name for a cell.",
    .example = "examples/maps/village.tmx well",
    .run = run_objects,
};
