#include "surface/polygons.h"

#include <string.h>

void tlri_polygons_destroy(tlri_polygons *polygons) {
    tlri_free(polygons->allocator, polygons->vertices.items);
    tlri_free(polygons->allocator, polygons->indices.items);
    tlri_free(polygons->allocator, polygons->ends.items);
    *polygons = (tlri_polygons){.allocator = polygons->allocator};
}

bool tlri_place_cells(tlr_surface *surface, const tlri_polygons *polygons) {
    if (polygons->failed ||
        !tlri_surface_alloc_geometry(surface, polygons->ends.count, polygons->indices.count)) {
        return false;
    }
    for (size_t face = 0; face < polygons->ends.count; face++) {
        uint32_t start = tlri_face_start(polygons, face), end = polygons->ends.items[face];
        tlri_vector sum = {0, 0, 0};
        for (uint32_t edge = start; edge < end; edge++) {
            tlri_position corner = polygons->vertices.items[polygons->indices.items[edge]];
            surface->geometry.corners[edge] = corner;
            sum = tlri_plus(sum, tlri_widen(corner));
        }
        surface->geometry.centres[face] =
            tlri_narrow(tlri_scaled(sum, 1, TLRI_MAX(end - start, 1)));
    }
    return true;
}

/* A half-edge, filed under the lower of its two vertices. */
typedef struct filed_edge {
    uint32_t higher, face;
    uint8_t slot;
    bool rising;
} filed_edge;

typedef struct edge_file {
    filed_edge *edges;
    uint32_t *ends;   /* by vertex: where the edges that are filed under it end */
    uint32_t *latest; /* by vertex: one past the latest edge that had it as the higher */
} edge_file;

/* Counts each vertex's edges or, once the counts are places, files them. */
static void file_edges(const tlri_polygons *polygons, edge_file *file, bool counting) {
    const uint32_t *indices = polygons->indices.items;
    for (uint32_t face = 0; face < polygons->ends.count; face++) {
        uint32_t start = tlri_face_start(polygons, face), end = polygons->ends.items[face];
        for (uint32_t edge = start; edge < end; edge++) {
            uint32_t from = indices[edge], to = indices[edge + 1 == end ? start : edge + 1];
            uint32_t place = file->ends[TLRI_MIN(from, to)]++;
            if (counting) continue;
            file->edges[place] =
                (filed_edge){TLRI_MAX(from, to), face, (uint8_t)(edge - start), from < to};
        }
    }
}

static void lead_to(tlr_surface *surface, filed_edge from, filed_edge to) {
    uint32_t edge = surface->first_edge[from.face] + from.slot;
    surface->neighbours[edge] = to.face | (from.rising == to.rising ? TLRI_MIRRORED : 0);
    surface->backs[edge] = to.slot;
}

static tlr_status pair_edges(tlr_surface *surface, const edge_file *file, size_t vertex_count,
                             tlri_crowded_edge *crowded) {
    for (uint32_t vertex = 0, place = 0; vertex < vertex_count; vertex++) {
        for (uint32_t start = place; place < file->ends[vertex]; place++) {
            filed_edge edge = file->edges[place];
            uint32_t earlier = file->latest[edge.higher];
            file->latest[edge.higher] = place + 1;
            if (earlier <= start) continue;
            filed_edge twin = file->edges[earlier - 1];
            tlr_cell taken = tlri_step(surface, twin.face, twin.slot).cell;
            if (taken != TLR_NO_CELL) {
                if (crowded) {
                    *crowded =
                        (tlri_crowded_edge){{vertex, edge.higher}, {taken, twin.face, edge.face}};
                }
                return TLR_ERROR_ARGUMENT;
            }
            lead_to(surface, edge, twin);
            lead_to(surface, twin, edge);
        }
    }
    return TLR_OK;
}

tlr_status tlri_glue(tlr_surface *surface, const tlri_polygons *polygons,
                     tlri_crowded_edge *crowded) {
    size_t vertex_count = polygons->vertices.count, edge_count = polygons->indices.count;
    if (polygons->failed ||
        !tlri_surface_alloc_edges(surface, (uint32_t)polygons->ends.count, (uint32_t)edge_count)) {
        return TLR_ERROR_MEMORY;
    }
    surface->first_edge[0] = 0;
    memcpy(surface->first_edge + 1, polygons->ends.items, polygons->ends.count * sizeof(uint32_t));
    memset(surface->neighbours, 0xff, edge_count * sizeof(uint32_t));
    memset(surface->backs, 0, edge_count);

    const tlr_allocator *allocator = &surface->allocator;
    edge_file file = {tlri_alloc(allocator, edge_count, sizeof(filed_edge)),
                      tlri_alloc_zero(allocator, vertex_count, sizeof(uint32_t)),
                      tlri_alloc_zero(allocator, vertex_count, sizeof(uint32_t))};
    tlr_status status = TLR_ERROR_MEMORY;
    if (file.edges && file.ends && file.latest) {
        file_edges(polygons, &file, true);
        tlri_counts_to_starts(file.ends, vertex_count);
        file_edges(polygons, &file, false);
        status = pair_edges(surface, &file, vertex_count, crowded);
    }
    tlri_free(allocator, file.edges);
    tlri_free(allocator, file.ends);
    tlri_free(allocator, file.latest);
    return status;
}
