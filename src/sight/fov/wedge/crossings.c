/*
 * Viewshed by one exact ray for each target, which is "R3" of Franklin and Ray, "Higher isn't
 * necessarily better" (1994). Ours reads the rays from a table, and tests the mirror images of a
 * ray at once. It serves both height rules and obscurance, and low walls in a pass of their own.
 * Its work grows with the cube of the radius, so horizon.c takes over for long views.
 *
 * Heights are scaled by 2^TLRI_FRACTION_BITS, so the sight line over a cell is rise * fraction. The
 * fraction is rounded down, which moves the line by less than |rise|. A top that is truly above the
 * line is above it by at least 1 / under, which tlri_crossings_apply() keeps greater than that. So
 * a comparison that allows for the rounding is exact.
 */
#include "sight/fov/wedge/crossing_table.h"
#include "sight/fov/wedge/terrain.h"

#if TLRI_HAS_VECTORS

enum {
    WALL_TOP = 1 << 30,
    MOST_HEIGHT = (WALL_TOP >> TLRI_FRACTION_BITS) - 2,
    MOST_THRESHOLD = 1 << 22 /* so that no sum overflows */
};

/* These are constants in each call, so the compiler specialises the kernel. */
typedef struct crossing_variant {
    bool tabletop, sums; /* `sums` adds up obscurance */
    bool irregular;
    bool corners;
} crossing_variant;

typedef struct crossing_test {
    tlri_vec rise, falls; /* the latter is a comparison */
    tlri_vec margin;      /* by which a top must exceed the rounded line */
    tlri_vec threshold;
    tlri_lanes32 levels[4]; /* of the tabletop line, by TLRI_NEXT_TO_* */
    const tlri_wedge_view *view;
    const tlri_wedge_terrain *terrain;
    const tlri_lanes32 *tops;
    const tlri_corner_tops *corner_tops;
} crossing_test;

/* With `sums` these are points, and otherwise the line's least clearance. */
typedef struct crossing_totals {
    tlri_vec with_walls, without_walls;
    tlri_vec touched;   /* the points of cells that the line only touches */
    tlri_vec irregular; /* the flags of the cells that obscure it */
} crossing_totals;

bool tlri_crossings_apply(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain) {
    const tlr_heights *heights = &view->rule.heights;
    int64_t under = tlri_greatest_under(view->wedge, view->reach);
    if (view->wedge->reach > TLRI_CROSSING_REACH) return false;
    if (terrain->has_obscurance && heights->threshold > MOST_THRESHOLD) return false;
    return heights->rule == TLR_HEIGHTS_TABLETOP ||
           (terrain->greatest <= MOST_HEIGHT &&
            terrain->greatest * under < 1 << TLRI_FRACTION_BITS);
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec line_over(const crossing_test *test,
                                                const tlri_ray_crossing *crossing,
                                                crossing_variant variant) {
    if (variant.tabletop) return tlri_vec_load(test->levels + crossing->next_to);
    return tlri_vec_mul32(test->rise,
                          tlri_vec_select(test->falls, tlri_vec_broadcast32(crossing->leave),
                                          tlri_vec_broadcast32(crossing->enter)));
}

/* A cell's points, or the threshold if its solid top is above the line. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec cost_of_cell(const crossing_test *test, uint32_t cell,
                                                   tlri_vec top, tlri_vec line,
                                                   crossing_totals *totals,
                                                   crossing_variant variant) {
    tlri_vec obscures = tlri_vec_greater32(tlri_vec_load(test->terrain->soft_tops + cell), line);
    tlri_vec flags = tlri_vec_and(obscures, tlri_vec_load(test->view->flags + cell));
    if (variant.irregular) totals->irregular = tlri_vec_or(totals->irregular, flags);
    return tlri_vec_max32(tlri_vec_and(obscures, tlri_vec_load(test->terrain->points + cell)),
                          tlri_vec_and(tlri_vec_greater32(top, line), test->threshold));
}

TLRI_VECTOR_CODE TLRI_INLINE void add_crossing_cost(const crossing_test *test,
                                                    const tlri_ray_crossing *crossing,
                                                    crossing_totals *totals,
                                                    crossing_variant variant, bool is_shared) {
    uint32_t cell = crossing->cell;
    tlri_vec line = line_over(test, crossing, variant);
    if (!variant.tabletop) line = tlri_vec_add32(line, test->margin);
    tlri_vec cost =
        cost_of_cell(test, cell, tlri_vec_load(test->tops + cell), line, totals, variant);
    tlri_vec walled = cost;
    if (variant.corners && crossing->beside != cell) {
        tlri_vec top =
            tlri_top_beside(test->view, test->tops, cell, crossing->cut_last, true, WALL_TOP);
        tlri_vec beside = cost_of_cell(test, crossing->beside, top, line, totals, variant);
        cost = tlri_vec_min32(cost, beside);
        walled = tlri_vec_max32(
            cost, tlri_where_set(beside, tlri_vec_load(test->view->flags + cell), TLRI_CELL_WALL));
    }
    totals->without_walls = tlri_vec_add32(totals->without_walls, cost);
    totals->with_walls = tlri_vec_add32(totals->with_walls, walled);
    if (variant.tabletop && !variant.corners && !is_shared && crossing->only_touches)
        totals->touched = tlri_vec_add32(totals->touched, cost);
}

TLRI_VECTOR_CODE TLRI_INLINE void add_crossing_top(const crossing_test *test,
                                                   const tlri_ray_crossing *crossing,
                                                   crossing_totals *totals,
                                                   crossing_variant variant) {
    tlri_vec line = line_over(test, crossing, variant);
    const void *tops =
        (const char *)(variant.corners ? (const void *)test->corner_tops : test->tops) +
        crossing->tops;
    totals->without_walls =
        tlri_vec_min32(totals->without_walls, tlri_vec_sub32(line, tlri_vec_load(tops)));
    if (!variant.corners) return;
    tlri_vec walled = tlri_vec_load(&((const tlri_corner_tops *)tops)->with_walls);
    totals->with_walls = tlri_vec_min32(totals->with_walls, tlri_vec_sub32(line, walled));
}

TLRI_VECTOR_CODE TLRI_INLINE void add_crossing(const crossing_test *test,
                                               const tlri_ray_crossing *crossing,
                                               crossing_totals *totals, crossing_variant variant,
                                               bool is_shared) {
    if (variant.sums) {
        add_crossing_cost(test, crossing, totals, variant, is_shared);
    } else {
        add_crossing_top(test, crossing, totals, variant);
    }
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec total_blocks(const crossing_test *test, tlri_vec total,
                                                   crossing_variant variant) {
    if (variant.sums)
        return tlri_vec_greater32(total, tlri_vec_sub32(test->threshold, tlri_vec_broadcast32(1)));
    return tlri_vec_greater32(tlri_vec_sub32(tlri_vec_zero(), test->margin), total);
}

/* The bits of `rays` for the totals of some of a target's nudges. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec bits_of_totals(const crossing_test *test,
                                                     crossing_totals totals, int32_t nudges,
                                                     crossing_variant variant) {
    int32_t too_low = nudges << TLRI_RAYS_TOO_LOW;
    tlri_vec bits = tlri_vec_and(total_blocks(test, totals.without_walls, variant),
                                 tlri_vec_broadcast32(too_low | nudges << TLRI_RAYS_ONLY_LOW));
    if (variant.corners) {
        tlri_vec walled = total_blocks(test, totals.with_walls, variant);
        bits = tlri_vec_or(bits, tlri_vec_and(walled, tlri_vec_broadcast32(too_low)));
    }
    if (!variant.irregular) return bits;
    return tlri_vec_or(bits, tlri_where_set(tlri_vec_broadcast32(1 << TLRI_RAYS_UNDECIDED),
                                            totals.irregular, TLRI_CELL_IRREGULAR));
}

TLRI_VECTOR_CODE TLRI_INLINE void aim_at_target(crossing_test *test, uint32_t cell,
                                                crossing_variant variant) {
    const tlri_vec eye = tlri_vec_zero(), head = tlri_vec_load(test->terrain->heads + cell);
    test->rise = head;
    test->falls = tlri_vec_greater32(eye, head);
    test->margin = variant.tabletop ? eye : tlri_vec_max32(head, eye);
    if (!variant.tabletop) return;
    tlri_vec_store(test->levels, tlri_vec_max32(head, eye));
    tlri_vec_store(test->levels + TLRI_NEXT_TO_VIEWER, eye);
    tlri_vec_store(test->levels + TLRI_NEXT_TO_TARGET, head);
    tlri_vec_store(test->levels + 3, tlri_vec_min32(head, eye));
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec test_target(const crossing_test *test,
                                                  const tlri_target_crossings *target,
                                                  const tlri_ray_crossing *crossings,
                                                  crossing_variant variant) {
    const tlri_vec zero = tlri_vec_zero();
    crossing_totals left = {zero, zero, zero, zero};
    for (uint32_t group = 0; group < target->groups; group++) {
        TLRI_UNROLL(4)
        for (int i = 0; i < TLRI_CROSSING_GROUP; i++)
            add_crossing(test, crossings++, &left, variant, true);
    }
    crossing_totals right = left;
    for (uint32_t pair = 0; pair < target->pairs; pair++) {
        add_crossing(test, crossings++, &left, variant, false);
        add_crossing(test, crossings++, &right, variant, false);
    }
    if (variant.sums && variant.tabletop && !variant.corners) {
        /* Cells that the other ray touches count too, unless that ray leaves the map. */
        tlri_vec on_map =
            tlri_lanes_without(tlri_vec_load(test->view->rays + target->cell),
                               tlri_vec_broadcast32(TLRI_BOTH_RAYS << TLRI_RAYS_OFF_MAP));
        left.without_walls =
            tlri_vec_add32(left.without_walls, tlri_vec_and(right.touched, on_map));
        right.without_walls =
            tlri_vec_add32(right.without_walls, tlri_vec_and(left.touched, on_map));
    }
    return tlri_vec_or(bits_of_totals(test, left, 1, variant),
                       bits_of_totals(test, right, 2, variant));
}

TLRI_VECTOR_CODE TLRI_SPECIALISED void
test_targets(crossing_test test, const tlri_crossing_table *table, crossing_variant variant) {
    const tlri_wedge_view view = *test.view;
    const tlri_wedge_terrain terrain = *test.terrain; /* copies, which stay in registers */
    test.view = &view, test.terrain = &terrain;
    for (const tlri_target_crossings *target = table->targets; target->cell < view.count;
         target++) {
        if (view.least_radii[target->cell] > view.request->radius ||
            tlri_vec_mask32(tlri_lanes_that_cannot_show(&view, target->cell)) == 255)
            continue;
        aim_at_target(&test, target->cell, variant);
        tlri_vec bits = test_target(&test, target, table->crossings + target->first, variant);
        if (variant.irregular) {
            tlri_vec ends =
                tlri_vec_or(tlri_vec_load(view.flags), tlri_vec_load(view.flags + target->cell));
            bits = tlri_vec_or(bits, tlri_where_set(tlri_vec_broadcast32(1 << TLRI_RAYS_UNDECIDED),
                                                    ends, TLRI_CELL_AFFECTS_ENDS));
        }
        tlri_lanes_add_bits(view.rays + target->cell, bits);
    }
}

TLRI_VECTOR_CODE TLRI_INLINE void test_by_corners(const crossing_test *test,
                                                  const tlri_crossing_table *table, bool tabletop,
                                                  bool sums) {
    if (!sums || tlri_corners_count(test->view->wedge, test->view->rule.options)) {
        test_targets(*test, table, (crossing_variant){tabletop, sums, sums, true});
    } else if (test->terrain->has_irregular) {
        test_targets(*test, table, (crossing_variant){tabletop, sums, true, false});
    } else {
        test_targets(*test, table, (crossing_variant){tabletop, sums, false, false});
    }
}

TLRI_VECTOR_CODE static void scale_tops(tlri_lanes32 *tops, uint32_t count) {
    for (tlri_lanes32 *top = tops; top < tops + count; top++)
        tlri_vec_store(top, tlri_vec_shift_left32(tlri_vec_load(top), TLRI_FRACTION_BITS));
}

/* A cut is as high as the lower of its two squares. */
TLRI_VECTOR_CODE static void find_corner_tops(tlri_wedge_view view, const tlri_lanes32 *tops,
                                              tlri_corner_tops *parts) {
    for (uint32_t i = 0; i < view.count; i++, parts += 3) {
        tlri_vec top = tlri_vec_load(tops + i);
        tlri_vec is_open =
            tlri_lanes_without(tlri_vec_load(view.flags + i), tlri_vec_broadcast32(TLRI_CELL_WALL));
        tlri_vec_store(&parts->without_walls, top);
        tlri_vec_store(&parts->with_walls, top);
        for (int last = 0; last < 2; last++) {
            tlri_vec beside =
                tlri_top_beside(&view, tops, i, last, view.rule.edges != NULL, WALL_TOP);
            tlri_vec lower = tlri_vec_min32(top, beside);
            tlri_vec_store(&parts[1 + last].without_walls, lower);
            tlri_vec_store(&parts[1 + last].with_walls, tlri_vec_select(is_open, lower, beside));
        }
    }
}

/* With no corners and no obscurance, the test is the same for the tops of cells and of edges. */
TLRI_VECTOR_CODE static void test_plain_tops(const crossing_test *test,
                                             const tlri_crossing_table *table, bool tabletop) {
    if (tabletop) {
        test_targets(*test, table, (crossing_variant){.tabletop = true});
    } else {
        test_targets(*test, table, (crossing_variant){.tabletop = false});
    }
}

TLRI_VECTOR_CODE bool tlri_test_edge_crossings(const tlri_wedge_view *view,
                                               const tlri_wedge_terrain *terrain) {
    const tlri_crossing_table *table = tlri_find_crossing_table(view, TLRI_EDGE_CROSSINGS);
    if (!table) return false;
    crossing_test test = {.view = view, .terrain = terrain, .tops = terrain->spare};
    test_plain_tops(&test, table, view->rule.heights.rule == TLR_HEIGHTS_TABLETOP);
    return true;
}

TLRI_VECTOR_CODE bool tlri_test_crossings(const tlri_wedge_view *view,
                                          const tlri_wedge_terrain *terrain) {
    const tlr_sight_options *options = view->rule.options;
    const tlri_crossing_table *table =
        tlri_find_crossing_table(view, tlri_crossing_rule(view->wedge, options));
    if (!table) return false;
    bool tabletop = view->rule.heights.rule == TLR_HEIGHTS_TABLETOP;
    /* The viewer's cell pads the table. */
    terrain->tops[0] = terrain->soft_tops[0] = (tlri_lanes32){{0}};
    if (!tabletop) scale_tops(terrain->tops, view->count);
    if (!tabletop && terrain->has_obscurance) scale_tops(terrain->soft_tops, view->count);
    if (terrain->has_obscurance && !view->rule.heights.threshold)
        memset(terrain->points, 0, view->count * sizeof *terrain->points);
    tlri_corner_tops *corner_tops = (tlri_corner_tops *)terrain->spare;
    if (!terrain->has_obscurance && tlri_corners_count(view->wedge, options))
        find_corner_tops(*view, terrain->tops, corner_tops);
    int32_t threshold = (int32_t)TLRI_MAX(view->rule.heights.threshold, 1);
    crossing_test test = {.threshold = tlri_vec_broadcast32(threshold),
                          .view = view,
                          .terrain = terrain,
                          .tops = terrain->tops,
                          .corner_tops = corner_tops};
    if (!terrain->has_obscurance && !tlri_corners_count(view->wedge, options)) {
        test_plain_tops(&test, table, tabletop);
    } else if (terrain->has_obscurance && tabletop) {
        test_by_corners(&test, table, true, true);
    } else if (terrain->has_obscurance) {
        test_by_corners(&test, table, false, true);
    } else if (tabletop) {
        test_by_corners(&test, table, true, false);
    } else {
        test_by_corners(&test, table, false, false);
    }
    return true;
}

#else
typedef int tlri_no_crossings; /* C allows no empty file */
#endif
