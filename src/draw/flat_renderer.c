/* Renders a flat world as a map, with one panel for each level. */
#include <math.h>
#include <stdlib.h>

#include "draw/flat_map.h"
#include "draw/renderer.h"

enum { CROPPED_STEP = 12, MOST_STEP = 72 }; /* in pixels */

typedef struct flat_renderer {
    tlri_renderer renderer;
    tlri_flat_map map;
    tlr_point least, most; /* what a panel shows, in the world's space */
    int32_t across;        /* panels in a row */
    int32_t margin, heading, panel_width, panel_height;
} flat_renderer;

static tlr_point panel_corner(const flat_renderer *flat, int32_t panel) {
    int32_t column = panel % flat->across, row = panel / flat->across;
    return (tlr_point){flat->margin + column * (flat->panel_width + flat->margin),
                       (row + 1) * (flat->margin + flat->heading) + row * flat->panel_height};
}

static bool is_isometric(const flat_renderer *flat) {
    return flat->map.picture->projection == TLR_ISOMETRIC;
}

static tlr_point to_pixel(const flat_renderer *flat, int32_t panel, tlr_point point) {
    tlr_point corner = panel_corner(flat, panel);
    tlr_point at = {point.x - flat->least.x, point.y - flat->least.y};
    if (is_isometric(flat)) at = (tlr_point){at.x + flat->most.y - point.y, (at.x + at.y) / 2};
    return (tlr_point){corner.x + at.x * flat->renderer.step,
                       corner.y + at.y * flat->renderer.step};
}

/* The cell under a pixel, which counts from its panel's corner. */
static tlr_cell cell_under(const flat_renderer *flat, int32_t level, tlr_point pixel) {
    tlr_point at = {pixel.x / flat->renderer.step, pixel.y / flat->renderer.step};
    tlr_point extent = {flat->most.x - flat->least.x, flat->most.y - flat->least.y};
    if (is_isometric(flat)) {
        double right = (at.x - extent.y) / 2;
        at = (tlr_point){at.y + right, at.y - right};
        if (at.x < 0 || at.y < 0 || at.x > extent.x || at.y > extent.y) return TLR_NO_CELL;
    }
    at = (tlr_point){flat->least.x + fmin(at.x, extent.x - 0.01),
                     flat->least.y + fmin(at.y, extent.y - 0.01)};
    return tlr_surface_cell_at_point(flat->map.picture->surface, at, level);
}

static int32_t panel_of_cell(const flat_renderer *flat, tlr_cell cell) {
    return tlri_panel_of(&flat->map, tlr_cell_coords(flat->map.picture->world, cell).level);
}

static tlri_visibility flat_outline(const tlri_renderer *renderer, tlr_cell cell,
                                    tlri_outline *outline) {
    const flat_renderer *flat = (const flat_renderer *)renderer;
    const tlri_flat_map *map = &flat->map;
    tlr_coords at = tlr_cell_coords(map->picture->world, cell);
    int32_t panel = tlri_panel_of(map, at.level), x = at.x - map->left, y = at.y - map->top;
    if (panel < 0 || x < 0 || y < 0 || x >= map->columns || y >= map->rows) return TLRI_ABSENT;
    outline->centre = to_pixel(flat, panel, tlri_flat_map_centre(map, cell));
    outline->count = map->picture->info->max_degree;
    for (uint32_t corner = 0; corner < outline->count; corner++)
        outline->corners[corner] = to_pixel(flat, panel, tlri_flat_map_corner(map, cell, corner));
    outline->corners[outline->count] = outline->corners[0];
    return TLRI_IN_FRONT;
}

/* Traces a line and its wrapped copies one period away, each clipped to the panel. */
static void trace_wrapped(const flat_renderer *flat, tlri_pen *pen, int32_t panel, tlr_point from,
                          tlr_point run) {
    tlr_point period = flat->map.period;
    for (int copy = 0; panel >= 0 && copy < 9; copy++) {
        int right = copy % 3 - 1, down = copy / 3 - 1;
        if ((right && period.x == 0) || (down && period.y == 0)) continue;
        tlr_point start = {from.x + right * period.x, from.y + down * period.y};
        tlr_point end = {start.x + run.x, start.y + run.y};
        if (tlri_clip_line(&start, &end, flat->least, flat->most))
            tlri_trace_line(pen, to_pixel(flat, panel, start), to_pixel(flat, panel, end));
    }
}

/* A leg to another level passes behind the panels. */
static void flat_leg(const tlri_renderer *renderer, tlri_pen *pen, tlr_cell from, tlr_cell to,
                     tlri_visibility part) {
    const flat_renderer *flat = (const flat_renderer *)renderer;
    int32_t panel = panel_of_cell(flat, from), other = panel_of_cell(flat, to);
    tlr_point start = tlri_flat_map_centre(&flat->map, from);
    if (panel == other && part == TLRI_IN_FRONT)
        trace_wrapped(flat, pen, panel, start, tlri_flat_map_offset(&flat->map, from, to));
    if (panel != other && part == TLRI_BEHIND && panel >= 0 && other >= 0)
        tlri_trace_line(pen, to_pixel(flat, panel, start),
                        to_pixel(flat, other, tlri_flat_map_centre(&flat->map, to)));
}

static void flat_segment(const tlri_renderer *renderer, tlri_pen *pen, const tlri_mark *segment) {
    const flat_renderer *flat = (const flat_renderer *)renderer;
    trace_wrapped(flat, pen, tlri_panel_of(&flat->map, segment->level), segment->from,
                  (tlr_point){segment->to.x - segment->from.x, segment->to.y - segment->from.y});
}

static tlr_point flat_locate(const tlri_renderer *renderer, tlr_cell cell, tlr_point point) {
    const flat_renderer *flat = (const flat_renderer *)renderer;
    tlr_point centre = tlri_flat_map_centre(&flat->map, cell), period = flat->map.period;
    if (period.x != 0) point.x = centre.x + remainder(point.x - centre.x, period.x);
    if (period.y != 0) point.y = centre.y + remainder(point.y - centre.y, period.y);
    return to_pixel(flat, panel_of_cell(flat, cell), point);
}

/* Supersamples 2x2, so that thin walls fade instead of vanishing. */
static tlri_colour sample_pixel(const tlri_renderer *renderer, int32_t level, int32_t x,
                                int32_t y) {
    const flat_renderer *flat = (const flat_renderer *)renderer;
    const tlri_palette *palette = flat->renderer.palette;
    tlri_colour colour = TLRI_PAGE, sample = TLRI_PAGE;
    tlr_cell last = TLR_NO_CELL;
    for (int index = 0; index < 4; index++) {
        tlr_point pixel = {x + (index & 1 ? 0.75 : 0.25), y + (index & 2 ? 0.75 : 0.25)};
        tlr_cell cell = cell_under(flat, level, pixel);
        if (cell != last)
            sample = cell == TLR_NO_CELL ? TLRI_PAGE : tlri_distant_colour(palette, cell);
        last = cell;
        colour = tlri_mix(colour, sample, 1.0 / (index + 1));
    }
    return colour;
}

static void paint_cell(const tlri_renderer *renderer, tlri_pen *pen, tlr_cell cell) {
    tlri_outline outline;
    if (flat_outline(renderer, cell, &outline) != TLRI_IN_FRONT) return;
    bool is_wall = tlr_world_blocks(renderer->palette->picture->world, cell) == TLR_BLOCKS_BOTH;
    tlri_colour colour = tlri_cell_colour(renderer->palette, cell);
    tlri_paint_cell(renderer, pen, &outline, colour, is_wall ? 0 : 0.12);
    tlri_paint_symbol(renderer, pen, &outline, cell, colour);
}

static tlr_status paint_outlined(const flat_renderer *flat, tlri_pen *pen, tlr_error *error) {
    const tlri_flat_map *map = &flat->map;
    size_t count = 0;
    tlr_cell *cells =
        calloc((size_t)map->columns * (size_t)(map->rows * map->level_count), sizeof *cells);
    if (!cells) return TLRI_NO_MEMORY(error);
    for (int32_t panel = 0; panel < map->level_count; panel++)
        for (int32_t y = map->top; y < map->top + map->rows; y++)
            for (int32_t x = map->left; x < map->left + map->columns; x++) {
                cells[count] = tlr_surface_cell_at(map->picture->surface, x, y, map->levels[panel]);
                paint_cell(&flat->renderer, pen, cells[count++]);
            }
    tlri_paint_features(&flat->renderer, pen, cells, count);
    free(cells);
    return TLR_OK;
}

static void write_heading(const flat_renderer *flat, tlri_pen *pen, int32_t panel) {
    char text[32];
    (void)snprintf(text, sizeof text, "level %d", flat->map.levels[panel]);
    tlr_point corner = panel_corner(flat, panel);
    tlri_write(
        pen, (tlr_point){corner.x, corner.y - flat->heading * 0.6}, text,
        (tlri_text_style){flat->heading * 0.75, flat->panel_width, 0, TLRI_PRINT, false, false});
}

static tlr_status flat_ground(const tlri_renderer *renderer, tlri_pen *pen, tlr_error *error) {
    const flat_renderer *flat = (const flat_renderer *)renderer;
    const tlri_flat_map *map = &flat->map;
    bool outlined = renderer->step >= TLRI_LEAST_FOR_OUTLINES &&
                    (int64_t)map->columns * map->rows * map->level_count <= TLRI_MOST_OUTLINES;
    tlr_status status = outlined ? paint_outlined(flat, pen, error) : TLR_OK;
    for (int32_t panel = 0; status >= 0 && panel < map->level_count; panel++) {
        tlri_pixel_area area = {panel_corner(flat, panel), flat->panel_width, flat->panel_height,
                                map->levels[panel]};
        if (!outlined) status = tlri_paint_pixels(renderer, pen, area, sample_pixel, error);
        if (flat->heading) write_heading(flat, pen, panel);
    }
    return status;
}

/*
 * Finds a panel's bounds from its outermost two rows and columns, since each pattern has period 2.
 */
static void measure_panel(flat_renderer *flat) {
    const tlri_flat_map *map = &flat->map;
    flat->least = (tlr_point){INFINITY, INFINITY};
    flat->most = (tlr_point){-INFINITY, -INFINITY};
    for (int32_t index = 0; index < 16; index++) {
        int32_t x = (int32_t)((index % 4 - 2 + 2 * (int64_t)map->columns) % map->columns);
        int32_t y = (int32_t)((index / 4 - 2 + 2 * (int64_t)map->rows) % map->rows);
        tlr_cell cell = tlr_cell_at(map->picture->world, map->left + x, map->top + y);
        for (uint32_t corner = 0; corner < map->picture->info->max_degree; corner++) {
            tlr_point at = tlri_flat_map_corner(map, cell, corner);
            flat->least = (tlr_point){fmin(flat->least.x, at.x), fmin(flat->least.y, at.y)};
            flat->most = (tlr_point){fmax(flat->most.x, at.x), fmax(flat->most.y, at.y)};
        }
    }
}

/* Arranges the panels in the number of rows that makes them largest. */
static void arrange_panels(flat_renderer *flat, int32_t size) {
    measure_panel(flat);
    int32_t count = flat->map.level_count;
    tlr_point extent = {flat->most.x - flat->least.x, flat->most.y - flat->least.y};
    if (is_isometric(flat)) extent = (tlr_point){extent.x + extent.y, (extent.x + extent.y) / 2};
    flat->margin = size / 80;
    flat->heading = flat->map.picture->info->levels > 1 ? size / 60 : 0;
    double best = 0;
    for (int32_t across = count; across > 0; across--) {
        int32_t down = (count + across - 1) / across;
        int32_t width = (size - flat->margin) / across - flat->margin;
        int32_t height = (size - flat->margin) / down - flat->margin - flat->heading;
        double step = fmin(MOST_STEP, fmin(width / extent.x, height / extent.y));
        if (step > best * 1.1) best = step, flat->across = across;
    }
    flat->renderer.step = best >= TLRI_LEAST_FOR_OUTLINES ? floor(best) : best;
    flat->panel_width = (int32_t)fmax(1, ceil(extent.x * flat->renderer.step - 1e-6));
    flat->panel_height = (int32_t)fmax(1, ceil(extent.y * flat->renderer.step - 1e-6));
    flat->renderer.width = flat->across * (flat->panel_width + flat->margin) + flat->margin;
    flat->renderer.height =
        (int32_t)panel_corner(flat, count - 1).y + flat->panel_height + flat->margin;
}

static void destroy_flat(tlri_renderer *renderer) {
    free(renderer);
}

tlr_status tlri_flat_renderer_create(const tlri_palette *palette, int32_t size, bool whole,
                                     tlri_renderer **renderer, tlr_error *error) {
    flat_renderer *flat = malloc(sizeof *flat);
    if (!flat) return TLRI_NO_MEMORY(error);
    *flat = (flat_renderer){.renderer = {.palette = palette,
                                         .paint_ground = flat_ground,
                                         .outline = flat_outline,
                                         .trace_leg = flat_leg,
                                         .trace_segment = flat_segment,
                                         .locate = flat_locate,
                                         .destroy = destroy_flat},
                            .map = tlri_flat_map_of(palette->picture),
                            .across = 1};
    arrange_panels(flat, size);
    if (!whole && flat->renderer.step < TLRI_LEAST_FOR_OUTLINES) {
        double room = (double)size / CROPPED_STEP;
        tlri_crop_to_marks(&flat->map, (int32_t)(room / flat->map.pitch.x),
                           (int32_t)(room * 0.7 / flat->map.pitch.y));
        arrange_panels(flat, size);
    }
    *renderer = &flat->renderer;
    return TLR_OK;
}
