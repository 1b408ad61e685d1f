/* The operations of simd.h on one AVX2 or SSE4.2 register. Most differ only in their prefix. */
#ifndef TLRI_SIMD_X86_H
#define TLRI_SIMD_X86_H

#include "base/bits.h"
#include "base/simd/cpu.h"

#if TLRI_HAS_SSE2
#include <immintrin.h>

#if TLRI_HAS_AVX2
typedef __m256i tlri_reg;
enum { TLRI_REG_BYTES = 32, TLRI_REG_COUNT = 16 };
#define TLRI_X86(name) _mm256_##name
#define TLRI_X86_WHOLE(name) _mm256_##name##_si256
#else
typedef __m128i tlri_reg;
enum { TLRI_REG_BYTES = 16, TLRI_REG_COUNT = 16 };
#define TLRI_X86(name) _mm_##name
#define TLRI_X86_WHOLE(name) _mm_##name##_si128
#endif

TLRI_SIMD_OP tlri_reg tlri_reg_zero(void) {
    return TLRI_X86_WHOLE(setzero)();
}

TLRI_SIMD_OP tlri_reg tlri_reg_load(const void *address) {
    return TLRI_X86_WHOLE(loadu)((const tlri_reg *)address);
}

TLRI_SIMD_OP void tlri_reg_store(void *address, tlri_reg a) {
    TLRI_X86_WHOLE(storeu)((tlri_reg *)address, a);
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast8(int32_t value) {
    return TLRI_X86(set1_epi8)((char)value);
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast32(int32_t value) {
    return TLRI_X86(set1_epi32)(value);
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast64(int64_t value) {
    return TLRI_X86(set1_epi64x)(value);
}

TLRI_REG_BINARY(tlri_reg_and, TLRI_X86_WHOLE (and)(a, b))
TLRI_REG_BINARY(tlri_reg_or, TLRI_X86_WHOLE(or)(a, b))
TLRI_REG_BINARY(tlri_reg_xor, TLRI_X86_WHOLE (xor)(a, b))
TLRI_REG_BINARY(tlri_reg_and_not, TLRI_X86_WHOLE(andnot)(b, a))
TLRI_REG_BINARY(tlri_reg_add8, TLRI_X86(add_epi8)(a, b))
TLRI_REG_BINARY(tlri_reg_sub16, TLRI_X86(sub_epi16)(a, b))
TLRI_REG_BINARY(tlri_reg_min16, TLRI_X86(min_epi16)(a, b))
TLRI_REG_BINARY(tlri_reg_mul_fraction16, TLRI_X86(mulhrs_epi16)(a, b))
TLRI_REG_BINARY(tlri_reg_add32, TLRI_X86(add_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_add64, TLRI_X86(add_epi64)(a, b))
TLRI_REG_BINARY(tlri_reg_sub32, TLRI_X86(sub_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_sub64, TLRI_X86(sub_epi64)(a, b))
TLRI_REG_BINARY(tlri_reg_mul32, TLRI_X86(mullo_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_mul_wide, TLRI_X86(mul_epu32)(a, b))
TLRI_REG_BINARY(tlri_reg_min8, TLRI_X86(min_epi8)(a, b))
TLRI_REG_BINARY(tlri_reg_max8, TLRI_X86(max_epi8)(a, b))
TLRI_REG_BINARY(tlri_reg_min32, TLRI_X86(min_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_max32, TLRI_X86(max_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_min_u32, TLRI_X86(min_epu32)(a, b))
TLRI_REG_BINARY(tlri_reg_equal8, TLRI_X86(cmpeq_epi8)(a, b))
TLRI_REG_BINARY(tlri_reg_equal32, TLRI_X86(cmpeq_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_equal64, TLRI_X86(cmpeq_epi64)(a, b))
TLRI_REG_BINARY(tlri_reg_greater8, TLRI_X86(cmpgt_epi8)(a, b))
TLRI_REG_BINARY(tlri_reg_greater32, TLRI_X86(cmpgt_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_greater64, TLRI_X86(cmpgt_epi64)(a, b))
TLRI_REG_BINARY(tlri_reg_keep_where32, TLRI_X86(sign_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_shuffle8, TLRI_X86(shuffle_epi8)(a, b))
TLRI_REG_BINARY(tlri_reg_zip_low8, TLRI_X86(unpacklo_epi8)(a, b))
TLRI_REG_BINARY(tlri_reg_zip_high8, TLRI_X86(unpackhi_epi8)(a, b))
TLRI_REG_BINARY(tlri_reg_zip_low32, TLRI_X86(unpacklo_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_zip_high32, TLRI_X86(unpackhi_epi32)(a, b))
TLRI_REG_BINARY(tlri_reg_zip_low64, TLRI_X86(unpacklo_epi64)(a, b))
TLRI_REG_BINARY(tlri_reg_zip_high64, TLRI_X86(unpackhi_epi64)(a, b))
TLRI_REG_BINARY(tlri_reg_straddle64, TLRI_X86(alignr_epi8)(b, a, 8))
TLRI_REG_SHIFT(tlri_reg_shift_left32, TLRI_X86(slli_epi32)(a, count))
TLRI_REG_SHIFT(tlri_reg_shift_right32, TLRI_X86(srli_epi32)(a, count))
TLRI_REG_SHIFT(tlri_reg_shift_left64, TLRI_X86(slli_epi64)(a, count))
TLRI_REG_SHIFT(tlri_reg_shift_right64, TLRI_X86(srli_epi64)(a, count))

TLRI_SIMD_OP tlri_reg tlri_reg_repeat_even32(tlri_reg a) {
    return TLRI_X86(shuffle_epi32)(a, 0xA0);
}

TLRI_SIMD_OP tlri_reg tlri_reg_select(tlri_reg mask, tlri_reg a, tlri_reg b) {
    return TLRI_X86(blendv_epi8)(b, a, mask);
}

TLRI_SIMD_OP bool tlri_reg_any(tlri_reg a) {
    return !TLRI_X86_WHOLE(testz)(a, a);
}

TLRI_SIMD_OP uint32_t tlri_reg_mask8(tlri_reg comparison) {
    return (uint32_t)TLRI_X86(movemask_epi8)(comparison);
}

#if TLRI_HAS_AVX2
TLRI_REG_BINARY(tlri_reg_alternate64, _mm256_blend_epi32(a, b, 0xCC))

TLRI_SIMD_OP int32_t tlri_reg_zero_bytes(tlri_reg a, int sign) {
    uint32_t set = ~tlri_reg_mask8(tlri_reg_equal8(a, tlri_reg_zero()));
    return (int32_t)(sign > 0 ? _tzcnt_u32(set) : _lzcnt_u32(set));
}
#else
TLRI_REG_BINARY(tlri_reg_alternate64, _mm_blend_epi16(a, b, 0xF0))

TLRI_SIMD_OP int32_t tlri_reg_zero_bytes(tlri_reg a, int sign) {
    uint32_t set = tlri_reg_mask8(tlri_reg_equal8(a, tlri_reg_zero())) ^ 0xFFFF;
    return sign > 0 ? tlri_lowest_bit(set | 0x10000) : 16 - tlri_highest_bit(set << 1 | 1);
}

TLRI_SIMD_OP uint32_t tlri_pair_mask32(tlri_reg low, tlri_reg high) {
    return (uint32_t)(_mm_movemask_ps(_mm_castsi128_ps(low)) |
                      _mm_movemask_ps(_mm_castsi128_ps(high)) << 4);
}

TLRI_SIMD_OP uint32_t tlri_pair_mask64(tlri_reg low, tlri_reg high) {
    return (uint32_t)_mm_movemask_ps(
        _mm_shuffle_ps(_mm_castsi128_ps(low), _mm_castsi128_ps(high), 0x88));
}
#endif

TLRI_INLINE int32_t tlri_max_difference16(const int16_t *a, const int16_t *b) {
    __m128i most = _mm_setzero_si128();
    for (int i = 0; i < 16; i += 8) {
        __m128i x = _mm_loadu_si128((const void *)(a + i)),
                y = _mm_loadu_si128((const void *)(b + i));
        most = _mm_max_epi16(most, _mm_max_epi16(_mm_sub_epi16(x, y), _mm_sub_epi16(y, x)));
    }
    most = _mm_max_epi16(most, _mm_srli_si128(most, 8));
    most = _mm_max_epi16(most, _mm_srli_si128(most, 4));
    return _mm_extract_epi16(_mm_max_epi16(most, _mm_srli_si128(most, 2)), 0);
}
#endif

#endif
