/* Worlds in files: round trips, files as people write them, and bad ones. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tilelore/io.h>
#include <tilelore/surface_geometry.h>

#include "support/loading.h"
#include "support/scenes.h"
#include "support/shapes.h"
#include "support/worlds.h"

static tlr_world *round_trip(const tlr_world *world, const char *name) {
    tlr_error error;
    tlr_save_options options = TLR_SAVE_OPTIONS;
    options.error = &error;
    if (tlr_save(world, scratch_path(name), &options) < 0) fail_msg("%s", error.message);
    return load(scratch_path(name));
}

/* Destroys the copy. */
static void assert_same(const tlr_world *world, tlr_world *copy, bool with_walls) {
    const tlr_surface *one = tlr_world_surface(world), *other = tlr_world_surface(copy);
    assert_int_equal(tlr_world_cell_count(world), tlr_world_cell_count(copy));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        assert_int_equal(tlr_surface_degree(one, cell), tlr_surface_degree(other, cell));
        assert_int_equal(with_walls ? tlr_world_blocks(world, cell) : 0,
                         tlr_world_blocks(copy, cell));
        for (uint32_t slot = 0; slot < tlr_surface_degree(one, cell); slot++) {
            tlr_step a = tlr_surface_step(one, cell, slot), b = tlr_surface_step(other, cell, slot);
            assert_int_equal(a.cell, b.cell);
            assert_true(a.cell == TLR_NO_CELL || (a.back == b.back && a.mirrored == b.mirrored));
        }
    }
    assert_int_equal(tlr_surface_topology(one)->euler, tlr_surface_topology(other)->euler);
    tlr_world_destroy(copy);
}

static tlr_world *with_walls(tlr_world *world, rng *random) {
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++)
        assert_ok(tlr_world_set_blocks(world, cell, rng_percent(random, 20) * TLR_BLOCKS_BOTH));
    return world;
}

static void every_shape_survives_every_format(void **state) {
    (void)state;
    rng random = {1};
    for (size_t index = 0; index < SMALL_SHAPE_COUNT; index++) {
        tlr_world_def def = small_shape_def(index);
        tlr_world *world = with_walls(make_world(&def), &random);
        assert_same(world, round_trip(world, "a.TLW"), true);
        assert_same(world, round_trip(world, "a.obj"), false);
        tlr_world *graph = round_trip(world, "a.graph");
        assert_same(world, round_trip(graph, "b.tlw"), true);
        assert_same(world, round_trip(graph, "b.obj"), false);
        assert_same(world, graph, true);
        tlr_world_destroy(world);
    }
}

static void a_graph_holds_cells_that_share_several_edges(void **state) {
    (void)state;
    const char *graphs[] = {"0: 1/2 1/3 1/0 1/1\n1: 0/2 0/3 0/0 0/1\n",
                            "0: - 1/3 - 1/1~\n1: - 0/3~ - 0/1\n"};
    for (size_t index = 0; index < COUNT_OF(graphs); index++) {
        tlr_world *world = load(scratch_write_text("a.graph", graphs[index]));
        assert_int_equal(tlr_surface_step(tlr_world_surface(world), 0, 1).back, 3);
        assert_same(world, round_trip(world, "b.graph"), true);
        assert_int_equal(tlr_save(world, scratch_path("a.obj"), NULL), TLR_ERROR_UNSUPPORTED);
        tlr_world_destroy(world);
    }
}

static void flat_squares_survive_the_text_formats(void **state) {
    (void)state;
    rng random = {2};
    for (int32_t width = 1; width < 140; width += 32) {
        tlr_world *world = with_walls(make_rectangle(width, 5), &random);
        assert_same(world, round_trip(world, "a.txt"), true);
        assert_same(world, round_trip(world, "a.map"), true);
        tlr_world_destroy(world);
    }
}

#define TWO_TRIANGLES "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

/* A name, the clean file, and the same as someone might save it. */
static const char *const spellings[][3] = {
    {"a.txt", ".#\n..\n", "\xEF\xBB\xBFMy cave\r\n\r\n.# \r\n..\r\n\r\n"},
    {"a.map", "type octile\nheight 2\nwidth 2\nmap\n.@\n..\n",
     "Cave\rWIDTH\t2\rHeight 2\rMAP\rGT\rS."},
    {"a.graph", "0: 1 -\n1: 0 2\n2: 1 -\nblocked 1\n",
     "Three rooms, 2nd draft\r\nCells: 3\r\nBLOCKED: 1\r\n 2 :\t1, -1 # last\r\n\r\n0: [1, "
     "-]\r\n1:0;2"},
    {"a.graph", "0 1\n1 2\n2 0\n", "source,target\n\"0\",\"1\"\n,\n1 -- 2;\n2.0 0e+00 {}\n1-0\n"},
    {"a.graph", "0: 1 @ 0 0 0\n1: 0 @ 1 0 0\n", "1 @ 1.0, 0, 0\n1: 0/0\n0: 1\n0 @ (0, 0, 0e0)\n"},
    {"a.obj", TWO_TRIANGLES "f 1 2 3\nf 1 3 4\n",
     "mtllib a.mtl\r\no Plane\r\nF 1/1/1 2//1 \\\r\n 3/2\r\n" TWO_TRIANGLES
     "vn 0 0 1\nvt 0 0\nl 1 2\nf\t-4 -2 -1 # second"},
};

static void other_spellings_give_the_same_world(void **state) {
    (void)state;
    for (size_t index = 0; index < COUNT_OF(spellings); index++) {
        const char *const *texts = spellings[index];
        tlr_world *world = load(scratch_write_text(texts[0], texts[1]));
        assert_same(world, load(scratch_write_text(texts[0], texts[2])), true);
        tlr_world_destroy(world);
    }
}

static void a_strip_written_by_hand_has_one_side(void **state) {
    (void)state;
    tlr_world *world =
        load(scratch_write_text("a.graph", "0: - 1 - 3~\n1: - 2 - 0\n2: - 3 - 1\n3: - 0~ - 2\n"));
    const tlr_topology *topology = tlr_surface_topology(tlr_world_surface(world));
    assert_true(topology->euler == 0 && topology->boundaries == 1 && !topology->orientable);
    tlr_world_destroy(world);
}

/* A name, the file, and what the message must say. */
static const char *const bad_files[][3] = {
    {"a.txt", "", "empty"},
    {"a.txt", "..\t.\n", "line 1: column 3 holds a tab"},
    {"a.map", "height 2\nwidth 2\nmap\n..\n.\n", "line 5: the row is too short"},
    {"a.map", "height 30000\nwidth 2\nmap\n..\n", "ends after 1 rows"},
    {"a.map", "height 1\nwidth 2\nmap\n..\n..\n", "line 5: there are more rows"},
    {"a.map", "height 40000\nwidth 40000\nmap\n", "2^30"},
    {"a.map", "height 1\nwidth 2\nmap\n.x\n", "line 4: column 2 holds 'x'"},
    {"a.map", "height -1\n", "line 1: the height must be"},
    {"a.map", "height 1\nmap\n.\n", "no width"},
    {"a.map", "..\n", "no line says 'map'"},
    {"a.graph", "# nothing\n", "no cells"},
    {"a.graph", "0: 1\n1: 2\n2: 1\n", "line 1: "},
    {"a.graph", "0: 1\n1: 2\n2: 1\n", "one-way"},
    {"a.graph", "0: 1\n1: 0\n1: 0\n", "line 3: cell 1 is repeated"},
    {"a.graph", "0: 2\n2: 0\n", "line 2: cell 1 is missing"},
    {"a.graph", "0: 1\n1: 0 7\n", "line 2: "},
    {"a.graph", "60000000: -\n", "cell 0 is missing"},
    {"a.graph", "0 60000000\n", "no edge has cell 1"},
    {"a.graph", "0 99999999999999999999\n", "2^26"},
    {"a.graph", "0: 1~\n1: 0\n", "mirror"},
    {"a.graph", "0: 1/x\n1: 0\n", "line 1: a return slot"},
    {"a.graph", "0: 1\n1: 0\n0 1\n", "line 3: this is a bare edge"},
    {"a.graph", "0 1 2.5\n", "line 1: '0 1 2.5' is neither"},
    {"a.graph", "0 1\n-1 2\n", "line 2: '-1' is not a cell"},
    {"a.graph", "source,target\nNaN,1\n0,2\n1,2\n", "line 2: 'NaN' is not a cell"},
    {"a.graph", "0.5 1\n", "line 1: '0.5' is not a cell"},
    {"a.graph", "O 1\n1 2\n", "line 1: 'O' is not a cell"},
    {"a.graph", "0 1: 2\n", "line 1: unexpected '1'"},
    {"a.graph", "cells 9\n0 1\n", "line 1: the header claims 9 cells"},
    {"a.graph", "cells\n0 1\n", "line 1: 'cells' comes once"},
    {"a.graph", "0 1\n0 @ 0 0 0\n", "cell 1 is missing its position"},
    {"a.graph", "0: - @ 0 0 0\n1 @ 0 0 0\n", "line 2: there is no cell 1"},
    {"a.graph", "0: - @ 0 nan 0\n", "line 1: 'nan' is not a number"},
    {"a.graph", "0 1\nblocked 2\n", "line 2: "},
    {"a.obj", TWO_TRIANGLES, "no faces"},
    {"a.obj", "v 0 0\n", "line 1: a position needs"},
    {"a.obj", "v 0,5 0 0\n", "line 1: '0,5' is not a number"},
    {"a.obj", TWO_TRIANGLES "f 1 2 0\n", "line 5: there is no vertex 0"},
    {"a.obj", TWO_TRIANGLES "f 1 2 -5\n", "line 5: there is no vertex -5"},
    {"a.obj", TWO_TRIANGLES "f 1 2 x\n", "line 5: 'x'"},
    {"a.obj", TWO_TRIANGLES "f 1 2 3\nf 1 3 9\n", "line 6: "},
    {"a.obj", TWO_TRIANGLES "f 1 2\n", "line 5: "},
    {"a.obj", "f\n", "line 1: "},
    {"a.obj", TWO_TRIANGLES "f 1 2 2\n", "no faces with an area"},
    {"a.tlw", "...\n", "a.tlw: "},
    {"a.gif", "", "extension"},
};

static void bad_files_are_refused_with_the_cause(void **state) {
    (void)state;
    for (size_t index = 0; index < COUNT_OF(bad_files); index++)
        assert_refused(scratch_write_text(bad_files[index][0], bad_files[index][1]),
                       bad_files[index][2]);
    assert_refused(scratch_write("a.graph", "0\0 \0", 4), "UTF-8");
    assert_int_equal(mkfifo(scratch_path("pipe.txt"), 0600), 0);
    assert_refused(scratch_path("pipe.txt"), "not a regular file");

    char crowded[1024] = "0:";
    for (size_t slot = 0; slot <= TLR_MAX_DEGREE; slot++) strcpy(crowded + 2 + 2 * slot, " -");
    assert_refused(scratch_write_text("a.graph", crowded), "the limit is 255");
}

static void bad_shapes_are_refused_with_the_cause(void **state) {
    (void)state;
    const char *const shapes[][2] = {{"cone:radius=3", "cone"},
                                     {"sphere", "radius"},
                                     {"sphere:radius=0", "at least 1"},
                                     {"sphere:radius=3,radius=4", "twice"},
                                     {"sphere:radius=3,width=4", "no key 'width'"},
                                     {"sphere:radius=3,pattern=octagon", "square|hex|triangle"},
                                     {"klein:radius=3,width=4", "not both"},
                                     {"cylinder:width=7,height=4,pattern=hex", "8"}};
    for (size_t index = 0; index < COUNT_OF(shapes); index++)
        assert_refused(shapes[index][0], shapes[index][1]);
}

static void a_damaged_world_file_is_refused(void **state) {
    (void)state;
    tlr_world *world = world_from_text(".#.\n#..\n");
    assert_ok(tlr_save(world, scratch_path("sound.tlw"), NULL));
    tlr_world_destroy(world);
    void *bytes;
    size_t size;
    assert_ok(tlr_load_bytes(scratch_path("sound.tlw"), &bytes, &size, NULL));
    for (size_t at = 0; at < size; at++) {
        assert_refused(scratch_write("b.tlw", bytes, at), "b.tlw: ");
        ((uint8_t *)bytes)[at] ^= 16;
        assert_refused(scratch_write("b.tlw", bytes, size), "b.tlw: ");
        ((uint8_t *)bytes)[at] ^= 16;
    }
    free(bytes);
}

static void a_failed_save_leaves_the_old_file(void **state) {
    (void)state;
    tlr_world *old = load(scratch_write_text("kept.txt", ".#\n")), *globe = load("sphere:radius=2");
    assert_int_equal(tlr_save(globe, scratch_path("kept.txt"), NULL), TLR_ERROR_UNSUPPORTED);
    assert_same(old, load(scratch_path("kept.txt")), true);

    assert_int_equal(symlink("kept.txt", scratch_path("link.txt")), 0);
    assert_ok(tlr_world_set_blocks(old, 0, TLR_BLOCKS_BOTH));
    assert_ok(tlr_save(old, scratch_path("link.txt"), NULL));
    assert_same(old, load(scratch_path("kept.txt")), true);
    assert_int_equal(symlink("gone.txt", scratch_path("loose.txt")), 0);
    assert_int_equal(tlr_save(old, scratch_path("loose.txt"), NULL), TLR_ERROR_FILE);

    if (chown(scratch_path("kept.txt"), 12, 34) == 0) {
        assert_ok(tlr_save(old, scratch_path("kept.txt"), NULL));
        struct stat now;
        assert_int_equal(stat(scratch_path("kept.txt"), &now), 0);
        assert_true(now.st_uid == 12 && now.st_gid == 34);
    }
    tlr_world_destroy(old);
    tlr_world_destroy(globe);
}

static void a_users_file_is_replaced_only_by_force(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(2, 1);
    tlr_error error;
    tlr_save_options options = TLR_SAVE_OPTIONS;
    options.error = &error;
    const char *path = scratch_write_text("lair.txt", ".D#\n");
    assert_int_equal(tlr_save(world, path, NULL), TLR_ERROR_FILE);
    assert_int_equal(tlr_save_bytes(path, "\x89TLI\r\n\x1A\n", 8, &error), TLR_ERROR_FILE);
    assert_mentions(error.message, "would not write back");
    options.dry_run = true;
    assert_int_equal(tlr_save(world, path, &options), TLR_ERROR_FILE);
    options.force = true;
    assert_ok(tlr_save(world, path, &options));
    assert_ok(tlr_save_bytes_with_options(path, "x", 1, &options));
    assert_noted(path, NULL, "other marks");

    options.dry_run = false;
    assert_ok(tlr_save(world, path, &options));
    assert_same(world, load(path), true);
    tlr_world_destroy(world);
}

static void text_is_escaped_for_the_terminal(void **state) {
    (void)state;
    const char text[] = "\xC3\xA9\n\xE2\x81\xA9\xED\xA0\x80\\\xF0\x9F\x98\x80\xE2\x80";
    const char expected[] = "\xC3\xA9\\u000A\\u2069\\xED\\xA0\\x80\\\xF0\x9F\x98\x80\\xE2\\x80";
    char escaped[64];
    assert_int_equal(tlr_escape_text(text, strlen(text), escaped, sizeof escaped),
                     strlen(expected));
    assert_string_equal(escaped, expected);
    assert_int_equal(tlr_escape_text(text, strlen(text), escaped, 8), strlen(expected));
    assert_string_equal(escaped, "\xC3\xA9");
    assert_refused(scratch_write_text("a.graph", "0 1\n1 \033c\n"), "'\\u001Bc'");
    assert_noted(
        scratch_write_text("a.tmx",
                           "<map width='1' height='1' tilewidth='8' tileheight='8'>"
                           "<layer name='a&#10;walls'><data encoding='csv'>1</data></layer></map>"),
        NULL, "a\\u000Awalls");
}

static void failed_allocations_leave_nothing(void **state) {
    (void)state;
    for (size_t index = 0; index < COUNT_OF(spellings); index++) {
        const char *path = scratch_write_text(spellings[index][0], spellings[index][1]);
        tlr_status status = TLR_ERROR_MEMORY;
        for (size_t fail_from = 1; status == TLR_ERROR_MEMORY; fail_from++) {
            counting_allocator counter;
            counting_allocator_init(&counter);
            counter.fail_from = fail_from;
            tlr_load_options options = TLR_LOAD_OPTIONS;
            options.allocator = &counter.hook;
            tlr_world *world;
            status = tlr_load(path, &options, &world);
            tlr_world_destroy(world);
            assert_int_equal(counter.live_blocks, 0);
        }
        assert_ok(status);
    }
}

static void scenarios_are_read_and_checked(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(4, 3);
    const tlr_scenario *scenario;
    tlr_error error;
    const char *good = "Trips\r\nversion 1\r\n\r\n2\tmy map.map\t4\t3\t1\t0\t3\t2\t2.828\r\n";
    assert_ok(tlr_scenario_load(scratch_write_text("a.scen", good), world, &scenario, &error));
    tlr_trip trip = scenario->trips[0];
    assert_true(scenario->count == 1 && trip.from == 1 && trip.to == 11 && trip.bucket == 2);
    assert_true(trip.line == 4 && trip.length > 2.827 && trip.length < 2.829);
    tlr_scenario_destroy(scenario);

    const char *const bad[][2] = {{"version 1\n0 m 4 3 0 0 4 0 4\n", "line 2: the cell 4,0 is off"},
                                  {"version 1\n0 m 5 3 0 0 1 0 1\n", "a map of 5 by 3"},
                                  {"version 1\n0 m 4 3 0 0 1 0\n", "9 fields"},
                                  {"version 1\n0 m 4 3 0 0 1 0 1x5\n", "cannot be '1x5'"},
                                  {"", "version 1"}};
    for (size_t index = 0; index < COUNT_OF(bad); index++) {
        const char *path = scratch_write_text("a.scen", bad[index][0]);
        assert_true(tlr_scenario_load(path, world, &scenario, &error) < 0);
        assert_mentions(error.message, bad[index][1]);
    }
    tlr_world_destroy(world);
}

static void no_format_turns_an_object_into_ground(void **state) {
    (void)state;
    static const char *const names[] = {"objects.tlw", "objects.graph", "objects.map",
                                        "objects.txt", "objects.tmx",   "objects.tmj"};
    tlr_world *world = world_from_text("#..\n...\n"), *clone;
    tlr_scene *scene = make_scene(world);
    tlr_body body = make_body(3, 1, 0, 2, TLR_BLOCKS_MOVE);
    body.span = true;
    add_object(scene, (tlr_point){1.5, 0.5}, 0, body);
    assert_ok(tlr_world_clone(world, &clone));
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        tlr_world *loaded = round_trip(i % 2 ? clone : world, names[i / 2]);
        assert_int_equal(tlr_world_count_in_layer(loaded, TLR_LAYER_BLOCKS_MOVE), 1);
        assert_int_equal(tlr_world_span_count(loaded), 0);
        tlr_world_destroy(loaded);
    }
    tlr_scene_destroy(scene);
    tlr_world_destroy(clone);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_survives_every_format),
        cmocka_unit_test(a_graph_holds_cells_that_share_several_edges),
        cmocka_unit_test(flat_squares_survive_the_text_formats),
        cmocka_unit_test(other_spellings_give_the_same_world),
        cmocka_unit_test(a_strip_written_by_hand_has_one_side),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(bad_shapes_are_refused_with_the_cause),
        cmocka_unit_test(no_format_turns_an_object_into_ground),
        cmocka_unit_test(a_damaged_world_file_is_refused),
        cmocka_unit_test(a_failed_save_leaves_the_old_file),
        cmocka_unit_test(a_users_file_is_replaced_only_by_force),
        cmocka_unit_test(text_is_escaped_for_the_terminal),
        cmocka_unit_test(failed_allocations_leave_nothing),
        cmocka_unit_test(scenarios_are_read_and_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
