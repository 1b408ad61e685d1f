#include "support/race.h"

#include "support/boost_paths.h"
#include "support/measure.h"
#include "support/tcod_paths.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TURNS = 4 };

const char *const bench_map_names[BENCH_MAP_COUNT] = {
    "brc202d", "Aftershock", "maze512-8-0", "16room_000", "Berlin_0_1024", "random512-20-0"};

bench_course bench_course_load(const char *name) {
    bench_course course;
    char file[100];
    snprintf(file, sizeof file, "movingai/%s.map", name);
    bench_check(tlr_load(bench_data_path(file), NULL, &course.world));
    snprintf(file, sizeof file, "movingai/%s.map.scen", name);
    bench_check(tlr_scenario_load(bench_data_path(file), course.world, &course.scenario, NULL));
    return course;
}

void bench_course_destroy(bench_course *course) {
    tlr_scenario_destroy(course->scenario);
    tlr_world_destroy(course->world);
}

/* The middle of each of `sample` equal shares of the trips. */
static size_t sampled_trip(const tlr_scenario *scenario, size_t sample, size_t share) {
    return (2 * share + 1) * scenario->count / (2 * sample);
}

static void warm_up(const tlr_scenario *scenario, size_t sample, const bench_runner *runner,
                    uint64_t seed) {
    for (size_t i = 0; i < runner->warm_up; i++) {
        size_t trip = bench_random(&seed, (uint32_t)scenario->count);
        size_t share = (2 * trip + 1) * sample / (2 * scenario->count);
        if (trip != sampled_trip(scenario, sample, share)) {
            runner->run(runner->context, &scenario->trips[trip]);
        }
    }
}

void bench_race(const bench_course *course, size_t sample, bench_runner *runners, size_t count) {
    const tlr_scenario *scenario = course->scenario;
    if (sample > scenario->count) sample = scenario->count;
    for (size_t i = 0; i < count; i++) runners[i].seconds = 0;
    for (size_t turn = 0; turn < TURNS; turn++) {
        for (bench_runner *runner = runners; runner < runners + count; runner++) {
            warm_up(scenario, sample, runner, turn);
            double start = bench_cpu_seconds();
            for (size_t share = turn; share < sample; share += TURNS) {
                runner->run(runner->context,
                            &scenario->trips[sampled_trip(scenario, sample, share)]);
            }
            runner->seconds += (bench_cpu_seconds() - start) / (double)sample;
        }
    }
}

bench_asker bench_asker_create(const tlr_world *world) {
    bench_asker asker = {NULL, TLR_PATH_OPTIONS};
    asker.options.turning_points = true;
    asker.options.look = TLR_LOOK_ANY;
    bench_check(tlr_query_create(world, &asker.query));
    return asker;
}

static void expect(bool right, const char *who, const tlr_trip *trip) {
    if (right) return;
    fprintf(stderr, "%s is wrong about the trip on line %u\n", who, trip->line);
    exit(1);
}

void bench_run_tilelore(void *asker, const tlr_trip *trip) {
    bench_asker *self = asker;
    const tlr_path *path;
    bench_check(tlr_find_path(self->query, trip->from, trip->to, &self->options, &path));
    expect(fabs(path->length - trip->length) < 0.01, "tilelore", trip);
}

void bench_run_tcod(void *peer, const tlr_trip *trip) {
    expect(bench_tcod_path(peer, trip->from, trip->to), "libtcod", trip);
}

void bench_run_boost(void *peer, const tlr_trip *trip) {
    double length = bench_boost_path(peer, trip->from, trip->to, NULL, NULL);
    expect(fabs(length - trip->length) < 0.01, "Boost.Graph", trip);
}
