#include "support/rounded_line.h"

#include <math.h>
#include <stdlib.h>

typedef struct axial {
    int q, r;
} axial;

static axial axial_of(uint32_t width, tlr_cell cell) {
    int column = (int)(cell % width), row = (int)(cell / width);
    return (axial){column, row - (column >> 1)};
}

/* Far faster than a call to round(), which the baseline should not be blamed for. */
static int nearest(double value) {
    return (int)(value + 65536.5) - 65536;
}

size_t bench_rounded_line(uint32_t width, tlr_cell from, tlr_cell to, tlr_cell *cells) {
    axial a = axial_of(width, from), b = axial_of(width, to);
    int dq = b.q - a.q, dr = b.r - a.r, steps = (abs(dq) + abs(dr) + abs(dq + dr)) / 2;
    double share = steps ? 1.0 / steps : 0;
    for (int i = 0; i <= steps; i++) {
        double q = a.q + 1e-6 + dq * share * i, r = a.r + 1e-6 + dr * share * i, s = -q - r;
        axial hex = {nearest(q), nearest(r)};
        int third = nearest(s);
        double off_q = fabs(hex.q - q), off_r = fabs(hex.r - r), off_s = fabs(third - s);
        if (off_q > off_r && off_q > off_s) {
            hex.q = -hex.r - third;
        } else if (off_r > off_s) {
            hex.r = -hex.q - third;
        }
        cells[i] = (tlr_cell)((hex.r + (hex.q >> 1)) * (int)width + hex.q);
    }
    return (size_t)steps + 1;
}
