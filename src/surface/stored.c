/* Completes stored surfaces, and converts any surface to the stored form. */
#include "base/invariant.h"
#include "base/memory.h"
#include "surface/bvh.h"
#include "surface/north.h"
#include "surface/topology.h"

tlr_status tlri_surface_finish(tlr_surface *surface) {
    tlr_surface_info *info = &surface->info;
    TLRI_ASSERT(!info->flat && surface->first_edge[0] == 0);
    info->shape = surface->def.shape;
    info->pattern = surface->def.pattern;
    for (tlr_cell cell = 0; cell < info->cell_count; cell++) {
        info->max_degree = TLRI_MAX(info->max_degree, tlri_degree(surface, cell));
    }
    if (!surface->topology.pieces && !tlri_derive_topology(surface)) return TLR_ERROR_MEMORY;
    if (!surface->latitudes && !tlri_derive_latitudes(surface)) return TLR_ERROR_MEMORY;
    if (!surface->geometry.centres) return TLR_OK;
    tlri_measure_steps(surface);
    return tlri_bvh_build(surface) ? TLR_OK : TLR_ERROR_MEMORY;
}

tlr_status tlri_copy_steps(const tlr_surface *source, tlr_surface *copy) {
    uint32_t cell_count = source->info.cell_count;
    if (cell_count > 2 * TLR_MAX_STORED_CELLS) return TLR_ERROR_LIMIT;
    uint32_t edge_count =
        source->info.flat ? cell_count * source->lattice.degree : source->first_edge[cell_count];
    if (!tlri_surface_alloc_edges(copy, cell_count, edge_count)) return TLR_ERROR_MEMORY;
    uint32_t edge = 0;
    for (tlr_cell cell = 0; cell < cell_count; cell++) {
        copy->first_edge[cell] = edge;
        for (uint32_t slot = 0; slot < tlri_degree(source, cell); slot++, edge++) {
            tlri_store_step(copy, edge, tlri_step(source, cell, slot));
        }
    }
    copy->first_edge[cell_count] = edge;
    return TLR_OK;
}

static bool snap_flat_geometry(const tlr_surface *source, tlr_surface *copy) {
    uint32_t count = source->info.cell_count, degree = source->lattice.degree;
    if (!tlri_surface_alloc_geometry(copy, count, copy->first_edge[count])) return false;
    tlri_extent extent = {0};
    for (tlr_cell cell = 0; cell < count; cell++) {
        tlri_extend(&extent, tlri_flat_position(source, cell, TLRI_CENTRE));
        tlri_extend(&extent, tlri_flat_position(source, cell, 0));
    }
    tlri_geometry *geometry = &copy->geometry;
    tlri_fit_geometry(geometry, &extent);
    geometry->scale *= 4; /* room for the other corners */
    geometry->true_lengths = source->info.shape == TLR_RECTANGLE;
    for (tlr_cell cell = 0; cell < count; cell++) {
        geometry->centres[cell] =
            tlri_snap_position(geometry, tlri_flat_position(source, cell, TLRI_CENTRE));
        for (uint32_t corner = 0; corner < degree; corner++) {
            geometry->corners[cell * degree + corner] =
                tlri_snap_position(geometry, tlri_flat_position(source, cell, corner));
        }
    }
    return true;
}

static bool copy_geometry(const tlr_surface *source, tlr_surface *copy) {
    if (source->info.flat) return snap_flat_geometry(source, copy);
    const tlri_geometry *from = &source->geometry;
    if (!from->centres) return true;
    size_t count = source->info.cell_count, size = sizeof(tlri_position);
    tlri_geometry *to = &copy->geometry;
    *to = *from;
    to->centres = tlri_duplicate(&copy->allocator, from->centres, count + 1, size);
    to->corners =
        tlri_duplicate(&copy->allocator, from->corners, source->first_edge[count] + 1, size);
    return to->centres && to->corners;
}

static tlr_status fill_copy(const tlr_surface *source, tlr_surface *copy) {
    tlr_status status = tlri_copy_steps(source, copy);
    if (status < 0) return status;
    if (!copy_geometry(source, copy) || !tlri_surface_alloc_latitudes(copy))
        return TLR_ERROR_MEMORY;
    for (tlr_cell cell = 0; cell < source->info.cell_count; cell++) {
        copy->latitudes[cell] = tlri_latitude(source, cell);
    }
    copy->def.pattern = source->info.pattern;
    copy->topology = source->topology;
    copy->is_lattice = source->is_lattice;
    return tlri_surface_finish(copy);
}

tlr_status tlri_surface_create_stored(const tlr_surface *source, tlr_surface **surface) {
    if (surface) *surface = NULL;
    if (!source || !surface) return TLR_ERROR_ARGUMENT;
    tlr_surface *copy = tlri_surface_new(&source->allocator);
    return tlri_surface_return(copy, copy ? fill_copy(source, copy) : TLR_ERROR_MEMORY, surface,
                               NULL);
}
