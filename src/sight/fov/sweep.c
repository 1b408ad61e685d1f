#include "sight/fov/sweep.h"

#include "base/bits.h"

#define ALL_DIRECTIONS ((UINT32_C(1) << TLRI_FAN_WORD_BITS) - 1)

static void sweep_word(tlri_sweep *sweep, const tlri_blade *first, const tlri_blade *end) {
    for (int lane = 0; lane < 8; lane += 2) {
        uint32_t alive = ALL_DIRECTIONS;
        for (const tlri_blade *blade = first; blade < end && alive; blade++) {
            size_t row = blade->row / sizeof(tlri_quarters);
            uint32_t bit = blade->bits[lane % 4], *met = sweep->met[row].lane + lane;
            met[TLRI_SIGHTED] |= bit & (0U - ((alive & blade->centre) != 0));
            met[TLRI_TOUCHED] |= bit & (0U - ((alive & blade->shadow) != 0));
            alive &= ~blade->shadow | (0U - ((sweep->opaque[row].lane[lane] & bit) == 0));
        }
    }
}

#if TLRI_HAS_LANES
/* Returns the directions that stay alive. */
TLRI_LANES_CODE TLRI_INLINE tlri_lanes sweep_group(tlri_sweep *sweep, const tlri_blade *blade,
                                                   tlri_lanes alive) {
#pragma GCC unroll 8
    for (int i = 0; i < TLRI_BLADE_GROUP; i++) {
        char *row = (char *)sweep + blade[i].row;
        uint64_t pair = tlri_load_word((const char *)(blade + i) + offsetof(tlri_blade, centre));
        tlri_lanes asked = (tlri_lanes)((tlri_wide_lanes){0} + pair);
        tlri_lanes bit = tlri_lanes_repeat(blade[i].bits),
                   shadow = (tlri_lanes){0} + blade[i].shadow;
        tlri_lanes stopped = tlri_lanes_where(shadow, TLRI_LANES_AT(row) & bit);
        TLRI_LANES_AT(row + sizeof sweep->opaque) |= tlri_lanes_where(bit, alive & asked);
        alive &= ~stopped;
    }
    return alive;
}

TLRI_LANES_CODE static void sweep_in_lanes(tlri_sweep *sweep, const tlri_fan *fan, int32_t reach) {
    for (size_t word = 0; word < fan->word_count; word++) {
        const tlri_blade *blade = fan->blades + fan->first[word];
        const tlri_blade *end = fan->blades + fan->end[reach][word];
        tlri_lanes alive = (tlri_lanes){0} + ALL_DIRECTIONS;
        for (; blade < end && tlri_lanes_any(alive); blade += TLRI_BLADE_GROUP) {
            alive = sweep_group(sweep, blade, alive);
        }
    }
}
#endif

void tlri_sweep_fan(tlri_sweep *sweep, const tlri_fan *fan, int32_t reach, bool simd) {
#if TLRI_HAS_LANES
    if (TLRI_USES_LANES(simd)) {
        sweep_in_lanes(sweep, fan, reach);
        return;
    }
#else
    (void)simd;
#endif
    for (size_t word = 0; word < fan->word_count; word++) {
        sweep_word(sweep, fan->blades + fan->first[word], fan->blades + fan->end[reach][word]);
    }
}

/* A ray along an axis must be clear in both of its quarters. */
static void join_axes(tlri_quarters *met, const tlri_lattice *lattice, int32_t rows) {
    for (int32_t row = 0; row < rows; row += 1 + lattice->parity.y) {
        for (int lane = 0; lane < 8; lane += 4) {
            uint32_t *right = met[row].lane + lane, *left = right + 2;
            *right &= *left >> TLRI_WINDOW_MIDDLE | ~UINT32_C(1);
            *left &= *right << TLRI_WINDOW_MIDDLE | ~(UINT32_C(1) << TLRI_WINDOW_MIDDLE);
        }
    }
    for (int lane = 0; lane < 8; lane += 2) met->lane[lane] &= met->lane[lane ^ 4];
}

void tlri_sweep_rays(tlri_sweep *sweep, const tlri_fan *rays, const tlri_lattice *lattice,
                     int32_t reach, bool simd) {
    int32_t rows = (reach << lattice->parity.x) + 2;
    tlri_quarters beams[TLRI_FAN_ROWS];
    memcpy(beams, sweep->met, (size_t)rows * sizeof *beams);
    memset(sweep->met, 0, (size_t)rows * sizeof *beams);
    tlri_sweep_fan(sweep, rays, reach, simd);
    join_axes(sweep->met, lattice, rows);
    for (int32_t row = 0; row < rows; row++) {
        for (int lane = TLRI_TOUCHED; lane < 8; lane += 2) {
            sweep->met[row].lane[lane] = beams[row].lane[lane];
        }
    }
}
