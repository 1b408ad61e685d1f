/*
 * One field of view on a wedge, and the window that joins it to the map. The map's rows around the
 * viewer are copied to the window, which hides borders and wrap seams, and gathered from there into
 * lanes. The results go back the same way.
 */
#ifndef TLRI_WEDGE_WINDOW_H
#define TLRI_WEDGE_WINDOW_H

#include "sight/fov/flag_rows.h"
#include "sight/fov/wedge/wedge.h"
#include "sight/ray/flat_sight.h"

/* Further flags of a cell, after those of flag_rows.h. */
enum {
    TLRI_CELL_LIT = 256,          /* light falls on this wall */
    TLRI_CELL_IRREGULAR = 512,    /* the lanes hold only an upper bound on what stands here */
    TLRI_CELL_AFFECTS_ENDS = 1024 /* a geyser may stop a line that ends here */
};

/* What is known of a target's two rays. Each is a pair of bits, with the left nudge's lower. */
enum {
    TLRI_BOTH_RAYS = 3,
    TLRI_RAYS_UNWALLED = 0,  /* no wall stops the ray, and it stays on the map */
    TLRI_RAYS_OFF_MAP = 2,   /* it leaves the map; set only where that can matter */
    TLRI_RAYS_TOO_LOW = 4,   /* heights stop it, perhaps with a wall at the same corner */
    TLRI_RAYS_ONLY_LOW = 6,  /* heights would stop it with no walls */
    TLRI_RAYS_UNDECIDED = 8, /* only a line of sight can tell */
};

/* The marks of a cell in the window. A cell shows if it has the first two. */
enum { TLRI_MARK_LIT = 1, TLRI_MARK_ABOVE = 2, TLRI_MARK_SIGHT = 7, TLRI_MARK_UNDECIDED = 8 };

typedef struct tlri_wedge_view {
    tlr_query *query;
    const tlri_fov_request *request;
    tlri_flat_rule rule;
    tlri_wedge *wedge;
    const tlri_wedge_images *images;
    const uint16_t *least_radii;
    int32_t reach;  /* the distance up to which cells are in the lanes */
    uint32_t count; /* and their number */
    bool meets_border;
    bool has_bare_ground; /* heights count, nothing stands on the ground, and no ray is undecided */

    tlri_lanes32 *flags, *rays; /* for each cell of the wedge */
    void *window;               /* room for 32 bits at each place */
    uint8_t *marks;             /* the middle of a window of bytes, which is clear between views */
} tlri_wedge_view;

/* The place of the map, perhaps beyond a seam, at an offset from the middle of the window. */
tlri_place tlri_window_place(const tlri_wedge_view *view, int32_t offset);

#if TLRI_HAS_VECTORS
/* Fills `flags` and `meets_border`. The viewer's own cell is never a wall. */
void tlri_gather_flags(tlri_wedge_view *view);

/* Gathers a layer of 16 or 32 bits a cell. Lanes that are off the map receive any value. */
void tlri_gather_layer(const tlri_wedge_view *view, const void *layer, size_t size,
                       tlri_lanes32 *lanes);

/*
 * Each gathers, for each cell of its kind, the cell's number plus 1, and 0 for any other. The first
 * finds cells that have a low wall, or one on a storey below, and the second the holes into which
 * something may rise. If there is no such cell, it gathers nothing and returns false.
 */
bool tlri_gather_low_walls(const tlri_wedge_view *view, tlri_lanes32 *lanes);
bool tlri_gather_holes(const tlri_wedge_view *view, tlri_lanes32 *lanes);

/* Adds a cell's marks to the window.  */
TLRI_INLINE void tlri_scatter_marks(uint8_t *window, const tlri_lanes32 *offsets,
                                    const tlri_lanes32 *marks, uint32_t lane_count) {
    /* Neighbouring lanes may share a byte. So the even ones go first, and none waits for the last.
     */
    TLRI_UNROLL(8)
    for (uint32_t i = 0; i < lane_count; i++) {
        uint32_t lane = 2 * i < lane_count ? 2 * i : 2 * i + 1 - lane_count;
        window[offsets->lane[lane]] |= (uint8_t)marks->lane[lane];
    }
}

/* Moves the window's marks to the result. `rows` has room for TLRI_RADIUS_ROWS of them. */
void tlri_store_marks(const tlri_wedge_view *view, tlri_fov_row *rows, tlri_fov_result *seen);

/* A comparison: the lanes that have none of `bits`. */
TLRI_SIMD_OP tlri_vec tlri_lanes_without(tlri_vec lanes, tlri_vec bits) {
    return tlri_vec_equal32(tlri_vec_and(lanes, bits), tlri_vec_zero());
}

/* `value` in the lanes that have any of `bits`, and 0 in the others. */
TLRI_SIMD_OP tlri_vec tlri_where_set(tlri_vec value, tlri_vec lanes, int32_t bits) {
    return tlri_vec_keep_where32(value, tlri_vec_and(lanes, tlri_vec_broadcast32(bits)));
}

TLRI_SIMD_OP void tlri_lanes_add_bits(tlri_lanes32 *lanes, tlri_vec bits) {
    tlri_vec_store(lanes, tlri_vec_or(tlri_vec_load(lanes), bits));
}

/* The flags of the square beside a cut that shut the other way around the corner. */
TLRI_SIMD_OP tlri_vec tlri_shutting_flags(const tlri_wedge_view *view, const tlri_wedge_cell *cut,
                                          int last) {
    const tlri_lanes32 *bits = view->images->edge_bits[0];
    unsigned exit = cut->cut_exits[last], entry = (exit + (last ? 1U : 3U)) % 4;
    return tlri_vec_or(
        tlri_vec_or(tlri_vec_load(bits + (exit ^ 2)), tlri_vec_load(bits + (entry ^ 2))),
        tlri_vec_broadcast32(TLRI_CELL_WALL | TLRI_CELL_OFF_MAP));
}
#endif

#endif
