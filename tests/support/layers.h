/* Filling and comparing the layers of world.h, through the public calls alone. */
#ifndef TESTS_LAYERS_H
#define TESTS_LAYERS_H

#include "support/worlds.h"

/* One edit of a random layer at a random cell. */
tlr_status edit_any_layer(tlr_world *world, rng *random);

/* A digest of all that is on one cell, and of the whole world with its names. */
uint64_t cell_digest(const tlr_world *world, tlr_cell cell);
uint64_t world_digest(const tlr_world *world);

/* The bytes of the world's file, for the caller to free(). */
uint8_t *saved_bytes(const tlr_world *world, size_t *size);

/* FNV-1a, of any bytes and of the world's file. */
uint64_t bytes_digest(const void *bytes, size_t size);
uint64_t file_digest(const tlr_world *world);

/* A flat world's layer against numbers such as "0 1/2 0", where a slash ends a row. */
void assert_layer(const tlr_world *world, tlr_layer layer, const char *rows);

#endif
