/*
 * The shape of a set of cells, for drawing: its outline, and the neighbour masks that choose tiles
 * in autotiling. docs/areas.md has the recipes.
 */
#ifndef TILELORE_WORLD_OUTLINES_H
#define TILELORE_WORLD_OUTLINES_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Outlines ---- */

/* One edge of an outline, between a cell inside it and a cell outside it or a boundary. */
typedef struct tlr_outline_edge {
    tlr_cell cell; /* The cell on the inside. */
    uint8_t slot;  /* The slot of `cell` that holds the edge. */

    /*
     * The corners of `cell` at which the edge starts and ends, for tlr_corner_to_pixel() and
     * tlr_surface_corner(). The edge ends where the next edge of its loop starts.
     */
    uint8_t start, end;
} tlr_outline_edge;

/* One closed loop of an outline: `count` of the outline's edges, from the index `first` on. */
typedef struct tlr_outline_loop {
    uint32_t first, count;
    bool hole; /* The loop runs round a hole of a flat world. It is false on other surfaces. */
} tlr_outline_loop;

/* An outline. It belongs to the query, and lasts until that query's next question. */
typedef struct tlr_outline {
    const tlr_outline_edge *edges; /* The edges, loop after loop. */
    size_t edge_count;
    const tlr_outline_loop *loops; /* The loops, in the order of their lowest cells. */
    size_t loop_count;
} tlr_outline;

/*
 * Finds the closed loops of edges that surround some cells, such as a territory or a range. The
 * order of the cells and any repeats make no difference. A loop keeps the cells on its right, so it
 * runs clockwise round them, and anticlockwise round a hole. Cells that meet only at a corner are
 * not joined there.
 */
TLR_API tlr_status tlr_find_outline(tlr_query *query, const tlr_cell *cells, size_t count,
                                    const tlr_outline **outline);

/* ---- Autotiling ---- */

/* Says which neighbours match a cell. Start from TLR_MASK_OPTIONS. */
typedef struct tlr_mask_options {
    size_t struct_size;

    /* A neighbour matches if it has the cell's own value in this layer. */
    tlr_layer layer;

    /* If this is not NULL it replaces `layer`: two cells match if both or neither are in it. */
    const tlr_cell_set *set;

    /* Whether the space beyond a boundary matches, so that the map's rim shows no border. */
    bool boundary_matches;
} tlr_mask_options;

/* The default masks, which tell the walls from open ground. */
#define TLR_MASK_OPTIONS                                                                           \
    { sizeof(tlr_mask_options), TLR_LAYER_BLOCKS_MOVE, NULL, true }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_MASK_OPTIONS. */
TLR_API tlr_status tlr_mask_options_init(tlr_mask_options *options, size_t size);

/*
 * Writes the neighbour mask of each of `count` cells or, if `cells` is NULL, of the world's first
 * `count` cells. For a cell with n edges, bit s is set if the neighbour across slot s matches, and
 * bit n + s if all the cells round the corner after that slot match. So squares have the 47 masks
 * of a blob tileset. A surface on which a cell has more than 16 edges is TLR_ERROR_LIMIT.
 */
TLR_API tlr_status tlr_find_neighbour_masks(tlr_query *query, const tlr_cell *cells, size_t count,
                                            const tlr_mask_options *options, uint32_t *masks);

#ifdef __cplusplus
}
#endif

#endif
