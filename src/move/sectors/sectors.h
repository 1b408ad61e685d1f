/*
 * Sectors: the rules of a question as bit planes, for the kernels that search a flat world of
 * squares or hexes. A sector owns 62 by 62 cells. With a rim of its neighbours' cells that makes a
 * window of 64 by 64, so that a row is one word and every owned cell has all its neighbours at
 * hand.
 *
 *     r r r r r r        r  the rim, which other sectors own
 *     r . . i i r        #  blocked: the unit cannot stand there, whatever the cause
 *     r # . i i r        i  irregular: more than walls and one cost bears on the cell's steps
 *     r r r r r r
 *
 * A search loads only the sectors that it reaches, and the query keeps them. A kept sector is used
 * again if no edit has come near it and the question's sets have the same bits there. Its planes
 * are then those that a fresh load would give, so no answer depends on earlier questions. Under fog
 * the planes follow from explored cells alone.
 */
#ifndef TLRI_SECTORS_SECTORS_H
#define TLRI_SECTORS_SECTORS_H

#include "move/rules/successors.h"

enum {
    TLRI_WINDOW = 64,
    TLRI_WINDOW_CELLS = TLRI_WINDOW * TLRI_WINDOW,
    TLRI_SECTOR_SIDE = TLRI_WINDOW - 2
};

/* The rules that sectors can describe. */
#define TLRI_SECTOR_RULES                                                                          \
    ((TLRI_ALL_RULES & ~TLRI_QUESTION_RULES) | TLRI_RULE_FOG | TLRI_RULE_OCCUPIED |                \
     TLRI_RULE_OWN_OBJECTS)

/* A bit for each cell of a window. The first column is the lowest bit. */
typedef struct tlri_bit_plane {
    uint64_t rows[TLRI_WINDOW];
} tlri_bit_plane;

/* The sets that a question can bring. The unit's own cells are those that block only others. */
typedef enum tlri_question_set {
    TLRI_EXPLORED_SET,
    TLRI_OCCUPIED_SET,
    TLRI_OWN_SET,
    TLRI_QUESTION_SETS
} tlri_question_set;

/* The parts of a sector that are up to date. */
enum { TLRI_HAS_GROUND = 1, TLRI_HAS_STOPS = 2, TLRI_HAS_FACTORS = 4, TLRI_HAS_EXITS = 8 };

/* The steps out of one irregular cell, by direction, for step_table.h. */
typedef struct tlri_priced_steps {
    tlr_cost costs[8];
} tlri_priced_steps;

typedef struct tlri_sector {
    uint64_t search;     /* the last search that loaded it */
    uint32_t parts;      /* TLRI_HAS_* */
    tlr_coords corner;   /* the first cell of the window, which lies in the rim */
    uint64_t generation; /* that of the cache when the sector was last loaded */
    bool has_own_cells;
    uint32_t open_count, irregular_count; /* of the ground, without the rim */

    uint32_t page; /* 1 + the number of the page that bucket_astar.c gave it in this search, or 0 */

    /* Each is one block that a kernel allocates and fills. The cache frees it. */
    struct tlri_stop_bits *stop_bits;
    struct tlri_step_table *step_table;
    TLRI_ARRAY(tlri_priced_steps) priced_steps;

    /* An occupied start counts as blocked. No cheapest path comes back to it or cuts its corner. */
    tlri_bit_plane blocked;
    tlri_bit_plane by_rules; /* only rules/successors.c knows the steps out of these cells */
    tlri_bit_plane uneven;   /* these have an open neighbour with another cost factor */
    tlri_bit_plane ground;   /* `blocked`, without the occupied cells if the unit is small */

    /* The bits of each set that the planes were made from, as tlri_set_window() describes. */
    TLRI_ARRAY(uint64_t) sets;
} tlri_sector;

/* All that a sector depends on, apart from the world and the bits of the question's sets. */
typedef struct tlri_sector_key {
    tlri_profile profile;
    int32_t terrain[TLR_MAX_TERRAINS];
    tlr_cost doors[TLR_MAX_DOOR_KIND + 1];
    bool fog, occupied, slips_past_units, reads_edges;
    tlr_unknown unknown;
} tlri_sector_key;

typedef struct tlri_sectors {
    tlri_rules *rules;
    tlri_sector **directory; /* by level, row and column; NULL where none was ever loaded */
    size_t columns, rows, count;
    uint64_t search, generation, edits_seen;
    uint32_t loaded; /* how many sectors this search has loaded */
    int32_t margin;  /* how far beyond a window the sets can matter, which is 0 for a small unit */
    tlri_sector_key key;
    tlri_cell_array own_cells;
    int32_t factors[TLRI_WINDOW_CELLS]; /* scratch */
} tlri_sectors;

/* Whether the surface is one that sectors cover. */
bool tlri_sectors_fit(const tlr_surface *surface);

/* Starts a search with the query's sectors. Here and below, NULL means that memory ran out. */
tlri_sectors *tlri_sectors_begin(tlr_query *query, tlri_rules *rules);

tlri_sector *tlri_sector_load(tlri_sectors *sectors, tlri_sector **entry, tlr_coords at);

TLRI_INLINE tlri_sector **tlri_sector_entry(const tlri_sectors *sectors, tlr_coords at) {
    size_t row = (size_t)at.level * sectors->rows + (uint32_t)at.y / TLRI_SECTOR_SIDE;
    return &sectors->directory[row * sectors->columns + (uint32_t)at.x / TLRI_SECTOR_SIDE];
}

/* The sector that owns a cell. It stays where it is for as long as the query lasts. */
TLRI_INLINE tlri_sector *tlri_sector_at(tlri_sectors *sectors, tlr_coords at) {
    tlri_sector **entry = tlri_sector_entry(sectors, at);
    if (TLRI_UNLIKELY(!*entry || (*entry)->search != sectors->search))
        return tlri_sector_load(sectors, entry, at);
    return *entry;
}

TLRI_INLINE bool tlri_plane_bit(const tlri_bit_plane *plane, int32_t x, int32_t y) {
    return plane->rows[y] >> x & 1;
}

/* The words that one set takes in a sector. */
TLRI_INLINE size_t tlri_set_window_size(const tlri_sectors *sectors) {
    return sectors->margin ? 2 * (size_t)(TLRI_WINDOW + 2 * sectors->margin) : TLRI_WINDOW;
}

/*
 * A set's bits in the window and in the margin around it: the first 64 columns of each row and
 * then, if there is a margin, the next 64 of each.
 */
TLRI_INLINE uint64_t *tlri_set_window(const tlri_sectors *sectors, const tlri_sector *sector,
                                      tlri_question_set set) {
    return sector->sets.items + set * tlri_set_window_size(sectors);
}

#endif
