/* The rooms, corridors and doorways of a dungeon, as a graph. docs/generation.md has the recipes.
 */
#ifndef TILELORE_GEN_ROOMS_H
#define TILELORE_GEN_ROOMS_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The region of a cell that is rock. */
#define TLR_NO_REGION UINT32_MAX

/* A room, or else a corridor: the connected open cells that lie in no room. */
typedef struct tlr_region {
    int32_t room;    /* The room's value in the layer "room", or 0 for a corridor. */
    tlr_cell centre; /* The cell that is the most steps from the region's rim. */

    /* The region has `cell_count` of the floor plan's cells, from the index `first_cell` on. */
    uint32_t first_cell, cell_count;

    /* The region has `passage_count` of the floor plan's passages, from `first_passage` on. */
    uint32_t first_passage, passage_count;
} tlr_region;

/*
 * A way out of a region, by one step or link. If it leads from a room to a corridor, then `to` is
 * the doorway.
 */
typedef struct tlr_passage {
    tlr_cell from;   /* The cell of this region. */
    tlr_cell to;     /* The cell of the other region. */
    uint32_t region; /* The index of the other region. */
    bool by_link;    /* The passage is a link, such as a stair, and not a step across an edge. */
} tlr_passage;

/* A floor plan. It belongs to the query, and lasts until that query's next question. */
typedef struct tlr_floor_plan {
    const tlr_region *regions; /* The rooms by rising `room`, and then the corridors. */
    size_t region_count;
    size_t room_count; /* How many of the regions are rooms. */
    const uint32_t
        *region_of;        /* For each cell of the world, its region's index or TLR_NO_REGION. */
    const tlr_cell *cells; /* The open cells, region after region. */
    size_t cell_count;
    const tlr_passage *passages; /* The passages, region after region. */
    size_t passage_count;
} tlr_floor_plan;

/*
 * Finds the graph of a dungeon's rooms and corridors. It reads the walls, the links and the layer
 * "room", so it also serves a dungeon that was edited, loaded or drawn by hand. A shut door counts
 * as open. Without that layer, each separate cave is one corridor.
 */
TLR_API tlr_status tlr_find_floor_plan(tlr_query *query, const tlr_floor_plan **plan);

#ifdef __cplusplus
}
#endif

#endif
