/* Gathers the cells of a view on a sphere, ring by ring. See globe_view.c. */
#include "sight/curved/globe/globe.h"

#if TLRI_HAS_VECTORS

TLRI_INLINE float globe_depth_of(const tlri_globe_view *view, tlr_cell cell) {
    tlri_vector chord =
        tlri_minus(tlri_widen(view->surface->geometry.centres[cell]), tlri_widen(view->eye));
    return (float)tlri_dot(chord, chord);
}

TLRI_INLINE tlri_globe_cell globe_step(const tlr_surface *surface, uint32_t edge, uint32_t sides,
                                       uint32_t slot, uint32_t inward) {
    edge += TLRI_MIN(slot, slot - sides);
    return (tlri_globe_cell){surface->neighbours[edge] & ~TLRI_MIRRORED, surface->backs[edge],
                             (uint16_t)inward};
}

/* Writes the neighbours in `slots` slots from `first` after the way back. Returns their end. */
TLRI_INLINE tlri_globe_cell *globe_list_neighbours(const tlr_surface *surface, tlri_globe_cell from,
                                                   uint32_t first, uint32_t slots,
                                                   tlri_globe_cell *end) {
    uint32_t edge = surface->first_edge[from.cell];
    uint32_t sides = surface->first_edge[from.cell + 1] - edge;
    for (uint32_t i = 0; i < slots; i++)
        *end++ = globe_step(surface, edge, sides, from.back + first + i, 1);
    return end;
}

/* ---- Hexes: a walk along each ring, which finds no cell twice ---- */

/*
 * A hex has one neighbour before it in its ring and one after. Of those between them on the
 * outside, it lists all but the last, which the next hex shares. That is two at a corner of the
 * ring, one along a side, and none in the notch behind a pentagon:
 *
 *           listed   shared
 *                \   /
 *       before -- hex -- after
 *                /   \
 *           inward   back
 *
 * Writes the ring after `ring` from `end` on, and returns its end; or NULL if a notch has closed.
 */
TLRI_VECTOR_CODE static tlri_globe_cell *
globe_walk_ring(const tlr_surface *given, const tlri_globe_cell *ring, tlri_globe_cell *end) {
    const tlr_surface surface = {.first_edge = given->first_edge, /* which stay in registers */
                                 .neighbours = given->neighbours,
                                 .backs = given->backs};
    tlri_globe_cell *next = end;
    uint32_t inward = 2;
    for (; ring < end; ring++) {
        tlri_globe_cell from = *ring;
        uint32_t edge = surface.first_edge[from.cell];
        uint32_t sides = surface.first_edge[from.cell + 1] - edge;
        uint32_t slot = from.back + from.inward + 1U;
        int32_t listed = (int32_t)sides - 3 - from.inward;
        if (TLRI_UNLIKELY(listed <= 0)) {
            if (listed < 0) return NULL;
            inward++;
            continue;
        }
        *next++ = globe_step(&surface, edge, sides, slot, inward);
        uint32_t ahead = surface.first_edge[next[-1].cell];
        TLRI_PREFETCH(surface.neighbours + ahead);
        TLRI_PREFETCH(surface.backs + ahead);
        inward = 2;
        if (listed == 2) *next++ = globe_step(&surface, edge, sides, slot + 1, 1);
    }
    if (next == end) return NULL;
    end->inward = (uint16_t)(end->inward + inward - 2);
    return next;
}

/*
 * Whether each hex of the ring from `outer` to `end` is further than its neighbours in the ring
 * before it. Then no ray comes back from it.
 */
TLRI_VECTOR_CODE static bool globe_rays_stay_inside(const tlri_globe_view *view,
                                                    const tlri_globe_cell *inner,
                                                    const tlri_globe_cell *outer,
                                                    const tlri_globe_cell *end) {
    const float slack = 4 * view->margin * view->margin;
    const ptrdiff_t count = outer - inner;
    /* `at` goes round the inner ring. It starts at the first neighbour of the first outer hex. */
    ptrdiff_t at = 0;
    while (tlri_degree(view->surface, inner[at].cell) == inner[at].inward + 3U) at++;
    at = (at + count + 1 - outer->inward) % count;
    float depth = globe_depth_of(view, inner[at].cell);
    bool may_return = false;
    for (; outer < end; outer++) {
        float deepest = depth, beyond = globe_depth_of(view, outer->cell);
        for (uint32_t i = 1; i < outer->inward; i++) {
            at = at + 1 == count ? 0 : at + 1;
            depth = globe_depth_of(view, inner[at].cell);
            deepest = TLRI_MAX(deepest, depth);
        }
        float gap = beyond - deepest;
        may_return |= (gap < 0) | (gap * gap <= slack * beyond);
    }
    return !may_return;
}

/*
 * Returns as tlri_globe_gather() does. It walks one ring past the radius, or a few if rays may come
 * back from there. A ring can run into itself only after it has passed on both sides of two
 * pentagons, so the rings must be no more than the steps between those.
 */
static tlr_status globe_walk_rings(tlri_globe_view *view) {
    enum { MOST_RINGS_BEYOND = 3 };
    const tlr_surface *surface = view->surface;
    const uint64_t radius = (uint64_t)view->request->radius, most = radius + MOST_RINGS_BEYOND;
    const uint64_t steps_squared = surface->info.cell_count / 10;
    if (surface->info.pattern != TLR_HEX || (radius + 1) * (radius + 1) > steps_squared)
        return TLR_ERROR_UNSUPPORTED;
    if (!TLRI_RESERVE(&view->query->allocator, &view->scratch->cells,
                      (size_t)(3 * most * (most + 1) + 1)))
        return TLR_ERROR_MEMORY;
    tlri_globe_cell *cells = view->scratch->cells.items, *inner = cells, *outer = cells + 1;
    tlri_globe_cell *end =
        globe_list_neighbours(surface, *cells, 0, tlri_degree(surface, cells->cell), outer);
    for (uint64_t ring = 1; end && ring <= most && ring * ring <= steps_squared; ring++) {
        view->scratch->cells.count = (size_t)(outer - cells);
        if (ring == radius + 1) view->in_range = view->scratch->cells.count;
        if (ring > radius && (ring == 1 || globe_rays_stay_inside(view, inner, outer, end)))
            return TLR_OK;
        if (ring == most) break;
        inner = outer, outer = end;
        end = globe_walk_ring(surface, inner, outer);
    }
    view->scratch->cells.count = 1;
    return TLR_ERROR_UNSUPPORTED;
}

/* ---- Any view: a breadth-first search that marks the cells ---- */

/*
 * Keeps the listed cells that are new, and returns their end. The cells of a `group` differ, so all
 * its marks are read before any is written, and the reads need not wait for each other.
 */
TLRI_INLINE tlri_globe_cell *globe_keep_new(uint8_t *is_gathered, tlri_globe_cell *kept,
                                            const tlri_globe_cell *end, size_t group) {
    for (const tlri_globe_cell *at = kept; at < end; at += group) {
        tlri_globe_cell cells[3];
        uint8_t marks[3];
        for (size_t i = 0; i < group; i++) cells[i] = at[i], marks[i] = is_gathered[at[i].cell];
        for (size_t i = 0; i < group; i++) {
            *kept = cells[i];
            kept += 1 - marks[i];
            is_gathered[cells[i].cell] = 1;
        }
    }
    return kept;
}

/*
 * Expands the cells from `first` on, or with a `limit` only those of less depth. A hex skips the
 * two neighbours that it shares with the cell before it.
 */
TLRI_VECTOR_CODE static bool globe_gather_ring(const tlri_globe_view *view, size_t first,
                                               float limit) {
    tlri_globe_scratch *scratch = view->scratch;
    size_t count = scratch->cells.count;
    if (!TLRI_RESERVE(&view->query->allocator, &scratch->cells, count + 3 * (count - first) + 8))
        return false;
    const tlr_surface *surface = view->surface;
    bool hexes = surface->info.pattern == TLR_HEX;
    tlri_globe_cell *cells = scratch->cells.items, *end = cells + count;
    if (first == 0) {
        end = globe_list_neighbours(surface, cells[0], 0, tlri_degree(surface, cells[0].cell), end);
        end = globe_keep_new(scratch->is_gathered, cells + count, end, 1);
    } else {
        for (size_t i = first; i < count; i++) {
            if (limit > 0 && globe_depth_of(view, cells[i].cell) > limit) continue;
            end = hexes ? globe_list_neighbours(surface, cells[i], 2, 3, end)
                        : globe_list_neighbours(surface, cells[i], 1, 2, end);
        }
        end = hexes ? globe_keep_new(scratch->is_gathered, cells + count, end, 3)
                    : globe_keep_new(scratch->is_gathered, cells + count, end, 2);
    }
    scratch->cells.count = (size_t)(end - cells);
    return true;
}

static tlr_status globe_search_rings(tlri_globe_view *view) {
    tlri_globe_scratch *scratch = view->scratch;
    size_t first = 0, before = 0;
    for (int32_t ring = 0; ring < view->request->radius; ring++) {
        size_t count = scratch->cells.count;
        if (globe_depth_of(view, scratch->cells.items[count - 1].cell) > TLRI_GLOBE_MOST_DEPTH)
            return TLR_ERROR_UNSUPPORTED;
        if (!globe_gather_ring(view, first, 0)) return TLR_ERROR_MEMORY;
        if (count == scratch->cells.count) return TLR_ERROR_UNSUPPORTED;
        before = first, first = count;
    }
    view->in_range = scratch->cells.count;

    /* The farthest cell has a neighbour out of range, so it lies in the last ring or next to it. */
    float limit = 1;
    for (size_t i = before; i < view->in_range; i++)
        limit = TLRI_MAX(limit, globe_depth_of(view, scratch->cells.items[i].cell));
    limit += 2 * view->margin * (float)tlri_sqrt((uint64_t)limit) + view->margin * view->margin;
    if (limit > TLRI_GLOBE_MOST_DEPTH) return TLR_ERROR_UNSUPPORTED;
    for (size_t count; first < (count = scratch->cells.count); first = count) {
        if (!globe_gather_ring(view, first, limit)) return TLR_ERROR_MEMORY;
    }
    return TLR_OK;
}

tlr_status tlri_globe_gather(tlri_globe_view *view) {
    tlri_globe_scratch *scratch = view->scratch;
    const tlr_allocator *allocator = &view->query->allocator;
    const tlr_cell viewer = view->request->viewer;
    scratch->cells.count = 0;
    if (!TLRI_PUSH(allocator, &scratch->cells, ((tlri_globe_cell){viewer, 0, 0})))
        return TLR_ERROR_MEMORY;
    tlr_status status = globe_walk_rings(view);
    if (status != TLR_ERROR_UNSUPPORTED) return status;

    if (!scratch->is_gathered)
        scratch->is_gathered = tlri_alloc_zero(allocator, view->surface->info.cell_count, 1);
    uint8_t *is_gathered = scratch->is_gathered;
    if (!is_gathered) return TLR_ERROR_MEMORY;
    is_gathered[viewer] = 1;
    status = globe_search_rings(view);
    const tlri_globe_cell *cells = scratch->cells.items;
    for (size_t i = scratch->cells.count; i--;) is_gathered[cells[i].cell] = 0;
    return status;
}

#endif
