/*
 * A shape covers each cell whose centre it holds. Where it passes between the centres of two
 * neighbours, it covers the nearer, so no step leads through even the thinnest wall. Both come from
 * cutting the outline with each line of centres.
 */
#include <math.h>
#include <stdlib.h>

#include "files/files.h"
#include "io/tiled/grid.h"

/* The lines through neighbours' centres are those on which this is constant. */
typedef enum family { SAME_V, SAME_U, SAME_SUM } family;

enum { CROSSING_WORK = 16 };

typedef struct outline {
    const tlr_point *points;
    size_t count;
    bool closed;
    tmx_matrix to_spots;
} outline;

tmx_cover tlri_tmx_cover_start(const tmx_grid *grid) {
    int64_t cells = (int64_t)grid->cells.width * grid->cells.height;
    return (tmx_cover){.grid = grid, .work_left = (INT64_C(1) << 27) + 64 * cells};
}

void tlri_tmx_cover_end(tmx_cover *cover) {
    free(cover->spots);
    free(cover->crossings);
}

void tlri_tmx_cover_clear(tmx_cover *cover, bool movable) {
    const tmx_sheet *cells = &cover->grid->cells;
    bool columns = tmx_shifts_columns(cells->layout);
    tmx_spot most = {columns ? cells->height : cells->width,
                     columns ? cells->width : cells->height};
    int32_t lag = tmx_lag(cells->layout, most.v);
    cover->least = movable ? (tmx_spot){-most.u - lag, -most.v} : (tmx_spot){-lag, 0};
    cover->most = (tmx_spot){most.u + (movable ? lag : 0), most.v};
    cover->count = 0;
}

bool tlri_tmx_cover_spend(tmx_cover *cover, int64_t work) {
    cover->work_left -= work;
    if (cover->work_left < 0 && cover->status >= 0) cover->status = TLR_ERROR_LIMIT;
    return cover->status >= 0;
}

void tlri_tmx_cover_add(tmx_cover *cover, tmx_spot spot) {
    if (cover->count < cover->capacity ||
        tlri_make_room(&cover->spots, cover->count, &cover->capacity, sizeof spot))
        cover->spots[cover->count++] = spot;
    else
        cover->status = TLR_ERROR_MEMORY;
}

/* So that the last bits of a sine or a division decide nothing. */
static double snap(double value) {
    return floor(value * 4096 + 0.5) / 4096;
}

/* x is the place along a line of the family, and y is the line. */
static tlr_point vertex(const outline *shape, size_t index, family lines) {
    tlr_point at = tmx_apply(shape->to_spots, shape->points[index < shape->count ? index : 0]);
    double u = snap(at.x), v = snap(at.y);
    return lines == SAME_V ? (tlr_point){u, v} : (tlr_point){v, lines == SAME_U ? u : u + v};
}

static int32_t line_of(tmx_spot spot, family lines) {
    return lines == SAME_V ? spot.v : lines == SAME_U ? spot.u : spot.u + spot.v;
}

/* Of a closed outline each edge holds its upper end alone, so that crossings come in pairs. */
static size_t find_crossings(tmx_cover *cover, const outline *shape, family lines) {
    size_t count = 0;
    tlr_point to = vertex(shape, 0, lines);
    for (size_t index = 1; index < shape->count + shape->closed; index++) {
        tlr_point from = to;
        to = vertex(shape, index, lines);
        if (from.y == to.y) continue;
        tlr_point top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
        double first = fmax(ceil(top.y), line_of(cover->least, lines));
        double last =
            fmin(shape->closed ? ceil(bottom.y) - 1 : floor(bottom.y), line_of(cover->most, lines));
        if (first > last) continue;
        size_t more = (size_t)(last - first) + 1;
        if (!tlri_tmx_cover_spend(cover, CROSSING_WORK * (int64_t)more)) return 0;
        if (!tlri_make_room(&cover->crossings, count + more, &cover->crossing_capacity,
                            sizeof *cover->crossings)) {
            cover->status = TLR_ERROR_MEMORY;
            return 0;
        }
        for (int32_t line = (int32_t)first; line <= (int32_t)last; line++) {
            double at = top.x + (line - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
            cover->crossings[count++] = (tmx_crossing){line, snap(at)};
        }
    }
    return count;
}

static int compare_crossings(const void *one, const void *other) {
    const tmx_crossing *a = one, *b = other;
    if (a->line != b->line) return a->line < b->line ? -1 : 1;
    return (a->at > b->at) - (a->at < b->at);
}

static void add_run(tmx_cover *cover, family lines, int32_t line, double first, double last) {
    first = fmax(first, lines == SAME_V ? cover->least.u : cover->least.v);
    last = fmin(last, lines == SAME_V ? cover->most.u : cover->most.v);
    if (first > last || !tlri_tmx_cover_spend(cover, (int64_t)(last - first) + 1)) return;
    for (int32_t at = (int32_t)first; at <= (int32_t)last; at++)
        tlri_tmx_cover_add(cover, lines == SAME_V   ? (tmx_spot){at, line}
                                  : lines == SAME_U ? (tmx_spot){line, at}
                                                    : (tmx_spot){line - at, at});
}

/* One family `fills` the shape, and the others need only mind its rim. True if any line met it. */
static bool cut(tmx_cover *cover, const outline *shape, family lines, bool fills) {
    size_t count = find_crossings(cover, shape, lines), stride = shape->closed ? 2 : 1;
    if (count && shape->closed)
        qsort(cover->crossings, count, sizeof *cover->crossings, compare_crossings);
    for (size_t index = 0; index + stride <= count; index += stride) {
        tmx_crossing in = cover->crossings[index], out = cover->crossings[index + stride - 1];
        double first = ceil(in.at), last = ceil(out.at) - 1;
        if (first > last) first = last = floor((in.at + out.at) / 2 + 0.5);
        add_run(cover, lines, in.line, first, fills ? last : first);
        if (!fills && last > first) add_run(cover, lines, in.line, last, last);
    }
    return count > 0;
}

/* A shape too small to meet any line covers the cell nearest its middle. */
static void add_middle(tmx_cover *cover, const outline *shape) {
    bool diamonds = cover->grid->orientation == TMX_STAGGERED;
    tlr_point sum = {0, 0};
    for (size_t index = 0; index < shape->count; index++) {
        tlr_point at = vertex(shape, index, SAME_V);
        sum = (tlr_point){sum.x + at.x, sum.y + at.y};
    }
    double u = sum.x / (double)shape->count, v = sum.y / (double)shape->count;
    double best = INFINITY;
    tlr_point nearest = {0, 0};
    for (int corner = 9; corner--;) {
        int column = corner % 3 - 1, row = corner / 3 - 1;
        tlr_point spot = {floor(u + 0.5) + column, floor(v + 0.5) + row};
        double du = spot.x - u, dv = spot.y - v, distance = du * du + dv * dv;
        if (diamonds) distance = du * du + (du + dv) * (du + dv);
        if (cover->grid->pattern == TLR_HEX) distance += du * dv;
        if (distance < best) best = distance, nearest = spot;
    }
    if (nearest.y >= cover->least.v && nearest.y <= cover->most.v && best < INFINITY)
        add_run(cover, SAME_V, (int32_t)nearest.y, nearest.x, nearest.x);
}

void tlri_tmx_cover_outline(tmx_cover *cover, const tlr_point *points, size_t count, bool closed,
                            tmx_matrix to_pixels) {
    const tmx_grid *grid = cover->grid;
    if (!count || !tlri_tmx_cover_spend(cover, 4 * (int64_t)count)) return;
    outline shape = {points, count, closed, tmx_then(to_pixels, grid->to_spots)};
    family first = grid->orientation == TMX_STAGGERED ? SAME_U : SAME_V;
    family last = grid->cells.layout ? SAME_SUM : SAME_U;
    bool met = false;
    for (family lines = first; lines <= last; lines++)
        met |= cut(cover, &shape, lines, lines == first);
    if (!met) add_middle(cover, &shape);
}
