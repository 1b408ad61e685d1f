/* Matches a call's arguments to its parameters, and its other keywords to its options. */
#include "call.h"

enum { MAX_KEYWORDS = 64 }; /* the bits of `named_parameters` */

static bool sort_keywords(py_call *call, const py_signature *signature, PyObject *const *values,
                          PyObject *names, PyObject **given) {
    Py_ssize_t count = PyTuple_Size(names);
    if (count > MAX_KEYWORDS)
        return PyErr_Format(PyExc_TypeError, "%s() got too many keywords", signature->method);
    for (Py_ssize_t i = 0; i < count; i++) {
        const char *name = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(names, i), NULL);
        if (!name) return false;
        for (size_t k = 0; k < signature->count; k++) {
            if (*name != *signature->names[k] || strcmp(name, signature->names[k]) != 0) continue;
            if (given[k])
                return PyErr_Format(PyExc_TypeError, "%s() got multiple values for argument '%s'",
                                    signature->method, name);
            given[k] = values[i];
            call->named_parameters |= UINT64_C(1) << i;
        }
    }
    return true;
}

bool py_sort_arguments(py_call *call, const py_signature *signature, PyObject *const *args,
                       Py_ssize_t count, PyObject *names, PyObject **given) {
    if ((size_t)count > signature->positional)
        return PyErr_Format(PyExc_TypeError, "%s() takes at most %zu positional arguments, not %zd",
                            signature->method, signature->positional, count);
    for (size_t k = 0; k < signature->count; k++) given[k] = k < (size_t)count ? args[k] : NULL;
    if (names && !sort_keywords(call, signature, args + count, names, given)) return false;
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
    for (Py_ssize_t i = 0, count = PyTuple_Size(names); i < count; i++) {
        if (call->named_parameters >> i & 1) continue;
        PyObject *name = PyTuple_GetItem(names, i);
        int found = 0;
        for (const py_options *each = options; !found && each && each->type; each++)
            found = py_read_keyword(call, each->type, each->data, name, values[i]);
        if (!found)
            PyErr_Format(PyExc_TypeError, "%s() got an unexpected keyword argument %R",
                         signature->method, name);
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
