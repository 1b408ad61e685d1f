#include "io/mesh_repair.h"

#include <math.h>
#include <stdlib.h>

static tlr_vector difference(tlr_vector to, tlr_vector from) {
    return (tlr_vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

/* Whether two products are equal, but for the rounding of their factors. */
static bool nearly_equal(double one, double other) {
    return fabs(one - other) <= 1e-12 * (fabs(one) + fabs(other));
}

static bool are_parallel(tlr_vector a, tlr_vector b) {
    return nearly_equal(a.x * b.y, a.y * b.x) && nearly_equal(a.y * b.z, a.z * b.y) &&
           nearly_equal(a.z * b.x, a.x * b.z);
}

/* Whether each triangle of the fan from the first corner has its corners in line. */
static bool has_no_area(const tlri_raw_mesh *mesh, const uint32_t *corners, size_t count) {
    for (size_t at = 0; at < count; at++)
        if (corners[at] >= mesh->vertex_count) return false;
    for (size_t at = 2; at < count; at++) {
        tlr_vector first = mesh->vertices[corners[0]];
        if (!are_parallel(difference(mesh->vertices[corners[at - 1]], first),
                          difference(mesh->vertices[corners[at]], first)))
            return false;
    }
    return true;
}

void tlri_drop_empty_faces(tlri_raw_mesh *mesh) {
    size_t kept = 0;
    for (size_t face = 0, start = 0, used = 0; face < mesh->face_count; face++) {
        size_t end = mesh->first_index[face + 1], first = used;
        if (end - start >= 3 && has_no_area(mesh, mesh->indices + start, end - start)) {
            if (!mesh->dropped++) mesh->first_dropped_line = mesh->face_lines[face];
        } else {
            for (size_t at = start; at < end; at++)
                if (used == first || mesh->indices[at] != mesh->indices[used - 1])
                    mesh->indices[used++] = mesh->indices[at];
            if (used > first + 1 && mesh->indices[used - 1] == mesh->indices[first]) used--;
            mesh->face_lines[kept++] = mesh->face_lines[face];
            mesh->first_index[kept] = (uint32_t)used;
        }
        start = end;
    }
    mesh->face_count = kept;
}

typedef struct numbered_vertex {
    tlr_vector position;
    uint32_t number;
} numbered_vertex;

static int compare_positions(const tlr_vector *a, const tlr_vector *b) {
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->z > b->z) - (a->z < b->z);
}

static int compare_vertices(const void *one, const void *other) {
    const numbered_vertex *a = one, *b = other;
    int order = compare_positions(&a->position, &b->position);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

bool tlri_weld_vertices(tlri_raw_mesh *mesh, size_t *merged) {
    numbered_vertex *sorted = calloc(mesh->vertex_count, sizeof *sorted);
    uint32_t *replacements = calloc(mesh->vertex_count, sizeof *replacements);
    bool has_memory = sorted && replacements;
    *merged = 0;
    if (has_memory) {
        for (size_t at = 0; at < mesh->vertex_count; at++)
            sorted[at] = (numbered_vertex){mesh->vertices[at], (uint32_t)at};
        qsort(sorted, mesh->vertex_count, sizeof *sorted, compare_vertices);
        for (size_t at = 0, first = 0; at < mesh->vertex_count; at++) {
            if (compare_positions(&sorted[at].position, &sorted[first].position)) first = at;
            replacements[sorted[at].number] = sorted[first].number;
            *merged += at != first;
        }
        for (size_t at = 0; at < mesh->first_index[mesh->face_count]; at++)
            mesh->indices[at] = replacements[mesh->indices[at]];
    }
    free(sorted);
    free(replacements);
    return has_memory;
}
