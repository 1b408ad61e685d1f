/* Converts between a world's cells and points, and Godot's coordinates and pixels. */
#ifndef TLG_FRAME_H
#define TLG_FRAME_H

#include <tilelore/world.h>

#include "godot.h"

/* The Vector2i that stands for TLR_NO_CELL. */
#define TLG_NO_COORDS ((gd_vector2i){INT32_MIN, INT32_MIN})

/* A column and a row of the endless lattice, of which a flat world holds a rectangle. */
typedef struct tlg_place {
    int64_t x, y;
} tlg_place;

/* How Godot's coordinates become places: by a matrix, after which one axis may be halved. */
typedef struct tlg_axes {
    int32_t xx, xy, yx, yy;
    bool halves_x, halves_y;
} tlg_axes;

#define TLG_PLAIN_AXES ((tlg_axes){1, 0, 0, 1, false, false})

typedef struct tlg_frame {
    const tlr_surface *surface;
    const tlr_surface_info *info;
    tlr_coords origin; /* the place of the world's first cell */
    tlr_point pitch;   /* the distance between columns and between rows, in the world's space */
    tlg_axes axes;
    bool has_bricks; /* the hexes are drawn as half-offset squares */
    /* A point of the lattice lies at the pixel `corner` + x * `across` + y * `down`. */
    tlr_point corner, across, down;
} tlg_frame;

/* Gives a frame in which coordinates are places, and a pixel is one step. */
tlg_frame tlg_plain_frame(void);

/* Points a frame at a world, and keeps its axes and pixels. */
void tlg_frame_attach(tlg_frame *frame, const tlr_world *world);

/* Finds the three places whose pixels tlg_frame_fit() needs. */
void tlg_frame_samples(const tlg_frame *frame, tlg_place places[3]);
void tlg_frame_fit(tlg_frame *frame, const gd_vector2 pixels[3]);

tlg_place tlg_place_of(const tlg_axes *axes, gd_vector2i coords);
gd_vector2i tlg_coords_at(const tlg_axes *axes, tlg_place place);

/* Levels follow each other as further rows. A curved world's cell is Vector2i(number, 0). */
tlr_cell tlg_cell_of(const tlg_frame *frame, gd_vector2i coords);
gd_vector2i tlg_coords_of(const tlg_frame *frame, tlr_cell cell);

tlr_point tlg_leg_to_pixels(const tlg_frame *frame, tlr_point leg);
tlr_point tlg_pixels_to_leg(const tlg_frame *frame, tlr_point pixels);
tlr_point tlg_point_to_pixel(const tlg_frame *frame, tlr_point point);
tlr_point tlg_pixel_to_point(const tlg_frame *frame, tlr_point pixel);

/* Returns the pixel at a cell's centre, which is not a number if the cell has none. */
tlr_point tlg_centre_of(const tlg_frame *frame, tlr_cell cell);

/* Returns the cell of the first level whose tile covers a point, or TLR_NO_CELL. */
tlr_cell tlg_cell_under(const tlg_frame *frame, tlr_point point);

/* Returns the vector of one step across an edge of a square or a hex, in the world's space. */
tlr_point tlg_slot_direction(const tlg_frame *frame, uint32_t slot);

#endif
