/* The colour of each cell: its ground, and the areas that are marked on it. */
#ifndef TILELORE_DRAW_PALETTE_H
#define TILELORE_DRAW_PALETTE_H

#include "draw/picture.h"
#include "files/colours.h"

tlri_colour tlri_ink_colour(tlr_ink ink);

/* Heights that span more than this are shaded as slopes, and those that span less get contours. */
enum { TLRI_MOST_CONTOURS = 32 };

/* One tint, shade or light mark on one cell. */
typedef struct tlri_overlay {
    tlr_cell cell;
    float strength;
    tlri_colour colour;
    const tlri_mark *mark;
} tlri_overlay;

typedef struct tlri_palette {
    const tlr_picture *picture;
    tlri_overlay *overlays; /* by cell, then in the order marked */
    size_t overlay_count;
    double darkness; /* of the cells in shadow, from 0 to 1 */
    bool has_light, has_terrain;
    int32_t lowest, highest; /* elevations */
    tlr_layer rivers, river_edges, roads, specials, starts;
    tlri_colour terrains[TLR_MAX_TERRAINS];
    tlri_symbol symbols[TLR_MAX_TERRAINS];
} tlri_palette;

tlr_status tlri_palette_init(tlri_palette *palette, const tlr_picture *picture, tlr_error *error);
void tlri_palette_release(tlri_palette *palette);

tlri_colour tlri_cell_colour(const tlri_palette *palette, tlr_cell cell);

/* A cell's value in the layer "river", or 0 if the river runs along the cell's edges. */
int32_t tlri_river_through(const tlri_palette *palette, tlr_cell cell);

/* The colour of a cell that is too small for a river or a road to be drawn in it. */
tlri_colour tlri_distant_colour(const tlri_palette *palette, tlr_cell cell);

/* Whether a field of view is marked, and the cell is not in it. */
bool tlri_in_shadow(const tlri_palette *palette, tlr_cell cell);

/* A colour, darkened if the cell is in shadow. */
tlri_colour tlri_shaded(const tlri_palette *palette, tlr_cell cell, tlri_colour colour);

bool tlri_is_water(const tlr_world *world, tlr_cell cell);

#endif
