/* What paths, fields of view, ranges and sets have in common: each is a list of cells. */
#include "call.h"

#include <stdlib.h>

typedef struct cell_list {
    const tlr_cell *cells;
    size_t count;
} cell_list;

static bool is_handle(PyObject *self) {
    return py_is(self, &py_type_cell_set) || py_is(self, &py_type_range);
}

static void begin(py_call *call, PyObject *self) {
    if (is_handle(self)) py_begin(call, (py_handle *)self, NULL);
    if (!is_handle(self)) py_begin(call, NULL, ((py_record *)self)->space);
}

/* A record never changes, so only a set or a range needs the world's lock. */
static bool list_cells(py_call *call, PyObject *self, cell_list *list) {
    if (!call->self) {
        const py_record *record = (const py_record *)self;
        const py_member *member = record->type->cells;
        *list =
            (cell_list){py_pointer_at(record->data, member->offset), member->length(record->data)};
        return true;
    }
    if (!py_enter(call, ACCESS_READ)) return false;
    const void *pointer = call->self->pointer;
    if (py_is(self, &py_type_range)) {
        *list = (cell_list){tlr_range_cells(pointer), tlr_range_count(pointer)};
        return true;
    }
    tlr_cell *cells = py_allocate(call, tlr_cell_set_count(pointer), sizeof *cells);
    if (cells) *list = (cell_list){cells, tlr_cell_set_list(pointer, cells, py_length(cells))};
    return cells;
}

typedef PyObject *list_reader(py_call *call, cell_list list);

static PyObject *read_list(PyObject *self, list_reader *reader) {
    py_call call;
    cell_list list;
    begin(&call, self);
    return py_end(&call, list_cells(&call, self, &list) ? reader(&call, list) : NULL);
}

/* ---- As a sequence ---- */

Py_ssize_t py_cells_length(PyObject *self) {
    py_call call;
    cell_list list;
    Py_ssize_t count = -1;
    begin(&call, self);
    if (!py_is(self, &py_type_cell_set)) {
        if (list_cells(&call, self, &list)) count = (Py_ssize_t)list.count;
    } else if (py_enter(&call, ACCESS_READ)) {
        count = (Py_ssize_t)tlr_cell_set_count(call.self->pointer);
    }
    py_end(&call, NULL);
    return count;
}

static int compare_cells(const void *a, const void *b) {
    return (*(const tlr_cell *)a > *(const tlr_cell *)b) -
           (*(const tlr_cell *)a < *(const tlr_cell *)b);
}

static int find_cell(py_call *call, PyObject *self, tlr_cell cell) {
    if (call->self) {
        if (!py_enter(call, ACCESS_READ)) return -1;
        if (py_is(self, &py_type_cell_set)) return tlr_cell_set_has(call->self->pointer, cell);
        return tlr_range_cost(call->self->pointer, cell) != TLR_COST_INFINITE;
    }
    cell_list list;
    (void)list_cells(call, self, &list);
    if (list.count && ((py_record *)self)->type->cells->is_sorted)
        return bsearch(&cell, list.cells, list.count, sizeof cell, compare_cells) != NULL;
    for (size_t i = 0; i < list.count; i++) {
        if (list.cells[i] == cell) return true;
    }
    return false;
}

int py_cells_contain(PyObject *self, PyObject *object) {
    py_call call;
    tlr_cell cell;
    begin(&call, self);
    int found =
        py_read_cell(&call, "cell", object, true, &cell) ? find_cell(&call, self, cell) : -1;
    py_end(&call, NULL);
    return found;
}

static PyObject *make_item(PyObject *self, Py_ssize_t index, bool counts_from_end) {
    py_call call;
    cell_list list;
    begin(&call, self);
    if (!list_cells(&call, self, &list)) return py_end(&call, NULL);
    if (index < 0 && counts_from_end) index += (Py_ssize_t)list.count;
    if ((size_t)index < list.count)
        return py_end(&call, py_make_cell(call.space, list.cells[index]));
    return py_end(&call, PyErr_Format(PyExc_IndexError, "there are only %zu cells", list.count));
}

PyObject *py_cells_item(PyObject *self, Py_ssize_t index) {
    return make_item(self, index, false);
}

static PyObject *make_list(py_call *call, cell_list list) {
    PyObject *items = PyList_New((Py_ssize_t)list.count);
    for (size_t i = 0; items && i < list.count; i++) {
        PyObject *item = py_make_cell(call->space, list.cells[i]);
        if (!item || PyList_SetItem(items, (Py_ssize_t)i, item) < 0) Py_CLEAR(items);
    }
    return items;
}

PyObject *py_cells_subscript(PyObject *self, PyObject *key) {
    if (!PySlice_Check(key)) {
        Py_ssize_t index = PyNumber_AsSsize_t(key, PyExc_IndexError);
        return index == -1 && PyErr_Occurred() ? NULL : make_item(self, index, true);
    }
    PyObject *items = read_list(self, make_list);
    PyObject *slice = items ? PyObject_GetItem(items, key) : NULL;
    Py_XDECREF(items);
    return slice;
}

PyObject *py_cells_iterate(PyObject *self) {
    PyObject *items = read_list(self, make_list);
    PyObject *iterator = items ? PyObject_GetIter(items) : NULL;
    Py_XDECREF(items);
    return iterator;
}

/* ---- As arrays ---- */

static PyObject *make_cells(py_call *call, cell_list list) {
    return py_make_many(call->space, NULL, &py_type_cell, list.cells, py_list_shape(list.count));
}

PyObject *py_cells_array(PyObject *self, void *unused) {
    (void)unused;
    return read_list(self, make_cells);
}

static PyObject *make_numbers(py_call *call, cell_list list) {
    return py_make_many(call->space, NULL, &py_type_uint32, list.cells, py_list_shape(list.count));
}

PyObject *py_cells_numbers(PyObject *self, void *unused) {
    (void)unused;
    return read_list(self, make_numbers);
}

static PyObject *make_mask(py_call *call, cell_list list) {
    uint8_t *mask;
    PyObject *array =
        py_new_array(py_imports.zeros, &py_type_bool, py_grid_shape(call->space), &mask);
    for (size_t i = 0; array && i < list.count; i++) mask[list.cells[i]] = 1;
    return array;
}

PyObject *py_cells_mask(PyObject *self, void *unused) {
    (void)unused;
    if (!py_is(self, &py_type_cell_set)) return read_list(self, make_mask);
    py_call call;
    uint8_t *mask;
    begin(&call, self);
    if (!py_enter(&call, ACCESS_READ)) return py_end(&call, NULL);
    PyObject *array =
        py_new_array(py_imports.empty, &py_type_bool, py_grid_shape(call.space), &mask);
    if (array) (void)tlr_cell_set_get_mask(call.self->pointer, mask, call.space->info.cell_count);
    return py_end(&call, array);
}

PyObject *py_range_costs(PyObject *self, void *unused) {
    (void)unused;
    py_call call;
    py_handle *handle = (py_handle *)self;
    py_begin(&call, handle, handle->space);
    if (!py_enter(&call, ACCESS_READ)) return py_end(&call, NULL);
    const tlr_range *range = handle->pointer;
    size_t count = tlr_range_count(range);
    double *steps;
    PyObject *array = py_new_array(py_imports.empty, &py_type_double, py_list_shape(count), &steps);
    for (size_t i = 0; array && i < count; i++)
        steps[i] = tlr_cost_to_steps(tlr_range_cost(range, tlr_range_cells(range)[i]));
    return py_end(&call, array);
}
