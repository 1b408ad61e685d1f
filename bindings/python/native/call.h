/*
 * One call from Python. A method reads all its arguments first, because that may run Python code.
 * It then locks its world, calls the library, converts the answer, and ends.
 */
#ifndef TILELORE_PYTHON_CALL_H
#define TILELORE_PYTHON_CALL_H

#include "objects.h"

/* How long the library keeps pointers to what a call gives it. */
typedef enum py_lifetime {
    LIFETIME_CALL,
    LIFETIME_OWNER,    /* For as long as the object lives, as with the rules of a crowd's units. */
    LIFETIME_NEXT_CALL /* Until the same method is called again, as with a paused search. */
} py_lifetime;

/* A call that edits the world or looks a mover up cannot run inside a callback. */
typedef enum py_access { ACCESS_READ, ACCESS_EDIT } py_access;

enum { PY_INLINE_KEPT = 6, PY_ARENA_WORDS = 128 };

typedef struct py_call {
    py_space *space;
    py_handle *self;    /* It is NULL in a constructor, a function or a method of a record. */
    py_handle *changed; /* The object, other than the world, that the call writes to. */
    const char *name;   /* The argument that is being read, for messages. */
    py_rules *rules;
    py_lifetime lifetime;
    bool is_entered, has_callback;
    uint64_t named_parameters; /* A bit for each keyword that names a parameter. */
    PyObject *lasting;         /* A dict of what must outlast the call. */
    py_movers held;
    size_t kept_count, arena_used;
    PyObject *more_kept;
    PyObject *kept[PY_INLINE_KEPT];
    uint64_t arena[PY_ARENA_WORDS];
} py_call;

typedef struct py_signature {
    const char *method;
    size_t required, positional, count; /* Parameters from `positional` on need their keyword. */
    const char *const *names;
} py_signature;

/* A struct that a call's keywords fill. A list of them ends with a NULL type. */
typedef struct py_options {
    const py_type *type;
    void *data;
} py_options;

/* The parameters of every method. */
#define PY_PARAMETERS PyObject *self, PyObject *const *args, Py_ssize_t given_count, PyObject *names
typedef PyObject *py_method(PY_PARAMETERS);

/* ---- call.c ---- */

/* The members are set one by one, because memset() becomes a string instruction that starts slowly.
 */
static inline void py_begin(py_call *call, py_handle *self, py_space *space) {
    call->space = self ? self->space : space;
    call->self = self;
    call->changed = NULL;
    call->rules = NULL;
    call->lifetime = LIFETIME_CALL;
    call->is_entered = call->has_callback = false;
    call->named_parameters = 0;
    call->lasting = call->more_kept = NULL;
    call->held = (py_movers){0};
    call->kept_count = call->arena_used = 0;
}

bool py_enter_busy(py_call *call, py_access access);

/* Locks the call's world. Another thread's call is waited for. */
static inline bool py_enter(py_call *call, py_access access) {
    py_space *space = call->space;
    if (space->users) return py_enter_busy(call, access);
    space->users = 1;
    space->depth = 1;
    space->thread = PyThread_get_thread_ident();
    space->changing = call->changed;
    return call->is_entered = true;
}

/* Unlocks the world, releases what the call kept, and returns `result`. */
PyObject *py_end(py_call *call, PyObject *result);

tlr_query *py_create_query(py_space *space);

/* Returns the query of an entered call, which no outer call is using. */
static inline tlr_query *py_query(const py_call *call) {
    tlr_query *query = call->space->queries[call->space->depth - 1];
    return query ? query : py_create_query(call->space);
}

/* These two let other threads run during a long call, unless it has a Python callback. */
static inline PyThreadState *py_release_gil(const py_call *call) {
    return call->has_callback ? NULL : PyEval_SaveThread();
}

static inline void py_take_gil(PyThreadState *state) {
    if (state) PyEval_RestoreThread(state);
}

/* Takes over a new reference, or NULL, and releases it when the call ends. */
PyObject *py_keep(py_call *call, PyObject *object);

/* Keeps an object for the call's lifetime, and returns it or an equal one that is kept already. */
PyObject *py_retain(py_call *call, PyObject *object);
bool py_set_lifetime(py_call *call, py_lifetime lifetime);

/* Wraps a new object, and gives it what the call has retained. */
PyObject *py_adopt(py_call *call, const py_type *type, void *pointer);

/* Returns zeroed memory that lasts until the call ends. py_length() gives `count` back. */
void *py_allocate(py_call *call, size_t count, size_t size);

static inline size_t py_length(const void *items) {
    return items ? (size_t)((const uint64_t *)items)[-1] : 0;
}

/* These raise an exception and return false. A callback's own exception is left as it is. */
bool py_fail(tlr_status status, const char *message);
bool py_refuse(tlr_status status, const char *format, ...);
bool py_refuse_type(const py_call *call, PyObject *object, const char *expected);

/* ---- arguments.c ---- */

/* Sets `given[i]` to the argument of parameter i, or to NULL if it is optional and absent or None.
 */
bool py_sort_arguments(py_call *call, const py_signature *signature, PyObject *const *args,
                       Py_ssize_t count, PyObject *names, PyObject **given);

/* Reads the keywords that name no parameter into the options. */
bool py_read_keywords(py_call *call, const py_signature *signature, PyObject *const *values,
                      PyObject *names, const py_options *options);

/* Calls a method that makes an object, with the arguments of a constructor. */
PyObject *py_construct(py_method *method, PyObject *args, PyObject *keywords);

/* ---- read.c: from Python to C ---- */

bool py_read(py_call *call, const char *name, const py_type *type, PyObject *object, void *out);

/* Checks that an object is of this class and of the call's world, and may be changed if need be. */
py_handle *py_read_handle(py_call *call, const char *name, const py_type *type, PyObject *object,
                          bool is_changed);
bool py_check_changeable(const py_handle *handle);

/* Makes a World or a Surface the space of a constructor's call. */
bool py_read_space(py_call *call, const char *name, const py_type *type, PyObject *object);
const void *py_read_record(py_call *call, const char *name, const py_type *type, PyObject *object);
const void *py_read_bytes(py_call *call, const char *name, PyObject *object, size_t *size);

/* These return memory from py_allocate(). */
void *py_read_array(py_call *call, const char *name, const py_type *type, PyObject *object);
void *py_read_pointers(py_call *call, const char *name, const py_type *type, PyObject *object);
tlr_cost *py_read_cost_grid(py_call *call, const char *name, PyObject *object);
bool py_check_length(const char *name, const void *items, size_t expected);

/* Gives the contiguous buffer of an array that a helper made, which may be NULL after an error. */
const void *py_array_data(py_call *call, PyObject *array, size_t *size);

/* ---- read_structs.c ---- */

/* Returns 1 if the struct has the keyword, 0 if not, and -1 after an error. */
int py_read_keyword(py_call *call, const py_type *type, void *data, PyObject *name,
                    PyObject *value);
bool py_read_member(py_call *call, const py_member *member, void *data, PyObject *value);
bool py_read_tuple(py_call *call, const py_type *type, PyObject *object, void *data);
bool py_read_dict(py_call *call, const py_type *type, PyObject *object, void *data);

/* Returns a struct that holds its defaults, and lasts until the call ends. */
void *py_new_struct(py_call *call, const py_type *type);

/* Checks that each array of a struct is as long as the struct's other members say. */
bool py_check_lengths(const py_type *type, const void *data);

/* ---- read_cells.c ---- */

/* A cell off the map is an OffMapError, or TLR_NO_CELL if `may_be_off_map` is set. */
bool py_read_cell(py_call *call, const char *name, PyObject *object, bool may_be_off_map,
                  tlr_cell *cell);

/* Returns whether an object is meant as one cell, and not as a list that holds cells. */
bool py_is_one_cell(const py_space *space, PyObject *object);
tlr_cell *py_read_cells(py_call *call, PyObject *object);
const tlr_cell_set *py_read_set(py_call *call, PyObject *object);

/* Pairs two lists of cells. A list of one cell goes with each cell of the other. */
tlr_cell_pair *py_read_pairs(py_call *call, PyObject *starts, PyObject *ends);

/* `each` is NULL, or has a dict for each request whose keywords override `rules`. */
tlr_path_request *py_read_requests(py_call *call, PyObject *starts, PyObject *ends,
                                   const py_rules *rules, PyObject *each);

/* ---- rules.c ---- */

/* Sets rules to their defaults, and adds them to the call's list. */
void py_start_rules(py_call *call, py_rules *rules);

/* Gives each set of rules in an entered call its mover from the cache. */
bool py_find_movers(py_call *call);

/* Returns a mover that lasts as long as `holder`, or until the next look-up if that is NULL. */
tlr_mover *py_find_mover(py_call *call, const tlr_mover_def *def, py_movers *holder);
void py_release_mover(py_movers *holder, const tlr_mover *mover);
void py_release_movers(py_movers *holder);
PyObject *py_replace_mover_cache(py_call *call, tlr_mover_cache *cache);

/* A field or a route remembers the kind of unit that it is for. Its later calls start from that. */
bool py_remember_mover(py_handle *handle, const tlr_mover_def *def);
bool py_recall_mover(py_call *call, tlr_mover_def *def);

/* Marks a Search as running, and fails if it is to be resumed but is not paused. */
bool py_run_search(py_handle *search, bool is_resumed);

/* Each context is a tuple of a Python callable and its world. */
tlr_cost py_call_step_cost(void *context, tlr_cell from, tlr_cell to, tlr_cost usual);
tlr_cost py_call_score(void *context, tlr_cell cell);
bool py_call_choose(void *context, tlr_cell a, tlr_cell b);
bool py_call_progress(void *context, size_t done, size_t total);
void *py_read_callback(py_call *call, const char *name, PyObject *callable);

/* ---- The methods that are not generated: batch.c, load.c and whole_arrays.c ---- */

py_method py_find_paths, py_find_path_costs, py_load, py_copy_layer, py_light_colours,
    py_crowd_units, py_cell_of_number, py_number_of_cell, py_restore_path, py_restore_fov;
PyObject *py_world_details(PyObject *self, void *unused);

#endif
