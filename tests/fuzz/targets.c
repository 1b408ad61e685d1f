#include "fuzz/targets.h"

#include <ctype.h>
#include <glob.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/io.h>
#include <tilelore/sight_fov.h>
#include <tilelore/view.h>
#include <tilelore/world_file.h>

#include "oracles/paths.h"

static const fuzz_target targets[] = {
    {"txt", true, fuzz_txt, NULL},
    {"map", true, fuzz_map, NULL},
    {"scen", true, fuzz_scen, NULL},
    {"graph", true, fuzz_graph, NULL},
    {"obj", true, fuzz_obj, NULL},
    {"board", true, fuzz_board, NULL},
    {"csv", true, fuzz_csv, NULL},
    {"png", false, fuzz_png, seed_png},
    {"sav", true, fuzz_sav, NULL},
    {"tmx", true, fuzz_tmx, NULL},
    {"tmj", true, fuzz_tmj, NULL},
    {"world", true, fuzz_world, NULL},
    {"ldtk", true, fuzz_ldtk, NULL},
    {"shape", true, fuzz_shape, seed_shape},
    {"words", true, fuzz_words, seed_words},
    {"tlw", false, fuzz_tlw, seed_tlw},
    {"index", false, fuzz_index, seed_index},
    {"saved_game", false, fuzz_saved_game, seed_saved_game},
    {"fog_and_light", false, fuzz_fog_and_light, seed_fog_and_light},
    {"crowd", false, fuzz_crowd, seed_crowd},
    {"calls", false, fuzz_calls, seed_calls},
    {"scenes", false, fuzz_scenes, seed_calls},
};

const fuzz_target *fuzz_target_at(size_t index) {
    return index < COUNT_OF(targets) ? &targets[index] : NULL;
}

void for_each_input(const fuzz_target *target, input_taker *take) {
    if (target->make_seeds) target->make_seeds(take);
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/fuzz/inputs/%s/*", TESTS_FOLDER, target->name);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) {
        assert_non_null(target->make_seeds);
        return;
    }
    for (size_t i = 0; i < found.gl_pathc; i++) {
        void *bytes;
        size_t size;
        assert_ok(tlr_load_bytes(found.gl_pathv[i], &bytes, &size, NULL));
        take(bytes, size);
        free(bytes);
    }
    globfree(&found);
}

size_t swap_number(uint8_t *bytes, size_t size, size_t capacity, rng *random) {
    static const char *const numbers[] = {"0",
                                          "1",
                                          "-1",
                                          "2",
                                          "3",
                                          "0.5",
                                          "255",
                                          "256",
                                          "1000",
                                          "16384",
                                          "65535",
                                          "65536",
                                          "1000000",
                                          "16777216",
                                          "268435455",
                                          "1073741824",
                                          "2147483647",
                                          "-2147483648",
                                          "4294967295",
                                          "9223372036854775807",
                                          "-9223372036854775808",
                                          "1e9",
                                          "-1e9",
                                          "1e-9",
                                          "1e308",
                                          "-1e308",
                                          "1e-320",
                                          "nan",
                                          "inf"};
    size_t start = rng_below(random, (uint32_t)size);
    while (start < size && !isdigit(bytes[start])) start++;
    size_t end = start;
    while (end < size && isdigit(bytes[end])) end++;
    while (start && isdigit(bytes[start - 1])) start--;
    const char *number = numbers[rng_below(random, COUNT_OF(numbers))];
    size_t new_end = start + strlen(number);
    if (new_end + size - end > capacity) return size;
    memmove(bytes + new_end, bytes + end, size - end);
    memcpy(bytes + start, number, new_end - start);
    return new_end + size - end;
}

enum { MOST_BYTES = 4 << 20, MOST_CELLS_TO_ASK = 600 };

static size_t bytes_held;
static uint32_t requests_to_refusal;

void refuse_allocation(uint32_t nth) {
    requests_to_refusal = nth;
}

static void *capped_reallocate(void *context, void *block, size_t size) {
    (void)context;
    size_t others = bytes_held - malloc_usable_size(block);
    if (!size) {
        bytes_held = others;
        free(block);
        return NULL;
    }
    if (requests_to_refusal && !--requests_to_refusal) return NULL;
    if (size > MOST_BYTES || others + size > MOST_BYTES) return NULL;
    block = realloc(block, size);
    if (block) bytes_held = others + malloc_usable_size(block);
    return block;
}

const tlr_allocator capped_allocator = {capped_reallocate, NULL};

void check_saving(const tlr_world *world) {
    size_t size, size_again;
    uint8_t *bytes = saved_bytes(world, &size);
    tlr_error error;
    tlr_world_load_options options = TLR_WORLD_LOAD_OPTIONS;
    options.error = &error;
    tlr_world *loaded;
    if (tlr_world_load(bytes, size, &options, &loaded) < 0) fail_msg("%s", error.message);
    uint8_t *again = saved_bytes(loaded, &size_again);
    assert_int_equal(size, size_again);
    assert_true(memcmp(bytes, again, size) == 0);
    assert_int_equal(world_digest(world), world_digest(loaded));
    tlr_world_destroy(loaded);
    free(again);
    free(bytes);
}

static void check_view(const tlr_world *world, tlr_cell centre) {
    tlr_projector *projector;
    if (tlr_projector_create(tlr_world_surface(world), NULL, &projector) < 0) return;
    tlr_view_options options = TLR_VIEW_OPTIONS;
    options.width = options.height = 4;
    const tlr_view *view;
    if (tlr_view_create(projector, centre, &options, &view) >= 0) {
        assert_int_equal(view->tiles[0].cell, centre);
        tlr_view_destroy(view);
    }
    tlr_projector_destroy(projector);
}

void check_world(tlr_world *world, rng *random) {
    uint32_t count = tlr_world_cell_count(world);
    assert_true(count > 0);
    if (count > MOST_CELLS_TO_ASK) return;
    check_saving(world);
    tlr_query *query;
    if (tlr_query_create(world, &query) < 0) return;
    tlr_cell from = rng_below(random, count), to = rng_below(random, count);
    path_rules rules = plain_path_rules(world);
    const tlr_path *path;
    if (tlr_find_path(query, from, to, &rules.options, &path) == TLR_FOUND)
        assert_path_is_legal(&rules, path);
    tlr_status there = tlr_line_of_sight(query, from, to, NULL, NULL);
    tlr_status back = tlr_line_of_sight(query, to, from, NULL, NULL);
    if (there >= 0 && back >= 0) assert_int_equal(there, back);
    const tlr_fov *seen;
    if (tlr_field_of_view(query, from, 4, NULL, &seen) >= 0)
        assert_true(tlr_cell_set_has(seen->set, from));
    tlr_query_destroy(query);
    if (rng_percent(random, 25)) check_view(world, from);
}
