/*
 * The outline of a set of cells, by boundary tracing over half-edges. From the end of one edge of
 * the outline, the trace turns about that corner through the cells of the set, until it meets the
 * next edge that leads out of the set:
 *
 *         |  .      The trace comes down between a and a cell outside. At the corner *
 *       a v         it turns through a, b and c, and leaves along the top of c.
 *     ----*--->
 *       b | c
 *
 * Only steps are read, so the same code serves every pattern and surface.
 */
#include <tilelore/world_outlines.h>

#include "surface/topology.h"
#include "world/cell_marks.h"
#include "world/query.h"

typedef struct outline_scratch {
    tlri_cell_marks inside;
    uint64_t *traced; /* a bit for each half-edge of `edges` */
    TLRI_ARRAY(tlr_outline_edge) edges;
    TLRI_ARRAY(tlr_outline_loop) loops;
    tlr_outline result;
} outline_scratch;

static void release_outline(void *memory, const tlr_allocator *allocator) {
    outline_scratch *scratch = memory;
    TLRI_FREE_ALL(allocator, scratch->inside.words, scratch->traced, scratch->edges.items,
                  scratch->loops.items);
}

/* Returns the query's scratch with no cells and no edges, or NULL when memory runs out. */
static outline_scratch *begin_outline(tlr_query *query) {
    static const tlri_scratch_kind kind = {sizeof(outline_scratch), release_outline};
    const tlr_surface *surface = query->world->surface;
    outline_scratch *scratch = tlri_query_scratch(query, &kind);
    if (!scratch || !tlri_cell_marks_begin(&scratch->inside, query->world)) return NULL;
    if (!scratch->traced) {
        scratch->traced = tlri_alloc_zero(
            &query->allocator, tlri_words_for(tlri_edge_index_count(surface)), sizeof(uint64_t));
    }
    if (!scratch->traced) return NULL;
    for (size_t i = 0; i < scratch->edges.count; i++) {
        tlr_outline_edge edge = scratch->edges.items[i];
        tlri_clear_bit(scratch->traced, tlri_edge_index(surface, edge.cell, edge.slot));
    }
    scratch->edges.count = scratch->loops.count = 0;
    return scratch;
}

TLRI_INLINE bool leads_out_of_set(const outline_scratch *scratch, const tlr_surface *surface,
                                  tlr_cell cell, uint32_t slot) {
    tlr_cell next = tlri_step(surface, cell, slot).cell;
    return next == TLR_NO_CELL || !tlri_bit(scratch->inside.words, next);
}

/* Past a seam that mirrors, the trace runs against the order of a cell's corners. */
static tlr_outline_edge edge_of_walk(const tlr_surface *surface, tlri_corner_walk walk) {
    uint8_t slot = (uint8_t)walk.slot;
    uint8_t next = walk.slot + 1 == tlri_degree(surface, walk.cell) ? 0 : (uint8_t)(slot + 1);
    return (tlr_outline_edge){walk.cell, slot, walk.at_start ? slot : next,
                              walk.at_start ? next : slot};
}

/*
 * Adds the loop that starts along an edge. Returns false when memory runs out.
 *
 * On a flat world a corner turns the loop right by half a turn, less the angle of each cell that it
 * passes through. `turning` counts that in units of which a whole turn has 2 * degree. It ends at
 * one turn right round cells, one turn left round a hole, and 0 round a world that wraps.
 */
static bool trace_outline_loop(outline_scratch *scratch, tlr_query *query, tlri_corner_walk walk) {
    const tlr_surface *surface = query->world->surface;
    int64_t degree = surface->lattice.degree, turning = 0;
    size_t first = scratch->edges.count;
    while (!tlri_bit(scratch->traced, tlri_edge_index(surface, walk.cell, walk.slot))) {
        if (scratch->edges.count == UINT32_MAX ||
            !TLRI_PUSH(&query->allocator, &scratch->edges, edge_of_walk(surface, walk)))
            return false;
        tlri_set_bit(scratch->traced, tlri_edge_index(surface, walk.cell, walk.slot));
        walk = tlri_other_edge_at_corner(surface, walk.cell, walk.slot, walk.at_start);
        for (turning += 2; !leads_out_of_set(scratch, surface, walk.cell, walk.slot);) {
            tlri_corner_walk_step(surface, &walk);
            turning -= degree - 2;
        }
    }
    tlr_outline_loop loop = {(uint32_t)first, (uint32_t)(scratch->edges.count - first),
                             surface->info.flat && turning < 0};
    return TLRI_PUSH(&query->allocator, &scratch->loops, loop);
}

static bool trace_outline_loops(outline_scratch *scratch, tlr_query *query) {
    const tlr_surface *surface = query->world->surface;
    TLRI_FOR_MARKED_CELLS(&scratch->inside, cell) {
        for (uint32_t slot = 0, degree = tlri_degree(surface, cell); slot < degree; slot++) {
            if (leads_out_of_set(scratch, surface, cell, slot) &&
                !tlri_bit(scratch->traced, tlri_edge_index(surface, cell, slot)) &&
                !trace_outline_loop(scratch, query, (tlri_corner_walk){cell, slot, true}))
                return false;
        }
    }
    return true;
}

tlr_status tlr_find_outline(tlr_query *query, const tlr_cell *cells, size_t count,
                            const tlr_outline **outline) {
    if (outline) *outline = NULL;
    tlr_status status = tlri_check_question(query, outline, "the outline");
    if (status < 0) return status;
    if (count && !cells) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the cells are NULL");
    outline_scratch *scratch = begin_outline(query);
    if (!scratch) return TLRI_OUT_OF_MEMORY(&query->error);
    for (size_t i = 0; i < count; i++) {
        status = tlri_check_cell(query->world, cells[i], "a cell to outline", &query->error);
        if (status < 0) return status;
        tlri_mark_cell(&scratch->inside, cells[i]);
    }
    if (!trace_outline_loops(scratch, query)) return TLRI_OUT_OF_MEMORY(&query->error);
    scratch->result = (tlr_outline){scratch->edges.items, scratch->edges.count,
                                    scratch->loops.items, scratch->loops.count};
    *outline = &scratch->result;
    return TLR_OK;
}
