/*
 * Field of view: the public calls, and the choice of kernel. Every kernel gives the same cells, and
 * run_kernel() takes the first that applies:
 *
 *   lookup_table.c           square grids, with SIMD, up to a radius of 8
 *   simd_rows.c              square grids, with SIMD, up to a radius of 21
 *   shadow_masks.c           flat hexes, and square grids with SIMD, up to a radius of 27
 *   shadowcast_recursive.c   square grids, where walls keep the view within 56 columns
 *   shadowcast_rows.c        square grids, up to a radius of 8,190
 *   target_masks.c           square grids with walls on edges, with SIMD, up to a radius of 14
 *   wedge/wedge_view.c       any flat world and any rule, with SIMD, where light ends within 256
 *   ../curved/               globes, unfolded lattices, and chains of cells
 *   any_surface.c            all else
 *
 * The first five take neither heights, nor walls on edges within the radius.
 *
 * By default a square blocks with its diamond. A square has a "closed corner" if both of its
 * neighbours towards the viewer are walls. Light that reaches such a corner shows those walls, and
 * stops there unless the rule has `peek`:
 *
 *     @ . .
 *     . . #      x has a closed corner
 *     . # x
 */
#include "sight/curved/curved_sight.h"
#include "sight/fov/metric.h"
#include "sight/fov/radius_table.h"
#include "sight/los.h"
#include "sight/ray/edge_walls.h"
#include "sight/ray/flat_sight.h"
#include "sight/ray/ray_cache.h"

typedef struct fov_scratch {
    tlri_fov_result answer;
    tlri_fov_result cone;   /* one of many viewers' views, until it is cut to its cone */
    tlri_fov_result walled; /* a narrow cone, before heights are applied */
    tlri_radius_tables radius_tables;
} fov_scratch;

static void release_fov_scratch(void *memory, const tlr_allocator *allocator) {
    fov_scratch *scratch = memory;
    tlri_fov_result_destroy(&scratch->answer, allocator);
    tlri_fov_result_destroy(&scratch->cone, allocator);
    tlri_fov_result_destroy(&scratch->walled, allocator);
}

/* Returns the scratch with an empty result in it, or NULL when memory runs out. */
TLRI_INLINE fov_scratch *start_result(tlr_query *query) {
    static const tlri_scratch_kind kind = {sizeof(fov_scratch), release_fov_scratch};
    fov_scratch *scratch = tlri_query_scratch(query, &kind);
    return scratch && tlri_fov_result_start(&scratch->answer, query) ? scratch : NULL;
}

/* `options` holds the defaults, and receives the viewer's own. */
TLRI_INLINE tlr_status read_request(tlr_query *query, const tlr_viewer *viewer,
                                    tlr_fov_options *options, tlri_fov_request *request) {
    const tlr_surface *surface = query->world->surface;
    tlr_error *error = &query->error;
    tlr_status status = tlri_check_cell(query->world, viewer->cell, "the viewer", error);
    if (status < 0) return status;
    if (viewer->radius < 0) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the radius must not be negative, and is %d",
                         viewer->radius);
    }
    *request = (tlri_fov_request){.world = query->world,
                                  .viewer = viewer->cell,
                                  .radius = viewer->radius,
                                  .cone = {0, TLRI_HALF_TURN}};
    if (surface->info.flat) request->at = tlri_coords(surface, viewer->cell);
    status = TLRI_READ_OPTIONS(options, viewer->options, error);
    if (status >= 0) status = tlri_read_sight_rule(query, options->sight, &request->rule);
    if (status >= 0 && (options->arc != TLR_NO_ANGLE || options->facing != TLR_NO_ANGLE)) {
        status = tlri_make_cone(options->facing, options->arc, &request->cone, error);
    }
    if (status < 0) return status;
    return tlri_read_metric(&surface->info, options->metric, &request->metric, error);
}

/* Whether the world is flat, and neither heights nor walls on edges can affect the view. */
TLRI_INLINE bool only_cells_block(const tlri_fov_request *request) {
    const tlr_world *world = request->world;
    if (!world->surface->info.flat) return false;
    if (tlri_uses_heights(&request->rule)) return false;
    if (!world->edges[TLRI_SIGHT].count) return true;
    /* Rows of hexes lie closer than 1 apart, and a corner past the radius may light a wall. */
    int64_t reach = request->radius + (int64_t)2;
    if (!tlri_is_square_grid(world->surface)) reach += request->radius / 6;
    return !tlri_may_meet_edges(world, request->at, request->at, reach);
}

/*
 * Shadow masks take time in proportion to the radius, and recursive shadowcasting in proportion to
 * the view. So the latter is faster where many walls keep views small.
 */
TLRI_INLINE bool views_are_small(const tlri_fov_request *request) {
    const tlr_world *world = request->world;
    return request->radius > 16 && world->walls[TLRI_SIGHT].count > world->cell_count / 6;
}

static tlr_status run_general_kernel(tlr_query *query, const tlri_fov_request *request,
                                     tlri_fov_result *seen) {
    if (tlri_try_target_masks(query, request, seen)) return TLR_OK;
    tlr_status status;
    if (request->world->surface->info.flat && tlri_try_wedge(query, request, seen, &status))
        return status;
    if (tlri_try_globe_view(query, request, seen, &status) ||
        tlri_try_chain_view(query, request, seen, &status) ||
        tlri_try_unfolded_view(query, request, tlr_field_of_view, seen, &status)) {
        return status;
    }
    return tlri_fov_any_surface(query, request, seen);
}

/*
 * On level ground with nothing on it, heights hide nothing. The tabletop rule still needs both
 * rays, and lights the same walls unless a ray may graze them.
 */
TLRI_INLINE void drop_idle_heights(tlri_fov_request *request) {
    const tlr_world *world = request->world;
    if (!tlri_uses_heights(&request->rule) || world->elevation.count || world->storeys.height)
        return;
    tlri_flat_rule rule;
    tlri_make_flat_rule(&rule, request->world, &request->rule);
    bool grazes = request->rule.peek && request->rule.whole_squares;
    if (rule.has_objects || !request->world->surface->info.flat || (rule.needs_both_rays && grazes))
        return;
    request->rule.heights = NULL;
    request->rule.both_rays = rule.needs_both_rays;
}

/* On a wrapped world the light of any copy of a cell counts, so no quadrant can be left out. */
static unsigned quadrants_in_cone(const tlri_fov_request *request) {
    const tlr_surface_info *info = &request->world->surface->info;
    if (tlri_cone_is_full(request->cone) || info->wraps_x || info->wraps_y)
        return TLRI_ALL_QUADRANTS;
    unsigned quadrants = 0;
    for (unsigned turns = 0; turns < 4; turns++) {
        if (tlri_cone_meets_quadrant(request->cone, turns * TLRI_QUARTER_TURN))
            quadrants |= tlri_quadrant_bit(turns >= 2, turns == 0 || turns == 3);
    }
    return quadrants;
}

static tlr_status run_kernel(tlr_query *query, fov_scratch *scratch, tlri_fov_request *request,
                             tlri_fov_result *seen) {
    drop_idle_heights(request);
    if (request->world->surface->info.flat)
        request->radius_table = tlri_radius_table_for(&scratch->radius_tables, request);
    if (!only_cells_block(request)) return run_general_kernel(query, request, seen);
    if (tlri_try_lookup_table(query, request, seen) || tlri_try_simd_rows(query, request, seen))
        return TLR_OK;
    bool by_masks = tlri_shadow_masks_apply(query, request);
    unsigned quadrants = quadrants_in_cone(request);
    if (!by_masks || views_are_small(request))
        quadrants = tlri_try_shadowcast_recursive(query, request, quadrants, seen);
    if (!quadrants) return TLR_OK;
    if (!by_masks && !tlri_shadowcast_rows_apply(request))
        return run_general_kernel(query, request, seen);
    bool has_memory = by_masks ? tlri_cast_shadow_masks(query, request, seen)
                               : tlri_shadowcast_rows(query, request, quadrants, seen);
    return has_memory ? TLR_OK : TLRI_OUT_OF_MEMORY(&query->error);
}

TLRI_INLINE bool has_flat_cone(const tlri_fov_request *request) {
    return !tlri_cone_is_full(request->cone) && request->world->surface->info.flat;
}

/*
 * Whether a cone with heights holds so few cells that a line to each is faster than the kernels for
 * heights, which work on all directions at once. A line's time grows with the radius.
 */
TLRI_INLINE bool cone_suits_lines(const tlri_fov_request *request) {
    const tlr_world *world = request->world;
    return has_flat_cone(request) && tlri_uses_heights(&request->rule) &&
           (world->elevation.count || tlri_has_objects(world)) &&
           request->cone.half_arc * ((uint64_t)request->radius + 6) <=
               UINT64_C(5) * TLRI_QUARTER_TURN;
}

/* Finds what walls leave of a cone, and tests the heights on the way to each of those cells. */
static tlr_status add_cone_by_lines(tlr_query *query, fov_scratch *scratch,
                                    const tlri_fov_request *request, tlri_fov_result *seen) {
    tlri_fov_result *walled = &scratch->walled;
    tlri_fov_request walls_only = *request;
    walls_only.rule.heights = NULL;
    tlri_flat_rule rule;
    tlri_make_flat_rule(&rule, request->world, &request->rule);
    rule.cache = tlri_query_ray_cache(query);
    if (!rule.cache || !tlri_fov_result_start(walled, query))
        return TLRI_OUT_OF_MEMORY(&query->error);
    walled->is_final = true;
    tlr_status status = run_kernel(query, scratch, &walls_only, walled);
    if (status < 0) return status;
    tlri_cut_to_cone(walled, query, request->viewer, request->cone);
    if (!tlri_fov_result_finish(walled, query, true)) return TLRI_OUT_OF_MEMORY(&query->error);
    for (size_t i = 0; i < walled->result.count; i++) {
        tlr_cell cell = walled->result.cells[i];
        tlri_visible_cell found = {cell, tlri_bit(walled->in_sight.words, cell), 0};
        status = tlri_filter_flat_view(query, &rule, request->viewer, &found);
        if (status < 0) return status;
        if (status == TLR_VISIBLE) tlri_fov_add_cell(seen, cell, found.has_sight);
    }
    return TLR_OK;
}

/* Adds one view to `seen`, which must be empty if the view has to be cut to a cone. */
TLRI_INLINE tlr_status add_view(tlr_query *query, fov_scratch *scratch, tlri_fov_request *request,
                                tlri_fov_result *seen) {
    TLRI_ASSERT(!has_flat_cone(request) || seen->used_count == 0);
    bool by_lines = cone_suits_lines(request);
    tlr_status status = by_lines ? add_cone_by_lines(query, scratch, request, seen)
                                 : run_kernel(query, scratch, request, seen);
    if (status >= 0 && has_flat_cone(request) && !by_lines)
        tlri_cut_to_cone(seen, query, request->viewer, request->cone);
    if (status >= 0 && request->world->storeys.height)
        status = tlri_fov_other_storeys(query, request, seen);
    return status;
}

tlr_status tlr_field_of_view(tlr_query *query, tlr_cell from, int32_t radius,
                             const tlr_fov_options *options, const tlr_fov **seen) {
    if (seen) *seen = NULL;
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!seen) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "`seen` is NULL");
    tlr_fov_options read = TLR_FOV_OPTIONS;
    tlri_fov_request request;
    tlr_status status = read_request(query, &(tlr_viewer){from, radius, options}, &read, &request);
    if (status < 0) return status;
    fov_scratch *scratch = start_result(query);
    if (!scratch) return TLRI_OUT_OF_MEMORY(&query->error);
    scratch->answer.is_final = !query->world->storeys.height;
    status = add_view(query, scratch, &request, &scratch->answer);
    if (status < 0) return status;
    if (!tlri_fov_result_finish(&scratch->answer, query, read.list)) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }
    *seen = &scratch->answer.result;
    return TLR_OK;
}

static tlr_status add_viewer(tlr_query *query, const tlr_viewer *viewer, fov_scratch *scratch) {
    tlr_fov_options read = TLR_FOV_OPTIONS;
    tlri_fov_request request;
    tlr_status status = read_request(query, viewer, &read, &request);
    if (status < 0) return status;
    bool has_cone = has_flat_cone(&request);
    if (has_cone && !tlri_fov_result_start(&scratch->cone, query))
        return TLRI_OUT_OF_MEMORY(&query->error);
    status = add_view(query, scratch, &request, has_cone ? &scratch->cone : &scratch->answer);
    if (status >= 0 && has_cone) tlri_fov_merge(&scratch->answer, &scratch->cone);
    return status;
}

tlr_status tlr_merge_fields_of_view(tlr_query *query, const tlr_viewer *viewers, size_t count,
                                    tlr_cell_set *visible, tlr_cell_set *explored) {
    if (!query) return TLR_ERROR_ARGUMENT;
    tlr_error *error = &query->error;
    if (count && !viewers) return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "`viewers` is NULL");
    if ((visible && tlri_check_cell_set(query->world, visible, "the visible set", error) < 0) ||
        (explored && tlri_check_cell_set(query->world, explored, "the explored set", error) < 0)) {
        return TLR_ERROR_ARGUMENT;
    }
    fov_scratch *scratch = start_result(query);
    if (!scratch) return TLRI_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        tlr_status status = add_viewer(query, viewers + i, scratch);
        if (status < 0) {
            tlr_error cause = *error;
            return TLRI_FAIL(error, status, "viewers[%lu]: %.400s", (unsigned long)i,
                             cause.message);
        }
    }
    tlr_cell_set_clear(visible);
    if (visible) tlri_fov_copy_to(&scratch->answer, visible);
    if (explored) tlri_fov_copy_to(&scratch->answer, explored);
    return TLR_OK;
}
