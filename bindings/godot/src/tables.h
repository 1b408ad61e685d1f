/* The tables that generate.py writes: C types and their Godot forms, classes, and methods. */
#ifndef TLG_TABLES_H
#define TLG_TABLES_H

#include <tilelore/base.h>

#include "godot.h"

#define TLG_COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct tlg_call tlg_call;
typedef struct tlg_class tlg_class;
typedef struct tlg_type tlg_type;

typedef enum tlg_kind {
    TLG_BOOL,
    TLG_SIGNED,
    TLG_UNSIGNED,
    TLG_ENUM,
    TLG_REAL,
    TLG_COST,     /* a float that counts straight steps */
    TLG_CELL,     /* a Vector2i */
    TLG_CENTRE,   /* a cell, written as the pixel at its centre */
    TLG_POINT,    /* a point of the world's space, as a pixel */
    TLG_LEG,      /* the difference of two such points */
    TLG_VECTOR2,  /* any other tlr_point */
    TLG_VECTOR3,  /* a tlr_vector */
    TLG_VECTOR3I, /* three int32_t */
    TLG_RECT2I,
    TLG_LETTER,
    TLG_STRING,
    TLG_STRUCT,
    TLG_POINTER, /* to one struct */
    TLG_HANDLE
} tlg_kind;

typedef enum tlg_form {
    TLG_SINGLE,
    TLG_ARRAY,    /* a pointer to items */
    TLG_IN_PLACE, /* an array inside the struct */
    TLG_CALLBACK,
    TLG_ERROR /* a tlr_error pointer, which has no key */
} tlg_form;

/* A member of a struct, which is a key of a Dictionary. */
typedef struct tlg_member {
    const char *name;
    size_t key; /* an index into tlg_keys */
    tlg_form form;
    const tlg_type *type; /* of the value, or of an array's items */
    size_t offset;
    bool is_optional; /* an array that may be left out */
    size_t (*length)(tlg_call *call, const void *record);
    /* The member that is set with this one: an array's count, or a callback's context. */
    size_t partner_offset, partner_size;
    void (*trampoline)(void);
} tlg_member;

typedef struct tlg_constant {
    const char *enum_name, *name;
    const char *word; /* how a Dictionary may spell it, such as "few-turns" */
    int64_t value;
} tlg_constant;

struct tlg_type {
    tlg_kind kind;
    size_t size;
    gd_type single, array; /* the Godot types of one value, and of an array of them */
    size_t count;          /* of the members or the constants */
    const tlg_member *members;
    const tlg_constant *constants;
    void (*init)(void *record); /* writes a struct's defaults, if it has any */
    const tlg_type *target;     /* of a pointer */
    const tlg_class *of_class;  /* of a handle */
    bool is_written;            /* a handle that the C function changes */
    bool may_be_null;           /* a handle */
};

/* A parameter or a result, as Godot sees it. NIL means any Variant. */
typedef struct tlg_slot {
    const char *name;
    gd_type type, item_type;
    const char *class_name; /* of an object or an enum */
    int default_number;
} tlg_slot;

enum {
    TLG_STATIC = 1,
    TLG_RETURNS = 2,
    TLG_ONLY_READS = 4, /* so a callback may call it */
    TLG_CHANGES_SELF = 8,
    TLG_RETURNS_STATUS = 16
};

enum { TLG_MOST_PARAMETERS = 8 };

typedef struct tlg_method {
    const char *name;
    void (*run)(tlg_call *call);
    unsigned flags;
    tlg_slot result;
    size_t count, required;
    tlg_slot parameters[TLG_MOST_PARAMETERS];
} tlg_method;

struct tlg_class {
    const char *name;
    void (*destroy)(void *pointer);
    const tlg_method *methods;
    size_t method_count;
};

extern const tlg_class *const tlg_classes[];
extern const size_t tlg_class_count;
extern const tlg_class tlg_class_world, tlg_class_cell_set;

extern const tlg_constant tlg_constants[];
extern const size_t tlg_constant_count;

/* The keys of every Dictionary that is returned, and the same as Strings. */
extern const char *const tlg_key_names[];
extern gd_variant tlg_keys[];
extern const size_t tlg_key_count;

extern const tlg_type tlg_type_cell, tlg_type_path_options, tlg_type_mover_def;

/* A document of Godot's class reference for each class, and then NULL. */
extern const char *const tlg_help[];

#endif
