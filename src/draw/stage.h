/* A world set out in pixels, flat or solid, so that one painter can lay marks on either. */
#ifndef TILELORE_DRAW_STAGE_H
#define TILELORE_DRAW_STAGE_H

#include "draw/pen.h"

typedef struct tlri_outline {
    tlr_point centre;
    uint32_t count;
    tlr_point corners[TLR_MAX_DEGREE + 1]; /* the first comes again after the last */
} tlri_outline;

typedef enum tlri_presence { TLRI_ABSENT, TLRI_BEHIND, TLRI_IN_SIGHT } tlri_presence;

typedef struct tlri_stage tlri_stage;

struct tlri_stage {
    const tlri_palette *palette;
    int32_t width, height;
    double step; /* about how many pixels lie between neighbours' centres */

    /* Paints the cells, and calls tlri_paint_features() on those that are large enough. */
    tlr_status (*paint_ground)(const tlri_stage *stage, cairo_t *pen, tlr_error *error);
    tlri_presence (*outline)(const tlri_stage *stage, tlr_cell cell, tlri_outline *outline);
    /* Traces the parts of a leg that are in sight, or those that are not. */
    void (*trace_leg)(const tlri_stage *stage, cairo_t *pen, tlr_cell from, tlr_cell to,
                      tlri_presence part);
    /* NULL where there can be no segments. */
    void (*trace_segment)(const tlri_stage *stage, cairo_t *pen, const tlri_mark *segment);
    void (*destroy)(tlri_stage *stage);
};

/* `size` is the most pixels along the longer side. */
tlr_status tlri_stage_flat(const tlri_palette *palette, int32_t size, bool whole,
                           tlri_stage **stage, tlr_error *error);
tlr_status tlri_stage_solid(const tlri_palette *palette, int32_t size, tlri_stage **stage,
                            tlr_error *error);

void tlri_trace_outline(cairo_t *pen, const tlri_outline *outline);

/* What the world has on these cells besides colour: walls on edges, rivers, links, starts. */
void tlri_paint_features(const tlri_stage *stage, cairo_t *pen, const tlr_cell *cells,
                         size_t count);

void tlri_paint_marks(const tlri_stage *stage, cairo_t *pen);

/* A disc with a few letters in it. */
void tlri_paint_badge(const tlri_stage *stage, cairo_t *pen, tlr_cell cell, const char *text,
                      tlri_colour colour);

/* The panel's height for an image of this width; 0 if the picture has no side view. */
int32_t tlri_side_view_height(const tlr_picture *picture, int32_t width);
void tlri_paint_side_view(const tlr_picture *picture, cairo_t *pen, int32_t width);

#endif
