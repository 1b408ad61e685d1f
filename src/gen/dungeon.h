/* A dungeon while it is dug. A step that fails the job just returns. */
#ifndef TLRI_GEN_DUNGEON_H
#define TLRI_GEN_DUNGEON_H

#include "gen/job.h"

enum { TLRI_OPEN = 0, TLRI_ROCK = TLR_BLOCKS_BOTH, TLRI_INLAND = 3 };

typedef struct tlri_dungeon {
    tlri_gen_job job;
    tlr_dungeon_options options;
    uint8_t *blocks; /* TLRI_OPEN or TLRI_ROCK */
    uint32_t *inset; /* up to TLRI_INLAND. The boundary, at 0, stays rock where it can */
    int32_t *rooms;
    uint32_t wanted; /* open cells */
} tlri_dungeon;

void tlri_dig_caves(tlri_dungeon *dungeon);
void tlri_dig_rooms(tlri_dungeon *dungeon);

/* Joins all open cells of each piece of the surface. */
void tlri_dig_tunnels(tlri_dungeon *dungeon);

#endif
