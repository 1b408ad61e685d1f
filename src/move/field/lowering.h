/*
 * Which of a cell's eight steps may lower a neighbour, as a 3 by 3 mask. On uneven ground few do,
 * and no branch predictor can tell which. The cell lies inside the rim of a square grid.
 */
#ifndef TLRI_LOWERING_H
#define TLRI_LOWERING_H

#include "move/rules.h"

#if TLRI_HAS_AVX2
#include <immintrin.h>
#endif

/*
 * `here` points at the cell's value. No step has a factor below `least`. `factors`, unless NULL,
 * points at the cell's own among those of the cells that the steps enter.
 */
typedef uint32_t (*tlri_lowering_fn)(const tlr_cost *here, const int32_t *factors, int64_t least,
                                     int32_t width, const tlri_gait *gait, tlr_cost value);

static inline uint32_t tlri_lowering(const tlr_cost *here, const int32_t *factors, int64_t least,
                                     int32_t width, const tlri_gait *gait, tlr_cost value) {
    (void)factors;
    tlr_cost straight = value + gait->straight * least, diagonal = value + gait->diagonal * least;
    const tlr_cost *above = here - width, *below = here + width;
    return (uint32_t)((above[-1] > diagonal) | (above[0] > straight) << 1 |
                      (above[1] > diagonal) << 2 | (here[-1] > straight) << 3 |
                      (here[1] > straight) << 5 | (below[-1] > diagonal) << 6 |
                      (below[0] > straight) << 7 | (below[1] > diagonal) << 8);
}

#if TLRI_HAS_AVX2
TLRI_AVX2 TLRI_INLINE uint32_t tlri_lowering_four(const tlr_cost *here, const int32_t *factors,
                                                  int64_t least, ptrdiff_t first, __m256i lengths,
                                                  __m256i value) {
    __m256i entered = factors
                          ? _mm256_cvtepu32_epi64(_mm_loadu_si128((const void *)&factors[first]))
                          : _mm256_set1_epi64x(least);
    __m256i offered = _mm256_add_epi64(value, _mm256_mul_epu32(entered, lengths));
    __m256i lowers = _mm256_cmpgt_epi64(_mm256_loadu_si256((const void *)&here[first]), offered);
    return (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(lowers));
}

/* The row below has its spare lane on the left, since the world's last cell may be its third. */
TLRI_AVX2 static inline uint32_t tlri_lowering_simd(const tlr_cost *here, const int32_t *factors,
                                                    int64_t least, int32_t width,
                                                    const tlri_gait *gait, tlr_cost value) {
    __m256i straight = _mm256_set1_epi64x(gait->straight),
            diagonal = _mm256_set1_epi64x(gait->diagonal);
    __m256i base = _mm256_set1_epi64x(value);
    uint32_t above = tlri_lowering_four(here, factors, least, -width - 1,
                                        _mm256_blend_epi32(diagonal, straight, 0x0c), base);
    uint32_t beside = tlri_lowering_four(here, factors, least, -1, straight, base);
    uint32_t below = tlri_lowering_four(here, factors, least, width - 2,
                                        _mm256_blend_epi32(diagonal, straight, 0x30), base);
    return (above & 7) | (beside & 5) << 3 | (below & 14) << 5;
}
#endif

#endif
