#include "draw/renderer.h"

tlr_status tlri_renderer_create(const tlri_palette *palette, int32_t size, bool whole,
                                tlri_renderer **renderer, tlr_error *error) {
    if (palette->picture->view) return tlri_view_renderer_create(palette, size, renderer, error);
    if (palette->picture->info->flat)
        return tlri_flat_renderer_create(palette, size, whole, renderer, error);
    return tlri_solid_renderer_create(palette, size, renderer, error);
}

tlr_status tlri_render(const tlri_renderer *renderer, tlri_pen *pen, tlr_error *error) {
    tlr_status status = renderer->paint_ground(renderer, pen, error);
    if (status < 0) return status;
    tlri_paint_marks(renderer, pen);
    return TLR_OK;
}
