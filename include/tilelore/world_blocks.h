/*
 * Blocks of cells, for maps that are endless or too large to hold: pasting a chunk into a flat
 * world, and scrolling a world over the map. Each world's origin says where on the map it lies.
 * docs/endless-maps.md has the recipes.
 */
#ifndef TILELORE_WORLD_BLOCKS_H
#define TILELORE_WORLD_BLOCKS_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Copies all the cells in which two flat worlds overlap, as tlr_world_copy_cells() does. The worlds
 * need the same pattern, layout and levels, and origins that keep their shifted rows or columns in
 * line. A road, a toll or a link is copied only if both its ends lie in both worlds. Along an axis
 * on which one world wraps, the whole of the other is copied, and may be no larger.
 */
TLR_API tlr_status tlr_world_paste(tlr_world *world, const tlr_world *source);

/*
 * Moves the origin of a rectangle by `dx` and `dy`. What was on the cell x, y is then on x - dx,
 * y - dy. The cells that come into view are taken from `count` chunks, as by tlr_world_paste(), and
 * are otherwise open ground. Movers and their indexes stay right. Fogs and light maps move their
 * viewers, lights and explored cells, and need an update. A world that has a scene or a crowd is
 * TLR_ERROR_UNSUPPORTED: paste chunks into a world that wraps instead.
 */
TLR_API tlr_status tlr_world_scroll(tlr_world *world, int32_t dx, int32_t dy,
                                    const tlr_world *const *chunks, size_t count);

/* Moves the cells of a set as tlr_world_scroll() moves those of its world. */
TLR_API tlr_status tlr_cell_set_scroll(tlr_cell_set *set, const tlr_world *world, int32_t dx,
                                       int32_t dy);

#ifdef __cplusplus
}
#endif

#endif
