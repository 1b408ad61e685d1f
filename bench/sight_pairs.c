/*
 * Every call of sight with each option, alone and in pairs. For each call it reports the slowest
 * option and the slowest pair. With arguments, it prints the whole table of each shape, in ns:
 *
 *     bench-sight_pairs RADIUS SHAPE...
 */
#include <tilelore/tilelore.h>

#include "support/measure.h"
#include "support/sight_case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VIEWS = 32, LINES = VIEWS * LINES_A_VIEW, ROUNDS = 3 };

typedef struct pair_case {
    sight_case sight; /* first, so that its own runs can take this struct */
    tlr_fog *fog;
    tlr_light_map *lights;
    size_t turn;
} pair_case;

static tlr_cell_pair line_of(const pair_case *self, size_t index) {
    size_t view = index / LINES_A_VIEW;
    return (tlr_cell_pair){self->sight.viewers[view],
                           self->sight.targets[view][index % LINES_A_VIEW]};
}

static void run_explained_lines(void *context) {
    pair_case *self = context;
    const tlr_sight *why;
    for (size_t i = 0; i < LINES; i += LINES_A_VIEW - 1) {
        tlr_cell_pair ends = line_of(self, i);
        bench_check(tlr_line_of_sight(self->sight.query, ends.a, ends.b, &self->sight.sight, &why));
    }
}

static void run_shots_of(pair_case *self, uint32_t size, size_t stride) {
    for (size_t i = 0; i < LINES; i += stride) {
        tlr_cell_pair ends = line_of(self, i);
        tlr_shot shot;
        bench_check(tlr_find_shot(self->sight.query, (tlr_combatant){ends.a, size, size == 1},
                                  (tlr_combatant){ends.b, size, size == 1}, &self->sight.sight,
                                  &shot));
    }
}

static void run_leaning_shots(void *context) {
    run_shots_of(context, 1, 3);
}

static void run_big_shots(void *context) {
    run_shots_of(context, 2, LINES_A_VIEW - 1);
}

static void run_lines_3d(void *context) {
    pair_case *self = context;
    for (size_t i = 0; i < LINES; i++) {
        tlr_cell_pair ends = line_of(self, i);
        tlr_party from = tlr_party_at(ends.a, tlr_world_elevation(self->sight.world, ends.a) + 1);
        tlr_party to = tlr_party_at(ends.b, tlr_world_elevation(self->sight.world, ends.b));
        bench_check(tlr_line_of_sight_3d(self->sight.query, &from, &to, NULL, NULL));
    }
}

/* Each turn, every id takes the place of the next viewer. */
static tlr_viewer viewer_of(const pair_case *self, size_t id) {
    return (tlr_viewer){self->sight.viewers[(id + self->turn) % VIEWS], self->sight.radius,
                        &self->sight.options};
}

static void run_threats(void *context) {
    pair_case *self = context;
    tlr_viewer enemies[VIEWS];
    uint32_t threats[LINES_A_VIEW];
    for (size_t id = 0; id < VIEWS; id++) enemies[id] = viewer_of(self, id);
    bench_check(tlr_count_threats(self->sight.query, enemies, VIEWS, self->sight.targets[0],
                                  LINES_A_VIEW, threats));
}

static void run_fog(void *context) {
    pair_case *self = context;
    self->turn++;
    for (uint32_t id = 0; id < VIEWS; id++) {
        tlr_viewer viewer = viewer_of(self, id);
        bench_check(tlr_fog_set_viewer(self->fog, id, &viewer));
    }
    bench_check(tlr_fog_update(self->sight.query, self->fog, NULL));
}

static void run_lights(void *context) {
    pair_case *self = context;
    self->turn++;
    for (uint32_t id = 0; id < VIEWS; id++) {
        tlr_viewer viewer = viewer_of(self, id);
        tlr_light light = TLR_LIGHT;
        light.cell = viewer.cell, light.radius = viewer.radius, light.options = viewer.options;
        bench_check(tlr_light_map_set(self->lights, id, &light));
    }
    bench_check(tlr_light_map_update(self->sight.query, self->lights, NULL));
}

static const struct {
    const char *name;
    void (*run)(void *context);
    int count; /* of questions in a run */
} calls[] = {{"view", sight_case_run_views, VIEWS},
             {"line", sight_case_run_lines, LINES},
             {"explained", run_explained_lines, (LINES - 1) / (LINES_A_VIEW - 1) + 1},
             {"shot", run_leaning_shots, (LINES - 1) / 3 + 1},
             {"big shot", run_big_shots, (LINES - 1) / (LINES_A_VIEW - 1) + 1},
             {"3D line", run_lines_3d, LINES},
             {"threat", run_threats, VIEWS},
             {"fog", run_fog, VIEWS},
             {"light", run_lights, VIEWS}};

static const char *const options[] = {"plain",    "dense",  "doors",  "hills", "woods",
                                      "tabletop", "fences", "spans",  "peek",  "both",
                                      "whole",    "cone",   "storeys"};

enum { CALLS = sizeof calls / sizeof *calls, OPTIONS = sizeof options / sizeof *options };

static void time_calls(const char *shape, const char *words, int32_t radius, double *nanoseconds) {
    static pair_case self;
    char name[200];
    snprintf(name, sizeof name, "%s%s/%s", shape, strstr(words, "storeys") ? ",levels=2" : "",
             words);
    sight_case_open(&self.sight, name, radius);
    self.sight.views = VIEWS;
    bench_check(tlr_fog_create(self.sight.world, &self.fog));
    bench_check(tlr_light_map_create(self.sight.world, &self.lights));
    for (size_t call = 0; call < CALLS; call++) {
        bench_work work = {calls[call].run, &self, 0};
        bench_interleave(&work, 1, ROUNDS);
        nanoseconds[call] = work.seconds * 1e9 / calls[call].count;
    }
    tlr_fog_destroy(self.fog), tlr_light_map_destroy(self.lights);
    sight_case_close(&self.sight);
}

typedef struct slowest {
    double nanoseconds;
    char words[40];
} slowest;

static void report_slowest(const char *shape, slowest found[CALLS][2]) {
    for (size_t i = 0; i < 2 * CALLS; i++) {
        char title[200];
        snprintf(title, sizeof title, "%s, %s, the slowest %s: %s", shape, calls[i / 2].name,
                 i % 2 ? "pair" : "option", found[i / 2][i % 2].words);
        bench_report(title, found[i / 2][i % 2].nanoseconds / 1000, "us", BENCH_NO_TARGET, 0);
    }
}

/* Only a flat world has storeys, which are the last option. */
static void time_shape(const char *shape, int32_t radius, bool prints_all) {
    slowest found[CALLS][2] = {0};
    size_t count = !strstr(shape, "rectangle") && !strstr(shape, "torus") ? OPTIONS - 1 : OPTIONS;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + (a != 0); b < count; b++) {
            slowest now;
            double times[CALLS];
            snprintf(now.words, sizeof now.words, "%s%s%s", a ? options[a] : "", a ? "+" : "",
                     options[b]);
            time_calls(shape, now.words, radius, times);
            if (prints_all) printf("\n%-17s", now.words);
            for (size_t call = 0; call < CALLS; call++) {
                now.nanoseconds = times[call];
                if (times[call] > found[call][a != 0].nanoseconds) found[call][a != 0] = now;
                if (prints_all) printf("%10.0f", times[call]);
            }
        }
    }
    if (!prints_all) report_slowest(shape, found);
}

int main(int count, char **words) {
    static const char *const shapes[] = {SQUARES, HEXES, TRIANGLES, GLOBE};
    for (size_t i = 0; count < 2 && i < sizeof shapes / sizeof *shapes; i++)
        time_shape(shapes[i], 12, false);
    for (int i = 2; i < count; i++) {
        printf("%s\n%17s", words[i], "");
        for (size_t call = 0; call < CALLS; call++) printf("%10s", calls[call].name);
        time_shape(words[i], atoi(words[1]), true);
        printf("\n");
    }
    return 0;
}
