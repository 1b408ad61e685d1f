#include "draw/stage.h"

tlr_status tlri_stage_create(const tlri_palette *palette, int32_t size, bool whole,
                             tlri_stage **stage, tlr_error *error) {
    if (palette->picture->view) return tlri_stage_window(palette, size, stage, error);
    if (palette->picture->info->flat) return tlri_stage_flat(palette, size, whole, stage, error);
    return tlri_stage_solid(palette, size, stage, error);
}

tlr_status tlri_paint_stage(const tlri_stage *stage, cairo_t *pen, tlr_error *error) {
    tlri_use_colour(pen, TLRI_PAGE, 1);
    cairo_paint(pen);
    cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    tlr_status status = stage->paint_ground(stage, pen, error);
    if (status < 0) return status;
    tlri_paint_marks(stage, pen);
    return tlri_check_cairo(cairo_status(pen), error);
}
