/* Freeciv's files, of every age, topology and compression. */
#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/loading.h"

#define ROWS "t0000=\" :gh\"\nt0001=\"+ mi\"\n"
#define SETTINGS(rows) "[settings]\nset={\"name\",\"value\",\"gamestart\"\n" rows "}\n"

static const char version_3[] =
    "[scenario]\nname=_(\"A \\\"[map]\\\" $ of\n[map]\nours\")\n"
    "[savefile]\nextras_vector=\"Hut\",\"Road\",\"Railroad\",\"Mine\","
    "\n  \"Fish\",\"River\",\"Gold\"\n"
    "terrident={\"identifier\",\"name\"\n\"g\",\"For\xC3\xAAt noire\" "
    "; a comment's \"\n\n"
    "\" \",\"Ocean\"\n\":\",\"Boiling "
    "Ocean\"\n\"+\",\"Lake\"\n\"h\",\"Hills\"\n"
    "\"m\",\"Mountains\"\n\"i\",\"Inaccessible\"\n}\n"
    "[script]\ncode=$\n[map]\nt0000=\"x\n$\n" SETTINGS(
        "\"topology\",\"WRAPX\",\"WRAPX|ISO|HEX\"\n\"xsize\",4,"
        "64\n\"ysize\",2,64\n") "[map]\n" ROWS "startpos={\"x\",\"y\",\"exclude\","
                                "\"nations\"\n2,1,FALSE,\"A#B\"\n2,0,"
                                "FALSE,\"\"\n}\n"
                                "e00_0000=\"00a6\"\ne00_0001="
                                "\"0010\"\ne01_0000=\"1020\"\ne01_0001="
                                "\"0060\"\n"
                                "[player0]\nt0000=\"uuuu\"\n";

static const char *save(const char *text) {
    return scratch_write_text("game.sav", text);
}

static void assert_named_layer(const tlr_world *world, const char *name, const char *rows) {
    assert_layer(world, tlr_world_find_layer(world, name), rows);
}

/* What the files of every age here have in common. Destroys the world. */
static void assert_is_the_sample(tlr_world *world, const char *specials) {
    assert_int_equal(tlr_surface_describe(tlr_world_surface(world))->shape, TLR_CYLINDER);
    assert_layer(world, TLR_LAYER_BLOCKS_MOVE, "1 1 0 0/1 1 0 1");
    assert_layer(world, TLR_LAYER_BLOCKS_SIGHT, "0 0 0 0/0 0 0 0");
    assert_layer(world, TLR_LAYER_COST, "1 1 1 2/1 1 3 1");
    for (tlr_cell cell = 0; cell < 8; cell++)
        assert_int_equal(tlr_world_terrain_flags(world, tlr_world_terrain(world, cell)),
                         cell % 4 < 2 ? TLR_TERRAIN_WATER : 0);
    assert_named_layer(world, "river", "0 0 -1 0/0 0 -1 0");
    assert_named_layer(world, "road", "0 0 1 2/0 0 0 0");
    assert_named_layer(world, "hut", "0 0 0 0/0 0 1 0");
    assert_named_layer(world, "start", "0 0 2 0/0 0 1 0");
    assert_named_layer(world, "special", specials);
    tlr_world_destroy(world);
}

static const char fish_and_gold[] = "6 0 0 0/0 0 1 0";

static void terrain_follows_the_legend(void **state) {
    (void)state;
    tlr_world *world = load(save(version_3));
    assert_layer(world, TLR_LAYER_TERRAIN, "1 2 0 4/3 1 5 6");
    assert_string_equal(tlr_world_terrain_name(world, 0), "For\xC3\xAAt noire");
    assert_is_the_sample(world, fish_and_gold);
}

static void older_and_newer_files_give_the_same_map(void **state) {
    (void)state;
    const char *version_2_5 =
        "[savefile]\nspecials_vector=\"Irrigation\",\"Mine\",\"Pollution\",\"Hut\"\n"
        "roads_vector=\"Road\",\"Railroad\",\"River\"\n" SETTINGS(
            "\"topology\",\"\",\"\"\n\"wrap\",\"WrapX\",\"\"\n") "[map]\n" ROWS
                                                                 "startpos0.x=2\nstartpos0.y="
                                                                 "1\nstartpos1.x=2\nstartpos1.y=0\n"
                                                                 "spe00_0000=\"0000\"\nspe00_0001="
                                                                 "\"0080\"\nr00_0000=\"0053\"\nr00_"
                                                                 "0001=\"0040\"\n"
                                                                 "res0000=\"y   \"\nres0001=\"  $ "
                                                                 "\"\n";
    assert_is_the_sample(load(save(version_2_5)), fish_and_gold);
    const char *version_2_0 =
        "[map]\nwidth=4\nheight=2\ntopology_id=1\nr0sx=2\nr0sy=1\nr1sx=2\nr1sy=0\n"
        "t000=\" :gh\"\nt001=\"+ mi\"\nl000=\"102A\"\nl001=\"0000\"\nu000=\"0000\"\nu001=\"0040\"\n"
        "n000=\"0020\"\nn001=\"0030\"\n";
    assert_is_the_sample(load(save(version_2_0)), "27 0 0 0/0 0 28 0");
    assert_noted(save("[map]\n" ROWS), NULL, "no topology is given");
}

static const char *compress(const char *name, const char *filter, const char *text) {
    const char *path = scratch_path(name);
    struct archive *writer = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_filetype(entry, AE_IFREG);
    assert_ok(archive_write_add_filter_by_name(writer, filter));
    assert_ok(archive_write_set_format_raw(writer));
    assert_ok(archive_write_open_filename(writer, path));
    assert_ok(archive_write_header(writer, entry));
    assert_int_equal(archive_write_data(writer, text, strlen(text)), strlen(text));
    assert_ok(archive_write_free(writer));
    archive_entry_free(entry);
    return path;
}

static void every_compression_is_read_and_refused_when_cut_short(void **state) {
    (void)state;
    const char *const kinds[][2] = {
        {"a.sav.gz", "gzip"}, {"a.SAV.BZ2", "bzip2"}, {"a.Sav.Xz", "xz"}, {"a.sav.zst", "zstd"}};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        const char *path = compress(kinds[index][0], kinds[index][1], version_3);
        assert_is_the_sample(load(path), fish_and_gold);
        void *bytes;
        size_t size;
        assert_ok(tlr_load_bytes(path, &bytes, &size, NULL));
        assert_refused(scratch_write(kinds[index][0], bytes, size / 2), "damaged or cut short");
        free(bytes);
    }
    /* As a browser leaves it, inflated under its old name. */
    assert_is_the_sample(load(scratch_write_text("a.sav.gz", version_3)), fish_and_gold);
}

static void water_may_be_left_open(void **state) {
    (void)state;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.open_water = true;
    tlr_world *world;
    assert_ok(tlr_load(save(version_3), &options, &world));
    assert_layer(world, TLR_LAYER_BLOCKS_MOVE, "0 0 0 0/0 0 0 1");
    tlr_world_destroy(world);
}

/* ---- Topology ---- */

enum { WRAP_X = 1, WRAP_Y = 2, ISO = 4, HEX = 8, WIDTH = 5, HEIGHT = 8, TILES = WIDTH * HEIGHT };

/* Freeciv steps in "map" coordinates, which on a slanted map lie at 45 degrees to the file's. */
static int tile_beside(int topology, int tile, int east, int south) {
    int x = tile % WIDTH + east, y = tile / WIDTH + south;
    if (topology & (ISO | HEX)) {
        int map_x = (tile / WIDTH + 1) / 2 + tile % WIDTH, map_y = tile / WIDTH - map_x;
        y = map_x + east + map_y + south;
        x = (2 * (map_x + east) - y - (y & 1)) / 2;
    }
    if (topology & WRAP_X) x = (x + WIDTH) % WIDTH;
    if (topology & WRAP_Y) y = (y + HEIGHT) % HEIGHT;
    return x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT ? -1 : y * WIDTH + x;
}

/* A bit for each tile that shares an edge with this one. */
static uint64_t freecivs_neighbours(int topology, int tile) {
    int slant = topology & ISO ? 1 : -1;
    const int steps[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, slant}, {-1, -slant}};
    uint64_t tiles = 0;
    for (int step = 0; step < (topology & HEX ? 6 : 4); step++) {
        int other = tile_beside(topology, tile, steps[step][0], steps[step][1]);
        if (other >= 0) tiles |= UINT64_C(1) << other;
    }
    return tiles;
}

/* Each tile is a start position, so the layer tells which cell it became. */
static tlr_world *load_numbered(int topology) {
    char text[2048];
    FILE *file = fmemopen(text, sizeof text, "w");
    (void)fprintf(file,
                  SETTINGS("\"topology\",\"%s%s%s%s\",\"\"\n") "[map]\nstartpos={\"x\",\"y\"\n",
                  topology & WRAP_X ? "WRAPX|" : "", topology & WRAP_Y ? "WRAPY|" : "",
                  topology & ISO ? "ISO|" : "", topology & HEX ? "HEX" : "");
    for (int tile = 0; tile < TILES; tile++)
        (void)fprintf(file, "%d,%d\n", tile % WIDTH, tile / WIDTH);
    (void)fputs("}\n", file);
    for (int y = 0; y < HEIGHT; y++)
        (void)fprintf(file, "t%04d=\"%s\"\n", y, y == 3 ? "gg gg" : "ggggg");
    assert_int_equal(fclose(file), 0);
    return load(save(text));
}

static void every_topology_has_freecivs_neighbours(void **state) {
    (void)state;
    for (int topology = 0; topology < 16; topology++) {
        tlr_world *world = load_numbered(topology);
        const tlr_surface *surface = tlr_world_surface(world);
        tlr_layer starts = tlr_world_find_layer(world, "start");
        assert_int_equal(tlr_world_cell_count(world), TILES);
        assert_int_equal(tlr_world_count_in_layer(world, starts), TILES);
        for (tlr_cell cell = 0; cell < TILES; cell++) {
            uint64_t tiles = 0;
            for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
                tlr_cell other = tlr_surface_step(surface, cell, slot).cell;
                if (other != TLR_NO_CELL)
                    tiles |= UINT64_C(1) << (tlr_world_value(world, starts, other) - 1);
            }
            int tile = tlr_world_value(world, starts, cell) - 1;
            assert_int_equal(tiles, freecivs_neighbours(topology, tile));
            assert_int_equal(tlr_world_blocks(world, cell), tile == 3 * WIDTH + 2);
        }
        tlr_world_destroy(world);
    }
}

/* ---- Bad files ---- */

static void bad_files_are_refused_with_the_cause(void **state) {
    (void)state;
    const char *const files[][2] = {
        {"", "empty"},
        {"Some other game's save\n", "not a Freeciv file"},
        {"[savefile]\nversion=40\n", "has no map"},
        {"[map]\n" ROWS "t0002=\"ggg\"\n", "line 4: the row is too short"},
        {"[map]\n" ROWS "t0002=\"gg", "line 4: a string or table starts here"},
        {"[map]\n" ROWS "t0002=\"gggX\"\n", "line 4: tile 3,2 is 'X'"},
        {"[map]\n" ROWS "t0001=\"gggg\"\n", "'t0001' is given in line"},
        {"[map]\n" ROWS "gggg\n", "line 4: 'gggg' is not key=value"},
        {"[map]\nheight=900000\n" ROWS, "ends after 2 rows"},
        {"[map]\nwidth=900000\n" ROWS, "line 3: the row is too short"},
        {"[map]\nwidth=-4\n" ROWS, "line 2: xsize must be"},
        {"[map]\ntopology_id=12\nt000=\"gg\"\n", "an even height"},
        {"[map]\n" ROWS "startpos={\"x\",\"y\"\n1,1\n\n4,0\n}\n", "line 7: the start position 4,0"},
        {"[map]\n" ROWS "l000=\"00g0\"\n", "line 4: tile 2,0 is not a hex digit"},
        {"[map]\n" ROWS "l000=\"0000\"\n", "row 1 of the map's plane 'l' is missing"},
        {"[map]\n" ROWS "res000=\"y\"\n", "line 4: the row is too short"},
        {SETTINGS("\"topology\",\"TORUS\",\"\"\n") "[map]\n" ROWS, "line 3: the topology 'TORUS'"},
        {"[savefile]\nterrident={\"name\",\"identifier\"\n\"A\",\"a\"\n\"B\",\"a\"\n}\n[map]"
         "\n" ROWS,
         "line 4: the terrain 'B' needs one letter of its own"}};
    for (size_t index = 0; index < COUNT_OF(files); index++)
        assert_refused(save(files[index][0]), files[index][1]);
}

static void any_damage_gives_a_whole_map_or_a_message(void **state) {
    (void)state;
    rng random = {8};
    for (int round = 0; round < 1000; round++) {
        char text[sizeof version_3];
        memcpy(text, version_3, sizeof text);
        text[rng_below(&random, sizeof text - 1)] = "\"$\\{},;=[\n\r_0"[rng_below(&random, 13)];
        if (round % 2) text[rng_below(&random, sizeof text)] = '\0';
        tlr_error error;
        tlr_load_options options = TLR_LOAD_OPTIONS;
        options.error = &error;
        tlr_world *world;
        if (tlr_load(save(text), &options, &world) < 0)
            assert_mentions(error.message, "game.sav: ");
        else
            assert_int_equal(tlr_world_cell_count(world), 8);
        tlr_world_destroy(world);
    }
}

static void a_failed_allocation_leaves_nothing_behind(void **state) {
    (void)state;
    counting_allocator counter;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.allocator = &counter.hook;
    tlr_world *world = NULL;
    for (size_t call = 1; !world; call++) {
        counting_allocator_init(&counter);
        counter.fail_from = call;
        if (tlr_load(save(version_3), &options, &world) == TLR_OK) break;
        assert_int_equal(counter.live_blocks, 0);
    }
    assert_is_the_sample(world, fish_and_gold);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terrain_follows_the_legend),
        cmocka_unit_test(older_and_newer_files_give_the_same_map),
        cmocka_unit_test(every_compression_is_read_and_refused_when_cut_short),
        cmocka_unit_test(water_may_be_left_open),
        cmocka_unit_test(every_topology_has_freecivs_neighbours),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(any_damage_gives_a_whole_map_or_a_message),
        cmocka_unit_test(a_failed_allocation_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
