/* Runs a check on many seeded mixes of shapes and rules of movement, with edits in between. */
#ifndef TESTS_SWEEP_H
#define TESTS_SWEEP_H

#include "oracles/paths.h"

typedef struct sweep {
    uint64_t seeds; /* TILELORE_SWEEP multiplies them, for a longer run by hand */
    int32_t longest_side;
    bool flat;
    uint32_t features; /* MIX_* */
    void (*check)(rule_mix *mix, tlr_query *query, rng *random);
} sweep;

void run_sweep(sweep plan);

/* The usual number of seeds, times TILELORE_SWEEP. Without that, a sanitizer takes fewer. */
uint64_t sweep_seeds(uint64_t usual);

/* Oracles are slow under a sanitizer, which therefore takes one case in this many of a long list.
 */
#if defined(__has_feature)
#define THINNING (__has_feature(address_sanitizer) ? 7 : 1)
#else
#define THINNING 1
#endif

#endif
