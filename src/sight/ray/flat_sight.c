/*
 * Line of sight on flat worlds in one pass. It follows a nudged ray (lattice_ray.h, or ray_cache.h
 * if it is short), applies the rules of rays.h and heights/ to each cell as it goes, and stops at
 * the first obstacle. It stores no ray and explains nothing. The second nudge is followed only if
 * the first has met a tie.
 */
#include "sight/ray/chart.h"
#include "sight/ray/flat_line.h"

TLRI_INLINE tlri_verdict follow_traced_ray(const tlri_flat_line *line, int64_t nudge,
                                           tlri_ray_outcome *outcome, uint32_t degree,
                                           tlri_line_obstacles obstacles) {
    tlri_ray_step step = tlri_ray_enter(&line->ray, line->from, 0, nudge, degree);
    for (tlr_cell cell = line->start;;) {
        outcome->met_tie |= step.is_tie;
        if (line->edges && line->edges[cell] >> step.exit & 1) return TLRI_BLOCKED;
        step = tlri_ray_next(&line->ray, step, degree);
        tlr_cell last = cell;
        cell = tlri_cell_at(line->rule->world->surface, step.place, line->level);
        if (TLRI_UNLIKELY(cell == TLR_NO_CELL)) return TLRI_NO_RAY;
        if (obstacles == TLRI_ANY_OBSTACLE &&
            tlri_low_wall_blocks(line, (tlri_line_step){step, NULL}, last, cell, degree))
            return TLRI_BLOCKED;
        if (tlri_same_place(step.place, line->to)) return TLRI_CLEAR;
        if (tlri_cell_stops_ray(line, (tlri_line_step){step, NULL}, cell, outcome, degree,
                                obstacles))
            return TLRI_BLOCKED;
    }
}

TLRI_INLINE tlri_verdict follow_cached_ray(const tlri_flat_line *line, int64_t nudge,
                                           tlri_ray_outcome *outcome,
                                           tlri_line_obstacles obstacles) {
    const tlri_cached_step *step = line->rule->cache->steps + line->cached_starts[nudge < 0];
    tlri_verdict verdict = TLRI_BLOCKED;
    for (tlr_cell last = line->start, cell;; step++, last = cell) {
        cell = line->start + step->cell;
        if (line->edges && (line->edges[cell] & step->entry_edge)) break;
        if (obstacles == TLRI_ANY_OBSTACLE &&
            tlri_low_wall_blocks(line, (tlri_line_step){.cached = step}, last, cell, TLRI_CACHED))
            break;
        if (cell == line->end) {
            verdict = TLRI_CLEAR;
            break;
        }
        if (tlri_cell_stops_ray(line, (tlri_line_step){.cached = step}, cell, outcome, TLRI_CACHED,
                                obstacles))
            break;
    }
    outcome->met_tie |= (step->flags & TLRI_STEP_AFTER_TIE) != 0;
    return verdict;
}

TLRI_SPECIALISED tlri_verdict follow_nudges(tlri_flat_line *line, uint32_t degree,
                                            tlri_line_obstacles obstacles) {
    const tlri_flat_rule *rule = line->rule;
    if (degree != TLRI_CACHED)
        tlri_lattice_ray_init(&line->ray, &rule->world->surface->lattice, line->from, line->to,
                              degree);
    tlri_ray_outcome first = {0};
    tlri_verdict first_verdict = TLRI_NO_RAY;
    for (int64_t nudge = 1;; nudge = -1) {
        tlri_ray_outcome outcome = {0};
        tlri_verdict verdict = degree == TLRI_CACHED
                                   ? follow_cached_ray(line, nudge, &outcome, obstacles)
                                   : follow_traced_ray(line, nudge, &outcome, degree, obstacles);
        /* A shore on only one side of a divided line need not block. */
        if (outcome.is_undecided || (outcome.met_shore && outcome.met_tie)) return TLRI_NEEDS_RAYS;
        if (verdict == TLRI_CLEAR && !rule->needs_both_rays) return TLRI_CLEAR;
        /* A blocked ray does not count if it would have left the map further on. */
        if (verdict == TLRI_BLOCKED && (!line->tests_walls || rule->needs_both_rays)) {
            if (degree != TLRI_CACHED && tlri_may_leave_map(line) &&
                (!line->tests_walls || outcome.met_tie))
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

TLRI_NOINLINE static tlri_verdict trace_line(tlri_flat_line *line) {
    uint32_t degree = line->rule->world->surface->lattice.degree;
    tlri_line_obstacles obstacles = tlri_obstacles_of(line->rule);
    if (degree == 3) return follow_nudges(line, 3, obstacles);
    if (obstacles == TLRI_ONLY_WALLS)
        return degree == 4 ? follow_nudges(line, 4, TLRI_ONLY_WALLS)
                           : follow_nudges(line, 6, TLRI_ONLY_WALLS);
    return degree == 4 ? follow_nudges(line, 4, TLRI_ANY_OBSTACLE)
                       : follow_nudges(line, 6, TLRI_ANY_OBSTACLE);
}

TLRI_INLINE tlri_verdict follow_cached_line(tlri_flat_line *line) {
    switch (tlri_obstacles_of(line->rule)) {
    case TLRI_ONLY_WALLS: return follow_nudges(line, TLRI_CACHED, TLRI_ONLY_WALLS);
    case TLRI_WALLS_AND_GROUND: return follow_nudges(line, TLRI_CACHED, TLRI_WALLS_AND_GROUND);
    default: return follow_nudges(line, TLRI_CACHED, TLRI_ANY_OBSTACLE);
    }
}

/* Tries each equally short way around a wrapped world. */
TLRI_NOINLINE static tlri_verdict follow_nearest_copies(tlri_flat_line *line) {
    tlri_chart chart;
    tlri_flat_targets targets;
    tlri_chart_cell(&chart, line->rule->world->surface, line->start, NULL);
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
static tlri_verdict place_among_features(tlri_flat_line *line) {
    const tlri_flat_rule *rule = line->rule;
    if (tlri_has_geyser(rule->world, line->start) || tlri_has_geyser(rule->world, line->end))
        return TLRI_NEEDS_RAYS;
    int32_t near = tlri_water_depth(rule->world, line->start);
    int32_t far = tlri_water_depth(rule->world, line->end);
    line->eye -= near, line->target -= far;
    tlri_medium medium = tlri_medium_between(tlri_immersion_of(near, rule->heights.eye),
                                             tlri_immersion_of(far, rule->heights.target));
    line->is_through_water = medium == TLRI_THROUGH_WATER;
    if (medium == TLRI_THROUGH_AIR || (line->is_through_water && !rule->holes)) return TLRI_CLEAR;
    return medium == TLRI_THROUGH_SURFACE && line->tests_walls ? TLRI_BLOCKED : TLRI_NEEDS_RAYS;
}

tlri_verdict tlri_flat_sight(const tlri_flat_rule *rule, tlr_cell from, tlr_cell to,
                             bool tests_walls) {
    const tlr_surface *surface = rule->world->surface;
    const tlr_surface_info *info = &surface->info;
    tlr_coords start = tlri_coords(surface, from), end = tlri_coords(surface, to);
    if (from == to) return TLRI_CLEAR;
    if (start.level != end.level) return TLRI_NO_RAY;
    tlri_flat_line line;
    line.rule = rule, line.start = from, line.end = to, line.level = start.level;
    line.tests_walls = tests_walls, line.crosses_storeys = line.is_through_water = false;
    line.holes = start.level ? rule->holes : NULL;
    line.walls = tests_walls ? rule->walls : NULL, line.edges = tests_walls ? rule->edges : NULL;
    line.from = (tlri_place){start.x, start.y}, line.to = (tlri_place){end.x, end.y};
    line.eye = tlri_ground_of(rule, from) + rule->heights.eye;
    line.target = tlri_ground_of(rule, to) + rule->heights.target;
    if (rule->has_objects &&
        (tlri_first_feature(rule->world, from) || tlri_first_feature(rule->world, to))) {
        tlri_verdict verdict = place_among_features(&line);
        if (verdict != TLRI_CLEAR) return verdict;
    }
    if (rule->cache && tlri_line_stays_inside(surface, line.from, line.to)) {
        line.cached_starts = tlri_cached_rays(rule->cache, surface, line.from, line.to);
        if (line.cached_starts) return follow_cached_line(&line);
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
        if (!tlri_is_wall_cell(rule, cell->cell)) return TLR_HIDDEN;
        cell->has_sight = false;
        verdict = tlri_flat_sight(rule, viewer, cell->cell, false);
    }
    if (verdict == TLRI_NEEDS_RAYS)
        return tlri_filter_by_heights(query, viewer, rule->options, cell);
    return verdict == TLRI_BLOCKED ? TLR_HIDDEN : TLR_VISIBLE;
}
