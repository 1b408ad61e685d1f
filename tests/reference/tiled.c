/* Published Tiled maps, against the counts in facts.tsv. */
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

#include <tilelore/io_tiled.h>

static tlr_world *load_map(const char *name, int32_t subdivide, const tlr_file_details **details) {
    char path[512];
    (void)snprintf(path, sizeof path, "tiled/%s", name);
    tlr_error error;
    tlr_tiled_options tiled = TLR_TILED_OPTIONS;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    tiled.subdivide = subdivide;
    options.error = &error, options.details = details, options.tiled = &tiled;
    tlr_world *world;
    if (tlr_load(data_path(path), &options, &world) < 0) fail_msg("%s", error.message);
    return world;
}

static void check_line(const char *line, int32_t subdivide) {
    char name[400], found[600];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(line, "\t"), line);
    const tlr_file_details *details;
    tlr_world *world = load_map(name, subdivide, &details);
    const tlr_tiled_map *map = details->tiled;
    size_t layers = 0, filled = 0;
    for (size_t index = 0; index < map->layer_count; index++) {
        layers += map->layers[index]->kind == TLR_TILED_TILE_LAYER;
        filled += map->layers[index]->filled;
    }
    (void)snprintf(found, sizeof found, "%s\t%s\t%d\t%d\t%d\t%d\t%d\t%zu\t%zu\t%zu\n", name,
                   map->orientation, map->infinite, map->x, map->y, map->width, map->height, layers,
                   filled, map->object_count);
    assert_string_equal(found, line);

    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    assert_int_equal(tlr_world_origin(world).x, map->x * subdivide);
    assert_int_equal(tlr_world_origin(world).y, map->y * subdivide);
    if (map->width && subdivide == 1)
        assert_true(info->width == map->width && info->height == map->height);
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
}

static void every_map_has_its_published_counts(void **state) {
    (void)state;
    FILE *facts = fopen(data_path("tiled/facts.tsv"), "r");
    char line[600];
    assert_non_null(facts);
    assert_non_null(fgets(line, sizeof line, facts));
    int count = 0;
    for (; fgets(line, sizeof line, facts); count++) {
        check_line(line, 1);
        check_line(line, 3);
    }
    assert_int_equal(count, 241);
    (void)fclose(facts);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_map_has_its_published_counts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
