/*
 * A light map as bytes, in the frame of base/frame.h. Each light has its viewer, its settings, the
 * colour that is in the sums, and its shares. A share is its weight and its place: the cell times
 * PARTS_OF_A_CELL plus the part, as the gap from the place before. Numbers are varints.
 */
#include "sight/incremental/light_map.h"
#include "sight/incremental/viewer_file.h"

static const tlri_frame_format light_format = {'L', 1, "saved light map"};

enum { PARTS_OF_A_CELL = TLRI_FIRST_FACE + TLR_MAX_DEGREE };

/* ---- Saving ---- */

static void write_light_colour(tlri_writer *writer, tlr_brightness colour) {
    tlri_write_number(writer, colour.red);
    tlri_write_number(writer, colour.green);
    tlri_write_number(writer, colour.blue);
}

static uint64_t place_of_sum(const tlr_light_map *map, uint32_t sum) {
    tlr_cell cell = map->sums.items[sum].cell;
    uint32_t part = sum == map->sum_of_cell[cell]
                        ? TLRI_OWN_LIGHT
                        : TLRI_FIRST_FACE + sum - map->first_face_of_cell[cell];
    return (uint64_t)cell * PARTS_OF_A_CELL + part;
}

/* A light is cast cell by cell in rising order, so the places rise. */
static void write_light(tlri_writer *writer, const tlr_light_map *map,
                        const tlri_tracked_light *light) {
    tlri_write_number(writer, light->falloff);
    tlri_write_number(writer, (uint64_t)light->height_of_a_step - 1);
    write_light_colour(writer, light->colour);
    write_light_colour(writer, light->applied);
    tlri_write_number(writer, light->shares.count);
    uint64_t next = 0;
    for (size_t i = 0; i < light->shares.count; i++) {
        uint64_t place = place_of_sum(map, light->shares.items[i].sum);
        TLRI_ASSERT(place >= next);
        tlri_write_number(writer, place - next);
        tlri_write_number(writer, light->shares.items[i].weight);
        next = place + 1;
    }
}

tlr_status tlr_light_map_save(const tlr_light_map *map, void *bytes, size_t capacity,
                              size_t *size) {
    if (size) *size = 0;
    if (!map || !size) return TLR_ERROR_ARGUMENT;
    uint32_t signature = tlri_surface_signature(map->table.world->surface);
    tlri_writer writer = tlri_frame_begin(&light_format, signature, bytes, capacity);
    tlri_write_number(&writer, map->lights.count);
    for (size_t id = 0; id < map->lights.count; id++) {
        tlri_write_viewer(&writer, &map->table.viewers.items[id]);
        write_light(&writer, map, &map->lights.items[id]);
    }
    return tlri_frame_end(&writer, size);
}

/* ---- Loading. A malformed value fails the reader; false means that memory ran out. ---- */

static tlr_brightness read_light_colour(tlri_reader *reader) {
    tlr_brightness colour;
    colour.red = (uint32_t)tlri_read_number(reader, UINT16_MAX);
    colour.green = (uint32_t)tlri_read_number(reader, UINT16_MAX);
    colour.blue = (uint32_t)tlri_read_number(reader, UINT16_MAX);
    return colour;
}

static bool read_light_shares(tlri_reader *reader, tlr_light_map *map, tlri_tracked_light *light) {
    const tlr_world *world = map->table.world;
    const uint64_t end = (uint64_t)world->cell_count * PARTS_OF_A_CELL;
    size_t count = (size_t)tlri_read_number(reader, reader->left / 2);
    if (!TLRI_RESERVE(&world->allocator, &light->shares, count)) return false;
    for (uint64_t place = 0; light->shares.count < count; place++) {
        place += tlri_read_number(reader, end);
        uint32_t weight = (uint32_t)tlri_read_number(reader, TLRI_FULL_LIGHT);
        tlr_cell cell = (tlr_cell)(place / PARTS_OF_A_CELL);
        uint32_t part = (uint32_t)(place % PARTS_OF_A_CELL);
        if (place >= end || part > tlri_degree(world->surface, cell)) reader->failed = true;
        if (reader->failed) break;
        uint32_t sum = tlri_light_sum_for(map, cell, part);
        if (!sum) return false;
        light->shares.items[light->shares.count++] = (tlri_light_share){sum, weight};
        tlri_add_light(&map->sums.items[sum].now, light->applied, weight, 1);
        map->sums.items[sum].before = map->sums.items[sum].now;
    }
    return true;
}

static bool read_lights(tlri_reader *reader, tlr_light_map *map) {
    uint32_t count = (uint32_t)tlri_read_number(reader, TLR_MAX_VIEWERS);
    for (uint32_t id = 0; id < count && !reader->failed; id++) {
        if (tlri_light_map_reserve(map, id) < 0) return false;
        tlri_read_viewer(reader, &map->table, id);
        tlri_tracked_light *light = &map->lights.items[id];
        light->falloff = (tlr_falloff)tlri_read_number(reader, TLR_FALLOFF_NONE);
        light->height_of_a_step = 1 + (int32_t)tlri_read_number(reader, INT32_MAX - 1);
        light->colour = read_light_colour(reader);
        light->applied = read_light_colour(reader);
        if (!read_light_shares(reader, map, light)) return false;
    }
    return true;
}

tlr_status tlr_light_map_load(tlr_world *world, const void *bytes, size_t size,
                              tlr_light_map **map) {
    if (!map) return TLR_ERROR_ARGUMENT;
    *map = NULL;
    tlri_reader reader = {bytes, size, false};
    tlr_status status = tlri_open_viewer_file(&light_format, &reader, world);
    if (status == TLR_OK) status = tlr_light_map_create(world, map);
    if (status != TLR_OK) return status;
    bool has_memory = read_lights(&reader, *map);
    status = tlri_close_viewer_file(&light_format, &reader, world, has_memory);
    if (status < 0) tlr_light_map_destroy(*map), *map = NULL;
    return status;
}
