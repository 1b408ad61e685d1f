/*
 * The lifetimes of the library's objects. A Godot object holds a reference to a handle, and so does
 * each call in progress and each object that depends on it. So they may be freed in any order, on
 * any thread, and even inside a callback.
 */
#ifndef TLG_HANDLES_H
#define TLG_HANDLES_H

#include <stdatomic.h>
#include <tilelore/io.h>
#include <tilelore/move_cache.h>
#include <tilelore/world_batch.h>

#include "frame.h"
#include "lock.h"
#include "tables.h"

typedef struct tlg_handle tlg_handle;

typedef enum tlg_hold_kind {
    TLG_HOLD_MOVER,
    TLG_HOLD_HANDLE,
    TLG_HOLD_CALLABLE, /* a gd_variant in its own block of memory */
    TLG_HOLD_MEMORY,
    TLG_HOLD_SET,     /* a set of cells that was made from an array */
    TLG_HOLD_WRITING, /* a handle whose `writers` counts this call */
    TLG_HOLD_VISIT    /* a second world, which this call has entered */
} tlg_hold_kind;

/* Something that must stay alive during a call, or for as long as a crowd or a scene does. */
typedef struct tlg_hold {
    struct tlg_hold *next;
    tlg_hold_kind kind;
    void *pointer;
    size_t size; /* of memory */
} tlg_hold;

/* A world, with all that its questions need. One lock guards it and everything made from it. */
typedef struct tlg_world {
    tlr_world *world;
    tlr_query *query;
    tlr_mover_cache *movers;
    tlr_mover_cache_def limits;
    tlr_batch *batch;                /* made on first use */
    const tlr_file_details *details; /* of the file that it was loaded from */
    struct tlg_tile_map *tile_map;   /* the layers that it follows */
    struct tlg_world *next_follower;
    struct tlg_prepared *prepared; /* a list of the rules that a script has prepared */
    tlg_frame frame;
    tlg_handle *handle;
    tlg_lock *lock;
    int depth;              /* the calls in progress: above 1 inside a callback */
    tlg_handle *dependants; /* a list of the other handles of this world */
    tlg_handle *doomed;     /* handles that lost their last reference during a call */
} tlg_world;

struct tlg_handle {
    atomic_size_t references;
    const tlg_class *of_class;
    void *pointer; /* NULL for a world */
    tlg_world *world;
    tlg_handle *parent; /* its world, or the object that lends it */
    bool is_borrowed;   /* it belongs to its parent, and is read-only */
    int writers;        /* the calls in progress that change it */
    tlg_hold *kept;
    tlr_mover_def *unit; /* what a field or a route was filled for, in one block with its arrays */
    tlg_handle *next_dependant, **link; /* `link` is what points at it in that list */
    tlg_handle *next_doomed;
};

/* Takes a world, and returns its handle with one reference, or NULL after destroying the world. */
tlg_handle *tlg_world_handle(tlr_world *opened);

/*
 * Swaps in another world, after which tlg_prepare_again() restores the indexes. No other handle may
 * depend on the old one. A failure destroys `grown`.
 */
bool tlg_world_replace(tlg_world *world, tlr_world *grown);

/* Returns a handle with one reference, or NULL. The caller has entered the parent's world. */
tlg_handle *tlg_child_handle(tlg_handle *parent, const tlg_class *of_class, void *pointer);

void tlg_retain(tlg_handle *handle);
void tlg_release(tlg_handle *handle);

/* Returns false if the handle has lost its last reference, and is being destroyed. */
bool tlg_retain_if_alive(tlg_handle *handle);

/* Lets go of what a hold holds. */
void tlg_let_go(const tlg_hold *hold);

/* Lets go of a list of holds from malloc(). The caller has the lock of their world. */
void tlg_drop_kept(tlg_hold *kept);

/* Starts a call, for which the caller has taken the world's lock. */
void tlg_enter(tlg_world *world);

/* Ends a call, and releases the lock. */
void tlg_leave(tlg_world *world);

/* Writes a new Godot object, which takes over one reference to the handle. */
void tlg_wrap_handle(tlg_handle *handle, gd_variant *object);

/* Returns the handle of one of the add-on's objects, and NULL for any other value. */
tlg_handle *tlg_handle_of(const gd_variant *value);

#endif
