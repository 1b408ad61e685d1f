/* Shortest straight lines on a Moebius strip or a Klein bottle without holes, in closed form. */
#ifndef TLRI_STRIP_COPIES_H
#define TLRI_STRIP_COPIES_H

#include "sight/curved/square_atlas.h"
#include "sight/ray/chart.h"
#include "world/query.h"

TLRI_INLINE bool tlri_is_whole_strip(const tlr_surface *surface) {
    return (surface->info.shape == TLR_MOBIUS || surface->info.shape == TLR_KLEIN) &&
           !surface->def.hole_size;
}

/* Finds the places on the chart of a cell's nearest copies. Returns false when memory runs out. */
bool tlri_find_strip_copies(tlr_query *query, const tlri_chart *chart, tlr_cell to,
                            tlri_nearest_copies *copies);

#endif
