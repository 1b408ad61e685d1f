/* What a player expects of allies, ranges, attacks and limits, case by case. */
#include "oracles/crowds.h"
#include "support/scenes.h"
#include "support/trial.h"

#include <stdlib.h>
#include <string.h>
#include <tilelore/crowd_plan.h>
#include <tilelore/move_field.h>
#include <tilelore/move_index.h>
#include <tilelore/move_turns.h>

enum { WIDTH = 40, HEIGHT = 90, ROW = 45 };

static tlr_cell at(int32_t x, int32_t y) {
    return (tlr_cell)(y * WIDTH + x);
}

static int32_t steps_between(tlr_cell a, tlr_cell b) {
    int32_t dx = abs((int32_t)(a % WIDTH) - (int32_t)(b % WIDTH)),
            dy = abs((int32_t)(a / WIDTH) - (int32_t)(b / WIDTH));
    return dx > dy ? dx : dy;
}

/* A ridge in the columns 20 to 22, with a way round at each end. */
static void raise_ridge(tlr_world *world) {
    for (int32_t i = 3 * 5; i < 3 * (HEIGHT - 5); i++)
        assert_ok(tlr_world_set_blocks(world, at(20 + i % 3, i / 3), TLR_BLOCKS_BOTH));
}

static tlr_world *make_ridge(void) {
    tlr_world *world = make_rectangle(WIDTH, HEIGHT);
    raise_ridge(world);
    return world;
}

static tlr_cell_set *make_box(const tlr_world *world, tlr_cell corner, int32_t width,
                              int32_t height) {
    tlr_cell_set *set;
    assert_ok(tlr_cell_set_create(world, &set));
    for (int32_t i = 0; i < width * height; i++)
        assert_ok(tlr_cell_set_add(set, &(tlr_cell){corner + at(i % width, i / width)}, 1));
    return set;
}

static void a_click_on_a_rock_ends_on_its_near_side(void **state) {
    (void)state;
    tlr_world *world = make_ridge();
    tlr_query *query = make_query(world);
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.nearest = true;
    const tlr_path *path;
    const tlr_turns *turns;
    assert_int_equal(tlr_find_path(query, at(10, ROW), at(22, ROW), &options, &path), TLR_PARTIAL);
    assert_int_equal(path->cells[path->count - 1], at(19, ROW));
    assert_int_equal(
        tlr_find_turns(query, at(10, ROW), at(22, ROW), 4 * TLR_COST_ONE, NULL, &options, &turns),
        TLR_PARTIAL);
    assert_int_equal(turns->cells[turns->count - 1], at(19, ROW));

    /* One walker takes a path of its own, and two are a crowd. */
    for (int count = 1; count <= 2; count++) {
        tlr_scene *scene = make_scene(world);
        tlr_object walkers[2];
        for (int i = 0; i < count; i++) {
            walkers[i] = add_object(scene, (tlr_point){10.5, ROW + 4 * i + 0.5}, 0,
                                    make_body(1, 1, 0, 1, 1));
            assert_int_equal(
                tlr_scene_walk_to(scene, walkers[i], (tlr_point){22.9, ROW + 4 * i + 0.5}, 0, NULL),
                TLR_PARTIAL);
        }
        for (int tick = 0; tick < 40; tick++) assert_ok(tlr_scene_update(scene, 0.1, NULL));
        for (int i = 0; i < count; i++) {
            assert_at(scene, walkers[i], 19.5, ROW + 4 * i + 0.5);
            assert_int_equal(object_info(scene, walkers[i]).walk, TLR_STOPPED_SHORT);
        }
        tlr_scene_destroy(scene);
    }
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void a_unit_waits_for_the_points_to_pass_its_allies(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(7, 1);
    tlr_query *query = make_query(world);
    tlr_path_options options = TLR_PATH_OPTIONS;
    tlr_cell_set *allies = make_box(world, 2, 2, 1);
    options.allies = allies;
    const tlr_turns *turns;
    assert_int_equal(tlr_find_turns(query, 0, 6, 3 * TLR_COST_ONE, NULL, &options, &turns),
                     TLR_FOUND);
    assert_memory_equal(turns->turn_of, ((uint32_t[]){0, 0, 1, 1, 1, 2, 2}), 7 * sizeof(uint32_t));
    assert_int_equal(tlr_find_turns(query, 0, 6, 2 * TLR_COST_ONE, NULL, &options, &turns),
                     TLR_UNREACHABLE);
    assert_int_equal(tlr_split_path(query, (tlr_cell[]){0, 1, 2, 3}, 4, 9 * TLR_COST_ONE, NULL,
                                    &options, &turns),
                     TLR_PARTIAL);
    assert_int_equal(turns->count, 2);
    assert_int_equal(tlr_check_step(query, 1, 2, &options, NULL), TLR_UNREACHABLE);
    tlr_cell open;
    assert_int_equal(tlr_find_nearest_open(query, 3, &options, &open), TLR_FOUND);
    assert_int_equal(open, 4);
    tlr_cell_set_destroy(allies);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void a_walk_down_a_field_attacks_its_source_but_not_an_ally(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(5, 1);
    tlr_query *query = make_query(world);
    tlr_cell_set *units = make_box(world, 4, 1, 1);
    tlr_path_options options = TLR_PATH_OPTIONS;
    tlr_field *field;
    tlr_cell next, flow[5];
    assert_ok(tlr_field_create(world, &field));
    assert_ok(tlr_find_field(query, &(tlr_cell){4}, 1, NULL, NULL, field));
    options.allies = units;
    assert_int_equal(tlr_field_step(query, field, 3, &options, &next), TLR_BLOCKED);
    options.allies = NULL, options.occupied = units, options.attack = true;
    assert_int_equal(tlr_check_step(query, 3, 4, &options, NULL), TLR_FOUND);
    assert_ok(tlr_field_flow(query, field, &options, flow));
    assert_memory_equal(flow, ((tlr_cell[]){1, 2, 3, 4, 4}), sizeof flow);
    tlr_field_destroy(field);
    tlr_cell_set_destroy(units);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* ---- Many units ---- */

enum { SQUAD = 9 };

/* Sends a squad from the column 2, and lists where it comes to rest. */
static void march_squad(const path_rules *rules, tlr_cell goal, bool together, tlr_unit_state state,
                        tlr_cell *cells) {
    crowd_referee *referee = referee_create(rules->world, NULL);
    tlr_unit units[SQUAD];
    for (int32_t i = 0; i < SQUAD; i++)
        units[i] = referee_add(referee, at(2, ROW - 4 + i), rules, (tlr_unit_def)TLR_UNIT_DEF);
    for (size_t i = 0; i < (together ? 1 : SQUAD); i++)
        assert_ok(tlr_crowd_send(referee->crowd, units + i, together ? SQUAD : 1, goal,
                                 TLR_FORMATION_GATHER));
    for (int tick = 0; tick < 900; tick++) referee_tick(referee);
    for (size_t i = 0; i < SQUAD; i++) {
        tlr_unit_info info;
        assert_ok(tlr_crowd_unit(referee->crowd, units[i], &info));
        assert_int_equal(info.state, state);
        cells[i] = info.cell;
    }
    referee_destroy(referee);
}

static void a_crowd_surrounds_a_building_and_rests_on_no_ally(void **state) {
    (void)state;
    path_rules rules = plain_path_rules(make_rectangle(WIDTH, HEIGHT));
    tlr_cell_set *house = make_box(rules.world, at(20, ROW - 1), 3, 3),
                 *allies = make_box(rules.world, at(17, 0), 3, HEIGHT);
    for (int32_t i = 0; i < 9; i++)
        assert_ok(
            tlr_world_set_blocks(rules.world, at(20 + i % 3, ROW - 1 + i / 3), TLR_BLOCKS_BOTH));
    rules.options.within = 1, rules.options.footprints = house, rules.options.allies = allies;
    tlr_cell cells[SQUAD];
    for (int together = 0; together < 2; together++) {
        march_squad(&rules, at(22, ROW + 1), together, TLR_UNIT_ARRIVED, cells);
        for (size_t i = 0; i < SQUAD; i++) {
            assert_int_equal(steps_between(cells[i], at(21, ROW)), 2);
            assert_false(tlr_cell_set_has(allies, cells[i]));
        }
    }
    rules.options.max_cost = 10 * TLR_COST_ONE;
    march_squad(&rules, at(21, ROW), true, TLR_UNIT_BLOCKED, cells);
    for (int32_t i = 0; i < SQUAD; i++) assert_int_equal(cells[i], at(2, ROW - 4 + i));
    tlr_cell_set_destroy(house);
    tlr_cell_set_destroy(allies);
    tlr_world_destroy(rules.world);
}

static void a_plan_gives_each_unit_a_cell_in_range(void **state) {
    (void)state;
    tlr_world *world = make_ridge();
    tlr_query *query = make_query(world);
    tlr_cell_set *allies = make_box(world, at(19, ROW), 1, 1);
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.within = 2, options.allies = allies;
    tlr_path_request requests[SQUAD + 1];
    for (int32_t i = 0; i <= SQUAD; i++)
        requests[i] = (tlr_path_request){at(2, ROW - 4 + i), at(20, ROW), &options};
    const tlr_crowd_plan *plan;
    assert_int_equal(tlr_plan_crowd(query, requests, SQUAD, NULL, &plan), TLR_FOUND);
    for (size_t i = 0; i < SQUAD; i++) {
        tlr_cell end = plan->paths[i].cells[plan->paths[i].count - 1];
        assert_true(steps_between(end, at(20, ROW)) <= 2 && end != at(19, ROW));
    }
    assert_int_equal(tlr_plan_crowd(query, requests, SQUAD + 1, NULL, &plan), TLR_UNREACHABLE);
    assert_int_equal(plan->failure, TLR_PLAN_GOALS_OVERLAP);
    tlr_cell_set_destroy(allies);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void walkers_stop_in_range_and_keep_within_their_limit(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(WIDTH, HEIGHT);
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.within = 3, rules.max_cost = 12 * TLR_COST_ONE;
    tlr_walk_options walk = TLR_WALK_OPTIONS;
    walk.rules = &rules;
    for (int count = 1; count <= 2; count++) {
        tlr_scene *scene = make_scene(world);
        tlr_object walkers[2];
        for (int i = 0; i < count; i++) {
            double y = 20.5 + 20 * i;
            walkers[i] = add_object(scene, (tlr_point){2.5, y}, 0, make_body(1, 1, 0, 1, 1));
            assert_int_equal(tlr_scene_walk_to(scene, walkers[i], (tlr_point){30.5, y}, 0, &walk),
                             TLR_UNREACHABLE);
            assert_int_equal(tlr_scene_walk_to(scene, walkers[i], (tlr_point){15.5, y}, 0, &walk),
                             TLR_FOUND);
        }
        for (int tick = 0; tick < 40; tick++) assert_ok(tlr_scene_update(scene, 0.1, NULL));
        for (int i = 0; i < count; i++) {
            assert_at(scene, walkers[i], 12.5, 20.5 + 20 * i);
            assert_int_equal(object_info(scene, walkers[i]).walk, TLR_ARRIVED);
        }
        tlr_scene_destroy(scene);
    }
    tlr_world_destroy(world);
}

/* ---- Refusals and failures ---- */

static void assert_refused(tlr_status status, const char *message, const char *cause) {
    assert_int_equal(status, TLR_ERROR_ARGUMENT);
    assert_non_null(strstr(message, cause));
}

static void a_rule_that_cannot_be_obeyed_is_refused(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(9, 9);
    tlr_query *query = make_query(world);
    const tlr_path_options plain = TLR_PATH_OPTIONS;
    tlr_path_options options = plain;
    const tlr_path *path;
    const tlr_crowd_plan *plan;
    tlr_field *field;
    tlr_crowd *crowd;
    tlr_unit unit;
    tlr_unit_def def = TLR_UNIT_DEF;
    def.rules = &options;
    assert_ok(tlr_field_create(world, &field));
    assert_ok(tlr_crowd_create(world, NULL, &crowd));
    options.attack = true;
    assert_refused(tlr_crowd_add(crowd, 0, &def, &unit), tlr_crowd_error(crowd), "attack");
    options.within = 1;
    assert_refused(tlr_find_path(query, 0, 8, &options, &path), tlr_query_error(query), "attack");
    options = plain, options.max_cost = -1;
    assert_refused(tlr_find_path(query, 0, 8, &options, &path), tlr_query_error(query), "max_cost");
    options.max_cost = TLR_COST_ONE;
    assert_refused(tlr_plan_crowd(query, &(tlr_path_request){0, 8, &options}, 1, NULL, &plan),
                   tlr_query_error(query), "max_cost");
    options = plain, options.max_expanded = 5;
    assert_refused(tlr_find_field(query, &(tlr_cell){0}, 1, NULL, &options, field),
                   tlr_query_error(query), "max_expanded");
    tlr_crowd_destroy(crowd);
    tlr_field_destroy(field);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void ask_for_ranges(trial *run, const void *plot) {
    const tlr_path_options *options = plot;
    const tlr_path *path;
    const tlr_turns *turns;
    const tlr_cell goals[] = {at(22, ROW), at(30, 20)};
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        TRY_QUESTION(run, tlr_find_path(run->query, at(10, ROW), goals[i], options, &path));
        note_cells(run, path->cells, path->count);
    }
    TRY_QUESTION(run, tlr_find_turns(run->query, at(15, ROW), goals[0], 3 * TLR_COST_ONE, NULL,
                                     options, &turns));
    note_cells(run, turns->cells, turns->count);
}

static void a_lack_of_memory_changes_no_answer(void **state) {
    (void)state;
    trial run;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = WIDTH, def.height = HEIGHT;
    trial_begin(&run);
    trial_open(&run, def);
    raise_ridge(run.world);
    tlr_cell_set *house = make_box(run.world, at(29, 19), 3, 2);
    tlr_mover *mover;
    assert_ok(tlr_mover_create(run.world, NULL, &mover));
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.mover = mover, options.nearest = true, options.footprints = house;
    for (int round = 0; round < 4; round++) {
        tlr_prepare_options prepare = TLR_PREPARE_OPTIONS;
        if (round == 3) prepare.table_bytes = 0;
        if (round >= 2) assert_ok(tlr_mover_prepare_index(mover, &prepare));
        options.occupied = round == 1 ? house : NULL, options.attack = round == 1;
        options.within = round == 1 ? 0 : 4, options.in_sight = round == 0;
        fail_each_allocation(&run, ask_for_ranges, &options);
    }
    tlr_mover_destroy(mover);
    tlr_cell_set_destroy(house);
    trial_end(&run);
}

static void a_field_refuses_a_limit_that_it_was_not_filled_with(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(9, 1);
    tlr_query *query = make_query(world);
    tlr_field *field;
    assert_ok(tlr_field_create(world, &field));
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.max_cost = 3 * TLR_COST_ONE;
    tlr_cell source = 0, next[9];
    assert_ok(tlr_find_field(query, &source, 1, NULL, NULL, field));
    assert_int_equal(tlr_field_settle(query, field, &rules), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_field_flee(query, field, 1.2, &rules), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_field_step(query, field, 8, &rules, next), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_field_flow(query, field, &rules, next), TLR_ERROR_ARGUMENT);
    assert_non_null(strstr(tlr_query_error(query), "max_cost"));

    assert_ok(tlr_find_field(query, &source, 1, NULL, &rules, field));
    assert_ok(tlr_field_flee(query, field, 1.2, &rules));
    assert_int_equal(tlr_field_step(query, field, 2, &rules, next), TLR_PARTIAL);
    assert_int_equal(tlr_field_step(query, field, 5, &rules, next), TLR_FOUND);
    tlr_field_destroy(field);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_refuses_a_limit_that_it_was_not_filled_with),
        cmocka_unit_test(a_click_on_a_rock_ends_on_its_near_side),
        cmocka_unit_test(a_unit_waits_for_the_points_to_pass_its_allies),
        cmocka_unit_test(a_walk_down_a_field_attacks_its_source_but_not_an_ally),
        cmocka_unit_test(a_crowd_surrounds_a_building_and_rests_on_no_ally),
        cmocka_unit_test(a_plan_gives_each_unit_a_cell_in_range),
        cmocka_unit_test(walkers_stop_in_range_and_keep_within_their_limit),
        cmocka_unit_test(a_rule_that_cannot_be_obeyed_is_refused),
        cmocka_unit_test(a_lack_of_memory_changes_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
