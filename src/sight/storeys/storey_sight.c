/*
 * Yes-or-no line of sight between two storeys in one pass, by the rule of storeys.h. It follows a
 * ray as ray/flat_sight.c does, and moves its cell numbers and heights to the next level wherever
 * the line crosses a floor.
 */
#include "base/invariant.h"
#include "sight/ray/chart.h"
#include "sight/ray/flat_line.h"
#include "sight/storeys/storeys.h"

typedef struct storey_walk {
    tlri_flat_line
        line; /* its `start`, `level`, `eye` and `target` are those of the current level */
    tlri_storey_line storeys;
    tlr_cell from, to;
    int32_t way; /* 1 upward, or -1 */
    tlri_fraction first_crossing, crossing;
    bool met_edge; /* a crossing of a floor lay exactly on the edge of a cell */
} storey_walk;

TLRI_INLINE void start_on_first_storey(storey_walk *walk) {
    tlri_flat_line *line = &walk->line;
    line->start = walk->from, line->level = walk->storeys.levels[TLRI_VIEWER];
    int32_t floor = line->level * walk->storeys.storey_height;
    line->eye = walk->storeys.heads[TLRI_VIEWER] - floor;
    line->target = walk->storeys.heads[TLRI_TARGET] - floor;
    walk->crossing = walk->first_crossing;
}

/* Returns what it adds to the numbers of cells. */
TLRI_INLINE tlr_cell change_storey(storey_walk *walk) {
    tlri_flat_line *line = &walk->line;
    tlr_cell offset = (tlr_cell)walk->way * tlri_cells_of_a_level(line->rule->world);
    int32_t rise = walk->way * walk->storeys.storey_height;
    line->start += offset, line->level += walk->way, line->eye -= rise, line->target -= rise;
    if (line->level != walk->storeys.levels[TLRI_TARGET])
        walk->crossing = tlri_floor_crossing(&walk->storeys, line->level + (walk->way > 0));
    return offset;
}

/* Whether the ray changes level before it leaves the column of `step`, which is not the last. */
TLRI_INLINE bool changes_storey(storey_walk *walk, tlri_line_step step, bool late,
                                uint32_t degree) {
    if (walk->line.level == walk->storeys.levels[TLRI_TARGET]) return false;
    tlri_fraction leave = degree == TLRI_CACHED
                              ? (tlri_fraction){step.cached[1].over[0], step.cached[1].under[0]}
                              : tlri_step_fraction(&walk->line, step, true, degree);
    int64_t order = walk->crossing.over * leave.under - leave.over * walk->crossing.under;
    walk->met_edge |= order == 0;
    return order < !late;
}

TLRI_INLINE bool floor_stops_ray(const storey_walk *walk, tlr_cell cell) {
    const tlri_flat_rule *rule = walk->line.rule;
    return !tlri_bit(rule->holes, cell + (walk->way > 0 ? tlri_cells_of_a_level(rule->world) : 0));
}

/*
 * Tests a cell above or below a unit. Holes above it hold only their own features and spans. Those,
 * and all that lies below a unit, are left to the rays.
 */
static tlri_verdict test_own_column(const tlri_flat_rule *rule, tlr_cell cell, tlr_cell unit) {
    if (tlri_is_wall_cell(rule, cell)) return TLRI_BLOCKED;
    bool may_stop = cell < unit || tlri_first_feature(rule->world, cell) ||
                    tlri_first_span(rule->world->spans, cell);
    return may_stop && tlri_uses_heights(rule->options) ? TLRI_NEEDS_RAYS : TLRI_CLEAR;
}

/* Takes the ray through a column between the two units', and says whether it ends there. */
TLRI_INLINE bool column_stops_ray(storey_walk *walk, tlri_line_step step, tlr_cell *cell, bool late,
                                  tlri_ray_outcome *outcome, uint32_t degree,
                                  tlri_line_obstacles obstacles) {
    tlri_flat_line *line = &walk->line;
    for (bool has_changed = false;; has_changed = true) {
        bool changes = changes_storey(walk, step, late, degree);
        if (changes && floor_stops_ray(walk, *cell)) return true;
        bool is_lowest = walk->way > 0 ? !has_changed : !changes;
        if (obstacles == TLRI_ANY_OBSTACLE) line->holes = is_lowest ? line->rule->holes : NULL;
        if (tlri_cell_stops_ray(line, step, *cell, outcome, degree, obstacles)) return true;
        if (!changes) return false;
        *cell += change_storey(walk);
    }
}

/* Takes the ray to the target's level, if it is not there when it enters the target's column. */
TLRI_INLINE tlri_verdict finish_storey_ray(storey_walk *walk, tlr_cell cell) {
    for (; cell != walk->to; cell += change_storey(walk)) {
        if (floor_stops_ray(walk, cell)) return TLRI_BLOCKED;
        tlri_verdict verdict = test_own_column(walk->line.rule, cell, walk->to);
        if (verdict != TLRI_CLEAR) return verdict;
    }
    return TLRI_CLEAR;
}

/* A floor that is crossed on an edge is crossed in the cell after that edge if `late`. */
TLRI_INLINE tlri_verdict follow_storey_ray(storey_walk *walk, int64_t nudge, bool late,
                                           tlri_ray_outcome *outcome, uint32_t degree,
                                           tlri_line_obstacles obstacles) {
    tlri_flat_line *line = &walk->line;
    const tlr_surface *surface = line->rule->world->surface;
    start_on_first_storey(walk);
    tlri_line_step step = {0};
    if (degree == TLRI_CACHED) {
        step.cached = line->rule->cache->steps + line->cached_starts[nudge < 0] - 1;
    } else {
        step.traced = tlri_ray_enter(&line->ray, line->from, 0, nudge, degree);
    }
    tlr_cell cell = walk->from;
    while (changes_storey(walk, step, late, degree)) {
        if (floor_stops_ray(walk, cell)) return TLRI_BLOCKED;
        cell += change_storey(walk);
        tlri_verdict verdict = test_own_column(line->rule, cell, walk->from);
        if (verdict != TLRI_CLEAR) return verdict;
    }
    const tlr_cell last_column = line->end - walk->from;
    for (;;) {
        tlr_cell last = cell;
        if (degree == TLRI_CACHED) {
            cell = line->start + (++step.cached)->cell;
            outcome->met_tie |= (step.cached->flags & TLRI_STEP_AFTER_TIE) != 0;
        } else {
            outcome->met_tie |= step.traced.is_tie;
            step.traced = tlri_ray_next(&line->ray, step.traced, degree);
            cell = tlri_cell_at(surface, step.traced.place, line->level);
        }
        unsigned entry = degree == TLRI_CACHED ? step.cached->entry_edge : 1U << step.traced.entry;
        if ((line->edges && (line->edges[cell] & entry)) ||
            (obstacles == TLRI_ANY_OBSTACLE &&
             tlri_low_wall_blocks(line, step, last, cell, degree)))
            return TLRI_BLOCKED;
        if (cell - line->start == last_column) return finish_storey_ray(walk, cell);
        if (column_stops_ray(walk, step, &cell, late, outcome, degree, obstacles))
            return TLRI_BLOCKED;
    }
}

TLRI_SPECIALISED tlri_verdict follow_storey_rays(storey_walk *walk, uint32_t degree,
                                                 tlri_line_obstacles obstacles) {
    const bool needs_both = walk->line.rule->options->both_rays;
    for (bool late = false;; late = true) {
        for (int64_t nudge = 1;; nudge = -1) {
            tlri_ray_outcome outcome = {0};
            tlri_verdict verdict =
                follow_storey_ray(walk, nudge, late, &outcome, degree, obstacles);
            if (verdict == TLRI_NEEDS_RAYS || outcome.is_undecided) return TLRI_NEEDS_RAYS;
            bool is_clear = verdict == TLRI_CLEAR;
            if (nudge > 0 && outcome.met_tie && is_clear == needs_both) continue;
            if (is_clear) return TLRI_CLEAR;
            break;
        }
        if (late || !walk->met_edge) return TLRI_BLOCKED;
    }
}

/* A line that is too long for the ray cache, or that comes near a seam or a border. */
TLRI_NOINLINE static tlri_verdict trace_between_storeys(storey_walk *walk) {
    tlri_flat_line *line = &walk->line;
    const tlr_world *world = line->rule->world;
    const tlr_surface_info *info = &world->surface->info;
    if ((info->wraps_x && !tlri_move_to_nearest_copy(line->from.x, &line->to.x, info->width)) ||
        (info->wraps_y && !tlri_move_to_nearest_copy(line->from.y, &line->to.y, info->height)))
        return TLRI_NEEDS_RAYS;
    if (tlri_floors_surely_hide(world, &walk->storeys, line->from, line->to)) return TLRI_BLOCKED;
    if (tlri_may_leave_map(line) || tlri_same_place(line->from, line->to)) return TLRI_NEEDS_RAYS;
    uint32_t degree = world->surface->lattice.degree;
    degree = degree == 4 ? 4 : degree == 6 ? 6 : 3; /* which tells the compiler its range */
    tlri_lattice_ray_init(&line->ray, &world->surface->lattice, line->from, line->to, degree);
    return follow_storey_rays(
        walk, degree, tlri_uses_heights(line->rule->options) ? TLRI_ANY_OBSTACLE : TLRI_ONLY_WALLS);
}

bool tlri_make_storey_rule(tlri_flat_rule *rule, tlr_query *query,
                           const tlr_sight_options *options) {
    tlri_make_flat_rule(rule, query->world, options);
    if (tlri_uses_heights(options)) rule->heights.rule = TLR_HEIGHTS_GEOMETRIC;
    rule->cache = tlri_query_ray_cache(query);
    return rule->cache;
}

tlri_verdict tlri_storey_sight(const tlri_flat_rule *rule, tlr_coords from, tlr_coords to) {
    const tlr_world *world = rule->world;
    const tlr_surface *surface = world->surface;
    TLRI_ASSERT(rule->heights.rule != TLR_HEIGHTS_TABLETOP && from.level != to.level);
    if (!rule->holes) return TLRI_BLOCKED;
    storey_walk walk;
    tlri_flat_line *line = &walk.line;
    line->rule = rule, line->walls = rule->walls, line->edges = rule->edges;
    line->tests_walls = line->crosses_storeys = true;
    line->is_through_water = false;
    line->from = (tlri_place){from.x, from.y}, line->to = (tlri_place){to.x, to.y};
    line->end = tlri_cell_at(surface, line->to, from.level);
    walk.from = tlri_cell_at(surface, line->from, from.level);
    walk.to = tlri_cell_at(surface, line->to, to.level);
    if (rule->has_objects &&
        (tlri_encloses_unit(world, walk.from) || tlri_encloses_unit(world, walk.to)))
        return TLRI_NEEDS_RAYS;
    walk.storeys = tlri_storey_line_between(rule, walk.from, walk.to, from.level, to.level);
    walk.way = to.level > from.level ? 1 : -1, walk.met_edge = false;
    walk.first_crossing = tlri_floor_crossing(&walk.storeys, from.level + (walk.way > 0));
    bool is_inside =
        line->end != walk.from && tlri_line_stays_inside(surface, line->from, line->to);
    line->cached_starts =
        is_inside ? tlri_cached_rays(rule->cache, surface, line->from, line->to) : NULL;
    if (!line->cached_starts) return trace_between_storeys(&walk);
    return tlri_uses_heights(rule->options)
               ? follow_storey_rays(&walk, TLRI_CACHED, TLRI_ANY_OBSTACLE)
               : follow_storey_rays(&walk, TLRI_CACHED, TLRI_ONLY_WALLS);
}
