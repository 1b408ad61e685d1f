/* Converts Python's numbers, words, objects and arrays to C values. */
#include "call.h"

#include <math.h>

/* ---- Numbers ---- */

static bool read_bool(const py_call *call, PyObject *object, bool *out) {
    if (!py_is_one_number(object)) return py_refuse_type(call, object, "True or False");
    int truth = PyObject_IsTrue(object);
    *out = truth > 0;
    return truth >= 0;
}

static bool refuse_range(const py_call *call, PyObject *object) {
    PyErr_Clear();
    return py_refuse(TLR_ERROR_ARGUMENT, "%s is out of range: %.80R", call->name, object);
}

static bool read_uint64(const py_call *call, PyObject *object, void *out) {
    PyObject *number = PyNumber_Index(object);
    if (!number) return py_refuse_type(call, object, "a whole number");
    uint64_t value = PyLong_AsUnsignedLongLong(number);
    Py_DECREF(number);
    memcpy(out, &value, sizeof value);
    return value != UINT64_MAX || !PyErr_Occurred() || refuse_range(call, object);
}

static bool read_integer(const py_call *call, const py_type *type, PyObject *object, void *out) {
    bool is_signed = type->kind == KIND_SIGNED;
    if (!is_signed && type->size == sizeof(uint64_t)) return read_uint64(call, object, out);
    int overflow;
    int64_t value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (value == -1 && PyErr_Occurred()) return py_refuse_type(call, object, "a whole number");
    int64_t most = INT64_MAX >> (64 - 8 * type->size - !is_signed);
    if (overflow || value > most || value < (is_signed ? -most - 1 : 0))
        return refuse_range(call, object);
    switch (type->size) {
    case sizeof(uint8_t): *(uint8_t *)out = (uint8_t)value; break;
    case sizeof(uint16_t): *(uint16_t *)out = (uint16_t)value; break;
    case sizeof(uint32_t): *(uint32_t *)out = (uint32_t)value; break;
    default: *(int64_t *)out = value;
    }
    return true;
}

static bool read_double(const py_call *call, PyObject *object, double *out) {
    *out = PyFloat_AsDouble(object);
    return *out != -1.0 || !PyErr_Occurred() || py_refuse_type(call, object, "a number");
}

static bool read_multiplier(const py_call *call, PyObject *object, double *out) {
    if (object != Py_None && !read_double(call, object, out)) return false;
    if (object == Py_None || *out == HUGE_VAL) *out = TLR_IMPASSABLE;
    return true;
}

static bool read_cost(const py_call *call, PyObject *object, tlr_cost *out) {
    double steps;
    if (!read_double(call, object, &steps)) return false;
    *out = tlr_cost_from_steps(steps);
    return *out != TLR_COST_INFINITE || steps > 0 || refuse_range(call, object);
}

/* Booleans are tested first, because those of older NumPy versions also pass for the number 1. */
static bool read_blocks(const py_call *call, PyObject *object, uint32_t *out) {
    if (PyBool_Check(object) || (PyObject *)Py_TYPE(object) == py_imports.numpy_bool) {
        *out = PyObject_IsTrue(object) ? TLR_BLOCKS_BOTH : 0;
        return true;
    }
    if (PyIndex_Check(object)) return read_integer(call, &py_type_uint32, object, out);
    return py_refuse_type(call, object, "True, False or a mix of the BLOCKS_ flags");
}

/* ---- Text ---- */

static bool read_string(py_call *call, PyObject *object, const char **out) {
    Py_ssize_t size;
    if (PyBytes_Check(object)) {
        size = PyBytes_Size(object);
        *out = PyBytes_AsString(object);
    } else {
        *out = PyUnicode_AsUTF8AndSize(object, &size);
    }
    if (!*out) return py_refuse_type(call, object, "a string");
    if (strlen(*out) != (size_t)size)
        return py_refuse(TLR_ERROR_ARGUMENT, "%s cannot hold a NUL character", call->name);
    return py_keep(call, Py_NewRef(object));
}

static bool read_letter(py_call *call, PyObject *object, char *out) {
    const char *text;
    if (!read_string(call, object, &text)) return false;
    *out = *text;
    return (*text >= ' ' && *text <= '~' && !text[1]) ||
           py_refuse(TLR_ERROR_ARGUMENT, "%s must be one printable ASCII character", call->name);
}

static bool read_word(const py_call *call, const py_type *type, PyObject *object, int *out) {
    bool is_text = PyUnicode_CheckExact(object) || PyUnicode_Check(object);
    int found = is_text ? py_find_name(type, object, out) : 0;
    if (found) return found > 0;
    PyObject *words = PyDict_Keys(type->by_name);
    if (!words) return false;
    const char *format = "%s must be one of %R, not %.80R";
    if (is_text) py_refuse(TLR_ERROR_ARGUMENT, format, call->name, words, object);
    if (!is_text) PyErr_Format(PyExc_TypeError, format, call->name, words, object);
    Py_DECREF(words);
    return false;
}

static bool read_layer(py_call *call, PyObject *object, tlr_layer *out) {
    if (!PyUnicode_Check(object)) return read_integer(call, &py_type_uint32, object, out);
    int built_in = 0;
    int found = py_find_name(&py_type_layer, object, &built_in);
    *out = (tlr_layer)built_in;
    if (found) return found > 0;
    const char *name;
    if (!read_string(call, object, &name)) return false;
    *out = tlr_world_find_layer(call->space->world, name);
    return *out != TLR_NO_LAYER ||
           py_refuse(TLR_ERROR_ARGUMENT, "the world has no layer named %.80R", object);
}

const void *py_read_bytes(py_call *call, const char *name, PyObject *object, size_t *size) {
    call->name = name;
    PyObject *bytes =
        PyObject_CheckBuffer(object) ? py_keep(call, PyBytes_FromObject(object)) : NULL;
    if (!bytes) return py_refuse_type(call, object, "bytes"), NULL;
    *size = (size_t)PyBytes_Size(bytes);
    return PyBytes_AsString(bytes);
}

/* ---- Objects ---- */

static bool check_class(py_call *call, const char *name, const py_type *type, PyObject *object) {
    call->name = name;
    if (py_is(object, type)) return true;
    return PyErr_Format(PyExc_TypeError, "%s must be a %s, not %.80R", name, type->name, object);
}

bool py_check_changeable(const py_handle *handle) {
    return !handle->lender ||
           py_refuse(TLR_ERROR_ARGUMENT, "this %s belongs to a %s, and cannot be changed",
                     handle->type->name, ((const py_handle *)handle->lender)->type->name);
}

py_handle *py_read_handle(py_call *call, const char *name, const py_type *type, PyObject *object,
                          bool is_changed) {
    if (!check_class(call, name, type, object)) return NULL;
    py_handle *handle = (py_handle *)object;
    /* Another world is only ever read, and no call changes a world's layers without the GIL. */
    if (type != &py_type_world && handle->space != call->space)
        return py_refuse(TLR_ERROR_ARGUMENT, "%s belongs to another world", name), NULL;
    if (is_changed && !py_check_changeable(handle)) return NULL;
    return py_keep(call, Py_NewRef(object)) ? handle : NULL;
}

bool py_read_space(py_call *call, const char *name, const py_type *type, PyObject *object) {
    if (!check_class(call, name, type, object)) return false;
    call->space = (py_space *)object;
    return true;
}

const void *py_read_record(py_call *call, const char *name, const py_type *type, PyObject *object) {
    if (!check_class(call, name, type, object)) return NULL;
    const py_record *record = (const py_record *)object;
    if (record->space->surface != call->space->surface)
        return py_refuse(TLR_ERROR_ARGUMENT, "%s belongs to another surface", name), NULL;
    return py_retain(call, object) ? record->data : NULL;
}

static bool read_pointer(py_call *call, const py_type *type, PyObject *object, void *out) {
    const void *pointer;
    if (type == &py_type_cell_set) {
        pointer = py_read_set(call, object);
    } else {
        const py_handle *handle = py_read_handle(call, call->name, type, object, false);
        pointer = handle ? handle->pointer : NULL;
    }
    py_set_pointer_at(out, 0, pointer);
    return pointer;
}

bool py_read(py_call *call, const char *name, const py_type *type, PyObject *object, void *out) {
    call->name = name;
    switch (type->kind) {
    case KIND_BOOL: return read_bool(call, object, out);
    case KIND_DOUBLE: return read_double(call, object, out);
    case KIND_MULTIPLIER: return read_multiplier(call, object, out);
    case KIND_COST: return read_cost(call, object, out);
    case KIND_CELL: return py_read_cell(call, name, object, false, out);
    case KIND_LAYER: return read_layer(call, object, out);
    case KIND_LETTER: return read_letter(call, object, out);
    case KIND_STRING: return read_string(call, object, out);
    case KIND_ENUM: return read_word(call, type, object, out);
    case KIND_TUPLE: return py_read_tuple(call, type, object, out);
    case KIND_OPTIONS: return py_read_dict(call, type, object, out);
    case KIND_HANDLE: return read_pointer(call, type, object, out);
    case KIND_BLOCKS: return read_blocks(call, object, out);
    default: return read_integer(call, type, object, out);
    }
}

/* ---- Arrays ---- */

const void *py_array_data(py_call *call, PyObject *array, size_t *size) {
    Py_buffer view;
    if (!py_keep(call, array) || PyObject_GetBuffer(array, &view, PyBUF_SIMPLE) < 0) return NULL;
    const void *data = view.buf;
    *size = (size_t)view.len;
    PyBuffer_Release(&view);
    return data;
}

/* The library gets a copy, which no callback or other thread can change after it is checked. */
static void *read_numbers(py_call *call, const py_type *type, PyObject *object) {
    size_t size;
    PyObject *array = PyObject_CallFunction(py_imports.coerce, "sOOn", call->name, object,
                                            type->dtype, (Py_ssize_t)type->lanes);
    const void *data = py_array_data(call, array, &size);
    void *items = data ? py_allocate(call, size / type->size, type->size) : NULL;
    return items ? memcpy(items, data, size) : NULL;
}

static PyObject *read_items(py_call *call, const char *name, PyObject *object) {
    call->name = name;
    bool is_list = !PyUnicode_Check(object) && !PyDict_Check(object);
    PyObject *items = is_list ? py_keep(call, PySequence_Tuple(object)) : NULL;
    if (!items) py_refuse_type(call, object, "a list");
    return items;
}

void *py_read_array(py_call *call, const char *name, const py_type *type, PyObject *object) {
    call->name = name;
    if (type->kind == KIND_CELL) return py_read_cells(call, object);
    if (type->dtype && type->kind != KIND_COST) return read_numbers(call, type, object);
    PyObject *items = read_items(call, name, object);
    char *values = items ? py_allocate(call, (size_t)PyTuple_Size(items), type->size) : NULL;
    for (size_t i = 0; i < py_length(values); i++) {
        PyObject *item = PyTuple_GetItem(items, (Py_ssize_t)i);
        if (!py_read(call, name, type, item, values + i * type->size)) return NULL;
    }
    return values;
}

void *py_read_pointers(py_call *call, const char *name, const py_type *type, PyObject *object) {
    PyObject *items = read_items(call, name, object);
    void **structs = items ? py_allocate(call, (size_t)PyTuple_Size(items), sizeof(void *)) : NULL;
    for (size_t i = 0; i < py_length(structs); i++) {
        PyObject *item = PyTuple_GetItem(items, (Py_ssize_t)i);
        structs[i] = py_new_struct(call, type);
        if (!structs[i] || !py_read(call, name, type, item, structs[i])) return NULL;
    }
    return structs;
}

tlr_cost *py_read_cost_grid(py_call *call, const char *name, PyObject *object) {
    size_t size;
    PyObject *array =
        PyObject_CallFunction(py_imports.coerce, "sOON", name, object, py_type_double.dtype,
                              py_shape_tuple(py_grid_shape(call->space)));
    const double *steps = py_array_data(call, array, &size);
    tlr_cost *costs = steps ? py_allocate(call, call->space->info.cell_count, sizeof *costs) : NULL;
    if (costs) tlr_costs_from_steps(steps, py_length(costs), costs);
    return costs;
}

bool py_check_length(const char *name, const void *items, size_t expected) {
    return py_length(items) == expected ||
           py_refuse(TLR_ERROR_ARGUMENT, "%s needs %zu values, not %zu", name, expected,
                     py_length(items));
}
