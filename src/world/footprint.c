#include "world/footprint.h"

#include "surface/disc.h"
#include "world/query.h"

#include <tilelore/world_rings.h>

uint32_t tlri_footprint_growth(const tlr_surface *surface, tlr_cell cell, tlri_step_direction way,
                               tlr_cell next[TLR_MAX_DEGREE]) {
    if (!tlri_is_square_grid(surface)) {
        uint32_t degree = tlri_degree(surface, cell);
        for (uint32_t slot = 0; slot < degree; slot++)
            next[slot] = tlri_step(surface, cell, slot).cell;
        return degree;
    }
    tlr_coords at = tlri_coords(surface, cell);
    int32_t sign = way == TLRI_OUT ? 1 : -1;
    for (int32_t corner = 1; corner < 4; corner++) {
        tlri_place place = {at.x + sign * (corner % 2), at.y + sign * (corner / 2)};
        next[corner - 1] = tlri_cell_at(surface, place, at.level);
    }
    return 3;
}

typedef struct footprint_scratch {
    tlri_disc disc;
    const tlr_allocator *allocator;
    tlr_rings result;
} footprint_scratch;

static void release_footprint(void *scratch, const tlr_allocator *allocator) {
    tlri_disc_destroy(&((footprint_scratch *)scratch)->disc, allocator);
}

static bool add_footprint_cell(void *list, tlr_cell cell) {
    footprint_scratch *scratch = list;
    if (cell == TLR_NO_CELL || tlri_bit(scratch->disc.members, cell)) return true;
    if (!TLRI_PUSH(scratch->allocator, &scratch->disc.cells, cell)) return false;
    tlri_set_bit(scratch->disc.members, cell);
    return true;
}

static bool gather_footprint(footprint_scratch *scratch, const tlr_surface *surface,
                             tlr_cell anchor, uint32_t size) {
    tlri_disc *disc = &scratch->disc;
    if (!tlri_disc_gather(disc, scratch->allocator, surface, anchor, 0)) return false;
    for (size_t grown = 0; size > 1; size--) {
        if (!tlri_grow_footprints(surface, &disc->cells, &grown, TLRI_OUT, add_footprint_cell,
                                  scratch))
            return false;
        if (grown == disc->cells.count) break;
        if (!TLRI_PUSH(scratch->allocator, &disc->first_of_ring, (uint32_t)disc->cells.count))
            return false;
    }
    return true;
}

tlr_status tlr_find_footprint(tlr_query *query, tlr_cell anchor, uint32_t size,
                              const tlr_rings **footprint) {
    static const tlri_scratch_kind kind = {sizeof(footprint_scratch), release_footprint};
    if (footprint) *footprint = NULL;
    tlr_status status = tlri_check_question(query, footprint, "the footprint");
    if (status >= 0) status = tlri_check_cell(query->world, anchor, "the unit", &query->error);
    if (status < 0) return status;
    if (size < 1 || size > TLR_MAX_UNIT_SIZE) {
        return TLRI_FAIL(&query->error, TLRI_RANGE_FAULT(size >= 1),
                         "a unit's size must lie between 1 and %d, not %lu", TLR_MAX_UNIT_SIZE,
                         (unsigned long)size);
    }
    footprint_scratch *scratch = tlri_query_scratch(query, &kind);
    if (scratch) scratch->allocator = &query->allocator;
    if (!scratch || !gather_footprint(scratch, query->world->surface, anchor, size))
        return TLRI_OUT_OF_MEMORY(&query->error);
    const tlri_disc *disc = &scratch->disc;
    scratch->result = (tlr_rings){disc->cells.items, disc->cells.count, disc->first_of_ring.items,
                                  (uint32_t)disc->first_of_ring.count - 1};
    *footprint = &scratch->result;
    return TLR_OK;
}
