/*
 * Areas of effect, and distances in each metric. A disc or a cone that ignores walls is the field
 * of view on an empty world of the same surface, so the two agree on every surface and use the same
 * kernels. An area that spreads round corners is a flood fill of that disc or cone, from the cells
 * that are in sight.
 */
#include <tilelore/sight_areas.h>

#include "sight/fov/metric.h"
#include "sight/ray/chart.h"
#include "surface/spacing.h"
#include "world/cell_marks.h"
#include "world/rings.h"

typedef struct area_scratch {
    tlr_query *on_empty_world;
    tlri_cell_marks reached;
    tlri_cell_array cells;
    TLRI_ARRAY(double) distances;
    tlr_area result;
} area_scratch;

static void release_area(void *memory, const tlr_allocator *allocator) {
    area_scratch *scratch = memory;
    tlr_query_destroy(scratch->on_empty_world);
    TLRI_FREE_ALL(allocator, scratch->reached.words, scratch->cells.items,
                  scratch->distances.items);
}

/* ---- Distances ---- */

/* The least over the ways round the wraps. `metric` has been through tlri_read_metric(). */
static double flat_distance(const tlr_surface *surface, tlr_metric metric, tlri_place from,
                            tlri_place to) {
    const tlr_surface_info *info = &surface->info;
    tlri_plane centre = tlri_lattice_centre(&surface->lattice, from);
    double least = -1;
    for (int y = 0; y <= info->wraps_y; y++) {
        for (int x = 0; x <= info->wraps_x; x++) {
            tlri_place image = {to.x + x * (to.x < from.x ? info->width : -info->width),
                                to.y + y * (to.y < from.y ? info->height : -info->height)};
            double distance = tlri_metric_distance(surface, metric, centre,
                                                   tlri_lattice_centre(&surface->lattice, image));
            if (least < 0 || distance < least) least = distance;
        }
    }
    return least;
}

tlr_status tlr_measure_distance(tlr_query *query, tlr_cell from, tlr_cell to, tlr_metric metric,
                                double *distance) {
    if (distance) *distance = -1;
    tlr_status status = tlri_check_question(query, distance, "the distance");
    if (status >= 0) status = tlri_check_ends(query, from, to);
    if (status < 0) return status;
    const tlr_surface *surface = query->world->surface;
    status = tlri_read_metric(&surface->info, metric, &metric, &query->error);
    if (status < 0) return status;
    if (!surface->info.flat) {
        int32_t steps = -1;
        status = tlri_search_discs(query, from, to, metric == TLR_METRIC_KING, &steps);
        *distance = steps;
        return status;
    }
    if (tlri_coords(surface, from).level != tlri_coords(surface, to).level &&
        !query->world->storeys.height)
        return TLR_UNREACHABLE;
    *distance =
        flat_distance(surface, metric, tlri_place_of(surface, from), tlri_place_of(surface, to));
    return TLR_FOUND;
}

/* The index of a cell in a rising list, or of the next greater cell. */
static size_t index_in_rising_cells(const tlri_cell_array *cells, tlr_cell cell) {
    size_t low = 0;
    for (size_t count = cells->count; count > 1; count -= count / 2)
        low += cells->items[low + count / 2 - 1] < cell ? count / 2 : 0;
    return low;
}

static tlr_status measure_curved_area(tlr_query *query, area_scratch *scratch, tlr_cell centre,
                                      int32_t radius, tlr_metric metric) {
    const tlr_rings *disc;
    tlr_status status = tlri_find_disc(query, centre, radius, metric == TLR_METRIC_KING, &disc);
    for (uint32_t ring = 0; status >= 0 && ring < disc->ring_count; ring++) {
        for (uint32_t i = disc->first_of_ring[ring]; i < disc->first_of_ring[ring + 1]; i++) {
            size_t index = index_in_rising_cells(&scratch->cells, disc->cells[i]);
            if (scratch->cells.items[index] == disc->cells[i])
                scratch->distances.items[index] = ring;
        }
    }
    return status;
}

static tlr_status measure_area(tlr_query *query, area_scratch *scratch, tlr_cell centre,
                               int32_t radius, tlr_metric metric) {
    const tlr_surface *surface = query->world->surface;
    tlr_status status = tlri_read_metric(&surface->info, metric, &metric, &query->error);
    if (status < 0) return status;
    if (!TLRI_RESERVE(&query->allocator, &scratch->distances, scratch->cells.count))
        return TLRI_OUT_OF_MEMORY(&query->error);
    if (!surface->info.flat) return measure_curved_area(query, scratch, centre, radius, metric);
    tlri_place from = tlri_place_of(surface, centre);
    for (size_t i = 0; i < scratch->cells.count; i++) {
        scratch->distances.items[i] =
            flat_distance(surface, metric, from, tlri_place_of(surface, scratch->cells.items[i]));
    }
    return TLR_OK;
}

/* ---- Cells ---- */

static tlr_status view_on_empty_world(tlr_query *query, area_scratch *scratch,
                                      const tlr_viewer *viewer, const tlr_fov **seen) {
    if (!scratch->on_empty_world) {
        tlr_world *empty = NULL;
        tlr_status status = tlr_world_create_on(query->world->surface, &empty);
        if (status >= 0) status = tlr_query_create(empty, &scratch->on_empty_world);
        tlr_world_destroy(empty);
        if (status < 0) return TLRI_OUT_OF_MEMORY(&query->error);
    }
    tlr_fov_options options = *viewer->options;
    options.sight = NULL;
    scratch->on_empty_world->simd = query->simd;
    tlr_status status =
        tlr_field_of_view(scratch->on_empty_world, viewer->cell, viewer->radius, &options, seen);
    if (status < 0) query->error = scratch->on_empty_world->error;
    return status;
}

/* Lists the cells of a view that have line of sight. Returns false when memory runs out. */
static bool list_cells_in_sight(tlr_query *query, area_scratch *scratch, const tlr_fov *seen) {
    tlri_cell_array *cells = &scratch->cells;
    if (!TLRI_RESERVE(&query->allocator, cells, seen->count)) return false;
    size_t count = 0;
    for (size_t i = 0; i < seen->count; i++) {
        cells->items[count] = seen->cells[i];
        count += tlri_bit(seen->in_sight->words, seen->cells[i]);
    }
    cells->count = count;
    return true;
}

/* Floods across edges from the listed cells, within `whole`. A wall is reached, but stops it. */
static bool spread_round_corners(tlr_query *query, area_scratch *scratch, tlr_cell centre,
                                 const tlr_fov *whole) {
    const tlr_world *world = query->world;
    tlri_cell_array *cells = &scratch->cells;
    tlri_cell_marks *reached = &scratch->reached;
    if (!tlri_cell_marks_begin(reached, world) ||
        !TLRI_RESERVE(&query->allocator, cells, cells->count + whole->count))
        return false;
    for (size_t i = 0; i < cells->count; i++) tlri_mark_cell(reached, cells->items[i]);
    for (size_t head = 0; head < cells->count; head++) {
        tlr_cell cell = cells->items[head];
        if (cell != centre && tlri_blocked(world, TLRI_SIGHT, cell)) continue;
        for (uint32_t slot = 0; slot < tlri_degree(world->surface, cell); slot++) {
            tlr_cell next = tlri_step(world->surface, cell, slot).cell;
            if (next == TLR_NO_CELL || tlri_bit(reached->words, next) ||
                !tlri_bit(whole->in_sight->words, next) ||
                tlri_edge_blocked(world, TLRI_SIGHT, cell, slot))
                continue;
            tlri_mark_cell(reached, next);
            cells->items[cells->count++] = next;
        }
    }
    cells->count = 0;
    TLRI_FOR_MARKED_CELLS(reached, cell) cells->items[cells->count++] = cell;
    return true;
}

static tlr_status list_area(tlr_query *query, area_scratch *scratch, const tlr_viewer *viewer,
                            tlr_spread spread) {
    const tlr_fov *seen = NULL;
    tlr_status status =
        spread == TLR_SPREAD_THROUGH_WALLS
            ? view_on_empty_world(query, scratch, viewer, &seen)
            : tlr_field_of_view(query, viewer->cell, viewer->radius, viewer->options, &seen);
    if (status < 0) return status;
    if (!list_cells_in_sight(query, scratch, seen)) return TLRI_OUT_OF_MEMORY(&query->error);
    if (spread != TLR_SPREAD_ROUND_CORNERS) return TLR_OK;
    status = view_on_empty_world(query, scratch, viewer, &seen);
    if (status < 0 || spread_round_corners(query, scratch, viewer->cell, seen)) return status;
    return TLRI_OUT_OF_MEMORY(&query->error);
}

tlr_status tlr_find_area(tlr_query *query, tlr_cell centre, int32_t radius, tlr_spread spread,
                         const tlr_fov_options *options, const tlr_area **area) {
    static const tlri_scratch_kind kind = {sizeof(area_scratch), release_area};
    if (area) *area = NULL;
    tlr_fov_options shape = TLR_FOV_OPTIONS;
    tlr_status status = tlri_check_question(query, area, "the area");
    if (status >= 0) status = tlri_check_cell(query->world, centre, "the centre", &query->error);
    if (status >= 0) status = tlri_read_options(&shape, options, &query->error);
    if (status < 0) return status;
    if ((unsigned)spread > TLR_SPREAD_ROUND_CORNERS)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "%d is no TLR_SPREAD_*", (int)spread);
    area_scratch *scratch = tlri_query_scratch(query, &kind);
    if (!scratch) return TLRI_OUT_OF_MEMORY(&query->error);
    shape.list = true;
    status = list_area(query, scratch, &(tlr_viewer){centre, radius, &shape}, spread);
    if (status >= 0) status = measure_area(query, scratch, centre, radius, shape.metric);
    if (status < 0) return status;
    scratch->result =
        (tlr_area){scratch->cells.items, scratch->distances.items, scratch->cells.count};
    *area = &scratch->result;
    return TLR_OK;
}
