/*
 * A stamp is what the shapes of one tile or object do to the cells and edges round it. A tile's is
 * made once, on the map's first tile, and is then only moved to each place where the tile is used.
 */
#ifndef TILELORE_IO_TILED_STAMPS_H
#define TILELORE_IO_TILED_STAMPS_H

#include "io/tiled/canvas.h"
#include "io/tiled/rules.h"

/* One effect, on the sites and edges from the end of the previous run. */
typedef struct tmx_run {
    tmx_effect effect;
    size_t site_end, edge_end;
} tmx_run;

typedef struct tmx_stamp {
    tmx_site *sites;
    tmx_edge *edges;
    tmx_run *runs;
    size_t run_count, run_capacity;
    uint8_t all_flags;
} tmx_stamp;

typedef struct tmx_painter {
    const tmx_map *map;
    tmx_rules *rules;
    tmx_canvas canvas;
    tmx_raster raster; /* its status is the first error */
} tmx_painter;

/* Gives what the matched rules do to a cell, and prepares the canvas for that. `tile` may be NULL.
 */
tmx_effect tlri_tmx_make_effect(tmx_painter *painter, uint64_t matched, double cost,
                                const tmx_tile *tile);

/* Each returns a stamp, which has no runs if it does nothing. `match` includes the layer's. */
tmx_stamp tlri_tmx_stamp_of_tile(tmx_painter *painter, const tmx_layer *layer, const tmx_tile *tile,
                                 uint32_t flips, tmx_match match);
tmx_stamp tlri_tmx_stamp_of_object(tmx_painter *painter, const tmx_object *object);

/* Gives the rules that a tile applies only under its collision shapes, and not to all its cells. */
uint64_t tlri_tmx_rules_under_shapes(const tmx_painter *painter, const tmx_tile *tile);

/* Each paints sites that are moved by `at`, on the level that starts at cell `first`. */
void tlri_tmx_paint_sites(tmx_painter *painter, const tmx_site *sites, size_t count, tmx_site at,
                          tlr_cell first, tmx_effect effect);
void tlri_tmx_paint_stamp(tmx_painter *painter, const tmx_stamp *stamp, tmx_site at,
                          tlr_cell first);

void tlri_tmx_free_stamp(tmx_stamp *stamp);

#endif
