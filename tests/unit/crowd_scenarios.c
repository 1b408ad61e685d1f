/* What a player expects of a crowd, case by case. The referee checks every tick. */
#include "oracles/crowds.h"

#include <stdlib.h>

enum { WIDTH = 64, HEIGHT = 32, GAP_ROW = 16 };

typedef struct scenario {
    path_rules rules;
    crowd_referee *referee;
    tlr_crowd *crowd;
    tlr_unit units[REFEREE_MOST_UNITS]; /* each holds its own index */
} scenario;

static tlr_cell at(int32_t x, int32_t y) {
    return (tlr_cell)(y * WIDTH + x);
}

static void set_wall(scenario *test, tlr_cell cell, bool wall) {
    assert_ok(tlr_world_set_blocks(test->rules.world, cell, wall ? TLR_BLOCKS_MOVE : 0));
}

/* A wall of this thickness from column 24 on, with a gap one cell wide in GAP_ROW. */
static scenario *open_scenario(tlr_pattern pattern, int32_t thickness) {
    scenario *test = calloc(1, sizeof *test);
    assert_non_null(test);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = WIDTH, def.height = HEIGHT, def.pattern = pattern;
    if (pattern == TLR_HEX) def.layout = TLR_ODD_R;
    test->rules = plain_path_rules(make_world(&def));
    for (int32_t i = 0; i < thickness * HEIGHT; i++)
        set_wall(test, at(24 + i / HEIGHT, i % HEIGHT), i % HEIGHT != GAP_ROW);
    test->referee = referee_create(test->rules.world, NULL);
    test->crowd = test->referee->crowd;
    for (tlr_unit unit = 0; unit < REFEREE_MOST_UNITS; unit++) test->units[unit] = unit;
    return test;
}

static void close_scenario(scenario *test) {
    referee_destroy(test->referee);
    tlr_world_destroy(test->rules.world);
    free(test);
}

static const tlr_unit_def plain_unit = TLR_UNIT_DEF;

static tlr_unit add(scenario *test, tlr_cell cell, tlr_unit_def def) {
    tlr_unit unit = referee_add(test->referee, cell, &test->rules, def);
    assert_true(unit != TLR_NO_UNIT);
    return unit;
}

static void add_block(scenario *test, tlr_cell corner, int32_t width, int32_t height) {
    for (int32_t i = 0; i < width * height; i++)
        add(test, corner + at(i % width, i / width), plain_unit);
}

static void send_units(scenario *test, tlr_unit first, size_t count, tlr_cell goal) {
    assert_ok(tlr_crowd_send(test->crowd, test->units + first, count, goal, TLR_FORMATION_GATHER));
}

static void pass_ticks(scenario *test, int ticks) {
    while (ticks-- > 0) referee_tick(test->referee);
}

static void assert_unit(scenario *test, tlr_unit unit, tlr_cell cell, tlr_unit_state state) {
    assert_int_equal(test->referee->units[unit].last.cell, cell);
    assert_int_equal(test->referee->units[unit].last.state, state);
}

/* Every unit has arrived within `radius` of its goal, and at most `steps` were taken on average. */
static void assert_gathered(scenario *test, uint32_t ticks, int32_t radius, uint32_t steps) {
    assert_true(referee_run(test->referee, ticks));
    uint32_t total = 0;
    for (tlr_unit unit = 0; unit < test->referee->count; unit++) {
        tlr_unit_info info = test->referee->units[unit].last;
        int32_t dx = (int32_t)(info.cell % WIDTH) - (int32_t)(info.goal % WIDTH);
        int32_t dy = (int32_t)(info.cell / WIDTH) - (int32_t)(info.goal / WIDTH);
        assert_int_equal(info.state, TLR_UNIT_ARRIVED);
        assert_in_range(dx * dx + dy * dy, 0, radius * radius);
        total += test->referee->units[unit].steps;
    }
    assert_in_range(total, 1, steps * test->referee->count);
}

static void a_hundred_pass_a_door_one_cell_wide(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        scenario *test = open_scenario(i / 2 ? TLR_HEX : TLR_SQUARE, 1);
        add_block(test, at(5, 10), 10, 10);
        for (tlr_unit unit = 0; unit < 100; unit += i % 2 ? 1 : 100)
            send_units(test, unit, i % 2 ? 1 : 100, at(45, 16));
        assert_gathered(test, 1100, 7, 45);
        close_scenario(test);
    }
}

static void two_groups_pass_head_on_in_a_corridor(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        scenario *test = open_scenario(i / 2 ? TLR_HEX : TLR_SQUARE, 16);
        add_block(test, at(5, 12), 5, 8);
        add_block(test, at(54, 12), 5, 8);
        for (tlr_unit unit = 0; unit < 40; unit += i % 2 ? 1 : 40) {
            send_units(test, unit, i % 2 ? 1 : 40, at(54, 16));
            send_units(test, 40 + unit, i % 2 ? 1 : 40, at(8, 16));
        }
        assert_gathered(test, 2500, 5, 90);
        close_scenario(test);
    }
}

static void an_idle_unit_leaves_a_doorway_and_comes_back(void **state) {
    (void)state;
    scenario *test = open_scenario(TLR_SQUARE, 1);
    tlr_unit idle = add(test, at(24, 16), plain_unit), walker = add(test, at(20, 16), plain_unit);
    send_units(test, walker, 1, at(30, 16));
    assert_true(referee_run(test->referee, 200));
    assert_unit(test, walker, at(30, 16), TLR_UNIT_ARRIVED);
    assert_unit(test, idle, at(24, 16), TLR_UNIT_IDLE);
    assert_int_equal(test->referee->units[walker].steps, 10);
    assert_int_equal(test->referee->units[idle].steps, 4);
    close_scenario(test);
}

static void units_swap_in_a_dead_end(void **state) {
    (void)state;
    for (int32_t goal = 29; goal <= 33; goal += 4) {
        scenario *test = open_scenario(TLR_SQUARE, 11);
        set_wall(test, at(34, 16), true);
        tlr_unit idle = add(test, at(27, 16), plain_unit);
        tlr_unit walker = add(test, at(20, 16), plain_unit);
        send_units(test, walker, 1, at(goal, 16));
        assert_true(referee_run(test->referee, 600));
        assert_unit(test, walker, at(goal, 16), TLR_UNIT_ARRIVED);
        assert_unit(test, idle, at(27, 16), TLR_UNIT_IDLE);
        close_scenario(test);
    }
}

static void holders_and_opponents_do_not_make_way(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        bool has_other_door = i / 2;
        scenario *test = open_scenario(TLR_SQUARE, 1);
        set_wall(test, at(24, 0), !has_other_door);
        tlr_unit_def def = TLR_UNIT_DEF;
        def.holds = i % 2, def.side = !def.holds;
        tlr_unit guard = add(test, at(24, 16), def), walker = add(test, at(20, 16), plain_unit);
        send_units(test, walker, 1, at(30, 16));
        assert_true(referee_run(test->referee, 500));
        assert_int_equal(test->referee->units[guard].steps, 0);
        if (!has_other_door) {
            assert_unit(test, walker, at(23, 16), TLR_UNIT_BLOCKED);
            referee_remove(test->referee, guard);
            pass_ticks(test, 120);
        }
        assert_unit(test, walker, at(30, 16), TLR_UNIT_ARRIVED);
        close_scenario(test);
    }
}

static void a_unit_waits_for_a_door_that_shuts_for_a_moment(void **state) {
    (void)state;
    for (int shut_for = 40; shut_for <= 400; shut_for *= 10) {
        scenario *test = open_scenario(TLR_SQUARE, 1);
        set_wall(test, at(24, 0), false);
        send_units(test, add(test, at(20, 16), plain_unit), 1, at(30, 16));
        pass_ticks(test, 5);
        set_wall(test, at(24, 16), true);
        pass_ticks(test, shut_for);
        set_wall(test, at(24, 16), false);
        assert_true(referee_run(test->referee, 200));
        assert_unit(test, 0, at(30, 16), TLR_UNIT_ARRIVED);
        assert_int_equal(test->referee->units[0].steps == 10, shut_for == 40);
        close_scenario(test);
    }
}

static void a_group_stops_short_and_goes_on_when_a_way_opens(void **state) {
    (void)state;
    scenario *test = open_scenario(TLR_SQUARE, 1);
    set_wall(test, at(24, 16), true);
    add_block(test, at(2, 2), 5, 5);
    send_units(test, 0, 25, at(40, 16));
    assert_true(referee_run(test->referee, 400));
    assert_int_equal(tlr_crowd_count(test->crowd, TLR_UNIT_BLOCKED), 25);
    assert_true(tlr_crowd_unit_at(test->crowd, at(23, 16)) != TLR_NO_UNIT);
    set_wall(test, at(24, 16), false);
    assert_gathered(test, 600, 3, 50);
    close_scenario(test);
}

static void a_big_unit_trapped_on_occupied_cells_stops_until_they_clear(void **state) {
    (void)state;
    scenario *test = open_scenario(TLR_SQUARE, 0);
    tlr_mover *mover;
    tlr_cell_set *occupied;
    test->rules.def = (tlr_mover_def)TLR_MOVER_DEF;
    test->rules.def.size = 2;
    assert_ok(tlr_mover_create(test->rules.world, &test->rules.def, &mover));
    assert_ok(tlr_cell_set_create(test->rules.world, &occupied));
    test->rules.options.mover = mover, test->rules.options.occupied = occupied;
    tlr_unit unit = add(test, at(5, 5), plain_unit);
    const tlr_cell under[] = {at(5, 5), at(6, 5), at(5, 6), at(6, 6)};
    assert_ok(tlr_cell_set_add(occupied, under, COUNT_OF(under)));
    send_units(test, unit, 1, at(15, 5));
    assert_true(referee_run(test->referee, 70));
    assert_int_equal(test->referee->units[unit].last.state, TLR_UNIT_BLOCKED);

    tlr_cell_set_clear(occupied);
    assert_true(referee_run(test->referee, 400));
    assert_int_equal(test->referee->units[unit].last.cell, at(15, 5));
    referee_remove(test->referee, unit);
    tlr_cell_set_destroy(occupied);
    tlr_mover_destroy(mover);
    close_scenario(test);
}

static void a_formation_marches_in_step(void **state) {
    (void)state;
    scenario *test = open_scenario(TLR_SQUARE, 0);
    add_block(test, at(3, 10), 5, 9);
    assert_ok(tlr_crowd_send(test->crowd, test->units, 45, at(55, 14), TLR_FORMATION_KEEP));
    assert_true(referee_run(test->referee, 340));
    for (int32_t i = 0; i < 45; i++) {
        assert_unit(test, (tlr_unit)i, at(53 + i % 5, 10 + i / 5), TLR_UNIT_ARRIVED);
        assert_int_equal(test->referee->units[i].steps, 50);
    }
    close_scenario(test);
}

static void the_higher_priority_goes_first(void **state) {
    (void)state;
    scenario *test = open_scenario(TLR_SQUARE, 16);
    tlr_unit_def def = TLR_UNIT_DEF;
    def.priority = 1;
    send_units(test, add(test, at(20, 16), plain_unit), 1, at(50, 16));
    send_units(test, add(test, at(43, 16), def), 1, at(13, 16));
    assert_gathered(test, 600, 0, 50);
    assert_int_equal(test->referee->units[1].steps, 30);
    close_scenario(test);
}

static void speed_is_exact_and_costly_ground_slows(void **state) {
    (void)state;
    for (uint32_t slowed = 0; slowed < 2; slowed++) {
        scenario *test = open_scenario(TLR_SQUARE, 30);
        for (int32_t x = 24; x < 54; x++)
            assert_ok(tlr_world_set_cost(test->rules.world, at(x, 16), 2));
        tlr_unit_def def = TLR_UNIT_DEF;
        def.speed = 3, def.slowed_by_cost = slowed;
        send_units(test, add(test, at(23, 16), def), 1, at(53, 16));
        pass_ticks(test, 200 << slowed);
        tlr_unit_info info = test->referee->units[0].last;
        assert_true(info.cell == at(53, 16) && info.from == at(52, 16));
        assert_int_equal(info.elapsed, info.duration);
        close_scenario(test);
    }
}

static void bad_input_gets_a_clear_answer(void **state) {
    (void)state;
    scenario *test = open_scenario(TLR_SQUARE, 1);
    tlr_crowd *crowd = test->crowd, *other;
    tlr_unit first = add(test, 0, plain_unit), unit, pair[] = {0, 7};
    uint64_t hash = tlr_crowd_hash(crowd);
    assert_int_equal(tlr_crowd_add(crowd, 0, NULL, &unit), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_crowd_error(crowd), "unit 0 is on cell 0 already");
    assert_int_equal(tlr_crowd_place(crowd, first, at(24, 0)), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_crowd_error(crowd), "cannot stand");
    assert_int_equal(tlr_crowd_add(crowd, at(0, HEIGHT), NULL, &unit), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_crowd_send(crowd, &first, 1, at(0, HEIGHT), TLR_FORMATION_GATHER),
                     TLR_ERROR_OFF_MAP);
    assert_mentions(tlr_crowd_error(crowd), "the goal");
    assert_int_equal(tlr_crowd_send(crowd, pair, 2, 5, TLR_FORMATION_GATHER), TLR_ERROR_STALE);
    assert_mentions(tlr_crowd_error(crowd), "no unit 7");
    assert_int_equal(tlr_crowd_send(crowd, pair, 1, 5, (tlr_formation)2), TLR_ERROR_ARGUMENT);
    tlr_unit_def def = TLR_UNIT_DEF;
    def.speed = 0;
    assert_int_equal(tlr_crowd_change(crowd, first, &def), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_crowd_error(crowd), "speed");
    assert_int_equal(tlr_crowd_hash(crowd), hash);
    tlr_crowd_def settings = TLR_CROWD_DEF;
    settings.ticks_per_second = 0;
    assert_int_equal(tlr_crowd_create(test->rules.world, &settings, &other), TLR_ERROR_LIMIT);
    close_scenario(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hundred_pass_a_door_one_cell_wide),
        cmocka_unit_test(two_groups_pass_head_on_in_a_corridor),
        cmocka_unit_test(an_idle_unit_leaves_a_doorway_and_comes_back),
        cmocka_unit_test(units_swap_in_a_dead_end),
        cmocka_unit_test(holders_and_opponents_do_not_make_way),
        cmocka_unit_test(a_unit_waits_for_a_door_that_shuts_for_a_moment),
        cmocka_unit_test(a_group_stops_short_and_goes_on_when_a_way_opens),
        cmocka_unit_test(a_big_unit_trapped_on_occupied_cells_stops_until_they_clear),
        cmocka_unit_test(a_formation_marches_in_step),
        cmocka_unit_test(the_higher_priority_goes_first),
        cmocka_unit_test(speed_is_exact_and_costly_ground_slows),
        cmocka_unit_test(bad_input_gets_a_clear_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
