/* The later calls on a field or a route never fall back to the default unit. */
#include "support/trial.h"

#include <tilelore/move_coarse.h>
#include <tilelore/move_field.h>

enum { SIDE = 6, CORNER = SIDE * SIDE - 1, DIAGONAL = CORNER - SIDE - 1, MIDDLE = 3 * SIDE + 3 };

static const tlr_cell source = 0;

typedef struct board {
    tlr_world *world;
    tlr_query *query;
    tlr_field *field;
    tlr_route *route;
    tlr_mover *mover;
} board;

static board fill_board(const tlr_mover_def *def, tlr_path_options rules) {
    board on = {0};
    tlr_world_def shape = TLR_WORLD_DEF;
    shape.width = shape.height = SIDE;
    assert_ok(tlr_world_create(&shape, &on.world));
    assert_ok(tlr_query_create(on.world, &on.query));
    assert_ok(tlr_field_create(on.world, &on.field));
    assert_ok(tlr_route_create(on.world, &on.route));
    if (def) assert_ok(tlr_mover_create(on.world, def, &on.mover));
    rules.mover = on.mover;
    assert_ok(tlr_find_field(on.query, &source, 1, NULL, &rules, on.field));
    assert_int_equal(tlr_find_route(on.query, source, MIDDLE, &rules, on.route), TLR_FOUND);
    return on;
}

static void destroy_board(const board *on) {
    tlr_route_destroy(on->route);
    tlr_field_destroy(on->field);
    tlr_mover_destroy(on->mover);
    tlr_query_destroy(on->query);
    tlr_world_destroy(on->world);
}

static tlr_cell step_from_corner(const board *on, const tlr_path_options *rules) {
    tlr_cell next;
    assert_int_equal(tlr_field_step(on->query, on->field, CORNER, rules, &next), TLR_PARTIAL);
    return next;
}

static void the_rules_of_steps_are_kept(void **state) {
    (void)state;
    const tlr_path_options usual = TLR_PATH_OPTIONS;
    tlr_path_options rules = usual;
    tlr_mover_def def = TLR_MOVER_DEF;
    rules.diagonals = def.diagonals = TLR_DIAGONALS_NONE;
    rules.straight = def.straight = 10, rules.diagonal = def.diagonal = 14;
    for (int has_mover = 0; has_mover < 2; has_mover++) {
        board on = has_mover ? fill_board(&def, usual) : fill_board(NULL, rules);
        assert_int_not_equal(step_from_corner(&on, NULL), DIAGONAL);
        assert_int_not_equal(step_from_corner(&on, &usual), DIAGONAL);
        assert_ok(tlr_field_scale(on.field, 3));
        assert_ok(tlr_field_settle(on.query, on.field, NULL));
        assert_int_equal(tlr_field_value(on.field, CORNER), 100 * TLR_COST_ONE);
        assert_int_not_equal(step_from_corner(&on, NULL), DIAGONAL);
        assert_ok(tlr_find_field(on.query, &source, 1, NULL, NULL, on.field));
        assert_int_equal(step_from_corner(&on, NULL), DIAGONAL);

        tlr_route *clone;
        const tlr_path *leg;
        assert_ok(tlr_route_clone(on.route, on.world, &clone));
        assert_int_equal(tlr_refine_route(on.query, clone, source, NULL, &leg), TLR_FOUND);
        assert_int_equal(leg->cost, 60 * TLR_COST_ONE);
        tlr_route_destroy(clone);
        destroy_board(&on);
    }
}

static void a_mover_with_other_rules_must_be_given_again(void **state) {
    (void)state;
    tlr_mover_def def = TLR_MOVER_DEF;
    def.size = 2;
    board on = fill_board(&def, (tlr_path_options)TLR_PATH_OPTIONS);
    tlr_cell next[SIDE * SIDE];
    const tlr_path *leg;
    assert_int_equal(tlr_field_step(on.query, on.field, MIDDLE, NULL, next), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_field_flow(on.query, on.field, NULL, next), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_field_flee(on.query, on.field, 1.2, NULL), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_refine_route(on.query, on.route, source, NULL, &leg), TLR_ERROR_ARGUMENT);
    assert_ok(tlr_field_set_values(on.field, tlr_field_values(on.field)));
    assert_int_equal(tlr_field_step(on.query, on.field, MIDDLE, NULL, next), TLR_PARTIAL);
    destroy_board(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rules_of_steps_are_kept),
        cmocka_unit_test(a_mover_with_other_rules_must_be_given_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
