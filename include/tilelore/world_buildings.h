/*
 * Buildings: storeys that see each other, and low walls, fences and windows on edges.
 * docs/buildings.md has the recipes.
 */
#ifndef TILELORE_WORLD_BUILDINGS_H
#define TILELORE_WORLD_BUILDINGS_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Storeys ---- */

/*
 * Stacks the levels of a flat world as storeys, each `height` units of elevation above the one
 * before. Sight and light then pass between levels, and tall things rise, wherever a floor is
 * missing. A height of 0, which is the default, keeps the levels separate. All the storeys together
 * may be up to TLR_MAX_ELEVATION high.
 */
TLR_API tlr_status tlr_world_set_storey_height(tlr_world *world, int32_t height);

/* Returns the height of a storey, or 0 if the levels are separate. */
TLR_API int32_t tlr_world_storey_height(const tlr_world *world);

/*
 * Removes or restores the floor of a cell above level 0. Every cell starts with a floor. Sight
 * passes up and down through a cell without one, such as open air or a hole. Removing a floor also
 * makes the cell block movement, and restoring it opens the cell again unless it is a wall. For a
 * stairwell or a grating that units stand on, clear the cell's blocks after removing its floor.
 */
TLR_API tlr_status tlr_world_set_floor(tlr_world *world, tlr_cell cell, bool present);

/* Returns whether a cell has a floor, or false off the map. */
TLR_API bool tlr_world_has_floor(const tlr_world *world, tlr_cell cell);

/* ---- Low walls ---- */

/* The greatest height of a low wall. */
#define TLR_MAX_LOW_WALL_HEIGHT 32767

/* A low wall, a fence or a window's sill, on the edge between two cells. */
typedef struct tlr_low_wall {
    int32_t height;   /* The height above the higher of the two cells, or 0 for no low wall. */
    bool see_through; /* The wall gives cover, but never blocks sight, as a railing does. */
} tlr_low_wall;

/*
 * Sets the low wall on the edge `slot` of a cell, for both of its sides. It gives cover. With
 * heights it also blocks the lines of sight that pass below its top, and without heights it is
 * always seen over. It does not block movement: tlr_world_set_edge_blocks() does that.
 */
TLR_API tlr_status tlr_world_set_low_wall(tlr_world *world, tlr_cell cell, uint32_t slot,
                                          tlr_low_wall wall);

/* Returns the low wall on the edge `slot` of a cell. Its height is 0 if there is none. */
TLR_API tlr_low_wall tlr_world_low_wall(const tlr_world *world, tlr_cell cell, uint32_t slot);

#ifdef __cplusplus
}
#endif

#endif
