/*
 * String pulling: turns a grid path into a taut any-angle path, with the funnel algorithm.
 * Paths that stay on cells are straightened in straighten/straighten.c instead.
 *
 * 1. The grid path is cut into sections of even ground. Most paths are one section.
 * 2. corridor.c finds the gaps that a section passes, and funnel.c pulls a string through them.
 * 3. The grid's metric can favour the wrong side of an obstacle. So chords between bends are tried
 *    as corridors too, and a shorter string replaces the bends that it skips.
 *
 *          _.-o-._                     the string along the grid path
 *      a -'   ##  `- b
 *       `-----o-----'                  the string along the chord from a to b
 */
#include "move/any_angle/string_pulling.h"

enum {
    FIRST_REACH = 4, /* in lanes; it doubles while a string bends where no obstacle is */
    LONGEST_REACH = 64,
    MARGIN = 2, /* the lanes beyond its guide's box that a string may need for its clearance */
    CHORD_SWERVE = 2,             /* how many lanes a chord may swerve round what is in its way */
    LEAST_DETOUR = 4 * TLRI_FINE, /* a bend that is nearer than this to its chord is left alone */
    LONGEST_RUN = 64,             /* of the steps that are followed at once */
    MOST_STOPS = 1 << 16, /* in a section, so that cross products fit 64 bits across seams */
    LENGTH_UNIT = 1 << 12 /* lengths that are only compared count this many to a step */
};

void tlri_string_puller_release(tlri_string_puller *puller, const tlr_allocator *allocator) {
    tlri_free(allocator, puller->corridor.gaps.items);
    tlri_funnel_release(&puller->funnel, allocator);
    tlri_free(allocator, puller->taut.items);
    tlri_free(allocator, puller->rerouted.items);
}

/* ---- Corridors ---- */

/* The box that holds a path, and how far that path travels in each axis. */
typedef struct path_extent {
    tlri_plane low, high, travel, last;
} path_extent;

TLRI_INLINE path_extent extent_at(tlri_plane point) {
    return (path_extent){point, point, {0, 0}, point};
}

TLRI_INLINE void extend_extent(path_extent *extent, tlri_plane point) {
    extent->low = (tlri_plane){TLRI_MIN(extent->low.x, point.x), TLRI_MIN(extent->low.y, point.y)};
    extent->high =
        (tlri_plane){TLRI_MAX(extent->high.x, point.x), TLRI_MAX(extent->high.y, point.y)};
    extent->travel.x += TLRI_ABS(point.x - extent->last.x);
    extent->travel.y += TLRI_ABS(point.y - extent->last.y);
    extent->last = point;
}

/* A taut string stays within the box of its guide, so scans stop `margin` lanes beyond that box. */
static void lay_bands(tlri_string_puller *puller, const path_extent *extent, bool by_columns,
                      int32_t margin) {
    tlri_corridor *corridor = &puller->corridor;
    const tlr_surface *surface = corridor->rules->surface;
    by_columns = by_columns && tlri_wall_bits_decide(corridor->rules);
    corridor->bands = tlri_bands_of(surface, puller->clearance, by_columns);
    const tlri_bands *bands = &corridor->bands;
    corridor->bounds[0] =
        tlri_lane_of_point(bands, tlri_transpose_if(bands->transposed, extent->low)) - margin;
    corridor->bounds[1] =
        tlri_lane_of_point(bands, tlri_transpose_if(bands->transposed, extent->high)) + margin;
    if (bands->transposed ? surface->info.wraps_y : surface->info.wraps_x) return;
    int32_t lanes = bands->transposed ? surface->info.height : surface->info.width;
    corridor->bounds[0] = TLRI_MAX(corridor->bounds[0], 0);
    corridor->bounds[1] = TLRI_MIN(corridor->bounds[1], lanes - 1);
}

static bool pull_through_corridor(tlri_string_puller *puller) {
    if (tlri_corridor_finish(&puller->corridor) &&
        tlri_funnel_pull(&puller->funnel, &puller->corridor))
        return true;
    tlri_rules_out_of_memory(puller->corridor.rules);
    return false;
}

static void append_points(tlri_rules *rules, tlri_polyline *line, const tlri_plane *points,
                          size_t count) {
    if (!count) return;
    if (!TLRI_RESERVE(rules->allocator, line, line->count + count)) {
        tlri_rules_out_of_memory(rules);
        return;
    }
    memcpy(line->items + line->count, points, count * sizeof *points);
    line->count += count;
}

static void keep_funnel_path(tlri_string_puller *puller) {
    puller->taut.count = 0;
    append_points(puller->corridor.rules, &puller->taut, puller->funnel.path.items,
                  puller->funnel.path.count);
}

/* Pulls a string along a polyline into puller->taut, which a failure leaves as it was. */
static bool pull_along(tlri_string_puller *puller, const tlri_polyline *line) {
    path_extent extent = extent_at(line->items[0]);
    for (size_t i = 1; i < line->count; i++) extend_extent(&extent, line->items[i]);
    lay_bands(puller, &extent, extent.travel.x < extent.travel.y, MARGIN);
    tlri_corridor_begin(&puller->corridor, line->items[0]);
    for (size_t i = 1; i < line->count; i++) {
        if (!tlri_corridor_extend(&puller->corridor, line->items[i], 1)) return false;
    }
    if (!pull_through_corridor(puller)) return false;
    keep_funnel_path(puller);
    return true;
}

/* ---- The other side of an obstacle ---- */

TLRI_INLINE tlri_plane vector_between(tlri_plane from, tlri_plane to) {
    return (tlri_plane){to.x - from.x, to.y - from.y};
}

static int64_t length_of_polyline(const tlri_string_puller *puller, const tlri_plane *points,
                                  size_t count) {
    const tlri_lattice *lattice = &puller->corridor.rules->surface->lattice;
    int64_t length = 0;
    for (size_t i = 1; i < count; i++)
        length +=
            tlri_length_at_rate(lattice, vector_between(points[i - 1], points[i]), LENGTH_UNIT);
    return length;
}

/* Whether the string along the chord from bend[-1] to bend[1] is shorter than the one by `bend`. */
static bool chord_is_shorter(tlri_string_puller *puller, const tlri_plane *bend) {
    tlri_plane chord = vector_between(bend[-1], bend[1]), side = vector_between(bend[-1], *bend);
    int64_t span = TLRI_MAX(TLRI_ABS(chord.x), TLRI_ABS(chord.y));
    if (TLRI_ABS(chord.x * side.y - chord.y * side.x) < span * LEAST_DETOUR) return false;
    path_extent extent = extent_at(bend[-1]);
    extend_extent(&extent, bend[1]);
    lay_bands(puller, &extent, extent.travel.x > extent.travel.y, CHORD_SWERVE + MARGIN);
    tlri_corridor_begin(&puller->corridor, bend[-1]);
    if (!tlri_corridor_extend(&puller->corridor, bend[1], CHORD_SWERVE) ||
        !pull_through_corridor(puller)) {
        return false;
    }
    return length_of_polyline(puller, puller->funnel.path.items, puller->funnel.path.count) <
           length_of_polyline(puller, bend - 1, 3) - LENGTH_UNIT / 256;
}

static void try_other_sides(tlri_string_puller *puller) {
    tlri_rules *rules = puller->corridor.rules;
    tlri_plane *points = puller->taut.items;
    const size_t last = puller->taut.count - 1;
    bool changed = false;
    puller->rerouted.count = 0;
    for (size_t i = 1; i < last; i++) {
        if (chord_is_shorter(puller, &points[i])) {
            /* The last bend of the new string takes this one's place, to start the next chord. */
            size_t kept = puller->funnel.path.count - 2;
            append_points(rules, &puller->rerouted, puller->funnel.path.items, kept);
            points[i] = puller->funnel.path.items[kept];
            changed = true;
        } else {
            append_points(rules, &puller->rerouted, &points[i - 1], 1);
        }
    }
    if (!changed) return;
    append_points(rules, &puller->rerouted, &points[last - 1], 2);
    if (rules->status < 0 || pull_along(puller, &puller->rerouted)) return;
    puller->taut.count = 0;
    append_points(rules, &puller->taut, puller->rerouted.items, puller->rerouted.count);
}

/* ---- Sections ---- */

static path_extent extent_of_stops(const tlri_stop *stops, size_t count) {
    path_extent extent = extent_at(stops[0].fine);
    for (size_t i = 1; i < count; i++) extend_extent(&extent, stops[i].fine);
    return extent;
}

/* Builds the corridor along as many stops as lie on even ground, and returns their number. */
static size_t follow_guide(tlri_string_puller *puller, const path_extent *extent,
                           const tlri_stop *guide, size_t count) {
    tlri_corridor *corridor = &puller->corridor;
    tlri_rules *rules = corridor->rules;
    lay_bands(puller, extent, extent->travel.x < extent->travel.y, MARGIN);
    corridor->level = tlri_coords(rules->surface, guide[0].cell).level;
    corridor->factor = tlri_ground_under(rules, guide[0].cell).factor;
    corridor->reach = FIRST_REACH;
    tlri_corridor_begin(corridor, guide[0].fine);
    size_t last = 0;
    while (last + 1 < count) {
        /* A straight run of steps is tried whole, and step by step only if that fails. */
        size_t end = last + 1;
        while (end + 1 < count && end - last < LONGEST_RUN &&
               tlri_runs_straight_through(&guide[end]))
            end++;
        if (end > last + 1 && tlri_corridor_extend(corridor, guide[end].fine, 1)) last = end;
        for (; last < end; last++) {
            if (!tlri_corridor_extend(corridor, guide[last + 1].fine, 1)) return last + 1;
        }
    }
    return count;
}

static bool pull_section(tlri_string_puller *puller) {
    tlri_corridor *corridor = &puller->corridor;
    if (!pull_through_corridor(puller)) return false;
    keep_funnel_path(puller);
    while (corridor->rules->status == TLR_OK && puller->funnel.cut_short &&
           corridor->reach < LONGEST_REACH) {
        corridor->reach *= 2;
        if (!pull_along(puller, &puller->taut)) break;
    }
    bool taut = !puller->funnel.cut_short;
    corridor->reach = FIRST_REACH;
    if (corridor->rules->status == TLR_OK) try_other_sides(puller);
    return taut;
}

/* A rule for steps may treat a diagonal step unlike the straight steps that the corridor tested. */
static bool add_taut_legs(tlri_string_puller *puller, tlri_legs *legs) {
    const tlri_corridor *corridor = &puller->corridor;
    tlri_rules *rules = corridor->rules;
    const tlri_lattice *lattice = &rules->surface->lattice;
    tlri_bands bands = corridor->bands;
    tlr_cost rate = rules->profile.straight * corridor->factor;
    for (size_t i = 1; i < puller->taut.count && rules->status == TLR_OK; i++) {
        tlri_plane point = puller->taut.items[i], at = tlri_transpose_if(bands.transposed, point);
        tlri_place place = bands.zigzag ? tlri_lattice_locate(lattice, point)
                                        : tlri_place_of_piece(&bands, tlri_band_of_y(&bands, at.y),
                                                              tlri_lane_of_point(&bands, at));
        tlri_leg leg = {{point, place, tlri_cell_at(rules->surface, place, corridor->level)}, 0};
        const tlri_stop *from = &legs->items[legs->count - 1].to;
        leg.cost = tlri_steps_have_own_rules(rules)
                       ? tlri_clear_leg_cost(rules, from, &leg.to, (tlri_plane){0, 0})
                       : tlri_leg_at_rate(lattice, from, &leg.to, rate);
        if (leg.cost == TLRI_BARRED) return false;
        tlri_add_leg(rules, legs, leg);
    }
    return true;
}

bool tlri_pull_string(tlri_string_puller *puller, const tlri_stops *guide, tlri_legs *legs) {
    tlri_rules *rules = puller->corridor.rules;
    path_extent extent = extent_of_stops(guide->items, guide->count);
    bool taut = true;
    puller->corridor.scanner = NULL;
    if (!tlri_wall_bits_decide(rules) && tlri_open_lanes_apply(rules)) {
        tlri_open_lanes_begin(&puller->scanner, puller->query, rules,
                              tlri_coords(rules->surface, guide->items[0].cell).level);
        puller->corridor.scanner = &puller->scanner;
    }
    legs->count = 0;
    tlri_add_leg(rules, legs, (tlri_leg){guide->items[0], 0});
    for (size_t first = 0, count; first + 1 < guide->count && rules->status == TLR_OK;
         first += count - 1) {
        const tlri_stop *stops = guide->items + first;
        size_t before = legs->count;
        count = follow_guide(puller, &extent, stops, TLRI_MIN(guide->count - first, MOST_STOPS));
        if (count > 1) {
            taut = pull_section(puller) && taut && !first;
            if (add_taut_legs(puller, legs)) continue;
        }
        count = TLRI_MAX(count, 2);
        legs->count = before;
        tlri_add_legs_between(rules, legs, stops, count);
        taut = false;
    }
    return taut;
}

tlr_cost tlri_direct_leg_cost(tlri_string_puller *puller, const tlri_stop ends[2]) {
    tlri_rules *rules = puller->corridor.rules;
    if (!tlri_wall_bits_decide(rules))
        return tlri_clear_leg_cost(rules, &ends[0], &ends[1], puller->clearance);
    path_extent extent = extent_of_stops(ends, 2);
    if (follow_guide(puller, &extent, ends, 2) < 2 || !pull_through_corridor(puller) ||
        puller->funnel.path.count > 2) {
        return TLRI_BARRED;
    }
    return tlri_leg_at_rate(&rules->surface->lattice, &ends[0], &ends[1],
                            rules->profile.straight * rules->factors.least);
}
