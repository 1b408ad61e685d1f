/*
 * The table of a world's layers: how each kind of layer is freed, cloned, copied, saved and loaded.
 */
#ifndef TLRI_WORLD_LAYER_TABLE_H
#define TLRI_WORLD_LAYER_TABLE_H

#include "base/bytes.h"
#include "world/cell_copy.h"

typedef struct tlri_layer_ops {
    char tag[5]; /* names its section of a world file */
    void (*destroy)(tlr_world *world);

    /* Clones the layer into a new world, which is destroyed on failure. */
    bool (*clone)(tlr_world *world, const tlr_world *source);

    /*
     * The first allocates memory and changes nothing visible, so that the second cannot fail. Both
     * are NULL for what belongs to no cell, which swap_layers() in blocks.c must then keep.
     */
    bool (*reserve_copy)(tlr_world *world, const tlri_cell_copy *copy);
    void (*copy_cells)(tlr_world *world, const tlri_cell_copy *copy);

    /*
     * Writes nothing for an empty layer. Equal contents give equal bytes, whatever the edits were.
     */
    void (*save)(const tlr_world *world, tlri_writer *writer);

    /* Loads the layer into a new world. Damaged data fails the reader, which the caller reports. */
    tlr_status (*load)(tlr_world *world, tlri_reader *reader);
} tlri_layer_ops;

extern const tlri_layer_ops tlri_wall_layer_ops, tlri_edge_layer_ops, tlri_value_layer_ops,
    tlri_terrain_layer_ops, tlri_named_layer_ops, tlri_link_layer_ops, tlri_feature_layer_ops,
    tlri_span_layer_ops, tlri_low_wall_layer_ops, tlri_storey_layer_ops, tlri_edge_cost_layer_ops,
    tlri_door_layer_ops;

extern const tlri_layer_ops tlri_attachment_ops;

enum { TLRI_LAYER_KINDS = 13 };

/* Every kind of layer, in the order of a world file, and then NULL. */
extern const tlri_layer_ops *const tlri_layer_table[TLRI_LAYER_KINDS + 1];

#endif
