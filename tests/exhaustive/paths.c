/* Paths against brute force: on every tiny map, and on seeded mixes of all shapes and rules. */
#include "oracles/paths.h"

#include <stdlib.h>

static void check_from_one_start(rule_mix *mix, tlr_query *query, rng *random) {
    tlr_cell from = rule_mix_cell(mix, random);
    tlr_cost *costs = oracle_path_costs(&mix->rules, from);
    for (int i = 0; i < 6; i++) {
        path_rules rules = mix->rules;
        rules.options.nearest = rng_percent(random, 40);
        rules.options.turning_points = rng_percent(random, 10);
        if (rng_percent(random, 25)) rules.options.pause_after = 1 + rng_below(random, 40);
        tlr_cell to = rule_mix_cell(mix, random);
        assert_finds_cheapest_path(&rules, query, from, to, costs);
        assert_int_equal(tlr_can_reach(query, from, to, &rules.options),
                         costs[to] == TLR_COST_INFINITE ? TLR_UNREACHABLE : TLR_FOUND);
    }
    free(costs);
}

static void any_mix_of_rules_equals_dijkstra(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, random_empty_world(&random, 18), &random, MIX_ALL);
        tlr_query *query = make_query(mix.rules.world);
        for (int round = 0; round < 3; round++) {
            check_from_one_start(&mix, query, &random);
            for (int edit = 0; edit < 8; edit++) rule_mix_edit(&mix, &random);
        }
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_mix_of_rules_equals_dijkstra)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
