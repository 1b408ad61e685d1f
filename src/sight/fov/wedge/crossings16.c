/*
 * The viewshed of crossings.c in 16 bits, for the geometric rule on low ground with no obscurance.
 * A crossing then takes two loads in place of four.
 *
 * Heights are scaled by a power of two that is at least every fraction's denominator, so a top that
 * is truly above the line is above it by at least 1. The fraction has 15 bits and the product is
 * rounded, which together move the line by less than 1. So comparing the two is exact.
 *
 * Each lane of 32 bits holds the same line in both of its halves. Where corners count, the high
 * half of a top is that with walls, and the low half that without. Elsewhere only the high is used.
 */
#include "sight/fov/wedge/sectors.h"
#include "sight/fov/wedge/terrain.h"

#if TLRI_HAS_VECTORS

enum { WALL_TOP16 = 1 << 14 };

static int scale_bits16(const tlri_wedge_view *view) {
    return tlri_highest_bit((uint64_t)tlri_greatest_under(view->wedge, view->reach) - 1) + 1;
}

bool tlri_crossings16_apply(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain) {
    return view->wedge->reach <= TLRI_CROSSING_REACH && !terrain->has_obscurance &&
           view->rule.heights.rule == TLR_HEIGHTS_GEOMETRIC &&
           terrain->greatest < WALL_TOP16 >> scale_bits16(view);
}

TLRI_SIMD_OP tlri_vec in_both_halves(tlri_vec high) {
    return tlri_vec_or(high, tlri_vec_shift_right32(high, 16));
}

/* Moves each top, scaled, to the high half of its lane. */
TLRI_VECTOR_CODE static void scale_tops16(tlri_lanes32 *tops, uint32_t count, int bits) {
    tops[0] = (tlri_lanes32){{0}}; /* the viewer's cell pads the table */
    for (tlri_lanes32 *top = tops; top < tops + count; top++)
        tlri_vec_store(top, tlri_vec_shift_left32(tlri_vec_load(top), 16 + bits));
}

/* Writes three tops for each square: of its diamond, and of a cut of its first and last corner. */
TLRI_VECTOR_CODE TLRI_INLINE void find_corner_tops16(tlri_wedge_view view, const tlri_lanes32 *tops,
                                                     tlri_lanes32 *parts, bool has_edges) {
    for (uint32_t i = 0; i < view.count; i++, parts += 3) {
        tlri_vec top = tlri_vec_load(tops + i);
        tlri_vec is_open =
            tlri_lanes_without(tlri_vec_load(view.flags + i), tlri_vec_broadcast32(TLRI_CELL_WALL));
        tlri_vec_store(parts, in_both_halves(top));
        /* A cut is as high as the lower of its two squares, and a wall leaves only the other. */
        tlri_vec own =
            tlri_vec_or(tlri_vec_select(is_open, top, tlri_vec_broadcast32(WALL_TOP16 << 16)),
                        tlri_vec_shift_right32(top, 16));
        for (int last = 0; last < 2; last++) {
            tlri_vec beside = tlri_top_beside(&view, tops, i, last, has_edges, WALL_TOP16 << 16);
            tlri_vec_store(parts + 1 + last, tlri_vec_min16(own, in_both_halves(beside)));
        }
    }
}

/* The line to one target. `choice` is a shuffle that picks the fraction at which it is lowest. */
typedef struct line16 {
    tlri_vec rise, choice;
    const char *tops;
} line16;

TLRI_VECTOR_CODE TLRI_INLINE line16 aim_line16(tlri_vec head, int bits, const void *tops) {
    tlri_vec falls = tlri_vec_greater32(tlri_vec_zero(), head);
    tlri_vec choice = tlri_vec_or(tlri_vec_broadcast32(0x01000100),
                                  tlri_vec_and(falls, tlri_vec_broadcast32(0x02020202)));
    return (line16){in_both_halves(tlri_vec_shift_left32(head, 16 + bits)), choice, tops};
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec clearance16(line16 line,
                                                  const tlri_short_crossing *crossing) {
    tlri_vec fraction =
        tlri_vec_shuffle8(tlri_vec_broadcast32((int32_t)crossing->fractions), line.choice);
    return tlri_vec_sub16(tlri_vec_mul_fraction16(line.rise, fraction),
                          tlri_vec_load(line.tops + crossing->tops));
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec clearance_of_group(line16 line,
                                                         const tlri_short_crossing *group) {
    _Static_assert(TLRI_CROSSING_GROUP == 4, "a group is two pairs");
    return tlri_vec_min16(
        tlri_vec_min16(clearance16(line, group), clearance16(line, group + 1)),
        tlri_vec_min16(clearance16(line, group + 2), clearance16(line, group + 3)));
}

/* The bits of `rays`, from the signs of the least clearances of the two nudges. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec bits_of_clearances(tlri_vec left, tlri_vec right,
                                                         bool has_corners) {
    const tlri_vec sign = tlri_vec_broadcast32(INT32_MIN | 1 << 15);
    /* Each half now has the two signs in its highest bits, with the left nudge's lower. */
    tlri_vec signs =
        tlri_vec_or(tlri_vec_shift_right32(tlri_vec_and(left, sign), 1), tlri_vec_and(right, sign));
    tlri_vec bare = tlri_vec_shift_right32(signs, (has_corners ? 14 : 30) - TLRI_RAYS_ONLY_LOW);
    return tlri_vec_or(
        tlri_vec_shift_right32(signs, 30 - TLRI_RAYS_TOO_LOW),
        tlri_vec_and(bare, tlri_vec_broadcast32(TLRI_BOTH_RAYS << TLRI_RAYS_ONLY_LOW)));
}

TLRI_VECTOR_CODE TLRI_SPECIALISED void test_targets16(const tlri_wedge_view *given,
                                                      const tlri_lanes32 *heads, const void *tops,
                                                      tlri_crossing_table table, bool has_corners) {
    const tlri_wedge_view view = *given; /* a copy, which stays in registers */
    const int32_t radius = view.request->radius;
    const int bits = scale_bits16(given);
    /* In a short view, a test for hidden targets is mispredicted too often to pay. */
    const bool skips_hidden = view.reach > TLRI_SHORT_SWEEP;
    for (const tlri_target_crossings *target = table.targets; target->cell < view.count; target++) {
        if (view.least_radii[target->cell] > radius ||
            (skips_hidden &&
             tlri_vec_mask32(tlri_lanes_that_cannot_show(&view, target->cell)) == 255))
            continue;
        const line16 line = aim_line16(tlri_vec_load(heads + target->cell), bits, tops);
        const tlri_short_crossing *crossing = table.short_crossings + target->first;
        tlri_vec left = tlri_vec_zero();
        for (uint32_t group = 0; group < target->groups; group++, crossing += TLRI_CROSSING_GROUP)
            left = tlri_vec_min16(left, clearance_of_group(line, crossing));
        tlri_vec right = left;
        for (uint32_t pair = 0; pair < target->pairs; pair++, crossing += 2) {
            left = tlri_vec_min16(left, clearance16(line, crossing));
            right = tlri_vec_min16(right, clearance16(line, crossing + 1));
        }
        tlri_lanes_add_bits(view.rays + target->cell, bits_of_clearances(left, right, has_corners));
    }
}

TLRI_VECTOR_CODE bool tlri_test_crossings16(const tlri_wedge_view *view,
                                            const tlri_wedge_terrain *terrain) {
    const tlr_sight_options *options = view->rule.options;
    const tlri_crossing_table *table =
        tlri_find_crossing_table(view, tlri_crossing_rule(view->wedge, options));
    if (!table) return false;
    scale_tops16(terrain->tops, view->count, scale_bits16(view));
    if (!tlri_corners_count(view->wedge, options)) {
        test_targets16(view, terrain->heads, terrain->tops, *table, false);
        return true;
    }
    if (view->rule.edges) {
        find_corner_tops16(*view, terrain->tops, terrain->spare, true);
    } else {
        find_corner_tops16(*view, terrain->tops, terrain->spare, false);
    }
    test_targets16(view, terrain->heads, terrain->spare, *table, true);
    return true;
}

#else
typedef int tlri_no_crossings16; /* C allows no empty file */
#endif
