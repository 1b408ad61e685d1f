/*
 * A SIMD pre-check of four steps of a diagonal. Most scans from a diagonal end at a wall and find
 * no jump point. The pre-check proves that for four scans at once, so only the others are made.
 *
 *     lane 0    d . . . # . . .       Each 64-bit lane holds the line of one cell d, without the
 *     lane 1      d . . # . . .       cells before d. Two more vectors hold the lines on each
 *     lane 2        d . . . . #       side, which give the forced neighbours. A scan is a dead end
 *     lane 3          d . # . .       if no forced neighbour comes before its first wall.
 */
#ifndef TLRI_JPS_DIAGONAL_PRECHECK_H
#define TLRI_JPS_DIAGONAL_PRECHECK_H

#include "move/jps/block_scan.h"

/* A pre-check reads the line behind its first cell, and this many lines beyond that cell. */
enum { TLRI_PRECHECK_STEPS = 4 };

/* Each mask has a bit for each of the four cells. Bits after the first blocked one mean nothing. */
typedef struct tlri_precheck {
    uint32_t needs_scan; /* the scan is not known to be a dead end */
    uint32_t far;        /* the 48 cells after the cell hold no stop */
    uint32_t blocked;    /* a wall touches the diagonal step that leaves the cell */
} tlri_precheck;

#if TLRI_HAS_VECTORS
static inline TLRI_VECTOR_CODE tlri_vec tlri_two_words(const uint8_t *bytes, ptrdiff_t stride) {
    return tlri_vec_broadcast_pair64((int64_t)tlri_load_word(bytes),
                                     (int64_t)tlri_load_word(bytes + stride));
}

/* Checks from cell `at` of a line. `stride` leads to the next line, and `sign` along each. */
static inline TLRI_VECTOR_CODE tlri_precheck tlri_precheck_diagonal(const uint8_t *line,
                                                                    ptrdiff_t stride, int32_t at,
                                                                    int sign, bool squeezes) {
    const uint8_t *bytes = line + (at >> 3) - (sign > 0 ? 0 : 7);
    tlri_vec shared = tlri_two_words(bytes + stride, stride);
    tlri_vec behind = tlri_vec_blend_halves(tlri_two_words(bytes - stride, stride), shared);
    tlri_vec ahead = tlri_vec_blend_halves(shared, tlri_two_words(bytes + 3 * stride, stride));
    tlri_vec walls = tlri_vec_straddle64(behind, ahead);

    /* Entry i keeps a word's cells from the ith on, counted in the direction of the scan. */
#define TLRI_TAILS(op)                                                                             \
    {                                                                                              \
        UINT64_MAX, UINT64_MAX op 1, UINT64_MAX op 2, UINT64_MAX op 3, UINT64_MAX op 4,            \
            UINT64_MAX op 5, UINT64_MAX op 6, UINT64_MAX op 7, UINT64_MAX op 8, UINT64_MAX op 9,   \
            UINT64_MAX op 10, UINT64_MAX op 11, UINT64_MAX op 12                                   \
    }
    static const uint64_t rising[] = TLRI_TAILS(<<), falling[] = TLRI_TAILS(>>);
    const uint64_t *tails = sign > 0 ? rising + (at & 7) : falling + (~at & 7);
    tlri_vec from_own = tlri_vec_load(tails), after_own = tlri_vec_load(tails + 1);
    tlri_vec touched =
        tlri_vec_and(tlri_vec_or(walls, ahead), tlri_vec_xor(from_own, tlri_vec_load(tails + 2)));
    walls = tlri_vec_and(walls, from_own);

    tlri_vec zero = tlri_vec_zero(), forced, dead_ends;
    if (sign > 0) {
        forced = tlri_vec_or(tlri_vec_and_not(tlri_vec_shift_left64(behind, 1), behind),
                             tlri_vec_and_not(tlri_vec_shift_left64(ahead, 1), ahead));
        forced = tlri_vec_and(forced, after_own);
        if (squeezes) walls = tlri_vec_and_not(walls, forced);
        tlri_vec before = tlri_vec_and_not(tlri_vec_sub64(walls, tlri_vec_broadcast64(1)), walls);
        tlri_vec ends = tlri_vec_or(forced, tlri_vec_broadcast64(INT64_MIN));
        dead_ends = tlri_vec_equal64(tlri_vec_and(ends, before), zero);
    } else {
        forced = tlri_vec_or(tlri_vec_and_not(tlri_vec_shift_right64(behind, 1), behind),
                             tlri_vec_and_not(tlri_vec_shift_right64(ahead, 1), ahead));
        forced = tlri_vec_and(forced, after_own);
        if (squeezes) walls = tlri_vec_and_not(walls, forced);
        dead_ends = tlri_vec_greater64(walls, tlri_vec_and_not(forced, walls));
    }
    return (tlri_precheck){tlri_vec_mask64(dead_ends) ^ 15,
                           tlri_vec_mask64(tlri_vec_equal64(tlri_vec_or(walls, forced), zero)),
                           tlri_vec_mask64(tlri_vec_equal64(touched, zero)) ^ 15};
}

/* For a far cell: true only if its scan meets a wall within reach, before any forced neighbour. */
static inline TLRI_VECTOR_CODE bool tlri_ends_at_far_wall(tlri_scan_lines scanned, int32_t at,
                                                          int sign, int32_t reach) {
    enum { SKIPPED_BYTES = 6 };
    ptrdiff_t byte = (at >> 3) + sign * SKIPPED_BYTES - (sign > 0 ? 0 : TLRI_VECTOR_BYTES - 1);
    tlri_vec forced = tlri_vec_or(tlri_wide_forced_neighbours(scanned.low + byte, sign),
                                  tlri_wide_forced_neighbours(scanned.high + byte, sign));
    int32_t to_wall = tlri_vec_zero_bytes(tlri_vec_load(scanned.middle + byte), sign);
    int32_t to_forced = tlri_vec_zero_bytes(forced, sign);
    return to_wall < TLRI_MIN(to_forced, reach / 8 - SKIPPED_BYTES);
}
#endif

#endif
