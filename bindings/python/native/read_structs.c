/* Fills C structs from keywords, dicts and tuples. */
#include "call.h"

void *py_new_struct(py_call *call, const py_type *type) {
    void *data = py_allocate(call, 1, type->size);
    if (data && type->init) type->init(data);
    if (data && type == &py_type_rules) py_start_rules(call, data);
    return data;
}

/* Equal options share their memory, so that a crowd sees that two units have the same rules. */
static const void *read_nested_options(py_call *call, const py_member *member, PyObject *value) {
    const py_type *type = member->type;
    void *data = py_new_struct(call, type);
    if (!data || (value != Py_True && !py_read(call, member->name, type, value, data))) return NULL;
    if (call->lifetime == LIFETIME_CALL) return data;
    PyObject *copy = py_keep(call, PyBytes_FromStringAndSize(data, (Py_ssize_t)type->size));
    PyObject *kept = py_retain(call, copy);
    return kept ? PyBytes_AsString(kept) : NULL;
}

static const void *read_pointer_member(py_call *call, const py_member *member, PyObject *value) {
    if (member->form == FORM_ARRAY) return py_read_array(call, member->name, member->type, value);
    if (member->form == FORM_POINTERS)
        return py_read_pointers(call, member->name, member->type, value);
    if (member->type->kind == KIND_RECORD)
        return py_read_record(call, member->name, member->type, value);
    return read_nested_options(call, member, value);
}

bool py_read_member(py_call *call, const py_member *member, void *data, PyObject *value) {
    if (member->form == FORM_VALUE)
        return py_read(call, member->name, member->type, value, (char *)data + member->offset);
    if (member->form == FORM_CALLBACK) {
        void *context = py_read_callback(call, member->name, value);
        if (context) member->set_callback(data, context);
        return context;
    }
    const void *pointer = read_pointer_member(call, member, value);
    if (!pointer) return false;
    py_set_pointer_at(data, member->offset, pointer);
    if (member->set_length) member->set_length(data, py_length(pointer));
    return true;
}

int py_read_keyword(py_call *call, const py_type *type, void *data, PyObject *name,
                    PyObject *value) {
    int index;
    int found = py_find_name(type, name, &index);
    if (found <= 0 || value == Py_None) return found;
    const py_member *member = &type->members[index];
    if (member->form != FORM_FLATTENED) return py_read_member(call, member, data, value) ? 1 : -1;
    void *nested = (void *)py_pointer_at(data, member->offset);
    if (!nested && !(nested = py_new_struct(call, member->type))) return -1;
    py_set_pointer_at(data, member->offset, nested);
    return py_read_keyword(call, member->type, nested, name, value);
}

bool py_read_dict(py_call *call, const py_type *type, PyObject *object, void *data) {
    if (!PyDict_Check(object)) return py_refuse_type(call, object, "a dict");
    const char *name = call->name;
    PyObject *copy = PyDict_Copy(object), *key, *value;
    int found = copy ? 1 : -1;
    for (Py_ssize_t place = 0; found > 0 && PyDict_Next(copy, &place, &key, &value);) {
        found = py_read_keyword(call, type, data, key, value);
        if (!found) PyErr_Format(PyExc_TypeError, "%s has an unexpected key %.80R", name, key);
    }
    Py_XDECREF(copy);
    return found > 0;
}

static bool read_tuple_members(py_call *call, const py_type *type, PyObject *items, void *data) {
    size_t count = (size_t)PyTuple_Size(items);
    if (count < type->required_count || count > type->member_count) {
        return PyErr_Format(PyExc_TypeError, "%s needs the members of a tilelore.%s, not %.80R",
                            call->name, type->name, items);
    }
    for (size_t i = 0; i < count; i++) {
        const py_member *member = &type->members[i];
        PyObject *item = PyTuple_GetItem(items, (Py_ssize_t)i);
        if (item == Py_None && member->type == &py_type_cell) {
            *(tlr_cell *)((char *)data + member->offset) = TLR_NO_CELL;
        } else if (item != Py_None || i < type->required_count) {
            if (!py_read_member(call, member, data, item)) return false;
        }
    }
    return true;
}

bool py_read_tuple(py_call *call, const py_type *type, PyObject *object, void *data) {
    memset(data, 0, type->size);
    bool is_bare_cell = type->members->type == &py_type_cell && py_is_one_cell(call->space, object);
    if (!is_bare_cell && !PySequence_Check(object)) return py_refuse_type(call, object, "a tuple");
    PyObject *items = is_bare_cell ? PyTuple_Pack(1, object) : PySequence_Tuple(object);
    bool is_read = items && read_tuple_members(call, type, items, data);
    Py_XDECREF(items);
    return is_read;
}

/* The members are in order, so an array is checked before a later length reads from it. */
bool py_check_lengths(const py_type *type, const void *data) {
    for (size_t i = 0; i < type->member_count; i++) {
        const py_member *member = &type->members[i];
        if (!member->length) continue;
        const void *items = py_pointer_at(data, member->offset);
        if (!items && member->is_optional) continue;
        if (!py_check_length(member->name, items, member->length(data))) return false;
    }
    return true;
}
