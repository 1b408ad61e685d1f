#include "draw/flat_map.h"

#include <math.h>

static bool shifts_rows(const tlr_surface_info *info) {
    return info->layout == TLR_ODD_R || info->layout == TLR_EVEN_R;
}

static tlr_point pitch_of(const tlr_surface_info *info) {
    if (info->pattern == TLR_TRIANGLE) return (tlr_point){sqrt(0.75), 1.5};
    if (info->layout == TLR_LAYOUT_DEFAULT) return (tlr_point){1, 1};
    double along = info->pattern == TLR_HEX ? 1 : sqrt(2);
    double across = info->pattern == TLR_HEX ? sqrt(0.75) : sqrt(0.5);
    return shifts_rows(info) ? (tlr_point){along, across} : (tlr_point){across, along};
}

int32_t tlri_panel_of(const tlri_flat_map *map, int32_t level) {
    for (int32_t panel = 0; panel < map->level_count; panel++)
        if (map->levels[panel] == level) return panel;
    return -1;
}

static void show_level(tlri_flat_map *map, int32_t level) {
    if (map->level_count == TLRI_MOST_LEVELS_SHOWN || tlri_panel_of(map, level) >= 0) return;
    int32_t panel = map->level_count++;
    for (; panel > 0 && map->levels[panel - 1] > level; panel--)
        map->levels[panel] = map->levels[panel - 1];
    map->levels[panel] = level;
}

tlri_flat_map tlri_flat_map_of(const tlr_picture *picture) {
    const tlr_surface_info *info = picture->info;
    tlri_flat_map map = {
        .picture = picture, .pitch = pitch_of(info), .columns = info->width, .rows = info->height};
    map.period.x = info->wraps_x ? map.pitch.x * info->width : 0;
    map.period.y = info->wraps_y ? map.pitch.y * info->height : 0;
    for (size_t mark = 0; info->levels > TLRI_MOST_LEVELS_SHOWN && mark < picture->mark_count;
         mark++)
        for (size_t index = 0; index < picture->marks[mark].count; index++)
            show_level(&map,
                       tlr_cell_coords(picture->world, picture->marks[mark].cells[index]).level);
    for (int32_t level = 0; level < info->levels && level < TLRI_MOST_LEVELS_SHOWN; level++)
        show_level(&map, level);
    return map;
}

/* Narrows one axis, which starts whole, to `room` or to the marks and a margin. */
static void crop_axis(int32_t *first, int32_t *count, int32_t least, int32_t most, int32_t room) {
    int32_t whole = *count, marked = most - least + 1;
    int32_t wanted = marked <= room ? room : marked + marked / 8;
    if (wanted >= whole) return;
    int32_t start = least - (wanted - marked) / 2;
    *first = start < 0 ? 0 : start > whole - wanted ? whole - wanted : start;
    *count = wanted;
}

void tlri_crop_to_marks(tlri_flat_map *map, int32_t columns, int32_t rows) {
    const tlr_picture *picture = map->picture;
    tlr_coords least = {INT32_MAX, INT32_MAX, 0}, most = {-1, -1, 0};
    for (size_t mark = 0; mark < picture->mark_count; mark++)
        for (size_t index = 0; index < picture->marks[mark].count; index++) {
            tlr_coords at = tlr_cell_coords(picture->world, picture->marks[mark].cells[index]);
            if (at.x < least.x) least.x = at.x;
            if (at.y < least.y) least.y = at.y;
            if (at.x > most.x) most.x = at.x;
            if (at.y > most.y) most.y = at.y;
        }
    if (most.x < 0) return;
    crop_axis(&map->left, &map->columns, least.x, most.x, columns);
    crop_axis(&map->top, &map->rows, least.y, most.y, rows);
}

tlr_point tlri_flat_map_centre(const tlri_flat_map *map, tlr_cell cell) {
    tlr_point centre = {0, 0};
    (void)tlr_surface_centre(map->picture->surface, cell, &centre);
    return centre;
}

/* Degrees clockwise from north. */
static double first_slot_bearing(const tlr_picture *picture, tlr_cell cell) {
    const tlr_surface_info *info = picture->info;
    if (info->pattern == TLR_HEX) return shifts_rows(info) ? 30 : 0;
    if (info->pattern == TLR_SQUARE) return info->layout == TLR_LAYOUT_DEFAULT ? 0 : 45;
    tlr_coords at = tlr_cell_coords(picture->world, cell);
    return (at.x ^ at.y) & 1 ? 0 : 60;
}

tlr_point tlri_flat_map_corner(const tlri_flat_map *map, tlr_cell cell, uint32_t corner) {
    double half_edge = TLRI_PI / map->picture->info->max_degree, radius = 0.5 / cos(half_edge);
    double bearing =
        first_slot_bearing(map->picture, cell) * TLRI_PI / 180 + (2.0 * corner - 1) * half_edge;
    tlr_point centre = tlri_flat_map_centre(map, cell);
    return (tlr_point){centre.x + radius * sin(bearing), centre.y - radius * cos(bearing)};
}

static double shorter_offset(double offset, double period) {
    return period > 0 && fabs(offset) > period / 2 + 1e-6 ? offset - copysign(period, offset)
                                                          : offset;
}

tlr_point tlri_flat_map_offset(const tlri_flat_map *map, tlr_cell from, tlr_cell to) {
    tlr_point start = tlri_flat_map_centre(map, from), end = tlri_flat_map_centre(map, to);
    return (tlr_point){shorter_offset(end.x - start.x, map->period.x),
                       shorter_offset(end.y - start.y, map->period.y)};
}
