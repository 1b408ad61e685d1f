/* The layers of blocking cells. An edit that cannot fail needs a reserve call first. */
#ifndef TLRI_WALLS_H
#define TLRI_WALLS_H

#include "world/world.h"

/* The checks that setting a cell's walls and setting an edge's share. `world` may be NULL. */
tlr_status tlri_check_blocks(tlr_world *world, tlr_cell cell, uint32_t blocks);

/* Allocate the wall bits of one kind, or of each kind in a mix of TLR_BLOCKS_*. */
bool tlri_walls_reserve(tlr_world *world, tlri_wall_kind kind);
bool tlri_blocks_reserve(tlr_world *world, uint32_t blocks);

/* Allocates the bits of the walls on edges, for each kind in a mix of TLR_BLOCKS_*. */
bool tlri_edge_walls_reserve(tlr_world *world, uint32_t blocks);

/*
 * Replaces a whole layer of ground. Takes ownership of `cells`, which has tlri_words_for() words.
 */
void tlri_walls_replace(tlr_world *world, tlri_wall_kind kind, uint64_t *cells);

/* How many cells block by their ground. */
TLRI_INLINE uint32_t tlri_ground_wall_count(const tlr_world *world, tlri_wall_kind kind) {
    return world->walls[kind].count - world->objects.blocked[kind];
}

#endif
