/*
 * The distance from each cell to the nearest wall: a chamfer distance transform, whose two weights
 * are the lengths of a straight and a diagonal step.
 *
 * A rectangle of squares takes two raster scans. Each scan lowers a cell from the neighbours that
 * it has already passed:
 *
 *     downwards  d s d      upwards  . . .
 *                s * .               . * s
 *                . . .               d s d
 *
 * Every other surface takes a search from all the walls at once (a brushfire): breadth-first if
 * there are no diagonal steps, and otherwise Dijkstra's algorithm.
 */
#include "move/field/field_search.h"
#include "move/rules/plain_cells.h"
#include "surface/cell_offsets.h"

typedef struct wall_search {
    tlri_field_search *search;
    const tlr_surface *surface;
    tlr_cost *values;
    tlr_cost straight, diagonal; /* without diagonal steps, `diagonal` is two straight ones */
    bool corners;
    tlri_cell_offsets offsets;
} wall_search;

/* ---- Walls, and the cells beside the edges that cannot be crossed ---- */

static void lay_out_walls(const wall_search *work) {
    for (uint32_t page = 0; page < work->search->values.page_count; page++) {
        tlri_touch_page(&work->search->values, page);
        tlr_cost *values = work->values + (size_t)page * TLRI_VALUE_PAGE;
        for (uint64_t shut = tlri_shut_cells_of_page(work->search, page); shut; shut &= shut - 1)
            values[tlri_lowest_bit(shut)] = 0;
    }
}

/* Treats the far side of an edge as a wall if the unit cannot step there. */
static void check_edge_for_wall(const wall_search *work, tlr_cell cell, uint32_t slot) {
    if (work->values[cell] > work->straight &&
        tlri_successor_towards(&work->search->rules, cell, 2 * slot).cost == TLR_COST_INFINITE)
        work->values[cell] = work->straight;
}

/* A rule that stops a step is present at one of its two ends, so both ways are checked. */
static void check_edges_of_cell(const wall_search *work, tlr_cell cell) {
    for (uint32_t slot = 0; slot < tlri_degree(work->surface, cell); slot++) {
        tlr_step step = tlri_step(work->surface, cell, slot);
        check_edge_for_wall(work, cell, slot);
        if (step.cell != TLR_NO_CELL) check_edge_for_wall(work, step.cell, step.back);
    }
}

static void lay_out_shut_edges(const wall_search *work) {
    const tlri_rules *rules = &work->search->rules;
    uint32_t count = rules->world->cell_count;
    if (!(rules->active & TLRI_RULES_WITH(TLRI_CHANGES_STEPS))) return;
    uint32_t mask =
        tlri_rules_in_force(rules) & TLRI_RULES_WITH(TLRI_CHANGES_STEPS) & ~(uint32_t)TLRI_RULE_FOG;
    bool everywhere = !tlri_has_plain_cells(rules);
    for (tlr_cell first = 0; first < count; first += 32) {
        tlri_cell_run run = {first, TLRI_MIN(count - first, 32), 0};
        if (!everywhere && tlri_rules_are_absent(rules, run, mask)) continue;
        for (tlr_cell cell = first; cell < first + run.count; cell++) {
            if (everywhere || !tlri_rules_are_absent(rules, (tlri_cell_run){cell, 1, 0}, mask))
                check_edges_of_cell(work, cell);
        }
    }
}

static void lay_out_boundary(const wall_search *work) {
    const tlr_surface *surface = work->surface;
    const tlr_surface_info *info = &surface->info;
    for (tlr_cell cell = 0; surface->topology.boundaries && cell < info->cell_count; cell++) {
        tlr_coords at = info->flat ? tlri_coords(surface, cell) : (tlr_coords){0, 0, 0};
        if (at.x == 1 && at.y > 0 && at.y < info->height - 1 && info->width > 2)
            cell += (tlr_cell)info->width - 2;
        for (uint32_t slot = 0; slot < tlri_degree(surface, cell); slot++) {
            if (tlri_step(surface, cell, slot).cell == TLR_NO_CELL)
                work->values[cell] = TLRI_MIN(work->values[cell], work->straight);
        }
    }
}

/* ---- Raster scans ---- */

/*
 * Lowers the inner cells of a row, from its cell `first` along `step`. The rim is already at most a
 * straight step, so every value that is read is finite.
 */
TLRI_INLINE void scan_row_for_walls(const wall_search *work, tlr_cost *first, ptrdiff_t step) {
    ptrdiff_t width = work->surface->info.width;
    tlr_cost straight = work->straight, diagonal = work->diagonal, behind = *first;
    for (tlr_cost *at = first + step, *end = first + step * (width - 1); at != end; at += step) {
        const tlr_cost *passed = at - step * width;
        tlr_cost least = TLRI_MIN(passed[-1], passed[1]) + diagonal;
        least = TLRI_MIN(least, passed[0] + straight);
        least = TLRI_MIN(least, *at);
        *at = behind = TLRI_MIN(least, behind + straight);
    }
}

static void scan_for_walls(const wall_search *work) {
    const tlr_surface_info *info = &work->surface->info;
    ptrdiff_t width = info->width, height = info->height;
    for (ptrdiff_t level = 0; width > 2 && level < info->levels; level++) {
        tlr_cost *values = work->values + level * height * width;
        for (ptrdiff_t y = 1; y < height - 1; y++) scan_row_for_walls(work, values + y * width, 1);
        for (ptrdiff_t y = height - 2; y > 0; y--)
            scan_row_for_walls(work, values + y * width + width - 1, -1);
    }
}

/* ---- Brushfire. `count` is a constant: that of the offsets, or 0 off a flat surface. ---- */

/* Lowers a cell, and lists it if that changed it. No branch depends on its value. */
TLRI_INLINE tlr_cell *offer_wall_distance(tlr_cost *values, tlr_cell *lowered, tlr_cell cell,
                                          tlr_cost value) {
    tlr_cost known = values[cell];
    values[cell] = TLRI_MIN(known, value);
    *lowered = cell;
    return lowered + (value < known);
}

static tlr_cell *spread_distance_by_steps(const wall_search *work, tlr_cell *lowered,
                                          tlr_cell cell) {
    tlr_cost value = work->values[cell];
    for (uint32_t slot = 0; slot < tlri_degree(work->surface, cell); slot++) {
        tlr_cell next = tlri_step(work->surface, cell, slot).cell;
        if (next != TLR_NO_CELL)
            lowered = offer_wall_distance(work->values, lowered, next, value + work->straight);
        next = work->corners ? tlr_surface_diagonal(work->surface, cell, slot).cell : TLR_NO_CELL;
        if (next != TLR_NO_CELL)
            lowered = offer_wall_distance(work->values, lowered, next, value + work->diagonal);
    }
    return lowered;
}

/* Lowers a cell's neighbours, and lists those that change. Returns the end of the list. */
TLRI_INLINE tlr_cell *spread_wall_distance(const wall_search *work, tlr_cell *lowered,
                                           tlr_cell cell, uint32_t count) {
    tlr_coords at = count ? tlri_coords(work->surface, cell) : (tlr_coords){0, 0, 0};
    if (!count || !tlri_offsets_hold(&work->offsets, work->surface, at))
        return spread_distance_by_steps(work, lowered, cell);
    const tlr_cell *offsets = tlri_offsets_at(&work->offsets, work->surface, at);
    tlr_cost *values = work->values;
    tlr_cost offers[2] = {values[cell] + work->straight, values[cell] + work->diagonal};
    TLRI_UNROLL(8)
    for (uint32_t i = 0; i < count; i++)
        lowered =
            offer_wall_distance(values, lowered, cell + offsets[i], offers[count == 8 && i >= 4]);
    return lowered;
}

/* Lists the cells that have a value so far, which is 0 or one straight step, by rising value. */
static tlr_cell *list_brushfire_sources(const wall_search *work, tlr_cell *end) {
    uint32_t count = work->surface->info.cell_count;
    for (tlr_cost value = 0; value <= work->straight; value += work->straight) {
        for (tlr_cell cell = 0; cell < count; cell++) {
            *end = cell;
            end += work->values[cell] == value;
        }
    }
    return end;
}

TLRI_INLINE void flood_from_walls(const wall_search *work, tlr_cell *queue, uint32_t count) {
    for (tlr_cell *end = list_brushfire_sources(work, queue); queue < end; queue++) {
        if (work->values[*queue] > TLR_MAX_COST) {
            tlri_rules_overflow(&work->search->rules);
            return;
        }
        end = spread_wall_distance(work, end, *queue, count);
    }
}

TLRI_INLINE void queue_lowered_cells(const wall_search *work, tlr_cell cell, uint32_t count) {
    tlr_cell lowered[2 * TLR_MAX_DEGREE + 1];
    const tlr_cell *end = spread_wall_distance(work, lowered, cell, count);
    for (const tlr_cell *at = lowered; at < end; at++)
        tlri_bucket_queue_push(&work->search->queue, work->values[*at], *at, TLRI_NO_GRID_STEP);
}

TLRI_INLINE void run_dijkstra_from_walls(const wall_search *work, tlr_cell *sources,
                                         uint32_t count) {
    tlri_bucket_queue *queue = &work->search->queue;
    tlri_rules *rules = &work->search->rules;
    if (!tlri_bucket_queue_begin(queue, rules->allocator, work->straight, 0)) {
        tlri_rules_out_of_memory(rules);
        return;
    }
    for (const tlr_cell *end = list_brushfire_sources(work, sources); sources < end; sources++)
        queue_lowered_cells(work, *sources, count);
    tlri_bucket_entry entries[TLRI_BUCKET_BLOCK];
    for (size_t taken; (taken = tlri_bucket_queue_take(queue, entries)) > 0;) {
        for (const tlri_bucket_entry *entry = entries; entry < entries + taken; entry++) {
            if (entry->value > TLR_MAX_COST) tlri_rules_overflow(rules);
            if (rules->status == TLR_OK && work->values[entry->cell] == entry->value)
                queue_lowered_cells(work, entry->cell, count);
        }
    }
    if (queue->out_of_memory) tlri_rules_out_of_memory(rules);
}

static void run_brushfire(wall_search *work) {
    const tlr_surface_info *info = &work->surface->info;
    tlri_cell_array *list = &work->search->frontiers[0];
    if (!TLRI_RESERVE(work->search->rules.allocator, list, info->cell_count + 1)) {
        tlri_rules_out_of_memory(&work->search->rules);
        return;
    }
    if (info->flat) work->offsets = tlri_make_cell_offsets(work->surface, work->corners);
    switch (work->offsets.count) {
    case 3: flood_from_walls(work, list->items, 3); break;
    case 4: flood_from_walls(work, list->items, 4); break;
    case 6: flood_from_walls(work, list->items, 6); break;
    case 8: run_dijkstra_from_walls(work, list->items, 8); break;
    default:
        if (work->corners) run_dijkstra_from_walls(work, list->items, 0);
        if (!work->corners) flood_from_walls(work, list->items, 0);
    }
}

tlr_status tlr_find_wall_distances(tlr_query *query, const tlr_path_options *rules,
                                   tlr_field *field) {
    tlri_field_search *search = NULL;
    tlr_status status = tlri_field_search_open(query, field, rules, TLR_NO_CELL, &search);
    if (status < 0) return status;
    const tlr_path_options *options = &search->rules.options;
    if (tlri_has_goal_rules(options) || options->max_cost != TLR_COST_INFINITE) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                         "distances to walls take no within, footprints, attack or max_cost");
    }
    if (!tlri_field_search_clear(search)) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_average_diagonals(&search->rules);
    const tlri_profile *profile = &search->rules.profile;
    wall_search work = {.search = search,
                        .surface = query->world->surface,
                        .values = search->values.cells,
                        .straight = profile->straight * TLRI_FACTOR_ONE,
                        .corners = profile->diagonals != TLR_DIAGONALS_NONE};
    work.diagonal = work.corners ? profile->diagonal * TLRI_FACTOR_ONE : 2 * work.straight;
    lay_out_walls(&work);
    lay_out_boundary(&work);
    lay_out_shut_edges(&work);
    if (tlri_is_square_grid(work.surface) && work.surface->info.shape == TLR_RECTANGLE) {
        scan_for_walls(&work);
    } else {
        run_brushfire(&work);
    }
    if (profile->alternates) {
        search->rules.factors.least = TLRI_FACTOR_ONE; /* the distances are on plain ground */
        tlri_field_search_round(search);
    }
    search->way = TLRI_IN;
    search->limit = TLR_COST_INFINITE;
    status = tlri_field_search_commit(search, field);
    if (status < 0) return status;
    field->settled = false;
    field->revision = query->world->revision;
    field->max_cost = TLR_COST_INFINITE;
    return TLR_OK;
}
