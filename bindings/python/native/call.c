/* The life of a call: its lock on the world, its temporary memory, and its errors. */
#include "call.h"

#include <stdarg.h>

/* The memory lasts until the call ends. */
static void *allocate_on_heap(py_call *call, size_t size) {
    PyObject *memory = py_keep(call, PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size));
    return memory ? PyByteArray_AsString(memory) : NULL;
}

/* ---- The lock ---- */

static void leave(py_space *space) {
    while (space->depth == 1 && space->dead) {
        py_handle *dead = space->dead;
        space->dead = dead->next_dead;
        py_destroy_handle(dead);
    }
    if (--space->depth) return;
    space->changing = NULL;
    if (--space->users) PyThread_release_lock(space->gate);
}

static bool enter_from_callback(py_call *call, py_access access) {
    py_space *space = call->space;
    if (access == ACCESS_EDIT) {
        PyErr_SetString(PyExc_RuntimeError, "a callback may read its world and ask about sight, "
                                            "but it cannot change anything or search for paths");
    } else if (call->self && call->self == space->changing) {
        PyErr_SetString(PyExc_RuntimeError,
                        "a callback cannot read the object that its own call is changing");
    } else if (space->depth == PY_MAX_DEPTH) {
        PyErr_SetString(PyExc_RecursionError, "callbacks are nested too deeply");
    } else {
        space->depth++;
        call->is_entered = true;
    }
    return call->is_entered;
}

static bool make_gate(py_space *space) {
    space->gate = PyThread_allocate_lock();
    if (!space->gate) return py_fail(TLR_ERROR_MEMORY, NULL);
    return PyThread_acquire_lock(space->gate, NOWAIT_LOCK);
}

/* A thread that waits for a lock. The list of them starts at `waiters`, and the GIL guards it. */
typedef struct waiter {
    unsigned long thread;
    const py_space *space;
    struct waiter *next;
} waiter;

static waiter *waiters;

/* Returns whether the thread that holds this lock waits for this thread, perhaps through others. */
static bool would_deadlock(const py_space *space) {
    while (space && space->depth) {
        if (space->thread == PyThread_get_thread_ident()) return true;
        const waiter *holder = waiters;
        while (holder && holder->thread != space->thread) holder = holder->next;
        space = holder ? holder->space : NULL;
    }
    return false;
}

/* Waits for a short while. The entry is on the heap, because a daemon thread may never return. */
static bool acquire_gate(const py_space *space, waiter *entry) {
    enum { MICROSECONDS_BETWEEN_SIGNAL_CHECKS = 50000 };
    *entry = (waiter){PyThread_get_thread_ident(), space, waiters};
    waiters = entry;
    PyThreadState *state = PyEval_SaveThread();
    PyLockStatus outcome =
        PyThread_acquire_lock_timed(space->gate, MICROSECONDS_BETWEEN_SIGNAL_CHECKS, 1);
    PyEval_RestoreThread(state);
    waiter **link = &waiters;
    while (*link != entry) link = &(*link)->next;
    *link = entry->next;
    return outcome == PY_LOCK_ACQUIRED || PyThread_acquire_lock(space->gate, NOWAIT_LOCK);
}

/* Waits to be handed the lock, so a thread that runs batch after batch cannot starve the rest. */
static bool wait_for_lock(py_call *call) {
    py_space *space = call->space;
    if (!space->gate && !make_gate(space)) return false;
    waiter *entry = allocate_on_heap(call, sizeof *entry);
    if (!entry) return false;
    for (;;) {
        if (would_deadlock(space))
            return PyErr_Format(PyExc_RuntimeError, "deadlock: callbacks on two threads are each "
                                                    "waiting for the other's world");
        if (!space->users++ || acquire_gate(space, entry)) break;

        /* A signal's handler may use the world itself, so this thread leaves the queue first. */
        space->users--;
        if (PyErr_CheckSignals() < 0) return false;
    }
    space->depth = 1;
    space->thread = PyThread_get_thread_ident();
    space->changing = call->changed;
    return call->is_entered = true;
}

bool py_enter_busy(py_call *call, py_access access) {
    bool is_nested = call->space->depth && call->space->thread == PyThread_get_thread_ident();
    return is_nested ? enter_from_callback(call, access) : wait_for_lock(call);
}

PyObject *py_end(py_call *call, PyObject *result) {
    if (call->is_entered) {
        if (call->lifetime == LIFETIME_NEXT_CALL) {
            PyObject *earlier = call->self->kept;
            call->self->kept = call->lasting;
            call->lasting = earlier;
        }
        if (call->held.items) py_release_movers(&call->held);
        leave(call->space);
    }
    while (call->kept_count) Py_DECREF(call->kept[--call->kept_count]);
    Py_XDECREF(call->more_kept);
    Py_XDECREF(call->lasting);
    return result;
}

tlr_query *py_create_query(py_space *space) {
    tlr_query **query = &space->queries[space->depth - 1];
    tlr_status status = tlr_query_create(space->world, query);
    if (status < 0) py_fail(status, NULL);
    return *query;
}

/* ---- Keeping objects alive ---- */

PyObject *py_keep(py_call *call, PyObject *object) {
    if (!object) return NULL;
    if (call->kept_count < PY_INLINE_KEPT) return call->kept[call->kept_count++] = object;
    if (!call->more_kept) call->more_kept = PyList_New(0);
    bool is_kept = call->more_kept && PyList_Append(call->more_kept, object) == 0;
    Py_DECREF(object);
    return is_kept ? object : NULL;
}

/* A set counts by the library's pointer, because `fog.explored` is a new object each time. */
static PyObject *key_of(PyObject *object) {
    if (py_is(object, &py_type_cell_set)) return PyLong_FromVoidPtr(((py_handle *)object)->pointer);
    if (PyObject_Hash(object) != -1) return Py_NewRef(object);
    /* Only the function in a callback's context can lack a hash. It counts by its identity. */
    if (!PyTuple_Check(object) || !PyErr_ExceptionMatches(PyExc_TypeError)) return NULL;
    PyErr_Clear();
    return PyLong_FromVoidPtr(PyTuple_GetItem(object, 0));
}

PyObject *py_retain(py_call *call, PyObject *object) {
    if (!object) return NULL;
    if (call->lifetime == LIFETIME_CALL) return py_keep(call, Py_NewRef(object));
    /* The dict keeps the result alive. */
    PyObject *kept = PyObject_CallMethod(call->lasting, "setdefault", "NO", key_of(object), object);
    Py_XDECREF(kept);
    return kept;
}

bool py_set_lifetime(py_call *call, py_lifetime lifetime) {
    call->lifetime = lifetime;
    call->lasting = PyDict_New();
    if (!call->lasting) return false;
    if (lifetime != LIFETIME_OWNER || !call->self) return true;
    if (!call->self->kept) call->self->kept = Py_NewRef(call->lasting);
    Py_DECREF(call->lasting);
    call->lasting = Py_NewRef(call->self->kept);
    return true;
}

PyObject *py_adopt(py_call *call, const py_type *type, void *pointer) {
    py_handle *handle = (py_handle *)py_make_handle(call->space, type, pointer);
    if (!handle) return NULL;
    handle->kept = Py_XNewRef(call->lasting);
    handle->held = call->held;
    call->held = (py_movers){0};
    if (!PyErr_Occurred()) return &handle->base;
    Py_DECREF(&handle->base);
    return NULL;
}

void *py_allocate(py_call *call, size_t count, size_t size) {
    if (count > (size_t)PY_SSIZE_T_MAX / 2 / size) return PyErr_NoMemory();
    size_t words = 1 + (count * size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    uint64_t *block = call->arena + call->arena_used;
    if (words <= PY_ARENA_WORDS - call->arena_used) {
        call->arena_used += words;
    } else {
        block = allocate_on_heap(call, words * sizeof *block);
        if (!block) return NULL;
    }
    memset(block, 0, words * sizeof *block);
    block[0] = count;
    return block + 1;
}

/* ---- Errors ---- */

static bool raise_for(tlr_status status, PyObject *message) {
    PyObject *word = message ? py_make_word(&py_type_status, status) : NULL;
    PyObject *class = word ? PyObject_GetItem(py_imports.errors, word) : NULL;
    if (class) PyErr_SetObject(class, message);
    Py_XDECREF(class);
    Py_XDECREF(word);
    Py_XDECREF(message);
    return false;
}

bool py_fail(tlr_status status, const char *message) {
    if (PyErr_Occurred()) return false;
    if (!message || !*message) message = tlr_status_text(status);
    return raise_for(status, py_make(NULL, NULL, &py_type_string, &message));
}

bool py_refuse(tlr_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    PyObject *message = PyUnicode_FromFormatV(format, values);
    va_end(values);
    return raise_for(status, message);
}

bool py_refuse_type(const py_call *call, PyObject *object, const char *expected) {
    if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError)) return false;
    PyErr_Clear();
    PyErr_Format(PyExc_TypeError, "%s must be %s, not %.80R", call->name, expected, object);
    return false;
}
