/* Heights and cover against their oracle, against plain sight, and both ways round. */
#include "oracles/heights.h"
#include "oracles/paths.h"
#include "support/sight_mixes.h"
#include "support/sights.h"
#include "support/sweep.h"
#include "support/terrains.h"

#include <tilelore/sight_fov.h>

static void add_terrain(tlr_world *world, rng *random) {
    scatter_hills(world, random, 2, rng_below(random, 40));
    scatter_features(world, random, 3, rng_below(random, 35));
    if (rng_percent(random, 30)) scatter_spans(world, random, 4, 15);
    static const tlr_feature fields = {TLR_FEATURE_FIELDS, 4, false, 1, 6};
    static const tlr_feature geyser = {TLR_FEATURE_GEYSER, 3, false, 3, 0};
    for (uint32_t left = tlr_world_cell_count(world) * rng_below(random, 2) / 3; left--;) {
        const tlr_feature *feature = left % 16 == 15 ? &geyser : &fields;
        assert_ok(tlr_world_set_features(world, random_cell(world, random), feature, 1));
    }
    if (rng_percent(random, 40)) flood_cells(world, random, 1);
}

static tlr_heights random_heights(rng *random) {
    tlr_heights heights = TLR_HEIGHTS;
    heights.rule = rng_percent(random, 50) ? TLR_HEIGHTS_TABLETOP : TLR_HEIGHTS_GEOMETRIC;
    heights.eye = rng_between(random, 0, 3);
    heights.target = rng_between(random, 0, 3);
    if (rng_percent(random, 30)) heights.threshold = rng_below(random, 6);
    return heights;
}

static void check_cover_adds_up(const tlr_sight *why) {
    uint32_t points = 0, effects = 0;
    for (size_t i = 0; i < why->cover->count; i++) {
        const tlr_intervening *thing = &why->cover->intervening[i];
        if (!thing->feature.threshold) points += thing->feature.obscurance;
        if (thing->effects & TLR_EFFECT_BLOCKS) assert_int_equal(thing->cell, why->blocker);
        effects |= thing->effects;
    }
    assert_int_equal(points, why->cover->obscurance);
    assert_int_equal(why->cover->target_covered, (effects & TLR_EFFECT_COVERS_TARGET) != 0);
    assert_int_equal(why->cover->viewer_covered, (effects & TLR_EFFECT_COVERS_VIEWER) != 0);
    assert_int_equal(why->obstacle >= TLR_OBSTACLE_GROUND, (effects & TLR_EFFECT_BLOCKS) != 0);
    assert_int_equal(why->visible, why->reached == why->count);
}

/* Asks backwards with the heights swapped, and with and without an explanation. All must agree. */
static const tlr_sight *agreed_cover(tlr_query *query, tlr_cell from, tlr_cell to,
                                     const tlr_sight_options *options) {
    tlr_heights swapped = *options->heights;
    swapped.eye = options->heights->target, swapped.target = options->heights->eye;
    tlr_sight_options backwards = *options;
    backwards.heights = &swapped;
    tlr_status status = tlr_line_of_sight(query, from, to, options, NULL);
    assert_int_equal(tlr_line_of_sight(query, to, from, &backwards, NULL), status);
    const tlr_sight *why;
    assert_int_equal(tlr_line_of_sight(query, from, to, options, &why), status);
    assert_int_equal(status, why->visible ? TLR_VISIBLE : TLR_HIDDEN);
    if (why->obstacle != TLR_OBSTACLE_NO_RAY) check_cover_adds_up(why);
    return why;
}

static void check_cover(const tlr_cover *cover, const oracle_cover *expected) {
    if (expected->target_wades)
        assert_true(cover->target_covered);
    else
        assert_int_equal(cover->obscurance + cover->target_covered, expected->penalty);
    if (!expected->is_tie_broken) return;
    assert_int_equal(cover->obscurance + expected->target_covered, expected->penalty);
    assert_int_equal(cover->target_covered, expected->target_covered || expected->target_wades);
    assert_int_equal(cover->viewer_covered, expected->viewer_covered || expected->viewer_wades);
}

static void both_rules_equal_the_oracle(void **state) {
    (void)state;
    rng random = {1};
    size_t hidden = 0, covered = 0, obscured = 0;
    for (int round = 0; round < (int)sweep_seeds(500); round++) {
        tlr_world *world = random_roomy_world(&random, 13);
        tlr_query *query = make_query(world);
        add_terrain(world, &random);
        for (int pair = 0; pair < 80; pair++) {
            tlr_heights heights = random_heights(&random);
            tlr_sight_options options = random_sight_rule(&random);
            options.peek = !options.whole_squares, options.heights = &heights;
            tlr_cell from = random_inner_cell(world, &random),
                     to = random_inner_cell(world, &random);
            const tlr_sight *why = agreed_cover(query, from, to, &options);
            oracle_cover expected = oracle_heights(world, from, to, &options);
            assert_int_equal(why->visible, expected.visible);
            hidden += !why->visible;
            if (!why->visible) continue;
            check_cover(why->cover, &expected);
            covered += why->cover->target_covered, obscured += why->cover->obscurance > 0;
        }
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
    assert_true(hidden > 2000 / THINNING && covered > 1000 / THINNING &&
                obscured > 1000 / THINNING);
}

/* Turns most walls into something else that no unit sees over or through. */
static void disguise_walls(tlr_world *world, rng *random) {
    static const tlr_feature tall[] = {{TLR_FEATURE_BUILDING, 9, true, 0, 0},
                                       {TLR_FEATURE_SMOKE, 9, false, 3, 0}};
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        if (!(tlr_world_blocks(world, cell) & TLR_BLOCKS_SIGHT) || rng_percent(random, 30))
            continue;
        assert_ok(tlr_world_set_blocks(world, cell, 0));
        assert_ok(tlr_world_set_features(world, cell, &tall[rng_below(random, 2)], 1));
    }
}

static void tall_features_hide_just_as_walls_do(void **state) {
    (void)state;
    rng random = {2};
    for (int round = 0; round < (int)sweep_seeds(200); round++) {
        tlr_world *walled = random_empty_world(&random, 10), *built;
        scatter_blockers(walled, &random);
        assert_ok(tlr_world_clone(walled, &built));
        disguise_walls(built, &random);
        tlr_query *plain = make_query(walled), *query = make_query(built);
        for (int pair = 0; pair < 40; pair++) {
            tlr_heights heights = random_heights(&random);
            tlr_sight_options options = random_sight_rule(&random);
            heights.threshold = 3;
            options.both_rays |= heights.rule == TLR_HEIGHTS_TABLETOP;
            tlr_cell from = random_cell(built, &random), to = random_cell(built, &random);
            bool expected = tlr_line_of_sight(plain, from, to, &options, NULL) == TLR_VISIBLE;
            options.heights = &heights;
            assert_int_equal(agreed_cover(query, from, to, &options)->visible, expected);
        }
        tlr_query_destroy(plain), tlr_query_destroy(query);
        tlr_world_destroy(walled), tlr_world_destroy(built);
    }
}

static void the_view_is_what_has_sight_on_every_surface(void **state) {
    (void)state;
    rng random = {3};
    for (int round = 0; round < (int)sweep_seeds(120); round++) {
        tlr_world *world = random_empty_world(&random, 10);
        tlr_query *viewing = make_query(world), *query = make_query(world);
        add_terrain(world, &random);
        if (round % 2) scatter_blockers(world, &random);
        tlr_heights heights = random_heights(&random);
        tlr_sight_options rule = random_sight_rule(&random);
        rule.heights = &heights;
        tlr_fov_options options = TLR_FOV_OPTIONS;
        options.sight = &rule;
        tlr_cell from = random_cell(world, &random);
        const tlr_fov *seen;
        assert_ok(tlr_field_of_view(viewing, from, TLR_ANY_RADIUS, &options, &seen));
        for (int pair = 0; pair < 60; pair++) {
            tlr_cell to = random_cell(world, &random);
            bool visible = agreed_cover(query, from, to, &rule)->visible;
            assert_int_equal(tlr_cell_set_has(seen->in_sight, to), visible);
            if (tlr_world_blocks(world, to) & TLR_BLOCKS_SIGHT) continue;
            assert_int_equal(tlr_cell_set_has(seen->set, to), visible);
        }
        tlr_query_destroy(viewing), tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_rules_equal_the_oracle),
        cmocka_unit_test(tall_features_hide_just_as_walls_do),
        cmocka_unit_test(the_view_is_what_has_sight_on_every_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
