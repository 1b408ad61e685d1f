/* Painting the outlines of sets of cells. */
#ifndef TILELORE_DRAW_BORDERS_H
#define TILELORE_DRAW_BORDERS_H

#include "draw/renderer.h"

/* Paints each border as a line of this width in pixels, just inside its cells. */
void tlri_paint_borders(const tlri_renderer *renderer, tlri_pen *pen, double width);

#endif
