/* Map symbols for mountains, hills, woods and marsh. */
#include <math.h>

#include <tilelore/world_features.h>

#include "draw/renderer.h"

/* `foot` is the middle of its base. */
static void fill_peak(tlri_pen *pen, tlr_point foot, double left, double right, double height,
                      tlri_colour colour) {
    tlri_move_to(pen, foot.x + left, foot.y);
    tlri_line_to(pen, foot.x, foot.y - height);
    tlri_line_to(pen, foot.x + right, foot.y);
    tlri_use_colour(pen, colour, 1);
    tlri_fill(pen);
}

void tlri_paint_symbol(const tlri_renderer *renderer, tlri_pen *pen, const tlri_outline *outline,
                       tlr_cell cell, tlri_colour colour) {
    const tlr_world *world = renderer->palette->picture->world;
    tlri_symbol symbol = renderer->palette->symbols[tlr_world_terrain(world, cell)];
    if (symbol == TLRI_NO_SYMBOL || tlr_world_features(world, cell, NULL, 0)) return;

    /* The nearest edge sets the size, so signs shrink towards a globe's rim. */
    tlr_point at = outline->centre;
    double size = INFINITY;
    for (const tlr_point *end = outline->corners; end < outline->corners + outline->count; end++)
        size =
            fmin(size, hypot((end[0].x + end[1].x) / 2 - at.x, (end[0].y + end[1].y) / 2 - at.y));
    if (size < 3.5) return;
    tlri_colour dark = tlri_mix(colour, 0x10180F, 0.3), light = tlri_mix(colour, TLRI_PAGE, 0.35);
    if (symbol == TLRI_PEAK) {
        tlr_point foot = {at.x, at.y + size * 0.5};
        fill_peak(pen, foot, -size * 0.75, size * 0.75, size * 1.2, light);
        fill_peak(pen, foot, size * 0.1, size * 0.75, size * 1.2, dark);
        return;
    }
    for (int side = -1; side <= 1; side += 2) {
        tlr_point foot = {at.x + side * size * 0.3, at.y + size * (0.35 + side * 0.15)};
        if (symbol == TLRI_TREES) fill_peak(pen, foot, -size * 0.3, size * 0.3, size * 0.8, dark);
        if (symbol == TLRI_TREES) continue;
        double bulge = symbol == TLRI_MOUNDS ? size * 0.55 : 0;
        foot.y -= size * 0.15;
        tlri_move_to(pen, foot.x - size * 0.35, foot.y);
        tlri_curve_to(pen, foot.x - size * 0.15, foot.y - bulge, foot.x + size * 0.15,
                      foot.y - bulge, foot.x + size * 0.35, foot.y);
        tlri_stroke(pen, dark, 1, size * 0.13);
    }
}
