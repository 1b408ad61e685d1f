/* The fast kernels for sight on curved surfaces. Each gives the answers of the general code. */
#ifndef TLRI_CURVED_SIGHT_H
#define TLRI_CURVED_SIGHT_H

#include "sight/fov/request.h"
#include "sight/ray/flat_sight.h"
#include "world/buildings.h"

TLRI_INLINE bool tlri_has_low_wall(const tlr_world *world, tlr_cell cell) {
    for (uint32_t slot = 0; world->low_walls.count && slot < tlri_degree(world->surface, cell);
         slot++) {
        if (tlri_stored_low_wall(world, cell, slot)) return true;
    }
    return false;
}

/* Whether more than its ground may block a line that passes the cell. */
TLRI_INLINE bool tlri_has_cover(const tlr_world *world, tlr_cell cell) {
    return tlri_first_feature(world, cell) || tlri_first_span(world->spans, cell) ||
           tlri_has_low_wall(world, cell);
}

/* Whether something on a cell may block a line that ends there. */
TLRI_INLINE bool tlri_may_hide_itself(const tlr_world *world, tlr_cell cell) {
    return tlri_encloses_unit(world, cell) || tlri_has_low_wall(world, cell);
}

/*
 * Yes-or-no line of sight on a sphere: TLRI_CLEAR, TLRI_BLOCKED or TLRI_NEEDS_RAYS. With
 * `tests_walls` false only heights can block, which decides whether a lit wall shows.
 */
tlri_verdict tlri_great_circle_sight(const tlri_flat_rule *rule, tlr_cell from, tlr_cell to,
                                     bool tests_walls);

/*
 * The same for hexes and triangles, where only `suspects` may block. They lie between the two ends,
 * or off the line. Neither end has water, a geyser or a low wall.
 */
tlri_verdict tlri_great_circle_past(const tlri_flat_rule *rule, tlr_cell from, tlr_cell to,
                                    bool tests_walls, const tlr_cell *suspects, size_t count);

/*
 * A tlri_try_ kernel returns false, and adds nothing, if it does not apply. Otherwise it sets
 * `status`, which is an error only when memory runs out.
 */

/* Yes-or-no line of sight on blocks, strips and bottles of squares that have no holes. */
bool tlri_try_square_rays(tlr_query *query, tlr_cell from, tlr_cell to,
                          const tlr_sight_options *options, tlr_status *status);

/* Spheres of hexes or triangles, with SIMD, for views that keep away from the antipode. */
bool tlri_try_globe_view(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen,
                         tlr_status *status);

/* Surfaces with no straight rays, while the counts of shortest paths need no rounding. */
bool tlri_try_chain_view(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen,
                         tlr_status *status);

typedef tlr_status tlri_view_call(tlr_query *query, tlr_cell from, int32_t radius,
                                  const tlr_fov_options *options, const tlr_fov **seen);

/* Blocks, strips and bottles. `flat_view` computes a field of view on a flat world. */
bool tlri_try_unfolded_view(tlr_query *query, const tlri_fov_request *request,
                            tlri_view_call *flat_view, tlri_fov_result *seen, tlr_status *status);

#endif
