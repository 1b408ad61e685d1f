/*
 * Heights and cover. With heights, line of sight and field of view take in the ground's elevation,
 * its features and its opaque spans. They apply on a world that has a height rule, and on any world
 * if tlr_sight_options.heights points at a tlr_heights. Walls in cells and on edges are infinitely
 * high. Swapping the two ends, each with its height, never changes whether there is sight.
 */
#ifndef TILELORE_SIGHT_COVER_H
#define TILELORE_SIGHT_COVER_H

#include <tilelore/sight.h>
#include <tilelore/world_features.h>
#include <tilelore/world_spans.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The height rule and the heights of the two units. Start from TLR_HEIGHTS. Under
 * TLR_HEIGHTS_TABLETOP, cells that the line only touches count, and the defender picks the side of
 * a line that runs along an edge, even without `both_rays`.
 */
typedef struct tlr_heights {
    size_t struct_size;
    tlr_height_rule rule;
    int32_t eye, target; /* each unit's height above its cell, from 0 to TLR_MAX_ELEVATION */
    uint32_t threshold;  /* the points of obscurance that block sight, or 0 for no limit */
} tlr_heights;

#define TLR_HEIGHTS                                                                                \
    { sizeof(tlr_heights), TLR_HEIGHTS_DEFAULT, 1, 1, 3 }

/* Sets `*heights`, a struct of `size` bytes, to the defaults in TLR_HEIGHTS. */
TLR_API tlr_status tlr_heights_init(tlr_heights *heights, size_t size);

/* The effects that the ground, a feature or a span has on a line. They combine as bits. */
enum {
    TLR_EFFECT_BLOCKS = 1,
    TLR_EFFECT_OBSCURES = 2,
    TLR_EFFECT_COVERS_TARGET = 4,
    TLR_EFFECT_COVERS_VIEWER = 8
};

/* The part of a ray that lies over one cell, from 0 at the viewer to 1 at the target. */
typedef struct tlr_ray_extent {
    double enter, leave;
} tlr_ray_extent;

/* The ground, a feature or a span that blocked, obscured or covered a line. */
typedef struct tlr_intervening {
    tlr_cell cell;
    uint32_t effects;    /* TLR_EFFECT_* */
    int32_t top;         /* the height of its top, with the cell's elevation */
    tlr_feature feature; /* for the ground or a span, a solid TLR_FEATURE_GROUND or _SPAN */
    tlr_item item;       /* the item that owns the span, or TLR_NO_ITEM */
    tlr_ray_extent extent;
} tlr_intervening;

/*
 * The obscurance and cover of a line of sight with heights; see tlr_sight.cover. A unit whose own
 * height is above 0 has partial cover:
 *
 *   geometric   if a solid hides its feet from the other unit's eye;
 *   tabletop    if the next cell has a solid top level with it, and the other unit is no higher;
 *   either      if it stands in water that is exactly as deep as the unit is high.
 */
typedef struct tlr_cover {
    int32_t eye, target;                 /* the units' heights, with their cells' elevations */
    uint32_t obscurance;                 /* the points in the common sum, as far as the ray got */
    bool target_covered, viewer_covered; /* partial cover; false without sight */
    const tlr_intervening *intervening;  /* in order from the viewer's end */
    size_t count;
    const tlr_ray_extent *extents; /* one for each of the ray's cells */
    tlr_height_rule rule;          /* the rule that was applied: geometric or tabletop */
} tlr_cover;

#ifdef __cplusplus
}
#endif

#endif
