/* The Python objects that wrap the library's handles and answers. */
#ifndef TILELORE_PYTHON_OBJECTS_H
#define TILELORE_PYTHON_OBJECTS_H

#include "types.h"

typedef struct py_space py_space;

/* Movers that are held, so that the cache cannot evict them. */
typedef struct py_movers {
    tlr_mover **items;
    size_t count;
} py_movers;

typedef struct py_handle {
    PyObject base;
    void *pointer;
    const py_type *type;
    py_space *space;  /* A reference, unless this object is the space. */
    PyObject *lender; /* The owner of a pointer that is borrowed and read-only, or NULL. */
    PyObject *kept;   /* A dict of the objects that the library points at, or NULL. */
    PyObject *mover;  /* Bytes that hold the tlr_mover_def of a field or a route, or NULL. */
    py_movers held;
    tlr_status status; /* The outcome of the last question that filled this object. */
    struct py_handle *next_dead;
} py_handle;

/* Questions may nest this deep, through callbacks. */
enum { PY_MAX_DEPTH = 8 };

/*
 * A World or a Surface: what gives cells their coordinates, and what a call locks. The GIL guards
 * the members of the lock, so an uncontended call takes no system lock.
 */
struct py_space {
    py_handle handle;
    const tlr_surface *surface;
    tlr_surface_info info;
    int dimensions; /* The coordinates of a cell: 2, 3 with levels, or 0 if it is a number. */

    tlr_world *world; /* It is NULL in a Surface, and so are the next four. */
    tlr_mover_cache *movers;
    tlr_query *queries[PY_MAX_DEPTH];
    tlr_batch *batch;
    PyObject *details; /* The capsule of the file's details. */
    uint32_t batch_workers;
    const struct pool *pool; /* The threads of the batch that is running. */

    size_t users; /* The threads that hold the lock or wait for it. */
    int depth;    /* The nested calls of the thread that holds it. */
    unsigned long thread;
    PyThread_type_lock gate;   /* A leaving thread releases this to hand the lock over. */
    const py_handle *changing; /* The object that the outermost call writes to. */
    py_handle *dead;           /* Objects that died during a call, and wait to be destroyed. */
};

/* An answer. Unless `memory` is set, a deep copy of the C struct follows this struct. */
typedef struct py_record {
    PyObject base;
    const py_type *type;
    py_space *space;
    const void *data;
    PyObject *memory; /* The capsule that owns `data`, or NULL. */
    PyObject *cache;  /* A dict of the tuples that attributes have given, or NULL. */
    tlr_status status;
} py_record;

/* What the import of the module finds in NumPy and in the package's Python files. */
extern struct py_imports {
    PyObject *ndarray, *numpy_bool, *empty, *zeros, *coerce, *cell_rows, *errors, *block_class;
} py_imports;

static inline PyObject *py_none(void) {
    return Py_NewRef(Py_None);
}

static inline bool py_is(PyObject *object, const py_type *type) {
    return (PyObject *)Py_TYPE(object) == type->python;
}

/* A NumPy array passes for a number too, so sequences are left out. */
static inline bool py_is_one_number(PyObject *object) {
    return PyNumber_Check(object) && !PySequence_Check(object);
}

static inline size_t py_aligned(size_t size) {
    return (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
}

static inline const void *py_pointer_at(const void *data, size_t offset) {
    const void *pointer;
    memcpy(&pointer, (const char *)data + offset, sizeof pointer);
    return pointer;
}

static inline void py_set_pointer_at(void *data, size_t offset, const void *pointer) {
    memcpy((char *)data + offset, &pointer, sizeof pointer);
}

static inline py_interned *py_place_of_name(const py_type *type, const PyObject *name) {
    return &type->by_address[(uint32_t)((uintptr_t)name >> 4) % PY_INTERNED_PLACES];
}

/* Looks a keyword or a word up. Returns 1 if the type has it, 0 if not, and -1 after an error. */
static inline int py_find_name(const py_type *type, PyObject *name, int *value) {
    const py_interned *known = py_place_of_name(type, name);
    *value = known->value;
    if (known->name == name) return 1;
    PyObject *found = PyDict_GetItemWithError(type->by_name, name);
    if (!found) return PyErr_Occurred() ? -1 : 0;
    *value = (int)PyLong_AsLong(found);
    return 1;
}

/* ---- handles.c ---- */

/* Wraps a new object of the library, or destroys it on failure. A World or Surface is a space. */
PyObject *py_make_handle(py_space *space, const py_type *type, void *pointer);

/* Wraps an object that lasts as long as `lender`, and that Python may only read. */
PyObject *py_lend_handle(PyObject *lender, const py_type *type, const void *pointer);

/* Wraps a copy of `original`, which may be for another world. */
PyObject *py_make_copy(const py_handle *original, py_space *space, void *pointer);

void py_destroy_handle(py_handle *handle);
void py_dealloc_handle(PyObject *self);
int py_traverse_handle(PyObject *self, visitproc visit, void *arg);
PyObject *py_handle_world(PyObject *self, void *unused);
PyObject *py_handle_status(PyObject *self, void *unused);
PyObject *py_space_array_shape(PyObject *self, void *unused);

/* Makes `__class__` read-only, because a Field that claimed to be a Fog would crash. */
PyObject *py_class_of(PyObject *self, void *unused);

/* ---- records.c ---- */

/* Copies an answer and all that it points at, so that it outlasts the next question. */
PyObject *py_copy_record(py_space *space, const py_type *type, const void *data, tlr_status status);

/* Wraps a struct that lies in the memory of a capsule. */
PyObject *py_share_record(py_space *space, PyObject *memory, const py_type *type, const void *data);

/* Makes the capsule that destroys a struct which the library made. */
PyObject *py_own_memory(py_type *type, const void *data);
PyObject *py_own_record(py_space *space, py_type *type, const void *data);

/* Copies only those cells of a field of view that have line of sight. */
PyObject *py_copy_in_sight(py_space *space, const tlr_fov *seen);

void py_dealloc_record(PyObject *self);
PyObject *py_record_member(PyObject *self, void *closure);
PyObject *py_record_world(PyObject *self, void *unused);
PyObject *py_record_status(PyObject *self, void *unused);
int py_record_is_visible(PyObject *self);

/* ---- make.c: from C to Python ---- */

typedef struct py_shape {
    int rank;
    size_t sizes[4];
} py_shape;

static inline py_shape py_list_shape(size_t count) {
    return (py_shape){1, {count}};
}

/* Returns [y, x], or [level, y, x], or [cell] on a surface that is not flat. */
py_shape py_grid_shape(const py_space *space);

/* `memory` is the capsule that owns what `data` points at, or NULL if that must be copied. */
PyObject *py_make(py_space *space, PyObject *memory, const py_type *type, const void *data);
PyObject *py_make_cell(const py_space *space, tlr_cell cell);
PyObject *py_make_word(const py_type *type, int value);

/* Makes a tuple from `count` new references, or releases them if any is NULL. */
PyObject *py_pack(size_t count, PyObject *const *items);

/* Makes a NumPy array or, if the type has no dtype, a tuple. */
PyObject *py_make_many(py_space *space, PyObject *memory, const py_type *type, const void *items,
                       py_shape shape);

/* Makes a read-only array over memory that `owner` keeps alive. */
PyObject *py_view_array(PyObject *owner, const py_type *type, const void *items, py_shape shape);

/* `maker` is numpy.empty or numpy.zeros. */
PyObject *py_new_array(PyObject *maker, const py_type *type, py_shape shape, void *data_pointer);
PyObject *py_shape_tuple(py_shape shape);
PyObject *py_make_block_class(void);

/* ---- cell_lists.c: what paths, fields of view, ranges and sets have in common ---- */

Py_ssize_t py_cells_length(PyObject *self);
int py_cells_contain(PyObject *self, PyObject *object);
PyObject *py_cells_item(PyObject *self, Py_ssize_t index);
PyObject *py_cells_subscript(PyObject *self, PyObject *key);
PyObject *py_cells_iterate(PyObject *self);
PyObject *py_cells_array(PyObject *self, void *unused);
PyObject *py_cells_numbers(PyObject *self, void *unused);
PyObject *py_cells_mask(PyObject *self, void *unused);
PyObject *py_range_costs(PyObject *self, void *unused);

#endif
