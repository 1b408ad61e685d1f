/* Whether two cells lie within so many steps of each other. */
#include "sight/aims.h"
#include "sight/space/space.h"
#include "sight/steps.h"

/* How many of the lines at 0, `gap`, 2 * `gap` and so on lie between two values. */
static int64_t lines_between(int64_t from, int64_t to, int64_t gap) {
    int64_t lines = tlri_floor_div(to, gap) - tlri_floor_div(from, gap);
    return TLRI_ABS(lines);
}

/* Each step between triangles crosses one line of one of three families. */
static int64_t triangle_steps(tlri_plane from, tlri_plane to) {
    return lines_between(from.y, to.y, 3) +
           lines_between(3 * from.x + from.y + 3, 3 * to.x + to.y + 3, 6) +
           lines_between(3 * from.x - from.y + 3, 3 * to.x - to.y + 3, 6);
}

static int64_t flat_steps(const tlri_chart *chart, tlri_vector way) {
    const tlr_surface *surface = chart->surface;
    int64_t x = TLRI_ABS(way.x), y = TLRI_ABS(way.y);
    if (surface->info.pattern == TLR_TRIANGLE) {
        tlri_plane from = chart->origin;
        return triangle_steps(from, (tlri_plane){from.x + way.x, from.y + way.y});
    }
    if (surface->info.pattern == TLR_SQUARE) {
        return (tlri_is_square_grid(surface) ? TLRI_MAX(x, y) : x + y) / 2;
    }
    bool has_columns = surface->lattice.parity.x;
    int64_t files = (has_columns ? x : y) / 3, halves = has_columns ? y : x;
    return files + TLRI_MAX(halves - files, 0) / 2;
}

tlr_status tlri_within_range(tlr_query *query, tlr_cell from, tlr_cell to, int32_t range) {
    const tlr_surface *surface = query->world->surface;
    if (range == TLR_ANY_RANGE) return TLR_VISIBLE;
    if (!surface->info.flat) {
        const tlri_spread *spread = tlri_spread_from(query, from, (uint32_t)range, to);
        if (!spread) return TLRI_OUT_OF_MEMORY(&query->error);
        return tlri_spread_index(spread, to) == TLRI_NOT_REACHED ? TLR_HIDDEN : TLR_VISIBLE;
    }
    tlri_chart chart;
    tlri_lattice spare;
    tlri_flat_aims aims;
    tlri_chart_cell(&chart, surface, from, &spare);
    tlri_aim_at_cell(&chart, to, &aims);
    for (size_t i = 0; i < aims.count; i++) {
        if (flat_steps(&chart, aims.items[i].direction) <= range) return TLR_VISIBLE;
    }
    return aims.count ? TLR_HIDDEN : TLR_VISIBLE; /* another level is no matter of range */
}
