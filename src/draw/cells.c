/* The two ways to paint the ground: cell by cell, or pixel by pixel where cells are too small. */
#include "draw/renderer.h"

enum { LEAST_FOR_GRID = 5 };

void tlri_paint_cell(const tlri_renderer *renderer, tlri_pen *pen, const tlri_outline *outline,
                     tlri_colour colour, double grid) {
    tlri_new_path(pen);
    for (uint32_t corner = 0; corner < outline->count; corner++)
        tlri_line_to(pen, outline->corners[corner].x, outline->corners[corner].y);
    tlri_close_path(pen);
    tlri_use_colour(pen, colour, 1);
    tlri_fill_preserve(pen);
    /* The stroke also hides the hairline gap between two antialiased edges. */
    pen->bevels = true;
    tlri_stroke(pen, tlri_mix(colour, TLRI_WALL, renderer->step >= LEAST_FOR_GRID ? grid : 0), 1,
                0.9);
    pen->bevels = false;
}

typedef struct level_sampler {
    const tlri_renderer *renderer;
    tlri_sampler *sample;
    int32_t level;
} level_sampler;

static tlri_colour sample_level(const void *context, int32_t x, int32_t y) {
    const level_sampler *sampler = context;
    return sampler->sample(sampler->renderer, sampler->level, x, y);
}

tlr_status tlri_paint_pixels(const tlri_renderer *renderer, tlri_pen *pen, tlri_pixel_area area,
                             tlri_sampler *sample, tlr_error *error) {
    level_sampler sampler = {renderer, sample, area.level};
    tlr_point corner = {pen->origin.x + area.corner.x, pen->origin.y + area.corner.y};
    return pen->calls->paint_pixels(
        pen, (tlri_pixels){corner, area.width, area.height, sample_level, &sampler}, error);
}
