/* Finds the lattice on which the cells of a TileSet lie, in each shape, layout and offset axis. */
#ifndef TLG_TILE_LAYOUT_H
#define TLG_TILE_LAYOUT_H

#include "frame.h"

/* A TileSet's properties of the same names. */
typedef struct tlg_tile_layout {
    int32_t shape, layout, offset_axis;
    gd_vector2i tile_size;
} tlg_tile_layout;

/* The places from `least` to `most`, both included. */
typedef struct tlg_bounds {
    tlg_place least, most;
} tlg_bounds;

tlg_tile_layout tlg_layout_of(const gd_variant *tile_set);

tlg_axes tlg_axes_of(const tlg_tile_layout *layout);

/* Returns the smallest bounds that hold a region's cells. */
tlg_bounds tlg_bounds_of(const tlg_axes *axes, gd_rect2i region);

/* Creates an open world that covers the bounds. */
tlr_status tlg_create_lattice(const tlg_tile_layout *layout, tlg_bounds bounds, tlr_world **world,
                              tlr_error *error);

/* Gives a frame, which is attached to such a world, the coordinates and pixels of a layer. */
void tlg_fit_to_layer(tlg_frame *frame, const tlg_tile_layout *layout, const gd_variant *layer);

#endif
