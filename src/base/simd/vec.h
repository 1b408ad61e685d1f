/*
 * tlri_vec, the vector of 256 bits: one register with AVX2, and a pair of registers otherwise. It
 * has the operations that simd.h lists, and these, which move whole halves:
 *
 *   load_halves(low, high)      16 bytes from each of two addresses
 *   load_twice(address)         the same 16 bytes in both halves
 *   load_wide(address)          four unsigned 32-bit integers, as lanes of 64 bits
 *   store_halves(low, high, a)  stores the low half first, so the high half may overwrite it
 *   low_halves(a, b)            the low half of a, then the low half of b
 *   high_halves(a, b)           the high half of a, then the high half of b
 *   blend_halves(a, b)          the low half of a, then the high half of b
 *   shift_halves_right64(a, low, high)      a count of bits for each half
 *   broadcast_pair64(a, b)      a, b, a, b
 */
#ifndef TLRI_SIMD_VEC_H
#define TLRI_SIMD_VEC_H

#include "base/simd/neon.h"
#include "base/simd/wasm.h"
#include "base/simd/x86.h"

enum { TLRI_VECTOR_BYTES = 32 };

#if TLRI_HAS_VECTORS

/* ---- The operations that depend on how many registers a vector takes ---- */

#if TLRI_HAS_AVX2
typedef tlri_reg tlri_vec;

TLRI_SIMD_OP tlri_vec tlri_vec_of_reg(tlri_reg a) {
    return a;
}

TLRI_SIMD_OP tlri_vec tlri_vec_load(const void *address) {
    return tlri_reg_load(address);
}

TLRI_SIMD_OP void tlri_vec_store(void *address, tlri_vec a) {
    tlri_reg_store(address, a);
}

TLRI_SIMD_OP tlri_vec tlri_vec_load_halves(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}

TLRI_SIMD_OP tlri_vec tlri_vec_load_twice(const void *address) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(address));
}

TLRI_SIMD_OP tlri_vec tlri_vec_load_wide(const void *address) {
    return _mm256_cvtepu32_epi64(_mm_loadu_si128(address));
}

TLRI_SIMD_OP void tlri_vec_store_halves(void *low, void *high, tlri_vec a) {
    _mm_storeu_si128(low, _mm256_castsi256_si128(a));
    _mm_storeu_si128(high, _mm256_extracti128_si256(a, 1));
}

TLRI_REG_BINARY(tlri_vec_low_halves, _mm256_permute2x128_si256(a, b, 0x20))
TLRI_REG_BINARY(tlri_vec_high_halves, _mm256_permute2x128_si256(a, b, 0x31))
TLRI_REG_BINARY(tlri_vec_blend_halves, _mm256_blend_epi32(a, b, 0xF0))

TLRI_SIMD_OP tlri_vec tlri_vec_shift_halves_right64(tlri_vec a, int low, int high) {
    tlri_vec counts = tlri_vec_blend_halves(tlri_reg_broadcast64(low), tlri_reg_broadcast64(high));
    return _mm256_srlv_epi64(a, counts);
}

TLRI_SIMD_OP bool tlri_vec_any(tlri_vec a) {
    return tlri_reg_any(a);
}

TLRI_SIMD_OP int32_t tlri_vec_zero_bytes(tlri_vec a, int sign) {
    return tlri_reg_zero_bytes(a, sign);
}

TLRI_SIMD_OP uint32_t tlri_vec_mask32(tlri_vec comparison) {
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(comparison));
}

TLRI_SIMD_OP uint32_t tlri_vec_mask64(tlri_vec comparison) {
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(comparison));
}

/* Each applies an operation on registers to vectors. */
#define TLRI_APPLY1(operation, a) operation(a)
#define TLRI_APPLY2(operation, a, b) operation(a, b)
#define TLRI_APPLY3(operation, a, b, c) operation(a, b, c)
#define TLRI_APPLY_SHIFT(operation, a, count) operation(a, count)
#else
typedef struct tlri_vec {
    tlri_reg low, high;
} tlri_vec;

TLRI_SIMD_OP tlri_vec tlri_vec_of_reg(tlri_reg a) {
    return (tlri_vec){a, a};
}

TLRI_SIMD_OP tlri_vec tlri_vec_load_halves(const void *low, const void *high) {
    return (tlri_vec){tlri_reg_load(low), tlri_reg_load(high)};
}

TLRI_SIMD_OP tlri_vec tlri_vec_load(const void *address) {
    return tlri_vec_load_halves(address, (const char *)address + TLRI_REG_BYTES);
}

TLRI_SIMD_OP tlri_vec tlri_vec_load_twice(const void *address) {
    return tlri_vec_of_reg(tlri_reg_load(address));
}

TLRI_SIMD_OP tlri_vec tlri_vec_load_wide(const void *address) {
    tlri_reg four = tlri_reg_load(address), zero = tlri_reg_zero();
    return (tlri_vec){tlri_reg_zip_low32(four, zero), tlri_reg_zip_high32(four, zero)};
}

TLRI_SIMD_OP void tlri_vec_store_halves(void *low, void *high, tlri_vec a) {
    tlri_reg_store(low, a.low);
    tlri_reg_store(high, a.high);
}

TLRI_SIMD_OP void tlri_vec_store(void *address, tlri_vec a) {
    tlri_vec_store_halves(address, (char *)address + TLRI_REG_BYTES, a);
}

TLRI_SIMD_OP tlri_vec tlri_vec_low_halves(tlri_vec a, tlri_vec b) {
    return (tlri_vec){a.low, b.low};
}

TLRI_SIMD_OP tlri_vec tlri_vec_high_halves(tlri_vec a, tlri_vec b) {
    return (tlri_vec){a.high, b.high};
}

TLRI_SIMD_OP tlri_vec tlri_vec_blend_halves(tlri_vec a, tlri_vec b) {
    return (tlri_vec){a.low, b.high};
}

TLRI_SIMD_OP tlri_vec tlri_vec_shift_halves_right64(tlri_vec a, int low, int high) {
    return (tlri_vec){tlri_reg_shift_right64(a.low, low), tlri_reg_shift_right64(a.high, high)};
}

TLRI_SIMD_OP bool tlri_vec_any(tlri_vec a) {
    return tlri_reg_any(tlri_reg_or(a.low, a.high));
}

TLRI_SIMD_OP int32_t tlri_vec_zero_bytes(tlri_vec a, int sign) {
    int32_t count = tlri_reg_zero_bytes(sign > 0 ? a.low : a.high, sign);
    if (count < TLRI_REG_BYTES) return count;
    return count + tlri_reg_zero_bytes(sign > 0 ? a.high : a.low, sign);
}

TLRI_SIMD_OP uint32_t tlri_vec_mask32(tlri_vec comparison) {
    return tlri_pair_mask32(comparison.low, comparison.high);
}

TLRI_SIMD_OP uint32_t tlri_vec_mask64(tlri_vec comparison) {
    return tlri_pair_mask64(comparison.low, comparison.high);
}

#define TLRI_APPLY1(operation, a) ((tlri_vec){operation((a).low), operation((a).high)})
#define TLRI_APPLY2(operation, a, b)                                                               \
    ((tlri_vec){operation((a).low, (b).low), operation((a).high, (b).high)})
#define TLRI_APPLY3(operation, a, b, c)                                                            \
    ((tlri_vec){operation((a).low, (b).low, (c).low), operation((a).high, (b).high, (c).high)})
#define TLRI_APPLY_SHIFT(operation, a, count)                                                      \
    ((tlri_vec){operation((a).low, count), operation((a).high, count)})
#endif

/* ---- The operations that treat each register alike ---- */

#define TLRI_VEC_BINARY(name, operation)                                                           \
    TLRI_SIMD_OP tlri_vec name(tlri_vec a, tlri_vec b) {                                           \
        return TLRI_APPLY2(operation, a, b);                                                       \
    }
#define TLRI_VEC_SHIFT(name, operation)                                                            \
    TLRI_SIMD_OP tlri_vec name(tlri_vec a, int count) {                                            \
        return TLRI_APPLY_SHIFT(operation, a, count);                                              \
    }

TLRI_VEC_BINARY(tlri_vec_and, tlri_reg_and)
TLRI_VEC_BINARY(tlri_vec_or, tlri_reg_or)
TLRI_VEC_BINARY(tlri_vec_xor, tlri_reg_xor)
TLRI_VEC_BINARY(tlri_vec_and_not, tlri_reg_and_not)
TLRI_VEC_BINARY(tlri_vec_sub16, tlri_reg_sub16)
TLRI_VEC_BINARY(tlri_vec_min16, tlri_reg_min16)
TLRI_VEC_BINARY(tlri_vec_mul_fraction16, tlri_reg_mul_fraction16)
TLRI_VEC_BINARY(tlri_vec_add32, tlri_reg_add32)
TLRI_VEC_BINARY(tlri_vec_add64, tlri_reg_add64)
TLRI_VEC_BINARY(tlri_vec_sub32, tlri_reg_sub32)
TLRI_VEC_BINARY(tlri_vec_sub64, tlri_reg_sub64)
TLRI_VEC_BINARY(tlri_vec_mul32, tlri_reg_mul32)
TLRI_VEC_BINARY(tlri_vec_mul_wide, tlri_reg_mul_wide)
TLRI_VEC_BINARY(tlri_vec_min32, tlri_reg_min32)
TLRI_VEC_BINARY(tlri_vec_max32, tlri_reg_max32)
TLRI_VEC_BINARY(tlri_vec_min_u32, tlri_reg_min_u32)
TLRI_VEC_BINARY(tlri_vec_equal32, tlri_reg_equal32)
TLRI_VEC_BINARY(tlri_vec_equal64, tlri_reg_equal64)
TLRI_VEC_BINARY(tlri_vec_greater32, tlri_reg_greater32)
TLRI_VEC_BINARY(tlri_vec_greater64, tlri_reg_greater64)
TLRI_VEC_BINARY(tlri_vec_keep_where32, tlri_reg_keep_where32)
TLRI_VEC_BINARY(tlri_vec_shuffle8, tlri_reg_shuffle8)
TLRI_VEC_BINARY(tlri_vec_zip_low32, tlri_reg_zip_low32)
TLRI_VEC_BINARY(tlri_vec_zip_high32, tlri_reg_zip_high32)
TLRI_VEC_BINARY(tlri_vec_zip_low64, tlri_reg_zip_low64)
TLRI_VEC_BINARY(tlri_vec_zip_high64, tlri_reg_zip_high64)
TLRI_VEC_BINARY(tlri_vec_straddle64, tlri_reg_straddle64)
TLRI_VEC_BINARY(tlri_vec_alternate64, tlri_reg_alternate64)
TLRI_VEC_SHIFT(tlri_vec_shift_left32, tlri_reg_shift_left32)
TLRI_VEC_SHIFT(tlri_vec_shift_right32, tlri_reg_shift_right32)
TLRI_VEC_SHIFT(tlri_vec_shift_left64, tlri_reg_shift_left64)
TLRI_VEC_SHIFT(tlri_vec_shift_right64, tlri_reg_shift_right64)

TLRI_SIMD_OP tlri_vec tlri_vec_zero(void) {
    return tlri_vec_of_reg(tlri_reg_zero());
}

TLRI_SIMD_OP tlri_vec tlri_vec_broadcast32(int32_t value) {
    return tlri_vec_of_reg(tlri_reg_broadcast32(value));
}

TLRI_SIMD_OP tlri_vec tlri_vec_broadcast64(int64_t value) {
    return tlri_vec_of_reg(tlri_reg_broadcast64(value));
}

TLRI_SIMD_OP tlri_vec tlri_vec_broadcast_pair64(int64_t a, int64_t b) {
    return tlri_vec_of_reg(tlri_reg_alternate64(tlri_reg_broadcast64(a), tlri_reg_broadcast64(b)));
}

TLRI_SIMD_OP tlri_vec tlri_vec_repeat_even32(tlri_vec a) {
    return TLRI_APPLY1(tlri_reg_repeat_even32, a);
}

TLRI_SIMD_OP tlri_vec tlri_vec_select(tlri_vec mask, tlri_vec a, tlri_vec b) {
    return TLRI_APPLY3(tlri_reg_select, mask, a, b);
}
#endif

#endif
