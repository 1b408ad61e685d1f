/*
 * Alternating diagonals, facing, ports and steps that end the turn, mixed with every other rule.
 * The oracle plays every pose of the unit, with no heuristic and no shortcut.
 */
#include "support/sweep.h"

#include <stdlib.h>
#include <tilelore/move_field.h>
#include <tilelore/move_index.h>
#include <tilelore/move_turns.h>

enum { MOST_CELLS = 4096, EVERY_RULE = MIX_ALL | MIX_TURN_RULES };

static tlr_cost *no_costs(size_t count) {
    tlr_cost *costs = malloc(count * sizeof *costs);
    assert_non_null(costs);
    for (size_t i = 0; i < count; i++) costs[i] = TLR_COST_INFINITE;
    return costs;
}

/* ---- Paths ---- */

static size_t answers_by_kernel[TLR_KERNEL_DIJKSTRA + 1];

static void check_paths_from(rule_mix *mix, tlr_query *query, rng *random, tlr_cell from) {
    path_rules rules = mix->rules;
    tlr_cost *costs = oracle_path_costs(&rules, from);
    for (int i = 0; i < 8; i++) {
        rules.options.nearest = i == 1;
        rules.options.pause_after = i == 2 ? 7 : 0;
        assert_finds_cheapest_path(&rules, query, from, i ? rule_mix_cell(mix, random) : from,
                                   costs);
        answers_by_kernel[tlr_query_kernel(query, NULL)]++;
    }
    tlr_cell to = rule_mix_cell(mix, random);
    assert_int_equal(tlr_check_reach(query, from, to, &rules.options) == TLR_FOUND,
                     costs[to] != TLR_COST_INFINITE);
    free(costs);
}

static void check_paths(rule_mix *mix, tlr_query *query, rng *random) {
    if (rng_percent(random, 30)) assert_ok(tlr_mover_prepare_index(mix->mover, NULL));
    check_paths_from(mix, query, random, rule_mix_cell(mix, random));
}

static void paths_equal_dijkstra_over_poses(void **state) {
    (void)state;
    run_sweep((sweep){300, 12, false, EVERY_RULE, check_paths});
}

/* Long trips reach jump point search, the bucket A* and the index. */
static void long_trips_with_alternating_diagonals_equal_dijkstra(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(answers_by_kernel); i++) answers_by_kernel[i] = 0;
    for (uint64_t seed = 0; seed < sweep_seeds(70); seed++) {
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = rng_between(&random, 70, 140), def.height = rng_between(&random, 5, 14);
        if (seed % 5 == 4) def.shape = TLR_BICYLINDER;
        rule_mix mix;
        rule_mix_create(&mix, make_world(&def), &random,
                        (MIX_ALL & ~(MIX_TURNS | MIX_CALLBACK)) | MIX_ALTERNATE | MIX_TRIP_STATE);
        for (tlr_cell cell = 0; seed % 2 && cell < tlr_world_cell_count(mix.rules.world); cell++) {
            if (rng_percent(&random, 30))
                assert_ok(tlr_world_set_cost(mix.rules.world, cell, rng_between(&random, 1, 9)));
        }
        tlr_query *query = make_query(mix.rules.world);
        for (int round = 0; round < 2; round++) {
            tlr_cell from = rule_mix_cell(&mix, &random);
            if (mix.occupied) assert_ok(tlr_cell_set_add(mix.occupied, &from, 1));
            check_paths_from(&mix, query, &random, from);
            assert_ok(tlr_mover_prepare_index(mix.mover, NULL));
            rule_mix_edit(&mix, &random);
        }
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
    assert_true(answers_by_kernel[TLR_KERNEL_ASTAR] && answers_by_kernel[TLR_KERNEL_INDEX]);
}

/* Trips of 16 steps and more reach the search over rows of departures. */
static void long_trips_with_turning_equal_dijkstra(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(60); seed++) {
        rng random = {seed};
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = 2 * rng_between(&random, 22, 30), def.height = 2 * rng_between(&random, 3, 4);
        def.pattern = seed % 2 ? TLR_HEX : TLR_SQUARE;
        def.layout = seed % 4 ? (tlr_layout)rng_below(&random, 5) : TLR_LAYOUT_DEFAULT;
        if (seed % 5 == 4) def.shape = TLR_BICYLINDER;
        rule_mix mix;
        rule_mix_create(&mix, make_world(&def), &random, EVERY_RULE);
        tlr_query *query = make_query(mix.rules.world);
        for (int round = 0; round < 2; round++) {
            check_paths_from(&mix, query, &random, rule_mix_cell(&mix, &random));
            assert_ok(tlr_mover_prepare_index(mix.mover, NULL));
        }
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

static void check_single_steps(rule_mix *mix, tlr_query *query, rng *random) {
    const path_rules *rules = &mix->rules;
    tlr_cell from = rule_mix_cell(mix, random);
    if (!oracle_can_stand(rules, from, from)) return;
    oracle_move moves[ORACLE_MOST_MOVES];
    size_t count = oracle_moves(rules, from, oracle_first_pose(rules, from), moves);
    for (tlr_cell to = 0; to < tlr_world_cell_count(rules->world); to++) {
        tlr_cost least = TLR_COST_INFINITE, cost;
        for (size_t i = 0; i < count; i++) {
            tlr_cost whole = moves[i].cost + oracle_last_turn(rules, moves[i].to);
            if (moves[i].to.cell == to && whole < least) least = whole;
        }
        assert_true(tlr_check_step(query, from, to, &rules->options, &cost) > 0);
        assert_int_equal(cost, least);
    }
}

static void single_steps_pay_for_their_turns(void **state) {
    (void)state;
    run_sweep((sweep){200, 6, false, EVERY_RULE, check_single_steps});
}

/* ---- Fields ---- */

/* Every walk downhill must end on a source, whatever the values are that the game reads. */
static void check_walks(const path_rules *rules, tlr_query *query, const tlr_field *field,
                        const tlr_cell sources[2]) {
    static tlr_cell flow[MOST_CELLS];
    uint32_t cells = tlr_world_cell_count(rules->world);
    assert_ok(tlr_field_flow(query, field, &rules->options, flow));
    for (tlr_cell first = 0; first < cells; first++) {
        if (tlr_field_value(field, first) == TLR_COST_INFINITE) continue;
        tlr_cell cell = first, next;
        assert_true(tlr_field_step(query, field, cell, &rules->options, &next) > 0);
        assert_int_equal(next, flow[cell]);
        for (uint32_t steps = 0; flow[cell] != cell; steps++) {
            assert_true(steps < cells && flow[cell] != TLR_NO_CELL);
            cell = flow[cell];
        }
        assert_true(cell == sources[0] || cell == sources[1]);
    }
}

static void check_fields(rule_mix *mix, tlr_query *query, rng *random) {
    const path_rules *rules = &mix->rules;
    uint32_t cells = tlr_world_cell_count(rules->world);
    if (cells > 60) return;
    tlr_cell sources[] = {rule_mix_cell(mix, random), rule_mix_cell(mix, random)};
    tlr_cost head_starts[] = {0, rng_between(random, -4, 0) * (TLR_COST_ONE / 2)};
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.head_starts = head_starts;
    options.outward = rng_percent(random, 40);
    if (rng_percent(random, 40)) options.limit = rng_between(random, -3, 18) * (TLR_COST_ONE / 2);
    tlr_cost *values = no_costs(cells);
    for (tlr_cell from = 0; from < cells; from++) {
        tlr_cost *costs = oracle_path_costs(rules, from);
        for (size_t i = 0; i < 2 * (size_t)cells; i++) {
            tlr_cell to = (tlr_cell)i / 2, valued = options.outward ? to : from;
            if (sources[i % 2] != (options.outward ? from : to) || costs[to] == TLR_COST_INFINITE)
                continue;
            tlr_cost value = head_starts[i % 2] + costs[to];
            if (value < values[valued] && value <= options.limit) values[valued] = value;
        }
        free(costs);
    }
    tlr_field *field;
    assert_ok(tlr_field_create(rules->world, &field));
    assert_ok(tlr_find_field(query, sources, 2, &options, &rules->options, field));
    assert_memory_equal(tlr_field_values(field), values, cells * sizeof *values);
    check_walks(rules, query, field, sources);
    assert_ok(tlr_field_add(field, field, 2));
    for (tlr_cell cell = 0; cell < cells; cell++) {
        assert_int_equal(tlr_field_value(field, cell),
                         values[cell] == TLR_COST_INFINITE ? values[cell] : 3 * values[cell]);
    }
    tlr_field_destroy(field);
    free(values);
}

static void fields_equal_the_paths_from_every_cell(void **state) {
    (void)state;
    run_sweep((sweep){120, 7, false, EVERY_RULE & ~MIX_OCCUPIED, check_fields});
    run_sweep((sweep){150, 7, true, MIX_COSTS | MIX_LINKS | MIX_ALTERNATE | MIX_TRIP_STATE,
                      check_fields});
}

/* ---- Turns ---- */

typedef struct game {
    const path_rules *rules;
    tlr_cell from;
    tlr_cost points;
    tlr_turn_options options;

    /* Each is indexed by the unit's position. */
    bool in_zone[MOST_CELLS], on_stop[MOST_CELLS], afloat[MOST_CELLS], on_ally[MOST_CELLS];
} game;

/* A stage is a cell or, when one path is being played, a place along it. */
typedef struct moment {
    size_t stage;
    oracle_pose pose;
    int64_t turn;
    tlr_cost left;
    size_t earlier; /* the last moment before this one with the same stage and pose, or 0 */
} moment;

/* Pays within the present turn, if the points allow it. */
static bool pay(const game *play, moment *now, tlr_cost cost) {
    tlr_shortfall shortfall = play->options.shortfall;
    if (cost > now->left && !(shortfall == TLR_SHORTFALL_ALLOW && now->left) &&
        !(shortfall == TLR_SHORTFALL_FIRST_STEP && now->left == play->points))
        return false;
    now->left = cost < now->left ? now->left - cost : 0;
    return true;
}

static bool play_move(const game *play, moment *now, oracle_move move) {
    const tlr_turn_options *options = &play->options;
    tlr_cell from = now->pose.cell, to = move.to.cell;
    bool slides = play->in_zone[from] && play->in_zone[to];
    if ((slides && options->zones_bar_sliding) ||
        !pay(play, now, move.points + (play->in_zone[from] ? options->zone_exit_cost : 0)))
        return false;
    if (play->on_stop[to] || (play->in_zone[to] && options->zones_stop) ||
        (slides && options->zones_stop_sliding) || (move.pays_toll && options->tolls_stop) ||
        (options->embarking_stops && !play->afloat[from] && play->afloat[to]) ||
        (options->landing_stops && play->afloat[from] && !play->afloat[to]))
        now->left = 0;
    now->pose = move.to;
    return true;
}

/* Every moment of a game that no earlier one betters. */
typedef struct chronicle {
    moment moments[1 << 18];
    size_t count, poses;
    size_t *latest; /* by stage and pose */
} chronicle;

static void add_moment(chronicle *all, moment now) {
    size_t *latest = &all->latest[now.stage * all->poses + oracle_pose_number(now.pose)];
    for (size_t i = *latest; i; i = all->moments[i].earlier) {
        if (all->moments[i].turn <= now.turn && all->moments[i].left >= now.left) return;
    }
    assert_true(all->count < COUNT_OF(all->moments));
    now.earlier = *latest;
    all->moments[ *latest = all->count++] = now;
}

/* The points gone at the soonest finish on each cell or, along a `path`, at each place. free() it.
 */
static tlr_cost *play_all_ways(const game *play, const tlr_cell *path, size_t stages) {
    static chronicle all;
    const path_rules *rules = play->rules;
    tlr_cost *soonest = no_costs(stages);
    all.count = 1, all.poses = oracle_pose_count(rules);
    all.latest = calloc(stages * all.poses, sizeof *all.latest);
    assert_non_null(all.latest);
    if (oracle_can_stand(rules, play->from, play->from)) {
        add_moment(&all, (moment){path ? 0 : play->from, oracle_first_pose(rules, play->from), 0,
                                  play->points - play->options.spent, 0});
    }
    for (size_t index = 1; index < all.count; index++) {
        moment here = all.moments[index];
        oracle_move moves[ORACLE_MOST_MOVES];
        for (size_t i = here.left ? oracle_moves(rules, play->from, here.pose, moves) : 0;
             i-- > 0;) {
            moment next = here;
            next.stage = path ? here.stage + 1 : moves[i].to.cell;
            if (path && (next.stage == stages || path[next.stage] != moves[i].to.cell)) continue;
            if (play_move(play, &next, moves[i])) add_moment(&all, next);
        }
        if (play->on_ally[here.pose.cell]) continue;
        add_moment(&all, (moment){here.stage, here.pose, here.turn + 1, play->points, 0});
        if (!pay(play, &here, oracle_last_turn(rules, here.pose))) continue;
        tlr_cost gone = oracle_points_gone(play->points, here.turn, here.left);
        if (gone < soonest[here.stage]) soonest[here.stage] = gone;
    }
    free(all.latest);
    return soonest;
}

static void assert_path_takes(const game *play, const tlr_cell *cells, size_t count,
                              tlr_cost gone) {
    assert_int_equal(cells[0], play->from);
    tlr_cost *soonest = play_all_ways(play, cells, count);
    assert_int_equal(soonest[count - 1], gone);
    free(soonest);
}

/* A unit covers a cell of the set if occupying the set keeps it from standing. */
static void mark_positions(const game *play, const tlr_cell_set *set, tlr_cell start, bool *marks) {
    path_rules probe = *play->rules;
    probe.options.occupied = set;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(probe.world); cell++)
        marks[cell] = !oracle_can_stand(&probe, start, cell);
}

static void draw_stops(game *play, tlr_cell_set *sets[3], rng *random) {
    tlr_world *world = play->rules->world;
    const tlr_cell_set *explored = play->rules->options.explored;
    static const char *const names[] = {"first", "second", "third"};
    uint32_t percent = play->rules->def.size > 1 ? 3 : 18, water = rng_below(random, 3);
    for (uint32_t terrain = 0; terrain < 3; terrain++)
        assert_ok(tlr_world_define_terrain(world, terrain, names[terrain],
                                           terrain == water ? TLR_TERRAIN_WATER : 0));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        if (rng_percent(random, percent)) assert_ok(tlr_cell_set_add(sets[0], &cell, 1));
        if (rng_percent(random, percent / 2)) assert_ok(tlr_cell_set_add(sets[1], &cell, 1));
        if (rng_percent(random, percent)) assert_ok(tlr_world_set_terrain(world, cell, water));
        if (tlr_world_terrain(world, cell) == water &&
            (!explored || tlr_cell_set_has(explored, cell)))
            assert_ok(tlr_cell_set_add(sets[2], &cell, 1));
    }
    tlr_turn_options *options = &play->options;
    if (rng_percent(random, 60))
        mark_positions(play, options->zones = sets[0], TLR_NO_CELL, play->in_zone);
    if (rng_percent(random, 50))
        mark_positions(play, options->stops = sets[1], TLR_NO_CELL, play->on_stop);
    mark_positions(play, sets[2], TLR_NO_CELL, play->afloat);
    options->zones_stop = rng_percent(random, 30);
    options->zones_stop_sliding = rng_percent(random, 60);
    options->zones_bar_sliding = rng_percent(random, 15);
    options->zone_exit_cost = rng_below(random, 2) * TLR_COST_ONE;
    options->embarking_stops = rng_percent(random, 50);
    options->tolls_stop = rng_percent(random, 50);
    options->landing_stops = rng_percent(random, 50);
}

static void check_range(const game *play, tlr_query *query, const tlr_cost *soonest, rng *random) {
    static tlr_cell way[4 * MOST_CELLS];
    tlr_range *range;
    assert_ok(tlr_range_create(play->rules->world, &range));
    assert_ok(tlr_find_range(query, play->from, play->points, &play->options, &play->rules->options,
                             range));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(play->rules->world); cell++) {
        bool within = soonest[cell] <= play->points * play->options.turns;
        assert_int_equal(tlr_range_cost(range, cell), within ? soonest[cell] : TLR_COST_INFINITE);
        if (within && rng_percent(random, 30))
            assert_path_takes(play, way, tlr_range_path(range, cell, way, COUNT_OF(way)),
                              soonest[cell]);
    }
    tlr_range_destroy(range);
}

static tlr_cost points_gone(const game *play, const tlr_turns *turns) {
    return oracle_points_gone(play->points, turns->turns ? turns->turns - 1 : 0,
                              turns->points_left);
}

static void check_turns(const game *play, tlr_query *query, const tlr_cost *soonest, tlr_cell to) {
    static tlr_cell cells[4 * MOST_CELLS];
    const tlr_path_options *rules = &play->rules->options;
    const tlr_turns *turns;
    assert_int_equal(
        tlr_find_turns(query, play->from, to, play->points, &play->options, rules, &turns),
        soonest[to] == TLR_COST_INFINITE ? TLR_UNREACHABLE : TLR_FOUND);
    size_t count = turns->count;
    if (!count) return;
    assert_int_equal(turns->cells[count - 1], to);
    assert_int_equal(points_gone(play, turns), soonest[to]);
    assert_path_takes(play, turns->cells, count, soonest[to]);
    for (size_t i = 0; i < count; i++) cells[i] = turns->cells[i];
    assert_int_equal(
        tlr_split_path(query, cells, count, play->points, &play->options, rules, &turns),
        TLR_FOUND);
    assert_int_equal(points_gone(play, turns), soonest[to]);
}

static void check_game(rule_mix *mix, tlr_query *query, rng *random) {
    static game play;
    uint32_t cells = tlr_world_cell_count(mix->rules.world);
    assert_true(cells <= MOST_CELLS);
    if (rng_percent(random, 30)) assert_ok(tlr_mover_prepare_index(mix->mover, NULL));
    tlr_cost half_step = TLR_COST_ONE / 2 * (mix->rules.def.straight ? mix->rules.def.straight : 1);
    play = (game){
        .rules = &mix->rules, .from = rule_mix_cell(mix, random), .options = TLR_TURN_OPTIONS};
    int32_t halves = rng_between(random, 2, 14);
    play.points = halves * half_step;
    play.options.spent = rng_between(random, 0, halves) * half_step;
    play.options.shortfall = (tlr_shortfall)rng_below(random, 3);
    play.options.turns = 1 + rng_below(random, 3);
    tlr_cell_set *sets[4];
    for (size_t i = 0; i < 4; i++) assert_ok(tlr_cell_set_create(mix->rules.world, &sets[i]));
    draw_stops(&play, sets, random);
    if (rng_percent(random, 40)) {
        for (uint32_t i = cells / (mix->rules.def.size > 1 ? 25 : 4); i > 0; i--)
            assert_ok(tlr_cell_set_add(sets[3], (tlr_cell[]){rng_below(random, cells)}, 1));
        mark_positions(&play, mix->rules.options.allies = sets[3], play.from, play.on_ally);
    }
    tlr_cost *soonest = play_all_ways(&play, NULL, cells);
    check_range(&play, query, soonest, random);
    for (int i = 0; i < 4; i++)
        check_turns(&play, query, soonest, i ? rule_mix_cell(mix, random) : play.from);
    free(soonest);
    mix->rules.options.allies = NULL;
    for (size_t i = 0; i < 4; i++) tlr_cell_set_destroy(sets[i]);
}

static void ranges_and_turns_equal_the_game_played_out(void **state) {
    (void)state;
    run_sweep((sweep){200, 10, false, EVERY_RULE, check_game});
    run_sweep((sweep){100, 10, true, MIX_COSTS | MIX_ALTERNATE, check_game});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_equal_dijkstra_over_poses),
        cmocka_unit_test(long_trips_with_alternating_diagonals_equal_dijkstra),
        cmocka_unit_test(long_trips_with_turning_equal_dijkstra),
        cmocka_unit_test(single_steps_pay_for_their_turns),
        cmocka_unit_test(fields_equal_the_paths_from_every_cell),
        cmocka_unit_test(ranges_and_turns_equal_the_game_played_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
