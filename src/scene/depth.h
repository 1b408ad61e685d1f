/* The true order of boxes that are seen at a slant. Floating point serves here: it is drawing. */
#ifndef TLRI_DEPTH_H
#define TLRI_DEPTH_H

#include "base/error.h"
#include "base/memory.h"

#include <tilelore/scene_draw.h>

typedef struct tlri_interval {
    double least, most;
} tlri_interval;

/*
 * A box as the camera sees it; all lengths are in pixels. Its outline is a hexagon with three pairs
 * of parallel sides, so two outlines overlap just when they do across each of those directions.
 */
typedef struct tlri_box {
    tlri_interval outline[3]; /* across the drawn z, x and y axes; the first is the screen's x */
    tlri_interval rows;       /* the screen's y */
    tlri_interval depth[3];   /* along x, y and z, each rising towards the viewer */
    int32_t layer;            /* a lower one is behind, wherever the boxes are */
} tlri_box;

/* Lengths that differ by less than this many pixels are the same length, rounded differently. */
#define TLRI_HAIR 1e-5

typedef struct tlri_overlap {
    uint32_t ends[2]; /* the box behind, and the one in front */
} tlri_overlap;

typedef TLRI_ARRAY(uint32_t) tlri_numbers;

typedef struct tlri_depth_sorter {
    TLRI_ARRAY(tlri_box) boxes; /* in, in the order that settles ties and cycles */
    bool sees_along[3];         /* in: false for an axis that lies flat to the screen */
    tlri_numbers order;         /* out: their numbers, back to front */

    TLRI_ARRAY(tlri_overlap) overlaps, spare;
    TLRI_ARRAY(struct tlri_tile_range) tiles;
    TLRI_ARRAY(struct tlri_visit) visits;
    tlri_numbers starts, members, path, pending;
} tlri_depth_sorter;

/* Fills sorter->overlaps. */
tlr_status tlri_find_overlaps(tlri_depth_sorter *sorter, const tlr_allocator *allocator,
                              tlr_error *error);

tlr_status tlri_sort_by_depth(tlri_depth_sorter *sorter, const tlr_allocator *allocator,
                              tlr_error *error);
void tlri_depth_sorter_release(tlri_depth_sorter *sorter, const tlr_allocator *allocator);

#endif
