#include "draw/timed_paths.h"

#include <math.h>

typedef struct unit_disc {
    tlr_point centre, shift; /* `shift` leads to the centre from that of the unit's cell */
    double radius, opacity;  /* the opacity is 0 if the picture does not show the cell */
} unit_disc;

/* Where a unit is drawn at a step. On a square grid a big unit lies south-east of its cell. */
static unit_disc disc_at_step(const tlri_renderer *renderer, const tlri_mark *path, size_t step) {
    enum { SOUTH_EAST_CORNER = 2 };
    tlri_outline outline;
    tlri_visibility visibility = renderer->outline(renderer, path->cells[step], &outline);
    const tlr_surface_info *info = renderer->palette->picture->info;
    bool is_square =
        info->flat && info->pattern == TLR_SQUARE && info->layout == TLR_LAYOUT_DEFAULT;
    double extra = path->unit_size - 1.0;
    unit_disc disc = {.radius = fmax(2, renderer->step * (0.4 + extra * (is_square ? 0.5 : 0.7)))};
    if (visibility == TLRI_ABSENT) return disc;
    disc.opacity = visibility == TLRI_BEHIND ? 0.2 : 1;
    if (is_square) {
        disc.shift.x = extra * (outline.corners[SOUTH_EAST_CORNER].x - outline.centre.x);
        disc.shift.y = extra * (outline.corners[SOUTH_EAST_CORNER].y - outline.centre.y);
    }
    disc.centre = (tlr_point){outline.centre.x + disc.shift.x, outline.centre.y + disc.shift.y};
    return disc;
}

static void paint_units_at_rest(const tlri_renderer *renderer, tlri_pen *pen) {
    TLRI_EACH_MARK(path, renderer->palette->picture, TLRI_TIMED_PATH) {
        unit_disc first = disc_at_step(renderer, path, 0);
        if (first.opacity == 0) continue;
        tlri_trace_disc(pen, first.centre, first.radius);
        tlri_use_colour(pen, tlri_ink_colour(path->ink), first.opacity);
        tlri_fill(pen);
    }
}

void tlri_paint_timed_paths(const tlri_renderer *renderer, tlri_pen *pen) {
    const tlr_picture *picture = renderer->palette->picture;
    size_t count = 0;
    TLRI_EACH_MARK(path, picture, TLRI_TIMED_PATH) count++;
    double opacity = fmin(0.6, fmax(0.08, 3 / sqrt((double)count + 1)));
    TLRI_EACH_MARK(path, picture, TLRI_TIMED_PATH) {
        tlr_point shift = disc_at_step(renderer, path, 0).shift;
        tlr_point origin = pen->origin;
        tlri_translate(pen, shift.x, shift.y);
        for (size_t step = 1; step < path->count; step++) {
            tlr_cell from = path->cells[step - 1], to = path->cells[step];
            if (from != to) renderer->trace_leg(renderer, pen, from, to, TLRI_IN_FRONT);
        }
        pen->origin = origin;
        tlri_stroke(pen, tlri_ink_colour(path->ink), opacity, fmax(1, renderer->step * 0.14));
    }
    TLRI_EACH_MARK(path, picture, TLRI_TIMED_PATH) {
        unit_disc last = disc_at_step(renderer, path, path->count - 1);
        if (last.opacity == 0) continue;
        tlri_trace_disc(pen, last.centre, last.radius * 0.85);
        tlri_stroke(pen, tlri_ink_colour(path->ink), last.opacity, fmax(1, renderer->step * 0.1));
    }
    if (!pen->is_svg) paint_units_at_rest(renderer, pen);
}

/* ---- Animation. Every number is whole, so that the locale's decimal point cannot matter. ---- */

enum { SLOWEST_STEP_MS = 300, FASTEST_STEP_MS = 80, USUAL_RUN_MS = 30000, FINAL_PAUSE_MS = 1500 };

static long tenths(double pixels) {
    return lround(pixels * 10);
}

/* A unit is hidden while it jumps across the picture, through a seam or a link. */
static long opacity_during_step(const tlri_renderer *renderer, const tlri_mark *path, size_t step) {
    unit_disc from = disc_at_step(renderer, path, step);
    unit_disc to = disc_at_step(renderer, path, step + (step + 1 < path->count));
    bool jumps =
        hypot(to.centre.x - from.centre.x, to.centre.y - from.centre.y) > 3 * renderer->step;
    return jumps ? 0 : lround(100 * fmin(from.opacity, to.opacity));
}

static void write_fading(const tlri_renderer *renderer, const tlri_mark *path, size_t step_ms,
                         tlri_markup *svg) {
    size_t step = 0;
    while (step < path->count && opacity_during_step(renderer, path, step) == 100) step++;
    if (step == path->count) return;
    tlri_markup_print(svg,
                      "<animate attributeName=\"opacity\" begin=\"plan.begin\" dur=\"%zums\" "
                      "fill=\"freeze\" calcMode=\"discrete\" values=\"",
                      path->count * step_ms);
    for (step = 0; step < path->count; step++)
        tlri_markup_print(svg, "%s%lde-2", step ? ";" : "",
                          opacity_during_step(renderer, path, step));
    tlri_markup_print(svg, "\"/>");
}

static void write_moving_unit(const tlri_renderer *renderer, const tlri_mark *path, size_t step_ms,
                              tlri_markup *svg) {
    unit_disc first = disc_at_step(renderer, path, 0);
    long x = tenths(first.centre.x), y = tenths(first.centre.y);
    tlri_markup_print(
        svg, "<circle cx=\"%ld\" cy=\"%ld\" r=\"%ld\" fill=\"#%06x\" opacity=\"%lde-2\">", x, y,
        tenths(first.radius), (unsigned)tlri_ink_colour(path->ink), lround(100 * first.opacity));
    if (path->count > 1) {
        tlri_markup_print(svg,
                          "<animateMotion begin=\"plan.begin\" dur=\"%zums\" fill=\"freeze\" "
                          "calcMode=\"linear\" values=\"0,0",
                          (path->count - 1) * step_ms);
        for (size_t step = 1; step < path->count; step++) {
            tlr_point at = disc_at_step(renderer, path, step).centre;
            tlri_markup_print(svg, ";%ld,%ld", tenths(at.x) - x, tenths(at.y) - y);
        }
        tlri_markup_print(svg, "\"/>");
        write_fading(renderer, path, step_ms, svg);
    }
    tlri_markup_print(svg, "</circle>\n");
}

void tlri_animate_units(const tlri_renderer *renderer, double indent, tlri_markup *svg) {
    const tlr_picture *picture = renderer->palette->picture;
    size_t longest = 0;
    TLRI_EACH_MARK(path, picture, TLRI_TIMED_PATH) {
        if (path->count > longest) longest = path->count;
    }
    if (!longest) return;
    size_t step_ms =
        (size_t)fmax(FASTEST_STEP_MS, fmin(SLOWEST_STEP_MS, USUAL_RUN_MS / (double)longest));
    /* The animation called "plan" is only a clock, which starts all the units again when it ends.
     */
    tlri_markup_print(svg,
                      "<g transform=\"translate(%ld) scale(0.1)\">\n<set id=\"plan\" "
                      "attributeName=\"visibility\" to=\"visible\" begin=\"0s;plan.end\" "
                      "dur=\"%zums\"/>\n",
                      lround(indent), (longest - 1) * step_ms + FINAL_PAUSE_MS);
    TLRI_EACH_MARK(path, picture, TLRI_TIMED_PATH) write_moving_unit(renderer, path, step_ms, svg);
    tlri_markup_print(svg, "</g>\n");
}
