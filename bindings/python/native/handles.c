/* Makes and destroys the objects that wrap the library's handles. */
#include "call.h"

static bool is_space_type(const py_type *type) {
    return type == &py_type_world || type == &py_type_surface;
}

static void start_space(py_space *space) {
    py_handle *handle = &space->handle;
    handle->space = space;
    if (handle->type == &py_type_world) space->world = handle->pointer;
    space->surface = space->world ? tlr_world_surface(space->world) : handle->pointer;
    space->info = *tlr_surface_describe(space->surface);
    space->dimensions = !space->info.flat ? 0 : space->info.levels > 1 ? 3 : 2;
}

static py_handle *wrap(py_space *space, const py_type *type, void *pointer) {
    py_handle *handle = (py_handle *)PyType_GenericAlloc((PyTypeObject *)type->python, 0);
    if (!handle) return NULL;
    handle->type = type;
    handle->pointer = pointer;
    if (is_space_type(type)) {
        start_space((py_space *)handle);
    } else {
        handle->space = (py_space *)Py_NewRef(&space->handle.base);
    }
    return handle;
}

PyObject *py_make_handle(py_space *space, const py_type *type, void *pointer) {
    py_handle *handle = wrap(space, type, pointer);
    if (!handle) type->destroy(pointer);
    if (!handle || type != &py_type_world) return (PyObject *)handle;
    tlr_status status = tlr_mover_cache_create(pointer, NULL, &handle->space->movers);
    if (status >= 0) return &handle->base;
    Py_DECREF(&handle->base);
    return py_fail(status, NULL), NULL;
}

PyObject *py_lend_handle(PyObject *lender, const py_type *type, const void *pointer) {
    py_handle *handle = wrap(((py_handle *)lender)->space, type, (void *)pointer);
    if (handle) handle->lender = Py_NewRef(lender);
    return (PyObject *)handle;
}

PyObject *py_make_copy(const py_handle *original, py_space *space, void *pointer) {
    py_handle *copy = (py_handle *)py_make_handle(space, original->type, pointer);
    if (!copy) return NULL;
    copy->mover = Py_XNewRef(original->mover);
    copy->status = original->status;
    return &copy->base;
}

static void end_space(const py_space *space) {
    tlr_batch_destroy(space->batch);
    for (int depth = 0; depth < PY_MAX_DEPTH; depth++) tlr_query_destroy(space->queries[depth]);
    tlr_mover_cache_destroy(space->movers);
    Py_XDECREF(space->details);
    if (space->gate) PyThread_free_lock(space->gate);
}

void py_destroy_handle(py_handle *handle) {
    PyObject *class = handle->type->python;
    bool is_space = is_space_type(handle->type);
    if (!handle->lender) handle->type->destroy(handle->pointer);
    py_release_movers(&handle->held);
    if (is_space) end_space(handle->space);
    Py_XDECREF(handle->kept);
    Py_XDECREF(handle->mover);
    Py_XDECREF(handle->lender);
    if (!is_space) Py_DECREF(&handle->space->handle.base);
    PyObject_GC_Del(handle);
    Py_DECREF(class);
}

/* Destroying an object is an edit of its world, so it waits for any call that is running. */
void py_dealloc_handle(PyObject *self) {
    py_handle *handle = (py_handle *)self;
    PyObject_GC_UnTrack(self);
    if (!handle->space->users) {
        py_destroy_handle(handle);
        return;
    }
    handle->next_dead = handle->space->dead;
    handle->space->dead = handle;
}

/* Each cycle passes through the dict `kept`, which the collector clears, so tp_clear is not needed.
 */
int py_traverse_handle(PyObject *self, visitproc visit, void *arg) {
    const py_handle *handle = (const py_handle *)self;
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(handle->kept);
    Py_VISIT(handle->lender);
    return 0;
}

PyObject *py_handle_world(PyObject *self, void *unused) {
    (void)unused;
    return Py_NewRef(&((py_handle *)self)->space->handle.base);
}

PyObject *py_handle_status(PyObject *self, void *unused) {
    (void)unused;
    return py_make_word(&py_type_status, ((py_handle *)self)->status);
}

PyObject *py_space_array_shape(PyObject *self, void *unused) {
    (void)unused;
    return py_shape_tuple(py_grid_shape((py_space *)self));
}

PyObject *py_class_of(PyObject *self, void *unused) {
    (void)unused;
    return Py_NewRef((PyObject *)Py_TYPE(self));
}
