/*
 * The pen that all renderers draw with. It builds a path, and then fills or strokes it. svg_pen.c
 * turns that into SVG text, and system/cairo_pen.c passes it to cairo.
 */
#ifndef TILELORE_DRAW_PEN_H
#define TILELORE_DRAW_PEN_H

#include "draw/palette.h"

typedef struct tlri_pen {
    const struct tlri_pen_calls *calls;
    bool is_svg;    /* units are animated afterwards, and not painted at rest */
    bool is_coarse; /* the pixels are a terminal's characters */
    bool bevels;    /* the corners of strokes are cut off, and not round */
    tlri_colour colour;
    double opacity;
    tlr_point origin;
    tlr_point current; /* the end of the path, on the page */
    bool has_current;
} tlri_pen;

typedef struct tlri_text_style {
    double size, room; /* in pixels; the text shrinks to fit `room` */
    double anchor;     /* 0 starts the text at the point, 0.5 centres it, 1 ends it there */
    tlri_colour colour;
    bool bold, has_halo;
} tlri_text_style;

/* A rectangle whose pixels a function gives. */
typedef struct tlri_pixels {
    tlr_point corner;
    int32_t width, height;
    tlri_colour (*sample)(const void *context, int32_t x, int32_t y);
    const void *context;
} tlri_pixels;

/* A curve has three points. A disc has its centre, and then its radius as an x. */
typedef enum tlri_path_verb {
    TLRI_MOVE_TO,
    TLRI_LINE_TO,
    TLRI_CURVE_TO,
    TLRI_CLOSE_PATH,
    TLRI_DISC,
    TLRI_NEW_PATH
} tlri_path_verb;

/* What a kind of pen implements. Points are on the page, and painting keeps the path. */
typedef struct tlri_pen_calls {
    void (*trace)(tlri_pen *pen, tlri_path_verb verb, const tlr_point *points);
    void (*fill)(tlri_pen *pen);
    void (*stroke)(tlri_pen *pen, double width, const double *dashes); /* two lengths, or NULL */
    void (*clip)(tlri_pen *pen, bool begins);
    void (*write)(tlri_pen *pen, tlr_point at, const char *text, tlri_text_style style);
    tlr_status (*paint_pixels)(tlri_pen *pen, tlri_pixels pixels, tlr_error *error);
} tlri_pen_calls;

void tlri_use_colour(tlri_pen *pen, tlri_colour colour, double opacity);

/* Moves the origin of all that is traced afterwards. */
void tlri_translate(tlri_pen *pen, double x, double y);

/* These add to the current path. */
void tlri_move_to(tlri_pen *pen, double x, double y);
void tlri_line_to(tlri_pen *pen, double x, double y);
void tlri_curve_to(tlri_pen *pen, double x1, double y1, double x2, double y2, double x, double y);
void tlri_close_path(tlri_pen *pen);
void tlri_rectangle(tlri_pen *pen, double x, double y, double width, double height);
void tlri_trace_line(tlri_pen *pen, tlr_point from, tlr_point to);
void tlri_trace_disc(tlri_pen *pen, tlr_point centre, double radius);

/* Cuts a line to a rectangle (Liang-Barsky clipping). Returns false if nothing is left of it. */
bool tlri_clip_line(tlr_point *from, tlr_point *to, tlr_point least, tlr_point most);

/* Each of these but tlri_fill_preserve() ends the current path. */
void tlri_new_path(tlri_pen *pen);
void tlri_fill(tlri_pen *pen);
void tlri_fill_preserve(tlri_pen *pen);
void tlri_stroke(tlri_pen *pen, tlri_colour colour, double opacity, double width);

/* Strokes with a pale halo that shows on any ground. A terminal's coarse pixels get no halo. */
void tlri_stroke_with_halo(tlri_pen *pen, tlri_colour colour, double width);
void tlri_stroke_dashed(tlri_pen *pen, tlri_colour colour, double opacity, double width);

/* Between these two calls, only the inside of the current path is painted. They do not nest. */
void tlri_begin_clip(tlri_pen *pen);
void tlri_end_clip(tlri_pen *pen);

void tlri_write(tlri_pen *pen, tlr_point at, const char *text, tlri_text_style style);

#endif
