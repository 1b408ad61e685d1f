/* A mesh as an OBJ file lists it, and the repairs that exported meshes need. */
#ifndef TILELORE_IO_MESH_REPAIR_H
#define TILELORE_IO_MESH_REPAIR_H

#include <tilelore/surface_custom.h>

typedef struct tlri_raw_mesh {
    tlr_vector *vertices;
    uint32_t *indices, *first_index; /* as in tlr_mesh_def */
    size_t *face_lines;
    size_t vertex_count, face_count;
    size_t dropped, first_dropped_line; /* the faces that were left out */
} tlri_raw_mesh;

/*
 * Leaves out each face of no area, and each corner that repeats the one before it. A face with
 * fewer than three corners or with a missing vertex stays, so that it is refused.
 */
void tlri_drop_empty_faces(tlri_raw_mesh *mesh);

/*
 * Makes the faces use one vertex for each position, and sets `merged` to the number of vertices
 * that were replaced. Each index must be valid. Returns false when memory runs out.
 */
bool tlri_weld_vertices(tlri_raw_mesh *mesh, size_t *merged);

#endif
