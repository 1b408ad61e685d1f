/* Reads custom properties of every type, from every version of Tiled. */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/model.h"

/* A class's members in JSON have no declared type, and a later Tiled may have more types. */
static tlr_tiled_type type_of(const char *declared, const tlri_json *value) {
    static const char *const names[] = {"string", "int",    "float", "bool", "color",
                                        "file",   "object", "class", "list"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++)
        if (tlri_casecmp(declared, names[index]) == 0) return (tlr_tiled_type)index;
    if (tlri_json_is(value, TLRI_JSON_INTEGER)) return TLR_TILED_INT;
    if (tlri_json_is(value, TLRI_JSON_REAL)) return TLR_TILED_FLOAT;
    if (tlri_json_is(value, TLRI_JSON_BOOLEAN)) return TLR_TILED_BOOL;
    if (tlri_json_is(value, TLRI_JSON_OBJECT)) return TLR_TILED_CLASS;
    return tlri_json_is(value, TLRI_JSON_ARRAY) ? TLR_TILED_LIST : TLR_TILED_STRING;
}

static void read_plain_value(tmx_reading *reading, const tlri_json *value,
                             tlr_tiled_property *property) {
    char digits[32];
    const char *text = tlri_json_is(value, TLRI_JSON_STRING) ? tlri_json_string(value) : "";
    if (tlri_json_is(value, TLRI_JSON_BOOLEAN))
        text = tlri_json_is(value, TLRI_JSON_TRUE) ? "true" : "false";
    if (tlri_json_is(value, TLRI_JSON_NUMBER)) {
        property->number = tlri_json_number(value);
        tlri_print_decimal(property->number, digits);
        text = digits;
    } else if (!tlri_parse_decimal(tlri_trim(tlri_text_of(text)), &property->number)) {
        property->number = tlri_casecmp(text, "true") == 0;
    }
    property->text = tlri_tmx_copy_string(reading, text);
}

static int compare_properties(const void *one, const void *other) {
    const char *a = (*(const tlr_tiled_property *const *)one)->name;
    const char *b = (*(const tlr_tiled_property *const *)other)->name;
    int order = tlri_casecmp(a, b);
    return order ? order : strcmp(a, b);
}

static tlr_tiled_properties read_list(tmx_reading *reading, const tlri_json *list, bool by_name);

tlr_tiled_property *tlri_tmx_read_property(tmx_reading *reading, const char *name, const char *type,
                                           const tlri_json *value) {
    tlr_tiled_property *property = tlri_tmx_allocate(reading, 1, sizeof(tmx_property));
    if (!property || !tlri_tmx_append(reading, &reading->properties, property)) return NULL;
    property->name = tlri_tmx_copy_string(reading, name);
    property->type = type_of(type, value);
    property->custom_type = "";
    read_plain_value(reading, value, property);
    if (tlri_json_is(value, TLRI_JSON_OBJECT))
        property->members = tlri_tmx_read_members(reading, value, NULL);
    if (tlri_json_is(value, TLRI_JSON_ARRAY))
        property->members = read_list(reading, value, property->type != TLR_TILED_LIST);
    for (size_t index = 0; index < property->members.count; index++)
        ((tmx_property *)property)->size +=
            1 + ((const tmx_property *)property->members.items[index])->size;
    return property;
}

const tlr_tiled_property **tlri_tmx_allocate_properties(tmx_reading *reading, size_t count) {
    return count ? tlri_tmx_allocate(reading, count, sizeof(tlr_tiled_property *)) : NULL;
}

tlr_tiled_properties tlri_tmx_finish_properties(tmx_reading *reading,
                                                const tlr_tiled_property **items, size_t count,
                                                bool by_name) {
    if (!items || tmx_failed(reading->document)) return (tlr_tiled_properties){0};
    if (by_name) qsort(items, count, sizeof(tlr_tiled_property *), compare_properties);
    return (tlr_tiled_properties){items, count, NULL};
}

static tlr_tiled_properties read_list(tmx_reading *reading, const tlri_json *list, bool by_name) {
    size_t count = tlri_json_count(list);
    const tlr_tiled_property **items = tlri_tmx_allocate_properties(reading, count);
    for (size_t index = 0; items && index < count; index++) {
        const tlri_json *node = tlri_json_at(list, index);
        const tlri_json *value = tlri_json_get(node, "properties"); /* as XML nests them */
        if (!value) value = tlri_json_get(node, "default"); /* in an XML list of object types */
        if (!value)
            value = tlri_json_is(node, TLRI_JSON_OBJECT) ? tlri_json_get(node, "value") : node;
        tlr_tiled_property *property = tlri_tmx_read_property(
            reading, tlri_tmx_text(node, "name", ""), tlri_tmx_text(node, "type", ""), value);
        if (!property) break;
        property->custom_type = tlri_tmx_copy_string(
            reading, tlri_tmx_text(node, "propertytype", tlri_tmx_text(node, "propertyType", "")));
        items[index] = property;
    }
    return tlri_tmx_finish_properties(reading, items, count, by_name);
}

tlr_tiled_properties tlri_tmx_read_list(tmx_reading *reading, const tlri_json *list) {
    return read_list(reading, list, true);
}

tlr_tiled_properties tlri_tmx_read_members(tmx_reading *reading, const tlri_json *values,
                                           const tlri_json *types) {
    size_t count = 0;
    const tlr_tiled_property **items =
        tlri_tmx_allocate_properties(reading, tlri_json_key_count(values));
    for (; items && count < tlri_json_key_count(values); count++) {
        const char *name = tlri_json_key_at(values, count);
        items[count] = tlri_tmx_read_property(reading, name, tlri_tmx_text(types, name, ""),
                                              tlri_json_get(values, name));
    }
    return tlri_tmx_finish_properties(reading, items, count, true);
}

tlr_tiled_properties tlri_tmx_read_properties(tmx_reading *reading, const tlri_json *node) {
    const tlri_json *properties = tlri_json_get(node, "properties");
    if (tlri_json_is(properties, TLRI_JSON_OBJECT))
        return tlri_tmx_read_members(reading, properties, tlri_json_get(node, "propertytypes"));
    return read_list(reading, tlri_tmx_list(reading->document, node, "properties"), true);
}

const char *tlri_tmx_read_class(tmx_reading *reading, const tlri_json *node, const char *absent) {
    const char *name = tlri_tmx_text(node, "class", "");
    if (!*name) name = tlri_tmx_text(node, "type", "");
    return *name ? tlri_tmx_copy_string(reading, name) : absent;
}

static tlr_tiled_properties *insert_link(tlr_tiled_properties *last, tlr_tiled_properties *link) {
    link->inherited = last->inherited;
    last->inherited = link;
    return link;
}

tlr_tiled_properties *tlri_tmx_inherit(tmx_reading *reading, tlr_tiled_properties *last,
                                       const tlr_tiled_properties *more) {
    tlr_tiled_properties *link = more->count ? tlri_tmx_allocate(reading, 1, sizeof *link) : NULL;
    if (!link) return last;
    *link = *more;
    return insert_link(last, link);
}

tlr_tiled_properties *tlri_tmx_inherit_class(tmx_reading *reading, tlr_tiled_properties *last,
                                             const char *name) {
    tmx_class_link *link = *name ? tlri_tmx_allocate(reading, 1, sizeof *link) : NULL;
    if (!link || !tlri_tmx_append(reading, &reading->class_links, link)) return last;
    link->name = name;
    return insert_link(last, &link->members);
}

static int compare_name(const char *stored, const char *name, size_t length) {
    int order = tlri_ncasecmp(stored, name, length);
    return order ? order : stored[length] != '\0';
}

enum { MOST_SPELLINGS = 16 };

/* Finds a property, ignoring letter case. An exact match is preferred. */
static const tlr_tiled_property *find_own(const tlr_tiled_properties *own, const char *name,
                                          size_t length) {
    size_t first = 0;
    for (size_t past = own->count; first < past;) {
        size_t middle = (first + past) / 2;
        if (compare_name(own->items[middle]->name, name, length) < 0)
            first = middle + 1;
        else
            past = middle;
    }
    size_t at = first;
    size_t end = own->count - first > MOST_SPELLINGS ? first + MOST_SPELLINGS : own->count;
    for (; at < end && compare_name(own->items[at]->name, name, length) == 0; at++)
        if (strncmp(own->items[at]->name, name, length) == 0) return own->items[at];
    return at > first ? own->items[first] : NULL;
}

const tlr_tiled_property *tlr_tiled_find_property(const tlr_tiled_properties *properties,
                                                  const char *name) {
    for (; name && properties; properties = properties->inherited) {
        if (!properties->count) continue;
        const tlr_tiled_property *found = find_own(properties, name, strlen(name));
        if (found) return found;
        const char *dot = strchr(name, '.');
        const tlr_tiled_property *outer =
            dot ? find_own(properties, name, (size_t)(dot - name)) : NULL;
        if (outer && (found = tlr_tiled_find_property(&outer->members, dot + 1))) return found;
    }
    return NULL;
}
