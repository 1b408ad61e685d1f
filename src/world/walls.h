/* Edits of the cells that block. Those that cannot fail need a reserve call first. */
#ifndef TLRI_WALLS_H
#define TLRI_WALLS_H

#include "world/world.h"

/* The checks that setting a cell's walls and setting an edge's share. `world` may be NULL. */
tlr_status tlri_check_blocks(tlr_world *world, tlr_cell cell, uint32_t blocks);

bool tlri_walls_reserve(tlr_world *world, tlri_wall_kind kind);

/* Takes a whole layer of ground, and owns `cells` from then on. It has tlri_words_for() words. */
void tlri_walls_replace(tlr_world *world, tlri_wall_kind kind, uint64_t *cells);

/* Objects block on top of the ground and of each other, and leave both as they found them. */
bool tlri_stamps_reserve(tlr_world *world, uint32_t blocks, size_t more_cells);
void tlri_stamp(tlr_world *world, tlr_cell cell, uint32_t blocks);
void tlri_unstamp(tlr_world *world, tlr_cell cell, uint32_t blocks);

#endif
