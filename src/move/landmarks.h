/*
 * Distances from a few far-flung cells of a stored surface, with nothing in the way. Two cells lie
 * at least as far apart as their distances from any landmark differ. That needs no geometry, sees
 * through tunnels and seams, and is exact wherever the shortest way points at a landmark.
 */
#ifndef TLRI_LANDMARKS_H
#define TLRI_LANDMARKS_H

#include "surface/spacing.h"
#include "world/query.h"

enum { TLRI_LANDMARKS = 16 };

/* Cut to INT16_MAX, which keeps the bound true. */
typedef struct tlri_bearings {
    int16_t to[TLRI_LANDMARKS];
} tlri_bearings;

/* For each cell, as in tlri_spacing. */
typedef struct tlri_landmarks {
    tlri_bearings *edges;
    tlri_bearings *steps; /* NULL until a question crosses corners */
    tlr_cell *across; /* made with `steps`: for each half-edge, the cell over the corner after it */
} tlri_landmarks;

/* The query's landmarks, measured on first use. NULL when memory runs out. */
const tlri_landmarks *tlri_landmarks_of(tlr_query *query, bool corners);

/* Compilers unroll the plain loop and then fail to vectorise it. Every x86-64 has SSE2. */
#if TLRI_HAS_SSE2
#include <emmintrin.h>

TLRI_INLINE int64_t tlri_bearings_apart(const tlri_bearings *a, const tlri_bearings *b) {
    __m128i most = _mm_setzero_si128();
    for (int i = 0; i < TLRI_LANDMARKS; i += 8) {
        __m128i here = _mm_loadu_si128((const void *)&a->to[i]),
                there = _mm_loadu_si128((const void *)&b->to[i]);
        most = _mm_max_epi16(most,
                             _mm_max_epi16(_mm_sub_epi16(here, there), _mm_sub_epi16(there, here)));
    }
    most = _mm_max_epi16(most, _mm_srli_si128(most, 8));
    most = _mm_max_epi16(most, _mm_srli_si128(most, 4));
    return _mm_extract_epi16(_mm_max_epi16(most, _mm_srli_si128(most, 2)), 0);
}
#elif TLRI_HAS_NEON
#include <arm_neon.h>

TLRI_INLINE int64_t tlri_bearings_apart(const tlri_bearings *a, const tlri_bearings *b) {
    int16x8_t most = vdupq_n_s16(0);
    for (int i = 0; i < TLRI_LANDMARKS; i += 8) {
        most = vmaxq_s16(most, vabdq_s16(vld1q_s16(&a->to[i]), vld1q_s16(&b->to[i])));
    }
    return vmaxvq_s16(most);
}
#else
TLRI_INLINE int64_t tlri_bearings_apart(const tlri_bearings *a, const tlri_bearings *b) {
    int16_t most = 0;
    for (int i = 0; i < TLRI_LANDMARKS; i++) {
        int16_t ahead = (int16_t)(a->to[i] - b->to[i]), behind = (int16_t)-ahead;
        int16_t apart = (int16_t)TLRI_MAX(ahead, behind);
        most = (int16_t)TLRI_MAX(most, apart);
    }
    return most;
}
#endif

TLRI_INLINE tlri_spacing tlri_landmark_spacing(const tlri_landmarks *landmarks, bool corners,
                                               tlr_cell a, tlr_cell b) {
    int64_t edges = tlri_bearings_apart(&landmarks->edges[a], &landmarks->edges[b]);
    if (!corners) return (tlri_spacing){edges, edges};
    return (tlri_spacing){edges, tlri_bearings_apart(&landmarks->steps[a], &landmarks->steps[b])};
}

#endif
