/*
 * Reads and writes Wavefront OBJ meshes. Faces are cells; normals, textures and groups are skipped.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/custom_surface.h"
#include "io/mesh_repair.h"

#define OWN_HEADING "# A tilelore surface."

typedef struct mesh_text {
    tlri_lines lines;
    tlri_raw_mesh raw;
    size_t index_count;
    size_t vertex_capacity, index_capacity, first_capacity, line_capacity;
} mesh_text;

static tlr_status read_vertex(mesh_text *mesh, tlri_text rest) {
    if (!tlri_make_room(&mesh->raw.vertices, mesh->raw.vertex_count, &mesh->vertex_capacity,
                        sizeof(tlr_vector)))
        return TLRI_NO_MEMORY(mesh->lines.source->error);
    return tlri_take_vector(&mesh->lines, &rest, "", &mesh->raw.vertices[mesh->raw.vertex_count++]);
}

/* A negative number counts back from the last vertex so far. A positive one may look ahead. */
static tlr_status read_index(mesh_text *mesh, tlri_text word) {
    tlri_text rest = word;
    int64_t number;
    if (!tlri_parse_integer(tlri_take_until(&rest, '/'), &number))
        return TLRI_BAD_LINE(&mesh->lines, "'%.*s' is not a vertex's number", TLRI_QUOTE(word));
    int64_t index = number < 0 ? (int64_t)mesh->raw.vertex_count + number : number - 1;
    if (index < 0 || index >= UINT32_MAX)
        return TLRI_BAD_LINE(&mesh->lines, "there is no vertex %.*s: vertices count from 1",
                             TLRI_QUOTE(word));
    if (!tlri_make_room(&mesh->raw.indices, mesh->index_count, &mesh->index_capacity,
                        sizeof(uint32_t)))
        return TLRI_NO_MEMORY(mesh->lines.source->error);
    mesh->raw.indices[mesh->index_count++] = (uint32_t)index;
    return TLR_OK;
}

static tlr_status read_face(mesh_text *mesh, tlri_text rest) {
    if (!tlri_make_room(&mesh->raw.first_index, mesh->raw.face_count + 1, &mesh->first_capacity,
                        sizeof(uint32_t)) ||
        !tlri_make_room(&mesh->raw.face_lines, mesh->raw.face_count, &mesh->line_capacity,
                        sizeof(size_t)))
        return TLRI_NO_MEMORY(mesh->lines.source->error);
    mesh->raw.face_lines[mesh->raw.face_count] = mesh->lines.number;
    mesh->raw.first_index[mesh->raw.face_count++] = (uint32_t)mesh->index_count;
    tlr_status status = TLR_OK;
    for (tlri_text word; status >= 0 && tlri_take_word(&rest, "", &word);) {
        if (tlri_text_is(word, "\\") && tlri_next_nonblank_line(&mesh->lines, '#'))
            rest = mesh->lines.line;
        else
            status = read_index(mesh, word);
    }
    mesh->raw.first_index[mesh->raw.face_count] = (uint32_t)mesh->index_count;
    if (status >= 0 &&
        (mesh->raw.face_count > TLR_MAX_STORED_CELLS || mesh->index_count >= UINT32_MAX))
        return TLRI_REFUSE_AT(mesh->lines.source, mesh->lines.number, TLR_ERROR_LIMIT,
                              "the mesh is too large: the limit is 2^26 faces");
    return status;
}

/* One attempt to make a surface of the faces. */
typedef struct mesh_surface {
    tlr_status status;
    tlr_surface *surface;
    uint32_t pieces, cut_edges;
    size_t bad_line;
} mesh_surface;

static mesh_surface make_surface(const tlri_loading *loading, const tlri_raw_mesh *mesh) {
    mesh_surface made = {0};
    uint32_t culprit = TLR_NO_CULPRIT;
    tlr_mesh_def def = TLR_MESH_DEF;
    def.vertex_count = (uint32_t)mesh->vertex_count;
    def.face_count = (uint32_t)mesh->face_count;
    def.vertices = mesh->vertices ? mesh->vertices : &(tlr_vector){0, 0, 0};
    def.first_index = mesh->first_index;
    def.indices = mesh->indices ? mesh->indices : &culprit;
    def.first_number = 1;
    def.allocator = loading->options->allocator;
    def.error = loading->source.error;
    def.culprit = &culprit;
    def.cut_edges = &made.cut_edges;
    made.status = tlr_surface_create_mesh(&def, &made.surface);
    if (made.status >= 0) made.pieces = tlr_surface_topology(made.surface)->pieces;
    if (culprit < mesh->face_count) made.bad_line = mesh->face_lines[culprit];
    return made;
}

/*
 * Exporters repeat a vertex wherever its normal or texture changes, which parts faces that touch.
 * This merges such vertices, and keeps the result if it has fewer pieces.
 */
static mesh_surface join_pieces(const tlri_loading *loading, tlri_raw_mesh *mesh,
                                mesh_surface apart) {
    size_t merged;
    mesh_surface joined = {.status = TLR_ERROR_MEMORY};
    if (!tlri_weld_vertices(mesh, &merged))
        (void)TLRI_NO_MEMORY(loading->source.error);
    else if (merged)
        joined = make_surface(loading, mesh);
    else
        return apart;
    bool is_better = joined.status >= 0 && joined.pieces < apart.pieces;
    if (is_better)
        tlri_note(loading->details, "%zu vertices are merged with others at the same position",
                  merged);
    bool takes_joined = is_better || joined.status == TLR_ERROR_MEMORY;
    tlr_surface_destroy(takes_joined ? apart.surface : joined.surface);
    return takes_joined ? joined : apart;
}

static void report_repairs(tlri_details *details, const tlri_raw_mesh *mesh,
                           const mesh_surface *made) {
    if (mesh->dropped)
        tlri_warn(
            details,
            "a face of no area is left out, and gets no cell number (%zu in all, the first in "
            "line %zu)",
            mesh->dropped, mesh->first_dropped_line);
    if (made->cut_edges)
        tlri_warn(details,
                  "an edge that three faces or more share is a boundary, which no step "
                  "crosses (%u in all)",
                  made->cut_edges);
    if (made->pieces > 1)
        tlri_note(details,
                  "the mesh is in %u pieces: faces join only where they share a whole edge",
                  made->pieces);
}

/* A mesh that tilelore wrote is exact, even where its cells have no area or its pieces touch. */
static tlr_status create_mesh_world(tlri_loading *loading, tlri_raw_mesh *mesh) {
    bool is_own = strncmp(loading->source.bytes, OWN_HEADING, strlen(OWN_HEADING)) == 0;
    if (!is_own) tlri_drop_empty_faces(mesh);
    if (!mesh->face_count)
        return TLRI_REFUSE_AT(&loading->source, 0, TLR_ERROR_FORMAT, "the file has no faces%s",
                              mesh->dropped ? " with an area"
                                            : ", which are lines such as 'f 1 2 3'");
    mesh_surface made = make_surface(loading, mesh);
    if (made.pieces > 1 && !is_own) made = join_pieces(loading, mesh, made);
    report_repairs(loading->details, mesh, &made);
    return tlri_loading_create_on(loading, made.status, made.surface, made.bad_line);
}

tlr_status tlri_read_wavefront(tlri_loading *loading) {
    mesh_text mesh = {0};
    bool has_other_lines = tlri_has_user_comment(&loading->source);
    tlr_status status = tlri_lines_start(&mesh.lines, &loading->source);
    while (status >= 0 && tlri_next_nonblank_line(&mesh.lines, '#')) {
        tlri_text keyword, rest;
        status = tlri_take_key(&mesh.lines, "v f", &keyword, &rest);
        if (tlri_text_is(keyword, "v")) status = read_vertex(&mesh, rest);
        if (tlri_text_is(keyword, "f")) status = read_face(&mesh, rest);
        has_other_lines |= !tlri_text_is(keyword, "v") && !tlri_text_is(keyword, "f");
    }
    if (has_other_lines)
        tlri_note_unread(loading->details, "all but vertices and faces: normals, texture "
                                           "coordinates, materials, groups and comments");
    if (status >= 0) status = create_mesh_world(loading, &mesh.raw);
    free(mesh.raw.vertices);
    free(mesh.raw.indices);
    free(mesh.raw.first_index);
    free(mesh.raw.face_lines);
    return status;
}

tlr_status tlri_write_wavefront(const tlr_world *world, FILE *file, tlr_error *error) {
    const tlr_mesh *mesh;
    tlr_status status = tlr_mesh_create(tlr_world_surface(world), &mesh, error);
    if (status < 0) return status;
    (void)fputs(OWN_HEADING " The first face is cell 0.\n", file);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        (void)fputc('v', file);
        tlri_write_vector(file, mesh->vertices[vertex]);
        (void)fputc('\n', file);
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        (void)fputc('f', file);
        for (uint32_t at = mesh->first_index[face]; at < mesh->first_index[face + 1]; at++)
            (void)fprintf(file, " %" PRIu32, mesh->indices[at] + 1);
        (void)fputc('\n', file);
    }
    tlr_mesh_destroy(mesh);
    return TLR_OK;
}
