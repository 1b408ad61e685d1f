/*
 * Any-angle paths on flat worlds: a few waypoints joined by straight lines. Each cell that a line
 * crosses is a legal step from the one before, so no line cuts a wall or breaks another rule. A
 * line through a corner of squares obeys the rule for diagonals; any other needs both sides open.
 */
#ifndef TILELORE_MOVE_ANY_ANGLE_H
#define TILELORE_MOVE_ANY_ANGLE_H

#include <tilelore/move.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tlr_waypoint {
    tlr_point point; /* on the map */
    tlr_point leg;   /* the vector walked to get here, which may cross a seam; 0 at first */
    tlr_cell cell;
    bool by_link; /* reached by a link, with no leg */
} tlr_waypoint;

typedef struct tlr_waypoints {
    const tlr_waypoint *items; /* both ends included; those between are centres of cells */
    size_t count;              /* 0 when there is no path */

    /* A line costs its length times the mean multiplier of the steps that it makes. */
    tlr_cost cost; /* TLR_COST_INFINITE when there is no path */
    double length; /* cost / TLR_COST_ONE, or 0 when there is no path */
} tlr_waypoints;

/*
 * From centre to centre, with the statuses of tlr_find_path(); it never pauses. The answer is
 * short, but not always the shortest. A turn cost is paid at each waypoint between the ends.
 */
TLR_API tlr_status tlr_find_waypoints(tlr_query *query, tlr_cell from, tlr_cell to,
                                      const tlr_path_options *rules,
                                      const tlr_waypoints **waypoints);

/*
 * The same between points of the world's space. One that lies on an edge moves a thousandth of a
 * step into its cell. With `nearest`, the goal may lie off the map.
 */
TLR_API tlr_status tlr_find_waypoints_between(tlr_query *query, tlr_point from, int32_t from_level,
                                              tlr_point to, int32_t to_level,
                                              const tlr_path_options *rules,
                                              const tlr_waypoints **waypoints);

#ifdef __cplusplus
}
#endif

#endif
