/*
 * Pictures of a world with answers on it, as PNG, SVG or terminal text: the tilelore-draw library.
 * A picture is a list of marks. It reads its world only when it is saved or printed, and the world
 * must outlive it.
 */
#ifndef TILELORE_DRAW_H
#define TILELORE_DRAW_H

#include <stdio.h>

#include <tilelore/surface_layout.h>
#include <tilelore/view.h>
#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A world and the marks to draw on it. */
typedef struct tlr_picture tlr_picture;

/* Okabe and Ito's colours, which people with any common colour blindness can tell apart. */
typedef enum tlr_ink {
    TLR_INK_BLUE,   /* routes */
    TLR_INK_GREEN,  /* where a question starts */
    TLR_INK_PURPLE, /* where it ends */
    TLR_INK_RED,    /* what is in the way */
    TLR_INK_ORANGE, /* what counts in part: ties, cover */
    TLR_INK_SKY,    /* areas */
    TLR_INK_YELLOW, /* light */
    TLR_INK_GREY
} tlr_ink;

/* Creates a picture of a world, with no marks. The world must outlive the picture. */
TLR_API tlr_status tlr_picture_create(const tlr_world *world, tlr_picture **picture);

/* Destroys a picture. It does nothing if `picture` is NULL. */
TLR_API void tlr_picture_destroy(tlr_picture *picture);

/*
 * Makes the picture show a view of the world's surface, or the whole world if `view` is NULL. The
 * view must last until the picture is saved. On a curved surface, the line between two cells of a
 * route is drawn only if the view shows both cells.
 */
TLR_API void tlr_picture_set_view(tlr_picture *picture, const tlr_view *view);

/*
 * Sets how images show a flat world: TLR_TOP_DOWN, which is the default, or TLR_ISOMETRIC, in
 * diamonds that are twice as wide as high.
 */
TLR_API void tlr_picture_set_projection(tlr_picture *picture, tlr_projection projection);

/*
 * ---- Marks ----
 * Each of these calls copies its arguments, and does nothing to a NULL picture. The picture
 * remembers a bad argument or a lack of memory, and saving or printing reports it. Areas are drawn
 * under lines, and lines under markers.
 */

/* Tints cells with one colour. */
TLR_API void tlr_picture_tint(tlr_picture *picture, const tlr_cell *cells, size_t count,
                              tlr_ink ink);

/*
 * Tints cells with a colour that fades as their values rise, as for a movement range or a Dijkstra
 * map.
 */
TLR_API void tlr_picture_shade(tlr_picture *picture, const tlr_cell *cells, const double *values,
                               size_t count, tlr_ink ink);

/* Lights these cells and leaves all other cells in shadow, as for a field of view. */
TLR_API void tlr_picture_light(tlr_picture *picture, const tlr_cell *cells, size_t count);

/* Lights each cell with a colour, as 0xRRGGBB, and leaves all other cells dark, as for a light map.
 */
TLR_API void tlr_picture_coloured_light(tlr_picture *picture, const tlr_cell *cells,
                                        const uint32_t *colours, size_t count);

/* Draws a path as straight lines between the cells' centres, the short way across any seam. */
TLR_API void tlr_picture_route(tlr_picture *picture, const tlr_cell *cells, size_t count,
                               tlr_ink ink);

/*
 * Draws one unit of a plan, given its cell at step 0, 1, 2 and so on and its `size` as in
 * tlr_mover_def. The unit is a disc on its first cell, and a thin line leads to a ring on its last.
 * An SVG is animated: all of its units move together, in a loop.
 */
TLR_API void tlr_picture_timed_path(tlr_picture *picture, const tlr_cell *cells, size_t count,
                                    uint32_t size, tlr_ink ink);

/* Draws a thin line between two points of a flat world. The line wraps across a seam. */
TLR_API void tlr_picture_segment(tlr_picture *picture, tlr_point from, tlr_point to, int32_t level,
                                 tlr_ink ink);

/* Draws a line along the edge `slot` of a cell. */
TLR_API void tlr_picture_edge(tlr_picture *picture, tlr_cell cell, uint32_t slot, tlr_ink ink);

/*
 * Draws the outline of some cells, such as a territory or a range. The line lies just inside them,
 * so the outlines of two neighbours both show.
 */
TLR_API void tlr_picture_outline(tlr_picture *picture, const tlr_cell *cells, size_t count,
                                 tlr_ink ink);

/*
 * Draws a disc on a cell, with one printable ASCII character in it. On a flat map, the two markers
 * that directly follow a segment stand on its start and its end, if those lie in their cells.
 */
TLR_API void tlr_picture_marker(tlr_picture *picture, tlr_cell cell, char letter, tlr_ink ink);

/* Writes UTF-8 text on a cell. Labels appear in images, but not in terminal output. */
TLR_API void tlr_picture_label(tlr_picture *picture, tlr_cell cell, const char *text);

/*
 * Adds a line of UTF-8 text under the map. Images show the first 12 captions, and terminal output
 * shows none.
 */
TLR_API void tlr_picture_caption(tlr_picture *picture, const char *text);

/*
 * Adds a box to the side view, which is a panel under the map in images. There x runs along the
 * ground and y is the height, each in any unit. A box with no height is drawn as a floor. `text`
 * may be NULL.
 */
TLR_API void tlr_picture_side_box(tlr_picture *picture, tlr_point corner, tlr_point opposite,
                                  tlr_ink ink, const char *text);

/* Adds a line to the side view, in the same units as tlr_picture_side_box(). */
TLR_API void tlr_picture_side_ray(tlr_picture *picture, tlr_point from, tlr_point to, tlr_ink ink);

/* ---- Output ---- */

#define TLR_MIN_PICTURE_SIZE 64
#define TLR_MAX_PICTURE_SIZE 8192

typedef struct tlr_image_options {
    size_t struct_size;
    tlr_error *error;
    int32_t size;  /* the most pixels along the map's longer side */
    bool whole;    /* never crop a large flat map to its marks */
    int32_t force; /* If not 0, the file is replaced whatever it holds. */
} tlr_image_options;

#define TLR_IMAGE_OPTIONS                                                                          \
    { sizeof(tlr_image_options), NULL, 1200, false, 0 }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_IMAGE_OPTIONS. */
TLR_API tlr_status tlr_image_options_init(tlr_image_options *options, size_t size);

/* Returns whether a path ends in .png or .svg, in any letter case. */
TLR_API bool tlr_is_image_path(const char *path);

/*
 * Writes the picture as PNG or SVG, and replaces the file whole or not at all. Without `force`, an
 * existing file is TLR_ERROR_FILE unless tilelore drew it and nobody has edited it since. A surface
 * that is not flat is drawn as a solid, turned so that the marks face the viewer.
 */
TLR_API tlr_status tlr_picture_save(const tlr_picture *picture, const char *path,
                                    const tlr_image_options *options);

/*
 * Draws the picture as SVG text, which ends with a NUL. The picture keeps the text until it is
 * drawn this way again, or destroyed.
 */
TLR_API tlr_status tlr_picture_to_svg(tlr_picture *picture, const tlr_image_options *options,
                                      const char **svg);

typedef struct tlr_print_options {
    size_t struct_size;
    tlr_error *error;
    int32_t columns, rows; /* in characters; a larger map is cropped or scaled down */
    bool colour;           /* ANSI colours and UTF-8, or else plain ASCII */
    bool whole;            /* never crop a large flat map to its marks */
} tlr_print_options;

#define TLR_PRINT_OPTIONS                                                                          \
    { sizeof(tlr_print_options), NULL, 80, 40, false, false }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_PRINT_OPTIONS. */
TLR_API tlr_status tlr_print_options_init(tlr_print_options *options, size_t size);

/*
 * Prints the picture as text for a terminal. A curved world or a view is printed in coloured
 * blocks, so without `colour` it prints nothing.
 */
TLR_API tlr_status tlr_picture_print(const tlr_picture *picture, FILE *file,
                                     const tlr_print_options *options);

#ifdef __cplusplus
}
#endif

#endif
