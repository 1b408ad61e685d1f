/* The cells round a cell, by steps across edges. Walls, costs and links play no part. */
#ifndef TILELORE_WORLD_RINGS_H
#define TILELORE_WORLD_RINGS_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Cells ring by ring, outward, each once. Where the surface leaves a ring whole, it runs clockwise.
 * Ring i is cells[first_of_ring[i]] up to cells[first_of_ring[i + 1]]. No ring is empty, so a small
 * surface may have fewer than were asked for.
 */
typedef struct tlr_rings {
    const tlr_cell *cells;
    size_t count;
    const uint32_t *first_of_ring;
    uint32_t ring_count;
} tlr_rings;

/* The cells at most `radius` steps away. The first ring is the centre. */
TLR_API tlr_status tlr_disc(tlr_query *query, tlr_cell centre, uint32_t radius,
                            const tlr_rings **disc);

/* The cells exactly `radius` steps away. It costs as much as their disc. */
TLR_API tlr_status tlr_ring(tlr_query *query, tlr_cell centre, uint32_t radius,
                            const tlr_rings **ring);

#ifdef __cplusplus
}
#endif

#endif
