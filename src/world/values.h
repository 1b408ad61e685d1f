/* The layers that hold an int32_t a cell: cost, elevation and the game's own. */
#ifndef TLRI_VALUES_H
#define TLRI_VALUES_H

#include "base/bytes.h"
#include "world/world.h"

/* NULL if the world has no such layer of int32_t. */
const tlri_values *tlri_values_of(const tlr_world *world, tlr_layer layer);

/* What a layer's cells may hold. */
tlri_range tlri_layer_bounds(tlr_layer layer);

int32_t tlri_value(const tlr_world *world, tlr_layer layer, tlr_cell cell);

/* Allocates the layer, as plain ground, so that the edits below cannot fail. */
bool tlri_values_reserve(tlr_world *world, tlr_layer layer);
void tlri_put_value(tlr_world *world, tlr_layer layer, tlr_cell cell, int32_t value);

/* Recounts the layer and tells the watchers, after its cells were written directly. */
void tlri_values_replaced(tlr_world *world, tlr_layer layer);

/* The same from an array of valid values. The layer must have been reserved. */
void tlri_values_assign(tlr_world *world, tlr_layer layer, const int32_t *values);

/* For the parts that are made of such layers. */
bool tlri_values_clone(tlr_world *world, tlr_layer layer, const tlr_world *source);
void tlri_values_save(const tlr_world *world, tlr_layer layer, tlri_writer *writer);
tlr_status tlri_values_load(tlr_world *world, tlr_layer layer, tlri_reader *reader);

#endif
