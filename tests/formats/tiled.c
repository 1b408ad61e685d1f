/* What a program gets of a Tiled map besides its world. */
#include "support/scratch.h"

#include <math.h>

#include <tilelore/io_tiled.h>

#define VILLAGE TESTS_FOLDER "/../examples/maps/village.tmx"

static tlr_error error;

static tlr_status load(const tlr_tiled_options *tiled, const tlr_allocator *allocator,
                       tlr_file_details **details) {
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error, options.details = details;
    options.tiled = tiled, options.allocator = allocator;
    tlr_world *world;
    tlr_status status = tlr_load(VILLAGE, &options, &world);
    tlr_world_destroy(world);
    return status;
}

static void the_map_outlives_its_world(void **state) {
    (void)state;
    tlr_file_details *details;
    assert_ok(load(NULL, NULL, &details));
    const tlr_tiled_map *map = details->tiled;
    const tlr_tiled_tile *mud =
        tlr_tiled_find_tile(map, map->layers[0]->chunks[0].gids[5 * 16 + 7]);
    assert_string_equal(mud->class_name, "mud");
    assert_ptr_equal(tlr_tiled_find_tile(map, 2 | TLR_TILED_FLIPS), mud);
    assert_null(tlr_tiled_find_tile(map, 0));
    assert_true(tlr_tiled_find_property(&mud->properties, "Cost")->number == 3);
    assert_null(tlr_tiled_find_property(&mud->properties, "cos"));

    const tlr_tiled_object *well = tlr_tiled_find_object(map, "well");
    assert_true(fabs(well->point.x - 9) + fabs(well->point.y - 3) < 1e-6);
    assert_true(fabs(well->size.x - 2) + fabs(well->size.y - 2) < 1e-6);
    tlr_cell cells[] = {0, 0, 0, 0};
    size_t count;
    assert_ok(tlr_tiled_footprint(map, well, cells, 3, &count));
    assert_int_equal(count, 4);
    assert_memory_equal(cells, ((tlr_cell[]){40, 41, 56, 0}), sizeof cells);
    assert_int_equal(tlr_tiled_footprint(map, NULL, cells, 3, &count), TLR_ERROR_ARGUMENT);
    tlr_file_details_destroy(details);
}

static void bad_options_are_errors(void **state) {
    (void)state;
    const tlr_tiled_rule bad[] = {{TLR_TILED_SOLID, NULL, 0},
                                  {(tlr_tiled_effect)99, "a", 0},
                                  {TLR_TILED_SOLID, "layer:", 0},
                                  {TLR_TILED_COSTLY, "Ground", NAN}};
    tlr_tiled_options tiled = TLR_TILED_OPTIONS;
    tiled.subdivide = 0;
    assert_int_equal(load(&tiled, NULL, NULL), TLR_ERROR_ARGUMENT);
    tiled.subdivide = 1, tiled.rule_count = 1;
    for (tiled.rules = bad; tiled.rules < bad + COUNT_OF(bad); tiled.rules++)
        assert_int_equal(load(&tiled, NULL, NULL), TLR_ERROR_ARGUMENT);
    tiled.rule_count = TLR_TILED_MAX_RULES + 1;
    assert_int_equal(load(&tiled, NULL, NULL), TLR_ERROR_LIMIT);

    tlr_file_details *details;
    tiled.rules = &(tlr_tiled_rule){TLR_TILED_SOLID, "Lava", 0}, tiled.rule_count = 1;
    assert_ok(load(&tiled, NULL, &details));
    assert_mentions(details->notes[0], "no tile or object matches \"Lava\"");
    tlr_file_details_destroy(details);
}

static void a_failed_allocation_leaves_nothing(void **state) {
    (void)state;
    counting_allocator counter;
    tlr_status status = TLR_ERROR_MEMORY;
    for (size_t failing = 1; status == TLR_ERROR_MEMORY; failing++) {
        counting_allocator_init(&counter);
        counter.fail_from = failing;
        status = load(NULL, &counter.hook, NULL);
        assert_int_equal(counter.live_blocks, 0);
    }
    assert_ok(status);
    assert_true(counter.fail_from > 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_map_outlives_its_world),
                                       cmocka_unit_test(bad_options_are_errors),
                                       cmocka_unit_test(a_failed_allocation_leaves_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
