/* What rules of movement need besides their values: movers from the cache, and callbacks. */
#include "call.h"

void py_start_rules(py_call *call, py_rules *rules) {
    static const tlr_path_options usual_options = TLR_PATH_OPTIONS;
    static const tlr_mover_def usual_mover = TLR_MOVER_DEF;
    rules->options = usual_options;
    rules->mover = usual_mover;
    rules->next = call->rules;
    call->rules = rules;
}

/* ---- Movers ---- */

static tlr_mover *hold(py_movers *holder, tlr_mover *mover) {
    for (size_t i = 0; i < holder->count; i++) {
        if (holder->items[i] != mover) continue;
        tlr_mover_destroy(mover);
        return holder->items[i];
    }
    tlr_mover **items = PyMem_Realloc(holder->items, (holder->count + 1) * sizeof(tlr_mover *));
    if (!items) {
        tlr_mover_destroy(mover);
        return (void *)PyErr_NoMemory();
    }
    holder->items = items;
    return items[holder->count++] = mover;
}

tlr_mover *py_find_mover(py_call *call, const tlr_mover_def *def, py_movers *holder) {
    tlr_mover *held = NULL;
    const tlr_mover *borrowed = NULL;
    tlr_status status = holder ? tlr_mover_cache_hold(call->space->movers, def, &held)
                               : tlr_mover_cache_get(call->space->movers, def, &borrowed);
    if (status < 0) return py_fail(status, tlr_world_error(call->space->world)), NULL;
    return holder ? hold(holder, held) : (tlr_mover *)borrowed;
}

bool py_find_movers(py_call *call) {
    bool is_brief = call->lifetime == LIFETIME_CALL;
    py_movers *holder = !is_brief && call->self ? &call->self->held : &call->held;
    /* A lone mover cannot be evicted during the call, so nothing needs to hold it. */
    if (is_brief && call->rules && !call->rules->next) holder = NULL;
    for (py_rules *rules = call->rules; rules; rules = rules->next) {
        rules->options.mover = py_find_mover(call, &rules->mover, holder);
        if (!rules->options.mover) return false;
    }
    return true;
}

void py_release_mover(py_movers *holder, const tlr_mover *mover) {
    for (size_t i = 0; i < holder->count; i++) {
        if (holder->items[i] != mover) continue;
        tlr_mover_destroy(holder->items[i]);
        holder->items[i] = holder->items[--holder->count];
        return;
    }
}

void py_release_movers(py_movers *holder) {
    while (holder->count) tlr_mover_destroy(holder->items[--holder->count]);
    PyMem_Free(holder->items);
    holder->items = NULL;
}

PyObject *py_replace_mover_cache(py_call *call, tlr_mover_cache *cache) {
    py_release_movers(&call->space->handle.held);
    tlr_mover_cache_destroy(call->space->movers);
    call->space->movers = cache;
    return py_none();
}

static size_t bytes_of_array(const py_member *member, const tlr_mover_def *def) {
    return member->form == FORM_ARRAY ? member->length(def) * member->type->size : 0;
}

/* The copies of the arrays follow the struct. */
bool py_remember_mover(py_handle *handle, const tlr_mover_def *def) {
    const py_member *members = py_type_mover_def.members;
    size_t count = py_type_mover_def.member_count, size = sizeof *def;
    for (size_t m = 0; m < count; m++) size += py_aligned(bytes_of_array(&members[m], def));
    PyObject *memory = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (!memory) return false;
    char *copy = memcpy(PyBytes_AsString(memory), def, sizeof *def), *next = copy + sizeof *def;
    for (size_t m = 0; m < count; m++) {
        size_t bytes = bytes_of_array(&members[m], def), offset = members[m].offset;
        if (members[m].form != FORM_ARRAY) continue;
        py_set_pointer_at(copy, offset,
                          bytes ? memcpy(next, py_pointer_at(def, offset), bytes) : NULL);
        next += py_aligned(bytes);
    }
    Py_XDECREF(handle->mover);
    handle->mover = memory;
    return true;
}

bool py_recall_mover(py_call *call, tlr_mover_def *def) {
    PyObject *memory = call->self->mover;
    if (memory) memcpy(def, PyBytes_AsString(memory), sizeof *def);
    return !memory || py_keep(call, Py_NewRef(memory));
}

/* A search stays marked as failed unless its call succeeds, so a callback's exception ends it. */
bool py_run_search(py_handle *search, bool is_resumed) {
    bool may_run = !is_resumed || search->status == TLR_PAUSED;
    search->status = TLR_ERROR_STALE;
    return may_run || py_fail(TLR_ERROR_STALE, "no search is paused");
}

/*
 * ---- Callbacks ----
 * An exception stays pending until the library returns. Until then no callback runs Python, and
 * each gives the answer that ends the work soonest.
 */

void *py_read_callback(py_call *call, const char *name, PyObject *callable) {
    call->name = name;
    if (!PyCallable_Check(callable)) return py_refuse_type(call, callable, "a function"), NULL;
    call->has_callback = true;
    return py_retain(call, py_keep(call, PyTuple_Pack(2, callable, call->space)));
}

static py_space *space_of(void *context) {
    return (py_space *)PyTuple_GetItem(context, 1);
}

static PyObject *call_with(void *context, size_t count, PyObject *const *items) {
    PyObject *args = py_pack(count, items);
    PyObject *answer = args ? PyObject_Call(PyTuple_GetItem(context, 0), args, NULL) : NULL;
    Py_XDECREF(args);
    return answer;
}

static tlr_cost take_cost(PyObject *answer, const char *name, tlr_cost none) {
    py_call call;
    py_begin(&call, NULL, NULL);
    tlr_cost cost = none;
    if (answer && answer != Py_None && !py_read(&call, name, &py_type_cost, answer, &cost))
        cost = none;
    Py_XDECREF(answer);
    return cost;
}

static bool take_truth(PyObject *answer) {
    bool truth = answer && PyObject_IsTrue(answer) > 0;
    Py_XDECREF(answer);
    return truth;
}

tlr_cost py_call_step_cost(void *context, tlr_cell from, tlr_cell to, tlr_cost usual) {
    if (PyErr_Occurred()) return TLR_COST_INFINITE;
    PyObject *items[] = {py_make_cell(space_of(context), from), py_make_cell(space_of(context), to),
                         PyFloat_FromDouble(tlr_cost_to_steps(usual))};
    tlr_cost cost =
        take_cost(call_with(context, 3, items), "the result of step_cost", TLR_COST_INFINITE);
    if (cost > 0) return cost;
    py_refuse(TLR_ERROR_ARGUMENT, "the result of step_cost must be above 0, or None for no step");
    return TLR_COST_INFINITE;
}

tlr_cost py_call_score(void *context, tlr_cell cell) {
    if (PyErr_Occurred()) return TLR_NO_SCORE;
    PyObject *item = py_make_cell(space_of(context), cell);
    return take_cost(call_with(context, 1, &item), "the result of score", TLR_NO_SCORE);
}

bool py_call_choose(void *context, tlr_cell a, tlr_cell b) {
    if (PyErr_Occurred()) return false;
    PyObject *items[] = {py_make_cell(space_of(context), a), py_make_cell(space_of(context), b)};
    return take_truth(call_with(context, 2, items));
}

/* Only a result of False stops the work, so a function that merely prints need return nothing. */
bool py_call_progress(void *context, size_t done, size_t total) {
    if (PyErr_Occurred()) return false;
    PyObject *items[] = {PyLong_FromSize_t(done), PyLong_FromSize_t(total)};
    PyObject *answer = call_with(context, 2, items);
    bool is_none = answer == Py_None;
    return take_truth(answer) || is_none;
}
