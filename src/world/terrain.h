/* Edits of the terrain layer. Those that cannot fail need the reserve call first. */
#ifndef TLRI_TERRAIN_H
#define TLRI_TERRAIN_H

#include "world/world.h"

bool tlri_terrain_reserve(tlr_world *world);
void tlri_put_terrain(tlr_world *world, tlr_cell cell, uint32_t terrain);

/* Recounts the layer and tells the watchers, after its cells were written directly. */
void tlri_terrain_replaced(tlr_world *world);

#endif
