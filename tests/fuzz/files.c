/* The targets that go through tlr_load(). */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/io_host.h>
#include <tilelore/io_tiled.h>

#include "base/bytes.h"
#include "fuzz/targets.h"
#include "support/scratch.h"
#include "support/shapes.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
int __wrap_fsync(int descriptor);
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_realloc(void *block, size_t size);

/* A reader paints a map in memory of its own, and a huge one would rightly take minutes here. */
void *__wrap_calloc(size_t count, size_t size) {
    return size && count > (16 << 20) / size ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return size > 64 << 20 ? NULL : __real_realloc(block, size);
}

/* Waiting for the disk would take most of the time. */
int __wrap_fsync(int descriptor) {
    (void)descriptor;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static char own_folder[64];

/* A Tiled map names other files. Whatever a mutation spells, only the target's own exist. */
static tlr_status read_own_file(void *context, const char *path, tlr_reply *reply) {
    (void)context;
    void *bytes;
    size_t size;
    if (strncmp(path, own_folder, strlen(own_folder)) != 0) return TLR_ERROR_FILE;
    tlr_status status = tlr_load_bytes(path, &bytes, &size, NULL);
    if (status >= 0) status = tlr_reply_write(reply, bytes, size);
    free(bytes);
    return status;
}

/* The folder has a map that a pattern can find, and a project file. */
static tlr_status list_own_files(void *context, const char *path, tlr_reply *reply) {
    static const char names[] = "m1_2.tmx\0in.tiled-project";
    (void)context, (void)path;
    return tlr_reply_write(reply, names, sizeof names);
}

/* A file system may flush a file that is overwritten. */
static const char *write_anew(const char *name, const uint8_t *bytes, size_t size) {
    (void)remove(scratch_path(name));
    return scratch_write(name, bytes, size);
}

static void check_tiled(const tlr_tiled_map *map, const tlr_world *world) {
    for (size_t i = 0; i < map->object_count && i < 8; i++) {
        const tlr_tiled_object *object = map->objects[i];
        assert_true(object->cell == TLR_NO_CELL || object->cell < tlr_world_cell_count(world));
        tlr_cell first = 0;
        size_t count;
        if (tlr_tiled_footprint(map, object, &first, 1, &count) >= 0)
            assert_true(first < tlr_world_cell_count(world));
        (void)tlr_tiled_find_property(&object->properties, "body.mass");
    }
}

/* Whatever a format agrees to write, it must read again. */
static void check_export(const tlr_world *world, rng *random) {
    static const char *const names[] = {"out.txt", "out.map", "out.graph",
                                        "out.obj", "out.tmx", "out.tmj"};
    if (tlr_world_cell_count(world) > 100 || !rng_percent(random, 25)) return;
    const char *path = scratch_path(names[rng_below(random, COUNT_OF(names))]);
    (void)remove(path);
    if (tlr_save(world, path, NULL) < 0) return;
    tlr_error error;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error;
    tlr_world *again;
    if (tlr_load(path, &options, &again) < 0) fail_msg("%s", error.message);
    assert_int_equal(tlr_world_cell_count(again), tlr_world_cell_count(world));
    tlr_world_destroy(again);
}

static bool try_loading(const char *source, tlr_load_options options, rng *random) {
    tlr_error error = {0};
    const tlr_file_details *details;
    options.error = &error;
    options.details = &details;
    options.allocator = &capped_allocator;
    options.host =
        &(tlr_host){sizeof(tlr_host), .read_file = read_own_file, .list_folder = list_own_files};
    tlr_world *world;
    tlr_status status = tlr_load(source, &options, &world);
    if (status < 0) {
        assert_true(!world && !details && *error.message);
        assert_int_equal(error.status, status);
        return false;
    }
    assert_string_equal(error.message, "");
    if (details->tiled) check_tiled(details->tiled, world);
    check_world(world, random);
    check_export(world, random);
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
    return true;
}

static tlr_grid_options random_grid(rng *random) {
    static const double numbers[] = {TLR_GRID_UNSET, TLR_GRID_UNSET, TLR_GRID_UNSET, 0.5, 40, 1e9};
    tlr_grid_options grid = TLR_GRID_OPTIONS;
    grid.meaning = (tlr_grid_meaning)rng_below(random, 3);
    if (rng_percent(random, 30)) grid.shape = (tlr_shape)rng_below(random, 4);
    if (rng_percent(random, 30)) grid.pattern = (tlr_pattern)rng_below(random, 3);
    if (rng_percent(random, 20)) grid.cell_pixels = 2 + rng_below(random, 3);
    grid.invert = rng_percent(random, 20);
    grid.walls_at = numbers[rng_below(random, COUNT_OF(numbers))];
    if (grid.meaning != TLR_GRID_WALLS) grid.scale = numbers[rng_below(random, COUNT_OF(numbers))];
    if (grid.meaning == TLR_GRID_HEIGHTS && rng_percent(random, 50)) grid.sea_level = 3;
    return grid;
}

/* A file that loads is loaded again, with options that its checksum chooses. */
void fuzz_file(const char *name, const uint8_t *bytes, size_t size) {
    static const tlr_tiled_rule rules[] = {{TLR_TILED_COSTLY, "class:mud", 2},
                                           {TLR_TILED_FLOOR, "layer:ground", 0},
                                           {TLR_TILED_OPAQUE, "property:hp=7", 0},
                                           {TLR_TILED_PASSABLE, "shapes", 0}};
    if (!*own_folder) strncpy(own_folder, scratch_path(""), sizeof own_folder - 1);
    rng random = {tlri_checksum(bytes, size)};
    tlr_load_options options = TLR_LOAD_OPTIONS;
    if (!try_loading(write_anew(name, bytes, size), options, &random)) return;

    tlr_grid_options grid = random_grid(&random);
    tlr_tiled_options tiled = TLR_TILED_OPTIONS;
    tiled.rules = rules;
    tiled.rule_count = rng_below(&random, COUNT_OF(rules) + 1);
    tiled.subdivide = rng_between(&random, 1, 3);
    options.tiled =
        strstr(name, ".tm") || strstr(name, ".world") || strstr(name, ".ldtk") ? &tiled : NULL;
    options.grid = options.tiled ? NULL : &grid;
    try_loading(scratch_path(name), options, &random);
}

#define FILE_TARGET(extension)                                                                     \
    void fuzz_##extension(const uint8_t *bytes, size_t size) {                                     \
        fuzz_file("in." #extension, bytes, size);                                                  \
    }

FILE_TARGET(txt)
FILE_TARGET(map)
FILE_TARGET(graph)
FILE_TARGET(obj)
FILE_TARGET(board)
FILE_TARGET(csv)
FILE_TARGET(sav)

/* Form feeds part the file from the `others` that it may name, which are listed last first. */
static void fuzz_with_others(const char *name, const char *const *others, const uint8_t *bytes,
                             size_t size) {
    for (; *others; others++) {
        size_t start = size;
        while (start && bytes[start - 1] != '\f') start--;
        write_anew(*others, bytes + start, start ? size - start : 0);
        if (start) size = start - 1;
    }
    fuzz_file(name, bytes, size);
}

static void fuzz_tiled(const char *name, const uint8_t *bytes, size_t size) {
    fuzz_with_others(name, (const char *const[]){"model", "set", NULL}, bytes, size);
}

void fuzz_world(const uint8_t *bytes, size_t size) {
    fuzz_with_others("in.world", (const char *const[]){"in.tiled-project", "m1_2.tmx", "set", NULL},
                     bytes, size);
}

void fuzz_ldtk(const uint8_t *bytes, size_t size) {
    fuzz_tiled("in.ldtk", bytes, size);
}

void fuzz_tmx(const uint8_t *bytes, size_t size) {
    fuzz_tiled("in.tmx", bytes, size);
}

void fuzz_tmj(const uint8_t *bytes, size_t size) {
    fuzz_tiled("in.tmj", bytes, size);
}

void fuzz_scen(const uint8_t *bytes, size_t size) {
    tlr_world *world = make_rectangle(8, 6);
    tlr_error error = {0};
    const tlr_scenario *scenario;
    if (tlr_scenario_load(write_anew("in.scen", bytes, size), world, &scenario, &error) < 0) {
        assert_mentions(error.message, "in.scen");
    } else {
        for (size_t i = 0; i < scenario->count; i++) {
            const tlr_trip *trip = &scenario->trips[i];
            assert_true(trip->from < 48 && trip->to < 48 && trip->length >= 0);
        }
        tlr_scenario_destroy(scenario);
    }
    tlr_world_destroy(world);
}

void fuzz_shape(const uint8_t *bytes, size_t size) {
    char *text = calloc(size + 1, 1);
    assert_non_null(text);
    memcpy(text, bytes, size);
    rng random = {tlri_checksum(bytes, size)};
    /* With a format's extension it would be the name of a file. */
    if (!tlr_format_of(text)) try_loading(text, (tlr_load_options)TLR_LOAD_OPTIONS, &random);
    free(text);
}

void seed_shape(input_taker *take) {
    for (size_t index = 0; index < SMALL_SHAPE_COUNT; index++) {
        tlr_world_def def = small_shape_def(index);
        const char *text = shape_text(&def);
        take((const uint8_t *)text, strlen(text));
    }
}
