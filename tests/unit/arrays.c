/* Conversions of whole sets and arrays. */
#include "support/worlds.h"

#include <math.h>
#include <tilelore/world_arrays.h>

static void a_set_is_a_mask_and_a_list(void **state) {
    (void)state;
    rng random = {1};
    for (int32_t width = 1; width <= 200; width++) {
        tlr_world *world = make_rectangle(width, 1);
        tlr_cell_set *set;
        assert_ok(tlr_cell_set_create(world, &set));
        tlr_cell_set_fill(set);
        uint8_t given[200], mask[200];
        tlr_cell cells[200];
        size_t size = (size_t)width, count = 0;
        for (size_t cell = 0; cell < size; cell++) given[cell] = (uint8_t)rng_below(&random, 3);
        assert_ok(tlr_cell_set_load_mask(set, given, size));
        assert_ok(tlr_cell_set_get_mask(set, mask, size));
        size_t listed = tlr_cell_set_list(set, cells, size);
        for (tlr_cell cell = 0; cell < size; cell++) {
            assert_int_equal(tlr_cell_set_has(set, cell), given[cell] != 0);
            assert_int_equal(mask[cell], given[cell] != 0);
            if (given[cell]) assert_int_equal(cells[count++], cell);
        }
        assert_int_equal(listed, count);
        cells[1] = TLR_NO_CELL;
        assert_int_equal(tlr_cell_set_list(set, cells, 1), count);
        assert_int_equal(cells[1], TLR_NO_CELL);
        assert_int_equal(tlr_cell_set_list(set, NULL, 0), count);
        assert_int_equal(tlr_cell_set_load_mask(set, given, size - 1), TLR_ERROR_ARGUMENT);
        assert_int_equal(tlr_cell_set_get_mask(set, mask, size + 1), TLR_ERROR_ARGUMENT);
        tlr_cell_set_destroy(set);
        tlr_world_destroy(world);
    }
}

static void costs_convert_both_ways(void **state) {
    (void)state;
    const double given[] = {-1, 2.5, INFINITY};
    const tlr_cost expected[] = {-TLR_COST_ONE, 5 * TLR_COST_ONE / 2, TLR_COST_INFINITE};
    tlr_cost costs[3];
    double steps[3];
    tlr_costs_from_steps(given, 3, costs);
    assert_memory_equal(costs, expected, sizeof costs);
    tlr_costs_to_steps(costs, 3, steps);
    assert_memory_equal(steps, given, sizeof steps);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_set_is_a_mask_and_a_list),
                                       cmocka_unit_test(costs_convert_both_ways)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
