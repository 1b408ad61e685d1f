/*
 * Surfaces of your own, from adjacency, a list of edges or a mesh, and any surface as a mesh.
 * The arrays are copied. A graph need not be planar or connected. Its pattern is that of most of
 * its cells, or else TLR_IRREGULAR.
 *
 * Each definition has a `culprit`, which is optional. After a failure it holds the index of the
 * cell, edge or face that the message is about, or else TLR_NO_CULPRIT.
 */
#ifndef TILELORE_SURFACE_CUSTOM_H
#define TILELORE_SURFACE_CUSTOM_H

#include <tilelore/surface_geometry.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The value of `culprit` when a failure is not about one cell, edge or face. */
#define TLR_NO_CULPRIT UINT32_MAX

/* ---- From adjacency ---- */

/* A value for `backs` that asks the library to find the one slot that leads back. */
#define TLR_FIND_BACK 255

/*
 * A surface as adjacency lists. Slot s of cell c is entry first_slot[c] + s of `neighbours`,
 * `backs`, `mirrored` and `corners`. Slots run clockwise. A cell with no slots gets one boundary
 * slot.
 */
typedef struct tlr_graph_def {
    size_t struct_size;
    uint32_t cell_count;
    const uint32_t *first_slot;  /* cell_count + 1 entries, rising from 0 */
    const tlr_cell *neighbours;  /* TLR_NO_CELL is a gap: an edge on a boundary */
    const uint8_t *backs;        /* optional, unless two cells share several edges */
    const bool *mirrored;        /* optional; the same from both sides of an edge */
    const tlr_vector *corners;   /* optional; inferred from `positions` */
    const tlr_vector *positions; /* optional; one for each cell */
    const tlr_allocator *allocator;
    tlr_error *error;
    uint32_t *culprit; /* a cell */
} tlr_graph_def;

#define TLR_GRAPH_DEF                                                                              \
    { sizeof(tlr_graph_def), 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL }

/* Sets `*def`, a struct of `size` bytes, to the defaults in TLR_GRAPH_DEF. */
TLR_API tlr_status tlr_graph_def_init(tlr_graph_def *def, size_t size);

/* Creates a surface from each cell's list of neighbours, in clockwise order. */
TLR_API tlr_status tlr_surface_create_graph(const tlr_graph_def *def, tlr_surface **surface);

/* ---- From a bare list of edges ---- */

/*
 * A surface as an unordered list of edges. The clockwise order, mirrored seams and boundaries are
 * recovered from the graph's short cycles. An edge may be listed either way round, or more than
 * once.
 */
typedef struct tlr_edge_list_def {
    size_t struct_size;
    uint32_t cell_count; /* if 0, the highest cell in `ends` plus 1; each cell then needs an edge */
    uint32_t edge_count;
    const tlr_cell *ends;        /* two for each edge */
    const tlr_vector *positions; /* optional; one for each cell */
    const tlr_allocator *allocator;
    tlr_error *error;
    uint32_t *culprit; /* an edge */
} tlr_edge_list_def;

#define TLR_EDGE_LIST_DEF                                                                          \
    { sizeof(tlr_edge_list_def), 0, 0, NULL, NULL, NULL, NULL, NULL }

/* Sets `*def`, a struct of `size` bytes, to the defaults in TLR_EDGE_LIST_DEF. */
TLR_API tlr_status tlr_edge_list_def_init(tlr_edge_list_def *def, size_t size);

/* Creates a surface from an unordered list of pairs of neighbouring cells. */
TLR_API tlr_status tlr_surface_create_edge_list(const tlr_edge_list_def *def,
                                                tlr_surface **surface);

/* ---- From and to a mesh ---- */

/*
 * A surface as a polygon mesh. Face f becomes cell f. Its vertices start at
 * indices[first_index[f]], and run anticlockwise as seen from outside, as in most mesh formats. Two
 * faces are neighbours where they share both vertices of an edge. A face that is wound against most
 * of its connected piece is reversed, unless the piece has only one side.
 */
typedef struct tlr_mesh_def {
    size_t struct_size;
    uint32_t vertex_count, face_count;
    const tlr_vector *vertices;
    const uint32_t *first_index; /* face_count + 1 entries, rising from 0 */
    const uint32_t *indices;
    uint32_t first_number; /* what messages call the first vertex and face: 1 suits an .obj file */
    const tlr_allocator *allocator;
    tlr_error *error;
    uint32_t *culprit; /* a face */
    /* An edge that three or more faces share is an error, unless this is set. Such an edge is then
     * a boundary of each face, and this receives the number of such edges. */
    uint32_t *cut_edges;
} tlr_mesh_def;

#define TLR_MESH_DEF                                                                               \
    { sizeof(tlr_mesh_def), 0, 0, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL }

/* Sets `*def`, a struct of `size` bytes, to the defaults in TLR_MESH_DEF. */
TLR_API tlr_status tlr_mesh_def_init(tlr_mesh_def *def, size_t size);

/* Creates a surface whose cells are the faces of a mesh. */
TLR_API tlr_status tlr_surface_create_mesh(const tlr_mesh_def *def, tlr_surface **surface);

/* A surface exported as a polygon mesh. Its members mean the same as those of tlr_mesh_def. */
typedef struct tlr_mesh {
    uint32_t vertex_count, face_count;
    const tlr_vector *vertices;
    const uint32_t *first_index;
    const uint32_t *indices;
} tlr_mesh;

/*
 * Exports a surface as a mesh. Cells share a vertex exactly where they share a corner, so the mesh
 * reads back with the same steps even if the surface passes through itself. The result is
 * TLR_ERROR_UNSUPPORTED if no mesh can do that: for a graph without positions, a cell with fewer
 * than three edges, or a wrapped surface so small that two edges have the same ends.
 */
TLR_API tlr_status tlr_mesh_create(const tlr_surface *surface, const tlr_mesh **mesh,
                                   tlr_error *error);

/* Destroys a mesh from tlr_mesh_create(). It does nothing if `mesh` is NULL. */
TLR_API void tlr_mesh_destroy(const tlr_mesh *mesh);

#ifdef __cplusplus
}
#endif

#endif
