/*
 * Any-angle paths on flat worlds: a few waypoints joined by straight lines, found by string pulling
 * with the funnel algorithm. Each cell that a line crosses is a legal step from the one before, so
 * no line cuts a wall or breaks another rule. docs/any-angle.md has the details.
 */
#ifndef TILELORE_MOVE_ANY_ANGLE_H
#define TILELORE_MOVE_ANY_ANGLE_H

#include <tilelore/move.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A point where an any-angle path starts, bends or ends. */
typedef struct tlr_waypoint {
    tlr_point point; /* It lies on the map, and need not be the centre of a cell. */
    tlr_point leg;   /* The vector walked to get here, which may cross a seam. It is 0 at first. */
    tlr_cell cell;   /* The cell that holds the point. */
    bool by_link;    /* A link leads here, so there is no leg. */
} tlr_waypoint;

/* An any-angle path. It belongs to the query, and lasts until the query's next question. */
typedef struct tlr_waypoints {
    const tlr_waypoint *items; /* Both ends are included. */
    size_t count;              /* It is 0 when there is no path. */

    /*
     * A leg costs its length times the mean multiplier of its steps, plus their tolls and doors.
     * A turn cost is paid at each bend. The cost is TLR_COST_INFINITE when there is no path.
     */
    tlr_cost cost;
    double length; /* It is cost / TLR_COST_ONE, or 0 when there is no path. */
} tlr_waypoints;

/*
 * Finds an any-angle path from the centre of one cell to the centre of another, which keeps the
 * options' `clearance` from corners. The path is very short, but not always the shortest. The call
 * returns the statuses of tlr_find_path(), but never pauses. `max_cost` limits both this path and
 * the path of cells that guides it.
 */
TLR_API tlr_status tlr_find_waypoints(tlr_query *query, tlr_cell from, tlr_cell to,
                                      const tlr_path_options *rules,
                                      const tlr_waypoints **waypoints);

/*
 * Finds an any-angle path between two points of the world's space, as tlr_find_waypoints() does
 * between cells. A point that lies on an edge moves a thousandth of a step into its cell. With
 * `nearest`, the goal may lie off the map.
 */
TLR_API tlr_status tlr_find_waypoints_between(tlr_query *query, tlr_point from, int32_t from_level,
                                              tlr_point to, int32_t to_level,
                                              const tlr_path_options *rules,
                                              const tlr_waypoints **waypoints);

#ifdef __cplusplus
}
#endif

#endif
