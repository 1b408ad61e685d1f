/*
 * Worlds in files: the tilelore-io library. Errors name the file and, for text, the line.
 * Only regular files are read, and a file is always replaced whole or not at all.
 */
#ifndef TILELORE_IO_H
#define TILELORE_IO_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Larger files are refused before any of them is read. */
#define TLR_MAX_FILE_BYTES (UINT64_C(1) << 33)

/* What there is to say about a file besides its world. Later versions add members at the end. */
typedef struct tlr_file_details {
    const char *format;       /* such as "Moving AI map", or "shape" */
    const char *const *notes; /* sentences: what was taken as blocking, what was left out */
    size_t note_count;
} tlr_file_details;

TLR_API void tlr_file_details_destroy(tlr_file_details *details);

/* ---- Worlds ---- */

typedef struct tlr_load_options {
    size_t struct_size;
    tlr_error *error;
    tlr_file_details **details;     /* if given, receives details that the caller destroys */
    const tlr_allocator *allocator; /* for the world; NULL for the C library's */
} tlr_load_options;

#define TLR_LOAD_OPTIONS                                                                           \
    { sizeof(tlr_load_options), NULL, NULL, NULL }

/*
 * `source` is a file, whose extension in any letter case tells its format, or a shape such as
 * "sphere:radius=30,pattern=hex".
 */
TLR_API tlr_status tlr_load(const char *source, const tlr_load_options *options, tlr_world **world);

typedef struct tlr_save_options {
    size_t struct_size;
    tlr_error *error;
    tlr_file_details **details; /* if given, its notes name what the format could not hold */
} tlr_save_options;

#define TLR_SAVE_OPTIONS                                                                           \
    { sizeof(tlr_save_options), NULL, NULL }

/* Only .tlw holds everything. A format that cannot hold the cells is TLR_ERROR_UNSUPPORTED. */
TLR_API tlr_status tlr_save(const tlr_world *world, const char *path,
                            const tlr_save_options *options);

typedef struct tlr_format {
    const char *extension; /* in lower case, with its dot */
    const char *name;
    bool writable;
} tlr_format;

/* Each format in turn, and NULL past the last. */
TLR_API const tlr_format *tlr_format_at(size_t index);

/* The format that a path's extension names, or NULL. */
TLR_API const tlr_format *tlr_format_of(const char *path);

/* ---- Moving AI scenarios ---- */

typedef struct tlr_trip {
    tlr_cell from, to;
    double length; /* as published: 8 directions, no corner cut, rounded */
    uint32_t bucket;
    uint32_t line;
} tlr_trip;

typedef struct tlr_scenario {
    const tlr_trip *trips;
    size_t count;
} tlr_scenario;

/* Reads a .scen file, whose trips must lie on `world`. Their ends may be blocked. */
TLR_API tlr_status tlr_scenario_load(const char *path, const tlr_world *world, tlr_error *error,
                                     tlr_scenario **scenario);
TLR_API void tlr_scenario_destroy(tlr_scenario *scenario);

/* ---- Whatever else the core keeps in memory, such as a prepared index ---- */

/* The caller releases `*bytes` with free(). */
TLR_API tlr_status tlr_load_bytes(const char *path, tlr_error *error, void **bytes, size_t *size);
TLR_API tlr_status tlr_save_bytes(const char *path, const void *bytes, size_t size,
                                  tlr_error *error);

#ifdef __cplusplus
}
#endif

#endif
