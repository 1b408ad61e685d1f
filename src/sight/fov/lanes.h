/*
 * Eight lanes of 32 bits, in the vector notation of GCC and Clang, which they turn into AVX2, NEON
 * or WebAssembly's SIMD. Only the functions here know the processor.
 */
#ifndef TLRI_LANES_H
#define TLRI_LANES_H

#include "base/bits.h"

enum { TLRI_CACHE_LINE = 64 };

/* Lanes load faster from there. `memory` needs TLRI_CACHE_LINE bytes to spare. */
TLRI_INLINE void *tlri_align_to_cache_line(void *memory) {
    return (char *)memory + (0 - (uintptr_t)memory) % TLRI_CACHE_LINE;
}

/* WebAssembly's SIMD is always there, so the module need not carry the plain loops. */
#if defined(__wasm_simd128__)
#define TLRI_USES_LANES(simd) ((void)(simd), true)
#else
#define TLRI_USES_LANES(simd) (simd)
#endif

#if defined(__GNUC__) && (TLRI_HAS_AVX2 || defined(__aarch64__) || defined(__wasm_simd128__))
#define TLRI_HAS_LANES 1

#if TLRI_HAS_AVX2
#include <immintrin.h>
#define TLRI_LANES_CODE TLRI_AVX2
#else
#define TLRI_LANES_CODE
#endif

#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define TLRI_LOW_LANES(lanes) ((v128_t)__builtin_shufflevector(lanes, lanes, 0, 1, 2, 3))
#define TLRI_HIGH_LANES(lanes) ((v128_t)__builtin_shufflevector(lanes, lanes, 4, 5, 6, 7))
#endif

/* Both may be read from and written to any array of integers. */
typedef uint32_t tlri_lanes __attribute__((vector_size(32), aligned(4), may_alias));
typedef uint64_t tlri_wide_lanes __attribute__((vector_size(32), aligned(4), may_alias));

#define TLRI_LANES_AT(address) (*(tlri_lanes *)(address))

/* Each lane of `value` where that of `test` is not 0, and else 0. No test has its top bit set. */
TLRI_LANES_CODE TLRI_INLINE tlri_lanes tlri_lanes_where(tlri_lanes value, tlri_lanes test) {
#if TLRI_HAS_AVX2
    return (tlri_lanes)_mm256_sign_epi32((__m256i)value, (__m256i)test);
#elif defined(__wasm_simd128__)
    v128_t low = wasm_i32x4_gt(TLRI_LOW_LANES(test), wasm_i32x4_splat(0));
    v128_t high = wasm_i32x4_gt(TLRI_HIGH_LANES(test), wasm_i32x4_splat(0));
    __asm__("" : "+r"(low)); /* or the `and` becomes a select, which is three instructions */
    __asm__("" : "+r"(high));
    return value & (tlri_lanes)__builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
#else
    return value & (tlri_lanes)(test != 0);
#endif
}

/* Four integers, twice over. */
TLRI_LANES_CODE TLRI_INLINE tlri_lanes tlri_lanes_repeat(const uint32_t *four) {
#if TLRI_HAS_AVX2
    return (tlri_lanes)_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)four));
#else
    return (tlri_lanes){four[0], four[1], four[2], four[3], four[0], four[1], four[2], four[3]};
#endif
}

/* The words at two addresses: a, b, a, b. */
TLRI_LANES_CODE TLRI_INLINE tlri_wide_lanes tlri_lanes_by_turns(const void *a, const void *b) {
    tlri_wide_lanes none = {0}, first = none + tlri_load_word(a), second = none + tlri_load_word(b);
#if TLRI_HAS_AVX2
    return (tlri_wide_lanes)_mm256_blend_epi32((__m256i)first, (__m256i)second, 0xCC);
#else
    return (tlri_wide_lanes){first[0], second[1], first[2], second[3]};
#endif
}

/* Moves the first two lanes down by one count, and the last two by another. */
TLRI_LANES_CODE TLRI_INLINE tlri_wide_lanes tlri_lanes_shift_pairs(tlri_wide_lanes lanes,
                                                                   uint64_t first, uint64_t last) {
#if defined(__wasm_simd128__)
    v128_t low = wasm_u64x2_shr(TLRI_LOW_LANES((tlri_lanes)lanes), (uint32_t)first);
    v128_t high = wasm_u64x2_shr(TLRI_HIGH_LANES((tlri_lanes)lanes), (uint32_t)last);
    __asm__("" : "+r"(low)); /* or the two become one shift, which is done lane by lane */
    __asm__("" : "+r"(high));
    return (tlri_wide_lanes)__builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
#else
    return lanes >> (tlri_wide_lanes){first, first, last, last};
#endif
}

/* So many of each lane's lowest bits, from 0 to 64. */
TLRI_LANES_CODE TLRI_INLINE tlri_wide_lanes tlri_lanes_low_bits(int32_t a, int32_t b, int32_t c,
                                                                int32_t d) {
#if defined(__wasm_simd128__)
#define TLRI_LOW_BITS(count) ((count) < 64 ? ~(UINT64_MAX << (count)) : UINT64_MAX)
    return (tlri_wide_lanes){TLRI_LOW_BITS(a), TLRI_LOW_BITS(b), TLRI_LOW_BITS(c),
                             TLRI_LOW_BITS(d)};
#else
    tlri_wide_lanes counts = {(uint64_t)a, (uint64_t)b, (uint64_t)c, (uint64_t)d}, none = {0};
    return ~(~none << (counts >> 1) << (counts - (counts >> 1)));
#endif
}

TLRI_LANES_CODE TLRI_INLINE bool tlri_lanes_any(tlri_lanes lanes) {
#if TLRI_HAS_AVX2
    return !_mm256_testz_si256((__m256i)lanes, (__m256i)lanes);
#elif defined(__wasm_simd128__)
    return wasm_v128_any_true(TLRI_LOW_LANES(lanes) | TLRI_HIGH_LANES(lanes));
#else
    tlri_wide_lanes wide = (tlri_wide_lanes)lanes;
    return wide[0] | wide[1] | wide[2] | wide[3];
#endif
}

#else
#define TLRI_HAS_LANES 0
#endif

#endif
