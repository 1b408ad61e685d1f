/*
 * One call from Godot. A generated method reads its arguments, calls C, and writes the result.
 * A function here that returns false or NULL has failed the call, and the method then returns.
 */
#ifndef TLG_CALL_H
#define TLG_CALL_H

#include "handles.h"

struct tlg_call {
    const tlg_method *method;
    const gd_variant *arguments[TLG_MOST_PARAMETERS];
    gd_variant *result;
    tlg_handle *self;       /* NULL in a static method, as `world` is */
    tlg_world *world;       /* the world of `self` */
    tlg_world *other_world; /* a world that is an argument */
    tlg_call *outer;        /* the call whose callback made this one */

    const char *subject; /* the parameter or key that is being read, for messages */
    tlr_status status;
    bool has_failed;
    tlr_error error;

    tlg_hold *holds;
    /* If C will keep pointers from the arguments, this is the list that keeps their targets. */
    tlg_hold **keeper;
    tlg_hold *for_result;    /* the keeper of a call whose result keeps the pointers */
    bool is_parallel;        /* C will use the rules on other threads */
    bool is_in_rules;        /* the struct being read lies inside a tlr_path_options */
    size_t sources;          /* the length of the arrays that have a value for each source */
    size_t ray_cells;        /* and of those that have a value for each cell of a ray */
    const tlg_handle *route; /* an argument whose kind of unit the rules start from */
    tlr_mover_def *unit;     /* the kind of unit in the rules that were read last */

    void *blocks; /* a list of the memory that did not fit in `room` */
    size_t used;
    _Alignas(16) unsigned char room[1024];
};

/* Runs a method, whose arguments are all present. `result` is null at first. */
void tlg_run(const tlg_method *method, tlg_handle *self, const gd_variant *const *arguments,
             gd_variant *result);

/* Fails the call, unless it has failed already, and returns false. */
#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
bool tlg_fail(tlg_call *call, tlr_status status, const char *format, ...);

bool tlg_out_of_memory(tlg_call *call);

/* Records C's status, and fails on an error. `cause` may be NULL. */
bool tlg_check(tlg_call *call, tlr_status status, const char *cause);

/* Returns zeroed memory that lasts as long as the call. */
void *tlg_allocate(tlg_call *call, size_t count, size_t size);

/* Holds something until the call ends. A failure lets go of it. */
bool tlg_hold_briefly(tlg_call *call, tlg_hold_kind kind, void *pointer);

/*
 * Holds something for the call's keeper, if it has one, and otherwise briefly. Returns the pointer
 * to use, which is that of an equal thing if the keeper has one. So equal rules stay equal.
 */
void *tlg_keep(tlg_call *call, tlg_hold_kind kind, void *pointer, size_t size);

/* Marks a handle as being changed by this call. */
bool tlg_start_writing(tlg_call *call, tlg_handle *handle);

/* Returns the world's batch, whose workers are those of Godot's WorkerThreadPool. */
tlr_batch *tlg_batch(tlg_call *call);

/* Runs the Callable that `context` leads to, and reads its answer. */
bool tlg_call_back(void *context, const tlg_type *const *types, const void *const *values,
                   size_t count, const tlg_type *answer_type, void *answer);

/* ---- Arguments, in read.c ---- */

const gd_variant *tlg_argument(tlg_call *call, size_t index);

bool tlg_read(tlg_call *call, const tlg_type *type, const gd_variant *value, void *place);

/* Reads a cell for a function that has an answer for cells that are off the map. */
bool tlg_read_any_cell(tlg_call *call, const gd_variant *value, tlr_cell *cell);

/* Returns the items, and sets `count`. A single value counts as an array of one. */
void *tlg_read_array(tlg_call *call, const tlg_type *type, const gd_variant *value, size_t *count);

/* Fails unless an array has the length that it must have. */
bool tlg_expect_length(tlg_call *call, size_t length, size_t expected);

/* One of the structs among which the keys of a Dictionary are shared out. */
typedef struct tlg_record {
    const tlg_type *type;
    void *place;
    uint64_t given;  /* a bit for each member that the Dictionary has */
    size_t *lengths; /* of each member that is an array, once one has been read */
} tlg_record;

enum { TLG_MOST_RECORDS = 4 };

/* Fills structs from one Dictionary. A tlr_path_options also takes the keys of its mover. */
bool tlg_read_options(tlg_call *call, const gd_variant *value, tlg_record *records, size_t count);

/* Returns the mover for these rules. */
tlr_mover *tlg_mover(tlg_call *call, const tlr_mover_def *def);

/* Returns the context for a trampoline. */
void *tlg_read_callable(tlg_call *call, const gd_variant *value);

/* ---- The kind of unit that a field or a route remembers, in remembered_unit.c ---- */

/* Makes a handle remember a copy of `unit`. It does nothing if either is NULL. */
void tlg_remember_unit(tlg_call *call, tlg_handle *handle, const tlr_mover_def *unit);

/* Fills in the members of a tlr_mover_def that were not given, from the call's field or route. */
void tlg_recall_unit(const tlg_call *call, const tlg_record *record);

/* ---- Results, in write.c. Each writes to a Variant that owns nothing. ---- */

void tlg_write(tlg_call *call, const tlg_type *type, const void *place, gd_variant *value);

/* The items lie `stride` bytes apart. NULL gives an empty array. */
void tlg_write_array(tlg_call *call, const tlg_type *type, const void *items, size_t count,
                     size_t stride, gd_variant *value);

/* Adds a key of tlg_keys to a Dictionary, which it makes if need be, and returns its value. */
gd_variant *tlg_entry(gd_variant *dictionary, size_t key);

/* Makes the result an object that owns `pointer`, and that keeps what `for_result` holds. */
bool tlg_return_owned(tlg_call *call, tlg_world *world, const tlg_class *of_class, void *pointer);

/* Makes the result a read-only set of cells, which the call's own object lends. */
void tlg_return_borrowed(tlg_call *call, const tlr_cell_set *set);

/* Makes the result an object that owns a world, with the coordinates of the call's own world. */
tlg_world *tlg_return_world(tlg_call *call, tlr_world *world);

#endif
