/* Steps and their lengths on a square grid of uniform cost, and routes that are made of legs. */
#ifndef TLRI_JUMP_LEGS_H
#define TLRI_JUMP_LEGS_H

#include "move/route.h"

/* A gait at its simplest: a corner that saves nothing is never crossed. */
typedef struct tlri_stride {
    tlr_diagonals diagonals;
    int64_t straight;
    int64_t slant; /* what a step sideways adds to a step ahead */
} tlri_stride;

TLRI_INLINE tlri_stride tlri_stride_of(const tlri_gait *gait) {
    bool useless = gait->diagonal == 2 * gait->straight && gait->diagonals != TLR_DIAGONALS_ALWAYS;
    if (useless || gait->diagonals == TLR_DIAGONALS_NONE) {
        return (tlri_stride){TLR_DIAGONALS_NONE, gait->straight, gait->straight};
    }
    return (tlri_stride){gait->diagonals, gait->straight, gait->diagonal - gait->straight};
}

/* The length of a path with nothing in its way. Neither count is negative. */
TLRI_INLINE int64_t tlri_free_length(const tlri_stride *stride, int32_t across, int32_t down) {
    return stride->straight * TLRI_MAX(across, down) + stride->slant * TLRI_MIN(across, down);
}

/* Writes a sparse route, and joins legs that run the same way. */
typedef struct tlri_legs {
    tlri_route *route;
    tlri_rules *rules;
    bool diagonal;
    tlr_coords at;
    int32_t heading, run; /* of the last leg */
} tlri_legs;

/* A failure here or later is kept in rules->status. */
void tlri_legs_begin(tlri_legs *legs, tlri_route *route, tlri_rules *rules, tlr_cell from);

/*
 * Moves by an offset in two legs: along the diagonal or, with four directions, along the column,
 * and then straight on.
 */
void tlri_legs_add(tlri_legs *legs, tlri_offset offset);

/* Moves to each of the cells in that way, on a grid that does not wrap. */
void tlri_legs_visit(tlri_legs *legs, const tlr_cell *cells, size_t count);

/* Prices the route from its length, and returns TLR_FOUND or a failure. */
tlr_status tlri_legs_end(tlri_legs *legs, int64_t length);

#endif
