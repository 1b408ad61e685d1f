/*
 * Directional cover, leaning and big units on every pattern and surface. The oracle works from the
 * manual's rules, with centres in floating point and its own counts of steps.
 */
#include "oracles/fov.h"
#include "oracles/paths.h"
#include "support/sights.h"
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <tilelore/tilelore.h>

enum { SIDE = 13 };

static tlr_cell beyond(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    return tlr_surface_step(tlr_world_surface(world), cell, slot).cell;
}

static uint32_t degree_of(const tlr_world *world, tlr_cell cell) {
    return tlr_surface_degree(tlr_world_surface(world), cell);
}

static tlr_shelter plain_shelter(const tlr_world *world, tlr_cell cell, uint32_t slot,
                                 int32_t height, tlr_cell shooter) {
    tlr_cell next = beyond(world, cell, slot);
    int32_t feet = tlr_world_elevation(world, cell), rise = 0,
            low = tlr_world_low_wall(world, cell, slot).height;
    int32_t step_up = next == TLR_NO_CELL ? 0 : tlr_world_elevation(world, next) - feet;
    if (low) rise = (step_up > 0 ? step_up : 0) + low;
    if (tlr_world_edge_blocks(world, cell, slot) & TLR_BLOCKS_SIGHT) rise = INT32_MAX;
    if (next != TLR_NO_CELL && next != shooter) {
        tlr_feature thing;
        if (tlr_world_features(world, next, &thing, 1) && thing.solid) step_up += thing.height;
        if (tlr_world_blocks(world, next) & TLR_BLOCKS_SIGHT) step_up = INT32_MAX;
        if (step_up > rise) rise = step_up;
    }
    return rise > height ? TLR_SHELTER_FULL : rise > 0 ? TLR_SHELTER_HALF : TLR_SHELTER_NONE;
}

/* Sets 1 for each cell of the footprint, and 2 for each that the unit can lean into. */
static uint8_t *plain_cells(const tlr_world *world, tlr_combatant unit, int32_t height) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    uint8_t *cells = calloc(info->cell_count, 1);
    int32_t *steps = oracle_steps_from(world, unit.cell, false), size = (int32_t)unit.size;
    assert_non_null(cells);
    bool is_grid = info->flat && info->pattern == TLR_SQUARE && info->layout == TLR_LAYOUT_DEFAULT;
    for (tlr_cell cell = 0; cell < info->cell_count; cell++) {
        tlr_coords a = tlr_cell_coords(world, unit.cell), b = tlr_cell_coords(world, cell);
        cells[cell] = is_grid ? b.x >= a.x && b.x < a.x + size && b.y >= a.y && b.y < a.y + size
                              : steps[cell] >= 0 && steps[cell] < size;
    }
    for (uint32_t slot = 0, degree = degree_of(world, unit.cell); unit.leans && slot < degree;
         slot++) {
        tlr_cell next = beyond(world, unit.cell, slot);
        tlr_shelter sides[3];
        for (uint32_t i = 0; i < 3; i++)
            sides[i] = plain_shelter(world, unit.cell, (slot + degree - 1 + i) % degree, height,
                                     TLR_NO_CELL);
        if (next != TLR_NO_CELL && sides[1] == TLR_SHELTER_NONE &&
            (sides[0] == TLR_SHELTER_FULL || sides[2] == TLR_SHELTER_FULL) &&
            !((tlr_world_blocks(world, next) | tlr_world_edge_blocks(world, unit.cell, slot)) &
              TLR_BLOCKS_MOVE))
            cells[next] = 2;
    }
    free(steps);
    return cells;
}

/* On a flat world, whether the shooter's centre lies beyond the straight line through the edge. */
static bool faces_shooter(const tlr_world *world, tlr_cell cell, uint32_t slot, tlr_cell shooter,
                          const int32_t *steps) {
    const tlr_surface *surface = tlr_world_surface(world);
    if (!tlr_surface_describe(surface)->flat)
        return beyond(world, cell, slot) != TLR_NO_CELL &&
               steps[beyond(world, cell, slot)] < steps[cell];
    tlr_vector a, b, eye;
    assert_ok(tlr_surface_corner(surface, cell, slot, &a));
    assert_ok(tlr_surface_corner(surface, cell, (slot + 1) % degree_of(world, cell), &b));
    assert_ok(tlr_surface_position(surface, shooter, &eye));
    return (b.x - a.x) * (eye.y - a.y) - (b.y - a.y) * (eye.x - a.x) > 1e-6;
}

/* The worst, over the target's cells that face the shooter, of the best cover of each. */
static tlr_shelter plain_cover(const tlr_world *world, const uint8_t *target, tlr_cell shooter,
                               int32_t height) {
    int32_t *steps = oracle_steps_from(world, shooter, false);
    int worst = -1;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        int best = -1;
        for (uint32_t slot = 0; target[cell] == 1 && slot < degree_of(world, cell); slot++) {
            tlr_cell next = beyond(world, cell, slot);
            if ((next == TLR_NO_CELL || target[next] != 1) &&
                faces_shooter(world, cell, slot, shooter, steps))
                best = (int)fmax(best, plain_shelter(world, cell, slot, height, shooter));
        }
        if (best >= 0 && (worst < 0 || best < worst)) worst = best;
    }
    free(steps);
    return worst < 0 ? TLR_SHELTER_NONE : (tlr_shelter)worst;
}

static bool any_pair_has_sight(tlr_query *query, uint32_t count, const uint8_t *from,
                               const uint8_t *to, const tlr_sight_options *options) {
    const tlr_sight *why;
    for (tlr_cell a = 0; a < count; a++) {
        for (tlr_cell b = 0; from[a] && b < count; b++) {
            if (to[b] && tlr_line_of_sight(query, a, b, options, &why) == TLR_VISIBLE) return true;
        }
    }
    return false;
}

static tlr_world *cluttered_world(uint64_t seed, rng *random) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = (tlr_pattern)(seed % 3);
    if (seed % 5 == 4) {
        def.shape = TLR_SPHERE, def.radius = 4;
    } else {
        def.width = def.height = SIDE;
        if (def.pattern != TLR_TRIANGLE && seed % 2) def.layout = (tlr_layout)rng_below(random, 5);
    }
    tlr_world *world = make_world(&def);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        uint32_t slot = rng_below(random, degree_of(world, cell)), kind = rng_below(random, 16);
        int32_t height = rng_between(random, 1, 3);
        tlr_feature thing = {TLR_FEATURE_BUILDING, height, rng_percent(random, 70), 1, 0};
        if (kind == 0) assert_ok(tlr_world_set_blocks(world, cell, (uint32_t)height));
        if (kind == 1) assert_ok(tlr_world_set_edge_blocks(world, cell, slot, (uint32_t)height));
        if (kind == 2) assert_ok(tlr_world_set_features(world, cell, &thing, 1));
        if (kind == 3)
            assert_ok(
                tlr_world_set_low_wall(world, cell, slot, (tlr_low_wall){height, thing.solid}));
        if (rng_percent(random, 10))
            assert_ok(tlr_world_set_elevation(world, cell, rng_between(random, -2, 2)));
    }
    return world;
}

static tlr_combatant random_combatant(const tlr_world *world, rng *random) {
    tlr_combatant unit = {rng_below(random, tlr_world_cell_count(world)), 1, false};
    if (rng_percent(random, 25)) unit.size += 1 + rng_below(random, 2);
    unit.leans = unit.size == 1 && rng_percent(random, 50);
    return unit;
}

static void assert_footprint(tlr_query *query, tlr_combatant unit, const uint8_t *cells,
                             uint32_t count) {
    const tlr_rings *footprint;
    assert_ok(tlr_find_footprint(query, unit.cell, unit.size, &footprint));
    size_t expected = 0;
    for (tlr_cell cell = 0; cell < count; cell++) expected += cells[cell] == 1;
    assert_int_equal(footprint->count, expected);
    assert_int_equal(footprint->first_of_ring[footprint->ring_count], expected);
    for (size_t i = 0; i < footprint->count; i++) assert_int_equal(cells[footprint->cells[i]], 1);
}

static tlr_shot checked_shot(tlr_query *query, const tlr_world *world, rng *random) {
    tlr_heights heights = TLR_HEIGHTS;
    tlr_sight_options options = random_sight_rule(random);
    if (rng_percent(random, 50))
        options.heights = &heights, heights.eye = rng_between(random, 0, 3),
        heights.target = rng_between(random, 0, 3);
    tlr_combatant shooter = random_combatant(world, random),
                  target = random_combatant(world, random);
    uint8_t *from = plain_cells(world, shooter, heights.eye),
            *to = plain_cells(world, target, heights.target);
    uint32_t count = tlr_world_cell_count(world);
    assert_footprint(query, target, to, count);
    tlr_shot shot;
    assert_true(tlr_find_shot(query, shooter, target, &options, &shot) >= 0);
    assert_int_equal(shot.visible, any_pair_has_sight(query, count, from, to, &options));
    assert_true(from[shot.from] && to[shot.to]);
    assert_int_equal(tlr_line_of_sight(query, shot.from, shot.to, &options, NULL) == TLR_VISIBLE,
                     shot.visible);
    assert_int_equal(shot.cover, plain_cover(world, to, shot.from, heights.target));
    if (shot.cover != TLR_SHELTER_NONE)
        assert_int_equal(
            plain_shelter(world, shot.cover_cell, shot.cover_slot, heights.target, shot.from),
            shot.cover);
    for (uint32_t slot = 0; slot < degree_of(world, target.cell); slot++) {
        tlr_shelter shelter;
        assert_ok(tlr_find_shelter(query, target.cell, slot, &options, &shelter));
        assert_int_equal(shelter,
                         plain_shelter(world, target.cell, slot, heights.target, TLR_NO_CELL));
    }
    free(from), free(to);
    return shot;
}

static void shots_equal_the_oracle(void **state) {
    (void)state;
    size_t covers[3] = {0};
    for (uint64_t seed = 0; seed < sweep_seeds(90); seed++) {
        rng random = {seed};
        tlr_world *world = cluttered_world(seed, &random);
        tlr_query *query = make_query(world);
        for (int i = 0; i < 100; i++) covers[checked_shot(query, world, &random).cover]++;
        tlr_query_destroy(query), tlr_world_destroy(world);
    }
    assert_true(covers[TLR_SHELTER_NONE] && covers[TLR_SHELTER_HALF] && covers[TLR_SHELTER_FULL]);
}

static tlr_cell at(int32_t x, int32_t y) {
    return (tlr_cell)(y * SIDE + x);
}

static tlr_shot shot_between(tlr_query *query, tlr_combatant shooter, tlr_combatant target) {
    tlr_shot shot, back;
    assert_true(tlr_find_shot(query, shooter, target, NULL, &shot) >= 0);
    assert_true(tlr_find_shot(query, target, shooter, NULL, &back) >= 0);
    assert_int_equal(shot.visible, back.visible);
    return shot;
}

static void cover_depends_on_the_direction(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(SIDE, SIDE);
    tlr_query *query = make_query(world);
    tlr_combatant target = {at(5, 5), 1, false}, north = {at(5, 1), 1, false};
    assert_ok(tlr_world_set_blocks(world, at(5, 4), TLR_BLOCKS_BOTH));
    assert_ok(tlr_world_set_low_wall(world, target.cell, 1, (tlr_low_wall){1, true}));
    assert_int_equal(tlr_surface_step(tlr_world_surface(world), target.cell, 1).cell, at(6, 5));
    assert_false(shot_between(query, north, target).visible);
    assert_int_equal(shot_between(query, (tlr_combatant){at(9, 5), 1, false}, target).cover,
                     TLR_SHELTER_HALF);
    assert_int_equal(shot_between(query, (tlr_combatant){at(1, 5), 1, false}, target).cover,
                     TLR_SHELTER_NONE);
    assert_true(shot_between(query, (tlr_combatant){at(5, 0), 3, false},
                             (tlr_combatant){at(5, 5), 2, false})
                    .visible);
    target.leans = true;
    tlr_shot leaning = shot_between(query, north, target);
    assert_true(leaning.visible && leaning.to != target.cell);
    assert_int_equal(leaning.cover, TLR_SHELTER_FULL);
    tlr_shelter shelter;
    assert_ok(tlr_find_shelter(query, at(6, 5), 3, NULL, &shelter));
    assert_int_equal(shelter, TLR_SHELTER_HALF);
    assert_int_equal(tlr_find_shelter(query, target.cell, 4, NULL, &shelter), TLR_ERROR_ARGUMENT);
    tlr_query_destroy(query), tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(shots_equal_the_oracle),
                                       cmocka_unit_test(cover_depends_on_the_direction)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
