/*
 * Answers as Python objects. A record is one allocation that holds a deep copy of the C struct, and
 * each attribute is converted only when it is read.
 */
#include "call.h"

/* ---- Copying ---- */

static size_t count_items(const py_space *space, const py_member *member, const void *data) {
    if (member->length) return member->length(data);
    return member->form == FORM_GRID ? space->info.cell_count : 1;
}

static size_t measure_targets(const py_space *space, const py_type *type, const void *data) {
    size_t size = 0;
    for (size_t m = 0; m < type->pointer_count; m++) {
        const py_member *member = &type->members[m];
        const char *items = py_pointer_at(data, member->offset);
        size_t count = items ? count_items(space, member, data) : 0;
        size += py_aligned(count * member->type->size);
        for (size_t i = 0; member->type->pointer_count && i < count; i++)
            size += measure_targets(space, member->type, items + i * member->type->size);
    }
    return size;
}

/* Copies what a struct points at to `next`, and returns the end of the copies. */
static char *copy_targets(const py_space *space, const py_type *type, void *data, char *next) {
    for (size_t m = 0; m < type->pointer_count; m++) {
        const py_member *member = &type->members[m];
        const char *items = py_pointer_at(data, member->offset);
        if (!items) continue;
        size_t count = count_items(space, member, data), size = member->type->size;
        char *copies = memcpy(next, items, count * size);
        py_set_pointer_at(data, member->offset, copies);
        next += py_aligned(count * size);
        for (size_t i = 0; member->type->pointer_count && i < count; i++)
            next = copy_targets(space, member->type, copies + i * size, next);
    }
    return next;
}

static py_record *new_record(py_space *space, const py_type *type, size_t extra_size) {
    py_record *record = PyObject_Malloc(py_aligned(sizeof *record) + extra_size);
    if (!record) return (void *)PyErr_NoMemory();
    *record = (py_record){.type = type, .space = space};
    Py_INCREF(&space->handle.base);
    return (py_record *)PyObject_Init(&record->base, (PyTypeObject *)type->python);
}

/* The library has only just written the struct, and memcpy()'s wide loads would wait for that. */
static char *copy_struct(py_record *record, const void *data) {
    char *copy = (char *)record + py_aligned(sizeof *record);
    for (size_t at = 0; at < record->type->size; at += sizeof(uint32_t))
        memcpy(copy + at, (const char *)data + at, sizeof(uint32_t));
    record->data = copy;
    return copy;
}

/* This is the short way for a path or a field of view, whose only array is its cells. */
static py_record *copy_with_cells(py_space *space, const py_type *type, const void *data) {
    const void *cells = py_pointer_at(data, type->cells->offset);
    size_t size = cells ? type->cells->length(data) * sizeof(tlr_cell) : 0;
    py_record *record = new_record(space, type, type->size + size);
    char *copy = record ? copy_struct(record, data) : NULL;
    if (copy && cells)
        py_set_pointer_at(copy, type->cells->offset, memcpy(copy + type->size, cells, size));
    return record;
}

static py_record *copy_deeply(py_space *space, const py_type *type, const void *data) {
    size_t size = py_aligned(type->size);
    py_record *record = new_record(space, type, size + measure_targets(space, type, data));
    char *copy = record ? copy_struct(record, data) : NULL;
    if (copy) copy_targets(space, type, copy, copy + size);
    return record;
}

PyObject *py_copy_record(py_space *space, const py_type *type, const void *data,
                         tlr_status status) {
    if (!data) return py_none();
    bool has_only_cells = type->cells && type->pointer_count == 1;
    py_record *record = (has_only_cells ? copy_with_cells : copy_deeply)(space, type, data);
    if (record) record->status = status;
    return (PyObject *)record;
}

PyObject *py_copy_in_sight(py_space *space, const tlr_fov *seen) {
    py_record *record = (py_record *)py_copy_record(space, &py_type_fov, seen, TLR_OK);
    if (!record) return NULL;
    tlr_fov *copy = (tlr_fov *)record->data;
    tlr_cell *cells = (tlr_cell *)copy->cells;
    copy->count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        if (tlr_cell_set_has(seen->in_sight, seen->cells[i])) cells[copy->count++] = seen->cells[i];
    }
    return &record->base;
}

/* ---- Structs that the library made, which are shared and not copied ---- */

PyObject *py_share_record(py_space *space, PyObject *memory, const py_type *type,
                          const void *data) {
    py_record *record = new_record(space, type, 0);
    if (!record) return NULL;
    record->data = data;
    record->memory = Py_NewRef(memory);
    return &record->base;
}

static void destroy_memory(PyObject *capsule) {
    const py_type *type = PyCapsule_GetContext(capsule);
    type->destroy(PyCapsule_GetPointer(capsule, NULL));
}

PyObject *py_own_memory(py_type *type, const void *data) {
    PyObject *capsule = PyCapsule_New((void *)data, NULL, destroy_memory);
    if (capsule) (void)PyCapsule_SetContext(capsule, type);
    if (!capsule) type->destroy((void *)data);
    return capsule;
}

PyObject *py_own_record(py_space *space, py_type *type, const void *data) {
    PyObject *memory = py_own_memory(type, data);
    PyObject *record = memory ? py_share_record(space, memory, type, data) : NULL;
    Py_XDECREF(memory);
    return record;
}

void py_dealloc_record(PyObject *self) {
    py_record *record = (py_record *)self;
    PyObject *class = record->type->python;
    Py_XDECREF(record->cache);
    Py_XDECREF(record->memory);
    Py_DECREF(&record->space->handle.base);
    PyObject_Free(record);
    Py_DECREF(class);
}

/* ---- Attributes ---- */

static PyObject *make_pointed_items(const py_record *record, const py_type *type,
                                    const void *pointers, size_t count) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        const void *data = py_pointer_at(pointers, i * sizeof(void *));
        PyObject *item = py_make(record->space, record->memory, type, data);
        if (!item || PyTuple_SetItem(tuple, (Py_ssize_t)i, item) < 0) Py_CLEAR(tuple);
    }
    return tuple;
}

/* A tuple is made once, so that `view.tiles[i]` in a loop takes constant time. */
static PyObject *cached_tuple(py_record *record, const py_member *member, const void *items,
                              size_t count) {
    if (!record->cache) {
        PyObject *cache = PyDict_New();
        if (!cache) return NULL;
        if (record->cache) Py_DECREF(cache); /* A finalizer has read the record meanwhile. */
        if (!record->cache) record->cache = cache;
    }
    PyObject *tuple = PyDict_GetItemString(record->cache, member->name);
    if (tuple) return Py_NewRef(tuple);
    tuple = member->form == FORM_POINTERS ? make_pointed_items(record, member->type, items, count)
                                          : py_make_many(record->space, record->memory,
                                                         member->type, items, py_list_shape(count));
    if (tuple && PyDict_SetItemString(record->cache, member->name, tuple) < 0) Py_CLEAR(tuple);
    return tuple;
}

PyObject *py_record_member(PyObject *self, void *closure) {
    py_record *record = (py_record *)self;
    const py_member *member = closure;
    const py_type *type = member->type;
    const void *items = (const char *)record->data + member->offset;
    if (member->form == FORM_VALUE) return py_make(record->space, record->memory, type, items);
    if (member->form != FORM_INLINE_ARRAY) items = py_pointer_at(items, 0);
    size_t count = count_items(record->space, member, record->data);
    if (!items && count) return py_none();
    if (member->form == FORM_POINTER) return py_make(record->space, record->memory, type, items);
    if (!type->dtype) return cached_tuple(record, member, items, count);
    py_shape shape =
        member->form == FORM_GRID ? py_grid_shape(record->space) : py_list_shape(count);
    if (!count || type->kind == KIND_CELL || type->kind == KIND_COST)
        return py_make_many(record->space, NULL, type, items, shape);
    return py_view_array(self, type, items, shape);
}

PyObject *py_record_world(PyObject *self, void *unused) {
    (void)unused;
    return Py_NewRef(&((py_record *)self)->space->handle.base);
}

PyObject *py_record_status(PyObject *self, void *unused) {
    (void)unused;
    return py_make_word(&py_type_status, ((py_record *)self)->status);
}

int py_record_is_visible(PyObject *self) {
    PyObject *visible = PyObject_GetAttrString(self, "visible");
    int truth = visible ? visible == Py_True : -1;
    Py_XDECREF(visible);
    return truth;
}
