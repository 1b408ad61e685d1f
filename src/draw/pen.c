#include "draw/pen.h"

#include <math.h>

void tlri_use_colour(tlri_pen *pen, tlri_colour colour, double opacity) {
    pen->colour = colour;
    pen->opacity = opacity;
}

void tlri_translate(tlri_pen *pen, double x, double y) {
    pen->origin.x += x;
    pen->origin.y += y;
}

static tlr_point on_page(const tlri_pen *pen, double x, double y) {
    return (tlr_point){pen->origin.x + x, pen->origin.y + y};
}

static void trace_to(tlri_pen *pen, tlri_path_verb verb, double x, double y) {
    pen->current = on_page(pen, x, y);
    pen->has_current = true;
    pen->calls->trace(pen, verb, &pen->current);
}

/* Whatever is traced next starts a new part of the path. */
static void end_subpath(tlri_pen *pen, tlri_path_verb verb, const tlr_point *points) {
    pen->has_current = false;
    pen->calls->trace(pen, verb, points);
}

void tlri_move_to(tlri_pen *pen, double x, double y) {
    trace_to(pen, TLRI_MOVE_TO, x, y);
}

void tlri_line_to(tlri_pen *pen, double x, double y) {
    trace_to(pen, pen->has_current ? TLRI_LINE_TO : TLRI_MOVE_TO, x, y);
}

void tlri_curve_to(tlri_pen *pen, double x1, double y1, double x2, double y2, double x, double y) {
    pen->current = on_page(pen, x, y);
    pen->calls->trace(pen, TLRI_CURVE_TO,
                      (tlr_point[]){on_page(pen, x1, y1), on_page(pen, x2, y2), pen->current});
}

void tlri_close_path(tlri_pen *pen) {
    if (pen->has_current) end_subpath(pen, TLRI_CLOSE_PATH, NULL);
}

void tlri_rectangle(tlri_pen *pen, double x, double y, double width, double height) {
    tlri_move_to(pen, x, y);
    tlri_line_to(pen, x + width, y);
    tlri_line_to(pen, x + width, y + height);
    tlri_line_to(pen, x, y + height);
    tlri_close_path(pen);
}

void tlri_trace_line(tlri_pen *pen, tlr_point from, tlr_point to) {
    /* A line that carries on from the last is joined to it, so that dashes run evenly. */
    tlr_point start = on_page(pen, from.x, from.y);
    if (!pen->has_current || hypot(pen->current.x - start.x, pen->current.y - start.y) > 0.01)
        tlri_move_to(pen, from.x, from.y);
    tlri_line_to(pen, to.x, to.y);
}

void tlri_trace_disc(tlri_pen *pen, tlr_point centre, double radius) {
    end_subpath(pen, TLRI_DISC, (tlr_point[]){on_page(pen, centre.x, centre.y), {radius, 0}});
}

/* Narrows the shares of a line, from `first` to `last`, to where one coordinate is in range. */
static void clip_axis(double start, double run, double least, double most, double *first,
                      double *last) {
    if (run == 0) {
        if (start < least || start > most) *last = -1;
        return;
    }
    double enters = (least - start) / run, leaves = (most - start) / run;
    *first = fmax(*first, fmin(enters, leaves));
    *last = fmin(*last, fmax(enters, leaves));
}

bool tlri_clip_line(tlr_point *from, tlr_point *to, tlr_point least, tlr_point most) {
    tlr_point start = *from, run = {to->x - start.x, to->y - start.y};
    double first = 0, last = 1;
    clip_axis(start.x, run.x, least.x, most.x, &first, &last);
    clip_axis(start.y, run.y, least.y, most.y, &first, &last);
    *from = (tlr_point){start.x + run.x * first, start.y + run.y * first};
    *to = (tlr_point){start.x + run.x * last, start.y + run.y * last};
    return first < last;
}

void tlri_new_path(tlri_pen *pen) {
    end_subpath(pen, TLRI_NEW_PATH, NULL);
}

void tlri_fill_preserve(tlri_pen *pen) {
    pen->calls->fill(pen);
}

void tlri_fill(tlri_pen *pen) {
    tlri_fill_preserve(pen);
    tlri_new_path(pen);
}

static void stroke_and_keep(tlri_pen *pen, tlri_colour colour, double opacity, double width,
                            const double *dashes) {
    tlri_use_colour(pen, colour, opacity);
    pen->calls->stroke(pen, width, dashes);
}

void tlri_stroke(tlri_pen *pen, tlri_colour colour, double opacity, double width) {
    stroke_and_keep(pen, colour, opacity, width, NULL);
    tlri_new_path(pen);
}

void tlri_stroke_with_halo(tlri_pen *pen, tlri_colour colour, double width) {
    if (!pen->is_coarse) stroke_and_keep(pen, TLRI_PAGE, 0.9, width * 1.4 + 1, NULL);
    tlri_stroke(pen, colour, 1, width);
}

void tlri_stroke_dashed(tlri_pen *pen, tlri_colour colour, double opacity, double width) {
    stroke_and_keep(pen, colour, opacity, width, (double[]){width * 1.5, width * 2.5});
    tlri_new_path(pen);
}

void tlri_begin_clip(tlri_pen *pen) {
    pen->calls->clip(pen, true);
    tlri_new_path(pen);
}

void tlri_end_clip(tlri_pen *pen) {
    pen->calls->clip(pen, false);
}

void tlri_write(tlri_pen *pen, tlr_point at, const char *text, tlri_text_style style) {
    pen->calls->write(pen, on_page(pen, at.x, at.y), text, style);
    tlri_new_path(pen);
}
