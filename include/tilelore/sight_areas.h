/*
 * Areas of effect: discs and cones in each metric, which ignore walls, stop at them or spread round
 * them. docs/areas.md has the recipes.
 */
#ifndef TILELORE_SIGHT_AREAS_H
#define TILELORE_SIGHT_AREAS_H

#include <tilelore/sight_fov.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Measures the distance between two cells in a metric, ignoring walls. A field of view or an area
 * reaches a cell just when this distance is at most its radius. Returns TLR_FOUND, or
 * TLR_UNREACHABLE and -1 between separate levels or pieces of the surface. It takes constant time
 * on a flat world, and elsewhere as long as finding a disc.
 */
TLR_API tlr_status tlr_measure_distance(tlr_query *query, tlr_cell from, tlr_cell to,
                                        tlr_metric metric, double *distance);

/* What the walls that block sight do to an area of effect. */
typedef enum tlr_spread {
    TLR_SPREAD_THROUGH_WALLS, /* The area is the whole disc or cone, on the centre's level. */
    TLR_SPREAD_IN_SIGHT,      /* The area keeps the cells that the centre has line of sight to. */
    TLR_SPREAD_ROUND_CORNERS  /* The area also flows on from those, within the disc or cone. */
} tlr_spread;

/* An area of effect. It belongs to the query, and lasts until that query's next question. */
typedef struct tlr_area {
    const tlr_cell *cells;   /* The cells in rising order, with the centre and the walls it hits. */
    const double *distances; /* Each cell's distance from the centre in the metric, for falloff. */
    size_t count;
} tlr_area;

/*
 * Finds a disc or a cone, such as a blast or a dragon's breath. `options` gives the metric, the
 * cone and the rule of sight, as for tlr_field_of_view(), and may be NULL.
 */
TLR_API tlr_status tlr_find_area(tlr_query *query, tlr_cell centre, int32_t radius,
                                 tlr_spread spread, const tlr_fov_options *options,
                                 const tlr_area **area);

#ifdef __cplusplus
}
#endif

#endif
