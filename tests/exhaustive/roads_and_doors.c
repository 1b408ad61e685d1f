/* The doors that paths open, and the heuristics near a few roads, against the oracle. */
#include "oracles/any_angle.h"
#include "oracles/edge_mixes.h"
#include "support/layers.h"
#include "support/shapes.h"
#include "support/sweep.h"

#include <stdlib.h>
#include <tilelore/tilelore.h>

static size_t doors_seen;

static void assert_door_is_shut(const tlr_world *world, const tlr_opened_door *door) {
    assert_int_equal(door->kind, tlr_world_door(world, door->cell, door->slot));
    assert_in_range(door->kind, 1, 2);
    assert_true(TLR_BLOCKS_MOVE & (door->slot == TLR_WHOLE_CELL
                                       ? tlr_world_blocks(world, door->cell)
                                       : tlr_world_edge_blocks(world, door->cell, door->slot)));
}

/* Returns how many doors the path opens. The cells may still be those of the query's last answer.
 */
static size_t check_doors(const path_rules *rules, tlr_query *query, const tlr_cell *cells,
                          size_t count) {
    const tlr_opened_doors *doors;
    uint64_t before = bytes_digest(cells, count * sizeof *cells);
    assert_ok(tlr_find_opened_doors(query, cells, count, &rules->options, &doors));
    assert_int_equal(bytes_digest(cells, count * sizeof *cells), before);
    size_t listed = 0;
    for (size_t i = 1; i < count; i++) {
        for (size_t left = oracle_step_doors(rules, cells[0], cells[i - 1], cells[i]); left--;) {
            assert_true(listed < doors->count);
            const tlr_opened_door *door = &doors->items[listed++];
            assert_true(door->from == cells[i - 1] && door->to == cells[i]);
            assert_door_is_shut(rules->world, door);
        }
    }
    assert_int_equal(doors->count, listed);
    doors_seen += listed;
    return listed;
}

/* On a tiny world two steps can join the same cells, and the oracle may take the other. */
static bool has_twin_steps(const tlr_world *world) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    return info->cell_count < 30 || (info->flat && (info->width < 5 || info->height < 5));
}

static void check_answers(rule_mix *mix, tlr_query *query, rng *random) {
    const path_rules *rules = &mix->rules;
    tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random), cells[256];
    if (has_twin_steps(rules->world)) return;
    const tlr_path *path;
    assert_true(tlr_find_path(query, from, to, &rules->options, &path) > 0);
    size_t opened = check_doors(rules, query, path->cells, path->count);

    tlr_path_options thinned = rules->options;
    thinned.turning_points = true;
    const tlr_opened_doors *doors;
    assert_true(tlr_find_path(query, from, to, &thinned, &path) > 0);
    assert_ok(tlr_find_opened_doors(query, path->cells, path->count, &thinned, &doors));
    assert_int_equal(doors->count, opened);

    const tlr_turns *turns;
    assert_true(tlr_find_turns(query, from, to, 9 * TLR_COST_ONE, NULL, &rules->options, &turns) >
                0);
    check_doors(rules, query, turns->cells, turns->count);

    tlr_range *range;
    assert_ok(tlr_range_create(rules->world, &range));
    assert_ok(tlr_find_range(query, from, 90 * TLR_COST_ONE, NULL, &rules->options, range));
    size_t count = tlr_range_path(range, to, cells, COUNT_OF(cells));
    assert_true(count <= COUNT_OF(cells));
    check_doors(rules, query, cells, count);
    tlr_range_destroy(range);
}

static void paths_turns_and_ranges_list_their_doors(void **state) {
    (void)state;
    run_sweep((sweep){900, 12, false, MIX_ALL & ~MIX_LINKS, check_answers});
    assert_true(doors_seen > 10);
}

/* With the listed doors opened, a unit that has no keys must be able to walk each leg. */
static void check_waypoints(rule_mix *mix, tlr_query *query, rng *random) {
    const tlr_waypoints *way;
    tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random), cells[256];
    if (has_twin_steps(mix->rules.world) || !mix->rules.def.open_count ||
        tlr_world_blocks(mix->rules.world, from) ||
        tlr_find_waypoints(query, from, to, &mix->rules.options, &way) != TLR_FOUND)
        return;
    assert_true(way->count <= COUNT_OF(cells));
    for (size_t i = 0; i < way->count; i++) cells[i] = way->items[i].cell;
    const tlr_opened_doors *doors;
    assert_ok(tlr_find_opened_doors(query, cells, way->count, &mix->rules.options, &doors));
    path_rules keyless = mix->rules;
    keyless.def.open_count = 0;
    assert_ok(tlr_world_clone(mix->rules.world, &keyless.world));
    for (size_t i = 0; i < doors->count; i++)
        assert_ok(tlr_world_set_door(keyless.world, doors->items[i].cell, doors->items[i].slot, 0));
    for (size_t i = 1; i < way->count; i++) oracle_leg_cost(&keyless, from, &way->items[i]);
    tlr_world_destroy(keyless.world);
}

static void waypoints_list_every_door_that_they_pass(void **state) {
    (void)state;
    run_sweep((sweep){600, 14, true, MIX_DOORS | MIX_ROADS | MIX_EDGES | MIX_COSTS | MIX_TURNS,
                      check_waypoints});
}

/* A winding line of roads that all cost the same. */
static void lay_line(tlr_world *world, rng *random) {
    static const double costs[] = {0, 0, 0.1, 1.0 / 3, 0.9};
    const tlr_surface *surface = tlr_world_surface(world);
    double cost = costs[rng_below(random, COUNT_OF(costs))];
    tlr_cell cell = rng_below(random, tlr_world_cell_count(world));
    uint32_t heading = rng_below(random, 12);
    for (uint32_t left = rng_percent(random, 50) ? 1 : rng_below(random, 40); left--;) {
        uint32_t slot = (heading + rng_percent(random, 30)) % tlr_surface_degree(surface, cell);
        tlr_cell next = tlr_surface_diagonal(surface, cell, slot).cell;
        if (next == TLR_NO_CELL || rng_percent(random, 60))
            next = tlr_surface_step(surface, cell, slot).cell;
        if (next == TLR_NO_CELL || next == cell) return;
        assert_ok(tlr_world_set_edge_cost(world, cell, next, cost));
        cell = next;
    }
}

/* Here the heuristics price most of the way as ground, and JPS may pass over the roads. */
static void a_few_roads_on_a_wide_map_are_never_missed(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(70); seed++) {
        rng random = {seed};
        tlr_world_def def = seed % 8 ? random_flat_def(&random, 8) : random_curved_def(&random, 30);
        if (seed % 8)
            def.width = 2 * rng_between(&random, 15, 30),
            def.height = 2 * rng_between(&random, 15, 30), def.levels = 1;
        if (seed % 2)
            def.pattern = TLR_SQUARE, def.layout = TLR_LAYOUT_DEFAULT, def.shape = TLR_RECTANGLE;
        rule_mix mix;
        uint32_t features = MIX_SIZE | MIX_FOG | MIX_OCCUPIED | MIX_CALLBACK | MIX_ALTERNATE;
        rule_mix_create(&mix, make_world(&def), &random, seed % 3 ? 0 : features);
        tlr_world *world = mix.rules.world;
        tlr_query *query = make_query(world);
        for (uint32_t lines = 1 + rng_below(&random, 3); lines--;) lay_line(world, &random);
        tlr_cell from = rule_mix_cell(&mix, &random);
        tlr_cost *costs = oracle_path_costs(&mix.rules, from);
        for (int trip = 0; trip < 40; trip++)
            assert_finds_cheapest_path(&mix.rules, query, from, rule_mix_cell(&mix, &random),
                                       costs);
        free(costs);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_turns_and_ranges_list_their_doors),
        cmocka_unit_test(waypoints_list_every_door_that_they_pass),
        cmocka_unit_test(a_few_roads_on_a_wide_map_are_never_missed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
