/*
 * Finds the shortest straight lines (geodesics) between two cells.
 *
 * On a flat world they follow from coordinates, and on a sphere the line is the great circle. A
 * block, a Moebius strip or a Klein bottle is in general unfolded into the
 * plane along every direction at once, by beam tracing, until the goal's centre appears. This
 * resembles the window propagation of Chen and Han, "Shortest paths on a polyhedron" (1990), except
 * that a line never bends at a vertex: a goal in the shadow of a cone point has no geodesic.
 *
 * A breadth-first search from the goal bounds the length by the fewest steps, and prunes the beams
 * that cannot arrive within it. Without holes, a formula (curved/strip_copies.c) or a block's atlas
 * (curved/square_atlas.c) finds a single shortest line much sooner.
 */
#include "sight/ray/geodesics.h"

#include "sight/curved/strip_copies.h"
#include "sight/ray/beam_tracing.h"
#include "sight/ray/ray_buffer.h"
#include "sight/ray/step_search.h"

typedef struct geodesic_search {
    tlri_beam_trace trace; /* first, so that the callback can cast back to this struct */
    tlri_geodesics *found;
    tlr_cell goal;
} geodesic_search;

static bool geodesic_on_hit(tlri_beam_trace *trace, const tlri_ray_target *target,
                            uint64_t distance, tlri_beam_hit hit) {
    geodesic_search *search = (geodesic_search *)trace;
    tlri_geodesics *found = search->found;
    if (target->cell != search->goal) return true;
    if (hit == TLRI_CENTRE_ON_BORDER) {
        tlri_rays rays;
        if (!tlri_rays_to_target(trace->query, trace->chart, target, &rays)) return false;
        if (rays.count == 0) return true;
    }
    if (distance < trace->farthest) found->list.count = 0;
    trace->farthest = distance;
    for (size_t i = 0; i < found->list.count; i++) {
        if (tlri_same_place(found->list.items[i].place, target->place)) return true;
    }
    return TLRI_PUSH(&trace->query->allocator, &found->list, *target);
}

/* Returns false when memory runs out. */
static bool geodesics_by_unfolding(tlr_query *query, tlri_geodesics *found, tlr_cell to) {
    const tlr_surface *surface = found->chart.surface;
    tlri_nearest_copies copies = {.count = 0};
    if (tlri_is_whole_strip(surface)) {
        if (!tlri_find_strip_copies(query, &found->chart, to, &copies)) return false;
    } else if (tlri_has_square_atlas(surface)) {
        const tlri_square_atlas *atlas = tlri_square_atlas_of(surface);
        if (!atlas) return false;
        if (!tlri_atlas_find_copies(atlas, found->chart.start.cell, to, &copies)) copies.count = 0;
    }
    /* Several lines are left to the beams, whose order decides which one an answer names. */
    if (copies.count == 1) {
        tlri_tile goal = {.cell = to, .place = {copies.items[0].x, copies.items[0].y}};
        found->list.items[found->list.count++] = tlri_target_of_tile(&found->chart, goal);
        return true;
    }
    const tlri_step_search *bfs = tlri_search_steps(query, to, UINT32_MAX, found->chart.start.cell);
    if (!bfs) return false;
    uint32_t steps = tlri_steps_to(bfs, found->chart.start.cell);
    if (steps == TLRI_NOT_REACHED) return true;
    geodesic_search search = {
        {query, &found->chart, NULL, tlri_lattice_distance(steps), geodesic_on_hit, bfs},
        found,
        to};
    return tlri_trace_beams(&search.trace);
}

const tlri_geodesics *tlri_find_geodesics(tlr_query *query, tlr_cell from, tlr_cell to) {
    static const tlri_scratch_kind kind = {sizeof(tlri_geodesics), tlri_release_array};
    const tlr_surface *surface = query->world->surface;
    tlri_geodesics *found = tlri_query_scratch(query, &kind);
    tlri_flat_targets flat;
    if (!found || !TLRI_RESERVE(&query->allocator, &found->list, TLRI_COUNT_OF(flat.items)))
        return NULL;
    tlri_chart_cell(&found->chart, surface, from, &found->lattice);
    found->list.count = 0;
    if (surface->info.flat) {
        tlri_targets_of_cell(&found->chart, to, &flat);
        for (size_t i = 0; i < flat.count; i++)
            found->list.items[found->list.count++] = flat.items[i];
    } else if (!found->chart.lattice || from == to) {
        tlri_tile goal = {.cell = to};
        found->list.items[found->list.count++] = tlri_target_of_tile(&found->chart, goal);
    } else if (!geodesics_by_unfolding(query, found, to)) {
        return NULL;
    }
    return found;
}
