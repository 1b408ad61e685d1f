/* The private part of a picture: a world and a list of marks. */
#ifndef TILELORE_DRAW_PICTURE_H
#define TILELORE_DRAW_PICTURE_H

#include <tilelore/draw.h>
#include <tilelore/world_outlines.h>

#include "files/common.h"

typedef enum tlri_mark_kind {
    TLRI_TINT,
    TLRI_SHADE,
    TLRI_LIGHT,
    TLRI_ROUTE,
    TLRI_TIMED_PATH,
    TLRI_SEGMENT,
    TLRI_EDGE,
    TLRI_BORDER,
    TLRI_MARKER,
    TLRI_LABEL,
    TLRI_CAPTION,
    TLRI_SIDE_BOX,
    TLRI_SIDE_RAY
} tlri_mark_kind;

typedef struct tlri_mark {
    tlri_mark_kind kind;
    tlr_ink ink;
    tlr_cell *cells; /* all on the map; of a segment, those under its ends */
    double *values;
    tlr_outline_edge *edges; /* of a border, which is one loop of an outline: one for each cell */
    size_t count;
    char *text;
    tlr_point from, to;
    int32_t level;
    uint32_t slot, unit_size;
} tlri_mark;

struct tlr_picture {
    const tlr_world *world;
    const tlr_surface *surface;
    const tlr_surface_info *info;
    const tlr_view *view;
    tlr_query *query; /* NULL until an outline needs it */
    tlr_projection projection;
    tlri_mark *marks;
    size_t mark_count, mark_capacity;
    char *svg;       /* the last result of tlr_picture_to_svg() */
    tlr_error fault; /* the first mark that could not be made */
};

/* The mark of a kind after `previous`, or the first after NULL. NULL past the last. */
const tlri_mark *tlri_next_mark(const tlr_picture *picture, tlri_mark_kind kind,
                                const tlri_mark *previous);

#define TLRI_EACH_MARK(mark, picture, kind)                                                        \
    for (const tlri_mark *(mark) = NULL; ((mark) = tlri_next_mark(picture, kind, mark));)

/* Refuses a NULL picture, and a picture to which a mark could not be added. */
tlr_status tlri_check_picture(const tlr_picture *picture, tlr_error *error);

#endif
