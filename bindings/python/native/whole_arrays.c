/* The methods that read or write a whole array in one call, and those that number cells. */
#include "call.h"

/* Starts a method that has no options. */
static bool start(py_call *call, const py_signature *signature, PyObject **given, PY_PARAMETERS) {
    py_begin(call, (py_handle *)self, NULL);
    return py_sort_arguments(call, signature, args, given_count, names, given) &&
           (!names || py_read_keywords(call, signature, args + given_count, names, NULL));
}

/* ---- Layers ---- */

static bool find_element(const Py_buffer *view, tlr_element *element) {
    static const struct {
        const char *formats;
        Py_ssize_t size;
    } elements[] = {
        [TLR_U8] = {"B?", 1},  [TLR_I8] = {"b", 1},   [TLR_U16] = {"H", 2}, [TLR_I16] = {"h", 2},
        [TLR_U32] = {"IL", 4}, [TLR_I32] = {"il", 4}, [TLR_F32] = {"f", 4}, [TLR_F64] = {"d", 8}};
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++) {
        *element = (tlr_element)i;
        if (strlen(view->format) == 1 && strchr(elements[i].formats, *view->format) &&
            elements[i].size == view->itemsize)
            return true;
    }
    return false;
}

/* To the library a stride of 0 means packed, so a broadcast array does not qualify. */
static bool has_rows(const py_space *space, const Py_buffer *view) {
    Py_ssize_t width =
        (Py_ssize_t)(space->dimensions ? (size_t)space->info.width : space->info.cell_count);
    return view->ndim == 2 && view->shape[1] == width &&
           view->shape[0] == (Py_ssize_t)space->info.cell_count / width && view->strides[0] &&
           view->strides[1];
}

static PyObject *copy_layer(const py_space *space, tlr_layer layer, const Py_buffer *view,
                            bool is_edit) {
    tlr_element element;
    if (!find_element(view, &element) || !has_rows(space, view))
        return py_fail(TLR_ERROR_ARGUMENT, "the array's type or shape does not suit a layer"), NULL;
    ptrdiff_t cell = view->strides[1], row = view->strides[0];
    tlr_status status =
        is_edit ? tlr_world_set_layer(space->world, layer, element, view->buf, cell, row)
                : tlr_world_get_layer(space->world, layer, element, view->buf, cell, row);
    if (status >= 0) return py_none();
    const char *cause =
        status == TLR_ERROR_LIMIT ? "the layer has a value that this dtype cannot hold" : NULL;
    return py_fail(status, is_edit ? tlr_world_error(space->world) : cause), NULL;
}

/* Copies between a layer and an array of rows, which the library reads or writes in place. */
PyObject *py_copy_layer(PY_PARAMETERS) {
    const py_signature signature = {"_copy_layer", 3, 3, 3,
                                    (const char *[]){"layer", "rows", "is_edit"}};
    py_call call;
    PyObject *given[3], *result = NULL;
    tlr_layer layer;
    bool is_edit;
    Py_buffer view;
    if (start(&call, &signature, given, self, args, given_count, names) &&
        py_read(&call, "layer", &py_type_layer, given[0], &layer) &&
        py_read(&call, "is_edit", &py_type_bool, given[2], &is_edit) &&
        PyObject_GetBuffer(given[1], &view, is_edit ? PyBUF_RECORDS_RO : PyBUF_RECORDS) == 0) {
        if (py_enter(&call, is_edit ? ACCESS_EDIT : ACCESS_READ))
            result = copy_layer(call.space, layer, &view, is_edit);
        PyBuffer_Release(&view);
    }
    return py_end(&call, result);
}

/* ---- Light ---- */

PyObject *py_light_colours(PY_PARAMETERS) {
    const py_signature signature = {"colours", 0, 1, 1, (const char *[]){"visible"}};
    py_call call;
    PyObject *given[1];
    const tlr_cell_set *visible = NULL;
    if (!start(&call, &signature, given, self, args, given_count, names) ||
        (given[0] && !py_read(&call, "visible", &py_type_cell_set, given[0], &visible)) ||
        !py_enter(&call, ACCESS_READ))
        return py_end(&call, NULL);
    py_shape shape = py_grid_shape(call.space);
    shape.sizes[shape.rank++] = 3;
    tlr_brightness *colours;
    PyObject *array = py_new_array(py_imports.empty, &py_type_uint32, shape, &colours);
    for (tlr_cell cell = 0; array && cell < call.space->info.cell_count; cell++)
        colours[cell] = tlr_light_map_at(call.self->pointer, cell, visible);
    return py_end(&call, array);
}

/* ---- Crowds ---- */

static bool add_column(py_call *call, PyObject *columns, const char *name, const py_type *type,
                       const void *values) {
    py_shape shape = py_list_shape(py_length(values));
    PyObject *column = py_keep(call, py_make_many(call->space, NULL, type, values, shape));
    return column && PyDict_SetItemString(columns, name, column) == 0;
}

static bool add_unit_columns(py_call *call, PyObject *columns, const tlr_unit *units) {
    size_t count = py_length(units);
    tlr_unit_info *infos = py_allocate(call, count, sizeof *infos);
    if (!infos) return false;
    for (size_t i = 0; i < count; i++)
        (void)tlr_crowd_unit(call->self->pointer, units[i], &infos[i]);
    for (size_t m = 0; m < py_type_unit_info.member_count; m++) {
        const py_member *member = &py_type_unit_info.members[m];
        size_t size = member->type->size;
        char *values = py_allocate(call, count, size);
        for (size_t i = 0; values && i < count; i++)
            memcpy(values + i * size, (const char *)&infos[i] + member->offset, size);
        if (!values || !add_column(call, columns, member->name, member->type, values)) return false;
    }
    return add_column(call, columns, "unit", &py_type_uint32, units);
}

static size_t list_units(const tlr_crowd *crowd, tlr_unit *units) {
    size_t count = 0;
    for (tlr_unit unit = 0; (unit = tlr_crowd_next(crowd, unit)) != TLR_NO_UNIT; unit++, count++) {
        if (units) units[count] = unit;
    }
    return count;
}

PyObject *py_crowd_units(PY_PARAMETERS) {
    static const py_signature signature = {"units", 0, 0, 0, NULL};
    py_call call;
    if (!start(&call, &signature, NULL, self, args, given_count, names) ||
        !py_enter(&call, ACCESS_READ))
        return py_end(&call, NULL);
    tlr_unit *units = py_allocate(&call, list_units(call.self->pointer, NULL), sizeof *units);
    if (units) (void)list_units(call.self->pointer, units);
    PyObject *columns = units ? PyDict_New() : NULL;
    if (columns && !add_unit_columns(&call, columns, units)) Py_CLEAR(columns);
    return py_end(&call, columns);
}

/* ---- Unpickling ---- */

PyObject *py_restore_path(PY_PARAMETERS) {
    const py_signature signature = {"_restore_path", 4, 4, 4,
                                    (const char *[]){"cells", "cost", "length", "status"}};
    py_call call;
    PyObject *given[4];
    tlr_path path = {0};
    tlr_status status = TLR_OK;
    bool is_read = start(&call, &signature, given, self, args, given_count, names) &&
                   (path.cells = py_read_array(&call, "cells", &py_type_cell, given[0])) &&
                   py_read(&call, "cost", &py_type_cost, given[1], &path.cost) &&
                   py_read(&call, "length", &py_type_double, given[2], &path.length) &&
                   py_read(&call, "status", &py_type_status, given[3], &status);
    path.count = py_length(path.cells);
    return py_end(&call, is_read ? py_copy_record(call.space, &py_type_path, &path, status) : NULL);
}

PyObject *py_restore_fov(PY_PARAMETERS) {
    const py_signature signature = {"_restore_fov", 1, 1, 1, (const char *[]){"cells"}};
    py_call call;
    PyObject *given[1];
    tlr_fov seen = {0};
    bool is_read = start(&call, &signature, given, self, args, given_count, names) &&
                   (seen.cells = py_read_array(&call, "cells", &py_type_cell, given[0]));
    seen.count = py_length(seen.cells);
    return py_end(&call, is_read ? py_copy_record(call.space, &py_type_fov, &seen, TLR_OK) : NULL);
}

/* ---- The numbers of cells ---- */

PyObject *py_cell_of_number(PY_PARAMETERS) {
    const py_signature signature = {"cell", 1, 1, 1, (const char *[]){"number"}};
    py_call call;
    PyObject *given[1];
    tlr_cell cell;
    bool is_read = start(&call, &signature, given, self, args, given_count, names) &&
                   py_read(&call, "number", &py_type_uint32, given[0], &cell) &&
                   (cell < call.space->info.cell_count || py_fail(TLR_ERROR_OFF_MAP, NULL));
    return py_end(&call, is_read ? py_make_cell(call.space, cell) : NULL);
}

PyObject *py_number_of_cell(PY_PARAMETERS) {
    const py_signature signature = {"number", 1, 1, 1, (const char *[]){"cell"}};
    py_call call;
    PyObject *given[1];
    tlr_cell cell;
    bool is_read = start(&call, &signature, given, self, args, given_count, names) &&
                   py_read_cell(&call, "cell", given[0], false, &cell);
    return py_end(&call, is_read ? PyLong_FromUnsignedLong(cell) : NULL);
}
