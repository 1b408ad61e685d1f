/* Mesh import and export. A face runs anticlockwise, from the same first corner as its cell. */
#include "surface/custom/custom.h"
#include "surface/polygons.h"
#include "surface/topology.h"

static void reverse_winding(uint32_t *indices, uint32_t count) {
    for (uint32_t low = 1, high = count - 1; low < high; low++, high--) {
        uint32_t swapped = indices[low];
        indices[low] = indices[high];
        indices[high] = swapped;
    }
}

static tlr_status check_face(const tlr_mesh_def *def, uint32_t face, tlri_extent *extent) {
    uint32_t name = face + def->first_number;
    int64_t count = (int64_t)def->first_index[face + 1] - def->first_index[face];
    if (count < 3 || count > TLR_MAX_DEGREE) {
        return TLRI_FAIL_AT(def, face, TLRI_RANGE_FAULT(count >= 3),
                            "face %u has %lld vertices, and needs 3 to %d", name, (long long)count,
                            TLR_MAX_DEGREE);
    }
    const uint32_t *indices = def->indices + def->first_index[face];
    for (int64_t i = 0; i < count; i++) {
        uint32_t vertex = indices[i];
        const char *fault = NULL;
        for (int64_t earlier = 0; earlier < i; earlier++) {
            if (indices[earlier] == vertex) fault = "is repeated";
        }
        if (vertex >= def->vertex_count) {
            fault = "is missing";
        } else if (!tlri_is_position(def->vertices[vertex])) {
            fault = "is not a number within 10^30 of 0";
        }
        if (fault) {
            return TLRI_FAIL_AT(def, face, TLR_ERROR_ARGUMENT, "vertex %u of face %u %s",
                                vertex + def->first_number, name, fault);
        }
        tlri_extend(extent, def->vertices[vertex]);
    }
    return TLR_OK;
}

static tlr_status check_mesh(const tlr_mesh_def *def, tlri_extent *extent) {
    tlr_status status = tlri_check_custom_count(def->face_count, "faces", def->error);
    if (status < 0) return status;
    if (!def->vertices || !def->indices || !def->first_index || def->first_index[0] != 0) {
        return TLRI_FAIL(
            def->error, TLR_ERROR_ARGUMENT,
            "vertices, first_index and indices are needed, and first_index starts at 0");
    }
    for (uint32_t face = 0; status >= 0 && face < def->face_count; face++) {
        status = check_face(def, face, extent);
    }
    return status;
}

/* Vertices that no face uses may lie anywhere, so they are not read. */
static void take_faces(const tlr_mesh_def *def, const tlri_geometry *geometry,
                       tlri_polygons *polygons) {
    polygons->vertices.items =
        tlri_alloc_zero(polygons->allocator, def->vertex_count, sizeof(tlri_position));
    polygons->vertices.count = polygons->vertices.capacity = def->vertex_count;
    polygons->failed = !polygons->vertices.items;
    for (uint32_t face = 0; face < def->face_count && !polygons->failed; face++) {
        uint32_t first = def->first_index[face], end = def->first_index[face + 1];
        for (uint32_t i = first; i < end; i++) {
            uint32_t vertex = def->indices[i];
            polygons->vertices.items[vertex] = tlri_snap_position(geometry, def->vertices[vertex]);
            tlri_add_index(polygons, vertex);
        }
        tlri_end_face(polygons);
        if (!polygons->failed) reverse_winding(polygons->indices.items + first, end - first);
    }
}

/* If a piece's faces disagree on winding, reverses the minority and returns true. */
static bool unify_piece_winding(const tlr_surface *surface, tlri_polygons *polygons, tlr_cell start,
                                tlr_cell *cells, uint8_t *sides) {
    bool orientable = true;
    uint32_t count = tlri_flood_fill_piece(surface, start, cells, sides, &orientable), turned = 0;
    for (uint32_t i = 0; i < count; i++) turned += sides[cells[i]] == TLRI_OPPOSITE_ORIENTATION;
    if (!orientable || turned == 0) return false;
    uint8_t wrong = turned > count / 2 ? TLRI_SAME_ORIENTATION : TLRI_OPPOSITE_ORIENTATION;
    for (uint32_t i = 0; i < count; i++) {
        if (sides[cells[i]] != wrong) continue;
        reverse_winding(polygons->indices.items + surface->first_edge[cells[i]],
                        tlri_degree(surface, cells[i]));
    }
    return true;
}

static tlr_status unify_winding(tlr_surface *surface, tlri_polygons *polygons) {
    uint32_t count = surface->info.cell_count;
    tlr_cell *cells = tlri_alloc(&surface->allocator, count, sizeof *cells);
    uint8_t *sides = tlri_alloc_zero(&surface->allocator, count, 1);
    bool allocated = cells && sides, changed = false;
    for (tlr_cell cell = 0; allocated && cell < count; cell++) {
        if (sides[cell] == TLRI_UNVISITED)
            changed |= unify_piece_winding(surface, polygons, cell, cells, sides);
    }
    tlri_free(&surface->allocator, cells);
    tlri_free(&surface->allocator, sides);
    if (!allocated) return TLR_ERROR_MEMORY;
    return changed ? tlri_glue(surface, polygons, &(tlri_non_manifold_edge){.cuts = true}) : TLR_OK;
}

static tlr_status build_from_mesh(const tlr_mesh_def *def, tlr_surface *surface) {
    tlri_extent extent = {0};
    tlr_status status = check_mesh(def, &extent);
    if (status < 0) return status;
    if (!surface) return TLR_ERROR_MEMORY;
    tlri_fit_geometry(&surface->geometry, &extent);
    tlri_polygons polygons = {.allocator = &surface->allocator};
    take_faces(def, &surface->geometry, &polygons);
    tlri_non_manifold_edge edge = {.cuts = def->cut_edges != NULL};
    status = tlri_glue(surface, &polygons, &edge);
    if (def->cut_edges) *def->cut_edges = edge.cut_count;
    if (status >= 0) status = unify_winding(surface, &polygons);
    if (status >= 0 && !tlri_place_cells(surface, &polygons)) status = TLR_ERROR_MEMORY;
    tlri_polygons_destroy(&polygons);
    if (status != TLR_ERROR_ARGUMENT) return status < 0 ? status : tlri_finish_custom(surface);
    uint32_t base = def->first_number;
    return TLRI_FAIL_AT(
        def, edge.faces[2], status,
        "the edge between vertices %u and %u is shared by three faces: %u, %u and %u",
        edge.ends[0] + base, edge.ends[1] + base, edge.faces[0] + base, edge.faces[1] + base,
        edge.faces[2] + base);
}

tlr_status tlr_surface_create_mesh(const tlr_mesh_def *def, tlr_surface **surface) {
    tlr_mesh_def whole = TLR_MESH_DEF;
    tlr_status status = tlri_read_custom_def(&whole, def, &whole.error, &whole.culprit, surface);
    if (status < 0) return status;
    tlr_surface *made = tlri_surface_new(whole.allocator);
    return tlri_surface_return(made, build_from_mesh(&whole, made), surface, whole.error);
}

typedef struct owned_mesh {
    tlr_mesh mesh;
    tlr_allocator allocator;
    tlr_vector *vertices;
    uint32_t *first_index, *indices;
} owned_mesh;

/* Rebuilds adjacency from the mesh. Returns TLR_ERROR_UNSUPPORTED unless the steps are the same. */
static tlr_status check_reads_back(const tlr_surface *steps, const owned_mesh *owned) {
    uint32_t count = steps->info.cell_count, edge_count = steps->first_edge[count];
    for (tlr_cell cell = 0; cell < count; cell++) {
        const uint32_t *own = owned->indices + steps->first_edge[cell];
        if (tlri_degree(steps, cell) < 3) return TLR_ERROR_UNSUPPORTED;
        for (uint32_t i = 0; i < tlri_degree(steps, cell); i++) {
            for (uint32_t earlier = 0; earlier < i; earlier++) {
                if (own[earlier] == own[i]) return TLR_ERROR_UNSUPPORTED;
            }
        }
    }
    const tlri_polygons borrowed = {.vertices = {NULL, owned->mesh.vertex_count, 0},
                                    .indices = {owned->indices, edge_count, 0},
                                    .ends = {steps->first_edge + 1, count, 0}};
    tlr_surface *again = tlri_surface_new(&steps->allocator);
    tlr_status status = again ? tlri_glue(again, &borrowed, NULL) : TLR_ERROR_MEMORY;
    if (status == TLR_ERROR_ARGUMENT || (status >= 0 && !tlri_surface_equal(steps, again))) {
        status = TLR_ERROR_UNSUPPORTED;
    }
    tlr_surface_destroy(again);
    return status;
}

/* `steps` is an empty surface to work in. */
static tlr_status fill_mesh(const tlr_surface *surface, tlr_surface *steps, owned_mesh *owned) {
    tlr_status status = tlri_copy_steps(surface, steps);
    if (status < 0) return status;
    uint32_t count = surface->info.cell_count;
    owned->indices = tlri_number_corners(steps, &owned->mesh.vertex_count);
    status = owned->indices ? check_reads_back(steps, owned) : TLR_ERROR_MEMORY;
    if (status < 0) return status;
    owned->vertices = tlri_alloc(&owned->allocator, owned->mesh.vertex_count, sizeof(tlr_vector));
    owned->first_index =
        tlri_duplicate(&owned->allocator, steps->first_edge, count + 1, sizeof(uint32_t));
    if (!owned->vertices || !owned->first_index) return TLR_ERROR_MEMORY;
    for (uint32_t cell = 0, placed = 0; cell < count; cell++) {
        uint32_t *own = owned->indices + steps->first_edge[cell];
        for (uint32_t corner = 0; corner < tlri_degree(steps, cell); corner++) {
            if (own[corner] == placed)
                tlr_surface_corner(surface, cell, corner, &owned->vertices[placed++]);
        }
        reverse_winding(own, tlri_degree(steps, cell));
    }
    owned->mesh = (tlr_mesh){owned->mesh.vertex_count, count, owned->vertices, owned->first_index,
                             owned->indices};
    return TLR_OK;
}

tlr_status tlr_mesh_create(const tlr_surface *surface, const tlr_mesh **mesh, tlr_error *error) {
    if (mesh) *mesh = NULL;
    if (!surface || !mesh) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the surface or the result pointer is NULL");
    }
    if (!surface->info.flat && !surface->geometry.centres) {
        return TLRI_FAIL(error, TLR_ERROR_UNSUPPORTED, "a graph without positions has no mesh");
    }
    owned_mesh *owned = tlri_alloc_zero(&surface->allocator, 1, sizeof *owned);
    if (!owned) return TLRI_OUT_OF_MEMORY(error);
    owned->allocator = surface->allocator;
    tlr_surface *steps = tlri_surface_new(&surface->allocator);
    tlr_status status = steps ? fill_mesh(surface, steps, owned) : TLR_ERROR_MEMORY;
    tlr_surface_destroy(steps);
    if (status >= 0) {
        *mesh = &owned->mesh;
        return TLR_OK;
    }
    tlr_mesh_destroy(&owned->mesh);
    if (status == TLR_ERROR_MEMORY) return TLRI_OUT_OF_MEMORY(error);
    if (status == TLR_ERROR_LIMIT)
        return TLRI_FAIL(error, status, "there are too many cells for a mesh");
    return TLRI_FAIL(
        error, status,
        "no mesh has these steps: a cell has fewer than three distinct corners, or two "
        "edges have the same ends");
}

void tlr_mesh_destroy(const tlr_mesh *mesh) {
    if (!mesh) return;
    owned_mesh owned = *(const owned_mesh *)mesh;
    TLRI_FREE_ALL(&owned.allocator, owned.vertices, owned.first_index, owned.indices, (void *)mesh);
}
