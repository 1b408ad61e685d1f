/* Moves cells between the map's rows, the window and the lanes. */
#include "sight/fov/wedge/window.h"

#include "sight/fov/column_band.h"
#include "sight/fov/radius_table.h"
#include "world/buildings.h"

tlri_place tlri_window_place(const tlri_wedge_view *view, int32_t offset) {
    const tlri_wedge *wedge = view->wedge;
    int32_t index = offset + wedge->half.y * wedge->stride + wedge->half.x;
    return (tlri_place){view->request->at.x + index % wedge->stride - wedge->half.x,
                        view->request->at.y + index / wedge->stride - wedge->half.y};
}

#if TLRI_HAS_VECTORS

/* Each row is stored from its first column in use, which so lies at the start of a vector. */
TLRI_INLINE char *window_row(const tlri_wedge_view *view, int32_t y, size_t size) {
    const tlri_wedge *wedge = view->wedge;
    return (char *)view->window + (size_t)((y + wedge->half.y) * wedge->stride) * size;
}

TLRI_INLINE tlri_row_window rows_of_view(const tlri_wedge_view *view, size_t size) {
    return (tlri_row_window){window_row(view, 0, size), view->wedge->stride * (ptrdiff_t)size,
                             view->images->extent[view->reach]};
}

TLRI_VECTOR_CODE TLRI_INLINE void gather_lanes(const tlri_wedge_view *view, size_t size,
                                               tlri_lanes32 *lanes, uint32_t lane_count) {
    size_t first_column = (size_t)view->images->extent[view->reach].x * size;
    const char *middle = window_row(view, 0, size) + first_column;
    const tlri_lanes32 *offsets = view->images->offsets;
    for (const tlri_lanes32 *end = lanes + view->count; lanes < end; lanes++, offsets++) {
        TLRI_UNROLL(8)
        for (uint32_t i = 0; i < TLRI_LANES; i++) {
            uint32_t value = 0;
            if (i < lane_count) memcpy(&value, middle + offsets->lane[i] * (ptrdiff_t)size, size);
            *(volatile int32_t *)&lanes->lane[i] = (int32_t)value; /* faster than inserting */
        }
    }
}

TLRI_VECTOR_CODE TLRI_INLINE void gather_window(const tlri_wedge_view *view, size_t size,
                                                tlri_lanes32 *lanes) {
    if (view->wedge->lattice->degree == 4) {
        gather_lanes(view, size, lanes, 8);
    } else {
        gather_lanes(view, size, lanes, 6);
    }
}

TLRI_VECTOR_CODE void tlri_gather_layer(const tlri_wedge_view *view, const void *layer, size_t size,
                                        tlri_lanes32 *lanes) {
    tlri_copy_layer_rows(view->request, rows_of_view(view, size), layer, size);
    if (size == sizeof(int32_t)) {
        gather_window(view, sizeof(int32_t), lanes);
    } else {
        gather_window(view, sizeof(int16_t), lanes);
    }
}

/* Fills the window from a test of each cell, and gathers it unless no cell has passed. */
TLRI_VECTOR_CODE TLRI_INLINE bool gather_cells(const tlri_wedge_view *view,
                                               bool (*test)(const tlri_flat_rule *, tlr_cell),
                                               tlri_lanes32 *lanes) {
    const tlri_flat_rule rule = view->rule;
    const tlr_surface *surface = rule.world->surface;
    tlri_offset extent = view->images->extent[view->reach];
    tlr_coords at = view->request->at;
    bool is_inside = at.x >= extent.x && at.x + extent.x < surface->info.width;
    uint32_t any = 0;
    for (int32_t y = -extent.y; y <= extent.y; y++) {
        uint32_t *row = (uint32_t *)window_row(view, y, sizeof *row) + extent.x;
        tlr_cell middle = tlri_cell_at(surface, (tlri_place){at.x, at.y + y}, at.level);
        for (int32_t x = -extent.x; middle != TLR_NO_CELL && x <= extent.x; x++) {
            tlr_cell cell = is_inside
                                ? middle + (tlr_cell)x
                                : tlri_cell_at(surface, (tlri_place){at.x + x, at.y + y}, at.level);
            if (cell != TLR_NO_CELL) any |= row[x] = (cell + 1) * test(&rule, cell);
        }
    }
    if (any) gather_window(view, sizeof(int32_t), lanes);
    return any;
}

TLRI_INLINE bool has_own_low_wall(const tlri_flat_rule *rule, tlr_cell cell) {
    return tlri_flat_cell_has_low_wall(rule->world, cell);
}

TLRI_INLINE bool has_low_wall_in_reach(const tlri_flat_rule *rule, tlr_cell cell) {
    return tlri_low_wall_may_reach(rule->world, cell);
}

TLRI_VECTOR_CODE bool tlri_gather_low_walls(const tlri_wedge_view *view, tlri_lanes32 *lanes) {
    if (!view->rule.world->low_walls.count) return false;
    return view->rule.holes && view->request->at.level
               ? gather_cells(view, has_low_wall_in_reach, lanes)
               : gather_cells(view, has_own_low_wall, lanes);
}

TLRI_INLINE bool has_something_below(const tlri_flat_rule *rule, tlr_cell cell) {
    const tlr_world *world = rule->world;
    for (int32_t drop = 0; tlri_bit(rule->holes, cell);) {
        cell = tlri_cell_below(world, cell), drop += world->storeys.height;
        if (tlri_elevation(world, cell) > drop) return true;
        if (rule->has_objects &&
            (tlri_first_feature(world, cell) || tlri_first_span(world->spans, cell)))
            return true;
    }
    return false;
}

TLRI_VECTOR_CODE bool tlri_gather_holes(const tlri_wedge_view *view, tlri_lanes32 *lanes) {
    return view->rule.holes && view->request->at.level &&
           gather_cells(view, has_something_below, lanes);
}

TLRI_VECTOR_CODE void tlri_gather_flags(tlri_wedge_view *view) {
    const tlr_surface_info *info = &view->request->world->surface->info;
    tlri_offset extent = view->images->extent[view->reach];
    tlr_coords at = view->request->at;
    view->meets_border = (!info->wraps_x && TLRI_MIN(at.x, info->width - 1 - at.x) < extent.x) ||
                         (!info->wraps_y && TLRI_MIN(at.y, info->height - 1 - at.y) < extent.y);
    if (!view->meets_border && !view->rule.walls && !view->rule.edges) {
        memset(view->flags, 0, view->count * sizeof *view->flags);
        return;
    }
    tlri_load_flag_rows(view->request, rows_of_view(view, 1));
    gather_window(view, 1, view->flags);
}

/* Reads and clears the marks of `count` columns, at most 64. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_fov_row take_marks(uint8_t *marks, int32_t count) {
    const tlri_reg hidden = tlri_reg_broadcast8(TLRI_MARK_ABOVE);
    const tlri_reg lit = tlri_reg_broadcast8(TLRI_MARK_ABOVE | TLRI_MARK_LIT);
    tlri_fov_row row = {0, 0};
    for (int32_t i = 0; i < count; i += TLRI_REG_BYTES) {
        tlri_reg bytes = tlri_reg_load(marks + i);
        tlri_reg_store(marks + i, tlri_reg_zero());
        row.bits |= (uint64_t)tlri_reg_mask8(tlri_reg_greater8(bytes, hidden)) << i;
        row.in_sight |= (uint64_t)tlri_reg_mask8(tlri_reg_greater8(bytes, lit)) << i;
    }
    return row;
}

/* Stores a narrow view that crosses no seam as one block. */
TLRI_VECTOR_CODE TLRI_INLINE bool store_marks_as_block(const tlri_wedge_view *view,
                                                       tlri_offset extent, tlri_fov_row *rows,
                                                       tlri_fov_result *seen) {
    const tlr_surface_info *info = &view->request->world->surface->info;
    tlr_coords at = view->request->at;
    int32_t west = TLRI_MIN(extent.x, at.x), east = TLRI_MIN(extent.x, info->width - 1 - at.x);
    int32_t up = TLRI_MIN(extent.y, at.y), down = TLRI_MIN(extent.y, info->height - 1 - at.y);
    if ((info->wraps_x && TLRI_MIN(west, east) < extent.x) || west + east >= TLRI_BLOCK_COLUMNS ||
        (info->wraps_y && TLRI_MIN(up, down) < extent.y) || up + down >= TLRI_RADIUS_ROWS) {
        return false;
    }
    const ptrdiff_t stride = view->wedge->stride;
    uint8_t *marks = view->marks - up * stride - west;
    tlri_fov_block block = {rows, (size_t)(up + 1 + down),
                            view->request->viewer - (tlr_cell)(up * info->width + west),
                            (uint32_t)info->width, (uint32_t)(west + 1 + east)};
    for (size_t i = 0; i < block.row_count; i++, marks += stride)
        rows[i] = take_marks(marks, west + 1 + east);
    if (!tlri_fov_put_block(seen, block)) tlri_fov_add_rows(seen, block, 0);
    return true;
}

TLRI_VECTOR_CODE void tlri_store_marks(const tlri_wedge_view *view, tlri_fov_row *rows,
                                       tlri_fov_result *seen) {
    tlri_offset extent = view->images->extent[view->reach];
    if (store_marks_as_block(view, extent, rows, seen)) return;
    for (int32_t x = -extent.x; x <= extent.x; x += 64) {
        int32_t count = TLRI_MIN(extent.x + 1 - x, 64);
        tlri_band band = tlri_band_at(view->request, x, 0, count - 1);
        for (int32_t y = -extent.y; y <= extent.y; y++) {
            tlri_fov_row row = take_marks(view->marks + y * view->wedge->stride + x, count);
            if (!row.bits) continue;
            tlri_band_store(band, seen, tlri_row_start(view->request, y), row.bits, row.in_sight);
        }
    }
}

#endif
