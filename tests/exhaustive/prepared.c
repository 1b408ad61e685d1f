/* Prepared paths against brute force, through edits, and after saving and loading. */
#include "base/bytes.h"
#include "support/obstacles.h"
#include "support/sweep.h"

#include <tilelore/move_field.h>
#include <tilelore/move_index.h>

#include <stdlib.h>
#include <string.h>

typedef struct saved_index {
    uint8_t *bytes;
    size_t size;
} saved_index;

static saved_index save_index(const tlr_mover *mover) {
    saved_index saved;
    assert_ok(tlr_mover_save_index(mover, NULL, 0, &saved.size));
    saved.bytes = malloc(saved.size);
    assert_ok(tlr_mover_save_index(mover, saved.bytes, saved.size, &saved.size));
    return saved;
}

/* A separator tree or, on uniform squares, a static index with no labels, a few, or all. */
static void prepare_somehow(tlr_mover *mover, rng *random) {
    tlr_prepare_options options = TLR_PREPARE_OPTIONS;
    if (rng_percent(random, 80))
        options.table_bytes = rng_below(random, 1U << rng_below(random, 24));
    assert_ok(tlr_mover_prepare_index(mover, &options));
    assert_true(tlr_mover_index_bytes(mover) > 0);
}

/* A twin that loads the mover's index must find the very same paths. */
static void check_index(const path_rules *rules, tlr_query *query, rng *random, int starts) {
    path_rules asked = *rules, twin = *rules;
    tlr_mover *loaded;
    assert_ok(tlr_mover_create(rules->world, &rules->def, &loaded));
    twin.options.mover = loaded;
    if (tlr_mover_index_bytes(rules->options.mover)) {
        saved_index saved = save_index(rules->options.mover);
        assert_ok(tlr_mover_load_index(loaded, saved.bytes, saved.size));
        free(saved.bytes);
    }
    tlr_query *fresh = make_query(rules->world);
    uint32_t cells = tlr_world_cell_count(rules->world);
    for (; starts > 0; starts--) {
        tlr_cell from = rng_below(random, cells);
        tlr_cost *costs = oracle_path_costs(rules, from);
        for (int i = 0; i < 10; i++) {
            tlr_cell to = rng_below(random, cells);
            twin.options.look = asked.options.look = i ? TLR_LOOK_ANY : TLR_LOOK_STRAIGHT;
            twin.options.turning_points = asked.options.turning_points = i == 1;
            twin.options.nearest = asked.options.nearest = i == 2;
            assert_finds_cheapest_path(&asked, query, from, to, costs);
            const tlr_path *path, *same;
            assert_int_equal(tlr_find_path(query, from, to, &asked.options, &path),
                             tlr_find_path(fresh, from, to, &twin.options, &same));
            assert_int_equal(path->count, same->count);
            assert_memory_equal(path->cells, same->cells, path->count * sizeof *path->cells);
        }
        free(costs);
    }
    tlr_query_destroy(fresh);
    tlr_mover_destroy(loaded);
}

static void any_mix_of_rules_equals_dijkstra(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(300); seed++) {
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, random_empty_world(&random, 16), &random,
                        seed % 4 ? MIX_MOVERS_OWN : MIX_ALL | MIX_TURN_RULES);
        mix.rules.options.mover = mix.mover;
        tlr_query *query = make_query(mix.rules.world);
        for (int round = 0; round < 3; round++) {
            if (round != 1) prepare_somehow(mix.mover, &random);
            check_index(&mix.rules, query, &random, 2);
            rule_mix_edit(&mix, &random);
        }
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

static tlr_world *random_squares(rng *random, int32_t longest_side) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = rng_between(random, 3, longest_side),
    def.height = rng_between(random, 3, longest_side);
    def.levels = rng_percent(random, 15) ? 2 : 1;
    if (rng_percent(random, 25))
        def.shape = rng_percent(random, 50) ? TLR_CYLINDER : TLR_BICYLINDER;
    tlr_world *world = make_world(&def);
    scatter_obstacles(world, random);
    scatter_obstacles(world, random);
    uint32_t cells = tlr_world_cell_count(world);
    for (int links = rng_percent(random, 20) ? 4 : 0; links > 0; links--) {
        tlr_cell from = rng_below(random, cells),
                 to = (from + 1 + rng_below(random, cells - 1)) % cells;
        assert_ok(tlr_world_set_link(world, from, to, 0.5 + rng_below(random, 20)));
    }
    return world;
}

/* Takes over the world. */
static void check_new_mover(path_rules rules, rng *random) {
    tlr_mover *mover;
    assert_ok(tlr_mover_create(rules.world, &rules.def, &mover));
    rules.options.mover = mover;
    prepare_somehow(mover, random);
    tlr_query *query = make_query(rules.world);
    check_index(&rules, query, random, 4);
    tlr_query_destroy(query);
    tlr_mover_destroy(mover);
    tlr_world_destroy(rules.world);
}

static void uniform_squares_equal_dijkstra(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(500); seed++) {
        rng random = {seed};
        path_rules rules = plain_path_rules(random_squares(&random, seed % 25 ? 30 : 140));
        tlr_mover_def *def = &rules.def;
        def->diagonals = rng_percent(&random, 40) ? TLR_DIAGONALS_STRICT : rng_below(&random, 4);
        def->straight = rng_percent(&random, 50) ? 0 : 1 + rng_below(&random, 10);
        def->diagonal = def->straight + rng_below(&random, def->straight + 1);
        def->size = rng_percent(&random, 15) ? 2 : 1;
        def->islands = rng_percent(&random, 50);
        check_new_mover(rules, &random);
    }
}

/* A diagonal that saves nothing is walked as two steps, which must not be those through the wall.
 */
static void a_corner_that_is_not_worth_cutting_is_walked_round(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng random = {seed};
        path_rules rules = plain_path_rules(make_rectangle(10, 10));
        scatter_walls(rules.world, &random, 25);
        rules.def.diagonals = TLR_DIAGONALS_ONE;
        rules.def.straight = 1, rules.def.diagonal = 2;
        check_new_mover(rules, &random);
    }
}

/* ---- One small world ---- */

typedef struct yard {
    counting_allocator counter;
    path_rules rules;
    tlr_mover *mover;
    tlr_query *query;
} yard;

enum { YARD_SIDE = 12, YARD_CELLS = YARD_SIDE * YARD_SIDE, YARD_GOAL = YARD_CELLS - 1 };

static int open_yard(void **state) {
    yard *place = *state = calloc(1, sizeof *place);
    counting_allocator_init(&place->counter);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = YARD_SIDE, def.allocator = &place->counter.hook;
    tlr_world *world = make_world(&def);
    for (tlr_cell cell = 13; cell < YARD_GOAL - 13; cell += 13 - cell % 7) {
        assert_ok(tlr_world_set_blocks(world, cell, TLR_BLOCKS_MOVE));
    }
    assert_ok(tlr_mover_create(world, NULL, &place->mover));
    place->rules = plain_path_rules(world);
    place->rules.options.mover = place->mover;
    place->query = make_query(world);
    return 0;
}

static int close_yard(void **state) {
    yard *place = *state;
    tlr_query_destroy(place->query);
    tlr_mover_destroy(place->mover);
    tlr_world_destroy(place->rules.world);
    size_t leaked = place->counter.live_blocks;
    free(place);
    return leaked != 0;
}

static void prepare_static(tlr_mover *mover) {
    tlr_prepare_options options = TLR_PREPARE_OPTIONS;
    options.table_bytes = 1000000;
    assert_ok(tlr_mover_prepare_index(mover, &options));
}

static void assert_crosses(const yard *place) {
    tlr_cost *costs = oracle_path_costs(&place->rules, 0);
    assert_finds_cheapest_path(&place->rules, place->query, 0, YARD_GOAL, costs);
    free(costs);
}

static void assert_refused(const yard *place, tlr_mover *mover, saved_index saved,
                           tlr_status status, const char *cause) {
    assert_int_equal(tlr_mover_load_index(mover, saved.bytes, saved.size), status);
    assert_mentions(tlr_world_error(place->rules.world), cause);
}

static void only_an_edit_that_matters_ends_a_static_index(void **state) {
    yard *place = *state;
    tlr_world *world = place->rules.world;
    prepare_static(place->mover);
    saved_index saved = save_index(place->mover);
    assert_ok(tlr_world_set_blocks(world, 1, TLR_BLOCKS_SIGHT));
    assert_ok(tlr_world_set_elevation(world, 1, 5));
    assert_true(tlr_mover_index_bytes(place->mover) > 0);

    assert_ok(tlr_world_set_blocks(world, 1, TLR_BLOCKS_MOVE));
    assert_int_equal(tlr_mover_index_bytes(place->mover), 0);
    assert_crosses(place);
    size_t size;
    assert_int_equal(tlr_mover_save_index(place->mover, NULL, 0, &size), TLR_ERROR_STALE);
    assert_refused(place, place->mover, saved, TLR_ERROR_STALE, "before an edit");

    assert_ok(tlr_world_set_blocks(world, 1, 0));
    assert_ok(tlr_mover_load_index(place->mover, saved.bytes, saved.size));
    assert_crosses(place);
    tlr_mover_drop_index(place->mover);
    assert_int_equal(tlr_mover_index_bytes(place->mover), 0);
    free(saved.bytes);
}

static void a_saved_tree_loads_only_on_the_world_that_it_was_saved_for(void **state) {
    yard *place = *state;
    assert_ok(tlr_mover_prepare_index(place->mover, NULL));
    saved_index saved = save_index(place->mover);
    assert_ok(tlr_world_set_cost(place->rules.world, 1, 2));
    assert_true(tlr_mover_index_bytes(place->mover) > 0);
    assert_refused(place, place->mover, saved, TLR_ERROR_STALE, "before an edit");
    tlr_mover_drop_index(place->mover);
    assert_ok(tlr_world_set_cost(place->rules.world, 1, 1));
    assert_ok(tlr_mover_load_index(place->mover, saved.bytes, saved.size));
    assert_true(tlr_mover_index_bytes(place->mover) > 0);
    free(saved.bytes);
}

static void preparing_leaves_fields_current(void **state) {
    yard *place = *state;
    tlr_field *field;
    assert_ok(tlr_field_create(place->rules.world, &field));
    assert_ok(tlr_find_field(place->query, (tlr_cell[]){0}, 1, NULL, NULL, field));
    assert_ok(tlr_mover_prepare_index(place->mover, NULL));
    tlr_mover_drop_index(place->mover);
    assert_true(tlr_field_is_current(field));
    tlr_field_destroy(field);
}

static void an_index_from_elsewhere_is_refused_with_its_cause(void **state) {
    yard *place = *state;
    tlr_world *small = make_rectangle(5, 5);
    tlr_mover_def def = TLR_MOVER_DEF;
    def.diagonals = TLR_DIAGONALS_ONE;
    tlr_mover *others[2];
    assert_ok(tlr_mover_create(small, NULL, &others[0]));
    assert_ok(tlr_mover_create(place->rules.world, &def, &others[1]));
    for (int i = 0; i < 2; i++) {
        assert_ok(tlr_mover_prepare_index(others[i], NULL));
        saved_index saved = save_index(others[i]);
        assert_refused(place, place->mover, saved, TLR_ERROR_STALE,
                       i ? "other rules" : "another world, of 25 cells and not 144");
        free(saved.bytes);
        tlr_mover_destroy(others[i]);
    }
    tlr_world_destroy(small);
}

static void damage_saved_index(yard *place) {
    saved_index saved = save_index(place->mover);
    for (size_t size = 0; size < saved.size; size += 7) {
        assert_refused(place, place->mover, (saved_index){saved.bytes, size}, TLR_ERROR_FORMAT,
                       size < 16 ? "not a tilelore index" : "cut short");
    }
    rng random = {1};
    for (size_t at = 8; at < saved.size - 8; at += at < 30 ? 1 : 5) {
        uint8_t flipped = (uint8_t)(1U << rng_below(&random, 8));
        saved.bytes[at] ^= flipped;
        uint64_t checksum = tlri_checksum(saved.bytes, saved.size - 8), right;
        assert_refused(place, place->mover, saved, TLR_ERROR_FORMAT, "checksum");
        memcpy(&right, saved.bytes + saved.size - 8, 8);
        memcpy(saved.bytes + saved.size - 8, &checksum, 8);
        tlr_status status = tlr_mover_load_index(place->mover, saved.bytes, saved.size);
        assert_true(status == TLR_OK || status == TLR_ERROR_FORMAT || status == TLR_ERROR_STALE);
        const tlr_path *path;
        tlr_path_options options = place->rules.options;
        options.look = TLR_LOOK_ANY;
        if (tlr_find_path(place->query, 0, YARD_GOAL, &options, &path) == TLR_FOUND) {
            assert_path_is_legal(&place->rules, path);
        }
        memcpy(saved.bytes + saved.size - 8, &right, 8);
        saved.bytes[at] ^= flipped;
    }
    free(saved.bytes);
}

static void damaged_bytes_are_refused_or_give_legal_paths(void **state) {
    yard *place = *state;
    assert_ok(tlr_mover_prepare_index(place->mover, NULL));
    damage_saved_index(place);
    prepare_static(place->mover);
    damage_saved_index(place);
}

static bool stop_half_way(void *context, size_t done, size_t total) {
    size_t *last = context;
    assert_in_range(done, *last, total);
    *last = done;
    return done <= total / 2;
}

static void bad_calls_are_errors_that_leave_the_index(void **state) {
    yard *place = *state;
    size_t size, done = 0;
    assert_int_equal(tlr_mover_prepare_index(NULL, NULL), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_mover_load_index(NULL, "", 0), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_mover_save_index(NULL, NULL, 0, &size), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_mover_index_bytes(NULL), 0);
    tlr_mover_drop_index(NULL);

    assert_ok(tlr_mover_prepare_index(place->mover, NULL));
    size_t bytes = tlr_mover_index_bytes(place->mover);
    uint8_t few[20];
    assert_int_equal(tlr_mover_save_index(place->mover, few, sizeof few, &size), TLR_ERROR_LIMIT);
    assert_true(size > sizeof few);
    assert_refused(place, place->mover, (saved_index){NULL, 9}, TLR_ERROR_ARGUMENT, "NULL");
    tlr_prepare_options options = {0, 0, stop_half_way, &done};
    assert_int_equal(tlr_mover_prepare_index(place->mover, &options), TLR_ERROR_ARGUMENT);
    options.struct_size = sizeof options, options.table_bytes = 1000;
    assert_int_equal(tlr_mover_prepare_index(place->mover, &options), TLR_ERROR_LIMIT);
    assert_mentions(tlr_world_error(place->rules.world), "stopped");
    done = 0, options.table_bytes = TLR_USUAL_TABLE_BYTES;
    assert_int_equal(tlr_mover_prepare_index(place->mover, &options), TLR_ERROR_LIMIT);
    assert_int_equal(tlr_mover_index_bytes(place->mover), bytes);
    assert_crosses(place);
}

static void fail_each_allocation(yard *place, size_t table_bytes) {
    counting_allocator *counter = &place->counter;
    tlr_prepare_options options = TLR_PREPARE_OPTIONS;
    options.table_bytes = table_bytes;
    saved_index saved = {NULL, 0};
    const tlr_path *path;
    for (int step = 0; step < 3; step++) {
        tlr_status status = TLR_ERROR_MEMORY;
        for (size_t calls = 1; status == TLR_ERROR_MEMORY; calls++) {
            tlr_query *query = make_query(place->rules.world);
            counter->fail_from = counter->calls + calls;
            status = step == 0   ? tlr_mover_prepare_index(place->mover, &options)
                     : step == 1 ? tlr_mover_load_index(place->mover, saved.bytes, saved.size)
                                 : tlr_find_path(query, 0, YARD_GOAL, &place->rules.options, &path);
            counter->fail_from = 0;
            tlr_query_destroy(query);
            assert_crosses(place);
        }
        assert_int_equal(status, step == 2 ? TLR_FOUND : TLR_OK);
        if (step == 0) saved = save_index(place->mover);
    }
    free(saved.bytes);
    assert_int_equal(tlr_find_path(place->query, 0, YARD_GOAL, &place->rules.options, &path),
                     TLR_FOUND);
    size_t warm = counter->calls;
    assert_int_equal(tlr_find_path(place->query, 0, YARD_GOAL, &place->rules.options, &path),
                     TLR_FOUND);
    assert_int_equal(counter->calls, warm);
}

static void a_failed_allocation_is_an_error_and_a_warm_query_needs_none(void **state) {
    yard *place = *state;
    fail_each_allocation(place, TLR_USUAL_TABLE_BYTES);
    fail_each_allocation(place, 1000000);
    assert_ok(tlr_world_set_link(place->rules.world, 5, 100, 2));
    fail_each_allocation(place, 500);
    assert_ok(tlr_world_set_cost(place->rules.world, 1, 3));
    fail_each_allocation(place, 2000);
}

/* Costs with no common unit, and so great that no label can hold them, or no path. */
static void great_costs_are_exact_or_an_error(void **state) {
    yard *place = *state;
    tlr_world *world = place->rules.world;
    for (tlr_cell cell = 0; cell < YARD_CELLS; cell++) {
        assert_ok(tlr_world_set_cost(world, cell, 9000 + cell / 36000.0));
        assert_ok(tlr_world_set_elevation(world, cell, (int32_t)(cell % YARD_SIDE)));
    }
    assert_ok(tlr_mover_prepare_index(place->mover, NULL));
    rng random = {1};
    check_index(&place->rules, place->query, &random, 10);

    tlr_mover_def def = TLR_MOVER_DEF;
    def.climb_cost = TLR_MAX_COST / 4;
    tlr_mover *climber;
    assert_ok(tlr_mover_create(world, &def, &climber));
    assert_ok(tlr_mover_prepare_index(climber, NULL));
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.mover = climber;
    const tlr_path *path;
    assert_int_equal(tlr_find_path(place->query, 0, 3, &options, &path), TLR_FOUND);
    assert_int_equal(tlr_find_path(place->query, 0, YARD_GOAL, &options, &path), TLR_ERROR_LIMIT);
    tlr_mover_destroy(climber);
}

#define YARD_TEST(name) cmocka_unit_test_setup_teardown(name, open_yard, close_yard)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_rules_equals_dijkstra),
        cmocka_unit_test(uniform_squares_equal_dijkstra),
        cmocka_unit_test(a_corner_that_is_not_worth_cutting_is_walked_round),
        YARD_TEST(only_an_edit_that_matters_ends_a_static_index),
        YARD_TEST(a_saved_tree_loads_only_on_the_world_that_it_was_saved_for),
        YARD_TEST(preparing_leaves_fields_current),
        YARD_TEST(an_index_from_elsewhere_is_refused_with_its_cause),
        YARD_TEST(damaged_bytes_are_refused_or_give_legal_paths),
        YARD_TEST(bad_calls_are_errors_that_leave_the_index),
        YARD_TEST(a_failed_allocation_is_an_error_and_a_warm_query_needs_none),
        YARD_TEST(great_costs_are_exact_or_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
