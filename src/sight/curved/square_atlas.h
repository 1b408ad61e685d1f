/*
 * An atlas of a surface of regular squares that is not flat: a block, a Moebius strip or a Klein
 * bottle. It marks the cone points, and cuts the surface into a few rectangular patches. It follows
 * from the surface alone, and is made on first use.
 */
#ifndef TLRI_SQUARE_ATLAS_H
#define TLRI_SQUARE_ATLAS_H

#include "surface/surface.h"

/* A square as unfolding lays it in the plane, where sides 0 to 3 face north, east, south and west.
 */
typedef struct tlri_square {
    tlr_cell cell; /* TLR_NO_CELL off the map */
    uint8_t turn;  /* the slot on side 0 */
    uint8_t sense; /* what the slot gains from side to side: 1, or 3 if it is mirrored */
} tlri_square;

TLRI_INLINE tlri_offset tlri_square_move(uint32_t side) {
    return (tlri_offset){(side == 1) - (side == 3), (side == 2) - (side == 0)};
}

/* These two serve hexes and triangles as well. A mirrored cell's `sense` is its degree less 1. */
TLRI_INLINE uint32_t tlri_unfolded_slot(tlri_square cell, uint32_t side, uint32_t degree) {
    return (cell.turn + cell.sense * side) % degree;
}

/* The cell across a side of one that is on the map. It is entered by its own side `entry`. */
TLRI_INLINE tlri_square tlri_unfolded_step(const tlr_surface *surface, tlri_square cell,
                                           uint32_t side, uint32_t entry, uint32_t degree) {
    uint32_t edge = degree * cell.cell + tlri_unfolded_slot(cell, side, degree);
    uint32_t next = surface->neighbours[edge];
    uint32_t sense = cell.sense ^ (next >> 31) * (1 ^ (degree - 1));
    return (tlri_square){next == TLR_NO_CELL ? next : next & ~TLRI_MIRRORED,
                         (uint8_t)((surface->backs[edge] + (degree - sense) * entry) % degree),
                         (uint8_t)sense};
}

TLRI_INLINE uint32_t tlri_square_slot(tlri_square square, uint32_t side) {
    return tlri_unfolded_slot(square, side, 4);
}

TLRI_INLINE tlri_square tlri_square_step(const tlr_surface *surface, tlri_square square,
                                         uint32_t side) {
    return tlri_unfolded_step(surface, square, side, side + 2, 4);
}

TLRI_INLINE bool tlri_has_square_atlas(const tlr_surface *surface) {
    tlr_shape shape = surface->info.shape;
    return (shape == TLR_BLOCK || shape == TLR_MOBIUS || shape == TLR_KLEIN) &&
           surface->is_lattice && surface->info.pattern == TLR_SQUARE;
}

typedef struct tlri_square_atlas tlri_square_atlas;

/* Returns NULL when memory runs out. */
const tlri_square_atlas *tlri_square_atlas_of(const tlr_surface *surface);

/* For each cell, a bit for each slot that starts at a cone point. NULL if there is no cone point.
 */
const uint8_t *tlri_atlas_cone_points(const tlri_square_atlas *atlas);

/* Where the shortest straight lines end, in cells from a start that is neither turned nor mirrored.
 */
typedef struct tlri_nearest_copies {
    tlri_offset items[8];
    size_t count;
} tlri_nearest_copies;

/* Returns false if the atlas cannot tell, as on a surface with holes. */
bool tlri_atlas_find_copies(const tlri_square_atlas *atlas, tlr_cell from, tlr_cell to,
                            tlri_nearest_copies *copies);

#endif
