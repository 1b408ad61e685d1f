/*
 * Field of view on a sphere of hexes or triangles, by angular intervals.
 *
 *   1. A search from ring to ring gathers the cells in range, and any others that their rays may
 * cross.
 *   2. Each cell gets a bearing from the viewer, and a depth, which is its squared chord. Each
 *      occluder (a wall, a wall on an edge or high ground) gets the interval between the bearings
 *      of its outermost corners.
 *   3. Sixteen targets at a time are compared with the occluders. A cell is the region nearest to
 * its centre, or nearly so. So a ray to a centre meets exactly the cells of less depth whose
 *      intervals hold its bearing.
 *   4. A hidden wall is lit unless the intervals of the walls before it cover its own.
 *
 *                      left
 *                  _.-'  __      a       Target a is in sight, and b is hidden.
 *          eye  <:      |##|   b
 *                  '-._  ''
 *                      right
 *
 * Bearings are computed in floating point, and serve only as a filter. Where two lie within their
 * error, or ground lies between the two heads' heights, exact integers decide.
 */
#include "base/simd/simd.h"
#include "sight/curved/globe/globe.h"

#if TLRI_HAS_VECTORS

static void globe_release(void *memory, const tlr_allocator *allocator) {
    tlri_globe_scratch *scratch = memory;
    TLRI_FREE_ALL(allocator, scratch->is_gathered, scratch->in_sight, scratch->cells.items,
                  scratch->occluders.items, scratch->found.items, scratch->sectors.items,
                  scratch->hidden.items, scratch->heads.items, scratch->columns.items);
}

/* A bit for each of some targets. */
typedef struct globe_lanes {
    uint64_t hidden, maybe_hidden;
} globe_lanes;

/* A comparison: the lanes whose bearings lie in an interval. */
TLRI_SIMD_OP tlri_vec globe_within(tlri_vec bearings, const tlri_globe_interval *interval) {
    return tlri_vec_greater32(tlri_vec_broadcast32(interval->width),
                              tlri_vec_sub32(bearings, tlri_vec_broadcast32(interval->left)));
}

/* Eight targets, and comparisons for what the occluders so far have done to them. */
typedef struct globe_targets {
    tlri_vec bearings, depths;
    tlri_vec low, high; /* of the two heads */
    tlri_vec hidden, maybe_hidden;
} globe_targets;

TLRI_VECTOR_CODE TLRI_INLINE globe_targets globe_load_targets(const tlri_globe_view *view,
                                                              size_t first, bool has_heights) {
    const tlri_vec zero = tlri_vec_zero(), eye = tlri_vec_broadcast32(view->head);
    tlri_vec heads = has_heights ? tlri_vec_load(view->scratch->heads.items + first) : zero;
    return (globe_targets){tlri_vec_load(view->points.bearings + first),
                           tlri_vec_load(view->points.depths + first),
                           tlri_vec_min32(heads, eye),
                           tlri_vec_max32(heads, eye),
                           zero,
                           zero};
}

TLRI_VECTOR_CODE TLRI_INLINE void globe_occlude(globe_targets *targets,
                                                const tlri_globe_occluder *at, bool has_heights) {
    tlri_vec behind = tlri_vec_greater32(targets->depths, tlri_vec_broadcast32(at->depth));
    tlri_vec maybe = tlri_vec_and(behind, globe_within(targets->bearings, &at->outer));
    tlri_vec sure = globe_within(targets->bearings, &at->inner);
    if (has_heights) {
        maybe = tlri_vec_and(maybe,
                             tlri_vec_greater32(tlri_vec_broadcast32(at->highest), targets->low));
        sure = tlri_vec_and(sure, tlri_vec_greater32(tlri_vec_broadcast32(at->top), targets->high));
    }
    targets->maybe_hidden = tlri_vec_or(targets->maybe_hidden, maybe);
    targets->hidden = tlri_vec_or(targets->hidden, tlri_vec_and(maybe, sure));
}

/* Tests a batch of targets against the first `count` occluders. */
TLRI_VECTOR_CODE TLRI_INLINE globe_lanes globe_test_lanes(const tlri_globe_view *view, size_t first,
                                                          size_t count, bool has_heights) {
    const tlri_globe_scratch *scratch = view->scratch;
    const uint32_t *bearings = view->points.bearings + first;
    globe_targets a = globe_load_targets(view, first, has_heights);
    globe_targets b = globe_load_targets(view, first + TLRI_GLOBE_LANES, has_heights);
    for (size_t start = 0; start < count; start += 64) {
        const uint64_t *sectors = scratch->sectors.items[start / 64].occluders;
        uint64_t near = 0;
        for (size_t i = 0; i < TLRI_GLOBE_BATCH; i++)
            near |= sectors[bearings[i] >> TLRI_GLOBE_SECTOR_SHIFT];
        for (near &= tlri_low_bits((int64_t)(count - start)); near; near &= near - 1) {
            const tlri_globe_occluder *at =
                &scratch->occluders.items[start + (size_t)tlri_lowest_bit(near)];
            globe_occlude(&a, at, has_heights);
            globe_occlude(&b, at, has_heights);
        }
    }
    return (globe_lanes){tlri_vec_mask32(a.hidden) | tlri_vec_mask32(b.hidden) << TLRI_GLOBE_LANES,
                         tlri_vec_mask32(a.maybe_hidden) | tlri_vec_mask32(b.maybe_hidden)
                                                               << TLRI_GLOBE_LANES};
}

/* Tests up to 64 targets. `count` rises past the occluders that may lie before any of them. */
TLRI_VECTOR_CODE static globe_lanes globe_test_word(const tlri_globe_view *view, size_t first,
                                                    size_t *count) {
    const tlri_globe_scratch *scratch = view->scratch;
    size_t targets = TLRI_MIN(view->in_range - first, 64);
    int32_t deepest = 0;
    for (size_t i = 0; i < targets; i++)
        deepest = TLRI_MAX(deepest, view->points.depths[first + i]);
    while (*count < scratch->occluders.count &&
           scratch->occluders.items[*count].least_depth < deepest)
        ++*count;
    bool has_heights = view->rule.elevation || view->rule.has_objects;
    globe_lanes word = {0, 0};
    for (size_t i = 0; i < targets; i += TLRI_GLOBE_BATCH) {
        globe_lanes lanes = has_heights ? globe_test_lanes(view, first + i, *count, true)
                                        : globe_test_lanes(view, first + i, *count, false);
        word.hidden |= lanes.hidden << i, word.maybe_hidden |= lanes.maybe_hidden << i;
    }
    word.hidden |= ~tlri_low_bits((int64_t)targets);
    return word;
}

/*
 * Judges the line to a target by the few occluders that may stand in its way, or leaves it to a
 * walk along the whole line.
 */
TLRI_VECTOR_CODE static tlri_verdict globe_test_suspects(const tlri_globe_view *view, size_t target,
                                                         bool tests_walls) {
    enum { MOST_SUSPECTS = 16 };
    const tlri_globe_scratch *scratch = view->scratch;
    const tlr_cell cell = scratch->cells.items[target].cell;
    if (view->rule.has_objects && tlri_may_hide_itself(view->rule.world, cell))
        return TLRI_NEEDS_RAYS;
    const uint32_t bearing = view->points.bearings[target];
    const int32_t depth = view->points.depths[target];
    const bool has_heights = view->rule.elevation || view->rule.has_objects;
    const int32_t low = has_heights ? TLRI_MIN(view->head, scratch->heads.items[target]) : 0;
    tlr_cell suspects[MOST_SUSPECTS];
    size_t count = 0;
    for (size_t word = 0; word < scratch->sectors.count; word++) {
        uint64_t near = scratch->sectors.items[word].occluders[bearing >> TLRI_GLOBE_SECTOR_SHIFT];
        for (; near; near &= near - 1) {
            const tlri_globe_occluder *at =
                &scratch->occluders.items[64 * word + (size_t)tlri_lowest_bit(near)];
            bool is_suspect = (at->depth < depth) & (at->highest > low) &
                              ((int32_t)(bearing - (uint32_t)at->outer.left) < at->outer.width);
            if (count == MOST_SUSPECTS || (at->slot != TLRI_GLOBE_WHOLE_CELL && is_suspect))
                return TLRI_NEEDS_RAYS;
            suspects[count] = at->cell;
            count += is_suspect;
        }
    }
    if (!count) return TLRI_CLEAR;
    return tlri_great_circle_past(&view->rule, view->request->viewer, cell, tests_walls, suspects,
                                  count);
}

/* An exact line of sight. With `tests_walls` false, the target is a wall and heights count. */
static tlr_status globe_line(const tlri_globe_view *view, size_t target, bool tests_walls) {
    tlr_cell viewer = view->request->viewer, cell = view->scratch->cells.items[target].cell;
    const tlr_sight_options *options = view->rule.options;
    tlri_verdict verdict = globe_test_suspects(view, target, tests_walls);
    if (verdict == TLRI_NEEDS_RAYS)
        verdict = tlri_great_circle_sight(&view->rule, viewer, cell, tests_walls);
    if (verdict != TLRI_NEEDS_RAYS) return verdict == TLRI_CLEAR ? TLR_VISIBLE : TLR_HIDDEN;
    if (tlri_uses_heights(options)) {
        tlri_visible_cell entry = {cell, tests_walls, 0};
        tlr_status status = tlri_filter_by_heights(view->query, viewer, options, &entry);
        return status == TLR_VISIBLE && entry.has_sight != tests_walls ? TLR_HIDDEN : status;
    }
    tlri_rays rays;
    tlr_status status = tlri_find_rays(view->query, viewer, cell, false, &rays);
    if (status < 0) return status;
    return tlri_test_rays(view->rule.world, &rays, options).sight.visible ? TLR_VISIBLE
                                                                          : TLR_HIDDEN;
}

TLRI_INLINE bool globe_is_in_cone(const tlri_globe_view *view, tlr_cell cell) {
    if (tlri_cone_is_full(view->request->cone) || cell == view->request->viewer) return true;
    tlri_vector centre = tlri_widen(view->surface->geometry.centres[cell]);
    return tlri_cone_holds_direction(&view->cone, tlri_dot(view->cone_axes.ahead, centre),
                                     tlri_dot(view->cone_axes.right, centre));
}

/* Fills `hidden`. */
TLRI_VECTOR_CODE static tlr_status globe_test_targets(const tlri_globe_view *view) {
    bool checks_all = view->rule.has_objects || !tlri_cone_is_full(view->request->cone);
    for (size_t first = 0, count = 0; first < view->in_range; first += 64) {
        const tlri_globe_cell *cells = view->scratch->cells.items + first;
        globe_lanes word = globe_test_word(view, first, &count);
        for (uint64_t left = (checks_all ? UINT64_MAX : word.maybe_hidden) & ~word.hidden; left;
             left &= left - 1) {
            int bit = tlri_lowest_bit(left);
            tlr_cell cell = cells[bit].cell;
            tlr_status status = globe_is_in_cone(view, cell) ? TLR_VISIBLE : TLR_HIDDEN;
            if (status == TLR_VISIBLE &&
                ((word.maybe_hidden >> bit & 1) ||
                 (view->rule.has_objects && tlri_may_hide_itself(view->rule.world, cell)))) {
                status = globe_line(view, first + (size_t)bit, true);
            }
            if (status < 0) return status;
            word.hidden |= (uint64_t)(status == TLR_HIDDEN) << bit;
        }
        view->scratch->hidden.items[first / 64] = word.hidden;
    }
    return TLR_OK;
}

/* Collects the cells in sight into whole words first, which is faster than adding each. */
TLRI_VECTOR_CODE static void globe_add_targets(const tlri_globe_view *view, tlri_fov_result *seen) {
    uint64_t *in_sight = view->scratch->in_sight;
    tlr_cell least = view->request->viewer, most = least;
    for (size_t first = 0, end = view->in_range; first < end; first += 64) {
        const tlri_globe_cell *cells = view->scratch->cells.items + first;
        for (uint64_t left = ~view->scratch->hidden.items[first / 64]; left; left &= left - 1) {
            tlr_cell cell = cells[tlri_lowest_bit(left)].cell;
            tlri_set_bit(in_sight, cell);
            least = TLRI_MIN(least, cell), most = TLRI_MAX(most, cell);
        }
    }
    for (uint32_t word = least / 64; word <= most / 64; word++) {
        if (!in_sight[word]) continue;
        tlri_fov_add_word(seen, (ptrdiff_t)word, in_sight[word], in_sight[word]);
        in_sight[word] = 0;
    }
}

/* A bit for each of 64 occluders from `first` that is a wall in range, and is hidden. */
TLRI_INLINE uint64_t globe_hidden_walls(const tlri_globe_view *view, size_t first) {
    const tlri_globe_scratch *scratch = view->scratch;
    uint64_t hidden = 0;
    for (uint64_t left = scratch->sectors.items[first / 64].walls; left; left &= left - 1) {
        size_t i = first + (size_t)tlri_lowest_bit(left);
        if (i >= scratch->found.count || scratch->found.items[i] >= view->in_range) break;
        hidden |= (uint64_t)tlri_bit(scratch->hidden.items, scratch->found.items[i]) << (i - first);
    }
    return hidden;
}

TLRI_VECTOR_CODE static tlr_status globe_add_lit_walls(const tlri_globe_view *view,
                                                       tlri_fov_result *seen) {
    const tlri_globe_scratch *scratch = view->scratch;
    for (size_t first = 0; first < scratch->found.count; first += 64) {
        for (uint64_t left = globe_hidden_walls(view, first); left; left &= left - 1) {
            size_t i = first + (size_t)tlri_lowest_bit(left);
            const tlri_globe_occluder *wall = &scratch->occluders.items[i];
            if (!globe_is_in_cone(view, wall->cell) || !tlri_globe_is_lit(view, wall)) continue;
            tlr_status status = tlri_uses_heights(view->rule.options)
                                    ? globe_line(view, scratch->found.items[i], false)
                                    : TLR_VISIBLE;
            if (status < 0) return status;
            if (status == TLR_VISIBLE) tlri_fov_add_cell(seen, wall->cell, false);
        }
    }
    return TLR_OK;
}

/* Returns as tlri_globe_gather() does. */
static tlr_status globe_run(tlri_globe_view *view, tlri_fov_result *seen) {
    tlri_globe_scratch *scratch = view->scratch;
    if (!scratch->in_sight) {
        scratch->in_sight =
            tlri_alloc_zero(&view->query->allocator, tlri_words_for(view->surface->info.cell_count),
                            sizeof(uint64_t));
    }
    tlr_status status = scratch->in_sight ? tlri_globe_gather(view) : TLR_ERROR_MEMORY;
    if (status < 0) return status;
    tlri_chart_cell(&view->chart, view->surface, view->request->viewer, NULL);
    if (!tlri_cone_is_full(view->request->cone)) {
        view->cone_axes = tlri_chart_bearing_axes(&view->chart);
        view->cone = tlri_filter_of_cone(view->request->cone);
    }
    if (!tlri_globe_find_intervals(view)) return TLR_ERROR_MEMORY;
    status = globe_test_targets(view);
    if (status < 0) return status;
    globe_add_targets(view, seen);
    return globe_add_lit_walls(view, seen);
}

bool tlri_try_globe_view(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen,
                         tlr_status *status) {
    static const tlri_scratch_kind kind = {sizeof(tlri_globe_scratch), globe_release};
    const tlr_surface *surface = request->world->surface;
    if (!TLRI_USES_SIMD(query) || !tlri_is_sphere(surface) || surface->info.pattern == TLR_SQUARE ||
        surface->geometry.mean_step < TLRI_GLOBE_LEAST_STEP) {
        return false;
    }
    tlri_globe_view view = {.query = query, .request = request, .surface = surface};
    tlri_make_flat_rule(&view.rule, request->world, &request->rule);
    if (view.rule.has_objects && tlri_encloses_unit(request->world, request->viewer)) return false;
    view.eye = surface->geometry.centres[request->viewer];
    view.head = tlri_elevation(request->world, request->viewer) + view.rule.heights.eye;
    view.margin =
        (float)surface->geometry.mean_step / (surface->info.pattern == TLR_HEX ? 8.F : 1.F);
    view.scratch = tlri_query_scratch(query, &kind);
    *status = view.scratch ? globe_run(&view, seen) : TLR_ERROR_MEMORY;
    if (*status == TLR_ERROR_MEMORY) *status = TLRI_OUT_OF_MEMORY(&query->error);
    return *status != TLR_ERROR_UNSUPPORTED;
}
#else
bool tlri_try_globe_view(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen,
                         tlr_status *status) {
    (void)query, (void)request, (void)seen, (void)status;
    return false;
}
#endif
