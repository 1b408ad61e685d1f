/* The cells or the edges that the rays of a wedge cross, and the fractions at which they do. */
#ifndef TLRI_CROSSING_TABLE_H
#define TLRI_CROSSING_TABLE_H

#include "sight/fov/wedge/wedge.h"

enum {
    TLRI_CROSSING_REACH = 65, /* the table grows with the cube of the reach */
    TLRI_CROSSING_GROUP = 4,
    TLRI_FRACTION_BITS = 19
};

enum { TLRI_NEXT_TO_VIEWER = 1, TLRI_NEXT_TO_TARGET = 2 };

/* Each square has three of these: for its diamond, and for a cut of its first and last corner. */
typedef struct tlri_corner_tops {
    tlri_lanes32 without_walls, with_walls;
} tlri_corner_tops;

typedef struct tlri_ray_crossing {
    int32_t enter, leave; /* fractions in fixed point, rounded down */
    uint32_t tops; /* the byte offset of its top; where corners count, of its tlri_corner_tops */
    uint16_t cell, beside; /* the same, unless the ray cuts a square and the corner counts */
    uint8_t next_to;       /* TLRI_NEXT_TO_* */
    uint8_t cut_last;      /* it cuts the square's last corner, and not its first */
    bool only_touches;
} tlri_ray_crossing;

/* The same crossing for crossings16.c, where each top is one vector. */
typedef struct tlri_short_crossing {
    uint32_t fractions; /* `enter` in the low half and `leave` in the high, in 15 bits */
    uint32_t tops;
} tlri_short_crossing;

/*
 * A target's crossings are groups of those that its rays share, and then pairs of one for the left
 * nudge and one for the right. Both are padded with the viewer's own cell, which stops nothing.
 */
typedef struct tlri_target_crossings {
    uint32_t first;
    uint16_t cell;
    uint8_t groups, pairs;
} tlri_target_crossings;

typedef struct tlri_crossing_table {
    tlri_target_crossings *targets; /* in the wedge's order, and ended by its spare cell */
    tlri_ray_crossing *crossings;
    tlri_short_crossing *short_crossings;
} tlri_crossing_table;

/* The index of a rule's table in a wedge. */
TLRI_INLINE int tlri_crossing_rule(const tlri_wedge *wedge, const tlr_sight_options *options) {
    return wedge->lattice->degree == 4 ? options->peek + 2 * options->whole_squares : 0;
}

/*
 * Builds the table with an index, or returns NULL when memory runs out. In the table of edges, the
 * top of the edge by which a ray enters a cell is number cell * degree + slot.
 */
tlri_crossing_table *tlri_build_crossing_table(tlri_wedge *wedge, const tlr_allocator *allocator,
                                               const tlr_sight_options *options, int index);

#endif
