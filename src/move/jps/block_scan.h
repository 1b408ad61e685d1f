/*
 * The block-based scan of jump point search (Harabor and Grastien, 2014). It reads one line of a
 * bit grid, a word at a time. A line is a row, or a column as a row of the transposed grid.
 *
 * A scan stops at a wall, or beside a forced neighbour: an open cell of the next line that follows
 * a wall. Only there can a shortest path need to leave the line. For a scan to the right:
 *
 *     low       . . # # . . . .      (low << 1) & ~low      0 0 0 0 1 0 0 0
 *     middle    > . . . . . . #      middle                 0 0 0 0 0 0 0 1
 *     high      . . . . . # . .      (high << 1) & ~high    0 0 0 0 0 0 1 0
 *                                    the first stop                 ^
 *
 * A wall is a dead end, unless a diagonal step may squeeze between it and another wall. Then there
 * is a forced neighbour right beside it.
 */
#ifndef TLRI_JPS_BLOCK_SCAN_H
#define TLRI_JPS_BLOCK_SCAN_H

#include "base/bitgrid.h"
#include "base/integers.h"
#include "base/simd/simd.h"

/* The line that is scanned, and its neighbours on the side of lower and of higher coordinates. */
typedef struct tlri_scan_lines {
    const uint8_t *low, *middle, *high;
} tlri_scan_lines;

typedef struct tlri_scan_end {
    int32_t distance; /* at least 1 */
    bool dead_end;
} tlri_scan_end;

/* A word of a line holds at least this many cells beyond the one that it was loaded for. */
enum { TLRI_SCAN_WORD = 56 };

TLRI_INLINE uint64_t tlri_forced_neighbours(uint64_t walls, int sign) {
    return (sign > 0 ? walls << 1 : walls >> 1) & ~walls;
}

/* Scans one word beyond `at`. The distance is 0 if nothing there stops the scan. */
TLRI_INLINE tlri_scan_end tlri_scan_word(tlri_scan_lines scanned, int32_t at, int sign,
                                         bool squeezes) {
    ptrdiff_t byte = (at >> 3) - (sign > 0 ? 0 : 7);
    uint64_t walls = tlri_load_word(scanned.middle + byte);
    uint64_t forced = tlri_forced_neighbours(tlri_load_word(scanned.low + byte), sign) |
                      tlri_forced_neighbours(tlri_load_word(scanned.high + byte), sign);
    uint64_t stops = walls | forced, dead_ends = squeezes ? walls & ~forced : walls;
    int own = sign > 0 ? at & 7 : 56 + (at & 7);
    stops &= sign > 0 ? ~UINT64_C(1) << own : ~(UINT64_MAX << own);
    if (!stops) return (tlri_scan_end){0, false};
    int first = sign > 0 ? tlri_lowest_bit(stops) : tlri_highest_bit(stops);
    return (tlri_scan_end){(first - own) * sign, (dead_ends >> first) & 1};
}

#if TLRI_HAS_VECTORS
/* A second load, a byte further back, carries the bit that crosses from word to word. */
static inline TLRI_VECTOR_CODE tlri_vec tlri_wide_forced_neighbours(const uint8_t *bytes,
                                                                    int sign) {
    tlri_vec walls = tlri_vec_load(bytes), behind = tlri_vec_load(bytes - sign);
    tlri_vec before =
        sign > 0 ? tlri_vec_or(tlri_vec_shift_left64(walls, 1), tlri_vec_shift_right64(behind, 7))
                 : tlri_vec_or(tlri_vec_shift_right64(walls, 1), tlri_vec_shift_left64(behind, 7));
    return tlri_vec_and_not(before, walls);
}

/* How many bytes, from `byte` on, hold no stop. It looks at one vector. */
static inline TLRI_VECTOR_CODE int32_t tlri_count_clear_bytes(tlri_scan_lines scanned,
                                                              ptrdiff_t byte, int sign) {
    if (sign < 0) byte -= TLRI_VECTOR_BYTES - 1;
    tlri_vec stops = tlri_vec_or(tlri_wide_forced_neighbours(scanned.low + byte, sign),
                                 tlri_wide_forced_neighbours(scanned.high + byte, sign));
    return tlri_vec_zero_bytes(tlri_vec_or(stops, tlri_vec_load(scanned.middle + byte)), sign);
}
#endif

/*
 * Finds the first stop beyond `at`. A scan that meets none within `reach`, which is at least 64,
 * ends at exactly that distance, so the answer is the same with and without SIMD.
 */
TLRI_INLINE tlri_scan_end tlri_scan(tlri_scan_lines scanned, int32_t at, int sign, int32_t reach,
                                    bool squeezes, bool simd) {
    tlri_scan_end stop = tlri_scan_word(scanned, at, sign, squeezes);
    if (!TLRI_UNLIKELY(stop.distance == 0)) return stop;
    int32_t clear = sign > 0 ? at | 7 : at & ~7; /* the last cell known to be no stop */
    do {
        clear += sign * TLRI_SCAN_WORD;
#if TLRI_HAS_VECTORS
        if (simd) clear += sign * 8 * tlri_count_clear_bytes(scanned, (clear >> 3) + sign, sign);
#else
        (void)simd;
#endif
        stop = tlri_scan_word(scanned, clear, sign, squeezes);
    } while (stop.distance == 0 && (clear - at) * sign < reach);
    int32_t distance = (clear - at) * sign + stop.distance;
    if (stop.distance == 0 || distance > reach) return (tlri_scan_end){reach, false};
    return (tlri_scan_end){distance, stop.dead_end};
}

#endif
