/* Works on paths as text, with no file system. */
#ifndef TILELORE_IO_HOST_PATHS_H
#define TILELORE_IO_HOST_PATHS_H

#include <stdbool.h>
#include <stddef.h>

enum { TLRI_PATH_BYTES = 4096 };

/* The length of the path's folder, with its last slash. */
size_t tlri_folder_length(const char *path);

/* The length of the part that ".." cannot remove: "/", "C:/", "res://" or nothing. */
size_t tlri_root_length(const char *path);

/*
 * Turns backslashes into slashes, and removes ".", "name/.." and spare slashes. Returns false if
 * the path is too long.
 */
bool tlri_normalise_path(const char *path, char normal[TLRI_PATH_BYTES]);

#endif
