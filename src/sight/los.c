/*
 * Line of sight: the public calls, and the choice of kernel.
 *
 * A yes-or-no question on a plain grid goes to Bresenham's line (line/bresenham.c) or its hex form
 * (line/hex_line.c), on any other flat world to ray/flat_sight.c or storeys/storey_sight.c, and on
 * spheres, blocks, strips and bottles to curved/. Every other question finds its rays with
 * ray/rays.c, and tests them with ray/blockers.c or, if heights count, heights/cover.c.
 */
#include "sight/los.h"

#include "sight/curved/curved_sight.h"
#include "sight/line/grid_lines.h"
#include "sight/ray/chart.h"
#include "sight/ray/edge_walls.h"
#include "sight/ray/flat_sight.h"
#include "sight/ray/ray_cache.h"
#include "sight/storeys/storeys.h"

static tlr_status los_answer(tlr_query *query, const tlri_rays *rays,
                             const tlr_sight_options *options, const tlr_sight **why) {
    static const tlri_scratch_kind kind = {sizeof(tlr_sight), NULL};
    if (tlri_uses_heights(options)) return tlri_sight_with_heights(query, rays, options, why);
    tlri_ray_result result = tlri_test_rays(query->world, rays, options);
    if (why) {
        tlr_sight *sight = tlri_query_scratch(query, &kind);
        if (!sight) return TLRI_OUT_OF_MEMORY(&query->error);
        *sight = result.sight;
        if (result.ray && tlri_list_ray(query, result.ray, result.stop, options, sight) < 0) {
            return TLR_ERROR_MEMORY;
        }
        *why = sight;
    }
    return result.sight.visible ? TLR_VISIBLE : TLR_HIDDEN;
}

/*
 * Whether only whole hexes or the diamonds of squares can block between two ends, which it finds.
 * Walls on edges must be so rare that a look for them nearby pays. A ray between hexes strays up to
 * one cell from the box of its ends.
 */
TLRI_INLINE bool los_suits_grid_kernels(const tlr_world *world, const tlr_sight_options *options,
                                        tlr_cell_pair pair, tlri_grid_ends *ends) {
    uint64_t edges = world->edges[TLRI_SIGHT].count;
    if (tlri_uses_heights(options) || edges > world->cell_count / 512) return false;
    if (options->whole_squares && world->surface->info.pattern == TLR_SQUARE) return false;
    return tlri_find_grid_ends(world->surface, pair.a, pair.b, ends) &&
           !(edges && tlri_may_meet_edges(world, ends->start, ends->end, 1));
}

static tlr_status los_by_rays(tlr_query *query, tlr_cell from, tlr_cell to,
                              const tlr_sight_options *options, const tlr_sight **why) {
    tlri_rays rays;
    tlr_status status = tlri_is_between_storeys(query->world, from, to)
                            ? tlri_find_storey_rays(query, from, to, options, &rays)
                            : tlri_find_rays(query, from, to, tlri_uses_heights(options), &rays);
    return status < 0 ? status : los_answer(query, &rays, options, why);
}

static tlr_status los_between_storeys(tlr_query *query, tlr_cell from, tlr_cell to,
                                      const tlr_sight_options *options) {
    const tlr_surface *surface = query->world->surface;
    tlri_flat_rule rule;
    if (!tlri_make_storey_rule(&rule, query, options)) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_verdict verdict =
        tlri_storey_sight(&rule, tlri_coords(surface, from), tlri_coords(surface, to));
    if (verdict == TLRI_NEEDS_RAYS) return los_by_rays(query, from, to, options, NULL);
    return verdict == TLRI_CLEAR ? TLR_VISIBLE : TLR_HIDDEN;
}

tlr_status tlri_sight_between_cells(tlr_query *query, tlr_cell from, tlr_cell to,
                                    const tlr_sight_options *options, const tlr_sight **why) {
    const tlr_world *world = query->world;
    if (why) return los_by_rays(query, from, to, options, why);
    if (tlri_is_between_storeys(world, from, to))
        return los_between_storeys(query, from, to, options);
    tlri_grid_ends ends;
    if (los_suits_grid_kernels(world, options, (tlr_cell_pair){from, to}, &ends)) {
        bool hexes = world->surface->info.pattern == TLR_HEX;
        bool clear =
            !world->walls[TLRI_SIGHT].count || (hexes ? tlri_hex_sight(world, &ends, options)
                                                      : tlri_square_sight(world, &ends, options));
        return clear ? TLR_VISIBLE : TLR_HIDDEN;
    }
    if (tlri_is_sphere(world->surface)) {
        tlri_flat_rule rule;
        tlri_make_flat_rule(&rule, world, options);
        tlri_verdict verdict = tlri_great_circle_sight(&rule, from, to, true);
        if (verdict != TLRI_NEEDS_RAYS) return verdict == TLRI_CLEAR ? TLR_VISIBLE : TLR_HIDDEN;
    }
    if (world->surface->info.flat) {
        tlri_flat_rule rule;
        tlri_make_flat_rule(&rule, world, options);
        rule.cache = tlri_query_ray_cache(query);
        if (!rule.cache) return TLRI_OUT_OF_MEMORY(&query->error);
        tlri_verdict verdict = tlri_flat_sight(&rule, from, to, true);
        if (verdict != TLRI_NEEDS_RAYS) return verdict == TLRI_CLEAR ? TLR_VISIBLE : TLR_HIDDEN;
    }
    tlr_status status;
    if (tlri_try_square_rays(query, from, to, options, &status)) return status;
    return los_by_rays(query, from, to, options, NULL);
}

static tlr_status los_check_pair(tlr_query *query, tlr_cell from, tlr_cell to) {
    tlr_status status = tlri_check_cell(query->world, from, "the viewer", &query->error);
    return status < 0 ? status : tlri_check_cell(query->world, to, "the target", &query->error);
}

tlr_status tlr_line_of_sight(tlr_query *query, tlr_cell from, tlr_cell to,
                             const tlr_sight_options *options, const tlr_sight **why) {
    if (why) *why = NULL;
    if (!query) return TLR_ERROR_ARGUMENT;
    tlr_sight_options rule;
    tlr_status status = tlri_read_sight_rule(query, options, &rule);
    if (status >= 0) status = los_check_pair(query, from, to);
    return status < 0 ? status : tlri_sight_between_cells(query, from, to, &rule, why);
}

tlr_status tlr_line_of_sight_between(tlr_query *query, tlr_point from, tlr_point to, int32_t level,
                                     const tlr_sight_options *options, const tlr_sight **why) {
    if (why) *why = NULL;
    if (!query) return TLR_ERROR_ARGUMENT;
    tlr_sight_options rule;
    tlr_status status = tlri_read_sight_rule(query, options, &rule);
    if (status < 0) return status;
    tlri_rays rays;
    status = tlri_find_rays_between(query, from, to, level, tlri_uses_heights(&rule), &rays);
    return status < 0 ? status : los_answer(query, &rays, &rule, why);
}

bool *tlri_reserve_results(tlr_query *query, size_t count) {
    typedef TLRI_ARRAY(bool) result_array;
    static const tlri_scratch_kind kind = {sizeof(result_array), tlri_release_array};
    result_array *results = tlri_query_scratch(query, &kind);
    return results && TLRI_RESERVE(&query->allocator, results, count) ? results->items : NULL;
}

tlr_status tlr_lines_of_sight(tlr_query *query, const tlr_cell_pair *pairs, size_t count,
                              const tlr_sight_options *options, bool *visible) {
    if (!query) return TLR_ERROR_ARGUMENT;
    if (count && (!pairs || !visible)) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "`pairs` or `visible` is NULL");
    }
    tlr_sight_options rule;
    tlr_status status = tlri_read_sight_rule(query, options, &rule);
    if (status < 0 || count == 0) return status;
    bool *results = tlri_reserve_results(query, count);
    if (!results) return TLRI_OUT_OF_MEMORY(&query->error);
    for (size_t i = 0; i < count; i++) {
        tlr_cell highest = TLRI_MAX(pairs[i].a, pairs[i].b);
        if (highest >= query->world->cell_count) {
            return TLRI_FAIL(&query->error, TLR_ERROR_OFF_MAP,
                             "pair %lu has cell %lu, which is off the map of %lu cells",
                             (unsigned long)i, (unsigned long)highest,
                             (unsigned long)query->world->cell_count);
        }
        status = tlri_sight_between_cells(query, pairs[i].a, pairs[i].b, &rule, NULL);
        if (status < 0) return status;
        results[i] = status == TLR_VISIBLE;
    }
    memcpy(visible, results, count * sizeof *visible);
    return TLR_OK;
}
