/*
 * What one step does to a ray on a flat world, for the kernels that test a line in one pass:
 * flat_sight.c and storeys/storey_sight.c.
 *
 * Each cell has a cost: its points of obscurance, or TLRI_SOLID. A cut square costs the less of its
 * own cost and that of the square beside it.
 */
#ifndef TLRI_FLAT_LINE_H
#define TLRI_FLAT_LINE_H

#include "sight/ray/flat_sight.h"
#include "sight/ray/ray_cache.h"
#include "world/buildings.h"
#include "world/features.h"

#define TLRI_SOLID (UINT64_C(1) << 40)

/* The functions below take the lattice's degree as a constant, or this for a cached ray. */
enum { TLRI_CACHED = 0 };

/* What may stop a line, as another constant. */
typedef enum tlri_line_obstacles {
    TLRI_ONLY_WALLS,
    TLRI_WALLS_AND_GROUND,
    TLRI_ANY_OBSTACLE
} tlri_line_obstacles;

TLRI_INLINE tlri_line_obstacles tlri_obstacles_of(const tlri_flat_rule *rule) {
    if (rule->has_objects || (rule->elevation && rule->holes)) return TLRI_ANY_OBSTACLE;
    return rule->elevation ? TLRI_WALLS_AND_GROUND : TLRI_ONLY_WALLS;
}

/* One of the two is set. */
typedef struct tlri_line_step {
    tlri_ray_step traced;
    const tlri_cached_step *cached;
} tlri_line_step;

typedef struct tlri_flat_line {
    const tlri_flat_rule *rule;
    tlri_lattice_ray ray;
    tlri_place from, to;
    tlr_cell start, end;
    const uint16_t *cached_starts;
    int32_t level;
    int32_t eye, target;   /* the heights of the two heads */
    const uint64_t *walls; /* these two are NULL unless walls are tested */
    const uint8_t *edges;
    const uint64_t *holes; /* NULL unless things may rise into the ray from below */
    bool tests_walls, crosses_storeys, is_through_water;
} tlri_flat_line;

typedef struct tlri_ray_outcome {
    uint64_t points, touched_points; /* the latter are those of cells that the line only touches */
    bool met_tie, is_undecided;
    bool met_shore; /* a line through water met a cell without deep water */
} tlri_ray_outcome;

/* A height of base + rise * share. */
typedef struct tlri_line_height {
    int64_t base, rise;
    tlri_fraction share;
} tlri_line_height;

TLRI_INLINE bool tlri_rises_above(int64_t top, tlri_line_height line) {
    return (top - line.base) * line.share.under > line.rise * line.share.over;
}

TLRI_INLINE tlri_fraction tlri_step_fraction(const tlri_flat_line *line, tlri_line_step step,
                                             bool at_exit, uint32_t degree) {
    if (degree == TLRI_CACHED)
        return (tlri_fraction){step.cached->over[at_exit], step.cached->under[at_exit]};
    return tlri_ray_fraction(&line->ray, step.traced, at_exit, degree);
}

TLRI_INLINE bool tlri_is_next_to_unit(const tlri_flat_line *line, tlri_line_step step, bool target,
                                      uint32_t degree) {
    if (degree == TLRI_CACHED) return step.cached->flags & TLRI_STEP_NEXT_TO_START << target;
    tlri_plane apart = tlri_ray_centre(&line->ray, step.traced);
    return tlri_is_next_to(line->ray.lattice,
                           target ? tlri_plane_minus(apart, line->ray.direction) : apart);
}

TLRI_INLINE bool tlri_step_only_touches(const tlri_flat_line *line, tlri_line_step step,
                                        uint32_t degree) {
    if (degree == TLRI_CACHED) return step.cached->flags & TLRI_STEP_ONLY_TOUCHES;
    return tlri_ray_only_touches(&line->ray, step.traced, degree);
}

/* The lowest or the highest point of the sight line over the current cell. */
TLRI_INLINE tlri_line_height tlri_height_over(const tlri_flat_line *line, tlri_line_step step,
                                              bool highest, uint32_t degree) {
    int64_t rise = line->target - line->eye;
    if (line->rule->heights.rule == TLR_HEIGHTS_GEOMETRIC)
        return (tlri_line_height){line->eye, rise,
                                  tlri_step_fraction(line, step, (rise < 0) != highest, degree)};
    int32_t level = tlri_is_next_to_unit(line, step, rise < 0, degree)
                        ? TLRI_MIN(line->eye, line->target)
                        : TLRI_MAX(line->eye, line->target);
    return (tlri_line_height){level, 0, {0, 1}};
}

/* Only spans whose tops are at least `least_top` count. */
static inline bool tlri_spans_block(const tlri_spans *spans, tlr_cell cell, tlri_line_height lowest,
                                    tlri_line_height highest, int32_t least_top) {
    for (uint32_t node = tlri_first_span(spans, cell); node; node = tlri_next_span(spans, node)) {
        tlr_span span = tlri_span_of(spans, cell, node);
        int32_t top = span.z + span.height;
        if ((span.flags & TLR_SPAN_OPAQUE) && top >= least_top && tlri_rises_above(top, lowest) &&
            !tlri_rises_above(tlri_span_fill(&span).least, highest)) {
            return true;
        }
    }
    return false;
}

TLRI_INLINE int32_t tlri_ground_of(const tlri_flat_rule *rule, tlr_cell cell) {
    return rule->elevation ? rule->elevation[cell] : 0;
}

/*
 * The cost of the ground, features and spans of a cell whose floor lies `drop` below that of the
 * ray's storey, for the ray's way through `step`.
 */
TLRI_INLINE uint64_t tlri_cost_on_storey(const tlri_flat_line *line, tlri_line_step step,
                                         tlr_cell cell, int32_t drop, tlri_ray_outcome *outcome,
                                         uint32_t degree) {
    const tlr_world *world = line->rule->world;
    const int32_t least_top = drop ? drop + 1 : INT32_MIN;
    int32_t ground = tlri_ground_of(line->rule, cell);
    if (TLRI_UNLIKELY(line->is_through_water)) {
        int32_t depth = tlri_water_depth(world, cell);
        outcome->met_shore |= !depth;
        if (!depth) return TLRI_SOLID;
        ground -= depth;
    }
    tlri_line_height lowest = tlri_height_over(line, step, false, degree);
    lowest.base += drop;
    if (ground >= least_top && tlri_rises_above(ground, lowest) &&
        !((drop || line->crosses_storeys) && tlri_lacks_floor(world, cell)))
        return TLRI_SOLID;
    if (!line->rule->has_objects) return 0;
    if (tlri_first_span(world->spans, cell)) {
        tlri_line_height highest = tlri_height_over(line, step, true, degree);
        highest.base += drop;
        if (tlri_spans_block(world->spans, cell, lowest, highest, least_top)) return TLRI_SOLID;
    }
    uint64_t points = 0;
    for (const tlri_feature_node *node = tlri_first_feature(world, cell); node;
         node = tlri_next_feature(world, node)) {
        int32_t top = ground + node->feature.height;
        if (top < least_top || !tlri_rises_above(top, lowest)) continue;
        if (node->feature.solid) return TLRI_SOLID;
        outcome->is_undecided |= node->feature.threshold != 0;
        points += node->feature.obscurance;
    }
    return line->rule->heights.threshold && !line->is_through_water ? points : 0;
}

/* Whether anything might rise into a cell from the storey below, or from further down. */
TLRI_INLINE bool tlri_may_rise_into(const tlri_flat_line *line, tlr_cell cell) {
    if (!line->holes || !tlri_bit(line->holes, cell)) return false;
    const tlr_world *world = line->rule->world;
    tlr_cell below = tlri_cell_below(world, cell);
    return tlri_ground_of(line->rule, below) > world->storeys.height ||
           tlri_bit(line->holes, below) ||
           (line->rule->has_objects &&
            (tlri_first_feature(world, below) || tlri_first_span(world->spans, below)));
}

/* The cost of a cell, and of what rises into it. */
TLRI_INLINE uint64_t tlri_cost_of_heights(const tlri_flat_line *line, tlri_line_step step,
                                          tlr_cell cell, tlri_ray_outcome *outcome, uint32_t degree,
                                          tlri_line_obstacles obstacles) {
    const tlr_world *world = line->rule->world;
    if (obstacles == TLRI_ONLY_WALLS) return 0;
    if (obstacles == TLRI_WALLS_AND_GROUND)
        return tlri_rises_above(line->rule->elevation[cell],
                                tlri_height_over(line, step, false, degree))
                   ? TLRI_SOLID
                   : 0;
    uint64_t points = 0;
    for (int32_t drop = 0;; drop += world->storeys.height, cell = tlri_cell_below(world, cell)) {
        uint64_t cost = tlri_cost_on_storey(line, step, cell, drop, outcome, degree);
        if (cost == TLRI_SOLID) return TLRI_SOLID;
        points += cost;
        if (!line->holes || !tlri_bit(line->holes, cell)) return points;
    }
}

TLRI_INLINE bool tlri_is_wall_cell(const tlri_flat_rule *rule, tlr_cell cell) {
    return rule->walls && tlri_bit(rule->walls, cell);
}

/* The cost of the other way around the corner of a cut square. */
TLRI_INLINE uint64_t tlri_cost_beside(const tlri_flat_line *line, tlri_line_step step,
                                      tlri_ray_outcome *outcome, uint32_t degree,
                                      tlri_line_obstacles obstacles) {
    const tlri_flat_rule *rule = line->rule;
    tlr_cell cell = degree == TLRI_CACHED
                        ? line->start + step.cached->beside
                        : tlri_cell_at(rule->world->surface,
                                       tlri_ray_beside(&line->ray, step.traced), line->level);
    if (cell == TLR_NO_CELL || tlri_is_wall_cell(rule, cell)) return TLRI_SOLID;
    unsigned edges =
        degree == TLRI_CACHED ? step.cached->corner_edges : tlri_ray_corner_edges(step.traced);
    if (rule->edges && (rule->edges[cell] & edges)) return TLRI_SOLID;
    return tlri_cost_of_heights(line, step, cell, outcome, degree, obstacles);
}

/* Adds a cell between the two ends to the outcome, and says whether the ray ends there. */
TLRI_INLINE bool tlri_cell_stops_ray(const tlri_flat_line *line, tlri_line_step step, tlr_cell cell,
                                     tlri_ray_outcome *outcome, uint32_t degree,
                                     tlri_line_obstacles obstacles) {
    const tlri_flat_rule *rule = line->rule;
    bool is_wall = line->walls && tlri_bit(line->walls, cell), may_stop = is_wall;
    if (obstacles == TLRI_WALLS_AND_GROUND) {
        may_stop |= degree == TLRI_CACHED
                        ? tlri_cost_of_heights(line, step, cell, outcome, degree, obstacles) != 0
                        : rule->elevation[cell] > TLRI_MIN(line->eye, line->target);
    } else if (obstacles == TLRI_ANY_OBSTACLE) {
        may_stop |= tlri_ground_of(rule, cell) > TLRI_MIN(line->eye, line->target);
        may_stop |= tlri_may_rise_into(line, cell);
        if (rule->has_objects)
            may_stop |= line->is_through_water || tlri_first_feature(rule->world, cell) ||
                        tlri_first_span(rule->world->spans, cell);
    }
    if (!may_stop) return false;
    int64_t gap = degree == TLRI_CACHED ? step.cached->diamond_gap : -2;
    if (degree == 4) gap = tlri_ray_diamond_gap(&line->ray, step.traced);
    outcome->met_tie |= gap == 1 || gap == -1;
    bool is_cut = gap > 0 && !rule->options->whole_squares;
    if (gap > 0 && rule->options->peek && (is_cut || tlri_step_only_touches(line, step, degree)))
        return false;
    uint64_t cost =
        is_wall ? TLRI_SOLID : tlri_cost_of_heights(line, step, cell, outcome, degree, obstacles);
    if (is_cut && cost) {
        uint64_t beside = tlri_cost_beside(line, step, outcome, degree, obstacles);
        cost = TLRI_MIN(cost, beside);
    }
    if (cost == TLRI_SOLID || cost == 0) return cost;
    if (!is_cut && tlri_step_only_touches(line, step, degree)) outcome->touched_points += cost;
    return (outcome->points += cost) >= rule->heights.threshold;
}

/* Whether a low wall stops the ray on its way from `last` into `cell`. */
TLRI_INLINE bool tlri_low_wall_blocks(const tlri_flat_line *line, tlri_line_step step,
                                      tlr_cell last, tlr_cell cell, uint32_t degree) {
    const tlr_world *world = line->rule->world;
    if (!world->low_walls.count) return false;
    uint32_t entry = degree == TLRI_CACHED ? (uint32_t)tlri_lowest_bit(step.cached->entry_edge)
                                           : step.traced.entry;
    const uint64_t *holes = line->rule->holes;
    bool is_over_hole = holes && (tlri_bit(holes, last) || tlri_bit(holes, cell));
    if (!tlri_stored_low_wall(world, cell, entry) &&
        !(is_over_hole && (tlri_stored_low_wall(world, tlri_cell_below(world, cell), entry) ||
                           tlri_cell_below(world, cell) >= tlri_cells_of_a_level(world))))
        return false;
    int32_t top = tlri_opaque_low_wall_top(world, cell, entry);
    if (top == INT32_MIN) return false;
    if (line->rule->heights.rule == TLR_HEIGHTS_GEOMETRIC)
        return tlri_rises_above(top,
                                (tlri_line_height){line->eye, line->target - line->eye,
                                                   tlri_step_fraction(line, step, false, degree)});
    return top > TLRI_MAX(line->eye, line->target) || (last == line->start && top > line->eye) ||
           (cell == line->end && top > line->target);
}

/* A ray can leave the map only through a ragged border, and only if an end lies close to it. */
TLRI_INLINE bool tlri_may_leave_map(const tlri_flat_line *line) {
    const tlr_surface *surface = line->rule->world->surface;
    const tlr_surface_info *info = &surface->info;
    tlri_place a = line->from, b = line->to;
    if (tlri_is_square_grid(surface)) return false;
    return (!info->wraps_x && (TLRI_MIN(a.x, b.x) < 1 || TLRI_MAX(a.x, b.x) > info->width - 2)) ||
           (!info->wraps_y && (TLRI_MIN(a.y, b.y) < 1 || TLRI_MAX(a.y, b.y) > info->height - 2));
}

#endif
