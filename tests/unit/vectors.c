/* Each function that is written once for each processor, against plain arithmetic. */
#include "base/vector.h"
#include "move/landmarks.h"
#include "support/harness.h"

enum { TRIALS = 2000 };

static void bits_are_found_and_counted(void **state) {
    (void)state;
    for (int low = 0; low < 64; low++) {
        for (int high = low; high < 64; high++) {
            uint64_t run = (UINT64_MAX << low) & (UINT64_MAX >> (63 - high));
            assert_int_equal(tlri_lowest_bit(run), low);
            assert_int_equal(tlri_highest_bit(run), high);
            assert_int_equal(tlri_count_bits(run), high - low + 1);
            assert_int_equal(tlri_count_bits(~run), 63 - high + low);
        }
    }
}

static void bearings_differ_by_their_widest_gap(void **state) {
    (void)state;
    rng random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        tlri_bearings a, b;
        int64_t widest = 0;
        for (int i = 0; i < TLRI_LANDMARKS; i++) {
            a.to[i] = (int16_t)(trial % 2 ? rng_between(&random, 0, INT16_MAX) : INT16_MAX);
            b.to[i] = (int16_t)rng_between(&random, 0, INT16_MAX);
            widest = TLRI_MAX(widest, TLRI_ABS(a.to[i] - b.to[i]));
        }
        assert_int_equal(tlri_bearings_apart(&a, &b), widest);
    }
}

#if TLRI_HAS_VECTORS
typedef union lanes {
    uint8_t u8[32];
    uint32_t u32[8];
    int32_t s32[8];
    uint64_t u64[4];
    int64_t s64[4];
} lanes;

/* Half are extremes, so that lanes are often equal, and often differ in their sign alone. */
static lanes random_lanes(rng *random) {
    static const uint32_t extremes[] = {0, 0, INT32_MAX + 1U, UINT32_MAX};
    lanes made;
    for (int i = 0; i < 8; i++) {
        made.u32[i] = rng_percent(random, 50) ? extremes[rng_below(random, COUNT_OF(extremes))]
                                              : rng_below(random, UINT32_MAX);
    }
    return made;
}

/* `expected` is an expression in the lane's number, i. */
#define ASSERT_LANES(member, vector, expected)                                                     \
    do {                                                                                           \
        lanes got;                                                                                 \
        tlri_vec_store(&got, vector);                                                              \
        for (size_t i = 0; i < COUNT_OF(got.member); i++)                                          \
            assert_true(got.member[i] == (expected));                                              \
    } while (0)

TLRI_VECTOR_CODE static void check_any_lanes(lanes a, lanes b) {
    tlri_vec x = tlri_vec_load(&a), y = tlri_vec_load(&b);
    ASSERT_LANES(u64, tlri_vec_zero(), 0);
    ASSERT_LANES(u64, tlri_vec_and(x, y), a.u64[i] & b.u64[i]);
    ASSERT_LANES(u64, tlri_vec_or(x, y), a.u64[i] | b.u64[i]);
    ASSERT_LANES(u64, tlri_vec_xor(x, y), a.u64[i] ^ b.u64[i]);
    ASSERT_LANES(u64, tlri_vec_without(x, y), a.u64[i] & ~b.u64[i]);
    ASSERT_LANES(u64, tlri_vec_halves(x, y), i < 2 ? a.u64[i] : b.u64[i]);
}

TLRI_VECTOR_CODE static void check_zero_bytes(int low, int high) {
    lanes bytes = {{0}};
    assert_int_equal(tlri_vec_zero_bytes(tlri_vec_load(&bytes), low % 2 ? 1 : -1), 32);
    bytes.u8[low] = (uint8_t)(1 << high % 8), bytes.u8[high] = (uint8_t)(1 << low % 8);
    assert_int_equal(tlri_vec_zero_bytes(tlri_vec_load(&bytes), 1), low);
    assert_int_equal(tlri_vec_zero_bytes(tlri_vec_load(&bytes), -1), 31 - high);
}

TLRI_VECTOR_CODE static void check_lanes_of_64(lanes a, lanes b, int count) {
    tlri_vec x = tlri_vec_load(&a), y = tlri_vec_load(&b);
    tlri_vec counts = tlri_vec_and(y, tlri_vec_all64(63));
    ASSERT_LANES(s64, tlri_vec_by_turns64(a.s64[0], a.s64[1]), a.s64[i % 2]);
    ASSERT_LANES(u64, tlri_vec_between64(x, y), i % 2 ? b.u64[i - 1] : a.u64[i + 1]);
    ASSERT_LANES(u64, tlri_vec_widen64(&a.s32[1]), a.u32[i + 1]);
    ASSERT_LANES(u64, tlri_vec_add64(x, y), a.u64[i] + b.u64[i]);
    ASSERT_LANES(u64, tlri_vec_subtract64(x, y), a.u64[i] - b.u64[i]);
    ASSERT_LANES(u64, tlri_vec_multiply64(x, y), (uint64_t)a.u32[2 * i] * b.u32[2 * i]);
    ASSERT_LANES(u64, tlri_vec_each_up64(x, counts), a.u64[i] << b.u64[i] % 64);
    ASSERT_LANES(u64, tlri_vec_each_down64(x, counts), a.u64[i] >> b.u64[i] % 64);
    ASSERT_LANES(u64, tlri_vec_up64(x, count), a.u64[i] << count);
    ASSERT_LANES(u64, tlri_vec_down64(x, count), a.u64[i] >> count);
    ASSERT_LANES(s64, tlri_vec_equal64(x, y), -(a.u64[i] == b.u64[i]));
    ASSERT_LANES(s64, tlri_vec_greater64(x, y), -(a.s64[i] > b.s64[i]));
    uint32_t greater = 0;
    for (int i = 0; i < 4; i++) greater |= (uint32_t)(a.s64[i] > b.s64[i]) << i;
    assert_int_equal(tlri_vec_bits64(tlri_vec_greater64(x, y)), greater);
}

TLRI_VECTOR_CODE static void check_lanes_of_32(lanes a, lanes b, int count) {
    tlri_vec x = tlri_vec_load(&a), y = tlri_vec_load(&b), odd = tlri_vec_and(y, tlri_vec_all32(1));
    ASSERT_LANES(u32, tlri_vec_add32(x, y), a.u32[i] + b.u32[i]);
    ASSERT_LANES(u32, tlri_vec_subtract32(x, y), a.u32[i] - b.u32[i]);
    ASSERT_LANES(u32, tlri_vec_multiply32(x, y), a.u32[i] * b.u32[i]);
    ASSERT_LANES(u32, tlri_vec_times_bit32(x, odd), a.u32[i] * (b.u32[i] % 2));
    ASSERT_LANES(u32, tlri_vec_least32(x, y), TLRI_MIN(a.u32[i], b.u32[i]));
    ASSERT_LANES(u32, tlri_vec_up32(x, count), a.u32[i] << count);
    ASSERT_LANES(u32, tlri_vec_down32(x, count), a.u32[i] >> count);
    ASSERT_LANES(s32, tlri_vec_equal32(x, y), -(a.u32[i] == b.u32[i]));
    ASSERT_LANES(s32, tlri_vec_greater32(x, y), -(a.s32[i] > b.s32[i]));
    uint32_t greater = 0, order[4], picked[4];
    for (int i = 0; i < 8; i++) greater |= (uint32_t)(a.s32[i] > b.s32[i]) << i;
    assert_int_equal(tlri_vec_bits32(tlri_vec_greater32(x, y)), greater);

    bool high = count % 2;
    for (int i = 0; i < 4; i++) order[i] = b.u32[i] % 4;
    tlri_vec_store_picked32(picked, x, high, order);
    for (int i = 0; i < 4; i++) assert_int_equal(picked[i], a.u32[4 * high + order[i]]);
}

static void vectors_equal_their_lanes(void **state) {
    (void)state;
    if (!tlri_cpu_has_simd()) skip();
    rng random = {2};
    for (int trial = 0; trial < TRIALS; trial++) {
        lanes a = random_lanes(&random), b = random_lanes(&random);
        check_any_lanes(a, b);
        check_lanes_of_64(a, b, trial % 64);
        check_lanes_of_32(a, b, trial % 32);
    }
    for (int low = 0; low < TLRI_VECTOR_BYTES; low++) {
        for (int high = low; high < TLRI_VECTOR_BYTES; high++) check_zero_bytes(low, high);
    }
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_are_found_and_counted),
        cmocka_unit_test(bearings_differ_by_their_widest_gap),
#if TLRI_HAS_VECTORS
        cmocka_unit_test(vectors_equal_their_lanes),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
