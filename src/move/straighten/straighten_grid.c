/*
 * String pulling on a square grid, for the sparse paths that jump point search and the
 * index give. Unlike any-angle string pulling, it keeps the path on the grid and at the same cost.
 *
 * It keeps a stack of bends that clear lines join. Each turning point pops the bends that a line to
 * it can skip. If the line is blocked and the top bend touches no wall, that bend slides along its
 * two lines until it lies near the corner that is in the way.
 *
 *     a > > > > > > > b           a > > .
 *                      \     ->           > > > .
 *                       c                         > c
 *
 * Lines are tested a row of bits at a time (core/grid_line.h), and each cell is written once.
 * Only walls are read. Under other rules the finished path is checked, and given up if one of them
 * forbids a step or changes the cost.
 */
#include "move/core/grid_line.h"
#include "move/core/segments.h"
#include "move/straighten/path_steps.h"
#include "move/straighten/straighten.h"
#include "surface/spacing.h"

/* A line is tested again only if it grows by 1/16 of its length, so all tests take linear time. */
enum { LEAST_GROWTH = 16 };

/* The steps of the binary search that slides a bend. */
enum { SLIDE_PROBES = 4 };

/* Up to this size of map, the arithmetic below fits 32 bits. */
enum { LONGEST_SIDE = 1 << 15 };

typedef struct pulling_grid {
    const tlri_walls *walls;
    tlri_grid_metric metric;
    int32_t level;
} pulling_grid;

TLRI_INLINE tlri_grid_line line_between(const pulling_grid *grid, tlri_place a, tlri_place b) {
    bool diagonal = grid->metric.diagonals != TLR_DIAGONALS_NONE;
    return tlri_grid_line_of_steps(tlri_grid_segment(a, b), diagonal, diagonal);
}

static bool line_is_clear(const pulling_grid *grid, tlri_place a, tlri_place b) {
    return tlri_grid_steps_are_clear(grid->walls, grid->level, line_between(grid, a, b),
                                     grid->metric.diagonals);
}

TLRI_INLINE int32_t line_steps(const pulling_grid *grid, const tlri_grid_line *line) {
    return line->along + (grid->metric.diagonals == TLR_DIAGONALS_NONE ? line->across : 0);
}

/* Writes the line's cells by Bresenham's algorithm, both ends included. */
static void write_line(const pulling_grid *grid, const tlri_grid_line *line, tlr_cell *cells) {
    const tlri_bitgrid *rows = &grid->walls->rows;
    tlr_cell ahead = line->vertical ? (tlr_cell)rows->width : 1,
             aside = line->vertical ? 1 : (tlr_cell)rows->width;
    tlr_cell cell = (tlr_cell)(grid->level * rows->height * rows->width) +
                    (tlr_cell)line->from.x * ahead + (tlr_cell)line->from.y * aside;
    int32_t steps = line_steps(grid, line), gain = 2 * line->across, loss = 2 * line->along;
    int32_t error = line->across ? gain - (int32_t)line->bias - line->along : -1;
    aside *= (tlr_cell)line->sign;
    if (grid->metric.diagonals == TLR_DIAGONALS_NONE) {
        error -= gain, loss += gain, aside -= ahead;
    }
    ptrdiff_t order = line->reversed ? -1 : 1, at = line->reversed ? steps : 0;
    for (cells[at] = cell; steps; steps--) {
        error += gain;
        int32_t crosses = -(error > 0);
        error -= loss & crosses;
        cell += ahead + (aside & (tlr_cell)crosses);
        cells[at += order] = cell;
    }
}

/* ---- String pulling ---- */

TLRI_INLINE int32_t chebyshev_between(tlri_place a, tlri_place b) {
    return TLRI_MAX(TLRI_ABS(b.x - a.x), TLRI_ABS(b.y - a.y));
}

TLRI_INLINE int64_t length_between(const pulling_grid *grid, tlri_place a, tlri_place b) {
    return tlri_octile_length(&grid->metric, TLRI_ABS(b.x - a.x), TLRI_ABS(b.y - a.y));
}

TLRI_INLINE bool adds_no_detour(const pulling_grid *grid, tlri_place a, tlri_place via,
                                tlri_place b) {
    return length_between(grid, a, via) + length_between(grid, via, b) ==
           length_between(grid, a, b);
}

static bool touches_wall(const pulling_grid *grid, tlri_place place) {
    const tlri_bitgrid *rows = &grid->walls->rows;
    return tlri_grid_exits(tlri_bitgrid_row(rows, place.y, grid->level), rows->stride, place.x,
                           TLR_DIAGONALS_ALWAYS) != 0757;
}

/* Slides a bend towards `end` for as long as the line from `other` stays clear. */
static tlri_place slide_bend(const pulling_grid *grid, tlri_place bend, tlri_place end,
                             tlri_place other) {
    enum { WHOLE = 1 << SLIDE_PROBES };
    tlri_place best = bend;
    for (int32_t done = 0, more = WHOLE / 2; more; more /= 2) {
        tlri_place tried = {
            (bend.x * (WHOLE - done - more) + end.x * (done + more) + WHOLE / 2) / WHOLE,
            (bend.y * (WHOLE - done - more) + end.y * (done + more) + WHOLE / 2) / WHOLE};
        if (chebyshev_between(tried, best) == 0 ||
            (adds_no_detour(grid, other, tried, end) && line_is_clear(grid, other, tried))) {
            best = tried, done += more;
        }
    }
    return chebyshev_between(best, bend) && line_is_clear(grid, best, end) ? best : bend;
}

/* Adds a point to a stack of bends that clear lines join, and returns their new count. */
static size_t push_bend(const pulling_grid *grid, tlri_place *bends, size_t count,
                        tlri_place next) {
    for (; count >= 2; count--) {
        tlri_place before = bends[count - 2], *bend = &bends[count - 1];
        int32_t behind = chebyshev_between(before, *bend), ahead = chebyshev_between(*bend, next);
        if (!adds_no_detour(grid, before, *bend, next) || behind > LEAST_GROWTH * (ahead + 4))
            break;
        if (line_is_clear(grid, before, next)) continue;
        if (!touches_wall(grid, *bend))
            *bend = slide_bend(grid, slide_bend(grid, *bend, next, before), before, next);
        break;
    }
    bends[count] = next;
    return count + 1;
}

static bool crosses_seam(const tlri_raw_path *raw, const tlr_surface *surface) {
    if (!surface->info.wraps_x && !surface->info.wraps_y) return false;
    for (size_t i = 1; i < raw->cells.count; i++) {
        tlri_place to = tlri_place_of(surface, raw->cells.items[i]);
        tlri_place image =
            tlri_nearest_image(surface, tlri_place_of(surface, raw->cells.items[i - 1]), to);
        if (image.x != to.x || image.y != to.y) return true;
    }
    return false;
}

/* The wall bits would give away what fog hides, and they hold a unit's own objects. */
static bool can_straighten_runs(const tlri_raw_path *raw, const tlri_rules *rules) {
    const tlr_surface_info *info = &rules->surface->info;
    uint32_t unfit = TLRI_RULE_FOG | TLRI_RULE_OWN_OBJECTS | TLRI_RULE_STALE_MOVER;
    return raw->sparse && rules->options.look == TLR_LOOK_STRAIGHT && !(rules->active & unfit) &&
           rules->walls->count && info->width > 2 &&
           TLRI_MAX(info->width, info->height) <= LONGEST_SIDE &&
           !crosses_seam(raw, rules->surface);
}

bool tlri_straighten_runs(tlri_raw_path *raw, tlri_rules *rules) {
    if (!can_straighten_runs(raw, rules)) return false;
    tlri_cell_array *cells = &raw->spare;
    pulling_grid grid = {rules->walls, tlri_grid_metric_of(&rules->profile),
                         tlri_coords(rules->surface, raw->cells.items[0]).level};
    bool has_room = TLRI_RESERVE(rules->allocator, &raw->bends, raw->cells.count);
    tlri_place *bends = raw->bends.items;
    size_t count = 0;
    for (size_t i = 0; has_room && i < raw->cells.count; i++)
        count = push_bend(&grid, bends, count, tlri_place_of(rules->surface, raw->cells.items[i]));
    cells->count = 1;
    for (size_t i = 1; has_room && i < count; i++) {
        tlri_grid_line line = line_between(&grid, bends[i - 1], bends[i]);
        size_t steps = (size_t)line_steps(&grid, &line);
        has_room = TLRI_RESERVE(rules->allocator, cells, cells->count + steps);
        if (has_room) write_line(&grid, &line, cells->items + cells->count - 1);
        cells->count += steps;
    }
    if (has_room && count < 2) return false;
    bool walls_suffice = tlri_steps_are_plain(rules) && rules->factors.least == rules->factors.most;
    if (has_room && !walls_suffice &&
        tlri_cost_of_clear_walk(rules, cells->items, cells->count - 1, &raw->successors) !=
            raw->cost)
        return false;
    /* Swapping the two arrays would save the copy, but a repeated question could then allocate. */
    if (!has_room || !TLRI_COPY_ARRAY(rules->allocator, &raw->cells, cells)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    raw->sparse = false;
    return true;
}
