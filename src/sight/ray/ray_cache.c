#include "sight/ray/ray_cache.h"

#include "base/invariant.h"

const tlri_scratch_kind tlri_ray_cache_kind = {sizeof(tlri_ray_cache), NULL};

static uint32_t cells_apart(const tlr_surface *surface, tlri_place from, tlri_place to) {
    return (uint32_t)(to.y - from.y) * (uint32_t)surface->info.width + (uint32_t)(to.x - from.x);
}

static void describe_passage(const tlri_lattice_ray *ray, tlri_ray_step step,
                             tlri_cached_step *cached) {
    uint32_t degree = ray->lattice->degree;
    for (int at_exit = 0; at_exit < 2; at_exit++) {
        tlri_fraction fraction = tlri_ray_fraction(ray, step, at_exit, degree);
        TLRI_ASSERT(fraction.over >= 0 && fraction.over < 256 && fraction.under < 256);
        cached->over[at_exit] = (uint8_t)fraction.over;
        cached->under[at_exit] = (uint8_t)fraction.under;
    }
    tlri_plane centre = tlri_ray_centre(ray, step);
    if (tlri_is_next_to(ray->lattice, centre)) cached->flags |= TLRI_STEP_NEXT_TO_START;
    if (tlri_is_next_to(ray->lattice, tlri_plane_minus(centre, ray->direction)))
        cached->flags |= TLRI_STEP_NEXT_TO_END;
    if (tlri_ray_only_touches(ray, step, degree)) cached->flags |= TLRI_STEP_ONLY_TOUCHES;
    int64_t gap = degree == 4 ? tlri_ray_diamond_gap(ray, step) : -2;
    cached->diamond_gap = (int8_t)TLRI_CLAMP(gap, -2, 2);
}

/* Returns whether the other nudge may differ. */
static bool cache_nudge(tlri_ray_cache *cache, const tlr_surface *surface,
                        const tlri_lattice_ray *ray, tlri_ray_step step, tlri_place to) {
    tlri_place from = step.place;
    for (bool met_tie = false, met_diamond = false;;) {
        met_tie |= step.is_tie;
        step = tlri_ray_next(ray, step, surface->lattice.degree);
        tlri_cached_step *cached = &cache->steps[++cache->count];
        *cached =
            (tlri_cached_step){.cell = cells_apart(surface, from, step.place),
                               .beside = cells_apart(surface, from, tlri_ray_beside(ray, step)),
                               .entry_edge = (uint8_t)(1U << step.entry),
                               .corner_edges = (uint8_t)tlri_ray_corner_edges(step),
                               .flags = met_tie ? TLRI_STEP_AFTER_TIE : 0};
        describe_passage(ray, step, cached);
        if (step.place.x == to.x && step.place.y == to.y) return met_tie || met_diamond;
        met_diamond |= TLRI_ABS(cached->diamond_gap) == 1;
    }
}

bool tlri_cache_rays(tlri_ray_cache *cache, const tlr_surface *surface, tlri_place from,
                     tlri_place to, uint16_t starts[2]) {
    if (cache->count + 2 * (size_t)TLRI_MOST_CACHED_RAY_STEPS >= TLRI_CACHED_STEPS) return false;
    uint32_t degree = surface->lattice.degree;
    tlri_lattice_ray ray;
    tlri_lattice_ray_init(&ray, &surface->lattice, from, to, degree);
    starts[0] = starts[1] = (uint16_t)(cache->count + 1);
    if (!cache_nudge(cache, surface, &ray, tlri_ray_enter(&ray, from, 0, 1, degree), to))
        return true;
    starts[1] = (uint16_t)(cache->count + 1);
    cache_nudge(cache, surface, &ray, tlri_ray_enter(&ray, from, 0, -1, degree), to);
    return true;
}
