/* Making, sharing and comparing surfaces. */
#include "surface/surface.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

tlr_surface *tlri_surface_new(const tlr_allocator *allocator) {
    tlr_allocator chosen = tlri_allocator(allocator);
    tlr_surface *surface = tlri_alloc_zero(&chosen, 1, sizeof *surface);
    if (!surface) return NULL;
    surface->references = 1;
    surface->allocator = chosen;
    return surface;
}

bool tlri_surface_alloc_edges(tlr_surface *surface, uint32_t cell_count, uint32_t edge_count) {
    const tlr_allocator *allocator = &surface->allocator;
    surface->first_edge = tlri_alloc(allocator, (size_t)cell_count + 1, sizeof(uint32_t));
    surface->neighbours = tlri_alloc(allocator, edge_count, sizeof(uint32_t));
    surface->backs = tlri_alloc(allocator, edge_count, 1);
    return surface->first_edge && surface->neighbours && surface->backs;
}

tlr_surface *tlri_surface_share(const tlr_surface *surface) {
    tlr_surface *shared = (tlr_surface *)surface;
    tlri_retain(&shared->references);
    return shared;
}

void tlr_surface_destroy(tlr_surface *surface) {
    if (!surface || !tlri_release(&surface->references)) return;
    tlr_allocator allocator = surface->allocator;
    tlri_free(&allocator, surface->first_edge);
    tlri_free(&allocator, surface->neighbours);
    tlri_free(&allocator, surface->backs);
    tlri_free(&allocator, surface);
}

static tlr_status build_shape(tlr_surface *surface, tlr_error *error) {
    const tlr_surface_def *def = &surface->def;
    if ((unsigned)def->pattern > TLR_TRIANGLE) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the pattern must be square, hex or triangle");
    }
    if ((unsigned)def->layout > TLR_EVEN_R) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is not a layout", (int)def->layout);
    }
    if ((unsigned)def->shape <= TLR_BICYLINDER) return tlri_flat_init(surface, error);
    return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is not a shape that can be built",
                     (int)def->shape);
}

tlr_status tlr_surface_create(const tlr_surface_def *def, tlr_surface **surface) {
    if (surface) *surface = NULL;
    if (!def) return TLR_ERROR_ARGUMENT;
    tlr_surface_def whole = TLR_SURFACE_DEF;
    tlr_status status = tlri_read_options(&whole, def, NULL);
    if (status < 0) return status;
    if (!surface) return TLRI_FAIL(whole.error, TLR_ERROR_ARGUMENT, "the result pointer is NULL");

    tlr_surface *made = tlri_surface_new(whole.allocator);
    if (!made) return TLRI_OUT_OF_MEMORY(whole.error);
    made->def = whole;
    made->def.allocator = NULL;
    made->def.error = NULL;
    status = build_shape(made, whole.error);
    if (status < 0) {
        tlr_surface_destroy(made);
        return status;
    }
    *surface = made;
    return TLR_OK;
}

tlr_status tlr_surface_create_stored(const tlr_surface *source, tlr_surface **surface) {
    if (surface) *surface = NULL;
    if (!source || !surface) return TLR_ERROR_ARGUMENT;
    uint32_t cell_count = source->info.cell_count;
    uint64_t edge_count = source->info.flat ? (uint64_t)cell_count * source->lattice.degree
                                            : source->first_edge[cell_count];
    if (edge_count >= UINT32_MAX) return TLR_ERROR_LIMIT;
    tlr_surface *made = tlri_surface_new(&source->allocator);
    if (!made || !tlri_surface_alloc_edges(made, cell_count, (uint32_t)edge_count)) {
        tlr_surface_destroy(made);
        return TLR_ERROR_MEMORY;
    }
    made->def.shape = TLR_CUSTOM;
    made->info = (tlr_surface_info){.cell_count = cell_count,
                                    .max_degree = source->info.max_degree,
                                    .shape = TLR_CUSTOM,
                                    .pattern = source->info.pattern};
    uint32_t edge = 0;
    for (tlr_cell cell = 0; cell < cell_count; cell++) {
        made->first_edge[cell] = edge;
        for (uint32_t slot = 0; slot < tlri_degree(source, cell); slot++, edge++) {
            tlr_step step = tlri_step(source, cell, slot);
            made->neighbours[edge] = step.cell | (step.mirrored ? TLRI_MIRRORED : 0);
            made->backs[edge] = step.back;
        }
    }
    made->first_edge[cell_count] = edge;
    *surface = made;
    return TLR_OK;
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
