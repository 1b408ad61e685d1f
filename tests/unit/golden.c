/*
 * Hashes of answers, down to the last bit of each double, which a lockstep game needs to be the
 * same on every platform and with or without SIMD. Other tests prove that the answers are right.
 */
#include <stdlib.h>
#include <tilelore/tilelore.h>

#include "base/bytes.h"
#include "support/generated.h"
#include "support/skirmish.h"
#include "world/query.h"

/* ---- The worlds. No expression draws two random numbers, since C leaves their order open. ---- */

typedef enum ground { OPEN_PLAIN, WALLS, ROUGH } ground;

static const struct {
    tlr_shape shape;
    tlr_pattern pattern;
    int32_t width, height, radius;
    ground ground;
} places[] = {{TLR_RECTANGLE, TLR_SQUARE, 70, 50, 0, WALLS},
              {TLR_RECTANGLE, TLR_SQUARE, 400, 12, 0, OPEN_PLAIN},
              {TLR_BICYLINDER, TLR_SQUARE, 66, 40, 0, WALLS},
              {TLR_RECTANGLE, TLR_SQUARE, 40, 30, 0, ROUGH},
              {TLR_RECTANGLE, TLR_HEX, 40, 30, 0, WALLS},
              {TLR_CYLINDER, TLR_HEX, 24, 20, 0, ROUGH},
              {TLR_RECTANGLE, TLR_TRIANGLE, 30, 16, 0, ROUGH},
              {TLR_SPHERE, TLR_HEX, 0, 0, 6, ROUGH},
              {TLR_MOBIUS, TLR_SQUARE, 30, 12, 0, WALLS}};

typedef struct trial {
    tlr_world *world;
    tlr_query *query;
    bool flat;
    rng random;
    uint64_t hash;
} trial;

static uint32_t draw(trial *on, uint32_t bound) {
    return rng_below(&on->random, bound);
}

static tlr_cell draw_cell(trial *on) {
    return draw(on, tlr_world_cell_count(on->world));
}

static tlr_cell draw_open_cell(trial *on) {
    for (;;) {
        tlr_cell cell = draw_cell(on);
        if (!tlr_world_blocks(on->world, cell)) return cell;
    }
}

static tlr_point draw_point(trial *on) {
    tlr_point point;
    assert_ok(tlr_surface_centre(tlr_world_surface(on->world), draw_open_cell(on), &point));
    point.x += draw(on, 200) / 1000.0;
    point.y -= draw(on, 200) / 1000.0;
    return point;
}

static void roughen(trial *on, tlr_cell cell) {
    assert_ok(tlr_world_set_cost(on->world, cell, (1 + draw(on, 9)) / 3.0));
    if (!draw(on, 8)) assert_ok(tlr_world_set_elevation(on->world, cell, (int32_t)draw(on, 5)));
    if (draw(on, 12)) return;
    tlr_span span = {cell, (int32_t)draw(on, 6), 2, TLR_SPAN_OPAQUE, TLR_NO_ITEM};
    assert_ok(tlr_world_add_spans(on->world, &span, 1));
}

static void open_place(trial *on, size_t index) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = places[index].shape, def.pattern = places[index].pattern;
    def.width = places[index].width, def.height = places[index].height;
    def.radius = places[index].radius;
    on->world = make_world(&def);
    on->query = make_query(on->world);
    on->flat = tlr_surface_describe(tlr_world_surface(on->world))->flat;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(on->world); cell++) {
        bool wall = !draw(on, places[index].ground == OPEN_PLAIN ? 400 : 11);
        assert_ok(tlr_world_set_blocks(on->world, cell, wall ? TLR_BLOCKS_BOTH : 0));
        if (places[index].ground == ROUGH) roughen(on, cell);
    }
}

/* ---- Hashing ---- */

static void fold(trial *on, uint64_t value) {
    on->hash = (on->hash ^ value) * UINT64_C(0x2545f4914f6cdd1d) + 1;
    on->hash ^= on->hash >> 29;
}

static void fold_status(trial *on, tlr_status status) {
    if (status < 0) fail_msg("status %d: %s", status, tlr_query_error(on->query));
    fold(on, (uint64_t)status);
}

static void fold_double(trial *on, double value) {
    fold(on, tlri_load_word(&value));
}

static void fold_point(trial *on, tlr_point point) {
    fold_double(on, point.x), fold_double(on, point.y);
}

static void fold_cells(trial *on, const tlr_cell *cells, size_t count) {
    fold(on, count);
    for (size_t i = 0; i < count; i++) fold(on, cells[i]);
}

static void fold_path(trial *on, const tlr_path *path) {
    fold_cells(on, path->cells, path->count);
    fold(on, (uint64_t)path->cost), fold_double(on, path->length);
}

/* Asks so many times in each place, first without the vector kernels and then with them. */
static void assert_hash(void (*ask)(trial *), int times, uint64_t pinned) {
    for (int simd = 0; simd <= tlri_cpu_has_simd(); simd++) {
        trial on = {.random = {1}};
        for (size_t index = 0; index < COUNT_OF(places); index++) {
            open_place(&on, index);
            on.query->simd = simd;
            for (int i = 0; i < times; i++) ask(&on);
            tlr_query_destroy(on.query);
            tlr_world_destroy(on.world);
        }
        assert_int_equal(on.hash, pinned);
    }
}

/* ---- Movement ---- */

static tlr_path_options draw_rules(trial *on) {
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.diagonals = (tlr_diagonals)draw(on, 4);
    rules.look = (tlr_look)draw(on, 3);
    return rules;
}

static void ask_path(trial *on, const tlr_path_options *rules) {
    tlr_cell from = draw_open_cell(on), to = draw_open_cell(on);
    const tlr_path *path;
    fold_status(on, tlr_find_path(on->query, from, to, rules, &path));
    fold_path(on, path);
}

/* On squares of one cost these are found by jumps. */
static void ask_fastest_path(trial *on) {
    tlr_path_options rules = draw_rules(on);
    ask_path(on, &rules);
}

static void ask_plain_path(trial *on) {
    tlr_path_options rules = draw_rules(on);
    rules.pause_after = UINT32_MAX;
    rules.turn_cost = draw(on, 2) * (TLR_COST_ONE / 4);
    ask_path(on, &rules);
}

static void ask_prepared_paths(trial *on) {
    tlr_mover *mover;
    assert_ok(tlr_mover_create(on->world, NULL, &mover));
    tlr_prepare_options options = TLR_PREPARE_OPTIONS;
    options.table_bytes = 8000000; /* a static index on uniform squares, and else a tree */
    assert_ok(tlr_mover_prepare_index(mover, &options));
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = mover;
    for (int i = 0; i < 30; i++) ask_path(on, &rules);

    size_t size;
    assert_ok(tlr_mover_save_index(mover, NULL, 0, &size));
    uint8_t *bytes = malloc(size);
    assert_ok(tlr_mover_save_index(mover, bytes, size, &size));
    for (size_t i = 0; i < size; i++) fold(on, bytes[i]);
    free(bytes);
    tlr_mover_destroy(mover);
}

static void ask_routes(trial *on) {
    tlr_mover *mover;
    tlr_route *route;
    assert_ok(tlr_mover_create(on->world, NULL, &mover));
    assert_ok(tlr_mover_keep_regions(mover));
    assert_ok(tlr_route_create(on->world, &route));
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = mover;
    for (int i = 0; i < 10; i++) {
        tlr_cell from = draw_open_cell(on), to = draw_open_cell(on);
        fold_status(on, tlr_find_route(on->query, from, to, &rules, route));
        fold_path(on, tlr_route_outline(route));
    }
    tlr_route_destroy(route);
    tlr_mover_destroy(mover);
}

static void ask_waypoints(trial *on) {
    if (!on->flat) return;
    tlr_point from = draw_point(on), to = draw_point(on);
    const tlr_waypoints *way;
    fold_status(on, tlr_find_waypoints_between(on->query, from, 0, to, 0, NULL, &way));
    fold(on, (uint64_t)way->cost);
    for (size_t i = 0; i < way->count; i++) {
        fold_point(on, way->items[i].point), fold_point(on, way->items[i].leg);
    }
}

static void ask_field(trial *on) {
    tlr_path_options rules = draw_rules(on);
    tlr_cell sources[2], count = tlr_world_cell_count(on->world);
    for (size_t i = 0; i < COUNT_OF(sources); i++) sources[i] = draw_open_cell(on);
    tlr_field *field;
    assert_ok(tlr_field_create(on->world, &field));
    assert_ok(tlr_find_field(on->query, sources, COUNT_OF(sources), NULL, &rules, field));
    if (draw(on, 2)) assert_ok(tlr_field_flee(on->query, field, 1.2, &rules));
    for (tlr_cell cell = 0; cell < count; cell++) fold(on, (uint64_t)tlr_field_value(field, cell));
    tlr_cell *next = calloc(count + 1, sizeof *next);
    assert_ok(tlr_field_flow(on->query, field, &rules, next));
    fold_cells(on, next, count);
    free(next);
    tlr_field_destroy(field);
}

static void ask_range_and_turns(trial *on) {
    tlr_path_options rules = draw_rules(on);
    tlr_cell from = draw_open_cell(on), to = draw_open_cell(on);
    tlr_cost points = (3 + draw(on, 6)) * TLR_COST_ONE;
    tlr_range *range;
    assert_ok(tlr_range_create(on->world, &range));
    fold_status(on, tlr_find_range(on->query, from, points, NULL, &rules, range));
    for (size_t i = 0; i < tlr_range_count(range); i++) {
        tlr_cell cell = tlr_range_cells(range)[i];
        fold(on, cell), fold(on, (uint64_t)tlr_range_cost(range, cell));
    }
    tlr_range_destroy(range);
    const tlr_turns *turns;
    fold_status(on, tlr_find_turns(on->query, from, to, points, NULL, &rules, &turns));
    fold_cells(on, turns->cells, turns->count), fold_cells(on, turns->turn_of, turns->count);
}

/* ---- Sight ---- */

static tlr_sight_options draw_sight(trial *on) {
    tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    rule.peek = !draw(on, 3);
    rule.both_rays = !draw(on, 3);
    rule.whole_squares = !draw(on, 3);
    return rule;
}

static void ask_field_of_view(trial *on) {
    static const int32_t radii[] = {3, 7, 12, 20, 40};
    tlr_sight_options rule = draw_sight(on);
    tlr_fov_options options = TLR_FOV_OPTIONS;
    options.sight = &rule;
    if (!draw(on, 5)) options.facing = draw(on, 3600) / 10.1, options.arc = 100.5;
    int32_t radius = radii[draw(on, on->flat ? COUNT_OF(radii) : 2)];
    const tlr_fov *seen;
    assert_ok(tlr_field_of_view(on->query, draw_open_cell(on), radius, &options, &seen));
    fold_cells(on, seen->cells, seen->count);
    for (size_t i = 0; i < seen->count; i++) {
        fold(on, tlr_cell_set_has(seen->in_sight, seen->cells[i]));
    }
}

static void ask_line(trial *on) {
    tlr_line_options options = TLR_LINE_OPTIONS;
    options.method = draw(on, 2) ? TLR_LINE_EXACT : TLR_LINE_DEFAULT;
    tlr_cell from = draw_cell(on), to = draw_cell(on);
    const tlr_line *line;
    fold_status(on, tlr_find_line(on->query, from, to, &options, &line));
    fold_cells(on, line->cells, line->count), fold_cells(on, line->touched, line->touched_count);
    for (size_t i = 0; i < line->tie_count; i++) fold(on, line->ties[i].b);
}

static void fold_sight(trial *on, const tlr_sight *why) {
    fold_cells(on, why->cells, why->count);
    fold(on, why->obstacle), fold(on, why->blocker), fold(on, why->reached);
}

static void ask_line_of_sight(trial *on) {
    tlr_heights heights = TLR_HEIGHTS;
    tlr_sight_options rule = draw_sight(on);
    if (draw(on, 2)) rule.heights = &heights;
    tlr_cell from = draw_cell(on), to = draw_cell(on);
    const tlr_sight *why;
    fold_status(on, tlr_line_of_sight(on->query, from, to, &rule, NULL));
    fold_status(on, tlr_line_of_sight(on->query, from, to, &rule, &why));
    fold_sight(on, why);
}

static void ask_sight_3d(trial *on) {
    tlr_party ends[2];
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        tlr_cell cell = draw_open_cell(on);
        ends[i] = tlr_party_at(cell, (int32_t)draw(on, 10));
    }
    tlr_sight_3d_options options = TLR_SIGHT_3D_OPTIONS;
    options.ignore = draw(on, 2) * TLR_IGNORE_WALLS;
    const tlr_sight_3d *why;
    fold_status(on, tlr_line_of_sight_3d(on->query, &ends[0], &ends[1], &options, NULL));
    fold_status(on, tlr_line_of_sight_3d(on->query, &ends[0], &ends[1], &options, &why));
    fold_sight(on, why->sight);
    for (size_t i = 0; i < why->sight->count; i++) {
        fold(on, (uint32_t)why->passages[i].enter), fold_double(on, why->extents[i].leave);
    }
}

/* ---- Scenes, views and whole worlds ---- */

static void walk_crowd(trial *on) {
    if (!on->flat) return;
    tlr_scene *scene = make_scene(on->world);
    for (int i = 0; i < 6; i++) {
        tlr_object walker = add_object(scene, draw_point(on), 0, make_body(0.8, 0.8, 0, 2, 0));
        tlr_walk_options options = TLR_WALK_OPTIONS;
        options.speed = 2.7 + i;
        fold_status(on, tlr_scene_walk_to(scene, walker, draw_point(on), 0, &options));
    }
    for (int frame = 0; frame < 60; frame++) {
        assert_ok(tlr_world_set_blocks(on->world, draw_cell(on), TLR_BLOCKS_MOVE));
        assert_ok(tlr_scene_update(scene, 1 / 7.0, NULL));
        const tlr_objects *shown;
        assert_ok(tlr_scene_order(scene, NULL, &shown));
        for (size_t i = 0; i < shown->count; i++) {
            tlr_object_info info = object_info(scene, shown->objects[i]);
            fold_point(on, info.position), fold(on, info.facing), fold(on, info.walk);
        }
    }
    tlr_scene_destroy(scene);
}

static void plan_crowd(trial *on) {
    enum { UNITS = 40 };
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.diagonals = (tlr_diagonals)draw(on, 4);
    tlr_path_request requests[UNITS];
    for (size_t count = 0; count < UNITS;) {
        tlr_cell from = draw_open_cell(on), to = draw_open_cell(on);
        bool fits = tlr_check_reach(on->query, from, to, &rules) == TLR_FOUND;
        for (size_t i = 0; i < count; i++) fits &= requests[i].from != from && requests[i].to != to;
        if (fits) requests[count++] = (tlr_path_request){from, to, &rules};
    }
    tlr_crowd_plan_options options = TLR_CROWD_PLAN_OPTIONS;
    options.search_budget = 200000, options.improve_budget = 20000;
    const tlr_crowd_plan *plan;
    fold_status(on, tlr_plan_crowd(on->query, requests, UNITS, &options, &plan));
    fold(on, plan->search_work), fold(on, plan->improve_work);
    for (size_t i = 0; i < plan->count; i++)
        fold_cells(on, plan->paths[i].cells, plan->paths[i].count);
}

/* The hash is that of a game that was saved and loaded, 1,000 ticks later. */
static void play_saved_game(trial *on) {
    tlr_world *world;
    assert_ok(tlr_world_clone(on->world, &world));
    skirmish game, loaded;
    skirmish_begin(&game, world, draw(on, 1000));
    for (int tick = 0; tick < 150; tick++) skirmish_tick(&game);
    skirmish_copy(&loaded, &game, true);
    for (int tick = 0; tick < 1000; tick++) skirmish_tick(&game), skirmish_tick(&loaded);
    assert_int_equal(tlr_scene_hash(loaded.scene), tlr_scene_hash(game.scene));
    fold(on, tlr_scene_hash(loaded.scene));
    skirmish_end(&game), skirmish_end(&loaded);
}

static void make_view(trial *on) {
    tlr_projector *projector;
    assert_ok(tlr_projector_create(tlr_world_surface(on->world), NULL, &projector));
    tlr_view_options options = TLR_VIEW_OPTIONS;
    options.width = 11, options.height = 9;
    const tlr_view *view;
    assert_ok(tlr_view_create(projector, draw_cell(on), &options, &view));
    for (const tlr_tile *tile = view->tiles; tile < view->tiles + view->tile_count; tile++) {
        fold(on, tile->cell), fold_point(on, tile->centre), fold_cells(on, tile->moves, 8);
    }
    tlr_view_destroy(view);
    tlr_projector_destroy(projector);
}

static void save_and_generate(trial *on) {
    fold(on, file_digest(on->world));
    tlr_gen_options land = TLR_GEN_OPTIONS;
    land.version = 1, land.seed = draw(on, UINT32_MAX);
    assert_ok(tlr_generate_world(on->world, &land));
    fold(on, file_digest(on->world));
    tlr_dungeon_options dungeon = TLR_DUNGEON_OPTIONS;
    dungeon.version = 1, dungeon.seed = land.seed, dungeon.style = (tlr_dungeon_style)draw(on, 2);
    assert_ok(tlr_generate_dungeon(on->world, &dungeon));
    fold(on, file_digest(on->world));
}

/* The crowd is saved and loaded at a random tick, and must then end as the one that was not. */
static void march_crowd(trial *on) {
    tlr_crowd *crowds[2];
    tlr_unit units[48];
    assert_ok(tlr_crowd_create(on->world, NULL, &crowds[0]));
    for (size_t i = 0; i < COUNT_OF(units);) {
        tlr_unit_def def = TLR_UNIT_DEF;
        def.speed = 2.5 + draw(on, 4);
        i += tlr_crowd_add(crowds[0], draw_open_cell(on), &def, &units[i]) == TLR_OK;
    }
    assert_ok(tlr_crowd_send(crowds[0], units, 32, draw_cell(on), TLR_FORMATION_GATHER));
    for (uint32_t ticks = draw(on, 100); ticks > 0; ticks--) assert_ok(tlr_crowd_tick(crowds[0]));
    static uint8_t bytes[1 << 16];
    size_t size;
    assert_ok(tlr_crowd_save(crowds[0], NULL, 0, bytes, sizeof bytes, &size));
    fold(on, tlri_checksum(bytes, size));
    assert_ok(tlr_crowd_load(on->world, NULL, 0, bytes, size, &crowds[1]));
    for (int tick = 0; tick < 1000; tick++) {
        tlr_cell goal = draw_cell(on);
        size_t first = draw(on, 40), count = tick % 10 ? 0 : 1 + draw(on, 8);
        for (size_t i = 0; i < 2; i++) {
            assert_ok(tlr_crowd_send(crowds[i], units + first, count, goal, TLR_FORMATION_GATHER));
            assert_ok(tlr_crowd_tick(crowds[i]));
        }
    }
    assert_int_equal(tlr_crowd_hash(crowds[0]), tlr_crowd_hash(crowds[1]));
    fold(on, tlr_crowd_hash(crowds[1]));
    tlr_crowd_destroy(crowds[0]), tlr_crowd_destroy(crowds[1]);
}

#define PINNED(name, ask, times, hash)                                                             \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        assert_hash(ask, times, UINT64_C(hash));                                                   \
    }

PINNED(fastest_paths, ask_fastest_path, 60, 0x363b3b51b07485df)
PINNED(plain_paths, ask_plain_path, 8, 0x8f101f421cbcc982)
PINNED(prepared_paths_and_their_files, ask_prepared_paths, 1, 0xb56ac8a0d9533995)
PINNED(coarse_routes, ask_routes, 1, 0x85af97c0a4ee28cb)
PINNED(any_angle_paths, ask_waypoints, 10, 0x3fb10b0d3a585966)
PINNED(fields, ask_field, 6, 0x5d1faae7d6a60481)
PINNED(ranges_and_turns, ask_range_and_turns, 6, 0x4ac3dc5e19ac30a4)
PINNED(fields_of_view, ask_field_of_view, 60, 0x9072684f0a057ed5)
PINNED(lines, ask_line, 100, 0x248f1eee462364a8)
PINNED(lines_of_sight, ask_line_of_sight, 100, 0xd53890b64e628e14)
PINNED(sight_in_three_dimensions, ask_sight_3d, 100, 0x9e8535ad044ec5bc)
PINNED(walks, walk_crowd, 1, 0xde641fc500f24a88)
PINNED(crowd_plans, plan_crowd, 1, 0xe83b3bf0bb4b7e85)
PINNED(saved_scenes, play_saved_game, 1, 0x316ffca8d13f2c48)
PINNED(crowds, march_crowd, 1, 0xc3322adf9e9296ca)
PINNED(views, make_view, 1, 0x199b0692c0450b5e)
PINNED(saved_and_generated_worlds, save_and_generate, 1, 0xc82337825303fead)

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(fastest_paths),
                                       cmocka_unit_test(plain_paths),
                                       cmocka_unit_test(prepared_paths_and_their_files),
                                       cmocka_unit_test(coarse_routes),
                                       cmocka_unit_test(any_angle_paths),
                                       cmocka_unit_test(fields),
                                       cmocka_unit_test(ranges_and_turns),
                                       cmocka_unit_test(fields_of_view),
                                       cmocka_unit_test(lines),
                                       cmocka_unit_test(lines_of_sight),
                                       cmocka_unit_test(sight_in_three_dimensions),
                                       cmocka_unit_test(walks),
                                       cmocka_unit_test(crowd_plans),
                                       cmocka_unit_test(saved_scenes),
                                       cmocka_unit_test(crowds),
                                       cmocka_unit_test(views),
                                       cmocka_unit_test(saved_and_generated_worlds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
