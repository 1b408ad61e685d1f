#include "draw/page.h"

#include <math.h>

enum { MOST_CAPTIONS = 12, LEAST_WIDTH_FOR_TEXT = 560 };

static tlri_page lay_out(const tlri_renderer *renderer, int32_t size) {
    tlri_page layout = {
        .picture = renderer->palette->picture, .renderer = renderer, .width = renderer->width};
    int32_t captions = 0;
    TLRI_EACH_MARK(caption, layout.picture, TLRI_CAPTION) captions += captions < MOST_CAPTIONS;
    if (captions || tlri_side_view_height(layout.picture, size))
        layout.width = (int32_t)fmax(layout.width, fmin(size, LEAST_WIDTH_FOR_TEXT));
    layout.side_view = tlri_side_view_height(layout.picture, layout.width);
    layout.line_height = (int32_t)fmax(20, layout.width / 46.0);
    layout.height = renderer->height + layout.side_view +
                    (captions ? captions * layout.line_height + layout.line_height / 2 : 0);
    layout.indent = floor((layout.width - renderer->width) / 2.0);
    return layout;
}

tlr_status tlri_paint_page(const tlri_page *layout, tlri_pen *pen, tlr_error *error) {
    const tlri_renderer *renderer = layout->renderer;
    double indent = layout->indent;
    tlri_translate(pen, indent, 0);
    tlr_status status = tlri_render(renderer, pen, error);
    if (status < 0) return status;

    tlri_translate(pen, -indent, renderer->height);
    if (layout->side_view) tlri_paint_side_view(layout->picture, pen, layout->width);
    tlr_point at = {layout->width / 2.0, layout->side_view + layout->line_height / 2.0};
    tlri_text_style style = {
        layout->line_height * 0.66, layout->width * 0.96, 0.5, TLRI_PRINT, false, false};
    int written = 0;
    TLRI_EACH_MARK(caption, layout->picture, TLRI_CAPTION) {
        if (written++ < MOST_CAPTIONS) tlri_write(pen, at, caption->text, style);
        at.y += layout->line_height;
    }
    return TLR_OK;
}

tlr_status tlri_read_image_options(const tlr_picture *picture, const tlr_image_options *given,
                                   tlr_image_options *options) {
    *options = (tlr_image_options)TLR_IMAGE_OPTIONS;
    if (!tlri_overlay_options(options, given)) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_picture(picture, options->error);
    int32_t size = options->size;
    if (status < 0 || (size >= TLR_MIN_PICTURE_SIZE && size <= TLR_MAX_PICTURE_SIZE)) return status;
    return TLRI_REFUSE(options->error, size > 0 ? TLR_ERROR_LIMIT : TLR_ERROR_ARGUMENT,
                       "an image's size is from %d to %d, not %d", TLR_MIN_PICTURE_SIZE,
                       TLR_MAX_PICTURE_SIZE, size);
}

tlr_status tlri_lay_out_page(const tlr_picture *picture, const tlr_image_options *options,
                             tlri_page_writer *write, void *context) {
    tlr_error *error = options->error;
    tlri_palette palette;
    tlri_renderer *renderer = NULL;
    tlr_status status = tlri_palette_init(&palette, picture, error);
    if (status >= 0)
        status = tlri_renderer_create(&palette, options->size, options->whole, &renderer, error);
    if (status >= 0) {
        tlri_page page = lay_out(renderer, options->size);
        status = write(&page, context, error);
        renderer->destroy(renderer);
    }
    tlri_palette_release(&palette);
    return status;
}
