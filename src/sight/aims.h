/* The straight ways from a cell to another, on any surface that has a chart. */
#ifndef TLRI_AIMS_H
#define TLRI_AIMS_H

#include "sight/chart.h"
#include "sight/rays.h"

typedef struct tlri_aims {
    TLRI_ARRAY(tlri_aim) list; /* the shortest, if there are any */
    tlri_chart chart;
    tlri_lattice lattice; /* where the surface keeps none */
} tlri_aims;

/* NULL when memory runs out. They last until the query aims again. Overwrites the query's rays. */
const tlri_aims *tlri_find_aims(tlr_query *query, tlr_cell from, tlr_cell to);

/* The rays of one aim, from the chart's origin. False when memory runs out. */
bool tlri_rays_of_aim(tlr_query *query, const tlri_chart *chart, const tlri_aim *aim,
                      tlri_rays *rays);

#endif
