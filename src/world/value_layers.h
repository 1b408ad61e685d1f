/* The layers that hold an int32_t a cell: cost, elevation and the game's own. */
#ifndef TLRI_WORLD_VALUE_LAYERS_H
#define TLRI_WORLD_VALUE_LAYERS_H

#include "base/bytes.h"
#include "world/cell_copy.h"

/* Returns NULL if the world has no such layer of int32_t. */
const tlri_values *tlri_values_of(const tlr_world *world, tlr_layer layer);

/* Returns the least and the greatest value that a layer's cells may hold. */
tlri_min_max tlri_layer_bounds(tlr_layer layer);

int32_t tlri_value(const tlr_world *world, tlr_layer layer, tlr_cell cell);

/* Allocates the layer, as plain ground, so that the edits below cannot fail. */
bool tlri_values_reserve(tlr_world *world, tlr_layer layer);
void tlri_put_value(tlr_world *world, tlr_layer layer, tlr_cell cell, int32_t value);

/* Checks the cell, reserves the layer if need be, and sets a value that is within its bounds. */
tlr_status tlri_set_value(tlr_world *world, tlr_layer layer, tlr_cell cell, int32_t value);

/* Recounts the layer and tells the observers, after its cells were written directly. */
void tlri_values_replaced(tlr_world *world, tlr_layer layer);

/* Replaces a reserved layer with an array of valid values, unless it equals them already. */
void tlri_values_assign(tlr_world *world, tlr_layer layer, const int32_t *values);

/* These serve the entries of the layer table that are made of such layers. */
bool tlri_values_clone(tlr_world *world, tlr_layer layer, const tlr_world *source);
void tlri_values_copy(tlr_world *world, tlr_layer layer, const tlri_cell_copy *copy,
                      tlr_layer source_layer);
void tlri_values_save(const tlr_world *world, tlr_layer layer, tlri_writer *writer);
tlr_status tlri_values_load(tlr_world *world, tlr_layer layer, tlri_reader *reader);

#endif
