/* What the world as a whole needs of each kind of layer: to free, copy, save and load it. */
#ifndef TLRI_PARTS_H
#define TLRI_PARTS_H

#include "base/bytes.h"
#include "world/world.h"

typedef struct tlri_part {
    char tag[5]; /* names its section of a world file */
    void (*destroy)(tlr_world *world);

    /* Into a new world, which is destroyed on failure. */
    bool (*clone)(tlr_world *world, const tlr_world *source);

    /* Makes room, and changes nothing that shows, so that copy_cells cannot fail. */
    bool (*reserve_copy)(tlr_world *world, const tlr_world *source, const tlr_cell *cells,
                         size_t count);
    void (*copy_cells)(tlr_world *world, const tlr_world *source, const tlr_cell *cells,
                       size_t count);

    /* Writes nothing when it is empty. Equal contents give equal bytes, whatever the edits were. */
    void (*save)(const tlr_world *world, tlri_writer *writer);

    /* Into a new world. Damaged data fails the reader, which the caller then reports. */
    tlr_status (*load)(tlr_world *world, tlri_reader *reader);
} tlri_part;

extern const tlri_part tlri_walls_part, tlri_edges_part, tlri_values_part, tlri_terrain_part,
    tlri_named_part, tlri_links_part, tlri_features_part, tlri_spans_part;

enum { TLRI_PART_COUNT = 8 };

/* All of them, in the order of a world file, and then NULL. */
extern const tlri_part *const tlri_parts[TLRI_PART_COUNT + 1];

#endif
