/*
 * Draws timed paths. The pen paints their lines and their last cells. In an SVG the units are
 * written after that, as circles that SMIL animation moves.
 */
#ifndef TILELORE_DRAW_TIMED_PATHS_H
#define TILELORE_DRAW_TIMED_PATHS_H

#include "draw/markup.h"
#include "draw/renderer.h"

/* Paints each path as a thin line that ends in a ring, and its unit too unless this is an SVG. */
void tlri_paint_timed_paths(const tlri_renderer *renderer, tlri_pen *pen);

/* Writes the moving units of an SVG whose map starts `indent` pixels from the left. */
void tlri_animate_units(const tlri_renderer *renderer, double indent, tlri_markup *svg);

#endif
