/*
 * Rings, discs and distances, counted in steps across edges. Walls, costs and links play no part.
 */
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

/* Finds the cells at most `radius` steps from a centre. The first ring is the centre itself. */
TLR_API tlr_status tlr_find_disc(tlr_query *query, tlr_cell centre, int32_t radius,
                                 const tlr_rings **disc);

/* Finds the cells exactly `radius` steps from a centre. It takes as long as finding their disc. */
TLR_API tlr_status tlr_find_ring(tlr_query *query, tlr_cell centre, int32_t radius,
                                 const tlr_rings **ring);

/* The largest `size` of a unit, in movement and in sight. */
#define TLR_MAX_UNIT_SIZE 32

/*
 * Finds the cells that a unit of `size` covers when it stands on `anchor`, without any that lie off
 * the map. On a square grid they are a square with the anchor at its top left, and elsewhere the
 * disc of `size - 1` steps. Ring i holds the cells that size i + 1 adds.
 */
TLR_API tlr_status tlr_find_footprint(tlr_query *query, tlr_cell anchor, uint32_t size,
                                      const tlr_rings **footprint);

/*
 * Finds the fewest steps between two cells. Returns TLR_FOUND, or TLR_UNREACHABLE and -1 between
 * separate levels or pieces of the surface. It takes constant time on flat hexes and on squares in
 * straight rows, and elsewhere as long as finding a disc.
 */
TLR_API tlr_status tlr_find_distance(tlr_query *query, tlr_cell from, tlr_cell to, int32_t *steps);

#ifdef __cplusplus
}
#endif

#endif
