/* The surface of a box: a tube of rings, closed by a lid at each end. */
#include "surface/north.h"
#include "surface/shapes/shapes.h"

typedef struct box {
    tlri_polygons *polygons;
    tlr_pattern pattern;
    tlri_position edges;
    tlri_plane spacing;
    uint32_t girth; /* the edges of a ring */
} box;

/* A point that lies `x` and `z` half edges from the front left, at the height of a ring. */
static void add_point(const box *shape, int64_t x, int64_t ring, int64_t z) {
    tlri_add_vertex(shape->polygons,
                    (tlri_vector){(x - shape->edges.x) * shape->spacing.x / 2,
                                  (shape->edges.y - 2 * ring) * shape->spacing.y / 2,
                                  (shape->edges.z - z) * shape->spacing.x / 2});
}

static bool is_staggered(const box *shape, int32_t row) {
    return shape->pattern != TLR_SQUARE && row % 2;
}

/* From the front left corner, eastward. */
static void add_ring(const box *shape, int32_t ring) {
    int64_t width = 2 * (int64_t)shape->edges.x, depth = 2 * (int64_t)shape->edges.z;
    bool staggered = is_staggered(shape, ring) && ring < shape->edges.y;
    for (int side = 0; side < 4; side++) {
        for (int64_t step = 0; step < (side % 2 ? depth : width); step += 2) {
            /* A triangle must not cut the box's edge, so a vertex stays on it. */
            int64_t along = step + (staggered && (step > 0 || shape->pattern == TLR_HEX));
            int64_t x[] = {along, width, width - along, 0}, z[] = {0, along, depth, depth - along};
            add_point(shape, x[side], ring, z[side]);
        }
    }
}

/* A row of the lid on a ring, counted from the front. Adds its inner vertices. */
static tlri_row lid_row(const box *shape, int32_t ring, int32_t row) {
    uint32_t rim = (uint32_t)ring * shape->girth, width = (uint32_t)shape->edges.x;
    tlri_row made = {.first = rim + (shape->girth - (uint32_t)row) % shape->girth,
                     .last = rim + width + (uint32_t)row,
                     .stride = row == shape->edges.z ? -1 : 1,
                     .edge_count = width};
    if (row == 0 || row == shape->edges.z) {
        made.second = made.first + (uint32_t)made.stride;
        return made;
    }
    bool staggered = is_staggered(shape, row);
    made.second = (uint32_t)shape->polygons->vertices.count;
    made.edge_count += staggered;
    for (int64_t i = 1; i < made.edge_count; i++) {
        add_point(shape, 2 * i - staggered, ring, 2 * (int64_t)row);
    }
    return made;
}

static void add_lid(const box *shape, int32_t ring) {
    int32_t depth = shape->edges.z;
    tlri_row upper = lid_row(shape, ring, ring ? 0 : depth);
    for (int32_t row = 1; row <= depth && !shape->polygons->failed; row++) {
        tlri_row lower = lid_row(shape, ring, ring ? row : depth - row);
        tlri_join_rows(shape->polygons, shape->pattern, upper, lower);
        upper = lower;
    }
}

static tlri_row side_row(const box *shape, int32_t ring) {
    return tlri_ring_row((uint32_t)ring * shape->girth, shape->girth,
                         is_staggered(shape, ring) ? TLRI_ROW_SPAN / 2 / shape->girth : 0);
}

void tlri_add_box(tlri_polygons *polygons, tlr_pattern pattern, tlri_position edges,
                  tlri_plane spacing) {
    box shape = {polygons, pattern, edges, spacing, 2 * (uint32_t)(edges.x + edges.z)};
    for (int32_t ring = 0; ring <= edges.y && !polygons->failed; ring++) {
        add_ring(&shape, ring);
    }
    add_lid(&shape, 0);
    for (int32_t ring = 0; ring < edges.y && !polygons->failed; ring++) {
        tlri_join_rows(polygons, pattern, side_row(&shape, ring), side_row(&shape, ring + 1));
    }
    add_lid(&shape, edges.y);
}

tlr_status tlri_build_block(tlr_surface *surface, tlr_error *error) {
    const tlr_surface_def *def = &surface->def;
    tlr_status status = tlri_check_length("width", def->width, error);
    if (status >= 0) status = tlri_check_length("height", def->height, error);
    if (status >= 0) status = tlri_check_length("depth", def->depth, error);
    if (status < 0) return status;
    tlri_position edges = {def->width, def->height, def->depth};
    if (def->pattern == TLR_TRIANGLE) edges.x = (edges.x + 1) / 2, edges.z = (edges.z + 1) / 2;
    tlri_vector size = tlri_widen(edges);
    int64_t squares = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
    status = tlri_check_cell_count(def->pattern == TLR_TRIANGLE ? 2 * squares : squares, error);
    if (status < 0) return status;

    int64_t unit = tlri_unit_for(size.x + size.y + size.z);
    tlri_plane spacing = tlri_row_spacing(def->pattern, unit);
    tlri_polygons polygons = {.allocator = &surface->allocator};
    tlri_add_box(&polygons, def->pattern, edges, spacing);
    status = tlri_close_shape(surface, &polygons, tlri_centroid);
    if (status < 0) return status;
    surface->geometry.scale = 1.0 / (double)unit;
    surface->is_lattice = def->pattern == TLR_SQUARE;

    /* Latitude is that of the cube that the box was stretched from. */
    for (tlr_cell cell = 0; cell < surface->info.cell_count; cell++) {
        tlri_vector at = tlri_scaled(tlri_widen(surface->geometry.centres[cell]), 1 << 28, 1);
        surface->latitudes[cell] = tlri_latitude_of((tlri_vector){
            at.x / (size.x * spacing.x), at.y / (size.y * spacing.y), at.z / (size.z * spacing.x)});
    }
    return TLR_OK;
}
