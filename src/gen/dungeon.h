/* A dungeon while it is dug. A step that runs out of memory sets gen.failed and returns. */
#ifndef TLRI_GEN_DUNGEON_H
#define TLRI_GEN_DUNGEON_H

#include "gen/context.h"

enum { TLRI_OPEN = 0, TLRI_ROCK = TLR_BLOCKS_BOTH, TLRI_INTERIOR = 3 };

/* The cells of rock between any two rooms. */
enum { TLRI_ROOM_MARGIN = 2 };

enum { TLRI_ROOMS, TLRI_TEMPLATES, TLRI_MARKERS, TLRI_DUNGEON_LAYERS };

typedef struct tlri_stairway {
    tlr_cell top, bottom;
} tlri_stairway;

typedef struct tlri_dungeon {
    tlri_gen_context gen;
    tlr_dungeon_options options;
    uint8_t *blocks;             /* TLRI_OPEN or TLRI_ROCK */
    uint32_t *boundary_distance; /* up to TLRI_INTERIOR; cells at 0 stay rock if they can */
    uint32_t *room_distance;     /* steps from the nearest room, up to one past the margin */
    int32_t *layers[TLRI_DUNGEON_LAYERS]; /* NULL for those that are not stored */
    uint32_t room_count, room_cells;
    tlri_stairway *stairs;
    uint32_t stair_count;
    uint32_t wanted; /* how many cells should be open */
} tlri_dungeon;

void tlri_dig_caves(tlri_dungeon *dungeon);
void tlri_dig_rooms(tlri_dungeon *dungeon);

/* Turns the caves of fewer than `smallest` cells back into rock. */
void tlri_fill_pockets(tlri_dungeon *dungeon, uint32_t smallest);

/* Fails if a template is malformed or has no space. */
tlr_status tlri_place_templates(tlri_dungeon *dungeon);

/* Does all the digging of a chunk, with its tunnels and stairs. */
void tlri_dig_endless_caves(tlri_dungeon *dungeon);

/* Joins all open cells of each piece of the surface. */
void tlri_dig_tunnels(tlri_dungeon *dungeon);

#endif
