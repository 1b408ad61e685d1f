/* Converts C values to Python's numbers, words, tuples, dicts and NumPy arrays. */
#include "call.h"

/* ---- Single values ---- */

PyObject *py_pack(size_t count, PyObject *const *items) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; i < count; i++) {
        if (!items[i]) Py_CLEAR(tuple);
        if (tuple) (void)PyTuple_SetItem(tuple, (Py_ssize_t)i, items[i]);
        if (!tuple) Py_XDECREF(items[i]);
    }
    return tuple;
}

/* Writes x, y and the level, or only the number on a surface that is not flat. */
static void write_coordinates(const py_space *space, tlr_cell cell, int32_t *out) {
    if (!space->dimensions) {
        *out = cell == TLR_NO_CELL ? -1 : (int32_t)cell;
    } else if (cell == TLR_NO_CELL) {
        for (int axis = 0; axis < space->dimensions; axis++) out[axis] = -1;
    } else {
        uint32_t width = (uint32_t)space->info.width, height = (uint32_t)space->info.height;
        uint32_t row = cell / width;
        out[0] = (int32_t)(cell % width);
        out[1] = (int32_t)(space->dimensions == 2 ? row : row % height);
        if (space->dimensions == 3) out[2] = (int32_t)(row / height);
    }
}

PyObject *py_make_cell(const py_space *space, tlr_cell cell) {
    if (cell == TLR_NO_CELL) return py_none();
    if (!space->dimensions) return PyLong_FromUnsignedLong(cell);
    int32_t place[3] = {0};
    PyObject *items[3];
    write_coordinates(space, cell, place);
    for (int axis = 0; axis < space->dimensions; axis++) items[axis] = PyLong_FromLong(place[axis]);
    return py_pack((size_t)space->dimensions, items);
}

PyObject *py_make_word(const py_type *type, int value) {
    for (const py_word *word = type->words; word->text; word++) {
        if (word->value == value) return Py_NewRef(word->object);
    }
    return PyLong_FromLong(value);
}

static PyObject *make_integer(const py_type *type, const void *data) {
    bool is_signed = type->kind == KIND_SIGNED;
    switch (type->size) {
    case sizeof(uint8_t): return PyLong_FromLong(*(const uint8_t *)data);
    case sizeof(uint16_t):
        return PyLong_FromLong(is_signed ? *(const int16_t *)data : *(const uint16_t *)data);
    case sizeof(uint32_t):
        return is_signed ? PyLong_FromLong(*(const int32_t *)data)
                         : PyLong_FromUnsignedLong(*(const uint32_t *)data);
    default:
        return is_signed ? PyLong_FromLongLong(*(const int64_t *)data)
                         : PyLong_FromUnsignedLongLong(*(const uint64_t *)data);
    }
}

static PyObject *make_string(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace") : py_none();
}

/* ---- Structs ---- */

static PyObject *make_member(py_space *space, const py_member *member, const void *data) {
    return py_make(space, NULL, member->type, (const char *)data + member->offset);
}

static PyObject *make_named_tuple(py_space *space, const py_type *type, const void *data) {
    PyObject *items = PyTuple_New((Py_ssize_t)type->member_count);
    for (size_t i = 0; items && i < type->member_count; i++) {
        PyObject *item = make_member(space, &type->members[i], data);
        if (!item || PyTuple_SetItem(items, (Py_ssize_t)i, item) < 0) Py_CLEAR(items);
    }
    /* tuple.__new__ skips the named tuple's constructor, which is written in Python. */
    PyObject *args = py_pack(1, &items);
    newfunc new_tuple = (newfunc)PyType_GetSlot(&PyTuple_Type, Py_tp_new);
    PyObject *tuple = args ? new_tuple((PyTypeObject *)type->python, args, NULL) : NULL;
    Py_XDECREF(args);
    return tuple;
}

static PyObject *make_dict(py_space *space, const py_type *type, const void *data) {
    PyObject *dict = PyDict_New();
    for (size_t i = 0; dict && i < type->member_count; i++) {
        PyObject *item = make_member(space, &type->members[i], data);
        if (!item || PyDict_SetItemString(dict, type->members[i].name, item) < 0) Py_CLEAR(dict);
        Py_XDECREF(item);
    }
    return dict;
}

PyObject *py_make(py_space *space, PyObject *memory, const py_type *type, const void *data) {
    if (!data) return py_none();
    switch (type->kind) {
    case KIND_BOOL: return PyBool_FromLong(*(const bool *)data);
    case KIND_DOUBLE: return PyFloat_FromDouble(*(const double *)data);
    case KIND_COST: return PyFloat_FromDouble(tlr_cost_to_steps(*(const tlr_cost *)data));
    case KIND_CELL: return py_make_cell(space, *(const tlr_cell *)data);
    case KIND_STRING: return make_string(py_pointer_at(data, 0));
    case KIND_ENUM: return py_make_word(type, *(const int *)data);
    case KIND_TUPLE: return make_named_tuple(space, type, data);
    case KIND_OPTIONS: return make_dict(space, type, data);
    case KIND_RECORD:
        return memory ? py_share_record(space, memory, type, data)
                      : py_copy_record(space, type, data, TLR_OK);
    case KIND_INDEX:
    case KIND_LAYER:
        return *(const uint32_t *)data == UINT32_MAX ? py_none() : make_integer(type, data);
    default: return make_integer(type, data);
    }
}

/* ---- Arrays ---- */

py_shape py_grid_shape(const py_space *space) {
    size_t width = (size_t)space->info.width, height = (size_t)space->info.height;
    if (space->dimensions == 3) return (py_shape){3, {(size_t)space->info.levels, height, width}};
    return space->dimensions ? (py_shape){2, {height, width}}
                             : py_list_shape(space->info.cell_count);
}

PyObject *py_shape_tuple(py_shape shape) {
    PyObject *sizes[4];
    for (int axis = 0; axis < shape.rank; axis++)
        sizes[axis] = PyLong_FromSize_t(shape.sizes[axis]);
    return py_pack((size_t)shape.rank, sizes);
}

static size_t count_of(py_shape shape) {
    size_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++) count *= shape.sizes[axis];
    return count;
}

static py_shape with_columns(py_shape shape, size_t columns) {
    if (columns) shape.sizes[shape.rank++] = columns;
    return shape;
}

PyObject *py_new_array(PyObject *maker, const py_type *type, py_shape shape, void *data_pointer) {
    PyObject *sizes = py_shape_tuple(with_columns(shape, type->lanes));
    PyObject *array = sizes ? PyObject_CallFunctionObjArgs(maker, sizes, type->dtype, NULL) : NULL;
    Py_XDECREF(sizes);
    Py_buffer view;
    if (array && PyObject_GetBuffer(array, &view, PyBUF_WRITABLE) < 0) Py_CLEAR(array);
    if (!array) return NULL;
    py_set_pointer_at(data_pointer, 0, view.buf);
    PyBuffer_Release(&view);
    return array;
}

static PyObject *make_cell_array(const py_space *space, const tlr_cell *cells, py_shape shape) {
    int32_t *out;
    size_t columns = (size_t)space->dimensions;
    PyObject *array =
        py_new_array(py_imports.empty, &py_type_cell, with_columns(shape, columns), &out);
    for (size_t i = 0, count = array ? count_of(shape) : 0; i < count; i++)
        write_coordinates(space, cells[i], out + i * (columns ? columns : 1));
    return array;
}

static PyObject *make_tuple(py_space *space, PyObject *memory, const py_type *type,
                            const char *items, size_t count) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *item = py_make(space, memory, type, items + i * type->size);
        if (!item || PyTuple_SetItem(tuple, (Py_ssize_t)i, item) < 0) Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *py_make_many(py_space *space, PyObject *memory, const py_type *type, const void *items,
                       py_shape shape) {
    size_t count = count_of(shape);
    if (!type->dtype) return make_tuple(space, memory, type, items, count);
    if (type->kind == KIND_CELL) return make_cell_array(space, items, shape);
    void *out;
    PyObject *array = py_new_array(py_imports.empty, type, shape, &out);
    if (array && count && type->kind == KIND_COST) tlr_costs_to_steps(items, count, out);
    if (array && count && type->kind != KIND_COST) memcpy(out, items, count * type->size);
    return array;
}

/* ---- Arrays that share an answer's memory ---- */

/* The base of such an array: it exports the bytes, and keeps their owner alive. */
typedef struct block {
    PyObject base;
    PyObject *owner;
    const void *bytes;
    size_t size;
} block;

static int export_block(PyObject *self, Py_buffer *view, int flags) {
    const block *it = (const block *)self;
    return PyBuffer_FillInfo(view, self, (void *)it->bytes, (Py_ssize_t)it->size, 1, flags);
}

static void dealloc_block(PyObject *self) {
    Py_DECREF(((block *)self)->owner);
    PyObject_Free(self);
    Py_DECREF(py_imports.block_class);
}

PyObject *py_make_block_class(void) {
    static PyType_Slot slots[] = {
        {Py_bf_getbuffer, (void *)export_block}, {Py_tp_dealloc, (void *)dealloc_block}, {0}};
    static PyType_Spec spec = {"tilelore._Block", sizeof(block), 0,
                               Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE, slots};
    return PyType_FromSpec(&spec);
}

PyObject *py_view_array(PyObject *owner, const py_type *type, const void *items, py_shape shape) {
    block *base = (block *)PyType_GenericAlloc((PyTypeObject *)py_imports.block_class, 0);
    if (!base) return NULL;
    base->owner = Py_NewRef(owner);
    base->bytes = items;
    base->size = count_of(shape) * type->size;
    return PyObject_CallFunction(py_imports.ndarray, "NON",
                                 py_shape_tuple(with_columns(shape, type->lanes)), type->dtype,
                                 base);
}
