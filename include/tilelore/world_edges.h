/*
 * Roads, rivers, one-way edges and doors. A road, a toll or a one-way edge lies between two cells
 * that share an edge, or that meet across a corner of four squares. docs/roads-and-doors.md has the
 * recipes.
 */
#ifndef TILELORE_WORLD_EDGES_H
#define TILELORE_WORLD_EDGES_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Roads, tolls and one-way edges ---- */

/* As the cost of an edge, this means that no road crosses the edge. */
#define TLR_NO_ROAD (-1.0)

/* The highest toll on one edge, in straight steps. */
#define TLR_MAX_TOLL 10000.0

/*
 * Builds a road between two neighbours. A step between them, either way, uses `multiplier` in place
 * of the entered cell's multiplier and its terrain's. TLR_NO_ROAD removes the road. A railway with
 * the multiplier 0 takes no movement points, and adds 1/36000 of a step to the cost of a path.
 */
TLR_API tlr_status tlr_world_set_edge_cost(tlr_world *world, tlr_cell cell, tlr_cell neighbour,
                                           double multiplier);

/*
 * Sets a toll, such as that of a river, which is added to each step between two neighbours, either
 * way. The toll counts straight steps, and 0 removes it. A diagonal step cannot dodge tolls: it
 * pays those of the cheaper open way round its corner.
 */
TLR_API tlr_status tlr_world_set_edge_toll(tlr_world *world, tlr_cell cell, tlr_cell neighbour,
                                           double toll);

/*
 * With `one_way`, forbids the step from `to` back to its neighbour `from`, and allows the step from
 * `from` to `to`. Without `one_way`, allows both steps again.
 */
TLR_API tlr_status tlr_world_set_one_way(tlr_world *world, tlr_cell from, tlr_cell to,
                                         bool one_way);

/* What lies between a cell and one of its neighbours. */
typedef struct tlr_edge {
    tlr_cell to;   /* The neighbour. */
    bool no_exit;  /* A one-way edge forbids the step to the neighbour. */
    bool no_entry; /* A one-way edge forbids the step from the neighbour. */
    double cost;   /* The road's multiplier, or TLR_NO_ROAD. */
    double toll;   /* The toll in straight steps, or 0. */
} tlr_edge;

/*
 * Writes up to `capacity` of a cell's edges that have a road or a toll or are one-way, by rising
 * `to`, and returns how many exist.
 */
TLR_API size_t tlr_world_edges(const tlr_world *world, tlr_cell cell, tlr_edge *edges,
                               size_t capacity);

/* ---- Doors ---- */

/* The kinds of door count from 1 up to this. */
#define TLR_MAX_DOOR_KIND 255

/* In place of a slot, this names the door that fills a whole cell. */
#define TLR_WHOLE_CELL UINT32_MAX

/*
 * Puts a shut door on the edge `slot` of a cell, or in the cell itself with TLR_WHOLE_CELL. The
 * kind 0 removes a door, and leaves its place open.
 *
 * A door is a wall with a kind, and a mover that opens that kind passes the wall at a price. This
 * call makes the wall block movement and sight. To open the door or to shut it again, change the
 * wall with tlr_world_set_edge_blocks() or tlr_world_set_blocks(). The kind stays meanwhile.
 */
TLR_API tlr_status tlr_world_set_door(tlr_world *world, tlr_cell cell, uint32_t slot,
                                      uint32_t kind);

/* Returns the kind of the door, open or shut, on an edge or in TLR_WHOLE_CELL, or 0 for no door. */
TLR_API uint32_t tlr_world_door(const tlr_world *world, tlr_cell cell, uint32_t slot);

/* ---- Counting ---- */

/* How many of each thing a world has. An edge counts once, and not once for each of its sides. */
typedef struct tlr_edge_counts {
    uint64_t roads;    /* The edges that have a road. */
    uint64_t tolls;    /* The edges that have a toll. */
    uint64_t one_ways; /* The one-way edges. */
    uint64_t doors;    /* The doors on edges and in cells, open or shut. */
    uint64_t walls;    /* The edges whose wall blocks movement. */
} tlr_edge_counts;

/* Counts a world's roads, tolls, one-way edges, doors and edge walls, in constant time. */
TLR_API tlr_edge_counts tlr_world_count_edges(const tlr_world *world);

#ifdef __cplusplus
}
#endif

#endif
