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
    TLRI_WINDOW_MIDDLE = 28,
    TLRI_FAN_REACH = 27,
    TLRI_FAN_ROWS = 64,
    TLRI_CORNER_ROWS = 32, /* whole squares report their inner corners this many rows further on */
    TLRI_FAN_WORD_BITS = 31, /* so that no word is negative */
    TLRI_FAN_WORDS = 48,
    TLRI_FAN_SIZES = 6,
    TLRI_FAN_BLADES = 8192, /* in all sizes together */
    TLRI_BLADE_GROUP = 8    /* blades come in groups of this many */
};

/* What the bits stand for. */
typedef enum tlri_fan_kind {
    TLRI_FAN_BEAMS,        /* the beams between corners; a nudged ray runs within one */
    TLRI_FAN_STOPPED_RAYS, /* the rays to centres, which a cell stops by touching */
    TLRI_FAN_GRAZING_RAYS, /* the same, but they pass a cell that they only touch */
    TLRI_FAN_KINDS
} tlri_fan_kind;

/* What one cell has of one word of directions. */
typedef struct tlri_blade {
    uint32_t bits[4]; /* the cell's bit in its row: twice on the right, and twice on the left */
    uint32_t centre;  /* the directions that give it sight */
    uint32_t shadow;  /* all of its directions */
    uint32_t row;     /* in bytes, into an array of tlri_quarters */
} tlri_blade;

/*
 * One row of the four quarters: right and down, left and down, right and up, left and up. Each has
 * two lanes. On the right the viewer's column is bit 0, and on the left TLRI_WINDOW_MIDDLE.
 */
typedef struct tlri_quarters {
    uint32_t lane[8];
} tlri_quarters;

typedef struct tlri_fan {
    size_t word_count; /* 0 until it is built */
    /* For a reach, word w needs the blades from first[w] up to end[reach][w], nearest first. */
    uint16_t first[TLRI_FAN_WORDS], end[TLRI_FAN_REACH + 1][TLRI_FAN_WORDS];
    const tlri_blade *blades;
} tlri_fan;

/* The fans of one outline and one kind, in each size. Empty when zeroed. */
typedef struct tlri_fans {
    tlri_fan sizes[TLRI_FAN_SIZES];
    struct tlri_fan_store *store;
} tlri_fans;

/* The sizes reach 8, 12, 16 and so on. */
TLRI_INLINE int32_t tlri_fan_size(int32_t reach) {
    return TLRI_MAX(reach - 5, 0) / 4;
}

/* The centre in the plane of a cell of the first quarter. False if the row skips the column. */
bool tlri_fan_centre(const tlri_lattice *lattice, int32_t column, int32_t row, tlri_plane *centre);

/* Only the first call allocates, and gives NULL if it cannot. Free `store` with tlri_free(). */
const tlri_fan *tlri_build_fan(tlri_fans *fans, const tlr_allocator *allocator,
                               const tlri_lattice *lattice, bool whole, tlri_fan_kind kind,
                               int32_t reach);

/* A fan that covers `reach`, which is steps on hexes and distance on squares. */
TLRI_INLINE const tlri_fan *tlri_fan_for(tlri_fans *fans, const tlr_allocator *allocator,
                                         const tlri_lattice *lattice, bool whole,
                                         tlri_fan_kind kind, int32_t reach) {
    const tlri_fan *fan = fans->sizes + tlri_fan_size(reach);
    return fan->word_count ? fan : tlri_build_fan(fans, allocator, lattice, whole, kind, reach);
}

#endif
