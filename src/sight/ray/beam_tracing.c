/*
 * Beam tracing: shadowcasting that follows light from cell to cell, so that it needs no rows or
 * octants and works on any pattern, across seams and on a sphere. It is the two-dimensional form of
 * Heckbert and Hanrahan, "Beam tracing polygonal objects" (1984), in exact integers.
 *
 * A beam is all the rays between two directions that have crossed the same edges. It splits at each
 * corner of the tile that it leaves, and a blocker or a wall on an edge ends it:
 *
 *                 left
 *            +----/------+  corner
 *            |  /  1  _-'|             Beam 1 leaves by the top side,
 *            |/   _-'  2 |             and beam 2 by the right side.
 *           /|_-'________|___ right
 *      eye   +-----------+
 *
 * Splitting alone would make the beams ever more numerous. So they advance in rounds of about one
 * step, in clockwise order, and neighbours that end a round in the same tile are merged. Beams that
 * passed a cone point on opposite sides are never merged, as they see different unfoldings.
 */
#include "sight/ray/beam_tracing.h"

#include "base/invariant.h"

#include <string.h>

typedef struct beam {
    tlri_vector left, right;
    tlri_tile tile;
    bool after_cone_point; /* its left border passed a cone point, so it cannot merge leftwards */
} beam;

typedef TLRI_ARRAY(beam) beam_array;

typedef struct beam_tracer {
    beam_array current, deferred;
    tlri_beam_trace *trace;
    const tlri_chart *chart;
    const tlr_world *world;
    tlri_plane period;
    uint8_t *cone_points; /* for each cell of a lattice that is not flat; see passes_cone_point() */
    uint64_t horizon;     /* beams in tiles beyond this distance are deferred to the next round */
    uint64_t most_steps;  /* the most that a deferred beam may be from the goal */
} beam_tracer;

/* Beams go a little out of range, as a cell there can shut a corner for a cell in range. */
enum { EXTRA_ROUNDS = 2, WRAP_MARGIN = 6 };

static void tracer_release(void *scratch, const tlr_allocator *allocator) {
    tlri_free(allocator, ((beam_tracer *)scratch)->current.items);
    tlri_free(allocator, ((beam_tracer *)scratch)->deferred.items);
    tlri_free(allocator, ((beam_tracer *)scratch)->cone_points);
}

/* Positive if `b` lies to the right of `a`. */
TLRI_INLINE int64_t beam_side_of(const beam_tracer *self, tlri_vector a, tlri_vector b) {
    return tlri_side_of(tlri_ray_normal(self->chart, a), b);
}

/* Whether a point is more than `extra` beyond half of the way around a wrapped world. */
static bool tracer_is_past_half_wrap(const beam_tracer *self, tlri_vector point, int64_t extra) {
    return (self->period.x && 2 * (TLRI_ABS(point.x) - extra) > self->period.x) ||
           (self->period.y && 2 * (TLRI_ABS(point.y) - extra) > self->period.y);
}

static bool tracer_report(beam_tracer *self, const tlri_ray_target *target, tlri_beam_hit hit) {
    uint64_t distance = tlri_chart_distance(self->chart, target->direction);
    if (distance > self->trace->farthest || tracer_is_past_half_wrap(self, target->direction, 0))
        return true;
    return self->trace->on_hit(self->trace, target, distance, hit);
}

static bool tracer_blocks(const beam_tracer *self, tlr_cell cell) {
    return self->trace->rule && cell != TLR_NO_CELL && tlri_blocked(self->world, TLRI_SIGHT, cell);
}

static bool tracer_light_blocker(beam_tracer *self, tlri_tile tile) {
    if (!tracer_blocks(self, tile.cell)) return true;
    tlri_ray_target target = tlri_target_of_tile(self->chart, tile);
    return tracer_report(self, &target, TLRI_BLOCKER_LIT);
}

static bool beam_report_centre(beam_tracer *self, const beam *incoming) {
    tlri_ray_target target = tlri_target_of_tile(self->chart, incoming->tile);
    int64_t from_left = beam_side_of(self, incoming->left, target.direction);
    int64_t from_right = beam_side_of(self, incoming->right, target.direction);
    if (from_left < 0 || from_right > 0) return true;
    return tracer_report(self, &target,
                         from_left && from_right ? TLRI_CENTRE_INSIDE : TLRI_CENTRE_ON_BORDER);
}

/* Whether a side starts at a cone point. The tracer remembers the cells that have none. */
TLRI_INLINE bool passes_cone_point(beam_tracer *self, tlri_tile tile, uint32_t side) {
    enum { UNKNOWN, HAS_NONE, HAS_SOME };
    if (!self->cone_points) return false;
    uint8_t *known = &self->cone_points[tile.cell];
    if (TLRI_UNLIKELY(*known == UNKNOWN)) {
        *known = HAS_NONE;
        for (uint32_t i = 0; i < 2 * self->chart->lattice->degree; i++) {
            if (tlri_is_cone_point(self->chart, tile, i / 2, i % 2)) *known = HAS_SOME;
        }
    }
    return *known == HAS_SOME && tlri_is_cone_point(self->chart, tile, side, false);
}

static bool beam_cross_side(beam_tracer *self, beam incoming, uint32_t side);

/* Splits a beam among the sides by which it leaves its tile, and sends each part on. */
static bool beam_split(beam_tracer *self, const beam *incoming) {
    tlri_vector corners[TLRI_MOST_SIDES + 1];
    uint32_t sides = tlri_tile_outline(self->chart, incoming->tile, corners);
    tlri_vector left = tlri_ray_normal(self->chart, incoming->left);
    tlri_vector right = tlri_ray_normal(self->chart, incoming->right);
    uint32_t side = 0;
    while (tlri_side_of(left, corners[side]) > 0 || tlri_side_of(left, corners[side + 1]) <= 0) {
        if (++side == sides) return true;
    }
    beam part = *incoming;
    if (!part.after_cone_point && tlri_side_of(left, corners[side]) == 0) {
        part.after_cone_point = passes_cone_point(self, part.tile, side);
    }
    while (tlri_side_of(right, corners[side + 1]) < 0) {
        part.right = corners[side + 1];
        if (!beam_cross_side(self, part, side)) return false;
        side = side + 1 == sides ? 0 : side + 1;
        part.left = part.right;
        part.after_cone_point = passes_cone_point(self, part.tile, side);
    }
    part.right = incoming->right;
    return beam_cross_side(self, part, side);
}

/* Handles a beam that cuts a corner of a blocking square and misses its diamond. */
static bool beam_cut_corner(beam_tracer *self, const beam *incoming, uint32_t entry,
                            uint32_t exit) {
    const tlri_chart *chart = self->chart;
    if (self->trace->rule->peek && !self->trace->rule->whole_squares)
        return beam_split(self, incoming);
    tlri_ray_cell cut = {incoming->tile.cell, (uint8_t)tlri_tile_slot(chart, incoming->tile, entry),
                         (uint8_t)tlri_tile_slot(chart, incoming->tile, exit), TLRI_RAY_CUT};
    tlr_cell beside;
    bool shut = tlri_corner_is_shut(self->world, cut, &beside);
    if (!self->trace->rule->whole_squares && !shut) return beam_split(self, incoming);
    if (!tracer_blocks(self, beside))
        return beside == TLR_NO_CELL || tracer_light_blocker(self, incoming->tile);
    /* The other side cell is reached by going back through the entry and around the corner. */
    bool at_its_end = (entry + 1) % 4 == exit;
    tlri_tile before = tlri_tile_around_corner(chart, incoming->tile, &entry, at_its_end);
    return tracer_light_blocker(self, incoming->tile) &&
           tracer_light_blocker(self, tlri_tile_step(chart, before, entry, &entry)) &&
           tracer_light_blocker(self, tlri_tile_step(chart, incoming->tile, exit, &exit));
}

/*
 * A hex or a triangle stops the whole beam. A square's diamond stops the middle of it, and the
 * parts to the left and right cut the square's corners.
 */
static bool beam_hit_blocker(beam_tracer *self, const beam *incoming, uint32_t entry) {
    if (!beam_report_centre(self, incoming)) return false;
    if (self->world->surface->info.pattern != TLR_SQUARE)
        return tracer_light_blocker(self, incoming->tile);
    if (self->trace->rule->whole_squares && !tracer_light_blocker(self, incoming->tile))
        return false;
    tlri_vector corners[TLRI_MOST_SIDES + 1];
    tlri_tile_outline(self->chart, incoming->tile, corners);
    uint32_t to_left = (entry + 1) % 4, to_right = (entry + 3) % 4;
    tlri_vector near = tlri_plus(corners[entry], corners[entry + 1]);
    tlri_vector left = tlri_plus(corners[to_left], corners[to_left + 1]);
    tlri_vector right = tlri_plus(corners[to_right], corners[to_right + 1]);
    if (beam_side_of(self, near, left) > 0) left = near;
    if (beam_side_of(self, near, right) < 0) right = near;

    if (beam_side_of(self, incoming->right, left) >= 0)
        return beam_cut_corner(self, incoming, entry, to_left);
    if (beam_side_of(self, incoming->left, right) <= 0)
        return beam_cut_corner(self, incoming, entry, to_right);
    beam left_part = {incoming->left, left, incoming->tile, incoming->after_cone_point};
    beam right_part = {right, incoming->right, incoming->tile, false};
    if (beam_side_of(self, incoming->left, left) > 0 &&
        !beam_cut_corner(self, &left_part, entry, to_left)) {
        return false;
    }
    return tracer_light_blocker(self, incoming->tile) &&
           (beam_side_of(self, incoming->right, right) >= 0 ||
            beam_cut_corner(self, &right_part, entry, to_right));
}

static bool tracer_cannot_reach_goal(const beam_tracer *self, tlr_cell cell) {
    const tlri_step_search *goal = self->trace->goal;
    if (!goal) return false;
    uint32_t beyond = goal->cells.items[goal->cells.count - 1].steps + 1;
    return TLRI_MIN(tlri_steps_to(goal, cell), beyond) > self->most_steps;
}

static bool beam_defer(beam_tracer *self, const beam *incoming) {
    if (tracer_cannot_reach_goal(self, incoming->tile.cell)) return true;
    if (self->deferred.count && !incoming->after_cone_point) {
        beam *last = &self->deferred.items[self->deferred.count - 1];
        if (tlri_same_tile(last->tile, incoming->tile) &&
            !beam_side_of(self, last->right, incoming->left)) {
            last->right = incoming->right;
            return true;
        }
    }
    return TLRI_PUSH(&self->trace->query->allocator, &self->deferred, *incoming);
}

/* Advances a beam from the open tile that it is in, or defers it to the next round. */
static bool beam_advance(beam_tracer *self, const beam *incoming) {
    tlri_vector centre = tlri_tile_centre(self->chart, incoming->tile);
    if (tracer_is_past_half_wrap(self, centre, WRAP_MARGIN)) return true;
    if (tlri_chart_distance(self->chart, centre) > self->horizon) return beam_defer(self, incoming);
    return beam_report_centre(self, incoming) && beam_split(self, incoming);
}

static bool beam_cross_side(beam_tracer *self, beam incoming, uint32_t side) {
    uint32_t slot = tlri_tile_slot(self->chart, incoming.tile, side), entry = 0;
    if (self->trace->rule && tlri_edge_blocked(self->world, TLRI_SIGHT, incoming.tile.cell, slot)) {
        return true;
    }
    incoming.tile = tlri_tile_step(self->chart, incoming.tile, side, &entry);
    if (incoming.tile.cell == TLR_NO_CELL) return true;
    if (tlri_is_antipode(self->chart, incoming.tile))
        return tracer_light_blocker(self, incoming.tile);
    if (tracer_blocks(self, incoming.tile.cell)) return beam_hit_blocker(self, &incoming, entry);
    return beam_advance(self, &incoming);
}

/* The tlri_chart_distance() that beams have covered after this many rounds. */
static uint64_t tracer_horizon(const beam_tracer *self, uint64_t rounds) {
    if (self->chart->lattice) return tlri_lattice_distance(rounds);
    const uint64_t turn_per_unit = 652; /* 2^32 / (2 pi TLRI_SPHERE_SCALE) */
    uint64_t angle = rounds * turn_per_unit * (uint64_t)self->world->surface->geometry.longest_step;
    if (angle >= TLRI_HALF_TURN) return UINT64_MAX;
    const int64_t per_cosine = 2 * (int64_t)TLRI_SPHERE_SCALE * TLRI_SPHERE_SCALE / TLRI_TRIG_ONE;
    return (uint64_t)((TLRI_TRIG_ONE - tlri_cos((tlri_angle)angle)) * per_cosine);
}

/* A ray crosses at most sqrt(2) < 10/7 edges of any lattice per unit of length, plus a few. */
static uint64_t tracer_steps_left(const beam_tracer *self, uint64_t rounds) {
    uint64_t length = (uint64_t)tlri_sqrt(self->trace->farthest / 12) + 2;
    return (length - TLRI_MIN(rounds, length)) * 10 / 7 + 3;
}

static bool tracer_start(beam_tracer *self) {
    tlri_vector corners[TLRI_MOST_SIDES + 1];
    tlri_tile start = self->chart->start;
    uint32_t sides = tlri_tile_outline(self->chart, start, corners);
    self->deferred.count = 0;
    self->horizon = 0;
    self->most_steps = UINT64_MAX;
    for (uint32_t side = 0; side < sides; side++) {
        beam incoming = {corners[side], corners[side + 1], start,
                         tlri_is_cone_point(self->chart, start, side, false)};
        if (!beam_cross_side(self, incoming, side)) return false;
    }
    return true;
}

bool tlri_trace_beams(tlri_beam_trace *trace) {
    static const tlri_scratch_kind kind = {sizeof(beam_tracer), tracer_release};
    beam_tracer *self = tlri_query_scratch(trace->query, &kind);
    if (!self) return false;
    TLRI_ASSERT(trace->chart->scale == 1 && (!trace->goal || trace->chart->lattice));
    self->trace = trace;
    self->chart = trace->chart;
    self->world = trace->query->world;
    self->period = tlri_wrap_period(trace->chart->surface);
    if (trace->chart->lattice && !trace->chart->surface->info.flat && !self->cone_points) {
        self->cone_points = tlri_alloc_zero(&trace->query->allocator, self->world->cell_count, 1);
        if (!self->cone_points) return false;
    }
    if (!tracer_start(self)) return false;
    for (uint64_t round = 1, extra = 0; self->deferred.count && extra <= EXTRA_ROUNDS; round++) {
        /* Copy the list rather than swap it, so that a repeated trace allocates nothing. */
        if (!TLRI_RESERVE(&trace->query->allocator, &self->current, self->deferred.count))
            return false;
        memcpy(self->current.items, self->deferred.items, self->deferred.count * sizeof(beam));
        self->current.count = self->deferred.count;
        self->deferred.count = 0;
        self->horizon = tracer_horizon(self, round);
        if (trace->goal) self->most_steps = tracer_steps_left(self, round);
        extra += self->horizon >= trace->farthest;
        for (size_t i = 0; i < self->current.count; i++) {
            if (!beam_advance(self, &self->current.items[i])) return false;
        }
    }
    return true;
}
