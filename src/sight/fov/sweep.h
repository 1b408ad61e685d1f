/*
 * The inner loop of shadow masks. It treats the four quarters alike and never branches on a cell,
 * so its vector form is the same few lines for AVX2, NEON and WebAssembly.
 */
#ifndef TLRI_SWEEP_H
#define TLRI_SWEEP_H

#include "sight/fov/fan.h"

/* Rows outward from the viewer. A sweep reads `opaque`, and adds to the other two. */
typedef struct tlri_sweep {
    tlri_quarters opaque[TLRI_FAN_ROWS];
    tlri_quarters touched[TLRI_FAN_ROWS]; /* some of the cell's directions reach it */
    tlri_quarters sighted[TLRI_FAN_ROWS]; /* those of its centre do */
} tlri_sweep;

TLRI_INLINE void *tlri_quarters_at(const tlri_quarters *rows, uint32_t bytes) {
    return (char *)rows + bytes;
}

TLRI_INLINE void tlri_sweep_scalar(tlri_sweep *sweep, const tlri_blade *first,
                                   const tlri_blade *end, const tlri_quarters *columns) {
    for (int lane = 0; lane < 4; lane++) {
        uint64_t alive = UINT64_MAX;
        for (const tlri_blade *blade = first; blade < end && alive; blade++) {
            size_t row = blade->row / sizeof *columns;
            uint64_t bit = columns[blade->column / sizeof *columns].lane[lane];
            sweep->touched[row].lane[lane] |= bit & (0 - (uint64_t)((alive & blade->shadow) != 0));
            sweep->sighted[row].lane[lane] |= bit & (0 - (uint64_t)((alive & blade->centre) != 0));
            alive &= ~blade->shadow | (0 - (uint64_t)((sweep->opaque[row].lane[lane] & bit) == 0));
        }
    }
}

#if defined(__GNUC__)
#define TLRI_SWEEPS_VECTORS 1

typedef uint64_t tlri_lanes __attribute__((vector_size(32), aligned(8), may_alias));

TLRI_INLINE void tlri_sweep_vectors(tlri_sweep *sweep, const tlri_blade *blade,
                                    const tlri_blade *end, const tlri_quarters *columns) {
    enum { BLADES_BETWEEN_CHECKS = 16 };
    tlri_lanes alive = ~(tlri_lanes){0};
    while (blade < end && (alive[0] | alive[1] | alive[2] | alive[3])) {
        const tlri_blade *stop = blade + TLRI_MIN(end - blade, BLADES_BETWEEN_CHECKS);
        for (; blade < stop; blade++) {
            uint32_t row = blade->row;
            tlri_lanes bit = *(tlri_lanes *)tlri_quarters_at(columns, blade->column);
            tlri_lanes opaque = *(tlri_lanes *)tlri_quarters_at(sweep->opaque, row);
            tlri_lanes stops = (tlri_lanes)((opaque & bit) == bit) & blade->shadow;
            tlri_lanes touched = bit & ~(tlri_lanes)((alive & blade->shadow) == 0);
            tlri_lanes sighted = bit & ~(tlri_lanes)((alive & blade->centre) == 0);
            *(tlri_lanes *)tlri_quarters_at(sweep->touched, row) |= touched;
            *(tlri_lanes *)tlri_quarters_at(sweep->sighted, row) |= sighted;
            alive &= ~stops;
        }
    }
}
#else
#define TLRI_SWEEPS_VECTORS 0
#define tlri_sweep_vectors tlri_sweep_scalar
#endif

TLRI_INLINE void tlri_sweep_fan(tlri_sweep *sweep, const tlri_fan *fan, int32_t reach, bool simd) {
    for (size_t word = 0; word < fan->word_count; word++) {
        const tlri_blade *first = fan->blades + fan->first[word];
        const tlri_blade *end = fan->blades + fan->end[word][reach];
        if (simd) {
            tlri_sweep_vectors(sweep, first, end, fan->columns);
        } else {
            tlri_sweep_scalar(sweep, first, end, fan->columns);
        }
    }
}

#endif
