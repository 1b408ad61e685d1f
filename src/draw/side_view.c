/* The side view: ground, obstacles and rays along one line, with heights on a scale. */
#include <math.h>

#include "draw/renderer.h"

typedef struct chart {
    tlr_point least, most;  /* in the marks' own units */
    tlr_point corner, size; /* in pixels */
    double letters;
} chart;

static bool is_in_side_view(const tlri_mark *mark) {
    return mark->kind == TLRI_SIDE_BOX || mark->kind == TLRI_SIDE_RAY;
}

int32_t tlri_side_view_height(const tlr_picture *picture, int32_t width) {
    for (size_t index = 0; index < picture->mark_count; index++)
        if (is_in_side_view(&picture->marks[index])) return width / 4 + 40;
    return 0;
}

static chart chart_of(const tlr_picture *picture, int32_t width) {
    chart plot = {.least = {INFINITY, INFINITY}, .most = {-INFINITY, -INFINITY}};
    for (size_t index = 0; index < 2 * picture->mark_count; index++) {
        const tlri_mark *mark = &picture->marks[index / 2];
        if (!is_in_side_view(mark)) continue;
        tlr_point at = index % 2 ? mark->to : mark->from;
        plot.least = (tlr_point){fmin(plot.least.x, at.x), fmin(plot.least.y, at.y)};
        plot.most = (tlr_point){fmax(plot.most.x, at.x), fmax(plot.most.y, at.y)};
    }
    if (plot.most.x - plot.least.x < 1e-3) plot.least.x -= 0.5, plot.most.x += 0.5;
    plot.most.y += fmax(plot.most.y - plot.least.y, 1) * 0.1;
    plot.letters = fmax(8, width / 90.0);
    plot.corner = (tlr_point){plot.letters * 4, plot.letters};
    plot.size = (tlr_point){width - plot.letters * 5.5,
                            tlri_side_view_height(picture, width) - plot.letters * 2.5};
    return plot;
}

static tlr_point on_chart(const chart *plot, tlr_point point) {
    return (tlr_point){
        plot->corner.x + (point.x - plot->least.x) / (plot->most.x - plot->least.x) * plot->size.x,
        plot->corner.y + (plot->most.y - point.y) / (plot->most.y - plot->least.y) * plot->size.y};
}

static void paint_scale(const chart *plot, tlri_pen *pen) {
    enum { MOST_LINES = 8 };
    double range = plot->most.y - plot->least.y, unit = pow(10, ceil(log10(range / MOST_LINES)));
    unit /= range / unit <= MOST_LINES / 5.0 ? 5 : range / unit <= MOST_LINES / 2.0 ? 2 : 1;
    for (int line = 0; line <= MOST_LINES; line++) {
        double height = (ceil(plot->least.y / unit) + line) * unit;
        if (height > plot->most.y) break;
        tlr_point left = on_chart(plot, (tlr_point){plot->least.x, height});
        tlri_trace_line(pen, left, (tlr_point){left.x + plot->size.x, left.y});
        tlri_stroke(pen, TLRI_WALL, 0.15, 1);
        char text[32];
        (void)snprintf(text, sizeof text, "%.8g", height);
        tlri_write(
            pen, (tlr_point){left.x - plot->letters / 2, left.y}, text,
            (tlri_text_style){plot->letters, plot->letters * 3.3, 1, TLRI_PRINT, false, false});
    }
}

void tlri_paint_side_view(const tlr_picture *picture, tlri_pen *pen, int32_t width) {
    chart plot = chart_of(picture, width);
    paint_scale(&plot, pen);
    TLRI_EACH_MARK(box, picture, TLRI_SIDE_BOX) {
        tlr_point a = on_chart(&plot, box->from), b = on_chart(&plot, box->to);
        tlri_rectangle(pen, a.x, a.y, b.x - a.x, b.y - a.y);
        tlri_use_colour(pen, tlri_ink_colour(box->ink), 0.6);
        tlri_fill_preserve(pen);
        tlri_stroke(pen, tlri_ink_colour(box->ink), 1, box->from.y == box->to.y ? 3 : 1);
    }
    TLRI_EACH_MARK(ray, picture, TLRI_SIDE_RAY) {
        tlri_trace_line(pen, on_chart(&plot, ray->from), on_chart(&plot, ray->to));
        tlri_stroke_with_halo(pen, tlri_ink_colour(ray->ink), plot.letters / 6);
    }
    TLRI_EACH_MARK(box, picture, TLRI_SIDE_BOX) {
        if (!box->text) continue;
        tlr_point a = on_chart(&plot, box->from), b = on_chart(&plot, box->to);
        double room = fmax(fabs(b.x - a.x) - 2, plot.letters);
        tlri_write(pen, (tlr_point){(a.x + b.x) / 2, (a.y + b.y) / 2}, box->text,
                   (tlri_text_style){plot.letters, room, 0.5, TLRI_PRINT, false, true});
    }
}
