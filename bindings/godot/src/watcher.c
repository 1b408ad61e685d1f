#include "watcher.h"

#include <stdlib.h>

/* Godot identifies a method by its name and a hash of its signature, which never changes. */
#define GETS_BOOL_HASH 36873697
#define GETS_INT_HASH 3905245786

static char watcher_token;
static GDExtensionMethodBindPtr is_inside_tree, get_process_frames, get_physics_frames;
static GDExtensionObjectPtr engine;

static void *create_watcher(void *token, void *object) {
    (void)token, (void)object;
    return calloc(1, sizeof(tlg_watcher));
}

static void free_watcher(void *token, void *object, void *binding) {
    (void)token, (void)object;
    if (binding) free(((tlg_watcher *)binding)->log);
    free(binding);
}

static tlg_watcher *watcher_of(GDExtensionObjectPtr object) {
    static const GDExtensionInstanceBindingCallbacks callbacks = {create_watcher, free_watcher,
                                                                  NULL};
    return gd.object_get_instance_binding(object, &watcher_token, &callbacks);
}

/* ---- Signals ---- */

static void count_signal(void *watcher, const GDExtensionConstVariantPtr *arguments,
                         GDExtensionInt count, GDExtensionVariantPtr result,
                         GDExtensionCallError *error) {
    (void)arguments, (void)count, (void)result;
    ((tlg_watcher *)watcher)->signals++;
    error->error = GDEXTENSION_CALL_OK;
}

tlg_watcher *tlg_watch(const gd_variant *object) {
    tlg_watcher *watcher = watcher_of(gd_object_of(object));
    if (!watcher || watcher->is_connected) return watcher;
    GDExtensionCallableCustomInfo2 info = {.callable_userdata = watcher,
                                           .token = gd.library,
                                           .object_id = gd.variant_get_object_instance_id(object),
                                           .call_func = count_signal};
    uint64_t callable[2];
    gd.callable_custom_create2(callable, &info);
    gd_pool pool = {0};
    gd_variant *counter = gd_value(&pool, GD_TYPE(CALLABLE), callable);
    gd.of[GD_TYPE(CALLABLE)].destroy(callable);
    GD_CALL(&pool, object, "connect", gd_str(&pool, "changed"), counter);
    GD_CALL(&pool, object, "connect", gd_str(&pool, "script_changed"), counter);
    gd_drain(&pool);
    watcher->is_connected = true;
    return watcher;
}

/* ---- Cells ---- */

static void log_cells(GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr *given,
                      GDExtensionTypePtr result) {
    (void)result;
    tlg_watcher *watcher = instance;
    gd_variant cells;
    gd_wrap(&cells, GD_TYPE(ARRAY), given[0]);
    const gd_variant *items = gd_items(&cells);
    size_t count = gd_length(&cells);
    if (count && !watcher->log) watcher->log = calloc(TLG_LOG_LENGTH, sizeof *watcher->log);
    if (count && !watcher->log) watcher->signals++;
    for (size_t i = 0; watcher->log && i < count; i++)
        gd_copy_out(&items[i], GD_TYPE(VECTOR2I),
                    &watcher->log[watcher->logged++ % TLG_LOG_LENGTH]);
    gd_clear(&cells);
}

static GDExtensionClassCallVirtual find_virtual(void *data, GDExtensionConstStringNamePtr name,
                                                uint32_t hash) {
    (void)data, (void)hash;
    gd_text wanted = gd_name("_update_cells");
    bool is_wanted = ((const gd_text *)name)->pointer == wanted.pointer;
    gd_free_name(wanted);
    return is_wanted ? log_cells : NULL;
}

static void extend_layer(GDExtensionObjectPtr layer, tlg_watcher *watcher) {
    gd_text name = gd_name(TLG_LAYER_CLASS);
    gd.object_set_instance(layer, &name, watcher);
    gd_free_name(name);
    watcher->gets_updates = true;
}

/* The editor would save the new class in the scene, and another extension's class must stay. */
bool tlg_watch_cells(const gd_variant *layer, tlg_watcher *watcher) {
    gd_pool pool = {0};
    bool is_plain =
        gd.variant_hash_compare(GD_GET(&pool, layer, "get_class"), gd_str(&pool, "TileMapLayer"));
    if (is_plain && !gd_ask(gd_singleton(&pool, "Engine"), "is_editor_hint"))
        extend_layer(gd_object_of(layer), watcher);
    bool has_own_method =
        gd_is_true(GD_CALL(&pool, layer, "has_method", gd_str(&pool, "_update_cells")));
    gd_drain(&pool);
    return watcher->gets_updates && !has_own_method;
}

/* Godot makes such a layer when a watched one is duplicated, or packed and instantiated. */
static GDExtensionObjectPtr create_layer(void *data, GDExtensionBool finishes) {
    (void)data;
    GDExtensionObjectPtr layer = gd_construct("TileMapLayer");
    tlg_watcher *watcher = watcher_of(layer);
    if (watcher) extend_layer(layer, watcher);
    gd_variant finished = {0};
    if (finishes) gd_finish_object(&finished, layer);
    gd_clear(&finished);
    return layer;
}

/* The instance is the watcher, which free_watcher() frees. */
static void free_layer(void *data, GDExtensionClassInstancePtr instance) {
    (void)data, (void)instance;
}

static GDExtensionMethodBindPtr find_method(const char *class_name, const char *method,
                                            GDExtensionInt hash) {
    gd_text names[] = {gd_name(class_name), gd_name(method)};
    GDExtensionMethodBindPtr found = gd.classdb_get_method_bind(&names[0], &names[1], hash);
    gd_free_name(names[0]);
    gd_free_name(names[1]);
    return found;
}

void tlg_register_layer_class(void) {
    gd_text name = gd_name(TLG_LAYER_CLASS), parent = gd_name("TileMapLayer");
    GDExtensionClassCreationInfo4 info = {.is_exposed = true,
                                          .create_instance_func = create_layer,
                                          .free_instance_func = free_layer,
                                          .get_virtual_func = find_virtual};
    gd.classdb_register_extension_class4(gd.library, &name, &parent, &info);
    gd_free_name(name);
    gd_free_name(parent);
    is_inside_tree = find_method("Node", "is_inside_tree", GETS_BOOL_HASH);
    get_process_frames = find_method("Engine", "get_process_frames", GETS_INT_HASH);
    get_physics_frames = find_method("Engine", "get_physics_frames", GETS_INT_HASH);
    gd_pool pool = {0};
    engine = gd_object_of(gd_singleton(&pool, "Engine"));
    gd_drain(&pool);
}

bool tlg_is_in_tree(GDExtensionObjectPtr layer) {
    GDExtensionBool is_inside = false;
    gd.object_method_bind_ptrcall(is_inside_tree, layer, NULL, &is_inside);
    return is_inside;
}

int64_t tlg_frame_number(void) {
    int64_t drawn = 0, of_physics = 0;
    gd.object_method_bind_ptrcall(get_process_frames, engine, NULL, &drawn);
    gd.object_method_bind_ptrcall(get_physics_frames, engine, NULL, &of_physics);
    return drawn + of_physics;
}
