/* Worked examples of 5-10-5 diagonals, ports, facing and steps that end the turn, and bad input. */
#include "support/trial.h"

#include <tilelore/tilelore.h>

typedef struct table {
    tlr_world *world;
    tlr_query *query;
    tlr_path_options rules;
} table;

static table lay_table(tlr_world *world) {
    return (table){world, make_query(world), TLR_PATH_OPTIONS};
}

static void clear_table(const table *on) {
    tlr_query_destroy(on->query);
    tlr_mover_destroy((tlr_mover *)on->rules.mover);
    tlr_world_destroy(on->world);
}

static void give_mover(table *on, const tlr_mover_def *def) {
    tlr_mover *mover;
    assert_ok(tlr_mover_create(on->world, def, &mover));
    on->rules.mover = mover;
}

static tlr_cost cost_between(const table *on, tlr_cell from, tlr_cell to) {
    const tlr_path *path;
    assert_true(tlr_find_path(on->query, from, to, &on->rules, &path) > 0);
    return path->cost;
}

static void assert_refusal(tlr_status status, tlr_status expected, const char *message,
                           const char *cause) {
    assert_int_equal(status, expected);
    assert_mentions(message, cause);
}

/* ---- Diagonals ---- */

static void diagonals_cost_five_ten_five_feet(void **state) {
    (void)state;
    table on = lay_table(make_rectangle(6, 6));
    on.rules.straight = 5, on.rules.diagonal = TLR_ALTERNATE_DIAGONALS;
    static const tlr_cost feet[2][5] = {{5, 15, 20, 30, 35}, {10, 15, 25, 30, 40}};
    for (uint32_t taken = 0; taken < 4; taken++) {
        on.rules.diagonals_taken = taken;
        for (tlr_cell steps = 1; steps <= 5; steps++)
            assert_int_equal(cost_between(&on, 0, 7 * steps),
                             feet[taken % 2][steps - 1] * TLR_COST_ONE);
    }
    clear_table(&on);
}

static void uniform_ground_keeps_the_fast_kernels(void **state) {
    (void)state;
    table on = lay_table(make_rectangle(200, 200));
    scatter_walls(on.world, &(rng){1}, 20);
    for (tlr_cell i = 0; i < 200; i++) {
        assert_ok(tlr_world_set_blocks(on.world, i, 0));
        assert_ok(tlr_world_set_blocks(on.world, 200 * i + 199, 0));
    }
    tlr_mover_def def = TLR_MOVER_DEF;
    def.diagonal = TLR_ALTERNATE_DIAGONALS;
    give_mover(&on, &def);
    tlr_cost searched = cost_between(&on, 0, 39999);
    assert_int_equal(tlr_query_kernel(on.query, NULL), TLR_KERNEL_JPS);
    assert_ok(tlr_mover_prepare_index((tlr_mover *)on.rules.mover, NULL));
    assert_int_equal(cost_between(&on, 0, 39999), searched);
    assert_int_equal(tlr_query_kernel(on.query, NULL), TLR_KERNEL_INDEX);
    clear_table(&on);
}

/*
 * The only way on is a diagonal step into a bog, and the unit's next diagonal step is a long one.
 * So it first takes that long step on plain ground, and comes back to its own cell.
 */
static void a_path_may_circle_its_occupied_start_to_change_parity(void **state) {
    (void)state;
    table on = lay_table(make_rectangle(40, 5));
    for (int32_t i = 0; i < 200; i++) {
        int32_t x = i % 40, y = i / 40;
        bool open = (x < 2 && y < 2) || (x >= 2 && y == 2);
        assert_ok(tlr_world_set_blocks(on.world, (tlr_cell)i, open ? 0 : TLR_BLOCKS_MOVE));
    }
    assert_ok(tlr_world_set_cost(on.world, 82, 50));
    tlr_cell_set *units;
    assert_ok(tlr_cell_set_create(on.world, &units));
    assert_ok(tlr_cell_set_add(units, (tlr_cell[]){41}, 1));
    on.rules.occupied = units;
    on.rules.diagonals = TLR_DIAGONALS_ALWAYS;
    on.rules.diagonal = TLR_ALTERNATE_DIAGONALS;
    on.rules.diagonals_taken = 1;
    assert_int_equal(cost_between(&on, 41, 119), (4 + 50 + 37) * TLR_COST_ONE);
    tlr_cell_set_destroy(units);
    clear_table(&on);
}

static void a_crowds_unit_takes_one_step_of_time_and_then_two(void **state) {
    (void)state;
    table on = lay_table(make_rectangle(6, 6));
    on.rules.diagonal = TLR_ALTERNATE_DIAGONALS;
    tlr_unit_def def = TLR_UNIT_DEF;
    def.rules = &on.rules;
    tlr_crowd *crowd;
    tlr_unit unit;
    assert_ok(tlr_crowd_create(on.world, NULL, &crowd));
    assert_ok(tlr_crowd_add(crowd, 0, &def, &unit));
    assert_ok(tlr_crowd_send(crowd, &unit, 1, 28, TLR_FORMATION_GATHER));
    uint32_t ticks[36] = {0};
    for (int tick = 0; tick < 40; tick++) {
        tlr_unit_info info;
        assert_ok(tlr_crowd_tick(crowd));
        assert_ok(tlr_crowd_unit(crowd, unit, &info));
        if (info.from != info.cell) ticks[info.cell] = info.duration;
    }
    assert_true(ticks[7] == 5 && ticks[14] == 10 && ticks[21] == 5 && ticks[28] == 10);
    tlr_crowd_destroy(crowd);
    clear_table(&on);
}

/* ---- Ports ---- */

static void a_ship_enters_ports_but_sails_round_two_that_touch(void **state) {
    (void)state;
    static const double ship[] = {1, TLR_IMPASSABLE, TLR_PORT};
    static const char map[] = "..PP.."
                              "..LL.."
                              "......";
    table on = lay_table(make_rectangle(6, 3));
    for (tlr_cell cell = 0; map[cell]; cell++)
        assert_ok(tlr_world_set_terrain(on.world, cell, map[cell] == 'P' ? 2 : map[cell] == 'L'));
    tlr_mover_def def = TLR_MOVER_DEF;
    def.diagonals = TLR_DIAGONALS_NONE;
    def.terrain_costs = ship, def.terrain_count = 3;
    give_mover(&on, &def);
    assert_int_equal(cost_between(&on, 0, 2), 2 * TLR_COST_ONE);
    assert_int_equal(cost_between(&on, 2, 3), 9 * TLR_COST_ONE);
    assert_ok(tlr_world_set_terrain(on.world, 14, 1));
    assert_int_equal(tlr_mover_island_count(on.rules.mover), 2);
    assert_ok(tlr_world_set_terrain(on.world, 3, 0)); /* One port is now a canal. */
    assert_int_equal(cost_between(&on, 0, 5), 5 * TLR_COST_ONE);
    clear_table(&on);
}

/* ---- Facing ---- */

static void each_side_of_a_hex_costs_a_third_of_an_about_turn(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = TLR_HEX, def.width = def.height = 5;
    table on = lay_table(make_world(&def));
    on.rules.rotation_cost = 3 * TLR_COST_ONE;
    on.rules.start_facing = 0;
    static const tlr_cost sides[] = {0, 1, 2, 3, 2, 1};
    for (int32_t slot = 0; slot < 6; slot++) {
        on.rules.end_facing = 2 * slot;
        assert_int_equal(cost_between(&on, 12, 12), sides[slot] * TLR_COST_ONE);
    }
    clear_table(&on);
}

/* A walker is the surface's own idea of straight on, with its seams and its zigzag on triangles. */
static void walking_straight_on_is_free_over_every_seam(void **state) {
    (void)state;
    size_t mirrored_steps = 0;
    for (int kind = 0; kind < 6; kind++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.shape = kind % 2 ? TLR_MOBIUS : TLR_KLEIN;
        def.pattern = (tlr_pattern)(kind / 2);
        if (kind % 2) def.width = def.pattern == TLR_HEX ? 25 : 24, def.height = 6;
        if (kind % 2 == 0) def.radius = 6;
        table on = lay_table(make_world(&def));
        const tlr_surface *surface = tlr_world_surface(on.world);
        on.rules.diagonals = TLR_DIAGONALS_NONE;
        on.rules.rotation_cost = 300 * TLR_COST_ONE;
        for (tlr_cell start = 0; start < tlr_world_cell_count(on.world); start += 7) {
            tlr_walker walker = {start, (uint8_t)(start % 3), false, false};
            on.rules.start_facing = 2 * walker.facing;
            tlr_cell cells[31] = {start};
            size_t count = 1;
            while (count < 31 && tlr_walker_advance(surface, &walker) == TLR_OK)
                cells[count++] = walker.cell;
            mirrored_steps += walker.mirrored;
            on.rules.end_facing = 2 * walker.facing;
            const tlr_turns *turns;
            assert_int_equal(
                tlr_split_path(on.query, cells, count, TLR_MAX_COST, NULL, &on.rules, &turns),
                TLR_FOUND);
            assert_int_equal(turns->cost, (tlr_cost)(count - 1) * TLR_COST_ONE);
        }
        clear_table(&on);
    }
    assert_true(mirrored_steps > 0);
}

static void a_last_rotation_may_take_a_turn_of_its_own(void **state) {
    (void)state;
    table on = lay_table(make_rectangle(3, 1));
    on.rules.rotation_cost = 2 * TLR_COST_ONE;
    on.rules.end_facing = 0;
    const tlr_turns *turns;
    assert_int_equal(tlr_find_turns(on.query, 0, 2, 2 * TLR_COST_ONE, NULL, &on.rules, &turns),
                     TLR_FOUND);
    assert_true(turns->count == 3 && turns->turn_of[2] == 0 && turns->turns == 2);
    assert_true(turns->cost == 3 * TLR_COST_ONE && turns->points_left == TLR_COST_ONE);
    clear_table(&on);
}

/* ---- Refusals ---- */

static void bad_options_are_refused_with_their_cause(void **state) {
    (void)state;
    static const char *const causes[] = {"start facing is 8", "end facing is -2", "rotating",
                                         "diagonals_taken", "step lengths differ"};
    table on = lay_table(make_rectangle(4, 4));
    give_mover(&on, NULL);
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        tlr_path_options rules = on.rules;
        if (i == 0) rules.start_facing = 8;
        if (i == 1) rules.end_facing = -2;
        if (i == 2) rules.rotation_cost = -1;
        if (i == 3) rules.diagonals_taken = 1;
        if (i == 4) rules.diagonal = TLR_ALTERNATE_DIAGONALS;
        const tlr_path *path;
        assert_int_equal(tlr_find_path(on.query, 0, 5, &rules, &path), TLR_ERROR_ARGUMENT);
        assert_mentions(tlr_query_error(on.query), causes[i]);
    }
    clear_table(&on);
}

static void calls_that_cannot_obey_a_facing_say_so(void **state) {
    (void)state;
    table on = lay_table(make_rectangle(4, 4));
    on.rules.end_facing = 2;
    const char *error = tlr_query_error(on.query);
    const tlr_waypoints *waypoints;
    assert_refusal(tlr_find_waypoints(on.query, 0, 5, &on.rules, &waypoints), TLR_ERROR_UNSUPPORTED,
                   error, "facing");
    const tlr_crowd_plan *plan;
    assert_refusal(tlr_plan_crowd(on.query, &(tlr_path_request){0, 5, &on.rules}, 1, NULL, &plan),
                   TLR_ERROR_ARGUMENT, error, "end_facing");
    tlr_field *field;
    assert_ok(tlr_field_create(on.world, &field));
    assert_refusal(tlr_field_flee(on.query, field, 1.2, &on.rules), TLR_ERROR_ARGUMENT, error,
                   "end_facing");
    tlr_field_destroy(field);
    tlr_crowd *crowd;
    tlr_unit_def def = TLR_UNIT_DEF;
    def.rules = &on.rules;
    assert_ok(tlr_crowd_create(on.world, NULL, &crowd));
    assert_refusal(tlr_crowd_add(crowd, 0, &def, &(tlr_unit){0}), TLR_ERROR_ARGUMENT,
                   tlr_crowd_error(crowd), "end_facing");
    tlr_crowd_destroy(crowd);
    clear_table(&on);
}

static tlr_cost ever_dearer_step(void *context, tlr_cell from, tlr_cell to, tlr_cost usual) {
    (void)from, (void)to;
    return usual + ++*(tlr_cost *)context;
}

static void a_callback_that_changes_its_answers_is_named(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = 30, def.height = 4;
    tlr_world *world;
    assert_ok(tlr_world_create(&def, &world));
    table on = lay_table(world);
    tlr_cost calls = 0;
    on.rules.turn_cost = TLR_COST_ONE;
    on.rules.step_cost = ever_dearer_step, on.rules.context = &calls;
    const tlr_path *path;
    tlr_status status = tlr_find_path(on.query, 0, 119, &on.rules, &path);
    assert_refusal(status, TLR_ERROR_ARGUMENT, tlr_query_error(on.query), "step_cost");
    clear_table(&on);
}

/* ---- Memory ---- */

/* The trip is long enough for the search over departures and, with no turning, the bucket A*. */
static void travel_with_state(trial *run, const void *plot) {
    const tlr_path_options *rules = plot;
    const tlr_path *path;
    TRY_QUESTION(run, tlr_find_path(run->query, 0, 119, rules, &path));
    note_cells(run, path->cells, path->count);
    tlr_field *field;
    TRY(run, tlr_field_create(run->world, &field));
    TRY_QUESTION(run, tlr_find_field(run->query, (tlr_cell[]){3}, 1, NULL, rules, field));
    note(run, (uint64_t)tlr_field_value(field, 119));
    tlr_field_destroy(field);
}

static void running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = 30, def.height = 4;
    for (int kind = 0; kind < 3; kind++) {
        tlr_path_options rules = TLR_PATH_OPTIONS;
        rules.diagonal = TLR_ALTERNATE_DIAGONALS;
        if (kind == 2) rules.rotation_cost = TLR_COST_ONE, rules.end_facing = 0;
        trial run;
        trial_begin(&run);
        trial_open(&run, def);
        if (kind) assert_ok(tlr_world_set_cost(run.world, 40, 2));
        fail_each_allocation(&run, travel_with_state, &rules);
        trial_end(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diagonals_cost_five_ten_five_feet),
        cmocka_unit_test(uniform_ground_keeps_the_fast_kernels),
        cmocka_unit_test(a_path_may_circle_its_occupied_start_to_change_parity),
        cmocka_unit_test(a_crowds_unit_takes_one_step_of_time_and_then_two),
        cmocka_unit_test(a_ship_enters_ports_but_sails_round_two_that_touch),
        cmocka_unit_test(each_side_of_a_hex_costs_a_third_of_an_about_turn),
        cmocka_unit_test(walking_straight_on_is_free_over_every_seam),
        cmocka_unit_test(a_last_rotation_may_take_a_turn_of_its_own),
        cmocka_unit_test(bad_options_are_refused_with_their_cause),
        cmocka_unit_test(calls_that_cannot_obey_a_facing_say_so),
        cmocka_unit_test(a_callback_that_changes_its_answers_is_named),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
