/* Paths with a warm query, and with an allocator that fails. */
#include "oracles/paths.h"

#include <stdlib.h>

static void counted_mix(rule_mix *mix, counting_allocator *counter, rng *random) {
    counting_allocator_init(counter);
    tlr_world_def def = random_flat_def(random, 12);
    if (rng_percent(random, 40)) def.pattern = TLR_SQUARE, def.layout = TLR_LAYOUT_DEFAULT;
    if (rng_percent(random, 25))
        def = (tlr_world_def)TLR_WORLD_DEF, def.shape = TLR_SPHERE, def.radius = 3;
    def.allocator = &counter->hook;
    rule_mix_create(mix, make_world(&def), random, MIX_ALL);
    mix->rules.options.nearest = true;
}

static void a_warm_query_allocates_nothing(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        rng random = {seed};
        counting_allocator counter;
        rule_mix mix;
        counted_mix(&mix, &counter, &random);
        tlr_query *query = make_query(mix.rules.world);
        size_t calls[2];
        for (int round = 0; round < 2; round++) {
            rng same = random;
            for (int i = 0; i < 8; i++) {
                const tlr_path *path;
                tlr_cell from = rule_mix_cell(&mix, &same), to = rule_mix_cell(&mix, &same);
                assert_true(tlr_find_path(query, from, to, &mix.rules.options, &path) > 0);
                assert_true(tlr_check_reach(query, from, to, &mix.rules.options) > 0);
                assert_true(tlr_find_nearest_open(query, to, &mix.rules.options, &to) > 0);
            }
            calls[round] = counter.calls;
        }
        assert_int_equal(calls[0], calls[1]);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
        assert_int_equal(counter.live_blocks, 0);
    }
}

static void starve_question(rule_mix *mix, counting_allocator *counter, rng *random) {
    tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random);
    tlr_cost *costs = oracle_path_costs(&mix->rules, from);
    tlr_status status = TLR_ERROR_MEMORY;
    for (size_t spared = 1; status == TLR_ERROR_MEMORY; spared++) {
        tlr_query *query = make_query(mix->rules.world);
        const tlr_path *path;
        counter->fail_from = counter->calls + spared;
        status = tlr_find_path(query, from, to, &mix->rules.options, &path);
        counter->fail_from = 0;
        if (status == TLR_FOUND) assert_int_equal(path->cost, costs[to]);
        if (status != TLR_ERROR_MEMORY)
            assert_int_equal(status == TLR_FOUND, costs[to] != TLR_COST_INFINITE);
        assert_finds_cheapest_path(&mix->rules, query, from, to, costs);
        tlr_query_destroy(query);
    }
    free(costs);
}

/* An edit goes through even when the mover has no memory to follow it. */
static void starve_mover(rule_mix *mix, counting_allocator *counter, rng *random) {
    tlr_world *world = mix->rules.world;
    assert_ok(tlr_world_set_blocks(world, 0, TLR_BLOCKS_MOVE));
    tlr_mover_destroy(mix->mover);
    tlr_status status = TLR_ERROR_MEMORY;
    for (size_t spared = 1; status == TLR_ERROR_MEMORY; spared++) {
        counter->fail_from = counter->calls + spared;
        status = tlr_mover_create(world, &mix->rules.def, &mix->mover);
    }
    assert_ok(status);
    mix->rules.options.mover = mix->mover;
    counter->fail_from = counter->calls + 1 + rng_below(random, 12);
    for (int edit = 0; edit < 10; edit++) {
        assert_ok(tlr_world_set_blocks(world, rng_below(random, tlr_world_cell_count(world)),
                                       rng_below(random, 2)));
    }
    counter->fail_from = 0;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 80; seed++) {
        rng random = {seed};
        counting_allocator counter;
        rule_mix mix;
        counted_mix(&mix, &counter, &random);
        starve_question(&mix, &counter, &random);
        starve_mover(&mix, &counter, &random);
        starve_question(&mix, &counter, &random);
        assert_ok(
            tlr_world_set_blocks(mix.rules.world, 0, tlr_world_blocks(mix.rules.world, 0) ^ 1));
        starve_question(&mix, &counter, &random);
        rule_mix_destroy(&mix);
        assert_int_equal(counter.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_warm_query_allocates_nothing),
                                       cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
