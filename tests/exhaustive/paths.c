/* Paths against brute force: on every tiny map, and on seeded mixes of all shapes and rules. */
#include "oracles/edge_mixes.h"
#include "support/layers.h"
#include "support/sweep.h"

#include <stdlib.h>

#include <tilelore/move_index.h>
#include <tilelore/world_file.h>

static tlr_path_options vary(tlr_path_options options, rng *random) {
    options.nearest = rng_percent(random, 40);
    options.turning_points = rng_percent(random, 10);
    if (rng_percent(random, 25)) options.pause_after = 1 + rng_below(random, 40);
    return options;
}

/* ---- All 4 by 4 maps ---- */

static bool tiny_step_is_legal(uint32_t walls, int from, int to, tlr_diagonals rule) {
    int across = abs(from % 4 - to % 4), down = abs(from / 4 - to / 4);
    if (across > 1 || down > 1 || walls >> to & 1) return false;
    uint32_t shut = (walls >> (from / 4 * 4 + to % 4) & 1) + (walls >> (to / 4 * 4 + from % 4) & 1);
    return across + down == 1 || (rule == TLR_DIAGONALS_STRICT && shut == 0) ||
           (rule == TLR_DIAGONALS_ONE && shut < 2) || rule == TLR_DIAGONALS_ALWAYS;
}

static void relax_tiny_map(uint32_t walls, tlr_diagonals rule, int cell, tlr_cost cost,
                           tlr_cost *costs) {
    if (cost >= costs[cell]) return;
    costs[cell] = cost;
    for (int next = 0; next < 16; next++) {
        bool straight = next % 4 == cell % 4 || next / 4 == cell / 4;
        if (costs[next] > cost && tiny_step_is_legal(walls, cell, next, rule)) {
            relax_tiny_map(walls, rule, next, cost + (straight ? TLR_COST_ONE : TLR_COST_SQRT2),
                           costs);
        }
    }
}

static void check_tiny_map(tlr_query *query, tlr_mover *const *movers, uint32_t walls,
                           rng *random) {
    tlr_diagonals rule = (tlr_diagonals)rng_below(random, 4);
    tlr_cell from = rng_below(random, 16);
    while (walls >> from & 1) from = (from + 1) % 16;
    tlr_cost costs[16];
    for (int cell = 0; cell < 16; cell++) costs[cell] = TLR_COST_INFINITE;
    relax_tiny_map(walls, rule, (int)from, 0, costs);
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.mover = movers[rule];
    for (tlr_cell to = 0; to < 16; to++) {
        if (walls >> to & 1) continue;
        const tlr_path *path;
        options.pause_after = rng_percent(random, 50) ? UINT64_MAX : 0;
        tlr_status expected = costs[to] == TLR_COST_INFINITE ? TLR_UNREACHABLE : TLR_FOUND;
        assert_int_equal(tlr_check_reach(query, from, to, &options), expected);
        assert_int_equal(tlr_find_path(query, from, to, &options, &path), expected);
        assert_int_equal(path->cost, costs[to]);
        for (size_t i = 1; i < path->count; i++) {
            assert_true(
                tiny_step_is_legal(walls, (int)path->cells[i - 1], (int)path->cells[i], rule));
        }
    }
}

/* In Gray code, so that one edit leads to each map and the islands are only ever repaired. */
static void every_tiny_map_equals_brute_force(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(4, 4);
    tlr_query *query = make_query(world);
    tlr_mover *movers[4];
    tlr_mover_def def = TLR_MOVER_DEF;
    for (int rule = 0; rule < 4; rule++) {
        def.diagonals = (tlr_diagonals)rule;
        assert_ok(tlr_mover_create(world, &def, &movers[rule]));
    }
    rng random = {1};
    for (uint32_t number = 0; number < 1 << 16; number++) {
        uint32_t walls = number ^ number >> 1;
        for (tlr_cell cell = 0; cell < 16; cell++)
            assert_ok(tlr_world_set_blocks(world, cell, walls >> cell & 1));
        if (walls != 0xffff) check_tiny_map(query, movers, walls, &random);
    }
    for (int rule = 0; rule < 4; rule++) tlr_mover_destroy(movers[rule]);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* ---- Mixes against Dijkstra ---- */

static void check_nearest_open(const rule_mix *mix, tlr_query *query, rng *random) {
    uint32_t count = tlr_world_cell_count(mix->rules.world);
    tlr_cell target = rng_below(random, count), expected = TLR_NO_CELL, found;
    int64_t *nearness = oracle_nearness(mix->rules.world, target), best = INT64_MAX;
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (nearness[cell] < best && oracle_can_stand(&mix->rules, TLR_NO_CELL, cell))
            best = nearness[expected = cell];
    }
    free(nearness);
    assert_int_equal(tlr_find_nearest_open(query, target, &mix->rules.options, &found),
                     expected == TLR_NO_CELL ? TLR_UNREACHABLE : TLR_FOUND);
    assert_int_equal(found, expected);
}

static void check_against_dijkstra(rule_mix *mix, tlr_query *query, rng *random) {
    if (rng_percent(random, 20)) assert_ok(tlr_mover_prepare_index(mix->mover, NULL));
    tlr_cell from = rule_mix_cell(mix, random);
    tlr_cost *costs = oracle_path_costs(&mix->rules, from);
    for (int i = 0; i < 6; i++) {
        path_rules rules = mix->rules;
        rules.options = vary(rules.options, random);
        tlr_cell to = rule_mix_cell(mix, random);
        assert_finds_cheapest_path(&rules, query, from, to, costs);
        assert_int_equal(tlr_check_reach(query, from, to, &rules.options),
                         costs[to] == TLR_COST_INFINITE ? TLR_UNREACHABLE : TLR_FOUND);
    }
    free(costs);
    check_nearest_open(mix, query, random);
}

/* Few but long walls, so that paths have long runs to straighten. */
static void straightened_runs_stay_legal(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(60); seed++) {
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, make_rectangle(seed % 2 ? 150 : 30, seed % 2 ? 30 : 150), &random, 0);
        tlr_world *world = mix.rules.world;
        scatter_walls(world, &random, (uint32_t)seed % 3);
        for (int wall = 0; wall < 12; wall++) {
            tlr_coords at = tlr_cell_coords(world, rng_below(&random, 4500));
            int32_t dx = rng_between(&random, -4, 4), dy = rng_between(&random, -4, 4);
            for (int32_t i = 0; i < 20; i++) {
                (void)tlr_world_set_blocks(world,
                                           tlr_cell_at(world, at.x + i * dx / 4, at.y + i * dy / 4),
                                           TLR_BLOCKS_MOVE);
            }
        }
        tlr_query *query = make_query(world);
        tlr_mover *fresh;
        assert_ok(tlr_mover_create(world, &mix.rules.def, &fresh));
        assert_int_equal(tlr_mover_island_count(fresh), tlr_mover_island_count(mix.mover));
        mix.rules.options.mover = fresh;
        mix.rules.options.look = TLR_LOOK_STRAIGHT;
        tlr_cell from = rule_mix_cell(&mix, &random);
        tlr_cost *costs = oracle_path_costs(&mix.rules, from);
        for (int i = 0; i < 60; i++)
            assert_finds_cheapest_path(&mix.rules, query, from, rng_below(&random, 4500), costs);
        free(costs);
        tlr_mover_destroy(fresh);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

static void any_mix_of_rules_equals_dijkstra(void **state) {
    (void)state;
    run_sweep((sweep){800, 16, false, MIX_ALL, check_against_dijkstra});
    run_sweep((sweep){12, 70, true, MIX_ALL & ~MIX_TURNS, check_against_dijkstra});
}

static void check_islands(rule_mix *mix, tlr_query *query, rng *random) {
    (void)query;
    for (int edit = 0; edit < 40; edit++) rule_mix_edit(mix, random);
    path_rules rules = mix->rules;
    rules.options.mover = mix->mover;
    if (rules.def.max_climb < rules.def.max_drop) rules.def.max_climb = rules.def.max_drop;
    rules.def.max_drop = rules.def.max_climb;
    rules.world = two_way_twin(rules.world);
    uint32_t count = tlr_world_cell_count(rules.world), islands = 0;
    bool *seen = calloc(count, sizeof *seen);
    assert_non_null(seen);
    for (tlr_cell cell = 0; cell < count; cell++) {
        bool stands = oracle_can_stand(&rules, cell, cell);
        if (!stands) assert_int_equal(tlr_mover_island_size(mix->mover, cell), 0);
        if (seen[cell] || !stands) continue;
        tlr_cost *costs = oracle_path_costs(&rules, cell);
        uint32_t size = 0;
        for (tlr_cell other = 0; other < count; other++) size += costs[other] != TLR_COST_INFINITE;
        for (tlr_cell other = 0; other < count; other++) {
            if (costs[other] == TLR_COST_INFINITE) continue;
            seen[other] = true;
            assert_int_equal(tlr_mover_island_size(mix->mover, other),
                             rules.def.islands ? size : 0);
        }
        free(costs);
        islands++;
    }
    free(seen);
    tlr_world_destroy(rules.world);
    assert_int_equal(tlr_mover_island_size(mix->mover, count), 0);
    assert_int_equal(tlr_mover_island_count(mix->mover), rules.def.islands ? islands : 0);
}

static void islands_stay_right_through_edits(void **state) {
    (void)state;
    run_sweep((sweep){150, 16, false, MIX_MOVERS_OWN & ~MIX_LINKS, check_islands});
}

/* ---- The same answer ---- */

typedef struct answer {
    tlr_status status;
    size_t pauses;
    const tlr_path *path;
} answer;

static answer ask(tlr_query *query, tlr_cell from, tlr_cell to, const tlr_path_options *options) {
    answer got = {0};
    got.status = tlr_find_path(query, from, to, options, &got.path);
    for (; got.status == TLR_PAUSED; got.pauses++)
        got.status = tlr_resume_path(query, options->pause_after, &got.path);
    assert_true(got.status > 0);
    return got;
}

/* Asks the same of both worlds, and destroys the other one. */
static void compare_worlds(rule_mix *mix, tlr_query *query, tlr_world *other, rng *random,
                           bool same_cells) {
    tlr_mover *mover;
    assert_ok(tlr_mover_create(other, &mix->rules.def, &mover));
    tlr_query *fresh = make_query(other);
    for (int i = 0; i < 6; i++) {
        tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random);
        tlr_path_options options =
            same_cells ? vary(mix->rules.options, random) : mix->rules.options;
        answer here = ask(query, from, to, &options);
        if (options.mover) options.mover = mover;
        answer there = ask(fresh, from, to, &options);
        assert_int_equal(here.status, there.status);
        assert_int_equal(here.path->cost, there.path->cost);
        if (!same_cells || !here.path->count) continue;
        assert_int_equal(here.pauses, there.pauses);
        assert_int_equal(here.path->count, there.path->count);
        assert_memory_equal(here.path->cells, there.path->cells,
                            here.path->count * sizeof(tlr_cell));
    }
    tlr_query_destroy(fresh);
    tlr_mover_destroy(mover);
    tlr_world_destroy(other);
}

static void check_saved_and_loaded(rule_mix *mix, tlr_query *query, rng *random) {
    size_t size;
    uint8_t *bytes = saved_bytes(mix->rules.world, &size);
    tlr_world *loaded;
    assert_ok(tlr_world_load(bytes, size, NULL, &loaded));
    free(bytes);
    compare_worlds(mix, query, loaded, random, true);
}

static void a_loaded_world_gives_the_same_path(void **state) {
    (void)state;
    run_sweep((sweep){200, 16, false, MIX_ALL, check_saved_and_loaded});
}

/* The copy goes through other contents first, and is then put right from its last cell on. */
static void check_other_history(rule_mix *mix, tlr_query *query, rng *random) {
    rule_mix other = *mix;
    assert_ok(tlr_world_create_on(tlr_world_surface(mix->rules.world), &other.rules.world));
    other.features = MIX_ALL;
    for (int edit = 0; edit < 60; edit++) rule_mix_edit(&other, random);
    for (tlr_cell cell = tlr_world_cell_count(mix->rules.world); cell-- > 0;) {
        assert_ok(tlr_world_copy_cells(other.rules.world, mix->rules.world, &cell, 1));
    }
    compare_worlds(mix, query, other.rules.world, random, true);
}

static void past_edits_and_questions_change_no_path(void **state) {
    (void)state;
    run_sweep((sweep){200, 16, false, MIX_ALL | MIX_TURN_RULES, check_other_history});
}

static void check_stored_form(rule_mix *mix, tlr_query *query, rng *random) {
    compare_worlds(mix, query, stored_twin(mix->rules.world), random, false);
}

/* A big unit is left out, being a square on the one and a disc on the other. */
static void the_stored_form_gives_the_same_costs(void **state) {
    (void)state;
    run_sweep((sweep){200, 16, false, MIX_ALL & ~MIX_SIZE, check_stored_form});
}

static void scramble_cell(tlr_world *world, const tlr_cell_set *explored, tlr_cell cell,
                          rng *random) {
    const tlr_surface *surface = tlr_world_surface(world);
    assert_ok(tlr_world_set_blocks(world, cell, rng_below(random, 4)));
    assert_ok(tlr_world_set_cost(world, cell, rng_between(random, 1, 40) / 10.0));
    assert_ok(tlr_world_set_terrain(world, cell, rng_below(random, 5)));
    assert_ok(tlr_world_set_elevation(world, cell, rng_between(random, -9, 9)));
    assert_ok(tlr_world_set_door(world, cell, TLR_WHOLE_CELL, rng_below(random, 3)));
    tlr_cell far = rng_below(random, tlr_world_cell_count(world));
    if (far != cell) assert_ok(tlr_world_set_link(world, cell, far, 0.25));
    for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
        tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
        if (next == TLR_NO_CELL || tlr_cell_set_has(explored, next)) continue;
        assert_ok(tlr_world_set_door(world, cell, slot, rng_below(random, 3)));
        assert_ok(tlr_world_set_edge_blocks(world, cell, slot, rng_below(random, 4)));
        if (next == cell) continue;
        assert_ok(tlr_world_set_edge_cost(world, cell, next, rng_below(random, 3) / 8.0));
        assert_ok(tlr_world_set_edge_toll(world, cell, next, rng_below(random, 3)));
        assert_ok(tlr_world_set_one_way(world, cell, next, rng_percent(random, 30)));
    }
}

static void check_fog(rule_mix *mix, tlr_query *query, rng *random) {
    tlr_world *other;
    tlr_cell_set *explored;
    assert_ok(tlr_world_clone(mix->rules.world, &other));
    assert_ok(tlr_cell_set_create(other, &explored));
    uint32_t count = tlr_world_cell_count(other), percent = 70 + rng_below(random, 30);
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (rng_percent(random, percent)) assert_ok(tlr_cell_set_add(explored, &cell, 1));
    }
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (!tlr_cell_set_has(explored, cell)) scramble_cell(other, explored, cell, random);
    }
    rule_mix fogged = *mix;
    fogged.rules.options.explored = explored;
    fogged.rules.options.unknown = (tlr_unknown)rng_below(random, 2);
    compare_worlds(&fogged, query, other, random, true);
    tlr_cell_set_destroy(explored);
}

static void unexplored_cells_change_no_answer(void **state) {
    (void)state;
    run_sweep((sweep){250, 16, false, (MIX_ALL | MIX_TURN_RULES) & ~MIX_FOG, check_fog});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_tiny_map_equals_brute_force),
                                       cmocka_unit_test(straightened_runs_stay_legal),
                                       cmocka_unit_test(any_mix_of_rules_equals_dijkstra),
                                       cmocka_unit_test(islands_stay_right_through_edits),
                                       cmocka_unit_test(a_loaded_world_gives_the_same_path),
                                       cmocka_unit_test(past_edits_and_questions_change_no_path),
                                       cmocka_unit_test(the_stored_form_gives_the_same_costs),
                                       cmocka_unit_test(unexplored_cells_change_no_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
