/*
 * The kernels that search sectors, which are JPS under other rules than walls and the bucket A*,
 * against brute force. Worlds span several sectors, and have few enough irregular cells for jumps.
 */
#include "oracles/edge_mixes.h"
#include "support/layers.h"
#include "support/sweep.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>

#include <tilelore/world_file.h>

enum { TERRAINS = 4, MOST_CELLS = 4096 };

/* A world with some of the MIX_* features, and a query that has seen all of its edits. */
typedef struct sparse_world {
    path_rules rules;
    uint32_t features, cell_count;
    tlr_query *query;
    tlr_mover *mover;
    tlr_cell_set *explored, *occupied;
    double terrain_costs[TERRAINS];
    rng random;
} sparse_world;

static uint64_t answers_by[TLR_KERNEL_DIJKSTRA + 1];

static tlr_cell any_cell(sparse_world *test) {
    return rng_below(&test->random, test->cell_count);
}

/* Lists a random box of up to `side` by `side` cells, and returns how many it has. */
static size_t any_box(sparse_world *test, int32_t side, tlr_cell *cells) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(test->rules.world));
    int32_t width = rng_between(&test->random, 1, side),
            height = rng_between(&test->random, 1, side);
    tlr_cell corner = any_cell(test);
    size_t count = 0;
    for (int32_t i = 0; i < width * height; i++)
        cells[count++] =
            (corner + (tlr_cell)(i / width * info->width + i % width)) % test->cell_count;
    return count;
}

/* Changes one cell in one layer. `choice` picks the new value. */
static void change_cell(sparse_world *test, uint32_t feature, tlr_cell cell, uint32_t choice) {
    static const double costs[] = {1, 1, 2, 5, 0.5, 1.0 / 3, 1.05, 90};
    tlr_world *world = test->rules.world;
    uint32_t degree = tlr_surface_degree(tlr_world_surface(world), cell);
    switch (feature) {
    case MIX_COSTS: assert_ok(tlr_world_set_cost(world, cell, costs[choice % 8])); break;
    case MIX_TERRAIN: assert_ok(tlr_world_set_terrain(world, cell, choice % TERRAINS)); break;
    case MIX_CLIMBING:
        assert_ok(tlr_world_set_elevation(world, cell, (int32_t)(choice % 4)));
        break;
    case MIX_EDGES:
        assert_ok(tlr_world_set_edge_blocks(world, cell, choice % degree, choice % 7 > 0));
        break;
    case MIX_ROADS:
        /* The choice is a seed, so that the cells of a box get the same edges. */
        for (rng same = {choice}; degree-- > 1;) edit_random_road(world, &same, cell);
        break;
    case MIX_DOORS: edit_random_door(world, &(rng){choice}, cell, 10); break;
    case MIX_LINKS: {
        tlr_cell to = (cell + 1 + choice % (test->cell_count - 1)) % test->cell_count;
        assert_ok(tlr_world_set_link(world, cell, to, 1 + choice % 3 * 20));
        break;
    }
    case MIX_FOG:
        assert_ok((choice % 3 ? tlr_cell_set_remove : tlr_cell_set_add)(test->explored, &cell, 1));
        break;
    case MIX_OCCUPIED:
        assert_ok((choice % 4 ? tlr_cell_set_add : tlr_cell_set_remove)(test->occupied, &cell, 1));
        break;
    default: assert_ok(tlr_world_set_blocks(world, cell, choice % 2));
    }
}

static void edit_sparsely(sparse_world *test, uint32_t edits) {
    for (uint32_t i = 0; i < edits; i++) {
        uint32_t feature = 1U << rng_below(&test->random, 8) & test->features;
        if (test->features & (MIX_ROADS | MIX_DOORS) && rng_percent(&test->random, 20))
            feature = (rng_percent(&test->random, 50) ? MIX_ROADS : MIX_DOORS) & test->features;
        int32_t side = feature == MIX_FOG                                       ? 20
                       : feature == MIX_LINKS || rng_percent(&test->random, 70) ? 1
                                                                                : 7;
        if (feature == MIX_LINKS && rng_percent(&test->random, 70)) continue;
        tlr_cell cells[MOST_CELLS];
        uint32_t choice = rng_below(&test->random, UINT32_MAX);
        for (size_t left = any_box(test, side, cells); left--;)
            change_cell(test, feature, cells[left], choice);
    }
}

static void draw_mover(sparse_world *test) {
    rng *random = &test->random;
    tlr_mover_def *def = &test->rules.def;
    *def = (tlr_mover_def)TLR_MOVER_DEF;
    def->islands = false;
    def->diagonals = (tlr_diagonals)rng_below(random, 4);
    def->straight = rng_percent(random, 60) ? 0 : 1 + rng_below(random, 3);
    def->diagonal = def->straight + rng_below(random, def->straight + 1);
    if (test->features & MIX_SIZE) def->size = 2 + rng_percent(random, 25);
    if (test->features & MIX_TERRAIN) {
        const double costs[TERRAINS] = {1, 3, rng_percent(random, 50) ? 0.5 : 2, TLR_IMPASSABLE};
        def->terrain_costs = memcpy(test->terrain_costs, costs, sizeof costs);
        def->terrain_count = TERRAINS;
    }
    if (test->features & MIX_CLIMBING) {
        def->max_climb = rng_between(random, 0, 2);
        def->max_drop = rng_between(random, 1, 3);
        def->climb_cost = rng_below(random, 2) * TLR_COST_ONE;
    }
    if (test->features & MIX_DOORS) draw_door_costs(def, random);
    def->ignores_roads = rng_percent(random, 10), def->ignores_tolls = rng_percent(random, 10);
    tlr_mover_destroy(test->mover);
    assert_ok(tlr_mover_create(test->rules.world, def, &test->mover));
    test->rules.options.mover = test->mover;
}

static void sparse_world_create(sparse_world *test, uint64_t seed, int32_t longest_side,
                                uint32_t forced) {
    *test = (sparse_world){.random = {seed}, .features = forced};
    rng *random = &test->random;
    for (uint32_t feature = 1; feature < MIX_CALLBACK; feature *= 2)
        test->features |= rng_percent(random, feature == MIX_SIZE ? 15 : 35) ? feature : 0;
    test->features |=
        (rng_percent(random, 45) ? MIX_ROADS : 0U) | (rng_percent(random, 30) ? MIX_DOORS : 0U);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = 2 * rng_between(random, 2, longest_side / 2);
    def.height = 2 * rng_between(random, 2, longest_side / 2);
    def.levels = 1 + rng_percent(random, 10);
    def.shape = rng_percent(random, 60)   ? TLR_RECTANGLE
                : rng_percent(random, 50) ? TLR_CYLINDER
                                          : TLR_BICYLINDER;
    if (def.shape == TLR_RECTANGLE)
        def.width += rng_percent(random, 50), def.height += rng_percent(random, 50);
    if (rng_percent(random, 40)) {
        static const tlr_layout layouts[] = {TLR_ODD_Q, TLR_EVEN_Q, TLR_ODD_R, TLR_EVEN_R};
        def.pattern = TLR_HEX, def.layout = layouts[rng_below(random, 4)];
    }
    test->rules = plain_path_rules(make_world(&def));
    tlr_world *world = test->rules.world;
    test->cell_count = tlr_world_cell_count(world);
    test->query = make_query(world);
    scatter_walls(world, random,
                  rng_below(random, test->features & MIX_SIZE ? 3 : 6) * rng_below(random, 6));
    assert_ok(tlr_cell_set_create(world, &test->explored));
    assert_ok(tlr_cell_set_create(world, &test->occupied));
    tlr_cell_set_fill(test->explored);
    if (test->features & MIX_FOG) test->rules.options.explored = test->explored;
    if (test->features & MIX_OCCUPIED) test->rules.options.occupied = test->occupied;
    test->rules.options.unknown = rng_percent(random, 70) ? TLR_UNKNOWN_OPEN : TLR_UNKNOWN_CLOSED;
    edit_sparsely(test, 3 + test->cell_count / (rng_percent(random, 60) ? 200 : 4000));
    draw_mover(test);
}

static void sparse_world_destroy(sparse_world *test) {
    tlr_query_destroy(test->query);
    tlr_mover_destroy(test->mover);
    tlr_cell_set_destroy(test->explored);
    tlr_cell_set_destroy(test->occupied);
    tlr_world_destroy(test->rules.world);
}

/* All that a caller can see of a search. */
typedef struct outcome {
    uint64_t status, kernel, expanded, cost, digest;
} outcome;

static outcome ask(tlr_query *query, tlr_path_options options, tlr_cell from, tlr_cell to,
                   uint64_t pause_after) {
    const tlr_path *path;
    options.pause_after = pause_after;
    options.look = TLR_LOOK_ANY;
    tlr_status status = tlr_find_path(query, from, to, &options, &path);
    while (status == TLR_PAUSED) status = tlr_resume_path(query, pause_after, &path);
    outcome seen = {(uint64_t)status, 0, 0, (uint64_t)path->cost, 0};
    seen.kernel = tlr_query_kernel(query, &seen.expanded);
    for (size_t i = 0; i < path->count; i++) seen.digest = seen.digest * 1000003 + path->cells[i];
    return seen;
}

static void assert_same_outcome(outcome a, outcome b) {
    assert_int_equal(a.status, b.status);
    assert_int_equal(a.cost, b.cost);
    assert_int_equal(a.digest, b.digest);
    if (a.status != TLR_FOUND) return;
    assert_int_equal(a.kernel, b.kernel);
    assert_int_equal(a.expanded, b.expanded);
}

static tlr_world *saved_and_loaded(const tlr_world *world) {
    size_t size;
    uint8_t *bytes = saved_bytes(world, &size);
    tlr_world *loaded;
    assert_ok(tlr_world_load(bytes, size, NULL, &loaded));
    free(bytes);
    return loaded;
}

/*
 * The query that has seen every edit must answer as a new one does, on a copy of the world that was
 * saved and loaded, with pauses and without SIMD.
 */
static void check_trips(sparse_world *test, uint32_t goals) {
    tlr_cell from = any_cell(test);
    for (int i = 0; i < 20 && !oracle_can_stand(&test->rules, from, from); i++)
        from = any_cell(test);
    if (rng_percent(&test->random, 50)) assert_ok(tlr_cell_set_add(test->occupied, &from, 1));
    tlr_cost *costs = oracle_path_costs(&test->rules, from);
    tlr_world *copy = saved_and_loaded(test->rules.world);
    tlr_mover *twin;
    assert_ok(tlr_mover_create(copy, &test->rules.def, &twin));
    tlr_query *fresh = make_query(copy);
    fresh->simd = false;
    for (uint32_t i = 0; i < goals; i++) {
        tlr_cell to = goals == test->cell_count ? i : any_cell(test);
        tlr_path_options *options = &test->rules.options;
        options->look = rng_percent(&test->random, 85) ? TLR_LOOK_ANY : TLR_LOOK_STRAIGHT;
        options->turning_points = rng_percent(&test->random, 15);
        assert_finds_cheapest_path(&test->rules, test->query, from, to, costs);
        outcome kept = ask(test->query, *options, from, to, 0);
        tlr_path_options on_copy = *options;
        on_copy.mover = twin;
        assert_same_outcome(kept, ask(fresh, on_copy, from, to, 1 + rng_below(&test->random, 50)));
        answers_by[kept.kernel]++;
    }
    tlr_query_destroy(fresh);
    tlr_mover_destroy(twin);
    tlr_world_destroy(copy);
    free(costs);
}

static void every_goal_of_small_worlds_equals_dijkstra(void **state) {
    (void)state;
    answers_by[TLR_KERNEL_JPS] = 0;
    for (uint64_t seed = 0; seed < sweep_seeds(1500); seed++) {
        sparse_world test;
        sparse_world_create(&test, seed, 9, 0);
        check_trips(&test, test.cell_count);
        sparse_world_destroy(&test);
    }
    assert_true(answers_by[TLR_KERNEL_JPS] > 5 * sweep_seeds(1500));
}

/* Every pattern of walls in the middle of a small map of hexes, from every start to every goal. */
static void every_hex_neighbourhood_equals_dijkstra(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = TLR_HEX, def.width = def.height = 5;
    path_rules rules = plain_path_rules(make_world(&def));
    rules.options.look = TLR_LOOK_ANY;
    tlr_query *query = make_query(rules.world);
    for (uint32_t walls = 0; walls < 512; walls += (uint32_t)THINNING) {
        for (tlr_cell i = 0; i < 9; i++)
            assert_ok(tlr_world_set_blocks(rules.world, 6 + i / 3 * 5 + i % 3, walls >> i & 1));
        for (tlr_cell from = 0; from < 25; from++) {
            tlr_cost *costs = oracle_path_costs(&rules, from);
            for (tlr_cell to = 0; to < 25; to++)
                assert_int_equal(ask(query, rules.options, from, to, 0).cost, costs[to]);
            free(costs);
        }
    }
    tlr_query_destroy(query);
    tlr_world_destroy(rules.world);
}

static void edit_and_check(sparse_world *test, int rounds) {
    for (int round = 0; round < rounds; round++) {
        check_trips(test, 12);
        edit_sparsely(test, 1 + rng_below(&test->random, 40));
        if (rng_percent(&test->random, 15)) draw_mover(test);
    }
    sparse_world_destroy(test);
}

static void edited_worlds_equal_dijkstra(void **state) {
    (void)state;
    answers_by[TLR_KERNEL_JPS] = answers_by[TLR_KERNEL_ASTAR] = 0;
    for (uint64_t seed = 0; seed < sweep_seeds(60); seed++) {
        sparse_world test;
        sparse_world_create(&test, seed, 140, 0);
        edit_and_check(&test, 3);
    }
    assert_true(answers_by[TLR_KERNEL_JPS] > answers_by[TLR_KERNEL_ASTAR]);
}

static void roughen(sparse_world *test) {
    for (uint32_t i = 0; i < test->cell_count / 4; i++)
        change_cell(test, MIX_COSTS, any_cell(test), rng_below(&test->random, 8));
}

static void rough_terrain_equals_dijkstra(void **state) {
    (void)state;
    answers_by[TLR_KERNEL_JPS] = answers_by[TLR_KERNEL_ASTAR] = 0;
    for (uint64_t seed = 0; seed < sweep_seeds(30); seed++) {
        sparse_world test;
        sparse_world_create(&test, seed + 1000000, 130, MIX_COSTS);
        roughen(&test);
        edit_and_check(&test, 2);
    }
    assert_true(answers_by[TLR_KERNEL_ASTAR] > answers_by[TLR_KERNEL_JPS]);
}

static uint64_t expanded_across(sparse_world *test) {
    tlr_cost *costs = oracle_path_costs(&test->rules, 0);
    uint64_t expanded = 0;
    for (tlr_cell to = test->cell_count - 1; to > test->cell_count / 4; to -= 487) {
        outcome seen = ask(test->query, test->rules.options, 0, to, 0);
        assert_int_equal(seen.cost, costs[to]);
        if (seen.status != TLR_FOUND) continue;
        assert_int_not_equal(seen.kernel, TLR_KERNEL_ASTAR);
        expanded += seen.expanded;
    }
    free(costs);
    return expanded;
}

/* A heuristic that was scaled by the cheap cells would expand over 25 times as many nodes. */
static void a_few_irregular_cells_add_few_nodes(void **state) {
    (void)state;
    static const struct {
        uint32_t feature, choice;
    } changes[] = {{MIX_COSTS, 2},    {MIX_COSTS, 5},    {MIX_TERRAIN, 2}, {MIX_EDGES, 1},
                   {MIX_CLIMBING, 3}, {MIX_OCCUPIED, 1}, {MIX_FOG, 1}};
    for (size_t i = 0; i < 2 * COUNT_OF(changes); i++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = def.height = 100, def.pattern = i % 2 ? TLR_HEX : TLR_SQUARE;
        sparse_world test = {.rules = plain_path_rules(make_world(&def)),
                             .cell_count = 10000,
                             .terrain_costs = {1, 1, 0.25, 1},
                             .random = {i}};
        tlr_world *world = test.rules.world;
        scatter_walls(world, &test.random, 3);
        assert_ok(tlr_world_set_blocks(world, 0, 0));
        test.query = make_query(world);
        test.rules.def = (tlr_mover_def)TLR_MOVER_DEF;
        test.rules.def.terrain_costs = test.terrain_costs, test.rules.def.terrain_count = TERRAINS;
        test.rules.def.max_climb = 1;
        assert_ok(tlr_mover_create(world, &test.rules.def, &test.mover));
        test.rules.options.mover = test.mover;
        assert_ok(tlr_cell_set_create(world, &test.explored));
        assert_ok(tlr_cell_set_create(world, &test.occupied));
        tlr_cell_set_fill(test.explored);
        uint64_t plain = expanded_across(&test);

        uint32_t feature = changes[i / 2].feature;
        if (feature == MIX_FOG) test.rules.options.explored = test.explored;
        if (feature == MIX_OCCUPIED) test.rules.options.occupied = test.occupied;
        for (int j = 0; j < 2; j++)
            change_cell(&test, feature, 1 + rng_below(&test.random, 9999), changes[i / 2].choice);
        assert_in_range(expanded_across(&test), 1, 15 * plain);
        sparse_world_destroy(&test);
    }
}

/* Changes every layer. An edge is hidden only if both of its cells are. */
static void rewrite_hidden_cells(sparse_world *test) {
    static const uint32_t layers[] = {0,           MIX_COSTS,    MIX_COSTS,
                                      MIX_TERRAIN, MIX_CLIMBING, MIX_LINKS};
    for (tlr_cell cell = 0; cell < test->cell_count; cell++) {
        if (tlr_cell_set_has(test->explored, cell) || rng_percent(&test->random, 70)) continue;
        change_cell(test, layers[rng_below(&test->random, COUNT_OF(layers))], cell,
                    rng_below(&test->random, UINT32_MAX));
        tlr_cell next = tlr_surface_step(tlr_world_surface(test->rules.world), cell, 1).cell;
        if (next == TLR_NO_CELL || tlr_cell_set_has(test->explored, next)) continue;
        assert_ok(tlr_world_set_edge_cost(test->rules.world, cell, next, cell % 3 / 4.0));
        assert_ok(tlr_world_set_door(test->rules.world, cell, cell % 2 ? 1 : TLR_WHOLE_CELL, 1));
    }
}

static void hidden_cells_change_nothing(void **state) {
    (void)state;
    enum { TRIPS = 12 };
    for (uint64_t seed = 0; seed < sweep_seeds(150); seed++) {
        sparse_world test;
        sparse_world_create(&test, seed + 2000000, 100, MIX_FOG);
        if (seed % 5 == 0) roughen(&test);
        tlr_cell ends[TRIPS + 1] = {any_cell(&test)};
        outcome before[TRIPS];
        for (int i = 0; i < TRIPS; i++) {
            ends[i + 1] = any_cell(&test);
            before[i] = ask(test.query, test.rules.options, ends[i], ends[i + 1], 0);
        }
        rewrite_hidden_cells(&test);
        for (int i = 0; i < TRIPS; i++) {
            outcome after = ask(test.query, test.rules.options, ends[i], ends[i + 1], 0);
            assert_memory_equal(&before[i], &after, sizeof after);
        }
        sparse_world_destroy(&test);
    }
}

/* Fails each allocation in turn, and then checks that a warm query makes none. */
static void check_allocations(bool rough) {
    counting_allocator counter;
    counting_allocator_init(&counter);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 80, def.allocator = &counter.hook;
    sparse_world test = {.rules = plain_path_rules(make_world(&def)),
                         .cell_count = 6400,
                         .features = MIX_COSTS,
                         .random = {5}};
    edit_sparsely(&test, 60);
    if (rough) roughen(&test);
    tlr_cost *costs = oracle_path_costs(&test.rules, 0);
    outcome first = {0};
    for (size_t calls = 1; first.status != TLR_FOUND; calls++) {
        tlr_query *query = make_query(test.rules.world);
        counter.fail_only = counter.calls + calls;
        first = ask(query, test.rules.options, 0, 6399, 0);
        counter.fail_only = 0;
        assert_true(first.status == TLR_FOUND || first.status == (uint64_t)TLR_ERROR_MEMORY);
        assert_int_equal(ask(query, test.rules.options, 0, 6399, 0).cost, costs[6399]);
        size_t warm = counter.calls;
        assert_int_equal(ask(query, test.rules.options, 0, 6399, 0).kernel,
                         rough ? TLR_KERNEL_ASTAR : TLR_KERNEL_JPS);
        assert_int_equal(counter.calls, warm);
        tlr_query_destroy(query);
    }
    free(costs);
    tlr_world_destroy(test.rules.world);
    assert_int_equal(counter.live_blocks, 0);
}

static void a_failed_allocation_is_an_error_and_a_warm_query_needs_none(void **state) {
    (void)state;
    check_allocations(false);
    check_allocations(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_hex_neighbourhood_equals_dijkstra),
        cmocka_unit_test(every_goal_of_small_worlds_equals_dijkstra),
        cmocka_unit_test(edited_worlds_equal_dijkstra),
        cmocka_unit_test(rough_terrain_equals_dijkstra),
        cmocka_unit_test(a_few_irregular_cells_add_few_nodes),
        cmocka_unit_test(hidden_cells_change_nothing),
        cmocka_unit_test(a_failed_allocation_is_an_error_and_a_warm_query_needs_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
