/* Path finders timed side by side on the trips of a Moving AI scenario. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include <tilelore/io.h>
#include <tilelore/move.h>

enum { BENCH_MAP_COUNT = 6, BENCH_RANDOM_MAP = 5 };
extern const char *const bench_map_names[BENCH_MAP_COUNT];

typedef struct bench_course {
    tlr_world *world;
    const tlr_scenario *scenario;
} bench_course;

bench_course bench_course_load(const char *name);
void bench_course_destroy(bench_course *course);

typedef struct bench_runner {
    void (*run)(void *context, const tlr_trip *trip);
    void *context;
    size_t warm_up; /* how many other trips it runs, untimed, before each of its turns */
    double seconds; /* out: the mean of a trip */
} bench_runner;

/*
 * Each runner runs the same `sample` trips once, in four turns that alternate with the others'.
 * They are spread evenly over the scenario, which is sorted by length.
 */
void bench_race(const bench_course *course, size_t sample, bench_runner *runners, size_t count);

/* The context of bench_run_tilelore(), which exits unless it finds the published length. */
typedef struct bench_asker {
    tlr_query *query;
    tlr_path_options options;
} bench_asker;

/* Asks for turning points, as the search finds them. */
bench_asker bench_asker_create(const tlr_world *world);

void bench_run_tilelore(void *asker, const tlr_trip *trip);
void bench_run_tcod(void *peer, const tlr_trip *trip);
void bench_run_boost(void *peer, const tlr_trip *trip);

#endif
