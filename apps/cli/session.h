/* A cache of named objects, such as movers, that last from one line of a batch to the next. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "call.h"

/* Joins a kind of object and a user's name for it into one name. Returns NULL after a failure. */
const char *cli_cache_name(cli_call *call, const char *kind, const char *name);

/* Returns NULL if nothing is cached under the name. */
void *cli_cached(const cli_call *call, const char *name);

/*
 * Caches `object` under a copy of the name, and releases whatever had that name before. If memory
 * runs out, it releases `object`, fails the call and returns false.
 */
bool cli_cache(cli_call *call, const char *name, void *object, void (*release)(void *object));

/* How to make and save a kind of object that a world file carries as an attachment. */
typedef struct cli_saved_kind {
    /* Makes the object from saved bytes or, if `size` is 0, a new one. Returns NULL on failure. */
    void *(*open)(cli_call *call, const void *bytes, size_t size);
    tlr_status (*save)(const void *object, void *bytes, size_t capacity, size_t *size);
    void (*release)(void *object);
} cli_saved_kind;

/*
 * Returns the cached object with this name, or else opens the world's attachment of that name, or
 * else makes a new object. Returns NULL after a failure.
 */
void *cli_saved_object(cli_call *call, const char *name, const cli_saved_kind *kind);

/* Attaches each such object to the world, as it now is. Returns false after a failure. */
bool cli_attach_saved_objects(cli_call *call);

/* Caches a new, empty set under the name. Returns NULL after a failure. */
tlr_cell_set *cli_cache_new_set(cli_call *call, const char *name);

struct cli_session;

/* Releases the session's cache and its world. */
void cli_session_close(struct cli_session *session);

#endif
