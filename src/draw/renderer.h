/*
 * A renderer maps a world to pixels. There are three: for a flat map, for a solid in 3D and for a
 * view. They share this interface, so that one painter draws marks and features on all of them.
 */
#ifndef TILELORE_DRAW_RENDERER_H
#define TILELORE_DRAW_RENDERER_H

#include "draw/pen.h"

typedef struct tlri_outline {
    tlr_point centre;
    uint32_t count;
    tlr_point corners[TLR_MAX_DEGREE + 1]; /* the first comes again after the last */
} tlri_outline;

typedef enum tlri_visibility { TLRI_ABSENT, TLRI_BEHIND, TLRI_IN_FRONT } tlri_visibility;

typedef struct tlri_renderer tlri_renderer;

struct tlri_renderer {
    const tlri_palette *palette;
    int32_t width, height;
    double step; /* about how many pixels lie between neighbours' centres */

    /* Paints the cells, and calls tlri_paint_features() on those that are large enough. */
    tlr_status (*paint_ground)(const tlri_renderer *renderer, tlri_pen *pen, tlr_error *error);
    tlri_visibility (*outline)(const tlri_renderer *renderer, tlr_cell cell, tlri_outline *outline);
    /* Traces the visible or the hidden part of a leg, the line between two cells of a route. */
    void (*trace_leg)(const tlri_renderer *renderer, tlri_pen *pen, tlr_cell from, tlr_cell to,
                      tlri_visibility part);
    /* Traces a segment mark. It is NULL for a solid, since segments exist only on flat worlds. */
    void (*trace_segment)(const tlri_renderer *renderer, tlri_pen *pen, const tlri_mark *segment);
    /* The pixel of a point in a cell that is shown. It is NULL except for a flat map. */
    tlr_point (*locate)(const tlri_renderer *renderer, tlr_cell cell, tlr_point point);
    void (*destroy)(tlri_renderer *renderer);
};

/* `size` is the most pixels along the longer side. */
tlr_status tlri_flat_renderer_create(const tlri_palette *palette, int32_t size, bool whole,
                                     tlri_renderer **renderer, tlr_error *error);
tlr_status tlri_solid_renderer_create(const tlri_palette *palette, int32_t size,
                                      tlri_renderer **renderer, tlr_error *error);
tlr_status tlri_view_renderer_create(const tlri_palette *palette, int32_t size,
                                     tlri_renderer **renderer, tlr_error *error);

/* Creates whichever of the three renderers suits the picture. */
tlr_status tlri_renderer_create(const tlri_palette *palette, int32_t size, bool whole,
                                tlri_renderer **renderer, tlr_error *error);

/* With a smaller step, or more cells in sight, the ground is painted pixel by pixel. */
enum { TLRI_LEAST_FOR_OUTLINES = 4, TLRI_MOST_OUTLINES = 150000 };

/* `grid` is how dark the cell's border is, from 0 to 1. */
void tlri_paint_cell(const tlri_renderer *renderer, tlri_pen *pen, const tlri_outline *outline,
                     tlri_colour colour, double grid);

/* Paints the symbol of the cell's terrain, if it has one and it fits, on ground of this colour. */
void tlri_paint_symbol(const tlri_renderer *renderer, tlri_pen *pen, const tlri_outline *outline,
                       tlr_cell cell, tlri_colour colour);

typedef struct tlri_pixel_area {
    tlr_point corner;
    int32_t width, height, level;
} tlri_pixel_area;

typedef tlri_colour tlri_sampler(const tlri_renderer *renderer, int32_t level, int32_t x,
                                 int32_t y);

tlr_status tlri_paint_pixels(const tlri_renderer *renderer, tlri_pen *pen, tlri_pixel_area area,
                             tlri_sampler *sample, tlr_error *error);

/* Paints the cells and all marks. The pen's origin is the top left of the map. */
tlr_status tlri_render(const tlri_renderer *renderer, tlri_pen *pen, tlr_error *error);

void tlri_paint_marks(const tlri_renderer *renderer, tlri_pen *pen);

/* Paints what these cells have besides a colour, such as walls on edges, rivers and links. */
void tlri_paint_features(const tlri_renderer *renderer, tlri_pen *pen, const tlr_cell *cells,
                         size_t count);

/* Writes the height of the low wall on an edge, if there is one and the number fits. */
void tlri_paint_low_wall_height(const tlri_renderer *renderer, tlri_pen *pen,
                                const tlri_outline *outline, tlr_cell cell, uint32_t slot);

typedef enum tlri_edge_part { TLRI_TOLLS, TLRI_ROADS, TLRI_ARROWS } tlri_edge_part;

/* Paints a cell's tolls as rivers along its edges, its roads, or the arrows of its one-way edges.
 */
void tlri_paint_edges(const tlri_renderer *renderer, tlri_pen *pen, const tlri_outline *outline,
                      tlr_cell cell, tlri_edge_part part);
void tlri_paint_doors(const tlri_renderer *renderer, tlri_pen *pen, const tlri_outline *outline,
                      tlr_cell cell);

/* The panel's height for an image of this width; 0 if the picture has no side view. */
int32_t tlri_side_view_height(const tlr_picture *picture, int32_t width);
void tlri_paint_side_view(const tlr_picture *picture, tlri_pen *pen, int32_t width);

#endif
