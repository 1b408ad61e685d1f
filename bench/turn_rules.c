/*
 * What 5-10-5 diagonals, ports, facing and steps that end the turn add to the time of a call. Each
 * figure is the time with the rule over the time without it, on the same game map and trips.
 */
#include "support/measure.h"

#include <stdio.h>
#include <string.h>
#include <tilelore/io.h>
#include <tilelore/tilelore.h>

enum { TRIPS = 20, PORT = 1, PORTS = 200, PATCH = 8 };

typedef enum ground { UNIFORM, SOME_MUD, TERRAIN } ground;
typedef enum rule { NO_RULE, ALTERNATE, WITH_PORTS, TURN_COST, FACING, STOPS } rule;
typedef enum call { PATH, PREPARED_PATH, TURNS, RANGE, FIELD } call;

typedef struct case_row {
    const char *work;
    call call;
    ground ground;
    rule rule, baseline;
    double target;
} case_row;

static const case_row rows[] = {
    {"5-10-5: a path on uniform ground", PATH, UNIFORM, ALTERNATE, NO_RULE, 1.2},
    {"5-10-5: a path with some mud", PATH, SOME_MUD, ALTERNATE, NO_RULE, 0},
    {"5-10-5: a path on terrain", PATH, TERRAIN, ALTERNATE, NO_RULE, 2.5},
    {"5-10-5: a prepared path on uniform ground", PREPARED_PATH, UNIFORM, ALTERNATE, NO_RULE, 1.2},
    {"5-10-5: a prepared path with some mud", PREPARED_PATH, SOME_MUD, ALTERNATE, NO_RULE, 0},
    {"5-10-5: a prepared path on terrain", PREPARED_PATH, TERRAIN, ALTERNATE, NO_RULE, 0},
    {"5-10-5: a range on terrain", RANGE, TERRAIN, ALTERNATE, NO_RULE, 3.5},
    {"5-10-5: a path in turns on terrain", TURNS, TERRAIN, ALTERNATE, NO_RULE, 3},
    {"5-10-5: a field on uniform ground", FIELD, UNIFORM, ALTERNATE, NO_RULE, 1.5},
    {"5-10-5: a field on terrain", FIELD, TERRAIN, ALTERNATE, NO_RULE, 0},
    {"200 ports: a path", PATH, UNIFORM, WITH_PORTS, NO_RULE, 3},
    {"200 ports: a prepared path on terrain", PREPARED_PATH, TERRAIN, WITH_PORTS, NO_RULE, 1.2},
    {"200 ports: a field", FIELD, UNIFORM, WITH_PORTS, NO_RULE, 2},
    {"Steps that end the turn: a path in turns", TURNS, TERRAIN, STOPS, NO_RULE, 1.5},
    {"Facing, against a turn cost: a path", PATH, TERRAIN, FACING, TURN_COST, 1.5},
    {"Facing, against a turn cost: a prepared path", PREPARED_PATH, TERRAIN, FACING, TURN_COST,
     1.5},
    {"Facing: a path", PATH, TERRAIN, FACING, NO_RULE, 0},
    {"Facing: a prepared path", PREPARED_PATH, TERRAIN, FACING, NO_RULE, 0},
    {"Facing: a range", RANGE, TERRAIN, FACING, NO_RULE, 0},
};

typedef struct game {
    call call;
    tlr_query *query;
    tlr_mover *mover;
    tlr_field *field;
    tlr_range *range;
    tlr_cell_set *fords;
    tlr_path_options rules;
    tlr_turn_options turns;
    const tlr_cell *ends; /* the start and the goal of each trip */
} game;

static tlr_cell open_cell(const tlr_world *world, uint64_t *random) {
    for (;;) {
        tlr_cell cell = bench_random(random, tlr_world_cell_count(world));
        if (!tlr_world_blocks(world, cell)) return cell;
    }
}

/* Costs come in square patches. One in 20 is mud, or else each costs 1, 2 or 3. */
static tlr_world *load_map(ground kind) {
    tlr_world *world;
    bench_check(tlr_load(bench_data_path("movingai/Aftershock.map"), NULL, &world));
    for (tlr_cell cell = 0; kind != UNIFORM && cell < tlr_world_cell_count(world); cell++) {
        tlr_coords at = tlr_cell_coords(world, cell);
        uint64_t patch = (uint64_t)at.y / PATCH * 1000 + (uint64_t)at.x / PATCH;
        patch *= patch * 2654435761U;
        uint32_t roll = bench_random(&patch, 60);
        bench_check(
            tlr_world_set_cost(world, cell, kind == TERRAIN ? 1 + roll % 3 : 1 + (roll < 3)));
    }
    uint64_t random = 1;
    for (int i = 0; i < PORTS; i++)
        bench_check(tlr_world_set_terrain(world, open_cell(world, &random), PORT));
    return world;
}

static void open_game(game *on, tlr_world *world, rule chosen) {
    static const double ports[] = {[0] = 1, [PORT] = TLR_PORT};
    tlr_mover_def def = TLR_MOVER_DEF;
    if (chosen == ALTERNATE) def.diagonal = TLR_ALTERNATE_DIAGONALS;
    if (chosen == WITH_PORTS) def.terrain_costs = ports, def.terrain_count = 2;
    bench_check(tlr_mover_create(world, &def, &on->mover));
    if (on->call == PREPARED_PATH) bench_check(tlr_mover_prepare_index(on->mover, NULL));
    bench_check(tlr_query_create(world, &on->query));
    bench_check(tlr_field_create(world, &on->field));
    bench_check(tlr_range_create(world, &on->range));
    bench_check(tlr_cell_set_create(world, &on->fords));
    on->rules = (tlr_path_options)TLR_PATH_OPTIONS;
    on->turns = (tlr_turn_options)TLR_TURN_OPTIONS;
    on->rules.mover = on->mover;
    if (chosen == TURN_COST) on->rules.turn_cost = TLR_COST_ONE / 2;
    if (chosen == FACING) {
        on->rules.rotation_cost = TLR_COST_ONE;
        on->rules.start_facing = 0, on->rules.end_facing = 2;
    }
    if (chosen != STOPS) return;
    uint64_t random = 2;
    for (int i = 0; i < 5000; i++)
        bench_check(tlr_cell_set_add(on->fords, (tlr_cell[]){open_cell(world, &random)}, 1));
    on->turns.stops = on->fords;
    on->turns.embarking_stops = on->turns.landing_stops = true;
}

static void close_game(game *on) {
    tlr_cell_set_destroy(on->fords);
    tlr_range_destroy(on->range);
    tlr_field_destroy(on->field);
    tlr_query_destroy(on->query);
    tlr_mover_destroy(on->mover);
}

static tlr_status make_trip(game *on, tlr_cell from, tlr_cell to) {
    const tlr_cost points = 12 * TLR_COST_ONE;
    const tlr_path *path;
    const tlr_turns *turns;
    switch (on->call) {
    case TURNS: return tlr_find_turns(on->query, from, to, points, &on->turns, &on->rules, &turns);
    case RANGE: return tlr_find_range(on->query, from, points, &on->turns, &on->rules, on->range);
    case FIELD: return tlr_find_field(on->query, &to, 1, NULL, &on->rules, on->field);
    default: return tlr_find_path(on->query, from, to, &on->rules, &path);
    }
}

static void make_trips(void *context) {
    game *on = context;
    for (size_t i = 0; i < (on->call == FIELD ? 1 : TRIPS); i++)
        bench_check(make_trip(on, on->ends[2 * i], on->ends[2 * i + 1]));
}

static void run_row(const case_row *row, bool prints_times) {
    tlr_world *world = load_map(row->ground);
    tlr_cell ends[2 * TRIPS];
    uint64_t random = 3;
    for (size_t i = 0; i < 2 * (size_t)TRIPS; i++) ends[i] = open_cell(world, &random);
    game games[2] = {{.call = row->call, .ends = ends}, {.call = row->call, .ends = ends}};
    open_game(&games[0], world, row->baseline);
    open_game(&games[1], world, row->rule);
    bench_work works[2] = {{make_trips, &games[0], 0}, {make_trips, &games[1], 0}};
    bench_interleave(works, 2, 3);
    bench_report(row->work, works[1].seconds / works[0].seconds, "times the time",
                 row->target > 0 ? BENCH_AT_MOST : BENCH_NO_TARGET, row->target);
    if (prints_times)
        printf("  %.3f ms, against %.3f\n", 1e3 * works[1].seconds, 1e3 * works[0].seconds);
    close_game(&games[0]);
    close_game(&games[1]);
    tlr_world_destroy(world);
}

/* With an argument, it runs only the rows whose names hold that text, and prints their times too.
 */
int main(int count, char **words) {
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (count < 2 || strstr(rows[i].work, words[1])) run_row(&rows[i], count > 1);
    }
    return 0;
}
