/* Builds a wedge: lists and sorts its cells, and finds their mirror images. */
#include "sight/fov/wedge/wedge.h"

#include "sight/ray/chart.h"

void tlri_sort_by_high_bits(uint64_t *items, uint64_t *spare, size_t count) {
    enum { DIGIT_BITS = 12, DIGITS = 1 << DIGIT_BITS };
    for (int shift = 32; shift < 56; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS] = {0};
        for (size_t i = 0; i < count; i++) starts[(items[i] >> shift) % DIGITS]++;
        tlri_counts_to_starts(starts, DIGITS);
        for (size_t i = 0; i < count; i++) spare[starts[(items[i] >> shift) % DIGITS]++] = items[i];
        uint64_t *sorted = spare;
        spare = items, items = sorted;
    }
}

/* 12 times the dot product in world space. */
static int64_t wedge_dot(const tlri_wedge *wedge, tlri_plane a, tlri_plane b) {
    return wedge->lattice->weight.x * a.x * b.x + wedge->lattice->weight.y * a.y * b.y;
}

/* From a cell's centre to that of its neighbour. */
static tlri_plane towards_slot(const tlri_cell_kind *kind, uint32_t slot, uint32_t degree) {
    tlri_offset a = kind->corner[slot], b = kind->corner[(slot + 1) % degree];
    return (tlri_plane){a.x + b.x, a.y + b.y};
}

static void wedge_set_shape(tlri_wedge *wedge, const tlri_lattice *lattice, int32_t reach) {
    tlri_offset corner = lattice->kinds[0].corner[1];
    int32_t scale = lattice->degree == 4 ? 2 : 1;
    wedge->lattice = lattice;
    wedge->reach = reach;
    wedge->origin = tlri_lattice_centre(lattice, (tlri_place){0, 0});
    wedge->axes[0] = towards_slot(lattice->kinds, 0, lattice->degree);
    wedge->axes[1] = lattice->degree == 6 ? towards_slot(lattice->kinds, 1, 6)
                                          : (tlri_plane){scale * corner.x, scale * corner.y};
    uint64_t farthest = tlri_lattice_distance((uint64_t)reach);
    wedge->half.x = (int32_t)tlri_sqrt(farthest / (uint64_t)lattice->weight.x) / lattice->pitch.x;
    wedge->half.y = (int32_t)tlri_sqrt(farthest / (uint64_t)lattice->weight.y) / lattice->pitch.y;
    wedge->half.x += 3, wedge->half.y += 3; /* for shifted rows, and the neighbours of the last */
    wedge->stride = (wedge->half.x / 16 + 1) * TLRI_VECTOR_BYTES;
}

/* Positive for a point strictly inside the wedge, and 0 for a point on an axis. */
static int64_t wedge_inset(const tlri_wedge *wedge, tlri_plane point) {
    return TLRI_MIN(tlri_plane_cross(wedge->axes[0], point),
                    tlri_plane_cross(point, wedge->axes[1]));
}

static tlri_min_max wedge_corner_insets(const tlri_wedge *wedge, tlri_place place) {
    tlri_min_max insets = {INT32_MAX, INT32_MIN};
    for (uint32_t i = 0; i < wedge->lattice->degree; i++) {
        int32_t inset = (int32_t)wedge_inset(wedge, tlri_wedge_point(wedge, place, i));
        insets = (tlri_min_max){TLRI_MIN(insets.least, inset), TLRI_MAX(insets.most, inset)};
    }
    return insets;
}

/* Lists each cell as its distance above its place, and returns how many there are. */
static uint32_t wedge_list_cells(const tlri_wedge *wedge, uint64_t *items) {
    enum { MOST_CORNER_GAIN = 8 }; /* the most that a corner's inset exceeds its centre's */
    uint64_t farthest = tlri_lattice_distance((uint64_t)wedge->reach);
    uint32_t count = 0;
    for (tlri_place at = {0, -wedge->half.y}; at.y <= wedge->half.y; at.y++) {
        for (at.x = -2; at.x <= wedge->half.x; at.x++) {
            tlri_plane centre = tlri_wedge_point(wedge, at, TLRI_CENTRE);
            uint64_t distance = (uint64_t)wedge_dot(wedge, centre, centre);
            int64_t inset = wedge_inset(wedge, centre);
            if (distance > farthest || inset < -MOST_CORNER_GAIN) continue;
            if (inset < 0 && wedge_corner_insets(wedge, at).most < 0) continue;
            items[count++] = distance << 32 | (uint64_t)(uint16_t)at.y << 16 | (uint16_t)at.x;
        }
    }
    return count;
}

static void wedge_describe_cell(const tlri_wedge *wedge, uint32_t number) {
    const tlri_lattice *lattice = wedge->lattice;
    tlri_wedge_cell *cell = &wedge->cells[number];
    tlri_place place = tlri_wedge_place(wedge, number);
    uint32_t degree = lattice->degree, exits = 0;
    cell->is_target = wedge_inset(wedge, tlri_wedge_point(wedge, place, TLRI_CENTRE)) >= 0;
    cell->on_axis = wedge_corner_insets(wedge, place).least <= 0;
    for (uint32_t i = 0; i < degree; i++) {
        tlri_plane start = tlri_wedge_point(wedge, place, i);
        tlri_plane end = tlri_wedge_point(wedge, place, tlri_wrap_slot(i + 1, degree));
        exits |= (uint32_t)(tlri_plane_cross(start, end) > 0) << i;
    }
    if (number == 0) exits = 3; /* the only two that face the wedge */
    cell->first_exit = (uint8_t)tlri_first_of_run(exits, degree);
    cell->exit_count = (uint8_t)tlri_count_bits(exits);
    for (uint32_t last = 0; last < 2 && degree == 4; last++) {
        uint32_t exit = (cell->first_exit + last * (cell->exit_count - 1U)) % 4;
        tlri_place before = tlri_lattice_move(lattice, place, (exit + (last ? 1 : 3)) % 4);
        cell->beside[last] = tlri_wedge_number(wedge, tlri_lattice_move(lattice, before, exit));
        cell->behind[last] = tlri_wedge_number(wedge, tlri_lattice_move(lattice, place, exit));
        cell->cut_exits[last] = (uint8_t)exit;
    }
}

static void wedge_fill_cells(tlri_wedge *wedge, const uint64_t *sorted, size_t places) {
    uint16_t *middle = wedge->numbers + wedge->half.y * wedge->stride + wedge->half.x;
    for (size_t i = 0; i < places; i++) wedge->numbers[i] = (uint16_t)wedge->count;
    uint64_t reach = 0;
    for (uint32_t i = 0; i < wedge->count; i++) {
        tlri_wedge_cell *cell = &wedge->cells[i];
        *cell = (tlri_wedge_cell){.x = (int16_t)sorted[i], .y = (int16_t)(sorted[i] >> 16)};
        middle[cell->y * wedge->stride + cell->x] = (uint16_t)i;
        while (sorted[i] >> 32 > tlri_lattice_distance(reach)) wedge->ends[reach++] = i;
    }
    while (reach <= TLRI_WEDGE_REACH) wedge->ends[reach++] = wedge->count;
    for (uint32_t i = 0; i < wedge->count; i++) wedge_describe_cell(wedge, i);
}

tlri_wedge *tlri_wedge_create(const tlr_allocator *allocator, const tlri_lattice *lattice,
                              int32_t reach) {
    tlri_wedge *wedge = tlri_alloc_zero(allocator, 1, sizeof *wedge);
    if (!wedge) return NULL;
    wedge_set_shape(wedge, lattice, reach);
    size_t places = (size_t)wedge->stride * (size_t)(2 * wedge->half.y + 1);
    size_t most = (size_t)(wedge->half.x + 3) * (size_t)(wedge->half.y + 3);
    uint64_t *items = tlri_alloc(allocator, 2 * most, sizeof *items);
    if (items) wedge->count = wedge_list_cells(wedge, items);
    TLRI_ASSERT(wedge->count <= most && wedge->count < UINT16_MAX);
    wedge->cells = tlri_alloc(allocator, wedge->count + 1, sizeof *wedge->cells);
    wedge->numbers = tlri_alloc(allocator, places, sizeof *wedge->numbers);
    if (items && wedge->cells && wedge->numbers) {
        tlri_sort_by_high_bits(items, items + wedge->count, wedge->count);
        wedge_fill_cells(wedge, items, places);
    } else {
        tlri_wedge_destroy(wedge, allocator);
        wedge = NULL;
    }
    tlri_free(allocator, items);
    return wedge;
}

void tlri_wedge_destroy(tlri_wedge *wedge, const tlr_allocator *allocator) {
    if (!wedge) return;
    for (int i = 0; i <= TLR_METRIC_KING; i++) tlri_free(allocator, wedge->least_radii[i]);
    for (int i = 0; i < TLRI_CROSSING_TABLES; i++) tlri_free(allocator, wedge->crossings[i]);
    TLRI_FREE_ALL(allocator, wedge->images[0], wedge->images[1], wedge->sectors[0],
                  wedge->sectors[1], wedge->bundles, wedge->cells, wedge->numbers, wedge);
}

/* A symmetry of the lattice, as the images of (2, 0) and (0, 2). */
typedef struct wedge_symmetry {
    tlri_plane x, y;
} wedge_symmetry;

static tlri_plane wedge_reflect(const tlri_wedge *wedge, tlri_plane point, tlri_plane axis) {
    int64_t over = 2 * wedge_dot(wedge, point, axis), under = wedge_dot(wedge, axis, axis);
    return (tlri_plane){over * axis.x / under - point.x, over * axis.y / under - point.y};
}

static tlri_plane wedge_image_of(wedge_symmetry map, tlri_plane point) {
    return (tlri_plane){(map.x.x * point.x + map.y.x * point.y) / 2,
                        (map.x.y * point.x + map.y.y * point.y) / 2};
}

static void wedge_map_slots(const tlri_wedge *wedge, wedge_symmetry map, tlri_wedge_images *images,
                            uint32_t lane) {
    const tlri_cell_kind *kinds = wedge->lattice->kinds;
    uint32_t degree = wedge->lattice->degree;
    for (uint32_t from = 0; from < 2 * degree; from++) {
        tlri_plane image =
            wedge_image_of(map, towards_slot(kinds + from / degree, from % degree, degree));
        for (uint32_t to = 0; to < 2 * degree; to++) {
            tlri_plane side = towards_slot(kinds + to / degree, to % degree, degree);
            if (side.x != image.x || side.y != image.y) continue;
            images->edge_bits[from / degree][from % degree].lane[lane] = 1 << to % degree;
        }
    }
}

static void wedge_map_cells(const tlri_wedge *wedge, const wedge_symmetry *maps, tlri_place viewer,
                            tlri_wedge_images *images) {
    enum { BIAS = 1024 }; /* columns and rows, so that no dividend is negative */
    const tlri_lattice *lattice = wedge->lattice;
    tlri_offset a = lattice->kinds[0].centre, b = lattice->kinds[1].centre, extent = {0, 0};
    tlri_plane origin =
        tlri_lattice_centre(lattice, (tlri_place){viewer.x + BIAS, viewer.y + BIAS});
    origin = tlri_plane_minus(origin, (tlri_plane){TLRI_MIN(a.x, b.x), TLRI_MIN(a.y, b.y)});
    tlri_divisor by_x = tlri_make_divisor((uint32_t)lattice->pitch.x);
    tlri_divisor by_y = tlri_make_divisor((uint32_t)lattice->pitch.y);
    for (uint32_t i = 0, reach = 0; reach <= (uint32_t)wedge->reach; reach++) {
        for (; i < wedge->ends[reach]; i++) {
            tlri_plane centre = tlri_wedge_point(wedge, tlri_wedge_place(wedge, i), TLRI_CENTRE);
            for (uint32_t lane = 0; lane < tlri_lane_count(lattice->degree); lane++) {
                tlri_plane at = wedge_image_of(maps[lane], centre);
                int32_t x =
                    (int32_t)tlri_divide((uint32_t)(origin.x + at.x), by_x) - BIAS - viewer.x;
                int32_t y =
                    (int32_t)tlri_divide((uint32_t)(origin.y + at.y), by_y) - BIAS - viewer.y;
                images->offsets[i].lane[lane] = y * wedge->stride + x;
                extent.x = TLRI_MAX(extent.x, TLRI_ABS(x));
                extent.y = TLRI_MAX(extent.y, TLRI_ABS(y));
            }
        }
        images->extent[reach] = extent;
    }
}

const tlri_wedge_images *tlri_build_wedge_images(tlri_wedge *wedge, const tlr_allocator *allocator,
                                                 int kind) {
    const tlri_lattice *lattice = wedge->lattice;
    tlri_wedge_images *images =
        tlri_alloc_zero(allocator, 1, sizeof *images + wedge->count * sizeof(tlri_lanes32));
    if (!images) return NULL;
    /* The second kind of triangle is the first, turned by 180 degrees. */
    int64_t two = lattice->degree == 3 && kind ? -2 : 2;
    wedge_symmetry maps[TLRI_LANES + 1] = {{{two, 0}, {0, two}}};
    for (uint32_t lane = 0; lane < tlri_lane_count(lattice->degree); lane++) {
        tlri_plane axis = wedge->axes[lane % 2];
        maps[lane + 1] = (wedge_symmetry){wedge_reflect(wedge, maps[lane].x, axis),
                                          wedge_reflect(wedge, maps[lane].y, axis)};
        wedge_map_slots(wedge, maps[lane], images, lane);
    }
    tlri_place viewer = {lattice->parity.x ? kind : 0, lattice->parity.x ? 0 : kind};
    wedge_map_cells(wedge, maps, viewer, images);
    return wedge->images[kind] = images;
}

const uint16_t *tlri_build_least_radii(tlri_wedge *wedge, const tlr_allocator *allocator,
                                       const tlri_fov_request *request) {
    uint16_t *radii = tlri_alloc(allocator, wedge->count, sizeof *radii);
    if (!radii) return NULL;
    for (uint32_t i = 0; i < wedge->count; i++) {
        tlri_plane centre = tlri_lattice_centre(wedge->lattice, tlri_wedge_place(wedge, i));
        radii[i] = (uint16_t)tlri_least_radius(request, wedge->origin, centre);
    }
    return wedge->least_radii[request->metric] = radii;
}
