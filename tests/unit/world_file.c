#include "base/bytes.h"
#include "support/layers.h"

#include <stdlib.h>
#include <string.h>
#include <tilelore/world_file.h>

static tlr_world *busy_world(rng *random, int32_t longest_side, int edits) {
    tlr_world_def def = random_flat_def(random, longest_side);
    tlr_world *world = make_world(&def);
    assert_ok(tlr_world_set_origin(world, -16, edits));
    for (int edit = 0; edit < edits; edit++) assert_ok(edit_any_layer(world, random));
    return world;
}

static void worlds_come_back_whole_and_save_the_same(void **state) {
    (void)state;
    rng random = {1};
    for (int trial = 0; trial < 200; trial++) {
        tlr_world *world = busy_world(&random, trial % 2 ? 8 : 32, trial * 3), *loaded = NULL;
        size_t size, second_size;
        uint8_t *bytes = saved_bytes(world, &size);
        assert_ok(tlr_world_load(bytes, size, NULL, &loaded));
        assert_true(world_digest(loaded) == world_digest(world));
        uint8_t *second = saved_bytes(loaded, &second_size);
        assert_int_equal(second_size, size);
        assert_memory_equal(second, bytes, size);
        assert_int_equal(tlr_world_save(world, second, size - 1, &size), TLR_ERROR_LIMIT);
        free(bytes);
        free(second);
        tlr_world_destroy(world);
        tlr_world_destroy(loaded);
    }
}

static void a_large_plain_world_is_a_small_file(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(1000, 1000);
    for (int32_t x = 100; x < 900; x++) {
        assert_ok(tlr_world_set_blocks(world, tlr_cell_at(world, x, 500), TLR_BLOCKS_BOTH));
        assert_ok(tlr_world_set_cost(world, tlr_cell_at(world, x, 7), 0.5));
    }
    size_t size;
    assert_ok(tlr_world_save(world, NULL, 0, &size));
    assert_in_range(size, 32, 160);
    tlr_world_destroy(world);
}

static void assert_refused(const uint8_t *bytes, size_t size, const char *cause) {
    tlr_error error;
    tlr_world_load_options options = TLR_WORLD_LOAD_OPTIONS;
    options.error = &error;
    tlr_world *world;
    assert_int_equal(tlr_world_load(bytes, size, &options, &world), TLR_ERROR_FORMAT);
    assert_null(world);
    assert_mentions(error.message, cause);
}

static void every_cut_and_every_changed_bit_is_refused(void **state) {
    (void)state;
    rng random = {2};
    tlr_world *world = busy_world(&random, 6, 100);
    size_t size;
    uint8_t *bytes = saved_bytes(world, &size);
    for (size_t kept = 1; kept < size; kept++) assert_refused(bytes, kept, "truncated");
    for (size_t bit = 0; bit < size * 8; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        assert_refused(bytes, size, "world file");
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    free(bytes);
    tlr_world_destroy(world);
}

static void seal(uint8_t *bytes, size_t size) {
    uint64_t checksum = tlri_checksum(bytes, size - 8);
    memcpy(bytes + size - 8, &checksum, 8);
}

static uint8_t *find_tag(uint8_t *bytes, const char *tag) {
    while (memcmp(bytes, tag, 4) != 0) bytes++;
    return bytes;
}

static void nonsense_under_a_right_checksum_loads_or_is_refused(void **state) {
    (void)state;
    rng random = {3};
    tlr_world *world = busy_world(&random, 6, 100);
    size_t size, refusals = 0;
    uint8_t *bytes = saved_bytes(world, &size);
    uint32_t first = (uint32_t)(find_tag(bytes, "WALL") - bytes);
    for (int trial = 0; trial < 5000; trial++) {
        uint8_t *byte = bytes + first + rng_below(&random, (uint32_t)size - 8 - first), old = *byte;
        *byte = (uint8_t)rng_below(&random, 256);
        seal(bytes, size);
        tlr_world *loaded;
        tlr_status status = tlr_world_load(bytes, size, NULL, &loaded);
        assert_int_equal(status, loaded ? TLR_OK : TLR_ERROR_FORMAT);
        refusals += !loaded;
        tlr_world_destroy(loaded);
        *byte = old;
    }
    assert_in_range(refusals, 1000, 4999);
    free(bytes);
    tlr_world_destroy(world);
}

static void a_later_section_is_skipped_only_if_it_says_so(void **state) {
    (void)state;
    tlr_world *world = world_from_text(".#\n"), *loaded = NULL;
    size_t size;
    uint8_t *bytes = saved_bytes(world, &size), *tag = find_tag(bytes, "WALL");
    tag[0] = 'H';
    seal(bytes, size);
    assert_refused(bytes, size, "section HALL, which needs a newer tilelore");
    tag[0] = 'h';
    seal(bytes, size);
    assert_ok(tlr_world_load(bytes, size, NULL, &loaded));
    assert_int_equal(tlr_world_blocks(loaded, 1), 0);
    free(bytes);
    tlr_world_destroy(world);
    tlr_world_destroy(loaded);
}

static void loading_keeps_to_its_limits_and_leaks_nothing(void **state) {
    (void)state;
    rng random = {4};
    tlr_world *world = busy_world(&random, 6, 200), *loaded = NULL;
    size_t size;
    uint8_t *bytes = saved_bytes(world, &size);
    counting_allocator counter;
    counting_allocator_init(&counter);
    tlr_world_load_options options = TLR_WORLD_LOAD_OPTIONS;
    options.allocator = &counter.hook;
    options.max_cells = 15;
    assert_int_equal(tlr_world_load(bytes, size, &options, &loaded), TLR_ERROR_LIMIT);
    assert_int_equal(counter.calls, 0);
    options.max_cells = TLR_MAX_CELLS;
    while (!loaded) {
        assert_int_equal(counter.live_blocks, 0);
        counter.calls = 0, counter.fail_from++;
        tlr_status status = tlr_world_load(bytes, size, &options, &loaded);
        assert_int_equal(status, loaded ? TLR_OK : TLR_ERROR_MEMORY);
    }
    free(bytes);
    tlr_world_destroy(world);
    tlr_world_destroy(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_come_back_whole_and_save_the_same),
        cmocka_unit_test(a_large_plain_world_is_a_small_file),
        cmocka_unit_test(every_cut_and_every_changed_bit_is_refused),
        cmocka_unit_test(nonsense_under_a_right_checksum_loads_or_is_refused),
        cmocka_unit_test(a_later_section_is_skipped_only_if_it_says_so),
        cmocka_unit_test(loading_keeps_to_its_limits_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
