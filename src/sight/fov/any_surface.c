/*
 * Field of view on any surface: runs general shadowcasting (shadowcast_general.c), and keeps the
 * cells that lie within the radius and, on a curved surface, within the cone.
 */
#include "sight/fov/request.h"
#include "sight/fov/shadowcast_general.h"
#include "sight/ray/chart.h"
#include "sight/ray/flat_sight.h"
#include "surface/disc.h"

static void release_disc(void *disc, const tlr_allocator *allocator) {
    tlri_disc_destroy(disc, allocator);
}

/* Returns a bit for each cell that a king reaches within the radius, or NULL without memory. */
static const uint64_t *gather_king_range(tlr_query *query, const tlri_fov_request *request) {
    static const tlri_scratch_kind kind = {sizeof(tlri_disc), release_disc};
    tlri_disc *disc = tlri_query_scratch(query, &kind);
    if (!disc) return NULL;
    disc->corners = true;
    bool has_memory = tlri_disc_gather(disc, &query->allocator, query->world->surface,
                                       request->viewer, (uint32_t)request->radius);
    return has_memory ? disc->members : NULL;
}

static tlr_status add_curved(tlr_query *query, const tlri_fov_request *request,
                             tlri_fov_result *seen) {
    bool king = request->metric == TLR_METRIC_KING;
    const uint64_t *in_range = king ? gather_king_range(query, request) : NULL;
    if (king && !in_range) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_visible_cells visible;
    uint32_t reach = (uint32_t)request->radius << king;
    tlr_status status = tlri_shadowcast_general(query, request->viewer, reach, &request->rule,
                                                !tlri_cone_is_full(request->cone), &visible);
    for (size_t i = 0; status >= 0 && i < visible.count; i++) {
        tlri_visible_cell found = visible.items[i];
        if (in_range && !tlri_bit(in_range, found.cell)) continue;
        if (i && !tlri_cone_holds(request->cone, found.bearing)) continue;
        tlri_fov_add_cell(seen, found.cell, found.has_sight);
    }
    return status;
}

/*
 * On triangles the direction with the fewest steps need not be the shortest, so each direction
 * around a wrap is tried.
 */
bool tlri_within_radius_across_wraps(const tlri_fov_request *request, tlri_plane period,
                                     tlr_cell cell) {
    const tlr_surface *surface = request->world->surface;
    tlr_coords at = tlri_coords(surface, cell);
    tlri_plane from =
        tlri_lattice_centre(&surface->lattice, (tlri_place){request->at.x, request->at.y});
    tlri_plane to = tlri_lattice_centre(&surface->lattice, (tlri_place){at.x, at.y});
    tlri_plane wrapped = {to.x + (to.x < from.x ? period.x : -period.x),
                          to.y + (to.y < from.y ? period.y : -period.y)};
    return tlri_within_radius(request, from, to) ||
           (period.x && tlri_within_radius(request, from, (tlri_plane){wrapped.x, to.y})) ||
           (period.y && tlri_within_radius(request, from, (tlri_plane){to.x, wrapped.y})) ||
           (period.x && period.y && tlri_within_radius(request, from, wrapped));
}

tlr_status tlri_fov_any_surface(tlr_query *query, const tlri_fov_request *request,
                                tlri_fov_result *seen) {
    const tlr_surface *surface = request->world->surface;
    if (!surface->info.flat) return add_curved(query, request, seen);
    tlri_plane period = tlri_wrap_period(surface);
    tlri_flat_rule rule;
    tlri_make_flat_rule(&rule, request->world, &request->rule);
    tlr_sight_options walls_only = request->rule;
    walls_only.heights = NULL;
    tlri_visible_cells visible;
    tlr_status status = tlri_shadowcast_general(query, request->viewer, tlri_fov_reach(request),
                                                &walls_only, false, &visible);
    for (size_t i = 0; status >= 0 && i < visible.count; i++) {
        tlri_visible_cell found = visible.items[i];
        if (!tlri_within_radius_across_wraps(request, period, found.cell)) continue;
        if (tlri_uses_heights(&request->rule))
            status = tlri_filter_flat_view(query, &rule, request->viewer, &found);
        if (status == TLR_OK || status == TLR_VISIBLE)
            tlri_fov_add_cell(seen, found.cell, found.has_sight);
    }
    return status < 0 ? status : TLR_OK;
}
