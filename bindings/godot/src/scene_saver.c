#include "scene_saver.h"

#include "watcher.h"

#define SAVER_CLASS "TileloreSceneSaver"

enum { USAGE_STORAGE = 2, DEEPEST_NESTING = 100 };

static gd_variant saver;

static gd_variant *entry(gd_pool *pool, const gd_variant *holder, const char *key) {
    return GD_CALL(pool, holder, "get", gd_str(pool, key));
}

/* A scene's classes are entries in its table of names. */
static void restore_class(const gd_variant *scene) {
    gd_pool pool = {0};
    const gd_variant *contents = entry(&pool, scene, "_bundled");
    const gd_variant *names = entry(&pool, contents, "names");
    const gd_variant *index = GD_CALL(&pool, names, "find", gd_str(&pool, TLG_LAYER_CLASS));
    if (gd_type_of(index) == GD_TYPE(INT) && gd_number(index) >= 0) {
        GD_CALL(&pool, names, "set", index, gd_str(&pool, "TileMapLayer"));
        GD_CALL(&pool, contents, "set", gd_str(&pool, "names"), names);
        GD_CALL(&pool, scene, "set", gd_str(&pool, "_bundled"), contents);
    }
    gd_drain(&pool);
}

static void visit(const gd_variant *value, const gd_variant *seen, int depth);

static bool may_hold_scene(gd_type type) {
    return type == GD_TYPE(NIL) || type == GD_TYPE(OBJECT) || type == GD_TYPE(ARRAY) ||
           type == GD_TYPE(DICTIONARY);
}

static void visit_property(const gd_variant *resource, const gd_variant *property,
                           const gd_variant *seen, int depth) {
    gd_pool pool = {0};
    if ((int64_t)gd_number(entry(&pool, property, "usage")) & USAGE_STORAGE &&
        may_hold_scene((gd_type)gd_number(entry(&pool, property, "type"))))
        visit(GD_CALL(&pool, resource, "get", entry(&pool, property, "name")), seen, depth);
    gd_drain(&pool);
}

static void visit_resource(const gd_variant *resource, const gd_variant *seen, int depth) {
    gd_pool pool = {0};
    if (!gd_is_true(GD_CALL(&pool, seen, "has", resource))) {
        GD_CALL(&pool, seen, "set", resource, gd_bool(&pool, true));
        if (gd_is_class(resource, "PackedScene")) restore_class(resource);
        const gd_variant *list = GD_GET(&pool, resource, "get_property_list");
        const gd_variant *properties = gd_items(list);
        for (size_t i = gd_length(list); i--;)
            visit_property(resource, &properties[i], seen, depth + 1);
    }
    gd_drain(&pool);
}

/* Finds the scenes that will be written into the same file, as in a resource for a saved game. */
static void visit(const gd_variant *value, const gd_variant *seen, int depth) {
    if (depth > DEEPEST_NESTING) return;
    if (gd_type_of(value) == GD_TYPE(ARRAY)) {
        const gd_variant *items = gd_items(value);
        for (size_t i = gd_length(value); i--;) visit(&items[i], seen, depth + 1);
    } else if (gd_type_of(value) == GD_TYPE(DICTIONARY)) {
        gd_pool pool = {0};
        visit(GD_GET(&pool, value, "values"), seen, depth);
        gd_drain(&pool);
    } else if (gd_is_class(value, "Resource") && gd_ask(value, "is_built_in")) {
        visit_resource(value, seen, depth);
    }
}

static void recognize(GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr *given,
                      GDExtensionTypePtr is_recognized) {
    (void)instance;
    gd_pool pool = {0};
    gd_variant *seen = gd_temporary(&pool);
    gd_make(seen, GD_TYPE(DICTIONARY));
    const gd_variant *resource = gd_value(&pool, GD_TYPE(OBJECT), given[0]);
    if (gd_object_of(resource)) visit_resource(resource, seen, 0);
    gd_drain(&pool);
    *(GDExtensionBool *)is_recognized = false;
}

static GDExtensionClassCallVirtual find_virtual(void *data, GDExtensionConstStringNamePtr name,
                                                uint32_t hash) {
    (void)data, (void)hash;
    return gd_name_is(name, "_recognize") ? recognize : NULL;
}

/* The editor's layers keep their class, so the editor needs no saver. */
void tlg_add_scene_saver(void) {
    if (gd_is_editor()) return;
    gd_register_class(
        SAVER_CLASS, "ResourceFormatSaver",
        (GDExtensionClassCreationInfo4){.is_abstract = true, .get_virtual_func = find_virtual});
    GDExtensionObjectPtr made = gd_construct("ResourceFormatSaver");
    gd_extend(made, SAVER_CLASS, &saver);
    gd_finish_object(&saver, made);
    gd_pool pool = {0};
    GD_CALL(&pool, gd_singleton(&pool, "ResourceSaver"), "add_resource_format_saver", &saver,
            gd_bool(&pool, true));
    gd_drain(&pool);
}

void tlg_remove_scene_saver(void) {
    if (!gd_object_of(&saver)) return;
    gd_pool pool = {0};
    GD_CALL(&pool, gd_singleton(&pool, "ResourceSaver"), "remove_resource_format_saver", &saver);
    gd_drain(&pool);
    gd_clear(&saver);
    gd_unregister_class(SAVER_CLASS);
}
