#include "base/integers.h"

#include "base/bits.h"

tlri_divisor tlri_make_divisor(uint32_t divisor) {
    /* The factor is too large by under 1, which 2^30 times over still adds less than 1/divisor. */
    unsigned shift = 31 + (unsigned)tlri_highest_bit(divisor);
    return (tlri_divisor){((UINT64_C(1) << shift) + divisor - 1) / divisor, shift};
}

uint32_t tlri_sqrt(uint64_t value) {
    if (!value) return 0;
    /* Newton's method falls steadily to the root from any guess above it. */
    int half = tlri_highest_bit(value) / 2 + 1;
    uint64_t root = ((UINT64_C(1) << half) + (value >> half)) / 2;
    for (uint64_t next; (next = (root + value / root) / 2) < root;) root = next;
    return (uint32_t)root;
}

#ifdef __SIZEOF_INT128__
int tlri_compare_products(int64_t a, int64_t b, int64_t c, int64_t d) {
    __extension__ __int128 left = (__int128)a * b, right = (__int128)c * d;
    return (left > right) - (left < right);
}
#else
/* The top half of the signed product. */
static int64_t product_high(int64_t a, int64_t b) {
    uint64_t a_low = (uint32_t)a, a_high = (uint64_t)a >> 32;
    uint64_t b_low = (uint32_t)b, b_high = (uint64_t)b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    uint64_t high = a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
    return (int64_t)(high - (a < 0 ? (uint64_t)b : 0) - (b < 0 ? (uint64_t)a : 0));
}

int tlri_compare_products(int64_t a, int64_t b, int64_t c, int64_t d) {
    int64_t left_high = product_high(a, b), right_high = product_high(c, d);
    if (left_high != right_high) return left_high > right_high ? 1 : -1;
    uint64_t left = (uint64_t)a * (uint64_t)b, right = (uint64_t)c * (uint64_t)d;
    return (left > right) - (left < right);
}
#endif
