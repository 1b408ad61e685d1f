/* Worked cases of lines and sight, their errors, and their use of memory. */
#include "oracles/sight.h"
#include "sight/fov/shadowcast_general.h"
#include "support/shapes.h"
#include "support/sights.h"

#include <math.h>
#include <string.h>

#include <tilelore/sight_sixths.h>

typedef struct scene {
    tlr_world *world;
    tlr_query *query;
} scene;

static scene scene_on(tlr_world *world) {
    return (scene){world, make_query(world)};
}

static scene flat_scene(tlr_shape shape, tlr_pattern pattern, int32_t width, int32_t height) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = shape, def.pattern = pattern, def.width = width, def.height = height;
    return scene_on(make_world(&def));
}

static void scene_destroy(scene on) {
    tlr_query_destroy(on.query);
    tlr_world_destroy(on.world);
}

static void assert_refused(scene on, tlr_status status, tlr_status wanted, const char *cause) {
    assert_int_equal(status, wanted);
    assert_mentions(tlr_query_error(on.query), cause);
}

static void a_diagonal_wall_is_opaque_unless_one_peeks(void **state) {
    (void)state;
    scene on = scene_on(world_from_text("..#\n.#.\n#..\n"));
    tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    const tlr_sight *why;
    assert_int_equal(tlr_line_of_sight(on.query, 1, 5, &rule, &why), TLR_HIDDEN);
    assert_int_equal(why->obstacle, TLR_OBSTACLE_CORNER);
    assert_int_equal(why->blocker + why->beside, 2 + 4);
    rule.peek = true;
    assert_int_equal(tlr_line_of_sight(on.query, 1, 5, &rule, &why), TLR_VISIBLE);
    assert_int_equal(why->count, 2);
    scene_destroy(on);
}

static void the_ray_taken_is_the_clear_one(void **state) {
    (void)state;
    scene on = scene_on(world_from_text(".#.\n...\n"));
    tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    const tlr_sight *why;
    assert_int_equal(tlr_line_of_sight(on.query, 0, 5, &rule, &why), TLR_VISIBLE);
    assert_int_equal(why->cells[1], 4);
    rule.both_rays = true;
    assert_int_equal(tlr_line_of_sight(on.query, 0, 5, &rule, &why), TLR_HIDDEN);
    assert_int_equal(why->blocker, 1);
    assert_int_equal(why->reached, 1);
    scene_destroy(on);
}

static void every_wall_of_a_room_is_lit(void **state) {
    (void)state;
    scene on = scene_on(world_from_text("#########\n#.......#\n#.......#\n#.......#\n#########\n"));
    const tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    uint8_t seen[45];
    for (tlr_cell from = 0; from < 45; from++) {
        if (tlr_world_blocks(on.world, from)) continue;
        general_view(on.query, from, 10, &rule, seen);
        assert_null(memchr(seen, ORACLE_DARK, sizeof seen));
    }
    scene_destroy(on);
}

static void only_the_shortest_ways_round_count(void **state) {
    (void)state;
    scene on = flat_scene(TLR_CYLINDER, TLR_SQUARE, 8, 1);
    assert_ok(tlr_world_set_blocks(on.world, 1, TLR_BLOCKS_SIGHT));
    const tlr_sight *why;
    assert_int_equal(tlr_line_of_sight(on.query, 0, 3, NULL, NULL), TLR_HIDDEN);
    assert_int_equal(tlr_line_of_sight(on.query, 0, 4, NULL, &why), TLR_VISIBLE);
    assert_int_equal(why->cells[1], 7);
    scene_destroy(on);
}

static bool choose_lower(void *calls, tlr_cell a, tlr_cell b) {
    ++*(int *)calls;
    return a < b;
}

static void a_tie_goes_by_the_caller_or_elevation_or_number(void **state) {
    (void)state;
    scene on = flat_scene(TLR_RECTANGLE, TLR_HEX, 5, 3);
    const tlr_line *line;
    assert_ok(tlr_world_set_elevation(on.world, 1, 2));
    assert_ok(tlr_find_line(on.query, 5, 9, NULL, &line));
    assert_memory_equal(line->cells, ((tlr_cell[]){5, 1, 7, 8, 9}), 5 * sizeof(tlr_cell));
    int calls = 0;
    tlr_line_options options = TLR_LINE_OPTIONS;
    options.choose = choose_lower, options.context = &calls;
    assert_ok(tlr_find_line(on.query, 5, 9, &options, &line));
    assert_memory_equal(line->ties, ((tlr_cell[]){1, 6, 3, 8}), 4 * sizeof(tlr_cell));
    assert_ok(tlr_find_line(on.query, 0, 2, &options, &line));
    assert_memory_equal(line->ties, ((tlr_cell[]){1, TLR_NO_CELL}), 2 * sizeof(tlr_cell));
    assert_int_equal(calls, 2);
    scene_destroy(on);
}

static void nothing_joins_two_levels(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = TLR_HEX, def.width = def.height = def.levels = 2;
    scene on = scene_on(make_world(&def)), stored = scene_on(stored_twin(on.world));
    const tlr_line *line;
    const tlr_sixths *sixths;
    tlr_line_walk walk;
    tlr_line_step step;
    assert_int_equal(tlr_find_line(on.query, 0, 5, NULL, &line), TLR_UNREACHABLE);
    assert_int_equal(line->count, 0);
    assert_int_equal(tlr_find_line(stored.query, 0, 5, NULL, &line), TLR_UNREACHABLE);
    assert_int_equal(tlr_find_sixths(on.query, (tlr_sixth){0, 0}, (tlr_sixth){5, 0}, &sixths),
                     TLR_UNREACHABLE);
    assert_int_equal(tlr_line_begin(&walk, on.world, 0, 5, NULL), TLR_UNREACHABLE);
    assert_false(tlr_line_next(&walk, &step));
    scene_destroy(stored);
    scene_destroy(on);
}

static void the_widest_worlds_do_not_overflow(void **state) {
    (void)state;
    const int32_t width = 1 << 29;
    for (tlr_pattern pattern = TLR_SQUARE; pattern <= TLR_TRIANGLE; pattern++) {
        scene on = flat_scene(TLR_RECTANGLE, pattern, width, 2);
        tlr_cell last = tlr_cell_at(on.world, width - 1, 1);
        tlr_line_walk walk;
        tlr_line_step step;
        assert_ok(tlr_line_begin(&walk, on.world, last, 1, NULL));
        for (tlr_cell i = 0; i < 100 && (pattern != TLR_HEX || i < 1); i++) {
            assert_true(tlr_line_next(&walk, &step));
            assert_int_equal(step.cell, last - i);
        }
        const tlr_line *line;
        assert_ok(tlr_find_line(on.query, last, last - 21, NULL, &line));
        for (size_t i = 0; i < line->count; i++)
            assert_in_range(line->cells[i] % width, width - 22, width - 1);
        scene_destroy(on);
    }
}

static void bad_questions_name_their_cause(void **state) {
    (void)state;
    scene on = flat_scene(TLR_RECTANGLE, TLR_TRIANGLE, 6, 4),
          stored = scene_on(stored_twin(on.world));
    const tlr_point inside = {1, 1};
    const tlr_line *line;
    tlr_line_options options = TLR_LINE_OPTIONS;
    tlr_sight_options rule = {0};
    assert_refused(on, tlr_line_of_sight(on.query, 24, 0, NULL, NULL), TLR_ERROR_OFF_MAP, "viewer");
    assert_refused(on, tlr_line_of_sight(on.query, 0, 24, NULL, NULL), TLR_ERROR_OFF_MAP, "target");
    assert_refused(on, tlr_line_of_sight(on.query, 0, 1, &rule, NULL), TLR_ERROR_ARGUMENT,
                   "struct_size");
    assert_refused(on, tlr_find_line(on.query, 0, TLR_NO_CELL, NULL, &line), TLR_ERROR_OFF_MAP,
                   "end");
    assert_null(line);
    assert_refused(on, tlr_find_line(on.query, 0, 1, NULL, NULL), TLR_ERROR_ARGUMENT, "NULL");
    options.method = TLR_LINE_THIN;
    assert_refused(on, tlr_find_line(on.query, 0, 1, &options, &line), TLR_ERROR_UNSUPPORTED,
                   "squares");
    options.method = TLR_LINE_TRIANGLES;
    assert_refused(on, tlr_find_line(on.query, 0, 1, &options, &line), TLR_ERROR_UNSUPPORTED,
                   "hexes");
    options.method = (tlr_line_method)9;
    assert_refused(on, tlr_find_line(on.query, 0, 1, &options, &line), TLR_ERROR_ARGUMENT,
                   "method");
    assert_refused(on, tlr_find_line_between(on.query, inside, (tlr_point){NAN, 0}, 0, NULL, &line),
                   TLR_ERROR_ARGUMENT, "second point");
    assert_refused(on,
                   tlr_line_of_sight_between(on.query, (tlr_point){-1, 1}, inside, 0, NULL, NULL),
                   TLR_ERROR_OFF_MAP, "first point");
    assert_refused(on, tlr_line_of_sight_between(on.query, inside, inside, 1, NULL, NULL),
                   TLR_ERROR_OFF_MAP, "level 1");
    assert_refused(stored, tlr_line_of_sight_between(stored.query, inside, inside, 0, NULL, NULL),
                   TLR_ERROR_UNSUPPORTED, "flat");
    scene_destroy(stored);
    scene_destroy(on);
}

static void bad_pairs_and_walks_are_refused(void **state) {
    (void)state;
    scene on = flat_scene(TLR_RECTANGLE, TLR_TRIANGLE, 6, 4),
          stored = scene_on(stored_twin(on.world));
    const tlr_line *line;
    bool visible[2] = {false, false};
    const tlr_cell_pair pairs[] = {{0, 1}, {2, 24}};
    assert_refused(on, tlr_lines_of_sight(on.query, pairs, 2, NULL, visible), TLR_ERROR_OFF_MAP,
                   "pair 1");
    assert_false(visible[0]);
    assert_refused(on, tlr_lines_of_sight(on.query, NULL, 2, NULL, visible), TLR_ERROR_ARGUMENT,
                   "NULL");
    assert_ok(tlr_lines_of_sight(on.query, NULL, 0, NULL, NULL));

    tlr_line_walk walk;
    tlr_error error;
    assert_int_equal(tlr_line_begin(&walk, stored.world, 0, 1, &error), TLR_ERROR_UNSUPPORTED);
    assert_int_equal(tlr_line_begin(&walk, on.world, 0, 24, &error), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_line_begin(NULL, on.world, 0, 1, &error), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_find_line(NULL, 0, 1, NULL, &line), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_line_of_sight(NULL, 0, 1, NULL, NULL), TLR_ERROR_ARGUMENT);
    scene_destroy(stored);
    scene_destroy(on);
}

/* Returns the first error, or else a hash of the answers. */
static int64_t ask_everything(scene on) {
    uint32_t cells = tlr_world_cell_count(on.world), hash = 0;
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(on.world));
    const tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    for (tlr_cell from = 1; from < cells; from += cells / 3) {
        tlr_cell_pair pair = {from, (from * 7 + cells / 2) % cells};
        tlr_line_options options = TLR_LINE_OPTIONS;
        bool has_sixths = info->flat && info->pattern == TLR_HEX;
        options.method = from > 1     ? TLR_LINE_DEFAULT
                         : has_sixths ? TLR_LINE_TRIANGLES
                                      : TLR_LINE_EXACT;
        const tlr_sight *why;
        const tlr_line *line;
        tlri_visible_cells shown;
        bool visible;
        tlr_status status = tlr_line_of_sight(on.query, pair.a, pair.b, NULL, &why);
        if (status < 0) return status;
        hash = hash * 31 + (uint32_t)why->reached;
        if ((status = tlr_find_line(on.query, pair.a, pair.b, &options, &line)) < 0) return status;
        hash = hash * 31 + (uint32_t)line->count;
        if ((status = tlr_lines_of_sight(on.query, &pair, 1, NULL, &visible)) < 0) return status;
        if ((status = tlri_shadowcast_general(on.query, from, 5, &rule, true, &shown)) < 0)
            return status;
        hash = hash * 31 + 2 * (uint32_t)shown.count + visible;
    }
    return hash;
}

static void allocations_may_fail_and_warm_queries_make_none(void **state) {
    (void)state;
    for (size_t index = 0; index < SMALL_SHAPE_COUNT; index += 2) {
        counting_allocator memory;
        counting_allocator_init(&memory);
        rng random = {index};
        tlr_world_def def = small_shape_def(index);
        def.allocator = &memory.hook;
        scene on = scene_on(make_world(&def));
        scatter_walls(on.world, &random, 10);
        int64_t answers = ask_everything(on), outcome = -1;
        size_t calls = memory.calls;
        assert_int_equal(ask_everything(on), answers);
        assert_int_equal(memory.calls, calls);
        for (size_t allowed = 0; outcome < 0; allowed++) {
            tlr_query_destroy(on.query);
            on.query = make_query(on.world);
            memory.fail_from = memory.calls + 1 + allowed;
            outcome = ask_everything(on);
            assert_true(outcome == answers || outcome == TLR_ERROR_MEMORY);
            memory.fail_from = 0;
            assert_int_equal(ask_everything(on), answers);
        }
        scene_destroy(on);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diagonal_wall_is_opaque_unless_one_peeks),
        cmocka_unit_test(the_ray_taken_is_the_clear_one),
        cmocka_unit_test(every_wall_of_a_room_is_lit),
        cmocka_unit_test(only_the_shortest_ways_round_count),
        cmocka_unit_test(a_tie_goes_by_the_caller_or_elevation_or_number),
        cmocka_unit_test(nothing_joins_two_levels),
        cmocka_unit_test(the_widest_worlds_do_not_overflow),
        cmocka_unit_test(bad_questions_name_their_cause),
        cmocka_unit_test(bad_pairs_and_walks_are_refused),
        cmocka_unit_test(allocations_may_fail_and_warm_queries_make_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
