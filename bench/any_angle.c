/* Waypoints beside a plain Theta*, in length and in time. */
#include "support/measure.h"
#include "support/race.h"
#include "support/theta_star.h"

#include <stdio.h>
#include <tilelore/move_any_angle.h>

enum { TRIPS = 40 };

typedef struct entrant {
    void *searcher;
    double length; /* of all its trips */
} entrant;

static void run_waypoints(void *context, const tlr_trip *trip) {
    entrant *self = context;
    const tlr_waypoints *way;
    bench_check(tlr_find_waypoints(self->searcher, trip->from, trip->to, NULL, &way));
    self->length += way->count ? way->length : -1;
}

static void run_theta(void *context, const tlr_trip *trip) {
    entrant *self = context;
    self->length += bench_theta_path(self->searcher, trip->from, trip->to);
}

int main(void) {
    double speeds[BENCH_MAP_COUNT], lengths[BENCH_MAP_COUNT];
    for (size_t map = 0; map < BENCH_MAP_COUNT; map++) {
        bench_course course = bench_course_load(bench_map_names[map]);
        tlr_query *query;
        bench_check(tlr_query_create(course.world, &query));
        entrant ours = {query, 0}, theta = {bench_theta_create(course.world), 0};
        bench_runner runners[] = {{run_waypoints, &ours, 0, 0}, {run_theta, &theta, 0, 0}};
        bench_race(&course, TRIPS, runners, 2);
        speeds[map] = runners[1].seconds / runners[0].seconds;
        lengths[map] = 100 * ours.length / theta.length;

        char work[120];
        snprintf(work, sizeof work, "Any-angle path, %s: %.0f us, %.2f%% of Theta*'s length",
                 bench_map_names[map], runners[0].seconds * 1e6, lengths[map]);
        bench_report(work, speeds[map], "times Theta*", BENCH_NO_TARGET, 0);
        bench_theta_destroy(theta.searcher);
        tlr_query_destroy(query);
        bench_course_destroy(&course);
    }
    bench_report("Any-angle path, speed on the six maps",
                 bench_geometric_mean(speeds, BENCH_MAP_COUNT), "times Theta*", BENCH_AT_LEAST, 10);
    bench_report("Any-angle path, length on the six maps",
                 bench_geometric_mean(lengths, BENCH_MAP_COUNT), "% of Theta*'s", BENCH_AT_MOST,
                 100);
    return 0;
}
