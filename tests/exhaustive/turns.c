/* Ranges, turns and choices against a game that is played out step by step. */
#include "oracles/steps.h"
#include "support/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <tilelore/move_turns.h>

enum { MOST_CELLS = 4096 };

typedef struct game {
    const path_rules *rules;
    tlr_cell from;
    tlr_cost points;
    tlr_turn_options options;
    tlr_shortfall shortfall; /* what the options say, or what their default should be */
    bool in_zone[MOST_CELLS];
} game;

typedef struct moment {
    int64_t turn; /* -1 for never */
    tlr_cost left;
} moment;

static tlr_cost points_gone(const game *play, moment when) {
    return when.turn < 0 ? TLR_COST_INFINITE
                         : oracle_points_gone(play->points, when.turn, when.left);
}

static moment first_moment(const game *play) {
    return (moment){0, play->points - play->options.spent};
}

/* The `cost` of the step is the points that it takes. */
static moment play_step(const game *play, moment now, oracle_step step) {
    const tlr_turn_options *options = &play->options;
    const moment never = {-1, 0};
    if (now.turn < 0 || step.cost == TLR_COST_INFINITE) return never;
    if (play->in_zone[step.from] && play->in_zone[step.to] && options->zones_bar_sliding)
        return never;
    if (play->in_zone[step.from]) step.cost += options->zone_exit_cost;
    if (step.cost > play->points && play->shortfall == TLR_SHORTFALL_WAIT) return never;
    bool affords = (now.left > 0 && step.cost <= now.left) || now.left == play->points ||
                   (now.left > 0 && play->shortfall == TLR_SHORTFALL_ALLOW);
    if (!affords) now = (moment){now.turn + 1, play->points};
    now.left -= step.cost;
    if (now.left < 0 || (play->in_zone[step.to] && options->zones_stop)) now.left = 0;
    return now;
}

static void play_all_ways(const game *play, moment *best) {
    for (tlr_cell cell = 0; cell < MOST_CELLS; cell++) best[cell] = (moment){-1, 0};
    if (oracle_can_stand(play->rules, play->from, play->from))
        best[play->from] = first_moment(play);
    step_table table = oracle_steps(play->rules, play->from);
    for (oracle_step *step = table.steps; step < table.steps + table.count; step++)
        step->cost = oracle_step_points(play->rules, play->from, step->from, step->to);
    for (bool sooner = true; sooner;) {
        sooner = false;
        for (const oracle_step *step = table.steps; step < table.steps + table.count; step++) {
            moment next = play_step(play, best[step->from], *step);
            if (points_gone(play, next) >= points_gone(play, best[step->to])) continue;
            best[step->to] = next;
            sooner = true;
        }
    }
    free(table.steps);
}

static moment play_path(const game *play, const tlr_cell *cells, size_t count,
                        const uint32_t *turn_of) {
    moment now = first_moment(play);
    assert_int_equal(cells[0], play->from);
    for (size_t i = 1; i < count; i++) {
        tlr_cost cost = oracle_step_points(play->rules, play->from, cells[i - 1], cells[i]);
        now = play_step(play, now, (oracle_step){cells[i - 1], cells[i], cost});
        if (turn_of) assert_int_equal(turn_of[i], now.turn);
    }
    return now;
}

/* A unit covers a cell if occupying that cell keeps it from standing. */
static void draw_zones(game *play, tlr_cell_set *zones, rng *random) {
    path_rules probe = *play->rules;
    uint32_t count = tlr_world_cell_count(probe.world);
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (rng_percent(random, probe.def.size > 1 ? 3 : 20))
            assert_ok(tlr_cell_set_add(zones, &cell, 1));
    }
    probe.options.occupied = zones;
    for (tlr_cell cell = 0; cell < count; cell++) {
        play->in_zone[cell] = !oracle_can_stand(&probe, TLR_NO_CELL, cell);
    }
    play->options.zones = zones;
    play->options.zones_stop = rng_percent(random, 60);
    play->options.zones_bar_sliding = rng_percent(random, 40);
    play->options.zone_exit_cost = rng_below(random, 3) * TLR_COST_ONE;
}

static void check_range(const game *play, tlr_query *query, const moment *best) {
    static tlr_cell way[MOST_CELLS];
    tlr_range *range;
    assert_ok(tlr_range_create(play->rules->world, &range));
    assert_ok(tlr_find_range(query, 0, play->points, NULL, NULL, range));
    assert_ok(tlr_find_range(query, play->from, play->points, &play->options, &play->rules->options,
                             range));
    size_t inside = 0;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(play->rules->world); cell++) {
        bool within = best[cell].turn >= 0 && best[cell].turn < play->options.turns;
        size_t count = tlr_range_path(range, cell, way, MOST_CELLS);
        assert_int_equal(count > 0, within);
        assert_int_equal(tlr_range_cost(range, cell),
                         within ? points_gone(play, best[cell]) : TLR_COST_INFINITE);
        if (!within) continue;
        inside++;
        assert_int_equal(way[count - 1], cell);
        assert_int_equal(points_gone(play, play_path(play, way, count, NULL)),
                         tlr_range_cost(range, cell));
    }
    assert_int_equal(tlr_range_count(range), inside);
    const tlr_cell *cells = tlr_range_cells(range);
    for (size_t i = 1; i < inside; i++) {
        assert_true(tlr_range_cost(range, cells[i - 1]) <= tlr_range_cost(range, cells[i]));
    }
    tlr_range_destroy(range);
}

/* One of the two digital lines between cells of a square grid, which round a half up or down. */
static size_t draw_line(const game *play, tlr_cell to, bool corners, int32_t half_up,
                        tlr_cell *line) {
    const tlr_surface *surface = tlr_world_surface(play->rules->world);
    tlr_coords a = tlr_surface_coords(surface, play->from), b = tlr_surface_coords(surface, to);
    int32_t dx = abs(b.x - a.x), dy = abs(b.y - a.y);
    int32_t steps = corners ? (dx > dy ? dx : dy) : dx + dy;
    line[0] = play->from;
    for (int32_t i = 1; i <= steps; i++) {
        int32_t x = (2 * i * dx + steps - 1 + half_up) / (2 * steps);
        int32_t y = corners ? (2 * i * dy + steps - 1 + half_up) / (2 * steps) : i - x;
        line[i] = tlr_surface_cell_at(surface, a.x + (b.x < a.x ? -x : x),
                                      a.y + (b.y < a.y ? -y : y), a.level);
    }
    return (size_t)steps + 1;
}

static tlr_cost cost_of_steps(const game *play, const tlr_cell *cells, size_t count) {
    tlr_cost sum = 0;
    for (size_t i = 1; i < count; i++) {
        sum += oracle_step_cost(play->rules, play->from, cells[i - 1], cells[i]);
        if (play->in_zone[cells[i - 1]]) sum += play->options.zone_exit_cost;
    }
    return sum;
}

static size_t lines_checked;

/* If the straight line arrives as soon and costs the same however it is rounded, it is the path. */
static void check_straightness(const game *play, const tlr_turns *turns, moment arrival) {
    static tlr_cell line[MOST_CELLS];
    const tlr_world *world = play->rules->world;
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    if (play->rules->options.look != TLR_LOOK_STRAIGHT || !info->flat || info->levels > 1 ||
        info->shape != TLR_RECTANGLE || info->pattern != TLR_SQUARE || info->layout)
        return;
    for (size_t i = 0; i < turns->count; i++) {
        if (tlr_world_links(world, turns->cells[i], NULL, 0)) return;
    }
    bool corners = play->rules->def.diagonals != TLR_DIAGONALS_NONE, taken = false;
    for (int32_t half_up = 0; half_up < 2; half_up++) {
        size_t count = draw_line(play, turns->cells[turns->count - 1], corners, half_up, line);
        if (count != turns->count ||
            points_gone(play, play_path(play, line, count, NULL)) != points_gone(play, arrival) ||
            cost_of_steps(play, line, count) != turns->cost)
            return;
        taken |= memcmp(line, turns->cells, count * sizeof *line) == 0;
    }
    lines_checked += turns->count > 3;
    assert_true(taken);
}

/* Turning points and the ends of turns are enough to get the whole path back. */
static void check_turning_points(const game *play, tlr_query *query, tlr_path_options rules,
                                 tlr_cell to, const tlr_turns *turns) {
    static tlr_cell cells[MOST_CELLS];
    static uint32_t turn_of[MOST_CELLS];
    tlr_turns whole = *turns;
    memcpy(cells, turns->cells, whole.count * sizeof *cells);
    memcpy(turn_of, turns->turn_of, whole.count * sizeof *turn_of);
    rules.turning_points = true;
    assert_true(
        tlr_find_turns(query, play->from, to, play->points, &play->options, &rules, &turns) > 0);
    size_t kept = 0;
    for (size_t i = 0; i < whole.count; i++) {
        bool listed = kept < turns->count && turns->cells[kept] == cells[i];
        if (listed) assert_int_equal(turns->turn_of[kept++], turn_of[i]);
        assert_true(listed || (i && i + 1 < whole.count && turn_of[i] == turn_of[i + 1]));
    }
    assert_int_equal(kept, turns->count);
    if (!tlr_surface_describe(tlr_world_surface(play->rules->world))->flat) return;
    assert_int_equal(
        tlr_split_path(query, turns->cells, kept, play->points, &play->options, &rules, &turns),
        TLR_FOUND);
    assert_int_equal(turns->turns, whole.turns);
    assert_int_equal(turns->points_left, whole.points_left);
}

static void check_turns(const game *play, tlr_query *query, const moment *best, tlr_cell to,
                        bool nearest) {
    tlr_path_options rules = play->rules->options;
    rules.nearest = nearest;
    const tlr_turns *turns;
    tlr_status status = nearest && !best[play->from].turn ? TLR_PARTIAL : TLR_UNREACHABLE;
    assert_int_equal(
        tlr_find_turns(query, play->from, to, play->points, &play->options, &rules, &turns),
        best[to].turn >= 0 ? TLR_FOUND : status);
    if (!turns->count) return;
    tlr_cell end = turns->cells[turns->count - 1];
    static tlr_cost times[MOST_CELLS];
    for (tlr_cell cell = 0; cell < MOST_CELLS; cell++) times[cell] = points_gone(play, best[cell]);
    if (best[to].turn < 0) assert_ends_nearest(play->rules, play->from, &to, 1, end, times);
    assert_true(best[to].turn < 0 || end == to);
    moment arrival = play_path(play, turns->cells, turns->count, turns->turn_of);
    assert_memory_equal(&arrival, &best[end], sizeof arrival);
    assert_int_equal(turns->turns, turns->count > 1 ? arrival.turn + 1 : 0);
    assert_int_equal(turns->points_left, arrival.left);
    assert_int_equal(turns->cost, cost_of_steps(play, turns->cells, turns->count));
    check_straightness(play, turns, arrival);
    check_turning_points(play, query, rules, to, turns);
}

/* The cheapest path knows nothing of turns, so it may hold a step that cannot be made. */
static void check_split(const game *play, tlr_query *query, tlr_cell to) {
    const tlr_path *path;
    const tlr_turns *turns;
    const tlr_path_options *rules = &play->rules->options;
    if (tlr_find_path(query, play->from, to, rules, &path) != TLR_FOUND) return;
    tlr_status status = tlr_split_path(query, path->cells, path->count, play->points,
                                       &play->options, rules, &turns);
    assert_int_equal(status, turns->count == path->count ? TLR_FOUND : TLR_PARTIAL);
    assert_memory_equal(turns->cells, path->cells, turns->count * sizeof *path->cells);
    assert_int_equal(play_path(play, turns->cells, turns->count, turns->turn_of).left,
                     turns->points_left);
    if (status == TLR_PARTIAL)
        assert_true(play_path(play, path->cells, turns->count + 1, NULL).turn < 0);
}

static void check_game(rule_mix *mix, tlr_query *query, rng *random) {
    static moment best[MOST_CELLS];
    assert_true(tlr_world_cell_count(mix->rules.world) <= MOST_CELLS);
    game play = {&mix->rules, rule_mix_cell(mix, random), 0, TLR_TURN_OPTIONS, 0, {false}};
    tlr_cost half_step = TLR_COST_ONE / 2 * (mix->rules.def.straight ? mix->rules.def.straight : 1);
    int32_t halves = rng_between(random, 1, 12);
    play.points = halves * half_step;
    play.options.spent = rng_percent(random, 50) ? rng_between(random, 0, halves) * half_step : 0;
    play.shortfall = TLR_SHORTFALL_FIRST_STEP;
    if (rng_percent(random, 70))
        play.options.shortfall = play.shortfall = (tlr_shortfall)rng_below(random, 3);
    play.options.turns = 1 + rng_below(random, 3);
    tlr_cell_set *zones;
    assert_ok(tlr_cell_set_create(mix->rules.world, &zones));
    if (rng_percent(random, 60)) draw_zones(&play, zones, random);
    play_all_ways(&play, best);
    check_range(&play, query, best);
    for (int i = 0; i < 3; i++) {
        check_turns(&play, query, best, rule_mix_cell(mix, random), i == 0);
        check_split(&play, query, rule_mix_cell(mix, random));
    }
    tlr_cell_set_destroy(zones);
}

static void any_mix_of_rules_equals_the_game_played_out(void **state) {
    (void)state;
    run_sweep((sweep){250, 14, false, MIX_ALL & ~MIX_TURNS, check_game});
    for (uint64_t seed = 0; seed < sweep_seeds(400); seed++) {
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, make_rectangle(8, 7), &random, MIX_ALL & ~MIX_TURNS);
        mix.rules.options.look = TLR_LOOK_STRAIGHT;
        tlr_query *query = make_query(mix.rules.world);
        check_game(&mix, query, &random);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
    assert_true(lines_checked > 0);
}

/* ---- Choices, and ranges where a change of direction costs ---- */

static tlr_cost score_from_table(void *scores, tlr_cell cell) {
    return ((const tlr_cost *)scores)[cell];
}

static void assert_chose_best(const path_rules *rules, tlr_status status, const tlr_path *path,
                              const tlr_cost *scores, const tlr_cost *costs) {
    tlr_cell best = TLR_NO_CELL;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(rules->world); cell++) {
        if (scores[cell] == TLR_NO_SCORE || costs[cell] == TLR_COST_INFINITE) continue;
        if (best == TLR_NO_CELL || scores[cell] - costs[cell] > scores[best] - costs[best])
            best = cell;
    }
    assert_int_equal(status, best == TLR_NO_CELL ? TLR_UNREACHABLE : TLR_FOUND);
    if (best == TLR_NO_CELL) return;
    assert_int_equal(path->cells[path->count - 1], best);
    assert_int_equal(path->cost, costs[best]);
    assert_path_is_legal(rules, path);
}

static void check_nearest_goal(const path_rules *rules, tlr_query *query, tlr_cell from,
                               const tlr_cell *goals, size_t count, const tlr_cost *costs) {
    tlr_path_options options = rules->options;
    options.nearest = true;
    const tlr_path *path;
    tlr_status status = tlr_find_path_to_any(query, from, goals, count, &options, &path);
    assert_int_equal(status,
                     count && costs[from] != TLR_COST_INFINITE ? TLR_PARTIAL : TLR_UNREACHABLE);
    if (status != TLR_PARTIAL) return;
    assert_path_is_legal(rules, path);
    assert_ends_nearest(rules, from, goals, count, path->cells[path->count - 1], costs);
}

static void check_choices(rule_mix *mix, tlr_query *query, rng *random) {
    static tlr_cost scores[MOST_CELLS];
    static tlr_cell way[4 * MOST_CELLS];
    const path_rules *rules = &mix->rules;
    tlr_cell from = rule_mix_cell(mix, random), goals[12];
    tlr_cost *costs = oracle_path_costs(rules, from);
    uint32_t count = rng_below(random, COUNT_OF(goals) + 1);
    for (tlr_cell cell = 0; cell < MOST_CELLS; cell++) scores[cell] = TLR_NO_SCORE;
    for (uint32_t i = 0; i < count; i++) scores[goals[i] = rule_mix_cell(mix, random)] = 0;
    const tlr_path *path;
    tlr_status status = tlr_find_path_to_any(query, from, goals, count, &rules->options, &path);
    assert_chose_best(rules, status, path, scores, costs);
    if (status == TLR_UNREACHABLE) check_nearest_goal(rules, query, from, goals, count, costs);
    for (uint32_t i = 0; i < count; i++)
        scores[goals[i]] = rng_between(random, -4, 9) * TLR_COST_ONE;
    status = tlr_find_best(query, from, score_from_table, scores, 9 * TLR_COST_ONE, &rules->options,
                           &path);
    assert_chose_best(rules, status, path, scores, costs);

    tlr_range *range;
    assert_ok(tlr_range_create(rules->world, &range));
    assert_ok(tlr_find_range(query, from, TLR_COST_INFINITE, NULL, &rules->options, range));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(rules->world); cell++) {
        assert_int_equal(tlr_range_cost(range, cell), costs[cell]);
    }
    tlr_cell to = rule_mix_cell(mix, random);
    tlr_path kept = {way, tlr_range_path(range, to, way, COUNT_OF(way)), costs[to],
                     (double)costs[to] / (double)TLR_COST_ONE};
    if (kept.count) {
        const tlr_turns *turns;
        assert_path_is_legal(rules, &kept);
        assert_int_equal(tlr_split_path(query, way, kept.count, TLR_COST_INFINITE, NULL,
                                        &rules->options, &turns),
                         TLR_FOUND);
        assert_int_equal(turns->cost, costs[to]);
    }
    tlr_range_destroy(range);
    free(costs);
}

/* With turn costs too, no other path arrives sooner, and splitting its own gives the same. */
static void check_fewest_turns(rule_mix *mix, tlr_query *query, rng *random) {
    const tlr_path_options *rules = &mix->rules.options;
    tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random);
    tlr_cost points = rng_between(random, 2, 30) * TLR_COST_ONE;
    tlr_turn_options options = TLR_TURN_OPTIONS;
    options.shortfall = (tlr_shortfall)rng_below(random, 3);
    const tlr_turns *turns;
    const tlr_path *path;
    if (tlr_find_turns(query, from, to, points, &options, rules, &turns) != TLR_FOUND) return;
    tlr_cost soonest = turns->turns * points - turns->points_left;
    assert_int_equal(
        tlr_split_path(query, turns->cells, turns->count, points, &options, rules, &turns),
        TLR_FOUND);
    assert_int_equal(turns->turns * points - turns->points_left, soonest);
    assert_int_equal(tlr_find_path(query, from, to, rules, &path), TLR_FOUND);
    if (tlr_split_path(query, path->cells, path->count, points, &options, rules, &turns) !=
        TLR_FOUND)
        return;
    assert_true(turns->turns * points - turns->points_left >= soonest);
}

static void any_mix_of_rules_chooses_as_dijkstra_would(void **state) {
    (void)state;
    run_sweep((sweep){250, 14, false, MIX_ALL | MIX_TURN_RULES, check_choices});
    run_sweep((sweep){250, 14, false, MIX_ALL, check_fewest_turns});
}

static void a_range_keeps_only_turning_points_if_asked(void **state) {
    (void)state;
    tlr_world *world = world_from_text("....\n###.\n###.\n");
    tlr_query *query = make_query(world);
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.turning_points = true;
    tlr_range *range;
    assert_ok(tlr_range_create(world, &range));
    assert_ok(tlr_find_range(query, 0, 9 * TLR_COST_ONE, NULL, &rules, range));
    tlr_cell cells[3] = {7, 7, 7};
    assert_int_equal(tlr_range_path(range, 11, cells, 2), 3);
    assert_memory_equal(cells, ((tlr_cell[]){0, 3, 7}), sizeof cells);
    tlr_range_destroy(range);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void zones_are_what_one_step_covers(void **state) {
    (void)state;
    tlr_world *world = world_from_text("..#...\n......\n......\n......\n");
    tlr_query *query = make_query(world);
    tlr_cell_set *zones;
    assert_ok(tlr_cell_set_create(world, &zones));
    assert_ok(tlr_world_set_link(world, 1, 23, 1));
    assert_ok(tlr_find_zones(query, (tlr_cell[]){1, 2}, 2, NULL, zones));
    assert_int_equal(tlr_cell_set_words(zones)[0], 0301);

    tlr_mover_def def = TLR_MOVER_DEF;
    tlr_path_options rules = TLR_PATH_OPTIONS;
    tlr_mover *mover;
    def.size = 2, def.diagonals = TLR_DIAGONALS_NONE;
    assert_ok(tlr_mover_create(world, &def, &mover));
    rules.mover = mover;
    tlr_cell_set_clear(zones);
    assert_ok(tlr_find_zones(query, (tlr_cell[]){16}, 1, &rules, zones));
    assert_int_equal(tlr_cell_set_words(zones)[0], 030706000);
    tlr_mover_destroy(mover);
    tlr_cell_set_destroy(zones);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_rules_equals_the_game_played_out),
        cmocka_unit_test(any_mix_of_rules_chooses_as_dijkstra_would),
        cmocka_unit_test(a_range_keeps_only_turning_points_if_asked),
        cmocka_unit_test(zones_are_what_one_step_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
