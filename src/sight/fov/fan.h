/*
 * A fan is the table behind shadow masks. It cuts a quarter turn into directions so fine that each
 * cell near the viewer covers whole ones, and gives each direction a bit. Casting a shadow is then
 * clearing a cell's bits, nearest cell first, and it is exact.
 */
#ifndef TLRI_FAN_H
#define TLRI_FAN_H

#include "base/memory.h"
#include "surface/surface.h"

/*
 * A window holds a word for each row of cells, with the viewer at bit TLRI_WINDOW_MIDDLE. Where
 * columns are shifted, a "row" is half of one: the cells whose centres are level.
 */
enum {
    TLRI_WINDOW_MIDDLE = 32,
    TLRI_FAN_REACH = 30,
    TLRI_FAN_ROWS = 64,
    TLRI_CORNER_ROWS = 32, /* whole squares report their inner corners this many rows further on */
    TLRI_FAN_WORDS = 24,
    TLRI_FAN_SIZES = 5
};

/* What the bits stand for. */
typedef enum tlri_fan_kind {
    TLRI_FAN_BEAMS,        /* the beams between corners; a nudged ray runs within one */
    TLRI_FAN_STOPPED_RAYS, /* the rays to centres, which a cell stops by touching */
    TLRI_FAN_GRAZING_RAYS, /* the same, but they pass a cell that they only touch */
    TLRI_FAN_KINDS
} tlri_fan_kind;

/* A word of each of the four quarters: right and down, left and down, right and up, left and up. */
typedef struct tlri_quarters {
    uint64_t lane[4];
} tlri_quarters;

/* What one cell has of one word of directions. */
typedef struct tlri_blade {
    uint64_t shadow;
    uint64_t centre; /* those that give the cell sight */
    uint32_t row;    /* in bytes, into an array of tlri_quarters */
    uint32_t column; /* likewise, into `columns` */
} tlri_blade;

typedef struct tlri_fan {
    size_t word_count; /* 0 until it is built */
    /* Word w has the blades from first[w] up to end[w][reach], nearest first. */
    uint16_t first[TLRI_FAN_WORDS], end[TLRI_FAN_WORDS][TLRI_FAN_REACH + 1];
    const tlri_blade *blades;
    const tlri_quarters *columns; /* the window's bit for each column */
} tlri_fan;

/* The fans of one outline and one kind, in each size. Empty when zeroed. */
typedef struct tlri_fans {
    tlri_fan sizes[TLRI_FAN_SIZES];
    struct tlri_fan_store *store;
} tlri_fans;

/* The centre in the plane of a cell of the first quarter. False if the row skips the column. */
bool tlri_fan_centre(const tlri_lattice *lattice, int32_t column, int32_t row, tlri_plane *centre);

/*
 * A fan that covers `reach`, which is steps on hexes and distance on squares. Only the first call
 * allocates, and gives NULL if it cannot. Free `store` with tlri_free().
 */
const tlri_fan *tlri_fan_for(tlri_fans *fans, const tlr_allocator *allocator,
                             const tlri_lattice *lattice, bool whole, tlri_fan_kind kind,
                             int32_t reach);

#endif
