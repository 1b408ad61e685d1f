/*
 * The part of a field of view that lies on other storeys. It tests a line of sight to each cell
 * within the radius and the cone, level by level, and stops at the first floor that has no hole
 * within reach.
 */
#include "sight/fov/request.h"
#include "sight/los.h"
#include "sight/ray/axis_interval.h"
#include "sight/ray/chart.h"
#include "sight/storeys/storeys.h"
#include "world/buildings.h"

typedef struct reach_box {
    tlri_axis_interval columns, rows;
} reach_box;

static reach_box box_within_reach(const tlri_fov_request *request) {
    const tlr_surface_info *info = &request->world->surface->info;
    tlr_coords at = request->at;
    int64_t reach = tlri_rows_within_radius(request->world->surface, request->radius);
    return (reach_box){tlri_axis_interval_around(at.x, at.x, reach, info->width, info->wraps_x),
                       tlri_axis_interval_around(at.y, at.y, reach, info->height, info->wraps_y)};
}

typedef struct storey_view {
    tlr_query *query;
    const tlri_fov_request *request;
    tlri_flat_rule rule;
    tlri_cone_edges cone; /* unset if the cone is full */
    reach_box box;
    tlri_fov_result *seen;
} storey_view;

/* Up to 64 columns of one row of the box, which cross no seam. */
typedef struct box_run {
    tlr_coords first;
    int32_t count;
    int32_t next_column, next_row; /* within the box */
} box_run;

/* Moves to the next run of a level, starting from a zeroed one. Returns false after the last. */
static bool next_box_run(const storey_view *view, int32_t level, box_run *run) {
    const tlr_surface_info *info = &view->rule.world->surface->info;
    const reach_box *box = &view->box;
    if (run->next_column == box->columns.count) run->next_column = 0, run->next_row++;
    if (run->next_row == box->rows.count) return false;
    int32_t x = box->columns.first + run->next_column, y = box->rows.first + run->next_row;
    run->first = (tlr_coords){x - (x >= info->width ? info->width : 0),
                              y - (y >= info->height ? info->height : 0), level};
    run->count =
        TLRI_MIN(TLRI_MIN(box->columns.count - run->next_column, info->width - run->first.x), 64);
    run->next_column += run->count;
    return true;
}

static tlr_cell first_cell_of_run(const storey_view *view, const box_run *run) {
    return tlri_cell_at(view->rule.world->surface, (tlri_place){run->first.x, run->first.y},
                        run->first.level);
}

static bool floor_has_holes(const storey_view *view, int32_t level) {
    for (box_run run = {0}; next_box_run(view, level, &run);) {
        uint64_t first = first_cell_of_run(view, &run), end = first + (uint64_t)run.count;
        if (tlri_next_bit(view->rule.holes, first, end) < end) return true;
    }
    return false;
}

/* A bit for each cell of a run that lies within the radius and the cone. */
static uint64_t targets_of_run(const storey_view *view, const box_run *run) {
    const tlri_fov_request *request = view->request;
    const tlr_surface *surface = request->world->surface;
    uint64_t targets = tlri_low_bits(run->count);
    if (!tlri_cone_is_full(request->cone))
        targets &= tlri_row_in_cone(&view->cone, &surface->lattice,
                                    (tlri_place){run->first.x, run->first.y});
    tlri_plane period = tlri_wrap_period(surface);
    if (tlri_is_square_grid(surface) && !period.x && !period.y) {
        int64_t middle = request->at.x - run->first.x;
        int32_t most = (int32_t)TLRI_MAX(TLRI_ABS(middle), TLRI_ABS(run->count - middle));
        int64_t width = tlri_row_width(request, TLRI_ABS(run->first.y - request->at.y), most);
        return targets & tlri_low_bits(TLRI_MAX(middle + width + 1, 0)) &
               ~tlri_low_bits(TLRI_MAX(middle - width, 0));
    }
    tlr_cell first = first_cell_of_run(view, run);
    for (uint64_t left = targets; left; left &= left - 1) {
        int bit = tlri_lowest_bit(left);
        if (!tlri_within_radius_across_wraps(request, period, first + (tlr_cell)bit))
            targets ^= UINT64_C(1) << bit;
    }
    return targets;
}

static tlr_status add_storey(const storey_view *view, int32_t level) {
    const tlri_fov_request *request = view->request;
    for (box_run run = {0}; next_box_run(view, level, &run);) {
        tlr_cell first = first_cell_of_run(view, &run);
        uint64_t in_sight = 0;
        for (uint64_t left = targets_of_run(view, &run); left; left &= left - 1) {
            int bit = tlri_lowest_bit(left);
            tlri_verdict verdict = tlri_storey_sight(
                &view->rule, request->at, (tlr_coords){run.first.x + bit, run.first.y, level});
            if (TLRI_UNLIKELY(verdict == TLRI_NEEDS_RAYS)) {
                tlr_status status = tlri_sight_between_cells(
                    view->query, request->viewer, first + (tlr_cell)bit, &request->rule, NULL);
                if (status < 0) return status;
                verdict = status == TLR_VISIBLE ? TLRI_CLEAR : TLRI_BLOCKED;
            }
            in_sight |= (uint64_t)(verdict == TLRI_CLEAR) << bit;
        }
        if (in_sight) tlri_fov_add_row(view->seen, (ptrdiff_t)first, in_sight, in_sight);
    }
    return TLR_OK;
}

tlr_status tlri_fov_other_storeys(tlr_query *query, const tlri_fov_request *request,
                                  tlri_fov_result *seen) {
    const tlr_surface *surface = request->world->surface;
    if (!request->world->storeys.hole_count) return TLR_OK;
    storey_view view = {
        .query = query, .request = request, .box = box_within_reach(request), .seen = seen};
    if (!tlri_make_storey_rule(&view.rule, query, &request->rule))
        return TLRI_OUT_OF_MEMORY(&query->error);
    if (!tlri_cone_is_full(request->cone))
        view.cone = tlri_edges_of_cone(surface, request->at, request->cone);
    tlr_status status = TLR_OK;
    for (int32_t step = -1; step <= 1; step += 2) {
        int32_t level = request->at.level + step;
        for (; status == TLR_OK && level >= 0 && level < surface->info.levels; level += step) {
            if (!floor_has_holes(&view, TLRI_MAX(level, level - step))) break;
            status = add_storey(&view, level);
        }
    }
    return status;
}
