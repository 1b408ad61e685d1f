/* World files of version 1, which every later release must open. Never write them again. */
#include <stdio.h>
#include <tilelore/surface_geometry.h>
#include <tilelore/world_features.h>
#include <tilelore/world_file.h>
#include <tilelore/world_spans.h>

#include "support/layers.h"

#define KEPT(name) TESTS_FOLDER "/formats/version1/" name

static tlr_world *load(const char *path) {
    uint8_t bytes[4096];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    tlr_world *world;
    assert_ok(tlr_world_load(bytes, size, NULL, &world));
    return world;
}

static void assert_steps(const tlr_world *world, tlr_cell cell, const tlr_step *steps,
                         size_t count) {
    const tlr_surface *surface = tlr_world_surface(world);
    assert_int_equal(tlr_surface_degree(surface, cell), count);
    for (uint32_t slot = 0; slot < count; slot++) {
        tlr_step step = tlr_surface_step(surface, cell, slot);
        assert_int_equal(step.cell, steps[slot].cell);
        if (step.cell == TLR_NO_CELL) continue;
        assert_int_equal(step.back, steps[slot].back);
        assert_int_equal(step.mirrored, steps[slot].mirrored);
    }
}

static void a_flat_world_keeps_its_ground(void **state) {
    (void)state;
    tlr_world *world = load(KEPT("flat.tlw"));
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    assert_true(info->shape == TLR_CYLINDER && info->pattern == TLR_HEX);
    assert_true(info->layout == TLR_EVEN_R && info->levels == 2);
    assert_true(tlr_world_origin(world).x == -7 && tlr_world_origin(world).y == 300);

    assert_layer(world, TLR_LAYER_BLOCKS_MOVE, "0 1 0 0/0 0 0 0/0 0 0 0/0 0 0 1");
    assert_layer(world, TLR_LAYER_BLOCKS_SIGHT, "0 0 1 0/0 0 0 0/0 0 0 0/0 0 0 1");
    assert_layer(world, TLR_LAYER_COST, "0.001 1 1 1/1 0.33333333 1 1/1 1 1 1/10000 1 1 1");
    assert_layer(world, TLR_LAYER_ELEVATION, "0 0 0 0/-16777216 3 3 0/0 0 0 0/0 0 16777216 0");
    assert_layer(world, TLR_LAYER_TERRAIN, "0 255 0 0/0 0 0 0/7 0 0 0/0 0 0 0");
    assert_string_equal(tlr_world_terrain_name(world, 0), "plain");
    assert_string_equal(tlr_world_terrain_name(world, 255), "mer gel\xC3\xA9"
                                                            "e");
    assert_null(tlr_world_terrain_name(world, 7));
    assert_int_equal(tlr_world_terrain_flags(world, 0), 0);
    assert_int_equal(tlr_world_terrain_flags(world, 255), TLR_TERRAIN_WATER);

    assert_string_equal(tlr_world_layer_name(world, TLR_LAYER_FIRST_NAMED), "owner");
    assert_string_equal(tlr_world_layer_name(world, TLR_LAYER_FIRST_NAMED + 1), "unused");
    assert_true(tlr_world_value(world, TLR_LAYER_FIRST_NAMED, 0) == INT32_MIN);
    assert_true(tlr_world_value(world, TLR_LAYER_FIRST_NAMED, 1) == INT32_MAX);
    assert_int_equal(tlr_world_count_in_layer(world, TLR_LAYER_FIRST_NAMED), 2);
    tlr_world_destroy(world);
}

static void a_flat_world_keeps_its_edges_and_links(void **state) {
    (void)state;
    enum { EAST = 1, WEST = 4 };
    tlr_world *world = load(KEPT("flat.tlw"));
    const uint32_t edges[16][6] = {[3][EAST] = TLR_BLOCKS_MOVE,
                                   [0][WEST] = TLR_BLOCKS_MOVE,
                                   [9][EAST] = TLR_BLOCKS_BOTH,
                                   [10][WEST] = TLR_BLOCKS_BOTH};
    for (tlr_cell cell = 0; cell < 16; cell++)
        for (uint32_t slot = 0; slot < 6; slot++)
            assert_int_equal(tlr_world_edge_blocks(world, cell, slot), edges[cell][slot]);

    tlr_link links[2];
    assert_int_equal(tlr_world_links(world, 0, links, 2), 2);
    assert_true(links[0].to == 8 && links[0].length == 2.5);
    assert_true(links[1].to == 13 && links[1].length == 1);
    assert_int_equal(tlr_world_links(world, 8, links, 2), 1);
    assert_true(links[0].to == 0 && links[0].length == 0.25);
    assert_int_equal(tlr_world_links(world, 13, links, 2), 0);
    tlr_world_destroy(world);
}

static void a_flat_world_keeps_its_features_and_spans(void **state) {
    (void)state;
    tlr_world *world = load(KEPT("flat.tlw"));
    assert_int_equal(tlr_world_height_rule(world), TLR_HEIGHTS_TABLETOP);
    tlr_feature features[2];
    assert_int_equal(tlr_world_feature_count(world), 2);
    assert_int_equal(tlr_world_features(world, 6, features, 2), 2);
    assert_true(features[0].kind == TLR_FEATURE_BUILDING && features[0].height == 4);
    assert_true(features[0].solid && !features[1].solid);
    assert_true(features[1].kind == 300 && features[1].height == 2);
    assert_true(features[1].obscurance == 5 && features[1].threshold == 9);

    const tlr_span expected[] = {{7, -2, 0, TLR_SPAN_OPAQUE, TLR_NO_ITEM},
                                 {7, 1, 6, TLR_SPAN_OPAQUE | TLR_SPAN_CHARACTER, 42}};
    tlr_span spans[2];
    assert_int_equal(tlr_world_span_count(world), 2);
    assert_int_equal(tlr_world_spans(world, 7, spans, 2), 2);
    assert_memory_equal(spans, expected, sizeof spans);
    assert_int_equal(tlr_world_item_spans(world, 42, spans, 2), 1);
    tlr_world_destroy(world);
}

static void curved_shapes_keep_their_numbering(void **state) {
    (void)state;
    tlr_world *world = load(KEPT("klein.tlw"));
    assert_int_equal(tlr_surface_describe(tlr_world_surface(world))->shape, TLR_KLEIN);
    assert_int_equal(tlr_world_cell_count(world), 48);
    const tlr_step at_seam[] = {{47, 3, false}, {40, 5, true},  {32, 4, true},
                                {15, 0, false}, {14, 1, false}, {6, 2, false}};
    assert_steps(world, 7, at_seam, 6);
    assert_int_equal(tlr_world_blocks(world, 7), TLR_BLOCKS_BOTH);
    assert_int_equal(tlr_world_edge_blocks(world, 40, 5), TLR_BLOCKS_SIGHT);
    assert_true(tlr_world_cost(world, 47) == 2.5);
    tlr_world_destroy(world);

    world = load(KEPT("sphere.tlw"));
    assert_int_equal(tlr_surface_describe(tlr_world_surface(world))->shape, TLR_SPHERE);
    assert_int_equal(tlr_world_cell_count(world), 42);
    const tlr_step steps[] = {{3, 2, false},  {4, 4, false},  {12, 4, false},
                              {21, 0, false}, {20, 1, false}, {10, 1, false}};
    assert_steps(world, 11, steps, 6);
    assert_int_equal(tlr_world_elevation(world, 11), -4);
    tlr_world_destroy(world);
}

static void assert_vector(tlr_vector vector, double x, double y, double z) {
    assert_true(vector.x == x && vector.y == y && vector.z == z);
}

static void a_custom_graph_keeps_its_steps_and_geometry(void **state) {
    (void)state;
    tlr_world *world = load(KEPT("graph.tlw"));
    const tlr_surface *surface = tlr_world_surface(world);
    const tlr_step gap = {TLR_NO_CELL, 0, false};
    assert_int_equal(tlr_world_cell_count(world), 3);
    assert_steps(world, 0, (tlr_step[]){gap, {1, 3, false}, gap, {2, 1, true}}, 4);
    assert_steps(world, 1, (tlr_step[]){gap, {2, 2, false}, gap, {0, 1, false}}, 4);
    assert_steps(world, 2, (tlr_step[]){gap, {0, 3, true}, {1, 1, false}}, 3);
    assert_int_equal(tlr_world_blocks(world, 1), TLR_BLOCKS_MOVE);

    tlr_vector at;
    assert_ok(tlr_surface_position(surface, 1, &at));
    assert_vector(at, 1.5, -2, 0.25);
    assert_ok(tlr_surface_position(surface, 2, &at));
    assert_vector(at, 1000, 0.125, -3);
    for (uint32_t corner = 0; corner < 11; corner++) {
        assert_ok(tlr_surface_corner(surface, corner / 4, corner % 4, &at));
        assert_vector(at, corner, 0.5 * corner, -0.25 * corner * corner);
    }
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_world_keeps_its_ground),
        cmocka_unit_test(a_flat_world_keeps_its_edges_and_links),
        cmocka_unit_test(a_flat_world_keeps_its_features_and_spans),
        cmocka_unit_test(curved_shapes_keep_their_numbering),
        cmocka_unit_test(a_custom_graph_keeps_its_steps_and_geometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
