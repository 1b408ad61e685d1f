/* Saves a picture as a PNG or SVG file, with cairo. */
#include <cairo-svg.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "draw/page.h"
#include "draw/system/cairo_pen.h"
#include "draw/timed_paths.h"
#include "files/overwrite.h"
#include "files/replace.h"

typedef struct image_file {
    const char *path;
    bool is_svg;
    const tlri_page *page;
} image_file;

bool tlr_is_image_path(const char *path) {
    return path && (tlri_has_extension(path, ".png") || tlri_has_extension(path, ".svg"));
}

static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned int count) {
    return fwrite(bytes, 1, count, file) == count ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

static tlri_checksum_syntax checksum_syntax(bool is_svg) {
    return is_svg ? TLRI_CHECKSUM_XML_COMMENT : TLRI_CHECKSUM_PNG_CHUNK;
}

/* Cairo cannot animate, so the moving units are put before the end tag that it wrote. */
static tlr_status add_animation(const tlri_page *page, FILE *file, tlr_error *error) {
    static const char end_tag[] = "</svg>\n";
    tlri_markup units = {0};
    tlri_animate_units(page->renderer, page->indent, &units);
    tlr_status status = units.out_of_memory ? TLRI_NO_MEMORY(error) : TLR_OK;
    if (status >= 0 && units.size &&
        (fseek(file, -(long)strlen(end_tag), SEEK_CUR) != 0 ||
         fprintf(file, "%s%s", units.text, end_tag) < 0))
        status = TLRI_REFUSE(error, TLR_ERROR_FILE, "%s", strerror(errno));
    free(units.text);
    return status;
}

static tlr_status write_image(FILE *file, const void *context, tlr_error *error) {
    const image_file *image = context;
    const tlri_page *page = image->page;
    cairo_surface_t *surface =
        image->is_svg
            ? cairo_svg_surface_create_for_stream(write_bytes, file, page->width, page->height)
            : cairo_image_surface_create(CAIRO_FORMAT_RGB24, page->width, page->height);
    if (image->is_svg) cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    tlri_cairo_pen pen = tlri_cairo_pen_open(surface, false);
    tlr_status status = tlri_cairo_pen_close(&pen, tlri_paint_page(page, &pen.pen, error), error);
    if (status >= 0 && !image->is_svg)
        status =
            tlri_check_cairo(cairo_surface_write_to_png_stream(surface, write_bytes, file), error);
    cairo_surface_finish(surface);
    if (status >= 0) status = tlri_check_cairo(cairo_surface_status(surface), error);
    cairo_surface_destroy(surface);
    if (status >= 0 && image->is_svg) status = add_animation(page, file, error);
    return status < 0 ? status : tlri_append_checksum(file, checksum_syntax(image->is_svg), error);
}

static tlr_status replace_image(const tlri_page *page, void *context, tlr_error *error) {
    image_file *image = context;
    image->page = page;
    return tlri_replace_file(image->path, write_image, image, error);
}

tlr_status tlr_picture_save(const tlr_picture *picture, const char *path,
                            const tlr_image_options *options) {
    tlr_image_options chosen;
    tlr_status status = tlri_read_image_options(picture, options, &chosen);
    if (status < 0) return status;
    if (!tlr_is_image_path(path))
        return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT,
                           "an image's path ends in .png or .svg");
    image_file image = {path, tlri_has_extension(path, ".svg"), NULL};
    if (!chosen.force)
        status =
            tlri_check_overwrite(path, checksum_syntax(image.is_svg), NULL, NULL, chosen.error);
    return status < 0 ? status : tlri_lay_out_page(picture, &chosen, replace_image, &image);
}
