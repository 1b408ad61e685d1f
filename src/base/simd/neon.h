/* The operations of simd.h on one NEON register of AArch64. */
#ifndef TLRI_SIMD_NEON_H
#define TLRI_SIMD_NEON_H

#include "base/bits.h"
#include "base/simd/cpu.h"

#if TLRI_HAS_NEON
#include <arm_neon.h>

typedef uint8x16_t tlri_reg;
enum { TLRI_REG_BYTES = 16, TLRI_REG_COUNT = 32 };

/* NEON gives each kind of lane a type of its own. These convert a register to a type and back. */
#define TLRI_AS(type, reg) vreinterpretq_##type##_u8(reg)
#define TLRI_FROM(type, value) vreinterpretq_u8_##type(value)

/* Applies an instruction to `a` and `b` as lanes of one type, where it returns lanes of another. */
#define TLRI_NEON(name, in, out) TLRI_FROM(out, name##_##in(TLRI_AS(in, a), TLRI_AS(in, b)))

TLRI_SIMD_OP tlri_reg tlri_reg_zero(void) {
    return vdupq_n_u8(0);
}

TLRI_SIMD_OP tlri_reg tlri_reg_load(const void *address) {
    return vld1q_u8((const uint8_t *)address);
}

TLRI_SIMD_OP void tlri_reg_store(void *address, tlri_reg a) {
    vst1q_u8((uint8_t *)address, a);
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast8(int32_t value) {
    return vdupq_n_u8((uint8_t)value);
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast32(int32_t value) {
    return TLRI_FROM(s32, vdupq_n_s32(value));
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast64(int64_t value) {
    return TLRI_FROM(s64, vdupq_n_s64(value));
}

TLRI_REG_BINARY(tlri_reg_and, vandq_u8(a, b))
TLRI_REG_BINARY(tlri_reg_or, vorrq_u8(a, b))
TLRI_REG_BINARY(tlri_reg_xor, veorq_u8(a, b))
TLRI_REG_BINARY(tlri_reg_and_not, vbicq_u8(a, b))
TLRI_REG_BINARY(tlri_reg_add8, vaddq_u8(a, b))
TLRI_REG_BINARY(tlri_reg_sub16, TLRI_NEON(vsubq, u16, u16))
TLRI_REG_BINARY(tlri_reg_min16, TLRI_NEON(vminq, s16, s16))
TLRI_REG_BINARY(tlri_reg_mul_fraction16, TLRI_NEON(vqrdmulhq, s16, s16))
TLRI_REG_BINARY(tlri_reg_add32, TLRI_NEON(vaddq, u32, u32))
TLRI_REG_BINARY(tlri_reg_add64, TLRI_NEON(vaddq, u64, u64))
TLRI_REG_BINARY(tlri_reg_sub32, TLRI_NEON(vsubq, u32, u32))
TLRI_REG_BINARY(tlri_reg_sub64, TLRI_NEON(vsubq, u64, u64))
TLRI_REG_BINARY(tlri_reg_mul32, TLRI_NEON(vmulq, u32, u32))
TLRI_REG_BINARY(tlri_reg_mul_wide,
                TLRI_FROM(u64, vmull_u32(vmovn_u64(TLRI_AS(u64, a)), vmovn_u64(TLRI_AS(u64, b)))))
TLRI_REG_BINARY(tlri_reg_min8, TLRI_NEON(vminq, s8, s8))
TLRI_REG_BINARY(tlri_reg_max8, TLRI_NEON(vmaxq, s8, s8))
TLRI_REG_BINARY(tlri_reg_min32, TLRI_NEON(vminq, s32, s32))
TLRI_REG_BINARY(tlri_reg_max32, TLRI_NEON(vmaxq, s32, s32))
TLRI_REG_BINARY(tlri_reg_min_u32, TLRI_NEON(vminq, u32, u32))
TLRI_REG_BINARY(tlri_reg_equal8, vceqq_u8(a, b))
TLRI_REG_BINARY(tlri_reg_equal32, TLRI_NEON(vceqq, u32, u32))
TLRI_REG_BINARY(tlri_reg_equal64, TLRI_NEON(vceqq, u64, u64))
TLRI_REG_BINARY(tlri_reg_greater8, vcgtq_s8(TLRI_AS(s8, a), TLRI_AS(s8, b)))
TLRI_REG_BINARY(tlri_reg_greater32, TLRI_NEON(vcgtq, s32, u32))
TLRI_REG_BINARY(tlri_reg_greater64, TLRI_NEON(vcgtq, s64, u64))
TLRI_REG_BINARY(tlri_reg_keep_where32, vandq_u8(a, tlri_reg_greater32(b, tlri_reg_zero())))
TLRI_REG_BINARY(tlri_reg_shuffle8, vqtbl1q_u8(a, b))
TLRI_REG_BINARY(tlri_reg_zip_low8, vzip1q_u8(a, b))
TLRI_REG_BINARY(tlri_reg_zip_high8, vzip2q_u8(a, b))
TLRI_REG_BINARY(tlri_reg_zip_low32, TLRI_NEON(vzip1q, u32, u32))
TLRI_REG_BINARY(tlri_reg_zip_high32, TLRI_NEON(vzip2q, u32, u32))
TLRI_REG_BINARY(tlri_reg_zip_low64, TLRI_NEON(vzip1q, u64, u64))
TLRI_REG_BINARY(tlri_reg_zip_high64, TLRI_NEON(vzip2q, u64, u64))
TLRI_REG_BINARY(tlri_reg_straddle64, vextq_u8(a, b, 8))
TLRI_REG_BINARY(tlri_reg_alternate64, vcombine_u8(vget_low_u8(a), vget_high_u8(b)))

/* A negative count shifts to the right. */
TLRI_REG_SHIFT(tlri_reg_shift_left32,
               TLRI_FROM(u32, vshlq_u32(TLRI_AS(u32, a), vdupq_n_s32(count))))
TLRI_REG_SHIFT(tlri_reg_shift_right32, tlri_reg_shift_left32(a, -count))
TLRI_REG_SHIFT(tlri_reg_shift_left64,
               TLRI_FROM(u64, vshlq_u64(TLRI_AS(u64, a), vdupq_n_s64(count))))
TLRI_REG_SHIFT(tlri_reg_shift_right64, tlri_reg_shift_left64(a, -count))

TLRI_SIMD_OP tlri_reg tlri_reg_repeat_even32(tlri_reg a) {
    return TLRI_FROM(u32, vtrn1q_u32(TLRI_AS(u32, a), TLRI_AS(u32, a)));
}

TLRI_SIMD_OP tlri_reg tlri_reg_select(tlri_reg mask, tlri_reg a, tlri_reg b) {
    return vbslq_u8(mask, a, b);
}

TLRI_SIMD_OP bool tlri_reg_any(tlri_reg a) {
    return vgetq_lane_u64(TLRI_AS(u64, vpmaxq_u8(a, a)), 0) != 0;
}

TLRI_SIMD_OP uint32_t tlri_reg_mask8(tlri_reg comparison) {
    tlri_reg bits = vandq_u8(comparison, tlri_reg_broadcast64((int64_t)0x8040201008040201));
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

/* Narrowing turns each byte that is not 0 into four set bits, which is faster than mask8. */
TLRI_SIMD_OP int32_t tlri_reg_zero_bytes(tlri_reg a, int sign) {
    uint8x8_t nibbles = vshrn_n_u16(TLRI_AS(u16, vtstq_u8(a, a)), 4);
    uint64_t set = vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
    if (!set) return 16;
    return (sign > 0 ? tlri_lowest_bit(set) : 63 - tlri_highest_bit(set)) / 4;
}

TLRI_SIMD_OP uint32_t tlri_pair_mask32(tlri_reg low, tlri_reg high) {
    static const uint16_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(
        vandq_u16(vuzp1q_u16(TLRI_AS(u16, low), TLRI_AS(u16, high)), vld1q_u16(bits)));
}

TLRI_SIMD_OP uint32_t tlri_pair_mask64(tlri_reg low, tlri_reg high) {
    static const uint32_t bits[] = {1, 2, 4, 8};
    return vaddvq_u32(
        vandq_u32(vuzp1q_u32(TLRI_AS(u32, low), TLRI_AS(u32, high)), vld1q_u32(bits)));
}

TLRI_INLINE int32_t tlri_max_difference16(const int16_t *a, const int16_t *b) {
    return vmaxvq_s16(vmaxq_s16(vabdq_s16(vld1q_s16(a), vld1q_s16(b)),
                                vabdq_s16(vld1q_s16(a + 8), vld1q_s16(b + 8))));
}
#endif

#endif
