/*
 * Field of view and line of sight with walls on edges, hills and each option, against libtcod on
 * plain squares and GDAL's viewshed. With arguments, it times just those cases:
 *
 *     bench-sight_cases RADIUS SHAPE/WORDS...
 *     bench-sight_cases 12 rectangle:width=80,height=50/doors+hills
 *
 * support/sight_case.h lists the shapes and the words.
 */
#include "support/gdal_viewshed.h"
#include "support/measure.h"
#include "support/sight_case.h"

#include <libtcod/fov.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 9, TCOD_ROUNDS = 3 };

typedef struct timed_case {
    sight_case sight; /* first, so that its own runs can take this struct */
    TCOD_Map *tcod;
    TCOD_fov_algorithm_t algorithm;
    bench_gdal *gdal;
} timed_case;

typedef struct case_times {
    double first_view, view, line, tcod, gdal; /* seconds; 0 for a peer that did not run */
} case_times;

static void run_tcod(void *context) {
    timed_case *self = context;
    uint32_t width = (uint32_t)TCOD_map_get_width(self->tcod);
    uint32_t cells = width * (uint32_t)TCOD_map_get_height(self->tcod);
    for (size_t i = 0; i < self->sight.views; i++) {
        uint32_t at = bench_random(&self->sight.seed, cells);
        TCOD_map_compute_fov(self->tcod, (int)(at % width), (int)(at / width), self->sight.radius,
                             true, self->algorithm);
    }
}

static void run_gdal(void *context) {
    timed_case *self = context;
    for (size_t i = 0; i < self->sight.views; i++)
        bench_gdal_view(self->gdal, tlr_cell_coords(self->sight.world, self->sight.viewers[i]),
                        self->sight.radius);
}

/* The best round counts, because other work on the machine only ever adds time. */
static double seconds_a_view(void (*run)(void *), timed_case *self, int rounds) {
    double least = INFINITY;
    while (rounds--) {
        double start = bench_cpu_seconds();
        run(self);
        least = fmin(least, bench_cpu_seconds() - start);
    }
    return least / (double)self->sight.views;
}

/*
 * libtcod's fastest algorithm, on plain squares of about the same size with 8% of walls. The
 * targets were set with the algorithms taking turns. One that runs many rounds in a row gains up to
 * a fifth.
 */
static double time_tcod(timed_case *self) {
    static const TCOD_fov_algorithm_t algorithms[] = {FOV_BASIC, FOV_SHADOW, FOV_RESTRICTIVE,
                                                      FOV_SYMMETRIC_SHADOWCAST};
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(self->sight.world));
    int32_t width = info->flat ? info->width : 80, height = info->flat ? info->height : 50;
    if (width * height > 4000) return 0;
    self->tcod = TCOD_map_new(width, height);
    for (int32_t i = 0; i < width * height; i++)
        TCOD_map_set_properties(self->tcod, i % width, i / width,
                                bench_random(&self->sight.seed, 100) >= 8, true);
    double least = INFINITY;
    enum { ALGORITHMS = sizeof algorithms / sizeof *algorithms };
    for (size_t round = 0; round < TCOD_ROUNDS * ALGORITHMS; round++) {
        self->algorithm = algorithms[round % ALGORITHMS];
        least = fmin(least, seconds_a_view(run_tcod, self, 1));
    }
    TCOD_map_delete(self->tcod);
    return least;
}

static case_times time_case(const char *name, int32_t radius) {
    static timed_case self;
    sight_case_open(&self.sight, name, radius);
    case_times times = {.first_view = -bench_cpu_seconds()};
    sight_case_view(&self.sight, 0);
    times.first_view += bench_cpu_seconds();
    times.view = seconds_a_view(sight_case_run_views, &self, ROUNDS);
    times.line = seconds_a_view(sight_case_run_lines, &self, ROUNDS) / LINES_A_VIEW;
    times.tcod = time_tcod(&self);
    self.gdal = sight_case_has(&self.sight, "gdal") ? bench_gdal_create(self.sight.world) : NULL;
    if (self.gdal) times.gdal = seconds_a_view(run_gdal, &self, ROUNDS);
    bench_gdal_destroy(self.gdal);
    sight_case_close(&self.sight);
    return times;
}

typedef struct case_row {
    const char *title, *name;
    int32_t radius;
    double target; /* times as fast as the peer, or 0 for a row that reports its time */
} case_row;

static const case_row rows[] = {
    {"plain squares", SQUARES "/plain", 12, 15},
    {"edge walls, squares", SQUARES "/doors", 12, 4.5},
    {"edge walls, hexes", HEXES "/doors", 12, 3.5},
    {"hills, squares", SQUARES "/hills", 12, 2.5},
    {"hills, hexes", HEXES "/hills", 12, 2},
    {"hills and edge walls, squares", SQUARES "/doors+hills", 12, 2},
    {"tabletop rule, hexes", HEXES "/hills+tabletop", 12, 1.5},
    {"triangles", TRIANGLES "/plain", 12, 3},
    {"a globe of hexes", GLOBE "/plain", 12, 1},
    {"hills, a globe of hexes", GLOBE "/hills", 12, 0.45},
    {"a Klein bottle", "klein:width=80,height=50/plain", 12, 1},
    {"a block", "block:width=26,height=26,depth=26/plain", 12, 0.4},
    {"a donut", "donut:radius=14,tube=7/plain", 12, 0.2},
    {"edge walls, squares", SQUARES "/doors", 8, 0},
    {"edge walls, squares", SQUARES "/doors", 24, 0},
    {"edge walls, squares", WIDE "/doors", 64, 0},
    {"edge walls, 1% of walls, squares", SQUARES "/doors+sparse", 24, 0},
    {"edge walls, 25% of walls, squares", SQUARES "/doors+dense", 24, 0},
    {"tabletop rule with woods, hexes", HEXES "/hills+woods+tabletop", 12, 0},
    {"low walls, squares", SQUARES "/fences", 12, 0},
    {"two storeys, squares", SQUARES ",levels=2/storeys", 12, 0},
    {"two storeys with hills, hexes", HEXES ",levels=2/storeys+hills", 12, 0},
    {"a cone of 30 degrees, squares", SQUARES "/cone", 12, 0},
    {"a cone of 30 degrees on hills, squares", SQUARES "/hills+cone", 12, 0},
    {"a Klein bottle of hexes", "klein:width=80,height=50,pattern=hex/plain", 12, 0},
    {"a strip of triangles", "mobius:width=80,height=50,pattern=triangle/plain", 12, 0},
    {"a Klein bottle with holes", "klein:width=80,height=50,hole_size=4/plain", 12, 0},
    {"a globe of squares", "sphere:radius=17/plain", 12, 0},
    {"plain hexes", HEXES "/plain", 24, 0},
    {"plain hexes", WIDE ",pattern=hex/plain", 64, 0},
    {"hills, hexes", HEXES "/hills", 8, 0},
    {"hills, hexes", HEXES "/hills", 24, 0},
    {"hills, 1% of walls, hexes", WIDE ",pattern=hex/hills+sparse", 64, 0},
    {"one door, open squares", WIDE "/open+door", 200, 0},
    {"a city board, tabletop rule", "megamek/busy-city.board/tabletop", 17, 0},
    {"a wooded board, tabletop rule", "megamek/lake-and-woods.board/tabletop", 17, 0},
    {"a canyon board, geometric rule", "megamek/canyon.board/hills", 17, 0},
    {"viewshed", WIDE "/open+rolling+gdal", 8, 2},
    {"viewshed", WIDE "/open+rolling+gdal", 20, 2},
    {"viewshed", WIDE "/open+rolling+gdal", 64, 2},
    {"viewshed", WIDE "/open+rolling+gdal", 200, 2},
};

static void report_row(case_row row) {
    case_times times = time_case(row.name, row.radius);
    double peer = times.gdal > 0 ? times.gdal : times.tcod;
    char title[200];
    snprintf(title, sizeof title, "field of view, radius %d, %s", row.radius, row.title);
    if (row.target > 0 && peer > 0) {
        bench_report(title, peer / times.view, times.gdal > 0 ? "x GDAL" : "x libtcod",
                     BENCH_AT_LEAST, row.target);
    } else {
        bench_report(title, times.view * 1e6, "us", BENCH_NO_TARGET, 0);
    }
    if (row.radius != 12) return;
    snprintf(title, sizeof title, "line of sight, up to 11 steps, %s", row.title);
    bench_report(title, times.line * 1e9, "ns", BENCH_NO_TARGET, 0);
}

int main(int count, char **words) {
    for (size_t i = 0; count < 2 && i < sizeof rows / sizeof *rows; i++) report_row(rows[i]);
    for (int i = 2; i < count; i++) {
        case_times times = time_case(words[i], atoi(words[1]));
        printf("%s: view %.2f us, the first %.0f us; line %.0f ns; libtcod %.2f us, GDAL %.1f us\n",
               words[i], times.view * 1e6, times.first_view * 1e6, times.line * 1e9,
               times.tcod * 1e6, times.gdal * 1e6);
    }
    return 0;
}
