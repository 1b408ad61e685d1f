/*
 * Line of sight on a sphere in one pass: the straight walk of ray/traversal.c, which stores no ray
 * and stops at the first obstacle. The two corners of the side by which the ray enters a cell are
 * known to lie left and right of it. So the number of other corners on its left gives the exit.
 *
 * The two nudges differ only if a corner lies exactly on the great circle. That is rare, and is
 * left to the general code, as are deep water, geysers, separate sums of obscurance, and features
 * and spans on squares.
 */
#include "sight/curved/curved_sight.h"
#include "sight/ray/chart.h"
#include "sight/ray/fractions.h"
#include "world/buildings.h"
#include "world/columns.h"

typedef struct great_circle {
    const tlri_flat_rule *rule;
    tlri_vector start, end, normal;
    tlr_cell to;
    int32_t eye, target; /* the heights of the two heads */
} great_circle;

/* The ray's way through one cell. */
typedef struct circle_step {
    tlr_cell cell;
    uint32_t edge, sides; /* the cell's first half-edge, and their number */
    uint32_t entry, exit;
} circle_step;

TLRI_INLINE uint32_t circle_wrap(uint32_t side, uint32_t sides) {
    return TLRI_MIN(side, side - sides);
}

TLRI_INLINE tlri_vector circle_corner(const tlr_surface *surface, const circle_step *step,
                                      uint32_t corner) {
    return tlri_widen(surface->geometry.corners[step->edge + circle_wrap(corner, step->sides)]);
}

/* Whether `ground` rises above the sight line where the ray crosses a side. */
static bool circle_is_below(const great_circle *line, const circle_step *step, uint32_t side,
                            int32_t ground) {
    const tlr_surface *surface = line->rule->world->surface;
    tlri_fraction share =
        tlri_chord_fraction(circle_corner(surface, step, side),
                            circle_corner(surface, step, side + 1), line->start, line->end);
    return tlri_compare_products(ground - line->eye, share.under, line->target - line->eye,
                                 share.over) > 0;
}

/* Judges ground that is higher than the lower head. */
static bool circle_ground_blocks(const great_circle *line, const circle_step *step, bool is_first,
                                 int32_t ground) {
    if (ground > TLRI_MAX(line->eye, line->target)) return true;
    if (line->rule->heights.rule == TLR_HEIGHTS_GEOMETRIC) {
        return circle_is_below(line, step, step->entry, ground) ||
               circle_is_below(line, step, step->exit, ground);
    }
    if (line->eye < line->target) return is_first;
    return tlri_stored_step(line->rule->world->surface, step->edge + step->exit).cell == line->to;
}

TLRI_INLINE bool circle_top_intervenes(const great_circle *line, const circle_step *step,
                                       bool is_first, int32_t top) {
    return top > TLRI_MIN(line->eye, line->target) &&
           circle_ground_blocks(line, step, is_first, top);
}

static bool circle_passes_under(const great_circle *line, const circle_step *step, bool is_first,
                                int32_t bottom) {
    if (!circle_top_intervenes(line, step, is_first, bottom)) return false;
    return line->rule->heights.rule != TLR_HEIGHTS_GEOMETRIC ||
           bottom > TLRI_MAX(line->eye, line->target) ||
           (circle_is_below(line, step, step->entry, bottom) &&
            circle_is_below(line, step, step->exit, bottom));
}

/* Judges the spans and features of a hex or a triangle, and adds their obscurance to `points`. */
static tlri_verdict circle_meets_objects(const great_circle *line, const circle_step *step,
                                         bool is_first, uint64_t *points) {
    const tlr_world *world = line->rule->world;
    for (uint32_t node = tlri_first_span(world->spans, step->cell); node;
         node = tlri_next_span(world->spans, node)) {
        tlr_span span = tlri_span_of(world->spans, step->cell, node);
        if ((span.flags & TLR_SPAN_OPAQUE) &&
            circle_top_intervenes(line, step, is_first, span.z + span.height) &&
            !circle_passes_under(line, step, is_first, tlri_span_fill(&span).least))
            return TLRI_BLOCKED;
    }
    int32_t ground = tlri_elevation(world, step->cell);
    for (const tlri_feature_node *node = tlri_first_feature(world, step->cell); node;
         node = tlri_next_feature(world, node)) {
        if (!circle_top_intervenes(line, step, is_first, ground + node->feature.height)) continue;
        if (node->feature.solid) return TLRI_BLOCKED;
        if (node->feature.threshold) return TLRI_NEEDS_RAYS;
        *points += node->feature.obscurance;
    }
    uint32_t threshold = line->rule->heights.threshold;
    return threshold && *points >= threshold ? TLRI_BLOCKED : TLRI_CLEAR;
}

/* Judges the low wall by which the ray leaves a cell. */
static bool circle_low_wall_blocks(const great_circle *line, const circle_step *step, bool is_first,
                                   bool is_last) {
    int32_t top = tlri_opaque_low_wall_top(line->rule->world, step->cell, step->exit);
    if (top > TLRI_MAX(line->eye, line->target)) return true;
    if (top <= TLRI_MIN(line->eye, line->target)) return false;
    if (line->rule->heights.rule == TLR_HEIGHTS_GEOMETRIC)
        return circle_is_below(line, step, step->exit, top);
    return line->eye < line->target ? is_first : is_last;
}

/* Judges a square that is a wall, or that has high ground. The ray may miss its diamond. */
static tlri_verdict circle_meets_square(const great_circle *line, const circle_step *step,
                                        bool is_wall) {
    const tlri_flat_rule *rule = line->rule;
    const tlr_surface *surface = rule->world->surface;
    if (!is_wall && rule->heights.rule == TLR_HEIGHTS_TABLETOP) return TLRI_NEEDS_RAYS;
    int balance = 0;
    for (uint32_t side = 0; side < 4; side++) {
        int64_t middle =
            tlri_side_of(line->normal, tlri_plus(circle_corner(surface, step, side),
                                                 circle_corner(surface, step, side + 1)));
        if (!middle) return TLRI_NEEDS_RAYS;
        balance += middle > 0 ? 1 : -1;
    }
    if (TLRI_ABS(balance) < 4 || rule->options->whole_squares) return TLRI_BLOCKED;
    if (rule->options->peek) return TLRI_CLEAR;
    if (tlri_uses_heights(rule->options)) return TLRI_NEEDS_RAYS;
    tlri_ray_cell cut = {step->cell, (uint8_t)step->entry, (uint8_t)step->exit, TLRI_RAY_CUT};
    tlr_cell beside;
    return tlri_corner_is_shut(rule->world, cut, &beside) ? TLRI_BLOCKED : TLRI_CLEAR;
}

/*
 * Sets the entry and the exit of any cell from all of its corners. Returns TLRI_NO_RAY if the great
 * circle misses the cell, and TLRI_NEEDS_RAYS if a corner lies on it.
 */
TLRI_INLINE tlri_verdict circle_cross_cell(const great_circle *line, circle_step *step) {
    const tlri_position *corners = line->rule->world->surface->geometry.corners + step->edge;
    unsigned right = 0;
    bool is_tie = false;
    for (uint32_t i = 0; i < step->sides; i++) {
        int64_t side = tlri_side_of(line->normal, tlri_widen(corners[i]));
        right |= (unsigned)(side > 0) << i;
        is_tie |= side == 0;
    }
    unsigned next_right = right >> 1 | (right & 1) << (step->sides - 1);
    if (is_tie) return TLRI_NEEDS_RAYS;
    if (right == next_right) return TLRI_NO_RAY;
    step->entry = (uint32_t)tlri_lowest_bit(right & ~next_right);
    step->exit = (uint32_t)tlri_lowest_bit(next_right & ~right);
    return TLRI_CLEAR;
}

/* Sets the exit from a later cell, which has at most `most_sides`, in the same way. */
TLRI_INLINE bool circle_find_exit(const tlr_surface *surface, tlri_vector normal, circle_step *step,
                                  uint32_t most_sides) {
    uint32_t exit = step->entry + 1;
    bool is_tie = false;
    /* A pentagon's last test is of the entry's own right corner, which adds nothing. */
    for (uint32_t i = 2; i < most_sides; i++) {
        int64_t side = tlri_side_of(normal, circle_corner(surface, step, step->entry + i));
        exit += side < 0;
        is_tie |= side == 0;
    }
    step->exit = circle_wrap(exit, step->sides);
    return !is_tie;
}

TLRI_INLINE circle_step circle_enter(const tlr_surface *surface, tlr_cell cell, uint32_t entry) {
    uint32_t edge = surface->first_edge[cell];
    return (circle_step){cell, edge, surface->first_edge[cell + 1] - edge, entry, 0};
}

/* Judges a cell between the ends, without its edges. `walls` is NULL if walls do not count. */
TLRI_INLINE tlri_verdict circle_meets_cell(const great_circle *line, circle_step step,
                                           bool is_first, const uint64_t *walls, uint64_t *points,
                                           bool is_square) {
    const tlri_flat_rule *rule = line->rule;
    const tlr_cell cell = step.cell;
    bool is_wall = walls && tlri_bit(walls, cell);
    bool is_high = rule->elevation && rule->elevation[cell] > TLRI_MIN(line->eye, line->target);
    if (rule->has_objects &&
        (tlri_first_feature(rule->world, cell) || tlri_first_span(rule->world->spans, cell))) {
        if (is_square) return TLRI_NEEDS_RAYS;
        circle_step here = step; /* a copy, so that `step` stays in registers */
        tlri_verdict verdict = circle_meets_objects(line, &here, is_first, points);
        if (verdict != TLRI_CLEAR) return verdict;
    }
    if (!is_wall && !is_high) return TLRI_CLEAR;
    circle_step here = step;
    tlri_verdict verdict = is_square ? circle_meets_square(line, &here, is_wall) : TLRI_BLOCKED;
    if (verdict != TLRI_BLOCKED || is_wall) return verdict;
    return circle_ground_blocks(line, &here, is_first, rule->elevation[cell]) ? TLRI_BLOCKED
                                                                              : TLRI_CLEAR;
}

TLRI_INLINE tlri_verdict circle_follow(const great_circle *line, circle_step step, bool tests_walls,
                                       uint32_t most_sides) {
    const tlri_flat_rule *rule = line->rule;
    const tlr_world *world = rule->world;
    const tlr_surface *surface = world->surface;
    const uint64_t *walls = tests_walls ? rule->walls : NULL;
    const bool has_low_walls = rule->has_objects && world->low_walls.count;
    const uint32_t last_edge = surface->first_edge[world->cell_count] - most_sides;
    uint64_t points = 0;
    for (bool is_first = true;; is_first = false) {
        if (tests_walls && rule->edges &&
            tlri_edge_blocked(world, TLRI_SIGHT, step.cell, step.exit))
            return TLRI_BLOCKED;
        tlr_cell cell = surface->neighbours[step.edge + step.exit] & ~TLRI_MIRRORED;
        if (has_low_walls && tlri_stored_low_wall(world, step.cell, step.exit)) {
            circle_step here = step; /* a copy, so that `step` stays in registers */
            if (circle_low_wall_blocks(line, &here, is_first, cell == line->to))
                return TLRI_BLOCKED;
        }
        if (cell == line->to) return TLRI_CLEAR;
        /* Unless a pentagon is numbered between the two, this is where the cell's corners are. */
        uint32_t guess = TLRI_MIN(step.edge + most_sides * (cell - step.cell), last_edge);
        TLRI_PREFETCH(surface->geometry.corners + guess);
        TLRI_PREFETCH(surface->geometry.corners + guess + most_sides - 1);
        step = circle_enter(surface, cell, surface->backs[step.edge + step.exit]);
        TLRI_PREFETCH(surface->neighbours + step.edge);
        TLRI_PREFETCH(surface->backs + step.edge);
        if (!circle_find_exit(surface, line->normal, &step, most_sides)) return TLRI_NEEDS_RAYS;
        tlri_verdict verdict =
            circle_meets_cell(line, step, is_first, walls, &points, most_sides == 4);
        if (verdict != TLRI_CLEAR) return verdict;
    }
}

TLRI_INLINE great_circle circle_between(const tlri_flat_rule *rule, tlr_cell from, tlr_cell to) {
    const tlr_world *world = rule->world;
    great_circle line = {.rule = rule,
                         .start = tlri_widen(world->surface->geometry.centres[from]),
                         .end = tlri_widen(world->surface->geometry.centres[to]),
                         .to = to};
    line.normal = tlri_cross(line.end, line.start);
    if (rule->elevation || rule->has_objects) {
        line.eye = tlri_elevation(world, from) + rule->heights.eye;
        line.target = tlri_elevation(world, to) + rule->heights.target;
    }
    return line;
}

tlri_verdict tlri_great_circle_past(const tlri_flat_rule *rule, tlr_cell from, tlr_cell to,
                                    bool tests_walls, const tlr_cell *suspects, size_t count) {
    const tlr_surface *surface = rule->world->surface;
    const great_circle line = circle_between(rule, from, to);
    uint64_t points = 0;
    for (size_t i = 0; i < count; i++) {
        if (rule->has_objects && tlri_has_low_wall(rule->world, suspects[i]))
            return TLRI_NEEDS_RAYS;
        circle_step step = circle_enter(surface, suspects[i], 0);
        tlri_verdict verdict = circle_cross_cell(&line, &step);
        if (verdict == TLRI_CLEAR) {
            bool is_first = tlri_stored_step(surface, step.edge + step.entry).cell == from;
            verdict = circle_meets_cell(&line, step, is_first, tests_walls ? rule->walls : NULL,
                                        &points, false);
        }
        if (verdict == TLRI_BLOCKED || verdict == TLRI_NEEDS_RAYS) return verdict;
    }
    return TLRI_CLEAR;
}

tlri_verdict tlri_great_circle_sight(const tlri_flat_rule *rule, tlr_cell from, tlr_cell to,
                                     bool tests_walls) {
    const tlr_world *world = rule->world;
    const tlr_surface *surface = world->surface;
    if (from == to) return TLRI_CLEAR;
    if (rule->has_objects && (tlri_encloses_unit(world, from) || tlri_encloses_unit(world, to)))
        return TLRI_NEEDS_RAYS;
    const great_circle line = circle_between(rule, from, to);
    circle_step step = circle_enter(surface, from, 0);
    if (circle_cross_cell(&line, &step) != TLRI_CLEAR) return TLRI_NEEDS_RAYS;
    if (surface->info.pattern == TLR_HEX) return circle_follow(&line, step, tests_walls, 6);
    if (surface->info.pattern == TLR_SQUARE) return circle_follow(&line, step, tests_walls, 4);
    return circle_follow(&line, step, tests_walls, 3);
}
