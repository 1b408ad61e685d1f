/* The entry point, which tells Godot about the classes, their methods and their documentation. */
#include "call.h"
#include "extras.h"
#include "followers.h"
#include "scene_saver.h"
#include "watcher.h"

enum {
    HINT_ARRAY_TYPE = 31,
    USAGE_DEFAULT = 6,
    USAGE_CLASS_IS_ENUM = 1 << 16,
    USAGE_NIL_IS_VARIANT = 1 << 17
};

static _Thread_local bool is_main_thread;
static GDExtensionInterfaceGetProcAddress find_function;
static gd_variant no_options;

bool tlg_is_main_thread(void) {
    return is_main_thread;
}

/* ---- The two ways in which Godot calls ---- */

/* The value is plain, or is a view of `no_options`, so it needs no clearing. */
static void make_default(const tlg_slot *slot, gd_variant *value) {
    *value = slot->type == GD_TYPE(DICTIONARY) ? no_options : (gd_variant){0};
    if (slot->type == GD_TYPE(INT)) gd_wrap(value, slot->type, &(int64_t){slot->default_number});
    if (slot->type == GD_TYPE(FLOAT)) gd_wrap(value, slot->type, &(double){slot->default_number});
    if (slot->type == GD_TYPE(BOOL)) gd_wrap(value, slot->type, &(bool){slot->default_number});
    if (slot->type == GD_TYPE(VECTOR2))
        gd_wrap(value, slot->type,
                &(gd_vector2){(float)slot->default_number, (float)slot->default_number});
}

static void call_with_variants(void *data, GDExtensionClassInstancePtr instance,
                               const GDExtensionConstVariantPtr *given, GDExtensionInt count,
                               GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const tlg_method *method = data;
    if ((size_t)count < method->required || (size_t)count > method->count) {
        bool has_too_few = (size_t)count < method->required;
        error->error = has_too_few ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                   : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = (int32_t)(has_too_few ? method->required : method->count);
        return;
    }
    gd_variant defaults[TLG_MOST_PARAMETERS];
    const gd_variant *arguments[TLG_MOST_PARAMETERS];
    for (size_t i = 0; i < method->count; i++) {
        if (i >= (size_t)count) make_default(&method->parameters[i], &defaults[i]);
        arguments[i] = i < (size_t)count ? given[i] : &defaults[i];
    }
    tlg_run(method, instance, arguments, result);
}

/* `place` holds a value of the type already, which is replaced. */
static void move_result(gd_type type, gd_variant *result, void *place) {
    if (type == GD_TYPE(OBJECT)) {
        gd.ref_set_object(place, gd_object_of(result));
    } else if (type == GD_TYPE(NIL)) {
        gd.variant_destroy(place);
        gd.variant_new_copy(place, result);
    } else {
        if (gd_type_of(result) != type) gd_make(result, type);
        if (gd.of[type].destroy) gd.of[type].destroy(place);
        gd.of[type].unwrap(place, result);
    }
}

static void call_with_pointers(void *data, GDExtensionClassInstancePtr instance,
                               const GDExtensionConstTypePtr *given, GDExtensionTypePtr place) {
    const tlg_method *method = data;
    gd_variant wrapped[TLG_MOST_PARAMETERS], result = {0};
    const gd_variant *arguments[TLG_MOST_PARAMETERS];
    for (size_t i = 0; i < method->count; i++) {
        gd_type type = method->parameters[i].type;
        wrapped[i] = (gd_variant){0};
        if (given[i] && type != GD_TYPE(NIL)) gd_wrap(&wrapped[i], type, given[i]);
        arguments[i] = given[i] && type == GD_TYPE(NIL) ? given[i] : &wrapped[i];
    }
    tlg_run(method, instance, arguments, &result);
    if (place && method->flags & TLG_RETURNS) move_result(method->result.type, &result, place);
    gd.variant_destroy(&result);
    for (size_t i = 0; i < method->count; i++) gd.variant_destroy(&wrapped[i]);
}

/* ---- Registering ---- */

/* The texts that a GDExtensionPropertyInfo points at. */
typedef struct slot_texts {
    gd_text name, class_name, hint;
} slot_texts;

static GDExtensionPropertyInfo describe_slot(const tlg_slot *slot, slot_texts *texts) {
    *texts = (slot_texts){gd_name(slot->name), gd_name(slot->class_name), {0}};
    GDExtensionPropertyInfo info = {slot->type, &texts->name, &texts->class_name,
                                    0,          &texts->hint, USAGE_DEFAULT};
    if (slot->type == GD_TYPE(NIL)) info.usage |= USAGE_NIL_IS_VARIANT;
    if (slot->type == GD_TYPE(INT) && *slot->class_name) info.usage |= USAGE_CLASS_IS_ENUM;
    if (slot->item_type != GD_TYPE(NIL)) {
        info.hint = HINT_ARRAY_TYPE;
        gd.variant_get_type_name(slot->item_type, &texts->hint);
    }
    return info;
}

static void register_method(const gd_text *class_name, const tlg_method *method) {
    slot_texts texts[TLG_MOST_PARAMETERS + 1];
    GDExtensionPropertyInfo slots[TLG_MOST_PARAMETERS + 1];
    GDExtensionClassMethodArgumentMetadata metadata[TLG_MOST_PARAMETERS] = {0};
    gd_variant defaults[TLG_MOST_PARAMETERS];
    GDExtensionVariantPtr default_list[TLG_MOST_PARAMETERS];
    for (size_t i = 0; i < method->count; i++) {
        slots[i] = describe_slot(&method->parameters[i], &texts[i]);
        make_default(&method->parameters[i], &defaults[i]);
        default_list[i] = &defaults[i];
    }
    slots[method->count] = describe_slot(&method->result, &texts[method->count]);
    gd_text name = gd_name(method->name);
    GDExtensionClassMethodInfo info = {
        .name = &name,
        .method_userdata = (tlg_method *)method,
        .call_func = call_with_variants,
        .ptrcall_func = call_with_pointers,
        .method_flags = GDEXTENSION_METHOD_FLAG_NORMAL |
                        (method->flags & TLG_STATIC ? GDEXTENSION_METHOD_FLAG_STATIC : 0),
        .has_return_value = (method->flags & TLG_RETURNS) != 0,
        .return_value_info = &slots[method->count],
        .argument_count = (uint32_t)method->count,
        .arguments_info = slots,
        .arguments_metadata = metadata,
        .default_argument_count = (uint32_t)(method->count - method->required),
        .default_arguments = default_list + method->required};
    gd.classdb_register_extension_class_method(gd.library, class_name, &info);
    gd_free_name(name);
    for (size_t i = 0; i <= method->count; i++) {
        gd_free_name(texts[i].name);
        gd_free_name(texts[i].class_name);
        gd_free_string(texts[i].hint);
    }
}

static void free_instance(void *data, GDExtensionClassInstancePtr instance) {
    (void)data;
    tlg_release(instance);
}

/* The classes are abstract, so that no script can make an object that has no handle. */
static void register_class(const tlg_class *each) {
    gd_register_class(
        each->name, "RefCounted",
        (GDExtensionClassCreationInfo4){.is_abstract = true, .free_instance_func = free_instance});
    gd_text name = gd_name(each->name);
    for (size_t i = 0; i < each->method_count; i++) register_method(&name, &each->methods[i]);
    gd_free_name(name);
}

static void register_constant(const tlg_constant *constant) {
    gd_text names[] = {gd_name("Tilelore"), gd_name(constant->enum_name), gd_name(constant->name)};
    gd.classdb_register_extension_class_integer_constant(gd.library, &names[0], &names[1],
                                                         &names[2], constant->value, false);
    for (size_t i = 0; i < TLG_COUNT(names); i++) gd_free_name(names[i]);
}

static void load_help(void) {
    GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars load =
        (GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars)find_function(
            "editor_help_load_xml_from_utf8_chars");
    for (size_t i = 0; load && tlg_help[i]; i++) load(tlg_help[i]);
}

static void initialize(void *data, GDExtensionInitializationLevel level) {
    (void)data;
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) load_help();
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    is_main_thread = true;
    gd_make(&no_options, GD_TYPE(DICTIONARY));
    for (size_t i = 0; i < tlg_key_count; i++) gd_make_string(&tlg_keys[i], tlg_key_names[i]);
    for (size_t i = 0; i < tlg_class_count; i++) register_class(tlg_classes[i]);
    for (size_t i = 0; i < tlg_constant_count; i++) register_constant(&tlg_constants[i]);
    tlg_register_layer_class(tlg_update_followers);
    tlg_add_scene_saver();
}

static void deinitialize(void *data, GDExtensionInitializationLevel level) {
    (void)data;
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    tlg_remove_scene_saver();
    gd_unregister_class(TLG_LAYER_CLASS);
    for (size_t i = 0; i < tlg_class_count; i++) gd_unregister_class(tlg_classes[i]->name);
    for (size_t i = 0; i < tlg_key_count; i++) gd_clear(&tlg_keys[i]);
    gd_clear(&no_options);
}

TLR_API GDExtensionBool tilelore_godot_init(GDExtensionInterfaceGetProcAddress find,
                                            GDExtensionClassLibraryPtr library,
                                            GDExtensionInitialization *initialization);

GDExtensionBool tilelore_godot_init(GDExtensionInterfaceGetProcAddress find,
                                    GDExtensionClassLibraryPtr library,
                                    GDExtensionInitialization *initialization) {
    find_function = find;
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL,
                                                  initialize, deinitialize};
    return gd_load(find, library) && tlg_open_followers();
}
