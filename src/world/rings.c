/* Rings, discs and distances, in steps across edges. */
#include "world/rings.h"

#include "surface/disc.h"
#include "surface/spacing.h"

typedef struct ring_scratch {
    tlri_disc disc;
    tlr_rings result;
    uint32_t one_ring[2];
} ring_scratch;

static void release(void *scratch, const tlr_allocator *allocator) {
    tlri_disc_destroy(&((ring_scratch *)scratch)->disc, allocator);
}

static const tlri_scratch_kind ring_kind = {sizeof(ring_scratch), release};

tlr_status tlri_find_disc(tlr_query *query, tlr_cell centre, int32_t radius, bool corners,
                          const tlr_rings **disc) {
    const tlr_surface *surface = query->world->surface;
    ring_scratch *scratch = tlri_query_scratch(query, &ring_kind);
    if (scratch) scratch->disc.corners = corners;
    if (!scratch ||
        !tlri_disc_gather(&scratch->disc, &query->allocator, surface, centre, (uint32_t)radius)) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }
    const tlri_disc *found = &scratch->disc;
    scratch->result =
        (tlr_rings){found->cells.items, found->cells.count, found->first_of_ring.items,
                    (uint32_t)found->first_of_ring.count - 1};
    *disc = &scratch->result;
    return TLR_OK;
}

tlr_status tlr_find_disc(tlr_query *query, tlr_cell centre, int32_t radius,
                         const tlr_rings **disc) {
    if (disc) *disc = NULL;
    tlr_status status = tlri_check_question(query, disc, "the rings");
    if (status >= 0) status = tlri_check_cell(query->world, centre, "the centre", &query->error);
    if (status < 0) return status;
    if (radius < 0) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                         "the radius must not be negative, and is %d", radius);
    }
    return tlri_find_disc(query, centre, radius, false, disc);
}

tlr_status tlr_find_ring(tlr_query *query, tlr_cell centre, int32_t radius,
                         const tlr_rings **ring) {
    tlr_status status = tlr_find_disc(query, centre, radius, ring);
    if (status < 0) return status;
    ring_scratch *scratch = tlri_query_scratch(query, &ring_kind);
    tlr_rings disc = scratch->result;
    bool reached = (uint32_t)radius < disc.ring_count;
    size_t first = reached ? disc.first_of_ring[radius] : disc.count;
    scratch->one_ring[1] = (uint32_t)(disc.count - first);
    scratch->result =
        (tlr_rings){disc.cells + first, disc.count - first, scratch->one_ring, reached};
    return TLR_OK;
}

/* Searches discs of doubling radius, so that all together cost little more than the last. */
tlr_status tlri_search_discs(tlr_query *query, tlr_cell from, tlr_cell to, bool corners,
                             int32_t *steps) {
    for (int32_t radius = 1;; radius = radius > INT32_MAX / 2 ? INT32_MAX : 2 * radius) {
        const tlr_rings *disc;
        tlr_status status = tlri_find_disc(query, from, radius, corners, &disc);
        if (status < 0) return status;
        int32_t ring = 0;
        for (size_t i = 0; i < disc->count; i++) {
            ring += i == disc->first_of_ring[ring + 1];
            if (disc->cells[i] != to) continue;
            *steps = ring;
            return TLR_FOUND;
        }
        if (disc->ring_count <= (uint32_t)radius) return TLR_UNREACHABLE;
    }
}

tlr_status tlr_find_distance(tlr_query *query, tlr_cell from, tlr_cell to, int32_t *steps) {
    if (steps) *steps = -1;
    tlr_status status = tlri_check_question(query, steps, "the steps");
    if (status >= 0) status = tlri_check_ends(query, from, to);
    if (status < 0) return status;
    const tlr_surface *surface = query->world->surface;
    if (!surface->info.flat) return tlri_search_discs(query, from, to, false, steps);
    if (tlri_coords(surface, from).level != tlri_coords(surface, to).level) return TLR_UNREACHABLE;

    /* Along a ragged border, the shortest path over triangles or diamonds may leave the map. */
    if (surface->info.pattern != TLR_HEX && !tlri_is_square_grid(surface)) {
        return tlri_search_discs(query, from, to, false, steps);
    }
    tlri_place start = tlri_place_of(surface, from), goal = tlri_place_of(surface, to);
    *steps = (int32_t)tlri_flat_spacing(surface, start, goal).edges;
    return TLR_FOUND;
}
