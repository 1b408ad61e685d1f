/* The import of tilelore._native: it turns the generated descriptions into classes and tables. */
#include "call.h"

struct py_imports py_imports;

static PyObject *import_from(const char *module_name, const char *name) {
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *found = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return found;
}

static bool import_helpers(void) {
    return (py_imports.ndarray = import_from("numpy", "ndarray")) &&
           (py_imports.numpy_bool = import_from("numpy", "bool_")) &&
           (py_imports.empty = import_from("numpy", "empty")) &&
           (py_imports.zeros = import_from("numpy", "zeros")) &&
           (py_imports.coerce = import_from("tilelore._arrays", "coerce")) &&
           (py_imports.cell_rows = import_from("tilelore._arrays", "cell_rows")) &&
           (py_imports.errors = import_from("tilelore._errors", "ERROR_OF_STATUS")) &&
           (py_imports.block_class = py_make_block_class());
}

/* Returns the interned name, which the type keeps. */
static PyObject *add_name(const py_type *type, const char *name, int value) {
    PyObject *key = PyUnicode_InternFromString(name);
    PyObject *number = key ? PyLong_FromLong(value) : NULL;
    bool is_added = number && PyDict_SetItem(type->by_name, key, number) == 0;
    if (is_added) *py_place_of_name(type, key) = (py_interned){key, value};
    Py_XDECREF(number);
    Py_XDECREF(key);
    return is_added ? key : NULL;
}

/* The keywords of flattened options lead to the member that points at those options. */
static bool add_keywords(const py_type *type, const py_member *member, int index) {
    if (member->is_parameter) return true;
    if (member->form != FORM_FLATTENED) return add_name(type, member->name, index);
    for (size_t i = 0; i < member->type->member_count; i++) {
        if (!add_keywords(type, &member->type->members[i], index)) return false;
    }
    return true;
}

static bool index_names(py_type *type) {
    if (!type->words && type->kind != KIND_OPTIONS) return true;
    type->by_address = PyMem_Calloc(PY_INTERNED_PLACES, sizeof *type->by_address);
    if (!type->by_address) return PyErr_NoMemory();
    if (!(type->by_name = PyDict_New())) return false;
    for (py_word *word = type->words; word && word->text; word++) {
        word->object = add_name(type, word->text, word->value);
        if (!word->object) return false;
    }
    for (size_t i = 0; i < type->member_count; i++) {
        if (!add_keywords(type, &type->members[i], (int)i)) return false;
    }
    return true;
}

static bool add_class(PyObject *module, py_type *type) {
    bool is_handle = type->kind == KIND_HANDLE;
    bool is_space = type == &py_type_world || type == &py_type_surface;
    size_t size = is_space ? sizeof(py_space) : is_handle ? sizeof(py_handle) : sizeof(py_record);
    unsigned flags = Py_TPFLAGS_DISALLOW_INSTANTIATION | (is_handle ? Py_TPFLAGS_HAVE_GC : 0);
    for (const PyType_Slot *slot = type->slots; slot->slot; slot++) {
        if (slot->slot == Py_tp_new) flags = Py_TPFLAGS_HAVE_GC;
    }
    PyType_Spec spec = {type->name, (int)size, 0, flags, type->slots};
    type->python = PyType_FromSpec(&spec);
    return type->python && PyModule_AddType(module, (PyTypeObject *)type->python) == 0;
}

static bool prepare_type(PyObject *module, py_type *type) {
    if (type->dtype_name) {
        PyObject *make_dtype = import_from("numpy", "dtype");
        type->dtype = make_dtype ? PyObject_CallFunction(make_dtype, "s", type->dtype_name) : NULL;
        Py_XDECREF(make_dtype);
        if (!type->dtype) return false;
    }
    if (type->kind == KIND_TUPLE && !(type->python = import_from("tilelore._types", type->name)))
        return false;
    return index_names(type) && (!type->slots || add_class(module, type));
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tilelore._native",
                                     .m_size = -1, .m_methods = py_functions};
    PyObject *module = import_helpers() ? PyModule_Create(&definition) : NULL;
    for (py_type *const *type = py_types; module && *type; type++) {
        if (!prepare_type(module, *type)) Py_CLEAR(module);
    }
    return module;
}
