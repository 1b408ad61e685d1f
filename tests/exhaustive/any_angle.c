/* Any-angle paths: every leg is legal and rightly priced, keeps its clearance, and is taut. */
#include "oracles/any_angle.h"
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>

static const tlr_surface_info *info_of(const tlr_world *world) {
    return tlr_surface_describe(tlr_world_surface(world));
}

static bool crosses_corners(const path_rules *rules) {
    return info_of(rules->world)->pattern == TLR_SQUARE &&
           rules->options.diagonals != TLR_DIAGONALS_NONE;
}

static double random_clearance(const tlr_world *world, rng *random) {
    static const double choices[] = {0, 0.02, 0.1, 0.25, 0.4, 0.5};
    const tlr_surface_info *info = info_of(world);
    bool square_grid = info->pattern == TLR_SQUARE && info->layout == TLR_LAYOUT_DEFAULT;
    return choices[rng_below(random, square_grid ? 6 : 4)];
}

/* The oracle cannot price a leg within one cell, nor tell two steps between the same cells apart.
 */
static void check_legs(const rule_mix *mix, const tlr_waypoints *way) {
    const tlr_surface_info *info = info_of(mix->rules.world);
    double length = 0;
    for (size_t i = 1; i < way->count; i++) {
        length += oracle_leg_cost(&mix->rules, way->items[0].cell, &way->items[i]);
        tlr_point a = way->items[i - 1].leg, b = way->items[i].leg;
        bool runs_on = fabs(a.x * b.y - a.y * b.x) < 1e-9 && a.x * b.x + a.y * b.y > 0;
        if (i > 1 && !runs_on)
            length += (double)mix->rules.options.turn_cost / (double)TLR_COST_ONE;
    }
    if (isnan(length) || mix->features & MIX_LINKS || info->width < 3 || info->height < 3) return;
    assert_true(fabs(way->length - length) <= 1e-3 * length);
}

static tlr_point point_in(const tlr_world *world, tlr_cell cell, rng *random) {
    const tlr_surface *surface = tlr_world_surface(world);
    for (;;) {
        tlr_point point;
        assert_ok(tlr_surface_centre(surface, cell, &point));
        point.x += rng_between(random, -8, 8) / 16.0, point.y += rng_between(random, -8, 8) / 16.0;
        int32_t level = tlr_cell_coords(world, cell).level;
        if (tlr_surface_cell_at_point(surface, point, level) == cell) return point;
    }
}

static void check_between_points(const rule_mix *mix, tlr_query *query, rng *random, tlr_cell from,
                                 tlr_cell to, tlr_status status) {
    const tlr_world *world = mix->rules.world;
    tlr_point a = point_in(world, from, random), b = point_in(world, to, random);
    const tlr_waypoints *way;
    assert_int_equal(tlr_find_waypoints_between(query, a, tlr_cell_coords(world, from).level, b,
                                                tlr_cell_coords(world, to).level,
                                                &mix->rules.options, &way),
                     status);
    check_legs(mix, way);
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    if (status != TLR_FOUND || info->wraps_x || info->wraps_y) return;
    tlr_point first = way->items[0].point, last = way->items[way->count - 1].point;
    assert_true(hypot(first.x - a.x, first.y - a.y) < 0.003);
    assert_true(hypot(last.x - b.x, last.y - b.y) < 0.003);
}

static void check_waypoints(rule_mix *mix, tlr_query *query, rng *random) {
    tlr_path_options *options = &mix->rules.options;
    tlr_cell from = rule_mix_cell(mix, random);
    tlr_cost *costs = oracle_path_costs(&mix->rules, from);
    for (int i = 0; i < 3; i++) {
        tlr_cell to = rule_mix_cell(mix, random);
        options->clearance = random_clearance(mix->rules.world, random);
        options->nearest = rng_percent(random, 30);
        tlr_status status = options->nearest && !costs[from] ? TLR_PARTIAL : TLR_UNREACHABLE;
        if (costs[to] != TLR_COST_INFINITE) status = TLR_FOUND;
        const tlr_waypoints *way;
        assert_int_equal(tlr_find_waypoints(query, from, to, options, &way), status);
        assert_int_equal(way->count == 0, status == TLR_UNREACHABLE);
        check_legs(mix, way);
        if (way->count) {
            tlr_cell end = way->items[way->count - 1].cell;
            assert_int_equal(way->items[0].cell, from);
            assert_int_equal(end == to, status == TLR_FOUND);
            bool true_lengths = !options->straight || !crosses_corners(&mix->rules);
            bool true_turns =
                !options->turn_cost || (info_of(mix->rules.world)->pattern != TLR_TRIANGLE &&
                                        !(mix->features & MIX_LINKS));
            assert_true(!true_lengths || !true_turns ||
                        way->cost <= costs[end] + costs[end] / 1000000);
        }
        check_between_points(mix, query, random, from, to, status);
    }
    free(costs);
}

static void any_mix_of_rules_gives_legal_legs(void **state) {
    (void)state;
    run_sweep((sweep){300, 16, true, MIX_ALL, check_waypoints});
}

/* The library's own grid path stands in for the oracle's, which is too slow on these maps. */
static void check_long_trips(rule_mix *mix, tlr_query *query, rng *random) {
    tlr_path_options *options = &mix->rules.options;
    for (int trip = 0; trip < 3; trip++) {
        tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random);
        options->clearance = random_clearance(mix->rules.world, random);
        options->nearest = true;
        const tlr_path *path;
        tlr_status status = tlr_find_path(query, from, to, options, &path);
        tlr_cost cost = path->cost;
        const tlr_waypoints *way;
        assert_int_equal(tlr_find_waypoints(query, from, to, options, &way), status);
        check_legs(mix, way);
        assert_true(options->straight || way->cost - cost <= cost / 1000000);
    }
}

static void legs_are_legal_across_many_sectors(void **state) {
    (void)state;
    run_sweep((sweep){40, 280, true, MIX_ALL & ~(MIX_TURNS | MIX_CALLBACK), check_long_trips});
}

/* Each allocation of a new query fails in turn. Once none does, a repeat allocates nothing. */
static void memory_may_run_out_and_warm_queries_need_none(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng random = {seed};
        counting_allocator counter;
        counting_allocator_init(&counter);
        tlr_world_def def = random_flat_def(&random, 24);
        def.allocator = &counter.hook;
        rule_mix mix;
        rule_mix_create(&mix, make_world(&def), &random, MIX_ALL);
        mix.rules.options.nearest = true;
        tlr_cell from = rule_mix_cell(&mix, &random), to = rule_mix_cell(&mix, &random);
        tlr_status status = TLR_ERROR_MEMORY;
        for (size_t allowed = 1; status == TLR_ERROR_MEMORY; allowed++) {
            tlr_query *query = make_query(mix.rules.world);
            const tlr_waypoints *way;
            counter.fail_only = counter.calls + allowed;
            status = tlr_find_waypoints(query, from, to, &mix.rules.options, &way);
            counter.fail_only = 0;
            assert_true(status >= 0 || (status == TLR_ERROR_MEMORY && !way->count));
            check_legs(&mix, way);
            assert_true(tlr_find_waypoints(query, from, to, &mix.rules.options, &way) >= 0);
            check_legs(&mix, way);
            size_t calls = counter.calls;
            assert_true(tlr_find_waypoints(query, from, to, &mix.rules.options, &way) >= 0);
            assert_int_equal(counter.calls, calls);
            tlr_query_destroy(query);
        }
        rule_mix_destroy(&mix);
    }
}

/* On open ground of any pattern, a taut string bends only beside a wall. */
static void strings_are_taut_on_every_pattern(void **state) {
    (void)state;
    size_t bends = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng random = {seed};
        tlr_world_def def = random_flat_def(&random, 16);
        def.shape = TLR_RECTANGLE, def.width = def.height = 90, def.levels = 1;
        tlr_world *world = make_world(&def);
        rule_mix mix = {.rules = plain_path_rules(world)};
        scatter_walls(world, &random, 1 + rng_below(&random, 4));
        tlr_query *query = make_query(world);
        const tlr_waypoints *way;
        tlr_cell from = rule_mix_cell(&mix, &random), to = rule_mix_cell(&mix, &random);
        assert_true(tlr_find_waypoints(query, from, to, NULL, &way) >= 0);
        check_legs(&mix, way);
        for (size_t i = 1; i + 1 < way->count; i++, bends++) {
            tlr_coords at = tlr_cell_coords(world, way->items[i].cell);
            if (at.x < 2 || at.y < 2 || at.x > 87 || at.y > 87) continue;
            tlr_waypoint spot[2] = {way->items[i], way->items[i]};
            spot[0].point.x += 1e-6;
            assert_true(oracle_leg_clearance(world, &spot[1]) < 0.08);
        }
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
    assert_true(bends > 60);
}

/* These scan the bit rows, some across several words. */
static void plain_squares_give_legal_legs(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng random = {seed};
        tlr_world *world = seed % 2 ? make_rectangle(150, 9) : make_rectangle(9, 150);
        rule_mix mix = {.rules = plain_path_rules(world)};
        scatter_walls(world, &random, 1 + rng_below(&random, seed % 4 < 2 ? 2 : 25));
        tlr_query *query = make_query(world);
        check_waypoints(&mix, query, &random);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

static void check_clearance(rule_mix *mix, tlr_query *query, rng *random) {
    const tlr_world *world = mix->rules.world;
    tlr_path_options options = TLR_PATH_OPTIONS;
    if (info_of(world)->wraps_x || info_of(world)->wraps_y) return;
    for (int trip = 0; trip < 4; trip++) {
        options.clearance = random_clearance(world, random);
        const tlr_waypoints *way;
        tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random);
        assert_true(tlr_find_waypoints(query, from, to, &options, &way) >= 0);
        for (size_t i = 1; i < way->count; i++)
            assert_true(oracle_leg_clearance(world, &way->items[i]) > options.clearance - 1e-3);
    }
}

static void legs_keep_their_clearance(void **state) {
    (void)state;
    run_sweep((sweep){300, 16, true, MIX_COSTS | MIX_EDGES, check_clearance});
}

/* An edge wall in a corner makes every other map scan sectors instead of the walls' bit rows. */
static void paths_are_nearly_as_short_as_the_visibility_graphs(void **state) {
    (void)state;
    double excess[2] = {0, 0}, trips[2] = {0, 0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        rng random = {seed};
        tlr_world *world = make_rectangle(28, 20);
        rule_mix mix = {.rules = plain_path_rules(world)};
        scatter_walls(world, &random, 2 + rng_below(&random, 10));
        if (seed % 2) assert_ok(tlr_world_set_blocks(world, 0, TLR_BLOCKS_MOVE));
        if (seed % 2) assert_ok(tlr_world_set_edge_blocks(world, 0, 1, TLR_BLOCKS_MOVE));
        tlr_query *query = make_query(world);
        int sixty_fourths = rng_between(&random, 1, 16);
        mix.rules.options.clearance = sixty_fourths / 64.0;
        tlr_cell from = rule_mix_cell(&mix, &random), to = rule_mix_cell(&mix, &random);
        const tlr_waypoints *way;
        if (from != to &&
            tlr_find_waypoints(query, from, to, &mix.rules.options, &way) == TLR_FOUND) {
            double shortest = oracle_shortest_length(world, from, to, sixty_fourths);
            assert_true(way->length > shortest - 1e-6);
            excess[seed % 2] += way->length / shortest - 1;
            trips[seed % 2]++;
        }
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
    for (int i = 0; i < 2; i++) assert_true(trips[i] > 80 && excess[i] / trips[i] < 0.002);
}

static void assert_length(tlr_query *query, tlr_cell from, tlr_cell to, size_t count,
                          double length) {
    const tlr_waypoints *way;
    assert_int_equal(tlr_find_waypoints(query, from, to, NULL, &way), TLR_FOUND);
    assert_int_equal(way->count, count);
    assert_true(fabs(way->length - length) < 1e-3);
}

static void lines_are_taut_and_priced_by_their_ground(void **state) {
    (void)state;
    tlr_world *world = world_from_text(".......\n.......\n...#...\n...#...\n");
    tlr_query *query = make_query(world);
    assert_length(query, 0, 13, 2, sqrt(37));
    assert_length(query, 0, 0, 1, 0);
    assert_length(query, 14, 20, 4, 2 * hypot(2.48, 0.52) + 1.04);
    for (tlr_cell cell = 0; cell < 28; cell++) assert_ok(tlr_world_set_cost(world, cell, 2));
    assert_ok(tlr_world_set_cost(world, 1, 2.5));
    assert_length(query, 0, 2, 2, 4.5);
    assert_ok(tlr_world_set_cost(world, 1, 9));
    assert_length(query, 0, 2, 4, 2 * (2 * hypot(0.48, 0.52) + 1.04));

    const tlr_waypoints *way;
    tlr_path_options options = TLR_PATH_OPTIONS;
    tlr_point start = {0.25, 0.25}, outside = {40, 0.5};
    assert_int_equal(tlr_find_waypoints_between(query, start, 0, outside, 0, &options, &way),
                     TLR_ERROR_OFF_MAP);
    options.nearest = true;
    assert_int_equal(tlr_find_waypoints_between(query, start, 0, outside, 0, &options, &way),
                     TLR_PARTIAL);
    assert_int_equal(way->items[way->count - 1].cell, 6);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void a_clearance_out_of_range_is_refused(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 4;
    for (int hexes = 0; hexes < 2; hexes++) {
        def.pattern = hexes ? TLR_HEX : TLR_SQUARE;
        tlr_world *world = make_world(&def);
        tlr_query *query = make_query(world);
        const double clearances[] = {-0.1, 0.6, (double)NAN, 0.3};
        for (size_t i = 0; i < 4; i++) {
            tlr_path_options options = TLR_PATH_OPTIONS;
            options.clearance = clearances[i];
            const tlr_waypoints *way;
            assert_int_equal(tlr_find_waypoints(query, 0, 15, &options, &way),
                             i < 3   ? TLR_ERROR_ARGUMENT
                             : hexes ? TLR_ERROR_LIMIT
                                     : TLR_FOUND);
        }
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_rules_gives_legal_legs),
        cmocka_unit_test(legs_are_legal_across_many_sectors),
        cmocka_unit_test(strings_are_taut_on_every_pattern),
        cmocka_unit_test(memory_may_run_out_and_warm_queries_need_none),
        cmocka_unit_test(plain_squares_give_legal_legs),
        cmocka_unit_test(legs_keep_their_clearance),
        cmocka_unit_test(paths_are_nearly_as_short_as_the_visibility_graphs),
        cmocka_unit_test(a_clearance_out_of_range_is_refused),
        cmocka_unit_test(lines_are_taut_and_priced_by_their_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
