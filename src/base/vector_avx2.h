/* The functions of vector.h, in AVX2. */
#ifndef TLRI_VECTOR_AVX2_H
#define TLRI_VECTOR_AVX2_H

#include "base/bits.h"

#if TLRI_HAS_AVX2
#include <immintrin.h>

typedef __m256i tlri_vec;

/* ---- Any lanes ---- */

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_zero(void) {
    return _mm256_setzero_si256();
}

/* No address need be aligned. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_load(const void *address) {
    return _mm256_loadu_si256((const __m256i *)address);
}

TLRI_AVX2 TLRI_INLINE void tlri_vec_store(void *address, tlri_vec a) {
    _mm256_storeu_si256((__m256i *)address, a);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_and(tlri_vec a, tlri_vec b) {
    return _mm256_and_si256(a, b);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_or(tlri_vec a, tlri_vec b) {
    return _mm256_or_si256(a, b);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_xor(tlri_vec a, tlri_vec b) {
    return _mm256_xor_si256(a, b);
}

/* a & ~b */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_without(tlri_vec a, tlri_vec b) {
    return _mm256_andnot_si256(b, a);
}

/* The low half of a, and the high half of b. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_halves(tlri_vec a, tlri_vec b) {
    return _mm256_blend_epi32(a, b, 0xf0);
}

/* How many bytes are 0 at the low end, or at the high end if the sign is negative. */
TLRI_AVX2 TLRI_INLINE int32_t tlri_vec_zero_bytes(tlri_vec a, int sign) {
    uint32_t set = ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, _mm256_setzero_si256()));
    return (int32_t)(sign > 0 ? _tzcnt_u32(set) : _lzcnt_u32(set));
}

/* ---- Four lanes of 64 bits ---- */

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_all64(int64_t value) {
    return _mm256_set1_epi64x(value);
}

/* a, b, a, b */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_by_turns64(int64_t a, int64_t b) {
    return _mm256_blend_epi32(_mm256_set1_epi64x(a), _mm256_set1_epi64x(b), 0xcc);
}

/* a[1], b[0], a[3], b[2] */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_between64(tlri_vec a, tlri_vec b) {
    return _mm256_alignr_epi8(b, a, 8);
}

/* Four integers that are not negative. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_widen64(const int32_t *four) {
    return _mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)four));
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_add64(tlri_vec a, tlri_vec b) {
    return _mm256_add_epi64(a, b);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_subtract64(tlri_vec a, tlri_vec b) {
    return _mm256_sub_epi64(a, b);
}

/* Of the low 32 bits of each, without a sign. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_multiply64(tlri_vec a, tlri_vec b) {
    return _mm256_mul_epu32(a, b);
}

/* Shifts fill with zeros, and their counts are below the width of a lane. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_each_up64(tlri_vec a, tlri_vec counts) {
    return _mm256_sllv_epi64(a, counts);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_each_down64(tlri_vec a, tlri_vec counts) {
    return _mm256_srlv_epi64(a, counts);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_up64(tlri_vec a, int count) {
    return _mm256_slli_epi64(a, count);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_down64(tlri_vec a, int count) {
    return _mm256_srli_epi64(a, count);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_equal64(tlri_vec a, tlri_vec b) {
    return _mm256_cmpeq_epi64(a, b);
}

/* With a sign. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_greater64(tlri_vec a, tlri_vec b) {
    return _mm256_cmpgt_epi64(a, b);
}

/* A bit for each lane. */
TLRI_AVX2 TLRI_INLINE uint32_t tlri_vec_bits64(tlri_vec comparison) {
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(comparison));
}

/* ---- Eight lanes of 32 bits ---- */

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_all32(int32_t value) {
    return _mm256_set1_epi32(value);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_add32(tlri_vec a, tlri_vec b) {
    return _mm256_add_epi32(a, b);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_subtract32(tlri_vec a, tlri_vec b) {
    return _mm256_sub_epi32(a, b);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_multiply32(tlri_vec a, tlri_vec b) {
    return _mm256_mullo_epi32(a, b);
}

/* The same, and faster, where each lane of b is 0 or 1. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_times_bit32(tlri_vec a, tlri_vec b) {
    return _mm256_sign_epi32(a, b);
}

/* Without a sign. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_least32(tlri_vec a, tlri_vec b) {
    return _mm256_min_epu32(a, b);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_up32(tlri_vec a, int count) {
    return _mm256_slli_epi32(a, count);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_down32(tlri_vec a, int count) {
    return _mm256_srli_epi32(a, count);
}

TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_equal32(tlri_vec a, tlri_vec b) {
    return _mm256_cmpeq_epi32(a, b);
}

/* With a sign. */
TLRI_AVX2 TLRI_INLINE tlri_vec tlri_vec_greater32(tlri_vec a, tlri_vec b) {
    return _mm256_cmpgt_epi32(a, b);
}

TLRI_AVX2 TLRI_INLINE uint32_t tlri_vec_bits32(tlri_vec comparison) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(comparison));
}

/* Writes the lanes of one half that `order` names, each from 0 to 3. */
TLRI_AVX2 TLRI_INLINE void tlri_vec_store_picked32(uint32_t *four, tlri_vec a, bool high,
                                                   const uint32_t *order) {
    __m128 half =
        _mm_castsi128_ps(high ? _mm256_extracti128_si256(a, 1) : _mm256_castsi256_si128(a));
    half = _mm_permutevar_ps(half, _mm_loadu_si128((const __m128i *)order));
    _mm_storeu_si128((__m128i *)four, _mm_castps_si128(half));
}
#endif

#endif
