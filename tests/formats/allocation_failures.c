/*
 * Fails each allocation of the readers, the writers and the pictures in turn. The linker sends
 * tilelore's own calls of malloc() and its kin here. A sanitizer finds any leak.
 */
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/draw.h>
#include <tilelore/threads.h>

#include "support/loading.h"

static size_t allocations_left; /* until one fails; 0 for never */

static bool is_refused(void) {
    if (!allocations_left || --allocations_left) return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return is_refused() ? NULL : __real_##name arguments;                                      \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

/* A job makes its calls between start_failing() and stop_failing(), and gives a digest of what came
 * of them. */
typedef tlr_status job_fn(const char *path, const tlr_world *world, uint64_t *digest);

static size_t failing_allocation;
static bool was_refused;

static void start_failing(void) {
    allocations_left = failing_allocation;
}

static void stop_failing(void) {
    was_refused = failing_allocation && !allocations_left;
    allocations_left = 0;
}

static void fail_each_allocation(job_fn *job, const char *given, const tlr_world *world) {
    char path[512];
    (void)snprintf(path, sizeof path, "%s", given);
    uint64_t expected = 0;
    failing_allocation = 0;
    tlr_status normal = job(path, world, &expected);
    do {
        uint64_t digest = expected;
        failing_allocation++;
        tlr_status status = job(path, world, &digest);
        if ((status != normal && status != TLR_ERROR_MEMORY) || digest != expected)
            fail_msg("%s, allocation %zu: %s", path, failing_allocation, tlr_status_text(status));
    } while (was_refused);
    assert_true(failing_allocation > 1);
}

static uint64_t digest_of_file(const char *path) {
    void *bytes;
    size_t size;
    assert_ok(tlr_load_bytes(path, &bytes, &size, NULL));
    uint64_t digest = bytes_digest(bytes, size);
    free(bytes);
    return digest;
}

static tlr_status read_world(const char *path, const tlr_world *unused, uint64_t *digest) {
    (void)unused;
    const tlr_file_details *details = NULL;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.details = &details;
    tlr_world *world;
    start_failing();
    tlr_status status = tlr_load(path, &options, &world);
    stop_failing();
    assert_true((status == TLR_OK) == (world != NULL));
    if (world) *digest = file_digest(world) + details->note_count;
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
    return status;
}

static tlr_status read_trips(const char *path, const tlr_world *world, uint64_t *digest) {
    const tlr_scenario *scenario;
    start_failing();
    tlr_status status = tlr_scenario_load(path, world, &scenario, NULL);
    stop_failing();
    if (scenario) *digest = scenario->count;
    tlr_scenario_destroy(scenario);
    return status;
}

static tlr_status write_world(const char *path, const tlr_world *world, uint64_t *digest) {
    const tlr_file_details *details = NULL;
    tlr_save_options options = TLR_SAVE_OPTIONS;
    options.details = &details;
    start_failing();
    tlr_status status = tlr_save(world, path, &options);
    stop_failing();
    *digest = digest_of_file(path);
    tlr_file_details_destroy(details);
    return status;
}

static void mark(tlr_picture *picture) {
    const tlr_cell cells[] = {0, 1, 2};
    tlr_picture_tint(picture, cells, 3, TLR_INK_SKY);
    tlr_picture_shade(picture, cells, (double[]){0, 1, 2}, 3, TLR_INK_BLUE);
    tlr_picture_light(picture, cells, 3);
    tlr_picture_route(picture, cells, 3, TLR_INK_BLUE);
    tlr_picture_edge(picture, 1, 0, TLR_INK_RED);
    tlr_picture_marker(picture, 0, 'A', TLR_INK_GREEN);
    tlr_picture_label(picture, 2, "camp");
    tlr_picture_caption(picture, "a caption");
    tlr_picture_side_box(picture, (tlr_point){0, 0}, (tlr_point){1, 2}, TLR_INK_GREY, "wall");
}

static tlr_status print(const tlr_picture *picture, const char *path) {
    FILE *file = fopen(path, "w");
    tlr_print_options options = TLR_PRINT_OPTIONS;
    options.colour = true;
    tlr_status status = tlr_picture_print(picture, file, &options);
    assert_int_equal(fclose(file), 0);
    return status;
}

static tlr_status draw(const char *path, const tlr_world *world, uint64_t *digest) {
    tlr_image_options options = TLR_IMAGE_OPTIONS;
    options.size = 64;
    tlr_picture *picture;
    start_failing();
    tlr_status status = tlr_picture_create(world, &picture);
    mark(picture);
    bool is_image = tlr_is_image_path(path);
    if (picture)
        status = is_image ? tlr_picture_save(picture, path, &options) : print(picture, path);
    stop_failing();
    /* cairo numbers the parts of an SVG anew each time. */
    if (!strstr(path, ".svg") && (is_image || status == TLR_OK)) *digest = digest_of_file(path);
    tlr_picture_destroy(picture);
    return status;
}

static tlr_status draw_in_memory(const char *path, const tlr_world *world, uint64_t *digest) {
    (void)path;
    tlr_image_options options = TLR_IMAGE_OPTIONS;
    options.size = 64;
    tlr_picture *picture;
    const char *svg = "";
    start_failing();
    tlr_status status = tlr_picture_create(world, &picture);
    mark(picture);
    if (picture) status = tlr_picture_to_svg(picture, &options, &svg);
    stop_failing();
    if (status == TLR_OK) *digest = bytes_digest(svg, strlen(svg));
    tlr_picture_destroy(picture);
    return status;
}

static tlr_status start_threads(const char *path, const tlr_world *world, uint64_t *digest) {
    (void)path, (void)world;
    tlr_threads *threads;
    start_failing();
    tlr_status status = tlr_threads_create(3, &threads, NULL);
    stop_failing();
    if (threads) *digest = tlr_threads_jobs(threads)->workers;
    tlr_threads_destroy(threads);
    return status;
}

/* The fuzzer's seeds lie in folders named for their formats. */
static void check_fuzz_seeds(const char *extension) {
    char text[512];
    (void)snprintf(text, sizeof text, TESTS_FOLDER "/fuzz/inputs/%s/*", extension + 1);
    glob_t found = {0};
    (void)glob(text, 0, NULL, &found);
    (void)snprintf(text, sizeof text, "seed%s", extension);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        void *bytes;
        size_t size;
        assert_ok(tlr_load_bytes(found.gl_pathv[i], &bytes, &size, NULL));
        fail_each_allocation(read_world, scratch_write(text, bytes, size), NULL);
        free(bytes);
    }
    globfree(&found);
}

static void formats(void **state) {
    (void)state;
    tlr_world *world = load(TESTS_FOLDER "/../examples/maps/keep.txt");
    fail_each_allocation(read_trips, TESTS_FOLDER "/../examples/maps/keep.scen", world);
    fail_each_allocation(read_world, TESTS_FOLDER "/../examples/maps/village.tmx", NULL);
    fail_each_allocation(read_world, "klein:width=6,height=4", NULL);
    tlr_world_destroy(world);
    world = world_from_text("..#\n#..\n");
    for (size_t i = 0; tlr_format_at(i); i++) {
        const tlr_format *format = tlr_format_at(i);
        check_fuzz_seeds(format->extension);
        if (!format->writable) continue;
        char name[32];
        (void)snprintf(name, sizeof name, "saved%s", format->extension);
        fail_each_allocation(write_world, scratch_path(name), world);
        fail_each_allocation(read_world, scratch_path(name), NULL);
    }
    tlr_world_destroy(world);
}

static void pictures(void **state) {
    (void)state;
    const char *sources[] = {"rectangle:width=4,height=3", "sphere:radius=2,pattern=hex"};
    const char *names[] = {"drawn.png", "drawn.svg", "printed"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        tlr_world *world = load(sources[i]);
        for (size_t j = 0; j < COUNT_OF(names); j++)
            fail_each_allocation(draw, scratch_path(names[j]), world);
        fail_each_allocation(draw_in_memory, "SVG", world);
        tlr_world_destroy(world);
    }
    fail_each_allocation(read_world, scratch_path("drawn.png"), NULL);
}

static void threads(void **state) {
    (void)state;
    fail_each_allocation(start_threads, "threads", NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(formats), cmocka_unit_test(pictures),
                                       cmocka_unit_test(threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
