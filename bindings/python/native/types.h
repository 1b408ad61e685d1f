/*
 * Descriptions of C types, which drive every conversion to and from Python. The generator writes
 * one for each type that api/api.json uses.
 */
#ifndef TILELORE_PYTHON_TYPES_H
#define TILELORE_PYTHON_TYPES_H

#include <Python.h>
#include <string.h>

#include <tilelore/draw.h>
#include <tilelore/io_host.h>
#include <tilelore/io_tiled.h>
#include <tilelore/tilelore.h>

/* What a C value is in Python. */
typedef enum py_kind {
    KIND_BOOL,
    KIND_SIGNED,
    KIND_UNSIGNED,
    KIND_INDEX, /* A uint32_t whose highest value is None, or -1 in an array. */
    KIND_DOUBLE,
    KIND_MULTIPLIER, /* A double, where None and infinity mean TLR_IMPASSABLE. */
    KIND_COST,       /* A float that counts straight steps. */
    KIND_CELL,       /* A tuple (x, y) on a flat surface, and a number on any other. */
    KIND_LAYER,      /* A layer's name or number. */
    KIND_BLOCKS,     /* Flags, where True means TLR_BLOCKS_BOTH. */
    KIND_LETTER,
    KIND_STRING,
    KIND_ENUM,    /* A word, such as "few-turns". */
    KIND_TUPLE,   /* A small struct, as a named tuple. */
    KIND_OPTIONS, /* A struct that has defaults, as keywords or a dict. */
    KIND_RECORD,  /* An answer, as an object with read-only attributes. */
    KIND_HANDLE   /* A pointer to an object of the library. */
} py_kind;

/* How a struct holds a member. */
typedef enum py_form {
    FORM_VALUE,
    FORM_INLINE_ARRAY,
    FORM_POINTER,
    FORM_FLATTENED, /* A pointer to options, whose keywords stand beside the struct's own. */
    FORM_ARRAY,
    FORM_GRID,     /* An array with a value for each cell. */
    FORM_POINTERS, /* An array of pointers. */
    FORM_CALLBACK
} py_form;

typedef struct py_type py_type;

typedef struct py_member {
    const char *name;
    size_t offset;
    py_form form;
    py_type *type;
    size_t (*length)(const void *data);
    void (*set_length)(void *data, size_t length);
    void (*set_callback)(void *data, void *context);
    bool is_optional; /* An array that may be NULL whatever its length says. */
    bool is_sorted;
    bool is_parameter; /* The method has a parameter for this member of its options. */
} py_member;

typedef struct py_word {
    const char *text;
    int value;
    PyObject *object;
} py_word;

/* A name that the interpreter has interned, as it does each keyword and word in source code. */
typedef struct py_interned {
    const PyObject *name;
    int value;
} py_interned;

enum { PY_INTERNED_PLACES = 127 };

struct py_type {
    py_kind kind;
    const char *name; /* The class's name with its module, or the name of a named tuple. */
    size_t size;

    const char *dtype_name; /* The NumPy type of an array of such values, or NULL. */
    size_t lanes;           /* The columns of that array, or 0 if each value is one number. */

    py_word *words; /* The list ends with a NULL text. */

    const py_member *members;
    size_t member_count;
    size_t pointer_count;   /* A record's pointers come first among its members. */
    size_t required_count;  /* A tuple must have this many members. */
    const py_member *cells; /* The member that makes a record a list of cells. */
    void (*init)(void *data);
    void (*destroy)(void *pointer);

    PyType_Slot *slots; /* The generated methods, properties and constructor of a class. */

    /* The import of the module fills in the rest. */
    PyObject *python;  /* The class. */
    PyObject *dtype;   /* The numpy.dtype. */
    PyObject *by_name; /* A dict from keywords to members' indexes, or from words to values. */
    py_interned *by_address; /* Most of `by_name` again, which is quicker to search. */
};

/* The keywords of a question of movement. The cache of movers turns `mover` into a tlr_mover. */
typedef struct py_rules {
    tlr_path_options options;
    tlr_mover_def mover;
    struct py_rules *next; /* The other rules of the same call. */
} py_rules;

/* Generated: every type, with NULL at the end, and the module's own functions. */
extern py_type *const py_types[];
extern PyMethodDef py_functions[];

/* Generated: the types that the code in this folder names. */
extern py_type py_type_bool, py_type_cell, py_type_cell_set, py_type_cost, py_type_double,
    py_type_encoding, py_type_file_details, py_type_fov, py_type_layer, py_type_load_options,
    py_type_mover_def, py_type_path, py_type_range, py_type_rules, py_type_status, py_type_string,
    py_type_surface, py_type_uint32, py_type_unit_info, py_type_world;

#endif
