/*
 * The jumps of jump point search. Of all equally short paths, the search follows only those that
 * take their diagonal steps first. From a node it sweeps a quadrant: it walks the diagonal, and
 * scans the row and the column of each cell on it. A scan that ends at a wall finds nothing.
 *
 *     | | | /            N  the node          /  its diagonal        # a wall
 *     | | /-----#        J  a jump point, because the wall forces its neighbour f
 *     | /------J
 *     N------#f          With four directions a sweep walks a column, and scans rows both ways.
 *
 * A sweep or a scan that runs far, or meets a seam, ends in a node that continues it if the search
 * ever expands that node. So the work follows the length of the path and not the size of the world.
 */
#ifndef TLRI_JPS_JUMPS_H
#define TLRI_JPS_JUMPS_H

#include "move/core/segments.h"
#include "move/jps/diagonal_precheck.h"
#include "move/jps/jps_open_list.h"

/*
 * A direction is the number of a bit in a mask of 3 by 3 cells, so each octal digit of a mask is
 * one row. A diagonal direction stands for its whole quadrant.
 *
 *     0 1 2        . x .           x . x
 *     3 4 5        x . x  0252     . . .  0505
 *     6 7 8        . x .           x . x
 */
#define JPS_DIRECTION(dx, dy) (3 * ((dy) + 1) + (dx) + 1)
enum { JPS_STRAIGHT_DIRECTIONS = 0252, JPS_QUADRANTS = 0505, JPS_CENTRE = JPS_DIRECTION(0, 0) };

enum {
    JPS_LEAST_REACH = 64,
    JPS_MOST_REACH = 2048,
    JPS_LONGEST_SWEEP = 59, /* its cells, and those of a last pre-check, fit in a word */
    JPS_MOST_JUMP_POINTS = 4 * (2 * (JPS_LONGEST_SWEEP + 1) + 1) + 1,
    JPS_NODES_PER_JUMP_POINT = 4
};

/* Where a scan or a sweep ended, and the direction in which it was going. */
typedef struct jps_jump_point {
    int32_t x, y, direction;
} jps_jump_point;

/* The rows or the columns of one level. */
typedef struct jps_lines {
    const uint8_t *origin;
    ptrdiff_t stride;
    int32_t count;
    bool wraps; /* the last line lies next to the first */
} jps_lines;

typedef struct jps_search {
    jps_lines rows, columns;
    tlri_grid_metric metric;
    tlri_place low, high;   /* the corners of the box that holds the ends */
    const tlri_place *ends; /* the cells where a path may end; most often there is one */
    size_t end_count;
    tlri_place goal;          /* the end of the best path so far */
    int32_t reach, overshoot; /* the longest scan, and how far a sweep may pass the goal */
    int64_t best;             /* the length of that path, or else just over the limit */
    uint32_t last;            /* its last node */
    uint64_t budget;          /* how many more nodes it may expand before it pauses */
    tlri_jps_open_list *open;
    const tlr_allocator *allocator;
} jps_search;

/* What the compiler specialises the search for. */
typedef struct jps_form {
    bool simd, wraps;
    bool may_cut_corners; /* if it is set, the metric says whether the search does */
} jps_form;

/* This form is right for every search, and serves the code that seldom runs. */
#define JPS_GENERAL_FORM ((jps_form){false, true, true})

TLRI_INLINE bool jps_cuts_corners(const jps_search *search, jps_form form) {
    return form.may_cut_corners && search->metric.diagonals > TLR_DIAGONALS_STRICT;
}

TLRI_INLINE bool jps_squeezes(const jps_search *search, jps_form form) {
    return form.may_cut_corners && search->metric.diagonals == TLR_DIAGONALS_ALWAYS;
}

TLRI_INLINE int32_t jps_wrap(const jps_lines *lines, int32_t index, jps_form form) {
    if (!form.wraps || !lines->wraps) return index;
    return index < 0 ? index + lines->count : index >= lines->count ? index - lines->count : index;
}

TLRI_INLINE tlri_place jps_wrap_place(const jps_search *search, int32_t x, int32_t y,
                                      jps_form form) {
    return (tlri_place){jps_wrap(&search->columns, x, form), jps_wrap(&search->rows, y, form)};
}

TLRI_INLINE tlri_scan_lines jps_scan_lines(const jps_lines *lines, int32_t index, jps_form form) {
    return (tlri_scan_lines){lines->origin + jps_wrap(lines, index - 1, form) * lines->stride,
                             lines->origin + index * lines->stride,
                             lines->origin + jps_wrap(lines, index + 1, form) * lines->stride};
}

TLRI_INLINE uint32_t jps_three_walls(const jps_lines *columns, const uint8_t *row, int32_t x,
                                     jps_form form) {
    if (!form.wraps || (x > 0 && x < columns->count - 1)) return tlri_row_bits(row, x - 1) & 7;
    return (uint32_t)(tlri_row_bit(row, jps_wrap(columns, x - 1, form)) |
                      tlri_row_bit(row, x) << 1 |
                      tlri_row_bit(row, jps_wrap(columns, x + 1, form)) << 2);
}

TLRI_INLINE uint32_t jps_walls_around(const jps_search *search, tlri_place place, jps_form form) {
    tlri_scan_lines scanned = jps_scan_lines(&search->rows, place.y, form);
    return jps_three_walls(&search->columns, scanned.low, place.x, form) |
           jps_three_walls(&search->columns, scanned.middle, place.x, form) << 3 |
           jps_three_walls(&search->columns, scanned.high, place.x, form) << 6;
}

/* ---- Scans and sweeps. Each appends jump points, and returns the new end of their list. ---- */

/* Scans a row if `dx` is not 0, or else a column. */
TLRI_INLINE tlri_scan_end jps_scan(const jps_search *search, tlri_place at, int dx, int dy,
                                   jps_form form) {
    const jps_lines *along = dx ? &search->columns : &search->rows;
    tlri_scan_lines scanned =
        jps_scan_lines(dx ? &search->rows : &search->columns, dx ? at.y : at.x, form);
    int32_t from = dx ? at.x : at.y;
    bool squeezes = jps_squeezes(search, form);
    tlri_scan_end stop = tlri_scan(scanned, from, dx + dy, search->reach, squeezes, form.simd);
    int32_t to = from + (dx + dy) * stop.distance, wrapped = jps_wrap(along, to, form);
    /* At a seam the scan has met the frame, and has not seen the cells beyond. */
    if (form.wraps)
        stop.dead_end &= (wrapped == to) | (!squeezes & tlri_row_bit(scanned.middle, wrapped));
    return stop;
}

/* Always writes the point, and counts it or not, because a branch would often be mispredicted. */
TLRI_INLINE jps_jump_point *jps_scan_to_point(const jps_search *search, jps_jump_point *point,
                                              tlri_place at, int dx, int dy, jps_form form) {
    tlri_scan_end stop = jps_scan(search, at, dx, dy, form);
    *point = (jps_jump_point){at.x + dx * stop.distance, at.y + dy * stop.distance,
                              JPS_DIRECTION(dx, dy)};
    return point + !stop.dead_end;
}

/* Records a path if nothing stops a scan from a cell of a sweep to an end in its row or column. */
TLRI_INLINE void jps_try_end(jps_search *search, uint32_t index, tlri_place origin, tlri_place at,
                             tlri_place end) {
    const jps_form form = JPS_GENERAL_FORM;
    int64_t length =
        search->open->nodes.items[index].cost +
        tlri_octile_length(&search->metric, TLRI_ABS(end.x - origin.x), TLRI_ABS(end.y - origin.y));
    if (length >= search->best) return;
    bool in_row = end.y == at.y;
    int32_t ahead = in_row ? end.x - at.x : end.y - at.y;
    tlri_scan_lines scanned = in_row ? jps_scan_lines(&search->rows, at.y, form)
                                     : jps_scan_lines(&search->columns, at.x, form);
    tlri_scan_end stop =
        tlri_scan(scanned, in_row ? at.x : at.y, ahead < 0 ? -1 : 1, search->reach, false, false);
    if (stop.distance >= TLRI_ABS(ahead))
        search->best = length, search->last = index, search->goal = end;
}

/* How many steps a sweep takes to reach the row or the column of `end`; below 0 if it leads away.
 */
TLRI_INLINE int32_t jps_steps_to_line(tlri_place origin, int dx, int dy, tlri_place end) {
    int32_t down = (end.y - origin.y) * dy;
    return dx ? TLRI_MIN((end.x - origin.x) * dx, down) : down;
}

/* Tries each end whose row or column a sweep of so many steps has reached. */
static TLRI_NOINLINE void jps_try_ends_of_sweep(jps_search *search, uint32_t index,
                                                tlri_place origin, int dx, int dy, int32_t steps) {
    for (const tlri_place *end = search->ends; end < search->ends + search->end_count; end++) {
        int32_t taken = jps_steps_to_line(origin, dx, dy, *end);
        if ((uint32_t)taken > (uint32_t)steps) continue;
        jps_try_end(search, index, origin,
                    (tlri_place){origin.x + dx * taken, origin.y + dy * taken}, *end);
    }
}

static TLRI_NOINLINE void jps_try_ends_of_scan(jps_search *search, uint32_t index, tlri_place at,
                                               bool in_row) {
    for (const tlri_place *end = search->ends; end < search->ends + search->end_count; end++) {
        if (in_row ? end->y == at.y : end->x == at.x) jps_try_end(search, index, at, at, *end);
    }
}

/* The corner of the ends' box that lies furthest in a direction. */
TLRI_INLINE tlri_place jps_far_corner(const jps_search *search, int dx, int dy) {
    return (tlri_place){dx > 0 ? search->high.x : search->low.x,
                        dy > 0 ? search->high.y : search->low.y};
}

/* `to_far` is jps_steps_to_line() of the far corner. */
TLRI_INLINE void jps_finish_sweep(jps_search *search, uint32_t index, tlri_place origin, int dx,
                                  int dy, int32_t to_far, int32_t steps) {
    int32_t to_near = jps_steps_to_line(origin, dx, dy, jps_far_corner(search, -dx, -dy));
    if (TLRI_UNLIKELY((to_far | (steps - to_near)) >= 0))
        jps_try_ends_of_sweep(search, index, origin, dx, dy, steps);
}

TLRI_INLINE jps_jump_point *jps_jump_straight(jps_search *search, jps_jump_point *point,
                                              uint32_t index, tlri_place at, int dx, int dy,
                                              jps_form form) {
    if (dx ? (uint32_t)(at.y - search->low.y) <= (uint32_t)(search->high.y - search->low.y)
           : (uint32_t)(at.x - search->low.x) <= (uint32_t)(search->high.x - search->low.x))
        jps_try_ends_of_scan(search, index, at, dx != 0);
    return jps_scan_to_point(search, point, at, dx, dy, form);
}

/* Whether no wall touches the step. A step past a wall is found by a scan, where it is legal. */
TLRI_INLINE bool jps_step_is_clear(const jps_search *search, tlri_place at, int dx, int dy,
                                   jps_form form) {
    uint32_t touched =
        1U << JPS_DIRECTION(dx, 0) | 1U << JPS_DIRECTION(0, dy) | 1U << JPS_DIRECTION(dx, dy);
    if (form.wraps) return !(jps_walls_around(search, at, form) & touched);
    const uint8_t *row = search->rows.origin + at.y * search->rows.stride;
    ptrdiff_t byte = (at.x >> 3) - (dx < 0 ? 7 : 0); /* the words that the scan has just loaded */
    uint64_t walls =
        tlri_load_word(row + byte) | tlri_load_word(row + dy * search->rows.stride + byte);
    return !(walls >> ((at.x & 7) + (dx < 0 ? 55 : 0)) & (dx ? 3 : 1));
}

/* How many steps a sweep takes at most: a little past the goal's line, and never over a seam. */
TLRI_INLINE int32_t jps_sweep_limit(const jps_search *search, tlri_place at, int dx, int dy,
                                    int32_t to_goal, jps_form form) {
    int32_t limit = TLRI_MIN(TLRI_MAX(to_goal, 0) + search->overshoot, JPS_LONGEST_SWEEP);
    if (!form.wraps) return limit;
    if (dx) limit = TLRI_MIN(limit, dx < 0 ? at.x : search->columns.count - 1 - at.x);
    return TLRI_MIN(limit, dy < 0 ? at.y : search->rows.count - 1 - at.y);
}

/* A diagonal as far as a sweep goes, with a bit for each cell whose row or column needs a scan. */
typedef struct jps_diagonal_walk {
    uint64_t rows, columns;
    uint64_t far_rows, far_columns; /* as in tlri_precheck */
    int32_t steps;                  /* above the limit if no wall ended it */
} jps_diagonal_walk;

TLRI_INLINE jps_diagonal_walk jps_walk_diagonal(const jps_search *search, tlri_place at, int dx,
                                                int dy, int32_t limit, jps_form form) {
    jps_diagonal_walk walk = {0};
#if TLRI_HAS_VECTORS
    if (form.simd && !form.wraps) {
        bool squeezes = jps_squeezes(search, form);
        int32_t to_frame = TLRI_MIN(dx > 0 ? search->columns.count - at.x : at.x + 1,
                                    dy > 0 ? search->rows.count - at.y : at.y + 1);
        for (int32_t last = TLRI_MIN(limit, to_frame - TLRI_PRECHECK_STEPS); walk.steps <= last;) {
            tlri_precheck rows =
                tlri_precheck_diagonal(search->rows.origin + at.y * search->rows.stride,
                                       dy * search->rows.stride, at.x, dx, squeezes);
            tlri_precheck columns =
                tlri_precheck_diagonal(search->columns.origin + at.x * search->columns.stride,
                                       dx * search->columns.stride, at.y, dy, squeezes);
            walk.rows |= (uint64_t)rows.needs_scan << walk.steps;
            walk.columns |= (uint64_t)columns.needs_scan << walk.steps;
            walk.far_rows |= (uint64_t)rows.far << walk.steps;
            walk.far_columns |= (uint64_t)columns.far << walk.steps;
            if (rows.blocked) {
                walk.steps += tlri_lowest_bit(rows.blocked);
                return walk;
            }
            walk.steps += TLRI_PRECHECK_STEPS;
            at.x += TLRI_PRECHECK_STEPS * dx, at.y += TLRI_PRECHECK_STEPS * dy;
        }
    }
#endif
    walk.rows |= UINT64_MAX << walk.steps, walk.columns |= UINT64_MAX << walk.steps;
    for (; walk.steps <= limit && jps_step_is_clear(search, at, dx, dy, form); walk.steps++) {
        at.x += dx, at.y += dy;
    }
    return walk;
}

#if TLRI_HAS_VECTORS
/* Those of the far `cells` of a diagonal whose row or column scans would end at a wall. */
TLRI_INLINE uint64_t jps_long_dead_ends(const jps_search *search, tlri_place origin, int dx, int dy,
                                        bool in_rows, uint64_t cells) {
    const jps_form form = {true, false, true};
    uint64_t dead_ends = 0;
    for (; cells; cells &= cells - 1) {
        int32_t i = tlri_lowest_bit(cells), x = origin.x + i * dx, y = origin.y + i * dy;
        bool ends = in_rows ? tlri_ends_at_far_wall(jps_scan_lines(&search->rows, y, form), x, dx,
                                                    search->reach)
                            : tlri_ends_at_far_wall(jps_scan_lines(&search->columns, x, form), y,
                                                    dy, search->reach);
        dead_ends |= (uint64_t)ends << i;
    }
    return dead_ends;
}
#endif

TLRI_INLINE jps_jump_point *jps_scan_cells(const jps_search *search, jps_jump_point *point,
                                           tlri_place origin, int dx, int dy, bool in_rows,
                                           uint64_t cells, jps_form form) {
    for (; cells; cells &= cells - 1) {
        int32_t i = tlri_lowest_bit(cells);
        tlri_place at = {origin.x + i * dx, origin.y + i * dy};
        point = jps_scan_to_point(search, point, at, in_rows ? dx : 0, in_rows ? 0 : dy, form);
    }
    return point;
}

TLRI_INLINE jps_jump_point *jps_sweep(jps_search *search, jps_jump_point *point, uint32_t index,
                                      tlri_place origin, int dx, int dy, jps_form form) {
    int32_t to_goal = jps_steps_to_line(origin, dx, dy, jps_far_corner(search, dx, dy));
    int32_t limit = jps_sweep_limit(search, origin, dx, dy, to_goal, form);
    jps_diagonal_walk walk = jps_walk_diagonal(search, origin, dx, dy, limit, form);
    int32_t steps = TLRI_MIN(walk.steps, limit);
    uint64_t walked = (UINT64_C(2) << steps) - 1;
#if TLRI_HAS_VECTORS
    if (form.simd && TLRI_UNLIKELY((walk.far_rows | walk.far_columns) & walked)) {
        walk.rows ^= jps_long_dead_ends(search, origin, dx, dy, true, walk.far_rows & walked);
        walk.columns ^=
            jps_long_dead_ends(search, origin, dx, dy, false, walk.far_columns & walked);
    }
#endif
    point = jps_scan_cells(search, point, origin, dx, dy, true, walk.rows & walked, form);
    point = jps_scan_cells(search, point, origin, dx, dy, false, walk.columns & walked, form);
    *point = (jps_jump_point){origin.x + (limit + 1) * dx, origin.y + (limit + 1) * dy,
                              JPS_DIRECTION(dx, dy)};
    point += walk.steps > limit;
    jps_finish_sweep(search, index, origin, dx, dy, to_goal, steps);
    return point;
}

/* The sweep of four directions. The origin's own row is not part of it. */
TLRI_INLINE jps_jump_point *jps_sweep_column(jps_search *search, jps_jump_point *point,
                                             uint32_t index, tlri_place origin, int dy,
                                             jps_form form) {
    int32_t to_goal = jps_steps_to_line(origin, 0, dy, jps_far_corner(search, 0, dy));
    int32_t limit = jps_sweep_limit(search, origin, 0, dy, to_goal, form), steps = 0;
    for (tlri_place at = origin; jps_step_is_clear(search, at, 0, dy, form); steps++) {
        at.y += dy;
        if (steps == limit) {
            *point++ = (jps_jump_point){at.x, at.y, JPS_DIRECTION(0, dy)};
            break;
        }
        point = jps_scan_to_point(search, point, at, 1, 0, form);
        point = jps_scan_to_point(search, point, at, -1, 0, form);
    }
    jps_finish_sweep(search, index, origin, 0, dy, to_goal, steps);
    return point;
}

TLRI_INLINE jps_jump_point *jps_jump_vertically(jps_search *search, jps_jump_point *point,
                                                uint32_t index, tlri_place at, int dy,
                                                jps_form form) {
    if (search->metric.diagonals == TLR_DIAGONALS_NONE) {
        return jps_sweep_column(search, point, index, at, dy, form);
    }
    return jps_jump_straight(search, point, index, at, 0, dy, form);
}

TLRI_INLINE jps_jump_point *jps_jump(jps_search *search, jps_jump_point *point, uint32_t index,
                                     tlri_place at, int direction, jps_form form) {
    switch (direction) {
    case JPS_DIRECTION(-1, -1): return jps_sweep(search, point, index, at, -1, -1, form);
    case JPS_DIRECTION(1, -1): return jps_sweep(search, point, index, at, 1, -1, form);
    case JPS_DIRECTION(-1, 1): return jps_sweep(search, point, index, at, -1, 1, form);
    case JPS_DIRECTION(1, 1): return jps_sweep(search, point, index, at, 1, 1, form);
    case JPS_DIRECTION(-1, 0): return jps_jump_straight(search, point, index, at, -1, 0, form);
    case JPS_DIRECTION(1, 0): return jps_jump_straight(search, point, index, at, 1, 0, form);
    case JPS_DIRECTION(0, -1): return jps_jump_vertically(search, point, index, at, -1, form);
    default: return jps_jump_vertically(search, point, index, at, 1, form);
    }
}

#endif
