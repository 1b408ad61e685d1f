/* Loads a map with the library's readers, which get files and decoders from a Python host. */
#include "call.h"

/*
 * A method of the host returns bytes or, if it fails in an expected way, a tuple of a status, a
 * line and a cause. An exception stays pending until the load returns.
 */
static tlr_status send_reply(PyObject *answer, tlr_reply *reply) {
    PyObject *word;
    Py_ssize_t line;
    const char *cause;
    tlr_status status = TLR_ERROR_FORMAT;
    if (answer && PyBytes_Check(answer)) {
        status = tlr_reply_write(reply, PyBytes_AsString(answer), (size_t)PyBytes_Size(answer));
    } else if (answer && PyArg_ParseTuple(answer, "Uny", &word, &line, &cause)) {
        py_call call;
        py_begin(&call, NULL, NULL);
        tlr_reply_explain(reply, (size_t)line, cause);
        (void)py_read(&call, "status", &py_type_status, word, &status);
    }
    Py_XDECREF(answer);
    return status;
}

static tlr_status read_file(void *host, const char *path, tlr_reply *reply) {
    if (PyErr_Occurred()) return TLR_ERROR_FORMAT;
    return send_reply(PyObject_CallMethod(host, "read_file", "y", path), reply);
}

static tlr_status list_folder(void *host, const char *path, tlr_reply *reply) {
    if (PyErr_Occurred()) return TLR_ERROR_FORMAT;
    return send_reply(PyObject_CallMethod(host, "list_folder", "y", path), reply);
}

static tlr_status decode(void *host, tlr_encoding encoding, const void *bytes, size_t size,
                         size_t limit, tlr_reply *reply) {
    if (PyErr_Occurred()) return TLR_ERROR_FORMAT;
    PyObject *answer = PyObject_CallMethod(
        host, "decode", "NNK", py_make_word(&py_type_encoding, (int)encoding),
        PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size), (unsigned long long)limit);
    return send_reply(answer, reply);
}

static PyObject *load_world(py_call *call, const char *source, tlr_load_options options,
                            PyObject *python_host) {
    tlr_host host;
    (void)tlr_host_init(&host, sizeof host);
    host.context = python_host;
    host.read_file = read_file, host.list_folder = list_folder, host.decode = decode;
    tlr_error error = {0};
    const tlr_file_details *details;
    options.host = &host, options.error = &error, options.details = &details;
    tlr_world *world;
    tlr_status status = tlr_load(source, &options, &world);
    if (status < 0) return py_fail(status, error.message), NULL;

    PyObject *memory = py_own_memory(&py_type_file_details, details);
    PyObject *made = py_adopt(call, &py_type_world, world);
    if (made) ((py_space *)made)->details = memory;
    if (!made) Py_XDECREF(memory);
    return made;
}

PyObject *py_load(PY_PARAMETERS) {
    const py_signature signature = {"load", 2, 2, 2, (const char *[]){"source", "_host"}};
    (void)self;
    py_call call;
    PyObject *given[2];
    const char *source;
    tlr_load_options chosen = TLR_LOAD_OPTIONS;
    const py_options options[] = {{&py_type_load_options, &chosen}, {0}};
    py_begin(&call, NULL, NULL);
    bool is_read =
        py_sort_arguments(&call, &signature, args, given_count, names, given) &&
        (!names || py_read_keywords(&call, &signature, args + given_count, names, options)) &&
        py_read(&call, "source", &py_type_string, given[0], &source);
    return py_end(&call, is_read ? load_world(&call, source, chosen, given[1]) : NULL);
}

PyObject *py_world_details(PyObject *self, void *unused) {
    (void)unused;
    py_space *space = (py_space *)self;
    if (!space->details) return py_none();
    return py_share_record(space, space->details, &py_type_file_details,
                           PyCapsule_GetPointer(space->details, NULL));
}
