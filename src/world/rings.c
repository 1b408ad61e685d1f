#include <tilelore/world_rings.h>

#include "base/error.h"
#include "surface/disc.h"
#include "world/query.h"

typedef struct ring_scratch {
    tlri_disc disc;
    tlr_rings result;
    uint32_t one_ring[2];
} ring_scratch;

static void release(void *scratch, const tlr_allocator *allocator) {
    tlri_disc_destroy(&((ring_scratch *)scratch)->disc, allocator);
}

static const tlri_scratch_kind ring_kind = {sizeof(ring_scratch), release};

tlr_status tlr_disc(tlr_query *query, tlr_cell centre, uint32_t radius, const tlr_rings **disc) {
    if (disc) *disc = NULL;
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!disc) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the result pointer is NULL");
    const tlr_surface *surface = query->world->surface;
    tlr_status status = tlri_check_cell(query->world, centre, "the centre", &query->error);
    if (status < 0) return status;
    ring_scratch *scratch = tlri_query_scratch(query, &ring_kind);
    if (!scratch || !tlri_disc_gather(&scratch->disc, &query->allocator, surface, centre, radius)) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }
    const tlri_disc *found = &scratch->disc;
    scratch->result =
        (tlr_rings){found->cells.items, found->cells.count, found->first_of_ring.items,
                    (uint32_t)found->first_of_ring.count - 1};
    *disc = &scratch->result;
    return TLR_OK;
}

tlr_status tlr_ring(tlr_query *query, tlr_cell centre, uint32_t radius, const tlr_rings **ring) {
    tlr_status status = tlr_disc(query, centre, radius, ring);
    if (status < 0) return status;
    ring_scratch *scratch = tlri_query_scratch(query, &ring_kind);
    tlr_rings disc = scratch->result;
    bool reached = radius < disc.ring_count;
    size_t first = reached ? disc.first_of_ring[radius] : disc.count;
    scratch->one_ring[1] = (uint32_t)(disc.count - first);
    scratch->result =
        (tlr_rings){disc.cells + first, disc.count - first, scratch->one_ring, reached};
    return TLR_OK;
}
