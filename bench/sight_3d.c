/* Sight in three dimensions in a town of several storeys, and spans on a very large world. */
#include <stdio.h>
#include <stdlib.h>

#include <tilelore/sight_3d.h>

#include "support/measure.h"
#include "support/town.h"

enum { TOWN_SIDE = 256, RANGE = 20, PAIRS = 200000, ROUNDS = 9 };

/* ---- The baseline: Bresenham's line over an array of spans for each column ---- */

typedef struct plain_span {
    int32_t z, height;
    uint32_t flags;
} plain_span;

typedef struct plain_column {
    plain_span *spans;
    size_t count;
} plain_column;

static plain_column *copy_columns(const tlr_world *world) {
    plain_column *columns = calloc(tlr_world_cell_count(world), sizeof *columns);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_span spans[32];
        plain_column *column = &columns[cell];
        column->count = tlr_world_spans(world, cell, spans, 32);
        if (column->count) column->spans = malloc(column->count * sizeof *column->spans);
        for (size_t i = 0; i < column->count; i++)
            column->spans[i] = (plain_span){spans[i].z, spans[i].height, spans[i].flags};
    }
    return columns;
}

typedef struct plain_party {
    int32_t x, y, z, height;
} plain_party;

static bool is_within(const plain_party *party, const int32_t at[3]) {
    return at[0] == party->x && at[1] == party->y && at[2] >= party->z &&
           at[2] <= party->z + party->height;
}

static bool column_blocks(const plain_column *column, int32_t z) {
    for (size_t i = 0; i < column->count; i++) {
        plain_span span = column->spans[i];
        int32_t bottom = span.height ? span.z : span.z - 1;
        if ((span.flags & TLR_SPAN_OPAQUE) && z >= bottom && z < span.z + span.height) return true;
    }
    return false;
}

static bool plain_sight(const plain_column *columns, const plain_party *a, const plain_party *b) {
    if (abs(a->x - b->x) > RANGE || abs(a->y - b->y) > RANGE) return false;
    int32_t za = a->z + a->height, zb = b->z + b->height;
    if (b->y != a->y ? b->y < a->y : zb != za ? zb < za : b->x < a->x)
        return plain_sight(columns, b, a);
    int32_t at[3] = {a->x, a->y, za}, delta[3] = {b->x - a->x, b->y - a->y, zb - za};
    int32_t error[3] = {0}, steps = 0;
    for (int axis = 0; axis < 3; axis++)
        steps = abs(delta[axis]) > steps ? abs(delta[axis]) : steps;
    for (int32_t step = 1; step < steps; step++) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            error[axis] += 2 * abs(delta[axis]);
            if (error[axis] < steps) continue;
            error[axis] -= 2 * steps;
            at[axis] += delta[axis] < 0 ? -1 : 1;
        }
        if (is_within(a, at) || is_within(b, at)) continue;
        if (column_blocks(&columns[at[1] * TOWN_SIDE + at[0]], at[2])) return false;
    }
    return true;
}

/* ---- The race ---- */

typedef struct town_race {
    tlr_query *query;
    plain_column *columns;
    tlr_party_pair pairs[PAIRS];
    plain_party plain_pairs[PAIRS][2];
} town_race;

typedef struct runner {
    const town_race *race;
    tlr_sight_3d_options options;
    bool visible[PAIRS];
} runner;

static void run_plain(void *context) {
    runner *self = context;
    const town_race *race = self->race;
    for (size_t i = 0; i < PAIRS; i++)
        self->visible[i] =
            plain_sight(race->columns, &race->plain_pairs[i][0], &race->plain_pairs[i][1]);
}

static void run_singly(void *context) {
    runner *self = context;
    for (size_t i = 0; i < PAIRS; i++) {
        const tlr_party_pair *pair = &self->race->pairs[i];
        self->visible[i] = tlr_line_of_sight_3d(self->race->query, &pair->from, &pair->to,
                                                &self->options, NULL) == TLR_VISIBLE;
    }
}

static void run_in_bulk(void *context) {
    runner *self = context;
    bench_check(tlr_lines_of_sight_3d(self->race->query, self->race->pairs, PAIRS, &self->options,
                                      self->visible));
}

/* Characters on the street or on any storey, each within range of the other. */
static void choose_pairs(town_race *race, const tlr_world *world) {
    uint64_t seed = 1;
    for (size_t i = 0; i < PAIRS; i++) {
        int32_t x = RANGE + (int32_t)bench_random(&seed, TOWN_SIDE - 2 * RANGE);
        int32_t y = RANGE + (int32_t)bench_random(&seed, TOWN_SIDE - 2 * RANGE);
        for (int end = 0; end < 2; end++) {
            tlr_party party = bench_townsman(world, tlr_cell_at(world, x, y), &seed);
            *(end ? &race->pairs[i].to : &race->pairs[i].from) = party;
            race->plain_pairs[i][end] = (plain_party){x, y, party.z, party.height};
            x += (int32_t)bench_random(&seed, 2 * RANGE + 1) - RANGE;
            y += (int32_t)bench_random(&seed, 2 * RANGE + 1) - RANGE;
        }
    }
}

static void race_in_town(void) {
    static const char *const names[] = {"plain Bresenham", "exact, one call a pair",
                                        "stepped, one call a pair", "exact, one call for all",
                                        "stepped, one call for all"};
    enum { RUNNERS = sizeof names / sizeof names[0] };
    static town_race race;
    static runner runners[RUNNERS];
    tlr_world *world = bench_town(TOWN_SIDE, TOWN_SIDE, SIZE_MAX, NULL);
    bench_check(tlr_query_create(world, &race.query));
    race.columns = copy_columns(world);
    choose_pairs(&race, world);

    bench_work works[RUNNERS];
    for (size_t i = 0; i < RUNNERS; i++) {
        runners[i].race = &race;
        runners[i].options = (tlr_sight_3d_options)TLR_SIGHT_3D_OPTIONS;
        runners[i].options.range = RANGE;
        runners[i].options.method = i % 2 ? TLR_3D_EXACT : TLR_3D_STEPPED;
        works[i] = (bench_work){i == 0  ? run_plain
                                : i < 3 ? run_singly
                                        : run_in_bulk,
                                &runners[i], 0};
    }
    bench_interleave(works, RUNNERS, ROUNDS);
    size_t visible = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        if (runners[0].visible[i] != runners[2].visible[i]) bench_check(TLR_ERROR_FORMAT);
        visible += runners[0].visible[i];
    }
    bench_report("3D sight in a town: pairs that see each other", 100.0 * (double)visible / PAIRS,
                 "%", BENCH_NO_TARGET, 0);
    for (size_t i = 0; i < RUNNERS; i++) {
        char work[96];
        (void)snprintf(work, sizeof work, "3D sight at range 20: %s", names[i]);
        bench_report(work, works[i].seconds / PAIRS * 1e9, "ns", BENCH_NO_TARGET, 0);
        if (i)
            bench_report(work, works[0].seconds / works[i].seconds, "times faster", BENCH_AT_LEAST,
                         2);
    }
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++)
        free(race.columns[cell].spans);
    free(race.columns);
    tlr_query_destroy(race.query);
    tlr_world_destroy(world);
}

/* ---- A large world ---- */

enum { ITEMS = 1000, MOVES = 50000, YARD = 128 };

/* The same items wander over the same corner of the town, whatever lies beyond it. */
static void move_items(void *world) {
    uint64_t seed = 2;
    for (uint32_t move = 0; move < MOVES; move++) {
        uint32_t place = bench_random(&seed, YARD * YARD);
        tlr_cell cell = tlr_cell_at(world, (int32_t)(place % YARD), (int32_t)(place / YARD));
        tlr_span chest = {cell, 0, 5, TLR_SPAN_OPAQUE, TLR_NO_ITEM};
        bench_check(tlr_world_set_item(world, 1 + move % ITEMS, &chest, 1));
    }
}

static void measure_large_world(void) {
    bench_meter meter;
    bench_meter_init(&meter);
    tlr_world *large = bench_town(7168, 4096, 3000000, &meter.hook);
    bench_report("7168x4096 with 3,000,000 spans: peak memory", (double)meter.peak_bytes / 1e6,
                 "MB", BENCH_AT_MOST, 300);
    bench_check(tlr_world_set_elevation(large, 0, 1));
    bench_report("the same with an elevation for each cell", (double)meter.peak_bytes / 1e6, "MB",
                 BENCH_AT_MOST, 300);

    tlr_world *small = bench_town(YARD, YARD, SIZE_MAX, NULL);
    bench_work works[] = {{move_items, small, 0}, {move_items, large, 0}};
    bench_interleave(works, 2, 5 * ROUNDS);
    bench_report("moving an item on 128x128", works[0].seconds / MOVES * 1e9, "ns", BENCH_NO_TARGET,
                 0);
    bench_report("moving an item on 7168x4096, against 128x128",
                 works[1].seconds / works[0].seconds, "times the time", BENCH_AT_MOST, 1.2);
    tlr_world_destroy(small);
    tlr_world_destroy(large);
}

int main(void) {
    race_in_town();
    measure_large_world();
    return 0;
}
