/* Helpers for the io and draw libraries. Each library compiles its own private copy. */
#ifndef TILELORE_FILES_COMMON_H
#define TILELORE_FILES_COMMON_H

#include <stdio.h>

#include <tilelore/base.h>

#include "files/ascii.h"

#define TLRI_PI 3.14159265358979323846

#if defined(__MINGW32__)
#define TLRI_FORMATS(format_at)                                                                    \
    __attribute__((format(__MINGW_PRINTF_FORMAT, format_at, (format_at) + 1)))
#elif defined(__GNUC__)
#define TLRI_FORMATS(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define TLRI_FORMATS(format_at)
#endif

/* Fills `error`, which may be NULL. Control characters in the message are escaped. */
void tlri_explain(tlr_error *error, tlr_status status, const char *format, ...) TLRI_FORMATS(3);

/* Fills the error and evaluates to `status`. It is a macro so that the analyzer sees the value. */
#define TLRI_REFUSE(error, status, ...) (tlri_explain(error, status, __VA_ARGS__), (status))
#define TLRI_NO_MEMORY(error) TLRI_REFUSE(error, TLR_ERROR_MEMORY, "out of memory")

/*
 * Copies the caller's options over the defaults. Returns false if their struct_size is unset or
 * comes from a later version.
 */
bool tlri_overlay_options(void *defaults, const void *given);

/* Grows an array so that it has room for item number `count`. `items` points to its pointer. */
bool tlri_make_room(void *items, size_t count, size_t *capacity, size_t item_size);

bool tlri_has_extension(const char *path, const char *extension);

/* A path for a message. A long path loses its start, so that the rest of the message fits. */
typedef struct tlri_short_path {
    char text[200];
} tlri_short_path;

tlri_short_path tlri_shorten(const char *path);

#endif
