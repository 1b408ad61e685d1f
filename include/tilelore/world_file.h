/* A world as the bytes of a .tlw file, in memory. docs/world-file.md describes the format. */
#ifndef TILELORE_WORLD_FILE_H
#define TILELORE_WORLD_FILE_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Writes a world's surface, layers and attachments as the bytes of a .tlw file, and sets `size` to
 * their number. A scene's objects are left out. With NULL for `bytes` it only measures. Too small a
 * capacity is TLR_ERROR_LIMIT, and sets `size` too.
 */
TLR_API tlr_status tlr_world_save(const tlr_world *world, void *bytes, size_t capacity,
                                  size_t *size);

typedef struct tlr_world_load_options {
    size_t struct_size;
    uint32_t max_cells; /* a larger world is refused before it is built */
    const tlr_allocator *allocator;
    tlr_error *error;
} tlr_world_load_options;

#define TLR_WORLD_LOAD_OPTIONS                                                                     \
    { sizeof(tlr_world_load_options), TLR_MAX_CELLS, NULL, NULL }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_WORLD_LOAD_OPTIONS. */
TLR_API tlr_status tlr_world_load_options_init(tlr_world_load_options *options, size_t size);

/*
 * Creates a world from the bytes of a .tlw file. Truncated or altered bytes are TLR_ERROR_FORMAT,
 * and give no world.
 */
TLR_API tlr_status tlr_world_load(const void *bytes, size_t size,
                                  const tlr_world_load_options *options, tlr_world **world);

/* The most attachments that a world holds. */
#define TLR_MAX_ATTACHMENTS 4096

/*
 * Keeps a copy of some bytes in the world under a name, so that they are saved in its .tlw file and
 * cloned with it. This is how a file carries a saved fog of war, light map or scene. The bytes
 * replace any that had the name, and a `size` of 0 removes the attachment. Like an edit, this call
 * needs the world to itself.
 */
TLR_API tlr_status tlr_world_attach(tlr_world *world, const char *name, const void *bytes,
                                    size_t size);

/*
 * Returns the size of the attachment with this name, or 0 if there is none. It copies up to
 * `capacity` of its bytes to `bytes`, which may be NULL.
 */
TLR_API size_t tlr_world_attachment(const tlr_world *world, const char *name, void *bytes,
                                    size_t capacity);

/* Returns the name of each attachment in turn, in the order of strcmp(), and NULL past the last. */
TLR_API const char *tlr_world_attachment_name(const tlr_world *world, size_t index);

#ifdef __cplusplus
}
#endif

#endif
