#include "base/real_sqrt.h"

#include <stdint.h>
#include <string.h>

double tlri_real_sqrt(double value) {
    if (!(value > 0)) return 0;
    /* The fast inverse square root: a guess from the bits within 4%, then Newton's method. */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (UINT64_C(0xbfcdd6a18f6a6f55) - bits) / 2;
    double inverse;
    memcpy(&inverse, &bits, sizeof inverse);
    for (int step = 0; step < 3; step++) inverse *= 1.5 - 0.5 * value * inverse * inverse;
    double root = value * inverse;
    return root + 0.5 * inverse * (value - root * root);
}
