/* The operations of simd.h on one register of WebAssembly SIMD. */
#ifndef TLRI_SIMD_WASM_H
#define TLRI_SIMD_WASM_H

#include "base/bits.h"
#include "base/simd/cpu.h"

#if TLRI_HAS_WASM_SIMD
#include <wasm_simd128.h>

/* The count is that of x86-64, the host with the fewest registers. */
typedef v128_t tlri_reg;
enum { TLRI_REG_BYTES = 16, TLRI_REG_COUNT = 16 };

#define TLRI_WASM_ZIP8(i)                                                                          \
    wasm_i8x16_shuffle(a, b, i, (i) + 16, (i) + 1, (i) + 17, (i) + 2, (i) + 18, (i) + 3, (i) + 19, \
                       (i) + 4, (i) + 20, (i) + 5, (i) + 21, (i) + 6, (i) + 22, (i) + 7, (i) + 23)

/* Hides a comparison from the optimiser, which would turn an `and` with it into a slower select. */
TLRI_SIMD_OP tlri_reg tlri_wasm_barrier(tlri_reg a) {
    __asm__("" : "+r"(a));
    return a;
}

TLRI_SIMD_OP tlri_reg tlri_reg_zero(void) {
    return wasm_i32x4_splat(0);
}

TLRI_SIMD_OP tlri_reg tlri_reg_load(const void *address) {
    return wasm_v128_load(address);
}

TLRI_SIMD_OP void tlri_reg_store(void *address, tlri_reg a) {
    wasm_v128_store(address, a);
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast8(int32_t value) {
    return wasm_i8x16_splat((int8_t)value);
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast32(int32_t value) {
    return wasm_i32x4_splat(value);
}

TLRI_SIMD_OP tlri_reg tlri_reg_broadcast64(int64_t value) {
    return wasm_i64x2_splat(value);
}

TLRI_REG_BINARY(tlri_reg_and, wasm_v128_and(a, b))
TLRI_REG_BINARY(tlri_reg_or, wasm_v128_or(a, b))
TLRI_REG_BINARY(tlri_reg_xor, wasm_v128_xor(a, b))
TLRI_REG_BINARY(tlri_reg_and_not, wasm_v128_andnot(a, b))
TLRI_REG_BINARY(tlri_reg_add8, wasm_i8x16_add(a, b))
TLRI_REG_BINARY(tlri_reg_sub16, wasm_i16x8_sub(a, b))
TLRI_REG_BINARY(tlri_reg_min16, wasm_i16x8_min(a, b))
TLRI_REG_BINARY(tlri_reg_mul_fraction16, wasm_i16x8_q15mulr_sat(a, b))
TLRI_REG_BINARY(tlri_reg_add32, wasm_i32x4_add(a, b))
TLRI_REG_BINARY(tlri_reg_add64, wasm_i64x2_add(a, b))
TLRI_REG_BINARY(tlri_reg_sub32, wasm_i32x4_sub(a, b))
TLRI_REG_BINARY(tlri_reg_sub64, wasm_i64x2_sub(a, b))
TLRI_REG_BINARY(tlri_reg_mul32, wasm_i32x4_mul(a, b))
TLRI_REG_BINARY(tlri_reg_mul_wide,
                wasm_u64x2_extmul_low_u32x4(wasm_i32x4_shuffle(a, a, 0, 2, 0, 2),
                                            wasm_i32x4_shuffle(b, b, 0, 2, 0, 2)))
TLRI_REG_BINARY(tlri_reg_min8, wasm_i8x16_min(a, b))
TLRI_REG_BINARY(tlri_reg_max8, wasm_i8x16_max(a, b))
TLRI_REG_BINARY(tlri_reg_min32, wasm_i32x4_min(a, b))
TLRI_REG_BINARY(tlri_reg_max32, wasm_i32x4_max(a, b))
TLRI_REG_BINARY(tlri_reg_min_u32, wasm_u32x4_min(a, b))
TLRI_REG_BINARY(tlri_reg_equal8, wasm_i8x16_eq(a, b))
TLRI_REG_BINARY(tlri_reg_equal32, wasm_i32x4_eq(a, b))
TLRI_REG_BINARY(tlri_reg_equal64, wasm_i64x2_eq(a, b))
TLRI_REG_BINARY(tlri_reg_greater8, wasm_i8x16_gt(a, b))
TLRI_REG_BINARY(tlri_reg_greater32, wasm_i32x4_gt(a, b))
TLRI_REG_BINARY(tlri_reg_greater64, wasm_i64x2_gt(a, b))
TLRI_REG_BINARY(tlri_reg_keep_where32,
                wasm_v128_and(a, tlri_wasm_barrier(wasm_i32x4_gt(b, tlri_reg_zero()))))
TLRI_REG_BINARY(tlri_reg_shuffle8, wasm_i8x16_swizzle(a, b))
TLRI_REG_BINARY(tlri_reg_zip_low8, TLRI_WASM_ZIP8(0))
TLRI_REG_BINARY(tlri_reg_zip_high8, TLRI_WASM_ZIP8(8))
TLRI_REG_BINARY(tlri_reg_zip_low32, wasm_i32x4_shuffle(a, b, 0, 4, 1, 5))
TLRI_REG_BINARY(tlri_reg_zip_high32, wasm_i32x4_shuffle(a, b, 2, 6, 3, 7))
TLRI_REG_BINARY(tlri_reg_zip_low64, wasm_i64x2_shuffle(a, b, 0, 2))
TLRI_REG_BINARY(tlri_reg_zip_high64, wasm_i64x2_shuffle(a, b, 1, 3))
TLRI_REG_BINARY(tlri_reg_straddle64, wasm_i64x2_shuffle(a, b, 1, 2))
TLRI_REG_BINARY(tlri_reg_alternate64, wasm_i64x2_shuffle(a, b, 0, 3))
TLRI_REG_SHIFT(tlri_reg_shift_left32, wasm_i32x4_shl(a, (uint32_t)count))
TLRI_REG_SHIFT(tlri_reg_shift_right32, wasm_u32x4_shr(a, (uint32_t)count))
TLRI_REG_SHIFT(tlri_reg_shift_left64, wasm_i64x2_shl(a, (uint32_t)count))
TLRI_REG_SHIFT(tlri_reg_shift_right64, wasm_u64x2_shr(a, (uint32_t)count))

TLRI_SIMD_OP tlri_reg tlri_reg_repeat_even32(tlri_reg a) {
    return wasm_i32x4_shuffle(a, a, 0, 0, 2, 2);
}

TLRI_SIMD_OP tlri_reg tlri_reg_select(tlri_reg mask, tlri_reg a, tlri_reg b) {
    return wasm_v128_bitselect(a, b, mask);
}

TLRI_SIMD_OP bool tlri_reg_any(tlri_reg a) {
    return wasm_v128_any_true(a);
}

TLRI_SIMD_OP uint32_t tlri_reg_mask8(tlri_reg comparison) {
    return wasm_i8x16_bitmask(comparison);
}

TLRI_SIMD_OP int32_t tlri_reg_zero_bytes(tlri_reg a, int sign) {
    uint32_t set = tlri_reg_mask8(tlri_reg_equal8(a, tlri_reg_zero())) ^ 0xFFFF;
    return sign > 0 ? __builtin_ctz(set | 0x10000) : __builtin_clz(set << 16 | 0x8000);
}

TLRI_SIMD_OP uint32_t tlri_pair_mask32(tlri_reg low, tlri_reg high) {
    return wasm_i32x4_bitmask(low) | wasm_i32x4_bitmask(high) << 4;
}

TLRI_SIMD_OP uint32_t tlri_pair_mask64(tlri_reg low, tlri_reg high) {
    return wasm_i64x2_bitmask(low) | wasm_i64x2_bitmask(high) << 2;
}

TLRI_SIMD_OP int32_t tlri_max_difference16(const int16_t *a, const int16_t *b) {
    v128_t low = wasm_i16x8_abs(wasm_i16x8_sub(wasm_v128_load(a), wasm_v128_load(b)));
    v128_t high = wasm_i16x8_abs(wasm_i16x8_sub(wasm_v128_load(a + 8), wasm_v128_load(b + 8)));
    v128_t most = wasm_i16x8_max(low, high);
    most = wasm_i16x8_max(most, tlri_reg_zip_high64(most, most));
    most = wasm_i16x8_max(most, wasm_u64x2_shr(most, 32));
    return wasm_i16x8_extract_lane(wasm_i16x8_max(most, wasm_u64x2_shr(most, 16)), 0);
}
#endif

#endif
