/* The pen that draws with cairo. */
#ifndef TILELORE_DRAW_SYSTEM_CAIRO_PEN_H
#define TILELORE_DRAW_SYSTEM_CAIRO_PEN_H

#include <cairo.h>

#include "draw/pen.h"

typedef struct tlri_cairo_pen {
    tlri_pen pen;
    cairo_t *cairo;
} tlri_cairo_pen;

/* Paints the whole surface in the colour of the page. A coarse pen does not antialias. */
tlri_cairo_pen tlri_cairo_pen_open(cairo_surface_t *surface, bool is_coarse);

/* Frees the pen. Returns `status` if that is an error, and otherwise any error of cairo's. */
tlr_status tlri_cairo_pen_close(tlri_cairo_pen *pen, tlr_status status, tlr_error *error);

/* Converts a cairo status to a tlr_status, with a message. */
tlr_status tlri_check_cairo(cairo_status_t status, tlr_error *error);

uint32_t *tlri_pixel_row(cairo_surface_t *image, int32_t y);

#endif
