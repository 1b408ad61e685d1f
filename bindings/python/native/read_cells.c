/* Reads cells: (x, y) on a flat surface, and numbers on any other. */
#include "call.h"

/* ---- One cell ---- */

static tlr_cell cell_at(const py_space *space, const int64_t place[3]) {
    const tlr_surface_info *info = &space->info;
    uint64_t x = (uint64_t)place[0], y = (uint64_t)place[1], level = (uint64_t)place[2];
    if (!space->dimensions) return x < info->cell_count ? (tlr_cell)x : TLR_NO_CELL;
    uint64_t width = (uint64_t)info->width, height = (uint64_t)info->height;
    if (x < width && y < height && level < (uint64_t)info->levels)
        return (tlr_cell)((level * height + y) * width + x);
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] < INT32_MIN || place[axis] > INT32_MAX) return TLR_NO_CELL;
    }
    return tlr_surface_cell_at(space->surface, (int32_t)place[0], (int32_t)place[1],
                               (int32_t)place[2]);
}

static bool refuse_off_map(const py_call *call, const int64_t place[3]) {
    const tlr_surface_info *info = &call->space->info;
    long long x = place[0], y = place[1], level = place[2];
    if (!call->space->dimensions)
        return py_refuse(TLR_ERROR_OFF_MAP, "%s: cell %lld is off the map, which has %u cells",
                         call->name, x, (unsigned)info->cell_count);
    if (level < 0 || level >= info->levels)
        return py_refuse(TLR_ERROR_OFF_MAP, "%s: level %lld is off the map, whose last is %d",
                         call->name, level, (int)info->levels - 1);
    return py_refuse(TLR_ERROR_OFF_MAP,
                     "%s: (x, y) = (%lld, %lld) is off the map, which is %d wide and %d high",
                     call->name, x, y, (int)info->width, (int)info->height);
}

static bool read_coordinate(PyObject *object, int64_t *value) {
    int overflow;
    *value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow) *value = overflow > 0 ? INT64_MAX : INT64_MIN;
    return *value != -1 || !PyErr_Occurred();
}

static bool read_coordinates(PyObject *object, int64_t place[3]) {
    if (PyTuple_CheckExact(object)) {
        Py_ssize_t count = Py_SIZE(object);
        return (count == 2 || count == 3) && read_coordinate(PyTuple_GetItem(object, 0), place) &&
               read_coordinate(PyTuple_GetItem(object, 1), place + 1) &&
               (count == 2 || read_coordinate(PyTuple_GetItem(object, 2), place + 2));
    }
    Py_ssize_t count = PySequence_Check(object) ? PySequence_Size(object) : 0;
    PyObject *tuple = count == 2 || count == 3 ? PySequence_Tuple(object) : NULL;
    bool is_read = tuple && read_coordinates(tuple, place);
    Py_XDECREF(tuple);
    return is_read;
}

static bool read_any_cell(py_call *call, PyObject *object, bool may_be_off_map, tlr_cell *cell) {
    const py_space *space = call->space;
    int64_t place[3] = {0};
    if (space->dimensions ? !read_coordinates(object, place) : !read_coordinate(object, place))
        return py_refuse_type(call, object,
                              space->dimensions ? "a cell (x, y) in whole numbers"
                                                : "a cell's number, as the surface is not flat");
    *cell = cell_at(space, place);
    return *cell != TLR_NO_CELL || may_be_off_map || refuse_off_map(call, place);
}

/* Returns a plain int that is not negative, or else a number that is off any map. */
static unsigned long read_plain_coordinate(PyObject *tuple, Py_ssize_t axis) {
    int overflow;
    PyObject *item = PyTuple_GetItem(tuple, axis);
    return (unsigned long)(PyLong_CheckExact(item) ? PyLong_AsLongAndOverflow(item, &overflow)
                                                   : -1);
}

bool py_read_cell(py_call *call, const char *name, PyObject *object, bool may_be_off_map,
                  tlr_cell *cell) {
    /* The width and the height are 0 on a surface that is not flat. */
    const tlr_surface_info *info = &call->space->info;
    if (PyTuple_CheckExact(object) && Py_SIZE(object) == 2) {
        unsigned long x = read_plain_coordinate(object, 0), y = read_plain_coordinate(object, 1);
        *cell = (tlr_cell)(y * (unsigned long)info->width + x);
        if (x < (unsigned long)info->width && y < (unsigned long)info->height) return true;
    }
    call->name = name;
    return read_any_cell(call, object, may_be_off_map, cell);
}

bool py_is_one_cell(const py_space *space, PyObject *object) {
    if (!space->dimensions) return py_is_one_number(object);
    PyObject *first = PySequence_Check(object) ? PySequence_GetItem(object, 0) : NULL;
    if (!first) PyErr_Clear();
    bool starts_with_number = first && py_is_one_number(first);
    Py_XDECREF(first);
    return starts_with_number;
}

/* ---- Lists of cells ---- */

/* Reads a NumPy array of cells, or a mask. */
static tlr_cell *read_cell_array(py_call *call, PyObject *object) {
    size_t size, columns = call->space->dimensions ? (size_t)call->space->dimensions : 1;
    PyObject *array = PyObject_CallFunction(py_imports.cell_rows, "sON", call->name, object,
                                            py_shape_tuple(py_grid_shape(call->space)));
    const int64_t *rows = py_array_data(call, array, &size);
    tlr_cell *cells = rows ? py_allocate(call, size / sizeof *rows / columns, sizeof *cells) : NULL;
    for (size_t i = 0; i < py_length(cells); i++) {
        int64_t place[3] = {0};
        for (size_t axis = 0; axis < columns; axis++) place[axis] = *rows++;
        cells[i] = cell_at(call->space, place);
        if (cells[i] == TLR_NO_CELL) return refuse_off_map(call, place), NULL;
    }
    return cells;
}

static tlr_cell *read_record_cells(py_call *call, const py_record *record) {
    const py_member *member = record->type->cells;
    tlr_cell *cells = py_allocate(call, member->length(record->data), sizeof *cells);
    if (py_length(cells))
        memcpy(cells, py_pointer_at(record->data, member->offset),
               py_length(cells) * sizeof *cells);
    return cells;
}

static bool is_cell_list(PyObject *object) {
    return PyType_GetSlot(Py_TYPE(object), Py_tp_iter) == (void *)py_cells_iterate;
}

tlr_cell *py_read_cells(py_call *call, PyObject *object) {
    if (is_cell_list(object)) {
        const py_record *record = (const py_record *)object;
        bool is_record = !py_is(object, &py_type_cell_set) && !py_is(object, &py_type_range);
        if (is_record && record->space == call->space) return read_record_cells(call, record);
        object = py_keep(call, py_cells_array(object, NULL));
        if (!object) return NULL;
    }
    if (PyObject_TypeCheck(object, (PyTypeObject *)py_imports.ndarray))
        return read_cell_array(call, object);
    PyObject *items =
        py_is_one_cell(call->space, object) ? PyTuple_Pack(1, object) : PySequence_Tuple(object);
    if (!items) return py_refuse_type(call, object, "a list of cells or a mask"), NULL;
    tlr_cell *cells = py_allocate(call, (size_t)PyTuple_Size(items), sizeof *cells);
    for (size_t i = 0; i < py_length(cells); i++) {
        PyObject *item = PyTuple_GetItem(items, (Py_ssize_t)i);
        if (!py_read_cell(call, call->name, item, false, &cells[i])) cells = NULL;
    }
    Py_DECREF(items);
    return cells;
}

/* ---- Sets ---- */

static bool is_world_mask(const py_space *space, const Py_buffer *view) {
    py_shape shape = py_grid_shape(space);
    bool matches = view->format && strcmp(view->format, "?") == 0 && view->ndim == shape.rank;
    for (int axis = 0; matches && axis < shape.rank; axis++)
        matches = (size_t)view->shape[axis] == shape.sizes[axis];
    return matches;
}

/* Loads a packed mask in one pass, without listing its cells. Returns false for anything else. */
static bool load_mask(const py_space *space, PyObject *object, tlr_cell_set *set) {
    Py_buffer view;
    if (!PyObject_CheckBuffer(object)) return false;
    if (PyObject_GetBuffer(object, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0)
        return PyErr_Clear(), false;
    bool is_loaded =
        is_world_mask(space, &view) && tlr_cell_set_load_mask(set, view.buf, (size_t)view.len) >= 0;
    PyBuffer_Release(&view);
    return is_loaded;
}

static PyObject *copy_to_set(py_call *call, PyObject *object) {
    tlr_cell_set *set;
    tlr_status status = tlr_cell_set_create(call->space->world, &set);
    if (status < 0) return py_fail(status, NULL), NULL;
    PyObject *handle = py_keep(call, py_make_handle(call->space, &py_type_cell_set, set));
    if (!handle || load_mask(call->space, object, set)) return handle;
    const tlr_cell *cells = py_read_cells(call, object);
    if (!cells) return NULL;
    (void)tlr_cell_set_add(set, cells, py_length(cells));
    return handle;
}

const tlr_cell_set *py_read_set(py_call *call, PyObject *object) {
    bool is_own = py_is(object, &py_type_cell_set) && ((py_handle *)object)->space == call->space;
    if (!is_own && call->lifetime == LIFETIME_OWNER)
        return py_refuse_type(call, object, "a CellSet of this world, which units go on reading"),
               NULL;
    /* A paused search needs sets that do not change, so it gets copies. */
    if (!is_own || call->lifetime == LIFETIME_NEXT_CALL) object = copy_to_set(call, object);
    return py_retain(call, object) ? ((py_handle *)object)->pointer : NULL;
}

/* ---- Pairs ---- */

tlr_cell_pair *py_read_pairs(py_call *call, PyObject *starts, PyObject *ends) {
    const tlr_cell *a = py_read_array(call, "starts", &py_type_cell, starts);
    const tlr_cell *b = a ? py_read_array(call, "ends", &py_type_cell, ends) : NULL;
    if (!b) return NULL;
    bool is_one_a = py_length(a) == 1, is_one_b = py_length(b) == 1;
    if (!is_one_a && !is_one_b && !py_check_length("ends", b, py_length(a))) return NULL;
    tlr_cell_pair *pairs = py_allocate(call, py_length(is_one_a ? b : a), sizeof *pairs);
    for (size_t i = 0; i < py_length(pairs); i++)
        pairs[i] = (tlr_cell_pair){a[is_one_a ? 0 : i], b[is_one_b ? 0 : i]};
    return pairs;
}

static const tlr_path_options *read_own_rules(py_call *call, const py_rules *shared,
                                              PyObject *dict) {
    py_rules *own = py_new_struct(call, &py_type_rules);
    if (!own) return NULL;
    own->options = shared->options;
    own->mover = shared->mover;
    return py_read(call, "each", &py_type_rules, dict, own) ? &own->options : NULL;
}

tlr_path_request *py_read_requests(py_call *call, PyObject *starts, PyObject *ends,
                                   const py_rules *rules, PyObject *each) {
    const tlr_cell_pair *pairs = py_read_pairs(call, starts, ends);
    if (!pairs || (each && !(each = py_keep(call, PySequence_Tuple(each))))) return NULL;
    size_t count = py_length(pairs);
    if (each && (size_t)PyTuple_Size(each) != count)
        return py_refuse(TLR_ERROR_ARGUMENT, "each needs rules for %zu units", count), NULL;
    tlr_path_request *requests = py_allocate(call, count, sizeof *requests);
    for (size_t i = 0; i < py_length(requests); i++) {
        const tlr_path_options *options =
            each ? read_own_rules(call, rules, PyTuple_GetItem(each, (Py_ssize_t)i))
                 : &rules->options;
        if (!options) return NULL;
        requests[i] = (tlr_path_request){pairs[i].a, pairs[i].b, options};
    }
    return requests;
}
