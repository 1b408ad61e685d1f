/*
 * Line of sight on flat worlds in one pass. It follows a nudged ray (lattice_ray.h, or ray_cache.h
 * if it is short), applies the rules of rays.h and heights/ to each cell as it goes, and stops at
 * the first obstacle. It stores no ray and explains nothing. The second nudge is followed only if
 * the first has met a tie.
 *
 * Each cell has a cost: its points of obscurance, or SOLID. A cut square costs the less of its own
 * cost and that of the square beside it.
 */
#include "sight/ray/flat_sight.h"

#include "sight/ray/chart.h"
#include "sight/ray/ray_cache.h"
#include "world/buildings.h"
#include "world/columns.h"
#include "world/features.h"

#define SOLID (UINT64_C(1) << 40)

/* The functions below take the lattice's degree as a constant, or this for a cached ray. */
enum { CACHED = 0 };

/* One of the two is set. */
typedef struct line_step {
    tlri_ray_step traced;
    const tlri_cached_step *cached;
} line_step;

typedef struct flat_line {
    const tlri_flat_rule *rule;
    tlri_lattice_ray ray;
    tlri_place from, to;
    tlr_cell start, end;
    const uint16_t *cached_starts;
    int32_t level;
    int32_t eye, target;   /* the heights of the two heads */
    const uint64_t *walls; /* these two are NULL unless walls are tested */
    const uint8_t *edges;
    bool tests_walls;
} flat_line;

typedef struct ray_outcome {
    uint64_t points, touched_points; /* the latter are those of cells that the line only touches */
    bool met_tie, is_undecided;
} ray_outcome;

/* A height of base + rise * share. */
typedef struct line_height {
    int64_t base, rise;
    tlri_fraction share;
} line_height;

TLRI_INLINE bool rises_above(int64_t top, line_height line) {
    return (top - line.base) * line.share.under > line.rise * line.share.over;
}

TLRI_INLINE tlri_fraction fraction_of(const flat_line *line, line_step step, bool at_exit,
                                      uint32_t degree) {
    if (degree == CACHED)
        return (tlri_fraction){step.cached->over[at_exit], step.cached->under[at_exit]};
    return tlri_ray_fraction(&line->ray, step.traced, at_exit, degree);
}

TLRI_INLINE bool is_next_to_unit(const flat_line *line, line_step step, bool target,
                                 uint32_t degree) {
    if (degree == CACHED) return step.cached->flags & TLRI_STEP_NEXT_TO_START << target;
    tlri_plane apart = tlri_ray_centre(&line->ray, step.traced);
    return tlri_is_next_to(line->ray.lattice,
                           target ? tlri_plane_minus(apart, line->ray.direction) : apart);
}

TLRI_INLINE bool only_touches(const flat_line *line, line_step step, uint32_t degree) {
    if (degree == CACHED) return step.cached->flags & TLRI_STEP_ONLY_TOUCHES;
    return tlri_ray_only_touches(&line->ray, step.traced, degree);
}

/* The lowest or the highest point of the sight line over the current cell. */
TLRI_INLINE line_height height_over(const flat_line *line, line_step step, bool highest,
                                    uint32_t degree) {
    int64_t rise = line->target - line->eye;
    if (line->rule->heights.rule == TLR_HEIGHTS_GEOMETRIC)
        return (line_height){line->eye, rise,
                             fraction_of(line, step, (rise < 0) != highest, degree)};
    int32_t level = is_next_to_unit(line, step, rise < 0, degree)
                        ? TLRI_MIN(line->eye, line->target)
                        : TLRI_MAX(line->eye, line->target);
    return (line_height){level, 0, {0, 1}};
}

static bool spans_block(const tlri_spans *spans, tlr_cell cell, line_height lowest,
                        line_height highest) {
    for (uint32_t node = tlri_first_span(spans, cell); node; node = tlri_next_span(spans, node)) {
        tlr_span span = tlri_span_of(spans, cell, node);
        if ((span.flags & TLR_SPAN_OPAQUE) && rises_above(span.z + span.height, lowest) &&
            !rises_above(tlri_span_fill(&span).least, highest)) {
            return true;
        }
    }
    return false;
}

TLRI_INLINE int32_t ground_of(const tlri_flat_rule *rule, tlr_cell cell) {
    return rule->elevation ? rule->elevation[cell] : 0;
}

/* The cost of the ground, features and spans of `cell`, for the ray's way through `step`. */
TLRI_INLINE uint64_t cost_of_heights(const flat_line *line, line_step step, tlr_cell cell,
                                     ray_outcome *outcome, uint32_t degree) {
    const tlr_world *world = line->rule->world;
    line_height lowest = height_over(line, step, false, degree);
    int32_t ground = ground_of(line->rule, cell);
    if (rises_above(ground, lowest)) return SOLID;
    if (!line->rule->has_objects) return 0;
    if (tlri_first_span(world->spans, cell) &&
        spans_block(world->spans, cell, lowest, height_over(line, step, true, degree)))
        return SOLID;
    uint64_t points = 0;
    for (const tlri_feature_node *node = tlri_first_feature(world, cell); node;
         node = tlri_next_feature(world, node)) {
        if (!rises_above(ground + node->feature.height, lowest)) continue;
        if (node->feature.solid) return SOLID;
        outcome->is_undecided |= node->feature.threshold != 0;
        points += node->feature.obscurance;
    }
    return line->rule->heights.threshold ? points : 0;
}

TLRI_INLINE bool is_wall_cell(const tlri_flat_rule *rule, tlr_cell cell) {
    return rule->walls && tlri_bit(rule->walls, cell);
}

/* The cost of the other way around the corner of a cut square. */
TLRI_INLINE uint64_t cost_beside(const flat_line *line, line_step step, ray_outcome *outcome,
                                 uint32_t degree, bool has_heights) {
    const tlri_flat_rule *rule = line->rule;
    tlr_cell cell = degree == CACHED
                        ? line->start + step.cached->beside
                        : tlri_cell_at(rule->world->surface,
                                       tlri_ray_beside(&line->ray, step.traced), line->level);
    if (cell == TLR_NO_CELL || is_wall_cell(rule, cell)) return SOLID;
    unsigned edges =
        degree == CACHED ? step.cached->corner_edges : tlri_ray_corner_edges(step.traced);
    if (rule->edges && (rule->edges[cell] & edges)) return SOLID;
    return has_heights ? cost_of_heights(line, step, cell, outcome, degree) : 0;
}

/* Adds a cell between the two ends to the outcome, and says whether the ray ends there. */
TLRI_INLINE bool cell_stops_ray(const flat_line *line, line_step step, tlr_cell cell,
                                ray_outcome *outcome, uint32_t degree, bool has_heights) {
    const tlri_flat_rule *rule = line->rule;
    bool is_wall = line->walls && tlri_bit(line->walls, cell), may_stop = is_wall;
    if (has_heights) {
        may_stop |= ground_of(rule, cell) > TLRI_MIN(line->eye, line->target);
        if (rule->has_objects)
            may_stop |=
                tlri_first_feature(rule->world, cell) || tlri_first_span(rule->world->spans, cell);
    }
    if (!may_stop) return false;
    int64_t gap = degree == CACHED ? step.cached->diamond_gap : -2;
    if (degree == 4) gap = tlri_ray_diamond_gap(&line->ray, step.traced);
    outcome->met_tie |= gap == 1 || gap == -1;
    bool is_cut = gap > 0 && !rule->options->whole_squares;
    if (gap > 0 && rule->options->peek && (is_cut || only_touches(line, step, degree)))
        return false;
    uint64_t cost =
        has_heights && !is_wall ? cost_of_heights(line, step, cell, outcome, degree) : SOLID;
    if (is_cut && cost) {
        uint64_t beside = cost_beside(line, step, outcome, degree, has_heights);
        cost = TLRI_MIN(cost, beside);
    }
    if (cost == SOLID || cost == 0) return cost;
    if (!is_cut && only_touches(line, step, degree)) outcome->touched_points += cost;
    return (outcome->points += cost) >= rule->heights.threshold;
}

/* Whether a low wall stops the ray on its way from `last` into `cell`. */
TLRI_INLINE bool low_wall_blocks(const flat_line *line, line_step step, tlr_cell last,
                                 tlr_cell cell, uint32_t degree) {
    const tlr_world *world = line->rule->world;
    if (!world->low_walls.count) return false;
    uint32_t entry =
        degree == CACHED ? (uint32_t)tlri_lowest_bit(step.cached->entry_edge) : step.traced.entry;
    uint32_t stored = tlri_stored_low_wall(world, cell, entry);
    if (!stored || (stored & TLRI_SEE_THROUGH)) return false;
    int32_t top = tlri_low_wall_top(world, stored, cell, last);
    if (line->rule->heights.rule == TLR_HEIGHTS_GEOMETRIC)
        return rises_above(top, (line_height){line->eye, line->target - line->eye,
                                              fraction_of(line, step, false, degree)});
    return top > TLRI_MAX(line->eye, line->target) || (last == line->start && top > line->eye) ||
           (cell == line->end && top > line->target);
}

TLRI_INLINE tlri_verdict follow_traced_ray(const flat_line *line, int64_t nudge,
                                           ray_outcome *outcome, uint32_t degree,
                                           bool has_heights) {
    tlri_ray_step step = tlri_ray_enter(&line->ray, line->from, 0, nudge, degree);
    for (tlr_cell cell = line->start;;) {
        outcome->met_tie |= step.is_tie;
        if (line->edges && line->edges[cell] >> step.exit & 1) return TLRI_BLOCKED;
        step = tlri_ray_next(&line->ray, step, degree);
        tlr_cell last = cell;
        cell = tlri_cell_at(line->rule->world->surface, step.place, line->level);
        if (TLRI_UNLIKELY(cell == TLR_NO_CELL)) return TLRI_NO_RAY;
        if (has_heights && low_wall_blocks(line, (line_step){step, NULL}, last, cell, degree))
            return TLRI_BLOCKED;
        if (tlri_same_place(step.place, line->to)) return TLRI_CLEAR;
        if (cell_stops_ray(line, (line_step){step, NULL}, cell, outcome, degree, has_heights))
            return TLRI_BLOCKED;
    }
}

TLRI_INLINE tlri_verdict follow_cached_ray(const flat_line *line, int64_t nudge,
                                           ray_outcome *outcome, bool has_heights) {
    const tlri_cached_step *step = line->rule->cache->steps + line->cached_starts[nudge < 0];
    tlri_verdict verdict = TLRI_BLOCKED;
    for (tlr_cell last = line->start, cell;; step++, last = cell) {
        cell = line->start + step->cell;
        if (line->edges && (line->edges[cell] & step->entry_edge)) break;
        if (has_heights && low_wall_blocks(line, (line_step){.cached = step}, last, cell, CACHED))
            break;
        if (cell == line->end) {
            verdict = TLRI_CLEAR;
            break;
        }
        if (cell_stops_ray(line, (line_step){.cached = step}, cell, outcome, CACHED, has_heights))
            break;
    }
    outcome->met_tie |= (step->flags & TLRI_STEP_AFTER_TIE) != 0;
    return verdict;
}

/* A ray can leave the map only through a ragged border, and only if an end lies close to it. */
TLRI_INLINE bool may_leave_map(const flat_line *line) {
    const tlr_surface *surface = line->rule->world->surface;
    const tlr_surface_info *info = &surface->info;
    tlri_place a = line->from, b = line->to;
    if (tlri_is_square_grid(surface)) return false;
    return (!info->wraps_x && (TLRI_MIN(a.x, b.x) < 1 || TLRI_MAX(a.x, b.x) > info->width - 2)) ||
           (!info->wraps_y && (TLRI_MIN(a.y, b.y) < 1 || TLRI_MAX(a.y, b.y) > info->height - 2));
}

TLRI_SPECIALISED tlri_verdict follow_nudges(flat_line *line, uint32_t degree, bool has_heights) {
    const tlri_flat_rule *rule = line->rule;
    if (degree != CACHED)
        tlri_lattice_ray_init(&line->ray, &rule->world->surface->lattice, line->from, line->to,
                              degree);
    ray_outcome first = {0};
    tlri_verdict first_verdict = TLRI_NO_RAY;
    for (int64_t nudge = 1;; nudge = -1) {
        ray_outcome outcome = {0};
        tlri_verdict verdict = degree == CACHED
                                   ? follow_cached_ray(line, nudge, &outcome, has_heights)
                                   : follow_traced_ray(line, nudge, &outcome, degree, has_heights);
        if (outcome.is_undecided) return TLRI_NEEDS_RAYS;
        if (verdict == TLRI_CLEAR && !rule->needs_both_rays) return TLRI_CLEAR;
        /* A blocked ray does not count if it would have left the map further on. */
        if (verdict == TLRI_BLOCKED && (!line->tests_walls || rule->needs_both_rays)) {
            if (degree != CACHED && may_leave_map(line) && (!line->tests_walls || outcome.met_tie))
                return TLRI_NEEDS_RAYS;
            if (rule->needs_both_rays) return TLRI_BLOCKED;
        }
        if (nudge == 1 && !outcome.met_tie) return verdict;
        if (nudge == 1) {
            first = outcome, first_verdict = verdict;
            continue;
        }
        if (verdict != TLRI_CLEAR || first_verdict != TLRI_CLEAR)
            return TLRI_MIN(verdict, first_verdict);
        /* Under the tabletop rule, cells that the other ray touches count too. */
        uint64_t points =
            TLRI_MAX(first.points + outcome.touched_points, outcome.points + first.touched_points);
        bool adds_touched = points && rule->heights.rule == TLR_HEIGHTS_TABLETOP;
        return adds_touched && points >= rule->heights.threshold ? TLRI_BLOCKED : TLRI_CLEAR;
    }
}

TLRI_NOINLINE static tlri_verdict trace_line(flat_line *line) {
    uint32_t degree = line->rule->world->surface->lattice.degree;
    bool has_heights = line->rule->elevation || line->rule->has_objects;
    if (degree == 4)
        return has_heights ? follow_nudges(line, 4, true) : follow_nudges(line, 4, false);
    if (degree == 6)
        return has_heights ? follow_nudges(line, 6, true) : follow_nudges(line, 6, false);
    return follow_nudges(line, 3, has_heights);
}

/* Tries each equally short way around a wrapped world. */
TLRI_NOINLINE static tlri_verdict follow_nearest_copies(flat_line *line) {
    tlri_chart chart;
    tlri_lattice spare;
    tlri_flat_targets targets;
    tlri_chart_cell(&chart, line->rule->world->surface, line->start, &spare);
    tlri_targets_of_cell(&chart, line->end, &targets);
    tlri_verdict best = TLRI_NO_RAY;
    for (size_t i = 0; i < targets.count; i++) {
        line->to = targets.items[i].place;
        tlri_verdict verdict = trace_line(line);
        if (verdict == TLRI_CLEAR || verdict == TLRI_NEEDS_RAYS) return verdict;
        best = TLRI_MIN(best, verdict);
    }
    return best;
}

/* Lowers each unit to the bed of its water. Returns TLRI_CLEAR if the line is to be followed. */
static tlri_verdict place_among_features(flat_line *line) {
    const tlri_flat_rule *rule = line->rule;
    if (tlri_has_geyser(rule->world, line->start) || tlri_has_geyser(rule->world, line->end))
        return TLRI_NEEDS_RAYS;
    int32_t near = tlri_water_depth(rule->world, line->start);
    int32_t far = tlri_water_depth(rule->world, line->end);
    line->eye -= near, line->target -= far;
    tlri_medium medium = tlri_medium_between(tlri_immersion_of(near, rule->heights.eye),
                                             tlri_immersion_of(far, rule->heights.target));
    if (medium == TLRI_THROUGH_AIR) return TLRI_CLEAR;
    return medium == TLRI_THROUGH_SURFACE && line->tests_walls ? TLRI_BLOCKED : TLRI_NEEDS_RAYS;
}

tlri_verdict tlri_flat_sight(const tlri_flat_rule *rule, tlr_cell from, tlr_cell to,
                             bool tests_walls) {
    const tlr_surface *surface = rule->world->surface;
    const tlr_surface_info *info = &surface->info;
    tlr_coords start = tlri_coords(surface, from), end = tlri_coords(surface, to);
    if (from == to) return TLRI_CLEAR;
    if (start.level != end.level) return TLRI_NO_RAY;
    flat_line line;
    line.rule = rule, line.start = from, line.end = to, line.level = start.level;
    line.tests_walls = tests_walls;
    line.walls = tests_walls ? rule->walls : NULL, line.edges = tests_walls ? rule->edges : NULL;
    line.from = (tlri_place){start.x, start.y}, line.to = (tlri_place){end.x, end.y};
    line.eye = ground_of(rule, from) + rule->heights.eye;
    line.target = ground_of(rule, to) + rule->heights.target;
    if (rule->has_objects &&
        (tlri_first_feature(rule->world, from) || tlri_first_feature(rule->world, to))) {
        tlri_verdict verdict = place_among_features(&line);
        if (verdict != TLRI_CLEAR) return verdict;
    }
    if (rule->cache && tlri_line_stays_inside(surface, line.from, line.to)) {
        line.cached_starts = tlri_cached_rays(rule->cache, surface, line.from, line.to);
        if (line.cached_starts && (rule->elevation || rule->has_objects))
            return follow_nudges(&line, CACHED, true);
        if (line.cached_starts) return follow_nudges(&line, CACHED, false);
    }
    if ((info->wraps_x && !tlri_move_to_nearest_copy(start.x, &line.to.x, info->width)) ||
        (info->wraps_y && !tlri_move_to_nearest_copy(start.y, &line.to.y, info->height))) {
        return follow_nearest_copies(&line);
    }
    return trace_line(&line);
}

tlr_status tlri_filter_flat_view(tlr_query *query, const tlri_flat_rule *rule, tlr_cell viewer,
                                 tlri_visible_cell *cell) {

    tlri_verdict verdict =
        cell->has_sight ? tlri_flat_sight(rule, viewer, cell->cell, true) : TLRI_BLOCKED;
    if (verdict == TLRI_CLEAR) return TLR_VISIBLE;
    if (verdict != TLRI_NEEDS_RAYS) {
        if (!is_wall_cell(rule, cell->cell)) return TLR_HIDDEN;
        cell->has_sight = false;
        verdict = tlri_flat_sight(rule, viewer, cell->cell, false);
    }
    if (verdict == TLRI_NEEDS_RAYS)
        return tlri_filter_by_heights(query, viewer, rule->options, cell);
    return verdict == TLRI_BLOCKED ? TLR_HIDDEN : TLR_VISIBLE;
}
