/*
 * The cells where a jump must stop, as one bit plane for each direction of a sector. Each plane is
 * rotated so that a line in its direction is one word, read from low bits to high. So every jump,
 * on squares or hexes, is one shift and one bit scan. A jump stops at a blocked cell, an irregular
 * cell, a cell with a forced neighbour, and the sector's rim.
 *
 *     a b c d          a b c d        A slanted line is first made upright, by rotating each row.
 *     d a b c    ->    a b c d        Two lines then share a word, and the rim keeps them apart.
 *     c d a b          a b c d        Transposing the plane turns its columns into words.
 *
 * Of all equally short paths, the search follows only those that take their leading steps first. A
 * leading direction is followed by the two directions beside it, and those are followed only by
 * themselves and by forced neighbours. The diagonals of squares lead, or north and south if there
 * are no diagonals. On hexes, every second direction leads:
 *
 *       \   /          L  leads, and is followed by the two s beside it
 *        L s           After a step in direction s, a neighbour ahead and to one side is forced if
 *     - s . L -        the cell behind it is blocked.
 *        L s
 *       /   \
 */
#ifndef TLRI_JPS_STOP_BITS_H
#define TLRI_JPS_STOP_BITS_H

#include "move/sectors/lanes.h"
#include "move/sectors/sectors.h"

/*
 * A neighbour is forced if it is open, `open` turns from the direction of arrival, while the cell
 * that is `blocked` turns from it, on the same side, is blocked. Both are 0 if none can be.
 */
typedef struct tlri_forcing {
    uint32_t open, blocked;
} tlri_forcing;

typedef struct tlri_jump_direction {
    uint32_t number;
    tlri_lane_place step;
    bool diagonal;
    bool leads, slanted;  /* a slanted line changes both its lane and its place along it */
    uint8_t followers[2]; /* of a leading direction */
    /* Twice the line and twice the bit of a place are sums of its coordinates, with these weights.
     */
    tlri_lane_place line_weights, bit_weights;
    int32_t bit_origin;
} tlri_jump_direction;

/* With constant arguments this is a constant. `spacing` is as in tlri_pruning. */
TLRI_INLINE tlri_jump_direction tlri_jump_direction_of(bool hexes, uint32_t spacing,
                                                       uint32_t number) {
    tlri_lane_place step = tlri_lane_step(hexes, number);
    uint32_t count = hexes ? 6 : 8;
    tlri_jump_direction direction = {.number = number,
                                     .step = step,
                                     .diagonal = !hexes && number % 2,
                                     .leads = spacing == 2 ? number % 4 == 0 : number % 2,
                                     .slanted = step.along && step.lane,
                                     .followers = {(uint8_t)((number + count - spacing) % count),
                                                   (uint8_t)((number + spacing) % count)},
                                     .line_weights = {1, -step.along * step.lane},
                                     .bit_weights = {0, 2 * step.lane},
                                     .bit_origin = step.lane < 0 ? 2 * (TLRI_WINDOW - 1) : 0};
    if (step.lane) return direction;
    direction.line_weights = (tlri_lane_place){0, 2};
    direction.bit_weights = (tlri_lane_place){step.along / 2, 0};
    direction.bit_origin = step.along < 0 ? 2 * TLRI_WINDOW - 1 : 0;
    return direction;
}

/* The pruning rules for one surface and one profile. */
typedef struct tlri_pruning {
    tlri_lanes lanes;
    tlr_diagonals diagonals;
    uint32_t spacing;        /* 2 if only every second direction is used, and otherwise 1 */
    uint32_t all_directions; /* the jumps that together leave a cell in every direction */
    tlri_forcing forcing[2]; /* by whether the direction leads */
    tlri_jump_direction directions[8];

    /* By the lane's shift, the row of a 3 by 3 box and its bits: the directions to those cells. */
    uint8_t box_directions[2][3][8];

    /* By whether the arrival leads and by the blocked directions: the directions to search on. */
    uint8_t successors[2][256]; /* both masks are rotated so that the arrival is direction 0 */
} tlri_pruning;

/* The lines of one direction. The first few are repeated, so that a vector can read past the end.
 */
typedef struct tlri_line_plane {
    uint64_t lines[TLRI_WINDOW + 3];
} tlri_line_plane;

/* What a scan meets along each line, if it enters the sector from the rim. Not for slanted lines.
 */
typedef struct tlri_crossings {
    uint64_t stopped; /* an open cell that stops it */
    uint64_t crossed; /* nothing, so that it goes on into the next sector */
} tlri_crossings;

typedef struct tlri_stop_bits {
    tlri_lane_place corner; /* `along` is even */
    int32_t level;
    tlri_crossings crossings[4];       /* of the following directions, by half of their number */
    tlri_bit_plane blocked, irregular; /* their rows are lanes */
    tlri_line_plane stops[8];
    tlri_line_plane dead_ends[4]; /* the blocked cells, in the lines of the following directions */
} tlri_stop_bits;

/* Keeps the tables if they are still right. Zero `pruning` before its first use. */
void tlri_pruning_init(tlri_pruning *pruning, const tlri_rules *rules);

/* Returns NULL when memory runs out. */
tlri_stop_bits *tlri_make_stop_bits(tlri_sector *sector, const tlri_pruning *pruning,
                                    const tlri_rules *rules);

/* Here and below, a place is counted from the corner of a window. */
TLRI_INLINE bool tlri_window_bit(const tlri_bit_plane *plane, tlri_lane_place at) {
    return plane->rows[at.lane] >> (at.along >> 1) & 1;
}

TLRI_INLINE bool tlri_is_on_rim(tlri_lane_place at) {
    return ((uint32_t)(at.along - 2) >= 2 * TLRI_SECTOR_SIDE) |
           ((uint32_t)(at.lane - 1) >= TLRI_SECTOR_SIDE);
}

TLRI_INLINE int32_t tlri_weighted(tlri_lane_place weights, tlri_lane_place at) {
    return weights.along * at.along + weights.lane * at.lane;
}

/* Where a place lies in a direction's plane. Both numbers are doubled, and `line` is not wrapped.
 */
typedef struct tlri_stop_index {
    int32_t line, bit;
} tlri_stop_index;

TLRI_INLINE tlri_stop_index tlri_stop_index_of(const tlri_jump_direction *direction,
                                               tlri_lane_place at) {
    return (tlri_stop_index){tlri_weighted(direction->line_weights, at),
                             tlri_weighted(direction->bit_weights, at) + direction->bit_origin};
}

/* The number of steps to the next stop. The first step must stay within the window. */
TLRI_INLINE int32_t tlri_steps_to_stop(const tlri_line_plane *stops, tlri_stop_index index) {
    return tlri_lowest_bit(stops->lines[index.line >> 1 & 63] >> (index.bit >> 1) >> 1) + 1;
}

/* The stop bits of the sector that owns a place. NULL, with rules->status set, if memory ran out.
 */
TLRI_INLINE tlri_stop_bits *tlri_stop_bits_at(tlri_sectors *sectors, const tlri_pruning *pruning,
                                              tlri_lane_place at, int32_t level, bool hexes) {
    tlri_place place =
        hexes ? tlri_from_lanes(&pruning->lanes, at) : (tlri_place){at.along >> 1, at.lane};
    tlri_sector *sector = tlri_sector_at(sectors, (tlr_coords){place.x, place.y, level});
    if (!TLRI_UNLIKELY(!sector || !(sector->parts & TLRI_HAS_STOPS))) return sector->stop_bits;
    tlri_stop_bits *bits = sector ? tlri_make_stop_bits(sector, pruning, sectors->rules) : NULL;
    if (!bits) tlri_rules_out_of_memory(sectors->rules);
    return bits;
}

#endif
