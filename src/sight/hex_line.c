/*
 * An exact hex line, eight ranks at a time. Rank t holds the hexes that lie t side moves from the
 * start, and the line meets at most one of them. With T moves in all, of which L are to the left,
 * divide T + 3 t L by 3 T. The quotient is that hex's moves to the left. The line crosses it if the
 * remainder lies between 0 and 2 T, and touches it if the remainder is one of those.
 */
#include "sight/hex_ray.h"

#if TLRI_HAS_AVX2
#include <immintrin.h>

enum { HEX_MOST_RANKS = 1 << 28 };

typedef struct hex_ranks {
    __m256i quotient, remainder;
} hex_ranks;

TLRI_AVX2 TLRI_INLINE hex_ranks hex_ranks_sum(hex_ranks a, hex_ranks b, __m256i divisor) {
    __m256i sum = _mm256_add_epi32(a.remainder, b.remainder);
    __m256i remainder = _mm256_min_epu32(sum, _mm256_sub_epi32(sum, divisor));
    __m256i carries = _mm256_cmpgt_epi32(sum, remainder);
    return (hex_ranks){_mm256_sub_epi32(_mm256_add_epi32(a.quotient, b.quotient), carries),
                       remainder};
}

/* Ranks 0 to 7, by doubling. `stride` goes in as one rank, and comes out as eight. */
TLRI_AVX2 TLRI_INLINE hex_ranks hex_first_ranks(hex_ranks *stride, __m256i moves, __m256i divisor) {
    const __m256i lanes[] = {_mm256_setr_epi32(0, -1, 0, -1, 0, -1, 0, -1),
                             _mm256_setr_epi32(0, 0, -1, -1, 0, 0, -1, -1),
                             _mm256_setr_epi32(0, 0, 0, 0, -1, -1, -1, -1)};
    hex_ranks ranks = {_mm256_setzero_si256(), moves};
    for (int i = 0; i < 3; i++) {
        hex_ranks part = {_mm256_and_si256(stride->quotient, lanes[i]),
                          _mm256_and_si256(stride->remainder, lanes[i])};
        ranks = hex_ranks_sum(ranks, part, divisor);
        *stride = hex_ranks_sum(*stride, *stride, divisor);
    }
    return ranks;
}

/* Writes the lanes that `keep` names, in order, and may scribble on the 4 places after them. */
TLRI_AVX2 TLRI_INLINE tlr_cell *hex_keep(tlr_cell *cells, __m128i four, unsigned keep) {
    static const int32_t orders[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    __m128i order = _mm_loadu_si128((const __m128i *)orders[keep]);
    _mm_storeu_ps((float *)cells, _mm_permutevar_ps(_mm_castsi128_ps(four), order));
    return cells + _mm_popcnt_u32(keep);
}

TLRI_AVX2 TLRI_INLINE unsigned hex_lanes(__m256i mask) {
    return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(mask));
}

/* Twice a cell's number, and the width more if it lies in a shifted column. */
TLRI_INLINE int32_t hex_doubled(const tlri_hex_ray *ray, tlri_plane place, int64_t width) {
    return (int32_t)(place.x * (2 - ray->halves.x) + place.y * width * (2 - ray->halves.y));
}

TLRI_AVX2 TLRI_INLINE void hex_add_touched(tlri_line_room *room, const tlri_hex_ray *ray,
                                           int32_t level, uint32_t rank, unsigned lanes,
                                           __m256i quotient) {
    int32_t lefts[8];
    _mm256_storeu_si256((__m256i *)lefts, quotient);
    for (; lanes; lanes &= lanes - 1) {
        int lane = tlri_lowest_bit(lanes);
        tlr_cell cell = tlri_hex_ray_cell(room->query->world->surface, ray, level, lefts[lane],
                                          (int64_t)rank + lane - lefts[lane]);
        if (cell != TLR_NO_CELL) room->touched.items[room->touched.count++] = cell;
    }
}

TLRI_AVX2 static bool hex_line_by_ranks(tlri_line_room *room, const tlri_grid_ends *ends) {
    const tlr_surface *surface = room->query->world->surface;
    tlri_hex_ray ray = tlri_hex_ray_of(surface, ends);
    int64_t total = ray.counts[0] + ray.counts[1], width = surface->info.width;
    if (tlri_hex_ray_has_ties(&ray) || total > HEX_MOST_RANKS)
        return tlri_step_hex_line(room, ends);
    if (!tlri_hex_line_reserve(room, &ray)) return false;
    __m256i moves = _mm256_set1_epi32((int32_t)total), zero = _mm256_setzero_si256();
    __m256i twice = _mm256_add_epi32(moves, moves), divisor = _mm256_add_epi32(twice, moves);
    hex_ranks stride = {zero, _mm256_set1_epi32((int32_t)(3 * ray.counts[TLRI_HEX_LEFT]))};
    hex_ranks ranks = hex_first_ranks(&stride, moves, divisor);

    /* Each rank starts as moves to the right alone, and the quotient swaps some for the left. */
    const __m256i lane = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    tlri_plane right = ray.moves[1], swap = {ray.moves[0].x - right.x, ray.moves[0].y - right.y};
    int32_t shifted = (int32_t)ray.start.y & ray.halves.y;
    __m256i rightward = _mm256_set1_epi32(hex_doubled(&ray, right, width));
    __m256i doubled =
        _mm256_add_epi32(_mm256_mullo_epi32(rightward, lane),
                         _mm256_set1_epi32((int32_t)(2 * (int64_t)ends->from + shifted * width +
                                                     (ray.start.x & ray.halves.x))));
    __m256i swapped = _mm256_set1_epi32(hex_doubled(&ray, swap, width));
    __m256i odd =
        _mm256_xor_si256(_mm256_and_si256(lane, _mm256_set1_epi32((int32_t)right.y & ray.halves.y)),
                         _mm256_set1_epi32(shifted));
    __m256i swap_is_odd = _mm256_set1_epi32((int32_t)swap.y & ray.halves.y);

    tlr_cell *cells = room->cells.items;
    for (uint32_t rank = 0; rank < total; rank += 8) {
        __m256i is_odd = _mm256_xor_si256(_mm256_and_si256(ranks.quotient, swap_is_odd), odd);
        __m256i found = _mm256_add_epi32(doubled, _mm256_mullo_epi32(ranks.quotient, swapped));
        found = _mm256_srli_epi32(
            _mm256_sub_epi32(found, _mm256_sign_epi32(_mm256_set1_epi32((int32_t)width), is_odd)),
            1);
        unsigned before_end = _bzhi_u32(255, TLRI_MIN((uint32_t)total - rank, 8));
        unsigned touched =
            before_end & hex_lanes(_mm256_or_si256(_mm256_cmpeq_epi32(ranks.remainder, zero),
                                                   _mm256_cmpeq_epi32(ranks.remainder, twice)));
        unsigned crossed =
            before_end & ~touched & hex_lanes(_mm256_cmpgt_epi32(twice, ranks.remainder));
        cells = hex_keep(cells, _mm256_castsi256_si128(found), crossed & 15);
        cells = hex_keep(cells, _mm256_extracti128_si256(found, 1), crossed >> 4);
        if (TLRI_UNLIKELY(touched))
            hex_add_touched(room, &ray, ends->start.level, rank, touched, ranks.quotient);
        ranks = hex_ranks_sum(ranks, stride, divisor);
        doubled = _mm256_add_epi32(doubled, _mm256_slli_epi32(rightward, 3));
    }
    *cells++ = ends->to;
    room->cells.count = (size_t)(cells - room->cells.items);
    return true;
}
#endif

bool tlri_exact_hex_line(tlri_line_room *room, const tlri_grid_ends *ends) {
#if TLRI_HAS_AVX2
    if (room->query->simd) return hex_line_by_ranks(room, ends);
#endif
    return tlri_step_hex_line(room, ends);
}
