/* A walker keeps its own forward, left and right on any surface. It is a plain value. */
#ifndef TILELORE_SURFACE_WALKER_H
#define TILELORE_SURFACE_WALKER_H

#include <tilelore/surface.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tlr_walker {
    tlr_cell cell;
    uint8_t facing;  /* a slot of the cell */
    bool mirrored;   /* its right is anticlockwise in the cell */
    bool veers_left; /* a cell of odd degree has no straight way on, so it veers each way in turn */
} tlr_walker;

/* Turns right by a number of slots; left if it is negative. */
TLR_API tlr_status tlr_walker_turn(const tlr_surface *surface, tlr_walker *walker, int32_t slots);

/* Steps forward and faces on. At a boundary it stays, and the answer is TLR_UNREACHABLE. */
TLR_API tlr_status tlr_walker_advance(const tlr_surface *surface, tlr_walker *walker);

/* Steps backward without turning round: the exact reverse of tlr_walker_advance(). */
TLR_API tlr_status tlr_walker_retreat(const tlr_surface *surface, tlr_walker *walker);

#ifdef __cplusplus
}
#endif

#endif
