/* The cache of movers: its keys, its limits, and that its indexes change no path. */
#include "support/shapes.h"
#include "support/sweep.h"
#include "support/trial.h"

#include <stdlib.h>
#include <tilelore/crowd.h>
#include <tilelore/move_cache.h>

static tlr_mover_cache *make_cache(tlr_world *world, uint32_t max_movers, size_t max_index_bytes) {
    tlr_mover_cache_def def = {sizeof def, max_movers, max_index_bytes};
    tlr_mover_cache *cache;
    assert_ok(tlr_mover_cache_create(world, &def, &cache));
    return cache;
}

static const tlr_mover *mover_for(tlr_mover_cache *cache, const tlr_mover_def *def) {
    const tlr_mover *mover;
    assert_ok(tlr_mover_cache_get(cache, def, &mover));
    return mover;
}

static tlr_world *world_worth_an_index(rng *random) {
    for (;;) {
        tlr_world_def def =
            rng_percent(random, 25) ? random_curved_def(random, 70) : random_flat_def(random, 110);
        tlr_world *world = make_world(&def);
        if (tlr_world_cell_count(world) >= 7000 && tlr_world_cell_count(world) <= 12000)
            return world;
        tlr_world_destroy(world);
    }
}

/* A cache that is asked only once never builds an index, so `unindexed` always searches. */
static size_t compare_paths(rule_mix *mix, tlr_mover_cache *cache, const tlr_mover *unindexed,
                            rng *random) {
    tlr_query *query = make_query(mix->rules.world), *other = make_query(mix->rules.world);
    path_rules plain = mix->rules, cached = mix->rules;
    plain.options.mover = unindexed;
    size_t indexed = 0;
    for (int trip = 0; trip < 70; trip++) {
        if (trip > 30 && trip % 4 == 0) rule_mix_edit(mix, random);
        cached.options.mover = mover_for(cache, &mix->rules.def);
        cached.options.look = plain.options.look = (tlr_look)rng_below(random, 3);
        cached.options.nearest = plain.options.nearest = rng_percent(random, 20);
        cached.options.max_cost = plain.options.max_cost =
            rng_percent(random, 20) ? 50 * TLR_COST_ONE : mix->rules.options.max_cost;
        tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random);
        const tlr_path *path, *same;
        assert_int_equal(tlr_find_path(query, from, to, &cached.options, &path),
                         tlr_find_path(other, from, to, &plain.options, &same));
        assert_int_equal(path->cost, same->cost);
        assert_int_equal(path->count, same->count);
        assert_memory_equal(path->cells, same->cells, path->count * sizeof *path->cells);
        if (tlr_query_kernel(query, NULL) != TLR_KERNEL_INDEX) continue;
        assert_int_equal(tlr_query_kernel(other, NULL), TLR_KERNEL_CANONICAL_ASTAR);
        if (indexed++) continue;
        plain.options.max_cost = mix->rules.options.max_cost;
        tlr_cost *costs = oracle_path_costs(&plain, from);
        assert_finds_cheapest_path(&plain, other, from, to, costs);
        free(costs);
    }
    tlr_query_destroy(query);
    tlr_query_destroy(other);
    return indexed;
}

static void an_index_changes_no_path(void **state) {
    (void)state;
    size_t indexed = 0;
    for (uint64_t seed = 0; seed < sweep_seeds(35) || indexed < 100; seed++) {
        assert_true(seed < sweep_seeds(35) + 100);
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, world_worth_an_index(&random), &random,
                        MIX_MOVERS_OWN | MIX_ALTERNATE);
        tlr_mover_cache *cache = make_cache(mix.rules.world, 1, 1 << 30);
        tlr_mover_cache *idle = make_cache(mix.rules.world, 1, 1 << 30);
        indexed += compare_paths(&mix, cache, mover_for(idle, &mix.rules.def), &random);
        tlr_mover_cache_destroy(cache);
        tlr_mover_cache_destroy(idle);
        rule_mix_destroy(&mix);
    }
}

static void each_rule_is_part_of_the_key(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(8, 8);
    tlr_mover_cache *cache = make_cache(world, 64, 0);
    enum { DEF_COUNT = 16 };
    tlr_mover_def *defs = calloc(DEF_COUNT, sizeof *defs);
    for (size_t i = 0; i < DEF_COUNT; i++) defs[i] = (tlr_mover_def)TLR_MOVER_DEF;
    double costs[] = {1, 2};
    defs[1].diagonals = TLR_DIAGONALS_NONE;
    defs[2].straight = defs[2].diagonal = defs[3].straight = 2, defs[3].diagonal = 3;
    defs[4].size = 2;
    defs[5].terrain_costs = costs, defs[5].terrain_count = 2;
    defs[6].terrain_costs = (double[]){1, 3}, defs[6].terrain_count = 2;
    defs[7].max_climb = defs[8].max_drop = 1;
    defs[9].climb_cost = 1;
    defs[10].islands = false;
    defs[11].opens = &(tlr_door_cost){1, 0}, defs[11].open_count = 1;
    defs[12].opens = &(tlr_door_cost){2, 0}, defs[12].open_count = 1;
    defs[13].opens = &(tlr_door_cost){2, 1}, defs[13].open_count = 1;
    defs[14].ignores_roads = defs[15].ignores_tolls = true;
    const tlr_mover *movers[DEF_COUNT];
    for (size_t i = 0; i < DEF_COUNT; i++) {
        movers[i] = mover_for(cache, &defs[i]);
        for (size_t j = 0; j < i; j++) assert_ptr_not_equal(movers[i], movers[j]);
    }
    for (size_t i = 0; i < DEF_COUNT; i++) assert_ptr_equal(mover_for(cache, &defs[i]), movers[i]);
    assert_ptr_equal(mover_for(cache, NULL), movers[0]);
    costs[1] = 3;
    assert_ptr_equal(mover_for(cache, &defs[5]), movers[6]);
    defs[10].struct_size = offsetof(tlr_mover_def, islands);
    assert_ptr_equal(mover_for(cache, &defs[10]), movers[0]);

    defs[5].terrain_costs = NULL;
    assert_int_equal(tlr_mover_cache_get(cache, &defs[5], movers), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "NULL");
    free(defs);
    tlr_world_destroy(world);
    tlr_mover_cache_destroy(cache);
}

static void only_recent_and_held_movers_stay(void **state) {
    (void)state;
    counting_allocator memory;
    counting_allocator_init(&memory);
    tlr_world_def world_def = TLR_WORLD_DEF;
    world_def.width = world_def.height = 8, world_def.allocator = &memory.hook;
    tlr_world *world = make_world(&world_def);
    tlr_mover_cache *cache = make_cache(world, 3, 0);
    tlr_mover *held;
    assert_ok(tlr_mover_cache_hold(cache, NULL, &held));
    tlr_mover_def def = TLR_MOVER_DEF;
    size_t blocks = 0;
    for (def.max_climb = 0; def.max_climb < 20; def.max_climb++) {
        (void)mover_for(cache, &def);
        if (def.max_climb == 2) blocks = memory.live_blocks;
    }
    assert_int_equal(memory.live_blocks, blocks);
    assert_ptr_equal(mover_for(cache, NULL), held);
    tlr_mover_cache_destroy(cache);
    assert_int_equal(tlr_mover_island_count(held), 1);
    tlr_mover_destroy(held);
    tlr_world_destroy(world);
    assert_int_equal(memory.live_blocks, 0);
}

enum { SIDE = 70, CELLS = SIDE * SIDE };

static tlr_status roughen(tlr_world *world) {
    static uint8_t costs[CELLS];
    rng random = {1};
    for (size_t cell = 0; cell < CELLS; cell++) costs[cell] = (uint8_t)rng_between(&random, 1, 4);
    return tlr_world_set_layer(world, TLR_LAYER_COST, TLR_U8, costs, 0, 0);
}

static tlr_kernel cross(tlr_mover_cache *cache, tlr_query *query, const tlr_mover_def *def) {
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.mover = mover_for(cache, def);
    const tlr_path *path;
    assert_int_equal(tlr_find_path(query, 0, CELLS - 1, &options, &path), TLR_FOUND);
    return tlr_query_kernel(query, NULL);
}

static void indexes_are_paid_for_and_bounded(void **state) {
    (void)state;
    const size_t limit = (size_t)CELLS * 700;
    tlr_world *world = make_rectangle(SIDE, SIDE);
    tlr_query *query = make_query(world);
    assert_ok(roughen(world));
    tlr_mover_cache *cache = make_cache(world, 8, limit);
    tlr_mover_def def = TLR_MOVER_DEF;
    for (def.max_climb = 0; def.max_climb < 6; def.max_climb++) {
        int searches = 0;
        while (searches < 99 && cross(cache, query, &def) != TLR_KERNEL_INDEX) searches++;
        assert_in_range(searches, 3, 10);
        assert_in_range(tlr_mover_cache_index_bytes(cache), 1, limit);
    }
    def.max_climb--;
    for (int round = 0; round < 3; round++) (void)cross(cache, query, &def);
    for (tlr_cell cell = 1000; cell < 1010; cell++) {
        for (int round = 0; round < 4; round++) (void)cross(cache, query, &def);
        assert_ok(tlr_world_set_cost(world, cell, 9));
        assert_int_equal(cross(cache, query, &def), TLR_KERNEL_INDEX);
    }
    tlr_mover_cache_destroy(cache);

    cache = make_cache(world, 8, (size_t)CELLS * 500);
    for (int round = 0; round < 20; round++)
        assert_int_equal(cross(cache, query, NULL), TLR_KERNEL_ASTAR);
    tlr_mover_cache_destroy(cache);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static uint64_t march(tlr_world *world, const tlr_mover *mover) {
    tlr_crowd *crowd;
    assert_ok(tlr_crowd_create(world, &(tlr_crowd_def){sizeof(tlr_crowd_def), 30, 2000}, &crowd));
    tlr_path_options rules = TLR_PATH_OPTIONS;
    tlr_unit_def def = TLR_UNIT_DEF;
    rules.mover = mover, def.rules = &rules;
    for (tlr_cell cell = 0; cell < 20; cell++) {
        tlr_unit unit;
        assert_ok(tlr_crowd_add(crowd, cell, &def, &unit));
        assert_ok(tlr_crowd_send(crowd, &unit, 1, CELLS - 1 - 3 * cell, TLR_FORMATION_GATHER));
    }
    for (int tick = 0; tick < 40; tick++) assert_ok(tlr_crowd_tick(crowd));
    uint64_t hash = tlr_crowd_hash(crowd);
    tlr_crowd_destroy(crowd);
    return hash;
}

static void a_crowd_does_not_notice_the_index(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(SIDE, SIDE);
    tlr_query *query = make_query(world);
    assert_ok(roughen(world));
    tlr_mover_cache *cache = make_cache(world, 1, 1 << 30);
    uint64_t before = march(world, mover_for(cache, NULL));
    for (int round = 0; round < 20; round++) (void)cross(cache, query, NULL);
    assert_true(tlr_mover_cache_index_bytes(cache) > 0);
    assert_int_equal(march(world, mover_for(cache, NULL)), before);
    tlr_mover_cache_destroy(cache);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void cached_story(trial *run, const void *plot) {
    (void)plot;
    tlr_mover_cache *cache;
    TRY_EDIT(run, tlr_mover_cache_create(run->world, NULL, &cache));
    tlr_mover_def def = TLR_MOVER_DEF;
    def.terrain_costs = (double[]){2}, def.terrain_count = 1;
    tlr_path_options options = TLR_PATH_OPTIONS;
    for (int round = 0; round < 7; round++) {
        const tlr_path *path;
        TRY_EDIT(run, tlr_mover_cache_get(cache, &def, &options.mover));
        TRY_QUESTION(run, tlr_find_path(run->query, 0, CELLS - 1, &options, &path));
        note_cells(run, path->cells, path->count);
    }
    tlr_mover_cache_destroy(cache);
}

static void a_lack_of_memory_changes_no_path(void **state) {
    (void)state;
    trial run;
    trial_begin(&run);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = SIDE;
    trial_open(&run, def);
    assert_ok(roughen(run.world));
    fail_each_allocation(&run, cached_story, NULL);
    trial_close(&run);
    trial_end(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_index_changes_no_path),
                                       cmocka_unit_test(each_rule_is_part_of_the_key),
                                       cmocka_unit_test(only_recent_and_held_movers_stay),
                                       cmocka_unit_test(indexes_are_paid_for_and_bounded),
                                       cmocka_unit_test(a_crowd_does_not_notice_the_index),
                                       cmocka_unit_test(a_lack_of_memory_changes_no_path)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
