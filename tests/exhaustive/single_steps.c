/* Neighbours, distances and the check of one step, on every shape. */
#include "support/generated.h"
#include "support/shapes.h"
#include "support/sweep.h"

#include <stdlib.h>
#include <tilelore/world_rings.h>

static void check_neighbours(const tlr_surface *surface, tlr_cell cell) {
    tlr_cell expected[TLR_MAX_DEGREE], listed[TLR_MAX_DEGREE + 1];
    size_t count = 0;
    for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
        expected[count] = tlr_surface_step(surface, cell, slot).cell;
        count += expected[count] != TLR_NO_CELL;
    }
    assert_int_equal(tlr_surface_neighbours(surface, cell, NULL, 0), count);
    for (size_t capacity = 0; capacity <= count; capacity++) {
        listed[capacity] = TLR_NO_CELL;
        assert_int_equal(tlr_surface_neighbours(surface, cell, listed, capacity), count);
        assert_memory_equal(listed, expected, capacity * sizeof *listed);
        assert_int_equal(listed[capacity], TLR_NO_CELL);
    }
}

/* Destroys the world. Walls play no part, so it gets some. */
static void check_distances(tlr_world *world, uint32_t stride) {
    tlr_query *query = make_query(world);
    uint32_t cells = tlr_world_cell_count(world);
    scatter_walls(world, &(rng){cells}, 30);
    for (tlr_cell from = 0; from < cells; from += stride) {
        check_neighbours(tlr_world_surface(world), from);
        uint32_t *expected = steps_from(world, &from, 1, NULL);
        for (tlr_cell to = 0; to < cells; to++) {
            int32_t steps;
            assert_int_equal(tlr_find_distance(query, from, to, &steps),
                             expected[to] == UINT32_MAX ? TLR_UNREACHABLE : TLR_FOUND);
            assert_int_equal((uint32_t)steps, expected[to]);
        }
        free(expected);
    }
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void distances_on_all_small_flat_worlds(void **state) {
    (void)state;
    size_t checked = 0;
    for (int32_t form = 0; form < 4 * 3 * 5; form++) {
        for (int32_t size = 0; size < 7 * 7; size++) {
            tlr_world_def def = TLR_WORLD_DEF;
            def.shape = (tlr_shape)(form % 4), def.pattern = (tlr_pattern)(form / 4 % 3);
            def.layout = (tlr_layout)(form / 12);
            def.width = 1 + size % 7, def.height = 1 + size / 7, def.levels = 1 + (size % 6 == 2);
            tlr_world *world;
            if (tlr_world_create(&def, &world) < 0) continue; /* its seam does not close */
            check_distances(world, THINNING), checked++;
        }
    }
    assert_true(checked > 1000);
}

static void distances_on_every_shape(void **state) {
    (void)state;
    for (size_t index = 0; index < SMALL_SHAPE_COUNT; index++) {
        tlr_world_def def = small_shape_def(index);
        check_distances(make_world(&def), 67 * THINNING);
    }
}

static void squares_and_hexes_need_no_search(void **state) {
    (void)state;
    static const struct {
        tlr_shape shape;
        tlr_pattern pattern;
        int32_t level, steps;
    } cases[] = {{TLR_RECTANGLE, TLR_SQUARE, 0, 27000},
                 {TLR_BICYLINDER, TLR_SQUARE, 0, 11000},
                 {TLR_RECTANGLE, TLR_HEX, 0, 18000},
                 {TLR_CYLINDER, TLR_HEX, 0, 10000},
                 {TLR_RECTANGLE, TLR_TRIANGLE, 1, -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        counting_allocator memory;
        counting_allocator_init(&memory);
        tlr_world_def def = TLR_WORLD_DEF;
        def.shape = cases[i].shape, def.pattern = cases[i].pattern, def.allocator = &memory.hook;
        def.width = def.height = 20000, def.levels = 2;
        tlr_world *world = make_world(&def);
        tlr_query *query = make_query(world);
        memory.fail_from = memory.calls + 1;
        tlr_cell to = tlr_surface_cell_at(tlr_world_surface(world), 18000, 9000, cases[i].level);
        int32_t steps;
        assert_true(tlr_find_distance(query, 0, to, &steps) > 0);
        assert_int_equal(steps, cases[i].steps);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

static void check_steps(rule_mix *mix, tlr_query *query, rng *random) {
    const path_rules *rules = &mix->rules;
    tlr_cell from = rule_mix_cell(mix, random);
    bool stands = oracle_can_stand(rules, from, from);
    for (tlr_cell to = 0; to < tlr_world_cell_count(rules->world); to++) {
        tlr_cost expected = stands ? oracle_step_cost(rules, from, from, to) : TLR_COST_INFINITE;
        tlr_status status = expected == TLR_COST_INFINITE ? TLR_UNREACHABLE : TLR_FOUND;
        tlr_cost cost;
        assert_int_equal(tlr_check_step(query, from, to, &rules->options, &cost), status);
        assert_int_equal(cost, expected);
        assert_int_equal(tlr_check_step(query, from, to, &rules->options, NULL), status);
    }
}

static void a_step_is_legal_where_the_oracle_takes_it(void **state) {
    (void)state;
    run_sweep((sweep){700, 8, false, MIX_ALL, check_steps});
}

static tlr_cost priced_at(void *price, tlr_cell from, tlr_cell to, tlr_cost usual) {
    (void)from, (void)to, (void)usual;
    return *(tlr_cost *)price;
}

static void bad_questions_name_their_cause(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(3, 3);
    tlr_query *query = make_query(world);
    int32_t steps = 0;
    tlr_cost cost = 0, price = TLR_MAX_COST + 1;
    assert_int_equal(tlr_surface_neighbours(tlr_world_surface(world), 9, NULL, 0), 0);
    assert_int_equal(tlr_surface_neighbours(NULL, 0, NULL, 0), 0);
    assert_int_equal(tlr_find_distance(NULL, 0, 1, &steps), TLR_ERROR_ARGUMENT);
    assert_int_equal(steps, -1);
    assert_int_equal(tlr_find_distance(query, 0, 1, NULL), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_find_distance(query, 0, 9, &steps), TLR_ERROR_OFF_MAP);
    assert_mentions(tlr_query_error(query), "the goal");
    assert_int_equal(tlr_check_step(NULL, 0, 1, NULL, &cost), TLR_ERROR_ARGUMENT);
    assert_int_equal(cost, TLR_COST_INFINITE);
    assert_int_equal(tlr_check_step(query, TLR_NO_CELL, 1, NULL, &cost), TLR_ERROR_OFF_MAP);
    assert_mentions(tlr_query_error(query), "the start");
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.step_cost = priced_at, rules.context = &price;
    assert_int_equal(tlr_check_step(query, 0, 1, &rules, &cost), TLR_ERROR_LIMIT);
    price = 0;
    assert_int_equal(tlr_check_step(query, 0, 1, &rules, &cost), TLR_ERROR_ARGUMENT);
    assert_int_equal(cost, TLR_COST_INFINITE);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_on_all_small_flat_worlds),
        cmocka_unit_test(distances_on_every_shape),
        cmocka_unit_test(squares_and_hexes_need_no_search),
        cmocka_unit_test(a_step_is_legal_where_the_oracle_takes_it),
        cmocka_unit_test(bad_questions_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
