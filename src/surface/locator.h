/* Finds the cell of a stored surface that is nearest to a point. */
#ifndef TLRI_LOCATOR_H
#define TLRI_LOCATOR_H

#include "surface/surface.h"

/* Fills surface->locator from its geometry. False when memory runs out. */
bool tlri_build_locator(tlr_surface *surface);
void tlri_locator_destroy(struct tlri_locator *locator, const tlr_allocator *allocator);

/* The point is in the geometry's own integers, though it need not be whole. */
tlr_cell tlri_locate(const tlr_surface *surface, tlr_vector point);

#endif
