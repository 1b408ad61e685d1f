#include "watcher.h"

#include <stdlib.h>

/* Godot identifies a method by its name and a hash of its signature, which never changes. */
#define GETS_BOOL_HASH 36873697
#define GETS_INT_HASH 3905245786

static char watcher_token;
static GDExtensionMethodBindPtr is_inside_tree, get_process_frames, get_physics_frames;
static GDExtensionObjectPtr engine;
static void (*after_update)(GDObjectInstanceID layer);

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

/* Godot does not call the result once the watcher's object has been freed. */
static gd_variant *callable_of(gd_pool *pool, tlg_watcher *watcher,
                               GDExtensionCallableCustomCall function) {
    GDExtensionCallableCustomInfo2 info = {.callable_userdata = watcher,
                                           .token = gd.library,
                                           .object_id = watcher->id,
                                           .call_func = function};
    uint64_t callable[2];
    gd.callable_custom_create2(callable, &info);
    gd_variant *value = gd_value(pool, GD_TYPE(CALLABLE), callable);
    gd.of[GD_TYPE(CALLABLE)].destroy(callable);
    return value;
}

/* A layer that enters the tree may bring changes from earlier frames, which it has not reported. */
tlg_watcher *tlg_watch(const gd_variant *object) {
    tlg_watcher *watcher = watcher_of(gd_object_of(object));
    if (!watcher || watcher->id) return watcher;
    watcher->id = gd.variant_get_object_instance_id(object);
    gd_pool pool = {0};
    gd_variant *counter = callable_of(&pool, watcher, count_signal);
    GD_CALL(&pool, object, "connect", gd_str(&pool, "changed"), counter);
    GD_CALL(&pool, object, "connect", gd_str(&pool, "script_changed"), counter);
    if (gd_is_class(object, "Node"))
        GD_CALL(&pool, object, "connect", gd_str(&pool, "tree_entered"), counter);
    gd_drain(&pool);
    return watcher;
}

/* ---- Cells ---- */

static void announce_update(void *watcher, const GDExtensionConstVariantPtr *arguments,
                            GDExtensionInt count, GDExtensionVariantPtr result,
                            GDExtensionCallError *error) {
    (void)arguments, (void)count, (void)result;
    after_update(((tlg_watcher *)watcher)->id);
    error->error = GDEXTENSION_CALL_OK;
}

/* The news is deferred, since the layer is in the middle of an update, or of being destroyed. */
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
    if (!watcher->id) return;
    gd_pool pool = {0};
    GD_GET(&pool, callable_of(&pool, watcher, announce_update), "call_deferred");
    gd_drain(&pool);
}

static GDExtensionClassCallVirtual find_virtual(void *data, GDExtensionConstStringNamePtr name,
                                                uint32_t hash) {
    (void)data, (void)hash;
    return gd_name_is(name, "_update_cells") ? log_cells : NULL;
}

static void extend_layer(GDExtensionObjectPtr layer, tlg_watcher *watcher) {
    gd_extend(layer, TLG_LAYER_CLASS, watcher);
    watcher->gets_updates = true;
}

/* The editor would save the new class in the scene, and another extension's class must stay. */
bool tlg_watch_cells(const gd_variant *layer, tlg_watcher *watcher) {
    gd_pool pool = {0};
    bool is_plain =
        gd.variant_hash_compare(GD_GET(&pool, layer, "get_class"), gd_str(&pool, "TileMapLayer"));
    if (is_plain && !gd_is_editor()) extend_layer(gd_object_of(layer), watcher);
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

static GDExtensionMethodBindPtr find_method(const char *class_name, const char *method,
                                            GDExtensionInt hash) {
    gd_text names[] = {gd_name(class_name), gd_name(method)};
    GDExtensionMethodBindPtr found = gd.classdb_get_method_bind(&names[0], &names[1], hash);
    gd_free_name(names[0]);
    gd_free_name(names[1]);
    return found;
}

/* An instance is its watcher, which free_watcher() frees. */
void tlg_register_layer_class(void (*on_update)(GDObjectInstanceID layer)) {
    after_update = on_update;
    gd_register_class(TLG_LAYER_CLASS, "TileMapLayer",
                      (GDExtensionClassCreationInfo4){.create_instance_func = create_layer,
                                                      .get_virtual_func = find_virtual});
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
