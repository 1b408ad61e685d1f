/* The costs of movement in the rulesets that come with Freeciv. A save names its ruleset only. */
#ifndef TILELORE_IO_FREECIV_RULESETS_H
#define TILELORE_IO_FREECIV_RULESETS_H

#include "io/freeciv/registry.h"

/* A way joins two tiles that both have it. Rivers join only the tiles that share an edge. */
typedef enum tlri_freeciv_way {
    TLRI_NO_WAY,
    TLRI_WAY_ROAD,
    TLRI_WAY_HIGHWAY,
    TLRI_WAY_RAILROAD,
    TLRI_WAY_MAGLEV,
    TLRI_WAY_RIVER,
    TLRI_WAY_GREEN_RIVER,
    TLRI_WAY_BROWN_RIVER,
    TLRI_WAY_KINDS
} tlri_freeciv_way;

enum { TLRI_FREECIV_IMPASSABLE = 0 };

typedef struct tlri_freeciv_terrain {
    const char *name;
    char letter; /* in a file that has no legend */
    uint8_t cost;
} tlri_freeciv_terrain;

typedef struct tlri_freeciv_ruleset {
    const char *name;
    const tlri_freeciv_terrain *terrains; /* they end with a NULL name */
    double way_costs[TLRI_WAY_KINDS];     /* in moves, or TLR_NO_ROAD for a way that saves none */
} tlri_freeciv_ruleset;

/* The ruleset with this name, or NULL. An empty name means the classic ruleset. */
const tlri_freeciv_ruleset *tlri_freeciv_ruleset_named(tlri_text name);

/* The terrain with this name in any ruleset, or NULL. Those that share a name share a cost. */
const tlri_freeciv_terrain *tlri_freeciv_terrain_named(tlri_text name);

#endif
