/* A Freeciv map while it is read. Its x and y are the file's own, which Freeciv calls native. */
#ifndef TILELORE_IO_FREECIV_MAP_H
#define TILELORE_IO_FREECIV_MAP_H

#include "io/freeciv/rulesets.h"

typedef struct tlri_freeciv_map {
    tlri_loading *loading;
    tlri_registry registry;
    const tlri_freeciv_ruleset *ruleset;
    size_t width, height;
    bool interleaved; /* isometric hexes: each two rows of the file are one row of the world */
} tlri_freeciv_map;

static inline tlr_cell tlri_freeciv_cell(const tlri_freeciv_map *map, size_t x, size_t y) {
    if (map->interleaved) return (tlr_cell)(y / 2 * 2 * map->width + 2 * x + y % 2);
    return (tlr_cell)(y * map->width + x);
}

/* The entry of row y in the plane with this prefix, or NULL. */
const tlri_entry *tlri_freeciv_row(const tlri_freeciv_map *map, const char *plane, size_t y);

/* Gives the row's letters, and refuses a row that is not as wide as the map. */
tlr_status tlri_freeciv_letters(const tlri_freeciv_map *map, const tlri_entry *row,
                                const char **letters);

tlr_status tlri_read_freeciv_terrain(const tlri_freeciv_map *map);

/* Reads rivers, roads, huts and special resources. */
tlr_status tlri_read_freeciv_extras(const tlri_freeciv_map *map);

/* Sets the costs of edges. `ways` has a mask for each cell, with a bit for each tlri_freeciv_way.
 */
tlr_status tlri_join_freeciv_ways(const tlri_freeciv_map *map, const uint8_t *ways);

#endif
