/* What the steps of a field of view on a sphere share. globe_view.c describes them. */
#ifndef TLRI_GLOBE_H
#define TLRI_GLOBE_H

#include "sight/curved/curved_sight.h"
#include "sight/ray/chart.h"

#include <string.h>

enum {
    TLRI_GLOBE_LANES = 8,
    TLRI_GLOBE_BATCH = 2 * TLRI_GLOBE_LANES, /* the targets that are tested together */
    TLRI_GLOBE_SECTORS = 128,
    TLRI_GLOBE_SECTOR_SHIFT = 25,
    TLRI_GLOBE_TOLERANCE =
        1 << 14,                 /* of 2^32 to the turn; rounding moves a bearing by under 2^12 */
    TLRI_GLOBE_LEAST_STEP = 256, /* on a finer sphere, rounding distorts the cells too much */
    TLRI_GLOBE_WHOLE_CELL = 255
};

/* About 130 degrees. Nearer to the antipode, bearings lose their precision. */
#define TLRI_GLOBE_MOST_DEPTH (3.3F * TLRI_SPHERE_SCALE * TLRI_SPHERE_SCALE)

typedef struct tlri_globe_cell {
    tlr_cell cell;
    uint16_t back; /* the slot by which the search came */
    uint16_t
        inward; /* in a walk of the rings: how many slots from `back` lead to the ring before */
} tlri_globe_cell;

/* An interval of bearings, with both members moved by half a turn for signed comparisons. */
typedef struct tlri_globe_interval {
    int32_t left, width;
} tlri_globe_interval;

typedef struct tlri_globe_occluder {
    uint32_t left, width;             /* bearings */
    tlri_globe_interval outer, inner; /* the same, widened and narrowed by the tolerance */
    int32_t depth;                    /* the bits of a float, which sort as it does */
    int32_t least_depth;              /* of this occluder and all later ones */
    int32_t top;                      /* it stops a line that is lower than this */
    int32_t highest;                  /* it does nothing to a line that is at least this high */
    tlr_cell cell;
    uint32_t slot; /* of a wall on an edge by which rays leave `cell`, or TLRI_GLOBE_WHOLE_CELL */
} tlri_globe_occluder;

/* For each sector of bearings, a bit for each of 64 occluders that may reach into it. */
typedef struct tlri_globe_sectors {
    uint64_t occluders[TLRI_GLOBE_SECTORS + 1];
    uint64_t walls; /* the occluders that stop light at any height */
} tlri_globe_sectors;

typedef struct tlri_globe_scratch {
    uint8_t *is_gathered; /* for each cell of the world; clear between views */
    uint64_t *in_sight;   /* a bit for each, and likewise clear */
    TLRI_ARRAY(tlri_globe_cell) cells;
    TLRI_ARRAY(tlri_globe_occluder) occluders;
    TLRI_ARRAY(uint32_t) found; /* for each whole cell among the occluders, its index in `cells` */
    TLRI_ARRAY(tlri_globe_sectors) sectors;
    TLRI_ARRAY(uint64_t) hidden; /* a bit for each cell in range */
    TLRI_ARRAY(int32_t) heads;   /* of a target on each cell, if heights count; with spare lanes */
    TLRI_ARRAY(int32_t) columns;
} tlri_globe_scratch;

/* Points relative to the viewer, and their bearings and depths. Each array has spare lanes. */
typedef struct tlri_globe_points {
    int32_t *x, *y, *z;
    uint32_t *bearings;
    int32_t *depths;
} tlri_globe_points;

typedef struct tlri_globe_view {
    tlr_query *query;
    const tlri_fov_request *request;
    const tlr_surface *surface;
    tlri_globe_scratch *scratch;
    tlri_flat_rule rule;
    tlri_chart chart;
    tlri_bearing_axes cone_axes;
    tlri_cone_filter cone;
    tlri_position eye;
    float ahead[3], right[3];
    float margin;    /* cells whose chords differ by less may lie in either order along a ray */
    size_t in_range; /* how many of the gathered cells */
    int32_t head;    /* the height of the viewer's */
    tlri_globe_points points;
} tlri_globe_view;

TLRI_INLINE int32_t tlri_globe_bits_of(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

TLRI_INLINE float tlri_globe_float_of(int32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Positive if corner `b` lies to the right of corner `a`. Corners are named by their half-edges. */
TLRI_INLINE int64_t tlri_globe_turn(const tlri_globe_view *view, uint32_t a, uint32_t b) {
    const tlri_position *corners = view->surface->geometry.corners;
    return tlri_side_of(tlri_ray_normal(&view->chart, tlri_widen(corners[a])),
                        tlri_widen(corners[b]));
}

#if TLRI_HAS_VECTORS
/*
 * Lists the cells, from the viewer's on, and sets `in_range`. Returns TLR_OK, TLR_ERROR_MEMORY, or
 * TLR_ERROR_UNSUPPORTED for a view that reaches too far.
 */
tlr_status tlri_globe_gather(tlri_globe_view *view);

/* Fills in the points, the occluders and the sectors. Returns false when memory runs out. */
bool tlri_globe_find_intervals(tlri_globe_view *view);

/* Whether any beam of more than zero width reaches a wall. */
bool tlri_globe_is_lit(const tlri_globe_view *view, const tlri_globe_occluder *wall);
#endif

#endif
