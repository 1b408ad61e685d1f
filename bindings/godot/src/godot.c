#include "godot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

gd_interface gd;

/* Godot identifies a method by its name and a hash of its signature, which never changes. */
#define SIZE_HASH 3173160232
#define RESIZE_HASH 848867239

enum { MOST_ARGUMENTS = 8, NOTIFICATION_POSTINITIALIZE = 0 };

/* ---- Loading the interface ---- */

#define FIND(type, name) ((GDExtensionInterface##type)(gd_function)find(name))

static void load_array(GDExtensionInterfaceGetProcAddress find, gd_type type, const char *name) {
    GDExtensionInterfaceVariantGetPtrBuiltinMethod find_method =
        FIND(VariantGetPtrBuiltinMethod, "variant_get_ptr_builtin_method");
    gd_text size = gd_name("size"), resize = gd_name("resize");
    gd.of[type].size = find_method(type, &size, SIZE_HASH);
    gd.of[type].resize = find_method(type, &resize, RESIZE_HASH);
    gd_free_name(size);
    gd_free_name(resize);
    char function[64];
    (void)snprintf(function, sizeof function, "%sarray_operator_index", name);
    gd.of[type].item = (gd_function)find(function);
    (void)snprintf(function, sizeof function, "%sarray_operator_index_const", name);
    gd.of[type].const_item = (gd_function)find(function);
}

static void load_operations(GDExtensionInterfaceGetProcAddress find) {
    for (gd_type type = GD_TYPE(BOOL); type < GD_TYPE(VARIANT_MAX); type++) {
        gd.of[type] = (gd_operations){
            .wrap = FIND(GetVariantFromTypeConstructor, "get_variant_from_type_constructor")(type),
            .unwrap = FIND(GetVariantToTypeConstructor, "get_variant_to_type_constructor")(type),
            .inside = FIND(GetVariantGetInternalPtrFunc, "variant_get_ptr_internal_getter")(type),
            .destroy = FIND(VariantGetPtrDestructor, "variant_get_ptr_destructor")(type)};
    }
    static const char *const arrays[] = {"",
                                         "packed_byte_",
                                         "packed_int32_",
                                         "packed_int64_",
                                         "packed_float32_",
                                         "packed_float64_",
                                         "packed_string_",
                                         "packed_vector2_",
                                         "packed_vector3_",
                                         "packed_color_",
                                         "packed_vector4_"};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        load_array(find, (gd_type)(GD_TYPE(ARRAY) + i), arrays[i]);
}

bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    bool is_complete = true;
#define LOAD(type, name)                                                                           \
    gd.name = FIND(type, #name);                                                                   \
    is_complete &= gd.name != NULL;
    GD_FUNCTIONS(LOAD)
    gd.library = library;
    if (is_complete) load_operations(find);
    return is_complete;
}

/* ---- Values ---- */

void gd_clear(gd_variant *value) {
    gd.variant_destroy(value);
    *value = (gd_variant){0};
}

void gd_make(gd_variant *value, gd_type type) {
    GDExtensionCallError error;
    gd.variant_construct(type, value, NULL, 0, &error);
}

gd_text gd_name(const char *text) {
    gd_text name;
    gd.string_name_new_with_utf8_chars(&name, text);
    return name;
}

gd_text gd_string(const char *text) {
    gd_text string;
    gd.string_new_with_utf8_chars(&string, text);
    return string;
}

void gd_free_name(gd_text name) {
    gd.of[GD_TYPE(STRING_NAME)].destroy(&name);
}

void gd_free_string(gd_text string) {
    gd.of[GD_TYPE(STRING)].destroy(&string);
}

void gd_make_string(gd_variant *value, const char *text) {
    gd_text string = gd_string(text);
    gd_wrap(value, GD_TYPE(STRING), &string);
    gd_free_string(string);
}

bool gd_name_is(GDExtensionConstStringNamePtr name, const char *text) {
    gd_text wanted = gd_name(text);
    bool is_same = ((const gd_text *)name)->pointer == wanted.pointer;
    gd_free_name(wanted);
    return is_same;
}

char *gd_utf8(const gd_variant *value) {
    gd_text string = {0};
    gd.variant_stringify(value, &string);
    GDExtensionInt length = gd.string_to_utf8_chars(&string, NULL, 0);
    char *text = calloc((size_t)length + 1, 1);
    if (text) gd.string_to_utf8_chars(&string, text, length);
    gd_free_string(string);
    return text;
}

bool gd_is_text(const gd_variant *value) {
    gd_type type = gd_type_of(value);
    return type == GD_TYPE(STRING) || type == GD_TYPE(STRING_NAME);
}

bool gd_is_array(const gd_variant *value) {
    gd_type type = gd_type_of(value);
    return type >= GD_TYPE(ARRAY) && type <= GD_TYPE(PACKED_VECTOR4_ARRAY);
}

size_t gd_length(const gd_variant *array) {
    if (!gd_is_array(array)) return 0;
    gd_type type = gd_type_of(array);
    int64_t length = 0;
    gd.of[type].size(gd_inside(array, type), NULL, &length, 0);
    return (size_t)length;
}

static void *first_item(gd_function item, void *array) {
    return ((GDExtensionInterfaceArrayOperatorIndex)item)(array, 0);
}

const void *gd_items(const gd_variant *array) {
    gd_type type = gd_type_of(array);
    return gd_length(array) ? first_item(gd.of[type].const_item, gd_inside(array, type)) : NULL;
}

void *gd_make_array(gd_variant *array, gd_type type, gd_type item_type, size_t count) {
    static const gd_text no_class;
    static const gd_variant no_script;
    gd_make(array, type);
    void *inside = gd_inside(array, type);
    if (type == GD_TYPE(ARRAY) && item_type != GD_TYPE(NIL))
        gd.array_set_typed(inside, item_type, &no_class, &no_script);
    if (!count || count > INT32_MAX) return NULL;
    int64_t length = (int64_t)count, error = 0;
    gd.of[type].resize(inside, (const void *const[]){&length}, &error, 1);
    return error ? NULL : first_item(gd.of[type].item, inside);
}

GDExtensionObjectPtr gd_object_of(const gd_variant *value) {
    if (gd_type_of(value) != GD_TYPE(OBJECT)) return NULL;
    return gd.object_get_instance_from_id(gd.variant_get_object_instance_id(value));
}

bool gd_is_class(const gd_variant *value, const char *class_name) {
    if (!gd_object_of(value)) return false;
    gd_pool pool = {0};
    bool is_class = gd_is_true(GD_CALL(&pool, value, "is_class", gd_str(&pool, class_name)));
    gd_drain(&pool);
    return is_class;
}

GDExtensionObjectPtr gd_construct(const char *class_name) {
    gd_text name = gd_name(class_name);
    GDExtensionObjectPtr object = gd.classdb_construct_object2(&name);
    gd_free_name(name);
    return object;
}

void gd_finish_object(gd_variant *variant, GDExtensionObjectPtr object) {
    gd_wrap(variant, GD_TYPE(OBJECT), &object);
    gd_ask_at(variant, "notification", NOTIFICATION_POSTINITIALIZE);
}

/* ---- The add-on's classes ---- */

static void free_nothing(void *data, GDExtensionClassInstancePtr instance) {
    (void)data, (void)instance;
}

void gd_register_class(const char *class_name, const char *parent,
                       GDExtensionClassCreationInfo4 info) {
    gd_text names[] = {gd_name(class_name), gd_name(parent)};
    info.is_exposed = true;
    if (!info.free_instance_func) info.free_instance_func = free_nothing;
    gd.classdb_register_extension_class4(gd.library, &names[0], &names[1], &info);
    gd_free_name(names[0]);
    gd_free_name(names[1]);
}

void gd_unregister_class(const char *class_name) {
    gd_text name = gd_name(class_name);
    gd.classdb_unregister_extension_class(gd.library, &name);
    gd_free_name(name);
}

void gd_extend(GDExtensionObjectPtr object, const char *class_name, void *instance) {
    gd_text name = gd_name(class_name);
    gd.object_set_instance(object, &name, instance);
    gd_free_name(name);
}

/* ---- Calling by name ---- */

void gd_drain(gd_pool *pool) {
    while (pool->count) gd_clear(&pool->values[--pool->count]);
}

/* A loop drains its pool in each round, so no input decides how full a pool gets. */
gd_variant *gd_temporary(gd_pool *pool) {
    if (pool->count == sizeof pool->values / sizeof *pool->values) abort();
    return &pool->values[pool->count++];
}

gd_variant *gd_value(gd_pool *pool, gd_type type, const void *value) {
    gd_variant *variant = gd_temporary(pool);
    gd_wrap(variant, type, value);
    return variant;
}

gd_variant *gd_int(gd_pool *pool, int64_t number) {
    return gd_value(pool, GD_TYPE(INT), &number);
}

gd_variant *gd_bool(gd_pool *pool, bool truth) {
    return gd_value(pool, GD_TYPE(BOOL), &truth);
}

gd_variant *gd_str(gd_pool *pool, const char *text) {
    gd_variant *variant = gd_temporary(pool);
    gd_make_string(variant, text);
    return variant;
}

gd_variant *gd_bytes(gd_pool *pool, const void *bytes, size_t size) {
    gd_variant *variant = gd_temporary(pool);
    void *items = gd_make_array(variant, GD_TYPE(PACKED_BYTE_ARRAY), GD_TYPE(NIL), size);
    if (items) memcpy(items, bytes, size);
    return variant;
}

gd_variant *gd_new(gd_pool *pool, const char *class_name) {
    gd_variant *variant = gd_temporary(pool);
    GDExtensionObjectPtr object = gd_construct(class_name);
    if (object) gd_finish_object(variant, object);
    return variant;
}

gd_variant *gd_singleton(gd_pool *pool, const char *name) {
    gd_text key = gd_name(name);
    GDExtensionObjectPtr object = gd.global_get_singleton(&key);
    gd_free_name(key);
    return gd_value(pool, GD_TYPE(OBJECT), &object);
}

static void call_into(gd_variant *result, const gd_variant *self, const char *method,
                      const gd_variant *const *arguments) {
    const void *given[MOST_ARGUMENTS];
    GDExtensionInt count = 0;
    for (; count < MOST_ARGUMENTS && arguments[count]; count++) given[count] = arguments[count];
    gd_text name = gd_name(method);
    GDExtensionCallError error;
    gd.variant_call((gd_variant *)self, &name, given, count, result, &error);
    gd_free_name(name);
}

gd_variant *gd_call_with(gd_pool *pool, const gd_variant *self, const char *method,
                         const gd_variant *const *arguments) {
    gd_variant *result = gd_temporary(pool);
    call_into(result, self, method, arguments);
    return result;
}

double gd_number(const gd_variant *value) {
    gd_type type = gd_type_of(value);
    if (type == GD_TYPE(FLOAT)) return *(double *)gd_inside(value, type);
    if (type == GD_TYPE(INT)) return (double)*(int64_t *)gd_inside(value, type);
    return type == GD_TYPE(BOOL) && gd_is_true(value);
}

void gd_copy_out(const gd_variant *variant, gd_type type, void *value) {
    if (gd_type_of(variant) == type) gd.of[type].unwrap(value, (gd_variant *)variant);
}

static int64_t ask_with(const gd_variant *self, const char *method, const gd_variant *argument) {
    gd_variant result;
    call_into(&result, self, method, (const gd_variant *const[]){argument, NULL});
    int64_t number = gd_is_true(&result);
    gd_copy_out(&result, GD_TYPE(INT), &number);
    gd_clear(&result);
    return number;
}

int64_t gd_ask(const gd_variant *self, const char *method) {
    return ask_with(self, method, NULL);
}

int64_t gd_ask_at(const gd_variant *self, const char *method, int64_t index) {
    gd_variant argument;
    gd_wrap(&argument, GD_TYPE(INT), &index);
    return ask_with(self, method, &argument);
}

bool gd_is_editor(void) {
    gd_pool pool = {0};
    bool is_editor = gd_ask(gd_singleton(&pool, "Engine"), "is_editor_hint");
    gd_drain(&pool);
    return is_editor;
}
