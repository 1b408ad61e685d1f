#include "gen/corner_graph.h"

#include "surface/topology.h"

typedef struct corner_numbering {
    const tlr_surface *surface;
    const uint8_t *water;
    const int32_t *heights;
    uint32_t *numbers; /* 1 + the corner at which each half-edge starts, or 0 */
    tlri_corner_graph corners;
} corner_numbering;

TLRI_INLINE uint32_t *corner_number(const corner_numbering *work, tlr_cell cell, uint32_t corner) {
    const tlr_surface *surface = work->surface;
    size_t first =
        surface->info.flat ? (size_t)cell * surface->lattice.degree : surface->first_edge[cell];
    return &work->numbers[first + (corner == tlri_degree(surface, cell) ? 0 : corner)];
}

/* Numbers the cells round a corner, until the walk is back or meets a boundary. */
static void number_round_corner(corner_numbering *work, tlri_corner_walk walk, uint32_t corner) {
    tlr_cell *lowest = &work->corners.cells[corner];
    while (tlri_corner_walk_step(work->surface, &walk)) {
        uint32_t *number = corner_number(work, walk.cell, walk.slot + !walk.at_start);
        if (*number) return;
        *number = corner + 1;
        if (work->water[walk.cell]) {
            work->corners.is_shore[corner] = true;
        } else if (work->heights[walk.cell] < work->heights[*lowest]) {
            *lowest = walk.cell;
        }
    }
}

static void number_corners_of_cell(corner_numbering *work, tlr_cell cell) {
    for (uint32_t slot = 0; slot < tlri_degree(work->surface, cell); slot++) {
        if (*corner_number(work, cell, slot)) continue;
        uint32_t corner = work->corners.graph.count++;
        *corner_number(work, cell, slot) = corner + 1;
        work->corners.cells[corner] = cell;
        number_round_corner(work, (tlri_corner_walk){cell, slot, true}, corner);
        number_round_corner(work, tlri_other_edge_at_corner(work->surface, cell, slot, false),
                            corner);
    }
}

/* The two passes of a counting sort: one counts each corner's edges, and the other lists them. */
static void join_corners_of_cell(corner_numbering *work, tlr_cell cell, bool lists) {
    tlri_corner_graph *corners = &work->corners;
    for (uint32_t slot = 0; slot < TLRI_MIN(tlri_degree(work->surface, cell), TLRI_NAMED_SLOTS);
         slot++) {
        tlr_step step = tlri_step(work->surface, cell, slot);
        if (step.cell == TLR_NO_CELL || step.cell < cell || work->water[step.cell] ||
            step.back >= TLRI_NAMED_SLOTS)
            continue;
        uint32_t ends[2] = {*corner_number(work, cell, slot), *corner_number(work, cell, slot + 1)};
        for (int end = 0; end < 2; end++) {
            uint32_t index = corners->graph.first[ends[end]]++;
            if (!lists) continue;
            corners->graph.next[index] = ends[!end] - 1;
            corners->edges[index] = cell << TLRI_SLOT_NAME_BITS | slot;
        }
    }
}

tlri_corner_graph tlri_corners_of_land(tlri_gen_context *gen, const uint8_t *water,
                                       const int32_t *heights) {
    const tlr_surface *surface = gen->world->surface;
    size_t all = 0, of_land = 0;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        all += tlri_degree(surface, cell);
        of_land += water[cell] ? 0 : tlri_degree(surface, cell);
    }
    corner_numbering work = {surface,
                             water,
                             heights,
                             tlri_gen_alloc(gen, all, sizeof(uint32_t)),
                             {{0}, NULL, NULL, NULL}};
    tlri_corner_graph *corners = &work.corners;
    corners->cells = tlri_gen_alloc_unfilled(gen, of_land);
    corners->is_shore = tlri_gen_alloc(gen, of_land, 1);
    corners->edges = tlri_gen_alloc_unfilled(gen, of_land);
    corners->graph.next = tlri_gen_alloc_unfilled(gen, of_land);
    for (tlr_cell cell = 0; !gen->failed && cell < gen->count; cell++) {
        if (!water[cell]) number_corners_of_cell(&work, cell);
    }
    corners->graph.first = tlri_gen_alloc(gen, corners->graph.count, sizeof(uint32_t));
    for (int lists = 0; !gen->failed && lists < 2; lists++) {
        if (lists) tlri_counts_to_starts(corners->graph.first + 1, corners->graph.count);
        for (tlr_cell cell = 0; cell < gen->count; cell++) {
            if (!water[cell]) join_corners_of_cell(&work, cell, lists);
        }
    }
    return work.corners;
}
