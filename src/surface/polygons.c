/*
 * Builds half-edge adjacency from an indexed mesh in linear time, without a hash table. Half-edges
 * are bucketed by their lower vertex, and those in a bucket with the same higher vertex are twins.
 */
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

typedef struct half_edge {
    uint32_t face; /* TLR_NO_CELL for none */
    uint8_t slot;
    bool is_cut; /* in `latest`: three faces have shared the edge */
} half_edge;

typedef struct edge_ends {
    uint32_t lower, higher;
    bool rising;
} edge_ends;

TLRI_INLINE edge_ends ends_of(const tlr_surface *surface, const uint32_t *indices, half_edge edge) {
    uint32_t start = surface->first_edge[edge.face], at = start + edge.slot;
    uint32_t from = indices[at];
    uint32_t to = indices[at + 1 == surface->first_edge[edge.face + 1] ? start : at + 1];
    return (edge_ends){TLRI_MIN(from, to), TLRI_MAX(from, to), from < to};
}

/* Returns what the half-edge's step held before. */
TLRI_INLINE half_edge lead_to(tlr_surface *surface, half_edge from, half_edge to, bool mirrored) {
    uint32_t edge = surface->first_edge[from.face] + from.slot;
    half_edge before = {surface->neighbours[edge], surface->backs[edge], false};
    tlri_store_step(surface, edge, (tlr_step){to.face, to.slot, mirrored});
    return before;
}

/* Puts each half-edge in its lower vertex's linked list. Its unused step holds the list's link. */
static void list_edges(tlr_surface *surface, const uint32_t *indices, half_edge *heads) {
    for (uint32_t face = surface->info.cell_count; face-- > 0;) {
        for (uint32_t slot = tlri_degree(surface, face); slot-- > 0;) {
            half_edge edge = {face, (uint8_t)slot, false};
            half_edge *head = &heads[ends_of(surface, indices, edge).lower];
            surface->neighbours[surface->first_edge[face] + slot] = head->face;
            surface->backs[surface->first_edge[face] + slot] = head->slot;
            *head = edge;
        }
    }
}

/* `latest` holds, for each vertex, the last half-edge that had it as the higher. */
static tlr_status pair_edges(tlr_surface *surface, const uint32_t *indices, half_edge edge,
                             half_edge *latest, tlri_non_manifold_edge *non_manifold) {
    const half_edge none = {TLR_NO_CELL, 0, false};
    for (half_edge next; edge.face != TLR_NO_CELL; edge = next) {
        next = lead_to(surface, edge, none, false);
        edge_ends ends = ends_of(surface, indices, edge);
        half_edge twin = latest[ends.higher];
        latest[ends.higher] = edge;
        if (twin.face == TLR_NO_CELL) continue;
        edge_ends theirs = ends_of(surface, indices, twin);
        if (theirs.lower != ends.lower) continue;
        latest[ends.higher].is_cut = twin.is_cut;
        if (twin.is_cut) continue;
        lead_to(surface, edge, twin, ends.rising == theirs.rising);
        half_edge third = lead_to(surface, twin, edge, ends.rising == theirs.rising);
        if (third.face == TLR_NO_CELL) continue;
        third.face &= ~TLRI_MIRRORED;
        if (!non_manifold) return TLR_ERROR_ARGUMENT;
        if (!non_manifold->cuts) {
            *non_manifold = (tlri_non_manifold_edge){.ends = {ends.lower, ends.higher},
                                                     .faces = {third.face, twin.face, edge.face}};
            return TLR_ERROR_ARGUMENT;
        }
        lead_to(surface, edge, none, false);
        lead_to(surface, twin, none, false);
        lead_to(surface, third, none, false);
        latest[ends.higher].is_cut = true;
        non_manifold->cut_count++;
    }
    return TLR_OK;
}

tlr_status tlri_glue(tlr_surface *surface, const tlri_polygons *polygons,
                     tlri_non_manifold_edge *non_manifold) {
    size_t vertex_count = polygons->vertices.count, face_count = polygons->ends.count;
    if (polygons->failed || !tlri_surface_alloc_edges(surface, (uint32_t)face_count,
                                                      (uint32_t)polygons->indices.count)) {
        return TLR_ERROR_MEMORY;
    }
    surface->first_edge[0] = 0;
    memcpy(surface->first_edge + 1, polygons->ends.items, face_count * sizeof(uint32_t));
    half_edge *heads = tlri_alloc(&surface->allocator, vertex_count, 2 * sizeof *heads);
    if (!heads) return TLR_ERROR_MEMORY;
    for (size_t at = 0; at < 2 * vertex_count; at++) heads[at] = (half_edge){TLR_NO_CELL, 0, false};
    list_edges(surface, polygons->indices.items, heads);
    tlr_status status = TLR_OK;
    for (size_t vertex = 0; status >= 0 && vertex < vertex_count; vertex++) {
        status = pair_edges(surface, polygons->indices.items, heads[vertex], heads + vertex_count,
                            non_manifold);
    }
    tlri_free(&surface->allocator, heads);
    return status;
}
