/* Caves and rooms are connected on every shape. */
#include "support/generated.h"

#include <stdlib.h>

#include <tilelore/gen.h>

static bool is_rock(const tlr_world *world, tlr_cell cell) {
    return tlr_world_blocks(world, cell) != 0;
}

/* Returns how many cells are open. */
static uint32_t check_connected(const tlr_world *world) {
    tlr_cell first = 0;
    while (first < tlr_world_cell_count(world) && is_rock(world, first)) first++;
    assert_true(first < tlr_world_cell_count(world));
    uint32_t *steps = steps_from(world, &first, 1, is_rock), open = 0;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        assert_int_equal(tlr_world_blocks(world, cell),
                         steps[cell] == UINT32_MAX ? TLR_BLOCKS_BOTH : 0);
        open += !is_rock(world, cell);
    }
    free(steps);
    return open;
}

static void check_rim_is_rock(const tlr_world *world) {
    const tlr_surface *surface = tlr_world_surface(world);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            assert_true(is_rock(world, cell) ||
                        tlr_surface_step(surface, cell, slot).cell != TLR_NO_CELL);
        }
    }
}

static void every_shape_is_connected_and_pinned(void **state) {
    (void)state;
    uint64_t digest = 0;
    for (size_t shape = 0; shape < ROOMY_SHAPES; shape++) {
        tlr_world_def def = roomy_shape(shape);
        tlr_world *world = make_world(&def);
        tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
        for (; options.seed < 6; options.seed++) {
            options.style = options.seed % 2 ? TLR_DUNGEON_ROOMS : TLR_DUNGEON_CAVES;
            assert_ok(tlr_generate_dungeon(world, &options));
            assert_in_range(check_connected(world) * 100 / tlr_world_cell_count(world), 20, 60);
            check_rim_is_rock(world);
            digest = digest * 31 + file_digest(world);
        }
        tlr_world_destroy(world);
    }
    assert_int_equal(digest, UINT64_C(0x2d70e7ec796d12a5));
}

static void small_worlds_and_levels_are_connected(void **state) {
    (void)state;
    rng random = {3};
    for (int round = 0; round < 600; round++) {
        tlr_world_def def = random_flat_def(&random, 24);
        if (round % 4 == 0) def.shape = TLR_RECTANGLE, def.width = 1 + round % 3, def.levels = 3;
        tlr_world *world = make_world(&def);
        tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
        options.seed = (uint64_t)round, options.style = (tlr_dungeon_style)rng_below(&random, 2);
        options.open_percent = rng_below(&random, 101),
        options.loop_percent = rng_below(&random, 101);
        options.min_room = 1 + rng_below(&random, 9);
        assert_ok(tlr_generate_dungeon(world, &options));
        check_connected(world);
        tlr_world_destroy(world);
    }
}

static void rooms_on_squares_are_rectangles_of_the_given_size(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(60, 40);
    tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
    options.style = TLR_DUNGEON_ROOMS, options.min_room = options.max_room = 4;
    assert_ok(tlr_generate_dungeon(world, &options));
    tlr_layer rooms = tlr_world_find_layer(world, "room");
    uint32_t corners = 0;
    for (tlr_cell cell = 61; cell < 2400; cell++) {
        int32_t room = tlr_world_value(world, rooms, cell);
        if (!room || tlr_world_value(world, rooms, cell - 1) ||
            tlr_world_value(world, rooms, cell - 60))
            continue;
        for (tlr_cell i = 0; i < 16; i++)
            assert_int_equal(tlr_world_value(world, rooms, cell + i / 4 * 60 + i % 4), room);
        corners++;
    }
    assert_true(corners > 20);
    assert_int_equal(tlr_world_count_in_layer(world, rooms), corners * 16);

    options.max_room = 3;
    assert_int_equal(tlr_generate_dungeon(world, &options), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "largest room must be from 4 to 64");
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_is_connected_and_pinned),
        cmocka_unit_test(small_worlds_and_levels_are_connected),
        cmocka_unit_test(rooms_on_squares_are_rectangles_of_the_given_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
