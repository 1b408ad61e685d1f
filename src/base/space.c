#include "base/space.h"

#include "base/bits.h"
#include "base/integers.h"

int64_t tlri_length(tlri_vector v) {
    return tlri_sqrt((uint64_t)tlri_dot(v, v));
}

/* value * 2^bits, rounded towards zero. */
static int64_t shifted_evenly(int64_t value, int bits) {
    if (bits >= 0) return value * (INT64_C(1) << bits);
    return value < 0 ? -(-value >> -bits) : value >> -bits;
}

tlri_vector tlri_with_length(tlri_vector v, int64_t length) {
    uint64_t any = (uint64_t)(TLRI_ABS(v.x) | TLRI_ABS(v.y) | TLRI_ABS(v.z));
    if (any == 0) return v;
    int bits = 29 - tlri_highest_bit(any);
    v = (tlri_vector){shifted_evenly(v.x, bits), shifted_evenly(v.y, bits),
                      shifted_evenly(v.z, bits)};
    tlri_vector unit = tlri_vector_times(v, TLRI_TRIG_ONE * TLRI_TRIG_ONE / tlri_length(v));
    return tlri_vector_times(unit, length);
}

tlri_vector tlri_round_axis(int64_t radius, tlri_angle east, int64_t y) {
    return (tlri_vector){tlri_times(radius, tlri_sin(east)), y, tlri_times(radius, tlri_cos(east))};
}
