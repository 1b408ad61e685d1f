/* The functions of vector.h, in pairs of NEON registers. */
#ifndef TLRI_VECTOR_NEON_H
#define TLRI_VECTOR_NEON_H

#include "base/bits.h"

#if TLRI_HAS_NEON
#include <arm_neon.h>

typedef struct tlri_vec {
    uint64x2_t low, high;
} tlri_vec;

#define TLRI_U32(half) vreinterpretq_u32_u64(half)
#define TLRI_S32(half) vreinterpretq_s32_u64(half)
#define TLRI_S64(half) vreinterpretq_s64_u64(half)

TLRI_INLINE tlri_vec tlri_neon_of32(uint32x4_t low, uint32x4_t high) {
    return (tlri_vec){vreinterpretq_u64_u32(low), vreinterpretq_u64_u32(high)};
}

/* Four ones for each byte that is not 0. */
TLRI_INLINE uint64_t tlri_neon_nibbles(uint64x2_t half) {
    uint8x16_t bytes = vreinterpretq_u8_u64(half);
    uint8x8_t nibbles = vshrn_n_u16(vreinterpretq_u16_u8(vtstq_u8(bytes, bytes)), 4);
    return vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
}

/* ---- Any lanes ---- */

TLRI_INLINE tlri_vec tlri_vec_zero(void) {
    return (tlri_vec){vdupq_n_u64(0), vdupq_n_u64(0)};
}

TLRI_INLINE tlri_vec tlri_vec_load(const void *address) {
    const uint8_t *bytes = address;
    return (tlri_vec){vreinterpretq_u64_u8(vld1q_u8(bytes)),
                      vreinterpretq_u64_u8(vld1q_u8(bytes + 16))};
}

TLRI_INLINE void tlri_vec_store(void *address, tlri_vec a) {
    uint8_t *bytes = address;
    vst1q_u8(bytes, vreinterpretq_u8_u64(a.low));
    vst1q_u8(bytes + 16, vreinterpretq_u8_u64(a.high));
}

TLRI_INLINE tlri_vec tlri_vec_and(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vandq_u64(a.low, b.low), vandq_u64(a.high, b.high)};
}

TLRI_INLINE tlri_vec tlri_vec_or(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vorrq_u64(a.low, b.low), vorrq_u64(a.high, b.high)};
}

TLRI_INLINE tlri_vec tlri_vec_xor(tlri_vec a, tlri_vec b) {
    return (tlri_vec){veorq_u64(a.low, b.low), veorq_u64(a.high, b.high)};
}

TLRI_INLINE tlri_vec tlri_vec_without(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vbicq_u64(a.low, b.low), vbicq_u64(a.high, b.high)};
}

TLRI_INLINE tlri_vec tlri_vec_halves(tlri_vec a, tlri_vec b) {
    return (tlri_vec){a.low, b.high};
}

TLRI_INLINE int32_t tlri_vec_zero_bytes(tlri_vec a, int sign) {
    uint64_t first = tlri_neon_nibbles(sign > 0 ? a.low : a.high);
    uint64_t set = first ? first : tlri_neon_nibbles(sign > 0 ? a.high : a.low);
    if (!set) return 32;
    return (first ? 0 : 16) + (sign > 0 ? tlri_lowest_bit(set) : 63 - tlri_highest_bit(set)) / 4;
}

/* ---- Four lanes of 64 bits ---- */

TLRI_INLINE tlri_vec tlri_vec_all64(int64_t value) {
    return (tlri_vec){vdupq_n_u64((uint64_t)value), vdupq_n_u64((uint64_t)value)};
}

TLRI_INLINE tlri_vec tlri_vec_by_turns64(int64_t a, int64_t b) {
    uint64x2_t both = vcombine_u64(vcreate_u64((uint64_t)a), vcreate_u64((uint64_t)b));
    return (tlri_vec){both, both};
}

TLRI_INLINE tlri_vec tlri_vec_between64(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vextq_u64(a.low, b.low, 1), vextq_u64(a.high, b.high, 1)};
}

TLRI_INLINE tlri_vec tlri_vec_widen64(const int32_t *four) {
    uint32x4_t narrow = vreinterpretq_u32_s32(vld1q_s32(four));
    return (tlri_vec){vmovl_u32(vget_low_u32(narrow)), vmovl_high_u32(narrow)};
}

TLRI_INLINE tlri_vec tlri_vec_add64(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vaddq_u64(a.low, b.low), vaddq_u64(a.high, b.high)};
}

TLRI_INLINE tlri_vec tlri_vec_subtract64(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vsubq_u64(a.low, b.low), vsubq_u64(a.high, b.high)};
}

TLRI_INLINE tlri_vec tlri_vec_multiply64(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vmull_u32(vmovn_u64(a.low), vmovn_u64(b.low)),
                      vmull_u32(vmovn_u64(a.high), vmovn_u64(b.high))};
}

TLRI_INLINE tlri_vec tlri_vec_each_up64(tlri_vec a, tlri_vec counts) {
    return (tlri_vec){vshlq_u64(a.low, TLRI_S64(counts.low)),
                      vshlq_u64(a.high, TLRI_S64(counts.high))};
}

TLRI_INLINE tlri_vec tlri_vec_each_down64(tlri_vec a, tlri_vec counts) {
    return tlri_vec_each_up64(a, tlri_vec_subtract64(tlri_vec_zero(), counts));
}

TLRI_INLINE tlri_vec tlri_vec_up64(tlri_vec a, int count) {
    return tlri_vec_each_up64(a, tlri_vec_all64(count));
}

TLRI_INLINE tlri_vec tlri_vec_down64(tlri_vec a, int count) {
    return tlri_vec_each_up64(a, tlri_vec_all64(-count));
}

TLRI_INLINE tlri_vec tlri_vec_equal64(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vceqq_u64(a.low, b.low), vceqq_u64(a.high, b.high)};
}

TLRI_INLINE tlri_vec tlri_vec_greater64(tlri_vec a, tlri_vec b) {
    return (tlri_vec){vcgtq_s64(TLRI_S64(a.low), TLRI_S64(b.low)),
                      vcgtq_s64(TLRI_S64(a.high), TLRI_S64(b.high))};
}

TLRI_INLINE uint32_t tlri_vec_bits64(tlri_vec comparison) {
    static const uint32_t bits[] = {1, 2, 4, 8};
    uint32x4_t lanes = vuzp1q_u32(TLRI_U32(comparison.low), TLRI_U32(comparison.high));
    return vaddvq_u32(vandq_u32(lanes, vld1q_u32(bits)));
}

/* ---- Eight lanes of 32 bits ---- */

TLRI_INLINE tlri_vec tlri_vec_all32(int32_t value) {
    return tlri_neon_of32(vdupq_n_u32((uint32_t)value), vdupq_n_u32((uint32_t)value));
}

TLRI_INLINE tlri_vec tlri_vec_add32(tlri_vec a, tlri_vec b) {
    return tlri_neon_of32(vaddq_u32(TLRI_U32(a.low), TLRI_U32(b.low)),
                          vaddq_u32(TLRI_U32(a.high), TLRI_U32(b.high)));
}

TLRI_INLINE tlri_vec tlri_vec_subtract32(tlri_vec a, tlri_vec b) {
    return tlri_neon_of32(vsubq_u32(TLRI_U32(a.low), TLRI_U32(b.low)),
                          vsubq_u32(TLRI_U32(a.high), TLRI_U32(b.high)));
}

TLRI_INLINE tlri_vec tlri_vec_multiply32(tlri_vec a, tlri_vec b) {
    return tlri_neon_of32(vmulq_u32(TLRI_U32(a.low), TLRI_U32(b.low)),
                          vmulq_u32(TLRI_U32(a.high), TLRI_U32(b.high)));
}

TLRI_INLINE tlri_vec tlri_vec_times_bit32(tlri_vec a, tlri_vec b) {
    return tlri_vec_multiply32(a, b);
}

TLRI_INLINE tlri_vec tlri_vec_least32(tlri_vec a, tlri_vec b) {
    return tlri_neon_of32(vminq_u32(TLRI_U32(a.low), TLRI_U32(b.low)),
                          vminq_u32(TLRI_U32(a.high), TLRI_U32(b.high)));
}

TLRI_INLINE tlri_vec tlri_vec_up32(tlri_vec a, int count) {
    return tlri_neon_of32(vshlq_u32(TLRI_U32(a.low), vdupq_n_s32(count)),
                          vshlq_u32(TLRI_U32(a.high), vdupq_n_s32(count)));
}

TLRI_INLINE tlri_vec tlri_vec_down32(tlri_vec a, int count) {
    return tlri_vec_up32(a, -count);
}

TLRI_INLINE tlri_vec tlri_vec_equal32(tlri_vec a, tlri_vec b) {
    return tlri_neon_of32(vceqq_u32(TLRI_U32(a.low), TLRI_U32(b.low)),
                          vceqq_u32(TLRI_U32(a.high), TLRI_U32(b.high)));
}

TLRI_INLINE tlri_vec tlri_vec_greater32(tlri_vec a, tlri_vec b) {
    return tlri_neon_of32(vcgtq_s32(TLRI_S32(a.low), TLRI_S32(b.low)),
                          vcgtq_s32(TLRI_S32(a.high), TLRI_S32(b.high)));
}

TLRI_INLINE uint32_t tlri_vec_bits32(tlri_vec comparison) {
    static const uint16_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint16x8_t lanes =
        vuzp1q_u16(vreinterpretq_u16_u64(comparison.low), vreinterpretq_u16_u64(comparison.high));
    return vaddvq_u16(vandq_u16(lanes, vld1q_u16(bits)));
}

TLRI_INLINE void tlri_vec_store_picked32(uint32_t *four, tlri_vec a, bool high,
                                         const uint32_t *order) {
    uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), vld1q_u32(order), 0x04040404);
    uint8x16_t half = vreinterpretq_u8_u64(high ? a.high : a.low);
    vst1q_u32(four, vreinterpretq_u32_u8(vqtbl1q_u8(half, vreinterpretq_u8_u32(bytes))));
}
#endif

#endif
