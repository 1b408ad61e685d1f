/* Makes charts, and finds targets and cone points on them. See chart.h. */
#include "sight/ray/chart.h"

#include "base/error.h"

bool tlri_has_chart(const tlr_surface *surface) {
    return surface->info.flat || surface->is_lattice || tlri_is_sphere(surface);
}

static tlri_chart bare_chart(const tlr_surface *surface, tlr_cell cell) {
    return (tlri_chart){.surface = surface, .scale = 1, .axis = {0, 0, 1}, .start.cell = cell};
}

TLRI_INLINE void chart_flat_cell(tlri_chart *chart, const tlr_surface *surface, tlr_cell cell) {
    tlr_coords at = tlri_coords(surface, cell);
    *chart = bare_chart(surface, cell);
    chart->lattice = &surface->lattice;
    chart->level = at.level;
    chart->start.place = (tlri_place){at.x, at.y};
    chart->origin = tlri_lattice_centre(chart->lattice, chart->start.place);
}

void tlri_chart_cell(tlri_chart *chart, const tlr_surface *surface, tlr_cell cell,
                     tlri_lattice *spare) {
    if (surface->info.flat) {
        chart_flat_cell(chart, surface, cell);
        return;
    }
    *chart = bare_chart(surface, cell);
    if (tlri_is_sphere(surface)) {
        /* Slots run clockwise as seen from outside, so the axis points into the sphere. */
        chart->axis =
            tlri_minus((tlri_vector){0, 0, 0}, tlri_widen(surface->geometry.centres[cell]));
        return;
    }
    if (!spare->degree) {
        tlri_lattice_init(spare, surface->info.pattern,
                          surface->info.pattern == TLR_HEX ? TLR_ODD_Q : TLR_LAYOUT_DEFAULT);
    }
    chart->lattice = spare;
    chart->origin = tlri_lattice_centre(spare, chart->start.place);
}

/* A point of a flat world, moved onto the map if it wraps. */
typedef struct chart_point {
    tlri_plane fine;
    tlr_cell cell;
} chart_point;

static tlr_status chart_read_point(const tlr_surface *surface, tlr_point point, int32_t level,
                                   const char *role, chart_point *found, tlr_error *error) {
    const tlri_lattice *lattice = &surface->lattice;
    tlr_status status = tlri_read_point(surface, point, level, role, &found->fine, error);
    if (status < 0) return status;
    tlri_place place = tlri_lattice_locate(lattice, found->fine);
    found->cell = tlri_cell_at(surface, place, level);
    if (found->cell == TLR_NO_CELL) {
        return TLRI_FAIL(error, TLR_ERROR_OFF_MAP, "%s lies in cell %d,%d, which is off the map",
                         role, (int)place.x, (int)place.y);
    }
    tlr_coords at = tlri_coords(surface, found->cell);
    found->fine.x += ((int64_t)at.x - place.x) * lattice->pitch.x * TLRI_FINE;
    found->fine.y += ((int64_t)at.y - place.y) * lattice->pitch.y * TLRI_FINE;
    return TLR_OK;
}

tlri_plane tlri_wrap_period(const tlr_surface *surface) {
    const tlr_surface_info *info = &surface->info;
    return (tlri_plane){info->wraps_x ? (int64_t)info->width * surface->lattice.pitch.x : 0,
                        info->wraps_y ? (int64_t)info->height * surface->lattice.pitch.y : 0};
}

/* Writes how many periods to add to an offset to make it shortest. Returns 2 if two answers tie. */
static int chart_wraps(int64_t offset, int64_t period, int32_t wraps[2]) {
    wraps[0] = 0;
    if (period == 0) return 1;
    for (; 2 * offset > period; offset -= period) wraps[0]--;
    for (; 2 * offset < -period; offset += period) wraps[0]++;
    wraps[1] = wraps[0] + (offset > 0 ? -1 : 1);
    return 2 * TLRI_ABS(offset) == period ? 2 : 1;
}

static void chart_nearest_copies(const tlri_chart *chart, tlr_cell cell, tlr_coords at,
                                 tlri_plane point, tlri_flat_targets *targets) {
    const tlr_surface_info *info = &chart->surface->info;
    tlri_plane period = tlri_wrap_period(chart->surface);
    tlri_plane offset = {point.x - chart->origin.x, point.y - chart->origin.y};
    period = (tlri_plane){period.x * chart->scale, period.y * chart->scale};
    int32_t wraps_x[2], wraps_y[2];
    int copies_x = chart_wraps(offset.x, period.x, wraps_x);
    int copies_y = chart_wraps(offset.y, period.y, wraps_y);
    targets->count = 0;
    if (at.level != chart->level) return;
    for (int y = 0; y < copies_y; y++) {
        for (int x = 0; x < copies_x; x++) {
            targets->items[targets->count++] = (tlri_ray_target){
                {offset.x + wraps_x[x] * period.x, offset.y + wraps_y[y] * period.y, 0},
                cell,
                {at.x + wraps_x[x] * info->width, at.y + wraps_y[y] * info->height}};
        }
    }
}

void tlri_targets_of_cell(const tlri_chart *chart, tlr_cell cell, tlri_flat_targets *targets) {
    tlr_coords at = tlri_coords(chart->surface, cell);
    chart_nearest_copies(chart, cell, at,
                         tlri_lattice_centre(chart->lattice, (tlri_place){at.x, at.y}), targets);
}

tlr_status tlri_segment_between(const tlr_surface *surface, tlr_point from, tlr_point to,
                                int32_t level, tlri_segment *segment, tlr_error *error) {
    chart_point ends[2];
    tlr_status status = chart_read_point(surface, from, level, "the first point", &ends[0], error);
    if (status < 0) return status;
    status = chart_read_point(surface, to, level, "the second point", &ends[1], error);
    if (status < 0) return status;
    segment->reversed = ends[0].cell > ends[1].cell;
    const chart_point *first = &ends[segment->reversed], *last = &ends[!segment->reversed];
    tlri_chart *chart = &segment->chart;
    chart_flat_cell(chart, surface, first->cell);
    chart->scale = TLRI_FINE;
    chart->origin = first->fine;
    chart_nearest_copies(chart, last->cell, tlri_coords(surface, last->cell), last->fine,
                         &segment->targets);
    return TLR_OK;
}

tlri_tile tlri_tile_around_corner(const tlri_chart *chart, tlri_tile tile, uint32_t *side,
                                  bool at_its_end) {
    tile = tlri_tile_step(chart, tile, *side, side);
    if (!chart->lattice && tile.cell == TLR_NO_CELL) return tile;
    uint32_t sides = tlri_tile_sides(chart, tile);
    *side = (*side + (at_its_end ? sides - 1 : 1)) % sides;
    return tile;
}

tlri_bearing_axes tlri_chart_bearing_axes(const tlri_chart *chart) {
    const int64_t unit = 1 << 26;
    tlri_vector corners[TLRI_MOST_SIDES + 1];
    tlri_tile_outline(chart, chart->start, corners);
    tlri_vector middle = tlri_plus(corners[0], corners[1]);
    tlri_vector right = tlri_ray_normal(chart, middle);
    if (!chart->lattice) {
        right = tlri_with_length(right, unit);
        return (tlri_bearing_axes){tlri_with_length(tlri_cross(right, chart->axis), unit), right};
    }
    /* The lattice's plane is world space stretched along one axis, so products need weights. */
    tlri_offset weight = chart->lattice->weight;
    int64_t area = tlri_sqrt((uint64_t)(weight.x * weight.y * unit * unit));
    return (tlri_bearing_axes){{middle.x * weight.x * unit, middle.y * weight.y * unit, 0},
                               tlri_scaled(right, area, 1)};
}

bool tlri_is_cone_point(const tlri_chart *chart, tlri_tile first, uint32_t side, bool at_its_end) {
    const tlr_surface *surface = chart->surface;
    if (!chart->lattice || surface->info.flat) return false;
    uint32_t degree = chart->lattice->degree, first_slot = tlri_tile_slot(chart, first, side);
    uint32_t slot = first_slot, cells_at_a_corner = degree == 4 ? 4 : 9 - degree;
    tlr_cell cell = first.cell;
    bool mirrored = first.mirrored;
    for (uint32_t i = 0; i < cells_at_a_corner; i++) {
        tlr_step step = tlri_stored_step(surface, surface->first_edge[cell] + slot);
        if (step.cell == TLR_NO_CELL) return false;
        cell = step.cell;
        mirrored ^= step.mirrored;
        slot = tlri_wrap_side(chart, step.back + (at_its_end != mirrored ? degree - 1 : 1));
    }
    return cell != first.cell || slot != first_slot || mirrored != first.mirrored;
}
