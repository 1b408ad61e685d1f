/*
 * Fractal gradient noise (Perlin noise) on the endless plane, in integers. A value depends only on
 * the seed and the place, so chunks that are generated apart join without a seam.
 */
#ifndef TLRI_GEN_PLANE_NOISE_H
#define TLRI_GEN_PLANE_NOISE_H

#include "gen/context.h"

enum { TLRI_MOST_OCTAVES = 10 };

typedef struct tlri_plane_noise {
    const tlri_lattice *lattice;
    uint32_t octave_count;
    struct tlri_octave {
        uint64_t key;
        int64_t across[2], down[2]; /* turn and scale the lattice's plane into this octave's grid */
    } octaves[TLRI_MOST_OCTAVES];
} tlri_plane_noise;

/*
 * Checks that a world can be a chunk of an endless map at this scale: a rectangle whose origin
 * keeps the parity of its pattern.
 */
tlr_status tlri_check_chunk(tlr_world *world, double scale);

/* The place of a chunk's cell on the endless map. */
TLRI_INLINE tlri_place tlri_endless_place(const tlr_world *world, tlr_coords at) {
    return (tlri_place){world->origin.x + at.x, world->origin.y + at.y};
}

/* A random number for a place of the endless map. `key` comes from tlri_gen_random(). */
TLRI_INLINE uint64_t tlri_random_at(uint64_t key, tlri_place place) {
    return tlri_hash(key, (uint64_t)(uint32_t)place.y << 32 | (uint32_t)place.x);
}

/*
 * Sets up noise whose largest features are about `scale` cells across. Each further octave is half
 * as large and half as strong, and the last is about `finest` cells across.
 */
void tlri_plane_noise_init(tlri_plane_noise *noise, const tlr_surface *surface, uint64_t key,
                           int32_t scale, int32_t finest);

/* The noise at a place, as a rank: evenly spread from 0 up to TLRI_RANK_ONE. */
int32_t tlri_noise_rank_at(const tlri_plane_noise *noise, tlri_place place);

#endif
