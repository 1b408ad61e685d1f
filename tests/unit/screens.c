/* Hex coordinates, and cells and points to pixels and back. */
#include "support/shapes.h"
#include "support/worlds.h"

#include <math.h>

#include <tilelore/surface_layout.h>

static void assert_hex(tlr_hex hex, int32_t q, int32_t r) {
    assert_true(hex.q == q && hex.r == r && hex.s == -q - r);
}

static void offset_neighbours_are_one_apart_and_turn_clockwise(void **state) {
    (void)state;
    for (tlr_layout layout = TLR_LAYOUT_DEFAULT; layout <= TLR_EVEN_R; layout++) {
        tlr_surface_def def = TLR_SURFACE_DEF;
        def.pattern = TLR_HEX, def.layout = layout, def.width = def.height = 4;
        tlr_surface *surface = make_surface(&def);
        for (int32_t i = 0; i < 8; i++) {
            int32_t x = 1 + i % 2, y = 1 + i / 2 % 2, shift = i / 4 * -1000;
            tlr_cell cell = tlr_surface_cell_at(surface, x, y, 0);
            tlr_hex centre = tlr_hex_from_offset(layout, x + shift, y + shift), first = centre;
            for (int32_t slot = 0; slot < 6; slot++) {
                tlr_coords at =
                    tlr_surface_coords(surface, tlr_surface_step(surface, cell, slot).cell);
                if (slot == 0) first = tlr_hex_from_offset(layout, at.x + shift, at.y + shift);
                tlr_hex turned = tlr_hex_rotate(first, centre, slot - 12);
                tlr_coords back = tlr_hex_to_offset(layout, turned);
                assert_true(back.x == at.x + shift && back.y == at.y + shift);
                assert_int_equal(tlr_hex_distance(centre, turned), 1);
            }
        }
        tlr_surface_destroy(surface);
    }
}

static void hexes_are_reflected_in_six_lines(void **state) {
    (void)state;
    static const int32_t on_line[6][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1}};
    tlr_hex centre = tlr_hex_from_axial(-3, 5), other = tlr_hex_from_axial(2, -9);
    assert_int_equal(tlr_hex_distance(centre, other), 14);
    assert_hex(tlr_hex_reflect(tlr_hex_from_axial(0, 1), tlr_hex_from_axial(0, 0), 0), 1, -1);
    for (int32_t line = 0; line < 6; line++) {
        tlr_hex fixed =
            tlr_hex_from_axial(centre.q + on_line[line][0], centre.r + on_line[line][1]);
        assert_hex(tlr_hex_reflect(fixed, centre, line), fixed.q, fixed.r);
        tlr_hex image = tlr_hex_reflect(other, centre, line);
        assert_true(tlr_hex_distance(image, other) > 0);
        assert_hex(tlr_hex_reflect(image, centre, line - 6), other.q, other.r);
    }
}

static void centres_fall_where_map_editors_draw_them(void **state) {
    (void)state;
    static const struct {
        tlr_pattern pattern;
        tlr_layout layout;
        tlr_projection projection;
        int32_t side, skew_x;
        tlr_point pixel; /* of the cell 3,1, in boxes of 64 by 32 */
    } cases[] = {
        {TLR_SQUARE, TLR_LAYOUT_DEFAULT, TLR_TOP_DOWN, 0, 0, {224, 48}},
        {TLR_SQUARE, TLR_LAYOUT_DEFAULT, TLR_TOP_DOWN, 0, 10, {239, 48}},
        {TLR_SQUARE, TLR_LAYOUT_DEFAULT, TLR_ISOMETRIC, 0, 0, {64, 80}},
        {TLR_SQUARE, TLR_ODD_R, TLR_TOP_DOWN, 0, 0, {256, 32}},
        {TLR_SQUARE, TLR_EVEN_Q, TLR_TOP_DOWN, 0, 0, {128, 48}},
        {TLR_HEX, TLR_ODD_Q, TLR_TOP_DOWN, TLR_REGULAR_HEX, 0, {176, 64}},
        {TLR_HEX, TLR_ODD_Q, TLR_TOP_DOWN, 20, 0, {158, 64}},
        {TLR_HEX, TLR_EVEN_R, TLR_TOP_DOWN, 6, 0, {224, 35}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tlr_surface_def def = TLR_SURFACE_DEF;
        def.pattern = cases[i].pattern, def.layout = cases[i].layout, def.width = def.height = 5;
        tlr_surface *surface = make_surface(&def);
        tlr_screen screen = TLR_SCREEN;
        screen.projection = cases[i].projection, screen.cell_width = 64;
        screen.hex_side = cases[i].side, screen.skew_x = cases[i].skew_x;
        tlr_point pixel;
        assert_ok(tlr_cell_to_pixel(surface, &screen, 8, &pixel));
        assert_true(pixel.x == cases[i].pixel.x && pixel.y == cases[i].pixel.y);
        tlr_surface_destroy(surface);
    }
}

/* Sizes are such that every corner is a multiple of 1/256. */
static tlr_screen random_screen(rng *random, tlr_pattern pattern) {
    tlr_screen screen = TLR_SCREEN;
    screen.projection = (tlr_projection)rng_below(random, 2);
    screen.cell_width = rng_between(random, 5, 40), screen.cell_height = rng_between(random, 5, 40);
    if (rng_percent(random, 50)) screen.hex_side = rng_between(random, 0, 5);
    if (rng_percent(random, 40) && (pattern != TLR_HEX || screen.hex_side == TLR_REGULAR_HEX)) {
        screen.skew_x = rng_between(random, -2, 2), screen.skew_y = rng_between(random, -2, 2);
    }
    if (pattern == TLR_HEX && screen.hex_side >= 0 && screen.projection == TLR_ISOMETRIC) {
        screen.cell_width = 16, screen.cell_height = 8;
    }
    screen.level_height = rng_between(random, -20, 20);
    screen.origin = (tlr_point){rng_between(random, -999, 99) / 4.0, rng_between(random, -999, 99)};
    return screen;
}

/* Whether the pixel lies in the drawn cell once it is nudged along the map's x, and less along y.
 */
static bool holds_pixel(const tlr_surface *surface, const tlr_screen *screen, tlr_cell cell,
                        tlr_point pixel) {
    bool tilted = screen->projection == TLR_ISOMETRIC;
    double width = screen->cell_width, height = screen->cell_height;
    tlr_point across = {tilted ? width / 2 : width, (tilted ? height / 2 : 0) + screen->skew_y};
    tlr_point down = {(tilted ? -width / 2 : 0) + screen->skew_x, tilted ? height / 2 : height};
    uint32_t degree = tlr_surface_degree(surface, cell);
    for (uint32_t corner = 0; corner < degree; corner++) {
        tlr_point a, b;
        assert_ok(tlr_corner_to_pixel(surface, screen, cell, corner, &a));
        assert_ok(tlr_corner_to_pixel(surface, screen, cell, (corner + 1) % degree, &b));
        double x = b.x - a.x, y = b.y - a.y, inside = x * (pixel.y - a.y) - y * (pixel.x - a.x);
        if (inside == 0) inside = x * across.y - y * across.x;
        if (inside == 0) inside = x * down.y - y * down.x;
        if (inside < 0) return false;
    }
    return true;
}

static void check_pixel(const tlr_surface *surface, const tlr_screen *screen, tlr_point pixel,
                        int32_t level) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    tlr_cell holder = TLR_NO_CELL, found, clamped, size = (tlr_cell)(info->width * info->height);
    for (tlr_cell cell = level * size; cell < (level + 1) * size; cell++) {
        if (holds_pixel(surface, screen, cell, pixel)) holder = cell;
    }
    tlr_status status = tlr_pixel_to_cell(surface, screen, pixel, level, false, &found);
    assert_ok(tlr_pixel_to_cell(surface, screen, pixel, level, true, &clamped));
    assert_int_equal(status, found == TLR_NO_CELL ? TLR_ERROR_OFF_MAP : TLR_OK);
    assert_true(found == TLR_NO_CELL || clamped == found);
    if (holder != TLR_NO_CELL || info->shape == TLR_RECTANGLE) assert_int_equal(found, holder);
}

static void check_cell(const tlr_surface *surface, const tlr_screen *screen, tlr_cell cell,
                       rng *random) {
    int32_t level = tlr_surface_coords(surface, cell).level;
    tlr_point centre, pixel, point, least, most, last;
    assert_ok(tlr_surface_centre(surface, cell, &centre));
    assert_ok(tlr_cell_to_pixel(surface, screen, cell, &pixel));
    assert_ok(tlr_point_to_pixel(surface, screen, centre, level, &point));
    assert_true(hypot(point.x - pixel.x, point.y - pixel.y) < 1e-9);
    pixel = (tlr_point){floor(pixel.x) + rng_between(random, -300, 300) / 8.0,
                        floor(pixel.y) + rng_between(random, -300, 300) / 8.0};
    check_pixel(surface, screen, pixel, level);
    assert_ok(tlr_pixel_to_point(surface, screen, pixel, level, &point));
    assert_ok(tlr_point_to_pixel(surface, screen, point, level, &point));
    assert_true(hypot(point.x - pixel.x, point.y - pixel.y) < 1e-9);

    assert_ok(tlr_screen_bounds(surface, screen, &least, &most));
    assert_ok(
        tlr_corner_to_pixel(surface, screen, cell, tlr_surface_degree(surface, cell) - 1, &last));
    for (uint32_t corner = 0; corner < tlr_surface_degree(surface, cell); corner++, last = pixel) {
        assert_ok(tlr_corner_to_pixel(surface, screen, cell, corner, &pixel));
        assert_true(pixel.x >= least.x && pixel.x <= most.x && pixel.y >= least.y &&
                    pixel.y <= most.y);
        check_pixel(surface, screen, pixel, level);
        check_pixel(surface, screen, (tlr_point){(pixel.x + last.x) / 2, (pixel.y + last.y) / 2},
                    level);
    }
}

static void picking_is_exact_at_corners_and_edges(void **state) {
    (void)state;
    rng random = {7};
    for (int round = 0; round < 300; round++) {
        tlr_surface_def def = random_flat_def(&random, 6);
        tlr_surface *surface = make_surface(&def);
        tlr_screen screen = random_screen(&random, def.pattern);
        for (int i = 0; i < 3; i++) {
            tlr_cell cell = rng_below(&random, tlr_surface_describe(surface)->cell_count);
            check_cell(surface, &screen, cell, &random);
        }
        tlr_surface_destroy(surface);
    }
}

static void pixels_off_the_map_wrap_or_are_clamped(void **state) {
    (void)state;
    tlr_surface_def def = TLR_SURFACE_DEF;
    def.shape = TLR_CYLINDER, def.width = 10, def.height = 5;
    tlr_surface *surface = make_surface(&def);
    tlr_cell cell;
    assert_ok(tlr_pixel_to_cell(surface, NULL, (tlr_point){-0.01, 32}, 0, false, &cell));
    assert_int_equal(cell, 19);
    assert_ok(tlr_pixel_to_cell(surface, NULL, (tlr_point){320e8 + 64, 1e10}, 0, true, &cell));
    assert_int_equal(cell, 42);
    assert_int_equal(tlr_pixel_to_cell(surface, NULL, (tlr_point){5, 5}, 1, true, &cell),
                     TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_pixel_to_cell(surface, NULL, (tlr_point){NAN, 5}, 0, true, &cell),
                     TLR_ERROR_ARGUMENT);
    tlr_surface_destroy(surface);
}

static void bad_screens_are_refused_with_their_cause(void **state) {
    (void)state;
    static const struct {
        tlr_screen screen;
        const char *message;
    } cases[] = {
        {{.cell_width = 0, .cell_height = 8}, "1 to 8192 pixels"},
        {{.cell_width = 8, .cell_height = 8, .hex_side = 9}, "hex side of 9"},
        {{.cell_width = 8, .cell_height = 8, .skew_x = INT32_MIN}, "a skew must be"},
        {{.cell_width = 8, .cell_height = 8, .skew_x = 8, .skew_y = 8}, "to a line"},
        {{.cell_width = 8, .cell_height = 8, .origin = {INFINITY, 0}}, "origin"},
        {{.projection = (tlr_projection)2}, "not a projection"},
    };
    tlr_surface_def def = small_shape_def(TLR_HEX), round = small_shape_def(3 * (size_t)TLR_SPHERE);
    tlr_surface *surface = make_surface(&def), *sphere = make_surface(&round);
    tlr_point pixel;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tlr_error error;
        tlr_screen screen = cases[i].screen;
        screen.struct_size = sizeof screen, screen.error = &error;
        assert_int_equal(tlr_cell_to_pixel(surface, &screen, 0, &pixel),
                         screen.skew_x == INT32_MIN ? TLR_ERROR_LIMIT : TLR_ERROR_ARGUMENT);
        assert_mentions(error.message, cases[i].message);
    }
    assert_int_equal(tlr_cell_to_pixel(sphere, NULL, 0, &pixel), TLR_ERROR_UNSUPPORTED);
    assert_int_equal(tlr_cell_to_pixel(surface, NULL, 9999, &pixel), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_corner_to_pixel(surface, NULL, 0, 6, &pixel), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_screen_bounds(surface, NULL, NULL, &pixel), TLR_ERROR_ARGUMENT);
    tlr_surface_destroy(sphere);
    tlr_surface_destroy(surface);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offset_neighbours_are_one_apart_and_turn_clockwise),
        cmocka_unit_test(hexes_are_reflected_in_six_lines),
        cmocka_unit_test(centres_fall_where_map_editors_draw_them),
        cmocka_unit_test(picking_is_exact_at_corners_and_edges),
        cmocka_unit_test(pixels_off_the_map_wrap_or_are_clamped),
        cmocka_unit_test(bad_screens_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
