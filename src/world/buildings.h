/* Reading the layers of storeys and of low walls. */
#ifndef TLRI_WORLD_BUILDINGS_H
#define TLRI_WORLD_BUILDINGS_H

#include "world/world.h"

#include <tilelore/world_buildings.h>

/* A stored low wall is its height, plus this bit if it is see-through. */
enum { TLRI_SEE_THROUGH = TLR_MAX_LOW_WALL_HEIGHT + 1 };

TLRI_INLINE uint32_t tlri_stored_low_wall(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    if (!world->low_walls.count) return 0;
    return world->low_walls.edges[tlri_edge_index(world->surface, cell, slot)];
}

/* The height of the top of the low wall between two neighbours, with their elevation. */
TLRI_INLINE int32_t tlri_low_wall_top(const tlr_world *world, uint32_t stored, tlr_cell cell,
                                      tlr_cell next) {
    int32_t ground = tlri_elevation(world, cell);
    if (next != TLR_NO_CELL) ground = TLRI_MAX(ground, tlri_elevation(world, next));
    return ground + (int32_t)(stored & TLR_MAX_LOW_WALL_HEIGHT);
}

TLRI_INLINE bool tlri_lacks_floor(const tlr_world *world, tlr_cell cell) {
    return world->storeys.hole_count && tlri_bit(world->storeys.holes, cell);
}

/* Whether the levels are storeys and the cell has no floor, so that things below rise into it. */
TLRI_INLINE bool tlri_opens_downward(const tlr_world *world, tlr_cell cell) {
    return world->storeys.height && tlri_lacks_floor(world, cell);
}

TLRI_INLINE tlr_cell tlri_cells_of_a_level(const tlr_world *world) {
    const tlr_surface_info *info = &world->surface->info;
    return info->flat ? (tlr_cell)(info->width * info->height) : world->cell_count;
}

TLRI_INLINE tlr_cell tlri_cell_below(const tlr_world *world, tlr_cell cell) {
    return cell - tlri_cells_of_a_level(world);
}

/* How many storeys lie open below a cell, which may be TLR_NO_CELL. */
TLRI_INLINE int32_t tlri_storeys_below(const tlr_world *world, tlr_cell cell) {
    int32_t depth = 0;
    for (; cell != TLR_NO_CELL && tlri_opens_downward(world, cell); depth++)
        cell = tlri_cell_below(world, cell);
    return depth;
}

/* A low wall rises as far as the floors are missing on either of its sides. */
TLRI_INLINE int32_t tlri_storeys_below_edge(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    if (!world->storeys.hole_count) return 0;
    int32_t here = tlri_storeys_below(world, cell);
    int32_t beyond = tlri_storeys_below(world, tlri_step(world->surface, cell, slot).cell);
    return TLRI_MAX(here, beyond);
}

/*
 * The top of the highest low wall that blocks sight on an edge, with those that rise from the
 * storeys below. It counts from the cell's own floor, and is INT32_MIN if there is none.
 */
int32_t tlri_opaque_low_wall_top(const tlr_world *world, tlr_cell cell, uint32_t slot);

/* The world must be flat, and have low walls. */
TLRI_INLINE bool tlri_flat_cell_has_low_wall(const tlr_world *world, tlr_cell cell) {
    const uint16_t *slots = world->low_walls.edges + (size_t)cell * 8;
    return tlri_load_word(slots) | tlri_load_word(slots + 4);
}

/* On a flat world, whether a cell has a low wall, or has one below it that may rise beside a hole.
 */
TLRI_INLINE bool tlri_low_wall_may_reach(const tlr_world *world, tlr_cell cell) {
    for (; world->low_walls.count; cell = tlri_cell_below(world, cell)) {
        if (tlri_flat_cell_has_low_wall(world, cell)) return true;
        if (!world->storeys.hole_count || cell < tlri_cells_of_a_level(world)) break;
    }
    return false;
}

/* The height of a cell's storey above the lowest, or 0 if the levels are separate. */
TLRI_INLINE int32_t tlri_storey_base(const tlr_world *world, tlr_cell cell) {
    int32_t height = world->storeys.height;
    return height ? height * tlri_coords(world->surface, cell).level : 0;
}

#endif
