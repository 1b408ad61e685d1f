/* Sight with heights and in three dimensions on flat worlds, by clipping a segment to each cell. */
#ifndef ORACLES_HEIGHTS_H
#define ORACLES_HEIGHTS_H

#include <tilelore/sight_3d.h>
#include <tilelore/sight_cover.h>

/* The parties have their cells. The range is ignored, and so are viewers that see through. */
bool oracle_sight_3d(const tlr_world *world, const tlr_party *from, const tlr_party *to,
                     const tlr_sight_3d_options *options);

typedef struct oracle_cover {
    bool visible;
    uint32_t penalty;   /* obscurance, plus 1 if the target has cover */
    bool is_tie_broken; /* the rules name one ray, so the next two members are settled too */
    bool target_covered, viewer_covered;
    bool target_wades, viewer_wades; /* cover from water, which the members above leave out */
} oracle_cover;

/* For worlds without walls. Squares need `peek`, or else `whole_squares`, but not both. */
oracle_cover oracle_heights(const tlr_world *world, tlr_cell from, tlr_cell to,
                            const tlr_sight_options *options);

#endif
