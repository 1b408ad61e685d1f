/* The game's own layers, which are found by name. */
#ifndef TLRI_NAMED_H
#define TLRI_NAMED_H

#include "world/world.h"

/* Makes a layer ready for a larger edit. A new one stays hidden until it is shown or cancelled. */
bool tlri_named_reserve(tlr_world *world, const char *name, bool with_cells);
void tlri_named_show(tlr_world *world);
void tlri_named_cancel(tlr_world *world);

#endif
