/* Each edge of a border is moved inwards, and meets the next in a mitre. */
#include "draw/borders.h"

#include <math.h>

/* An edge in pixels. `inward` is its unit normal, on the side of its cell. */
typedef struct placed_edge {
    bool shows;
    tlr_point start, end, inward;
} placed_edge;

static placed_edge place_edge(const tlri_renderer *renderer, tlr_outline_edge edge) {
    tlri_outline outline;
    if (renderer->outline(renderer, edge.cell, &outline) != TLRI_IN_FRONT) return (placed_edge){0};
    tlr_point start = outline.corners[edge.start], end = outline.corners[edge.end];
    tlr_point normal = {start.y - end.y, end.x - start.x};
    double side = normal.x * (outline.centre.x - start.x) + normal.y * (outline.centre.y - start.y);
    double length = copysign(hypot(normal.x, normal.y), side);
    if (!(fabs(length) > 1e-9)) return (placed_edge){0};
    return (placed_edge){true, start, end, {normal.x / length, normal.y / length}};
}

/* Whether two edges in a row meet in the picture too, with no seam or horizon between them. */
static bool edges_meet(const placed_edge *before, const placed_edge *after) {
    return before->shows && after->shows &&
           hypot(before->end.x - after->start.x, before->end.y - after->start.y) < 0.5;
}

/* The point that lies `inset` inside both of two edges, near the corner where they meet. */
static tlr_point mitre(tlr_point corner, tlr_point one, tlr_point other, double inset) {
    double scale = inset / fmax(0.25, 1 + one.x * other.x + one.y * other.y);
    return (tlr_point){corner.x + (one.x + other.x) * scale, corner.y + (one.y + other.y) * scale};
}

static void trace_border(const tlri_renderer *renderer, tlri_pen *pen, const tlri_mark *border,
                         double inset) {
    placed_edge before = place_edge(renderer, border->edges[border->count - 1]);
    placed_edge edge = place_edge(renderer, border->edges[0]);
    for (size_t index = 0; index < border->count; index++) {
        placed_edge after = place_edge(renderer, border->edges[(index + 1) % border->count]);
        tlr_point first = edges_meet(&before, &edge) ? before.inward : edge.inward;
        tlr_point last = edges_meet(&edge, &after) ? after.inward : edge.inward;
        if (edge.shows) {
            tlri_trace_line(pen, mitre(edge.start, first, edge.inward, inset),
                            mitre(edge.end, edge.inward, last, inset));
        }
        before = edge, edge = after;
    }
}

void tlri_paint_borders(const tlri_renderer *renderer, tlri_pen *pen, double width) {
    TLRI_EACH_MARK(border, renderer->palette->picture, TLRI_BORDER) {
        trace_border(renderer, pen, border, width * 0.6);
        tlri_stroke(pen, tlri_ink_colour(border->ink), 1, width);
    }
}
