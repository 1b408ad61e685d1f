/*
 * Saved scenes, routes, fogs of war and light maps, less their checksum. What loads must play on,
 * and save again.
 */
#include <stdlib.h>
#include <tilelore/move_coarse.h>
#include <tilelore/sight_light.h>
#include <tilelore/world_file.h>

#include "base/bytes.h"
#include "fuzz/targets.h"
#include "support/shapes.h"
#include "support/skirmish.h"

enum { CHECKSUM_BYTES = 8, WORLDS = 15 };

static tlr_world *world_for(uint8_t choice) {
    tlr_world_def def = small_shape_def(choice % WORLDS);
    tlr_world *world = make_world(&def);
    scatter_walls(world, &(rng){1}, 10);
    return world;
}

static void play_loaded_scene(skirmish *game) {
    for (int tick = 0; tick < 30; tick++) {
        (void)tlr_scene_update(game->scene, 0.07, NULL);
        const tlr_objects *all;
        assert_ok(tlr_scene_order(game->scene, NULL, &all));
        tlr_waypoint way[4];
        for (size_t i = 0; i < all->count; i++)
            tlr_scene_way(game->scene, all->objects[i], way, COUNT_OF(way));
        if (tick % 10 == 5)
            assert_ok(tlr_world_set_blocks(game->world, (tlr_cell)tick, TLR_BLOCKS_MOVE));
    }
    size_t size;
    free(skirmish_bytes(game, &size));
}

static void follow_loaded_route(tlr_world *world, tlr_route *route) {
    tlr_query *query = make_query(world);
    const tlr_path *outline = tlr_route_outline(route), *leg;
    (void)tlr_refine_route(query, route, outline->count ? outline->cells[0] : 0, NULL, &leg);
    tlr_query_destroy(query);
}

void fuzz_saved_game(const uint8_t *bytes, size_t size) {
    if (!size) return;
    tlri_writer file = repair_frame(bytes + 1, size - 1);
    size_t whole = file.capacity;
    skirmish game;
    skirmish_prepare(&game, world_for(bytes[0]));
    uint64_t before = world_digest(game.world);
    if (tlr_scene_load(game.world, &game.names, file.bytes, whole, &game.scene) >= 0) {
        play_loaded_scene(&game);
    } else {
        assert_true(!game.scene && *tlr_world_error(game.world));
        assert_int_equal(world_digest(game.world), before);
    }
    tlr_route *route;
    if (tlr_route_load(game.world, file.bytes, whole, &route) >= 0)
        follow_loaded_route(game.world, route);
    tlr_route_destroy(route);
    skirmish_end(&game);
    free(file.bytes);
}

void seed_saved_game(input_taker *take) {
    static uint8_t input[1 << 16];
    for (input[0] = 0; input[0] < WORLDS; input[0] += 2) {
        skirmish game;
        size_t size;
        skirmish_begin(&game, world_for(input[0]), input[0]);
        tlr_query *query = make_query(game.world);
        tlr_route *route;
        assert_ok(tlr_route_create(game.world, &route));
        assert_true(tlr_find_route(query, 1, 45, NULL, route) > 0);
        assert_ok(tlr_route_save(route, input + 1, sizeof input - 1, &size));
        take(input, 1 + size - CHECKSUM_BYTES);
        for (int tick = 0; tick < 60; tick++) skirmish_tick(&game);
        assert_ok(tlr_scene_save(game.scene, &game.names, input + 1, sizeof input - 1, &size));
        take(input, 1 + size - CHECKSUM_BYTES);
        tlr_route_destroy(route), tlr_query_destroy(query);
        skirmish_end(&game);
    }
}

/* An update may refuse a viewer's options, so those viewers leave and the next must succeed. */
static void play_loaded_fog(tlr_query *query, tlr_fog *fog) {
    size_t size;
    assert_ok(tlr_fog_save(fog, NULL, 0, &size));
    (void)tlr_fog_update(query, fog, NULL);
    for (uint32_t id = 0; id < size && id < TLR_MAX_VIEWERS; id++)
        assert_ok(tlr_fog_set_viewer(fog, id, NULL));
    assert_ok(tlr_fog_update(query, fog, NULL));
    assert_int_equal(tlr_cell_set_count(tlr_fog_visible(fog)), 0);
}

static void play_loaded_lights(tlr_query *query, const tlr_world *world, tlr_light_map *map) {
    size_t size;
    assert_ok(tlr_light_map_save(map, NULL, 0, &size));
    (void)tlr_light_map_update(query, map, NULL);
    for (uint32_t id = 0; id < size && id < TLR_MAX_VIEWERS; id++)
        assert_ok(tlr_light_map_set(map, id, NULL));
    assert_ok(tlr_light_map_update(query, map, NULL));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_brightness light = tlr_light_map_at(map, cell, NULL);
        assert_int_equal(light.red | light.green | light.blue, 0);
    }
}

void fuzz_fog_and_light(const uint8_t *bytes, size_t size) {
    if (!size) return;
    tlri_writer file = repair_frame(bytes + 1, size - 1);
    tlr_world *world = world_for(bytes[0]);
    tlr_query *query = make_query(world);
    assert_ok(tlr_world_attach(world, "input", file.bytes, file.capacity));
    check_saving(world);
    tlr_fog *fog;
    tlr_light_map *map;
    if (tlr_fog_load(world, file.bytes, file.capacity, &fog) >= 0) play_loaded_fog(query, fog);
    if (tlr_light_map_load(world, file.bytes, file.capacity, &map) >= 0)
        play_loaded_lights(query, world, map);
    assert_true(!(fog && map) && *tlr_world_error(world));
    tlr_fog_destroy(fog), tlr_light_map_destroy(map);
    tlr_query_destroy(query), tlr_world_destroy(world);
    free(file.bytes);
}

void seed_fog_and_light(input_taker *take) {
    static uint8_t input[1 << 14];
    for (input[0] = 0; input[0] < WORLDS; input[0] += 2) {
        tlr_world *world = world_for(input[0]);
        tlr_query *query = make_query(world);
        tlr_fog *fog;
        tlr_light_map *map;
        assert_ok(tlr_fog_create(world, &fog));
        assert_ok(tlr_light_map_create(world, &map));
        tlr_fov_options cone = TLR_FOV_OPTIONS;
        cone.facing = 90;
        for (uint32_t id = 0; id < 3; id++) {
            tlr_light light = TLR_LIGHT;
            light.cell = 20 * id, light.radius = 3, light.options = id ? &cone : NULL;
            assert_ok(tlr_fog_update(query, fog, NULL));
            assert_ok(tlr_light_map_update(query, map, NULL));
            assert_ok(tlr_fog_set_viewer(fog, id, &(tlr_viewer){light.cell, 3, light.options}));
            assert_ok(tlr_light_map_set(map, id, &light));
        }
        size_t size;
        assert_ok(tlr_fog_save(fog, input + 1, sizeof input - 1, &size));
        take(input, 1 + size - CHECKSUM_BYTES);
        assert_ok(tlr_light_map_save(map, input + 1, sizeof input - 1, &size));
        take(input, 1 + size - CHECKSUM_BYTES);
        tlr_fog_destroy(fog), tlr_light_map_destroy(map);
        tlr_query_destroy(query), tlr_world_destroy(world);
    }
}
