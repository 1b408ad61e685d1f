/* Sizes, and the rows of vertices that closed shapes are made from. */
#include "surface/shapes/shapes.h"

tlr_status tlri_check_length(const char *name, int32_t length, tlr_error *error) {
    if (length < 1) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the %s must be at least 1, not %d", name,
                         length);
    }
    if (length <= 1 << 20) return TLR_OK;
    return TLRI_FAIL(error, TLR_ERROR_LIMIT, "a %s of %d is past the limit of 2^20", name, length);
}

tlr_status tlri_check_cell_count(int64_t count, tlr_error *error) {
    if (count <= TLR_MAX_STORED_CELLS) return TLR_OK;
    return TLRI_FAIL(error, TLR_ERROR_LIMIT,
                     "about %lld cells is more than the limit of 2^26 for a shape that is not flat",
                     (long long)count);
}

int64_t tlri_unit_for(int64_t reach) {
    int64_t unit = 1 << 14;
    while (unit * reach > TLRI_SPACE_REACH / 2) unit /= 2;
    return unit;
}

tlri_plane tlri_row_spacing(tlr_pattern pattern, int64_t unit) {
    int64_t root_three = tlri_sqrt((uint64_t)(3 * unit * unit));
    if (pattern == TLR_HEX) return (tlri_plane){unit, root_three / 2};
    if (pattern == TLR_TRIANGLE) return (tlri_plane){root_three, unit * 3 / 2};
    return (tlri_plane){unit, unit};
}

tlri_row tlri_ring_row(uint32_t first, uint32_t edge_count, int64_t shift) {
    return (tlri_row){first, first + 1, first, 1, edge_count, shift};
}

static uint32_t vertex_of(const tlri_row *row, uint32_t index) {
    if (index == 0) return row->first;
    if (index == row->edge_count) return row->last;
    return row->second + (index - 1) * (uint32_t)row->stride;
}

static int64_t middle_of(const tlri_row *row, uint32_t edge) {
    if (edge >= row->edge_count) return INT64_MAX;
    return row->shift + (2 * (int64_t)edge + 1) * (TLRI_ROW_SPAN / 2) / row->edge_count;
}

/* Each edge of either row is the base of one triangle, in the order of their middles. */
static void join_by_triangles(tlri_polygons *polygons, const tlri_row *upper,
                              const tlri_row *lower) {
    uint32_t above = 0, below = 0;
    while (above < upper->edge_count || below < lower->edge_count) {
        uint32_t lower_left = vertex_of(lower, below);
        bool points_down = middle_of(upper, above) <= middle_of(lower, below);
        tlri_add_index(polygons, vertex_of(upper, above));
        tlri_add_index(polygons,
                       points_down ? vertex_of(upper, ++above) : vertex_of(lower, ++below));
        tlri_add_index(polygons, lower_left);
        tlri_end_face(polygons);
    }
}

/* The row's vertex that is nearest to `part` / `whole` of the way along. */
static uint32_t nearest_index(const tlri_row *row, uint32_t part, uint32_t whole) {
    return (uint32_t)(((uint64_t)part * row->edge_count + whole / 2) / whole);
}

/* Each edge of the shorter row has one cell. */
static void join_by_squares(tlri_polygons *polygons, const tlri_row *upper, const tlri_row *lower) {
    uint32_t count = TLRI_MIN(upper->edge_count, lower->edge_count), above = 0, below = 0;
    for (uint32_t cell = 1; cell <= count; cell++) {
        uint32_t above_end = nearest_index(upper, cell, count);
        uint32_t below_end = nearest_index(lower, cell, count);
        for (uint32_t i = above; i <= above_end; i++) tlri_add_index(polygons, vertex_of(upper, i));
        for (uint32_t i = below_end + 1; i > below; i--) {
            tlri_add_index(polygons, vertex_of(lower, i - 1));
        }
        tlri_end_face(polygons);
        above = above_end;
        below = below_end;
    }
}

void tlri_join_rows(tlri_polygons *polygons, tlr_pattern pattern, tlri_row upper, tlri_row lower) {
    (pattern == TLR_SQUARE ? join_by_squares : join_by_triangles)(polygons, &upper, &lower);
}
