#include "draw/system/cairo_pen.h"

static cairo_t *cairo_of(tlri_pen *pen) {
    return ((tlri_cairo_pen *)pen)->cairo;
}

static void set_source(cairo_t *cairo, tlri_colour colour, double opacity) {
    cairo_set_source_rgba(cairo, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                          (colour & 255) / 255.0, opacity);
}

static void trace(tlri_pen *pen, tlri_path_verb verb, const tlr_point *points) {
    cairo_t *cairo = cairo_of(pen);
    switch (verb) {
    case TLRI_MOVE_TO: cairo_move_to(cairo, points->x, points->y); break;
    case TLRI_LINE_TO: cairo_line_to(cairo, points->x, points->y); break;
    case TLRI_CURVE_TO:
        cairo_curve_to(cairo, points[0].x, points[0].y, points[1].x, points[1].y, points[2].x,
                       points[2].y);
        break;
    case TLRI_CLOSE_PATH: cairo_close_path(cairo); break;
    case TLRI_DISC:
        cairo_new_sub_path(cairo);
        cairo_arc(cairo, points[0].x, points[0].y, points[1].x, 0, 2 * TLRI_PI);
        break;
    case TLRI_NEW_PATH: cairo_new_path(cairo); break;
    }
}

static void fill(tlri_pen *pen) {
    set_source(cairo_of(pen), pen->colour, pen->opacity);
    cairo_fill_preserve(cairo_of(pen));
}

static void stroke(tlri_pen *pen, double width, const double *dashes) {
    cairo_t *cairo = cairo_of(pen);
    set_source(cairo, pen->colour, pen->opacity);
    cairo_set_line_width(cairo, width);
    cairo_set_line_join(cairo, pen->bevels ? CAIRO_LINE_JOIN_BEVEL : CAIRO_LINE_JOIN_ROUND);
    cairo_set_dash(cairo, dashes, dashes ? 2 : 0, 0);
    cairo_stroke_preserve(cairo);
}

static void clip(tlri_pen *pen, bool begins) {
    (begins ? cairo_clip : cairo_reset_clip)(cairo_of(pen));
}

static bool is_utf8(cairo_t *cairo, const char *text) {
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    cairo_status_t status = cairo_scaled_font_text_to_glyphs(
        cairo_get_scaled_font(cairo), 0, 0, text, -1, &glyphs, &count, NULL, NULL, NULL);
    cairo_glyph_free(glyphs);
    return status != CAIRO_STATUS_INVALID_STRING;
}

static void write_text(tlri_pen *pen, tlr_point at, const char *text, tlri_text_style style) {
    cairo_t *cairo = cairo_of(pen);
    cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, style.size);
    if (!is_utf8(cairo, text)) text = "(not UTF-8)";
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    double shrink = extents.x_advance > style.room ? style.room / extents.x_advance : 1;
    double size = style.size * shrink;
    if (size < 2) return;
    cairo_set_font_size(cairo, size);
    cairo_move_to(cairo, at.x - extents.x_advance * shrink * style.anchor, at.y + size * 0.36);
    cairo_text_path(cairo, text);
    tlri_use_colour(pen, TLRI_PAGE, 0.8);
    if (style.has_halo) stroke(pen, size / 4, NULL);
    tlri_use_colour(pen, style.colour, 1);
    fill(pen);
}

uint32_t *tlri_pixel_row(cairo_surface_t *image, int32_t y) {
    return (uint32_t *)cairo_image_surface_get_data(image) +
           (ptrdiff_t)y * (cairo_image_surface_get_stride(image) / 4);
}

static tlr_status paint_pixels(tlri_pen *pen, tlri_pixels pixels, tlr_error *error) {
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels.width, pixels.height);
    tlr_status status = tlri_check_cairo(cairo_surface_status(image), error);
    for (int32_t y = 0; status >= 0 && y < pixels.height; y++) {
        uint32_t *row = tlri_pixel_row(image, y);
        for (int32_t x = 0; x < pixels.width; x++)
            row[x] = 0xFF000000 | pixels.sample(pixels.context, x, y);
    }
    cairo_surface_mark_dirty(image);
    cairo_set_source_surface(cairo_of(pen), image, pixels.corner.x, pixels.corner.y);
    cairo_paint(cairo_of(pen));
    cairo_surface_destroy(image);
    return status;
}

tlri_cairo_pen tlri_cairo_pen_open(cairo_surface_t *surface, bool is_coarse) {
    static const tlri_pen_calls calls = {trace, fill, stroke, clip, write_text, paint_pixels};
    cairo_t *cairo = cairo_create(surface);
    if (is_coarse) cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    set_source(cairo, TLRI_PAGE, 1);
    cairo_paint(cairo);
    bool is_svg = cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_SVG;
    return (tlri_cairo_pen){{.calls = &calls, .is_svg = is_svg, .is_coarse = is_coarse}, cairo};
}

tlr_status tlri_cairo_pen_close(tlri_cairo_pen *pen, tlr_status status, tlr_error *error) {
    if (status >= 0) status = tlri_check_cairo(cairo_status(pen->cairo), error);
    cairo_destroy(pen->cairo);
    return status;
}

tlr_status tlri_check_cairo(cairo_status_t status, tlr_error *error) {
    if (status == CAIRO_STATUS_SUCCESS) return TLR_OK;
    return TLRI_REFUSE(error, status == CAIRO_STATUS_NO_MEMORY ? TLR_ERROR_MEMORY : TLR_ERROR_FILE,
                       "cannot draw: %s", cairo_status_to_string(status));
}
