/* Fog of war and light maps, through moves and edits, against fresh fields of view. */
#include "oracles/fov.h"
#include "oracles/paths.h"
#include "support/layers.h"
#include "support/sights.h"
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/tilelore.h>

enum { VIEWERS = 6, ROUNDS = 12 };

typedef struct view_source {
    bool present;
    tlr_light light;
    tlr_fov_options fov;
    tlr_sight_options sight;
    tlr_heights heights;
} view_source;

static tlr_cell any_cell(const tlr_world *world, rng *random) {
    return rng_below(random, tlr_world_cell_count(world));
}

static void change_source(view_source *one, const tlr_world *world, rng *random) {
    one->present = rng_percent(random, 90);
    one->light.red = (uint16_t)rng_below(random, 65536), one->light.blue = rng_percent(random, 50);
    if (one->light.struct_size && rng_percent(random, 30)) return;
    one->light = (tlr_light)TLR_LIGHT;
    one->light.cell = any_cell(world, random);
    one->light.radius = rng_percent(random, 3) ? TLR_ANY_RADIUS : rng_between(random, 0, 7);
    one->light.falloff = (tlr_falloff)rng_below(random, 3);
    if (rng_percent(random, 50)) return;
    one->fov = (tlr_fov_options)TLR_FOV_OPTIONS;
    one->sight = random_sight_rule(random);
    one->heights = (tlr_heights)TLR_HEIGHTS;
    one->heights.eye = rng_between(random, 0, 3);
    if (rng_percent(random, 30)) one->sight.heights = &one->heights;
    if (rng_percent(random, 30)) one->fov.facing = rng_between(random, 0, 359);
    if (rng_percent(random, 30)) one->fov.metric = TLR_METRIC_KING;
    one->fov.sight = &one->sight, one->light.options = &one->fov;
}

static void edit_sight(tlr_world *world, rng *random) {
    const tlr_surface *surface = tlr_world_surface(world);
    tlr_cell cell = any_cell(world, random);
    uint32_t kind = rng_below(random, 40),
             slot = rng_below(random, tlr_surface_degree(surface, cell));
    if (kind == 0) {
        assert_ok(tlr_world_set_height_rule(world, (tlr_height_rule)rng_below(random, 3)));
    } else if (kind < 8) {
        assert_ok(tlr_world_set_elevation(world, cell, rng_between(random, 0, 4)));
    } else if (kind < 14 && tlr_surface_step(surface, cell, slot).cell != TLR_NO_CELL) {
        assert_ok(tlr_world_set_edge_blocks(world, cell, slot, TLR_BLOCKS_SIGHT));
    } else {
        assert_ok(
            tlr_world_set_blocks(world, cell, tlr_world_blocks(world, cell) ^ TLR_BLOCKS_SIGHT));
    }
}

static tlr_world *world_with_blockers(rng *random) {
    tlr_world *world = random_empty_world(random, 48);
    scatter_walls(world, random, rng_below(random, 15));
    return world;
}

static const tlr_fov *view_of(tlr_query *query, const view_source *one) {
    const tlr_fov *seen;
    assert_ok(
        tlr_field_of_view(query, one->light.cell, one->light.radius, one->light.options, &seen));
    return seen;
}

/* ---- Fog ---- */

static void set_viewer(tlr_fog *fog, uint32_t id, const view_source *one) {
    tlr_viewer viewer = {one->light.cell, one->light.radius, one->light.options};
    assert_ok(tlr_fog_set_viewer(fog, id, one->present ? &viewer : NULL));
}

/* `state` has 1 for a visible cell, plus 2 for an explored one. */
static void assert_fog_is_right(tlr_query *query, tlr_fog *fog, const view_source *sources,
                                uint8_t *state, uint32_t cell_count) {
    const tlr_fog_changes *changes;
    assert_ok(tlr_fog_update(query, fog, &changes));
    uint32_t *counts = calloc(cell_count, sizeof *counts);
    assert_non_null(counts);
    for (int id = 0; id < VIEWERS; id++) {
        const tlr_fov *seen = sources[id].present ? view_of(query, &sources[id]) : NULL;
        for (size_t i = 0; seen && i < seen->count; i++) counts[seen->cells[i]]++;
    }
    size_t changed = 0, discovered = 0;
    for (tlr_cell cell = 0; cell < cell_count; cell++) {
        bool visible = counts[cell];
        if (visible != (state[cell] & 1)) {
            assert_true(changed < changes->count);
            assert_int_equal(changes->cells[changed++], cell);
        }
        if (visible && !state[cell]) assert_int_equal(changes->discovered[discovered++], cell);
        state[cell] = visible ? 3 : state[cell] & 2;
        assert_int_equal(tlr_fog_viewer_count(fog, cell), counts[cell]);
        assert_int_equal(tlr_cell_set_has(tlr_fog_visible(fog), cell), visible);
        assert_int_equal(tlr_cell_set_has(tlr_fog_explored(fog), cell), state[cell] != 0);
    }
    assert_int_equal(changes->count, changed);
    assert_int_equal(changes->discovered_count, discovered);
    free(counts);
}

static uint8_t *saved_fog(const tlr_fog *fog, size_t *size) {
    assert_ok(tlr_fog_save(fog, NULL, 0, size));
    uint8_t *bytes = malloc(*size);
    assert_int_equal(tlr_fog_save(fog, bytes, *size - 1, size), TLR_ERROR_LIMIT);
    assert_ok(tlr_fog_save(fog, bytes, *size, size));
    return bytes;
}

static tlr_fog *reloaded(tlr_world *world, tlr_fog *fog) {
    size_t size, size_again;
    uint8_t *bytes = saved_fog(fog, &size);
    tlr_fog_destroy(fog);
    assert_ok(tlr_fog_load(world, bytes, size, &fog));
    uint8_t *again = saved_fog(fog, &size_again);
    assert_int_equal(size, size_again);
    assert_memory_equal(bytes, again, size);
    free(bytes), free(again);
    return fog;
}

static void fog_equals_fresh_views(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(120); seed++) {
        rng random = {seed};
        tlr_world *world = world_with_blockers(&random);
        tlr_query *query = make_query(world);
        uint8_t *cells = calloc(tlr_world_cell_count(world), 1);
        tlr_fog *fog;
        assert_ok(tlr_fog_create(world, &fog));
        view_source sources[VIEWERS] = {0};
        for (int round = 0; round < ROUNDS; round++) {
            for (uint32_t id = 0; id < VIEWERS; id++) {
                if (!round || rng_percent(&random, 15)) change_source(&sources[id], world, &random);
                set_viewer(fog, id, &sources[id]);
            }
            for (uint32_t edit = rng_below(&random, 5); edit > 0; edit--)
                edit_sight(world, &random);
            if (rng_percent(&random, 10)) fog = reloaded(world, fog);
            assert_fog_is_right(query, fog, sources, cells, tlr_world_cell_count(world));
        }
        free(cells);
        tlr_fog_destroy(fog);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

static size_t recomputed_by_update(tlr_query *query, tlr_fog *fog) {
    const tlr_fog_changes *changes;
    assert_ok(tlr_fog_update(query, fog, &changes));
    return changes->recomputed;
}

static void only_what_changed_is_recomputed(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(200, 20);
    tlr_query *query = make_query(world);
    tlr_fog *fog;
    assert_ok(tlr_fog_create(world, &fog));
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t id = 0; id < 4; id++)
            assert_ok(tlr_fog_set_viewer(fog, id, &(tlr_viewer){2010 + 50 * id, 6, NULL}));
        assert_int_equal(recomputed_by_update(query, fog), pass ? 0 : 4);
    }
    assert_ok(tlr_world_set_blocks(world, 2012, TLR_BLOCKS_MOVE));
    assert_int_equal(recomputed_by_update(query, fog), 0);
    assert_ok(tlr_world_set_blocks(world, 2012, TLR_BLOCKS_BOTH));
    assert_int_equal(recomputed_by_update(query, fog), 1);

    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t id = 4; id < 304; id++)
            assert_ok(tlr_fog_set_viewer(fog, id, pass ? NULL : &(tlr_viewer){35, id % 3, NULL}));
        assert_ok(tlr_fog_update(query, fog, NULL));
        assert_int_equal(tlr_fog_viewer_count(fog, 36), pass ? 0 : 200);
        assert_int_equal(tlr_cell_set_has(tlr_fog_visible(fog), 36), !pass);
    }

    tlr_fov_options bad = TLR_FOV_OPTIONS;
    bad.arc = 999;
    assert_ok(tlr_fog_set_viewer(fog, 0, NULL));
    assert_ok(tlr_fog_set_viewer(fog, 3, &(tlr_viewer){5, 6, &bad}));
    assert_int_equal(tlr_fog_update(query, fog, NULL), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_query_error(query), "viewer 3");
    assert_int_equal(tlr_fog_viewer_count(fog, 2010), 1);
    assert_int_equal(tlr_fog_set_viewer(fog, 1, &(tlr_viewer){4000, 6, NULL}), TLR_ERROR_OFF_MAP);
    assert_mentions(tlr_fog_error(fog), "off the map");

    size_t size;
    uint8_t *bytes = saved_fog(fog, &size);
    tlr_fog *loaded = fog;
    for (size_t i = 0; i < size; i++) {
        assert_int_equal(tlr_fog_load(world, bytes, i, &loaded), TLR_ERROR_FORMAT);
        bytes[i] ^= 4;
        assert_int_equal(tlr_fog_load(world, bytes, size, &loaded), TLR_ERROR_FORMAT);
        bytes[i] ^= 4;
    }
    tlr_world *other = make_rectangle(9, 9);
    assert_int_equal(tlr_fog_load(other, bytes, size, &loaded), TLR_ERROR_STALE);
    assert_null(loaded);
    free(bytes);
    tlr_fog_destroy(fog);
    tlr_query_destroy(query);
    tlr_world_destroy(other), tlr_world_destroy(world);
}

/* ---- Light ---- */

/* The red light on each cell, and then on each of its faces, as the header describes it. */
static void add_expected_light(tlr_query *query, const tlr_world *world, const view_source *one,
                               double *red, size_t stride) {
    const tlr_surface *surface = tlr_world_surface(world);
    const tlr_light *light = &one->light;
    bool flat = tlr_surface_describe(surface)->flat;
    int64_t *nearness = oracle_nearness(world, light->cell);
    int32_t *steps = oracle_steps_from(world, light->cell,
                                       light->options && light->options->metric == TLR_METRIC_KING);
    const tlr_fov *seen = view_of(query, one);
    for (size_t i = 0; i < seen->count; i++) {
        tlr_cell cell = seen->cells[i];
        if (!tlr_cell_set_has(seen->in_sight, cell) ||
            (cell != light->cell && tlr_world_blocks(world, cell) & TLR_BLOCKS_SIGHT))
            continue;
        double distance = flat ? sqrt((double)nearness[cell] / 12) : steps[cell];
        double t = fmax(0, 1 - distance / (light->radius + 1.0));
        double value = light->red * pow(t, (light->falloff + 1) % 3);
        red[cell * stride] += value;
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            tlr_step wall = tlr_surface_step(surface, cell, slot);
            if (tlr_cell_set_has(seen->set, wall.cell) && wall.cell != light->cell &&
                tlr_world_blocks(world, wall.cell) & TLR_BLOCKS_SIGHT &&
                !(tlr_world_edge_blocks(world, cell, slot) & TLR_BLOCKS_SIGHT) &&
                (flat ? nearness[cell] < nearness[wall.cell] : steps[cell] < steps[wall.cell])) {
                red[wall.cell * stride + 1 + wall.back] += value;
            }
        }
    }
    free(nearness), free(steps);
}

static tlr_brightness light_of_part(const tlr_light_map *map, const tlr_world *world, tlr_cell cell,
                                    size_t part) {
    if (part) return tlr_light_map_face(map, cell, (uint32_t)part - 1);
    return tlr_world_blocks(world, cell) & TLR_BLOCKS_SIGHT ? (tlr_brightness){0}
                                                            : tlr_light_map_at(map, cell, NULL);
}

/* A map that was updated step by step equals a new one exactly, and the formula closely. */
static void assert_light_is_right(tlr_query *query, tlr_world *world, const tlr_light_map *map,
                                  const view_source *sources) {
    size_t stride = tlr_surface_describe(tlr_world_surface(world))->max_degree + 1;
    double *red = calloc(tlr_world_cell_count(world) * stride, sizeof *red), slack = 0;
    assert_non_null(red);
    tlr_light_map *fresh;
    assert_ok(tlr_light_map_create(world, &fresh));
    for (uint32_t id = 0; id < VIEWERS; id++) {
        if (!sources[id].present) continue;
        assert_ok(tlr_light_map_set(fresh, VIEWERS - id, &sources[id].light));
        add_expected_light(query, world, &sources[id], red, stride);
        slack += 4 + sources[id].light.red / 128.0;
    }
    assert_ok(tlr_light_map_update(query, fresh, NULL));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        for (size_t part = tlr_world_blocks(world, cell) & TLR_BLOCKS_SIGHT ? 1 : 0; part < stride;
             part++) {
            tlr_brightness got = light_of_part(map, world, cell, part);
            tlr_brightness wanted = light_of_part(fresh, world, cell, part);
            assert_memory_equal(&got, &wanted, sizeof got);
            assert_true(fabs(got.red - red[cell * stride + part]) <= slack);
        }
    }
    tlr_light_map_destroy(fresh);
    free(red);
}

/* Sends the map through a world file, and checks that the copy shows and reports the same. */
static tlr_light_map *reloaded_lights(tlr_query *query, tlr_world *world, tlr_light_map *map) {
    size_t size, file_size;
    assert_ok(tlr_light_map_save(map, NULL, 0, &size));
    uint8_t *bytes = malloc(size), *again = malloc(size);
    assert_int_equal(tlr_light_map_save(map, bytes, size - 1, &size), TLR_ERROR_LIMIT);
    assert_ok(tlr_light_map_save(map, bytes, size, &size));
    assert_ok(tlr_world_attach(world, "lights", bytes, size));
    uint8_t *file = saved_bytes(world, &file_size);
    tlr_world *loaded;
    tlr_light_map *copy;
    assert_ok(tlr_world_load(file, file_size, NULL, &loaded));
    assert_int_equal(tlr_world_attachment(loaded, "lights", again, size), size);
    assert_ok(tlr_light_map_load(world, again, size, &copy));
    assert_ok(tlr_light_map_save(copy, again, size, &size));
    assert_memory_equal(bytes, again, size);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_brightness wanted = tlr_light_map_at(map, cell, NULL),
                       got = tlr_light_map_at(copy, cell, NULL);
        assert_memory_equal(&got, &wanted, sizeof got);
    }
    const tlr_light_changes *wanted, *got;
    assert_ok(tlr_light_map_update(query, map, &wanted));
    assert_ok(tlr_light_map_update(query, copy, &got));
    assert_int_equal(got->count, wanted->count);
    if (got->count) assert_memory_equal(got->cells, wanted->cells, got->count * sizeof(tlr_cell));
    free(bytes), free(again), free(file);
    tlr_light_map_destroy(map), tlr_world_destroy(loaded);
    return copy;
}

static void attachments_are_sorted_replaced_removed_and_cloned(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(3, 3), *clone;
    size_t plain_size, size;
    free(saved_bytes(world, &plain_size));
    static const char *const names[] = {"m", "z", "a", "m"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_ok(tlr_world_attach(world, names[i], "four", i + 1));
    assert_ok(tlr_world_clone(world, &clone));
    assert_ok(tlr_world_copy_cells(clone, world, &(tlr_cell){0}, 1));
    char bytes[] = "....";
    assert_int_equal(tlr_world_attachment(clone, "m", bytes, 2), 4);
    assert_string_equal(bytes, "fo..");
    assert_int_equal(tlr_world_attachment(clone, "n", bytes, 2), 0);
    for (const char *wanted = "amz", *name; (name = tlr_world_attachment_name(clone, 0));
         wanted++) {
        assert_int_equal(*name, *wanted);
        assert_ok(tlr_world_attach(clone, name, NULL, 0));
    }
    free(saved_bytes(clone, &size));
    assert_int_equal(size, plain_size);
    assert_int_equal(tlr_world_attach(clone, "", "x", 1), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_world_attach(clone, "x", NULL, 1), TLR_ERROR_ARGUMENT);
    tlr_world_destroy(world), tlr_world_destroy(clone);
}

static void light_equals_the_sum_of_its_lights(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(50); seed++) {
        rng random = {seed};
        tlr_world *world = world_with_blockers(&random);
        tlr_query *query = make_query(world);
        tlr_light_map *map;
        assert_ok(tlr_light_map_create(world, &map));
        view_source sources[VIEWERS] = {0};
        for (int round = 0; round < ROUNDS; round++) {
            for (uint32_t id = 0; id < VIEWERS; id++) {
                view_source *one = &sources[id];
                if (!round || rng_percent(&random, 25)) change_source(one, world, &random);
                assert_ok(tlr_light_map_set(map, id, one->present ? &one->light : NULL));
            }
            for (uint32_t edit = rng_below(&random, 5); edit > 0; edit--)
                edit_sight(world, &random);
            if (rng_percent(&random, 20)) map = reloaded_lights(query, world, map);
            assert_ok(tlr_light_map_update(query, map, NULL));
            if (round % 3 == 2) assert_light_is_right(query, world, map, sources);
        }
        tlr_light_map_destroy(map);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

static void a_wall_does_not_glow_from_a_lamp_on_its_far_side(void **state) {
    (void)state;
    tlr_world *world = world_from_text("#######\n"
                                       "#..#..#\n"
                                       "#######\n");
    tlr_query *query = make_query(world);
    tlr_light_map *map;
    assert_ok(tlr_light_map_create(world, &map));
    tlr_light lamp = TLR_LIGHT;
    lamp.cell = 8, lamp.radius = 3, lamp.red = 200;
    assert_ok(tlr_light_map_set(map, 0, &lamp));
    const tlr_light_changes *changes;
    assert_ok(tlr_light_map_update(query, map, &changes));
    const tlr_cell lit[] = {1, 2, 7, 8, 9, 10, 15, 16};
    assert_int_equal(changes->count, COUNT_OF(lit));
    assert_memory_equal(changes->cells, lit, sizeof lit);
    assert_int_equal(tlr_light_map_face(map, 10, 3).red, 150);
    assert_int_equal(tlr_light_map_face(map, 10, 1).red, 0);

    const tlr_fov *seen;
    assert_ok(tlr_field_of_view(query, 12, 9, NULL, &seen));
    assert_int_equal(tlr_light_map_at(map, 10, seen->set).red, 0);
    assert_ok(tlr_field_of_view(query, 9, 9, NULL, &seen));
    assert_int_equal(tlr_light_map_at(map, 10, seen->set).red, 150);
    assert_int_equal(tlr_light_map_at(map, 0, seen->set).red, 200);

    lamp.red = 100;
    assert_ok(tlr_light_map_set(map, 0, &lamp));
    assert_ok(tlr_light_map_update(query, map, &changes));
    assert_true(changes->recomputed == 0 && changes->count == COUNT_OF(lit));
    assert_int_equal(tlr_light_map_at(map, 9, NULL).red, 75);
    tlr_light_map_destroy(map);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* ---- Memory ---- */

/* Moves one viewer and one light, and tries again after a failure, which must change nothing. */
static void move_both(tlr_query *query, tlr_fog *fog, tlr_light_map *map, tlr_cell cell) {
    tlr_light lamp = TLR_LIGHT;
    lamp.cell = cell, lamp.radius = 2;
    while (tlr_fog_set_viewer(fog, 5, &(tlr_viewer){cell, 2, NULL}) < 0) {
    }
    while (tlr_light_map_set(map, 5, &lamp) < 0) {
    }
    while (tlr_fog_update(query, fog, NULL) < 0)
        assert_int_equal(tlr_fog_viewer_count(fog, cell), 0);
    while (tlr_light_map_update(query, map, NULL) < 0)
        assert_int_equal(tlr_light_map_at(map, cell, NULL).red, 0);
    assert_int_equal(tlr_fog_viewer_count(fog, cell), 1);
    assert_int_equal(tlr_light_map_at(map, cell, NULL).red, 255);
}

static void each_allocation_may_fail_and_a_warm_update_needs_none(void **state) {
    (void)state;
    counting_allocator counter;
    for (size_t failure = 1, calls = SIZE_MAX; failure <= calls; failure++) {
        counting_allocator_init(&counter);
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = def.height = 20, def.allocator = &counter.hook;
        tlr_world *world = make_world(&def);
        assert_ok(tlr_world_set_blocks(world, 43, TLR_BLOCKS_BOTH));
        tlr_query *query = make_query(world);
        size_t before = counter.calls;
        counter.fail_only = before + failure;
        tlr_fog *fog;
        tlr_light_map *map;
        while (tlr_fog_create(world, &fog) < 0) assert_null(fog);
        while (tlr_light_map_create(world, &map) < 0) assert_null(map);
        for (int i = 0; i < 4; i++) move_both(query, fog, map, i % 2 ? 42 : 310);
        calls = counter.calls - before;
        for (int i = 0; i < 2; i++) move_both(query, fog, map, i % 2 ? 42 : 310);
        assert_int_equal(counter.calls - before, calls);
        tlr_light_map_destroy(map), tlr_fog_destroy(fog);
        tlr_query_destroy(query), tlr_world_destroy(world);
        assert_int_equal(counter.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fog_equals_fresh_views),
        cmocka_unit_test(only_what_changed_is_recomputed),
        cmocka_unit_test(light_equals_the_sum_of_its_lights),
        cmocka_unit_test(attachments_are_sorted_replaced_removed_and_cloned),
        cmocka_unit_test(a_wall_does_not_glow_from_a_lamp_on_its_far_side),
        cmocka_unit_test(each_allocation_may_fail_and_a_warm_update_needs_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
