/* A surface as an ArrayMesh: a fan of triangles for each cell. */
#include <math.h>
#include <tilelore/surface_geometry.h>

#include "extras.h"

/* Godot's Mesh.ArrayType and Mesh.PrimitiveType. */
enum { VERTEX = 0, NORMAL = 1, COLOR = 3, UV = 4, INDEX = 12, ARRAY_COUNT = 13, TRIANGLES = 3 };

typedef struct colour {
    float red, green, blue, alpha;
} colour;

typedef struct mesh_arrays {
    gd_vector3 *vertices, *normals;
    colour *colours; /* may be NULL */
    gd_vector2 *uvs;
    int32_t *indices;
    int32_t vertex_count, index_count;
} mesh_arrays;

/* Newell's method. The corners run clockwise as seen from outside, as Godot's front faces do. */
static gd_vector3 normal_of(const tlr_vector *corners, uint32_t count) {
    tlr_vector sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        tlr_vector a = corners[(i + 1) % count], b = corners[i];
        sum.x += (a.y - b.y) * (a.z + b.z);
        sum.y += (a.z - b.z) * (a.x + b.x);
        sum.z += (a.x - b.x) * (a.y + b.y);
    }
    double length = sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z);
    if (length == 0) return (gd_vector3){0, 1, 0};
    return (gd_vector3){(float)(sum.x / length), (float)(sum.y / length), (float)(sum.z / length)};
}

static tlr_status add_cell(mesh_arrays *mesh, const tlr_surface *surface, tlr_cell cell,
                           const colour *colours) {
    tlr_vector corners[TLR_MAX_DEGREE];
    uint32_t count = tlr_surface_degree(surface, cell);
    for (uint32_t i = 0; i < count; i++) {
        tlr_status status = tlr_surface_corner(surface, cell, i, &corners[i]);
        if (status < 0) return status;
    }
    gd_vector3 normal = normal_of(corners, count);
    int32_t first = mesh->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        int32_t at = mesh->vertex_count++;
        mesh->vertices[at] =
            (gd_vector3){(float)corners[i].x, (float)corners[i].y, (float)corners[i].z};
        mesh->normals[at] = normal;
        mesh->uvs[at] = (gd_vector2){(float)cell, 0};
        if (colours) mesh->colours[at] = colours[cell];
        if (i < 2) continue;
        int32_t *triangle = mesh->indices + mesh->index_count;
        triangle[0] = first, triangle[1] = at - 1, triangle[2] = at;
        mesh->index_count += 3;
    }
    return TLR_OK;
}

static tlr_status fill_arrays(const tlr_surface *surface, const colour *colours,
                              gd_variant *arrays) {
    uint32_t cells = tlr_surface_describe(surface)->cell_count;
    size_t vertices = 0, indices = 0;
    for (tlr_cell cell = 0; cell < cells; cell++) {
        uint32_t degree = tlr_surface_degree(surface, cell);
        vertices += degree, indices += degree > 2 ? 3 * (degree - 2) : 0;
    }
    if (!indices) return TLR_ERROR_UNSUPPORTED;
#define MAKE(slot, type, count) gd_make_array(&arrays[slot], GD_TYPE(type), GD_TYPE(NIL), count)
    mesh_arrays mesh = {.vertices = MAKE(VERTEX, PACKED_VECTOR3_ARRAY, vertices),
                        .normals = MAKE(NORMAL, PACKED_VECTOR3_ARRAY, vertices),
                        .colours = colours ? MAKE(COLOR, PACKED_COLOR_ARRAY, vertices) : NULL,
                        .uvs = MAKE(UV, PACKED_VECTOR2_ARRAY, vertices),
                        .indices = MAKE(INDEX, PACKED_INT32_ARRAY, indices)};
    if (!mesh.vertices || !mesh.normals || !mesh.uvs || !mesh.indices || (colours && !mesh.colours))
        return TLR_ERROR_MEMORY;
    tlr_status status = TLR_OK;
    for (tlr_cell cell = 0; cell < cells && status >= 0; cell++)
        status = add_cell(&mesh, surface, cell, colours);
    return status;
}

tlr_status tlg_world_to_array_mesh(tlg_call *call, const tlr_surface *surface, const gd_any *colors,
                                   gd_array_mesh *mesh) {
    bool has_colours = gd_type_of(colors) != GD_TYPE(NIL);
    if (has_colours && gd_type_of(colors) != GD_TYPE(PACKED_COLOR_ARRAY))
        tlg_fail(call, TLR_ERROR_ARGUMENT, "colors must be a PackedColorArray");
    else if (has_colours)
        tlg_expect_length(call, gd_length(colors), tlr_surface_describe(surface)->cell_count);
    if (call->has_failed) return call->status;
    gd_pool pool = {0};
    gd_variant *list = gd_temporary(&pool);
    gd_variant *arrays = gd_make_array(list, GD_TYPE(ARRAY), GD_TYPE(NIL), ARRAY_COUNT);
    tlr_status status = arrays ? fill_arrays(surface, gd_items(colors), arrays) : TLR_ERROR_MEMORY;
    if (status >= 0) {
        gd.variant_new_copy(mesh, gd_new(&pool, "ArrayMesh"));
        GD_CALL(&pool, mesh, "add_surface_from_arrays", gd_int(&pool, TRIANGLES), list);
    }
    gd_drain(&pool);
    return status;
}
