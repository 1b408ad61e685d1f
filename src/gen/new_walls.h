/* New blocking cells for a whole world, made ready so that putting them in cannot fail. */
#ifndef TLRI_GEN_NEW_WALLS_H
#define TLRI_GEN_NEW_WALLS_H

#include "world/walls.h"

typedef struct tlri_new_walls {
    uint64_t *bits[TLRI_WALL_KINDS];
} tlri_new_walls;

/* `blocks` has a mix of TLR_BLOCKS_* for each cell. After a success, commit them. */
bool tlri_new_walls_prepare(tlri_new_walls *walls, tlr_world *world, const uint8_t *blocks);
void tlri_new_walls_commit(const tlri_new_walls *walls, tlr_world *world);

#endif
