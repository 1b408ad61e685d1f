/* LDtk's own sample projects, against the figures in their files. */
#include "support/harness.h"

#include <stdio.h>

#include <tilelore/io_tiled.h>

typedef struct sample {
    const char *name;
    size_t levels, entities;
    uint32_t walls; /* the cells that block within the levels */
} sample;

static const sample samples[] = {{"Typical_TopDown_example.ldtk", 3, 21, 200 + 90 + 73},
                                 {"Entities.ldtk", 1, 27, 1069},
                                 {"SeparateLevelFiles.ldtk", 3, 0, 51},
                                 {"SeparateLevelFiles/World_Level_1.ldtkl", 1, 0, 20},
                                 {"Test_file_for_API_showing_all_features.ldtk", 4, 12, 221 * 4},
                                 {"WorldMap_Free_layout.ldtk", 12, 26, 3112}};

static uint32_t count_walls(const tlr_world *world, const tlr_tiled_part *part) {
    tlr_coords origin = tlr_world_origin(world);
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    uint32_t walls = 0;
    for (int32_t y = 0; y < part->height; y++) {
        int32_t row = part->level * info->height + part->y - origin.y + y;
        for (int32_t x = part->x - origin.x; x < part->x - origin.x + part->width; x++)
            walls += tlr_world_blocks(world, (tlr_cell)(row * info->width + x)) != 0;
    }
    return walls;
}

static void every_sample_has_its_levels_entities_and_walls(void **state) {
    (void)state;
    for (const sample *each = samples; each < samples + COUNT_OF(samples); each++) {
        char path[200];
        (void)snprintf(path, sizeof path, "ldtk/%s", each->name);
        tlr_error error;
        const tlr_file_details *details;
        tlr_load_options options = TLR_LOAD_OPTIONS;
        options.error = &error, options.details = &details;
        tlr_world *world;
        if (tlr_load(data_path(path), &options, &world) < 0) fail_msg("%s", error.message);
        const tlr_tiled_map *map = details->tiled;
        assert_int_equal(map->part_count, each->levels);
        assert_int_equal(map->object_count, each->entities);
        uint32_t walls = 0;
        for (size_t index = 0; index < map->part_count; index++)
            walls += count_walls(world, map->parts[index]);
        assert_int_equal(walls, each->walls);
        for (size_t index = 0; index < map->object_count; index++)
            assert_ptr_equal(tlr_tiled_find_object(map, map->objects[index]->iid),
                             map->objects[index]);
        tlr_file_details_destroy(details);
        tlr_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_has_its_levels_entities_and_walls)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
