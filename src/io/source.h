/* A file that is being read, and errors that name it. */
#ifndef TILELORE_IO_SOURCE_H
#define TILELORE_IO_SOURCE_H

#include "io/host/host.h"

/* A whole file in memory, with a NUL after it. A reader may overwrite the bytes. */
typedef struct tlri_source {
    const char *path;
    char *bytes;
    size_t size;
    tlr_error *error; /* never NULL */
    tlri_host *host;
} tlri_source;

/* Fills `bytes`, which the caller frees, and `size`. */
tlr_status tlri_source_read(tlri_source *source);

/* Sets the error to "path: line N: cause", or to "path: cause" when `line` is 0. */
void tlri_explain_at(const tlri_source *source, size_t line, tlr_status status, const char *format,
                     ...) TLRI_FORMATS(4);
#define TLRI_REFUSE_AT(source, line, status, ...)                                                  \
    (tlri_explain_at(source, line, status, __VA_ARGS__), (status))

/*
 * Sets the error from a decoder's failed reply, and returns its status. `damage` introduces the
 * cause of TLR_ERROR_FORMAT. The decoder's input started on `first_line`, or that is 0.
 */
tlr_status tlri_refuse_reply(const tlri_source *source, size_t first_line, const tlr_reply *reply,
                             const char *damage);

#endif
