/* Field of view: squares beside libtcod, a large world beside a small one, and hexes beside lines.
 */
#include "support/measure.h"
#include "support/rounded_line.h"

#include <libtcod/fov.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tilelore/sight_fov.h>

enum { WIDTH = 80, HEIGHT = 50, VIEWERS = 1024, ROUNDS = 9, HEX_SIDE = 128, HEX_RADIUS = 20 };

typedef enum scenery { OPEN, PILLARS, ROOMS, SCENERIES } scenery;
static const char *const scenery_names[SCENERIES] = {"open", "pillars", "rooms"};

/* Each viewer stands on another open cell, so that no branch predictor learns the answers. */
typedef struct scene {
    tlr_world *world;
    tlr_query *query;
    uint8_t *walls;
    int32_t width, height, radius;
    tlr_cell viewers[VIEWERS];
    size_t viewer_count;
} scene;

/* Rooms of 9 by 7 squares, with a doorway at a random place in each wall. */
static void build_rooms(uint8_t *walls, uint64_t *random) {
    for (int32_t cell = 0; cell < WIDTH * HEIGHT; cell++) {
        walls[cell] = cell % WIDTH % 10 == 0 || cell / WIDTH % 8 == 0;
    }
    for (uint32_t y = 0; y + 8 < HEIGHT; y += 8) {
        for (uint32_t x = 0; x < WIDTH; x += 10) {
            walls[y * WIDTH + x + 1 + bench_random(random, 9)] = 0;
            walls[(y + 1 + bench_random(random, 7)) * WIDTH + x] = 0;
        }
    }
}

static void start_scene(scene *made, const tlr_world_def *def) {
    made->width = def->width, made->height = def->height;
    bench_check(tlr_world_create(def, &made->world));
    bench_check(
        tlr_world_set_layer(made->world, TLR_LAYER_BLOCKS_SIGHT, TLR_U8, made->walls, 0, 0));
    bench_check(tlr_query_create(made->world, &made->query));
}

static void place_viewers(scene *made, uint32_t margin) {
    uint64_t random = 7;
    for (made->viewer_count = 0; made->viewer_count < VIEWERS;) {
        uint32_t x = margin + bench_random(&random, (uint32_t)made->width - 2 * margin);
        uint32_t y = margin + bench_random(&random, (uint32_t)made->height - 2 * margin);
        tlr_cell cell = y * (uint32_t)made->width + x;
        if (!made->walls[cell]) made->viewers[made->viewer_count++] = cell;
    }
}

/* One map of 80 by 50, repeated `copies` times each way. */
static scene make_squares(scenery kind, int32_t copies, uint32_t margin) {
    uint8_t tile[WIDTH * HEIGHT];
    uint64_t random = 1;
    for (size_t i = 0; i < sizeof tile; i++)
        tile[i] = kind == PILLARS && !bench_random(&random, 10);
    if (kind == ROOMS) build_rooms(tile, &random);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = WIDTH * copies, def.height = HEIGHT * copies;
    scene made = {.walls = malloc((size_t)def.width * (size_t)def.height)};
    if (!made.walls) exit(1);
    for (int32_t row = 0; row < def.height * copies; row++) {
        memcpy(made.walls + row * WIDTH, tile + row / copies % HEIGHT * WIDTH, WIDTH);
    }
    start_scene(&made, &def);
    place_viewers(&made, margin);
    return made;
}

static void destroy_scene(scene *made) {
    tlr_query_destroy(made->query);
    tlr_world_destroy(made->world);
    free(made->walls);
}

static void ask_all(const scene *where, const tlr_fov_options *options) {
    for (size_t i = 0; i < where->viewer_count; i++) {
        const tlr_fov *seen;
        bench_check(
            tlr_field_of_view(where->query, where->viewers[i], where->radius, options, &seen));
    }
}

static void run_sets(void *where) {
    tlr_fov_options options = TLR_FOV_OPTIONS;
    options.list = false;
    ask_all(where, &options);
}

static void run_list(void *where) {
    ask_all(where, NULL);
}

static void report_time(const char *work, const char *form, const scene *where, double seconds) {
    char name[160];
    snprintf(name, sizeof name, "%s, %s", work, form);
    bench_report(name, seconds * 1e9 / (double)where->viewer_count, "ns", BENCH_NO_TARGET, 0);
}

/* `works` are the baseline, the sets alone, and the sets with the list. */
static void report_race(const char *work, const char *baseline, const scene *where,
                        const bench_work *works, double target) {
    char name[160];
    report_time(work, baseline, where, works[0].seconds);
    snprintf(name, sizeof name, "%s, as bit sets", work);
    bench_report(name, works[0].seconds / works[1].seconds, "times faster", BENCH_AT_LEAST, target);
    snprintf(name, sizeof name, "%s, with the list too", work);
    bench_report(name, works[0].seconds / works[2].seconds, "times faster", BENCH_AT_LEAST, target);
}

/* ---- libtcod, which writes a flag for each cell, and lights walls as we do ---- */

typedef struct tcod_viewer {
    const scene *where;
    TCOD_Map *map;
    TCOD_fov_algorithm_t algorithm;
    size_t viewer_count;
} tcod_viewer;

static void run_tcod(void *context) {
    const tcod_viewer *peer = context;
    for (size_t i = 0; i < peer->viewer_count; i++) {
        int cell = (int)peer->where->viewers[i];
        TCOD_map_compute_fov(peer->map, cell % WIDTH, cell / WIDTH, peer->where->radius, true,
                             peer->algorithm);
    }
}

/* Tries each of its algorithms on a few viewers, and keeps the fastest. */
static const char *choose_tcod(tcod_viewer *peer) {
    static const char *const names[NB_FOV_ALGORITHMS] = {
        [FOV_BASIC] = "libtcod's BASIC",
        [FOV_DIAMOND] = "libtcod's DIAMOND",
        [FOV_SHADOW] = "libtcod's SHADOW",
        [FOV_RESTRICTIVE] = "libtcod's RESTRICTIVE",
        [FOV_SYMMETRIC_SHADOWCAST] = "libtcod's SYMMETRIC_SHADOWCAST"};
    tcod_viewer entrants[NB_FOV_ALGORITHMS];
    bench_work works[NB_FOV_ALGORITHMS];
    for (int i = 0; i < NB_FOV_ALGORITHMS; i++) {
        entrants[i] = (tcod_viewer){peer->where, peer->map, (TCOD_fov_algorithm_t)i, 96};
        works[i] = (bench_work){run_tcod, entrants + i, 0};
    }
    bench_interleave(works, NB_FOV_ALGORITHMS, 3);
    int best = 0;
    for (int i = 0; i < NB_FOV_ALGORITHMS; i++) {
        if (works[i].seconds < works[best].seconds) best = i;
    }
    peer->algorithm = (TCOD_fov_algorithm_t)best;
    return names[best] ? names[best] : "libtcod's PERMISSIVE";
}

static void race_tcod(scenery kind, int32_t radius, double target) {
    scene where = make_squares(kind, 1, 0);
    where.radius = radius;
    tcod_viewer peer = {&where, TCOD_map_new(WIDTH, HEIGHT), FOV_BASIC, VIEWERS};
    for (int cell = 0; cell < WIDTH * HEIGHT; cell++) {
        TCOD_map_set_properties(peer.map, cell % WIDTH, cell / WIDTH, !where.walls[cell], true);
    }
    const char *baseline = choose_tcod(&peer);
    bench_work works[] = {{run_tcod, &peer, 0}, {run_sets, &where, 0}, {run_list, &where, 0}};
    bench_interleave(works, 3, ROUNDS);
    char work[80];
    snprintf(work, sizeof work, "Field of view, 80x50 %s, radius %d", scenery_names[kind], radius);
    report_race(work, baseline, &where, works, target);
    TCOD_map_delete(peer.map);
    destroy_scene(&where);
}

/* ---- The same views, scattered over a world 100 times the area ---- */

static void compare_areas(int32_t radius) {
    scene small = make_squares(PILLARS, 1, (uint32_t)radius), large = make_squares(PILLARS, 10, 0);
    uint64_t random = 3;
    for (size_t i = 0; i < VIEWERS; i++) {
        tlr_coords at = tlr_cell_coords(small.world, small.viewers[i]);
        large.viewers[i] =
            tlr_cell_at(large.world, at.x + WIDTH * (int32_t)bench_random(&random, 10),
                        at.y + HEIGHT * (int32_t)bench_random(&random, 10));
    }
    small.radius = large.radius = radius;
    bench_work works[] = {{run_list, &small, 0}, {run_list, &large, 0}};
    bench_interleave(works, 2, 5 * (size_t)ROUNDS);
    char work[80];
    snprintf(work, sizeof work, "Field of view, radius %d, on 100 times the area", radius);
    bench_report(work, works[1].seconds / works[0].seconds, "times slower", BENCH_AT_MOST, 1.3);
    destroy_scene(&small);
    destroy_scene(&large);
}

/* ---- The same views, with one wall on an edge in a far corner of the world ---- */

static void compare_with_a_door(int32_t radius) {
    scene plain = make_squares(PILLARS, 10, 2 * (uint32_t)radius);
    scene with_door = make_squares(PILLARS, 10, 2 * (uint32_t)radius);
    bench_check(tlr_world_set_edge_blocks(with_door.world, 0, 1, TLR_BLOCKS_SIGHT));
    plain.radius = with_door.radius = radius;
    bench_work works[] = {{run_list, &plain, 0}, {run_list, &with_door, 0}};
    bench_interleave(works, 2, ROUNDS);
    char work[80];
    snprintf(work, sizeof work, "Field of view, radius %d, with a door out of reach", radius);
    bench_report(work, works[1].seconds / works[0].seconds, "times slower", BENCH_NO_TARGET, 0);
    destroy_scene(&plain);
    destroy_scene(&with_door);
}

/* ---- Hexes, by one interpolated and rounded line to each cell ---- */

typedef struct hex_lines {
    const scene *where;
    tlr_cell seen[3 * HEX_RADIUS * (HEX_RADIUS + 1) + 1];
} hex_lines;

static bool rounded_line_is_clear(const uint8_t *walls, tlr_cell from, tlr_cell to) {
    tlr_cell cells[HEX_RADIUS + 1];
    size_t count = bench_rounded_line(HEX_SIDE, from, to, cells);
    for (size_t i = 1; i + 1 < count; i++) {
        if (walls[cells[i]]) return false;
    }
    return true;
}

static void run_hex_lines(void *context) {
    hex_lines *lines = context;
    for (size_t i = 0; i < lines->where->viewer_count; i++) {
        int32_t cell = (int32_t)lines->where->viewers[i], count = 0;
        int32_t q = cell % HEX_SIDE, r = cell / HEX_SIDE - q / 2;
        for (int32_t dq = -HEX_RADIUS; dq <= HEX_RADIUS; dq++) {
            int32_t last = HEX_RADIUS - (dq > 0 ? dq : 0);
            for (int32_t dr = -HEX_RADIUS - (dq < 0 ? dq : 0); dr <= last; dr++) {
                tlr_cell to = (tlr_cell)((r + dr + (q + dq) / 2) * HEX_SIDE + q + dq);
                if (rounded_line_is_clear(lines->where->walls, (tlr_cell)cell, to))
                    lines->seen[count++] = to;
            }
        }
    }
}

static void race_hex_lines(void) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = TLR_HEX, def.layout = TLR_ODD_Q, def.width = def.height = HEX_SIDE;
    scene where = {.walls = malloc((size_t)HEX_SIDE * HEX_SIDE), .radius = HEX_RADIUS};
    if (!where.walls) exit(1);
    uint64_t random = 1;
    for (int i = 0; i < HEX_SIDE * HEX_SIDE; i++) where.walls[i] = !bench_random(&random, 10);
    start_scene(&where, &def);
    place_viewers(&where, HEX_RADIUS + 1);
    where.viewer_count = VIEWERS / 2;
    hex_lines lines = {.where = &where};
    bench_work works[] = {{run_hex_lines, &lines, 0}, {run_sets, &where, 0}, {run_list, &where, 0}};
    bench_interleave(works, 3, ROUNDS);
    report_race("Hex field of view, radius 20, 10% blocked", "a rounded line to each cell", &where,
                works, 15);
    destroy_scene(&where);
}

int main(void) {
    for (scenery kind = OPEN; kind < SCENERIES; kind++) race_tcod(kind, 8, 15);
    for (scenery kind = OPEN; kind < SCENERIES; kind++) race_tcod(kind, 20, 6);
    for (scenery kind = OPEN; kind < SCENERIES; kind++) race_tcod(kind, 64, 3);
    compare_areas(8);
    compare_areas(20);
    compare_with_a_door(8);
    compare_with_a_door(20);
    race_hex_lines();
    return 0;
}
