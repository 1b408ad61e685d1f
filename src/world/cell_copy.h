/* A copy of cells from one world to another, which every kind of layer carries out for itself. */
#ifndef TLRI_WORLD_CELL_COPY_H
#define TLRI_WORLD_CELL_COPY_H

#include "world/world.h"

typedef struct tlri_cell_copy {
    const tlr_world *source;
    const tlr_cell *from, *to; /* the source's cell from[i] is copied to the world's cell to[i] */
    size_t count;

    /* The two surfaces may differ if they are flat. A place in the source plus `shift` is its copy.
     */
    bool is_shifted;
    tlri_plane shift;

    bool only_adds_edges; /* what is on an edge stays, unless the source has something there */
    bool is_large;        /* the observers hear of the whole copy at once */
} tlri_cell_copy;

/* Copies all the layers, or fails and changes nothing. The cells have been checked. */
tlr_status tlri_copy_cells(tlr_world *world, const tlri_cell_copy *copy);

/* Where any cell of the source lies in the world, or TLR_NO_CELL if that is off the map. */
TLRI_INLINE tlr_cell tlri_copy_of_cell(const tlr_world *world, const tlri_cell_copy *copy,
                                       tlr_cell cell) {
    if (!copy->is_shifted) return cell;
    const tlr_surface_info *source = &copy->source->surface->info;
    tlr_coords at = tlri_coords(copy->source->surface, cell);
    int64_t x = at.x + copy->shift.x, y = at.y + copy->shift.y;
    if (source->wraps_x) x = tlri_floor_mod(x, source->width);
    if (source->wraps_y) y = tlri_floor_mod(y, source->height);
    return tlri_cell_at(world->surface, (tlri_place){(int32_t)x, (int32_t)y}, at.level);
}

/* Refuses a move of a flat world's cells that would swap its two kinds of cell. */
tlr_status tlri_check_parity(tlr_world *world, tlri_offset move, const char *role);

/* Where a cell lies once its rectangle has scrolled, or TLR_NO_CELL. */
tlr_cell tlri_scrolled_cell(const tlr_surface *surface, tlr_cell cell, tlri_offset by);

#endif
