/* An indexed polygon mesh. Curved shapes and users' meshes pass through this form. */
#ifndef TLRI_POLYGONS_H
#define TLRI_POLYGONS_H

#include "base/memory.h"
#include "surface/surface.h"

/*
 * Start with only `allocator` set. A failed allocation sets `failed`, so one check at the end is
 * enough, although a long loop should stop early.
 */
typedef struct tlri_polygons {
    const tlr_allocator *allocator;
    TLRI_ARRAY(tlri_position) vertices;
    TLRI_ARRAY(uint32_t) indices; /* of each face in turn, clockwise */
    TLRI_ARRAY(uint32_t) ends;    /* where each face's indices end */
    bool failed;
} tlri_polygons;

void tlri_polygons_destroy(tlri_polygons *polygons);

/* Returns the vertex's number. */
TLRI_INLINE uint32_t tlri_add_vertex(tlri_polygons *polygons, tlri_vector position) {
    uint32_t number = (uint32_t)polygons->vertices.count;
    polygons->failed = polygons->failed ||
                       !TLRI_PUSH(polygons->allocator, &polygons->vertices, tlri_narrow(position));
    return number;
}

TLRI_INLINE void tlri_add_index(tlri_polygons *polygons, uint32_t vertex) {
    polygons->failed =
        polygons->failed || !TLRI_PUSH(polygons->allocator, &polygons->indices, vertex);
}

TLRI_INLINE void tlri_end_face(tlri_polygons *polygons) {
    polygons->failed = polygons->failed || !TLRI_PUSH(polygons->allocator, &polygons->ends,
                                                      (uint32_t)polygons->indices.count);
}

TLRI_INLINE uint32_t tlri_face_start(const tlri_polygons *polygons, size_t face) {
    return face ? polygons->ends.items[face - 1] : 0;
}

/* Gives each cell its face's corners, and their mean as its centre. False when memory runs out. */
bool tlri_place_cells(tlr_surface *surface, const tlri_polygons *polygons);

typedef struct tlri_non_manifold_edge {
    uint32_t ends[2], faces[3];
    bool cuts; /* set by the caller: each such edge becomes a boundary, and is counted */
    uint32_t cut_count;
} tlri_non_manifold_edge;

/*
 * Replaces the surface's steps, making faces neighbours where they share an edge. If three faces
 * share an edge, it returns TLR_ERROR_ARGUMENT and describes the edge in `non_manifold`, which may
 * be NULL; or it cuts the edge, if `non_manifold` asks for that.
 */
tlr_status tlri_glue(tlr_surface *surface, const tlri_polygons *polygons,
                     tlri_non_manifold_edge *non_manifold);

#endif
