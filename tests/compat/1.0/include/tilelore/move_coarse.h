/* Coarse routes: a rough way across a huge map at once, refined leg by leg as the unit goes. */
#ifndef TILELORE_MOVE_COARSE_H
#define TILELORE_MOVE_COARSE_H

#include <tilelore/move.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Gives the mover a layer of regions, which it repairs round each edit from then on. It counts as
 * an edit, and tlr_world_error() explains a failure.
 */
TLR_API tlr_status tlr_mover_keep_regions(tlr_mover *mover);

/* One unit's journey. The game keeps it. */
typedef struct tlr_route tlr_route;

TLR_API tlr_status tlr_route_create(const tlr_world *world, tlr_route **route);
TLR_API void tlr_route_destroy(tlr_route *route);

/*
 * Plans a route, with the statuses of tlr_find_path(), and is as sure as it about what can be
 * reached. Regions know only their mover's own rules: without them, or with fog, occupied cells or
 * a callback, the plan takes a whole search.
 */
TLR_API tlr_status tlr_find_route(tlr_query *query, tlr_cell from, tlr_cell to,
                                  const tlr_path_options *rules, tlr_route *route);

/*
 * Cells about a dozen steps apart, from start to end, to draw on a minimap. Its cost is that of
 * passing through them all, so the refined way is mostly cheaper. It lasts until the route next
 * changes.
 */
TLR_API const tlr_path *tlr_route_outline(const tlr_route *route);

/*
 * The next leg, step by step from `at`. Walk to its end and ask again, or ask sooner. It obeys the
 * world as it is now and these rules, which may add occupied cells or a callback to the plan's. The
 * route is planned anew when edits change or beat it, when the unit has strayed, and each time
 * under fog.
 *
 * TLR_FOUND         the leg ends where the route does
 * TLR_PARTIAL       more legs follow
 * TLR_UNREACHABLE   no way is left
 */
TLR_API tlr_status tlr_refine_route(tlr_query *query, tlr_route *route, tlr_cell at,
                                    const tlr_path_options *rules, const tlr_path **leg);

#ifdef __cplusplus
}
#endif

#endif
