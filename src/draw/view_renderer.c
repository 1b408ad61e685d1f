/* Renders a view: its tiles, where the view has laid them out. */
#include <math.h>
#include <stdlib.h>

#include "draw/flat_map.h"
#include "draw/renderer.h"

typedef struct view_renderer {
    tlri_renderer renderer;
    const tlr_view *view;
    double scale; /* pixels a step */
    tlr_point middle;
    /*
     * Features are painted by cell. For a cell's first tile, this is the tile that is being
     * painted.
     */
    uint32_t *chosen;
    tlri_flat_map map; /* of a flat world */
} view_renderer;

static tlr_point pixel_of(const view_renderer *window, tlr_point at) {
    return (tlr_point){window->middle.x + at.x * window->scale,
                       window->middle.y + at.y * window->scale};
}

/* The offset between two points, with any isometric tilt undone. */
static tlr_point untilted_offset(const tlr_view *view, tlr_point from, tlr_point to) {
    return (tlr_point){to.x - from.x, (to.y - from.y) * (view->isometric ? 2 : 1)};
}

/* Whether two tiles are close. On a map of a whole globe, neighbours may be on opposite sides. */
static bool is_beside(const tlr_view *view, const tlr_tile *tile, uint32_t other) {
    return other != TLR_NO_TILE &&
           fabs(view->tiles[other].centre.x - tile->centre.x) < fmax(3, view->width / 2);
}

static tlr_point slot_direction(const tlr_view *view, const tlr_tile *tile, uint32_t slot,
                                uint32_t degree) {
    for (uint32_t i = 0; i < tile->neighbour_count; i++) {
        if (tile->slots[i] != slot || !is_beside(view, tile, tile->neighbours[i])) continue;
        tlr_point way =
            untilted_offset(view, tile->centre, view->tiles[tile->neighbours[i]].centre);
        double length = fmax(hypot(way.x, way.y), 1e-9);
        return (tlr_point){way.x / length, way.y / length};
    }
    double angle =
        (tile->rotation + (tile->mirrored ? -360.0 : 360.0) * slot / degree) * TLRI_PI / 180;
    return (tlr_point){sin(angle), -cos(angle)};
}

/* A slot starts at the polygon's corner that lies farthest out between it and the slot before. */
static tlri_visibility window_outline(const tlri_renderer *renderer, tlr_cell cell,
                                      tlri_outline *outline) {
    const view_renderer *window = (const view_renderer *)renderer;
    const tlr_view *view = window->view;
    uint32_t first = tlr_view_tile_of(view, cell);
    if (first == TLR_NO_TILE) return TLRI_ABSENT;
    const tlr_tile *tile = &view->tiles[window->chosen[first]];
    outline->centre = pixel_of(window, tile->centre);
    outline->count = tlr_surface_degree(renderer->palette->picture->surface, cell);
    for (uint32_t slot = 0, last = outline->count - 1; slot < outline->count; last = slot++) {
        tlr_point before = slot_direction(view, tile, last, outline->count),
                  after = slot_direction(view, tile, slot, outline->count);
        double farthest = -INFINITY;
        outline->corners[slot] = outline->centre;
        for (uint32_t i = 0; i < tile->corner_count; i++) {
            tlr_point way = untilted_offset(view, tile->centre, tile->polygon[i]);
            double out = way.x * (before.x + after.x) + way.y * (before.y + after.y);
            if (out <= farthest) continue;
            farthest = out;
            outline->corners[slot] = pixel_of(window, tile->polygon[i]);
        }
        outline->corners[outline->count] = outline->corners[0];
    }
    return TLRI_IN_FRONT;
}

/* Where an offset on a flat map from the view's centre lies in the view. */
static tlr_point view_point(const tlr_view *view, double x, double y) {
    double cosine = cos(view->north * TLRI_PI / 180), sine = sin(view->north * TLRI_PI / 180);
    return (tlr_point){x * cosine - y * sine, (x * sine + y * cosine) / (view->isometric ? 2 : 1)};
}

/* Traces a line of a flat map, wherever it or a wrapped copy of it crosses the window. */
static void trace_map_line(const view_renderer *window, tlri_pen *pen, int32_t level,
                           tlr_point start, tlr_point run) {
    const tlr_view *view = window->view;
    const tlri_flat_map *map = &window->map;
    if (level != tlr_cell_coords(map->picture->world, view->tiles[0].cell).level) return;
    tlr_point centre = tlri_flat_map_centre(map, view->tiles[0].cell), period = map->period;
    tlr_point most = {view->width / 2, view->height / 2}, least = {-most.x, -most.y};
    double reach = hypot(most.x, 2 * most.y);
    int columns = period.x > 0 ? (int)(reach / period.x) + 2 : 0;
    int rows = period.y > 0 ? (int)(reach / period.y) + 2 : 0;
    for (int row = -rows; row <= rows; row++) {
        for (int column = -columns; column <= columns; column++) {
            double x = start.x - centre.x + column * period.x,
                   y = start.y - centre.y + row * period.y;
            tlr_point from = view_point(view, x, y), to = view_point(view, x + run.x, y + run.y);
            if (tlri_clip_line(&from, &to, least, most))
                tlri_trace_line(pen, pixel_of(window, from), pixel_of(window, to));
        }
    }
}

static void trace_between(const view_renderer *window, tlri_pen *pen, uint32_t start,
                          uint32_t end) {
    const tlr_tile *tiles = window->view->tiles;
    if (start != TLR_NO_TILE && is_beside(window->view, &tiles[start], end))
        tlri_trace_line(pen, pixel_of(window, tiles[start].centre),
                        pixel_of(window, tiles[end].centre));
}

/* Traces a single step from each tile of `from` to the adjacent tile of `to`. */
static void trace_step(const view_renderer *window, tlri_pen *pen, tlr_cell from, tlr_cell to,
                       bool is_diagonal) {
    const tlr_view *view = window->view;
    uint32_t start = tlr_view_tile_of(view, from);
    for (; start != TLR_NO_TILE; start = view->tiles[start].next_of_cell) {
        const tlr_tile *tile = &view->tiles[start];
        const uint32_t *ends = is_diagonal ? tile->moves : tile->neighbours;
        for (uint32_t i = 0; i < (is_diagonal ? 8 : tile->neighbour_count); i++) {
            if (!is_beside(view, tile, ends[i]) || view->tiles[ends[i]].cell != to) continue;
            trace_between(window, pen, start, ends[i]);
            break;
        }
    }
}

static void window_leg(const tlri_renderer *renderer, tlri_pen *pen, tlr_cell from, tlr_cell to,
                       tlri_visibility part) {
    const view_renderer *window = (const view_renderer *)renderer;
    const tlr_picture *picture = renderer->palette->picture;
    if (part != TLRI_IN_FRONT) return;
    bool across_edge = false, across_corner = false;
    for (uint32_t slot = tlr_surface_degree(picture->surface, from); slot--;) {
        across_edge |= tlr_surface_step(picture->surface, from, slot).cell == to;
        across_corner |= tlr_surface_diagonal(picture->surface, from, slot).cell == to;
    }
    int32_t level = tlr_cell_coords(picture->world, from).level;
    if (across_edge || across_corner) {
        trace_step(window, pen, from, to, !across_edge);
    } else if (!picture->info->flat) {
        trace_between(window, pen, tlr_view_tile_of(window->view, from),
                      tlr_view_tile_of(window->view, to));
    } else if (level == tlr_cell_coords(picture->world, to).level) {
        trace_map_line(window, pen, level, tlri_flat_map_centre(&window->map, from),
                       tlri_flat_map_offset(&window->map, from, to));
    }
}

static void window_segment(const tlri_renderer *renderer, tlri_pen *pen, const tlri_mark *segment) {
    trace_map_line((const view_renderer *)renderer, pen, segment->level, segment->from,
                   (tlr_point){segment->to.x - segment->from.x, segment->to.y - segment->from.y});
}

static tlri_colour sample_window(const tlri_renderer *renderer, int32_t level, int32_t x,
                                 int32_t y) {
    const view_renderer *window = (const view_renderer *)renderer;
    (void)level;
    uint32_t tile =
        tlr_view_tile_at(window->view, (tlr_point){(x + 0.5 - window->middle.x) / window->scale,
                                                   (y + 0.5 - window->middle.y) / window->scale});
    return tile == TLR_NO_TILE
               ? TLRI_PAGE
               : tlri_cell_colour(renderer->palette, window->view->tiles[tile].cell);
}

static void paint_tile(const view_renderer *window, tlri_pen *pen, const tlr_tile *tile) {
    const tlri_renderer *renderer = &window->renderer;
    tlri_outline outline = {.count = (uint32_t)fmin(tile->corner_count, TLR_MAX_DEGREE)};
    for (uint32_t i = 0; i < outline.count; i++)
        outline.corners[i] = pixel_of(window, tile->polygon[i]);
    outline.centre = pixel_of(window, tile->centre);
    tlri_colour colour = tlri_cell_colour(renderer->palette, tile->cell);
    tlri_paint_cell(renderer, pen, &outline, colour, renderer->palette->has_terrain ? 0.1 : 0.25);
    tlri_paint_symbol(renderer, pen, &outline, tile->cell, colour);
}

/* Paints features on each cell's first tile, then on each cell's second tile, and so on. */
static void paint_features_by_rounds(const view_renderer *window, tlri_pen *pen, tlr_cell *cells) {
    const tlr_view *view = window->view;
    size_t count = 0;
    for (uint32_t tile = 0; tile < view->tile_count; tile++) {
        if (tlr_view_tile_of(view, view->tiles[tile].cell) == tile)
            cells[count++] = view->tiles[tile].cell;
    }
    while (count) {
        tlri_paint_features(&window->renderer, pen, cells, count);
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t first = tlr_view_tile_of(view, cells[i]);
            uint32_t next = view->tiles[window->chosen[first]].next_of_cell;
            window->chosen[first] = next == TLR_NO_TILE ? first : next;
            if (next != TLR_NO_TILE) cells[left++] = cells[i];
        }
        count = left;
    }
}

static tlr_status window_ground(const tlri_renderer *renderer, tlri_pen *pen, tlr_error *error) {
    const view_renderer *window = (const view_renderer *)renderer;
    const tlr_view *view = window->view;
    if (renderer->step < TLRI_LEAST_FOR_OUTLINES || view->tile_count > TLRI_MOST_OUTLINES) {
        return tlri_paint_pixels(renderer, pen,
                                 (tlri_pixel_area){{0, 0}, renderer->width, renderer->height, 0},
                                 sample_window, error);
    }
    tlr_cell *cells = calloc(view->tile_count, sizeof *cells);
    if (!cells) return TLRI_NO_MEMORY(error);
    for (uint32_t tile = 0; tile < view->tile_count; tile++)
        paint_tile(window, pen, &view->tiles[tile]);
    paint_features_by_rounds(window, pen, cells);
    free(cells);
    return TLR_OK;
}

static void destroy_window(tlri_renderer *renderer) {
    free(((view_renderer *)renderer)->chosen);
    free(renderer);
}

/* The mean distance between neighbours, which on a map of the whole world is not 1. */
static double mean_step(const tlr_view *view) {
    double sum = 1, count = 1;
    for (const tlr_tile *tile = view->tiles; tile < view->tiles + view->tile_count; tile++) {
        if (!tile->neighbour_count || !is_beside(view, tile, tile->neighbours[0])) continue;
        tlr_point other = view->tiles[tile->neighbours[0]].centre;
        sum += hypot(other.x - tile->centre.x, other.y - tile->centre.y), count++;
    }
    return sum / count;
}

tlr_status tlri_view_renderer_create(const tlri_palette *palette, int32_t size,
                                     tlri_renderer **renderer, tlr_error *error) {
    const tlr_view *view = palette->picture->view;
    view_renderer *window = calloc(1, sizeof *window);
    uint32_t *chosen = calloc(view->tile_count, sizeof *chosen);
    if (!window || !chosen) {
        free(window);
        free(chosen);
        return TLRI_NO_MEMORY(error);
    }
    for (uint32_t tile = 0; tile < view->tile_count; tile++) chosen[tile] = tile;
    double step = mean_step(view), width = view->width + 2 * step, height = view->height + 2 * step;
    double scale = fmin(size / fmax(width, height), size / 11.0 / step);
    *window = (view_renderer){{.palette = palette,
                               .width = (int32_t)fmax(1, width * scale),
                               .height = (int32_t)fmax(1, height * scale),
                               .step = step * scale,
                               .paint_ground = window_ground,
                               .outline = window_outline,
                               .trace_leg = window_leg,
                               .trace_segment = window_segment,
                               .destroy = destroy_window},
                              view,
                              scale,
                              {width * scale / 2, height * scale / 2},
                              chosen,
                              {0}};
    if (palette->picture->info->flat) window->map = tlri_flat_map_of(palette->picture);
    *renderer = &window->renderer;
    return TLR_OK;
}
