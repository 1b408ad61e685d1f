/* Implements tlr_picture_to_svg() with a pen that writes SVG text. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/page.h"
#include "draw/timed_paths.h"

typedef struct svg_pen {
    tlri_pen pen;
    tlri_markup *svg;
    tlri_markup path; /* the data of the current path */
    bool is_filled;   /* an element has its path and its fill, and may still take a stroke */
} svg_pen;

static void end_element(svg_pen *own) {
    if (own->is_filled) tlri_markup_add(own->svg, "/>\n", 3);
    own->is_filled = false;
}

static void start_element(svg_pen *own) {
    tlri_markup_print(own->svg, "<path d=\"");
    tlri_markup_add(own->svg, own->path.text, own->path.size);
    tlri_markup_add(own->svg, "\"", 1);
}

static void add_pair(tlri_markup *markup, const char *before, double x, double y) {
    tlri_markup_number(markup, before, x);
    tlri_markup_number(markup, " ", y);
}

static void add_attribute(tlri_markup *svg, const char *name, double value) {
    tlri_markup_print(svg, " %s=\"", name);
    tlri_markup_number(svg, "", value);
    tlri_markup_add(svg, "\"", 1);
}

static void add_paint(tlri_markup *svg, const char *name, tlri_colour colour, double opacity) {
    tlri_markup_print(svg, " %s=\"#%06x\"", name, (unsigned)colour);
    if (opacity < 1) add_attribute(svg, *name == 'f' ? "fill-opacity" : "stroke-opacity", opacity);
}

static void trace(tlri_pen *pen, tlri_path_verb verb, const tlr_point *points) {
    svg_pen *own = (svg_pen *)pen;
    tlri_markup *path = &own->path;
    end_element(own);
    switch (verb) {
    case TLRI_MOVE_TO: add_pair(path, "M", points->x, points->y); break;
    case TLRI_LINE_TO: add_pair(path, "L", points->x, points->y); break;
    case TLRI_CURVE_TO:
        for (int i = 0; i < 3; i++) add_pair(path, i ? " " : "C", points[i].x, points[i].y);
        break;
    case TLRI_CLOSE_PATH: tlri_markup_add(path, "Z", 1); break;
    case TLRI_DISC:
        add_pair(path, "M", points[0].x + points[1].x, points[0].y);
        for (int side = -1; side <= 1; side += 2) {
            add_pair(path, "A", points[1].x, points[1].x);
            add_pair(path, " 0 0 1 ", points[0].x + side * points[1].x, points[0].y);
        }
        break;
    case TLRI_NEW_PATH: path->size = 0; break;
    }
}

static void fill(tlri_pen *pen) {
    svg_pen *own = (svg_pen *)pen;
    end_element(own);
    if (!own->path.size) return;
    start_element(own);
    add_paint(own->svg, "fill", pen->colour, pen->opacity);
    own->is_filled = true;
}

static void stroke(tlri_pen *pen, double width, const double *dashes) {
    svg_pen *own = (svg_pen *)pen;
    if (!own->path.size) return;
    if (!own->is_filled) start_element(own);
    own->is_filled = false;
    add_paint(own->svg, "stroke", pen->colour, pen->opacity);
    add_attribute(own->svg, "stroke-width", width);
    if (pen->bevels) tlri_markup_print(own->svg, " stroke-linejoin=\"bevel\"");
    if (dashes) add_pair(own->svg, " stroke-dasharray=\"", dashes[0], dashes[1]);
    tlri_markup_print(own->svg, "%s/>\n", dashes ? "\"" : "");
}

/* A clip is named by a hash of its path, because the pictures on one web page share their ids. */
static void clip(tlri_pen *pen, bool begins) {
    svg_pen *own = (svg_pen *)pen;
    end_element(own);
    if (!begins) {
        tlri_markup_print(own->svg, "</g>\n");
        return;
    }
    unsigned hash = 0;
    for (size_t at = 0; at < own->path.size; at++)
        hash = hash * 31 + (unsigned char)own->path.text[at];
    tlri_markup_print(own->svg, "<clipPath id=\"clip%x\">", hash);
    start_element(own);
    tlri_markup_print(own->svg, "/></clipPath>\n<g clip-path=\"url(#clip%x)\">\n", hash);
}

/* The viewer chooses the font, so the text is fitted by the usual width of a character. */
static void write_text(tlri_pen *pen, tlr_point at, const char *text, tlri_text_style style) {
    tlri_markup *svg = ((svg_pen *)pen)->svg;
    double width = 0;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        width += *byte >= 0xE3 ? 1 : (*byte & 0xC0) == 0x80 ? 0 : style.bold ? 0.68 : 0.58;
    double size = width * style.size > style.room ? style.room / width : style.size;
    if (size < 2) return;
    end_element((svg_pen *)pen);
    tlri_markup_print(svg, "<text text-anchor=\"%s\"%s",
                      style.anchor < 0.25   ? "start"
                      : style.anchor < 0.75 ? "middle"
                                            : "end",
                      style.bold ? " font-weight=\"bold\"" : "");
    add_attribute(svg, "x", at.x);
    add_attribute(svg, "y", at.y + size * 0.36);
    add_attribute(svg, "font-size", size);
    add_paint(svg, "fill", style.colour, 1);
    if (style.has_halo) {
        add_paint(svg, "stroke", TLRI_PAGE, 0.8);
        add_attribute(svg, "stroke-width", size / 4);
    }
    tlri_markup_print(svg, " paint-order=\"stroke\">");
    tlri_markup_escape(svg, text);
    tlri_markup_print(svg, "</text>\n");
}

/* ---- Pixels, as a BMP in a data URL. Browsers read that format, and it needs no compressor. ----
 */

typedef struct base64_writer {
    tlri_markup *svg;
    uint32_t bits, count;
} base64_writer;

/* Adds the lowest bytes of a value, the lowest first. */
static void add_bytes(base64_writer *writer, uint32_t value, uint32_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (; size--; value >>= 8) {
        uint32_t bits = writer->bits = writer->bits << 8 | (value & 255);
        if (++writer->count % 3) continue;
        char group[] = {digits[bits >> 18 & 63], digits[bits >> 12 & 63], digits[bits >> 6 & 63],
                        digits[bits & 63]};
        tlri_markup_add(writer->svg, group, sizeof group);
    }
}

static void add_bitmap(tlri_markup *svg, tlri_pixels pixels) {
    enum { HEADER_BYTES = 54, INFO_BYTES = 40, ONE_PLANE_OF_24_BITS = 1 | 24 << 16 };
    uint32_t width = (uint32_t)pixels.width, height = (uint32_t)pixels.height, padding = width % 4;
    uint32_t size = HEADER_BYTES + height * (3 * width + padding);
    const uint32_t header[13] = {size,  0,      HEADER_BYTES,        INFO_BYTES,
                                 width, height, ONE_PLANE_OF_24_BITS};
    base64_writer writer = {svg, 0, 0};
    add_bytes(&writer, 'B' | 'M' << 8, 2);
    for (size_t i = 0; i < sizeof header / sizeof *header; i++) add_bytes(&writer, header[i], 4);
    for (int32_t y = pixels.height - 1; y >= 0; y--) {
        for (int32_t x = 0; x < pixels.width; x++)
            add_bytes(&writer, pixels.sample(pixels.context, x, y), 3);
        add_bytes(&writer, 0, padding);
    }
    add_bytes(&writer, 0, 2); /* completes the last group */
}

static tlr_status paint_pixels(tlri_pen *pen, tlri_pixels pixels, tlr_error *error) {
    tlri_markup *svg = ((svg_pen *)pen)->svg;
    end_element((svg_pen *)pen);
    tlri_markup_print(svg, "<image width=\"%d\" height=\"%d\"", pixels.width, pixels.height);
    add_attribute(svg, "x", pixels.corner.x);
    add_attribute(svg, "y", pixels.corner.y);
    tlri_markup_print(svg, " href=\"data:image/bmp;base64,");
    add_bitmap(svg, pixels);
    tlri_markup_print(svg, "\"/>\n");
    return svg->out_of_memory ? TLRI_NO_MEMORY(error) : TLR_OK;
}

static tlr_status write_svg(const tlri_page *page, void *svg, tlr_error *error) {
    static const tlri_pen_calls calls = {trace, fill, stroke, clip, write_text, paint_pixels};
    svg_pen own = {.pen = {.calls = &calls, .is_svg = true}, .svg = svg};
    tlri_markup_print(
        svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" fill=\"none\" stroke-linecap=\"round\" "
        "stroke-linejoin=\"round\" font-family=\"DejaVu Sans, Verdana, sans-serif\">\n",
        page->width, page->height, page->width, page->height);
    tlri_rectangle(&own.pen, 0, 0, page->width, page->height);
    tlri_use_colour(&own.pen, TLRI_PAGE, 1);
    tlri_fill(&own.pen);
    tlr_status status = tlri_paint_page(page, &own.pen, error);
    end_element(&own);
    tlri_animate_units(page->renderer, page->indent, svg);
    tlri_markup_print(svg, "</svg>\n");
    free(own.path.text);
    bool is_whole = !own.path.out_of_memory && !own.svg->out_of_memory;
    return status < 0 || is_whole ? status : TLRI_NO_MEMORY(error);
}

tlr_status tlr_picture_to_svg(tlr_picture *picture, const tlr_image_options *options,
                              const char **svg) {
    tlr_image_options chosen;
    if (svg) *svg = "";
    tlr_status status = tlri_read_image_options(picture, options, &chosen);
    if (status < 0) return status;
    if (!svg) return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT, "the place for the SVG is NULL");
    tlri_markup markup = {0};
    status = tlri_lay_out_page(picture, &chosen, write_svg, &markup);
    free(status < 0 ? markup.text : picture->svg);
    if (status >= 0) *svg = picture->svg = markup.text;
    return status;
}
