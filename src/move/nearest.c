#include "move/nearest.h"

#include "surface/spacing.h"

void tlri_nearest_release(tlri_nearest *nearest, const tlr_allocator *allocator) {
    tlri_free(allocator, nearest->cells.items);
    tlri_unique_cells_release(&nearest->rings);
}

/* ---- Flat surfaces: by straight distance ---- */

typedef struct window_search {
    tlri_nearest *nearest;
    tlri_rules *rules;
    tlri_plane point; /* fine, and on the map along an axis that wraps */
    int32_t level;
    tlri_plane best; /* the gap to the nearest cells so far */
    int32_t best_levels;
} window_search;

static tlri_plane fine_extent(const tlr_surface *surface) {
    return (tlri_plane){(int64_t)surface->info.width * surface->lattice.pitch.x * TLRI_FINE,
                        (int64_t)surface->info.height * surface->lattice.pitch.y * TLRI_FINE};
}

static tlri_plane wrap_point(const tlr_surface *surface, tlri_plane point) {
    tlri_plane extent = fine_extent(surface);
    if (surface->info.wraps_x) point.x = tlri_floor_mod(point.x, extent.x);
    if (surface->info.wraps_y) point.y = tlri_floor_mod(point.y, extent.y);
    return point;
}

static window_search start_window_search(tlri_nearest *nearest, tlri_rules *rules, tlri_plane point,
                                         int32_t level) {
    nearest->cells.count = 0;
    return (window_search){nearest, rules, wrap_point(rules->surface, point), level, {0, 0}, 0};
}

static tlri_plane fine_centre(const tlr_surface *surface, tlr_cell cell) {
    tlri_plane centre = tlri_lattice_centre(&surface->lattice, tlri_place_of(surface, cell));
    return (tlri_plane){centre.x * TLRI_FINE, centre.y * TLRI_FINE};
}

/* The sign of |a| - |b|, found without the squares, which may not fit 64 bits. */
static int compare_gaps(const window_search *search, tlri_plane a, tlri_plane b) {
    tlri_offset weight = search->rules->surface->lattice.weight;
    return tlri_compare_products(weight.x * (a.x - b.x), a.x + b.x, weight.y * (b.y - a.y),
                                 b.y + a.y);
}

static void consider_cell(window_search *search, tlr_cell cell) {
    const tlr_surface *surface = search->rules->surface;
    tlri_cell_array *cells = &search->nearest->cells;
    tlri_plane centre = fine_centre(surface, cell), extent = fine_extent(surface);
    tlri_plane gap = {TLRI_ABS(centre.x - search->point.x), TLRI_ABS(centre.y - search->point.y)};
    if (surface->info.wraps_x) gap.x = TLRI_MIN(gap.x, extent.x - gap.x);
    if (surface->info.wraps_y) gap.y = TLRI_MIN(gap.y, extent.y - gap.y);
    int32_t levels = tlri_coords(surface, cell).level - search->level;
    levels = TLRI_ABS(levels);

    int order = cells->count ? levels - search->best_levels : -1;
    if (!order) order = compare_gaps(search, gap, search->best);
    if (order > 0) return;
    if (order < 0) cells->count = 0;
    search->best = gap, search->best_levels = levels;
    if (!TLRI_PUSH(search->rules->allocator, cells, cell)) tlri_rules_out_of_memory(search->rules);
}

/* One axis of a window round the point. */
typedef struct window_span {
    int32_t first, last;
    bool whole;
    int64_t off_map, beyond; /* the least gaps to any cell, and to one outside the window */
} window_span;

static window_span span_round(int64_t point, int32_t pitch, int32_t size, bool wraps,
                              int64_t radius) {
    int64_t step = (int64_t)pitch * TLRI_FINE, past = point - size * step;
    int64_t middle = TLRI_MAX(0, TLRI_MIN(point / step, size - 1));
    int64_t first = middle - radius, last = middle + radius;
    if (wraps && last - first >= size) first = 0, last = size - 1;
    if (!wraps) first = TLRI_MAX(first, 0), last = TLRI_MIN(last, size - 1);
    int64_t off_map = TLRI_MAX(0, TLRI_MAX(-point, past));
    return (window_span){(int32_t)first, (int32_t)last, last - first + 1 == size, off_map,
                         off_map + radius * step};
}

static void consider_window(window_search *search, window_span across, window_span down,
                            int32_t level) {
    const tlri_nearest *nearest = search->nearest;
    const tlr_surface *surface = search->rules->surface;
    if (level < 0 || level >= surface->info.levels) return;
    for (int32_t y = down.first; y <= down.last; y++) {
        for (int32_t x = across.first; x <= across.last; x++) {
            tlr_cell cell = tlri_cell_at(surface, (tlri_place){x, y}, level);
            if (nearest->accepts(nearest->context, cell)) consider_cell(search, cell);
        }
    }
}

/* Searches ever larger windows, `apart` levels from the point. False if it runs out of tests. */
static bool search_levels(window_search *search, int32_t apart) {
    tlri_nearest *nearest = search->nearest;
    const tlr_surface *surface = search->rules->surface;
    const tlr_surface_info *info = &surface->info;
    for (int64_t radius = 2;; radius *= 2) {
        window_span across = span_round(search->point.x, surface->lattice.pitch.x, info->width,
                                        info->wraps_x, radius);
        window_span down = span_round(search->point.y, surface->lattice.pitch.y, info->height,
                                      info->wraps_y, radius);
        uint64_t area =
            (uint64_t)(across.last - across.first + 1) * (uint64_t)(down.last - down.first + 1);
        nearest->cells.count = 0;
        if (area > nearest->max_tests) return false;
        nearest->max_tests -= area;
        consider_window(search, across, down, search->level - apart);
        if (apart) consider_window(search, across, down, search->level + apart);
        if (across.whole && down.whole) return true;
        if (nearest->cells.count &&
            (across.whole ||
             compare_gaps(search, search->best, (tlri_plane){across.beyond, down.off_map}) < 0) &&
            (down.whole ||
             compare_gaps(search, search->best, (tlri_plane){across.off_map, down.beyond}) < 0)) {
            return true;
        }
    }
}

static void nearest_to_point(tlri_nearest *nearest, tlri_rules *rules, tlri_plane point,
                             int32_t level) {
    window_search search = start_window_search(nearest, rules, point, level);
    int32_t farthest = TLRI_MAX(level, rules->surface->info.levels - 1 - level);
    for (int32_t apart = 0; apart <= farthest && !nearest->cells.count; apart++) {
        if (!search_levels(&search, apart)) return;
    }
}

/* ---- Other surfaces: by steps ---- */

static bool nearest_by_steps(tlri_nearest *nearest, const tlri_rules *rules,
                             const tlr_cell *centres, size_t count) {
    tlri_unique_cells *rings = &nearest->rings;
    nearest->cells.count = 0;
    if (!tlri_unique_cells_set(rings, rules->allocator, rules->surface, centres, count))
        return false;
    for (size_t next = 0;
         next < rings->cells.count && next < nearest->max_tests && !nearest->cells.count;) {
        for (size_t end = rings->cells.count; next < end; next++) {
            tlr_cell cell = rings->cells.items[next];
            if (nearest->accepts(nearest->context, cell) &&
                !TLRI_PUSH(rules->allocator, &nearest->cells, cell))
                return false;
            for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
                if (!tlri_unique_cells_add(rings, tlri_step(rules->surface, cell, slot).cell))
                    return false;
            }
        }
    }
    return true;
}

void tlri_nearest_to_cell(tlri_nearest *nearest, tlri_rules *rules, tlr_cell cell) {
    const tlr_surface *surface = rules->surface;
    if (surface->info.flat) {
        nearest_to_point(nearest, rules, fine_centre(surface, cell),
                         tlri_coords(surface, cell).level);
    } else if (!nearest_by_steps(nearest, rules, &cell, 1)) {
        tlri_rules_out_of_memory(rules);
    }
}

typedef struct reached_cells {
    tlri_rules *rules;
    const tlri_node_pool *nodes;
    tlr_cost most;
} reached_cells;

static bool was_reached(void *context, tlr_cell cell) {
    const reached_cells *reached = context;
    const tlri_node *node = tlri_node_of(reached->nodes, cell);
    return tlri_node_closed(reached->nodes, node) && node->cost <= reached->most &&
           !tlri_is_on_ally(reached->rules, cell);
}

static void consider_reached_cells(window_search *search, reached_cells *reached) {
    const tlri_node_pool *nodes = reached->nodes;
    for (size_t i = 0; i < nodes->pages.count; i++) {
        tlr_cell first = nodes->pages.items[i] * TLRI_PAGE_CELLS;
        for (tlr_cell other = first; other < first + TLRI_PAGE_CELLS; other++) {
            if (was_reached(reached, other)) consider_cell(search, other);
        }
    }
}

void tlri_nearest_reached(tlri_nearest *nearest, tlri_rules *rules, const tlr_cell *goals,
                          size_t count, const tlri_node_pool *nodes, tlr_cost most) {
    reached_cells reached = {rules, nodes, most};
    const tlr_surface *surface = rules->surface;
    if (!surface->info.flat) {
        nearest->accepts = was_reached, nearest->context = &reached,
        nearest->max_tests = UINT64_MAX;
        if (!nearest_by_steps(nearest, rules, goals, count)) tlri_rules_out_of_memory(rules);
        nearest->context = NULL;
        return;
    }
    window_search search = start_window_search(nearest, rules, (tlri_plane){0, 0}, 0);
    for (size_t i = 0; i < count; i++) {
        search.point = wrap_point(surface, fine_centre(surface, goals[i]));
        search.level = tlri_coords(surface, goals[i]).level;
        consider_reached_cells(&search, &reached);
    }
}

/* ---- The nearest open cell ---- */

typedef struct open_cell_search {
    tlri_rules rules;
    tlri_nearest nearest;
} open_cell_search;

static void release_open_cell_search(void *scratch, const tlr_allocator *allocator) {
    open_cell_search *search = scratch;
    tlri_rules_release(&search->rules);
    tlri_nearest_release(&search->nearest, allocator);
}

static const tlri_scratch_kind open_cell_search_kind = {sizeof(open_cell_search),
                                                        release_open_cell_search};

static bool is_open(void *rules, tlr_cell cell) {
    return tlri_can_stop(rules, cell);
}

static tlr_status begin_open_cell_search(tlr_query *query, const tlr_path_options *options,
                                         tlr_cell *answer, open_cell_search **begun) {
    if (answer) *answer = TLR_NO_CELL;
    tlr_status status = tlri_check_question(query, answer, "the nearest cell");
    if (status < 0) return status;
    open_cell_search *search = *begun = tlri_query_scratch(query, &open_cell_search_kind);
    if (!search) return TLRI_OUT_OF_MEMORY(&query->error);
    search->nearest.accepts = is_open;
    search->nearest.context = &search->rules;
    search->nearest.max_tests = UINT64_MAX;
    return tlri_rules_resolve(&search->rules, query, options, TLR_NO_CELL);
}

static tlr_status end_open_cell_search(const open_cell_search *search, tlr_cell *answer) {
    const tlri_cell_array *cells = &search->nearest.cells;
    if (search->rules.status < 0) return search->rules.status;
    for (size_t i = 0; i < cells->count; i++) *answer = TLRI_MIN(*answer, cells->items[i]);
    return cells->count ? TLR_FOUND : TLR_UNREACHABLE;
}

tlr_status tlr_find_nearest_open(tlr_query *query, tlr_cell cell, const tlr_path_options *rules,
                                 tlr_cell *nearest) {
    open_cell_search *search;
    tlr_status status = begin_open_cell_search(query, rules, nearest, &search);
    if (status == TLR_OK) status = tlri_check_cell(query->world, cell, "the cell", &query->error);
    if (status != TLR_OK) return status;
    tlri_nearest_to_cell(&search->nearest, &search->rules, cell);
    return end_open_cell_search(search, nearest);
}

tlr_status tlr_find_nearest_open_to_point(tlr_query *query, tlr_point point, int32_t level,
                                          const tlr_path_options *rules, tlr_cell *nearest) {
    open_cell_search *search;
    tlr_status status = begin_open_cell_search(query, rules, nearest, &search);
    if (status != TLR_OK) return status;
    tlri_plane fine;
    status =
        tlri_read_point(search->rules.surface, point, level, "the point", &fine, &query->error);
    if (status < 0) return status;
    nearest_to_point(&search->nearest, &search->rules, fine, level);
    return end_open_cell_search(search, nearest);
}
