/*
 * Viewshed by a horizon sweep with exact rays where it is unsure, for the geometric rule. Horizon
 * sweeps such as "R2" and "XDraw" (Franklin and Ray, 1994) interpolate, and so are approximate.
 * Ours keeps bounds instead.
 *
 * The wedge is split into narrow bundles of rays. The sweep follows a bundle outward, and keeps
 *
 *   - the horizon: the steepest slope that is hidden for every ray of the bundle, which comes from
 *     the cells that cover the bundle's whole width;
 *   - the ceiling: the steepest slope that any cell may hide for any of its rays.
 *
 *                    _ . - '     the ceiling: a target above it is in sight
 *          _ . - '  _ . - '      the horizon: a target below it is hidden
 *       @ : . - #'
 *       |   _#_/ \____
 *
 * A target between the two is tested against the suspects, which are the few cells that may be
 * steeper than it. The ceiling of each group of 8 cells finds them quickly. Slopes are rounded
 * outward and serve only as bounds. A suspect is tested in exact integers.
 */
#include "sight/fov/wedge/bundle_table.h"
#include "sight/fov/wedge/terrain.h"

#if TLRI_HAS_VECTORS

enum { MOST_HORIZON_HEIGHT = 1 << 19 }; /* so that a height times a denominator fits 31 bits */

/* Bounds on the slope that a cell hides. They share a cache line. */
typedef struct slope_bounds {
    tlri_lanes32 upper, lower;
} slope_bounds;

/* Bounds on the slope to a target's head. `least` is INT32_MAX where it cannot show anyway. */
typedef struct target_slopes {
    tlri_lanes32 least, most;
} target_slopes;

typedef struct horizon_sweep {
    const tlri_wedge_view *view;
    const tlri_inverse_depths *inverses;
    const tlri_lanes32 *tops, *heads;
    slope_bounds *slopes;
    target_slopes *targets;
    int shift; /* of the inverse depths, so that slopes fit their lanes */
    bool has_corners;
} horizon_sweep;

bool tlri_horizon_applies(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain) {
    return view->rule.heights.rule == TLR_HEIGHTS_GEOMETRIC && !terrain->has_obscurance &&
           terrain->greatest < MOST_HORIZON_HEIGHT;
}

/* A slope is at least this, and at most this plus |height|. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec least_slope(tlri_vec height, uint32_t inverse, int shift) {
    tlri_vec slope = tlri_vec_mul32(height, tlri_vec_broadcast32((int32_t)(inverse >> shift)));
    return tlri_vec_add32(slope, tlri_vec_min32(height, tlri_vec_zero()));
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec greatest_slope(tlri_vec height, uint32_t inverse, int shift) {
    tlri_vec slope = tlri_vec_mul32(height, tlri_vec_broadcast32((int32_t)(inverse >> shift)));
    return tlri_vec_add32(slope, tlri_vec_max32(height, tlri_vec_zero()));
}

TLRI_VECTOR_CODE static void bound_slopes(horizon_sweep sweep) {
    const tlri_wedge_view view = *sweep.view;
    for (uint32_t i = 1; i < view.count; i++) {
        tlri_inverse_depths inverse = sweep.inverses[i];
        tlri_vec top = tlri_vec_load(sweep.tops + i), flags = tlri_vec_load(view.flags + i);
        tlri_vec on_map = tlri_lanes_without(flags, tlri_vec_broadcast32(TLRI_CELL_OFF_MAP));
        tlri_vec_store(&sweep.slopes[i].lower,
                       tlri_vec_select(on_map, least_slope(top, inverse.centre, sweep.shift),
                                       tlri_vec_broadcast32(INT32_MAX)));
        tlri_vec rise = tlri_vec_load(sweep.heads + i);
        tlri_vec least = least_slope(rise, inverse.centre, sweep.shift);
        tlri_vec_store(&sweep.targets[i].most, greatest_slope(rise, inverse.centre, sweep.shift));
        tlri_vec_store(&sweep.targets[i].least,
                       tlri_vec_select(tlri_lanes_that_cannot_show(&view, i),
                                       tlri_vec_broadcast32(INT32_MAX), least));
        /* A ray that cuts a wall is as high as the square beside it. */
        for (int last = 0; last < 2 && sweep.has_corners && view.rule.walls; last++) {
            uint32_t beside = view.wedge->cells[i].beside[last];
            if (beside >= view.count) continue;
            tlri_vec is_open = tlri_lanes_without(flags, tlri_vec_broadcast32(TLRI_CELL_WALL));
            top = tlri_vec_select(is_open, top,
                                  tlri_vec_max32(top, tlri_vec_load(sweep.tops + beside)));
        }
        tlri_vec_store(&sweep.slopes[i].upper,
                       tlri_vec_max32(greatest_slope(top, inverse.near, sweep.shift),
                                      greatest_slope(top, inverse.far, sweep.shift)));
    }
}

/* The fractions at which a ray enters and leaves a cell. */
typedef struct cell_passage {
    tlri_fraction enter, leave;
} cell_passage;

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec is_above_line(tlri_vec top, tlri_vec rise, tlri_fraction at) {
    return tlri_vec_greater32(tlri_vec_mul32(top, tlri_vec_broadcast32((int32_t)at.under)),
                              tlri_vec_mul32(rise, tlri_vec_broadcast32((int32_t)at.over)));
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec blocks_passage(const horizon_sweep *sweep, uint32_t cell,
                                                     tlri_vec rise, cell_passage passage) {
    tlri_vec top = tlri_vec_load(sweep->tops + cell);
    return tlri_vec_or(is_above_line(top, rise, passage.enter),
                       is_above_line(top, rise, passage.leave));
}

/* The bits of `rays` that a cell sets, where some nudges pass through it. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec bits_of_passage(const horizon_sweep *sweep, uint32_t cell,
                                                      tlri_vec rise, cell_passage passage,
                                                      int32_t nudges) {
    return tlri_vec_and(
        tlri_vec_broadcast32(nudges << TLRI_RAYS_TOO_LOW | nudges << TLRI_RAYS_ONLY_LOW),
        blocks_passage(sweep, cell, rise, passage));
}

/* The same where they cut its first or `last` corner, which they pass if `beside` lets them. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec shut_corner_bits(const horizon_sweep *sweep, uint32_t cell,
                                                       uint32_t beside, int last, tlri_vec rise,
                                                       cell_passage passage, int32_t nudges) {
    const tlri_wedge_view *view = sweep->view;
    tlri_vec shutting = view->rule.edges
                            ? tlri_shutting_flags(view, &view->wedge->cells[cell], last)
                            : tlri_vec_broadcast32(TLRI_CELL_WALL | TLRI_CELL_OFF_MAP);
    tlri_vec is_open = tlri_lanes_without(tlri_vec_load(view->flags + beside), shutting);
    is_open = tlri_vec_and_not(is_open, blocks_passage(sweep, beside, rise, passage));
    tlri_vec walled = tlri_where_set(tlri_vec_broadcast32(nudges << TLRI_RAYS_TOO_LOW),
                                     tlri_vec_load(view->flags + cell), TLRI_CELL_WALL);
    return tlri_vec_and_not(
        tlri_vec_or(bits_of_passage(sweep, cell, rise, passage, nudges), walled), is_open);
}

/* The bits of `rays` that a suspect sets, for both nudges if `nudges` names both. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec test_nudge(const horizon_sweep *sweep,
                                                 const tlri_lattice_ray *ray, tlri_ray_step step,
                                                 uint32_t cell, tlri_vec rise, int32_t nudges,
                                                 uint32_t degree) {
    const tlri_wedge_view *view = sweep->view;
    const tlr_sight_options *options = view->rule.options;
    bool misses_diamond = degree == 4 && tlri_ray_diamond_gap(ray, step) > 0;
    if (misses_diamond && options->peek &&
        (!options->whole_squares || tlri_ray_only_touches(ray, step, 4))) {
        return tlri_vec_zero();
    }
    cell_passage passage = {tlri_ray_fraction(ray, step, false, degree),
                            tlri_ray_fraction(ray, step, true, degree)};
    if (!misses_diamond || !sweep->has_corners)
        return bits_of_passage(sweep, cell, rise, passage, nudges);
    int last = step.side < 0;
    return shut_corner_bits(sweep, cell, view->wedge->cells[cell].beside[last], last, rise, passage,
                            nudges);
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec test_suspect(const horizon_sweep *sweep,
                                                   const tlri_lattice_ray *ray, uint32_t cell,
                                                   tlri_vec rise, uint32_t degree) {
    tlri_place place = tlri_wedge_place(sweep->view->wedge, cell);
    tlri_plane centre = tlri_wedge_point(sweep->view->wedge, place, TLRI_CENTRE);
    int64_t side = TLRI_SIDE_SCALE * tlri_plane_cross(ray->direction, centre);
    tlri_vec bits = tlri_vec_zero();
    /* The nudges meet the cell alike unless the line passes through a corner of it or its diamond.
     */
    bool is_tie = tlri_ray_meets_corner(ray, place, side, degree);
    for (int32_t nudge = 1; nudge <= 1 + is_tie; nudge++) {
        tlri_ray_step step;
        if (!tlri_ray_meets_cell(ray, place, side + 3 - 2 * nudge, degree, &step)) continue;
        bits = tlri_vec_or(bits, test_nudge(sweep, ray, step, cell, rise,
                                            is_tie ? nudge : TLRI_BOTH_RAYS, degree));
    }
    return bits;
}

/*
 * test_nudge() on a square grid where corners count, with no branch. The wedge runs up from the
 * viewer. A square whose diamond is met stands in for the square beside it.
 */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec test_square_nudge(const horizon_sweep *sweep, tlri_offset end,
                                                        uint32_t cell, int32_t side, tlri_vec rise,
                                                        int32_t nudges) {
    const tlri_wedge_cell *square = &sweep->view->wedge->cells[cell];
    const int32_t row = -square->y, column = square->x, apart = TLRI_ABS(side);
    /* Each is all bits if the ray enters or leaves between two columns, and not two rows. */
    const int32_t enters = -(side > 2 * (end.y - end.x)), leaves = -(side < 2 * (end.x - end.y));
    cell_passage passage = {
        {2 * (row + ((column - row) & enters)) - 1, 2 * (end.y + ((end.x - end.y) & enters))},
        {2 * (row + ((column - row) & leaves)) + 1, 2 * (end.y + ((end.x - end.y) & leaves))}};
    const int last = side < 0;
    const uint32_t meets = 0U - (apart < 2 * (end.y + end.x)),
                   cuts = meets & (0U - (apart > 2 * end.y));
    const uint32_t beside = cell ^ ((cell ^ square->beside[last]) & cuts);
    return tlri_vec_and(shut_corner_bits(sweep, cell, beside, last, rise, passage, nudges),
                        tlri_vec_broadcast32((int32_t)meets));
}

/* test_suspect() on such a grid. The target lies `end` columns right, and rows up. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec test_square(const horizon_sweep *sweep, tlri_offset end,
                                                  uint32_t cell, tlri_vec rise) {
    const tlri_wedge_cell *square = &sweep->view->wedge->cells[cell];
    const int32_t side = TLRI_SIDE_SCALE * (square->x * end.y + square->y * end.x);
    if (TLRI_UNLIKELY((TLRI_ABS(side) == 2 * end.y) | (TLRI_ABS(side) == 2 * (end.y + end.x)))) {
        return tlri_vec_or(test_square_nudge(sweep, end, cell, side + 1, rise, 1),
                           test_square_nudge(sweep, end, cell, side - 1, rise, 2));
    }
    return test_square_nudge(sweep, end, cell, side, rise, TLRI_BOTH_RAYS);
}

/* Stands for the degree of a square grid where corners count. */
enum { PLAIN_SQUARES = 0 };

enum { GROUP = TLRI_BUNDLE_GROUP, CACHED_CELLS = 2048, PREFETCHED_BUNDLES = 3 };

/* The bounds along one bundle. */
typedef struct bundle_bounds {
    tlri_lanes32 ceilings[TLRI_MOST_BUNDLE_GROUPS]; /* of each group alone */
    struct {
        tlri_lanes32 horizon, ceiling;
    } before[TLRI_MOST_BUNDLE_GROUPS * GROUP + 1]; /* from the cells nearer than each member */
} bundle_bounds;

TLRI_VECTOR_CODE TLRI_INLINE void bound_bundle(const horizon_sweep *sweep,
                                               const tlri_bundle_member *members, uint32_t count,
                                               bundle_bounds *bounds) {
    tlri_vec horizon = tlri_vec_broadcast32(INT32_MIN), ceiling = horizon;
    for (uint32_t first = 0; first <= count; first += GROUP) {
        tlri_vec of_group = tlri_vec_broadcast32(INT32_MIN);
        TLRI_UNROLL(8)
        for (uint32_t i = first; i < first + GROUP; i++) {
            tlri_vec_store(&bounds->before[i].horizon, horizon);
            tlri_vec_store(&bounds->before[i].ceiling, tlri_vec_max32(ceiling, of_group));
            horizon =
                tlri_vec_max32(horizon, tlri_vec_load(&sweep->slopes[members[i].covering].lower));
            of_group =
                tlri_vec_max32(of_group, tlri_vec_load(&sweep->slopes[members[i].cell].upper));
        }
        tlri_vec_store(bounds->ceilings + first / GROUP, of_group);
        ceiling = tlri_vec_max32(ceiling, of_group);
    }
}

TLRI_VECTOR_CODE TLRI_INLINE uint64_t is_steeper(const tlri_lanes32 *bound, tlri_vec slope) {
    return tlri_vec_mask32(tlri_vec_greater32(tlri_vec_load(bound), slope)) != 0;
}

/* A bit for each suspect among up to 64 members from `first`. */
TLRI_VECTOR_CODE TLRI_INLINE uint64_t find_suspects(const horizon_sweep *sweep,
                                                    const tlri_bundle_member *members,
                                                    const bundle_bounds *bounds, uint32_t first,
                                                    uint32_t end, tlri_vec slope) {
    uint64_t groups = 0, suspects = 0;
    TLRI_UNROLL(8)
    for (uint32_t i = 0; i < 64 / GROUP; i++)
        groups |= is_steeper(bounds->ceilings + first / GROUP + i, slope) << i * GROUP;
    uint64_t nearer = tlri_low_bits(end - first);
    for (groups &= nearer; groups; groups &= groups - 1) {
        uint32_t start = (uint32_t)tlri_lowest_bit(groups);
        uint64_t found = 0;
        TLRI_UNROLL(8)
        for (uint32_t i = 0; i < GROUP; i++)
            found |= is_steeper(&sweep->slopes[members[first + start + i].cell].upper, slope) << i;
        suspects |= found << start;
    }
    return suspects & nearer;
}

/* Tests a target's rays in the lanes whose slope is not INT32_MAX, until each is hidden. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec test_suspects(const horizon_sweep *sweep,
                                                    const tlri_bundle_member *members,
                                                    const bundle_bounds *bounds,
                                                    tlri_bundle_target target, tlri_vec slope,
                                                    uint32_t degree) {
    const tlri_wedge *wedge = sweep->view->wedge;
    const tlri_offset end = {wedge->cells[target.cell].x, -wedge->cells[target.cell].y};
    tlri_lattice_ray ray;
    if (degree != PLAIN_SQUARES) {
        tlri_lattice_ray_init(&ray, wedge->lattice, (tlri_place){0, 0},
                              tlri_wedge_place(wedge, target.cell), degree);
    }
    tlri_vec bits = tlri_vec_zero(), rise = tlri_vec_load(sweep->heads + target.cell);
    for (uint32_t first = 0; first < target.nearer_members; first += 64) {
        uint64_t suspects =
            find_suspects(sweep, members, bounds, first, target.nearer_members, slope);
        for (; suspects; suspects &= suspects - 1) {
            uint32_t cell = members[first + (uint32_t)tlri_lowest_bit(suspects)].cell;
            bits = tlri_vec_or(bits, degree == PLAIN_SQUARES
                                         ? test_square(sweep, end, cell, rise)
                                         : test_suspect(sweep, &ray, cell, rise, degree));
        }
        slope = tlri_vec_select(tlri_vec_equal32(bits, tlri_vec_broadcast32(TLRI_ALL_LOW)),
                                tlri_vec_broadcast32(INT32_MAX), slope);
    }
    return bits;
}

/* A comparison: the lanes in which a target lies below the horizon. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec is_below_horizon(const horizon_sweep *sweep,
                                                       const bundle_bounds *bounds,
                                                       tlri_bundle_target target) {
    return tlri_vec_greater32(tlri_vec_load(&bounds->before[target.nearer_members].horizon),
                              tlri_vec_load(&sweep->targets[target.cell].most));
}

/* Decides up to 64 targets. Those that are unsure come second, so that no branch sorts them out. */
TLRI_VECTOR_CODE TLRI_INLINE void decide_targets(const horizon_sweep *sweep,
                                                 const tlri_bundle_member *members,
                                                 const bundle_bounds *bounds,
                                                 const tlri_bundle_target *targets, size_t count,
                                                 uint32_t degree) {
    tlri_lanes32 *rays = sweep->view->rays;
    uint64_t unsure = 0;
    for (size_t i = 0; i < count; i++) {
        tlri_bundle_target target = targets[i];
        tlri_lanes32 *least = &sweep->targets[target.cell].least;
        tlri_vec hidden = is_below_horizon(sweep, bounds, target);
        tlri_vec slope =
            tlri_vec_select(hidden, tlri_vec_broadcast32(INT32_MAX), tlri_vec_load(least));
        unsure |= is_steeper(&bounds->before[target.nearer_members].ceiling, slope) << i;
        tlri_vec_store(least, slope);
        tlri_lanes_add_bits(rays + target.cell,
                            tlri_vec_and(hidden, tlri_vec_broadcast32(TLRI_ALL_LOW)));
    }
    for (; unsure; unsure &= unsure - 1) {
        tlri_bundle_target target = targets[tlri_lowest_bit(unsure)];
        tlri_vec slope = tlri_vec_load(&sweep->targets[target.cell].least);
        tlri_vec bits = test_suspects(sweep, members, bounds, target, slope, degree);
        tlri_lanes_add_bits(rays + target.cell, bits);
    }
}

/* The cells of a bundle lie far apart in memory, and a long view does not fit the nearer caches. */
TLRI_INLINE void prefetch_bundle(const horizon_sweep *sweep, const tlri_bundle *bundle) {
    const tlri_wedge_view *view = sweep->view;
    for (uint32_t i = 0; i < bundle->target_count; i++) {
        uint32_t cell = bundle->targets[i].cell;
        TLRI_PREFETCH(sweep->slopes + cell);
        TLRI_PREFETCH(sweep->targets + cell);
        TLRI_PREFETCH(view->rays + cell);
    }
}

TLRI_VECTOR_CODE TLRI_SPECIALISED void sweep_bundles(horizon_sweep sweep,
                                                     const tlri_bundle_table *table,
                                                     bundle_bounds *bounds, uint32_t degree) {
    const tlri_wedge_view view = *sweep.view; /* a copy, which stays in registers */
    const int32_t radius = view.request->radius;
    sweep.view = &view;
    for (const tlri_bundle *bundle = table->bundles; bundle < table->bundles + table->count;
         bundle++) {
        if (view.count > CACHED_CELLS &&
            table->bundles + table->count - bundle > PREFETCHED_BUNDLES)
            prefetch_bundle(&sweep, bundle + PREFETCHED_BUNDLES);
        const tlri_bundle_target *target = bundle->targets, *end = target + bundle->target_count;
        while (end > target &&
               (end[-1].cell >= view.count || view.least_radii[end[-1].cell] > radius))
            end--;
        if (end > target) bound_bundle(&sweep, bundle->members, end[-1].nearer_members, bounds);
        for (size_t count; target < end; target += count) {
            count = TLRI_MIN((size_t)(end - target), 64);
            decide_targets(&sweep, bundle->members, bounds, target, count, degree);
        }
    }
}

TLRI_VECTOR_CODE bool tlri_sweep_horizon(const tlri_wedge_view *view,
                                         const tlri_wedge_terrain *terrain) {
    static const tlri_scratch_kind kind = {sizeof(bundle_bounds) + TLRI_CACHE_LINE, NULL};
    void *room = tlri_query_scratch(view->query, &kind);
    const tlri_bundle_table *table = view->wedge->bundles;
    if (!table) table = tlri_build_bundle_table(view->wedge, &view->query->allocator);
    if (!table || !room) return false;
    bundle_bounds *bounds = tlri_align_to_cache_line(room);
    horizon_sweep sweep = {
        view,
        table->inverses,
        terrain->tops,
        terrain->heads,
        (slope_bounds *)terrain->spare,
        (target_slopes *)terrain->soft_tops, /* and `points`, as nothing obscures */
        tlri_highest_bit((uint64_t)terrain->greatest | 1) + 1,
        tlri_corners_count(view->wedge, view->rule.options)};
    bound_slopes(sweep);
    /* Cell 0 pads the table, and so must raise no bound. */
    tlri_vec_store(&sweep.slopes[0].lower, tlri_vec_broadcast32(INT32_MIN));
    tlri_vec_store(&sweep.slopes[0].upper, tlri_vec_broadcast32(INT32_MIN));
    uint32_t degree = view->wedge->lattice->degree;
    if (sweep.has_corners && tlri_is_square_grid(view->rule.world->surface)) {
        sweep_bundles(sweep, table, bounds, PLAIN_SQUARES);
    } else if (degree == 4) {
        sweep_bundles(sweep, table, bounds, 4);
    } else if (degree == 6) {
        sweep_bundles(sweep, table, bounds, 6);
    } else {
        sweep_bundles(sweep, table, bounds, 3);
    }
    return true;
}

#else
typedef int tlri_no_horizon; /* C allows no empty file */
#endif
