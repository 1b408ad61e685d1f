/*
 * Lanes of signed bytes, in groups of 16 that never mix: two groups with AVX2, and one with NEON or
 * WebAssembly's SIMD. A comparison gives each lane all ones or none.
 */
#ifndef TLRI_BYTE_LANES_H
#define TLRI_BYTE_LANES_H

#include "sight/fov/lanes.h"

#if TLRI_HAS_LANES

enum { TLRI_BYTE_GROUP = 16, TLRI_BYTE_LANES = TLRI_BYTE_GROUP << TLRI_HAS_AVX2 };

/* As an index of tlri_bytes_pick(), it picks 0. */
enum { TLRI_NO_LANE = -128 };

typedef int8_t tlri_bytes __attribute__((vector_size(TLRI_BYTE_LANES), aligned(1), may_alias));
typedef uint64_t tlri_byte_words __attribute__((vector_size(TLRI_BYTE_LANES)));

#define TLRI_BYTES_AT(address) (*(tlri_bytes *)(address))

/* Each is a function of two sets of lanes, which one instruction computes. */
#if TLRI_HAS_AVX2
#define TLRI_BYTES_BY(avx2, neon, wasm, a, b) (tlri_bytes) avx2((__m256i)(a), (__m256i)(b))
#elif defined(__wasm_simd128__)
#define TLRI_BYTES_BY(avx2, neon, wasm, a, b) (tlri_bytes) wasm((v128_t)(a), (v128_t)(b))
#else
#include <arm_neon.h>
#define TLRI_BYTES_BY(avx2, neon, wasm, a, b) (tlri_bytes) neon((int8x16_t)(a), (int8x16_t)(b))
#endif

#define TLRI_NEON_PICK(a, b) vqtbl1q_s8(a, vreinterpretq_u8_s8(b))
#define TLRI_WASM_ZIP(a, b, i)                                                                     \
    wasm_i8x16_shuffle(a, b, i, (i) + 16, (i) + 1, (i) + 17, (i) + 2, (i) + 18, (i) + 3, (i) + 19, \
                       (i) + 4, (i) + 20, (i) + 5, (i) + 21, (i) + 6, (i) + 22, (i) + 7, (i) + 23)
#define TLRI_WASM_ZIP_LOW(a, b) TLRI_WASM_ZIP(a, b, 0)
#define TLRI_WASM_ZIP_HIGH(a, b) TLRI_WASM_ZIP(a, b, 8)

TLRI_LANES_CODE TLRI_INLINE tlri_bytes tlri_bytes_least(tlri_bytes a, tlri_bytes b) {
    return TLRI_BYTES_BY(_mm256_min_epi8, vminq_s8, wasm_i8x16_min, a, b);
}

TLRI_LANES_CODE TLRI_INLINE tlri_bytes tlri_bytes_most(tlri_bytes a, tlri_bytes b) {
    return TLRI_BYTES_BY(_mm256_max_epi8, vmaxq_s8, wasm_i8x16_max, a, b);
}

/* Each lane takes the one of its own group that `indexes` names. */
TLRI_LANES_CODE TLRI_INLINE tlri_bytes tlri_bytes_pick(tlri_bytes from, tlri_bytes indexes) {
    return TLRI_BYTES_BY(_mm256_shuffle_epi8, TLRI_NEON_PICK, wasm_i8x16_swizzle, from, indexes);
}

/* a[0], b[0], a[1], b[1] and so on, through the first half of each group. */
TLRI_LANES_CODE TLRI_INLINE tlri_bytes tlri_bytes_zip_low(tlri_bytes a, tlri_bytes b) {
    return TLRI_BYTES_BY(_mm256_unpacklo_epi8, vzip1q_s8, TLRI_WASM_ZIP_LOW, a, b);
}

TLRI_LANES_CODE TLRI_INLINE tlri_bytes tlri_bytes_zip_high(tlri_bytes a, tlri_bytes b) {
    return TLRI_BYTES_BY(_mm256_unpackhi_epi8, vzip2q_s8, TLRI_WASM_ZIP_HIGH, a, b);
}

/* The eight bytes at an address, over and over. */
TLRI_LANES_CODE TLRI_INLINE tlri_bytes tlri_bytes_repeat(const void *eight) {
    return (tlri_bytes)((tlri_byte_words){0} + tlri_load_word(eight));
}

TLRI_LANES_CODE TLRI_INLINE tlri_bytes tlri_bytes_choose(tlri_bytes comparison, tlri_bytes yes,
                                                         tlri_bytes no) {
#if TLRI_HAS_AVX2
    return (tlri_bytes)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)comparison);
#else
    return (yes & comparison) | (no & ~comparison);
#endif
}

/* A bit for each lane. */
TLRI_LANES_CODE TLRI_INLINE uint32_t tlri_bytes_bits(tlri_bytes comparison) {
#if TLRI_HAS_AVX2
    return (uint32_t)_mm256_movemask_epi8((__m256i)comparison);
#elif defined(__wasm_simd128__)
    return wasm_i8x16_bitmask((v128_t)comparison);
#else
    tlri_byte_words powers = (tlri_byte_words){0} + UINT64_C(0x8040201008040201);
    uint8x16_t bits = (uint8x16_t)(comparison & (tlri_bytes)powers);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
#endif
}

#endif

#endif
