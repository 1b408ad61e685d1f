/*
 * Keeps world->cost_range exact through edits. A search scales its estimate by the cheapest cell,
 * and a mere bound that remembered a road long gone would change which of two equal paths it finds.
 */
#ifndef TLRI_COST_RANGES_H
#define TLRI_COST_RANGES_H

#include "world/world.h"

/* For a world whose costs are still all plain. */
bool tlri_cost_ranges_reserve(tlr_world *world);

/* After the costs of the cells `first` to `last` changed. */
void tlri_cost_ranges_update(tlr_world *world, tlr_cell first, tlr_cell last);

#endif
