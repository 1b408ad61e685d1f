#include "gen/plane_noise.h"

#include "gen/order_statistics.h"
#include "world/cell_copy.h"

/* A point of an octave's grid has GRID_BITS of fraction, of which the noise reads FRACTION_BITS. */
enum { GRID_BITS = 32, FRACTION_BITS = 12, FRACTION_ONE = 1 << FRACTION_BITS };

enum { LEAST_SCALE = 4, MOST_SCALE = 4096, FARTHEST_ORIGIN = 1 << 30 };

tlr_status tlri_check_chunk(tlr_world *world, double scale) {
    const tlr_surface *surface = world->surface;
    tlri_offset origin = world->origin;
    tlr_status status = tlri_gen_check(
        world, &(tlri_gen_limit){"the endless scale", scale, LEAST_SCALE, MOST_SCALE}, 1);
    if (status < 0) return status;
    if (surface->info.shape != TLR_RECTANGLE) {
        return TLRI_FAIL(&world->error, TLR_ERROR_UNSUPPORTED,
                         "a chunk of an endless map must be a rectangle that does not wrap");
    }
    if (TLRI_ABS((int64_t)origin.x) > FARTHEST_ORIGIN ||
        TLRI_ABS((int64_t)origin.y) > FARTHEST_ORIGIN) {
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                         "the origin of a chunk must lie within 2^30 cells of 0,0");
    }
    return tlri_check_parity(world, origin, "the origin of a chunk");
}

void tlri_plane_noise_init(tlri_plane_noise *noise, const tlr_surface *surface, uint64_t key,
                           int32_t scale, int32_t finest) {
    /* These are in 65ths, and none lies along an axis of a pattern. */
    static const tlri_offset turns[] = {{56, 33}, {25, 60}, {63, 16}, {39, 52}, {60, 25}};
    const tlri_lattice *lattice = noise->lattice = &surface->lattice;
    int64_t unit_x = tlri_sqrt(((uint64_t)lattice->weight.x << 60) / 12);
    int64_t unit_y = tlri_sqrt(((uint64_t)lattice->weight.y << 60) / 12);
    uint32_t count = 0;
    for (; count < 2 || (count < TLRI_MOST_OCTAVES && scale >> count >= finest); count++) {
        tlri_offset turn = turns[count % TLRI_COUNT_OF(turns)];
        int64_t x = (unit_x << (GRID_BITS - 30 + count)) / scale;
        int64_t y = (unit_y << (GRID_BITS - 30 + count)) / scale;
        noise->octaves[count] = (struct tlri_octave){tlri_hash(key, count),
                                                     {x * turn.x / 65, y * turn.y / 65},
                                                     {-x * turn.y / 65, y * turn.x / 65}};
    }
    noise->octave_count = count;
}

/* The dot product of a grid point's gradient with the offset from that point. */
TLRI_INLINE int32_t slope_from_grid_point(uint64_t key, uint32_t x, uint32_t y, int32_t dx,
                                          int32_t dy) {
    static const int8_t cosines[16] = {64,  59,  45,  24,  0, -24, -45, -59,
                                       -64, -59, -45, -24, 0, 24,  45,  59};
    uint64_t direction = tlri_mix(key ^ ((uint64_t)y << 32 | x)) >> 60;
    return cosines[direction] * dx + cosines[(direction + 12) % 16] * dy;
}

/* Interpolates with the smoothstep of `fraction`. */
TLRI_INLINE int64_t ease_between(int64_t from, int64_t to, int64_t fraction) {
    int64_t share =
        fraction * fraction * (3 * (int64_t)FRACTION_ONE - 2 * fraction) >> 2 * FRACTION_BITS;
    return from + (to - from) * share / FRACTION_ONE;
}

/* Coordinates wrap round 2^64, which is the period of the grid. */
TLRI_INLINE int64_t octave_at(const struct tlri_octave *octave, tlri_plane point) {
    uint64_t u = (uint64_t)point.x * (uint64_t)octave->across[0] +
                 (uint64_t)point.y * (uint64_t)octave->across[1] + octave->key;
    uint64_t v = (uint64_t)point.x * (uint64_t)octave->down[0] +
                 (uint64_t)point.y * (uint64_t)octave->down[1] + (octave->key >> 32);
    uint32_t x = (uint32_t)(u >> GRID_BITS), y = (uint32_t)(v >> GRID_BITS);
    int32_t dx = (int32_t)((uint32_t)u >> (GRID_BITS - FRACTION_BITS));
    int32_t dy = (int32_t)((uint32_t)v >> (GRID_BITS - FRACTION_BITS));
    int64_t rows[2];
    for (uint32_t row = 0; row < 2; row++, dy -= FRACTION_ONE) {
        rows[row] = ease_between(
            slope_from_grid_point(octave->key, x, y + row, dx, dy),
            slope_from_grid_point(octave->key, x + 1, y + row, dx - FRACTION_ONE, dy), dx);
    }
    return ease_between(rows[0], rows[1], dy + 2 * FRACTION_ONE);
}

int32_t tlri_noise_rank_at(const tlri_plane_noise *noise, tlri_place place) {
    /* The measured distribution of the sum: how far above the middle rank each step of it lies. */
    enum { STEP = 1 << 14 };
    static const int32_t above_middle[] = {0,     6561,  12686, 18067, 22508, 26010, 28586, 30390,
                                           31536, 32201, 32539, 32689, 32744, 32761, 32767};
    tlri_plane point = tlri_lattice_centre(noise->lattice, place);
    int64_t sum = 0;
    for (uint32_t i = noise->octave_count; i--;)
        sum = sum / 2 + octave_at(&noise->octaves[i], point);
    int64_t size = TLRI_MIN(TLRI_ABS(sum), (int64_t)(TLRI_COUNT_OF(above_middle) - 1) * STEP - 1);
    const int32_t *ranks = &above_middle[size / STEP];
    int32_t above = ranks[0] + (int32_t)((ranks[1] - ranks[0]) * (size % STEP) / STEP);
    return sum < 0 ? TLRI_RANK_ONE / 2 - 1 - above : TLRI_RANK_ONE / 2 + above;
}
