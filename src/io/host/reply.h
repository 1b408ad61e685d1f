/* Collects the bytes that a callback or a decoder produces, up to a limit. */
#ifndef TILELORE_IO_HOST_REPLY_H
#define TILELORE_IO_HOST_REPLY_H

#include <tilelore/io_host.h>

#include "files/common.h"

/* Takes one token: its first byte, and the rest as a string. An error stops the decoder. */
typedef tlr_status tlri_token_reader(void *context, char kind, const char *text, size_t size);

/*
 * Start with {.limit = N}, and free `bytes` at the end. To fill a buffer of your own, also set
 * `bytes`, and a `capacity` of at least N + 2. To take tokens as they come, set `read_token`.
 */
struct tlr_reply {
    size_t limit;
    char *bytes; /* followed by a NUL; NULL until something is written */
    size_t size, capacity;
    tlri_token_reader *read_token;
    void *context;
    tlr_status status; /* the first error */
    size_t line;
    char cause[200];
};

#define TLRI_NO_LIMIT (SIZE_MAX / 4)

/* Gives room for `size` more bytes, or NULL after an error. One byte past the limit is allowed. */
char *tlri_reply_reserve(tlr_reply *reply, size_t size);

/* Counts `size` bytes of the reserved room as written, and returns the reply's status. */
tlr_status tlri_reply_commit(tlr_reply *reply, size_t size);

/* Records an error with its cause, unless the reply has one, and returns the reply's status. */
tlr_status tlri_reply_fail(tlr_reply *reply, tlr_status status, size_t line, const char *cause);

/* Records what a callback returned. An error that has no cause gets `usual_cause`. */
tlr_status tlri_reply_finish(tlr_reply *reply, tlr_status returned, const char *usual_cause);

#endif
