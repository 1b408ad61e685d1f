/* Matches a call's arguments to its parameters, and its other keywords to its options. */
#include "call.h"

enum { MAX_KEYWORDS = 64 }; /* the bits of `named_parameters` */

/* Returns the index of the parameter with this name, or the number of parameters if none has it. */
static size_t find_parameter(const py_signature *signature, PyObject *name) {
    size_t k = 0;
    while (k < signature->count && PyUnicode_CompareWithASCIIString(name, signature->names[k])) k++;
    return k;
}

/* A keyword for a parameter that has a value already is left for py_read_keywords() to refuse. */
static void sort_keywords(py_call *call, const py_signature *signature, PyObject *const *values,
                          PyObject *names, PyObject **given) {
    for (Py_ssize_t i = 0; i < Py_SIZE(names); i++) {
        size_t k = find_parameter(signature, PyTuple_GetItem(names, i));
        if (k == signature->count || given[k]) continue;
        given[k] = values[i];
        call->named_parameters |= UINT64_C(1) << i;
    }
}

bool py_sort_arguments(py_call *call, const py_signature *signature, PyObject *const *args,
                       Py_ssize_t count, PyObject *names, PyObject **given) {
    if ((size_t)count > signature->positional)
        return PyErr_Format(PyExc_TypeError, "%s() takes at most %zu positional arguments, not %zd",
                            signature->method, signature->positional, count);
    if (names && Py_SIZE(names) > MAX_KEYWORDS)
        return PyErr_Format(PyExc_TypeError, "%s() got too many keywords", signature->method);
    for (size_t k = 0; k < signature->count; k++) given[k] = k < (size_t)count ? args[k] : NULL;
    if (names && (size_t)count < signature->count)
        sort_keywords(call, signature, args + count, names, given);
    for (size_t k = (size_t)count; k < signature->required; k++) {
        if (!given[k])
            return PyErr_Format(PyExc_TypeError, "%s() lacks its argument '%s'", signature->method,
                                signature->names[k]);
    }
    for (size_t k = signature->required; k < signature->count; k++) {
        if (given[k] == Py_None) given[k] = NULL;
    }
    return true;
}

bool py_read_keywords(py_call *call, const py_signature *signature, PyObject *const *values,
                      PyObject *names, const py_options *options) {
    for (Py_ssize_t i = 0; i < Py_SIZE(names); i++) {
        if (call->named_parameters >> i & 1) continue;
        PyObject *name = PyTuple_GetItem(names, i);
        int found = 0;
        for (const py_options *each = options; !found && each && each->type; each++)
            found = py_read_keyword(call, each->type, each->data, name, values[i]);
        if (!found)
            PyErr_Format(PyExc_TypeError, "%s() got %s %R", signature->method,
                         find_parameter(signature, name) < signature->count
                             ? "multiple values for argument"
                             : "an unexpected keyword argument",
                         name);
        if (found <= 0) return false;
    }
    return true;
}

static PyObject *call_with_tuple(py_method *method, PyObject *values, Py_ssize_t count,
                                 PyObject *names) {
    Py_ssize_t total = PyTuple_Size(values);
    PyObject **items = PyMem_Calloc((size_t)total + 1, sizeof(PyObject *));
    if (!items) return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < total; i++) items[i] = PyTuple_GetItem(values, i);
    PyObject *made = method(NULL, items, count, names);
    PyMem_Free(items);
    return made;
}

PyObject *py_construct(py_method *method, PyObject *args, PyObject *keywords) {
    if (!keywords) return call_with_tuple(method, args, PyTuple_Size(args), NULL);
    PyObject *names = PySequence_Tuple(keywords);
    PyObject *list = names ? PyDict_Values(keywords) : NULL;
    PyObject *named = list ? PyList_AsTuple(list) : NULL;
    PyObject *values = named ? PySequence_Concat(args, named) : NULL;
    PyObject *made = values ? call_with_tuple(method, values, PyTuple_Size(args), names) : NULL;
    Py_XDECREF(values);
    Py_XDECREF(named);
    Py_XDECREF(list);
    Py_XDECREF(names);
    return made;
}
