/* The layout of an image: the map, then any side view, then the captions. */
#ifndef TILELORE_DRAW_PAGE_H
#define TILELORE_DRAW_PAGE_H

#include "draw/renderer.h"

typedef struct tlri_page {
    const tlr_picture *picture;
    const tlri_renderer *renderer;
    int32_t width, height, side_view, line_height;
    double indent; /* of the map, from the left */
} tlri_page;

/* Fills in the defaults, and checks the options and the picture. */
tlr_status tlri_read_image_options(const tlr_picture *picture, const tlr_image_options *given,
                                   tlr_image_options *options);

typedef tlr_status tlri_page_writer(const tlri_page *page, void *context, tlr_error *error);

/* Lays out the picture's page, which lasts while `write` runs. */
tlr_status tlri_lay_out_page(const tlr_picture *picture, const tlr_image_options *options,
                             tlri_page_writer *write, void *context);

tlr_status tlri_paint_page(const tlri_page *layout, tlri_pen *pen, tlr_error *error);

#endif
