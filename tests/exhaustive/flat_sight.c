/* Line of sight and the general field of view on flat worlds, against the oracle. */
#include "oracles/sight.h"
#include "support/sights.h"

enum { LONGEST_SIDE = 12, MOST_CELLS = 2 * LONGEST_SIDE * LONGEST_SIDE };

static void check_viewer(const tlr_world *world, tlr_query *query, tlr_cell from, int32_t reach,
                         const tlr_sight_options *rule) {
    uint8_t wanted[MOST_CELLS], seen[MOST_CELLS];
    oracle_view(world, from, reach, rule, wanted);
    survey_view(query, from, reach, rule, seen);
    for (tlr_cell to = 0; to < tlr_world_cell_count(world); to++) {
        if (seen[to] != wanted[to])
            fail_msg("%u views %u as %d, not %d", from, to, seen[to], wanted[to]);
        tlr_status sight = oracle_line_of_sight(world, from, to, rule) ? TLR_VISIBLE : TLR_HIDDEN;
        const tlr_sight *why;
        assert_int_equal(tlr_line_of_sight(query, from, to, rule, NULL), sight);
        assert_int_equal(tlr_line_of_sight(query, to, from, rule, NULL), sight);
        assert_int_equal(tlr_line_of_sight(query, from, to, rule, &why), sight);
    }
}

static void random_worlds_match_the_oracle(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 1500; seed++) {
        rng random = {seed};
        tlr_world_def def = random_flat_def(&random, LONGEST_SIDE);
        tlr_world *world = make_world(&def);
        tlr_query *query = make_query(world);
        scatter_blockers(world, &random);
        tlr_sight_options rule = random_sight_rule(&random);
        int32_t reach = rng_percent(&random, 50) ? INT32_MAX : rng_between(&random, 0, 8);
        check_viewer(world, query, rng_below(&random, tlr_world_cell_count(world)), reach, &rule);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_worlds_match_the_oracle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
