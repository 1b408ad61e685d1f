/* Strips that cross a seam, which on a narrow world they do many times. */
#include "sight/fov/strip.h"

uint64_t tlri_strip_load_wrapped(tlri_strip strip, const uint64_t *cells, tlr_cell row) {
    uint64_t bits = 0;
    for (int32_t done = 0, x = strip.column; done < 64; done += strip.width - x, x = 0) {
        bits |= (tlri_bits_from(cells, row + (tlr_cell)x) & tlri_low_bits(strip.width - x)) << done;
    }
    return bits;
}

void tlri_strip_store_wrapped(tlri_strip strip, tlri_seen *seen, tlr_cell row, uint64_t bits,
                              uint64_t in_sight) {
    for (int32_t done = 0, x = strip.column; done < 64; done += strip.width - x, x = 0) {
        uint64_t piece = tlri_low_bits(strip.width - x);
        tlri_seen_add_row(seen, (ptrdiff_t)row + x, bits >> done & piece, in_sight >> done & piece);
    }
}
