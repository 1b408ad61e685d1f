/*
 * Each operation of the SIMD layer against plain scalar code. It needs no library, so that it can
 * be compiled for every backend, WebAssembly included.
 */
#ifndef TESTS_SIMD_CHECKS_H
#define TESTS_SIMD_CHECKS_H

#include "base/integers.h"
#include "base/simd/simd.h"

#if TLRI_HAS_VECTORS
typedef union lanes {
    int8_t s8[32];
    int16_t s16[16];
    uint32_t u32[8];
    int32_t s32[8];
    uint64_t u64[4];
    int64_t s64[4];
} lanes;

static int first_failed_line;

static void check_at(int line, bool holds) {
    if (!holds && !first_failed_line) first_failed_line = line;
}

#define CHECK(condition) check_at(__LINE__, condition)

/* `expected` is an expression in the lane's number, i. */
#define CHECK_LANES(member, vector, expected)                                                      \
    do {                                                                                           \
        lanes got;                                                                                 \
        tlri_vec_store(&got, vector);                                                              \
        for (size_t i = 0; i < TLRI_COUNT_OF(got.member); i++) CHECK(got.member[i] == (expected)); \
    } while (0)

#define CHECK_BYTES(reg, expected)                                                                 \
    do {                                                                                           \
        lanes got;                                                                                 \
        tlri_reg_store(&got, reg);                                                                 \
        for (size_t i = 0; i < TLRI_REG_BYTES; i++) CHECK(got.s8[i] == (int8_t)(expected));        \
    } while (0)

/* Half are extremes, so that lanes are often equal, and often differ in their sign alone. */
static lanes random_lanes(uint64_t *state) {
    static const uint32_t extremes[] = {0, 0, INT32_MAX + 1U, UINT32_MAX};
    lanes made;
    for (int i = 0; i < 8; i++) {
        *state = *state * UINT64_C(6364136223846793005) + 1;
        made.u32[i] = *state >> 63 ? extremes[*state >> 61 & 3] : (uint32_t)(*state >> 28);
    }
    return made;
}

TLRI_VECTOR_CODE static void check_bitwise(lanes a, lanes b) {
    tlri_vec x = tlri_vec_load(&a), y = tlri_vec_load(&b);
    CHECK_LANES(u64, tlri_vec_zero(), 0);
    CHECK_LANES(u64, tlri_vec_and(x, y), a.u64[i] & b.u64[i]);
    CHECK_LANES(u64, tlri_vec_or(x, y), a.u64[i] | b.u64[i]);
    CHECK_LANES(u64, tlri_vec_xor(x, y), a.u64[i] ^ b.u64[i]);
    CHECK_LANES(u64, tlri_vec_and_not(x, y), a.u64[i] & ~b.u64[i]);
    CHECK_LANES(s32, tlri_vec_select(tlri_vec_greater32(x, y), y, x), TLRI_MIN(a.s32[i], b.s32[i]));
}

TLRI_VECTOR_CODE static void check_halves(lanes a, lanes b, int count) {
    tlri_vec x = tlri_vec_load(&a), y = tlri_vec_load(&b);
    CHECK_LANES(u64, tlri_vec_low_halves(x, y), i < 2 ? a.u64[i] : b.u64[i - 2]);
    CHECK_LANES(u64, tlri_vec_high_halves(x, y), i < 2 ? a.u64[i + 2] : b.u64[i]);
    CHECK_LANES(u64, tlri_vec_blend_halves(x, y), i < 2 ? a.u64[i] : b.u64[i]);
    CHECK_LANES(s8, tlri_vec_load_halves(a.s8 + 1, b.s8 + 3), i < 16 ? a.s8[i + 1] : b.s8[i - 13]);
    CHECK_LANES(s8, tlri_vec_load_twice(a.s8 + 5), a.s8[5 + i % 16]);
    CHECK_LANES(u64, tlri_vec_load_wide(&a.u32[1]), a.u32[i + 1]);
    CHECK_LANES(u64, tlri_vec_shift_halves_right64(x, count, 63 - count),
                a.u64[i] >> (i < 2 ? count : 63 - count));
    lanes stored = b;
    tlri_vec_store_halves(stored.u32, stored.u32 + 3, x);
    CHECK_LANES(u32, tlri_vec_load(&stored), i < 3 ? a.u32[i] : i < 7 ? a.u32[i + 1] : b.u32[i]);
}

TLRI_VECTOR_CODE static void check_lanes_of_64(lanes a, lanes b, int count) {
    tlri_vec x = tlri_vec_load(&a), y = tlri_vec_load(&b);
    CHECK_LANES(s64, tlri_vec_broadcast64(a.s64[0]), a.s64[0]);
    CHECK_LANES(s64, tlri_vec_broadcast_pair64(a.s64[0], a.s64[1]), a.s64[i % 2]);
    CHECK_LANES(u64, tlri_vec_straddle64(x, y), i % 2 ? b.u64[i - 1] : a.u64[i + 1]);
    CHECK_LANES(u64, tlri_vec_alternate64(x, y), i % 2 ? b.u64[i] : a.u64[i]);
    CHECK_LANES(u64, tlri_vec_zip_low64(x, y), (i % 2 ? b : a).u64[i / 2 * 2]);
    CHECK_LANES(u64, tlri_vec_zip_high64(x, y), (i % 2 ? b : a).u64[i / 2 * 2 + 1]);
    CHECK_LANES(u64, tlri_vec_add64(x, y), a.u64[i] + b.u64[i]);
    CHECK_LANES(u64, tlri_vec_sub64(x, y), a.u64[i] - b.u64[i]);
    CHECK_LANES(u64, tlri_vec_mul_wide(x, y), (uint64_t)a.u32[2 * i] * b.u32[2 * i]);
    CHECK_LANES(s64, tlri_vec_equal64(x, y), -(a.u64[i] == b.u64[i]));
    CHECK_LANES(s64, tlri_vec_greater64(x, y), -(a.s64[i] > b.s64[i]));
    CHECK_LANES(u64, tlri_vec_shift_left64(x, count), a.u64[i] << count);
    CHECK_LANES(u64, tlri_vec_shift_right64(x, count), a.u64[i] >> count);
    uint32_t greater = 0;
    for (int i = 0; i < 4; i++) greater |= (uint32_t)(a.s64[i] > b.s64[i]) << i;
    CHECK(tlri_vec_mask64(tlri_vec_greater64(x, y)) == greater);
}

TLRI_VECTOR_CODE static void check_lanes_of_32(lanes a, lanes b, int count) {
    tlri_vec x = tlri_vec_load(&a), y = tlri_vec_load(&b);
    CHECK_LANES(s32, tlri_vec_broadcast32(a.s32[0]), a.s32[0]);
    CHECK_LANES(u32, tlri_vec_add32(x, y), a.u32[i] + b.u32[i]);
    CHECK_LANES(u32, tlri_vec_sub32(x, y), a.u32[i] - b.u32[i]);
    CHECK_LANES(u32, tlri_vec_mul32(x, y), a.u32[i] * b.u32[i]);
    CHECK_LANES(s32, tlri_vec_min32(x, y), TLRI_MIN(a.s32[i], b.s32[i]));
    CHECK_LANES(s32, tlri_vec_max32(x, y), TLRI_MAX(a.s32[i], b.s32[i]));
    CHECK_LANES(u32, tlri_vec_min_u32(x, y), TLRI_MIN(a.u32[i], b.u32[i]));
    CHECK_LANES(s32, tlri_vec_equal32(x, y), -(a.u32[i] == b.u32[i]));
    CHECK_LANES(s32, tlri_vec_greater32(x, y), -(a.s32[i] > b.s32[i]));
    CHECK_LANES(u32, tlri_vec_zip_low32(x, y), (i % 2 ? b : a).u32[i / 4 * 4 + i % 4 / 2]);
    CHECK_LANES(u32, tlri_vec_zip_high32(x, y), (i % 2 ? b : a).u32[i / 4 * 4 + i % 4 / 2 + 2]);
    CHECK_LANES(u32, tlri_vec_repeat_even32(x), a.u32[i / 2 * 2]);
    CHECK_LANES(u32, tlri_vec_keep_where32(x, tlri_vec_shift_right32(y, 1)),
                b.u32[i] >> 1 ? a.u32[i] : 0);
    CHECK_LANES(u32, tlri_vec_shift_left32(x, count), a.u32[i] << count);
    CHECK_LANES(u32, tlri_vec_shift_right32(x, count), a.u32[i] >> count);
    uint32_t greater = 0;
    for (int i = 0; i < 8; i++) greater |= (uint32_t)(a.s32[i] > b.s32[i]) << i;
    CHECK(tlri_vec_mask32(tlri_vec_greater32(x, y)) == greater);
}

TLRI_VECTOR_CODE static void check_lanes_of_16(lanes a, lanes b) {
    tlri_vec x = tlri_vec_load(&a), y = tlri_vec_load(&b);
    CHECK_LANES(s16, tlri_vec_sub16(x, y), (int16_t)(a.s16[i] - b.s16[i]));
    CHECK_LANES(s16, tlri_vec_min16(x, y), TLRI_MIN(a.s16[i], b.s16[i]));
    for (int i = 0; i < 16; i++) b.s16[i] &= INT16_MAX;
    CHECK_LANES(s16, tlri_vec_mul_fraction16(x, tlri_vec_load(&b)),
                (a.s16[i] * b.s16[i] + (1 << 14)) >> 15);
}

TLRI_VECTOR_CODE static void check_lanes_of_8(lanes a, lanes b) {
    tlri_reg x = tlri_reg_load(&a), y = tlri_reg_load(&b);
    CHECK_BYTES(tlri_reg_broadcast8(a.s8[0]), a.s8[0]);
    CHECK_BYTES(tlri_reg_add8(x, y), a.s8[i] + b.s8[i]);
    CHECK_BYTES(tlri_reg_min8(x, y), TLRI_MIN(a.s8[i], b.s8[i]));
    CHECK_BYTES(tlri_reg_max8(x, y), TLRI_MAX(a.s8[i], b.s8[i]));
    CHECK_BYTES(tlri_reg_equal8(x, y), -(a.s8[i] == b.s8[i]));
    CHECK_BYTES(tlri_reg_greater8(x, y), -(a.s8[i] > b.s8[i]));
    CHECK_BYTES(tlri_reg_zip_low8(x, y), (i % 2 ? b : a).s8[i / 16 * 16 + i % 16 / 2]);
    CHECK_BYTES(tlri_reg_zip_high8(x, y), (i % 2 ? b : a).s8[i / 16 * 16 + i % 16 / 2 + 8]);
    CHECK_BYTES(tlri_reg_select(tlri_reg_greater8(x, y), x, y), TLRI_MAX(a.s8[i], b.s8[i]));
    uint32_t greater = 0;
    for (int i = 0; i < TLRI_REG_BYTES; i++) greater |= (uint32_t)(a.s8[i] > b.s8[i]) << i;
    CHECK(tlri_reg_mask8(tlri_reg_greater8(x, y)) == greater);

    for (int i = 0; i < 32; i++) b.s8[i] = (int8_t)(b.s8[i] < -64 ? TLRI_NO_LANE : b.s8[i] & 15);
    CHECK_LANES(s8, tlri_vec_shuffle8(tlri_vec_load(&a), tlri_vec_load(&b)),
                b.s8[i] < 0 ? 0 : a.s8[i / 16 * 16 + (size_t)b.s8[i]]);
}

TLRI_VECTOR_CODE static void check_zero_bytes(int low, int high) {
    lanes bytes = {{0}};
    CHECK(tlri_vec_zero_bytes(tlri_vec_load(&bytes), low % 2 ? 1 : -1) == 32 &&
          !tlri_vec_any(tlri_vec_load(&bytes)));
    bytes.s8[low] = (int8_t)(1 << high % 8), bytes.s8[high] = (int8_t)(1 << low % 8);
    CHECK(tlri_vec_zero_bytes(tlri_vec_load(&bytes), 1) == low);
    CHECK(tlri_vec_zero_bytes(tlri_vec_load(&bytes), -1) == 31 - high);
    CHECK(tlri_vec_any(tlri_vec_load(&bytes)));
}

/* Returns the line of the first check that fails, or 0. The processor must have the backend. */
static int check_simd_operations(void) {
    uint64_t state = 1;
    for (int trial = 0; trial < 2000; trial++) {
        lanes a = random_lanes(&state), b = random_lanes(&state);
        check_bitwise(a, b);
        check_halves(a, b, trial % 64);
        check_lanes_of_64(a, b, trial % 64);
        check_lanes_of_32(a, b, trial % 32);
        check_lanes_of_16(a, b);
        check_lanes_of_8(a, b);

        int32_t widest = 0;
        for (int i = 0; i < 16; i++) {
            a.s16[i] &= INT16_MAX, b.s16[i] &= INT16_MAX;
            if (trial % 2 && i != trial / 2 % 16) b.s16[i] = a.s16[i];
            widest = TLRI_MAX(widest, TLRI_ABS(a.s16[i] - b.s16[i]));
        }
        CHECK(tlri_max_difference16(a.s16, b.s16) == widest);
    }
    for (int low = 0; low < TLRI_VECTOR_BYTES; low++) {
        for (int high = low; high < TLRI_VECTOR_BYTES; high++) check_zero_bytes(low, high);
    }
    return first_failed_line;
}
#endif

#endif
