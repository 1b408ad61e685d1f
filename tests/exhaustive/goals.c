/* Allies, goals with a range, attacks and limits, in every kernel and call, against brute force. */
#include "move/index/index.h"
#include "oracles/steps.h"
#include "support/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <tilelore/move_any_angle.h>
#include <tilelore/move_coarse.h>
#include <tilelore/move_field.h>
#include <tilelore/move_turns.h>

enum { MOST_CELLS = 1 << 14 };

/* One trip under a mix of rules, with a random few of the rules of goals added. */
typedef struct trip {
    path_rules asked;
    path_rules seen; /* the same, with the units that it attacks taken away */
    tlr_cell_set *allies, *footprints, *other_allies, *others;
    tlr_sight_options sight;
    tlr_cell from, to;
    uint32_t cell_count;
    bool *ends;
    tlr_cost *costs; /* infinite beyond `max_cost` */
    tlr_cost best;
} trip;

static tlr_cell_set *draw_set(const tlr_world *world, rng *random, uint32_t percent) {
    tlr_cell_set *set;
    assert_ok(tlr_cell_set_create(world, &set));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        if (rng_percent(random, percent)) assert_ok(tlr_cell_set_add(set, &cell, 1));
    }
    return set;
}

static tlr_cell_set *set_without(const trip *test, const tlr_cell_set *given, const bool *targets) {
    tlr_cell_set *set;
    assert_ok(tlr_cell_set_create(test->asked.world, &set));
    for (tlr_cell cell = 0; cell < test->cell_count; cell++) {
        if (tlr_cell_set_has(given, cell) && !targets[cell])
            assert_ok(tlr_cell_set_add(set, &cell, 1));
    }
    return set;
}

static void take_targets_away(trip *test) {
    path_rules small = plain_path_rules(test->asked.world);
    small.options.footprints = test->asked.options.footprints;
    bool *targets = oracle_ends(&small, &test->to, 1);
    test->seen.options.occupied = test->others =
        set_without(test, test->asked.options.occupied, targets);
    test->seen.options.allies = test->other_allies = set_without(test, test->allies, targets);
    free(targets);
}

static void draw_goal_rules(trip *test, rule_mix *mix, rng *random) {
    tlr_path_options *options = &test->asked.options;
    if (rng_percent(random, 40))
        options->allies = test->allies =
            draw_set(test->asked.world, random, mix->features & MIX_SIZE ? 6 : 30);
    if (rng_percent(random, 25))
        options->footprints = test->footprints = draw_set(test->asked.world, random, 35);
    options->attack = rng_percent(random, 15);
    if (!options->attack && rng_percent(random, 70))
        options->within = 1 + rng_below(random, 1 + rng_below(random, 9));
    options->in_sight = options->within && rng_percent(random, 40);
    test->sight = (tlr_sight_options)TLR_SIGHT_OPTIONS;
    test->sight.peek = rng_percent(random, 20), test->sight.both_rays = rng_percent(random, 20);
    test->sight.whole_squares = rng_percent(random, 20);
    options->sight = &test->sight;
    options->nearest = rng_percent(random, 50);
    for (int tries = 0; options->attack && mix->occupied && tries < 30 &&
                        !tlr_cell_set_has(mix->occupied, test->to);
         tries++)
        test->to = rng_below(random, test->cell_count);
}

static bool may_end_on(const trip *test, tlr_cell cell) {
    return test->ends[cell] && !oracle_is_on_ally(&test->seen, test->from, cell);
}

static tlr_cost cheapest_end(const trip *test) {
    tlr_cost best = TLR_COST_INFINITE;
    for (tlr_cell cell = 0; cell < test->cell_count; cell++) {
        if (test->costs[cell] < best && may_end_on(test, cell)) best = test->costs[cell];
    }
    return best;
}

/* Most limits are the very cost of the path or of some cell, or the least bit below that. */
static void draw_limit(trip *test, rng *random) {
    tlr_cost limit = rng_percent(random, 50) ? cheapest_end(test)
                                             : test->costs[rng_below(random, test->cell_count)];
    if (limit == TLR_COST_INFINITE) limit = 5 * TLR_COST_ONE;
    limit -= limit && rng_percent(random, 40);
    test->asked.options.max_cost = limit;
    for (tlr_cell cell = 0; cell < test->cell_count; cell++) {
        if (test->costs[cell] > limit) test->costs[cell] = TLR_COST_INFINITE;
    }
}

/* The trip points into itself, so do not copy it. */
static void open_trip(trip *test, rule_mix *mix, rng *random) {
    *test = (trip){.asked = mix->rules, .cell_count = tlr_world_cell_count(mix->rules.world)};
    assert_true(test->cell_count <= MOST_CELLS);
    test->from = rule_mix_cell(mix, random);
    test->to = rng_below(random, test->cell_count);
    draw_goal_rules(test, mix, random);
    test->seen = test->asked;
    if (test->asked.options.attack) take_targets_away(test);
    test->ends = oracle_ends(&test->asked, &test->to, 1);
    test->costs = oracle_path_costs(&test->seen, test->from);
    if (rng_percent(random, 30)) draw_limit(test, random);
    test->best = cheapest_end(test);
}

static void close_trip(trip *test) {
    tlr_cell_set *sets[] = {test->allies, test->footprints, test->other_allies, test->others};
    for (size_t i = 0; i < COUNT_OF(sets); i++) tlr_cell_set_destroy(sets[i]);
    free(test->ends);
    free(test->costs);
}

static tlr_status expected_status(const trip *test) {
    if (test->best != TLR_COST_INFINITE) return TLR_FOUND;
    bool starts = oracle_can_stand(&test->seen, test->from, test->from);
    return test->asked.options.nearest && starts ? TLR_PARTIAL : TLR_UNREACHABLE;
}

/* ---- Paths ---- */

static void assert_answers_trip(const trip *test, tlr_status status, const tlr_path *path) {
    assert_int_equal(status, expected_status(test));
    if (status == TLR_UNREACHABLE) return;
    tlr_cell end = path->cells[path->count - 1];
    assert_int_equal(path->cells[0], test->from);
    assert_true(path->cost <= test->asked.options.max_cost);
    /* Under a limit, a unit may be unable to afford its end facing on any cell at all. */
    if (status == TLR_PARTIAL && test->costs[end] == TLR_COST_INFINITE) {
        assert_int_equal(test->costs[test->from], TLR_COST_INFINITE);
        return;
    }
    assert_int_equal(path->cost, status == TLR_FOUND ? test->best : test->costs[end]);
    assert_path_is_legal(&test->seen, path);
    if (status == TLR_FOUND) assert_true(may_end_on(test, end));
    if (status == TLR_PARTIAL)
        assert_ends_nearest(&test->seen, test->from, &test->to, 1, end, test->costs);
}

static tlr_status find_in_slices(const trip *test, tlr_query *query,
                                 const tlr_path_options *options, const tlr_path **path) {
    tlr_status status = tlr_find_path(query, test->from, test->to, options, path);
    while (status == TLR_PAUSED) status = tlr_resume_path(query, options->pause_after, path);
    if (status < 0) fail_msg("no answer: %s", tlr_query_error(query));
    return status;
}

/* Time slicing changes nothing. Returns the status. */
static tlr_status find_whole_and_in_slices(const trip *test, tlr_query *query,
                                           tlr_path_options options, rng *random,
                                           const tlr_path **path) {
    static tlr_cell cells[4 * MOST_CELLS];
    tlr_status status = find_in_slices(test, query, &options, path);
    size_t count = (*path)->count;
    if (count) memcpy(cells, (*path)->cells, count * sizeof *cells);
    options.pause_after = 1 + rng_below(random, 40);
    assert_int_equal(find_in_slices(test, query, &options, path), status);
    assert_int_equal((*path)->count, count);
    if (count) assert_memory_equal((*path)->cells, cells, count * sizeof *cells);
    return status;
}

/* A search that gives up still gives only legal paths, and one that does not gives the cheapest. */
static void check_work_limit(const trip *test, tlr_query *query, rng *random) {
    tlr_path_options options = test->asked.options;
    options.max_expanded = 1 + rng_below(random, 60);
    const tlr_path *path;
    tlr_status status = find_whole_and_in_slices(test, query, options, random, &path);
    uint64_t expanded;
    tlr_query_kernel(query, &expanded);
    if (!tlr_mover_index_bytes(options.mover))
        assert_true(expanded <= (options.nearest ? 2 : 1) * options.max_expanded);
    if (status == TLR_FOUND || expanded < options.max_expanded) {
        assert_answers_trip(test, status, path);
        return;
    }
    bool starts = oracle_can_stand(&test->seen, test->from, test->from);
    assert_int_equal(status, options.nearest && starts ? TLR_PARTIAL : TLR_UNREACHABLE);
    if (!path->count) return;
    assert_true(path->cost <= options.max_cost);
    assert_false(oracle_is_on_ally(&test->seen, test->from, path->cells[path->count - 1]));
    if (options.end_facing == TLR_ANY_FACING) assert_path_is_legal(&test->seen, path);
}

static size_t ranges_by_kernel[TLR_KERNEL_DIJKSTRA + 1];

static void check_paths(const trip *test, tlr_query *query, rng *random) {
    const tlr_path_options *options = &test->asked.options;
    const tlr_path *path;
    tlr_status status = find_whole_and_in_slices(test, query, *options, random, &path);
    ranges_by_kernel[tlr_query_kernel(query, NULL)] += status == TLR_FOUND && options->within;
    assert_answers_trip(test, status, path);
    assert_int_equal(tlr_check_reach(query, test->from, test->to, options),
                     status == TLR_FOUND ? TLR_FOUND : TLR_UNREACHABLE);
    status = tlr_find_path_to_any(query, test->from, &test->to, 1, options, &path);
    assert_answers_trip(test, status, path);
    check_work_limit(test, query, random);
}

static void check_trips(rule_mix *mix, tlr_query *query, rng *random) {
    for (int i = 0; i < 3; i++) {
        trip test;
        open_trip(&test, mix, random);
        check_paths(&test, query, random);
        close_trip(&test);
    }
}

static void check_prepared_trips(rule_mix *mix, tlr_query *query, rng *random) {
    tlri_tree_settings settings = {query->simd, 8 + rng_below(random, 170), true};
    assert_ok(
        tlri_index_build_tree(mix->mover, &(tlr_prepare_options)TLR_PREPARE_OPTIONS, settings));
    mix->rules.options.mover = mix->mover;
    check_trips(mix, query, random);
}

static void any_mix_of_rules_ends_on_the_cheapest_cell_in_range(void **state) {
    (void)state;
    run_sweep((sweep){300, 13, false, MIX_ALL | MIX_TURN_RULES, check_trips});
    run_sweep(
        (sweep){20, 70, true, MIX_COSTS | MIX_OCCUPIED | MIX_SIZE | MIX_ALTERNATE, check_trips});
    run_sweep((sweep){24, 36, true, MIX_COSTS | MIX_OCCUPIED | MIX_TURN_RULES, check_trips});
    run_sweep((sweep){24, 36, true, MIX_COSTS | MIX_TURN_RULES, check_prepared_trips});
    run_sweep((sweep){35, 48, false, MIX_MOVERS_OWN | MIX_OCCUPIED, check_prepared_trips});
}

/* Uniform squares have a jump point search and a static index of their own. */
static void the_fast_kernels_serve_goals_with_a_range(void **state) {
    (void)state;
    memset(ranges_by_kernel, 0, sizeof ranges_by_kernel);
    for (uint64_t seed = 0; seed < sweep_seeds(70); seed++) {
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = rng_between(&random, 8, 40), def.height = rng_between(&random, 8, 30);
        if (seed % 3 == 2) def.shape = TLR_CYLINDER;
        rule_mix mix;
        rule_mix_create(&mix, make_world(&def), &random, 0);
        tlr_query *query = make_query(mix.rules.world);
        check_trips(&mix, query, &random);
        tlr_prepare_options prepare = TLR_PREPARE_OPTIONS;
        prepare.table_bytes = seed % 2 ? 0 : 1 << 20;
        assert_ok(tlr_mover_prepare_index(mix.mover, &prepare));
        mix.rules.options.mover = mix.mover;
        check_trips(&mix, query, &random);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
    assert_true(ranges_by_kernel[TLR_KERNEL_JPS] && ranges_by_kernel[TLR_KERNEL_INDEX]);
    assert_int_equal(ranges_by_kernel[TLR_KERNEL_ASTAR], 0);
}

/* ---- Fields, routes and any-angle paths ---- */

static bool has_goal_rules(const tlr_path_options *options) {
    return options->within || options->footprints || options->attack;
}

/* A field knows of no unit's own cells, so the trip's must not be among the sets. */
static bool starts_among_units(const trip *test) {
    return !oracle_can_stand(&test->seen, TLR_NO_CELL, test->from) ||
           oracle_is_on_ally(&test->seen, TLR_NO_CELL, test->from);
}

static void check_field(const trip *test, tlr_query *query) {
    const tlr_path_options *options = &test->asked.options;
    if (!has_goal_rules(options) || starts_among_units(test)) return;
    tlr_field *field;
    tlr_field_options with_owners = TLR_FIELD_OPTIONS;
    with_owners.flags = TLR_FIELD_OWNERS;
    assert_ok(tlr_field_create(test->asked.world, &field));
    assert_ok(
        tlr_find_field(query, (tlr_cell[]){test->to, test->to}, 2, &with_owners, options, field));
    assert_int_equal(tlr_field_value(field, test->from), test->best);
    assert_int_equal(tlr_field_owners(field)->source_count, 2);
    if (test->best != TLR_COST_INFINITE)
        assert_int_equal(tlr_field_owners(field)->of_cell[test->from], 0);
    tlr_cell cell = test->from;
    tlr_status status = test->best == TLR_COST_INFINITE ? TLR_UNREACHABLE : TLR_PARTIAL;
    while (status == TLR_PARTIAL) status = tlr_field_step(query, field, cell, options, &cell);
    /* A walk does not know the rest of a footprint that it attacks, or which links lead to it. */
    if (status != TLR_UNREACHABLE && !(options->attack && status == TLR_BLOCKED)) {
        assert_int_equal(status, TLR_FOUND);
        assert_true(may_end_on(test, cell));
    }
    tlr_field_destroy(field);
}

static void check_route(const trip *test, tlr_query *query) {
    const tlr_path_options *options = &test->asked.options;
    tlr_route *route;
    assert_ok(tlr_route_create(test->asked.world, &route));
    tlr_status status = tlr_find_route(query, test->from, test->to, options, route);
    assert_int_equal(status, expected_status(test));
    if (status == TLR_FOUND && !options->turn_cost) {
        tlr_cell at = test->from;
        tlr_cost cost = 0;
        do {
            const tlr_path *leg;
            status = tlr_refine_route(query, route, at, options, &leg);
            assert_true(leg->count > 0);
            at = leg->cells[leg->count - 1], cost += leg->cost;
            assert_false(oracle_is_on_ally(&test->seen, test->from, at));
        } while (status == TLR_PARTIAL);
        assert_true(may_end_on(test, at));
        assert_int_equal(cost, test->best);
    }
    tlr_route_destroy(route);
}

static void check_waypoints(const trip *test, tlr_query *query) {
    const tlr_path_options *options = &test->asked.options;
    if (!tlr_surface_describe(tlr_world_surface(test->asked.world))->flat) return;
    const tlr_waypoints *way;
    tlr_status status = tlr_find_waypoints(query, test->from, test->to, options, &way);
    assert_true(status > 0);
    if (options->max_cost == TLR_COST_INFINITE) assert_int_equal(status, expected_status(test));
    if (way->count) assert_true(way->cost <= options->max_cost);
    if (status == TLR_FOUND) assert_true(may_end_on(test, way->items[way->count - 1].cell));
}

static void check_other_calls(rule_mix *mix, tlr_query *query, rng *random) {
    trip test;
    open_trip(&test, mix, random);
    check_field(&test, query);
    check_route(&test, query);
    check_waypoints(&test, query);
    close_trip(&test);
}

static void fields_routes_and_waypoints_end_in_range(void **state) {
    (void)state;
    run_sweep((sweep){400, 13, false, MIX_ALL, check_other_calls});
    run_sweep((sweep){15, 100, true, MIX_COSTS, check_other_calls});
}

/* ---- Turns ---- */

typedef struct game_state {
    tlr_cell cell;
    int64_t turn;
    tlr_cost left, cost;
} game_state;

/* Every state of a game that no other state betters. */
typedef struct played_game {
    const trip *test;
    tlr_cost points;
    tlr_turn_options options;
    game_state states[1 << 16];
    size_t count;
} played_game;

static void add_state(played_game *game, game_state state) {
    if (state.cost > game->test->asked.options.max_cost) return;
    if (game->test->asked.options.max_cost == TLR_COST_INFINITE) state.cost = 0;
    for (const game_state *other = game->states; other < game->states + game->count; other++) {
        if (other->cell == state.cell && other->turn <= state.turn && other->left >= state.left &&
            other->cost <= state.cost)
            return;
    }
    assert_true(game->count < COUNT_OF(game->states));
    game->states[game->count++] = state;
}

/* Takes a step within the present turn, if the points allow it. */
static bool step_in_turn(const played_game *game, game_state *state, oracle_step step) {
    tlr_shortfall shortfall = game->options.shortfall;
    tlr_cost points = oracle_step_points(&game->test->seen, game->test->from, step.from, step.to);
    if (!state->left || (points > state->left && shortfall != TLR_SHORTFALL_ALLOW &&
                         !(shortfall == TLR_SHORTFALL_FIRST_STEP && state->left == game->points)))
        return false;
    *state = (game_state){step.to, state->turn, points < state->left ? state->left - points : 0,
                          state->cost + step.cost};
    return true;
}

static void play_out(played_game *game, tlr_cost *times) {
    const trip *test = game->test;
    step_table table = oracle_steps(&test->seen, test->from);
    game->count = 0;
    if (oracle_can_stand(&test->seen, test->from, test->from))
        add_state(game, (game_state){test->from, 0, game->points - game->options.spent, 0});
    for (tlr_cell cell = 0; cell < test->cell_count; cell++) times[cell] = TLR_COST_INFINITE;
    for (size_t i = 0; i < game->count; i++) {
        const game_state here = game->states[i];
        for (const oracle_step *step = table.steps; step < table.steps + table.count; step++) {
            game_state next = here;
            if (step->from == here.cell && step_in_turn(game, &next, *step)) add_state(game, next);
        }
        if (oracle_is_on_ally(&test->seen, test->from, here.cell)) continue;
        add_state(game, (game_state){here.cell, here.turn + 1, game->points, here.cost});
        tlr_cost time = oracle_points_gone(game->points, here.turn, here.left);
        if (time < times[here.cell]) times[here.cell] = time;
    }
    free(table.steps);
}

/* Plays a path in the turns that it names, and returns the time of its arrival. */
static tlr_cost replay_turns(const played_game *game, const tlr_turns *turns) {
    const trip *test = game->test;
    game_state now = {test->from, 0, game->points - game->options.spent, 0};
    for (size_t i = 1; i < turns->count; i++) {
        if (turns->turn_of[i] != now.turn) {
            assert_false(oracle_is_on_ally(&test->seen, test->from, now.cell));
            assert_int_equal(turns->turn_of[i], ++now.turn);
            now.left = game->points;
        }
        oracle_step step = {now.cell, turns->cells[i],
                            oracle_step_cost(&test->seen, test->from, now.cell, turns->cells[i])};
        assert_true(step.cost != TLR_COST_INFINITE && step_in_turn(game, &now, step));
    }
    assert_false(oracle_is_on_ally(&test->seen, test->from, now.cell));
    assert_int_equal(turns->cost, now.cost);
    assert_true(now.cost <= test->asked.options.max_cost);
    assert_int_equal(turns->points_left, now.left);
    return oracle_points_gone(game->points, now.turn, now.left);
}

/* A path of a range splits into turns that arrive at the range's time. */
static void check_range(const played_game *game, tlr_query *query, const tlr_cost *times) {
    static tlr_cell way[MOST_CELLS];
    const trip *test = game->test;
    tlr_range *range;
    assert_ok(tlr_range_create(test->asked.world, &range));
    assert_ok(tlr_find_range(query, test->from, game->points, &game->options, &test->asked.options,
                             range));
    for (tlr_cell cell = 0; cell < test->cell_count; cell++) {
        bool inside = times[cell] <= game->points * game->options.turns;
        assert_int_equal(tlr_range_cost(range, cell), inside ? times[cell] : TLR_COST_INFINITE);
        if (!inside) continue;
        const tlr_turns *turns;
        size_t count = tlr_range_path(range, cell, way, MOST_CELLS);
        assert_int_equal(tlr_split_path(query, way, count, game->points, &game->options,
                                        &test->asked.options, &turns),
                         TLR_FOUND);
        assert_int_equal(replay_turns(game, turns), times[cell]);
    }
    tlr_range_destroy(range);
}

static void check_turns(rule_mix *mix, tlr_query *query, rng *random) {
    static played_game game;
    static tlr_cost times[MOST_CELLS];
    trip test;
    open_trip(&test, mix, random);
    tlr_cost step = TLR_COST_ONE * (mix->rules.def.straight ? mix->rules.def.straight : 1);
    game.test = &test, game.points = rng_between(random, 2, 9) * step / 2;
    game.options = (tlr_turn_options)TLR_TURN_OPTIONS;
    game.options.shortfall = (tlr_shortfall)rng_below(random, 3);
    game.options.spent = rng_below(random, 2) * step, game.options.turns = 1 + rng_below(random, 3);
    play_out(&game, times);
    if (!test.asked.options.attack) check_range(&game, query, times);

    memcpy(test.costs, times, test.cell_count * sizeof *times);
    test.best = cheapest_end(&test);
    const tlr_turns *turns;
    tlr_status status = tlr_find_turns(query, test.from, test.to, game.points, &game.options,
                                       &test.asked.options, &turns);
    assert_int_equal(status, expected_status(&test));
    if (turns->count) {
        tlr_cell end = turns->cells[turns->count - 1];
        assert_int_equal(replay_turns(&game, turns), status == TLR_FOUND ? test.best : times[end]);
        if (status == TLR_FOUND) assert_true(may_end_on(&test, end));
        if (status == TLR_PARTIAL)
            assert_ends_nearest(&test.seen, test.from, &test.to, 1, end, times);
    }
    close_trip(&test);
}

static void no_turn_ends_on_an_ally_or_passes_the_limit(void **state) {
    (void)state;
    run_sweep((sweep){400, 9, false, MIX_ALL & ~MIX_TURNS, check_turns});
}

/* ---- Turning points of a range ---- */

/* The points alone must lead tlr_split_path() along a path that costs the same. */
static void check_turning_points(rule_mix *mix, tlr_query *query, rng *random) {
    static tlr_cell points[MOST_CELLS];
    tlr_path_options options = mix->rules.options;
    options.turning_points = true;
    tlr_range *range;
    assert_ok(tlr_range_create(mix->rules.world, &range));
    assert_ok(
        tlr_find_range(query, rule_mix_cell(mix, random), TLR_MAX_COST, NULL, &options, range));
    for (size_t i = 0; i < tlr_range_count(range); i++) {
        tlr_cell cell = tlr_range_cells(range)[i];
        const tlr_turns *turns;
        size_t count = tlr_range_path(range, cell, points, MOST_CELLS);
        assert_int_equal(tlr_split_path(query, points, count, TLR_MAX_COST, NULL, &options, &turns),
                         TLR_FOUND);
        assert_int_equal(turns->cost, tlr_range_cost(range, cell));
    }
    tlr_range_destroy(range);
}

static void the_turning_points_of_a_range_mean_only_one_path(void **state) {
    (void)state;
    run_sweep((sweep){200, 9, false, MIX_LINKS | MIX_COSTS, check_turning_points});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_rules_ends_on_the_cheapest_cell_in_range),
        cmocka_unit_test(the_fast_kernels_serve_goals_with_a_range),
        cmocka_unit_test(fields_routes_and_waypoints_end_in_range),
        cmocka_unit_test(no_turn_ends_on_an_ally_or_passes_the_limit),
        cmocka_unit_test(the_turning_points_of_a_range_mean_only_one_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
