/* Coarse routes reach just what steps reach, by legal legs, and repair equals building afresh. */
#include "support/sweep.h"

#include <stdlib.h>
#include <tilelore/move_coarse.h>

static tlr_route *make_route(const tlr_world *world) {
    tlr_route *route;
    assert_ok(tlr_route_create(world, &route));
    return route;
}

/* Walks legs, often only in part, while `edits` edits come. Returns where the unit stopped. */
static tlr_cell walk_route(rule_mix *mix, tlr_query *query, rng *random, tlr_route *route,
                           tlr_cell at, int edits) {
    for (int legs = 0; legs < 5000; legs++) {
        const tlr_path *leg;
        tlr_status status = tlr_refine_route(query, route, at, &mix->rules.options, &leg);
        if (status == TLR_UNREACHABLE) return at;
        assert_true(status == TLR_FOUND || (status == TLR_PARTIAL && leg->count > 1));
        assert_int_equal(leg->cells[0], at);
        assert_path_is_legal(&mix->rules, leg);
        size_t steps = leg->count - 1;
        if (steps > 1 && rng_percent(random, 40)) steps = 1 + rng_below(random, (uint32_t)steps);
        at = leg->cells[steps];
        if (status == TLR_FOUND && steps + 1 == leg->count) return at;
        if (edits-- > 0) rule_mix_edit(mix, random);
    }
    fail_msg("the unit never arrives");
    return at;
}

static void check_outline(const rule_mix *mix, const tlr_path *outline, tlr_cell from, tlr_cell to,
                          const tlr_cost *costs) {
    tlr_cell end = outline->cells[outline->count - 1];
    assert_int_equal(outline->cells[0], from);
    assert_int_equal(outline->cost, costs[end]);
    if (costs[to] == TLR_COST_INFINITE) {
        assert_ends_nearest(&mix->rules, from, &to, 1, end, costs);
    } else {
        assert_int_equal(end, to);
    }
}

static void check_routes(rule_mix *mix, tlr_query *query, rng *random) {
    tlr_path_options *options = &mix->rules.options, afresh = *options;
    tlr_mover *twin;
    assert_ok(tlr_mover_create(mix->rules.world, &mix->rules.def, &twin));
    assert_ok(tlr_mover_keep_regions(twin));
    assert_ok(tlr_mover_keep_regions(mix->mover));
    if (options->mover) afresh.mover = twin;
    tlr_route *route = make_route(mix->rules.world), *other = make_route(mix->rules.world);
    tlr_cell from = rule_mix_cell(mix, random), to = from;
    tlr_cost *costs = oracle_path_costs(&mix->rules, from);
    for (int i = 0; i < 6; i++) {
        to = rule_mix_cell(mix, random);
        afresh.nearest = options->nearest = i < 5 && rng_percent(random, 30);
        tlr_status status = options->nearest && !costs[from] ? TLR_PARTIAL : TLR_UNREACHABLE;
        if (costs[to] != TLR_COST_INFINITE) status = TLR_FOUND;
        assert_int_equal(tlr_find_route(query, from, to, options, route), status);
        assert_int_equal(tlr_find_route(query, from, to, &afresh, other), status);
        const tlr_path *outline = tlr_route_outline(route), *same = tlr_route_outline(other);
        assert_int_equal(outline->cost, same->cost);
        assert_int_equal(outline->count, same->count);
        assert_int_equal(outline->count == 0, status == TLR_UNREACHABLE);
        if (!outline->count) continue;
        assert_memory_equal(outline->cells, same->cells, same->count * sizeof *same->cells);
        check_outline(mix, outline, from, to, costs);
    }
    free(costs);
    tlr_mover_destroy(twin);

    /* A unit stops short only when no way is left. */
    tlr_cell at = walk_route(mix, query, random, route, from, (int)rng_below(random, 4));
    assert_true(at == to || tlr_check_reach(query, at, to, options) == TLR_UNREACHABLE);
    tlr_route_destroy(route);
    tlr_route_destroy(other);
}

static void any_mix_of_rules_reaches_what_steps_reach(void **state) {
    (void)state;
    run_sweep((sweep){40, 30, false, MIX_ALL, check_routes});
    run_sweep((sweep){100, 40, false, MIX_MOVERS_OWN, check_routes});
}

static void long_routes_take_many_legs(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(12); seed++) {
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = 220, def.height = 12, def.pattern = (tlr_pattern)(seed % 3);
        rule_mix mix;
        rule_mix_create(&mix, make_world(&def), &random, MIX_ALL & ~MIX_LINKS);
        scatter_walls(mix.rules.world, &random, 4);
        tlr_query *query = make_query(mix.rules.world);
        check_routes(&mix, query, &random);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

/* The plan knows nothing of the crowd that fills the nearer gap in a wall. */
static void legs_go_round_what_the_plan_did_not_know(void **state) {
    (void)state;
    rng random = {1};
    rule_mix mix = {.rules = plain_path_rules(make_rectangle(120, 30))};
    tlr_world *world = mix.rules.world;
    tlr_query *query = make_query(world);
    assert_ok(tlr_mover_create(world, NULL, &mix.mover));
    assert_ok(tlr_mover_keep_regions(mix.mover));
    mix.rules.options.mover = mix.mover;
    for (int32_t x = 10; x < 110; x++) {
        assert_ok(tlr_world_set_blocks(world, tlr_cell_at(world, x, 5), TLR_BLOCKS_MOVE));
    }
    tlr_route *route = make_route(world);
    assert_int_equal(tlr_find_route(query, 0, 119, &mix.rules.options, route), TLR_FOUND);
    assert_true(tlr_route_outline(route)->length < 125);
    assert_ok(tlr_cell_set_create(world, &mix.occupied));
    for (int32_t y = 0; y < 29; y++) {
        assert_ok(tlr_cell_set_add(mix.occupied, (tlr_cell[]){tlr_cell_at(world, 100, y)}, 1));
    }
    mix.rules.options.occupied = mix.occupied;
    assert_int_equal(walk_route(&mix, query, &random, route, 0, 0), 119);

    mix.rules.options.occupied = NULL;
    for (int32_t y = 0; y < 30; y++) {
        assert_ok(tlr_world_set_blocks(world, tlr_cell_at(world, 60, y), TLR_BLOCKS_MOVE));
    }
    assert_int_equal(walk_route(&mix, query, &random, route, 0, 0), 0);
    assert_ok(tlr_world_set_blocks(world, 60, 0));
    assert_int_equal(walk_route(&mix, query, &random, route, 0, 0), 119);
    tlr_route_destroy(route);
    tlr_query_destroy(query);
    rule_mix_destroy(&mix);
}

/* Two plans of about one cost could each send the unit back to where the other looks better. */
static void a_unit_that_asks_at_each_step_of_a_busy_world_arrives(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(40); seed++) {
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = def.height = 80, def.pattern = (tlr_pattern)(seed % 3);
        tlr_world *world = make_world(&def);
        tlr_query *query = make_query(world);
        scatter_walls(world, &random, def.pattern == TLR_TRIANGLE ? 18 : 30);
        tlr_mover *mover;
        assert_ok(tlr_mover_create(world, NULL, &mover));
        assert_ok(tlr_mover_keep_regions(mover));
        tlr_path_options rules = TLR_PATH_OPTIONS;
        rules.mover = mover, rules.turning_points = seed % 2;
        tlr_route *route = make_route(world);
        tlr_cell at, to;
        do {
            at = rng_below(&random, 800), to = 6399 - rng_below(&random, 800);
        } while (tlr_find_route(query, at, to, &rules, route) != TLR_FOUND);
        double longest = 2 * tlr_route_outline(route)->length;
        for (uint32_t steps = 0; at != to; steps++) {
            const tlr_path *leg;
            assert_true(steps < longest);
            assert_ok(tlr_world_set_elevation(world, 0, (int32_t)steps + 1));
            assert_true(tlr_refine_route(query, route, at, &rules, &leg) > 0 && leg->count > 1);
            assert_int_equal(tlr_find_path(query, at, leg->cells[1], NULL, &leg), TLR_FOUND);
            at = leg->cells[1];
        }
        tlr_route_destroy(route);
        tlr_mover_destroy(mover);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_rules_reaches_what_steps_reach),
        cmocka_unit_test(long_routes_take_many_legs),
        cmocka_unit_test(a_unit_that_asks_at_each_step_of_a_busy_world_arrives),
        cmocka_unit_test(legs_go_round_what_the_plan_did_not_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
