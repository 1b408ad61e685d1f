/*
 * Field of view on a wedge (wedge.h), for any flat world and any rule, up to a distance of 256:
 *
 *   1. window.c gathers the walls around the viewer into lanes.
 *   2. sector_sweep.c finds the rays that no wall stops, and the lit walls.
 *   3. With heights, terrain.c gathers them, and crossings.c, crossings16.c or horizon.c tests the
 *      same rays.
 *   4. This file joins the two answers. The few cells that the lanes leave undecided get a line of
 *      sight each, and window.c stores the result.
 *
 * Among walls a long view seldom gets far, so it is first tried with a short reach.
 */
#include "sight/fov/radius_table.h"
#include "sight/fov/wedge/sectors.h"
#include "sight/fov/wedge/terrain.h"
#include "sight/ray/chart.h"
#include "sight/ray/ray_cache.h"

#if TLRI_HAS_VECTORS

/* A larger wedge has more sectors, so each view uses the smallest that holds it. */
static const int32_t wedge_sizes[] = {9,  13, 17,  25,  33,  49,
                                      65, 97, 129, 161, 209, TLRI_WEDGE_REACH};

typedef struct wedge_scratch {
    tlri_wedge *wedges[TLRI_COUNT_OF(wedge_sizes)];
    TLRI_ARRAY(tlri_lanes32) walls, terrain, window, marks;
    tlri_fov_row rows[TLRI_RADIUS_ROWS];
} wedge_scratch;

static void release_wedge_scratch(void *memory, const tlr_allocator *allocator) {
    wedge_scratch *scratch = memory;
    for (size_t i = 0; i < TLRI_COUNT_OF(wedge_sizes); i++)
        tlri_wedge_destroy(scratch->wedges[i], allocator);
    TLRI_FREE_ALL(allocator, scratch->walls.items, scratch->terrain.items, scratch->window.items,
                  scratch->marks.items);
}

/* Makes room for `wanted` vectors from a cache line's start. An array is cleared when it grows. */
#define RESERVE_LANES(allocator, array, wanted)                                                    \
    ((wanted) + 2 <= (array)->capacity ||                                                          \
     (TLRI_RESERVE(allocator, array, (wanted) + 2) &&                                              \
      memset((array)->items, 0, (array)->capacity * sizeof(tlri_lanes32))))

/* Finds or builds the tables and the room for a reach. Returns false when memory runs out. */
static bool open_view(tlri_wedge_view *view, wedge_scratch *scratch, int32_t reach) {
    const tlr_allocator *allocator = &view->query->allocator;
    const tlri_fov_request *request = view->request;
    const tlri_lattice *lattice = &request->world->surface->lattice;
    size_t size = 0;
    while (wedge_sizes[size] < reach) size++;
    if (!scratch->wedges[size])
        scratch->wedges[size] = tlri_wedge_create(allocator, lattice, wedge_sizes[size]);
    tlri_wedge *wedge = view->wedge = scratch->wedges[size];
    if (!wedge) return false;
    int kind = tlri_kind_at(lattice, (tlri_place){request->at.x, request->at.y}) != lattice->kinds;
    view->images = wedge->images[kind];
    if (!view->images) view->images = tlri_build_wedge_images(wedge, allocator, kind);
    view->least_radii = wedge->least_radii[request->metric];
    if (!view->least_radii) view->least_radii = tlri_build_least_radii(wedge, allocator, request);
    size_t cells = wedge->count + 1;
    size_t window = (size_t)(wedge->stride * (2 * wedge->half.y + 2)) / sizeof(tlri_lanes32);
    if (!view->images || !view->least_radii ||
        !RESERVE_LANES(allocator, &scratch->walls, 2 * cells) ||
        !RESERVE_LANES(allocator, &scratch->window, 4 * window) ||
        !RESERVE_LANES(allocator, &scratch->marks, window)) {
        return false;
    }
    view->reach = reach;
    view->count = wedge->ends[reach];
    view->flags = tlri_align_to_cache_line(scratch->walls.items);
    view->rays = view->flags + cells;
    view->flags[wedge->count] = (tlri_lanes32){{0}};
    view->window = tlri_align_to_cache_line(scratch->window.items);
    view->marks = tlri_align_to_cache_line(scratch->marks.items);
    view->marks += wedge->half.y * wedge->stride + wedge->half.x;
    return true;
}

/* A distance that holds the view, the corners that may light its walls, and no more of the map. */
static int64_t wedge_reach_needed(const tlri_fov_request *request) {
    const tlr_surface *surface = request->world->surface;
    const tlr_surface_info *info = &surface->info;
    const tlri_lattice *lattice = &surface->lattice;
    tlr_coords at = request->at;
    int64_t x = info->wraps_x ? info->width / 2 : TLRI_MAX(at.x, info->width - 1 - at.x);
    int64_t y = info->wraps_y ? info->height / 2 : TLRI_MAX(at.y, info->height - 1 - at.y);
    x = TLRI_MIN(x, 1024) * lattice->pitch.x + 1, y = TLRI_MIN(y, 1024) * lattice->pitch.y + 1;
    uint64_t farthest = (uint64_t)(lattice->weight.x * x * x + lattice->weight.y * y * y);
    int64_t reach = tlri_fov_reach(request);
    if (tlri_lattice_distance((uint64_t)reach) > farthest) reach = tlri_sqrt(farthest / 12) + 1;
    return reach + (lattice->degree == 4);
}

/* The last unit of that reach on squares serves only to light walls, so heights need not read it.
 */
static void drop_corner_ring(tlri_wedge_view *view) {
    if (view->wedge->lattice->degree != 4 || view->reach < 2) return;
    view->count = view->wedge->ends[--view->reach];
}

/* Whether a ray or, under the rule, each ray that stays on the map is among `passing`. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec rays_give_sight(tlri_vec passing, tlri_vec off_map,
                                                      bool needs_both) {
    const tlri_vec both = tlri_vec_broadcast32(TLRI_BOTH_RAYS);
    passing = tlri_vec_and(passing, both);
    tlri_vec any = tlri_vec_greater32(passing, tlri_vec_zero());
    if (!needs_both) return any;
    return tlri_vec_and(any, tlri_vec_equal32(tlri_vec_or(passing, off_map), both));
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec marks_of_cell(const tlri_wedge_view *view, uint32_t cell,
                                                    bool has_heights, bool needs_both) {
    const tlri_vec both = tlri_vec_broadcast32(TLRI_BOTH_RAYS);
    const tlri_vec lit_mark = tlri_vec_broadcast32(TLRI_MARK_LIT);
    const tlri_vec sight_mark = tlri_vec_broadcast32(TLRI_MARK_SIGHT);
    tlri_vec flags = tlri_vec_load(view->flags + cell), rays = tlri_vec_load(view->rays + cell);
    tlri_vec off_map = tlri_vec_and(tlri_vec_shift_right32(rays, TLRI_RAYS_OFF_MAP), both);
    tlri_vec sight = rays_give_sight(rays, off_map, needs_both && view->rule.options->both_rays);
    tlri_vec marks =
        tlri_where_set(tlri_vec_broadcast32(TLRI_MARK_LIT | TLRI_MARK_ABOVE), flags, TLRI_CELL_LIT);
    if (!has_heights) return tlri_vec_or(marks, tlri_vec_and(sight, sight_mark));

    tlri_vec undecided = tlri_where_set(tlri_vec_broadcast32(-1), rays, 1 << TLRI_RAYS_UNDECIDED);
    tlri_vec may_show = tlri_vec_or(undecided, tlri_where_set(lit_mark, flags, TLRI_CELL_WALL));
    marks = tlri_vec_and(tlri_vec_or(marks, tlri_vec_and(sight, may_show)), lit_mark);
    if (!view->wedge->cells[cell].is_target) return marks;
    tlri_vec high = tlri_vec_and_not(rays, tlri_vec_shift_right32(rays, TLRI_RAYS_TOO_LOW));
    tlri_vec only_low = tlri_vec_or(tlri_vec_shift_right32(rays, TLRI_RAYS_ONLY_LOW), off_map);
    tlri_vec above = tlri_vec_or(rays_give_sight(tlri_vec_xor(only_low, both), off_map, needs_both),
                                 tlri_vec_equal32(off_map, both));
    tlri_vec decided =
        tlri_vec_or(tlri_vec_and(rays_give_sight(high, off_map, needs_both), sight_mark),
                    tlri_vec_and(above, tlri_where_set(tlri_vec_broadcast32(TLRI_MARK_ABOVE), flags,
                                                       TLRI_CELL_WALL)));
    return tlri_vec_or(
        marks, tlri_vec_select(undecided, tlri_vec_broadcast32(TLRI_MARK_UNDECIDED), decided));
}

/* Turns `rays` into marks in the window, and returns whether any is undecided. */
TLRI_VECTOR_CODE TLRI_SPECIALISED bool mark_cells(const tlri_wedge_view *given, bool has_heights,
                                                  bool needs_both) {
    const tlri_wedge_view view = *given; /* a copy, which stays in registers */
    const tlri_vec off_map = tlri_vec_broadcast32(TLRI_CELL_OFF_MAP);
    const int32_t radius = view.request->radius;
    const tlri_lanes32 *offsets = view.images->offsets;
    const bool has_eight = view.wedge->lattice->degree == 4;
    tlri_vec all = tlri_vec_zero();
    for (uint32_t first = 1; first < view.count; first += 64) {
        uint64_t marked = 0;
        for (uint32_t i = first; i < TLRI_MIN(first + 64, view.count); i++) {
            if (view.least_radii[i] > radius) continue;
            tlri_vec on_map = tlri_lanes_without(tlri_vec_load(view.flags + i), off_map);
            tlri_vec marks = tlri_vec_and(marks_of_cell(&view, i, has_heights, needs_both), on_map);
            tlri_vec_store(view.rays + i, marks);
            all = tlri_vec_or(all, marks);
            marked |= (uint64_t)tlri_vec_any(marks) << (i - first);
        }
        for (; marked; marked &= marked - 1) {
            uint32_t i = first + (uint32_t)tlri_lowest_bit(marked);
            if (has_eight) {
                tlri_scatter_marks(view.marks, offsets + i, view.rays + i, 8);
            } else {
                tlri_scatter_marks(view.marks, offsets + i, view.rays + i, 6);
            }
        }
    }
    *view.marks = TLRI_MARK_SIGHT;
    return tlri_vec_any(tlri_vec_and(all, tlri_vec_broadcast32(TLRI_MARK_UNDECIDED)));
}

/*
 * marks_of_cell() with heights, where one ray is enough, none leaves the map and all are decided.
 */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec marks_on_bare_ground(tlri_vec flags, tlri_vec rays,
                                                           bool is_target) {
    tlri_vec lit = tlri_vec_shift_right32(flags, 8);
    _Static_assert(TLRI_CELL_LIT >> 8 == TLRI_MARK_LIT, "the flag is the highest that is set");
    if (!is_target) return lit;
    tlri_vec unwalled = tlri_where_set(tlri_vec_broadcast32(TLRI_MARK_LIT), rays, TLRI_BOTH_RAYS);
    tlri_vec high = tlri_vec_and_not(rays, tlri_vec_shift_right32(rays, TLRI_RAYS_TOO_LOW));
    tlri_vec above = tlri_vec_and(
        tlri_vec_greater32(tlri_vec_broadcast32(TLRI_BOTH_RAYS << TLRI_RAYS_ONLY_LOW), rays),
        tlri_vec_broadcast32(TLRI_MARK_ABOVE));
    return tlri_vec_or(
        tlri_vec_or(lit, tlri_where_set(tlri_vec_or(unwalled, above), flags, TLRI_CELL_WALL)),
        tlri_where_set(tlri_vec_broadcast32(TLRI_MARK_SIGHT), high, TLRI_BOTH_RAYS));
}

/* Only in a very long view are so many cells hidden in all lanes that a test for them pays. */
TLRI_VECTOR_CODE TLRI_SPECIALISED void mark_bare_ground(const tlri_wedge_view *given,
                                                        uint32_t lane_count, bool skips_hidden) {
    const tlri_wedge_view view = *given; /* a copy, which stays in registers */
    const int32_t radius = view.request->radius;
    const tlri_lanes32 *offsets = view.images->offsets;
    const tlri_wedge_cell *cells = view.wedge->cells;
    const tlri_vec off_map = tlri_vec_broadcast32(TLRI_CELL_OFF_MAP);
    for (uint32_t i = 1; i < view.count; i++) {
        tlri_vec flags = tlri_vec_load(view.flags + i);
        tlri_vec marks =
            marks_on_bare_ground(flags, tlri_vec_load(view.rays + i), cells[i].is_target);
        tlri_vec_store(view.rays + i, tlri_vec_and(marks, tlri_lanes_without(flags, off_map)));
    }
    for (uint32_t i = 1; i < view.count; i++) {
        if (view.least_radii[i] > radius ||
            (skips_hidden && !tlri_vec_any(tlri_vec_load(view.rays + i))))
            continue;
        if (cells[i].on_axis) {
            tlri_scatter_marks(view.marks, offsets + i, view.rays + i, lane_count);
            continue;
        }
        TLRI_UNROLL(8)
        for (uint32_t lane = 0; lane < lane_count; lane++)
            view.marks[offsets[i].lane[lane]] = (uint8_t)view.rays[i].lane[lane];
    }
    *view.marks = TLRI_MARK_SIGHT;
}

TLRI_VECTOR_CODE static bool mark_view(const tlri_wedge_view *view) {
    enum { VERY_LONG_VIEW = 100 };
    bool has_heights = tlri_uses_heights(view->rule.options);
    bool is_ragged = view->meets_border && !tlri_is_square_grid(view->rule.world->surface);
    if (view->has_bare_ground && !view->rule.needs_both_rays && !is_ragged) {
        bool has_eight = view->wedge->lattice->degree == 4, is_long = view->reach > VERY_LONG_VIEW;
        if (has_eight) {
            mark_bare_ground(view, 8, is_long);
        } else {
            mark_bare_ground(view, 6, is_long);
        }
        return false;
    }
    if (view->rule.needs_both_rays) return mark_cells(view, has_heights, true);
    return has_heights ? mark_cells(view, true, false) : mark_cells(view, false, false);
}

TLRI_VECTOR_CODE static void add_to_all_rays(tlri_wedge_view *view, int32_t bits) {
    view->has_bare_ground = false;
    for (uint32_t i = 0; i < view->count; i++)
        tlri_lanes_add_bits(view->rays + i, tlri_vec_broadcast32(bits));
}

static bool test_cell_tops(tlri_wedge_view *view, const tlri_wedge_terrain *terrain) {
    enum { SHORT_VIEW = 33 }; /* up to this reach, testing every crossing is faster */
    if (terrain->is_level) return true;
    bool by_horizon = tlri_horizon_applies(view, terrain);
    if (tlri_crossings_apply(view, terrain) && (!by_horizon || view->wedge->reach <= SHORT_VIEW))
        return tlri_crossings16_apply(view, terrain) ? tlri_test_crossings16(view, terrain)
                                                     : tlri_test_crossings(view, terrain);
    if (by_horizon) return tlri_sweep_horizon(view, terrain);
    add_to_all_rays(view, 1 << TLRI_RAYS_UNDECIDED);
    return true;
}

static bool test_low_walls(tlri_wedge_view *view, tlri_wedge_terrain *terrain) {
    if (!tlri_gather_edge_tops(view, terrain)) return true;
    if (tlri_crossings_apply(view, terrain)) return tlri_test_edge_crossings(view, terrain);
    add_to_all_rays(view, 1 << TLRI_RAYS_UNDECIDED);
    return true;
}

static bool test_heights(tlri_wedge_view *view, wedge_scratch *scratch) {
    view->has_bare_ground = view->rule.elevation && !view->rule.has_objects;
    if (!view->rule.elevation && !view->rule.has_objects) return true;
    size_t wanted = tlri_terrain_arrays(view->wedge) * ((size_t)view->wedge->count + 1);
    if (!RESERVE_LANES(&view->query->allocator, &scratch->terrain, wanted)) return false;
    tlri_wedge_terrain terrain;
    tlri_gather_terrain(view, tlri_align_to_cache_line(scratch->terrain.items), &terrain);
    if (terrain.viewer != TLRI_SUBMERGED)
        return test_cell_tops(view, &terrain) && test_low_walls(view, &terrain);
    /* A submerged viewer sees only through water, and those targets are now undecided. */
    add_to_all_rays(view, TLRI_ALL_LOW);
    return true;
}

/* Whether the window reaches half way around a wrapped world. */
static bool meets_other_copies(const tlri_wedge_view *view) {
    const tlr_surface_info *info = &view->rule.world->surface->info;
    tlri_offset extent = view->images->extent[view->reach];
    return (info->wraps_x && 2 * extent.x + 1 >= info->width) ||
           (info->wraps_y && 2 * extent.y + 1 >= info->height);
}

/* Only a cell's nearest copies count. With heights, two that are as near are decided together. */
static uint8_t marks_of_copy(const tlri_wedge_view *view, tlri_place place, uint8_t marks) {
    const tlr_surface *surface = view->rule.world->surface;
    tlri_place viewer = {view->request->at.x, view->request->at.y};
    tlri_plane period = tlri_wrap_period(surface);
    tlri_plane apart = tlri_plane_minus(tlri_lattice_centre(&surface->lattice, place),
                                        tlri_lattice_centre(&surface->lattice, viewer));
    int64_t excess = TLRI_MAX(period.x ? 2 * TLRI_ABS(apart.x) - period.x : -1,
                              period.y ? 2 * TLRI_ABS(apart.y) - period.y : -1);
    if (excess > 0) return 0;
    bool is_tied = excess == 0 && tlri_uses_heights(view->rule.options);
    return is_tied ? marks | TLRI_MARK_UNDECIDED : marks;
}

static tlr_status settle_cell(const tlri_wedge_view *view, tlri_place place, uint8_t *marks) {
    const tlri_fov_request *request = view->request;
    bool may_show = *marks & TLRI_MARK_LIT;
    *marks = 0;
    if (!may_show) return TLR_OK;
    tlri_visible_cell cell = {tlri_cell_at(request->world->surface, place, request->at.level), true,
                              0};
    tlr_status status = tlri_filter_flat_view(view->query, &view->rule, request->viewer, &cell);
    if (status == TLR_VISIBLE)
        *marks = cell.has_sight ? TLRI_MARK_SIGHT : TLRI_MARK_LIT | TLRI_MARK_ABOVE;
    return status;
}

/* Settles the marks that the lanes could not. It goes on after a failure, to leave none behind. */
static tlr_status settle_marks(const tlri_wedge_view *view, bool has_copies) {
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    tlri_offset extent = view->images->extent[view->reach];
    tlr_status status = TLR_OK;
    for (int32_t y = -extent.y; y <= extent.y; y++) {
        uint8_t *row = view->marks + y * view->wedge->stride;
        tlri_place first = {view->request->at.x, view->request->at.y + y};
        for (int32_t x = -extent.x; has_copies && x <= extent.x; x++) {
            if (row[x]) row[x] = marks_of_copy(view, (tlri_place){first.x + x, first.y}, row[x]);
        }
        for (int32_t start = -extent.x; start <= extent.x; start += 8) {
            uint64_t undecided = tlri_load_word(row + start) & each_byte * TLRI_MARK_UNDECIDED;
            undecided &= tlri_low_bits(8 * (int64_t)(extent.x + 1 - start));
            for (; undecided; undecided &= undecided - 1) {
                int32_t x = start + tlri_lowest_bit(undecided) / 8;
                if (settle_cell(view, (tlri_place){first.x + x, first.y}, row + x) < 0)
                    status = TLR_ERROR_MEMORY;
            }
        }
    }
    return status;
}

static tlr_status finish_view(tlri_wedge_view *view, wedge_scratch *scratch,
                              tlri_fov_result *seen) {
    if (!test_heights(view, scratch)) return TLRI_OUT_OF_MEMORY(&view->query->error);
    bool has_undecided = mark_view(view);
    bool has_copies = meets_other_copies(view);
    tlr_status status = has_undecided || has_copies ? settle_marks(view, has_copies) : TLR_OK;
    tlri_store_marks(view, scratch->rows, seen);
    return status;
}

/* On triangles the fewest steps around a wrap need not lead to the nearest copy. */
static bool steps_may_pass_half_wrap(const tlri_fov_request *request) {
    const tlr_surface_info *info = &request->world->surface->info;
    int64_t span = 2 * (int64_t)request->radius + 2;
    return info->pattern == TLR_TRIANGLE && request->metric == TLR_METRIC_STEPS &&
           ((info->wraps_x && span >= info->width) || (info->wraps_y && span >= 2 * info->height));
}

bool tlri_try_wedge(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen,
                    tlr_status *status) {
    static const tlri_scratch_kind kind = {sizeof(wedge_scratch), release_wedge_scratch};
    if (!TLRI_USES_SIMD(query) || steps_may_pass_half_wrap(request)) return false;
    tlri_wedge_view view;
    view.query = query, view.request = request;
    tlri_make_flat_rule(&view.rule, request->world, &request->rule);
    if (view.rule.has_objects) view.rule.cache = tlri_query_ray_cache(query);
    int64_t needed = wedge_reach_needed(request);
    bool has_walls = view.rule.walls || view.rule.edges;
    if (!has_walls && needed > TLRI_WEDGE_REACH) return false;
    wedge_scratch *scratch = tlri_query_scratch(query, &kind);
    for (int32_t trial = has_walls ? 17 : TLRI_WEDGE_REACH; scratch; trial = 4 * trial - 3) {
        int64_t reach = needed < 2 * trial ? TLRI_MIN(needed, TLRI_WEDGE_REACH) : trial;
        if (!open_view(&view, scratch, (int32_t)reach)) break;
        tlri_gather_flags(&view);
        tlri_sweep_end end = tlri_sweep_sectors(&view);
        if (end == TLRI_SWEEP_FAILED) break;
        if (end == TLRI_SWEEP_DARK || reach == needed) {
            if (view.reach == needed) drop_corner_ring(&view);
            *status = finish_view(&view, scratch, seen);
            return true;
        }
        if (reach == TLRI_WEDGE_REACH) return false;
    }
    *status = TLRI_OUT_OF_MEMORY(&query->error);
    return true;
}

#else
bool tlri_try_wedge(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen,
                    tlr_status *status) {
    (void)query, (void)request, (void)seen, (void)status;
    return false;
}
#endif
