/* Painting the lines, markers and labels of an answer. */
#include <math.h>

#include "draw/borders.h"
#include "draw/timed_paths.h"

/* A size in pixels: a fraction of a step, clamped so that it shows in an image of this size. */
static double visible_size(const tlri_renderer *renderer, double steps, double thousandths) {
    double least = fmax(renderer->width, renderer->height) * thousandths / 1000;
    return fmax(1, fmin(fmax(renderer->step * steps, least), least * 2.5));
}

static void trace_route(const tlri_renderer *renderer, tlri_pen *pen, const tlri_mark *route,
                        tlri_visibility part) {
    for (size_t index = 1; index < route->count; index++)
        renderer->trace_leg(renderer, pen, route->cells[index - 1], route->cells[index], part);
}

/* A disc with a few letters in it, at `point` or, if that is NULL, at the cell's centre. */
static void paint_badge(const tlri_renderer *renderer, tlri_pen *pen, tlr_cell cell,
                        const tlr_point *point, const char *text, tlri_colour colour) {
    tlri_outline outline;
    tlri_visibility visibility = renderer->outline(renderer, cell, &outline);
    if (visibility == TLRI_ABSENT) return;
    if (point && renderer->locate) outline.centre = renderer->locate(renderer, cell, *point);
    double radius = fmax(1.5, visible_size(renderer, 0.4, 9));
    tlri_trace_disc(pen, outline.centre, radius);
    tlri_use_colour(pen, colour, visibility == TLRI_BEHIND ? 0.45 : 1);
    tlri_fill_preserve(pen);
    tlri_stroke(pen, TLRI_PAGE, 0.95, radius / 6);
    if (radius < 4) return;
    tlri_write(pen, outline.centre, text,
               (tlri_text_style){radius * 1.25, radius * 1.6, 0.5, TLRI_PAGE, true, false});
}

static void paint_starts(const tlri_renderer *renderer, tlri_pen *pen) {
    enum { MOST_BADGES = 4096 };
    const tlr_world *world = renderer->palette->picture->world;
    tlr_layer starts = renderer->palette->starts;
    uint32_t left = starts == TLR_NO_LAYER ? 0 : tlr_world_count_in_layer(world, starts);
    for (tlr_cell cell = 0; left && left <= MOST_BADGES; cell++) {
        int32_t player = tlr_world_value(world, starts, cell);
        if (!player) continue;
        left--;
        char text[16];
        (void)snprintf(text, sizeof text, "%d", player);
        tlri_outline outline;
        if (renderer->outline(renderer, cell, &outline) == TLRI_IN_FRONT)
            paint_badge(renderer, pen, cell, NULL, text, 0xB3261E);
    }
}

static void paint_lines(const tlri_renderer *renderer, tlri_pen *pen) {
    const tlr_picture *picture = renderer->palette->picture;
    double width = visible_size(renderer, 0.26, 3.5);
    tlri_paint_borders(renderer, pen, visible_size(renderer, 0.14, 2));
    TLRI_EACH_MARK(route, picture, TLRI_ROUTE) {
        trace_route(renderer, pen, route, TLRI_BEHIND);
        tlri_stroke_dashed(pen, tlri_ink_colour(route->ink), 0.55, width * 0.55);
        trace_route(renderer, pen, route, TLRI_IN_FRONT);
        tlri_stroke_with_halo(pen, tlri_ink_colour(route->ink), width);
    }
    TLRI_EACH_MARK(edge, picture, TLRI_EDGE) {
        tlri_outline outline;
        if (renderer->outline(renderer, edge->cells[0], &outline) != TLRI_IN_FRONT) continue;
        tlri_trace_line(pen, outline.corners[edge->slot], outline.corners[edge->slot + 1]);
        tlri_stroke_with_halo(pen, tlri_ink_colour(edge->ink), width);
        tlri_paint_low_wall_height(renderer, pen, &outline, edge->cells[0], edge->slot);
    }
    TLRI_EACH_MARK(segment, picture, TLRI_SEGMENT) {
        renderer->trace_segment(renderer, pen, segment);
        tlri_stroke_with_halo(pen, tlri_ink_colour(segment->ink), width * 0.4);
    }
}

/* The two marks after a segment may mark its start and its end. Returns that point, or NULL. */
static const tlr_point *marked_end(const tlr_picture *picture, const tlri_mark *marker) {
    for (size_t end = 0; end < 2 && marker - end > picture->marks; end++) {
        const tlri_mark *segment = marker - end - 1;
        if (segment->kind == TLRI_SEGMENT && segment->count == 2 &&
            segment->cells[end] == marker->cells[0])
            return end ? &segment->to : &segment->from;
    }
    return NULL;
}

void tlri_paint_marks(const tlri_renderer *renderer, tlri_pen *pen) {
    const tlr_picture *picture = renderer->palette->picture;
    paint_starts(renderer, pen);
    tlri_paint_timed_paths(renderer, pen);
    paint_lines(renderer, pen);
    tlri_text_style style = {visible_size(renderer, 0.3, 9),
                             fmax(renderer->step * 0.9, 18),
                             0.5,
                             TLRI_PRINT,
                             false,
                             true};
    TLRI_EACH_MARK(label, picture, TLRI_LABEL) {
        tlri_outline outline;
        if (renderer->outline(renderer, label->cells[0], &outline) == TLRI_IN_FRONT)
            tlri_write(pen, outline.centre, label->text, style);
    }
    TLRI_EACH_MARK(marker, picture, TLRI_MARKER) {
        paint_badge(renderer, pen, marker->cells[0], marked_end(picture, marker), marker->text,
                    tlri_ink_colour(marker->ink));
    }
}
