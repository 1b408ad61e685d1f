/* Godot's values, and the functions of its GDExtension interface that the add-on calls. */
#ifndef TLG_GODOT_H
#define TLG_GODOT_H

#include <stdbool.h>

#include <gdextension_interface.h>

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name

typedef GDExtensionVariantType gd_type;
typedef void (*gd_function)(void);

/* These layouts are those of Godot's usual builds, whose vectors have single precision. */

/* A Variant. All zeros is null. */
typedef struct gd_variant {
    _Alignas(8) unsigned char opaque[24];
} gd_variant;

/* A String or a StringName. Equal StringNames have equal pointers. */
typedef struct gd_text {
    void *pointer;
} gd_text;

typedef struct gd_vector2 {
    float x, y;
} gd_vector2;

typedef struct gd_vector3 {
    float x, y, z;
} gd_vector3;

typedef struct gd_vector2i {
    int32_t x, y;
} gd_vector2i;

typedef struct gd_rect2i {
    gd_vector2i position, size;
} gd_rect2i;

#define GD_FUNCTIONS(X)                                                                            \
    X(ArraySetTyped, array_set_typed)                                                              \
    X(CallableCustomCreate2, callable_custom_create2)                                              \
    X(ClassdbConstructObject2, classdb_construct_object2)                                          \
    X(ClassdbGetMethodBind, classdb_get_method_bind)                                               \
    X(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)                           \
    X(ClassdbRegisterExtensionClassIntegerConstant,                                                \
      classdb_register_extension_class_integer_constant)                                           \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                         \
    X(DictionaryOperatorIndex, dictionary_operator_index)                                          \
    X(DictionaryOperatorIndexConst, dictionary_operator_index_const)                               \
    X(GlobalGetSingleton, global_get_singleton)                                                    \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                                       \
    X(ObjectGetInstanceFromId, object_get_instance_from_id)                                        \
    X(ObjectMethodBindPtrcall, object_method_bind_ptrcall)                                         \
    X(ObjectSetInstance, object_set_instance)                                                      \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                                       \
    X(PrintError, print_error)                                                                     \
    X(PrintWarning, print_warning)                                                                 \
    X(RefSetObject, ref_set_object)                                                                \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                 \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                          \
    X(StringToUtf32Chars, string_to_utf32_chars)                                                   \
    X(StringToUtf8Chars, string_to_utf8_chars)                                                     \
    X(VariantBooleanize, variant_booleanize)                                                       \
    X(VariantCall, variant_call)                                                                   \
    X(VariantConstruct, variant_construct)                                                         \
    X(VariantDestroy, variant_destroy)                                                             \
    X(VariantGetIndexed, variant_get_indexed)                                                      \
    X(VariantGetObjectInstanceId, variant_get_object_instance_id)                                  \
    X(VariantGetType, variant_get_type)                                                            \
    X(VariantGetTypeName, variant_get_type_name)                                                   \
    X(VariantHashCompare, variant_hash_compare)                                                    \
    X(VariantIterInit, variant_iter_init)                                                          \
    X(VariantIterNext, variant_iter_next)                                                          \
    X(VariantNewCopy, variant_new_copy)                                                            \
    X(VariantStringify, variant_stringify)                                                         \
    X(WorkerThreadPoolAddNativeGroupTask, worker_thread_pool_add_native_group_task)

/* What the interface offers for one type of Variant. Only arrays have the last four. */
typedef struct gd_operations {
    GDExtensionVariantFromTypeConstructorFunc wrap;
    GDExtensionTypeFromVariantConstructorFunc unwrap;
    GDExtensionVariantGetInternalPtrFunc inside;
    GDExtensionPtrDestructor destroy;
    GDExtensionPtrBuiltInMethod size, resize;
    gd_function item, const_item;
} gd_operations;

typedef struct gd_interface {
#define GD_DECLARE(type, name) GDExtensionInterface##type name;
    GD_FUNCTIONS(GD_DECLARE)
    GDExtensionClassLibraryPtr library;
    gd_operations of[GD_TYPE(VARIANT_MAX)];
} gd_interface;

extern gd_interface gd;

/* Fills `gd`. Returns false if this Godot is too old. */
bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);

/* ---- Values. A function that writes a Variant needs one that owns nothing. ---- */

static inline gd_type gd_type_of(const gd_variant *value) {
    return gd.variant_get_type(value);
}

/* Returns the place of the value inside a Variant that is known to have this type. */
static inline void *gd_inside(const gd_variant *value, gd_type type) {
    return gd.of[type].inside((gd_variant *)value);
}

static inline void gd_wrap(gd_variant *variant, gd_type type, const void *value) {
    gd.of[type].wrap(variant, (void *)value);
}

/* Releases a Variant's value, and leaves it null. */
void gd_clear(gd_variant *value);

/* Writes the default value of a type. */
void gd_make(gd_variant *value, gd_type type);

void gd_make_string(gd_variant *value, const char *text);

/* The caller passes a text to gd_free_name() or gd_free_string(). */
gd_text gd_name(const char *text);
gd_text gd_string(const char *text);
void gd_free_name(gd_text name);
void gd_free_string(gd_text string);

bool gd_name_is(GDExtensionConstStringNamePtr name, const char *text);

/* Returns any value as UTF-8 text, which the caller frees, or NULL if memory runs out. */
char *gd_utf8(const gd_variant *value);

bool gd_is_text(const gd_variant *value);
bool gd_is_array(const gd_variant *value);

/* Returns the length of an Array or a packed array, and 0 for any other value. */
size_t gd_length(const gd_variant *array);

/* Returns the items of an array, or NULL if it has none. Those of an Array are Variants. */
const void *gd_items(const gd_variant *array);

/*
 * Writes an array of `count` items, and returns them for filling. An Array is typed unless
 * `item_type` is NIL. Returns NULL if the count is 0 or memory runs out.
 */
void *gd_make_array(gd_variant *array, gd_type type, gd_type item_type, size_t count);

/* Returns the living object that a Variant refers to, or NULL. */
GDExtensionObjectPtr gd_object_of(const gd_variant *value);

/* Returns whether a Variant refers to a living object of this class or of a subclass. */
bool gd_is_class(const gd_variant *value, const char *class_name);

/* Finishes constructing an object, and writes a Variant that refers to it. */
void gd_finish_object(gd_variant *variant, GDExtensionObjectPtr object);

/* Constructs an object of one of Godot's own classes, which gd_finish_object() finishes. */
GDExtensionObjectPtr gd_construct(const char *class_name);

/* ---- The add-on's classes ---- */

/* Registers an exposed class. Without a `free_instance_func`, its instances need no freeing. */
void gd_register_class(const char *class_name, const char *parent,
                       GDExtensionClassCreationInfo4 info);
void gd_unregister_class(const char *class_name);

/* Makes an object of the parent class an instance of one of the add-on's classes. */
void gd_extend(GDExtensionObjectPtr object, const char *class_name, void *instance);

/* ---- Calling Godot by name, away from the hot paths ---- */

/* Owns the temporary values of a piece of work. Start from zeros, and end with gd_drain(). */
typedef struct gd_pool {
    size_t count;
    gd_variant values[48];
} gd_pool;

void gd_drain(gd_pool *pool);

/* Each of these returns a value that the pool owns. */
gd_variant *gd_temporary(gd_pool *pool);
gd_variant *gd_value(gd_pool *pool, gd_type type, const void *value);
gd_variant *gd_int(gd_pool *pool, int64_t number);
gd_variant *gd_bool(gd_pool *pool, bool truth);
gd_variant *gd_str(gd_pool *pool, const char *text);
gd_variant *gd_bytes(gd_pool *pool, const void *bytes, size_t size);
gd_variant *gd_new(gd_pool *pool, const char *class_name);
gd_variant *gd_singleton(gd_pool *pool, const char *name);

/* Calls a method with a list of arguments that ends with NULL. A failed call gives null. */
gd_variant *gd_call_with(gd_pool *pool, const gd_variant *self, const char *method,
                         const gd_variant *const *arguments);

#define GD_GET(pool, self, method)                                                                 \
    gd_call_with(pool, self, method, (const gd_variant *const[]){NULL})
#define GD_CALL(pool, self, method, ...)                                                           \
    gd_call_with(pool, self, method, (const gd_variant *const[]){__VA_ARGS__, NULL})
#define GD_STATIC(pool, class_name, method, ...)                                                   \
    GD_CALL(pool, gd_singleton(pool, "ClassDB"), "class_call_static", gd_str(pool, class_name),    \
            gd_str(pool, method), __VA_ARGS__)

/* Returns an int, a float or a bool as a number, and anything else as 0. */
double gd_number(const gd_variant *value);

static inline bool gd_is_true(const gd_variant *value) {
    return gd.variant_booleanize(value);
}

/* Copies out a plain value of this type, or leaves `value` alone if the Variant has another. */
void gd_copy_out(const gd_variant *variant, gd_type type, void *value);

/* Calls a method that takes nothing, or one int, and returns its int or bool. */
int64_t gd_ask(const gd_variant *self, const char *method);
int64_t gd_ask_at(const gd_variant *self, const char *method, int64_t index);

bool gd_is_editor(void);

#endif
