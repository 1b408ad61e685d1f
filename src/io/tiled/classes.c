/*
 * Gives classes their default values, which Tiled keeps in its project file. While the map is read,
 * each use of a class leaves an empty link in a chain of properties. Those links are filled here.
 */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/model.h"

enum { MOST_FOLDERS_UP = 16, MOST_NESTING = 16, MOST_MEMBERS = 1 << 16 };

typedef struct tiled_class {
    const char *name;
    tlr_tiled_properties members;
    size_t size; /* its members and all of theirs, or 0 until they have been linked */
    int height;  /* how deep classes are nested in it */
    bool is_being_linked;
} tiled_class;

typedef struct class_table {
    tiled_class *classes; /* sorted by name */
    size_t count;
} class_table;

static int compare_classes(const void *one, const void *other) {
    return strcmp(((const tiled_class *)one)->name, ((const tiled_class *)other)->name);
}

static tiled_class *find_class(const class_table *table, const char *name) {
    tiled_class sought = {.name = name};
    return bsearch(&sought, table->classes, table->count, sizeof sought, compare_classes);
}

/* ---- Reading ---- */

static void add_classes(tmx_reading *reading, class_table *table, const tlri_json *list) {
    for (size_t index = 0; index < tlri_json_count(list) && !tmx_failed(reading->document);
         index++) {
        const tlri_json *node = tlri_json_at(list, index);
        if (strcmp(tlri_tmx_text(node, "type", "class"), "class") != 0) continue;
        const char *key = tlri_json_get(node, "members") ? "members" : "properties";
        tiled_class *added = &table->classes[table->count++];
        added->name = tlri_tmx_copy_string(reading, tlri_tmx_text(node, "name", ""));
        added->members = tlri_tmx_read_list(reading, tlri_tmx_list(reading->document, node, key));
        for (size_t member = 0; member < added->members.count; member++)
            ((tmx_property *)added->members.items[member])->is_declared = true;
    }
}

/* Reads a list of classes, and adds those of `earlier`, which may be NULL. */
static class_table *read_table(tmx_reading *reading, const tlri_json *list,
                               const class_table *earlier) {
    size_t known = earlier ? earlier->count : 0;
    class_table *table = tlri_tmx_allocate(reading, 1, sizeof *table);
    tiled_class *classes =
        tlri_tmx_allocate(reading, known + tlri_json_count(list), sizeof *classes);
    if (!table || !classes) return NULL;
    if (known) memcpy(classes, earlier->classes, known * sizeof *classes);
    *table = (class_table){classes, known};
    add_classes(reading, table, list);
    qsort(classes, table->count, sizeof *classes, compare_classes);
    return table;
}

/* Before Tiled 1.9, the classes were "object types", in an XML or JSON file of their own. */
static void *read_object_types(tmx_reading *reading, const tlri_json *root) {
    bool is_json = tlri_json_is(root, TLRI_JSON_ARRAY);
    return read_table(reading, is_json ? root : tlri_json_get(root, "objecttypes"), NULL);
}

static void *read_project(tmx_reading *reading, const tlri_json *root) {
    static const tmx_file_kind types = {"class list", read_object_types,
                                        "its classes have no default values"};
    const char *file = tlri_tmx_text(root, "objectTypesFile", "");
    const class_table *earlier = *file ? tlri_tmx_read_external(reading, root, file, &types) : NULL;
    return read_table(reading, tlri_tmx_list(reading->document, root, "propertyTypes"), earlier);
}

/* Finds the nearest project file beside or above the map, as a path from the map. */
static const char *find_project(tmx_reading *reading, char found[TLRI_PATH_BYTES]) {
    char up[3 * MOST_FOLDERS_UP + 1] = "";
    for (size_t depth = 0; depth < MOST_FOLDERS_UP; memcpy(up + 3 * depth++, "../", 4)) {
        const tlri_json *names = tlri_tmx_list_beside(reading, reading->first_map_path, up);
        size_t count = 0;
        for (size_t index = 0; index < tlri_json_count(names); index++) {
            const char *name = tlri_json_string(tlri_json_at(names, index));
            if (tlri_has_extension(name, ".tiled-project") && !count++)
                (void)snprintf(found, TLRI_PATH_BYTES, "%s%s", up, name);
        }
        if (count > 1)
            tlri_warn(reading->details, "of %zu project files in one folder, took %s", count,
                      found);
        if (count) return found;
    }
    return NULL;
}

/* The map does not name its project, so a project that cannot be read is only a warning. */
static const class_table *load_project(tmx_reading *reading, const char *name) {
    static const tmx_file_kind kind = {"project", read_project, NULL};
    tmx_document *outer = reading->document;
    tlr_error error;
    tlr_status status = TLR_OK;
    tmx_document beside = {
        .source = {.path = reading->first_map_path, .error = &error, .host = outer->source.host},
        .status = &status};
    size_t property_count = reading->properties.count;
    reading->document = &beside;
    const class_table *table = tlri_tmx_read_external(reading, NULL, name, &kind);
    reading->document = outer;
    tlri_tmx_close(&beside);
    if (status >= 0) return table;
    reading->properties.count = property_count;
    if (status == TLR_ERROR_MEMORY) TMX_NO_MEMORY(outer);
    tlri_warn(reading->details, "classes have no default values: %s", error.message);
    return NULL;
}

/* ---- Linking ---- */

static tiled_class *class_of(const class_table *table, const tlr_tiled_property *property) {
    return property->type == TLR_TILED_CLASS ? find_class(table, property->custom_type) : NULL;
}

/*
 * A member that is a class inherits that class's defaults. A link is left out if it would make a
 * cycle or a huge tree, so that whoever walks the properties comes to an end.
 */
static void link_members(const class_table *table, tiled_class *outer, int depth) {
    outer->is_being_linked = true;
    size_t size = 1 + outer->members.count;
    for (size_t index = 0; index < outer->members.count; index++) {
        tlr_tiled_property *member = (tlr_tiled_property *)outer->members.items[index];
        tiled_class *inner = class_of(table, member);
        if (!inner || inner->is_being_linked || depth == MOST_NESTING) continue;
        if (!inner->size) link_members(table, inner, depth + 1);
        if (size + inner->size > MOST_MEMBERS || inner->height == MOST_NESTING) continue;
        member->members.inherited = &inner->members;
        size += inner->size;
        if (inner->height >= outer->height) outer->height = inner->height + 1;
    }
    outer->size = size;
    outer->is_being_linked = false;
}

/* `count` is the number of the map's own properties. Returns whether any class had defaults. */
static bool link_classes(const tmx_reading *reading, const class_table *table, size_t count) {
    bool has_defaults = false;
    for (size_t index = 0; index < table->count; index++)
        if (!table->classes[index].size) link_members(table, &table->classes[index], 0);
    for (size_t index = 0; index < reading->class_links.count; index++) {
        tmx_class_link *link = reading->class_links.items[index];
        const tiled_class *found = find_class(table, link->name);
        if (!found) continue;
        link->members.items = found->members.items;
        link->members.count = found->members.count;
        has_defaults |= found->members.count > 0;
    }
    for (size_t index = 0; index < count; index++) {
        tlr_tiled_property *property = reading->properties.items[index];
        const tiled_class *found = class_of(table, property);
        if (found) property->members.inherited = &found->members;
        has_defaults |= found != NULL;
    }
    return has_defaults;
}

void tlri_tmx_read_classes(tmx_reading *reading) {
    size_t count = reading->properties.count;
    bool has_classes = reading->class_links.count > 0;
    for (size_t index = 0; index < count; index++)
        has_classes |=
            ((const tlr_tiled_property *)reading->properties.items[index])->type == TLR_TILED_CLASS;
    char path[TLRI_PATH_BYTES];
    const char *name = has_classes ? find_project(reading, path) : NULL;
    const class_table *table = name ? load_project(reading, name) : NULL;
    if (table && link_classes(reading, table, count))
        tlri_note(reading->details, "took the default values of classes from %s", name);
}
