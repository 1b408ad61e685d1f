/* Chunks of endless land and caves: each equals the same part of a larger one. */
#include "support/generated.h"
#include "support/trial.h"

#include <stdlib.h>

#include <tilelore/gen.h>
#include <tilelore/world_edges.h>

enum { PATTERNS = 10 };

/* Each pattern in each of its layouts. */
static tlr_world *make_chunk(int pattern, tlr_coords origin, int32_t width, int32_t height,
                             int32_t levels) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = pattern == 9 ? TLR_TRIANGLE : pattern < 5 ? TLR_SQUARE : TLR_HEX;
    def.layout = (tlr_layout)(pattern == 9 ? 0 : pattern < 5 ? pattern : pattern - 4);
    def.width = width, def.height = height, def.levels = levels;
    tlr_world *world = make_world(&def);
    assert_ok(tlr_world_set_origin(world, origin.x, origin.y));
    return world;
}

static tlr_world *generate_endless(tlr_world *world, bool land, uint64_t seed) {
    tlr_gen_options continents = TLR_GEN_OPTIONS;
    tlr_dungeon_options caves = TLR_DUNGEON_OPTIONS;
    continents.seed = caves.seed = seed;
    continents.land_percent = 65, continents.endless_scale = 24, caves.endless_scale = 7;
    if ((land ? tlr_generate_world(world, &continents) : tlr_generate_dungeon(world, &caves)) < 0)
        fail_msg("%s", tlr_world_error(world));
    return world;
}

static tlr_cell same_cell(const tlr_world *world, const tlr_world *chunk, tlr_cell cell) {
    tlr_coords at = tlr_cell_coords(chunk, cell), from = tlr_world_origin(chunk),
               to = tlr_world_origin(world);
    return tlr_surface_cell_at(tlr_world_surface(world), at.x + from.x - to.x, at.y + from.y - to.y,
                               at.level);
}

static void assert_part_of(const tlr_world *world, const tlr_world *chunk) {
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(chunk); cell++) {
        tlr_cell same = same_cell(world, chunk, cell);
        assert_int_equal(tlr_world_blocks(chunk, cell), tlr_world_blocks(world, same));
        assert_int_equal(tlr_world_terrain(chunk, cell), tlr_world_terrain(world, same));
        assert_int_equal(tlr_world_elevation(chunk, cell), tlr_world_elevation(world, same));
        assert_true(tlr_world_cost(chunk, cell) == tlr_world_cost(world, same));
        assert_int_equal(tlr_world_links(chunk, cell, NULL, 0),
                         tlr_world_links(world, same, NULL, 0));
        for (tlr_layer layer = TLR_LAYER_FIRST_NAMED; tlr_world_layer_name(world, layer); layer++)
            assert_int_equal(tlr_world_value(chunk, layer, cell),
                             tlr_world_value(world, layer, same));
        int32_t rivers = tlr_world_value(chunk, tlr_world_find_layer(chunk, "river_edges"), cell);
        size_t tolls = 0;
        for (uint32_t slot = 0; slot < 6; slot++)
            tolls += rivers >> slot & 1 &&
                     tlr_surface_step(tlr_world_surface(chunk), cell, slot).cell != TLR_NO_CELL;
        assert_int_equal(tlr_world_edges(chunk, cell, NULL, 0), tolls);
    }
}

static void any_chunk_equals_the_same_part_of_a_larger_one(void **state) {
    (void)state;
    static const tlr_coords origins[] = {{-44, -38, 0}, {-(1 << 30), (1 << 30) - 100, 0}};
    rng random = {1};
    uint64_t digest = 0;
    for (int round = 0; round < 4 * PATTERNS; round++) {
        int pattern = round % PATTERNS, levels = 1 + (round % 3 == 0);
        bool land = round / PATTERNS % 2;
        tlr_coords origin = origins[round / PATTERNS / 2];
        tlr_world *world =
            generate_endless(make_chunk(pattern, origin, 90, 80, levels), land, (uint64_t)round);
        digest = digest * 31 + file_digest(world);
        for (int part = 0; part < 4; part++) {
            tlr_coords at = {origin.x + 2 * rng_between(&random, 0, 25),
                             origin.y + 2 * rng_between(&random, 0, 20), 0};
            /* An odd row or column is allowed where it keeps the pattern. */
            at.x += part % 2 && (pattern == 0 || pattern == 9 || (pattern - 1) % 4 >= 2);
            at.y += part % 2 && (pattern == 0 || pattern == 9 || (pattern - 1) % 4 < 2);
            tlr_world *chunk = make_chunk(pattern, at, rng_between(&random, 1, 38),
                                          rng_between(&random, 1, 38), levels);
            assert_part_of(world, generate_endless(chunk, land, (uint64_t)round));
            tlr_world_destroy(chunk);
        }
        tlr_world_destroy(world);
    }
    assert_int_equal(digest, UINT64_C(0x4624e16425e9384b));
}

static bool is_rock(const tlr_world *world, tlr_cell cell) {
    return tlr_world_blocks(world, cell) != 0;
}

static void all_endless_caves_are_joined(void **state) {
    (void)state;
    for (int round = 0; round < 2 * PATTERNS; round++) {
        tlr_world *world =
            make_chunk(round % PATTERNS, (tlr_coords){-64, -32, 0}, 128, 96, 1 + round % 3);
        generate_endless(world, false, (uint64_t)round);
        tlr_cell first = 0;
        while (is_rock(world, first)) first++;
        uint32_t *steps = steps_from(world, &first, 1, is_rock),
                 count = tlr_world_cell_count(world);
        for (tlr_cell cell = 0; cell < count; cell++)
            assert_int_equal(steps[cell] == UINT32_MAX, is_rock(world, cell));
        assert_in_range(tlr_world_count_in_layer(world, TLR_LAYER_BLOCKS_MOVE), count * 48 / 100,
                        count * 63 / 100);
        free(steps);
        tlr_world_destroy(world);
    }
}

static void endless_land_has_the_shares_that_were_asked_for(void **state) {
    (void)state;
    for (int pattern = 0; pattern < PATTERNS; pattern += 5) {
        tlr_world *world = generate_endless(
            make_chunk(pattern, (tlr_coords){-200, -200, 0}, 400, 400, 1), true, 9);
        tlr_layer rivers = tlr_world_find_layer(world, "river_edges"),
                  specials = tlr_world_find_layer(world, "special");
        uint32_t of_terrain[13] = {0};
        for (tlr_cell cell = 0; cell < 160000; cell++) {
            uint32_t terrain = tlr_world_terrain(world, cell);
            of_terrain[terrain]++;
            assert_true(terrain > 2 || !tlr_world_value(world, rivers, cell));
            assert_int_equal(terrain > 2, tlr_world_elevation(world, cell) > 0);
            assert_true(cell % 400 > 395 || !tlr_world_value(world, specials, cell) ||
                        !tlr_world_value(world, specials, cell + 4));
        }
        uint32_t land = 160000 - of_terrain[0] - of_terrain[1];
        assert_in_range(land, 160000 * 62 / 100, 160000 * 68 / 100);
        assert_in_range(of_terrain[4] * 100 / land, 5, 9);
        for (int terrain = 0; terrain < 13; terrain++)
            assert_true(terrain == 2 || of_terrain[terrain]);
        assert_in_range(tlr_world_count_in_layer(world, rivers) * 100 / land, 5, 16);
        assert_in_range(tlr_world_count_in_layer(world, specials), 1500, 4000);
        tlr_world_destroy(world);
    }
}

static void refuses(tlr_world *world, tlr_gen_options options, const char *cause) {
    assert_true(tlr_generate_world(world, &options) < 0);
    assert_mentions(tlr_world_error(world), cause);
}

static void what_a_chunk_cannot_obey_is_refused(void **state) {
    (void)state;
    tlr_world_def def = roomy_shape(3);
    tlr_world *hexes = make_chunk(5, (tlr_coords){3, 0, 0}, 8, 8, 1), *cylinder = make_world(&def);
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.endless_scale = 30;
    refuses(hexes, options, "needs an even x");
    refuses(cylinder, options, "does not wrap");
    options.endless_scale = 1;
    refuses(hexes, options, "from 4 to 4096");
    options.players = 2;
    refuses(hexes, options, "no players");
    options.polar_sea = true;
    refuses(hexes, options, "no poles");
    tlr_dungeon_options rooms = TLR_DUNGEON_OPTIONS;
    rooms.endless_scale = 8, rooms.style = TLR_DUNGEON_ROOMS;
    assert_int_equal(tlr_generate_dungeon(hexes, &rooms), TLR_ERROR_ARGUMENT);
    tlr_world_destroy(hexes);
    tlr_world_destroy(cylinder);
}

static void generate_both_kinds(trial *run, const void *plot) {
    trial_open(run, *(const tlr_world_def *)plot);
    tlr_gen_options continents = TLR_GEN_OPTIONS;
    tlr_dungeon_options caves = TLR_DUNGEON_OPTIONS;
    continents.land_percent = 90, continents.river_percent = 30;
    continents.endless_scale = caves.endless_scale = 8;
    TRY_EDIT(run, tlr_generate_world(run->world, &continents));
    TRY_EDIT(run, tlr_generate_dungeon(run->world, &caves));
    note(run, file_digest(run->world));
    trial_close(run);
}

static void running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 20, def.levels = 2;
    trial run;
    trial_begin(&run);
    fail_each_allocation(&run, generate_both_kinds, &def);
    trial_end(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_chunk_equals_the_same_part_of_a_larger_one),
        cmocka_unit_test(all_endless_caves_are_joined),
        cmocka_unit_test(endless_land_has_the_shares_that_were_asked_for),
        cmocka_unit_test(what_a_chunk_cannot_obey_is_refused),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
