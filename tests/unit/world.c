#include <tilelore/world_features.h>

#include "support/layers.h"
#include "world/links.h"
#include "world/objects.h"
#include "world/walls.h"

#include <math.h>
#include <stdio.h>
#include <tilelore/gen.h>
#include <tilelore/world_rings.h>

static void check_bit_rows(const tlr_world *world, tlri_wall_kind kind) {
    const tlr_surface_info *info = tlr_surface_describe(world->surface);
    const tlri_walls *walls = &world->walls[kind];
    uint32_t count = 0;
    for (int32_t level = 0; level < info->levels; level++) {
        for (int32_t y = -1; y <= info->height; y++) {
            for (int32_t x = -1; x <= info->width; x++) {
                tlr_cell cell = tlr_surface_cell_at(world->surface, x, y, level);
                bool wall = tlr_world_blocks(world, cell) >> kind & 1;
                count += wall && cell != TLR_NO_CELL;
                assert_int_equal(tlri_row_bit(tlri_bitgrid_row(&walls->rows, y, level), x), wall);
                assert_int_equal(tlri_row_bit(tlri_bitgrid_row(&walls->columns, x, level), y),
                                 wall);
            }
        }
    }
    assert_int_equal(tlr_world_count_in_layer(world, kind), count);
}

static void bit_rows_follow_bulk_and_single_edits(void **state) {
    (void)state;
    static const int32_t sides[] = {1, 7, 8, 31, 32, 63, 64, 65, 128, 129};
    static uint8_t walls[2 * 129 * 129];
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(sides) * COUNT_OF(sides); i++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = sides[i % COUNT_OF(sides)], def.height = sides[i / COUNT_OF(sides)];
        def.levels = 2;
        tlr_world *world = make_world(&def);
        uint32_t count = tlr_world_cell_count(world);
        for (tlr_cell cell = 0; cell < count; cell++)
            walls[cell] = !cell || rng_percent(&random, 40) ? (uint8_t)(1 + cell % 255) : 0;
        assert_ok(tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, walls, 0, 0));
        for (int edit = 0; edit < 3; edit++) {
            assert_ok(tlr_world_set_blocks(world, rng_below(&random, count), (uint32_t)edit));
        }
        check_bit_rows(world, TLRI_MOVE);
        check_bit_rows(world, TLRI_SIGHT);
        assert_ok(tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, walls, 0, 0));
        check_bit_rows(world, TLRI_MOVE);
        for (tlr_cell cell = 0; cell < count; cell++) {
            assert_int_equal(tlr_world_blocks(world, cell) & TLR_BLOCKS_MOVE, walls[cell] != 0);
        }
        tlr_world_destroy(world);
    }
}

static void layers_come_from_a_games_own_structs(void **state) {
    (void)state;
    struct tile {
        float cost;
        int16_t height;
    } by_column[3][2] = {{{1, -4}, {2, 0}}, {{1.0F / 3, 9}, {4, 0}}, {{5, 0}, {6, 300}}};
    const ptrdiff_t across = sizeof by_column[0], down = sizeof by_column[0][0];
    tlr_world *world = make_rectangle(3, 2);
    assert_ok(
        tlr_world_set_layer(world, TLR_LAYER_COST, TLR_F32, &by_column[0][0].cost, across, down));
    assert_ok(tlr_world_set_layer(world, TLR_LAYER_ELEVATION, TLR_I16, &by_column[0][0].height,
                                  across, down));
    assert_true(tlr_world_cost(world, 1) == 1.0 / 3);
    assert_int_equal(tlr_world_count_in_layer(world, TLR_LAYER_COST), 5);

    int32_t heights[6];
    uint8_t bytes[6];
    assert_ok(tlr_world_get_layer(world, TLR_LAYER_ELEVATION, TLR_I32, heights, 0, 0));
    assert_memory_equal(heights, ((int32_t[]){-4, 9, 0, 0, 0, 300}), sizeof heights);
    assert_int_equal(tlr_world_get_layer(world, TLR_LAYER_ELEVATION, TLR_U8, bytes, 0, 0),
                     TLR_ERROR_LIMIT);

    uint64_t before = world_digest(world);
    const double costs[6] = {7, 7, 7, 7, 0, 7};
    assert_int_equal(tlr_world_set_layer(world, TLR_LAYER_COST, TLR_F64, costs, 0, 0),
                     TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "column 1 of row 1 is 0");
    assert_true(world_digest(world) == before);
    tlr_world_destroy(world);
}

static void the_range_of_costs_forgets_old_edits(void **state) {
    (void)state;
    rng random = {2};
    tlr_world *world = make_rectangle(47, 45);
    for (int edit = 0; edit < 400; edit++) {
        tlr_cell cell = rng_below(&random, 6) * 422 + 4;
        assert_ok(tlr_world_set_cost(world, cell, rng_between(&random, 1, 12) / 4.0));
        tlri_min_max range = {INT32_MAX, 0};
        for (cell = 0; cell < 47 * 45; cell++) {
            range.least = TLRI_MIN(range.least, tlri_factor(world, cell));
            range.most = TLRI_MAX(range.most, tlri_factor(world, cell));
        }
        assert_memory_equal(&world->cost_range, &range, sizeof range);
    }
    tlr_world_destroy(world);
}

static void links_are_listed_from_both_ends(void **state) {
    (void)state;
    rng random = {3};
    bool linked[6][6] = {0};
    tlr_world *world = make_rectangle(3, 2);
    for (int edit = 0; edit < 3000; edit++) {
        tlr_cell from = rng_below(&random, 6), to = (from + 1 + rng_below(&random, 5)) % 6;
        linked[from][to] = rng_percent(&random, 40);
        assert_ok(linked[from][to] ? tlr_world_set_link(world, from, to, 2)
                                   : tlr_world_remove_link(world, from, to));
        for (tlri_step_direction way = TLRI_OUT; way <= TLRI_IN; way++) {
            const tlri_link *link = tlri_first_link(world, to, way);
            for (tlr_cell other = 0; other < 6; other++) {
                if (!(way == TLRI_OUT ? linked[to][other] : linked[other][to])) continue;
                assert_true(link && link->ends[!way] == other);
                if (link) link = tlri_next_link(world, link, way);
            }
            assert_null(link);
        }
    }
    tlr_world_destroy(world);
}

static void objects_leave_the_ground_as_the_game_last_set_it(void **state) {
    (void)state;
    tlr_world *world = world_from_text("#..\n");
    assert_true(tlri_objects_reserve(world, 3));
    for (tlr_cell cell = 0; cell < 3; cell++) tlri_object_enter(world, cell, TLR_BLOCKS_BOTH, 1);
    tlri_object_enter(world, 2, TLR_BLOCKS_SIGHT, 2);
    assert_ok(tlr_world_set_blocks(world, 1, TLR_BLOCKS_SIGHT));
    assert_ok(
        tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, (uint8_t[]){0, 0, 1}, 0, 0));
    assert_int_equal(tlr_world_count_in_layer(world, TLR_LAYER_BLOCKS_MOVE), 3);
    for (tlr_cell cell = 0; cell < 3; cell++) tlri_object_leave(world, cell, TLR_BLOCKS_BOTH, 1);
    assert_int_equal(tlr_world_blocks(world, 0), TLR_BLOCKS_SIGHT);
    assert_int_equal(tlr_world_blocks(world, 1), TLR_BLOCKS_SIGHT);
    assert_int_equal(tlr_world_blocks(world, 2), TLR_BLOCKS_BOTH);
    tlr_world_destroy(world);
}

static void a_memory_takes_the_legend_and_the_height_rule_that_it_lacks(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(2, 2), *memory = make_rectangle(2, 2);
    assert_ok(tlr_world_define_terrain(world, 1, "sea", TLR_TERRAIN_WATER));
    assert_ok(tlr_world_define_terrain(world, 2, "grass", 0));
    assert_ok(tlr_world_define_terrain(memory, 2, "unexplored", 0));
    for (tlr_height_rule rule = TLR_HEIGHTS_TABLETOP; rule != TLR_HEIGHTS_IGNORED; rule--) {
        assert_ok(tlr_world_set_height_rule(world, rule));
        assert_ok(tlr_world_copy_cells(memory, world, (tlr_cell[]){0}, 1));
        assert_int_equal(tlr_world_height_rule(memory), TLR_HEIGHTS_TABLETOP);
    }
    assert_string_equal(tlr_world_terrain_name(memory, 1), "sea");
    assert_int_equal(tlr_world_terrain_flags(memory, 1), TLR_TERRAIN_WATER);
    assert_string_equal(tlr_world_terrain_name(memory, 2), "unexplored");
    tlr_world_destroy(world);
    tlr_world_destroy(memory);
}

static void a_float_array_rounds_no_whole_number(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(1, 1);
    tlr_layer owner;
    float value;
    assert_ok(tlr_world_add_layer(world, "owner", &owner));
    assert_ok(tlr_world_set_value(world, owner, 0, 1 << 24));
    assert_ok(tlr_world_get_layer(world, owner, TLR_F32, &value, 0, 0));
    assert_ok(tlr_world_set_value(world, owner, 0, (1 << 24) + 1));
    assert_int_equal(tlr_world_get_layer(world, owner, TLR_F32, &value, 0, 0), TLR_ERROR_LIMIT);
    tlr_world_destroy(world);
}

static void a_memory_holds_just_the_cells_that_were_copied(void **state) {
    (void)state;
    rng random = {4};
    for (int trial = 0; trial < 100; trial++) {
        tlr_world_def def = random_flat_def(&random, 6);
        tlr_world *world = make_world(&def), *memory = make_world(&def), *clone = NULL;
        for (int edit = 0; edit < 2 * trial; edit++) {
            assert_ok(edit_any_layer(world, &random));
            if (edit % 2) assert_ok(edit_any_layer(memory, &random));
        }
        assert_ok(tlr_world_clone(world, &clone));
        assert_true(world_digest(clone) == world_digest(world));

        /* Cell 0 is next to neither, so it shares no edge with them. */
        tlr_cell seen[] = {tlr_cell_at(world, 2, 2), tlr_cell_at(world, 2, 2) + 1};
        uint64_t unseen = cell_digest(memory, 0);
        for (tlr_layer layer = TLR_LAYER_FIRST_NAMED; tlr_world_layer_name(memory, layer);
             layer++) {
            assert_ok(tlr_world_add_layer(clone, tlr_world_layer_name(memory, layer), NULL));
        }
        assert_ok(tlr_world_copy_cells(memory, clone, seen, 2));
        assert_true(cell_digest(memory, seen[0]) == cell_digest(world, seen[0]));
        assert_true(cell_digest(memory, seen[1]) == cell_digest(world, seen[1]));
        assert_true(cell_digest(memory, 0) == unseen);
        tlr_world_destroy(world);
        tlr_world_destroy(memory);
        tlr_world_destroy(clone);
    }
}

static void a_failed_allocation_changes_nothing(void **state) {
    (void)state;
    rng random = {5};
    counting_allocator counter;
    counting_allocator_init(&counter);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 4, def.allocator = &counter.hook;
    tlr_world *world = make_world(&def), *memory = make_world(&def), *clone = NULL;
    const tlr_cell all[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    size_t failures = 0;
    for (int step = 0; step < 302; step++) {
        uint64_t before = world_digest(world) + world_digest(memory);
        rng replay = random;
        for (size_t allowed = 1;; allowed++, failures++) {
            counter.fail_from = counter.calls + allowed;
            random = replay;
            tlr_status status = step < 300    ? edit_any_layer(world, &random)
                                : step == 300 ? tlr_world_copy_cells(memory, world, all, 16)
                                              : tlr_world_clone(world, &clone);
            if (status >= 0) break;
            assert_int_equal(status, TLR_ERROR_MEMORY);
            assert_true(world_digest(world) + world_digest(memory) == before);
        }
    }
    assert_true(failures > 40);
    tlr_world_destroy(world);
    tlr_world_destroy(memory);
    tlr_world_destroy(clone);
    assert_int_equal(counter.live_blocks, 0);
}

static void bad_edits_name_their_cause(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(4, 4), *other = make_rectangle(2, 8);
    assert_int_equal(tlr_world_set_blocks(world, 16, 1), TLR_ERROR_OFF_MAP);
    assert_mentions(tlr_world_error(world), "the last cell is 15");
    assert_int_equal(tlr_world_set_cost(world, 0, 0), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "the cost is 0");
    assert_int_equal(tlr_world_set_cost(world, 0, NAN), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_world_set_edge_blocks(world, 0, 4, 1), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "no slot 4");
    assert_int_equal(tlr_world_set_link(world, 0, 99, 1), TLR_ERROR_OFF_MAP);
    assert_mentions(tlr_world_error(world), "the end of the link");
    assert_int_equal(tlr_world_copy_cells(world, other, (tlr_cell[]){0}, 1), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "same surface");
    assert_int_equal(tlr_world_set_blocks(NULL, 0, 1), TLR_ERROR_ARGUMENT);
    tlr_world_destroy(world);
    tlr_world_destroy(other);
}

static void a_query_outlives_its_world(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(13, 10);
    tlr_query *query = make_query(world);
    tlr_world_destroy(world);
    const tlr_rings *disc;
    assert_ok(tlr_find_disc(query, 0, 1, &disc));
    assert_int_equal(disc->count, 3);
    tlr_query_destroy(query);
}

static void no_edit_passes_the_limit_on_named_layers(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(9, 9), *source = make_rectangle(9, 9);
    for (int i = 1; i < TLR_MAX_NAMED_LAYERS; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        assert_ok(tlr_world_add_layer(world, name, NULL));
    }
    assert_int_equal(tlr_generate_world(world, NULL), TLR_ERROR_LIMIT);
    assert_mentions(tlr_world_error(world), "1024 named layers");
    assert_ok(tlr_world_add_layer(source, "1", NULL));
    assert_ok(tlr_world_add_layer(source, "the last", NULL));
    assert_ok(tlr_world_copy_cells(world, source, (tlr_cell[]){0}, 1));

    uint64_t full = file_digest(world);
    tlr_dungeon_options rooms = TLR_DUNGEON_OPTIONS;
    rooms.style = TLR_DUNGEON_ROOMS;
    assert_ok(tlr_world_add_layer(source, "one more", NULL));
    assert_int_equal(tlr_world_copy_cells(world, source, (tlr_cell[]){0}, 1), TLR_ERROR_LIMIT);
    assert_int_equal(tlr_world_add_layer(world, "one more", NULL), TLR_ERROR_LIMIT);
    assert_int_equal(tlr_generate_dungeon(world, &rooms), TLR_ERROR_LIMIT);
    assert_int_equal(file_digest(world), full);
    assert_ok(tlr_generate_dungeon(world, NULL));
    tlr_world_destroy(world);
    tlr_world_destroy(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bit_rows_follow_bulk_and_single_edits),
        cmocka_unit_test(layers_come_from_a_games_own_structs),
        cmocka_unit_test(the_range_of_costs_forgets_old_edits),
        cmocka_unit_test(links_are_listed_from_both_ends),
        cmocka_unit_test(objects_leave_the_ground_as_the_game_last_set_it),
        cmocka_unit_test(a_memory_takes_the_legend_and_the_height_rule_that_it_lacks),
        cmocka_unit_test(a_float_array_rounds_no_whole_number),
        cmocka_unit_test(a_memory_holds_just_the_cells_that_were_copied),
        cmocka_unit_test(a_failed_allocation_changes_nothing),
        cmocka_unit_test(bad_edits_name_their_cause),
        cmocka_unit_test(a_query_outlives_its_world),
        cmocka_unit_test(no_edit_passes_the_limit_on_named_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
