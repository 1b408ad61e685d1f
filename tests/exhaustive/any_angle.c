/* Waypoints: each leg is followed in floating point, and every step that it makes must be legal. */
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <tilelore/move_any_angle.h>

typedef struct line {
    const path_rules *rules;
    tlr_cell start;
    tlr_point from, along;
    int32_t level;
    double blur; /* a cell that it crosses for less than this is not seen */
} line;

static tlr_cell cell_along(const line *leg, double share) {
    share = fmax(0, fmin(1, share));
    tlr_point point = {leg->from.x + share * leg->along.x, leg->from.y + share * leg->along.y};
    return tlr_surface_cell_at_point(tlr_world_surface(leg->rules->world), point, leg->level);
}

/* Halves the stretch until each part lies in one cell, which is convex, or is a single step. */
static bool stretch_is_legal(const line *leg, double low, double high) {
    double length = hypot(leg->along.x, leg->along.y), middle = (low + high) / 2;
    if ((high - low) * length < 1 && cell_along(leg, low) == cell_along(leg, high)) return true;
    if ((high - low) * length > leg->blur / 2) {
        return stretch_is_legal(leg, low, middle) && stretch_is_legal(leg, middle, high);
    }
    tlr_cell a = cell_along(leg, middle - leg->blur / length);
    tlr_cell b = cell_along(leg, middle + leg->blur / length);
    return a == b || (a != TLR_NO_CELL && b != TLR_NO_CELL &&
                      oracle_step_cost(leg->rules, leg->start, a, b) != TLR_COST_INFINITE);
}

static bool is_legal_beside(line leg, double side) {
    double shift = side * 0.001 / hypot(leg.along.x, leg.along.y);
    leg.from = (tlr_point){leg.from.x - leg.along.y * shift, leg.from.y + leg.along.x * shift};
    leg.blur = 1e-6;
    return stretch_is_legal(&leg, 0, 1);
}

static bool crosses_corners(const path_rules *rules) {
    return tlr_surface_describe(tlr_world_surface(rules->world))->pattern == TLR_SQUARE &&
           rules->options.diagonals != TLR_DIAGONALS_NONE;
}

/* A line between centres hits a corner or misses it widely. Any other may pass too close to tell.
 */
static void check_leg(const path_rules *rules, tlr_cell start, const tlr_waypoint *end,
                      bool centres) {
    const tlr_waypoint *before = end - 1;
    if (end->by_link) {
        assert_true(tlr_world_links(rules->world, before->cell, NULL, 0) > 0);
        assert_true(oracle_step_cost(rules, start, before->cell, end->cell) != TLR_COST_INFINITE);
        return;
    }
    int32_t level = tlr_cell_coords(rules->world, before->cell).level;
    line leg = {rules, start, before->point, end->leg, level, 0.002};
    assert_int_equal(cell_along(&leg, 0), before->cell);
    assert_int_equal(cell_along(&leg, 1), end->cell);
    if (!centres) {
        assert_true(stretch_is_legal(&leg, 0, 1) || is_legal_beside(leg, 1) ||
                    is_legal_beside(leg, -1));
    } else if (crosses_corners(rules)) {
        assert_true(stretch_is_legal(&leg, 0, 1));
    } else {
        assert_true(is_legal_beside(leg, 1) && is_legal_beside(leg, -1));
    }
}

static void check_legs(const rule_mix *mix, const tlr_waypoints *way, bool centres) {
    const tlr_path_options *options = &mix->rules.options;
    double length = 0;
    for (size_t i = 1; i < way->count; i++) {
        check_leg(&mix->rules, way->items[0].cell, &way->items[i], centres);
        length += hypot(way->items[i].leg.x, way->items[i].leg.y) * fmax(1, options->straight);
        if (i > 1) length += (double)options->turn_cost / (double)TLR_COST_ONE;
    }
    if (mix->features & (MIX_COSTS | MIX_TERRAIN | MIX_LINKS | MIX_CLIMBING | MIX_CALLBACK)) return;
    assert_true(fabs(way->length - length) < 1e-4);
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
    check_legs(mix, way, false);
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
        options->nearest = rng_percent(random, 30);
        tlr_status status = options->nearest && !costs[from] ? TLR_PARTIAL : TLR_UNREACHABLE;
        if (costs[to] != TLR_COST_INFINITE) status = TLR_FOUND;
        const tlr_waypoints *way;
        assert_int_equal(tlr_find_waypoints(query, from, to, options, &way), status);
        assert_int_equal(way->count == 0, status == TLR_UNREACHABLE);
        check_legs(mix, way, true);
        if (way->count) {
            tlr_cell end = way->items[way->count - 1].cell;
            assert_int_equal(way->items[0].cell, from);
            assert_int_equal(end == to, status == TLR_FOUND);
            bool true_lengths = !options->straight || !crosses_corners(&mix->rules);
            assert_true(!true_lengths || options->turn_cost ||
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

/* These take the bit rows and the search over corners, some across several words. */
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

static void assert_length(tlr_query *query, tlr_cell from, tlr_cell to, size_t count,
                          double length) {
    const tlr_waypoints *way;
    assert_int_equal(tlr_find_waypoints(query, from, to, NULL, &way), TLR_FOUND);
    assert_int_equal(way->count, count);
    assert_true(fabs(way->length - length) < 1e-6);
}

static void lines_are_taut_and_priced_by_their_ground(void **state) {
    (void)state;
    tlr_world *world = world_from_text(".......\n.......\n...#...\n...#...\n");
    tlr_query *query = make_query(world);
    assert_length(query, 0, 13, 2, sqrt(37));
    assert_length(query, 0, 0, 1, 0);
    assert_length(query, 14, 20, 3, 2 * sqrt(10));
    for (tlr_cell cell = 0; cell < 28; cell++) assert_ok(tlr_world_set_cost(world, cell, 2));
    assert_ok(tlr_world_set_cost(world, 1, 2.5));
    assert_length(query, 0, 2, 2, 4.5);
    assert_ok(tlr_world_set_cost(world, 1, 9));
    assert_length(query, 0, 2, 3, 4 * sqrt(2));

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_rules_gives_legal_legs),
        cmocka_unit_test(plain_squares_give_legal_legs),
        cmocka_unit_test(lines_are_taut_and_priced_by_their_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
