/* The life of a surface: allocating, sharing, comparing and destroying it. */
#include "surface/surface.h"

#include "base/error.h"
#include "base/memory.h"
#include "surface/bvh.h"

#include <string.h>

tlr_surface *tlri_surface_new(const tlr_allocator *allocator) {
    tlr_allocator chosen = tlri_allocator(allocator);
    tlr_surface *surface = tlri_alloc_zero(&chosen, 1, sizeof *surface);
    if (!surface) return NULL;
    surface->references = 1;
    surface->allocator = chosen;
    surface->def.shape = TLR_CUSTOM;
    return surface;
}

tlr_surface *tlri_surface_share(const tlr_surface *surface) {
    tlr_surface *shared = (tlr_surface *)surface;
    tlri_retain(&shared->references);
    return shared;
}

void tlr_surface_destroy(tlr_surface *surface) {
    if (!surface || !tlri_release(&surface->references)) return;
    tlr_allocator allocator = surface->allocator;
    TLRI_FREE_ALL(&allocator, surface->first_edge, surface->neighbours, surface->backs,
                  surface->geometry.centres, surface->geometry.corners, surface->latitudes);
    tlri_free_all(&allocator, surface->tables, TLRI_SURFACE_TABLES);
    tlri_bvh_destroy(surface->bvh, &allocator);
    tlri_free(&allocator, surface);
}

tlr_status tlri_surface_return(tlr_surface *made, tlr_status status, tlr_surface **surface,
                               tlr_error *error) {
    if (status >= 0) {
        *surface = made;
        return TLR_OK;
    }
    tlr_surface_destroy(made);
    return status == TLR_ERROR_MEMORY ? TLRI_OUT_OF_MEMORY(error) : status;
}

bool tlri_surface_alloc_edges(tlr_surface *surface, uint32_t cell_count, uint32_t edge_count) {
    const tlr_allocator *allocator = &surface->allocator;
    tlri_free(allocator, surface->first_edge);
    tlri_free(allocator, surface->neighbours);
    tlri_free(allocator, surface->backs);
    surface->info.cell_count = cell_count;
    surface->first_edge = tlri_alloc(allocator, (size_t)cell_count + 1, sizeof(uint32_t));
    surface->neighbours = tlri_alloc(allocator, edge_count, sizeof(uint32_t));
    surface->backs = tlri_alloc(allocator, edge_count, 1);
    return surface->first_edge && surface->neighbours && surface->backs;
}

bool tlri_surface_alloc_geometry(tlr_surface *surface, size_t cell_count, size_t edge_count) {
    tlri_geometry *geometry = &surface->geometry;
    geometry->centres = tlri_alloc(&surface->allocator, cell_count + 1, sizeof(tlri_position));
    geometry->corners = tlri_alloc(&surface->allocator, edge_count + 1, sizeof(tlri_position));
    return geometry->centres && geometry->corners;
}

bool tlri_surface_alloc_latitudes(tlr_surface *surface) {
    surface->latitudes = tlri_alloc(&surface->allocator, surface->info.cell_count, sizeof(int32_t));
    return surface->latitudes;
}

const tlr_surface_info *tlr_surface_describe(const tlr_surface *surface) {
    return surface ? &surface->info : NULL;
}

bool tlri_surface_equal(const tlr_surface *a, const tlr_surface *b) {
    if (a == b) return true;
    const tlr_surface_info *first = &a->info, *second = &b->info;
    if (first->cell_count != second->cell_count || first->flat != second->flat ||
        first->pattern != second->pattern) {
        return false;
    }
    if (first->flat) {
        return first->shape == second->shape && first->layout == second->layout &&
               first->width == second->width && first->height == second->height;
    }
    size_t count = first->cell_count;
    return memcmp(a->first_edge, b->first_edge, (count + 1) * sizeof(uint32_t)) == 0 &&
           memcmp(a->neighbours, b->neighbours, a->first_edge[count] * sizeof(uint32_t)) == 0 &&
           memcmp(a->backs, b->backs, a->first_edge[count]) == 0;
}
