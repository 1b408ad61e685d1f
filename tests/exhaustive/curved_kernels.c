/*
 * The fast kernels of curved surfaces against general shadowcasting, and against one traced and
 * explained ray at a time, on seeded mixes of every option and layer.
 */
#include "sight/fov/request.h"
#include "sight/los.h"
#include "support/shapes.h"
#include "support/sight_mixes.h"
#include "support/sights.h"
#include "support/sweep.h"
#include "support/terrains.h"

enum { LINES_A_VIEW = 24 };

static void view_in_general(tlr_query *query, tlr_cell from, int32_t radius,
                            const tlr_fov_options *options, tlri_fov_result *expected) {
    tlri_fov_request request = {.world = query->world,
                                .viewer = from,
                                .radius = radius,
                                .metric = options->metric,
                                .cone = {0, TLRI_HALF_TURN}};
    assert_ok(tlri_read_sight_rule(query, options->sight, &request.rule));
    if (options->arc != TLR_NO_ANGLE)
        assert_ok(tlri_make_cone(options->facing, options->arc, &request.cone, &query->error));
    assert_true(tlri_fov_result_start(expected, query));
    assert_ok(tlri_fov_any_surface(query, &request, expected));
    assert_true(tlri_fov_result_finish(expected, query, false));
}

static tlr_cell wander(const tlr_surface *surface, rng *random, tlr_cell at, int32_t steps) {
    tlr_cell around[256];
    for (uint32_t way = rng_below(random, 12); steps--; way += rng_percent(random, 25)) {
        size_t count = tlr_surface_neighbours(surface, at, around, COUNT_OF(around));
        if (count) at = around[way % count];
    }
    return at;
}

/* Most targets lie within the radius. The others lie anywhere. */
static void check_lines(tlr_query *query, rng *random, tlr_cell from, int32_t radius,
                        const tlr_fov_options *options, const tlr_fov *seen) {
    const tlr_world *world = query->world;
    for (int i = 0; i < LINES_A_VIEW; i++) {
        tlr_cell to = i ? wander(world->surface, random, from, rng_between(random, 0, radius))
                        : random_cell(world, random);
        const tlr_sight *why;
        tlr_status status = tlr_line_of_sight(query, from, to, options->sight, &why);
        if (tlr_line_of_sight(query, from, to, options->sight, NULL) != status) {
            fail_msg("%s: from %u to %u, the explained obstacle is %d",
                     shape_text(&world->surface->def), from, to, why->obstacle);
        }
        if (i && options->arc == TLR_NO_ANGLE)
            assert_int_equal(tlr_cell_set_has(seen->in_sight, to), status == TLR_VISIBLE);
    }
}

static void compare_views(const tlr_world *world, tlr_cell from, int32_t radius,
                          const tlr_fov *seen, const tlr_fov *expected) {
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
        int got = tlr_cell_set_has(seen->set, cell) + tlr_cell_set_has(seen->in_sight, cell);
        int wanted =
            tlr_cell_set_has(expected->set, cell) + tlr_cell_set_has(expected->in_sight, cell);
        if (got == wanted) continue;
        fail_msg("%s: from %u with radius %d, cell %u shows as %d, not %d",
                 shape_text(&world->surface->def), from, radius, cell, got, wanted);
    }
}

/* Fills the world, and destroys it afterwards. */
static void ask_questions(tlr_world *world, rng *random, int32_t most_radius, int questions) {
    int32_t scale = fill_sight_layers(world, random, 1 + rng_below(random, 3));
    tlr_query *query = make_query(world);
    tlri_fov_result expected = {0};
    while (questions--) {
        tlr_heights heights = random_height_options(random, scale);
        if (rng_percent(random, 30)) heights.rule = TLR_HEIGHTS_IGNORED;
        tlr_sight_options rule = random_sight_rule(random);
        tlr_fov_options options = TLR_FOV_OPTIONS;
        rule.heights = &heights, options.sight = &rule;
        bool king = world->surface->info.pattern == TLR_SQUARE && rng_percent(random, 20);
        options.metric = king ? TLR_METRIC_KING : TLR_METRIC_STEPS;
        if (rng_percent(random, 20))
            options.facing = 15 * rng_below(random, 24), options.arc = 15 * rng_below(random, 16);
        tlr_cell from = random_cell(world, random);
        int32_t radius = rng_between(random, 0, most_radius);
        const tlr_fov *seen;
        view_in_general(query, from, radius, &options, &expected);
        assert_ok(tlr_field_of_view(query, from, radius, &options, &seen));
        compare_views(world, from, radius, seen, &expected.result);
        check_lines(query, random, from, radius, &options, seen);
    }
    tlri_fov_result_destroy(&expected, &query->allocator);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void globes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(100); seed++) {
        static const tlr_pattern patterns[] = {TLR_HEX, TLR_TRIANGLE, TLR_HEX, TLR_SQUARE};
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.shape = TLR_SPHERE, def.pattern = patterns[seed % COUNT_OF(patterns)];
        def.radius = rng_between(&random, 1, 14);
        ask_questions(make_world(&def), &random, TLRI_MIN(3 * def.radius, 18), 16);
    }
}

/* The walk along rings of hexes meets pentagons in every position, up to its greatest radius. */
static void rings_round_pentagons(void **state) {
    (void)state;
    for (int32_t size = 2; size <= 7; size++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.shape = TLR_SPHERE, def.pattern = TLR_HEX, def.radius = size;
        tlr_world *world = make_world(&def);
        for (tlr_cell cell = 0; cell < world->cell_count; cell += 23)
            assert_ok(tlr_world_set_blocks(world, cell, TLR_BLOCKS_SIGHT));
        tlr_query *query = make_query(world);
        tlri_fov_result expected = {0};
        tlr_fov_options options = TLR_FOV_OPTIONS;
        options.metric = TLR_METRIC_STEPS;
        for (tlr_cell from = 0; from < world->cell_count; from++) {
            for (int32_t radius = size - 2; radius <= size + 1; radius++) {
                const tlr_fov *seen;
                view_in_general(query, from, radius, &options, &expected);
                assert_ok(tlr_field_of_view(query, from, radius, &options, &seen));
                compare_views(world, from, radius, seen, &expected.result);
            }
        }
        tlri_fov_result_destroy(&expected, &query->allocator);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

/* Long views have many words of occluders, and counts of paths that need rounding. */
static void long_views(void **state) {
    (void)state;
    static const tlr_shape shapes[] = {TLR_SPHERE, TLR_BLOCK, TLR_DONUT};
    for (uint64_t seed = 0; seed < sweep_seeds(9); seed++) {
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.shape = shapes[seed % 3];
        if (def.shape == TLR_BLOCK) {
            def.width = def.height = def.depth = rng_between(&random, 30, 60);
        } else {
            def.pattern = (tlr_pattern)(seed / 3 % 3), def.radius = rng_between(&random, 20, 40);
            def.tube = def.shape == TLR_DONUT ? def.radius / 2 : 0;
        }
        ask_questions(make_world(&def), &random, 44, 4);
    }
}

static void blocks(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(100); seed++) {
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.shape = TLR_BLOCK, def.width = rng_between(&random, 1, 24);
        def.height = rng_between(&random, 1, 24), def.depth = rng_between(&random, 1, 24);
        ask_questions(make_world(&def), &random, 12, 24);
    }
}

static void every_curved_shape(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(200); seed++) {
        rng random = {seed};
        tlr_world_def def = random_curved_def(&random, seed % 2 ? 12 : 32);
        ask_questions(make_world(&def), &random, 12, 8);
    }
}

static void strips_and_bottles(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(180); seed++) {
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.shape = seed % 2 ? TLR_KLEIN : TLR_MOBIUS, def.pattern = (tlr_pattern)(seed / 2 % 3);
        if (def.pattern == TLR_HEX) def.layout = (tlr_layout)rng_below(&random, 5);
        tlr_world *world;
        do def.width = rng_between(&random, 3, 40), def.height = rng_between(&random, 1, 32);
        while (tlr_world_create(&def, &world) < 0);
        ask_questions(world, &random, 12, 12);
    }
}

static void graphs(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(100); seed++) {
        rng random = {seed};
        ask_questions(random_graph_world(&random), &random, 8, 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(globes),
                                       cmocka_unit_test(rings_round_pentagons),
                                       cmocka_unit_test(long_views),
                                       cmocka_unit_test(blocks),
                                       cmocka_unit_test(strips_and_bottles),
                                       cmocka_unit_test(graphs),
                                       cmocka_unit_test(every_curved_shape)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
