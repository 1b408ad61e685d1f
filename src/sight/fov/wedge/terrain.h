/* The heights of a wedge's cells, and the kernels that test rays against them. */
#ifndef TLRI_WEDGE_TERRAIN_H
#define TLRI_WEDGE_TERRAIN_H

#include "sight/fov/wedge/crossing_table.h"
#include "sight/fov/wedge/window.h"

/* The bits of `rays` for a target that heights hide. */
enum { TLRI_ALL_LOW = TLRI_BOTH_RAYS << TLRI_RAYS_TOO_LOW | TLRI_BOTH_RAYS << TLRI_RAYS_ONLY_LOW };

/* Each array has an entry for each cell of the wedge. Heights count from the viewer's eye. */
typedef struct tlri_wedge_terrain {
    tlri_lanes32 *heads;     /* of a target that stands there */
    tlri_lanes32 *tops;      /* of the ground and of all that is solid down to it */
    tlri_lanes32 *soft_tops; /* of the features that obscure; unset without `has_obscurance` */
    tlri_lanes32 *points;    /* and their obscurance */
    tlri_lanes32 *spare;     /* the remaining arrays, for the kernel */
    int32_t eye;             /* its height from the floor */
    int32_t greatest;        /* no height is further from 0 */
    int32_t deepest_water;   /* by which a head is lowered */
    tlri_immersion viewer;
    bool has_obscurance; /* or any TLRI_CELL_IRREGULAR */
    bool has_irregular;  /* any TLRI_CELL_IRREGULAR or TLRI_CELL_AFFECTS_ENDS */
    bool is_level;       /* nothing rises above any head */
} tlri_wedge_terrain;

/* Four arrays, and as many spare ones as the kernels of a wedge need. */
TLRI_INLINE size_t tlri_terrain_arrays(const tlri_wedge *wedge) {
    return wedge->reach <= TLRI_CROSSING_REACH ? 10 : 6;
}

#if TLRI_HAS_VECTORS
/* `room` holds tlri_terrain_arrays(), each of one entry more than the wedge has cells. */
void tlri_gather_terrain(const tlri_wedge_view *view, tlri_lanes32 *room,
                         tlri_wedge_terrain *terrain);

/*
 * After the terrain's kernel has run, fills `spare` with the tops of the low walls, as the table of
 * crossed edges needs them, and raises `greatest` to hold them. Returns false if none is in reach.
 * Beyond TLRI_CROSSING_REACH it fills nothing.
 */
bool tlri_gather_edge_tops(const tlri_wedge_view *view, tlri_wedge_terrain *terrain);

/* A comparison: the lanes in which walls hide a target, and in which it cannot be a lit wall. */
TLRI_SIMD_OP tlri_vec tlri_lanes_that_cannot_show(const tlri_wedge_view *view, uint32_t cell) {
    int32_t lit = view->wedge->cells[cell].on_axis ? TLRI_CELL_WALL : TLRI_CELL_LIT;
    tlri_vec flags = tlri_vec_load(view->flags + cell);
    tlri_vec reasons = tlri_vec_or(
        tlri_vec_and(flags, tlri_vec_broadcast32(lit)),
        tlri_vec_and(tlri_vec_load(view->rays + cell), tlri_vec_broadcast32(TLRI_BOTH_RAYS)));
    return tlri_vec_greater32(tlri_vec_and(flags, tlri_vec_broadcast32(TLRI_CELL_OFF_MAP)),
                              tlri_vec_sub32(reasons, tlri_vec_broadcast32(1)));
}

/* The top of the square beside a cut, where a shut corner has `wall_top`. */
TLRI_SIMD_OP tlri_vec tlri_top_beside(const tlri_wedge_view *view, const tlri_lanes32 *tops,
                                      uint32_t cell, int last, bool has_edges, int32_t wall_top) {
    const tlri_wedge_cell *cut = view->wedge->cells + cell;
    tlri_vec shutting = has_edges ? tlri_shutting_flags(view, cut, last)
                                  : tlri_vec_broadcast32(TLRI_CELL_WALL | TLRI_CELL_OFF_MAP);
    tlri_vec is_open = tlri_lanes_without(tlri_vec_load(view->flags + cut->beside[last]), shutting);
    return tlri_vec_select(is_open, tlri_vec_load(tops + cut->beside[last]),
                           tlri_vec_broadcast32(wall_top));
}

/* Returns NULL when memory runs out. */
TLRI_INLINE const tlri_crossing_table *tlri_find_crossing_table(const tlri_wedge_view *view,
                                                                int index) {
    const tlri_crossing_table *table = view->wedge->crossings[index];
    return table ? table
                 : tlri_build_crossing_table(view->wedge, &view->query->allocator,
                                             view->rule.options, index);
}

/*
 * Each kernel adds TLRI_RAYS_TOO_LOW, TLRI_RAYS_ONLY_LOW and TLRI_RAYS_UNDECIDED to `rays`. It may
 * change the terrain's arrays, and returns false when memory runs out.
 */
bool tlri_crossings_apply(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain);
bool tlri_test_crossings(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain);
bool tlri_test_edge_crossings(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain);

bool tlri_crossings16_apply(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain);
bool tlri_test_crossings16(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain);

bool tlri_horizon_applies(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain);
bool tlri_sweep_horizon(const tlri_wedge_view *view, const tlri_wedge_terrain *terrain);
#endif

#endif
