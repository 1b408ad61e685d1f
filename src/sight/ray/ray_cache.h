/*
 * Remembers short rays of a flat lattice. A ray's cells depend only on how far apart its ends are,
 * and on the kind of cell at its start. So a query traces each such ray once, as a list of
 * differences between cell numbers, and every later line of that shape just reads the list.
 */
#ifndef TLRI_RAY_CACHE_H
#define TLRI_RAY_CACHE_H

#include "sight/ray/lattice_ray.h"

enum {
    TLRI_CACHED_REACH = 20, /* in columns and in rows */
    TLRI_CACHED_SIDE = 2 * TLRI_CACHED_REACH + 1,
    TLRI_MOST_CACHED_RAY_STEPS = 4 * TLRI_CACHED_REACH,
    TLRI_CACHED_STEPS = 1 << 15 /* once these are used, further rays are traced each time */
};

/* One cell of a ray, after its first. lattice_ray.h explains the members. */
typedef struct tlri_cached_step {
    uint32_t cell, beside;            /* less the ray's first cell, modulo 2^32 */
    uint8_t over[2], under[2];        /* the fractions at its entry and its exit */
    uint8_t entry_edge, corner_edges; /* bits of slots; the latter are those of `beside` */
    int8_t diamond_gap;               /* from -2 to 2 */
    uint8_t flags;
} tlri_cached_step;

enum {
    TLRI_STEP_NEXT_TO_START = 1,
    TLRI_STEP_NEXT_TO_END = 2,
    TLRI_STEP_ONLY_TOUCHES = 4,
    TLRI_STEP_AFTER_TIE = 8 /* the line has passed through a corner before this cell */
};

/* It is empty when zeroed. */
typedef struct tlri_ray_cache {
    /* By kind, row, column and nudge: the ray's first step, counted from 1, or 0. */
    uint16_t starts[2][TLRI_CACHED_SIDE][TLRI_CACHED_SIDE][2];
    size_t count;
    tlri_cached_step steps[TLRI_CACHED_STEPS];
} tlri_ray_cache;

extern const tlri_scratch_kind tlri_ray_cache_kind;

/* Returns NULL when memory runs out. */
TLRI_INLINE tlri_ray_cache *tlri_query_ray_cache(tlr_query *query) {
    return tlri_query_scratch(query, &tlri_ray_cache_kind);
}

/* Traces the two nudges between two places, and sets `starts`. Returns false if there is no room.
 */
bool tlri_cache_rays(tlri_ray_cache *cache, const tlr_surface *surface, tlri_place from,
                     tlri_place to, uint16_t starts[2]);

/*
 * Returns the starts of the two nudges, or NULL if they cannot be cached. The rays must meet no
 * border and no seam.
 */
TLRI_INLINE const uint16_t *tlri_cached_rays(tlri_ray_cache *cache, const tlr_surface *surface,
                                             tlri_place from, tlri_place to) {
    uint32_t x = (uint32_t)(to.x - from.x + TLRI_CACHED_REACH);
    uint32_t y = (uint32_t)(to.y - from.y + TLRI_CACHED_REACH);
    if (TLRI_MAX(x, y) >= TLRI_CACHED_SIDE) return NULL;
    tlri_offset parity = surface->lattice.parity;
    uint16_t *starts = cache->starts[(from.x & parity.x) ^ (from.y & parity.y)][y][x];
    return starts[0] || tlri_cache_rays(cache, surface, from, to, starts) ? starts : NULL;
}

#endif
