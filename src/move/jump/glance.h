/*
 * Four steps of a diagonal at once. Most scans from a diagonal end at a wall with nothing found,
 * and a glance tells which of them may not, so that only those are made.
 */
#ifndef TLRI_JUMP_GLANCE_H
#define TLRI_JUMP_GLANCE_H

#include "move/jump/scan.h"

/* It reads the line behind the first cell, and this many beyond. */
enum { TLRI_GLANCE_STEPS = 4 };

/* A bit for each of the four cells. Those after the first that is shut mean nothing. */
typedef struct tlri_glance {
    uint32_t busy; /* its scan does not come to a wall, within a word and before any opening */
    uint32_t far;  /* nor to anything else: the 48 cells after it hold no stop */
    uint32_t shut; /* a wall touches the diagonal step on from it */
} tlri_glance;

#if TLRI_HAS_AVX2
static inline TLRI_AVX2 __m256i tlri_two_words(const uint8_t *bytes, ptrdiff_t stride) {
    return _mm256_blend_epi32(_mm256_set1_epi64x((int64_t)tlri_load_word(bytes)),
                              _mm256_set1_epi64x((int64_t)tlri_load_word(bytes + stride)), 0xcc);
}

static inline TLRI_AVX2 uint32_t tlri_lanes_set(__m256i lanes) {
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(lanes));
}

/* From cell `at` of a line on. `stride` leads to the next line, and `sign` along each. */
static inline TLRI_AVX2 tlri_glance tlri_glance_from(const uint8_t *line, ptrdiff_t stride,
                                                     int32_t at, int sign) {
    const uint8_t *bytes = line + (at >> 3) - (sign > 0 ? 0 : 7);
    __m256i shared = tlri_two_words(bytes + stride, stride);
    __m256i behind = _mm256_blend_epi32(tlri_two_words(bytes - stride, stride), shared, 0xf0);
    __m256i ahead = _mm256_blend_epi32(shared, tlri_two_words(bytes + 3 * stride, stride), 0xf0);
    __m256i walls = _mm256_alignr_epi8(ahead, behind, 8);

    /* Each lane is shifted until its own cell is the first bit: the lowest or the highest. */
    __m256i shifts = _mm256_add_epi64(_mm256_set1_epi64x(sign > 0 ? at & 7 : ~at & 7),
                                      _mm256_setr_epi64x(0, 1, 2, 3));
    __m256i zero = _mm256_setzero_si256(), openings, idle, touched;
    if (sign > 0) {
        walls = _mm256_srlv_epi64(walls, shifts);
        behind = _mm256_srlv_epi64(behind, shifts), ahead = _mm256_srlv_epi64(ahead, shifts);
        openings = _mm256_or_si256(_mm256_andnot_si256(behind, _mm256_slli_epi64(behind, 1)),
                                   _mm256_andnot_si256(ahead, _mm256_slli_epi64(ahead, 1)));
        __m256i before = _mm256_andnot_si256(walls, _mm256_sub_epi64(walls, _mm256_set1_epi64x(1)));
        __m256i ends = _mm256_or_si256(openings, _mm256_set1_epi64x(INT64_MIN));
        idle = _mm256_cmpeq_epi64(_mm256_and_si256(ends, before), zero);
        touched = _mm256_slli_epi64(_mm256_or_si256(walls, ahead), 62);
    } else {
        walls = _mm256_sllv_epi64(walls, shifts);
        behind = _mm256_sllv_epi64(behind, shifts), ahead = _mm256_sllv_epi64(ahead, shifts);
        openings = _mm256_or_si256(_mm256_andnot_si256(behind, _mm256_srli_epi64(behind, 1)),
                                   _mm256_andnot_si256(ahead, _mm256_srli_epi64(ahead, 1)));
        idle = _mm256_cmpgt_epi64(walls, _mm256_andnot_si256(walls, openings));
        touched = _mm256_srli_epi64(_mm256_or_si256(walls, ahead), 62);
    }
    return (tlri_glance){tlri_lanes_set(idle) ^ 15,
                         tlri_lanes_set(_mm256_cmpeq_epi64(_mm256_or_si256(walls, openings), zero)),
                         tlri_lanes_set(_mm256_cmpeq_epi64(touched, zero)) ^ 15};
}

/* After a far glance: true only if the scan comes to a wall, within reach and before any opening.
 */
static inline TLRI_AVX2 bool tlri_ends_at_far_wall(tlri_lane lane, int32_t at, int sign,
                                                   int32_t reach) {
    enum { SKIPPED_BYTES = 6 };
    ptrdiff_t byte = (at >> 3) + sign * SKIPPED_BYTES - (sign > 0 ? 0 : TLRI_SCAN_VECTOR_BYTES - 1);
    int32_t to_wall =
        tlri_zero_bytes(_mm256_loadu_si256((const __m256i *)(lane.middle + byte)), sign);
    int32_t to_opening =
        tlri_zero_bytes(_mm256_or_si256(tlri_wide_openings(lane.low + byte, sign),
                                        tlri_wide_openings(lane.high + byte, sign)),
                        sign);
    return to_wall < TLRI_MIN(to_opening, reach / 8 - SKIPPED_BYTES);
}
#endif

#endif
