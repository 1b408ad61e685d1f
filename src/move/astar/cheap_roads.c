#include "move/astar/cheap_roads.h"

#include "move/rules/passability.h"
#include "world/edge_costs.h"

static bool visit_roads_of_cell(tlri_road_scan *scan, tlr_cell cell) {
    const tlri_rules *rules = scan->rules;
    if (!tlri_is_explored(rules, cell)) return true;
    int32_t least = scan->below;
    TLRI_FOR_EDGES(edge, rules->world, cell) {
        if (!edge->road || edge->road >= scan->below) continue;
        least = TLRI_MIN(least, edge->road);
        if (!tlri_is_explored(rules, edge->to) && !scan->visit(scan->context, edge->to, edge->road))
            return false;
    }
    return scan->cells_left-- > 0 &&
           (least == scan->below || scan->visit(scan->context, cell, least));
}

/* The cells from `first` up to `end` that lie in some columns, in rows of `width`. */
static bool scan_columns(tlri_road_scan *scan, tlr_cell first, tlr_cell end, tlr_cell width,
                         tlri_min_max columns) {
    const tlr_world *world = scan->rules->world;
    for (tlr_cell cell = first; (cell = tlri_next_cell_with_edges(world, cell, end)) < end;) {
        int32_t x = (int32_t)(cell % width);
        if (x < columns.least || x > columns.most) {
            cell += (tlr_cell)(columns.least - x) + (x > columns.most ? width : 0);
        } else if (!visit_roads_of_cell(scan, cell++)) {
            return false;
        }
    }
    return true;
}

/* Writes the one or, across a seam, two stretches of an axis within `reach`, and counts them. */
static int stretches_around(int32_t middle, int64_t reach, int32_t side, bool wraps,
                            tlri_min_max stretches[2]) {
    int64_t low = middle - reach, high = middle + reach;
    stretches[0] = (tlri_min_max){(int32_t)TLRI_MAX(low, 0), (int32_t)TLRI_MIN(high, side - 1)};
    if (!wraps || (low >= 0 && high < side)) return 1;
    if (high - low >= side) {
        stretches[0] = (tlri_min_max){0, side - 1};
        return 1;
    }
    stretches[1] = low < 0 ? (tlri_min_max){(int32_t)(low + side), side - 1}
                           : (tlri_min_max){0, (int32_t)(high - side)};
    return 2;
}

bool tlri_scan_roads(tlri_road_scan *scan, tlr_cell centre, int64_t steps) {
    const tlr_surface *surface = scan->rules->surface;
    const tlr_surface_info *info = &surface->info;
    if (!info->flat)
        return scan_columns(scan, 0, info->cell_count, info->cell_count,
                            (tlri_min_max){0, INT32_MAX});

    /* A road into the fog is found from its other end. A staggered square's step crosses two rows.
     */
    bool staggered = info->pattern == TLR_SQUARE && !tlri_is_square_grid(surface);
    int64_t reach = (steps + 1) * (1 + staggered);
    tlr_coords at = tlri_coords(surface, centre);
    tlri_min_max columns[2], rows[2];
    int across = stretches_around(at.x, reach, info->width, info->wraps_x, columns);
    int down = stretches_around(at.y, reach, info->height, info->wraps_y, rows);
    tlr_cell width = (tlr_cell)info->width;
    for (int32_t top = 0; top < info->levels * info->height; top += info->height) {
        for (int i = 0; i < across * down; i++) {
            tlri_min_max band = rows[i / across];
            if (!scan_columns(scan, (tlr_cell)(top + band.least) * width,
                              (tlr_cell)(top + band.most + 1) * width, width, columns[i % across]))
                return false;
        }
    }
    return true;
}
