/* The game's own layers, which are found by name. */
#ifndef TLRI_NAMED_H
#define TLRI_NAMED_H

#include "world/world.h"

/* Whether the limit leaves room for `more` new layers, or for those that only `source` has. */
tlr_status tlri_named_check_room(tlr_world *world, size_t more);
tlr_status tlri_named_check_copy(tlr_world *world, const tlr_world *source);

/* Then makes a layer ready for a larger edit. A new one stays hidden until it is shown or
 * cancelled. */
bool tlri_named_reserve(tlr_world *world, const char *name, bool with_cells);
void tlri_named_show(tlr_world *world);
void tlri_named_cancel(tlr_world *world);

#endif
