#include "support/worlds.h"
#include "surface/surface.h"

#include <math.h>

static tlr_surface *make_flat(tlr_pattern pattern, tlr_layout layout) {
    tlr_surface_def def = TLR_SURFACE_DEF;
    def.pattern = pattern, def.layout = layout, def.width = def.height = 8;
    tlr_surface *surface = NULL;
    assert_ok(tlr_surface_create(&def, &surface));
    return surface;
}

static void neighbours_are_the_documented_ones(void **state) {
    (void)state;
    static const struct {
        tlr_pattern pattern;
        tlr_layout layout;
        int32_t x, y, degree, around[6][2];
    } cases[] = {
        {TLR_SQUARE, TLR_LAYOUT_DEFAULT, 2, 2, 4, {{2, 1}, {3, 2}, {2, 3}, {1, 2}}},
        {TLR_SQUARE, TLR_ODD_R, 2, 3, 4, {{3, 2}, {3, 4}, {2, 4}, {2, 2}}},
        {TLR_SQUARE, TLR_EVEN_Q, 3, 2, 4, {{4, 1}, {4, 2}, {2, 2}, {2, 1}}},
        {TLR_HEX, TLR_ODD_Q, 3, 2, 6, {{3, 1}, {4, 2}, {4, 3}, {3, 3}, {2, 3}, {2, 2}}},
        {TLR_HEX, TLR_EVEN_Q, 3, 2, 6, {{3, 1}, {4, 1}, {4, 2}, {3, 3}, {2, 2}, {2, 1}}},
        {TLR_HEX, TLR_ODD_R, 2, 3, 6, {{3, 2}, {3, 3}, {3, 4}, {2, 4}, {1, 3}, {2, 2}}},
        {TLR_HEX, TLR_EVEN_R, 2, 3, 6, {{2, 2}, {3, 3}, {2, 4}, {1, 4}, {1, 3}, {1, 2}}},
        {TLR_TRIANGLE, TLR_LAYOUT_DEFAULT, 2, 2, 3, {{3, 2}, {2, 3}, {1, 2}}},
        {TLR_TRIANGLE, TLR_LAYOUT_DEFAULT, 3, 2, 3, {{3, 1}, {4, 2}, {2, 2}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tlr_surface *surface = make_flat(cases[i].pattern, cases[i].layout);
        tlr_cell cell = tlr_surface_cell_at(surface, cases[i].x, cases[i].y, 0);
        assert_int_equal(tlr_surface_degree(surface, cell), cases[i].degree);
        for (int32_t slot = 0; slot < cases[i].degree; slot++) {
            tlr_coords at = tlr_surface_coords(surface, tlr_surface_step(surface, cell, slot).cell);
            assert_int_equal(at.x, cases[i].around[slot][0]);
            assert_int_equal(at.y, cases[i].around[slot][1]);
        }
        tlr_surface_destroy(surface);
    }
}

typedef tlr_step stepper(const tlr_surface *surface, tlr_cell cell, uint32_t slot);

static void check_steps(const tlr_surface *flat, const tlr_surface *stored, stepper *take) {
    for (tlr_cell cell = 0; cell < tlr_surface_describe(flat)->cell_count; cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(flat, cell); slot++) {
            tlr_step step = take(flat, cell, slot), twin = take(stored, cell, slot);
            assert_int_equal(step.cell, twin.cell);
            assert_int_equal(step.back, twin.back);
            if (step.cell == TLR_NO_CELL) continue;
            assert_int_equal(take(flat, step.cell, step.back).cell, cell);
            assert_int_equal(take(flat, step.cell, step.back).back, slot);
        }
    }
}

static void every_step_leads_back_in_both_forms(void **state) {
    (void)state;
    rng random = {1};
    for (int trial = 0; trial < 300; trial++) {
        tlr_surface_def def = random_flat_def(&random, 9);
        tlr_surface *flat = NULL, *stored = NULL;
        assert_ok(tlr_surface_create(&def, &flat));
        assert_ok(tlri_surface_create_stored(flat, &stored));
        check_steps(flat, stored, tlr_surface_step);
        check_steps(flat, stored, tlr_surface_diagonal);
        tlr_surface_destroy(flat);
        tlr_surface_destroy(stored);
    }
}

static double distance_to_centre(const tlr_surface *surface, tlr_cell cell, tlr_point point) {
    tlr_point centre;
    assert_ok(tlr_surface_centre(surface, cell, &centre));
    return hypot(centre.x - point.x, centre.y - point.y);
}

static void a_point_lies_in_the_cell_with_the_nearest_centre(void **state) {
    (void)state;
    rng random = {2};
    for (int trial = 0; trial < 60; trial++) {
        tlr_surface_def def = random_flat_def(&random, 9);
        tlr_surface *surface = make_flat(def.pattern, def.layout);
        for (int sample = 0; sample < 200; sample++) {
            tlr_point point = {1 + rng_below(&random, 4000) / 1e3,
                               1 + rng_below(&random, 4000) / 1e3};
            tlr_cell found = tlr_surface_cell_at_point(surface, point, 0);
            double distance = distance_to_centre(surface, found, point);
            for (tlr_cell cell = 0; cell < 64; cell++) {
                assert_true(distance <= distance_to_centre(surface, cell, point) + 1e-3);
            }
        }
        tlr_point centre;
        assert_ok(tlr_surface_centre(surface, 27, &centre));
        tlr_cell next = tlr_surface_step(surface, 27, 1).cell;
        assert_float_equal(distance_to_centre(surface, next, centre), 1, 1e-6);
        tlr_surface_destroy(surface);
    }
}

static void a_corner_belongs_to_the_square_right_and_below(void **state) {
    (void)state;
    tlr_surface *surface = make_flat(TLR_SQUARE, TLR_LAYOUT_DEFAULT);
    assert_int_equal(tlr_surface_cell_at_point(surface, (tlr_point){3, 2}, 0), 19);
    assert_int_equal(tlr_surface_cell_at_point(surface, (tlr_point){2.99999, 1.99999}, 0), 10);
    assert_int_equal(tlr_surface_cell_at_point(surface, (tlr_point){-0.001, 0}, 0), TLR_NO_CELL);
    assert_int_equal(tlr_surface_cell_at_point(surface, (tlr_point){NAN, 0}, 0), TLR_NO_CELL);
    assert_int_equal(tlr_surface_diagonal(surface, 19, 0).cell, 12);
    tlr_surface_destroy(surface);
}

static void assert_refused(tlr_surface_def def, tlr_status status, const char *cause) {
    tlr_error error;
    tlr_surface *surface;
    def.error = &error;
    assert_int_equal(tlr_surface_create(&def, &surface), status);
    assert_null(surface);
    assert_mentions(error.message, cause);
}

static void bad_sizes_are_refused_with_their_cause(void **state) {
    (void)state;
    tlr_surface_def def = TLR_SURFACE_DEF;
    assert_refused(def, TLR_ERROR_ARGUMENT, "at least 1");
    def.width = 32768, def.height = 32769;
    assert_refused(def, TLR_ERROR_LIMIT, "2^30");
    def.width = def.height = def.levels = INT32_MAX;
    assert_refused(def, TLR_ERROR_LIMIT, "2^30");
    def.shape = TLR_CYLINDER, def.pattern = TLR_HEX, def.width = 7, def.height = def.levels = 1;
    assert_refused(def, TLR_ERROR_ARGUMENT, "the nearest width that can is 8");
}

static void the_largest_world_has_coordinates(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(32768, 32768);
    assert_int_equal(tlr_cell_at(world, 32767, 32767), TLR_MAX_CELLS - 1);
    assert_int_equal(tlr_cell_coords(world, TLR_MAX_CELLS - 2).x, 32766);
    assert_int_equal(tlr_cell_at(world, 32768, 0), TLR_NO_CELL);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_are_the_documented_ones),
        cmocka_unit_test(every_step_leads_back_in_both_forms),
        cmocka_unit_test(a_point_lies_in_the_cell_with_the_nearest_centre),
        cmocka_unit_test(a_corner_belongs_to_the_square_right_and_below),
        cmocka_unit_test(bad_sizes_are_refused_with_their_cause),
        cmocka_unit_test(the_largest_world_has_coordinates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
