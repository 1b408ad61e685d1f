/*
 * Caves, by thresholding high-frequency fractal noise at the quantile that gives the wanted share
 * of open cells. Components that are too small to matter are filled in. tunnels.c then joins the
 * rest.
 */
#include "gen/dungeon.h"
#include "gen/graph_search.h"
#include "gen/noise.h"
#include "gen/order_statistics.h"

enum { CELLS_A_CHAMBER = 5, SMALLEST_POCKET = 8 };

void tlri_fill_pockets(tlri_dungeon *dungeon, uint32_t smallest) {
    tlri_component_map caves = tlri_gen_components(&dungeon->gen, dungeon->blocks, TLRI_OPEN);
    for (tlr_cell cell = 0; !dungeon->gen.failed && cell < dungeon->gen.count; cell++) {
        if (caves.size[caves.of_cell[cell]] < smallest) dungeon->blocks[cell] = TLRI_ROCK;
    }
}

void tlri_dig_caves(tlri_dungeon *dungeon) {
    tlri_gen_context *gen = &dungeon->gen;
    tlri_pyramid pyramid;
    tlri_pyramid_build(gen, &pyramid);
    tlri_noise noise = {TLRI_STREAM_CAVES, 1 + gen->count / CELLS_A_CHAMBER, 1};
    int32_t *openness = tlri_gen_noise(gen, &pyramid, noise);
    if (!openness) return;

    /* A falloff near the boundary rounds the caves off, where they would be cut straight. */
    tlri_gen_rank(gen, openness, NULL);
    uint32_t inside = 0;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        int32_t depth = (int32_t)dungeon->boundary_distance[cell];
        openness[cell] -= depth ? (TLRI_INTERIOR - depth) * TLRI_RANK_ONE / 8 : 2 * TLRI_RANK_ONE;
        inside += depth > 0;
    }
    uint32_t open = TLRI_MIN(dungeon->wanted, inside);
    tlri_gen_mark_top(gen, openness, open, dungeon->blocks, TLRI_OPEN);
    tlri_fill_pockets(dungeon, TLRI_MIN(SMALLEST_POCKET, open / 8));
}
