/*
 * Scanline polygon rasterisation with the even-odd rule, on the lattice of cell centres.
 *
 * The outline is intersected with each line of centres, and the centres between each pair of
 * crossings are covered. An ordinary rasteriser loses a shape that passes between two centres, so a
 * thin wall would leak. Here such a shape covers the nearer centre:
 *
 *      o   o | # | o       o   centre
 *      o   # ||  o         #   covered centre
 *                          |   crossing of the outline
 *
 * The scan is repeated along each direction in which cells are neighbours, two on squares and three
 * on hexes, so that no step crosses a shape without entering a covered cell.
 *
 * A segment of a line runs along the edges of cells if it crosses the scanlines of only one
 * direction, and each of them half way between two centres. It then gives those edges, and no cell.
 */
#include <math.h>
#include <stdlib.h>

#include "base/invariant.h"
#include "files/common.h"
#include "io/tiled/lattice.h"

/* A scanline passes through neighbouring centres, and has a constant v, u or u + v. */
typedef enum scan_direction { SAME_V, SAME_U, SAME_SUM } scan_direction;

enum { CROSSING_WORK = 16 };

/* How far from an edge, in cells, a line that was drawn by hand may stray. */
#define EDGE_TOLERANCE 0.125

typedef struct outline {
    const tlr_point *points;
    size_t count;
    bool closed;
    tmx_matrix to_lattice;
} outline;

tmx_raster tlri_tmx_raster_start(const tmx_grid *grid) {
    int64_t cells = (int64_t)grid->cells.width * grid->cells.height;
    return (tmx_raster){.grid = grid, .work_left = (INT64_C(1) << 27) + 64 * cells};
}

void tlri_tmx_raster_end(tmx_raster *raster) {
    free(raster->sites);
    free(raster->edges);
    free(raster->crossings);
}

void tlri_tmx_raster_clear(tmx_raster *raster, bool movable) {
    const tmx_grid_size *cells = &raster->grid->cells;
    bool columns = tmx_shifts_columns(cells->layout);
    tmx_site most = {columns ? cells->height : cells->width,
                     columns ? cells->width : cells->height};
    int32_t stagger = tmx_stagger_offset(cells->layout, most.v);
    raster->least = movable ? (tmx_site){-most.u - stagger, -most.v} : (tmx_site){-stagger, 0};
    raster->most = (tmx_site){most.u + (movable ? stagger : 0), most.v};
    raster->count = raster->edge_count = 0;
}

bool tlri_tmx_raster_spend(tmx_raster *raster, int64_t work) {
    raster->work_left -= work;
    if (raster->work_left < 0 && raster->status >= 0) raster->status = TLR_ERROR_LIMIT;
    return raster->status >= 0;
}

void tlri_tmx_raster_add(tmx_raster *raster, tmx_site site) {
    if (raster->count < raster->capacity ||
        tlri_make_room(&raster->sites, raster->count, &raster->capacity, sizeof site))
        raster->sites[raster->count++] = site;
    else
        raster->status = TLR_ERROR_MEMORY;
}

void tlri_tmx_raster_add_edge(tmx_raster *raster, tmx_edge edge) {
    if (tlri_make_room(&raster->edges, raster->edge_count, &raster->edge_capacity, sizeof edge))
        raster->edges[raster->edge_count++] = edge;
    else
        raster->status = TLR_ERROR_MEMORY;
}

/* Rounds to 1/4096, so that rounding errors in a sine or a division cannot change the result. */
static double snap(double value) {
    return floor(value * 4096 + 0.5) / 4096;
}

/* Gives a vertex in scan coordinates: x runs along the scanline, and y numbers the scanline. */
static tlr_point vertex(const outline *shape, size_t index, scan_direction direction) {
    tlr_point at = tmx_apply(shape->to_lattice, shape->points[index < shape->count ? index : 0]);
    double u = snap(at.x), v = snap(at.y);
    return direction == SAME_V ? (tlr_point){u, v}
                               : (tlr_point){v, direction == SAME_U ? u : u + v};
}

static int32_t line_of(tmx_site site, scan_direction direction) {
    return direction == SAME_V ? site.v : direction == SAME_U ? site.u : site.u + site.v;
}

/* In a closed outline an edge includes only its upper end, so that crossings come in pairs. */
static size_t find_crossings(tmx_raster *raster, const outline *shape, scan_direction direction) {
    size_t count = 0;
    tlr_point to = vertex(shape, 0, direction);
    for (size_t index = 1; index < shape->count + shape->closed; index++) {
        tlr_point from = to;
        to = vertex(shape, index, direction);
        if (from.y == to.y) continue;
        tlr_point top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
        double first = fmax(ceil(top.y), line_of(raster->least, direction));
        double last = fmin(shape->closed ? ceil(bottom.y) - 1 : floor(bottom.y),
                           line_of(raster->most, direction));
        if (first > last) continue;
        size_t more = (size_t)(last - first) + 1;
        if (!tlri_tmx_raster_spend(raster, CROSSING_WORK * (int64_t)more)) return 0;
        if (!tlri_make_room(&raster->crossings, count + more, &raster->crossing_capacity,
                            sizeof *raster->crossings)) {
            raster->status = TLR_ERROR_MEMORY;
            return 0;
        }
        for (int32_t line = (int32_t)first; line <= (int32_t)last; line++) {
            double at = top.x + (line - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
            raster->crossings[count++] = (tmx_crossing){line, snap(at)};
        }
    }
    return count;
}

static int compare_crossings(const void *one, const void *other) {
    const tmx_crossing *a = one, *b = other;
    if (a->line != b->line) return a->line < b->line ? -1 : 1;
    return (a->at > b->at) - (a->at < b->at);
}

static tmx_site site_on(scan_direction direction, int32_t line, int32_t at) {
    return direction == SAME_V   ? (tmx_site){at, line}
           : direction == SAME_U ? (tmx_site){line, at}
                                 : (tmx_site){line - at, at};
}

static int32_t place_on_line(tmx_site site, scan_direction direction) {
    return direction == SAME_V ? site.u : site.v;
}

static void add_span(tmx_raster *raster, scan_direction direction, int32_t line, double first,
                     double last) {
    first = fmax(first, place_on_line(raster->least, direction));
    last = fmin(last, place_on_line(raster->most, direction));
    if (first > last || !tlri_tmx_raster_spend(raster, (int64_t)(last - first) + 1)) return;
    for (int32_t at = (int32_t)first; at <= (int32_t)last; at++)
        tlri_tmx_raster_add(raster, site_on(direction, line, at));
}

/*
 * Scans in one direction, and returns whether any scanline crossed the outline. One direction
 * `fills` the interior, so the others add only the ends of each span.
 */
static bool scan_outline(tmx_raster *raster, const outline *shape, scan_direction direction,
                         bool fills) {
    size_t count = find_crossings(raster, shape, direction), stride = shape->closed ? 2 : 1;
    TLRI_ASSERT(count % stride == 0);
    if (count && shape->closed)
        qsort(raster->crossings, count, sizeof *raster->crossings, compare_crossings);
    for (size_t index = 0; index + stride <= count; index += stride) {
        tmx_crossing in = raster->crossings[index], out = raster->crossings[index + stride - 1];
        double first = ceil(in.at), last = ceil(out.at) - 1;
        if (first > last) first = last = floor((in.at + out.at) / 2 + 0.5);
        add_span(raster, direction, in.line, first, fills ? last : first);
        if (!fills && last > first) add_span(raster, direction, in.line, last, last);
    }
    return count > 0;
}

/* A shape too small to cross any scanline covers the cell nearest to its centre. */
static void add_nearest_to_centre(tmx_raster *raster, const outline *shape) {
    bool diamonds = raster->grid->geometry.orientation == TMX_STAGGERED;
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
        tlr_point site = {floor(u + 0.5) + column, floor(v + 0.5) + row};
        double du = site.x - u, dv = site.y - v, distance = du * du + dv * dv;
        if (diamonds) distance = du * du + (du + dv) * (du + dv);
        if (raster->grid->pattern == TLR_HEX) distance += du * dv;
        if (distance < best) best = distance, nearest = site;
    }
    if (nearest.y >= raster->least.v && nearest.y <= raster->most.v && best < INFINITY)
        add_span(raster, SAME_V, (int32_t)nearest.y, nearest.x, nearest.x);
}

static scan_direction first_direction(const tmx_grid *grid) {
    return grid->geometry.orientation == TMX_STAGGERED ? SAME_U : SAME_V;
}

static scan_direction last_direction(const tmx_grid *grid) {
    return grid->cells.layout ? SAME_SUM : SAME_U;
}

static bool scan_all_ways(tmx_raster *raster, const outline *shape) {
    scan_direction first = first_direction(raster->grid);
    bool met = false;
    for (scan_direction direction = first; direction <= last_direction(raster->grid); direction++)
        met |= scan_outline(raster, shape, direction, direction == first);
    return met;
}

/* ---- Lines along edges ---- */

static bool is_half_way(double at) {
    return fabs(at - floor(at) - 0.5) <= EDGE_TOLERANCE;
}

/* Outputs the edges that a segment runs along. If it leaves them, outputs none and gives false. */
static bool add_edges(tmx_raster *raster, const outline *segment) {
    const tmx_grid *grid = raster->grid;
    size_t before = raster->edge_count, directions = 0;
    bool is_along = true;
    for (scan_direction way = first_direction(grid); is_along && way <= last_direction(grid);
         way++) {
        size_t count = find_crossings(raster, segment, way);
        is_along = (directions += count > 0) <= 1;
        for (size_t index = 0; is_along && index < count; index++) {
            tmx_crossing crossing = raster->crossings[index];
            double at = floor(crossing.at);
            is_along = is_half_way(crossing.at);
            if (at >= place_on_line(raster->least, way) && at < place_on_line(raster->most, way))
                tlri_tmx_raster_add_edge(raster,
                                         (tmx_edge){site_on(way, crossing.line, (int32_t)at),
                                                    site_on(way, crossing.line, (int32_t)at + 1)});
        }
    }
    if (!is_along) raster->edge_count = before;
    return is_along && directions;
}

/* Whether a segment lies on the edge of a square, and so covers no cell however short it is. */
static bool lies_on_square_edge(const tmx_grid *grid, const outline *segment) {
    bool lies = false;
    for (scan_direction way = first_direction(grid); way <= last_direction(grid); way++) {
        double from = vertex(segment, 0, way).y, to = vertex(segment, 1, way).y;
        lies |= is_half_way(from) && is_half_way(to) && floor(from) == floor(to);
    }
    return lies && grid->pattern == TLR_SQUARE;
}

static bool scan_segments(tmx_raster *raster, const outline *line) {
    bool met = false;
    for (size_t index = 0; index + 1 < line->count; index++) {
        outline segment = {line->points + index, 2, false, line->to_lattice};
        met |= add_edges(raster, &segment) || scan_all_ways(raster, &segment) ||
               lies_on_square_edge(raster->grid, &segment);
    }
    return met;
}

void tlri_tmx_rasterize_outline(tmx_raster *raster, const tlr_point *points, size_t count,
                                bool closed, tmx_matrix to_pixels) {
    if (!count || !tlri_tmx_raster_spend(raster, 4 * (int64_t)count)) return;
    outline shape = {points, count, closed, tmx_compose(to_pixels, raster->grid->to_lattice)};
    bool met = raster->finds_edges && !closed ? scan_segments(raster, &shape)
                                              : scan_all_ways(raster, &shape);
    if (!met) add_nearest_to_centre(raster, &shape);
}
